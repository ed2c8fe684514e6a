"""Every flagged and review finding, with its whole id."""

from dataclasses import dataclass

from auditor.checks import Status
from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex
from auditor.report.page_one.key_findings import key_findings
from auditor.schema.findings import Finding

MOST_BEFORE_APPENDIX = 16


@dataclass(frozen=True)
class Row:
    id: str
    status: Status
    is_accepted: bool
    check: str
    about: str
    value: str
    span: str
    limit: str


@dataclass(frozen=True)
class FindingsView:
    introduction: str | None
    rows: list[Row]
    first_rows: list[Row]
    """What fits under the contents in print: some of each check and attribute."""
    other_rows: list[Row]
    """For the printed appendix."""


def build(index: ReportIndex) -> FindingsView:
    findings, accepted = _register(index), index.data.review.accepted_until
    rows = [_row(index, finding, finding.id in accepted) for finding in findings]
    early = _some_of_each(findings)
    return FindingsView(
        index.data.config.report.introduction,
        rows,
        [row for place, row in enumerate(rows) if place in early],
        [row for place, row in enumerate(rows) if place not in early],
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


def _row(index: ReportIndex, finding: Finding, is_accepted: bool) -> Row:
    text = FindingText(index, finding)
    about = text.about
    if finding.reference:
        about = index.say("findings.against", about=about, reference=finding.reference)
    return Row(
        finding.id,
        finding.status,
        is_accepted,
        text.title,
        about,
        text.value,
        text.span,
        text.limit,
    )
