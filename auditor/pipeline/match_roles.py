"""Gives each column its role, once the table's labels are known."""

from typing import NamedTuple

from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.data.dataset import Dataset
from auditor.data.features import Feature
from auditor.errors import Mistakes
from auditor.models.base import Model
from auditor.pipeline import match_labels
from auditor.pipeline.match_columns import ColumnMatcher
from auditor.pipeline.match_groups import protected_attribute
from auditor.scan.groups import Attribute, Inferred
from auditor.scan.roles import ColumnRoles, Role, feature_key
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
    matched = MatchedLabels(
        {}, [], {key: levels[key] for key in found if key.startswith("stratum:")}, []
    )
    for key in [key for key in ("outcome", "decision", "score") if key in found]:
        settings, column = getattr(config.data, key), found[key].name
        with mistakes.gathered():
            if key in levels:
                role, notes = match_labels.labelled_role(key, settings, column, levels[key], origin)
                matched.notes.extend(notes)
            else:
                cut = getattr(settings, "threshold", None)
                role = Role(key, column, None, match_labels.direction_of(settings.better), cut)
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
) -> tuple[ColumnRoles, list[str]]:
    recorded, protected, strata, _ = matched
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
