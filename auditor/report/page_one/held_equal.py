"""What page one adds to a raw gap: the same with the controls held equal, and overrides."""

from collections.abc import Iterator

from auditor.report.adjusted_text import Amounts, control_names, gap_of, proxies_of
from auditor.report.finding_order import by_concern, is_outcome
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex
from auditor.report.page_one.cause import MOST
from auditor.schema.findings import Finding
from auditor.schema.regression import OverrideSplit

RAW_GAPS = ("impact_ratio", "denial_ratio", "score_gap")
MOST_NAMED = 4


def is_of_a_price(index: ReportIndex, finding: Finding) -> bool:
    """Where a price is regressed, the gaps in scores are gaps in that price."""
    if finding.check == "adjusted_gap":
        return finding.measure is not None
    is_of_scores = finding.check == "score_gap" or finding.measure == "scoring_rate"
    return is_of_scores and any(m.measure == "difference" for m in index.data.adjusted_models)


def _alongside(index: ReportIndex, lead: Finding, check: str) -> list[Finding]:
    """Over all rows, and of decisions or of a price as the lead is."""
    findings = index.findings(check, lead.attribute) if is_outcome(lead) else []
    is_price = is_of_a_price(index, lead)
    return by_concern(f for f in findings if not f.segment and is_of_a_price(index, f) == is_price)


def _of_the_group(index: ReportIndex, lead: Finding, check: str) -> list[Finding]:
    return [finding for finding in _alongside(index, lead, check) if finding.group == lead.group]


def raised_override(index: ReportIndex, lead: Finding) -> Finding | None:
    return next((f for f in _of_the_group(index, lead, "override") if f.is_raised), None)


def raised_with_controls(index: ReportIndex, lead: Finding) -> Finding | None:
    return next((f for f in _of_the_group(index, lead, "adjusted_gap") if f.is_raised), None)


def made_by_overrides(index: ReportIndex, lead: Finding) -> OverrideSplit | None:
    """The group's gap in the recorded decisions, if most of it arises after the model."""
    who = (lead.attribute, lead.group)
    split = next((s for s in index.data.override_splits if (s.attribute, s.group) == who), None)
    if split is None or not raised_override(index, lead):
        return None
    outside = split.at_same_score if split.in_model is None else split.recorded - split.in_model
    return split if outside > MOST * split.recorded > 0 else None


def split_sentence(index: ReportIndex, split: OverrideSplit, key: str) -> str:
    in_model = split.in_model or 0
    return index.say.variant(
        key,
        {"no_cut_off" if split.in_model is None else "none_in_model" if in_model < 5e-4 else ""},
        group=split.group,
        reference=split.reference,
        recorded=split.recorded,
        in_model=in_model,
        outside=split.recorded - in_model,
        left=split.at_same_score,
        source=index.say(f"overrides.source.{index.data.overridden}"),
    )


def unexplained_elsewhere(index: ReportIndex, lead: Finding) -> list[Finding]:
    """The group that is furthest behind need not be the one whose gap the controls leave."""
    raised = [finding for finding in _alongside(index, lead, "adjusted_gap") if finding.is_raised]
    named = {
        a.reference for a in index.singles if a.attribute == lead.attribute and a.reference_is_named
    }
    if raised_with_controls(index, lead):
        return []
    return [finding for finding in raised if finding.group not in {lead.group, *named}][:1]


def as_grave_elsewhere(index: ReportIndex, lead: Finding) -> Finding | None:
    """Another group's gap, which the controls leave and which has the lead's status."""
    return next((f for f in unexplained_elsewhere(index, lead) if f.status == lead.status), None)


def _adjusted(index: ReportIndex, lead: Finding) -> list[Finding]:
    own = _of_the_group(index, lead, "adjusted_gap")[:1]
    # A pooled result that is not raised says nothing of a segment.
    return [finding for finding in own if finding.is_raised or not lead.segment]


def _proxy_warning(index: ReportIndex, adjusted: Finding) -> Iterator[str]:
    gap = gap_of(index, adjusted)
    if gap and not adjusted.is_raised and (proxies := proxies_of(index, gap)):
        [name] = control_names(index, [proxies[0].control])
        yield index.say("page_one.held_equal.proxy", control=name, group=gap.group)


def with_controls(index: ReportIndex, lead: Finding) -> Iterator[str]:
    """One sentence on the group's adjusted gap, whichever way it came out, and any warning."""
    for finding in _adjusted(index, lead):
        if finding is not lead:
            yield FindingText(index, finding).optional("in_people")
        yield from _proxy_warning(index, finding)


def doubts_from_controls(index: ReportIndex, lead: Finding) -> Iterator[str]:
    """Without figures: that the controls do not bear the raw gap out, and any warning."""
    for finding in (f for f in _adjusted(index, lead) if not f.is_raised):
        if not in_its_own_units(index, lead):
            yield index.say(f"page_one.held_equal.doubts.{finding.status}", group=finding.group)
        yield from _proxy_warning(index, finding)


def largest_part(index: ReportIndex, lead: Finding) -> str:
    """Where there is no model to explain: the control that accounts for most of the raw gap."""
    own = [] if lead.segment else _of_the_group(index, lead, "adjusted_gap")
    if not own or not (gap := gap_of(index, own[0])):
        return ""
    about, is_price = (gap.attribute, gap.group, gap.measure), gap.measure == "difference"
    steps = [s for s in index.data.adjusted_steps if (s.attribute, s.group, s.measure) == about]
    if not steps or not (raw := gap.raw if is_price else gap.raw_points):
        return ""
    if own[0].reason == "controls_lacking" or any(
        not s.controls and s.part / raw > MOST / 2 for s in steps
    ):
        return index.say("page_one.held_equal.accounts.lacking", group=gap.group)
    largest = max(steps, key=lambda step: step.part / raw * (len(step.controls) == 1))
    share, left = largest.part / raw, (steps[-1].gap or 0) / raw
    if own[0].is_raised and left < 0:
        return index.say("page_one.held_equal.accounts.hidden", group=gap.group)
    if own[0].is_raised and left <= MOST:
        return index.say("page_one.held_equal.accounts.part", group=gap.group)
    if len(largest.controls) == 1 and left <= MOST < share:
        [name] = control_names(index, largest.controls)
        return index.say("page_one.held_equal.accounts.most", control=name, group=gap.group)
    if left <= MOST:
        return index.say("page_one.held_equal.accounts.together", group=gap.group)
    held = index.say.listed(
        control_names(index, (c for s in steps for c in s.controls)), MOST_NAMED
    )
    return index.say("page_one.held_equal.accounts.little", group=gap.group, controls=held)


def in_its_own_units(index: ReportIndex, lead: Finding) -> Finding | None:
    """A price's gap is better told in basis points or money than as a share above the median."""
    is_of_scores = lead.check == "score_gap" or lead.measure == "scoring_rate"
    own = _of_the_group(index, lead, "adjusted_gap") if is_of_scores and not lead.segment else []
    return next((f for f in own if f.measure and f.value is not None and Amounts(index).unit), None)


def beside_the_raw_gap(index: ReportIndex, lead: Finding) -> Iterator[str]:
    """For the key finding's paragraph, which also tells of one more group that is behind."""
    if not is_outcome(lead):
        return
    yield from with_controls(index, lead)
    raw = (f for check in RAW_GAPS for f in _alongside(index, lead, check) if f.is_raised)
    second = [f for f in by_concern(raw) if f.group not in (lead.group, lead.reference)][:1]
    others = unexplained_elsewhere(index, lead) or [
        adjusted for f in second for adjusted in _of_the_group(index, f, "adjusted_gap")[:1]
    ]
    for finding in (*others, raised_override(index, lead)):
        if finding and finding is not lead:
            yield FindingText(index, finding).optional("in_people")
