"""Puts page one together from its parts."""

from dataclasses import dataclass

from auditor.report.finding_order import is_outcome
from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.report.page_one.asides import Aside, asides
from auditor.report.page_one.cautions import cautions
from auditor.report.page_one.conclusion import Conclusion, conclusion, main_gaps
from auditor.report.page_one.coverage import Coverage, coverage
from auditor.report.page_one.gap_chart import gap_chart
from auditor.report.page_one.key_findings import key_findings
from auditor.report.page_one.paragraph import Paragraph, paragraph
from auditor.report.page_one.scope import audited_sentences, report_title, rulebook_sentence
from auditor.report.sections import challenger
from auditor.report.sections.blocks import Figure, sentences

MOST_CONTROLS = 6


@dataclass(frozen=True)
class PageOne:
    kicker: list[str]
    title: str
    audited: list[str]
    rulebook: str
    conclusion: Conclusion
    charts: list[Figure]
    cautions: list[str]
    paragraphs: list[Paragraph]
    """Worst first. Those that page one has no room for follow the list of findings."""
    remarks: list[Paragraph]
    """They follow that list too; page one has only their aside."""
    asides: list[Aside]
    coverage: Coverage


def build(index: ReportIndex) -> PageOne:
    data, say = index.data, index.say
    keys, title = key_findings(index), report_title(data, say)
    # Where there are no groups, the remarks on features are what the report is about.
    remarks = [key for key in keys if key.is_remark and data.config.protected]
    charted = main_gaps(keys) or [key for key in keys if is_outcome(key.lead)][:1]
    kind = say.variant("page_one.scope.kind", audit_cases(index))
    is_titled = title != say("page.default_title")
    kicker = (data.config.report.organisation, kind if is_titled else None, data.run.time[:10])
    audited = audited_sentences(data, say, data.overall.people)
    if controls := [each.name for each in data.controls]:
        audited.append(say("page_one.scope.controls", controls=say.listed(controls, MOST_CONTROLS)))
    if checks := data.model_checks:
        audited.append(say(f"page_one.scope.scores.{checks.scores}", count=checks.rows_compared))
        if checks.scores != "confirmed" and data.model and data.model.assumed:
            assumed = [say(f"page_one.scope.assumed.{each}") for each in data.model.assumed]
            audited.append(say("page_one.scope.assumes", assumed=assumed))
    box = conclusion(index, keys)
    return PageOne(
        kicker=list(filter(None, kicker)),
        title=title,
        audited=audited,
        rulebook=rulebook_sentence(data, say),
        conclusion=box,
        charts=[gap_chart(index, key.lead) for key in charted],
        cautions=[*cautions(index), *filter(None, [sentences(challenger.in_brief(index))])],
        paragraphs=[paragraph(index, key, box.covers) for key in keys if key not in remarks],
        remarks=[paragraph(index, key) for key in remarks],
        asides=asides(index, remarks),
        coverage=coverage(index),
    )
