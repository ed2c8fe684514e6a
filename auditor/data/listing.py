"""A model's input as a list of its different cells, each of which gets a float of its own.

That float is the cell's number, its day or its level's position.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Bools, Floats, Ints
from auditor.data.forms import Form, Listed
from auditor.data.readings import Reading
from auditor.data.typing.cells import Cell, different_cells, from_objects, tidy
from auditor.data.typing.gaps import gap
from auditor.data.typing.labels import plain_name

_FROM_A_SHEET: Mapping[str, Callable[[str], Any]] = {
    "int": int,
    "float": float,
    "bool": "True".__eq__,
    "date": pd.Timestamp,
    "datetime": pd.Timestamp,
}


@dataclass(frozen=True)
class CellCoder:
    """Turns a listed column's cells into their floats."""

    points: Mapping[Cell, float]

    def __call__(self, cells: pa.Array) -> Floats:
        found, positions = different_cells(cells)
        # A dictionary may also hold values that no row has.
        return np.array([self.points.get(cell, np.nan) for cell in found])[positions]


class CellList:
    def __init__(self) -> None:
        self._rows: Counter[Cell] = Counter()
        self._examples: list[pa.Array] = []

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, cells: pa.Array) -> None:
        found, positions = different_cells(cells)
        present, firsts, counts = np.unique(positions, return_index=True, return_counts=True)
        fresh = []
        for position, first, count in zip(present, firsts, counts.tolist(), strict=True):
            if found[position] not in self._rows:
                fresh.append(first)
            self._rows[found[position]] += count
        if fresh:
            self._examples.append(cells.take(fresh))

    @property
    def texts(self) -> list[str]:
        return [text for _, text in self._rows]

    @property
    def rows(self) -> Ints:
        return np.array(list(self._rows.values()))

    def parsed(self, convert: Callable[[pa.Array], Floats]) -> Floats:
        return np.concatenate([convert(examples) for examples in self._examples])

    def as_written(self) -> pd.Series:
        return pd.Series([text or np.nan for text in self.texts], dtype=object)

    def as_in_a_sheet(self) -> pd.Series:
        """A sheet has one kind of number, which is whole where it looks whole."""
        cells = (
            _FROM_A_SHEET.get(kind, str)(text) if text else np.nan for kind, text in self._rows
        )
        values = [int(v) if isinstance(v, float) and v.is_integer() else v for v in cells]
        return pd.Series(values, dtype=object)

    def as_stored(self, stored: pd.Series, dtype: Any) -> pd.Series:
        is_category = isinstance(dtype, pd.CategoricalDtype)
        if any(pa.types.is_struct(examples.type) for examples in self._examples):
            # Arrow cannot hold every Python object, so these come from the user's own column.
            originals = list(dtype.categories if is_category else stored)
            found, positions = different_cells(from_objects(originals))
            by_cell = {found[at]: value for at, value in zip(positions, originals, strict=True)}
            values = [by_cell.get(cell, cell[1] or None) for cell in self._rows]
        else:
            values = [value for examples in self._examples for value in examples.to_pylist()]
        cells = pd.Series(values, dtype=object)
        if is_category:
            later = cells[cells.notna() & ~cells.isin(dtype.categories)].unique().tolist()
            if later:  # Those that only a later file of a folder has.
                dtype = pd.CategoricalDtype([*dtype.categories, *later], dtype.ordered)
        elif isinstance(dtype, np.dtype) and dtype.kind in "iub" and cells.isna().any():
            dtype = object if dtype.kind == "b" else np.float64
        return cells.astype(dtype)

    def coded(
        self, points: Floats, readings: Sequence[Reading], *, are_codes: bool, can_cast: bool
    ) -> tuple[CellCoder, tuple[Form, ...]]:
        """`points` has each cell's float, or NaN. `can_cast`: they are the very numbers."""
        is_gap, points = np.isnan(points), points.copy()
        gaps = np.flatnonzero(is_gap)[np.argsort(-self.rows[is_gap], kind="stable")]
        points[gaps] = [gap(kind) for kind in range(len(gaps))]
        values, first = np.unique(points[~is_gap], return_index=True)
        order = np.concatenate([np.flatnonzero(~is_gap)[first], gaps])

        def form(reading: Reading) -> Form:
            if can_cast and reading.casts:
                return reading.as_cast(gaps)
            cells = reading.cells.iloc[order]
            array = cells.to_numpy() if isinstance(cells.dtype, np.dtype) else cells.array
            return Listed(reading.setting, array, len(values), None if are_codes else values)

        return CellCoder(dict(zip(self._rows, points.tolist(), strict=True))), (
            *map(form, readings),
        )


def has_twins(points: Floats) -> bool:
    known = points[~np.isnan(points)]
    return len(np.unique(known)) < len(known)


def apart(points: Floats) -> Floats:
    """Equal floats, moved apart by the least that floats can differ."""
    order = np.argsort(points, kind="stable")
    ordered = points[order].tolist()
    for i in range(1, len(ordered)):
        if ordered[i] <= ordered[i - 1]:
            ordered[i] = float(np.nextafter(ordered[i - 1], np.inf))
    return np.array(ordered)[np.argsort(order)]


def level_names(
    texts: Sequence[str], is_gap: Bools, trained: Sequence[str] = ()
) -> list[str | None]:
    """Each of a model's values, tidied for display unless two of them would then look alike."""
    known = set(trained)
    plain = [text if text in known else plain_name(text) for text in texts]
    sharing = Counter(name for name, absent in zip(plain, is_gap, strict=True) if not absent)
    names: list[str | None] = []
    taken = set()
    for text, name, absent in zip(texts, plain, is_gap, strict=True):
        if sharing[name] > 1 and text not in known:
            name = text if text == tidy(text) else repr(text)
        while name in taken:  # Such as 1 beside "1".
            name += "′"
        taken |= set() if absent else {name}
        names.append(None if absent else name)
    return names
