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
SMALL_PRINT = 0.82


def size_to_fit(page_one: str, paper: str) -> float | None:
    """The largest type at which it should be one page."""
    return next((size for size in SIZES if _height(page_one, size) <= ROOM[paper]), None)


def _height(page_one: str, size: float) -> float:
    height = 0.0
    for block in re.split(r"</p>|</tr>|<br>|</h1>|(?=<small)", page_one):
        scale = SMALL_PRINT if block.startswith("<small") else 1
        letters = len(Markup(block).striptags())
        # Beside the chart, the conclusion has little more than half of the line.
        letters *= 2 if 'class="concluded' in block else 1
        lines = math.ceil(letters * size * scale / LETTERS_IN_A_LINE_OF_1_PT) + 0.3
        height += lines * size * scale * LINE_HEIGHT
    return height
