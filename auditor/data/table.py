"""An opened table: its column names, and one pass that turns it into a Dataset."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from auditor.config.data import Data
from auditor.data.dataset import ColumnRequest, Dataset, Partition
from auditor.data.readers.base import Piece, Source, check_width, reading
from auditor.data.readers.parquet import Parquet
from auditor.data.readers.total_rows import StrayRows
from auditor.data.spool import Held, Spool
from auditor.data.typing.cells import UNDECODABLE, UNDECODABLE_FIX, tidy
from auditor.data.typing.infer import ColumnInference
from auditor.data.typing.labels import Levels
from auditor.data.typing.numbers import Numbers
from auditor.errors import InputError, suggest
from auditor.labels import label_key
from auditor.schema.notes import Note

PARTITION_ROWS = 2**18
PARTITION_CELLS = 2**22


@dataclass(frozen=True)
class _Stored:
    rows: int
    piece: Piece
    names: Mapping[str, str] | None
    """Each key's name in the piece; None where that is the key itself."""


@dataclass(frozen=True)
class _Reader:
    table: str
    stored: Sequence[_Stored]
    types: Mapping[str, Numbers | Levels]

    def __call__(self, keys: Sequence[str]) -> pd.DataFrame:
        parts: dict[str, list[np.ndarray]] = {key: [] for key in keys}
        for stored in self.stored if keys else ():
            names = {key: stored.names[key] if stored.names else key for key in keys}
            with reading(self.table):
                cells = stored.piece.fetch(list(dict.fromkeys(names.values())))
            for key, name in names.items():
                parts[key].append(self.types[key](cells[name]))
        columns = {key: self._join(key, parts.pop(key)) for key in list(parts)}
        rows = pd.RangeIndex(sum(stored.rows for stored in self.stored))
        return pd.DataFrame(columns, index=rows, copy=False)

    def _join(self, key: str, parts: Sequence[np.ndarray]) -> np.ndarray | pd.Categorical:
        # Always a copy, so that nothing the caller does can reach the user's DataFrame.
        values, kind = np.concatenate(parts), self.types[key]
        if isinstance(kind, Levels):
            return pd.Categorical.from_codes(values, dtype=kind.dtype, validate=False)
        return values


class Table:
    def __init__(self, source: Source, settings: Data) -> None:
        check_width(source.name, len(source.header))
        self._source = source
        self._settings = settings
        self.name = source.name
        self.files = source.files
        self.is_parquet = isinstance(source, Parquet)
        self.columns = tuple(dict.fromkeys(filter(None, source.header)))
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, name in enumerate(source.header):
            if name:
                self._positions[label_key(name)].append(position)

    def find(self, name: str, where: str) -> str:
        """The header's spelling of `name`. `where` says who asks, and starts any message."""
        header, name = self._source.header, tidy(name)
        alike = self._positions.get(label_key(name), [])
        found = [position for position in alike if header[position] == name] or alike
        if not found:
            garbled = any(UNDECODABLE in column for column in header)
            nearest = (
                f"In its header, {UNDECODABLE_FIX}" if garbled else suggest(name, self.columns)
            )
            raise InputError(f"{where}: {self.name} has no column {name!r}. {nearest}")
        if len(found) > 1:
            raise InputError(
                f"{where}: the header of {self.name} has {name!r} more than once, as columns "
                f"{found[0] + 1} and {found[1] + 1}. Rename or delete one of them."
            )
        return header[found[0]]

    def locate(self, row: int) -> str:
        """How a message should name this data row, counted from 0."""
        with reading(self.name):
            return self._source.locate(row)

    def read(self, wanted: Mapping[str, ColumnRequest]) -> Dataset:
        """Reads the wanted columns from top to bottom; every refusal comes from here."""
        wanted = {key: replace(w, name=self.find(w.name, "data")) for key, w in wanted.items()}
        most_rows = min(PARTITION_ROWS, PARTITION_CELLS // max(len(wanted), 1))
        with reading(self.name):
            inferences, stored = self._infer(wanted, most_rows)
            if late := [
                key for key, inference in inferences.items() if inference.needs_second_look()
            ]:
                wanted |= {key: replace(wanted[key], kind="label") for key in late}
                inferences, stored = self._infer(wanted, most_rows)
            marks = {mark for inference in inferences.values() for mark in inference.proven_marks()}
            settled = {key: inference.settle(marks) for key, inference in inferences.items()}
        types = {key: kind for key, (kind, _) in settled.items()}
        notes: list[Note] = list(self._source.notes)
        for _, column_notes in settled.values():
            notes += [note for note in column_notes if note not in notes]
        return Dataset(
            rows=sum(part.rows for part in stored),
            levels={key: kind.levels for key, kind in types.items() if isinstance(kind, Levels)},
            partitions=[
                Partition(first_row, _Reader(self.name, run, types))
                for first_row, run in _runs(stored, most_rows)
            ],
            notes=notes,
        )

    def _infer(
        self, wanted: Mapping[str, ColumnRequest], most_rows: int
    ) -> tuple[dict[str, ColumnInference], list[_Stored]]:
        source = self._source
        inferences = {key: ColumnInference(w, source, self._settings) for key, w in wanted.items()}
        names = {key: column.name for key, column in wanted.items()}
        strays = StrayRows(source, self._settings.count)
        keep = Held if source.fits_in_memory else Spool().keep
        stored, rows = [], 0
        for batch in source.batches(list(dict.fromkeys(names.values())), most_rows):
            kept = {
                key: inferences[key].add(batch.columns[name], rows) for key, name in names.items()
            }
            strays.add(batch, {name: kept[key] for key, name in names.items()})
            for inference in inferences.values():
                inference.check()
            piece = batch.piece or keep(kept)
            stored.append(_Stored(batch.rows, piece, names if batch.piece else None))
            rows += batch.rows
        if not rows:
            raise InputError(f"{self.name} has a header but no data rows.")
        strays.finish()
        return inferences, stored


def _runs(stored: Sequence[_Stored], most_rows: int) -> Iterator[tuple[int, list[_Stored]]]:
    """Neighbouring pieces, gathered into partitions, each with its first row."""
    run: list[_Stored] = []
    first_row = rows = 0
    for part in stored:
        if run and rows + part.rows > most_rows:
            yield first_row, run
            run, first_row, rows = [], first_row + rows, 0
        run.append(part)
        rows += part.rows
    yield first_row, run
