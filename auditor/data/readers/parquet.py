"""A Parquet file, or a folder of them, as a table."""

import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from auditor.data.readers.base import Batch, Source, reading
from auditor.data.typing.cells import is_single_valued, tidy
from auditor.errors import InputError

PARQUET_MAGIC = b"PAR1"
PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")

_HIVE_MISSING = "__HIVE_DEFAULT_PARTITION__"
_READ_BUFFER = 1 << 16


@dataclass(frozen=True)
class _File:
    path: Path
    size: int
    from_folders: Mapping[str, str]
    """Columns that its folders' names hold, as in year=2024/."""

    def open(self) -> pq.ParquetFile:
        if self.path.stat().st_size != self.size:
            raise InputError(f"{self.path} changed during the audit. Run it again.")
        # Buffered, or a whole row group is read into memory at once.
        return pq.ParquetFile(pa.OSFile(str(self.path)), buffer_size=_READ_BUFFER, pre_buffer=False)

    def batches(
        self, parquet: pq.ParquetFile, groups: Sequence[int], rows: int, names: Sequence[str]
    ) -> Iterator[tuple[int, dict[str, pa.Array]]]:
        stored = {tidy(name): name for name in parquet.schema_arrow.names}
        inside = [stored[name] for name in names if name in stored]
        for parts in _whole_batches(parquet.iter_batches(rows, groups, inside), rows):
            size = sum(part.num_rows for part in parts)
            columns = {name: _joined(parts, stored[name]) for name in names if name in stored}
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


def _joined(parts: Sequence[pa.RecordBatch], name: str) -> pa.Array:
    columns = [part[name] for part in parts]
    if len(columns) == 1:
        return columns[0]
    coded = pa.types.is_dictionary(columns[0].type)
    return pa.concat_arrays([c.dictionary_decode() for c in columns] if coded else columns)


@dataclass(frozen=True)
class _Slice:
    """One of the batches into which some row groups are cut."""

    file: _File
    groups: tuple[int, ...]
    batch_rows: int
    index: int
    is_last: bool

    def fetch(self, names: Sequence[str]) -> Mapping[str, pa.Array]:
        task = self.file, self.file.path.stat().st_mtime_ns, self.groups, self.batch_rows, names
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
        self._lock = threading.Lock()

    def take(self, task: object, index: int) -> tuple[int, _Batches] | None:
        with self._lock:
            usable = [
                reader for reader in self._readers if reader[0] == task and reader[1] <= index
            ]
            if not usable:
                return None
            nearest = max(usable, key=lambda reader: reader[1])
            self._readers.remove(nearest)
            return nearest[1:]

    def put(self, task: object, index: int, batches: _Batches) -> None:
        with self._lock:
            self._readers.append((task, index, batches))


_paused = _PausedReaders()


class Parquet(Source):
    def __init__(self, path: Path) -> None:
        root = path.resolve()
        self.name = path.name or root.name
        self.files = tuple(_files_in(path)) if path.is_dir() else (path,)
        self._files = [
            _File(file.resolve(), file.stat().st_size, _folder_columns(file, path))
            for file in self.files
        ]
        with reading(self.files[0].name):
            stored = [tidy(name) for name in self._files[0].open().schema_arrow.names]
        self.header = [
            *("" if re.fullmatch(r"__index_level_\d+__", name) else name for name in stored),
            *(name for name in self._files[0].from_folders if name not in stored),
        ]

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        for file in self._files:
            with reading(file.path.name):
                parquet = file.open()
                _check_columns(file, parquet.schema_arrow, names)
                for groups, left in _runs_of_groups(parquet.metadata, most_rows):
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


def _check_columns(file: _File, schema: pa.Schema, names: Sequence[str]) -> None:
    types = {tidy(field.name): field.type for field in schema}
    for name in names:
        if name not in types and name not in file.from_folders:
            raise InputError(f"{file.path} lacks column {name!r}, which the first file has.")
        if name in types and not is_single_valued(types[name]):
            raise InputError(
                f"{file.path.name}: column {name!r} holds {types[name]}. "
                "An audit needs one number or label in each cell."
            )


def _files_in(folder: Path) -> list[Path]:
    if (folder / "_delta_log").exists() or any(folder.glob("metadata/*.metadata.json")):
        raise InputError(
            f"{folder} is a Delta or Iceberg table, whose files also hold deleted rows. "
            "Export its current rows as Parquet."
        )
    files = [
        file
        for file in folder.rglob("*")
        if file.is_file()
        and not any(_is_bookkeeping(part) for part in file.relative_to(folder).parts)
        and (file.suffix.lower() in PARQUET_SUFFIXES or _starts_as_parquet(file))
    ]
    if not files:
        raise InputError(f"{folder} is a folder with no Parquet files. Name the data file itself.")
    # part-2 comes before part-10.
    return sorted(files, key=lambda f: (re.sub(r"\d+", lambda n: n[0].zfill(20), f.as_posix()), f))


def _is_bookkeeping(name: str) -> bool:
    return name.startswith((".", "_")) and "=" not in name


def _starts_as_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(PARQUET_MAGIC)) == PARQUET_MAGIC


def _folder_columns(file: Path, root: Path) -> dict[str, str]:
    pairs = (part.split("=", 1) for part in file.relative_to(root).parts[:-1] if "=" in part)
    return {tidy(unquote(name)): "" if v == _HIVE_MISSING else unquote(v) for name, v in pairs}
