"""A chart's lines, bands and text as matplotlib's artists, in the report's style."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import text as mpl_text
from matplotlib.artist import Artist
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from auditor.arrays import Floats
from auditor.plots.figure import INK, Axes, Band, Text
from auditor.plots.labels import FONT_SIZE

FONTS = ("Liberation Sans", "Arial", "Helvetica", "DejaVu Sans")
STYLE: Any = {
    "font.sans-serif": list(FONTS),
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,  # a label such as $10k-$20k is no formula
    "path.simplify": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "auditor",
}
BAND_OPACITY = 0.16

Placing = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From the axes' units to those that the artist is drawn in."""


@cache
def _settings() -> dict[str, Any]:
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(STYLE)
        return {key: value for key, value in dict.items(mpl.rcParams) if key != "backend"}


@contextmanager
def own_settings() -> Iterator[None]:
    """The report's style, whatever the caller's own matplotlib settings."""
    # Checking a setting is slow, so only those that differ are set, and set back.
    now = dict(dict.items(mpl.rcParams))
    differing: Any = {key: value for key, value in _settings().items() if now[key] != value}
    mpl.rcParams.update(differing)
    try:
        yield
    finally:
        mpl.rcParams.update({key: now[key] for key in differing})


def shapes_of(axes: Axes, place: Placing) -> list[Artist]:
    """From the back to the front."""
    artists: list[Artist] = []
    for shape in axes.shapes:
        if isinstance(shape, Band):
            artists += _polygons(shape, place)
        else:
            artists.append(Line2D(*place(shape.x, shape.y), clip_on=False, **shape.style))
    return sorted(artists, key=Artist.get_zorder)


def _polygons(band: Band, place: Placing) -> Iterator[Polygon]:
    """One for each stretch along which both edges are defined."""
    defined = np.flatnonzero(np.isfinite(band.x + band.low + band.high))
    for run in np.split(defined, np.flatnonzero(np.diff(defined) > 1) + 1):
        if len(run):
            x = np.concatenate([band.x[run], band.x[run[::-1]]])
            y = np.concatenate([band.low[run], band.high[run[::-1]]])
            corners = np.column_stack(place(x, y))
            yield Polygon(corners, facecolor=band.color, alpha=BAND_OPACITY, linewidth=0)


def text_of(text: Text, x: float, y: float) -> mpl_text.Text:
    return mpl_text.Text(
        x,
        y,
        text.text,
        color=text.color,
        horizontalalignment=text.align,
        fontproperties=_font(text.size, text.weight),
        rotation=text.rotation,
        rotation_mode="anchor",
        clip_on=False,
    )


@cache
def _font(size: float, weight: Any) -> FontProperties:
    return FontProperties(family=["sans-serif"], size=size, weight=weight)
