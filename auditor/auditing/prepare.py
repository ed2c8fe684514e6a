"""Opens the config, the model and the table, and fits the three together."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from auditor.auditing import roles
from auditor.auditing.request import Request
from auditor.config.document import Origin
from auditor.config.profile import Profile, load_profile, thresholds_in_force
from auditor.config.schema import Config, ConfigSource, load_config
from auditor.errors import InputError, Mistakes
from auditor.inputs.columns import Dataset
from auditor.inputs.features import Feature
from auditor.inputs.models.adapting import Reading, adapt
from auditor.inputs.models.interface import Model
from auditor.inputs.models.loading import load_model
from auditor.inputs.tables import Table, open_table
from auditor.scan.attributes import Attribute, Inferred
from auditor.scan.layout import Basis, Layout, Role, feature_key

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
    layout: Layout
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
    config, origin = load_config(source)
    config = _with_paths(config, data, model)
    folder = origin.path.parent if origin.path else Path()
    table_source = data if isinstance(data, pd.DataFrame) else config.data.path
    mistakes = Mistakes()
    with mistakes.gathered():
        profile = load_profile(config.profile, folder, origin.at("profile"))
        _check_against_profile(config, profile, origin, mistakes)
    adapted = None
    with mistakes.gathered():
        adapted = _open_model(config, origin, model, folder, trust_model)
    with mistakes.gathered():
        if table_source is None:
            raise InputError(f"{origin.at('data', 'path')}: is required, here or with --data.")
        table = open_table(table_source, config.data)
        columns = Request(config, origin, table, adapted, mistakes)
    mistakes.raise_any()

    dataset = table.read(columns.wanted)
    layout, too_large = _lay_out(config, origin, columns, dataset, adapted)
    return Inputs(
        config,
        origin,
        profile,
        thresholds_in_force(profile, config.thresholds),
        table,
        dataset,
        layout,
        adapted,
        columns.names,
        columns.pairs,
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
    reading = Reading(favourable, better, source.threshold, data.features, origin.at("model"))
    return adapt(given, reading)


def _lay_out(
    config: Config, origin: Origin, columns: Request, dataset: Dataset, model: Model | None
) -> tuple[Layout, list[str]]:
    levels, mistakes = dataset.levels, Mistakes()
    recorded: dict[str, Role] = {}
    for key in ("outcome", "decision", "score"):
        if (settings := getattr(config.data, key)) is None:
            continue
        column = columns.wanted[key].name
        with mistakes.gathered():
            if key in levels:
                role = roles.labelled_role(key, column, settings.favourable, levels[key], origin)
            else:
                cut = getattr(settings, "threshold", None)
                role = Role(key, column, None, roles.direction_of(settings.better), cut)
            recorded[key] = role
    protected: list[Attribute | Inferred] = []
    for name, groups in config.protected.items():
        with mistakes.gathered():
            protected.append(roles.protected_attribute(name, groups, levels, origin))
    strata = {key: levels[key] for key in columns.role_keys if key.startswith("stratum:")}
    with mistakes.gathered():
        roles.check_strata(strata, origin)
    mistakes.raise_any()

    labelled = [attribute for attribute in protected if isinstance(attribute, Attribute)]
    crossed, too_large = roles.intersections(config, labelled, origin)
    outcome, score = recorded.get("outcome"), recorded.get("score")
    if recorded.keys() == {"outcome"} and outcome and outcome.is_numeric and not model:
        score = outcome
    features = (
        Feature(name, levels.get(feature_key(name)), columns.attribute_of.get(name))
        for name in columns.features
    )
    layout = Layout(
        features=tuple(features),
        attributes=(*labelled, *crossed),
        inferred=tuple(attribute for attribute in protected if isinstance(attribute, Inferred)),
        outcome=outcome,
        decision=recorded.get("decision"),
        score=score,
        count_key="count" if config.data.count else None,
        strata=strata,
        basis=_basis("decision" in recorded, score, model),
        role_keys=columns.role_keys,
    )
    return layout, too_large


def _basis(has_decision: bool, score: Role | None, model: Model | None) -> Basis:
    if has_decision:
        return "decision"
    if score and score.threshold is not None:
        return "score_threshold"
    if model and model.description.rule != "none":
        return "model"
    return "score_median" if score or model else "outcome"
