"""What SHAP, the gaps and the proxies all have to say of who and what was compared."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import Cell, ShownTable, left_out, sentences
from auditor.schema.attribution import Gap, GroupShap
from auditor.schema.proxies import Proxy

MOST_ENCODINGS_NAMED = 4
MOST_CROSSED_FINDINGS = 8

Compared = Iterable[Gap | GroupShap | Proxy]


def how_compared(index: ReportIndex, records: Compared) -> Iterator[str]:
    """Why a reference is not that of the outcomes, and what group probabilities assume."""
    references = {record.attribute: record.reference for record in records}
    for summary in index.data.attributes:
        if (used := references.get(summary.attribute)) is None:
            continue
        if used != summary.reference:
            named = {"attribute": summary.attribute, "usual": summary.reference, "used": used}
            yield index.say("causes.other_reference", **named)
        if summary.is_inferred:
            yield index.say("causes.inferred", attribute=summary.attribute)


def encodings_named(index: ReportIndex, encodings: Mapping[str, Sequence[str]]) -> Iterator[str]:
    if encodings:
        each = [index.say("causes.encoding", name=n, count=len(c)) for n, c in encodings.items()]
        yield index.say("causes.encodings", named=index.say.listed(each, MOST_ENCODINGS_NAMED))


def intersections(
    index: ReportIndex, check: str, records: Compared
) -> tuple[str, ShownTable | None]:
    """Which raised groups of intersections were covered, and the findings that they add."""
    say, crossed = index.say, {summary.attribute for summary in index.intersections}
    covered = {(r.attribute, r.group) for r in records if r.group != r.reference}
    references = {(summary.attribute, summary.reference) for summary in index.intersections}
    raised = {(f.attribute, f.group) for f in index.data.findings if f.is_raised}
    raised = {key for key in raised - references if key[0] in crossed}
    if not raised:
        return "", None
    found = by_concern(f for f in index.raised(check) if f.attribute in crossed)
    rows = [
        [
            Cell(text.about, is_label=True),
            Cell(finding.reference or "", is_label=True),
            Cell(text.value, text.span),
            Cell(status=finding.status, shows=[finding]),
        ]
        for finding in found[:MOST_CROSSED_FINDINGS]
        for text in [FindingText(index, finding)]
    ]
    said = [
        say("causes.crossed.covered", covered=len(raised & covered), raised=len(raised)),
        say("causes.crossed.limit") if raised - covered else "",
        say("causes.crossed.news") if raised & covered else "",
        left_out(say, "causes.crossed.more", len(found) - len(rows)),
    ]
    heads = [say(f"causes.crossed.heads.{h}") for h in ("about", "reference", "value", "status")]
    return sentences(said), ShownTable("", heads, rows, words=2) if rows else None
