"""Keeps page one to one printed page."""

import math
import re

from markupsafe import Markup

# The room under page one's heading on the shorter paper, and how the stylesheet fills it.
PAGE_HEIGHT, LINE_HEIGHT, LETTERS_IN_A_LINE_OF_1_PT = 670, 1.36, 1_060


def size_to_fit(page_one: str) -> float:
    """The largest type, in points, at which page one is still one page. A cautious estimate."""
    blocks = re.split(r"</p>|</tr>|<br>|</h1>", page_one)
    lengths = [len(Markup(block).striptags()) for block in blocks]
    for size in (9.5, 9, 8.5, 8, 7.5):
        lines = sum(
            math.ceil(length * size / LETTERS_IN_A_LINE_OF_1_PT) + 0.45 for length in lengths
        )
        if lines * size * LINE_HEIGHT <= PAGE_HEIGHT:
            return size
    return 7
