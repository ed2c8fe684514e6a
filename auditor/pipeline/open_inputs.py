"""Opens the config, the model and the table, and fits the three together."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd

from auditor.config.profile import Profile, load_profile, thresholds_in_force
from auditor.config.settings import Config, ConfigSource, load_config
from auditor.config.yaml_reader import Origin
from auditor.data import Table, open_table
from auditor.data.dataset import Dataset
from auditor.data.features import Feature
from auditor.errors import InputError, Mistakes
from auditor.models.adapt import adapt
from auditor.models.base import Model, ModelSettings
from auditor.models.load import load_model
from auditor.pipeline import match_labels
from auditor.pipeline.match_columns import ColumnMatcher
from auditor.scan.groups import Attribute, Inferred
from auditor.scan.roles import Basis, ColumnRoles, Role, feature_key

DataSource: TypeAlias = str | PathLike[str] | pd.DataFrame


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


def prepare(
    source: ConfigSource,
    *,
    data: DataSource | None = None,
    model: object = None,
    trust_model: bool = False,
) -> Inputs:
    """`data` and `model`, as paths or as live objects, replace those that the config names."""
    mistakes = Mistakes()
    config, origin = load_config(source, mistakes)
    is_whole = not mistakes
    config = _with_paths(config, data, model)
    folder = origin.path.parent if origin.path else Path()
    table_source = data if isinstance(data, pd.DataFrame) else config.data.path
    adapted = None
    with mistakes.gathered():
        profile = load_profile(config.profile, folder, origin.at("profile"))
        if is_whole:
            _check_against_profile(config, profile, origin, mistakes)
    with mistakes.gathered():
        # With settings left out as mistaken, the model would only complain of their absence.
        adapted = _open_model(config, origin, model, folder, trust_model) if is_whole else None
    with mistakes.gathered():
        if table_source is None and is_whole:
            raise InputError(f"{origin.at('data', 'path')}: is required, here or with --data.")
        if table_source is not None:
            table = open_table(table_source, config.data)
            matcher = ColumnMatcher(config, origin, table, adapted, mistakes)
            # After a mistake, the roles are still read, so that their labels are checked too.
            dataset = table.read(matcher.roles_found() if mistakes else matcher.wanted)
            matched = _match_labels(config, origin, matcher, dataset, mistakes)
    if mistakes:
        raise mistakes.as_error()

    roles, too_large = _column_roles(config, origin, matcher, dataset, matched, adapted)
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


def _open_model(
    config: Config, origin: Origin, given: object, folder: Path, trust: bool
) -> Model | None:
    source, data = config.model, config.data
    if source.path or source.function:
        given = load_model(source, folder, trust=trust)
    if given is None:
        if source.model_fields_set & {"threshold", "favourable", "better"}:
            raise InputError(f"{origin.at('model')}: name the model with `path`, or with --model.")
        if not (data.decision or data.score or source.fit):
            raise InputError(
                f"{origin.at('data')}: there is nothing to audit. Give `data.decision`, "
                "`data.score` or a `model`; `model: {fit: outcome}` audits the outcome itself."
            )
        return None
    favourable, better = source.favourable, source.better
    if not favourable and not better:
        labelled = (role.favourable for role in (data.outcome, data.decision) if role)
        numeric = (role.better for role in (data.score, data.outcome) if role)
        favourable = next(filter(None, labelled), None)
        better = next(filter(None, numeric), None if config.protected else "higher")
    where = origin.at("model")
    return adapt(given, ModelSettings(favourable, better, source.threshold, data.features, where))


class _MatchedLabels(NamedTuple):
    recorded: dict[str, Role]
    protected: list[Attribute | Inferred]
    strata: dict[str, tuple[str, ...]]


def _match_labels(
    config: Config, origin: Origin, matcher: ColumnMatcher, dataset: Dataset, mistakes: Mistakes
) -> _MatchedLabels:
    levels, found = dataset.levels, matcher.roles_found()
    matched = _MatchedLabels(
        {}, [], {key: levels[key] for key in found if key.startswith("stratum:")}
    )
    for key in [key for key in ("outcome", "decision", "score") if key in found]:
        settings, column = getattr(config.data, key), found[key].name
        with mistakes.gathered():
            if key in levels:
                role = match_labels.labelled_role(
                    key, column, settings.favourable, levels[key], origin
                )
            else:
                cut = getattr(settings, "threshold", None)
                role = Role(key, column, None, match_labels.direction_of(settings.better), cut)
            matched.recorded[key] = role
    for name, groups in config.protected.items():
        if groups.probabilities or match_labels.protected_key(name) in found:
            with mistakes.gathered():
                matched.protected.append(
                    match_labels.protected_attribute(name, groups, levels, origin)
                )
    match_labels.check_strata(matched.strata, origin)
    return matched


def _column_roles(
    config: Config,
    origin: Origin,
    matcher: ColumnMatcher,
    dataset: Dataset,
    matched: _MatchedLabels,
    model: Model | None,
) -> tuple[ColumnRoles, list[str]]:
    recorded, protected, strata = matched
    levels = dataset.levels
    labelled = [attribute for attribute in protected if isinstance(attribute, Attribute)]
    crossed, too_large = match_labels.intersections(config, labelled, origin)
    outcome, score = recorded.get("outcome"), recorded.get("score")
    if recorded.keys() == {"outcome"} and outcome and outcome.is_numeric and not model:
        score = outcome
    features = (
        Feature(name, levels.get(feature_key(name)), matcher.attribute_of.get(name))
        for name in matcher.features
    )
    roles = ColumnRoles(
        features=tuple(features),
        attributes=(*labelled, *crossed),
        inferred=tuple(attribute for attribute in protected if isinstance(attribute, Inferred)),
        outcome=outcome,
        decision=recorded.get("decision"),
        score=score,
        count_key="count" if config.data.count else None,
        strata=strata,
        basis=_basis("decision" in recorded, score, model),
        role_keys=matcher.role_keys,
    )
    return roles, too_large


def _basis(has_decision: bool, score: Role | None, model: Model | None) -> Basis:
    if has_decision:
        return "decision"
    if score and score.threshold is not None:
        return "score_threshold"
    if model and model.description.rule != "none":
        return "model"
    return "score_median" if score or model else "outcome"
