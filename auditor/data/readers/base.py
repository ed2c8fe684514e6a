"""What each file format provides, and the limits that hold for all of them."""

import errno
import lzma
import os
import platform
import re
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import pandas as pd
import pyarrow as pa

from auditor.arrays import Bools, Ints
from auditor.data.typing.cells import is_single_valued
from auditor.errors import InputError
from auditor.hashing import sha256_of_files
from auditor.schema.notes import Note

MOST_COLUMNS = 10_000
MOST_LABELS = 1_000_000
LONGEST_QUOTE = 24

# An address, a long number or code, or two capitalised words other than "Not Known" and its kin.
_PERSONAL = re.compile(
    r"@|(?:\d[ -]?){7}|[A-Za-z]-?\d{4}|\d \w+ \w|^(?!(?i:no|not) )(?:.*\b[A-ZÀ-Þ]\w+){2}"
)


class Piece(Protocol):
    """A run of rows that can be fetched again."""

    def fetch(self, names: Sequence[str]) -> Mapping[str, pa.Array]: ...


@dataclass(frozen=True)
class Batch:
    rows: int
    columns: Mapping[str, pa.Array]
    piece: Piece | None = None
    """Where these rows can be fetched again cheaply. Without one, the table keeps them."""
    margin: pa.Array | None = None
    """A sheet's leftmost column, wanted or not: it is where people write "Total"."""


class Source(ABC):
    name: str
    header: Sequence[str]
    """Each column's name, in order; it may be empty or repeated."""
    files: tuple[Path, ...] = ()
    notes: Sequence[Note] = ()
    """Complete once `batches` has run to its end."""
    usual_decimal: str | None = "."
    """How to read text such as 1.234 when nothing else tells; None if that would be a guess."""
    fits_in_memory = True
    is_parquet = False
    can_skip_footer = False
    checks_totals = True
    _stamps: Mapping[Path, object] = {}
    _watcher = ""

    @abstractmethod
    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        """Every data row of these columns, in order, untyped."""

    def needed_batches(
        self, names: Sequence[str], most_rows: int, needed: Bools
    ) -> Iterator[Batch]:
        """As `batches`, but one with none of the needed rows may come without its columns."""
        return self.batches(names, most_rows)

    def stored(self, name: str) -> pd.Series | None:
        """A column of the type that pandas would give this one; None for untyped text."""
        return None

    def locate(self, row: int) -> str:
        return f"{self.name}, data row {row + 1:,}"

    def position(self, file_row: int) -> int | None:
        """Where one of the file's data rows is among these rows; None if it was left out."""
        return file_row

    def file_rows(self, rows: Ints) -> Ints:
        """The reverse of `position`."""
        return rows

    def watch(self, files: Iterable[Path]) -> None:
        """Called before the first byte is read, so that any later change to a file shows."""
        self.files = tuple(files)
        self._stamps, self._watcher = {path: _stamp(path) for path in self.files}, platform.node()

    def checksum(self) -> str:
        """SHA-256. It is that of the rows that were read if `check_unchanged` passes afterwards."""
        with reading(self.name):
            return sha256_of_files(self.files)

    def check_unchanged(self) -> None:
        """Left to the machine that began to watch, since another may number inodes otherwise."""
        for path in self.files if platform.node() == self._watcher else ():
            if _stamp(path) != self._stamps[path]:
                raise changed(path)


def _stamp(path: Path) -> object:
    """A copy can keep a file's size and time of modification, but not its inode's time."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def changed(path: Path) -> InputError:
    return InputError(f"{path.name} changed during the audit. Run it again.")


def check_single_valued(table: str, column: str, kind: pa.DataType) -> None:
    if not is_single_valued(kind):
        # Not the type itself: a struct's field names can be data.
        raise InputError(
            f"{table}: column {column!r} holds lists or records. "
            "An audit needs one number or label in each cell."
        )


def check_width(name: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns; the limit is {MOST_COLUMNS:,}. "
            "Export only the columns that the audit uses."
        )


def quoted(cell: str) -> str:
    """One cell for a message that also gives its place, unless it could identify someone."""
    return "the text there" if len(cell) > LONGEST_QUOTE or _PERSONAL.search(cell) else repr(cell)


@contextmanager
def reading(name: str, *faults: type[BaseException]) -> Iterator[None]:
    """Turns a library's complaint about a damaged or unreadable file into a message."""
    expected = (
        OSError,
        EOFError,
        UnicodeError,
        OverflowError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
        pa.ArrowException,
        *faults,
    )
    try:
        yield
    except expected as error:
        number = getattr(error, "errno", None)
        if number in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise InputError(
                f"There is no room in the temporary folder to read {name}. Free some, or set "
                "TMPDIR to another folder."
            ) from error
        # A library's own words can quote cells and paths.
        if number:
            cause = os.strerror(number)
        elif "password" in str(error).lower():
            cause = "it has a password. Save a copy without one"
        else:
            cause = "it is damaged, cut short or not what its name says. Export it again"
        raise InputError(f"{name} cannot be read: {cause}.") from None
