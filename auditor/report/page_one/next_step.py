"""What to decide about a key finding."""

from auditor.report.finding_text import FindingText, audit_cases
from auditor.report.index import ReportIndex
from auditor.report.page_one.another_way import AnotherWay, another_way
from auditor.report.page_one.cause import Cause, to_justify, worst_stage
from auditor.report.page_one.held_equal import (
    raised_override,
    raised_with_controls,
    unexplained_elsewhere,
)
from auditor.report.page_one.key_findings import KeyFinding, disagreeing_strata
from auditor.wording import brief


def next_steps(index: ReportIndex, keys: list[KeyFinding]) -> list[str]:
    """Each once. Those that ask for a feature to be justified become one."""
    ways = [another_way(index, key) for key in keys]
    steps = [next_step(index, key, way) for key, way in zip(keys, ways, strict=True)]
    if len({way.next_step for way in ways if way.next_step in steps}) > 1:
        steps.append(index.say("page_one.next_step.not_together"))
    asked = {_justify(index, [key.cause]): key.cause for key in keys if key.cause}
    causes = [cause for step, cause in asked.items() if step in steps]
    return list(dict.fromkeys(_justify(index, causes) if s in asked else s for s in steps))


def _justify(index: ReportIndex, causes: list[Cause]) -> str:
    features = index.say.listed([to_justify(index, cause) for cause in causes], len(causes))
    cases = audit_cases(index) | {"several" if len(causes) > 1 else ""}
    return index.say.variant("page_one.next_step.justify_feature", cases, feature=features)


def next_step(index: ReportIndex, key: KeyFinding, way: AnotherWay) -> str:
    say, cases = index.say, audit_cases(index)
    if key.is_outside and (override := raised_override(index, key.lead)):
        if key.overridden and (stage := worst_stage(index, key.lead)):
            return say("page_one.next_step.review_stage", stage=brief(stage.name))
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
        return _justify(index, [key.cause])
    unexplained = [raised_with_controls(index, key.lead), *unexplained_elsewhere(index, key.lead)]
    return FindingText(index, next(filter(None, unexplained), key.lead)).next_step
