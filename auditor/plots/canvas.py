"""A figure measured in points, and marks that stay cheap to draw and to place in a PDF.

Many marks of one colour become a single path, since the PDF's cost grows with each SVG element.
"""

import base64
import io
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Literal, ParamSpec

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from auditor.arrays import Floats
from auditor.plots.svg import lean
from auditor.report.jinja import printable

Numbers = ArrayLike | Sequence[Any]

FULL, HALF, THIRD = 500, 243, 160
FONT_SIZE = 7.5
ROW = 12.5
SLANT = 44  # the height that slanted labels need
INK, GREY, PALE, RULE = "#1d2329", "#69737d", "#c3cad1", "#e4e8ec"
HELPS, HARMS = "#3b6ea5", "#b5452a"

_STYLE: Any = {
    "font.sans-serif": ["Liberation Sans", "Arial", "Helvetica", "DejaVu Sans"],
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,  # a label such as $10k-$20k is no formula
    "path.simplify": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "auditor",
}


@dataclass(frozen=True)
class Drawing:
    svg: bytes
    width: float
    height: float
    places: dict[str, Any] = field(default_factory=dict)
    """Where things lie in the picture, for the page's script."""

    @property
    def url(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg).decode()


def floats(values: Numbers) -> Floats:
    """None becomes NaN, which is not drawn."""
    return np.asarray(values, float)


def _text_width(text: str) -> float:
    """A generous guess: the reader's machine, not this one, picks the font."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return FONT_SIZE * (0.54 * len(text) + 0.5 * wide + 0.14 * sum(map(str.isupper, text)))


def shortened(text: str, room: float) -> str:
    """The middle goes, since long labels often differ only at one end."""
    text = " ".join(printable(text).split())
    kept = min(len(text), int(room / (0.5 * FONT_SIZE)))
    short = text if kept == len(text) else None
    while short is None or (_text_width(short) > room and kept > 3):
        kept -= 1
        short = text[: kept - kept // 3] + "…" + text[len(text) - kept // 3 :]
    return short


def label_room(labels: Sequence[str], most: float) -> float:
    return min(most, max(map(_text_width, labels), default=0)) + 8


class Panel:
    """One plotting area. Its ticks are plain text and lines, at a fraction of the usual cost."""

    def __init__(self, axes: Axes, width: float, height: float) -> None:
        self.axes, self.width, self.height = axes, width, height

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 1.3, **style: Any
    ) -> None:
        self.axes.add_artist(
            Line2D(floats(x), floats(y), color=colour, linewidth=width, clip_on=False, **style)
        )

    def strokes(
        self, start: Sequence[Any], end: Sequence[Any], colour: str, width: float, **style: Any
    ) -> None:
        """Straight lines from each (x, y) of `start` to that of `end`. Wide ones are bars."""
        x0, y0, x1, y1, gap = np.broadcast_arrays(*map(floats, (*start, *end, [np.nan])))
        x, y = np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()
        self.line(x, y, colour, width, **{"solid_capstyle": "butt", **style})

    def dots(self, x: ArrayLike, y: ArrayLike, colour: str, size: float, **style: Any) -> None:
        hair = 1e-4 * np.ptp(self.axes.get_xlim())
        end = (floats(x) + hair, y)
        self.strokes((x, y), end, colour, size, solid_capstyle="round", snap=False, **style)

    def marks(self, x: ArrayLike, y: ArrayLike, colour: str, marker: str, size: float = 4) -> None:
        self.line(x, y, colour, 0, linestyle="none", marker=marker, markersize=size)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> None:
        low, high = (np.clip(floats(end), *self.axes.get_ylim()) for end in (low, high))
        self.axes.fill_between(floats(x), low, high, color=colour, alpha=0.16, linewidth=0)

    def upright(self, x: ArrayLike, colour: str = GREY, width: float = 0.7, **style: Any) -> None:
        bottom, top = self.axes.get_ylim()
        self.strokes((x, bottom), (x, top), colour, width, **{"zorder": 1, **style})

    def level(self, y: ArrayLike, colour: str = GREY, width: float = 0.7, **style: Any) -> None:
        left, right = self.axes.get_xlim()
        self.strokes((left, y), (right, y), colour, width, **{"zorder": 1, **style})

    def write(
        self,
        x: float,
        y: float,
        text: str,
        align: Literal["left", "center", "right"] = "center",
        **style: Any,
    ) -> None:
        """At points from the panel's lower left corner."""
        place = (x / self.width, y / self.height)
        options = {"rotation_mode": "anchor", "transform": self.axes.transAxes, **style}
        self.axes.text(*place, printable(text), ha=align, va="baseline", **options)

    def across(self, x: ArrayLike) -> Floats:
        left, right = self.axes.get_xlim()
        return (floats(x) - left) / (right - left) * self.width

    def up(self, y: ArrayLike) -> Floats:
        bottom, top = self.axes.get_ylim()
        return (floats(y) - bottom) / (top - bottom) * self.height

    def x_range(self, *values: Numbers) -> None:
        self.axes.set_xlim(_range(values))

    def y_range(self, *values: Numbers) -> None:
        self.axes.set_ylim(_range(values))

    def x_numbers(self, title: str = "", unit: str = "", times: float = 1, drop: float = 0) -> None:
        ticks, labels = _ticks(self.axes.get_xlim(), self.width / 30, unit, times)
        self.upright(ticks, RULE, 0.5, zorder=0)
        for x, label in zip(self.across(ticks), labels, strict=True):
            self.write(x, -9 - drop, label, color=GREY)
        self.x_title(title, drop)

    def x_title(self, text: str, drop: float = 0) -> None:
        self.write(self.width / 2, -20 - drop, shortened(text, self.width + 30))

    def title(self, text: str) -> None:
        """What the upright axis shows, written level above it."""
        self.write(0, self.height + 4, shortened(text, self.width), "left")

    def y_numbers(self, title: str = "", unit: str = "", times: float = 1) -> None:
        ticks, labels = _ticks(self.axes.get_ylim(), self.height / 14, unit, times)
        self.level(ticks, RULE, 0.5, zorder=0)
        for y, label in zip(self.up(ticks), labels, strict=True):
            self.write(-3, y - 2.5, label, "right", color=GREY)
        self.title(title)

    def x_labels(self, labels: Sequence[str]) -> None:
        """At 0, 1, 2 and so on; slanted where they would collide."""
        step = self.width / len(labels)
        for x, label in zip(self.across(range(len(labels))), labels, strict=True):
            if label_room(labels, np.inf) - 6 <= step:
                self.write(x, -9, label)
            else:
                self.write(x + 2, -6, shortened(label, 76), "right", rotation=45, size=6.5)

    def rows(self, count: int) -> None:
        """Rows 0, 1, 2 and so on, from the top."""
        self.axes.set_ylim(count - 0.5, -0.5)

    def row_labels(self, labels: Sequence[str], room: float) -> None:
        for y, label in zip(self.up(range(len(labels))), labels, strict=True):
            self.write(-5, y - 2.5, shortened(label, room - 7), "right")

    def row_values(self, values: Sequence[str]) -> None:
        for y, value in zip(self.up(range(len(values))), values, strict=True):
            self.write(self.width + 4, y - 2.5, value, "left")


def _range(groups: Sequence[Numbers]) -> tuple[float, float]:
    values = np.concatenate([floats(group).ravel() for group in groups])
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0, 1)
    flat = high - low <= 1e-12 * max(abs(low), abs(high))
    margin = (0.05 * abs(low) or 0.5) if flat else 0.04 * (high - low)
    return float(low - margin), float(high + margin)


def _ticks(
    limits: tuple[float, float], room: float, unit: str, times: float
) -> tuple[Floats, list[str]]:
    low, high = sorted(limits)
    locator = MaxNLocator(int(np.clip(room, 3, 7)), steps=[1, 2, 5, 10], min_n_ticks=2)
    candidates = floats(locator.tick_values(low * times, high * times))
    step = candidates[1] - candidates[0]
    ticks = candidates[(candidates >= low * times) & (candidates <= high * times)]
    size, suffix = next(
        ((s, name) for s, name in ((1e9, "bn"), (1e6, "m"), (1e3, "k")) if step >= s), (1, "")
    )
    decimals = max(0, -int(np.floor(np.log10(step / size) + 1e-9)))
    form = f"z,.{decimals}f" if decimals <= 6 and step < 1e13 else ".6g"
    labels = [f"{t / size:{form}}{suffix * bool(t)}{unit}".replace("-", "−") for t in ticks]
    return ticks / times, labels


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.figure = Figure((width / 72, height / 72), dpi=72, frameon=False)
        self.places: dict[str, Any] = {}

    def panel(self, left: float, bottom: float = 25, right: float = 8, top: float = 3) -> Panel:
        """What is left inside these margins."""
        width, height = self.width - left - right, self.height - bottom - top
        box = (left / self.width, bottom / self.height, width / self.width, height / self.height)
        axes = self.figure.add_axes(box, autoscale_on=False)
        axes.set_axis_off()
        return Panel(axes, width, height)


def row_chart(
    width: float, labels: Sequence[str], right: float = 8, row: float = ROW
) -> tuple[Canvas, Panel]:
    """A canvas as high as its rows, which are labelled on the left."""
    canvas, room = Canvas(width, 28 + row * len(labels)), label_room(labels, 0.4 * width)
    panel = canvas.panel(room, right=right)
    panel.rows(len(labels))
    panel.row_labels(labels, room)
    return canvas, panel


Arguments = ParamSpec("Arguments")


def chart(draw: Callable[Arguments, Canvas]) -> Callable[Arguments, Drawing]:
    """Draws in the report's style, whatever the caller's own matplotlib settings."""

    @wraps(draw)
    def drawn(*arguments: Arguments.args, **options: Arguments.kwargs) -> Drawing:
        with mpl.rc_context(), warnings.catch_warnings():
            mpl.rcdefaults()
            mpl.rcParams.update(_STYLE)
            # Text stays text, so the fonts that matter are the reader's and the PDF's.
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            canvas, file = draw(*arguments, **options), io.BytesIO()
            no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
            svg: Any = FigureCanvasSVG(canvas.figure)
            svg.print_svg(file, metadata=no_metadata)
        return Drawing(lean(file.getvalue()), canvas.width, canvas.height, canvas.places)

    return drawn
