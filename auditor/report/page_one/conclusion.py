"""The few sentences at the top of page one."""

from auditor.report.finding_order import by_concern, checks_of, is_outcome
from auditor.report.finding_text import FindingText, audit_cases
from auditor.report.index import ReportIndex
from auditor.report.page_one.key_findings import KeyFinding, under_but_unsure
from auditor.report.page_one.paragraph import headline_sentence, like_for_like
from auditor.wording import Beside, brief

MOST_OTHER_FLAGS = 2


def conclusion(index: ReportIndex, keys: list[KeyFinding]) -> list[str]:
    say = index.say
    if not index.data.rows.audited and (period := index.data.config.about.period):
        return [say("page_one.conclusion.empty_period", period=period)]
    said = _gaps(index, keys) or _no_flagged_gap(index)
    flagged = by_concern(f for f in index.data.findings if f.status == "flagged")
    firsts = {f.check: f for f in reversed(flagged) if not is_outcome(f)}
    said += [headline_sentence(index, f) for f in by_concern(firsts.values())[:MOST_OTHER_FLAGS]]
    if count := sum(key.lead.status == "review" for key in keys):
        key = "page_one.conclusion.more_to_review" if flagged else "page_one.conclusion.to_review"
        said.append(say(key, count=count))
    return said


def _gaps(index: ReportIndex, keys: list[KeyFinding]) -> list[str]:
    said = []
    for check in checks_of("outcome"):
        if leads := [k.lead for k in keys if (k.lead.check, k.lead.status) == (check, "flagged")]:
            attributes = [brief(lead.attribute or "", 30) for lead in leads]
            general = FindingText(index, leads[0]).optional("conclusion", attributes=attributes)
            said.append(general or headline_sentence(index, leads[0]))
    adjusted = index.findings("conditional_impact", status="within")
    cleared = next((f for f in adjusted if f.details.get("disagrees")), None)
    return [*said, like_for_like(index, cleared)] if said and cleared else said


def _no_flagged_gap(index: ReportIndex) -> list[str]:
    unsure = index.findings("impact_ratio", status="inconclusive")
    if not index.data.config.protected:
        key = "no_protected"
    elif index.obstacle("impact_ratio"):
        key = "not_assessed"
    elif index.raised("impact_ratio"):
        key = "may_reach"
    else:
        key = "inconclusive" if unsure else "none_found"
    said = [index.say.variant(f"page_one.conclusion.{key}", audit_cases(index), count=len(unsure))]
    for f in under_but_unsure(index)[:1]:
        ratio = Beside(f.value, f.threshold)
        said.append(index.say("page_one.conclusion.under_but_unsure", group=f.group, ratio=ratio))
    return said
