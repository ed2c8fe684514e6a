"""A sheet of an Excel or OpenDocument workbook as a table."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
)

from auditor.config.rows import File
from auditor.data.readers.base import Batch, Source, check_width, reading
from auditor.data.readers.header import HEAD_ROWS, find_header, skipped_notes
from auditor.data.typing.cells import as_text, from_objects, tidy
from auditor.errors import InputError, suggest
from auditor.labels import find_label, label_key
from auditor.schema.notes import Note

_CELLS_AT_ONCE = 1 << 20
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row(?=[^>]* hidden="(?:1|true)")[^>]* r="(\d+)"')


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
    can_skip_footer = True

    def __init__(self, path: Path, settings: File, expected: Collection[str]) -> None:
        self.watch([path])
        self._footer = settings.footer or 0
        with (
            reading(f"{path.name}, as a workbook,", CalamineError),
            path.open("rb") as file,
            CalamineWorkbook.from_filelike(file) as book,
        ):
            self._sheet = _choose_sheet(path.name, book, settings.sheet, expected)
            self._has_others = len(book.sheet_names) > 1
        self.name = f"{path.name}, sheet {self._sheet.name!r}" if self._has_others else path.name
        head = _head(self._sheet)
        self._titles = find_header(self.name, head, expected)
        self.header = head[self._titles]
        check_width(self.name, len(self.header))

    def _data_rows(self) -> Iterator[tuple[int, Sequence[object]]]:
        end = sum(1 for _ in _filled_rows(self._sheet)) - self._footer if self._footer else None
        return islice(_filled_rows(self._sheet), self._titles + 1, end and max(end, 0))

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        positions = {name: self.header.index(name) for name in names}
        rows, count, first, last = self._data_rows(), 0, 0, -1
        hidden, hidden_read = _hidden_rows(self.files[0], self._sheet.name), 0
        while run := list(islice(rows, min(most_rows, _CELLS_AT_ONCE // len(self.header)))):
            first, last, count = first or run[0][0], run[-1][0], count + len(run)
            hidden_read += sum(number in hidden for number, _ in run)
            columns = {
                at: from_objects(_value(row[at]) for _, row in run)
                for at in {0, *positions.values()}
            }
            yield Batch(
                len(run), {n: columns[at] for n, at in positions.items()}, margin=columns[0]
            )
        self._refuse_merged_cells(positions, first, last)
        self.notes = skipped_notes(self._titles, last - first + 1 - count, self._footer)
        if hidden_read:
            self.notes.append(Note("hidden_rows_read", count=hidden_read))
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

    def stored(self, name: str) -> pd.Series:
        return pd.Series([], dtype=object)

    def locate(self, row: int) -> str:
        number, _ = next(islice(self._data_rows(), row, None))
        return f"{self.name}, row {number:,}"


def _hidden_rows(path: Path, sheet: str) -> set[int]:
    """Calamine does not tell, so they are looked up in the XML of an .xlsx file."""
    hidden: set[int] = set()
    with suppress(BadZipFile, KeyError, ElementTree.ParseError), ZipFile(path) as book:
        sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = {s.get("name"): v for s in sheets for k, v in s.items() if k.endswith("}id")}
        parts = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
        part = {link.get("Id"): link.attrib["Target"] for link in parts}[links[sheet]]
        with book.open(part[1:] if part.startswith("/") else f"xl/{part}") as file:
            tail = b""
            while block := file.read(1 << 22):
                if b"hidden=" in (block := tail + block):
                    hidden.update(map(int, _HIDDEN_ROW.findall(block)))
                tail = block[-1000:]
    return hidden


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _choose_sheet(
    file: str, book: CalamineWorkbook, chosen: str | None, expected: Collection[str]
) -> CalamineSheet:
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if chosen is not None:
        if (position := find_label(chosen, names)) is None:
            nearest = suggest(chosen, names)
            raise InputError(f"data.sheet: {file} has no sheet {chosen!r}. {nearest}")
        return _load(book, names[position])

    loaded = (_load(book, name) for name in names)
    sheets = [(sheet, head) for sheet in loaded if (head := _head(sheet))]
    if not sheets:
        raise InputError(f"{file} is empty.")
    # A cover sheet has no two rows of several cells; a glossary lacks the config's columns.
    tables = [(s, head) for s, head in sheets if sum(sum(map(bool, row)) > 1 for row in head) > 1]
    fitting = [
        s
        for s, head in tables
        if any(set(map(label_key, row)).issuperset(expected) for row in head)
    ]
    choices = fitting or [sheet for sheet, _ in tables or sheets]
    if len(choices) > 1:
        listed = ", ".join(repr(sheet.name) for sheet in choices)
        raise InputError(f"{file} has several sheets with data: {listed}. Set `data.sheet` to one.")
    return choices[0]
