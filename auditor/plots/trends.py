"""A finding's value from review to review."""

import numpy as np

from auditor.plots.canvas import HALF, INK, SLANT, Canvas, chart, floats
from auditor.plots.outcomes import DASHED
from auditor.report.index import View, where
from auditor.review.records import SIGNED

MOST_REVIEWS = 12


@chart
def trend(view: View, finding_id: str, in_points: bool) -> Canvas:
    report = view.report
    [series] = where(report["review"]["trends"], id=finding_id)
    now = {"period": report["config"]["about"]["period"], "time": report["run"]["time"]}
    reviews = [*report["review"]["earlier"], now][-MOST_REVIEWS:]
    points = series["points"][-MOST_REVIEWS:]
    x, values = np.arange(len(points)), floats([point["value"] for point in points])
    low, high = floats([point["interval"] or (None, None) for point in points]).T
    limit = floats([series["threshold"]])
    if series["check"] in SIGNED:
        limit = limit * (1 if np.nansum(values) > 0 else -1)
    canvas, style = Canvas(HALF, 135), view.style(series)
    panel = canvas.panel(34, SLANT, top=6)
    panel.x_range([-0.4, len(x) - 0.6])
    panel.y_range(values, low, high, limit)
    panel.x_labels([review["period"] or review["time"][:10] for review in reviews])
    panel.y_numbers(times=100 if in_points else 1)
    panel.level(limit, INK, linestyle=DASHED)
    panel.strokes((x, low), (x, high), style.colour, 1)
    panel.line(x, values, style.colour, marker=style.marker, markersize=4)
    return canvas
