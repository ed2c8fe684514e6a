"""Reads a saved report as a person would. All knowledge of its HTML, SVG and Markdown is here.

A chart is read against its own tick labels, row labels and legend, never against report.json.
"""

import copy
import json
import re
from dataclasses import dataclass
from functools import cached_property
from xml.etree import ElementTree

import numpy as np
from bs4 import BeautifulSoup

from .wording import numbers, says

STATUSES = {"■": "flagged", "▲": "review", "◊": "inconclusive", "○": "within"}
THINNEST_BAR = 3
LABELS = ("text", "tspan")
TICK = re.compile(r"(−?[\d,.]+)(k?)%?")


def _text(element):
    """Without what its charts say."""
    return " ".join(" ".join(s for s in element.strings if s.parent.name not in LABELS).split())


def _only(matches, wanted):
    assert len(matches) == 1, f"{len(matches)} matches for {wanted}"
    return matches[0]


def _colour(element):
    return re.search(r"#\w{6}", element["style"])[0]


def hue(colour):
    """The name that a caption would give to a colour."""
    channels = list(bytes.fromhex(colour[1:]))
    if np.ptp(channels) < 30:
        return "black" if max(channels) < 70 else "grey"
    return ("red", "green", "blue")[np.argmax(channels)]


def lightness(colour):
    return np.dot(list(bytes.fromhex(colour[1:])), [0.3, 0.59, 0.11])


class Cell(str):
    """A cell's text: a value, and perhaps a status before it and an interval after it."""

    @property
    def value(self):
        return numbers(self)[0]

    @property
    def interval(self):
        return numbers(self)[1:3]

    @property
    def status(self):
        return next((status for shape, status in STATUSES.items() if shape in self), None)


class Table:
    def __init__(self, heads, rows):
        self.heads = heads
        self.rows = [dict(zip(heads, map(Cell, row), strict=True)) for row in rows]

    def __getitem__(self, name):
        """The row whose first cell starts with this name."""
        return _only([row for row in self.rows if row[self.heads[0]].startswith(name)], name)

    def where(self, *words):
        """The rows that say these things, from left to right."""
        return [row for row in self.rows if says(" ".join(row.values()), *words)]

    def row(self, *words):
        return _only(self.where(*words), words)


@dataclass(frozen=True)
class Shape:
    """A line through `points`, a mark at one point, or the outline of a shaded band."""

    points: np.ndarray
    colour: str
    width: float = 0
    is_dashed: bool = False
    symbol: str | None = None

    @property
    def x(self):
        return self.points[:, 0]

    @property
    def y(self):
        return self.points[:, 1]


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float
    """Of the middle of the letters."""
    anchor: str


@dataclass(frozen=True)
class Span:
    start: float
    end: float
    colour: str

    @property
    def ends(self):
        return [self.start, self.end]

    @property
    def length(self):
        return self.end - self.start


@dataclass(frozen=True)
class Row:
    """What is drawn beside one label, in the units of the horizontal axis."""

    marks: list[Span]
    bars: list[Span]
    whiskers: list[Span]
    crossbars: list[Span]
    printed: Cell

    def mark(self, colour=None):
        return _only([m.start for m in self.marks if colour in (None, m.colour)], "a mark")

    def whisker(self, colour=None):
        return _only([w.ends for w in self.whiskers if colour in (None, w.colour)], "a whisker")

    @property
    def bar(self):
        """The longest."""
        return max(self.bars, key=lambda bar: abs(bar.length))


class Panel:
    """One plotting area. Shapes are kept in pixels and given out in the units of the ticks."""

    def __init__(self, first=None):
        self.shapes, self.labels, self._first = [], [], first or self

    def _scale(self, anchor, along):
        ticks = [
            (getattr(label, along), numbers(tick[1])[0].number * (1000 if tick[2] else 1))
            for label in self.labels
            if label.anchor == anchor and (tick := TICK.fullmatch(label.text))
        ]
        assert len(ticks) >= 2, f"the {along} axis has no numbers"
        pixels, values = np.transpose(ticks)
        scale = np.polynomial.Polynomial.fit(pixels, values, 1)
        assert np.allclose(scale(pixels), values, atol=np.ptp(values) / 500), "uneven ticks"
        return scale

    @cached_property
    def _across(self):
        return self._scale("middle", "x")

    @cached_property
    def _up(self):
        return self._scale("end", "y")

    def _in_units(self, shape):
        points = np.column_stack([self._across(shape.x), self._up(shape.y)])
        return Shape(points, shape.colour, shape.width, shape.is_dashed, shape.symbol)

    def _lines(self):
        return [shape for shape in self.shapes if not shape.symbol and len(shape.points) > 1]

    @property
    def row_names(self):
        return [label.text for label in self._first.labels if label.anchor == "end"]

    def _height_of(self, name):
        labels = [label for label in self._first.labels if label.anchor == "end"]
        named = [label for label in labels if says(label.text, name)]
        pitch = abs(labels[1].y - labels[0].y) if len(labels) > 1 else 12
        return _only(named, f"{name} in {self.row_names}").y, pitch / 2

    def row(self, name):
        middle, reach = self._height_of(name)
        marks, bars, whiskers, crossbars = [], [], [], []
        for shape in self.shapes:
            if max(abs(shape.y - middle)) >= reach - 0.1:
                continue
            span = Span(*self._across(shape.x[[0, -1]]), shape.colour)
            if shape.symbol:
                marks.append(span)
            elif np.ptp(shape.y):
                crossbars.append(span)
            elif len(shape.points) > 1:
                (bars if shape.width >= THINNEST_BAR else whiskers).append(span)
        beside = [t.text for t in self.labels if t.anchor == "start" and abs(t.y - middle) < 1]
        return Row(marks, bars, whiskers, crossbars, Cell(" ".join(beside)))

    def curves(self, colour):
        """Those of one colour, given exactly or as a hue."""
        lines = [line for line in self._lines() if len(line.points) > 2]
        return [self._in_units(s) for s in lines if colour in (s.colour, hue(s.colour))]

    def curve(self, colour):
        return _only(self.curves(colour), f"a curve in {colour}")

    def marks(self, symbol=None):
        marks = [shape for shape in self.shapes if shape.symbol not in (None, "band")]
        return [self._in_units(mark) for mark in marks if symbol in (None, mark.symbol)]

    def band(self, colour):
        """Its lower and its upper edge, each from left to right."""
        bands = [s for s in self.shapes if s.symbol == "band" and s.colour == colour]
        band = self._in_units(_only(bands, f"a band in {colour}"))
        heights = [band.y[band.x == x] for x in np.unique(band.x)]
        return np.array([(min(each), max(each)) for each in heights]).T

    def upright(self):
        """Where the one upright line that is darker than the grid lies."""
        lines = [s for s in self._lines() if not np.ptp(s.x) and lightness(s.colour) < 180]
        return self._across(_only(lines, "an upright line").x[0])

    def threshold(self):
        """Where the straight dashed line lies, whether it is upright or level."""
        line = _only([s for s in self._lines() if s.is_dashed and len(s.points) == 2], "dashes")
        return self._across(line.x[0]) if np.ptp(line.y) else self._up(line.y[0])

    def series(self):
        """For a chart with labels along the bottom: each label's mark and upright whisker."""
        found = {}
        for label in (label for label in self.labels if label.anchor == "middle"):
            here = [s for s in self.shapes if max(abs(s.x - label.x)) < 1]
            mark = _only([s for s in here if s.symbol], label.text)
            whisker = _only([s for s in here if not s.symbol], label.text)
            found[label.text] = self._up(mark.y[0]), list(self._up(whisker.y))
        return found

    def share_bars(self):
        """For small upright bars drawn over full ones: the place of each, and the share filled."""
        bars = [s for s in self._lines() if s.width >= THINNEST_BAR and not np.ptp(s.x)]
        full = max(np.ptp(bar.y) for bar in bars)
        filled = [bar for bar in bars if hue(bar.colour) != "grey"]
        return np.array([(self._across(bar.x[0]), np.ptp(bar.y) / full) for bar in filled])

    def tiles(self):
        """For a heat map: (column's value, row's value, colour) of each tile."""
        ticks = [label for label in self.labels if TICK.fullmatch(label.text)]
        columns = [label for label in ticks if label.anchor == "middle"]
        rows = [label for label in ticks if label.anchor == "end"]
        return [
            (numbers(column.text)[0].number, numbers(row.text)[0].number, tile.colour)
            for tile in self._lines()
            for column in columns
            if abs(tile.x.mean() - column.x) < 3
            for row in rows
            if abs(tile.y.mean() - row.y) < 1
        ]


def _points(path):
    return np.array(re.findall(r"-?[\d.]+", path), float).reshape(-1, 2)


def _symbol(outline, element):
    if "C" in outline:
        return "ring" if element.get("fill-opacity") == "0" else "●"
    return {3: "▲", 4: "■"}.get(len(_points(outline))) if "Z" in outline else "×"


def _shapes(element):
    colour, outlines = element.get("stroke"), element.get("d", "").split("M")[1:]
    if colour and element.get("fill") == colour:
        for outline in outlines if "Z" in element.get("d") else outlines[::2]:
            centre = (_points(outline).min(0) + _points(outline).max(0)) / 2
            yield Shape(centre[None], colour, symbol=_symbol(outline, element))
    elif element.get("fill-opacity"):
        for outline in outlines:
            yield Shape(_points(outline), element.get("fill"), symbol="band")
    elif colour:
        width, is_dashed = (
            float(element.get("stroke-width", 1)),
            "stroke-dasharray" in element.attrib,
        )
        for points in map(_points, outlines):
            if element.get("stroke-linecap") != "round":
                yield Shape(points, colour, width, is_dashed)
            elif len(points) > 1:  # a dot is a very short line with round ends
                yield Shape(points[:1], colour, width, symbol="·")


def _panels(svg):
    """Each panel draws its shapes and then its text."""
    root = ElementTree.fromstring(svg)
    panels = [Panel()]
    for element in root.iter():
        if element.tag == "text":
            size = float(element.get("font-size"))
            # A slanted label stands in for a centred one under the axis.
            anchor = "middle" if element.get("transform") else element.get("text-anchor")
            for line in element.iter():
                x, y = float(line.get("x")), float(line.get("y")) - size / 3
                panels[-1].labels.append(Label(line.text.strip(), x, y, anchor))
        elif shapes := list(_shapes(element)):
            if panels[-1].labels:
                panels.append(Panel(panels[0]))
            panels[-1].shapes += shapes
    return panels


class Chart:
    def __init__(self, figure):
        self.title = _text(figure.figcaption.b)
        self.caption = _text(figure.figcaption)
        self.legend = {
            _text(swatch.parent).split(" ", 1)[1]: _colour(swatch)
            for swatch in figure.figcaption.select("[style]")
        }
        self.panels = _panels(str(figure.svg))
        self.words = " ".join(label.text for panel in self.panels for label in panel.labels)

    def panel(self, title=None):
        """The only one, or the one with this title."""
        titled = [
            panel
            for panel in self.panels
            if title is None or any(says(label.text, title) for label in panel.labels)
        ]
        return _only(titled, title)


@dataclass(frozen=True)
class KeyFinding:
    """One of page one's findings."""

    status: str
    headline: str
    body: str


class Section:
    def __init__(self, element):
        self._element = element
        self.text = _text(element)

    def paragraph(self, *words):
        return _only([p for p in map(_text, self._element("p")) if says(p, *words)], words)

    def table(self, *heads):
        """The one with these columns."""
        tables = [
            Table(
                [_text(head) for head in table.thead("th")],
                [[_text(cell) for cell in row(["th", "td"])] for row in table.tbody("tr")],
            )
            for table in self._element("table")
        ]
        return _only([table for table in tables if set(heads) <= set(table.heads)], heads)

    @cached_property
    def charts(self):
        return [Chart(figure) for figure in self._element("figure")]

    def chart(self, *words):
        """The one that says these things in its caption and then its picture."""
        return _only([c for c in self.charts if says(f"{c.caption} {c.words}", *words)], words)

    def slider(self, name):
        """What the line under this feature's slider says at each of its positions."""
        sliders = [s for s in self._element.select(".slider") if says(_text(s.label), name)]
        slider = _only(sliders, name)
        steps, lines = json.loads(slider["data-steps"]), []
        for position in range(int(slider.input["max"]) + 1):
            line = copy.copy(slider.p)
            for blank in line.select("[data-show]"):
                blank.string = steps[blank["data-show"]][position]
            lines.append(_text(line))
        return lines

    def line_hue(self, name):
        """From the legend that the section's charts share, whose shades are darker than theirs."""
        swatches = self._element.select(".legend [style]")
        return hue(_colour(_only([s for s in swatches if says(s.next_sibling, name)], name)))


class Page:
    def __init__(self, folder):
        self.folder = folder
        self._html = BeautifulSoup((folder / "report.html").read_text("utf-8"), "html.parser")
        for link in self._html.select("a.mention, a.term, bdi"):
            link.unwrap()
        self._html.smooth()
        self.card = (folder / "card.md").read_text("utf-8")
        self.json = json.loads((folder / "report.json").read_text("utf-8"))
        self._sections = {each["id"]: Section(each) for each in self._html("section")}

    def __getitem__(self, section):
        return self._sections[section]

    @property
    def box(self):
        """Its paragraphs."""
        return [_text(p) for p in self._html.select(".conclusion p")]

    @property
    def conclusion(self):
        """The box, and the notes under it."""
        return " ".join(map(_text, self._html.select(".conclusion, .under-box")))

    @cached_property
    def key_findings(self):
        told = [finding("p") for finding in self._html.select(".key-finding")]
        return [
            KeyFinding(Cell(_text(head)).status, _text(head), _text(body)) for head, body in told
        ]

    def key_finding(self, *words):
        """The one whose headline says these things."""
        headlines = [finding.headline for finding in self.key_findings]
        matches = [finding for finding in self.key_findings if says(finding.headline, *words)]
        return _only(matches, f"{words} in {headlines}")

    def raised(self, *words):
        """The rows of the table of raised findings that say these things."""
        section = self["findings"]
        return section.table("Check").where(*words) if section._element.table else []

    def card_table(self, *heads):
        tables = []
        for block in re.findall(r"(?m)(?:^\|.*\n)+", self.card.replace("\\", "")):
            lines = [[c.strip() for c in line.split("|")[1:-1]] for line in block.splitlines()]
            tables.append(Table(lines[0], lines[2:]))
        return _only([table for table in tables if set(heads) <= set(table.heads)], heads)
