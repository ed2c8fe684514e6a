"""The box at the top of page one: who is worse off, by how many people, why, and what to decide."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from auditor.arrays import ALPHA
from auditor.checks import CHECKS
from auditor.report.finding_order import by_concern, is_outcome
from auditor.report.finding_text import FindingText, audit_cases, check_name
from auditor.report.index import ReportIndex, severity
from auditor.report.page_one.cause import cause_in_brief, worst_stage
from auditor.report.page_one.held_equal import (
    as_grave_elsewhere,
    doubts_from_controls,
    in_its_own_units,
    largest_part,
    raised_override,
    split_sentence,
)
from auditor.report.page_one.key_findings import (
    KeyFinding,
    disagreeing_strata,
    gaps_of,
    inconclusive_rates,
    is_named_reference,
    under_but_unsure,
)
from auditor.report.page_one.next_step import next_steps
from auditor.report.page_one.paragraph import like_for_like
from auditor.report.sections.blocks import sentences
from auditor.schema.findings import Finding

MOST_GAPS = 2
MOST_OTHER_FLAGS = 2


@dataclass(frozen=True)
class MainPoint:
    lead: str
    """One sentence, in large type."""
    why: str = ""


@dataclass(frozen=True)
class Conclusion:
    points: list[MainPoint]
    decide: list[str] = field(default_factory=list)
    rest: list[str] = field(default_factory=list)
    """Where no gap leads: what must be read with that, and so stays in the box."""
    notes: list[str] = field(default_factory=list)
    """Under the box, one for each matter."""
    covers: frozenset[str] = frozenset()
    """The sentences that a key finding need not repeat."""


def main_gaps(keys: list[KeyFinding]) -> list[KeyFinding]:
    """The first few of the gravest status."""
    gaps = [key for key in keys if is_outcome(key.lead) and key.lead.is_raised]
    return [key for key in gaps if key.lead.status == gaps[0].lead.status][:MOST_GAPS]


def conclusion(index: ReportIndex, keys: list[KeyFinding]) -> Conclusion:
    say = index.say
    if not index.data.rows.audited and (period := index.data.config.about.period):
        return Conclusion([MainPoint(say("page_one.conclusion.empty_period", period=period))])
    gaps, flags = main_gaps(keys), _other_flags(index)
    # A fault in the audit as a whole is said first, as it undoes all the rest.
    faults = [f for f in flags if f.check in CHECKS and f.spec.scope == "audit"]
    others = [FindingText(index, f).sentence for f in flags if f not in faults][:MOST_OTHER_FLAGS]
    points = [MainPoint(FindingText(index, finding).sentence) for finding in faults]
    rest = list(_flagged_for(index, keys)) or _no_flagged_gap(index)
    if gaps:
        points += [_point(index, key, is_first=key is gaps[0]) for key in gaps]
    else:
        points += map(MainPoint, [*others, rest.pop(0)])
    if count := sum(k.lead.status == "review" and not (k.is_remark or k in gaps) for k in keys):
        which = "more_to_review" if gaps or flags else "to_review"
        rest.append(say(f"page_one.conclusion.{which}", count=count))
    urgent = [k for k in keys if k.lead in faults] + gaps or [k for k in keys if not k.is_remark][
        :1
    ]
    decide = next_steps(index, urgent)
    if not gaps:
        return Conclusion(points, decide, rest)
    said = {sentence for point in points for sentence in (point.lead, point.why)}
    qualified = [s for s in dict.fromkeys(_qualifications(index, gaps)) if s not in said]
    told = [_override_as_why(index, key) for key in gaps]
    told += [in_its_own_units(index, f) for key in gaps for f in (key.lead, key.widest) if f]
    covers = {*said, *qualified, *(_in_people(index, finding) for finding in told if finding)}
    notes = [*qualified, *others, " ".join(rest)]
    return Conclusion(points, decide, notes=notes, covers=frozenset(covers))


def _in_people(index: ReportIndex, finding: Finding) -> str:
    text = FindingText(index, finding)
    return text.optional("in_people") or text.sentence


def _point(index: ReportIndex, key: KeyFinding, *, is_first: bool) -> MainPoint:
    # That there is nothing to explain need be said only once.
    known = index.data.explained_model or key.overridden or worst_stage(index, key.lead)
    why = _why(index, key) if is_first or known or largest_part(index, key.lead) else ""
    return MainPoint(_in_people(index, in_its_own_units(index, key.lead) or key.lead), why)


def _override_as_why(index: ReportIndex, key: KeyFinding) -> Finding | None:
    """Two shares of those who passed say what overrides are more plainly than points do."""
    override = raised_override(index, key.lead) if key.overridden else None
    if not override or override is key.lead or worst_stage(index, key.lead):
        return None
    return override if override.measure == "high_side" else None


def _why(index: ReportIndex, key: KeyFinding) -> str:
    if override := _override_as_why(index, key):
        return FindingText(index, override).optional("why_overall" if key.lead.segment else "why")
    if key.overridden:
        if stage := worst_stage(index, key.lead):
            return stage.sentence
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
        if key.widest and (price := in_its_own_units(index, key.widest)):
            yield sentences([_in_people(index, price), largest_part(index, key.widest)])
            yield from doubts_from_controls(index, key.widest)
        elif unexplained := as_grave_elsewhere(index, key.lead):
            yield FindingText(index, unexplained).sentence
        yield from doubts_from_controls(index, key.lead)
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
    elif any(finding.reason == "still_waiting" for finding in under_but_unsure(index)):
        key = "still_waiting"
    else:
        key = "only_the_reference" if raised else "none_found"
    said = [say.variant(f"page_one.conclusion.{key}", audit_cases(index))]
    if key in ("none_found", "only_the_reference"):
        within = by_concern(index.findings("impact_ratio", status="within"))
        for finding in [f for f in within if _is_real(f)][:1]:
            who = FindingText(index, finding).who
            real = [_in_people(index, finding), say("page_one.conclusion.real_but_within", who=who)]
            # Whoever is behind a reference that is itself behind fares worst of all.
            ahead = [f.reference for f in raised if f.attribute == finding.attribute]
            further = [say("page_one.conclusion.further", who=who, best=best) for best in ahead[:1]]
            said = [*real, *further] if further else [*said, *real]
    if count := len(inconclusive_rates(index)):
        said.append(say("page_one.conclusion.inconclusive", count=count))
    for finding in under_but_unsure(index)[:1]:
        who = FindingText(index, finding).who
        said.append(
            say.variant("page_one.conclusion.under_but_unsure", [finding.reason or ""], who=who)
        )
    return said


def _is_real(finding: Finding) -> bool:
    p = finding.details.get("adjusted_p")
    return p is not None and p < ALPHA and finding.spec.harm(finding.value or 0) > 0
