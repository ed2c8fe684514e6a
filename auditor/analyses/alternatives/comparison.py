"""The search for a less discriminatory alternative: chosen on some rows, reported on others."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from auditor.analyses.alternatives.candidates import CURRENT, Candidate, Split
from auditor.analyses.alternatives.search import (
    LIMITS,
    RaisedGroup,
    best_for,
    candidates_to_report,
    costs_little,
    shortlist,
    split,
)
from auditor.analyses.attribution import gap_by_feature
from auditor.analyses.context import Context, Result, once
from auditor.analyses.inputs import Group, ModelData
from auditor.analyses.sample_data import explainable
from auditor.schema.alternatives import (
    Alternative,
    AlternativeSearch,
    AlternativesPart,
    CostMeasure,
    Harm,
    Search,
)
from auditor.schema.attribution import Gap
from auditor.schema.base import narrowed
from auditor.stats.basic import ALPHA, holm, normal_interval, normal_p
from auditor.stats.two_groups import no_and_yes, rate_ratio


@dataclass(frozen=True)
class AlternativesResult(AlternativeSearch):
    alternatives: list[Alternative] = field(default_factory=list)


@once("Searching for alternatives")
def run(context: Context) -> Result[AlternativesPart]:
    model = explainable(context).data
    if model is None:
        return Result(AlternativesPart())
    found = measure(model, gap_by_feature.run(context).part.gaps)
    search = narrowed(found, AlternativeSearch)
    return Result(AlternativesPart(alternatives=found.alternatives, alternative_search=search))


def measure(data: ModelData, gaps: Sequence[Gap]) -> AlternativesResult:
    if data.prediction.decision is None:
        return AlternativesResult(reason="no_model_decisions")
    reasons = {target: _obstacle(data, target) for target in _targets(data)}
    if not reasons:
        return AlternativesResult(reason="nothing_flagged")
    columns = shortlist(data, gaps, [target for target in reasons if not reasons[target]])
    parts = split(data, len(columns))
    for target, reason in reasons.items():
        if parts is None:
            reasons[target] = reason or "budget_too_small"
        elif not all(target.can_be_tried_on(part) for part in parts):
            reasons[target] = reason or "too_few_to_search"
    targets = [target for target in reasons if not reasons[target]]
    searches = {t: Search(*t.names, "not_searched", reason) for t, reason in reasons.items()}
    if parts is None or not targets:
        return AlternativesResult(list(searches.values()), reason=next(iter(reasons.values())))

    choosing, reporting = parts
    candidates = candidates_to_report(data, choosing, reporting, targets, columns)
    harms = {candidate: _harms(data, reporting, candidate) for candidate in candidates}
    acceptable = [
        candidate
        for candidate in candidates
        if costs_little(choosing, candidate)
        and not any(harm.under_threshold for harm in _harms(data, choosing, candidate))
    ]
    alternatives = []
    for target in targets:
        best, narrowest = (best_for(choosing, target, among) for among in (acceptable, candidates))
        records = []
        for candidate in candidates:
            record = _record(data, reporting, target, candidate, harms[candidate])
            recommended = candidate == best and _holds_up(record)
            records.append(
                replace(record, recommended=recommended, narrows_most=candidate == narrowest)
            )
        searches[target] = Search(*target.names, _result(records))
        alternatives += records
    return AlternativesResult(
        alternatives=alternatives,
        searches=list(searches.values()),
        features_tried=[data.features[column].name for column in columns],
        changes_tried=choosing.candidates_tried,
        cost_measure=_cost_measure(data, reporting),
        rows_to_choose=choosing.size(),
        rows_to_report=reporting.size(),
        too_small_to_check=[
            group.key
            for comparison in data.comparisons
            for group in comparison.others
            if not RaisedGroup(group, comparison.reference).can_be_tried_on(reporting)
        ],
    )


def _result(records: Sequence[Alternative]) -> Literal["found", "borderline", "none_found"]:
    if any(record.recommended for record in records):
        return "found"
    return "borderline" if any(map(_holds_up, records)) else "none_found"


def _cost_measure(data: ModelData, part: Split) -> CostMeasure:
    if not part.has_outcomes:
        return "agreement"
    return "outcome_above_median" if data.outcome_is_numeric else "outcome"


def _rate(data: ModelData, group: Group) -> float:
    assert data.prediction.decision is not None
    return float(data.prediction.decision[group.rows].mean())


def _targets(data: ModelData) -> list[RaisedGroup]:
    """Each flagged group against the reference, or against the top group if it is not behind."""
    targets = []
    for comparison in data.comparisons:
        for group in comparison.groups:
            if group.status == "flagged":
                others = [other for other in comparison.groups if other is not group]
                top = max(others, key=lambda other: _rate(data, other))
                is_behind = _rate(data, group) < _rate(data, comparison.reference)
                targets.append(RaisedGroup(group, comparison.reference if is_behind else top))
    return targets


def _obstacle(data: ModelData, target: RaisedGroup) -> str | None:
    is_behind = _rate(data, target.group) < _rate(data, target.reference)
    return None if is_behind else "no_gap_in_model"


def _record(
    data: ModelData, part: Split, target: RaisedGroup, candidate: Candidate, harms: Sequence[Harm]
) -> Alternative:
    trial = part.trial(candidate)
    own, other = (part.selected(candidate, side) for side in (target.group, target.reference))
    ratio = rate_ratio(no_and_yes(own), no_and_yes(other))
    improvement, error = part.change_in_ratio(candidate, target.group, target.reference)
    direction = data.predictor.description.direction
    return Alternative(
        candidate.change,
        [data.features[column].name for column in candidate.columns],
        None if candidate.cut is None else direction * candidate.cut,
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
        costs_little=costs_little(part, candidate),
        hurts=[harm for harm in harms if (harm.attribute, harm.group) != target.group.key],
    )


def _holds_up(record: Alternative) -> bool:
    harmless = not any(harm.under_threshold for harm in record.hurts)
    gains = record.improvement >= LIMITS.improvement and record.improvement_interval[0] > 0
    return gains and record.costs_little and harmless


def _harms(data: ModelData, part: Split, candidate: Candidate) -> list[Harm]:
    """A group is hurt by ending up further behind; a reference, by falling under the threshold."""
    threshold = data.thresholds["impact_ratio"]
    pairs = [
        (target, ceiling)
        for comparison in data.comparisons
        for group in comparison.others
        for target, ceiling in (
            (RaisedGroup(group, comparison.reference), 1),
            (RaisedGroup(comparison.reference, group), threshold),
        )
        if target.can_be_tried_on(part)
    ]
    changes = [part.change_in_ratio(candidate, t.group, t.reference) for t, _ in pairs]
    # Each pair is listed both ways round, so these are one-sided tests.
    p_values = holm([normal_p(change, error) / 2 for change, error in changes])
    harms = []
    for (target, ceiling), p in zip(pairs, p_values, strict=True):
        before, after = (
            part.ratio(v, target.group, target.reference) for v in (CURRENT, candidate)
        )
        if p < ALPHA and after < ceiling and after <= min(before, 1) - LIMITS.harm:
            harms.append(Harm(*target.names, before, after, after < threshold))
    return harms
