"""Any column as stored numbers and text, so that typing is the same for every format."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Ints
from auditor.labels import as_label

# Stands for bytes that are not text in the file's encoding. Unicode never assigns this one.
UNDECODABLE = "\ufdd0"
UNDECODABLE_FIX = (
    "the text's encoding is not clear. Save the file as UTF-8, or set `data.encoding`, "
    "such as cp1250, cp1251 or gb18030."
)

Cell = tuple[str, str]
"""The name of a cell's type, and its spelling."""

_INVISIBLE = re.compile("[\x00\u200b\ufeff]")
_MIDNIGHT = " 00:00:00"


@dataclass(frozen=True, order=True)
class Example:
    """A cell for a message to point at."""

    row: int
    text: str


def tidy(text: str) -> str:
    """Without the differences that nobody can see."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace").replace("\ufffd", UNDECODABLE)
    return without_midnight(as_label(value))


def without_midnight(text: str) -> str:
    """A date is the same date whether or not its format can hold a time."""
    return text.removesuffix(_MIDNIGHT)


def from_objects(values: Iterable[object]) -> pa.Array:
    """Cells of mixed types. Fractions stay numbers, out of reach of any decimal mark."""
    numbers: list[float | None] = []
    text: list[str | None] = []
    types: list[str] = []
    for value in values:
        types.append(type(value).__name__)
        fraction = isinstance(value, float | np.floating | Decimal)
        absent = value is None or value is pd.NA or value is pd.NaT
        numbers.append(float(value) if fraction else None)  # type: ignore[arg-type]
        text.append(None if fraction or absent else as_text(value))
    stored = pa.array(numbers, pa.float64())
    if set(types) <= {"float", "NoneType"}:
        return stored
    parts = [stored, pa.array(text, pa.large_string()), pa.array(types, pa.large_string())]
    return pa.StructArray.from_arrays(parts, ["stored number", "text", "type"])


def is_temporal(kind: pa.DataType) -> bool:
    return pa.types.is_timestamp(kind) or pa.types.is_date(kind)


def is_single_valued(kind: pa.DataType) -> bool:
    return not pa.types.is_nested(getattr(kind, "storage_type", kind))


def split(cells: pa.Array) -> tuple[pa.Array | None, pa.Array | None]:
    """The cells stored as numbers, and the others as text, which may be dictionary-encoded."""
    kind = cells.type
    if pa.types.is_struct(kind):
        numbers, text, _ = cells.flatten()
        return numbers, text
    if pa.types.is_duration(kind):
        days = cells.to_numpy(zero_copy_only=False) / np.timedelta64(1, "D")
        return pa.array(days, from_pandas=True), None
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return (cells.cast(pa.float32()) if pa.types.is_float16(kind) else cells), None
    if pa.types.is_null(kind):
        return cells.cast(pa.float64()), None
    if is_text(kind) or (pa.types.is_dictionary(kind) and is_text(kind.value_type)):
        return None, cells
    if pa.types.is_dictionary(kind):
        return split(cells.dictionary_decode())
    if pa.types.is_decimal(kind):
        # Arrow's direct cast to float does not always give the nearest one.
        digits = cells.cast(pa.string())
        return (digits.cast(pa.float64()), None) if kind.scale else (None, digits)
    if isinstance(cells, pa.ExtensionArray):
        return split(from_objects(cells.to_pandas()))
    coded = cells.dictionary_encode()
    names = pa.array([as_text(value) for value in coded.dictionary.to_pylist()], pa.string())
    return None, pa.DictionaryArray.from_arrays(coded.indices, names)


def is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def distinct(cells: pa.Array) -> tuple[pa.Array, Ints]:
    """The different values, and each cell's position among them; -1 for an empty cell."""
    coded = pc.dictionary_encode(cells)
    positions = coded.indices.cast(pa.int64()).fill_null(-1)
    return coded.dictionary, positions.to_numpy()


def spelled(cells: pa.Array) -> tuple[list[str], Ints]:
    """Like `distinct`, with every value as text."""
    numbers, text = split(cells)
    labels: list[str] = []
    positions = np.full(len(cells), -1)
    if text is not None:
        values, positions = distinct(text)
        labels = values.fill_null("").to_pylist()
    if numbers is not None:
        values, places = distinct(numbers)
        positions = np.where(places < 0, positions, places + len(labels))
        # By way of text, so that a 32-bit 0.1 is not called 0.10000000149.
        shortest = values.cast(pa.string()).to_pylist()
        whole = pa.types.is_integer(values.type)
        labels += (
            shortest if whole else ["" if v == "nan" else as_label(float(v)) for v in shortest]
        )
    return labels, positions


def different_cells(cells: pa.Array) -> tuple[list[Cell], Ints]:
    """Like `spelled`, but `1` and `"1"` stay apart, and so do None, NaN and empty text."""
    labels, positions = spelled(cells)
    labels, positions = [*labels, ""], np.where(positions < 0, len(labels), positions)
    if not pa.types.is_struct(cells.type):
        kind = "float" if pa.types.is_floating(cells.type) else "str"
        return [*((kind, label) for label in labels[:-1]), ("NoneType", "")], positions
    kinds, places = distinct(pc.struct_field(cells, "type").fill_null("NoneType"))
    names = kinds.to_pylist()
    pairs, positions = np.unique(positions * len(names) + places, return_inverse=True)
    return [(names[p % len(names)], labels[p // len(names)]) for p in pairs.tolist()], positions


def written(cells: pa.Array) -> tuple[pa.Array, Ints]:
    """Like `spelled`, as an array, so that millions of different texts stay out of Python."""
    if is_text(cells.type):
        return distinct(cells)
    labels, positions = spelled(cells)
    return pa.array(labels, pa.large_string()), positions


def cell_text(cells: pa.Array, row: int) -> str:
    labels, positions = spelled(cells.take([row]))
    return tidy(labels[positions[0]]) if positions[0] >= 0 else ""


def count_each(positions: Ints, values: int) -> Ints:
    return np.bincount(positions + 1, minlength=values + 1)[1:]
