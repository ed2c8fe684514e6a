"""A model's input, surveyed so that its very cells can be restored from the float matrix.

Numbers and timestamps that a float holds exactly are cast back. Anything else is listed: each
different cell gets a float of its own, which is its number, its day or its level's position.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Floats
from auditor.config.data import Data
from auditor.data.dataset import ColumnRequest
from auditor.data.forms import Cast, Form, Listed, Moments
from auditor.data.readers.base import MOST_LABELS, Source
from auditor.data.readings import Reading, as_trained, readings_of_numbers, readings_of_text
from auditor.data.typing.cells import (
    Cell,
    different_cells,
    distinct,
    from_objects,
    is_temporal,
    tidy,
)
from auditor.data.typing.dates import Dates, stored_days
from auditor.data.typing.gaps import gap, kinds_of
from auditor.data.typing.infer import ColumnInference
from auditor.data.typing.labels import Levels, merge_notes, plain_name
from auditor.data.typing.numbers import Numbers, missing_codes
from auditor.errors import InputError
from auditor.labels import as_label, label_key
from auditor.schema.notes import Note

# Plain numbers with more spellings than this are not codes that a model could take as text.
MOST_SPELLINGS_OF_NUMBERS = 2_000
_LARGEST_EXACT = 2**53
_FROM_A_SHEET: Mapping[str, Callable[[str], Any]] = {
    "int": int,
    "float": float,
    "bool": "True".__eq__,
    "date": pd.Timestamp,
    "datetime": pd.Timestamp,
}


@dataclass(frozen=True)
class Coded:
    """Turns a listed column's cells into their floats."""

    points: Mapping[Cell, float]

    def __call__(self, cells: pa.Array) -> Floats:
        found, positions = different_cells(cells)
        return np.array([self.points.get(cell, np.nan) for cell in found])[positions]


class Settled(NamedTuple):
    convert: Callable[[pa.Array], Any]
    notes: list[Note]
    levels: tuple[str, ...] | None = None
    rows_of_level: Any = None
    is_date: bool = False
    forms: tuple[Form, ...] = ()


@dataclass
class _List:
    rows: Counter[Cell] = field(default_factory=Counter)
    examples: list[pa.Array] = field(default_factory=list)
    """One of each cell, in the order of `rows`."""

    def add(self, cells: pa.Array) -> None:
        found, positions = different_cells(cells)
        present, firsts, counts = np.unique(positions, return_index=True, return_counts=True)
        fresh = []
        for position, first, count in zip(present, firsts, counts.tolist(), strict=True):
            if found[position] not in self.rows:
                fresh.append(first)
            self.rows[found[position]] += count
        if fresh:
            self.examples.append(cells.take(fresh))


class Originals:
    """`list_all` is for a second look, once it is known that a cast will not do."""

    def __init__(
        self, wanted: ColumnRequest, source: Source, settings: Data, *, list_all: bool
    ) -> None:
        assert wanted.for_model is not None
        self._input, self._name, self._source = wanted.for_model, wanted.name, source
        self._declared = settings.type_of(wanted.name)
        self._stored = source.stored(wanted.name) if hasattr(source, "stored") else None
        self._is_sheet = getattr(source, "is_sheet", False)
        self._dtype: Any = None if self._stored is None else self._stored.dtype
        self._takes_floats = self._input.kind == "number" and self._declared is None
        self._is_typed = self._stored is not None and not self._is_sheet
        if isinstance(self._dtype, pd.CategoricalDtype) and wanted.kind == "either":
            wanted = replace(wanted, kind="label")
        tolerant = self._stored is not None or self._declared is not None
        self.inference = ColumnInference(wanted, source, settings, tolerant=tolerant)
        self._must_list = list_all or wanted.kind == "label"
        if self._declared:
            is_number = self._declared.type in ("integer", "number", "fraction")
            self._must_list |= not is_number
        elif self._is_typed and not self._takes_floats:
            is_dense = not isinstance(self._dtype, pd.SparseDtype)
            self._must_list |= not (self._dtype.kind in "iufM" and is_dense)
        skips = self._takes_floats or (self._is_typed and self._dtype.kind in "iufM")
        self._list = None if skips and not self._must_list else _List()
        self._is_exact = self._is_whole = True
        self._has_blanks = False

    def add(self, cells: pa.Array, first_row: int) -> tuple[pa.Array, pa.Array]:
        """The cells as inference keeps them, and as they are to be read again."""
        kept = self.inference.add(cells, first_row)
        is_plain = kept.type == pa.float64()
        if not self._takes_floats:
            self._look_at(cells, kept.to_numpy(zero_copy_only=False) if is_plain else None)
        many = MOST_SPELLINGS_OF_NUMBERS
        if self._list and is_plain and not self._must_list:
            fresh = len(cells) if pa.types.is_struct(cells.type) else len(distinct(cells)[0])
            if max(fresh, len(self._list.rows)) > many:
                self._list = None
        if self._list is None:
            return kept, kept
        self._list.add(cells)
        if len(self._list.rows) > MOST_LABELS:
            raise InputError(
                f"{self._source.name}: column {self._name!r} has over {MOST_LABELS:,} different "
                "values that are not plain numbers, which is the limit for a model's input. Store "
                "it as numbers, or as timestamps without a zone or nanoseconds."
            )
        return kept, kept if pa.types.is_dictionary(kept.type) and not self._is_typed else cells

    def _look_at(self, cells: pa.Array, values: Floats | None) -> None:
        if values is not None:
            known = values[~np.isnan(values)]
            self._has_blanks |= bool((kinds_of(values[np.isnan(values)]) == 0).any())
            self._is_whole &= bool((known == np.rint(known)).all() and np.isfinite(known).all())
            if self._is_whole and not pa.types.is_floating(cells.type):
                self._is_exact &= bool(np.abs(known).max(initial=0) < _LARGEST_EXACT)
        elif is_temporal(cells.type) and self._is_typed and self._list is None:
            restored = pa.array(Moments("date", self._dtype)(stored_days(cells)))
            self._is_exact &= restored.cast(cells.type).equals(cells) and not self.inference.missing
        else:
            self._has_blanks = True
            self._is_exact &= self._dtype is None or self._dtype.kind != "m"

    def needs_second_look(self) -> bool:
        if self._list is not None or self._takes_floats:
            return False
        unusual = self.inference.numbers.counts["adorned"] or not self._is_exact
        return bool(unusual) or self.inference.kind() == "label"

    def settle(self, in_table: Collection[str]) -> Settled:
        if self.inference.kind() == "label":
            return self._settle_listed(None, [])
        convert, notes = self.inference.settle(in_table)
        assert not isinstance(convert, Levels)
        if self._list is not None:
            return self._settle_listed(convert, notes)
        if isinstance(convert, Dates):
            return Settled(convert, notes, is_date=True, forms=(Moments("date", self._dtype),))
        if not (casts := self._casts()):
            raise InputError(
                f"{self._source.name}, column {self._name!r}: not every cell is integer, as "
                "`data.types` says."
            )
        return Settled(convert, notes, forms=casts)

    def _casts(self) -> tuple[Form, ...]:
        numbers = self.inference.numbers
        codes = missing_codes(self.inference.missing) if numbers.counts["declared"] else []
        has_blanks = self._has_blanks or self._takes_floats
        gaps = (np.nan if has_blanks or not codes else codes[0], *codes)
        if self._is_typed and self._dtype.kind in "iuf" and not self._declared:
            dtype = self._dtype
            is_numpy_integer = isinstance(dtype, np.dtype) and dtype.kind in "iu"
            if (has_blanks and is_numpy_integer) or (self._takes_floats and dtype != np.float32):
                dtype = np.dtype(np.float64)
            return (Cast("number", dtype, gaps),)
        return readings_of_numbers(
            gaps,
            self._declared,
            is_whole=self._is_whole and not self._takes_floats,
            has_blanks=has_blanks,
            is_percent="%" in numbers.units,
        )

    def _objects(self) -> list[Any]:
        """Each listed cell as the source holds it."""
        assert self._list is not None
        cells = list(self._list.rows)
        if self._stored is None:
            return [text or np.nan for _, text in cells]
        if self._is_sheet:
            values = [
                _FROM_A_SHEET.get(kind, str)(text) if text else np.nan for kind, text in cells
            ]
            return [int(v) if isinstance(v, float) and v.is_integer() else v for v in values]
        is_category = isinstance(self._dtype, pd.CategoricalDtype)
        held = self._dtype.categories if is_category else self._stored
        if (
            len(held)
            and (held.dtype == object or held.dtype.kind == "O")
            and not (isinstance(held.dtype, pd.StringDtype))
        ):
            # Arrow cannot hold every Python object, so these come from the user's own column.
            originals = list(held)
            found, positions = different_cells(from_objects(originals))
            by_cell = {found[at]: value for at, value in zip(positions, originals, strict=True)}
            return [by_cell.get(cell, cell[1] or None) for cell in cells]
        return [value for examples in self._list.examples for value in examples.to_pylist()]

    def _as_stored(self, objects: Sequence[Any]) -> Reading:
        dtype, cells = self._dtype, pd.Series(objects, dtype=object)
        if isinstance(dtype, pd.CategoricalDtype):
            later = cells[cells.notna() & ~cells.isin(dtype.categories)].unique().tolist()
            if later:  # Those that only a later file of a folder has.
                dtype = pd.CategoricalDtype([*dtype.categories, *later], dtype.ordered)
        elif isinstance(dtype, np.dtype) and dtype.kind in "iub" and cells.isna().any():
            dtype = object if dtype.kind == "b" else np.float64
        return Reading("text", cells.astype(dtype))

    def _settle_listed(self, convert: Numbers | Dates | None, notes: list[Note]) -> Settled:
        assert self._list is not None
        cells, rows = list(self._list.rows), np.array(list(self._list.rows.values()))
        texts, objects = [text for _, text in cells], self._objects()
        parsed = np.concatenate([*map(convert, self._list.examples)]) if convert else None
        declared = {label_key(marker) for marker in self.inference.missing}
        is_declared = np.array([bool(declared) and label_key(text) in declared for text in texts])
        is_gap = is_declared | [not tidy(text) for text in texts]
        is_gap |= pd.isna(pd.Series(objects, dtype=object)).to_numpy()
        if self._is_typed and not self._declared:
            readings = [self._as_stored(objects)]
        else:
            readings = readings_of_text(
                pd.Series(objects, dtype=object),
                is_declared,
                self._declared,
                parsed,
                is_date=isinstance(convert, Dates),
                is_percent="%" in self.inference.numbers.units,
                is_sheet=self._is_sheet,
                where=f"{self._source.name}, column {self._name!r}",
            )
        names, levels, rows_of_level = None, None, None
        if self._input.levels is not None:
            as_read = readings[0].cells if self._is_typed or self._declared else objects
            is_open = not (self._is_typed or self._declared)
            names, respelt = as_trained(list(as_read), self._input, is_declared, is_open=is_open)
            is_gap |= [name is None for name in names]
            readings = [Reading("text", pd.Series(pd.Categorical(names)))]
            counts = {text: int(count) for text, count in zip(texts, rows, strict=True)}
            notes = merge_notes(self._name, defaultdict(int, counts), respelt, to_model=True)
        elif self._input.kind == "label":
            readings = [each._replace(cells=each.cells.astype("category")) for each in readings]
        if parsed is None:
            shown = _level_names(texts, names, is_gap, self._input.levels or ())
            levels = tuple(sorted({name for name in shown if name is not None}))
            points = pd.Index(levels, dtype=object).get_indexer(shown).astype(np.float64)
            rows_of_level = np.bincount(points[~is_gap].astype(int), rows[~is_gap], len(levels))
            if is_declared.any():
                notes.append(Note("declared_missing", self._name, int(rows[is_declared].sum())))
        else:
            is_gap, points = np.isnan(parsed), parsed.copy()
            casts = [each for each in readings if each.casts and self._is_exact]
            if len(np.unique(points[~is_gap])) < (~is_gap).sum():
                # `10` beside `10.0`: as numbers they are one, and nothing must move them apart.
                readings = casts if readings[0].casts and casts else readings
                if not (readings[0].casts and casts):
                    points[~is_gap] = _apart(points[~is_gap])
        gaps = np.flatnonzero(is_gap)[np.argsort(-rows[is_gap], kind="stable")]
        points[gaps] = [gap(kind) for kind in range(len(gaps))]
        values, first = np.unique(points[~is_gap], return_index=True)
        order = np.concatenate([np.flatnonzero(~is_gap)[first], gaps])
        is_moved = parsed is not None and bool((points != parsed)[~is_gap].any())
        forms = tuple(
            each.as_cast(gaps)
            if each.casts and parsed is not None and self._is_exact and not is_moved
            else Listed(
                each.setting,
                _array(each.cells.iloc[order]),
                len(values),
                values if convert else None,
            )
            for each in readings
        )
        coded = Coded(dict(zip(cells, points.tolist(), strict=True)))
        return Settled(coded, notes, levels, rows_of_level, isinstance(convert, Dates), forms)


def _array(cells: pd.Series) -> Any:
    return cells.to_numpy() if isinstance(cells.dtype, np.dtype) else cells.array


def _apart(points: Floats) -> Floats:
    """Equal floats, moved apart by the least that floats can differ."""
    order = np.argsort(points, kind="stable")
    ordered = points[order].tolist()
    for i in range(1, len(ordered)):
        if ordered[i] <= ordered[i - 1]:
            ordered[i] = float(np.nextafter(ordered[i - 1], np.inf))
    return np.array(ordered)[np.argsort(order)]


def _level_names(
    texts: Sequence[str], given: Sequence[str | None] | None, is_gap: Any, trained: Sequence[str]
) -> list[str | None]:
    """Tidied for display, unless that would give two of the model's values one name."""
    known = set(trained)
    values = [None if is_gap[i] else (given[i] if given else i) for i in range(len(texts))]
    spelling = {v: as_label(v) if given else texts[v] for v in values if v is not None}  # type: ignore[index]
    plain = {v: text if text in known else plain_name(text) for v, text in spelling.items()}
    sharing, names, taken = Counter(plain.values()), {}, set()
    for value, text in spelling.items():
        name = plain[value] if sharing[plain[value]] == 1 or text in known else text
        name = repr(name) if name != tidy(name) and name not in known else name
        while name in taken:
            name += "′"
        names[value] = name
        taken.add(name)
    return [None if value is None else names[value] for value in values]
