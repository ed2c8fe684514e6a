"""The outcomes section's part on segments: strata one by one, periods, and a process's stages."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from auditor.checks import RAISED, Status
from auditor.plots import segments as plots
from auditor.report.index import ReportIndex, severity
from auditor.report.sections.blocks import BLANK, Cell, Figure, ShownTable, estimate, left_out
from auditor.schema.findings import Finding
from auditor.schema.outcomes import GroupRow, SegmentRow
from auditor.wording import Beside

MOST_CHARTED = 16
MOST_AXES_CHARTED = 3
MOST_LISTED = 10


@dataclass(frozen=True)
class SegmentsView:
    heading: str
    introduction: str
    figures: list[Figure]
    tables: list[ShownTable]
    notes: list[str]


def build(index: ReportIndex) -> SegmentsView | None:
    say, rows = index.say, index.data.segments
    if not rows:
        return None
    raised = sorted(index.raised("segment_impact"), key=lambda f: (severity(f.status), f.value))
    tables = [_funnel(index, summary.attribute) for summary in index.singles]
    tables += [_raised_table(index, raised[:MOST_LISTED])] if raised else []
    axes = {(row.kind, row.column) for row in rows if row.kind != "period"}
    return SegmentsView(
        say("segments.title"),
        say("segments.introduction", count=len({row.segment for row in rows})),
        list(_figures(index)),
        [table for table in tables if table],
        [
            left_out(say, "segments.more_raised", len(raised) - MOST_LISTED),
            left_out(say, "segments.more_columns", len(axes) - MOST_AXES_CHARTED),
        ],
    )


def _figures(index: ReportIndex) -> Iterator[Figure]:
    singles = {summary.attribute for summary in index.singles}
    by_axis: dict[tuple[str, str | None], list[SegmentRow]] = defaultdict(list)
    for row in index.data.segments:
        if row.attribute in singles and row.impact_ratio is not None:
            by_axis[row.kind, row.column].append(row)
    over_time = by_axis.pop(("period", None), [])
    worst_first = sorted(by_axis.values(), key=lambda rows: min(map(_concern, rows)))
    for rows in worst_first[:MOST_AXES_CHARTED]:
        if judged := [row for row in rows if row.status]:
            yield _ratio_figure(index, judged)
    for attribute in index.charted:
        if rows := index.style.coloured(over_time, attribute):
            periods = sorted(
                {row.level for row in over_time}, key=lambda name: (not name[0].isdigit(), name)
            )
            limit = index.data.thresholds["impact_ratio"]
            yield Figure(
                partial(plots.ratios_over_time, rows, periods, limit, index.style),
                _title(index, rows),
                index.say("segments.over_time", attribute=attribute),
                key=list({row.group: row for row in rows}.values()),
            )


def _concern(row: SegmentRow) -> tuple[int, float]:
    """The raised by their ratio; then the rest, by how sure it is that they are behind."""
    if row.status in RAISED:
        return severity(row.status), row.impact_ratio or 0
    highest = row.impact_ratio_interval[1] if row.impact_ratio_interval else math.nan
    return len(RAISED), math.inf if math.isnan(highest) else highest


def _ratio_figure(index: ReportIndex, rows: Sequence[SegmentRow]) -> Figure:
    say, kept = index.say, sorted(range(len(rows)), key=lambda i: _concern(rows[i]))[:MOST_CHARTED]
    shown = [rows[i] for i in (sorted(kept) if len(kept) == len(rows) else kept)]
    draw = partial(plots.segment_ratios, shown, index.data.thresholds["impact_ratio"], index.style)
    how = say(f"segments.how.{rows[0].kind}", column=rows[0].column)
    if len(shown) < len(rows):
        how = say("segments.how.worst", how=how, shown=len(shown), judged=len(rows))
    return Figure(draw, _title(index, rows), how, draw_narrow=partial(draw, is_narrow=True))


def _title(index: ReportIndex, rows: Sequence[SegmentRow]) -> str:
    worst = min(rows, key=_concern)
    if worst.status in RAISED:
        return index.say("segments.worst", group=worst.group, segment=worst.segment)
    is_settled = all(row.status in (None, "within") for row in rows)
    return index.say("segments.all_within" if is_settled else "segments.none_raised")


def _raised_table(index: ReportIndex, raised: Sequence[Finding]) -> ShownTable:
    say = index.say

    def rate(share: float | None, rows: int) -> Cell:
        return Cell(say.format("percent", share), say("segments.of_rows", rows=rows))

    rows = [
        [
            Cell(f.segment or "", is_label=True),
            Cell(say("segments.against", group=f.group, reference=f.reference), is_label=True),
            Cell(status=f.status, shows=[f]),
            rate(f.details["rate"], f.details["rows"]),
            rate(f.details["reference_rate"], f.details["reference_rows"]),
            estimate(say, Beside(f.value, f.threshold), f.interval, "decimal"),
        ]
        for f in raised
    ]
    return ShownTable(say("segments.raised"), say.all_under("segments.heads"), rows, words=2)


def _funnel(index: ReportIndex, attribute: str) -> ShownTable | None:
    say, limit = index.say, index.data.thresholds["impact_ratio"]
    own = [r for r in index.data.segments if r.kind == "stage" and r.attribute == attribute]
    if not own:
        return None
    cells = {(row.group, row.level): row for row in own}
    stages = list(dict.fromkeys(row.level for row in own))

    def passed(row: SegmentRow | GroupRow | None, status: Status | None) -> Cell:
        if row is None or row.selection_rate is None:
            return BLANK
        rate = say("segments.funnel.rate", rate=row.selection_rate, rows=row.rows)
        ratio = say("segments.funnel.ratio", ratio=Beside(row.impact_ratio, limit))
        return Cell(rate, ratio, status=status if status in RAISED else None)

    def of_group(group: GroupRow) -> list[Cell]:
        steps, whole = [cells.get((group.group, stage)) for stage in stages], index.impact(group)
        behind = min((s for s in steps if s and s.status in RAISED), key=_concern, default=None)
        return [
            Cell(group.group),
            passed(group, whole.status if whole else None),
            *(passed(step, step.status if step else None) for step in steps),
            Cell(behind.level, is_label=True) if behind else BLANK,
        ]

    heads = [say("outcomes.heads.group"), say("segments.funnel.whole"), *stages]
    return ShownTable(
        say("segments.funnel.caption", attribute=attribute),
        [*heads, say("segments.funnel.lost")],
        [of_group(group) for group in index.groups(attribute) if not group.is_unknown],
        kind="dense",
    )
