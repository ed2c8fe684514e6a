"""A chart as plain data: lines, marks, bands and text on one or more axes, measured in points.

svg.py writes these for the documents, and matplotlib_figure.py puts them in a Figure for Python.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from auditor.arrays import Floats
from auditor.plots.labels import FONT_SIZE

FULL, HALF, THIRD = 500, 243, 160
INK = "#1d2329"
BAND_OPACITY = 0.16

Align = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Line:
    """Through points in the axes' units, with a gap at each NaN."""

    x: Floats
    y: Floats
    colour: str
    width: float
    dashes: Sequence[float] = ()
    """The lengths of a dash and of a gap, in widths."""
    ends: Literal["square", "butt", "round"] = "square"
    opacity: float = 1
    layer: float = 2
    """Higher ones are drawn over lower ones."""
    name: str | None = None
    """By which the page's script finds it."""


@dataclass(frozen=True)
class Marks:
    x: Floats
    y: Floats
    colour: str
    marker: str
    """As matplotlib names it."""
    size: float
    is_hollow: bool = False
    layer: float = 2


@dataclass(frozen=True)
class Band:
    x: Floats
    low: Floats
    high: Floats
    colour: str
    layer: float = 1

    def outlines(self) -> Iterator[tuple[Floats, Floats]]:
        """One for each stretch along which both edges are defined."""
        defined = np.flatnonzero(np.isfinite(self.x + self.low + self.high))
        for run in np.split(defined, np.flatnonzero(np.diff(defined) > 1) + 1):
            if len(run):
                edges = self.low[run], self.high[run[::-1]]
                yield self.x[np.append(run, run[::-1])], np.concatenate(edges)


Shape = Line | Marks | Band


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    """Of its baseline, in points from the axes' lower left corner."""
    text: str
    align: Align
    color: str = INK
    size: float = FONT_SIZE
    weight: Literal["normal", "bold"] = "normal"
    rotation: float = 0
    joined_by: str | None = None
    """If it carries on the label before it: what lay between the two before they were wrapped."""


@dataclass
class Axes:
    """One plotting area."""

    left: float
    bottom: float
    width: float
    height: float
    xlim: tuple[float, float] = (0, 1)
    ylim: tuple[float, float] = (0, 1)
    row_heights: Sequence[float] = ()
    """Where rows 0, 1, 2 and so on differ in height, the upright scale is not even."""
    shapes: list[Shape] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    def back_to_front(self) -> list[Shape]:
        return sorted(self.shapes, key=lambda shape: shape.layer)

    def across(self, x: ArrayLike) -> Floats:
        """In points from the left edge."""
        left, right = self.xlim
        return (np.asarray(x, float) - left) / (right - left) * self.width

    def up(self, y: ArrayLike) -> Floats:
        """In points from the bottom edge."""
        if self.row_heights:
            return self.height * (1 - np.interp(np.asarray(y, float), *self.row_depths))
        bottom, top = self.ylim
        return (np.asarray(y, float) - bottom) / (top - bottom) * self.height

    def in_chart(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """In points from the chart's lower left corner."""
        return self.left + self.across(x), self.bottom + self.up(y)

    @property
    def row_depths(self) -> tuple[Floats, Floats]:
        """The rows' edges, and how far down each lies, from 0 to 1."""
        depths = np.cumsum([0.0, *self.row_heights])
        return np.linspace(-0.5, len(depths) - 1.5, len(depths)), depths / depths[-1]


@dataclass(frozen=True)
class KeyEntry:
    label: str
    colour: str
    marker: str = "none"
    dashes: Sequence[float] | None = None
    """Of its line, if it has one."""


class Chart:
    def __init__(self, width: float, height: float) -> None:
        self.column = width
        """The width that it is laid out for: FULL, HALF or THIRD."""
        self.width, self.height = width, height
        self.axes: list[Axes] = []
        self.key: Sequence[KeyEntry] = ()
        """What its colours and lines mean. The report says that in the caption."""
        self.places: dict[str, Any] = {}
        """Where things lie in the SVG, for the page's script."""
        self.is_on_white = False

    def grow(self, left: float = 0, bottom: float = 0, top: float = 0) -> None:
        """Adds margins around what is drawn."""
        self.width, self.height = self.width + left, self.height + bottom + top
        for axes in self.axes:
            axes.left, axes.bottom = axes.left + left, axes.bottom + bottom
