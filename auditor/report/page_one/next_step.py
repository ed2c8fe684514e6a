"""What to decide about a key finding."""

from auditor.report.finding_text import FindingText, audit_cases
from auditor.report.index import ReportIndex
from auditor.report.page_one.another_way import AnotherWay
from auditor.report.page_one.cause import to_justify
from auditor.report.page_one.held_equal import (
    raised_override,
    raised_with_controls,
    unexplained_elsewhere,
)
from auditor.report.page_one.key_findings import KeyFinding, disagreeing_strata


def next_step(index: ReportIndex, key: KeyFinding, way: AnotherWay) -> str:
    say, cases = index.say, audit_cases(index)
    if key.is_outside and (override := raised_override(index, key.lead)):
        return FindingText(index, override).next_step
    if key.direct:
        return FindingText(index, key.direct).next_step
    if key.lead.is_raised and disagreeing_strata(index, key.lead):
        return say("page_one.next_step.judge_strata", strata=index.data.config.data.strata)
    if key.outside:
        return say.variant("page_one.next_step.outside_the_model", cases, group=key.lead.group)
    if way.next_step:
        return way.next_step
    if key.cause:
        feature = to_justify(index, key.cause)
        return say.variant("page_one.next_step.justify_feature", cases, feature=feature)
    unexplained = [raised_with_controls(index, key.lead), *unexplained_elsewhere(index, key.lead)]
    return FindingText(index, next(filter(None, unexplained), key.lead)).next_step
