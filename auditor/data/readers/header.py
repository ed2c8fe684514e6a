"""Finding the header among the first rows of a sheet or a text file."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from itertools import takewhile

from auditor.data.readers.base import check_width
from auditor.data.typing.numbers import NO_NUMBER, is_number
from auditor.errors import InputError
from auditor.labels import label_key
from auditor.schema.notes import Note

HEAD_ROWS = 100

Row = Sequence[str]

_ADDRESS_OR_DATE = re.compile(r"\S+@\S+\.\w+$|\d{1,4}([-/.])\d\d?\1\d{1,4}\b")


def find_header(name: str, rows: Sequence[Row], expected: Collection[str]) -> int:
    """The header's position among the first rows that are not blank, their cells tidied.

    It is the fullest row above the data: titles and export details have few cells. `expected`
    has the keys of the columns that the config names.
    """
    if not rows:
        raise InputError(f"{name} is empty.")
    filled = [sum(map(bool, row)) for row in rows]
    check_width(name, max(filled))
    usual = sorted(filled)[len(filled) * 3 // 4]
    full = [at for at, cells in enumerate(filled) if 2 * cells > usual]

    def named(at: int) -> int:
        return len({label_key(cell) for cell in rows[at]} & set(expected))

    def is_data(at: int) -> bool:
        numbers, familiar, standing_out = _likeness(rows[at], rows[at + 1 :])
        return numbers + familiar > standing_out

    if above := list(takewhile(lambda at: not is_data(at), full)):
        best = max(above, key=lambda at: (named(at), filled[at]))
        if best == len(rows) - 1:
            raise InputError(f"{name} has a header but no data rows.")
        if expected and not named(best):
            _check_is_header(name, rows[best], rows[best + 1 :], expected)
        return best
    # Columns may be named by years, or by their positions.
    top = full[0]
    cells = [cell for cell in rows[top] if cell]
    _, familiar, standing_out = _likeness(rows[top], rows[top + 1 :])
    if named(top) or cells == [str(n) for n in range(len(cells))]:
        return top
    if standing_out > familiar and not any(map(_ADDRESS_OR_DATE.match, cells)):
        if expected:
            _check_is_header(name, rows[top], rows[top + 1 :], expected)
        return top
    raise InputError(
        f"{name} has no header row: it starts with data. Add a first row that names each column."
    )


def _check_is_header(name: str, row: Row, below: Sequence[Row], expected: Collection[str]) -> None:
    """Later messages list the header's cells, so it must not be somebody's row."""
    numbers, familiar, standing_out = _likeness(row, below)
    keys = [label_key(cell) for cell in row]
    nearly_named = any(get_close_matches(key, keys, 1, 0.8) for key in expected)
    if not nearly_named and (numbers or familiar or not standing_out):
        raise InputError(
            f"{name} has no column {', '.join(map(repr, sorted(expected)[:3]))}, and its first "
            f"row, of {len(row):,} {'cell' if len(row) == 1 else 'cells'}, may be data. Check the "
            "names in the config, and that the file has a header row that names each column."
        )


def _likeness(row: Row, below: Sequence[Row]) -> tuple[int, int, int]:
    """How many cells are values, recur below, or stand out from their column as a name does."""
    numbers = familiar = standing_out = 0
    others = [other for other in below if other != row]
    for at, cell in enumerate(row):
        if is_number(cell) or _ADDRESS_OR_DATE.match(cell):
            numbers += 1
        elif cell and cell.lower() not in NO_NUMBER:
            column = Counter(other[at] for other in others if at < len(other) and other[at])
            patterned = sum(n for text, n in column.items() if n > 1 or is_number(text))
            familiar += cell in column
            standing_out += cell not in column and 2 * patterned > column.total()
    return numbers, familiar, standing_out


def skipped_notes(title_rows: int, blank_rows: int, footer_rows: int) -> list[Note]:
    counts = {"title": title_rows, "blank": blank_rows, "footer": footer_rows}
    return [Note(f"{kind}_rows_skipped", count=count) for kind, count in counts.items() if count]
