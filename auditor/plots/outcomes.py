"""Charts of rates, scores and alternatives by group."""

from collections.abc import Sequence

import numpy as np

from auditor.plots.canvas import (
    FULL,
    GREY,
    HALF,
    HARMS,
    HELPS,
    INK,
    PALE,
    Canvas,
    Panel,
    chart,
    floats,
    row_chart,
)
from auditor.report.index import View, where
from auditor.report.jinja import words
from auditor.report.number_format import decimal
from auditor.review.records import Record

LARGEST_RATIO = 2.0
DASHED = (0, (4, 2))


def whiskers(
    panel: Panel,
    rows: Sequence[float],
    intervals: Sequence[Sequence[float | None] | None],
    colour: str,
) -> None:
    """An end that is open, or off the chart, runs to the edge."""
    left, right = panel.axes.get_xlim()
    for_each = [
        (low, np.inf if high is None else high)
        for low, high in (i or (None, None) for i in intervals)
    ]
    low, high = np.clip(floats(for_each), left, right).T
    panel.strokes((low, rows), (high, rows), colour, 1.2)


@chart
def impact_ratios(view: View, is_narrow: bool) -> Canvas:
    groups = view.ratios_to_chart()
    labels = [f"{group['attribute']}: {group['group']}" for group in groups]
    canvas, panel = (
        row_chart(HALF, labels, right=22) if is_narrow else row_chart(FULL, labels, right=92)
    )
    limit, ratios = (
        view.report["thresholds"]["impact_ratio"],
        floats([g[view.ratio] for g in groups]),
    )
    intervals = [group[f"{view.ratio}_interval"] for group in groups]
    ends = floats([interval or (None, None) for interval in intervals])
    panel.x_range(np.minimum(ends, LARGEST_RATIO), np.minimum(ratios, LARGEST_RATIO), [0, 1.1])
    panel.x_numbers("Ratio to the reference group")
    panel.upright(1, PALE)
    panel.upright(limit, INK, linestyle=DASHED)
    values = []
    for row, (group, ratio, interval) in enumerate(zip(groups, ratios, intervals, strict=True)):
        style, finding = view.style(group), view.impact(group)
        whiskers(panel, [row], [interval], style.colour)
        if ratio <= LARGEST_RATIO:
            panel.marks([ratio], [row], style.colour, style.marker, 4.5)
        status = words("statuses")[finding["status"]]["word"] if finding else "reference"
        values.append(f"{decimal(group[view.ratio], limit)}  {'' if is_narrow else status}")
    panel.row_values(values)
    return canvas


def _curves(view: View, panel: Panel, curves: Sequence[Record], x: str, y: str) -> None:
    for curve in curves:
        style = view.style(curve)
        shown = np.where(floats(curve[y]) > panel.axes.get_ylim()[1], np.nan, floats(curve[y]))
        panel.band(curve[x], curve["low"], curve["high"], style.colour)
        panel.line(curve[x], shown, style.colour)
        every = 1 + len(shown) // 7
        panel.marks(curve[x][::every], shown[::every], style.colour, style.marker, 3)


@chart
def threshold_curves(view: View, attribute: str) -> Canvas:
    curves = view.coloured(view.report["plots"]["threshold_curves"], attribute)
    canvas = Canvas(HALF, 135)
    panel = canvas.panel(26, top=13)
    panel.x_range([0, 1])
    panel.y_range([0, 1.1], *(np.minimum(floats(c["impact_ratio"]), LARGEST_RATIO) for c in curves))
    panel.x_numbers("Share of everyone selected", "%", 100)
    panel.y_numbers("Impact ratio")
    panel.level(view.report["thresholds"]["impact_ratio"], INK, linestyle=DASHED)
    if view.report["basis"] in ("model", "score_threshold"):
        panel.upright(view.report["overall"]["selection_rate"])
    _curves(view, panel, curves, "overall_selection_rate", "impact_ratio")
    return canvas


@chart
def calibration(view: View, attribute: str) -> Canvas:
    curves = view.coloured(view.report["plots"]["calibration_curves"], attribute)
    canvas = Canvas(HALF, 135)
    panel = canvas.panel(28, top=13)
    panel.x_range(*(curve["score"] for curve in curves))
    panel.y_range([0, 1])
    panel.x_numbers("Score")
    panel.y_numbers("Favourable outcomes", "%", 100)
    _curves(view, panel, curves, "score", "observed")
    return canvas


@chart
def score_spreads(view: View, attribute: str) -> Canvas:
    spreads = view.coloured(view.report["plots"]["score_spreads"], attribute)
    canvas, panel = row_chart(HALF, [spread["group"] for spread in spreads], row=17)
    panel.x_range(*(spread["quantiles"] for spread in spreads))
    panel.x_numbers("Score")
    for row, spread in enumerate(spreads):
        lowest, low, middle, high, highest = spread["quantiles"]
        colour = view.style(spread).colour
        panel.strokes((lowest, row), (highest, row), colour, 1)
        panel.strokes((low, row), (high, row), colour, 7)
        panel.strokes((middle, row - 0.35), (middle, row + 0.35), INK, 1.3)
    return canvas


@chart
def alternatives(view: View, attribute: str, group: str, performance: str) -> Canvas:
    options = where(view.report["alternatives"], attribute=attribute, group=group)
    canvas = Canvas(HALF, 145)
    panel, limit = canvas.panel(32, top=13), view.report["thresholds"]["impact_ratio"]
    panel.x_range([limit, 1], *(option["impact_ratio_interval"] or () for option in options))
    panel.y_range([option[performance] for option in options])
    panel.x_numbers("Impact ratio")
    titles = {"accuracy": "Accuracy", "auc": "AUC", "agreement": "Agreement with today's decisions"}
    panel.y_numbers(titles[performance], *(() if performance == "auc" else ("%", 100)))
    panel.upright(limit, INK, linestyle=DASHED)
    looks = {"current": (INK, "s"), "threshold": (GREY, "^"), "neutralise": (HELPS, "o")}
    for change, (colour, marker) in looks.items():
        if alike := where(options, change=change):
            heights = [option[performance] for option in alike]
            whiskers(panel, heights, [option["impact_ratio_interval"] for option in alike], PALE)
            panel.marks([option["impact_ratio"] for option in alike], heights, colour, marker)
    for chosen in where(options, recommended=True):
        ring: Record = {"marker": "o", "markersize": 10, "markerfacecolor": "none"}
        panel.line([chosen["impact_ratio"]], [chosen[performance]], HARMS, **ring)
    return canvas
