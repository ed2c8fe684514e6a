"""Opens the config, the model and the table, and fits the three together."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from auditor.config.bins import BinSettings
from auditor.config.period import Period
from auditor.config.profile import Profile, load_profile, thresholds_in_force
from auditor.config.settings import Config, ConfigSource, load_config
from auditor.config.yaml_reader import Origin
from auditor.data import DataSource as DataSource
from auditor.data import Table
from auditor.data.controls import Control, control_key
from auditor.data.dataset import Dataset
from auditor.data.features import Feature
from auditor.errors import InputError, Mistakes
from auditor.models.base import Model
from auditor.pipeline.match_columns import ColumnMatcher
from auditor.pipeline.match_labels import position_of
from auditor.pipeline.match_roles import column_roles, matched_labels
from auditor.pipeline.open_model import open_model
from auditor.pipeline.period import (
    named_after,
    open_rows,
    refuse_uneven_dates,
    stop_if_undecided,
    stop_if_unscored,
    with_labels_of_the_log,
)
from auditor.pipeline.settle_readings import settle_readings
from auditor.scan.roles import ColumnRoles, feature_key

MOST_CONTROL_LEVELS = 400


@dataclass(frozen=True)
class Inputs:
    config: Config
    """With the data and model that were given in place of the file's own."""
    origin: Origin
    profile: Profile
    thresholds: Mapping[str, float]
    table: Table
    dataset: Dataset
    roles: ColumnRoles
    model: Model | None
    """The user's own; a stand-in comes later, from the sample."""
    names: Mapping[str, str]
    pairs: tuple[tuple[str, str], ...]
    too_large_to_cross: tuple[str, ...]
    bins: Mapping[str, BinSettings]
    period: Period | None = None
    controls: tuple[Control, ...] = ()


def prepare(
    source: ConfigSource,
    *,
    data: DataSource | None = None,
    model: object = None,
    trust_model: bool = False,
    period: Period | None = None,
) -> Inputs:
    """`data` and `model`, as paths or as live objects, replace those that the config names."""
    mistakes = Mistakes()
    config, origin = load_config(source, mistakes)
    is_whole = not mistakes
    config = named_after(_with_paths(config, data, model), period)
    folder = origin.path.parent if origin.path else Path()
    table_source = config.data.path if isinstance(data, str | PathLike | None) else data
    adapted = None
    with mistakes.gathered():
        profile = load_profile(config.profile, folder, origin.at("profile"))
        if is_whole:
            _check_against_profile(config, profile, origin, mistakes)
    with mistakes.gathered():
        # With settings left out as mistaken, the model would only complain of their absence.
        adapted = open_model(config, origin, model, folder, trust_model) if is_whole else None
    with mistakes.gathered():
        if table_source is None and is_whole:
            raise InputError(f"{origin.at('data', 'path')}: is required, here or with --data.")
        if table_source is not None:
            table = open_rows(table_source, config, origin, period, not mistakes)
            matcher = ColumnMatcher(config, origin, table, adapted, mistakes)
            # After a mistake, the roles are still read, so that their labels are checked too.
            dataset = table.read(matcher.roles_found() if mistakes else matcher.wanted)
            if period and not mistakes:
                stop_if_undecided(dataset, table, config, origin)
            in_force = config
            if period:
                dataset, in_force = with_labels_of_the_log(
                    dataset, table_source, config, matcher.wanted
                )
            matched = matched_labels(in_force, origin, matcher, dataset, mistakes)
    if mistakes:
        raise mistakes.as_error()

    roles, too_large = column_roles(config, origin, matcher, dataset, matched, adapted, profile)
    for attribute in roles.single_attributes:
        allowed = config.protected[attribute.name].allowed_input
        for label in () if isinstance(allowed, bool) else allowed:
            position_of(
                label, attribute.groups, origin.at("protected", attribute.name, "allowed_input")
            )
    if period:
        assert table_source is not None
        stop_if_unscored(roles, dataset, table, config, origin)
        refuse_uneven_dates(table, table_source, config, origin, matcher.wanted)
        roles = replace(roles, is_one_period=True)
    roles = replace(roles, features=tuple(_described(f, dataset) for f in roles.features))
    for feature in roles.features:
        if feature.name in matcher.bins and feature.levels is not None:
            raise InputError(
                f"{origin.at('data', 'bins', feature.name)}: the column holds labels, and only a "
                "number takes edges or special codes."
            )
    controls = tuple(_control(name, matcher, dataset) for name in matcher.controls)
    if (levels := sum(len(control.levels or ()) for control in controls)) > MOST_CONTROL_LEVELS:
        widest = max(controls, key=lambda control: len(control.levels or ()))
        raise InputError(
            f"{origin.at('data', 'controls')}: their labels have {levels:,} levels, most of all "
            f"{widest.name!r}; the limit is {MOST_CONTROL_LEVELS}. Use a coarser column, or "
            "correct its cells if it is meant to be a number."
        )
    notes = [*dataset.notes, *matched.notes]
    if adapted:
        roles, readings = settle_readings(adapted, roles, dataset, origin.at("model"))
        notes += readings
    dataset = replace(dataset, notes=notes)
    return Inputs(
        config,
        origin,
        profile,
        thresholds_in_force(profile, config.thresholds),
        table,
        dataset,
        roles,
        adapted,
        matcher.names,
        matcher.pairs,
        tuple(too_large),
        matcher.bins,
        period,
        controls,
    )


def _control(name: str, matcher: ColumnMatcher, dataset: Dataset) -> Control:
    key, plain_name = control_key(name), matcher.names.get(name, name)
    levels, attribute = dataset.levels.get(key), matcher.attribute_of.get(name)
    return Control(name, plain_name, levels, key in dataset.dates, attribute)


def _described(feature: Feature, dataset: Dataset) -> Feature:
    key = feature_key(feature.name)
    return replace(
        feature,
        levels=dataset.withheld.get(key, feature.levels),
        is_date=key in dataset.dates,
        form=next(iter(dataset.forms.get(key, ())), None),
    )


def _with_paths(config: Config, data: DataSource | None, model: object) -> Config:
    def path_of(given: object) -> Path | None:
        return Path(given) if isinstance(given, str | PathLike) else None

    changes: dict[str, object] = {}
    if data is not None:
        changes["data"] = config.data.model_copy(update={"path": path_of(data)})
    if model is not None:
        source = {"path": path_of(model), "function": None, "fit": None}
        changes["model"] = config.model.model_copy(update=source)
    return config.model_copy(update=changes)


def _check_against_profile(
    config: Config, profile: Profile, origin: Origin, mistakes: Mistakes
) -> None:
    under = f"the profile {config.profile!r}"
    for name, settings in config.protected.items():
        where = origin.at("protected", name, "reference")
        if profile.reference.naming == "required" and settings.reference is None:
            mistakes.add(f"{where}: {under} needs a named reference group.")
        if profile.reference.naming == "refused" and settings.reference is not None:
            mistakes.add(
                f"{where}: {under} chooses the reference by its own rule. Remove this key."
            )
        if settings.probabilities and not profile.allows_inferred_groups:
            where = origin.at("protected", name, "probabilities")
            mistakes.add(f"{where}: {under} does not allow inferred groups.")
    if "intersections" in profile.required_tables and config.intersections == ():
        mistakes.add(f"{origin.at('intersections')}: {under} needs them. Remove this key.")
