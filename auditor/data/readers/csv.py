"""CSV and other delimited text as a table.

pyarrow parses a block at a time, so memory is bounded whatever the file's size. It tells no line
numbers and forgives an open quote, so it is trusted only where each line gave one row or all
quotes are in order. Python's csv module reads the other blocks, and the first rows.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from auditor.config.rows import File
from auditor.data.readers.base import Batch, Source, check_width
from auditor.data.readers.csv_dialect import ALIGNED, LONGEST_ROW, find_dialect
from auditor.data.readers.encoding import encoding_of, open_text, utf8_blocks
from auditor.data.readers.header import find_header, skipped_notes
from auditor.data.typing.cells import tidy
from auditor.errors import InputError
from auditor.schema.notes import Note
from auditor.threads import one_ahead

BLOCK_BYTES = 16 << 20

_CACHED_BYTES = 1 << 20
_MOST_LINES_IN_A_CELL = 1000
_BINARY = re.compile(r"[\0-\x08\x0e-\x19]")


class DelimitedText(Source):
    fits_in_memory = False
    can_skip_footer = True

    def __init__(self, path: Path, settings: File, expected: Collection[str]) -> None:
        self.name, self._footer = path.name, settings.footer or 0
        self.watch([path])
        self._encoding = encoding_of(path, settings.encoding)
        with open_text(path, self._encoding) as file:
            text = file.read(LONGEST_ROW) + file.readline(LONGEST_ROW)
        if len(_BINARY.findall(text[:1000])) > len(text[:1000]) // 20:
            raise InputError(
                f"{self.name} is not a CSV, Excel or Parquet file, nor another kind that auditor "
                "knows. If it is text, set `data.encoding` to its encoding."
            )
        self._dialect = find_dialect(text)
        separator = self._dialect.separator
        nothing = rb'[^\S\n]|[%s\x1a]|""(?!")|\xc2\xa0' % re.escape(separator).encode()
        self._blank_row = re.compile(rb"\n(?:%s)*+(?=\n)" % nothing)
        self.usual_decimal = "." if separator in ", " else None

        head = self._dialect.head(re.sub(r'\A"?sep=.*', "", text))
        rows = [[tidy(cell) for cell in record.cells] for record in head]
        self._titles = find_header(self.name, rows, expected)
        self.header = rows[self._titles]
        self._header_lines = head[self._titles].last_line
        self._width = _width(self.header, rows[self._titles + 1 :])
        check_width(self.name, self._width)

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        positions = {name: self.header.index(name) for name in names}
        unnamed = range(len(self.header), self._width)
        blank_rows = 0
        for table, blanks in one_ahead(self._tables(sorted({0, *positions.values(), *unnamed}))):
            blank_rows += blanks
            for rows in table.to_batches(most_rows):
                columns = {name: rows[str(at)] for name, at in positions.items()}
                if rows.num_rows:
                    yield Batch(rows.num_rows, columns, margin=rows["0"])
        self.notes = skipped_notes(self._titles, blank_rows, self._footer)
        if not self._encoding.startswith("utf"):
            self.notes.append(Note("text_encoding", details={"encoding": self._encoding}))

    def _blocks(self) -> Iterator[bytes]:
        """The lines between the header and the footer."""
        above, held = self._header_lines, b""
        for block in utf8_blocks(self.files[0], self._encoding, BLOCK_BYTES):
            while above and block:
                block, above = block.partition(b"\n")[2], above - 1
            block = held + block
            end, below = len(block), self._footer
            while below and end:
                start = block.rfind(b"\n", 0, end - 1) + 1
                below, end = below - bool(block[start:end].strip(b' \t\n,;|"\x1a')), start
            held = block[end:]
            if end:
                yield block[:end]

    def _tables(self, wanted: Sequence[int]) -> Iterator[tuple[pa.Table, int]]:
        """Each block's cells as text, and how many blank rows it had."""
        line, unfinished = self._header_lines + 1, b""
        for fresh in chain(self._blocks(), [b""]):
            text = unfinished + fresh
            end = _end_of_rows(text) if fresh else len(text)
            block, unfinished = text[:end], text[end:]
            if not block:
                continue
            lines = _count(block, "\n")
            table, blanks = self._parse_plain(block, lines, wanted), 0
            if table is None:
                table, blanks = self._parse_without_blanks(block, lines, wanted)
            try:
                if table is None:
                    table, blanks = self._parse_any(block, line, wanted)
            except csv.Error as error:
                if fresh and "end of data" in error.args[1]:
                    unfinished = text
                    continue
                raise InputError(
                    f"{self.name}, line {error.args[0]:,}: a quoted cell is not closed, has text "
                    f"after its closing quote, or is over {LONGEST_ROW:,} characters long. "
                    'Within quotes, write each " twice.'
                ) from None
            yield table, blanks
            line += lines

    def _parse_plain(self, block: bytes, lines: int, wanted: Sequence[int]) -> pa.Table | None:
        """None if it has blank rows or faults, or pyarrow might misread it."""
        separator = self._dialect.separator
        if self._dialect == ALIGNED and (b"  " in block or b" \n" in block):
            return None
        if (has_quotes := b'"' in block) and self._pads_quotes(block):
            return None
        names = [str(at) for at in wanted]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(
                    column_names=[str(at) for at in range(self._width)],
                    block_size=_CACHED_BYTES,
                    use_threads=False,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False,
                    column_types=dict.fromkeys(names, pa.string()),
                    include_columns=names,
                ),
            ).combine_chunks()
        except pa.ArrowInvalid:
            return None
        unnamed = (table[str(at)] for at in range(len(self.header), self._width))
        last_line = block[block.rfind(b"\n", 0, -1) + 1 :]
        is_a_row_a_line = table.num_rows == lines and self._dialect.is_whole(last_line.decode())
        if not (is_a_row_a_line or self._follows_rfc_4180(block)):
            return None
        if any(pc.any(_is_filled(cells)).as_py() for cells in unnamed):
            return None
        may_be_blank = not pc.all(_is_filled(table["0"])).as_py()
        return None if may_be_blank and self._blank_row.search(b"\n" + block) else table

    def _parse_without_blanks(
        self, block: bytes, lines: int, wanted: Sequence[int]
    ) -> tuple[pa.Table | None, int]:
        """Only where no cell has several lines, one of which might have been taken for a row."""
        filled, blanks = self._blank_row.subn(b"", b"\n" + block)
        table = self._parse_plain(filled[1:], lines - blanks, wanted) if blanks else None
        return table if table is not None and table.num_rows == lines - blanks else None, blanks

    def _follows_rfc_4180(self, block: bytes) -> bool:
        """Whether each quote opens a cell, closes one, or is doubled within one."""
        ends = rf"\x{ord(self._dialect.separator):02x}\n"
        rows = rf'\A(?:(?:"(?:[^"]|"")*"|[^"{ends}]*)[{ends}])*\z'
        return bool(pc.match_substring_regex(pa.array([block], pa.large_binary()), rows)[0].as_py())

    def _pads_quotes(self, block: bytes) -> bool:
        """Whether spaces stand before a cell's opening quote."""
        separator = self._dialect.separator
        if separator == " " or b' "' not in block:
            return False
        quoted_cell = rb'[%s\n]( *)"(?:[^"]++|"")*+' % re.escape(separator).encode()
        return any(re.findall(quoted_cell, b"\n" + block))

    def _parse_any(
        self, block: bytes, first_line: int, wanted: Sequence[int]
    ) -> tuple[pa.Table, int]:
        lines, named, dialect = (
            io.StringIO(block.decode()).readlines(),
            len(self.header),
            self._dialect,
        )
        if dialect.separator != " ":
            dialect = dialect._replace(skips_spaces=self._pads_quotes(block))
        rows, blanks = [], len(lines)
        for line, last_line, cells in dialect.records(lines, first_line):
            if last_line > line or cells[-1].endswith("\n"):
                row = "".join(lines[line - first_line : last_line - first_line + 1])
                dialect.check_quotes(row, line)
            if len(cells) != self._width or any(map(str.strip, cells[named:])):
                expected = named if len(cells) == self._width else self._width
                raise InputError(
                    f"{self.name}, line {line:,}: expected {expected:,} cells but found "
                    f"{len(cells):,}. Correct or delete the row, or skip notes at the end with "
                    f"`data.footer`. A cell that holds {dialect.separator!r} needs quotes."
                )
            rows.append([cells[at] for at in wanted])
            blanks -= last_line - line + 1
        columns = list(zip(*rows, strict=True)) or [()] * len(wanted)
        arrays = [pa.array(cells, pa.string()) for cells in columns]
        return pa.table(arrays, [str(at) for at in wanted]), blanks

    def locate(self, row: int) -> str:
        with open_text(self.files[0], self._encoding) as file, suppress(csv.Error):
            lines = islice(file, self._header_lines, None)
            records = self._dialect.records(lines, self._header_lines + 1)
            if record := next(islice(records, row, None), None):
                return f"{self.name}, line {record.line:,}"
        return super().locate(row)


def _count(block: bytes, character: str) -> int:
    octets, starts = np.frombuffer(block, np.uint8), range(0, len(block), _CACHED_BYTES)
    return sum(
        int(np.count_nonzero(octets[i : i + _CACHED_BYTES] == ord(character))) for i in starts
    )


def _end_of_rows(text: bytes) -> int:
    """Just before a last row that seems to go on, as its quoted cell is still open."""
    end, quotes = len(text), _count(text, '"') if b'"' in text else 0
    for _ in range(_MOST_LINES_IN_A_CELL):
        if not quotes % 2:
            return end
        start = text.rfind(b"\n", 0, end - 1) + 1
        end, quotes = start, quotes - text.count(b'"', start, end)
    return len(text)


def _is_filled(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.not_equal(pc.utf8_trim(cells, " \t\xa0\x1a"), "")


def _width(header: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    """Cells in each row. A separator may trail after the header, after all rows, or both."""
    widths = Counter(
        len(row) for row in rows if not any((*row[len(header) :], *header[len(row) :]))
    )
    return max(widths, key=widths.__getitem__, default=len(header))
