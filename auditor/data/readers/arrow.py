"""Putting Arrow columns together, whichever layout their writer chose."""

import re
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa

from auditor.data.typing.cells import from_objects, split, tidy


def column_name(stored: str) -> str:
    """Empty for the unnamed index that pandas saves beside the columns."""
    return "" if re.fullmatch(r"__index_level_\d+__", stored) else tidy(stored)


def plain(cells: pa.Array) -> pa.Array:
    """Without the view types of polars, which most of Arrow's functions do not take."""
    kind = cells.type
    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        return pa.DictionaryArray.from_arrays(
            cells.indices.cast(pa.int32()), plain(cells.dictionary), ordered=kind.ordered
        )
    if pa.types.is_string_view(kind):
        return cells.cast(pa.large_string())
    return cells.cast(pa.large_binary()) if pa.types.is_binary_view(kind) else cells


def joined(parts: Sequence[pa.Array]) -> pa.Array:
    """End to end. Parts of different types become stored numbers beside text, as in a sheet."""
    parts = [plain(part) for part in parts]
    if len(parts) == 1:
        return parts[0]
    kinds = {part.type for part in parts} - {pa.null()}
    if len(kinds) > 1 and all(map(pa.types.is_integer, kinds)):
        kinds = {pa.int64()}
    if len(kinds) > 1:
        return from_objects(value for part in parts for value in _values(part))
    kind = kinds.pop() if kinds else pa.null()
    return pa.concat_arrays(
        [pa.nulls(len(p), kind) if p.type == pa.null() else p.cast(kind) for p in parts]
    )


def _values(cells: pa.Array) -> list[object]:
    if not pa.types.is_struct(cells.type):
        return cells.to_pylist()
    numbers, text = (part.to_pylist() for part in split(cells) if part is not None)
    return [word if n is None else n for n, word in zip(numbers, text, strict=True)]


def as_pandas(table: pa.Table) -> pd.Series:
    """No rows of a table's only column, in the type that pandas gives it."""
    column = table.column(0)
    if pa.types.is_dictionary(column.type):
        column = (
            pa.chunked_array([plain(chunk) for chunk in column.chunks]) if len(column) else column
        )
        return column.unify_dictionaries().combine_chunks()[:0].to_pandas()
    frame = table.slice(0, 0).to_pandas()
    return (frame if frame.shape[1] else frame.reset_index()).iloc[:, 0]
