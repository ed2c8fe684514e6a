"""Paints the report's own charts into the PDF, in place of WeasyPrint's general code for SVG.

That sets text letter by letter, which reverses Hebrew and leaves Arabic unjoined, and takes several
times as long. A chart has only the paths and lines of text that plots/svg.py writes.
"""

import re
from functools import cache
from math import cos, inf, radians, sin
from typing import Any
from xml.etree.ElementTree import Element

from weasyprint.css.properties import INITIAL_VALUES
from weasyprint.draw.text import draw_emojis, draw_first_line
from weasyprint.matrix import Matrix
from weasyprint.svg import SVG, TAGS
from weasyprint.svg.text import Style, TextBox
from weasyprint.svg.utils import color
from weasyprint.text.line_break import split_first_line

from auditor.plots.labels import FONTS
from auditor.plots.svg import CHART

_COMMAND = re.compile("([MLCZ])")
_DEGREES = re.compile(r"rotate\((\S+)")
_SPACES = re.compile(r"\s+", re.ASCII)
_OPERATORS = {"M": " m\n", "L": " l\n", "C": " c\n", "Z": "h\n"}
_ENDS = {"butt": 0, "round": 1, "square": 2}
_ROUND_JOINS = 1
_SHARE_BEFORE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}


def paint_charts_directly() -> None:
    own = SVG.draw_node

    def draw_node(svg: Any, node: Any, font_size: float, *more: Any, **named: Any) -> None:
        if CHART not in node.attrib:
            own(svg, node, font_size, *more, **named)
            return
        with svg.stream.stacked():
            TAGS["svg"](svg, node, font_size)
            svg.stream.set_line_join(_ROUND_JOINS)
            for element in node._etree_node:
                (_paint_text if element.tag.endswith("text") else _paint_path)(svg, element)

    SVG.draw_node = draw_node


@cache
def _colour(name: str, opacity: str = "1") -> Any:
    parsed = color(name)
    parsed.alpha = float(opacity)
    return parsed


def _paint_path(svg: Any, path: Element) -> None:
    stream, look = svg.stream, path.attrib
    _, *pieces = _COMMAND.split(look["d"])
    if not pieces:
        return
    is_filled, is_stroked = look["fill"] != "none", "stroke" in look
    if is_filled:
        stream.set_color(_colour(look["fill"], look.get("fill-opacity", "1")))
    if is_stroked:
        stream.set_color(_colour(look["stroke"], look.get("stroke-opacity", "1")), stroke=True)
        stream.set_line_width(look.get("stroke-width", 1))
        stream.set_line_cap(_ENDS[look.get("stroke-linecap", "butt")])
        stream.set_dash(look.get("stroke-dasharray", "").split(), 0)
    # PDF has the same numbers, with each command after them.
    steps = zip(pieces[::2], pieces[1::2], strict=True)
    stream.stream.append("".join([numbers + _OPERATORS[command] for command, numbers in steps]))
    svg.fill_stroke(is_filled, is_stroked)


def _paint_text(svg: Any, text: Element) -> None:
    stream, look = svg.stream, text.attrib
    style = Style(INITIAL_VALUES, font_family=[*FONTS, "sans-serif"])
    style.update(font_size=float(look["font-size"]), font_weight=int(look.get("font-weight", 400)))
    style.font_config = svg.font_config
    words = _SPACES.sub(" ", text.text or "").strip(" ")
    layout, _, _, width, _, baseline = split_first_line(words, style, svg.context, inf, 0)
    line = TextBox(layout, style)
    line.baseline = baseline
    rotation = _DEGREES.match(look.get("transform", ""))
    turn = radians(float(rotation[1])) if rotation else 0
    x, y = float(look["x"]), float(look["y"])
    start = -width * _SHARE_BEFORE_ANCHOR[look["text-anchor"]]
    layout.reactivate(style)
    with stream.stacked():
        stream.transform(cos(turn), sin(turn), -sin(turn), cos(turn), x, y)
        stream.set_color(_colour(look["fill"]))
        stream.begin_text()
        emojis = draw_first_line(stream, line, "none", "none", Matrix(d=-1, e=start))
        stream.end_text()
        draw_emojis(stream, style, start, 0, emojis)
