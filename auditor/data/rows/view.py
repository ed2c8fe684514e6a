"""Sources that are made from another source, and still speak of its file and its rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Bools, Ints
from auditor.data.readers.arrow import plain
from auditor.data.readers.base import Batch, Piece, Source
from auditor.data.spool import Spool
from auditor.schema.notes import Note

ROWS_AT_ONCE = 2**18


class View(Source):
    def __init__(self, inner: Source) -> None:
        self.inner = inner
        self.name, self.header, self.files = inner.name, inner.header, inner.files
        self.usual_decimal, self.fits_in_memory = inner.usual_decimal, inner.fits_in_memory
        self.is_parquet, self.can_skip_footer = inner.is_parquet, inner.can_skip_footer
        self.checks_totals = inner.checks_totals
        self.own_notes: list[Note] = []

    @property
    def notes(self) -> Sequence[Note]:  # type: ignore[override]
        return [*self.inner.notes, *self.own_notes]

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        return self.inner.batches(names, most_rows)

    def stored(self, name: str) -> pd.Series | None:
        return self.inner.stored(name)

    def locate(self, row: int) -> str:
        return self.inner.locate(row)

    def position(self, file_row: int) -> int | None:
        return self.inner.position(file_row)

    def file_rows(self, rows: Ints) -> Ints:
        return self.inner.file_rows(rows)

    def checksum(self) -> str:
        return self.inner.checksum()

    def check_unchanged(self) -> None:
        self.inner.check_unchanged()


class Recorded(View):
    """A few columns that are needed several times, parsed once."""

    def __init__(self, inner: Source, names: Sequence[str]) -> None:
        super().__init__(inner)
        self.checks_totals = False
        spool, names = Spool(), list(dict.fromkeys(names))
        self._pieces = [
            (batch.rows, batch.piece or spool.keep(batch.columns))
            for batch in inner.batches(names, ROWS_AT_ONCE)
        ]
        self.rows = sum(rows for rows, _ in self._pieces)

    def batches(self, names: Sequence[str], most_rows: int = 0) -> Iterator[Batch]:
        for rows, piece in self._pieces:
            yield Batch(rows, piece.fetch(names), piece)


@dataclass(frozen=True)
class _SomeOf:
    """It carries a bit for each row, so that another machine can choose the same ones."""

    piece: Piece
    bits: bytes
    rows: int

    def fetch(self, names: Sequence[str]) -> Mapping[str, pa.Array]:
        kept = np.unpackbits(np.frombuffer(self.bits, np.uint8), count=self.rows).view(bool)
        return _filtered(self.piece.fetch(names), kept)


def _filtered(columns: Mapping[str, pa.Array], kept: Bools) -> dict[str, pa.Array]:
    mask = pa.array(kept)
    return {name: plain(cells).filter(mask) for name, cells in columns.items()}


class Kept(View):
    """Some of the rows. The others are never typed, so they cause no refusal and add no level."""

    def __init__(self, inner: Source, kept: Bools) -> None:
        super().__init__(inner)
        self.kept = kept

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        start = 0
        for batch in self.inner.needed_batches(names, most_rows, self.kept):
            kept, start = self.kept[start : start + batch.rows], start + batch.rows
            if len(kept) < batch.rows:
                break
            if kept.all():
                yield batch
            elif kept.any():
                bits = np.packbits(kept).tobytes()
                yield Batch(
                    int(kept.sum()),
                    _filtered(batch.columns, kept),
                    batch.piece and _SomeOf(batch.piece, bits, batch.rows),
                    None if batch.margin is None else batch.margin.filter(pa.array(kept)),
                )
        self.check_unchanged()

    def locate(self, row: int) -> str:
        return self.inner.locate(int(np.flatnonzero(self.kept)[row]))

    def position(self, file_row: int) -> int | None:
        row = self.inner.position(file_row)
        return None if row is None or not self.kept[row] else int(self.kept[:row].sum())

    def file_rows(self, rows: Ints) -> Ints:
        return self.inner.file_rows(np.flatnonzero(self.kept)[rows])
