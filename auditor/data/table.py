"""An opened table: its column names, and one pass that turns it into a Dataset."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.config.data import Data
from auditor.data.dataset import ColumnRequest, Dataset, Partition
from auditor.data.originals import Originals, Settled
from auditor.data.readers.base import Piece, Source, check_width, reading
from auditor.data.readers.total_rows import StrayRows
from auditor.data.spool import Held, Spool
from auditor.data.typing.cells import UNDECODABLE, UNDECODABLE_FIX, tidy
from auditor.data.typing.identifiers import identifying, pseudonyms
from auditor.data.typing.infer import ColumnInference
from auditor.data.typing.keys import hashed
from auditor.data.typing.labels import Levels, without_spellings
from auditor.errors import InputError, suggest
from auditor.labels import label_key
from auditor.progress import advance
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
    types: Mapping[str, Callable[[pa.Array], np.ndarray]]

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
        # Read-only, since it may be the very memory of the user's table.
        values, kind = parts[0] if len(parts) == 1 else np.concatenate(parts), self.types[key]
        values.flags.writeable = False
        if isinstance(kind, Levels):
            return pd.Categorical.from_codes(values, dtype=kind.dtype, validate=False)
        return values


@dataclass(frozen=True)
class _Tidied:
    """A column that no model is given."""

    inference: ColumnInference

    def add(self, cells: pa.Array, first_row: int) -> tuple[pa.Array, pa.Array]:
        kept = self.inference.add(cells, first_row)
        return kept, kept

    def needs_second_look(self) -> bool:
        return self.inference.needs_second_look()

    def settle(self, in_table: Collection[str]) -> Settled:
        convert, notes = self.inference.settle(in_table)
        if not isinstance(convert, Levels):
            return Settled(convert, notes, is_date=self.inference.kind() == "date")
        rows = [self.inference.spellings[spelling] for spelling in convert.positions]
        rows_of_level = np.bincount(np.fromiter(convert.positions.values(), int), rows)
        return Settled(convert, notes, convert.levels, rows_of_level)


class _Hashed(_Tidied):
    def add(self, cells: pa.Array, first_row: int) -> tuple[pa.Array, pa.Array]:
        return cells, cells

    def settle(self, in_table: Collection[str]) -> Settled:
        return Settled(hashed, [])


class WholeTable:
    def __init__(self, source: Source, settings: Data) -> None:
        check_width(source.name, len(source.header))
        self.source = source
        self._settings = settings
        self.name = source.name
        self.files = source.files
        self.is_parquet = source.is_parquet
        self.columns = tuple(dict.fromkeys(filter(None, source.header)))
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, name in enumerate(source.header):
            if name:
                self._positions[label_key(name)].append(position)

    def find(self, name: str, where: str) -> str:
        """The header's spelling of `name`. `where` says who asks, and starts any message."""
        header, name = self.source.header, tidy(name)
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
            return self.source.locate(row)

    def read(self, wanted: Mapping[str, ColumnRequest]) -> Dataset:
        """Reads the wanted columns from top to bottom; every refusal comes from here."""
        wanted = {key: replace(w, name=self.find(w.name, "data")) for key, w in wanted.items()}
        most_rows = min(PARTITION_ROWS, PARTITION_CELLS // max(len(wanted), 1))
        with reading(self.name):
            columns = {key: self._survey(request) for key, request in wanted.items()}
            stored = self._pass(columns, most_rows)
            if late := [key for key, column in columns.items() if column.needs_second_look()]:
                for key in late:
                    if columns[key].inference.kind() == "label":
                        wanted[key] = replace(wanted[key], kind="label")
                columns = {key: self._survey(w, key in late) for key, w in wanted.items()}
                stored = self._pass(columns, most_rows)
            proofs = {proof for column in columns.values() for proof in column.inference.proofs()}
            settled = {key: column.settle(proofs) for key, column in columns.items()}
        withheld = {}
        for key, column in settled.items():
            if wanted[key].is_feature and (shown := _withhold(wanted[key].name, column)):
                withheld[key] = shown
        types = {key: column.convert for key, column in settled.items()}
        notes: list[Note] = list(self.source.notes)
        for column in settled.values():
            notes += [note for note in column.notes if note not in notes]
        return Dataset(
            rows=sum(part.rows for part in stored),
            levels={key: c.levels for key, c in settled.items() if c.levels is not None},
            partitions=[
                Partition(first_row, _Reader(self.name, run, types))
                for first_row, run in _runs(stored, most_rows)
            ],
            notes=notes,
            dates=frozenset(key for key, column in settled.items() if column.is_date),
            forms={key: column.forms for key, column in settled.items() if column.forms},
            withheld=withheld,
        )

    def _survey(self, wanted: ColumnRequest, again: bool = False) -> "Originals | _Tidied":
        if wanted.kind == "key":
            return _Hashed(ColumnInference(wanted, self.source, self._settings))
        if wanted.for_model:
            return Originals(wanted, self.source, self._settings, list_all=again)
        return _Tidied(ColumnInference(wanted, self.source, self._settings))

    def _pass(self, columns: Mapping[str, "Originals | _Tidied"], most_rows: int) -> list[_Stored]:
        source = self.source
        names = {key: column.inference.wanted.name for key, column in columns.items()}
        strays = StrayRows(source, self._settings.count)
        keep = Held if source.fits_in_memory else Spool().keep
        stored, rows = [], 0
        for batch in source.batches(list(dict.fromkeys(names.values())), most_rows):
            typed, kept = {}, {}
            for key, name in names.items():
                cells, kept[key] = columns[key].add(batch.columns[name], rows)
                if not isinstance(columns[key], _Hashed):
                    typed[name] = cells
            strays.add(batch, typed)
            for column in columns.values():
                column.inference.check()
            piece = batch.piece or keep(kept)
            stored.append(_Stored(batch.rows, piece, names if batch.piece else None))
            rows += batch.rows
            advance(batch.rows, "read")
        if not rows:
            raise InputError(f"{self.name} has a header but no data rows.")
        strays.finish()
        return stored


def _withhold(name: str, column: Settled) -> tuple[str, ...] | None:
    """The levels as they may be shown, if any identify people. The notes then quote none."""
    if column.levels is None or column.rows_of_level is None:
        return None
    hidden = identifying(name, column.levels, column.rows_of_level)
    if not hidden.any():
        return None
    column.notes[:] = map(without_spellings, column.notes)
    column.notes.append(Note("values_withheld", name, int(hidden.sum())))
    return pseudonyms(column.levels, hidden, column.rows_of_level)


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
