"""The frontier: what each alternative gains in impact ratio, and what it costs."""

from collections.abc import Sequence
from typing import Literal

from auditor.arrays import Floats
from auditor.plots.canvas import DASHED, GREY, HARMS, HELPS, PALE, Canvas, chart, floats
from auditor.plots.figure import HALF, INK, KeyEntry
from auditor.plots.style import ChartStyle
from auditor.schema.alternatives import Alternative

Performance = Literal["accuracy", "auc", "agreement"]
SHAPES = {"s": "■", "o": "●", "^": "▲", "D": "◆"}
LOOKS = {
    "threshold": (GREY, "^"),
    "neutralise": (HELPS, "o"),
    "retrain": (HELPS, "o"),
    "penalty": (HARMS, "D"),
    "current": (INK, "s"),
}


def look_of(option: Alternative) -> str:
    return "retrain" if option.change == "baseline" else option.change


def performance_of(option: Alternative, measure: Performance) -> float | None:
    return {"accuracy": option.accuracy, "auc": option.auc, "agreement": option.agreement}[measure]


@chart
def frontier(
    by_group: Sequence[Sequence[Alternative]], measure: Performance, limit: float, style: ChartStyle
) -> Canvas:
    """Each group has the same candidates in the same order. One is drawn at its lowest ratio."""
    candidates = list(zip(*by_group, strict=True))
    options = [min(records, key=lambda record: record.impact_ratio) for records in candidates]
    ringed = [
        o for o, own in zip(options, candidates, strict=True) if any(r.recommended for r in own)
    ]
    whiskered = [option for option in options if option.change == "current" or option in ringed]

    def places(some: Sequence[Alternative]) -> tuple[Floats, Floats]:
        ratios = floats([option.impact_ratio for option in some])
        return ratios, floats([performance_of(option, measure) for option in some])

    say, canvas = style.say, Canvas(HALF, 145)
    panel = canvas.panel(32, top=13)
    intervals = [option.impact_ratio_interval for option in whiskered]
    panel.x_range([limit, 1], places(options)[0], *intervals)
    panel.y_range(places(options)[1])
    panel.x_numbers(say("charts.impact_ratio"))
    panel.y_numbers(say(f"alternatives.chart.{measure}"), *(() if measure == "auc" else ("%", 100)))
    panel.upright(limit, INK, dashes=DASHED)
    panel.whiskers(places(whiskered)[1], intervals, PALE)
    if curve := [option for option in options if option.change == "penalty"]:
        panel.line(*places(curve), HARMS, 0.7)
    key = []
    for change, (colour, marker) in LOOKS.items():
        if alike := [option for option in options if look_of(option) == change]:
            panel.marks(*places(alike), colour, marker, 3 if change == "penalty" else 4)
            key.append(KeyEntry(say(f"alternatives.chart.{change}"), colour, marker))
    for option in ringed:
        panel.marks(*places([option]), INK, "o", 10, is_hollow=True)
    canvas.figure.key = key[::-1]
    return canvas
