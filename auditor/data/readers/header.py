"""Finding the header among the first rows of a sheet or a text file."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from auditor.config.data import Data
from auditor.data.readers.base import check_width, quoted
from auditor.data.typing.numbers import NO_NUMBER, is_number
from auditor.errors import InputError
from auditor.labels import label_key
from auditor.schema.notes import Note

HEAD_ROWS = 100

Row = Sequence[str]


def configured_names(settings: Data) -> set[str]:
    """The keys of the columns that the config expects."""
    roles = (settings.outcome, settings.decision, settings.score)
    return {label_key(n) for n in (*(role.column for role in roles if role), *settings.features)}


def find_header(name: str, rows: Sequence[Row], settings: Data) -> int:
    """The header's position among the first rows that are not blank, their cells tidied.

    It is the fullest row above the data: titles and export details have few cells.
    """
    if not rows:
        raise InputError(f"{name} is empty.")
    filled = [sum(map(bool, row)) for row in rows]
    check_width(name, max(filled))
    expected = configured_names(settings)
    usual = sorted(filled)[len(filled) * 3 // 4]
    full = [at for at, cells in enumerate(filled) if 2 * cells > usual]

    def named(at: int) -> int:
        return len(expected.intersection(map(label_key, rows[at])))

    def is_data(at: int) -> bool:
        numbers, familiar, standing_out = _likeness(rows[at], rows[at + 1 :])
        return numbers + familiar > standing_out

    if above := list(takewhile(lambda at: not is_data(at), full)):
        return max(above, key=lambda at: (named(at), filled[at]))
    # Columns may be named by years, or by their positions.
    top = full[0]
    cells = [cell for cell in rows[top] if cell]
    _, familiar, standing_out = _likeness(rows[top], rows[top + 1 :])
    if named(top) or standing_out > familiar or cells == [str(n) for n in range(len(cells))]:
        return top
    raise InputError(
        f"{name} has no header row: it starts with data ({', '.join(map(quoted, cells[:3]))}). "
        "Add a first row that names each column."
    )


def _likeness(row: Row, below: Sequence[Row]) -> tuple[int, int, int]:
    """How many cells are numbers, recur below, or stand out from their column as a name does."""
    numbers = familiar = standing_out = 0
    others = [other for other in below if other != row]
    for at, cell in enumerate(row):
        if is_number(cell):
            numbers += 1
        elif cell and cell.lower() not in NO_NUMBER:
            column = Counter(other[at] for other in others if at < len(other) and other[at])
            patterned = sum(n for text, n in column.items() if n > 1 or is_number(text))
            familiar += cell in column
            standing_out += cell not in column and 2 * patterned > column.total()
    return numbers, familiar, standing_out


def skipped_notes(title_rows: int, blank_rows: int) -> list[Note]:
    counts = {"title_rows_skipped": title_rows, "blank_rows_skipped": blank_rows}
    return [Note(kind, count=count) for kind, count in counts.items() if count]
