"""The chart of the main gap: the groups' rates if it is one of rates, else the check's values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from auditor.checks import RAISED
from auditor.plots.canvas import BAR, DASHED, GREY, HARMS, PALE, Canvas, chart, row_chart
from auditor.plots.figure import HALF, INK
from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText, audit_cases, measure_name, title
from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.report.sections.blocks import Figure, left_out, sentences
from auditor.schema.base import Interval
from auditor.schema.findings import Finding
from auditor.schema.outcomes import GroupRow

MOST_ROWS = 6
_RATES: Mapping[tuple[str, str | None], Callable[[GroupRow], float | None]] = {
    ("impact_ratio", None): lambda row: row.selection_rate,
    ("impact_ratio", "scoring_rate"): lambda row: row.scoring_rate,
    ("error_rate", "tpr"): lambda row: row.tpr,
    ("error_rate", "fpr"): lambda row: row.fpr,
}


@dataclass(frozen=True)
class _Row:
    label: str
    value: float
    printed: str
    is_raised: bool
    interval: Interval | None = None


def gap_chart(index: ReportIndex, lead: Finding) -> Figure:
    say, spec = index.say, lead.spec
    alike = (f for f in index.findings(lead.check, lead.attribute) if _kind(f) == _kind(lead))
    findings = by_concern(finding for finding in alike if finding.value is not None)
    # How far the threshold lies from parity, on the side on which the lead lies.
    reach = abs((lead.threshold or 0) - spec.parity)
    reach *= 1 if spec.worse == "higher" else -1
    if (rate := _RATES.get((lead.check, lead.measure))) and not lead.segment:
        statuses = {finding.group: finding.status for finding in findings}
        rows = [
            _Row(name, value, say.format("percent", value), statuses.get(name) in RAISED)
            for name in dict.fromkeys([lead.reference, lead.group, *statuses])
            if name and (value := rate(index.group(lead.attribute, name))) is not None
        ]
        limit = rows[0].value * (1 + reach) if spec.scale == "ratio" else rows[0].value + reach
        shown = sorted(rows[:MOST_ROWS], key=lambda row: -row.value)
        draw, how = partial(_bars, shown, limit), say("page_one.gap_chart.rates_how")
        heading = say.variant(
            "page_one.gap_chart.rates",
            {lead.measure or "", *audit_cases(index)},
            attribute=lead.attribute,
            selected=own_words(index.data, say).selected,
        )
    else:
        rows = [_value_row(index, finding) for finding in findings]
        shown = rows[:MOST_ROWS]
        draw = partial(_dots, shown, spec.parity, spec.parity + reach)
        how = say("page_one.gap_chart.values_how")
        check = say.commas(filter(None, [title(say, lead.check), measure_name(say, lead)]))
        heading = say("page_one.gap_chart.values", check=check, attribute=lead.attribute)
    more = left_out(say, "page_one.gap_chart.left_out", len(rows) - len(shown))
    alt = (say("page_one.gap_chart.row", label=row.label, value=row.printed) for row in shown)
    return Figure(draw, heading, sentences([how, more]), alt=sentences(alt))


def _kind(finding: Finding) -> tuple[str | None, ...]:
    """One chart has one measure, and the segments of one column, or the stages, or the periods."""
    return finding.measure, finding.details.get("segment_kind"), finding.details.get("column")


def _value_row(index: ReportIndex, finding: Finding) -> _Row:
    say, label = index.say, finding.group or ""
    if finding.reference:
        label = say("findings.against", about=label, reference=finding.reference)
    if finding.segment:
        label = say("findings.in_segment", about=label, segment=finding.segment)
    printed = FindingText(index, finding).value
    return _Row(label, finding.value or 0, printed, finding.is_raised, finding.interval)


@chart
def _bars(rows: Sequence[_Row], limit: float) -> Canvas:
    canvas, panel = row_chart(HALF, [row.label for row in rows], right=34, row=17)
    panel.axes.xlim = (0, 1.04 * max(row.value for row in rows) or 1)
    panel.x_numbers(unit="%", times=100)
    for place, row in enumerate(rows):
        panel.strokes((0, place), (row.value, place), HARMS if row.is_raised else PALE, 1.3 * BAR)
    panel.upright(max(limit, 0), INK, dashes=DASHED, layer=2.5)
    panel.row_values([row.printed for row in rows])
    return canvas


@chart
def _dots(rows: Sequence[_Row], parity: float, limit: float) -> Canvas:
    canvas, panel = row_chart(HALF, [row.label for row in rows], right=48, row=17)
    ends = [end for row in rows for end in row.interval or ()]
    panel.x_range([row.value for row in rows], ends, [parity, limit])
    panel.x_numbers()
    panel.upright(parity, PALE)
    panel.upright(limit, INK, dashes=DASHED)
    for place, row in enumerate(rows):
        colour = HARMS if row.is_raised else GREY
        panel.whiskers([place], [row.interval], colour)
        panel.marks([row.value], [place], colour, "o", 4.5)
    panel.row_values([row.printed for row in rows])
    return canvas
