"""The chart of a gap as controls are added, beside each control's order-free part of it."""

from collections.abc import Sequence

import numpy as np

from auditor.plots.canvas import BAR, GREY, HARMS, HELPS, PALE, Canvas, chart, floats
from auditor.plots.figure import FULL, INK
from auditor.plots.labels import row_labels
from auditor.schema.base import Interval

WIDEST_LABEL = 130
FIGURES = 44


@chart
def gap_steps(
    labels: Sequence[str],
    gaps: Sequence[tuple[float | None, str]],
    parts: Sequence[tuple[float | None, str]],
    interval: Interval | None,
    titles: tuple[str, str],
) -> Canvas:
    """Each value comes with its printed form. `interval` is that of the last gap."""
    rows = row_labels(labels, WIDEST_LABEL)
    canvas, half = Canvas(FULL, 28 + rows.height), (FULL - rows.room) / 2
    left, right = (
        canvas.panel(rows.room, right=half + FIGURES),
        canvas.panel(rows.room + half, right=FIGURES),
    )
    values, sizes = (floats([value for value, _ in each]) for each in (gaps, parts))
    places = np.arange(len(labels))
    for panel, title, shown in zip((left, right), titles, (gaps, parts), strict=True):
        panel.x_range([0], values, sizes, interval or ())
        panel.rows(rows)
        panel.x_numbers(title)
        panel.upright(0)
        panel.row_values([printed for _, printed in shown])
    left.row_labels(rows)
    left.line(values, places, PALE, 0.8)
    left.marks(values[:-1], places[:-1], GREY, "o")
    left.whiskers(places[-1:], [interval], INK)
    left.marks(values[-1:], places[-1:], INK, "o", 5)
    widens = sizes * values[0] < 0
    for side, colour in ((~widens, HELPS), (widens, HARMS)):
        right.strokes((0, places), (np.where(side, sizes, np.nan), places), colour, BAR)
    return canvas
