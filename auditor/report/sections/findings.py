"""Every flagged and review finding, with its whole id."""

from dataclasses import dataclass

from auditor.checks import RAISED, Status
from auditor.report import anchors
from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText, title
from auditor.report.index import ReportIndex
from auditor.report.page_one.key_findings import key_findings
from auditor.schema.findings import Finding
from auditor.wording import printable

MOST_BEFORE_APPENDIX = 16


@dataclass(frozen=True)
class ListedFinding:
    id: str
    status: Status
    is_accepted: bool
    check: str
    about: str
    value: str
    span: str
    limit: str
    evidence: list[str]
    """The places that may show it, best first."""
    facets: dict[str, list[str]]
    """By filter, the choices under which it is listed."""


@dataclass(frozen=True)
class FindingsView:
    introduction: str | None
    rows: list[ListedFinding]
    first_rows: list[ListedFinding]
    """What fits under the contents in print: some of each check and attribute."""
    other_rows: list[ListedFinding]
    """For the printed appendix."""
    filters: dict[str, dict[str, str]]
    """Each one's choices, with their words."""


def build(index: ReportIndex) -> FindingsView:
    findings, accepted = _register(index), index.data.review.accepted_until
    rows = [_row(index, finding, finding.id in accepted) for finding in findings]
    early = _some_of_each(findings)
    return FindingsView(
        index.data.config.report.introduction,
        rows,
        [row for place, row in enumerate(rows) if place in early],
        [row for place, row in enumerate(rows) if place not in early],
        _filters(index, findings),
    )


def _register(index: ReportIndex) -> list[Finding]:
    """Page one's, then the rest worst first, and intersections last."""
    crossed = {summary.attribute for summary in index.intersections}
    leads = {key.lead.id for key in key_findings(index)}
    raised = by_concern(finding for finding in index.data.findings if finding.is_raised)
    return sorted(raised, key=lambda f: (f.id not in leads, f.attribute in crossed))


def _some_of_each(findings: list[Finding]) -> set[int]:
    """The places of the first of each check and attribute, then of each one's second, and so on."""
    seen: dict[tuple[str, str | None], int] = {}
    turns = []
    for place, finding in enumerate(findings):
        kind = finding.check, finding.attribute
        seen[kind] = seen.get(kind, 0) + 1
        turns.append((seen[kind], place))
    return {place for _, place in sorted(turns)[:MOST_BEFORE_APPENDIX]}


def _filters(index: ReportIndex, findings: list[Finding]) -> dict[str, dict[str, str]]:
    say = index.say
    attributes = (name for finding in findings for name in _facets(index, finding)["attribute"])
    statuses = [status for status in RAISED if any(f.status == status for f in findings)]
    return {
        "status": {status: say(f"statuses.{status}.word") for status in statuses},
        "attribute": {name: name for name in sorted(attributes)},
        "check": {finding.check: title(say, finding.check) for finding in findings},
    }


def _facets(index: ReportIndex, finding: Finding) -> dict[str, list[str]]:
    """A finding on an intersection is also one on each of its attributes."""
    parts = (p for s in index.intersections if s.attribute == finding.attribute for p in s.parts)
    attributes = [printable(name) for name in (finding.attribute, *parts) if name]
    return {"status": [finding.status], "attribute": attributes, "check": [finding.check]}


def _row(index: ReportIndex, finding: Finding, is_accepted: bool) -> ListedFinding:
    text = FindingText(index, finding)
    about = text.about
    if finding.reference:
        about = index.say("findings.against", about=about, reference=finding.reference)
    return ListedFinding(
        finding.id,
        finding.status,
        is_accepted,
        text.title,
        about,
        text.value,
        text.span,
        text.limit,
        anchors.places_for(finding),
        _facets(index, finding),
    )
