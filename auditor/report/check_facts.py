"""What a check's sentences need beyond a finding's own fields. Most checks need nothing here."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding
from auditor.schema.outcomes import GroupRow
from auditor.wording import Beside, brief


@dataclass(frozen=True)
class Facts:
    cases: tuple[str, ...] = ()
    """The variants that apply."""
    arguments: Mapping[str, object] = field(default_factory=dict)


def _impact_ratio(index: ReportIndex, finding: Finding) -> Facts:
    (rate, selected, people), theirs = (
        (row.scoring_rate, row.above_median, row.scored)
        if finding.measure
        else (row.selection_rate, row.selected, row.rows)
        for row in _pair(index, finding)
    )
    arguments: dict[str, object] = {
        "rate": rate,
        "selected_people": selected,
        "people": people,
        "reference_rate": theirs[0],
        "reference_selected": theirs[1],
        "reference_people": theirs[2],
    }
    gap = (theirs[0] or 0) - (rate or 0)
    arguments |= {"gap": abs(gap), "shortfall": _shortfall(index, gap, people)}
    return Facts(("estimated",) if selected is None else (), arguments)


def _shortfall(index: ReportIndex, gap: float, people: float | None) -> str:
    """How many more would fare well at the reference's rate."""
    cases = ["in_rows"] if index.data.overall.people else []
    count = max(1, round(gap * (people or 0)))
    return index.say.variant("checks.impact_ratio.shortfall", cases, count=count)


def _pair(index: ReportIndex, finding: Finding) -> list[GroupRow]:
    return [index.group(finding.attribute, name) for name in (finding.group, finding.reference)]


def _conditional_impact(index: ReportIndex, finding: Finding) -> Facts:
    return Facts(arguments={"strata": index.data.config.data.strata})


def _score_gap(index: ReportIndex, finding: Finding) -> Facts:
    row, reference = _pair(index, finding)
    return Facts(arguments={"mean": row.mean_score, "reference_mean": reference.mean_score})


def _error_rate(index: ReportIndex, finding: Finding) -> Facts:
    row, reference = _pair(index, finding)
    if finding.measure == "tpr":
        rates, counts = {"rate": row.tpr, "reference_rate": reference.tpr}, (row.tp, row.fn)
    else:
        rates, counts = {"rate": row.fpr, "reference_rate": reference.fpr}, (row.fp, row.tn)
    people = sum(count or 0 for count in counts)
    return Facts(arguments={**rates, "shortfall": _shortfall(index, -(finding.value or 0), people)})


def _protected_input(index: ReportIndex, finding: Finding) -> Facts:
    return Facts(arguments={"input": brief(index.name(finding.details["feature"]))})


def _score_mismatch(index: ReportIndex, finding: Finding) -> Facts:
    return Facts(arguments={"correlation": Beside(finding.details["rank_correlation"], 1)})


def _suspicious_iv(index: ReportIndex, finding: Finding) -> Facts:
    target = index.data.iv_target
    return Facts((f"of_{target.source}",) if target else ())


def _pdp_correlation(index: ReportIndex, finding: Finding) -> Facts:
    partners = finding.details["depends_on"]
    return Facts(arguments={"partner": brief(index.name(partners[0]))} if partners else {})


def _ice_crossing(index: ReportIndex, finding: Finding) -> Facts:
    details, feature = finding.details, finding.feature or ""
    ends = (details["start"], details["end"])
    start, end = (index.style.value(feature, math.nan if at is None else at) for at in ends)
    movement = index.data.thresholds["ice_movement"]
    return Facts(arguments={"movement": movement, "start": brief(start), "end": brief(end)})


FACTS: Mapping[str, Callable[[ReportIndex, Finding], Facts]] = {
    "impact_ratio": _impact_ratio,
    "conditional_impact": _conditional_impact,
    "error_rate": _error_rate,
    "score_gap": _score_gap,
    "protected_input": _protected_input,
    "score_mismatch": _score_mismatch,
    "suspicious_iv": _suspicious_iv,
    "pdp_correlation": _pdp_correlation,
    "ice_crossing": _ice_crossing,
}
