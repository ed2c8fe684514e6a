"""A finding's value from review to review."""

from collections.abc import Sequence

import numpy as np

from auditor.plots.canvas import DASHED, NO_INTERVAL, SLANT, Canvas, chart, floats
from auditor.plots.figure import HALF, INK
from auditor.plots.style import ChartStyle
from auditor.schema.review import Trend

MOST_REVIEWS = 13


@chart
def trend(series: Trend, labels: Sequence[str], style: ChartStyle) -> Canvas:
    """`labels` has one for each point."""
    spec, points, look = series.spec, series.points[-MOST_REVIEWS:], style.of(series)
    x, values = np.arange(len(points)), floats([point.value for point in points])
    low, high = floats([point.interval or NO_INTERVAL for point in points]).T
    limit = floats([series.threshold])
    is_under = spec.worse == "lower" or (spec.worse == "either" and np.nansum(values) < 0)
    if spec.scale == "difference" and is_under:
        limit = -limit
    canvas = Canvas(HALF, 135)
    panel = canvas.panel(34, SLANT, top=6)
    panel.x_range([-0.4, len(x) - 0.6])
    panel.y_range(values, low, high, limit)
    panel.x_labels(labels[-MOST_REVIEWS:])
    panel.y_numbers(times=1 if spec.style == "decimal" else 100)
    panel.level(limit, INK, dashes=DASHED)
    panel.strokes((x, low), (x, high), look.colour, 1)
    panel.line(x, values, look.colour)
    panel.marks(x, values, look.colour, look.marker)
    return canvas
