"""A chart as SVG: matplotlib's picture, in half the elements and with no CSS to parse."""

import base64
import io
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from markupsafe import Markup
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.patches import Rectangle

from auditor.arrays import Floats
from auditor.plots.artists import own_settings, shapes_of, text_of
from auditor.plots.figure import FULL, HALF, THIRD, Axes, Chart, Text
from auditor.plots.labels import LEGIBLE
from auditor.wording.text import isolated

MANY_POINTS = 100
"""A line of more is rounded to tenths of a point, and any other to hundredths."""
_SIZES: dict[float, str] = {FULL: "full", HALF: "half", THIRD: "third"}
_SVG = "{http://www.w3.org/2000/svg}"
_LINK = "{http://www.w3.org/1999/xlink}href"
_AUTOMATIC_ID = re.compile(r".*_\d+")
_RENDERER: Any = RendererSVG  # it has no annotations
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


@dataclass(frozen=True)
class Drawing:
    chart: Chart
    root: Element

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
        return ElementTree.tostring(self.root, "unicode").encode()

    @property
    def url(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg).decode()

    def inline(self, description: str, kind: str = "") -> Markup:
        """As part of a page, whose search finds its labels: a wrapped one whole."""
        root = deepcopy(self.root)
        kept = {k: v for k, v in root.items() if k not in ("xmlns", "version", "width", "height")}
        root.attrib = {"role": "img", "aria-label": description, "class": kind, **kept}
        texts = (text for axes in self.chart.axes for text in _written(axes))
        label = root
        for element, text in zip(root.findall("text"), texts, strict=True):
            if text.joined_by is None:
                label = element
                continue
            root.remove(element)
            line = ElementTree.SubElement(label, "tspan", {k: element.attrib[k] for k in "xy"})
            line.text = f"{text.joined_by}{element.text}"
        return Markup(ElementTree.tostring(root, "unicode"))


def to_svg(chart: Chart) -> Drawing:
    """A Figure, its Axes and the measuring of text would take four fifths of the time."""
    file = io.StringIO()
    with own_settings():
        renderer = _RENDERER(chart.width, chart.height, file, metadata=_NO_METADATA)
        if chart.is_on_white:
            Rectangle((0, 0), chart.width, chart.height, color="white").draw(renderer)
        for axes in chart.axes:
            for shape in shapes_of(axes, partial(_rounded, axes)):
                shape.draw(renderer)
            for text in _written(axes):
                x, y = round(axes.left + text.x, 2), round(axes.bottom + text.y, 2)
                artist, pen = text_of(text, x, y), renderer.new_gc()
                pen.set_foreground(text.color)
                font, words = artist.get_fontproperties(), isolated(text.text)
                renderer.draw_text(
                    pen, x, chart.height - y, words, font, text.rotation, mtext=artist
                )
        renderer.finalize()
    return Drawing(chart, _lean(file.getvalue()))


def _written(axes: Axes) -> Iterator[Text]:
    return (text for text in axes.texts if text.text)


def _rounded(axes: Axes, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    across, up = axes.in_chart(x, y)
    decimals = 1 if len(across) > MANY_POINTS else 2
    return across.round(decimals), up.round(decimals)


def _lean(svg: str) -> Element:
    original = ElementTree.fromstring(svg)
    root = Element("svg", original.attrib, xmlns=_SVG.strip("{}"))
    root.attrib |= {"stroke-linejoin": "round", "text-rendering": LEGIBLE}
    root.extend(_contents(original))
    for text in root.iter("text"):
        root.set("font-family", text.attrib.pop("font-family"))
    return root


def _contents(parent: Element) -> Iterator[Element]:
    for child in parent:
        tag, attributes = child.tag.removeprefix(_SVG), dict(child.attrib)
        if _AUTOMATIC_ID.fullmatch(attributes.get("id", "")):
            del attributes["id"]
        if tag == "style":
            continue
        if tag == "g" and not attributes:
            yield from _contents(child)
            continue
        if tag == "g" and "id" in attributes:
            attributes["class"] = attributes.pop("id")  # a page has many charts
        for declaration in filter(None, attributes.pop("style", "").split("; ")):
            name, _, value = declaration.partition(": ")
            attributes[name] = value
        if "d" in attributes:
            attributes["d"] = " ".join(attributes["d"].split())
        if _LINK in attributes:
            attributes["href"] = attributes.pop(_LINK)
        if attributes.get("transform", "").startswith(("rotate(-0 ", "rotate(0 ")):
            del attributes["transform"]
        element = Element(tag, attributes)
        element.text = child.text if tag == "text" else None
        element.extend(_contents(child))
        yield element
