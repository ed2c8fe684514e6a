"""The chart of what each alternative gains in impact ratio, and what it costs."""

from collections.abc import Sequence
from typing import Literal

from auditor.plots.canvas import DASHED, GREY, HARMS, HELPS, PALE, Canvas, chart, floats
from auditor.plots.figure import HALF, INK, KeyEntry
from auditor.plots.style import ChartStyle
from auditor.schema.alternatives import Alternative

Performance = Literal["accuracy", "auc", "agreement"]
LOOKS = {"current": (INK, "s"), "threshold": (GREY, "^"), "neutralise": (HELPS, "o")}


def performance_of(option: Alternative, measure: Performance) -> float | None:
    return {"accuracy": option.accuracy, "auc": option.auc, "agreement": option.agreement}[measure]


@chart
def trade_off(
    options: Sequence[Alternative], measure: Performance, limit: float, style: ChartStyle
) -> Canvas:
    """`options` are those of one group."""
    say, canvas = style.say, Canvas(HALF, 145)
    panel = canvas.panel(32, top=13)
    panel.x_range([limit, 1], *(option.impact_ratio_interval for option in options))
    panel.y_range([performance_of(option, measure) for option in options])
    panel.x_numbers(say("charts.impact_ratio"))
    panel.y_numbers(say(f"alternatives.chart.{measure}"), *(() if measure == "auc" else ("%", 100)))
    panel.upright(limit, INK, linestyle=DASHED)
    key = []
    for change, (colour, marker) in LOOKS.items():
        if alike := [option for option in options if option.change == change]:
            heights = floats([performance_of(option, measure) for option in alike])
            panel.whiskers(heights, [option.impact_ratio_interval for option in alike], PALE)
            panel.marks([option.impact_ratio for option in alike], heights, colour, marker)
            key.append(KeyEntry(say(f"alternatives.chart.{change}"), colour, marker))
    for chosen in (option for option in options if option.recommended):
        x, y = [chosen.impact_ratio], floats([performance_of(chosen, measure)])
        panel.line(x, y, HARMS, marker="o", markersize=10, markerfacecolor="none")
    canvas.figure.key = key
    return canvas
