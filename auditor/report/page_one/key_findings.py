"""Gathers related findings, so that page one tells them as one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from auditor.checks import CHECKS
from auditor.plots.style import AboutGroup
from auditor.report.finding_order import by_concern, checks_of, concern, raised_of
from auditor.report.index import ReportIndex, severity, worst_status
from auditor.report.page_one.cause import Cause, cause_of, is_mostly_outside
from auditor.report.page_one.held_equal import (
    as_grave_elsewhere,
    in_its_own_units,
    is_of_a_price,
    made_by_overrides,
)
from auditor.schema.attribution import Gap
from auditor.schema.findings import Finding
from auditor.schema.outcomes import AttributeSummary
from auditor.schema.regression import OverrideSplit

Record = TypeVar("Record", bound=AboutGroup)


@dataclass(frozen=True)
class KeyFinding:
    lead: Finding
    alike: list[Finding]
    """The same check's other groups or features."""
    also: list[Finding] = field(default_factory=list)
    """The attribute's other raised findings on outcomes."""
    unsure: list[Finding] = field(default_factory=list)
    """Its ratios that are estimated under the threshold, but are inconclusive."""
    intersections: list[Finding] = field(default_factory=list)
    cause: Cause | None = None
    direct: Finding | None = None
    """The `protected_input` finding, where the cause is the attribute itself."""
    outside: Gap | None = None
    """In place of `cause`, where most of the gap arises after the model has spoken."""
    overridden: OverrideSplit | None = None
    """Likewise, where an `override` finding says how."""
    widest: Finding | None = None
    """A price's widest raw gap, where the controls account for it and leave the lead's."""

    @property
    def is_outside(self) -> bool:
        """No change to the model would mend it."""
        return bool(self.outside or self.overridden) or self.lead.check == "override"

    @property
    def worst_segment(self) -> Finding | None:
        """Unless the lead is about a segment itself."""
        in_segments = (finding for finding in (*self.alike, *self.also) if finding.segment)
        return None if self.lead.segment else next(in_segments, None)

    @property
    def is_remark(self) -> bool:
        """About one feature's plot or leakage, and not about how people fare."""
        spec = CHECKS.get(self.lead.check)
        is_of_a_feature = bool(spec and spec.scope == "feature" and spec.analysis)
        return is_of_a_feature and self.lead.status != "flagged"

    @property
    def related(self) -> list[Finding]:
        behind = (self.direct, self.cause.proxy if self.cause else None)
        return [*self.alike, *self.also, *self.intersections, *filter(None, behind)]


def key_findings(index: ReportIndex) -> list[KeyFinding]:
    """Worst first."""
    keys = [key for summary in index.data.attributes for key in _of_attribute(index, summary)]
    keys += _by_check(raised_of(index, "audit") + raised_of(index, "feature"))
    keys += _by_check(f for f in index.data.findings if f.is_raised and f.check not in CHECKS)
    return sorted(keys, key=lambda key: concern(key.lead))


def leads_first(index: ReportIndex, records: Iterable[Record]) -> list[Record]:
    """So that no limit on a section's length drops a group that page one speaks of."""
    leads = {(key.lead.attribute, key.lead.group) for key in key_findings(index)}
    return sorted(records, key=lambda record: (record.attribute, record.group) not in leads)


def is_named_reference(index: ReportIndex, finding: Finding) -> bool:
    named = {(a.attribute, a.reference) for a in index.data.attributes if a.reference_is_named}
    return (finding.attribute, finding.group) in named


def gaps_of(index: ReportIndex, attribute: str | None = None) -> list[Finding]:
    """The raised findings on outcomes, worst first. A named reference never leads."""
    return [
        finding
        for finding in raised_of(index, "outcome", attribute)
        if not (is_named_reference(index, finding) or finding.details.get("repeats_impact_ratio"))
    ]


def inconclusive_rates(index: ReportIndex, attribute: str | None = None) -> list[Finding]:
    unsure = index.findings("impact_ratio", attribute, "inconclusive")
    return by_concern(finding for finding in unsure if not is_named_reference(index, finding))


def under_but_unsure(index: ReportIndex, attribute: str | None = None) -> list[Finding]:
    return [f for f in inconclusive_rates(index, attribute) if (f.value or 0) < (f.threshold or 0)]


def _by_check(findings: Iterable[Finding]) -> list[KeyFinding]:
    """One for each check, led by its worst finding."""
    by_check: dict[str, list[Finding]] = {}
    for finding in by_concern(findings):
        by_check.setdefault(finding.check, []).append(finding)
    return [KeyFinding(lead, alike) for lead, *alike in by_check.values()]


def _of_attribute(index: ReportIndex, summary: AttributeSummary) -> Iterator[KeyFinding]:
    attribute = summary.attribute
    outcomes = gaps_of(index, attribute)
    if summary.parts:
        # An intersection is news only where it is worse than both of its parts.
        parts = worst_status(f for p in summary.parts for f in gaps_of(index, p))
        if outcomes and severity(outcomes[0].status) < severity(parts):
            yield _gap(index, outcomes)
        elif not outcomes and parts != "flagged":
            yield from _by_check(under_but_unsure(index, attribute))
        return
    # Who is approved and what they pay are two matters.
    prices = [f for f in outcomes if index.has_decisions and is_of_a_price(index, f)]
    matters = [f for f in outcomes if f not in prices], prices
    gaps = [_gap(index, findings) for findings in matters if findings]
    yield from gaps or _by_check(inconclusive_rates(index, attribute))
    gap = gaps[0] if gaps else None
    bearing = [f for check in checks_of("attribute") for f in index.raised(check, attribute)]
    yield from _by_check(f for f in bearing if not _is_told_already(index, f, gap))


def _is_told_already(index: ReportIndex, finding: Finding, gap: KeyFinding | None) -> bool:
    """Whether a finding on the features only repeats another key finding of its attribute."""
    cause = gap.cause if gap else None
    if finding.check == "proxy":
        return bool(cause and cause.proxy and finding.feature in (cause.feature, None))
    if finding.check == "shap_gap":
        revealing = {proxy.feature for proxy in index.raised("proxy", finding.attribute)}
        itself = {f.feature for f in index.data.features if f.attribute == finding.attribute}
        return gap is not None or finding.feature in revealing | itself
    return gap is not None and finding is gap.direct


def _gap(index: ReportIndex, outcomes: list[Finding]) -> KeyFinding:
    data, first = index.data, outcomes[0]
    lead = (in_its_own_units(index, first) and as_grave_elsewhere(index, first)) or first
    others, widest = [f for f in outcomes if f is not lead], None if lead is first else first
    crossed = [summary.attribute for summary in data.attributes if lead.attribute in summary.parts]
    gap = next(
        (g for g in data.gaps if (g.attribute, g.group) == (lead.attribute, lead.group)), None
    )
    overridden = made_by_overrides(index, lead)
    # A model that decides does not explain a recorded price.
    if overridden or (
        index.has_decisions and index.data.roles.score and is_of_a_price(index, lead)
    ):
        gap = None
    outside = gap if lead.check == "impact_ratio" and is_mostly_outside(gap) else None
    is_about_rates = first.check in ("impact_ratio", "score_gap") and not outside
    # A model that favours the group does not explain why it is behind.
    cause = cause_of(index, gap) if is_about_rates and gap and gap.total < 0 else None
    uses = index.raised("protected_input", lead.attribute)
    return KeyFinding(
        lead,
        alike=[f for f in others if (f.check, f.measure) == (lead.check, lead.measure)],
        also=[f for f in others if (f.check, f.measure) != (lead.check, lead.measure)],
        unsure=[f for f in under_but_unsure(index, lead.attribute) if not f.reason],
        intersections=by_concern(f for name in crossed for f in index.raised("impact_ratio", name)),
        cause=cause,
        outside=outside,
        overridden=overridden,
        widest=widest,
        direct=next((f for f in uses if cause and f.details["feature"] == cause.feature), None),
    )


def disagreeing_strata(index: ReportIndex, finding: Finding) -> Finding | None:
    """The like-for-like finding of a raw impact ratio, where the two disagree."""
    adjusted = index.verdict(finding, "conditional_impact")
    disagrees = finding.check == "impact_ratio" and adjusted and adjusted.details.get("disagrees")
    return adjusted if disagrees else None
