"""Puts page one together from its parts."""

from dataclasses import dataclass

from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.report.page_one.cautions import cautions
from auditor.report.page_one.conclusion import conclusion
from auditor.report.page_one.coverage import Grid, grid, unassessed
from auditor.report.page_one.key_findings import key_findings
from auditor.report.page_one.paragraph import Paragraph, paragraph
from auditor.report.page_one.scope import audited_sentences, report_title, rulebook_sentence
from auditor.wording import brief

MOST_KEY_FINDINGS = 5
MOST_REASONS = 4


@dataclass(frozen=True)
class PageOne:
    kicker: list[str]
    title: str
    audited: list[str]
    rulebook: str
    conclusion: list[str]
    cautions: list[str]
    paragraphs: list[Paragraph]
    untold: int
    grid: Grid
    unassessed: list[tuple[str, str]]
    """Which checks, and why."""
    has_more_unassessed: bool


def build(index: ReportIndex) -> PageOne:
    data, say = index.data, index.say
    keys, title, missed = key_findings(index), report_title(data, say), unassessed(index)
    organisation = data.config.report.organisation
    kind = say.variant("page_one.scope.kind", audit_cases(index))
    is_titled = title != say("page.default_title")
    return PageOne(
        kicker=[*filter(None, [brief(organisation or ""), kind * is_titled, data.run.time[:10]])],
        title=title,
        audited=audited_sentences(data, say),
        rulebook=rulebook_sentence(data, say),
        conclusion=conclusion(index, keys),
        cautions=cautions(index),
        paragraphs=[paragraph(index, key) for key in keys[:MOST_KEY_FINDINGS]],
        untold=len(keys[MOST_KEY_FINDINGS:]),
        grid=grid(index),
        unassessed=[
            (
                say(
                    "page_one.coverage.checks_for"
                    if entry.subjects
                    else "page_one.coverage.checks",
                    checks=say.listed(entry.checks, 5),
                    subjects=say.listed((brief(subject, 30) for subject in entry.subjects), 2),
                ),
                entry.reason,
            )
            for entry in missed[:MOST_REASONS]
        ],
        has_more_unassessed=len(missed) > MOST_REASONS,
    )
