"""Gives each column its role, once the table's labels are known."""

from typing import NamedTuple

from auditor.config.data import Decision, Outcome, Score
from auditor.config.profile import Profile
from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.data.dataset import Dataset
from auditor.data.features import Feature
from auditor.errors import Mistakes
from auditor.models.base import Model
from auditor.pipeline import match_labels
from auditor.pipeline.match_columns import ColumnMatcher
from auditor.pipeline.match_exclusions import with_exclusions
from auditor.pipeline.match_groups import check_day_of_ages, protected_attribute
from auditor.scan.groups import Attribute, Inferred
from auditor.scan.roles import ColumnRoles, Funnel, Role, feature_key
from auditor.schema.notes import Note
from auditor.schema.run import Basis


class MatchedLabels(NamedTuple):
    recorded: dict[str, Role]
    protected: list[Attribute | Inferred]
    strata: dict[str, tuple[str, ...]]
    notes: list[Note]


def matched_labels(
    config: Config, origin: Origin, matcher: ColumnMatcher, dataset: Dataset, mistakes: Mistakes
) -> MatchedLabels:
    levels, found = dataset.levels, matcher.roles_found()
    strata = {
        key: match_labels.stratum_names(column.name, levels[key])
        for key, column in found.items()
        if key.startswith("stratum:")
    }
    matched = MatchedLabels({}, [], strata, [])
    data = config.data
    recorded: dict[str, tuple[Outcome | Decision | Score | None, tuple[str | int, ...]]] = {
        "outcome": (data.outcome, ("outcome",)),
        "decision": (data.decision, ("decision",)),
        "score": (data.score, ("score",)),
        **{f"stage:{i}": (stage, ("stages", i)) for i, stage in enumerate(data.stages)},
    }
    for key, (settings, place) in recorded.items():
        if settings is None or key not in found:
            continue
        column, where = found[key].name, origin.at("data", *place, "favourable")
        with mistakes.gathered():
            if isinstance(settings, Score):
                direction = match_labels.direction_of(settings.better)
                role = Role(key, column, None, direction, settings.threshold)
            elif isinstance(settings, Outcome) and settings.better:
                role = Role(key, column, None, match_labels.direction_of(settings.better))
            else:
                role, notes = match_labels.labelled_role(key, settings, column, levels[key], where)
                matched.notes.extend(notes)
            matched.recorded[key] = role
    for name, groups in config.protected.items():
        if groups.probabilities or match_labels.protected_key(name) in found:
            with mistakes.gathered():
                attribute, notes = protected_attribute(name, config, levels, origin)
                matched.protected.append(attribute)
                matched.notes.extend(notes)
    match_labels.check_strata(matched.strata, origin)
    return matched


def column_roles(
    config: Config,
    origin: Origin,
    matcher: ColumnMatcher,
    dataset: Dataset,
    matched: MatchedLabels,
    model: Model | None,
    profile: Profile,
) -> tuple[ColumnRoles, list[str]]:
    check_day_of_ages(config, origin)
    recorded, protected, strata, _ = matched
    levels = dataset.levels
    labelled = [attribute for attribute in protected if isinstance(attribute, Attribute)]
    crossed, too_large = match_labels.intersections(config, labelled, origin)
    outcome, decision, score = map(recorded.get, ("outcome", "decision", "score"))
    if stages := tuple(role for key, role in recorded.items() if key.startswith("stage:")):
        decision = Funnel("decision", stages[-1].column, stages[-1].value_of_level, stages=stages)
    likely_ids = {k: matcher.wanted[k].name for k in matcher.role_keys if k.startswith("maybe_id:")}
    data = config.data
    if recorded.keys() == {"outcome"} and outcome and outcome.is_numeric and not model:
        score = outcome
    features = (
        Feature(name, levels.get(feature_key(name)), matcher.attribute_of.get(name))
        for name in matcher.features
    )
    roles = ColumnRoles(
        features=tuple(features),
        attributes=with_exclusions([*labelled, *crossed], config, profile, origin),
        inferred=tuple(attribute for attribute in protected if isinstance(attribute, Inferred)),
        outcome=outcome,
        decision=decision,
        score=score,
        count_key="count" if data.count else None,
        strata=strata,
        basis=_basis(decision is not None, score, model),
        role_keys=tuple(key for key in matcher.role_keys if key not in likely_ids),
        weight_key="weight" if data.weight else None,
        id_key="id" if data.id_column else None,
        date_key="date" if data.date else None,
        may_repeat=data.id is None and data.count is None and bool(labelled),
        likely_ids=likely_ids if labelled else {},
        publishes_small_rates=profile.publishes_small_groups
        or "public_summary" in profile.required_tables,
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
