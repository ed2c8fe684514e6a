"""A Parquet file, or a folder of them, as a table."""

import copy
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from auditor.arrays import Bools
from auditor.data.readers.arrow import as_pandas, column_name, joined
from auditor.data.readers.base import Batch, Source, changed, check_single_valued, reading
from auditor.data.readers.parquet_folder import files_in, folder_columns
from auditor.data.typing.cells import tidy
from auditor.errors import InputError
from auditor.threads import one_ahead

_READ_BUFFER = 1 << 16


@dataclass(frozen=True)
class ParquetPart:
    name: str
    """From the table's folder."""
    path: Path
    size: int
    from_folders: Mapping[str, str]
    """Columns that its folders' names hold, as in year=2024/."""

    def open(self) -> pq.ParquetFile:
        if self.path.stat().st_size != self.size:
            raise changed(self.path)
        # Buffered, or a whole row group is read into memory at once.
        return pq.ParquetFile(pa.OSFile(str(self.path)), buffer_size=_READ_BUFFER, pre_buffer=False)

    def batches(
        self, parquet: pq.ParquetFile, groups: Sequence[int], rows: int, names: Sequence[str]
    ) -> Iterator[tuple[int, dict[str, pa.Array]]]:
        stored = {tidy(name): name for name in parquet.schema_arrow.names}
        inside = [stored[name] for name in names if name in stored]
        for parts in _whole_batches(parquet.iter_batches(rows, groups, inside), rows):
            size = sum(part.num_rows for part in parts)
            columns = {
                name: joined([part[stored[name]] for part in parts])
                for name in names
                if name in stored
            }
            for name in set(names) - set(stored):
                columns[name] = pa.repeat(self.from_folders[name], size)
            yield size, columns


def _whole_batches(parts: Iterable[pa.RecordBatch], rows: int) -> Iterator[list[pa.RecordBatch]]:
    """Arrow also cuts where a dictionary changes, which depends on the columns asked for."""
    batch: list[pa.RecordBatch] = []
    size = 0
    for part in parts:
        batch.append(part)
        size += part.num_rows
        if size >= rows:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@dataclass(frozen=True)
class _Slice:
    """One of the batches into which some row groups are cut."""

    file: ParquetPart
    groups: tuple[int, ...]
    batch_rows: int
    index: int
    is_last: bool

    def fetch(self, names: Sequence[str]) -> Mapping[str, pa.Array]:
        task = self.file, self.file.path.stat().st_mtime_ns, self.groups, self.batch_rows, names
        # Threads take turns, or the next slice would not find this reader and start afresh.
        with _paused.lock:
            reached, batches = _paused.take(task, self.index) or (
                0,
                self.file.batches(self.file.open(), self.groups, self.batch_rows, names),
            )
            for _ in range(reached, self.index + 1):
                _, columns = next(batches)
            if not self.is_last:
                _paused.put(task, self.index + 1, batches)
        return columns


_Batches = Iterator[tuple[int, dict[str, pa.Array]]]


class _PausedReaders:
    """A row group can only be read from its start, so the next slice resumes the last reader."""

    def __init__(self) -> None:
        self._readers: deque[tuple[object, int, _Batches]] = deque(maxlen=4)
        self.lock = threading.Lock()

    def take(self, task: object, index: int) -> tuple[int, _Batches] | None:
        usable = [reader for reader in self._readers if reader[0] == task and reader[1] <= index]
        if not usable:
            return None
        nearest = max(usable, key=lambda reader: reader[1])
        self._readers.remove(nearest)
        return nearest[1:]

    def put(self, task: object, index: int, batches: _Batches) -> None:
        self._readers.append((task, index, batches))


_paused = _PausedReaders()


class Parquet(Source):
    is_parquet = True

    def __init__(self, path: Path) -> None:
        self.name = path.name or path.resolve().name
        path = path.absolute()  # A cluster's worker has another working folder.
        self.watch(files_in(path))
        root = path if path.is_dir() else path.parent
        inside = {file: file.relative_to(root) for file in self.files}
        self.parts = [
            ParquetPart(name.as_posix(), file.resolve(), file.stat().st_size, folder_columns(name))
            for file, name in inside.items()
        ]

    def only(self, parts: Sequence[ParquetPart]) -> "Parquet":
        """The same table, with some of its files."""
        files = {part.name: file for part, file in zip(self.parts, self.files, strict=True)}
        some = copy.copy(self)
        some.parts, some.files = list(parts), tuple(files[part.name] for part in parts)
        return some

    @cached_property
    def header(self) -> Sequence[str]:  # type: ignore[override]
        """Not read until it is needed, when the first file may have been left out."""
        first = self.parts[0]
        with reading(first.name):
            stored = [column_name(name) for name in first.open().schema_arrow.names]
        return [*stored, *(name for name in first.from_folders if name not in stored)]

    def stored(self, name: str) -> pd.Series | None:
        with reading(self.parts[0].name):
            parquet = self.parts[0].open()
            field = next((f for f in parquet.schema_arrow if tidy(f.name) == name), None)
            if field is None:
                return None
            # Only a row group knows the order of its categories.
            groups = [0][: parquet.num_row_groups] if pa.types.is_dictionary(field.type) else []
            return as_pandas(parquet.read_row_groups(groups, [field.name]).select([field.name]))

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        return self.needed_batches(names, most_rows, None)

    def needed_batches(
        self, names: Sequence[str], most_rows: int, needed: Bools | None
    ) -> Iterator[Batch]:
        return one_ahead(self._batches(names, most_rows, needed))

    def _batches(
        self, names: Sequence[str], most_rows: int, needed: Bools | None
    ) -> Iterator[Batch]:
        end = 0
        for file in self.parts:
            with reading(file.name):
                parquet = file.open()
                _check_columns(file, parquet.schema_arrow, names)
                for groups, left in _runs_of_groups(parquet.metadata, most_rows):
                    end += left
                    if needed is not None and not needed[end - left : end].any():
                        yield Batch(left, {})
                        continue
                    # Equal slices, so that a group just over the limit leaves no sliver.
                    size = -(-left // -(-left // most_rows))
                    batches = file.batches(parquet, groups, size, names)
                    for index, (rows, columns) in enumerate(batches):
                        left -= rows
                        yield Batch(rows, columns, _Slice(file, groups, size, index, not left))


def _runs_of_groups(
    metadata: pq.FileMetaData, most_rows: int
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Small row groups are read together. Gives each run of groups with its number of rows."""
    run: list[int] = []
    rows = 0
    for group in range(metadata.num_row_groups):
        size = metadata.row_group(group).num_rows
        if rows and rows + size > most_rows:
            yield tuple(run), rows
            run, rows = [], 0
        run.append(group)
        rows += size
    if rows:
        yield tuple(run), rows


def _check_columns(file: ParquetPart, schema: pa.Schema, names: Sequence[str]) -> None:
    types = {tidy(field.name): field.type for field in schema}
    for name in names:
        if name not in types and name not in file.from_folders:
            raise InputError(f"{file.name} lacks column {name!r}, which the first file has.")
        if name in types:
            check_single_valued(file.name, name, types[name])
