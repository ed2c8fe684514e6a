"""A key finding as page one tells it: what, how large, why, another way, and what next."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from auditor.checks import WORST_FIRST, Status
from auditor.report import anchors
from auditor.report.finding_order import is_outcome
from auditor.report.finding_text import FindingText, about, check_name
from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.report.page_one.another_way import another_way
from auditor.report.page_one.cause import cause_sentences, cause_small_print, outside_sentence
from auditor.report.page_one.held_equal import beside_the_raw_gap, split_sentence
from auditor.report.page_one.key_findings import KeyFinding, disagreeing_strata
from auditor.report.page_one.next_step import next_step
from auditor.schema.findings import Finding

MOST_NAMED = 3


@dataclass(frozen=True)
class Paragraph:
    status: Status
    headline: str
    accepted: str | None
    size: list[str]
    related: list[str]
    """Other matters, each on a line of its own."""
    why: list[str]
    another_way: list[str]
    next_step: str
    small_print: list[str]
    links: list[tuple[list[str], str]]
    """The places that it may lead to, best first, and the link's text."""


def paragraph(index: ReportIndex, key: KeyFinding, said: Container[str] = ()) -> Paragraph:
    """`said`: the sentences that stand above it already."""
    text, way = FindingText(index, key.lead), another_way(index, key)
    gap = key.cause.gap if key.cause else key.outside
    links = {
        "evidence": evidence_of(key.lead),
        "cause": gap and [anchors.evidence(gap, "causes"), *_page_of_cause(key), "causes"],
        "alternatives": way.sentences
        and [anchors.of_group("alternatives", key.lead), "alternatives"],
    }
    small_print = [*_small_print(index, key), *way.small_print, _also_raised(index, key)]
    return Paragraph(
        status=key.lead.status,
        headline=text.sentence,
        accepted=_acceptance(index, key),
        size=list(filter(None, [text.size, text.optional("remark")])),
        related=[s for s in _related(index, key) if s and s not in said],
        why=[sentence for sentence in _why(index, key) if sentence not in said],
        another_way=way.sentences,
        next_step=next_step(index, key, way),
        small_print=list(filter(None, small_print)),
        links=[(to, index.say(f"page_one.key_finding.links.{k}")) for k, to in links.items() if to],
    )


def evidence_of(finding: Finding) -> list[str]:
    """Where no section shows it, its row in the list of findings does."""
    return [*anchors.places_for(finding), anchors.listed(finding.id)]


def _page_of_cause(key: KeyFinding) -> list[str]:
    return [anchors.feature(key.cause.feature)] if key.cause else []


def like_for_like(index: ReportIndex, adjusted: Finding) -> str:
    return index.say(
        "page_one.key_finding.like_for_like",
        strata=index.data.config.data.strata,
        group=adjusted.group,
        reference=adjusted.reference,
        ratio=adjusted.value,
    )


def _acceptance(index: ReportIndex, key: KeyFinding) -> str | None:
    accepted = index.data.review.accepted_until
    if key.lead.id not in accepted:
        return None
    count = sum(finding.id not in accepted for finding in key.related)
    return index.say(
        "page_one.key_finding.accepted_alone" if count else "page_one.key_finding.accepted",
        check=check_name(index.say, key.lead.check),
        until=accepted[key.lead.id],
        count=count,
    )


def _why(index: ReportIndex, key: KeyFinding) -> Iterator[str]:
    if key.overridden:
        yield split_sentence(index, key.overridden, "page_one.held_equal.overridden")
    if key.outside:
        yield outside_sentence(index, key.outside)
    if key.cause:
        yield from cause_sentences(index, key.cause)
    if key.direct:
        direct = FindingText(index, key.direct)
        yield from (direct.sentence, direct.size)


def _related(index: ReportIndex, key: KeyFinding) -> Iterator[str]:
    say, lead = index.say, key.lead
    yield from beside_the_raw_gap(index, lead)
    if segment := key.worst_segment:
        text = FindingText(index, segment)
        yield text.optional("in_people") or text.sentence
    if adjusted := disagreeing_strata(index, lead):
        yield like_for_like(index, adjusted)
    for f in key.also:
        if (f.measure, f.group, f.reference) == ("tpr", lead.group, lead.reference) and f.value:
            yield say(
                "page_one.key_finding.among_the_favourable",
                selected=own_words(index.data, say).selected,
                group=f.group,
                reference=f.reference,
                gap=abs(f.value),
            )
    for status in WORST_FIRST:
        if others := [_told_apart(index, f, lead) for f in key.alike if f.status == status]:
            named = {"check": check_name(say, lead.check), "others": say.listed(others, MOST_NAMED)}
            yield say.variant("page_one.key_finding.alike", [status], **named)
    if unsure := list(dict.fromkeys(finding.group for finding in key.unsure)):
        groups = say.listed(unsure, MOST_NAMED)
        yield say("page_one.key_finding.unsure", groups=groups, count=len(unsure))


def _told_apart(index: ReportIndex, finding: Finding, lead: Finding) -> str:
    """The shortest name that cannot be taken for another finding of the lead's check."""
    if (finding.attribute, finding.measure, finding.segment) != (
        lead.attribute,
        lead.measure,
        None,
    ):
        return about(index, finding)
    feature = index.name(finding.feature) if finding.feature else None
    if feature and finding.group:
        return index.say("page_one.key_finding.feature_for", feature=feature, group=finding.group)
    return feature or finding.group or about(index, finding)


def _small_print(index: ReportIndex, key: KeyFinding) -> Iterator[str]:
    lead = key.lead
    for finding in (lead, key.worst_segment, disagreeing_strata(index, lead)):
        if finding:
            yield FindingText(index, finding).optional("small_print")
    if key.cause:
        yield from cause_small_print(index, key.cause)
    gap = key.cause.gap if key.cause else key.outside
    explained = gap.reference if gap else None if is_outcome(lead) else lead.reference
    for summary in index.data.attributes:
        if summary.attribute == lead.attribute and explained not in (None, summary.reference):
            yield index.say(
                "page_one.key_finding.other_reference",
                attribute=lead.attribute,
                rates=summary.reference,
                explanations=explained,
            )


def _also_raised(index: ReportIndex, key: KeyFinding) -> str:
    say = index.say
    further = list(dict.fromkeys(check_name(say, finding.check) for finding in key.also))
    if key.intersections:
        further.append(say("page_one.key_finding.intersections", count=len(key.intersections)))
    checks = say.listed(further, len(further))
    return checks and say(
        "page_one.key_finding.also_raised", attribute=key.lead.attribute, checks=checks
    )
