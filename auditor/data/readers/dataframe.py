"""Tables in memory: pandas, and whatever offers the Arrow stream interface."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.data.readers.arrow import as_pandas, column_name, joined
from auditor.data.readers.base import Batch, Source, check_single_valued
from auditor.data.typing.cells import as_text, from_objects, tidy
from auditor.errors import InputError


class Frame(Source):
    name = "the DataFrame"

    def __init__(self, frame: pd.DataFrame) -> None:
        # Copy-on-write makes this a snapshot that costs nothing.
        self._frame = frame.copy(deep=False)
        columns = [tidy(as_text(name)) for name in frame.columns]
        # A named index is a column too, as it would be in a saved file.
        index = ["" if name is None else tidy(as_text(name)) for name in frame.index.names]
        self.header = [*columns, *("" if name in columns else name for name in index)]

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        frame, columns = self._frame, {name: self.stored(name) for name in names}
        for start in range(0, len(frame), most_rows):
            rows = min(most_rows, len(frame) - start)
            cells = {name: _cells(c.array[start : start + rows]) for name, c in columns.items()}
            yield Batch(rows, cells)

    def stored(self, name: str) -> pd.Series:
        return self._column(self.header.index(name))

    def _column(self, at: int) -> pd.Series:
        frame, width = self._frame, self._frame.shape[1]
        if at < width:
            return frame.iloc[:, at]
        return pd.Series(frame.index.get_level_values(at - width))

    def checksum(self) -> str:
        return _checksum((name, self._column(at)) for at, name in enumerate(self.header))


class ArrowTable(Source):
    """Arrow, polars, DuckDB and others: https://arrow.apache.org/docs/format/CDataInterface.html"""

    name = "the table"

    def __init__(self, given: object) -> None:
        # A query or a stream is run once, so that every pass sees the same rows.
        if hasattr(type(given), "collect_schema") and hasattr(type(given), "collect"):
            given = given.collect()  # type: ignore[attr-defined]
        try:
            self._table = pa.RecordBatchReader.from_stream(given).read_all()
        except (TypeError, pa.ArrowInvalid):
            raise InputError(
                f"data: a {type(given).__name__} is not a table. Give a file's path, or a pandas, "
                "polars or Arrow table."
            ) from None
        self.header = [column_name(name) for name in self._table.column_names]

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        columns = {name: self._table.column(self.header.index(name)) for name in names}
        for name, column in columns.items():
            check_single_valued(self.name, name, column.type)
        for start in range(0, self._table.num_rows, most_rows):
            cells = {name: joined(c.slice(start, most_rows).chunks) for name, c in columns.items()}
            yield Batch(min(most_rows, self._table.num_rows - start), cells)

    def stored(self, name: str) -> pd.Series:
        return as_pandas(self._table.select([self.header.index(name)]))

    def checksum(self) -> str:
        columns = (joined(column.chunks).to_pandas() for column in self._table.columns)
        return _checksum(zip(self.header, columns, strict=True))


def _checksum(columns: Iterable[tuple[str, pd.Series]]) -> str:
    """Of each named column's name, type and values, however these are laid out in memory."""
    digest = hashlib.sha256()
    for name, column in columns:
        if name:
            values = column.map(str) if column.dtype == object else column
            digest.update(f"{name}\0{column.dtype}\0{len(column)}\0".encode(errors="replace"))
            digest.update(pd.util.hash_pandas_object(values, index=False).to_numpy().data)
    return digest.hexdigest()


def _cells(values: pd.api.extensions.ExtensionArray) -> pa.Array:
    column = pd.Series(values, copy=False)
    kind = column.dtype
    if isinstance(kind, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        levels, positions = _cells(kind.categories.array), pa.array(codes, mask=codes < 0)
        return levels.take(positions)
    if isinstance(kind, np.dtype) and kind.kind in "iufb" and kind.itemsize <= 8:
        return pa.array(column.to_numpy(kind.newbyteorder("=")))
    if isinstance(kind, pd.StringDtype) or (
        kind.kind in "iufbMm" and not isinstance(kind, pd.SparseDtype) and kind != np.longdouble
    ):
        cells = pa.array(column)
        return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    return from_objects(column)
