"""A chart as SVG: matplotlib's picture, in half the elements and with no CSS to parse."""

import base64
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from matplotlib.backends.backend_svg import FigureCanvasSVG

from auditor.plots.figure import FULL, HALF, THIRD, Chart, own_settings

_SIZES: dict[float, str] = {FULL: "full", HALF: "half", THIRD: "third"}
_SVG = "{http://www.w3.org/2000/svg}"
_LINK = "{http://www.w3.org/1999/xlink}href"
_AUTOMATIC_ID = re.compile(r".*_\d+")
_BEYOND_HUNDREDTHS = re.compile(r"(?<=\.\d\d)\d+|\n")


@dataclass(frozen=True)
class Drawing:
    svg: bytes
    width: float
    places: dict[str, Any]
    """Where things lie in the picture, for the page's script."""

    @property
    def size(self) -> str:
        """How much of the page's width it takes."""
        return _SIZES[self.width]

    @property
    def url(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg).decode()


def to_svg(chart: Chart) -> Drawing:
    file = io.BytesIO()
    with own_settings(), warnings.catch_warnings():
        # Text stays text, so the fonts that matter are the reader's and the PDF's.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        canvas: Any = FigureCanvasSVG(chart)
        canvas.print_svg(file, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return Drawing(_lean(file.getvalue()), chart.column, chart.places)


def _lean(svg: bytes) -> bytes:
    original = ElementTree.fromstring(svg)
    root = Element("svg", original.attrib, xmlns=_SVG.strip("{}"))
    root.set("stroke-linejoin", "round")
    root.extend(_contents(original))
    return ElementTree.tostring(root, "utf-8")


def _contents(parent: Element) -> Iterator[Element]:
    for child in parent:
        tag, attributes = child.tag.removeprefix(_SVG), dict(child.attrib)
        if _AUTOMATIC_ID.fullmatch(attributes.get("id", "")):
            del attributes["id"]
        if tag == "style" or (tag == "text" and not child.text):
            continue
        if tag == "g" and not attributes:
            yield from _contents(child)
            continue
        for declaration in filter(None, attributes.pop("style", "").split("; ")):
            name, _, value = declaration.partition(": ")
            attributes[name] = value
        if "d" in attributes:
            attributes["d"] = _BEYOND_HUNDREDTHS.sub("", attributes["d"])
        if _LINK in attributes:
            attributes["href"] = attributes.pop(_LINK)
        if attributes.get("transform", "").startswith("rotate(-0 "):
            del attributes["transform"]
        element = Element(tag, attributes)
        element.text = child.text if tag == "text" else None
        element.extend(_contents(child))
        yield element
