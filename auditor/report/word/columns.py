"""The widths of a table's columns. Left to itself, each word processor would choose others."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from docx.shared import Emu
from matplotlib.font_manager import FontProperties, findfont, get_font

from auditor.report import office_style as look
from auditor.report.word import styles

# In points.
CELL_PADDING, LONGEST_WORD, LONGEST_LINE, BLANK_COLUMN = 3, 110, 300, 90
KEPT_WHOLE = 18
"""A line of so few letters, such as an interval, is not broken unless it heads its column."""
BOLD = 1.08
SMALL_PRINT_ID = styles.SMALL_PRINT.replace(" ", "")


def fitted_columns(rows: Sequence[Sequence[Any]], room: int) -> tuple[list[int], bool]:
    """As a browser does it: room for each column's longest word, and the rest by need.

    Also whether that takes the smaller type. The rows are of `w:tc` elements, the heads first.
    """
    for is_dense in (False, True):
        size = styles.SIZES[(styles.DENSE_TABLE if is_dense else styles.TABLE)[0]][0]
        least, most = zip(*(_needs(cells, size) for cells in zip(*rows, strict=True)), strict=True)
        if sum(least) <= Emu(room).pt:
            break
    spare, wanted = Emu(room).pt - sum(least), sum(most) - sum(least)
    share = min(max(spare / wanted, 0), 1) if wanted else 0
    widths = [low + share * (high - low) for low, high in zip(least, most, strict=True)]
    return [int(room * width / sum(widths)) for width in widths], is_dense


def _needs(cells: Sequence[Any], size: float) -> tuple[float, float]:
    """The least width that a column can do with, and the most that it can use."""
    head, *body = cells
    lines = {line for cell in body for line in _lines(cell, size)}
    words = {(word, scale) for text, scale in _lines(head, size) for word in text.split(" ")}
    for text, scale in lines:
        pieces = [text] if len(text) <= KEPT_WHOLE else text.split(" ")
        words |= {(piece, scale) for piece in pieces}
    least = min(max((_ems(word) * scale for word, scale in words), default=0), LONGEST_WORD)
    longest = max((_ems(text) * scale for text, scale in lines), default=BLANK_COLUMN)
    edges = 2 * CELL_PADDING + 1
    return least + edges, max(least, min(longest, LONGEST_LINE)) + edges


def _lines(cell: Any, size: float) -> Iterator[tuple[str, float]]:
    """Each with its type size. Any text but small print may be bold."""
    for paragraph in cell.p_lst:
        small = {run.text for run in paragraph.r_lst if run.style == SMALL_PRINT_ID}
        for line in filter(None, map(str.strip, paragraph.text.splitlines())):
            yield line, styles.SMALL_PRINT_SIZE if line in small else size * BOLD


def _ems(text: str) -> float:
    return sum(map(_letter_ems, text))


@cache
def _letter_ems(letter: str) -> float:
    """Liberation Sans has Arial's widths. A letter that it lacks is taken for a square."""
    font = get_font(findfont(FontProperties(family=[look.FONT, "Liberation Sans", "DejaVu Sans"])))
    if not font.get_char_index(ord(letter)):
        return 1
    font.set_size(100, 72)
    return font.load_char(ord(letter)).horiAdvance / 64 / 100
