"""The box at the top of page one: who is worse off, by how many people, why, and what to decide."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from auditor.arrays import ALPHA
from auditor.checks import CHECKS
from auditor.report.finding_order import by_concern, is_outcome
from auditor.report.finding_text import FindingText, audit_cases, check_name
from auditor.report.index import ReportIndex, severity
from auditor.report.page_one.another_way import another_way
from auditor.report.page_one.cause import cause_in_brief
from auditor.report.page_one.held_equal import (
    in_its_own_units,
    largest_part,
    raised_override,
    split_sentence,
    unexplained_elsewhere,
    with_controls,
)
from auditor.report.page_one.key_findings import (
    KeyFinding,
    disagreeing_strata,
    gaps_of,
    inconclusive_rates,
    is_named_reference,
    under_but_unsure,
)
from auditor.report.page_one.next_step import next_step
from auditor.report.page_one.paragraph import like_for_like
from auditor.schema.findings import Finding

MOST_GAPS = 2
MOST_OTHER_FLAGS = 2


@dataclass(frozen=True)
class Conclusion:
    lead: list[str]
    """In large type."""
    rest: list[str] = field(default_factory=list)
    why: list[str] = field(default_factory=list)
    decide: list[str] = field(default_factory=list)


def main_gaps(keys: list[KeyFinding]) -> list[KeyFinding]:
    """The first few of the gravest status."""
    gaps = [key for key in keys if is_outcome(key.lead) and key.lead.is_raised]
    return [key for key in gaps if key.lead.status == gaps[0].lead.status][:MOST_GAPS]


def conclusion(index: ReportIndex, keys: list[KeyFinding]) -> Conclusion:
    say = index.say
    if not index.data.rows.audited and (period := index.data.config.about.period):
        return Conclusion([say("page_one.conclusion.empty_period", period=period)])
    gaps, flags = main_gaps(keys), _other_flags(index)
    # A fault in the audit as a whole is said first, as it undoes all the rest.
    faults = [f for f in flags if f.check in CHECKS and f.spec.scope == "audit"]
    others = [FindingText(index, f).sentence for f in flags if f not in faults][:MOST_OTHER_FLAGS]
    lead = [FindingText(index, finding).sentence for finding in faults]
    rest = list(_flagged_for(index, keys)) or _no_flagged_gap(index)
    if gaps:
        lead += [_in_people(index, finding) for key in gaps for finding in _leading(index, key)]
        rest = [*(s for s in _qualifications(index, gaps) if s not in lead), *rest, *others]
    else:
        lead += [*others, rest.pop(0)]
    if count := sum(k.lead.status == "review" and not (k.is_remark or k in gaps) for k in keys):
        which = "more_to_review" if gaps or flags else "to_review"
        rest.append(say(f"page_one.conclusion.{which}", count=count))
    urgent = [k for k in keys if k.lead in faults] + gaps or [k for k in keys if not k.is_remark][
        :1
    ]
    decide = dict.fromkeys(next_step(index, key, another_way(index, key)) for key in urgent)
    # That there is nothing to explain need be said only once.
    explained = [k for k in gaps if index.data.explained_model or k.overridden or k is gaps[0]]
    return Conclusion(lead, rest, [_why(index, key) for key in explained], list(decide))


def _in_people(index: ReportIndex, finding: Finding) -> str:
    text = FindingText(index, finding)
    return text.optional("in_people") or text.sentence


def _leading(index: ReportIndex, key: KeyFinding) -> list[Finding]:
    """The raw gap, and what is as grave: overrides that make it, or a gap that controls leave."""
    override = raised_override(index, key.lead) if key.overridden else None
    found = (override, *unexplained_elsewhere(index, key.lead))
    grave = [f for f in found if f and f is not key.lead and f.status == key.lead.status]
    price = in_its_own_units(index, key.lead)
    return [*grave, price] if price else [key.lead, *grave]


def _why(index: ReportIndex, key: KeyFinding) -> str:
    if key.overridden:
        return split_sentence(index, key.overridden, "page_one.held_equal.overridden")
    if not (key.cause or key.outside or key.direct) and (part := largest_part(index, key.lead)):
        return part
    is_outside, is_direct = key.outside is not None, key.direct is not None
    return cause_in_brief(index, key.lead, key.cause, is_outside=is_outside, is_direct=is_direct)


def _other_flags(index: ReportIndex) -> list[Finding]:
    """The worst of each check that is flagged, other than the gaps."""
    flagged = (f for f in index.data.findings if f.status == "flagged" and not is_outcome(f))
    return by_concern({f.check: f for f in reversed(by_concern(flagged))}.values())


def _qualifications(index: ReportIndex, gaps: list[KeyFinding]) -> Iterator[str]:
    """What the same rows show once they are split: like with like, and the worst segment."""
    for key in gaps:
        yield from with_controls(index, key.lead)
    if adjusted := disagreeing_strata(index, gaps[0].lead):
        yield like_for_like(index, adjusted)
    crossed = {summary.attribute for summary in index.intersections}
    segments = (finding for finding in gaps_of(index) if finding.segment)
    worst = min(segments, key=lambda f: (severity(f.status), f.attribute in crossed), default=None)
    if worst and all(worst is not key.lead for key in gaps):
        yield _in_people(index, worst)


def _flagged_for(index: ReportIndex, keys: list[KeyFinding]) -> Iterator[str]:
    """For each check that leads a flagged gap, every attribute whose gap it leads."""
    flagged = [key.lead for key in keys if key.lead.status == "flagged" and is_outcome(key.lead)]
    for kind in dict.fromkeys((finding.check, finding.measure) for finding in flagged):
        alike = [finding for finding in flagged if (finding.check, finding.measure) == kind]
        attributes = [finding.attribute for finding in alike]
        own = FindingText(index, alike[0]).optional("conclusion", attributes=attributes)
        check = check_name(index.say, kind[0])
        yield own or index.say(
            "page_one.conclusion.flagged_for", check=check, attributes=attributes
        )


def _no_flagged_gap(index: ReportIndex) -> list[str]:
    say, raised = index.say, index.raised("impact_ratio")
    if not index.data.config.protected:
        key = "no_protected"
    elif index.obstacle("impact_ratio"):
        key = "not_assessed"
    elif not all(is_named_reference(index, finding) for finding in raised):
        key = "may_reach"
    else:
        key = "only_the_reference" if raised else "none_found"
    said = [say.variant(f"page_one.conclusion.{key}", audit_cases(index))]
    if not raised:
        within = by_concern(index.findings("impact_ratio", status="within"))
        for finding in [f for f in within if _is_real(f)][:1]:
            who = FindingText(index, finding).who
            said += [
                _in_people(index, finding),
                say("page_one.conclusion.real_but_within", who=who),
            ]
    if count := len(inconclusive_rates(index)):
        said.append(say("page_one.conclusion.inconclusive", count=count))
    for finding in under_but_unsure(index)[:1]:
        who = FindingText(index, finding).who
        said.append(say("page_one.conclusion.under_but_unsure", who=who))
    return said


def _is_real(finding: Finding) -> bool:
    p = finding.details.get("adjusted_p")
    return p is not None and p < ALPHA and finding.spec.harm(finding.value or 0) > 0
