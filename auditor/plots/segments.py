"""Charts of impact ratios by segment and over time."""

from collections.abc import Sequence

import numpy as np

from auditor.plots.canvas import (
    DASHED,
    NO_INTERVAL,
    PALE,
    Canvas,
    chart,
    floats,
    group_key,
    threshold_key,
)
from auditor.plots.figure import FULL, INK
from auditor.plots.outcomes import LARGEST_RATIO, RatioRow, ratio_chart
from auditor.plots.style import ChartStyle
from auditor.schema.outcomes import SegmentRow

# Of a period's width, what its groups' marks are spread over.
DODGE = 0.4
MOST_PERIODS_NAMED = 14


@chart
def segment_ratios(
    rows: Sequence[SegmentRow], limit: float, style: ChartStyle, *, is_narrow: bool = False
) -> Canvas:
    say = style.say
    marks = [
        RatioRow(
            say("segments.chart.row", level=row.level, group=row.group, reference=row.reference),
            row.impact_ratio,
            row.impact_ratio_interval,
            style.of(row),
            say(f"statuses.{row.status}.word") if row.status else say("outcomes.reference"),
        )
        for row in rows
    ]
    return ratio_chart(marks, limit, style, is_narrow)


@chart
def ratios_over_time(
    rows: Sequence[SegmentRow], periods: Sequence[str], limit: float, style: ChartStyle
) -> Canvas:
    canvas = Canvas(FULL, 150)
    panel = canvas.panel(30, bottom=44, top=13)
    panel.axes.xlim = (-0.5, len(periods) - 0.5)
    panel.y_range([0, 1.1], np.minimum(floats([row.impact_ratio for row in rows]), LARGEST_RATIO))
    every = -(-len(periods) // MOST_PERIODS_NAMED)
    # Counted from the end, so that the latest period is named.
    panel.x_labels(
        [p if (len(periods) - 1 - i) % every == 0 else "" for i, p in enumerate(periods)]
    )
    panel.y_numbers(style.say("charts.impact_ratio"))
    panel.level(1, PALE)
    panel.level(limit, INK, dashes=DASHED)
    groups = list(dict.fromkeys(row.group for row in rows))
    for place, group in enumerate(groups):
        own = [row for row in rows if row.group == group]
        look, shift = style.of(own[0]), DODGE * ((place + 0.5) / len(groups) - 0.5)
        x = floats([periods.index(row.level) + shift for row in own])
        ratios = floats([row.impact_ratio for row in own])
        ratios[ratios > LARGEST_RATIO] = np.nan
        ends = floats([row.impact_ratio_interval or NO_INTERVAL for row in own])
        low, high = np.clip(ends, *panel.axes.ylim).T
        panel.strokes((x, low), (x, high), look.colour, 0.7)
        panel.line(x, ratios, look.colour)
        panel.marks(x, ratios, look.colour, look.marker, 3.5)
    canvas.figure.key = [*group_key(rows, style), threshold_key(style)]
    return canvas
