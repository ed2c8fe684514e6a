"""The frame that all charts of one feature's effect share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from auditor.arrays import Floats
from auditor.plots.canvas import GREY, HARMS, PALE, RULE, SLANT, Canvas, Numbers, floats
from auditor.plots.labels import LINE, row_labels


class GridChart:
    """A feature's grid against some value. Numbers run along the bottom; labels, which need room
    to be read, run down the side. Every method takes (grid, value) whichever way they lie."""

    def __init__(
        self,
        grid: Sequence[Any],
        is_label: bool,
        size: tuple[float, float],
        strip: float = 0,
        value_labels: Sequence[str] = (),
        *,
        grid_is_dates: bool = False,
        values_are_dates: bool = False,
    ) -> None:
        self.is_label, self._strip, self._value_labels = is_label, strip, value_labels
        width, height = size
        if is_label:
            self.grid = np.arange(len(grid), dtype=float)
            slant = SLANT * bool(value_labels)
            rows = row_labels(grid, 0.42 * width, LINE)
            self.canvas = Canvas(width, max(height, 38 + rows.height) + slant)
            self.panel = self.canvas.panel(rows.room, 25 + slant, 8 + strip, 13)
        else:
            self.grid = floats(grid)
            rows = row_labels(value_labels, 85, LINE)
            self.canvas = Canvas(width, max(height, 38 + rows.height) + strip)
            self.panel = self.canvas.panel(
                rows.room if value_labels else 46 if values_are_dates else 36, 25 + strip, top=13
            )
        self.panel.dates_across = values_are_dates if is_label else grid_is_dates
        self.panel.dates_up = values_are_dates
        if rows.lines:
            self.panel.rows(rows)
            self.panel.row_labels(rows)

    def xy(self, grid: Numbers, value: Numbers) -> tuple[Floats, Floats]:
        return (floats(value), floats(grid)) if self.is_label else (floats(grid), floats(value))

    def scales(
        self, feature: str, title: str, values: Sequence[Numbers], beyond: Numbers = ()
    ) -> None:
        panel, labels = self.panel, self._value_labels
        if self.is_label:
            panel.title(feature)
            panel.x_range(*values)
            if labels:
                panel.x_labels(labels)
                panel.x_title(title, SLANT)
            else:
                panel.x_numbers(title)
            return
        panel.x_range(self.grid, beyond)
        if labels:
            panel.title(title)
        else:
            panel.y_range(*values)
            panel.y_numbers(title)
        panel.x_numbers(feature, drop=self._strip)

    def ice(self, curves: Floats) -> None:
        """One path, with a name by which the page's switch finds it."""
        apart = np.column_stack([curves, np.full(len(curves), np.nan)])
        along = np.tile(np.append(self.grid, np.nan), len(curves))
        self.panel.line(*self.xy(along, apart.ravel()), PALE, 0.45, name="ice")

    def spread(self, low: Numbers, high: Numbers, colour: str) -> None:
        if self.is_label:
            self.panel.strokes((low, self.grid), (high, self.grid), colour, 1)
        else:
            self.panel.band(self.grid, low, high, colour)

    def shares(self, shares: Floats) -> None:
        """Small bars in the strip beside the plot, from none to all."""
        low, high = self._value_limits()
        a_point = (high - low) / (self.panel.width if self.is_label else self.panel.height)
        start = high + 2 * a_point if self.is_label else low - self._strip * a_point
        for share, colour in ((1, RULE), (shares, HARMS)):
            end = start + share * (self._strip - 2) * a_point
            self.panel.strokes(self.xy(self.grid, start), self.xy(self.grid, end), colour, 3.5)

    def choose(self, position: int) -> None:
        """A line at one grid value, which the page's slider moves to the others."""
        ends = [self.xy(self.grid, np.full(len(self.grid), end)) for end in self._value_limits()]
        start, end = ((x[position], y[position]) for x, y in ends)
        self.panel.strokes(start, end, GREY, 0.7, name="chosen-line")
        self.canvas.figure.places["ends"] = [self.in_picture(*points) for points in ends]
        self.canvas.figure.places["along"] = int(self.is_label)

    def in_picture(self, x: Floats, y: Floats) -> list[list[float]]:
        """As [x, y] in the SVG's own coordinates."""
        across, up = self.panel.axes.in_chart(x, y)
        return np.column_stack([across, self.canvas.figure.height - up]).round(1).tolist()

    def _value_limits(self) -> tuple[float, float]:
        return self.panel.axes.xlim if self.is_label else self.panel.axes.ylim
