"""Estimates what fits on page one, so that the PDF is seldom laid out twice."""

import math
import re

from markupsafe import Markup

MOST_TOLD = 5
SIZES = (9.5, 9, 8.5, 8)
"""In points. Rather than smaller type, page one tells fewer findings."""
LAST_RESORT = 6.5
# Each paper's room under the heading, less a margin for the estimate's error.
ROOM = {"A4": 695, "Letter": 645}
# How the stylesheet fills it.
LINE_HEIGHT, LETTERS_IN_A_LINE_OF_1_PT = 1.36, 1_060
SMALL_PRINT, NOTE_PRINT, BOX_PRINT, LEAD_PRINT = 0.82, 0.92, 1.05, 1.25
BOX_WIDTH, CHART_WIDTH = 0.5, 0.435
"""As shares of the line."""
CHART_WIDTH_IN_POINTS = 224
_COLUMNS = re.compile(
    r'<div class="with-chart">(.*?)<div class="gap-charts">(.*?)</div></div>', re.DOTALL
)
_DRAWING = re.compile(r'<svg[^>]*viewBox="0 0 ([\d.]+) ([\d.]+)".*?</svg>', re.DOTALL)


def size_to_fit(page_one: str, paper: str) -> float | None:
    """The largest type at which it should be one page."""
    return next((size for size in SIZES if _height(page_one, size) <= ROOM[paper]), None)


def _height(page_one: str, size: float) -> float:
    """The box and the charts stand side by side, so only the taller counts."""
    height = _text_height(_COLUMNS.sub("", page_one), size)
    for box, charts in _COLUMNS.findall(page_one):
        drawn = sum(float(tall) / float(wide) for wide, tall in _DRAWING.findall(charts))
        captions = _text_height(_DRAWING.sub("</p>", charts), size, CHART_WIDTH)
        height += max(_text_height(box, size, BOX_WIDTH), drawn * CHART_WIDTH_IN_POINTS + captions)
    return height


def _text_height(html: str, size: float, width: float = 1) -> float:
    height = 0.0
    for block in re.split(r"</p>|</tr>|<br>|</h1>|(?=<small)", html):
        points = size * _scale(block)
        letters = len(Markup(block).striptags())
        lines = math.ceil(letters * points / (LETTERS_IN_A_LINE_OF_1_PT * width)) + 0.3
        height += lines * points * LINE_HEIGHT
    return height


def _scale(block: str) -> float:
    if 'class="concluded' in block:
        return LEAD_PRINT if 'class="concluded lead' in block else BOX_PRINT
    if "under-box" in block:
        return NOTE_PRINT
    return SMALL_PRINT if block.startswith("<small") else 1
