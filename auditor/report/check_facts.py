"""What a check's sentences need beyond a finding's own fields. Most checks need nothing here."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding
from auditor.wording import Beside, brief


@dataclass(frozen=True)
class Facts:
    cases: tuple[str, ...] = ()
    """The variants that apply."""
    arguments: Mapping[str, object] = field(default_factory=dict)


def _impact_ratio(index: ReportIndex, finding: Finding) -> Facts:
    rows = (index.group(finding.attribute, name) for name in (finding.group, finding.reference))
    (rate, selected, people), theirs = (
        (row.scoring_rate, row.above_median, row.scored)
        if finding.measure
        else (row.selection_rate, row.selected, row.rows)
        for row in rows
    )
    arguments = {
        "rate": rate,
        "selected_people": selected,
        "people": people,
        "reference_rate": theirs[0],
        "reference_selected": theirs[1],
        "reference_people": theirs[2],
    }
    return Facts(("estimated",) if selected is None else (), arguments)


def _error_rate(index: ReportIndex, finding: Finding) -> Facts:
    rows = (index.group(finding.attribute, name) for name in (finding.group, finding.reference))
    rate, reference_rate = (row.tpr if finding.measure == "tpr" else row.fpr for row in rows)
    return Facts(arguments={"rate": rate, "reference_rate": reference_rate})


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
    "error_rate": _error_rate,
    "protected_input": _protected_input,
    "score_mismatch": _score_mismatch,
    "suspicious_iv": _suspicious_iv,
    "pdp_correlation": _pdp_correlation,
    "ice_crossing": _ice_crossing,
}
