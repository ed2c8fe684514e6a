"""What page one gives a line each, so that it displaces no gap."""

from dataclasses import dataclass

from auditor.checks import Status
from auditor.report.finding_order import raised_of
from auditor.report.finding_text import FindingText, check_name
from auditor.report.index import ReportIndex
from auditor.report.page_one.key_findings import KeyFinding, is_named_reference
from auditor.report.page_one.paragraph import evidence_of

MOST_REFERENCES = 2
MOST_FEATURES = 2


@dataclass(frozen=True)
class Aside:
    status: Status
    label: str
    text: str
    details: list[str]
    """The places that its link may lead to, best first."""


def asides(index: ReportIndex, remarks: list[KeyFinding]) -> list[Aside]:
    say, lines = index.say, []
    behind = [f for f in raised_of(index, "outcome") if is_named_reference(index, f)]
    worst = {finding.attribute: finding for finding in reversed(behind)}
    for finding in [f for f in behind if f is worst[f.attribute]][:MOST_REFERENCES]:
        text = FindingText(index, finding)
        said = text.optional("in_people") or text.sentence
        label = say("page_one.asides.reference_label")
        lines.append(Aside(finding.status, label, said, evidence_of(finding)))
    if remarks:
        listed = say.listed((_remark(index, key) for key in remarks), len(remarks))
        said = say("page_one.asides.remarks", remarks=listed)
        label = say("page_one.asides.remarks_label")
        lines.append(Aside(remarks[0].lead.status, label, said, ["remarks"]))
    return lines


def _remark(index: ReportIndex, key: KeyFinding) -> str:
    say = index.say
    names = (index.name(f.feature) if f.feature else f.attribute for f in (key.lead, *key.alike))
    features = say.listed(dict.fromkeys(names), MOST_FEATURES)
    own = FindingText(index, key.lead).optional("in_brief", features=features)
    return own or say(
        "page_one.asides.remark", check=check_name(say, key.lead.check), features=features
    )
