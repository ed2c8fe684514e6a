"""Files and tables in memory, all read into the same typed columns."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeAlias

import pandas as pd

from auditor.config.data import Data
from auditor.data import table
from auditor.data.dataset import ColumnRequest, Dataset
from auditor.data.elsewhere import Runner, current_runner, here
from auditor.data.readers.base import Source, reading
from auditor.data.readers.dataframe import ArrowTable, Frame
from auditor.data.readers.formats import open_file
from auditor.data.readers.parquet_folder import files_in
from auditor.data.rows.selection import NoRowsLeft, Selection
from auditor.data.rows.where import RowFilter
from auditor.hashing import sha256_of_files
from auditor.labels import label_key

__all__ = [
    "DataSource",
    "NoRowsLeft",
    "RowFilter",
    "Table",
    "checksum_of",
    "open_table",
]


class _ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


class _LazyFrame(Protocol):
    def collect(self) -> _ArrowStream: ...


DataSource: TypeAlias = str | PathLike[str] | pd.DataFrame | _ArrowStream | _LazyFrame


class Table(table.WholeTable):
    """With only the rows that the review is about. `selection` accounts for the others."""

    def __init__(self, selection: Selection, settings: Data, run: Runner = here) -> None:
        super().__init__(selection.source, settings)
        self.selection, self._run = selection, run

    def read(self, wanted: Mapping[str, ColumnRequest]) -> Dataset:
        return self._run(partial(table.WholeTable.read, self, wanted))

    def checksum(self) -> str:
        return self._run(self.source.checksum)


def open_table(given: DataSource, settings: Data, more_rules: Sequence[RowFilter] = ()) -> Table:
    """Finds the header, chooses the rows and matches keys. The cells wait for `Table.read`."""
    source = _open(given, settings)
    # A join keeps its matches in a temporary file, which only this machine can see.
    run = current_runner.get() if source.is_parquet and not settings.join else here
    with reading(source.name):
        return Table(run(partial(Selection, source, settings, more_rules)), settings, run)


def checksum_of(path: Path, parts: Collection[str] = ()) -> str:
    """What a run recorded for this file or Parquet folder, of which it may have read `parts`."""
    files = files_in(path) if path.is_dir() else [path]
    with reading(path.name):
        return sha256_of_files(
            file for file in files if not parts or file.relative_to(path).as_posix() in parts
        )


def _open(given: DataSource, settings: Data) -> Source:
    if isinstance(given, str | PathLike):
        roles = (settings.outcome, settings.decision, settings.score)
        names = (*(role.column for role in roles if role), *settings.features)
        # With a join, any of these may be in the other table.
        expected = settings.join.on if settings.join else names
        return open_file(Path(given), settings, set(map(label_key, expected)))
    return Frame(given) if isinstance(given, pd.DataFrame) else ArrowTable(given)
