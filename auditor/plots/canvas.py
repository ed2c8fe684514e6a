"""A figure measured in points, and marks that stay cheap to draw and to place in a PDF.

Many marks of one colour become a single path, since the PDF's cost grows with each SVG element.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, ParamSpec

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from auditor.arrays import Floats, order_of_magnitude
from auditor.plots.figure import INK, Align, Axes, Band, Chart, KeyEntry, Line, Marks, Text
from auditor.plots.labels import LINE, ROW, RowLabels, legible, row_labels, text_width, wrapped
from auditor.plots.style import AboutGroup, ChartStyle
from auditor.schema.base import Interval

Numbers = ArrayLike | Sequence[Any]

SLANT = 44  # the height that slanted labels need, unless they are long
GREY, PALE, RULE = "#69737d", "#c3cad1", "#e4e8ec"
HELPS, HARMS = "#3b6ea5", "#b5452a"
SOLID, DASHED, DOTTED = (), (4, 2), (1, 1)
BAR = 8
NO_INTERVAL = (np.nan, np.nan)


def floats(values: Numbers) -> Floats:
    """None becomes NaN, which is not drawn."""
    return np.asarray(values, float)


class Panel:
    """One plotting area. Its ticks are plain text and lines, at a fraction of the usual cost."""

    def __init__(self, figure: Chart, axes: Axes) -> None:
        self.figure, self.axes, self.width, self.height = figure, axes, axes.width, axes.height
        self.across, self.up = axes.across, axes.up
        self.dates_across = self.dates_up = False
        """Whether an axis counts days since 1970-01-01."""
        self._overhang = 0.0
        """How much further than SLANT the labels along the bottom reach."""

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 1.3, **style: Any
    ) -> None:
        self.axes.shapes.append(Line(floats(x), floats(y), colour, width, **style))

    def strokes(
        self, start: Sequence[Any], end: Sequence[Any], colour: str, width: float, **style: Any
    ) -> None:
        """Straight lines from each (x, y) of `start` to that of `end`. Wide ones are bars."""
        x0, y0, x1, y1, gap = np.broadcast_arrays(*map(floats, (*start, *end, [np.nan])))
        x, y = np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()
        self.line(x, y, colour, width, **{"ends": "butt", **style})

    def dots(self, x: ArrayLike, y: ArrayLike, colour: str, size: float, **style: Any) -> None:
        hair = 1e-4 * np.ptp(self.axes.xlim)
        end = (floats(x) + hair, y)
        self.strokes((x, y), end, colour, size, ends="round", **style)

    def marks(
        self, x: ArrayLike, y: ArrayLike, colour: str, marker: str, size: float = 4, **style: Any
    ) -> None:
        self.axes.shapes.append(Marks(floats(x), floats(y), colour, marker, size, **style))

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> None:
        low, high = (np.clip(floats(end), *self.axes.ylim) for end in (low, high))
        self.axes.shapes.append(Band(floats(x), low, high, colour))

    def whiskers(self, rows: Numbers, intervals: Sequence[Interval | None], colour: str) -> None:
        """An upper end that is open, or an end off the chart, runs to the edge."""
        low, high = floats([interval or NO_INTERVAL for interval in intervals]).reshape(-1, 2).T
        low, high = np.clip([low, np.where(np.isnan(high), np.inf, high)], *self.axes.xlim)
        self.strokes((low, rows), (high, rows), colour, 1.2)

    def bars(self, start: Floats | float, end: Floats) -> None:
        """One in each row, coloured by its direction."""
        rows, rising = np.arange(len(end)), end >= start
        for side, colour in ((rising, HELPS), (~rising, HARMS)):
            self.strokes((start, rows), (np.where(side, end, np.nan), rows), colour, BAR)

    def upright(self, x: ArrayLike, colour: str = GREY, width: float = 0.7, **style: Any) -> None:
        bottom, top = self.axes.ylim
        self.strokes((x, bottom), (x, top), colour, width, **{"layer": 1, **style})

    def level(self, y: ArrayLike, colour: str = GREY, width: float = 0.7, **style: Any) -> None:
        left, right = self.axes.xlim
        self.strokes((left, y), (right, y), colour, width, **{"layer": 1, **style})

    def write(self, x: float, y: float, text: str, align: Align = "center", **style: Any) -> None:
        """At points from the panel's lower left corner."""
        self.axes.texts.append(Text(x, y, legible(text), align, **style))

    def x_range(self, *values: Numbers) -> None:
        self.axes.xlim = _range(values)

    def y_range(self, *values: Numbers) -> None:
        self.axes.ylim = _range(values)

    def x_numbers(self, title: str = "", unit: str = "", times: float = 1, drop: float = 0) -> None:
        limits = self.axes.xlim
        ticks, labels = (
            _date_ticks(limits, self.width / 45)
            if self.dates_across
            else _ticks(limits, self.width / 30, unit, times)
        )
        self.upright(ticks, RULE, 0.5, layer=0)
        for x, label in zip(self.across(ticks), labels, strict=True):
            self.write(x, -9 - drop, label, color=GREY)
        self.x_title(title, drop)

    def x_title(self, text: str, drop: float = 0) -> None:
        lines = wrapped(text, self.width + 30)
        self.figure.grow(bottom=LINE * (len(lines) - 1))
        for place, line in enumerate(lines):
            self.write(self.width / 2, -20 - drop - self._overhang - LINE * place, line)

    def title(self, text: str) -> None:
        """What the upright axis shows, written level above it."""
        lines = wrapped(text, self.width)
        self.figure.grow(top=LINE * (len(lines) - 1))
        self.heading(lines)

    def heading(self, lines: Sequence[str], **style: Any) -> None:
        for place, line in enumerate(lines, 1):
            self.write(0, self.height + 4 + LINE * (len(lines) - place), line, "left", **style)

    def y_numbers(self, title: str = "", unit: str = "", times: float = 1) -> None:
        limits, room = self.axes.ylim, self.height / 14
        ticks, labels = (
            _date_ticks(limits, room) if self.dates_up else _ticks(limits, room, unit, times)
        )
        self.level(ticks, RULE, 0.5, layer=0)
        for y, label in zip(self.up(ticks), labels, strict=True):
            self.write(-3, y - 2.5, label, "right", color=GREY)
        self.title(title)

    def x_labels(self, labels: Sequence[str]) -> None:
        """At 0, 1, 2 and so on; slanted where they would collide."""
        step, places = self.width / len(labels), self.across(range(len(labels)))
        widest = max(map(text_width, labels))
        if widest + 2 <= step:
            for x, label in zip(places, labels, strict=True):
                self.write(x, -9, label)
            return
        # Slanted lines lie side by side, so a label has only as many as fit in its step.
        apart, length = 10, 76.0
        while max(len(wrapped(label, length)) for label in labels) > max(1, step // apart):
            length *= 1.1
        furthest_left = 0.0
        for x, label in zip(places, labels, strict=True):
            lines = wrapped(label, length)
            for place, line in enumerate(lines):
                end = x + 2 + apart * (place - (len(lines) - 1) / 2)
                self.write(end, -6, line, "right", rotation=45, size=6.5)
                reach = 0.6 * text_width(line)
                self._overhang = max(self._overhang, reach - SLANT - 2)
                furthest_left = min(furthest_left, end - reach)
        self.figure.grow(left=max(0, -furthest_left - self.axes.left), bottom=self._overhang)

    def rows(self, labels: RowLabels) -> None:
        """Rows 0, 1, 2 and so on, from the top."""
        if len(set(labels.heights)) > 1:
            self.axes.row_heights = labels.heights
        self.axes.ylim = (len(labels.heights) - 0.5, -0.5)

    def row_labels(self, labels: RowLabels) -> None:
        heights = self.up(range(len(labels.lines)))
        for y, lines, joints in zip(heights, labels.lines, labels.joints, strict=True):
            for place, (line, joint) in enumerate(zip(lines, joints, strict=True)):
                above = LINE * ((len(lines) - 1) / 2 - place)
                self.write(-5, y - 2.5 + above, line, "right", joined_by=joint)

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
    decimals = max(0, -order_of_magnitude(step / size * (1 + 1e-9)))
    form = f"z,.{decimals}f" if decimals <= 6 and step < 1e13 else ".6g"
    labels = [f"{t / size:{form}}{suffix * bool(t)}{unit}".replace("-", "−") for t in ticks]
    return ticks / times, labels


def _date_ticks(limits: tuple[float, float], room: float) -> tuple[Floats, list[str]]:
    """Whole years, months or days, whichever is the coarsest that gives two ticks."""
    first, last = (np.datetime64(int(day), "D") for day in (np.ceil(limits[0]), limits[1] // 1))
    for unit in "YMD":
        periods = np.unique(np.arange(first, last + 1).astype(f"datetime64[{unit}]"))
        if len(periods := periods[periods >= first]) > 1:
            break
    periods = periods[:: max(1, -(-len(periods) // max(2, int(room))))]
    return floats(periods.astype("datetime64[D]").astype(int)), [str(each) for each in periods]


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.figure = Chart(width, height)

    def panel(self, left: float, bottom: float = 25, right: float = 8, top: float = 3) -> Panel:
        """What is left inside these margins."""
        across, up = self.figure.width, self.figure.height
        width, height = across - left - right, up - bottom - top
        self.figure.axes.append(Axes(left, bottom, width, height))
        return Panel(self.figure, self.figure.axes[-1])


def row_chart(
    width: float, labels: Sequence[str], right: float = 8, row: float = ROW
) -> tuple[Canvas, Panel]:
    """A canvas as high as its rows, which are labelled on the left."""
    rows = row_labels(labels, 0.4 * width, row)
    canvas = Canvas(width, 28 + rows.height)
    panel = canvas.panel(rows.room, right=right)
    panel.rows(rows)
    panel.row_labels(rows)
    return canvas, panel


def group_key(records: Iterable[AboutGroup], style: ChartStyle) -> list[KeyEntry]:
    looks = {record.group or "": style.of(record) for record in records}
    return [KeyEntry(group, look.colour, look.marker) for group, look in looks.items()]


def threshold_key(style: ChartStyle) -> KeyEntry:
    return KeyEntry(style.say("charts.threshold"), INK, dashes=DASHED)


Arguments = ParamSpec("Arguments")


def chart(draw: Callable[Arguments, Canvas]) -> Callable[Arguments, Chart]:
    """Gives the chart that is on the canvas."""

    @wraps(draw)
    def drawn(*arguments: Arguments.args, **options: Arguments.kwargs) -> Chart:
        return draw(*arguments, **options).figure

    return drawn
