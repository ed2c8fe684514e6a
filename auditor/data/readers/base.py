"""What each file format provides, and the limits that hold for all of them."""

import errno
import tempfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import pyarrow as pa

from auditor.errors import InputError
from auditor.schema.notes import Note

MOST_COLUMNS = 10_000
MOST_LABELS = 1_000_000
LONGEST_QUOTE = 40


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

    @abstractmethod
    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        """Every data row of these columns, in order, untyped."""

    def locate(self, row: int) -> str:
        return f"{self.name}, data row {row + 1:,}"


def check_width(name: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns; the limit is {MOST_COLUMNS:,}. "
            "Export only the columns that the audit uses."
        )


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= LONGEST_QUOTE else cell[:LONGEST_QUOTE] + "…")


@contextmanager
def reading(name: str, *faults: type[BaseException]) -> Iterator[None]:
    """Turns a library's complaint about a damaged or unreadable file into a message."""
    expected = (
        OSError,
        EOFError,
        UnicodeError,
        OverflowError,
        zlib.error,
        pa.ArrowException,
        *faults,
    )
    try:
        yield
    except expected as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise InputError(
                f"There is no room in {tempfile.gettempdir()} to read {name}. Free some, or set "
                "TMPDIR to another folder."
            ) from error
        cause = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0]
        raise InputError(f"{name} cannot be read: {cause.rstrip('.')}.") from error
