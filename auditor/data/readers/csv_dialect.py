"""What separates the cells of a text file, and its rows by Python's csv module."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from auditor.data.readers.header import HEAD_ROWS

if TYPE_CHECKING:
    from _csv import Reader

LONGEST_ROW = 2 << 20

# Where two fit equally well, the comma is the one that also turns up inside cells.
_SEPARATORS = "\t;|,"


class Record(NamedTuple):
    line: int
    last_line: int
    cells: list[str]


class Dialect(NamedTuple):
    separator: str
    skips_spaces: bool = True
    """At the start of a cell. Between cells that spaces separate, any number then count as one."""

    def records(self, lines: Iterable[str], first_line: int = 1) -> Iterator[Record]:
        """The rows that are not blank. A fault is a csv.Error that holds its row's line."""
        if self == ALIGNED:
            lines = (f"{line.rstrip()}\n" for line in lines)
        reader, line = self._reader(lines), first_line
        try:
            for cells in reader:
                following = first_line + reader.line_num
                if "".join(cells).strip().strip("\x1a"):
                    yield Record(line, following - 1, cells)
                line = following
        except csv.Error as error:
            raise csv.Error(line, str(error)) from None

    def is_whole(self, line: str) -> bool:
        """Whether a row that starts on this line also ends on it."""
        with suppress(csv.Error):
            return not any(cell.endswith("\n") for row in self._reader([line]) for cell in row)
        return False

    def check_quotes(self, row: str, line: int) -> None:
        """A stray quote swallows the rows up to the next one, which then has text after it."""
        unpadded = re.sub(rf'" +(?=[{re.escape(self.separator)}\n])', '"', row)
        try:
            list(self._reader(io.StringIO(unpadded), strict=True))
        except csv.Error as error:
            raise csv.Error(line, str(error)) from None

    def _reader(self, lines: Iterable[str], *, strict: bool = False) -> "Reader":
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
        return csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self.skips_spaces, strict=strict
        )

    def head(self, text: str) -> list[Record]:
        records: list[Record] = []
        with suppress(csv.Error):
            records.extend(islice(self.records(io.StringIO(text)), HEAD_ROWS))
        return records

    def fit(self, text: str) -> tuple[float, int]:
        """The share of rows that it cuts into the same number of cells, and that number."""
        records = self.head(text)
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        width = max(widths, key=widths.__getitem__, default=1)
        return widths[width] / max(len(records), 1), width


ALIGNED = Dialect(" ")
_SINGLE_SPACES = Dialect(" ", skips_spaces=False)


def find_dialect(text: str) -> Dialect:
    if announced := re.match(r'"?sep=([^\w\s"]|\t)', text, re.ASCII):
        return Dialect(announced[1] if announced[1].isascii() else ",")
    fits = {d: d.fit(text) for d in (*map(Dialect, _SEPARATORS), ALIGNED, _SINGLE_SPACES)}
    usual = max(map(Dialect, _SEPARATORS), key=lambda dialect: fits[dialect][0])
    spaced = max(ALIGNED, _SINGLE_SPACES, key=lambda dialect: fits[dialect][0])
    (share, width), (spaced_share, spaced_width) = fits[usual], fits[spaced]
    # Spaces turn up inside cells all the time, so they must do clearly better.
    if spaced_share > max(share, 0.8) and (share < 0.5 or spaced_width > width):
        return spaced
    return usual if share else Dialect(",")
