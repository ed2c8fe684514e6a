"""CSV and TSV files as tables.

DuckDB parses the rows, a block at a time, so memory is bounded whatever the file's size. It does
not tell line numbers, so Python's csv module reads the first rows and finds lines for messages.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from auditor.config.data import Data
from auditor.data.readers.base import Batch, Source, check_width, quoted
from auditor.data.readers.encoding import encoding_of, open_text
from auditor.data.readers.header import HEAD_ROWS, find_header, skipped_notes
from auditor.data.typing.cells import tidy
from auditor.errors import InputError
from auditor.schema.notes import Note

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

BLOCK_CHARACTERS = 16 << 20
LONGEST_ROW = 2 << 20

# Where two fit equally well, the comma is the one that also turns up inside cells.
_SEPARATORS = "\t;|,"
_BINARY = re.compile(r"[\0-\x08\x0e-\x19]")
_LAST_ROW = "\ufdd1"
_NO_DOWNLOADS = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


class _Record(NamedTuple):
    line: int
    last_line: int
    cells: list[str]


def _records(
    lines: Iterable[str], separator: str, first_line: int = 1, *, strict: bool = False
) -> Iterator[_Record]:
    """The rows that are not blank. A quoting fault is a csv.Error that holds its row's line."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = first_line
    try:
        for cells in reader:
            following = first_line + reader.line_num
            if "".join(cells).strip().strip("\x1a"):
                yield _Record(line, following - 1, cells)
            line = following
    except csv.Error as error:
        raise csv.Error(line, str(error)) from error


def _head(text: str, separator: str) -> list[_Record]:
    records: list[_Record] = []
    with suppress(csv.Error):
        records.extend(islice(_records(io.StringIO(text), separator), HEAD_ROWS))
    return records


def _fit(records: Sequence[_Record]) -> float:
    """The share of rows that a separator cuts into the same number of cells."""
    widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
    return max(widths.values(), default=0) / max(len(records), 1)


class DelimitedText(Source):
    fits_in_memory = False

    def __init__(self, path: Path, settings: Data) -> None:
        self.name, self.files = path.name, (path,)
        self._encoding = encoding_of(path, settings.encoding)
        with open_text(path, self._encoding) as file:
            text = file.read(LONGEST_ROW) + file.readline(LONGEST_ROW)
        if len(_BINARY.findall(text[:1000])) > len(text[:1000]) // 20:
            raise InputError(
                f"{self.name} is not a CSV, Excel or Parquet file. "
                "If it is text, set `data.encoding` to its encoding."
            )
        self._separator = self._find_separator(text)
        self.usual_decimal = "." if self._separator == "," else None

        head = _head(re.sub(r'\A"?sep=.*', "", text), self._separator)
        rows = [[tidy(cell) for cell in record.cells] for record in head]
        self._titles = find_header(self.name, rows, settings)
        self.header = rows[self._titles]
        self._header_lines = head[self._titles].last_line
        self._width = _width(self.header, rows[self._titles + 1 :])
        check_width(self.name, self._width)
        first_row = text.split("\n", self._header_lines + 1)[self._header_lines - 1 :][:2]
        self._padded = all(
            line.count(f"{self._separator} ") >= self._width - 1 for line in first_row
        )

    def _find_separator(self, text: str) -> str:
        if announced := re.match(r'"?sep=([^\w\s"]|\t)', text):
            return announced[1]
        fits = {separator: _fit(_head(text, separator)) for separator in _SEPARATORS}
        return max(fits, key=fits.__getitem__) if any(fits.values()) else ","

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        positions = {name: self.header.index(name) for name in names}
        unnamed = range(len(self.header), self._width)
        blank_rows = 0
        for table, blanks in self._tables(sorted({0, *positions.values(), *unnamed})):
            blank_rows += blanks
            for rows in table.combine_chunks().to_batches(most_rows):
                columns = {name: rows[f"c{at}"] for name, at in positions.items()}
                if self._padded:
                    columns = {name: pc.ascii_ltrim(c, " ") for name, c in columns.items()}
                if rows.num_rows:
                    yield Batch(rows.num_rows, columns, margin=rows["c0"])
        self.notes = skipped_notes(self._titles, blank_rows)
        if not self._encoding.startswith("utf"):
            self.notes.append(Note("text_encoding", details={"encoding": self._encoding}))

    def _tables(self, positions: Sequence[int]) -> Iterator[tuple[pa.Table, int]]:
        """Each block's cells as text, and how many blank rows it had."""
        import duckdb

        with (
            open_text(self.files[0], self._encoding) as file,
            duckdb.connect(config={**_NO_DOWNLOADS, "temp_directory": ""}) as database,
            TemporaryFile() as scratch,
        ):
            database.execute("set enable_progress_bar = false")
            for _ in range(self._header_lines):
                file.readline()
            line, unfinished = self._header_lines + 1, ""
            while fresh := file.read(BLOCK_CHARACTERS) + file.readline(LONGEST_ROW):
                block = unfinished + fresh
                cleaned, blanks = self._cleaned(block)
                table = None
                with suppress(duckdb.Error):
                    table = self._parse(database, scratch, cleaned, positions)
                if table is None or self._overflows(table):
                    self._explain(block, line, more_may_follow=True)
                    unfinished = block
                    continue
                yield table, blanks
                line, unfinished = line + block.count("\n"), ""
            if unfinished:
                self._explain(unfinished, line, more_may_follow=False)

    def _cleaned(self, block: str) -> tuple[str, int]:
        """Without what DuckDB trips on: blank rows, and several spaces before a quote."""
        separator = re.escape(self._separator)
        ending = "" if block.endswith("\n") else "\n"
        blank_row = rf'\n(?:[^\S\n]|[{separator}\x1a]|"")*+(?=\n)'
        block, blanks = re.subn(blank_row, "", f"\n{block}{ending}")
        if '"' in block and '  "' in block:
            block = re.sub(rf'([{separator}\n]) +"', r'\1"', block)
        return block[1:], blanks

    def _parse(
        self, database: "DuckDBPyConnection", scratch: IO[bytes], block: str, wanted: Sequence[int]
    ) -> pa.Table | None:
        scratch.seek(0)
        scratch.write(block.encode())
        # A quote left open makes DuckDB drop the rest in silence, and this row with it.
        scratch.write(f"{_LAST_ROW}{self._separator * (self._width - 1)}\n".encode())
        scratch.truncate()
        scratch.seek(0)
        # Except on Windows, the scratch file has a descriptor but no name.
        path = f"/dev/fd/{scratch.name}" if isinstance(scratch.name, int) else scratch.name
        columns = ", ".join(f"c{at}: 'VARCHAR'" for at in range(self._width))
        # No cell is null, since DuckDB would let a row run on by null cells, shifted or not.
        query = f"""
            select {", ".join(f"c{at}" for at in wanted)}
            from read_csv(?, auto_detect = false, header = false, columns = {{{columns}}},
                delim = ?, quote = '"', escape = '"', new_line = '\\n', strict_mode = true,
                nullstr = ?, max_line_size = {4 * LONGEST_ROW}, parallel = false)
        """
        table = database.sql(query, params=[path, self._separator, "\r"]).to_arrow_table()
        complete = table.num_rows and table["c0"][-1].as_py() == _LAST_ROW
        return table.slice(0, table.num_rows - 1) if complete else None

    def _overflows(self, table: pa.Table) -> bool:
        """Whether anything stands to the right of the header's last cell."""
        unnamed = (table[f"c{at}"] for at in range(len(self.header), self._width))
        return any(pc.any(pc.match_substring_regex(cells, r"\S")).as_py() for cells in unnamed)

    def _explain(self, block: str, first_line: int, *, more_may_follow: bool) -> None:
        """Names the fault in a block. Returns only if the block ends within a quoted cell."""
        named = len(self.header)
        unpadded = re.sub(rf'" +(?=[{re.escape(self._separator)}\n])', '"', block)
        try:
            for line, _, cells in _records(
                io.StringIO(unpadded), self._separator, first_line, strict=True
            ):
                if len(cells) != self._width or any(map(str.strip, cells[named:])):
                    expected = named if len(cells) == self._width else self._width
                    raise InputError(
                        f"{self.name}, line {line:,}: expected {expected:,} cells but found "
                        f"{len(cells):,}, starting with {quoted(cells[0])}. Correct or delete the "
                        f"row. A cell that holds {self._separator!r} needs quotes around it."
                    )
        except csv.Error as error:
            line, cause = error.args
            if more_may_follow and "end of data" in cause:
                return
            raise InputError(
                f"{self.name}, line {line:,}: a quoted cell is not closed, has text after its "
                f"closing quote, or is over {LONGEST_ROW:,} characters long. "
                'Within quotes, write each " twice.'
            ) from error
        raise InputError(
            f"{self.name} cannot be read as CSV from line {first_line:,} on. Check its quotes, "
            f"and that no row is over {LONGEST_ROW:,} characters long."
        )

    def locate(self, row: int) -> str:
        with open_text(self.files[0], self._encoding) as file, suppress(csv.Error):
            lines = islice(file, self._header_lines, None)
            records = _records(lines, self._separator, self._header_lines + 1)
            if record := next(islice(records, row, None), None):
                return f"{self.name}, line {record.line:,}"
        return super().locate(row)


def _width(header: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    """Cells in each row. A separator may trail after the header, after all rows, or both."""
    widths = Counter(
        len(row) for row in rows if not any((*row[len(header) :], *header[len(row) :]))
    )
    return max(widths, key=widths.__getitem__, default=len(header))
