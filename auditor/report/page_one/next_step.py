"""What to decide about a key finding."""

from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex
from auditor.report.page_one.another_way import AnotherWay
from auditor.report.page_one.key_findings import KeyFinding, disagreeing_strata
from auditor.wording import brief


def next_step(index: ReportIndex, key: KeyFinding, way: AnotherWay) -> str:
    say = index.say
    feature = index.name(key.cause.feature) if key.cause else None
    if key.direct:
        return say("page_one.next_step.remove_input", feature=feature)
    if key.lead.is_raised and disagreeing_strata(index, key.lead):
        return say(
            "page_one.next_step.judge_strata", strata=map(brief, index.data.config.data.strata)
        )
    if way.next_step:
        return way.next_step
    if feature:
        return say("page_one.next_step.justify_feature", feature=feature)
    return FindingText(index, key.lead).next_step
