"""Charts of rates and scores by group."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from auditor.arrays import Floats
from auditor.plots.canvas import DASHED as DASHED
from auditor.plots.canvas import (
    NO_INTERVAL,
    PALE,
    Canvas,
    Panel,
    chart,
    floats,
    group_key,
    row_chart,
    threshold_key,
)
from auditor.plots.figure import FULL, HALF, INK
from auditor.plots.style import ChartStyle, GroupStyle
from auditor.schema.base import Interval
from auditor.schema.findings import Finding
from auditor.schema.outcomes import CalibrationCurve, GroupRow, ScoreSpread, ThresholdCurve

LARGEST_RATIO = 2.0


class RatioRow(NamedTuple):
    label: str
    ratio: float | None
    interval: Interval | None
    look: GroupStyle
    status: str


def ratio_chart(
    rows: Sequence[RatioRow], limit: float, style: ChartStyle, is_narrow: bool
) -> Canvas:
    say, labels = style.say, [row.label for row in rows]
    canvas, panel = (
        row_chart(HALF, labels, right=22) if is_narrow else row_chart(FULL, labels, right=92)
    )
    ratios = floats([row.ratio for row in rows])
    ends = floats([row.interval or NO_INTERVAL for row in rows])
    panel.x_range(np.minimum(ends, LARGEST_RATIO), np.minimum(ratios, LARGEST_RATIO), [0, 1.1])
    panel.x_numbers(say("outcomes.chart.ratio_to_reference"))
    panel.upright(1, PALE)
    panel.upright(limit, INK, dashes=DASHED)
    values = []
    for place, (row, ratio) in enumerate(zip(rows, ratios, strict=True)):
        panel.whiskers([place], [row.interval], row.look.colour)
        if ratio <= LARGEST_RATIO:
            panel.marks([ratio], [place], row.look.colour, row.look.marker, 4.5)
        values.append(f"{say.format('decimal', ratio, limit)}  {'' if is_narrow else row.status}")
    panel.row_values(values)
    canvas.figure.key = [threshold_key(style)]
    return canvas


@chart
def impact_ratios(
    groups: Sequence[GroupRow],
    findings: Iterable[Finding],
    limit: float,
    style: ChartStyle,
    *,
    by_score: bool = False,
    is_narrow: bool = False,
) -> Canvas:
    """`by_score`: the ratios of scoring rates, where there are no decisions."""
    statuses = {
        (f.attribute, f.group): style.say(f"statuses.{f.status}.word")
        for f in findings
        if f.check == "impact_ratio" and f.measure == ("scoring_rate" if by_score else None)
    }
    rows = [
        RatioRow(
            style.say("outcomes.chart.group", attribute=g.attribute, group=g.group),
            g.scoring_ratio if by_score else g.impact_ratio,
            g.scoring_ratio_interval if by_score else g.impact_ratio_interval,
            style.of(g),
            statuses.get((g.attribute, g.group), style.say("outcomes.reference")),
        )
        for g in groups
        if not g.is_unknown
    ]
    return ratio_chart(rows, limit, style, is_narrow)


def _curve(panel: Panel, x: Floats, y: Floats, low: Floats, high: Floats, look: GroupStyle) -> None:
    shown = np.where(y > panel.axes.ylim[1], np.nan, y)
    panel.band(x, low, high, look.colour)
    panel.line(x, shown, look.colour)
    every = 1 + len(shown) // 7
    panel.marks(x[::every], shown[::every], look.colour, look.marker, 3)


@chart
def threshold_curves(
    curves: Sequence[ThresholdCurve],
    limit: float,
    rate_today: float | None,
    selected: str,
    style: ChartStyle,
) -> Canvas:
    canvas = Canvas(HALF, 135)
    panel = canvas.panel(26, top=13)
    panel.x_range([0, 1])
    panel.y_range([0, 1.1], *(np.minimum(curve.impact_ratio, LARGEST_RATIO) for curve in curves))
    panel.x_numbers(style.say("outcomes.chart.share_selected", selected=selected), "%", 100)
    panel.y_numbers(style.say("charts.impact_ratio"))
    panel.level(limit, INK, dashes=DASHED)
    if rate_today is not None:
        panel.upright(rate_today)
    for c in curves:
        _curve(panel, c.overall_selection_rate, c.impact_ratio, c.low, c.high, style.of(c))
    canvas.figure.key = [*group_key(curves, style), threshold_key(style)]
    return canvas


@chart
def calibration(curves: Sequence[CalibrationCurve], style: ChartStyle) -> Canvas:
    canvas = Canvas(HALF, 135)
    panel = canvas.panel(28, top=13)
    panel.x_range(*(curve.score for curve in curves))
    panel.y_range([0, 1])
    panel.x_numbers(style.say("outcomes.chart.score"))
    panel.y_numbers(style.say("outcomes.chart.favourable_outcomes"), "%", 100)
    for curve in curves:
        _curve(panel, curve.score, curve.observed, curve.low, curve.high, style.of(curve))
    canvas.figure.key = group_key(curves, style)
    return canvas


@chart
def score_spreads(spreads: Sequence[ScoreSpread], style: ChartStyle) -> Canvas:
    canvas, panel = row_chart(HALF, [spread.group for spread in spreads], row=17)
    panel.x_range(*(spread.quantiles for spread in spreads))
    panel.x_numbers(style.say("outcomes.chart.score"))
    for row, spread in enumerate(spreads):
        lowest, low, middle, high, highest = spread.quantiles
        colour = style.of(spread).colour
        panel.strokes((lowest, row), (highest, row), colour, 1)
        panel.strokes((low, row), (high, row), colour, 7)
        panel.strokes((middle, row - 0.35), (middle, row + 0.35), INK, 1.3)
    return canvas
