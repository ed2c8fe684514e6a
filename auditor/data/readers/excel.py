"""A sheet of an Excel or OpenDocument workbook as a table."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
)

from auditor.config.data import Data
from auditor.data.readers.base import Batch, Source, check_width, reading
from auditor.data.readers.header import HEAD_ROWS, configured_names, find_header, skipped_notes
from auditor.data.typing.cells import as_text, from_objects, tidy
from auditor.errors import InputError, suggest
from auditor.labels import find_label, label_key
from auditor.schema.notes import Note

WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_CELLS_AT_ONCE = 1 << 20


def _filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, Sequence[object]]]:
    """The rows that are not blank, with their numbers as the spreadsheet shows them."""
    if sheet.start is None:
        return
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True), 1):
        if any(cell is not None and (not isinstance(cell, str) or cell.strip()) for cell in row):
            yield number, row


def _value(cell: object) -> object:
    return cell.value if isinstance(cell, CellError) else cell


def _head(sheet: CalamineSheet) -> list[list[str]]:
    return [
        ["" if cell is None else tidy(as_text(_value(cell))) for cell in row]
        for _, row in islice(_filled_rows(sheet), HEAD_ROWS)
    ]


class Workbook(Source):
    usual_decimal = None

    def __init__(self, path: Path, settings: Data) -> None:
        self.files = (path,)
        with (
            reading(f"{path.name}, as a workbook,", CalamineError),
            path.open("rb") as file,
            CalamineWorkbook.from_filelike(file) as book,
        ):
            self._sheet = _choose_sheet(path.name, book, settings)
            self._has_others = len(book.sheet_names) > 1
        self.name = f"{path.name}, sheet {self._sheet.name!r}" if self._has_others else path.name
        head = _head(self._sheet)
        self._titles = find_header(self.name, head, settings)
        self.header = head[self._titles]
        check_width(self.name, len(self.header))

    def _data_rows(self) -> Iterator[tuple[int, Sequence[object]]]:
        return islice(_filled_rows(self._sheet), self._titles + 1, None)

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        positions = {name: self.header.index(name) for name in names}
        rows, count, first, last = self._data_rows(), 0, 0, -1
        while run := list(islice(rows, min(most_rows, _CELLS_AT_ONCE // len(self.header)))):
            first, last, count = first or run[0][0], run[-1][0], count + len(run)
            columns = {
                at: from_objects(_value(row[at]) for _, row in run)
                for at in {0, *positions.values()}
            }
            yield Batch(
                len(run), {n: columns[at] for n, at in positions.items()}, margin=columns[0]
            )
        self._refuse_merged_cells(positions, first, last)
        self.notes = skipped_notes(self._titles, last - first + 1 - count)
        if self._has_others:
            self.notes.append(Note("sheet_read", details={"sheet": self._sheet.name}))

    def _refuse_merged_cells(self, positions: dict[str, int], first: int, last: int) -> None:
        """Only the first of them holds the value, and the rest would pass for missing."""
        _, left_edge = self._sheet.start or (0, 0)
        with suppress(MergedCellsNotSupported):
            for (top, left), (bottom, right) in self._sheet.merged_cell_ranges:
                for name, at in positions.items():
                    if bottom >= first - 1 and top < last and left <= left_edge + at <= right:
                        raise InputError(
                            f"{self.name}, row {top + 1:,}, column {name!r}: the cell is merged "
                            "with others. Unmerge them and give each row its own value."
                        )

    def locate(self, row: int) -> str:
        number, _ = next(islice(self._data_rows(), row, None))
        return f"{self.name}, row {number:,}"


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _choose_sheet(file: str, book: CalamineWorkbook, settings: Data) -> CalamineSheet:
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if settings.sheet is not None:
        if (position := find_label(settings.sheet, names)) is None:
            nearest = suggest(settings.sheet, names)
            raise InputError(f"data.sheet: {file} has no sheet {settings.sheet!r}. {nearest}")
        return _load(book, names[position])

    loaded = (_load(book, name) for name in names)
    sheets = [(sheet, head) for sheet in loaded if (head := _head(sheet))]
    if not sheets:
        raise InputError(f"{file} is empty.")
    # A cover sheet has no two rows of several cells; a glossary lacks the config's columns.
    tables = [(s, head) for s, head in sheets if sum(sum(map(bool, row)) > 1 for row in head) > 1]
    expected = configured_names(settings)
    fitting = [s for s, head in tables if any(expected <= set(map(label_key, row)) for row in head)]
    choices = fitting or [sheet for sheet, _ in tables or sheets]
    if len(choices) > 1:
        listed = ", ".join(repr(sheet.name) for sheet in choices)
        raise InputError(f"{file} has several sheets with data: {listed}. Set `data.sheet` to one.")
    return choices[0]
