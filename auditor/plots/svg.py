"""A chart as SVG: one path for each line or band, then its text, with no CSS to parse."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from html import escape
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path

from auditor.arrays import Floats
from auditor.plots.figure import (
    BAND_OPACITY,
    FULL,
    HALF,
    THIRD,
    Axes,
    Band,
    Chart,
    Line,
    Marks,
    Shape,
    Text,
)
from auditor.plots.labels import FONTS
from auditor.wording.text import isolated

MANY_POINTS = 100
"""A line of more is rounded to tenths of a point, and any other to hundredths."""
CHART = "data-auditor-chart"
"""The attribute by which the PDF knows that a picture holds nothing but what is written here."""
_SIZES: dict[float, str] = {FULL: "full", HALF: "half", THIRD: "third"}
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE4: "C"}


@dataclass(frozen=True)
class Drawing:
    chart: Chart

    @property
    def places(self) -> dict[str, Any]:
        """Where things lie in the picture, for the page's script."""
        return self.chart.places

    @property
    def size(self) -> str:
        """How much of the page's width it takes."""
        return _SIZES[self.chart.column]

    @cached_property
    def svg(self) -> bytes:
        size = {"width": f"{self.chart.width:g}pt", "height": f"{self.chart.height:g}pt"}
        root = {"xmlns": "http://www.w3.org/2000/svg", CHART: "", **size}
        return self._written(root, joins_lines=False).encode()

    @property
    def url(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg).decode()

    def inline(self, description: str, kind: str = "") -> Markup:
        """As part of a page, whose search finds its labels: a wrapped one whole."""
        root = {"role": "img", "aria-label": description, "class": kind}
        return Markup(self._written(root, joins_lines=True))

    def _written(self, root: dict[str, str], joins_lines: bool) -> str:
        width, height, parts = self.chart.width, self.chart.height, []
        if self.chart.is_on_white:
            corners = [(0, 0), (width, 0), (width, height), (0, height)]
            parts.append(_element("path", {"d": _through(np.array(corners)), "fill": "#ffffff"}))
        for axes in self.chart.axes:
            parts += [_path(shape, axes, height) for shape in axes.back_to_front()]
            parts += [_label(each, axes, height) for each in _labels(axes.texts, joins_lines)]
        shared = {
            "viewBox": f"0 0 {width:g} {height:g}",
            "stroke-linejoin": "round",
            "text-rendering": "optimizeLegibility",
            "font-family": ",".join([*(f"'{font}'" for font in FONTS), "sans-serif"]),
        }
        return _element("svg", root | shared, "".join(parts))


def _element(tag: str, attributes: dict[str, str], inside: str = "") -> str:
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{inside}</{tag}>"


def _path(shape: Shape, axes: Axes, height: float) -> str:
    def placed(x: Floats, y: Floats) -> Floats:
        across, up = axes.in_chart(x, y)
        return np.column_stack([across, height - up]).round(1 if len(x) > MANY_POINTS else 2)

    match shape:
        case Band():
            outline = "".join(_through(placed(*each)) + "Z" for each in shape.outlines())
            look = {"fill": shape.colour, "fill-opacity": str(BAND_OPACITY)}
        case Marks():
            outline = _marks(placed(shape.x, shape.y), shape.marker, shape.size)
            look = {"fill": shape.colour, "stroke": shape.colour}
            look |= {"fill-opacity": "0"} if shape.is_hollow else {}
        case Line():
            outline, look = _through(placed(shape.x, shape.y)), _look_of(shape)
    # The page's script may yet give points to a line that has a name.
    is_kept = outline or (isinstance(shape, Line) and shape.name)
    return _element("path", {"d": outline, **look}) if is_kept else ""


def _look_of(line: Line) -> dict[str, str]:
    look = {"fill": "none", "stroke": line.colour, "stroke-width": f"{line.width:g}"}
    if line.dashes:
        look["stroke-dasharray"] = " ".join(f"{line.width * dash:g}" for dash in line.dashes)
    elif line.ends != "butt":
        look["stroke-linecap"] = line.ends
    if line.opacity < 1:
        look["stroke-opacity"] = str(line.opacity)
    return look | ({"class": line.name} if line.name else {})


def _through(points: Floats) -> str:
    """Straight from point to point, starting afresh after each that is not defined."""
    is_defined = np.isfinite(points).all(axis=1)
    carries_on = np.append(False, is_defined)[:-1][is_defined]
    steps = zip(carries_on.tolist(), points[is_defined].tolist(), strict=True)
    return "".join([f"{'ML'[is_next]}{x:g} {y:g}" for is_next, (x, y) in steps])


def _marks(points: Floats, marker: str, size: float) -> str:
    form, corners = _outline(marker)
    points = points[np.isfinite(points).all(axis=1)]
    placed = (points[:, np.newaxis] + corners * size).round(2).reshape(len(points), corners.size)
    return "".join(form.format(*mark) for mark in placed.tolist())


@cache
def _outline(marker: str) -> tuple[str, Floats]:
    """Matplotlib's marker of size 1: its path with a field for each number, and those numbers."""
    style, form, corners = MarkerStyle(marker), "", []
    for numbers, code in style.get_path().iter_segments(style.get_transform(), simplify=False):
        if code == Path.CLOSEPOLY:
            form += "Z"
        else:
            form += _COMMANDS[code] + " ".join(["{:g}"] * len(numbers))
            corners.append(numbers)
    return form, np.concatenate(corners).reshape(-1, 2) * (1, -1)


def _labels(texts: Sequence[Text], joins_lines: bool) -> Iterator[list[Text]]:
    lines: list[Text] = []
    for text in (text for text in texts if text.text):
        if lines and (text.joined_by is None or not joins_lines):
            yield lines
            lines = []
        lines.append(text)
    if lines:
        yield lines


def _label(lines: Sequence[Text], axes: Axes, height: float) -> str:
    def place(text: Text) -> dict[str, str]:
        x, y = axes.left + text.x, height - axes.bottom - text.y
        return {"x": f"{round(x, 2):g}", "y": f"{round(y, 2):g}"}

    def words(text: Text) -> str:
        return escape(isolated(text.text), quote=False)

    first, *others = lines
    look = place(first)
    if first.rotation:
        look["transform"] = f"rotate({-first.rotation:g} {look['x']} {look['y']})"
    if first.weight == "bold":
        look["font-weight"] = "700"
    look |= {"font-size": f"{first.size:g}", "text-anchor": _ANCHORS[first.align]}
    rest = (_element("tspan", place(line), f"{line.joined_by}{words(line)}") for line in others)
    return _element("text", look | {"fill": first.color}, words(first) + "".join(rest))
