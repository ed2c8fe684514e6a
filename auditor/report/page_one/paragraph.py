"""A key finding as page one tells it: what, how large, why, another way, and what next."""

from collections.abc import Iterator
from dataclasses import dataclass

from auditor.checks import CHECKS, Status
from auditor.report.finding_order import is_outcome
from auditor.report.finding_text import FindingText, check_name
from auditor.report.index import ReportIndex
from auditor.report.page_one.another_way import another_way
from auditor.report.page_one.cause import cause_sentences, cause_small_print
from auditor.report.page_one.key_findings import KeyFinding, disagreeing_strata
from auditor.report.page_one.next_step import next_step
from auditor.schema.findings import Finding
from auditor.wording import Beside, brief


@dataclass(frozen=True)
class Paragraph:
    status: Status
    headline: str
    accepted: str | None
    size: list[str]
    why: list[str]
    another_way: list[str]
    next_step: str
    small_print: list[str]
    links: list[tuple[str, str]]
    """A section, and the link's text."""


def paragraph(index: ReportIndex, key: KeyFinding) -> Paragraph:
    text, way = FindingText(index, key.lead), another_way(index, key)
    why = cause_sentences(index, key.cause) if key.cause else []
    if key.direct:
        why += [headline_sentence(index, key.direct), FindingText(index, key.direct).size]
    links = {
        "evidence": CHECKS[key.lead.check].section if text.is_known else "findings",
        "cause": "causes" if key.cause else None,
        "alternatives": "alternatives" if way.sentences else None,
    }
    return Paragraph(
        status=key.lead.status,
        headline=headline_sentence(index, key.lead),
        accepted=_acceptance(index, key),
        size=[*filter(None, [text.size, text.optional("remark")]), *_related(index, key)],
        why=why,
        another_way=way.sentences,
        next_step=next_step(index, key, way),
        small_print=cause_small_print(index, key.cause) if key.cause else [],
        links=[(to, index.say(f"page_one.key_finding.links.{k}")) for k, to in links.items() if to],
    )


def headline_sentence(index: ReportIndex, finding: Finding) -> str:
    return index.say("page_one.key_finding.sentence", headline=FindingText(index, finding).headline)


def like_for_like(index: ReportIndex, adjusted: Finding) -> str:
    return index.say.variant(
        "page_one.key_finding.like_for_like",
        ["reverses"] if adjusted.details.get("reverses") else [],
        strata=map(brief, index.data.config.data.strata),
        group=adjusted.group,
        reference=adjusted.reference,
        ratio=Beside(adjusted.value, adjusted.threshold),
        interval=FindingText(index, adjusted).interval,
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


def _related(index: ReportIndex, key: KeyFinding) -> Iterator[str]:
    say, lead = index.say, key.lead
    if adjusted := disagreeing_strata(index, lead):
        yield like_for_like(index, adjusted)
    if is_outcome(lead):
        others = [f.group for f in key.alike if f.group]
    else:
        others = [index.name(f.feature) for f in key.alike if f.feature not in (None, lead.feature)]
    if others:
        listed = say.listed(map(brief, dict.fromkeys(others)), 3)
        yield say("page_one.key_finding.likewise", others=listed)
    if key.unsure:
        first, *more = key.unsure
        yield say(
            "page_one.key_finding.unsure_and_more" if more else "page_one.key_finding.unsure",
            group=first.group,
            ratio=Beside(first.value, first.threshold),
            count=len(more),
        )
    for f in key.also:
        if (f.measure, f.group, f.reference) == ("tpr", lead.group, lead.reference) and f.value:
            yield say("page_one.key_finding.among_the_favourable", group=f.group, gap=abs(f.value))
    further = list(dict.fromkeys(check_name(say, finding.check) for finding in key.also))
    if key.intersections:
        further.append(say("page_one.key_finding.intersections", count=len(key.intersections)))
    if further:
        yield say("page_one.key_finding.also_raised", checks=further)
