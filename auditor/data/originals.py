"""A model's input, surveyed so that its very cells can be restored from the float matrix.

Numbers and timestamps that a float holds exactly are cast back. Anything else is listed.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Bools, Floats
from auditor.config.data import Data
from auditor.data.dataset import ColumnRequest
from auditor.data.forms import AS_STORED, Cast, Form, Moments
from auditor.data.listing import CellList, apart, has_twins, level_names
from auditor.data.readers.base import MOST_LABELS, Source
from auditor.data.readers.statistical import CODES_OF_LABELS
from auditor.data.readings import Reading, TextColumn, as_trained, readings_of_numbers
from auditor.data.typing.cells import distinct, is_temporal, is_text, tidy
from auditor.data.typing.dates import Dates
from auditor.data.typing.gaps import kinds_of
from auditor.data.typing.infer import ColumnInference
from auditor.data.typing.labels import Levels, merge_notes
from auditor.data.typing.numbers import MOST_CODES, Numbers, missing_codes
from auditor.errors import InputError
from auditor.labels import label_key
from auditor.schema.notes import Note

# Plain numbers with more spellings than this are not codes that a model could take as text.
MOST_SPELLINGS_OF_NUMBERS = 2_000
_LARGEST_EXACT = 2**53


class Settled(NamedTuple):
    convert: Callable[[pa.Array], Any]
    notes: list[Note]
    levels: tuple[str, ...] | None = None
    rows_of_level: Any = None
    is_date: bool = False
    forms: tuple[Form, ...] = ()


class Originals:
    """`list_all` is for a second look, once it is known that a cast will not do."""

    def __init__(
        self, wanted: ColumnRequest, source: Source, settings: Data, *, list_all: bool
    ) -> None:
        assert wanted.for_model is not None
        self._input, self._name = wanted.for_model, wanted.name
        self._where = f"{source.name}, column {wanted.name!r}"
        self._declared = settings.type_of(wanted.name)
        self._stored = source.stored(wanted.name)
        self._codes: Mapping[str, float] | None = None
        takes_codes = self._input.kind == "number" or self._input.levels_are_numbers
        if takes_codes and self._stored is not None and CODES_OF_LABELS in self._stored.attrs:
            self._codes, self._stored = self._stored.attrs[CODES_OF_LABELS], pd.Series(dtype=float)
        self._dtype: Any = None if self._stored is None else self._stored.dtype
        self._is_sheet, self._comes_in_parts = False, source.is_parquet or not source.fits_in_memory
        self._takes_floats = self._input.kind == "number" and self._declared is None
        if isinstance(self._dtype, pd.CategoricalDtype) and wanted.kind == "either":
            wanted = replace(wanted, kind="label")
        tolerant = self._stored is not None or self._declared is not None
        self.inference = ColumnInference(wanted, source, settings, tolerant=tolerant)
        self._list_all = list_all or wanted.kind == "label"
        skips = self._takes_floats or self._has_plain_type
        self._list = None if skips and not self._must_list else CellList()
        self._is_exact = self._is_whole = True
        self._has_blanks = False

    @property
    def _is_typed(self) -> bool:
        """Whether the source says what the model is given."""
        return self._stored is not None and not (self._is_sheet or self._declared)

    @property
    def _has_plain_type(self) -> bool:
        is_sparse = isinstance(self._dtype, pd.SparseDtype)
        return self._is_typed and self._dtype.kind in "iufM" and not is_sparse

    @property
    def _must_list(self) -> bool:
        if self._declared:
            return self._list_all or self._declared.type not in ("integer", "number", "fraction")
        is_odd = self._is_typed and not (self._has_plain_type or self._takes_floats)
        return self._list_all or is_odd

    def add(self, cells: pa.Array, first_row: int) -> tuple[pa.Array, pa.Array]:
        """The cells as inference keeps them, and as they are to be read again."""
        if self._stored is not None and self._stored.empty and self._dtype == np.object_:
            # In a sheet each cell has a type, and the column has none.
            self._is_sheet |= pa.types.is_struct(cells.type) or pa.types.is_floating(cells.type)
        if self._codes:
            cells = pa.array(cells.to_pandas().map(self._codes), pa.float64(), from_pandas=True)
        if self._is_typed and self._comes_in_parts and cells.null_count < len(cells):
            self._widen(cells.type)
        kept = self.inference.add(cells, first_row)
        is_plain = kept.type == pa.float64()
        if not self._takes_floats:
            self._look_at(cells, kept.to_numpy(zero_copy_only=False) if is_plain else None)
        if self._list is not None and is_plain and not self._must_list:
            fresh = len(distinct(cells if is_text(cells.type) else kept)[0])
            if max(fresh, len(self._list)) > MOST_SPELLINGS_OF_NUMBERS:
                self._list = None
        if self._list is None:
            return kept, kept
        is_compact = is_text(cells.type) and pa.types.is_dictionary(kept.type)
        self._list.add(kept if is_compact else cells)
        if len(self._list) > MOST_LABELS:
            raise InputError(
                f"{self._where}: has over {MOST_LABELS:,} different values that are not plain "
                "numbers, which is the limit for a model's input. Store it as numbers, or as "
                "timestamps without a zone or nanoseconds."
            )
        return kept, kept if is_compact else cells

    def _widen(self, kind: pa.DataType) -> None:
        """A source tells the type of its first rows or file. Later ones may need a wider one."""
        own = getattr(self._dtype, "numpy_dtype", self._dtype)
        is_number = pa.types.is_integer(kind) or pa.types.is_floating(kind)
        if isinstance(self._dtype, pd.StringDtype):
            fits = is_text(getattr(kind, "value_type", kind)) or pa.types.is_string_view(kind)
        elif isinstance(own, np.dtype) and own.kind in "iufb" and not self._takes_floats:
            fits = pa.types.is_boolean(kind) if own.kind == "b" else is_number
        else:
            fits = True
        if not fits:
            raise InputError(
                f"{self._where}: is stored as one type in some rows and as another in others. "
                "Store it in one way, or say under `data.types` how the model takes it."
            )
        if is_number and isinstance(own, np.dtype) and own.kind in "iuf":
            wider = np.result_type(own, kind.to_pandas_dtype())
            self._dtype = self._dtype if wider == own else wider

    def _look_at(self, cells: pa.Array, values: Floats | None) -> None:
        if values is not None:
            is_gap = np.isnan(values)
            known = values[~is_gap]
            self._has_blanks |= bool((kinds_of(values[is_gap]) == 0).any())
            self._is_whole &= bool((known == np.rint(known)).all() and np.isfinite(known).all())
            if self._is_whole and not pa.types.is_floating(cells.type):
                self._is_exact &= bool(np.abs(known).max(initial=0) < _LARGEST_EXACT)
        elif is_temporal(cells.type) and self._list is None:
            days = Dates("dmy", 0, self.inference.missing)(cells)
            self._is_exact &= Moments(AS_STORED, self._dtype).restores(days, cells)
        else:
            self._has_blanks |= bool(cells.null_count) or not pa.types.is_integer(cells.type)

    def needs_second_look(self) -> bool:
        if self._list is not None or self._takes_floats:
            return False
        unusual = self.inference.numbers.counts["adorned"] or not self._is_exact
        return bool(unusual) or self.inference.kind() == "label"

    def settle(self, in_table: Collection[str]) -> Settled:
        if self.inference.kind() == "label":
            assert self._list is not None
            return self._as_labels(self._list, None)
        convert, notes = self.inference.settle(in_table)
        assert not isinstance(convert, Levels)
        if self._list is not None:
            return self._as_quantities(self._list, convert, notes)
        if isinstance(convert, Dates):
            return Settled(convert, notes, is_date=True, forms=(Moments(AS_STORED, self._dtype),))
        return Settled(convert, notes, forms=self._casts())

    def _casts(self) -> tuple[Form, ...]:
        numbers = self.inference.numbers
        codes = missing_codes(self.inference.missing) if numbers.counts["declared"] else []
        has_blanks = self._has_blanks or self._takes_floats
        gaps = (np.nan if has_blanks or not codes else codes[0], *codes)
        if self._has_plain_type:
            dtype = self._dtype
            is_numpy_integer = isinstance(dtype, np.dtype) and dtype.kind in "iu"
            if (has_blanks and is_numpy_integer) or (self._takes_floats and dtype != np.float32):
                dtype = np.dtype(np.float64)
            return (Cast(AS_STORED, dtype, gaps),)
        if self._declared and self._declared.type == "integer" and not self._is_whole:
            raise InputError(f"{self._where}: not every cell is integer, as `data.types` says.")
        forms = readings_of_numbers(
            gaps,
            self._declared,
            is_whole=self._is_whole and not self._takes_floats,
            has_blanks=has_blanks,
            is_percent="%" in numbers.units,
        )
        is_stored = self._stored is not None and "%" not in numbers.units
        return (replace(forms[0], setting=AS_STORED), *forms[1:]) if is_stored else forms

    def _listed_as_missing(self, cells: CellList) -> Bools:
        markers = {label_key(marker) for marker in self.inference.missing}
        return np.array([bool(markers) and label_key(text) in markers for text in cells.texts])

    def _readings(self, cells: CellList, parsed: Floats | None) -> list[Reading]:
        if self._stored is not None and self._is_typed:
            return [Reading(AS_STORED, cells.as_stored(self._stored, self._dtype))]
        column = TextColumn(
            cells.as_written(),
            self._listed_as_missing(cells),
            parsed,
            is_date=self.inference.kind() == "date",
            is_percent="%" in self.inference.numbers.units,
        )
        if self._declared:
            return [column.as_declared(self._declared, self._where)]
        if not self._is_sheet:
            return column.readings()
        own = pd.Series(cells.as_in_a_sheet().tolist())
        is_number = own.dtype.kind in "if" and parsed is not None
        return column.readings(Reading(AS_STORED, own, 1 if is_number else None))

    def _as_quantities(
        self, cells: CellList, convert: Numbers | Dates, notes: list[Note]
    ) -> Settled:
        points, is_date = cells.parsed(convert), isinstance(convert, Dates)
        can_cast, twins = self._is_exact, has_twins(points)
        if twins and can_cast and len(cells) <= MOST_CODES and not is_date:
            return self._as_labels(cells, points)  # `10` beside `10.0` may be two codes.
        readings = self._readings(cells, points)
        if twins and can_cast and readings[0].casts:
            readings = [reading for reading in readings if reading.casts]
        elif twins:
            points, can_cast = apart(points), False
        coded, forms = cells.coded(points, readings, are_codes=False, can_cast=can_cast)
        return Settled(coded, notes, is_date=is_date, forms=forms)

    def _as_labels(self, cells: CellList, parsed: Floats | None) -> Settled:
        texts, rows, is_listed = cells.texts, cells.rows, self._listed_as_missing(cells)
        is_gap = is_listed | [not tidy(text) for text in texts]
        notes: list[Note] = []
        if self._input.levels is None:
            readings = self._readings(cells, parsed)
            if self._input.kind == "label":
                readings = [each._replace(cells=each.cells.astype("category")) for each in readings]
            names = level_names(texts, is_gap)
        else:
            labels, notes = self._trained_labels(cells, is_listed)
            readings = [Reading(AS_STORED, pd.Series(pd.Categorical(labels)))]
            is_gap |= [label is None for label in labels]
            different = sorted({label or "" for label in np.array(labels, object)[~is_gap]})
            shown = level_names(different, np.zeros(len(different), bool), self._input.levels)
            name_of = dict(zip(different, shown, strict=True))
            names = [None if is_gap[i] else name_of[label or ""] for i, label in enumerate(labels)]
        if is_listed.any():
            notes.append(Note("declared_missing", self._name, int(rows[is_listed].sum())))
        levels = tuple(sorted({name for name in names if name is not None}))
        codes = pd.Index(levels, dtype=object).get_indexer(names)
        points = np.where(is_gap, np.nan, codes)
        coded, forms = cells.coded(points, readings, are_codes=True, can_cast=False)
        rows_of_level = np.bincount(codes[~is_gap], rows[~is_gap], len(levels))
        return Settled(coded, notes, levels, rows_of_level, forms=forms)

    def _trained_labels(
        self, cells: CellList, is_listed: Bools
    ) -> tuple[list[str | None], list[Note]]:
        is_open = not (self._is_typed or self._declared)
        values = cells.as_written() if is_open else self._readings(cells, None)[0].cells
        labels, respelt = as_trained(list(values), self._input, is_listed, is_open=is_open)
        counts: Counter[str] = Counter()
        for text, rows in zip(cells.texts, cells.rows.tolist(), strict=True):
            counts[text] += rows
        return labels, merge_notes(self._name, counts, respelt, to_model=True)
