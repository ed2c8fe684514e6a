"""The search for a less discriminatory alternative: chosen on some rows, reported on others."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from auditor.analyses.contrasts import no_and_yes, rate_ratio
from auditor.analyses.gaps import Gap
from auditor.analyses.study import Group, ModelStudy
from auditor.analyses.variant_search import (
    LIMITS,
    Limits,
    Target,
    best_for,
    costs_little,
    shortlist,
    split,
    variants_to_report,
)
from auditor.analyses.variants import CURRENT, Part, Variant
from auditor.findings import Interval
from auditor.stats import ALPHA, holm, normal_interval, normal_p

CostMeasure = Literal["outcome", "outcome_above_median", "agreement"]


@dataclass(frozen=True)
class Harm:
    """A group whose impact ratio a change lowers by more than chance would."""

    attribute: str
    group: str
    reference: str
    before: float
    after: float
    under_threshold: bool


@dataclass(frozen=True)
class Alternative:
    """One change as it affects one flagged group, on rows that played no part in choosing it."""

    change: Literal["current", "threshold", "neutralise"]
    """`current` is the model as it is. `neutralise` gives everyone the same value of `features`
    and selects as many people as before; it is a lead for retraining, not a retrained model."""
    features: list[str]
    threshold: float | None
    """For `threshold`: the new cut-off for everyone, on the model's own score."""
    attribute: str
    group: str
    reference: str
    impact_ratio: float
    impact_ratio_interval: Interval
    improvement: float
    """`impact_ratio` less the current model's."""
    improvement_interval: Interval
    selection_rate: float
    """Of everyone."""
    group_selection_rate: float
    reference_selection_rate: float
    accuracy: float | None
    auc: float | None
    agreement: float
    """The share of everyone who gets the same decision as from the current model."""
    by_lot: float
    """The share of everyone tied at the cut-off, and so drawn by lot."""
    costs_little: bool
    hurts: list[Harm]
    recommended: bool = False
    """At most one for each group: chosen on the other rows, and still worth it on these."""
    narrows_most: bool = False
    """At most one for each group: it left the smallest gap on the other rows, at whatever cost."""


@dataclass(frozen=True)
class Search:
    """How it ended for one flagged group."""

    attribute: str
    group: str
    reference: str
    result: Literal["found", "borderline", "none_found", "not_searched"]
    """`borderline`: a change meets the limits on the reporting rows, but was not chosen."""
    reason: str | None = None


@dataclass(frozen=True)
class AlternativesResult:
    alternatives: list[Alternative] = field(default_factory=list)
    searches: list[Search] = field(default_factory=list)
    features_tried: list[str] = field(default_factory=list)
    changes_tried: int = 0
    cost_measure: CostMeasure | None = None
    """What cost was judged by: accuracy and AUC; AUC alone; or agreement with the current model."""
    limits: Limits = LIMITS
    rows_to_choose: int = 0
    rows_to_report: int = 0
    too_small_to_check: list[tuple[str, str]] = field(default_factory=list)
    """The attribute and name of each group that a change might hurt without `hurts` showing it."""
    reason: str | None = None
    """Why nothing was searched."""


def measure(study: ModelStudy, gaps: Sequence[Gap]) -> AlternativesResult:
    if study.prediction.decision is None:
        return AlternativesResult(reason="no_model_decisions")
    reasons = {target: _obstacle(study, target) for target in _targets(study)}
    if not reasons:
        return AlternativesResult(reason="nothing_flagged")
    columns = shortlist(study, gaps, [target for target in reasons if not reasons[target]])
    parts = split(study, len(columns))
    for target, reason in reasons.items():
        if parts is None:
            reasons[target] = reason or "budget_too_small"
        elif not all(target.can_be_tried_on(part) for part in parts):
            reasons[target] = reason or "too_few_to_search"
    targets = [target for target in reasons if not reasons[target]]
    searches = {t: Search(*t.names, "not_searched", reason) for t, reason in reasons.items()}
    if parts is None or not targets:
        return AlternativesResult([], list(searches.values()), reason=next(iter(reasons.values())))

    choosing, reporting = parts
    variants = variants_to_report(study, choosing, reporting, targets, columns)
    harms = {variant: _harms(study, reporting, variant) for variant in variants}
    acceptable = [
        variant
        for variant in variants
        if costs_little(choosing, variant)
        and not any(harm.under_threshold for harm in _harms(study, choosing, variant))
    ]
    alternatives = []
    for target in targets:
        best, narrowest = (best_for(choosing, target, among) for among in (acceptable, variants))
        records = []
        for variant in variants:
            record = _record(study, reporting, target, variant, harms[variant])
            recommended = variant == best and _holds_up(record)
            records.append(
                replace(record, recommended=recommended, narrows_most=variant == narrowest)
            )
        searches[target] = Search(*target.names, _result(records))
        alternatives += records
    return AlternativesResult(
        alternatives=alternatives,
        searches=list(searches.values()),
        features_tried=[study.features[column].name for column in columns],
        changes_tried=choosing.variants_tried,
        cost_measure=_cost_measure(study, reporting),
        rows_to_choose=choosing.size(),
        rows_to_report=reporting.size(),
        too_small_to_check=[
            group.key
            for comparison in study.comparisons
            for group in comparison.others
            if not Target(group, comparison.reference).can_be_tried_on(reporting)
        ],
    )


def _result(records: Sequence[Alternative]) -> Literal["found", "borderline", "none_found"]:
    if any(record.recommended for record in records):
        return "found"
    return "borderline" if any(map(_holds_up, records)) else "none_found"


def _cost_measure(study: ModelStudy, part: Part) -> CostMeasure:
    if not part.has_outcomes:
        return "agreement"
    return "outcome_above_median" if study.outcome_is_numeric else "outcome"


def _rate(study: ModelStudy, group: Group) -> float:
    assert study.prediction.decision is not None
    return float(study.prediction.decision[group.rows].mean())


def _targets(study: ModelStudy) -> list[Target]:
    """Each flagged group against the reference, or against the top group if it is not behind."""
    targets = []
    for comparison in study.comparisons:
        for group in comparison.groups:
            if group.status == "flagged":
                others = [other for other in comparison.groups if other is not group]
                top = max(others, key=lambda other: _rate(study, other))
                is_behind = _rate(study, group) < _rate(study, comparison.reference)
                targets.append(Target(group, comparison.reference if is_behind else top))
    return targets


def _obstacle(study: ModelStudy, target: Target) -> str | None:
    is_behind = _rate(study, target.group) < _rate(study, target.reference)
    return None if is_behind else "no_gap_in_model"


def _record(
    study: ModelStudy, part: Part, target: Target, variant: Variant, harms: Sequence[Harm]
) -> Alternative:
    trial = part.trial(variant)
    own, other = (part.selected(variant, side) for side in (target.group, target.reference))
    ratio = rate_ratio(no_and_yes(own), no_and_yes(other))
    improvement, error = part.change_in_ratio(variant, target.group, target.reference)
    direction = study.predictor.description.direction
    return Alternative(
        variant.change,
        [study.features[column].name for column in variant.columns],
        None if variant.cut is None else direction * variant.cut,
        *target.names,
        impact_ratio=float(ratio.value[0]),
        impact_ratio_interval=(float(ratio.low[0]), float(ratio.high[0])),
        improvement=improvement,
        improvement_interval=normal_interval(improvement, error),
        selection_rate=trial.selection_rate,
        group_selection_rate=float(own.mean()),
        reference_selection_rate=float(other.mean()),
        accuracy=trial.accuracy,
        auc=trial.auc,
        agreement=trial.agreement,
        by_lot=trial.by_lot,
        costs_little=costs_little(part, variant),
        hurts=[harm for harm in harms if (harm.attribute, harm.group) != target.group.key],
    )


def _holds_up(record: Alternative) -> bool:
    harmless = not any(harm.under_threshold for harm in record.hurts)
    gains = record.improvement >= LIMITS.improvement and record.improvement_interval[0] > 0
    return gains and record.costs_little and harmless


def _harms(study: ModelStudy, part: Part, variant: Variant) -> list[Harm]:
    """A group is hurt by ending up further behind; a reference, by falling under the threshold."""
    threshold = study.thresholds["impact_ratio"]
    pairs = [
        (target, ceiling)
        for comparison in study.comparisons
        for group in comparison.others
        for target, ceiling in (
            (Target(group, comparison.reference), 1),
            (Target(comparison.reference, group), threshold),
        )
        if target.can_be_tried_on(part)
    ]
    changes = [part.change_in_ratio(variant, t.group, t.reference) for t, _ in pairs]
    # Each pair is listed both ways round, so these are one-sided tests.
    p_values = holm([normal_p(change, error) / 2 for change, error in changes])
    harms = []
    for (target, ceiling), p in zip(pairs, p_values, strict=True):
        before, after = (part.ratio(v, target.group, target.reference) for v in (CURRENT, variant))
        if p < ALPHA and after < ceiling and after <= min(before, 1) - LIMITS.harm:
            harms.append(Harm(*target.names, before, after, after < threshold))
    return harms
