"""A pandas DataFrame as a table."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.data.readers.base import Batch, Source
from auditor.data.typing.cells import as_text, from_objects, tidy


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
        frame, width = self._frame, self._frame.shape[1]
        columns = {
            name: frame.iloc[:, at] if at < width else frame.index.get_level_values(at - width)
            for name, at in zip(names, map(self.header.index, names), strict=True)
        }
        for start in range(0, len(frame), most_rows):
            rows = min(most_rows, len(frame) - start)
            cells = {name: _cells(c.array[start : start + rows]) for name, c in columns.items()}
            yield Batch(rows, cells)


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
