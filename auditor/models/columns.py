"""Gives a model each column as it was trained on it: same name, order, values and type."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from auditor.labels import as_label, label_key
from auditor.models.base import ModelInput

_TRUTHS = {"false": False, "true": True}


@dataclass(frozen=True)
class Column:
    """One column of the table that a model was trained on."""

    name: Hashable
    kind: Literal["number", "label", "either"]
    trained: tuple[Any, ...] | None = None
    """Its levels as the model holds them (text, numbers or booleans), in the model's order."""
    form: Literal["value", "text", "category", "code"] = "value"
    """A label goes in as a numpy value, in pandas' string or category type, or as its position."""
    missing: Any = np.nan
    """What stood for a missing label in training."""
    refuses_unseen: bool = False
    """For XGBoost, which raises on some unseen levels and takes others for their neighbours."""
    used: bool = True
    """False for a column that the model drops, which is then not asked of the table."""

    def as_input(self) -> ModelInput:
        leading = self.kind == "label" and self.trained is not None
        levels = tuple(as_label(value) for value in self.trained or ()) if leading else None
        return ModelInput(str(self.name), self.kind, levels)

    def positions(self, levels: Sequence[str]) -> list[int | None]:
        """Where each of the data's levels stands in `trained`."""
        trained = self.trained or ()
        exact = {as_label(value): i for i, value in enumerate(trained)}
        numbers = {float(v): i for i, v in enumerate(trained) if isinstance(v, int | float)}
        alike: dict[str, int | None] = {}
        for label, i in exact.items():
            key = label_key(label)
            alike[key] = None if key in alike else i
        return [
            exact[level]
            if level in exact
            else alike.get(label_key(level), numbers.get(_as_number(level)))
            for level in levels
        ]

    def values(self, levels: Sequence[str]) -> list[Any]:
        """What the model is given for each of the data's levels."""
        if self.trained is None:
            if self.kind == "either" and all(level.casefold() in _TRUTHS for level in levels):
                return [_TRUTHS[level.casefold()] for level in levels]
            return list(levels)
        unseen: Sequence[Any] = levels
        if all(isinstance(value, int | float) for value in self.trained):
            # Among numbers, an unseen level has to be a number too. Which one does not matter.
            unseen = [max(self.trained, default=0) + 2] * len(levels)
        return [
            unseen[i] if position is None else self.trained[position]
            for i, position in enumerate(self.positions(levels))
        ]


def plain_values(levels: Iterable[Any]) -> tuple[Any, ...]:
    """Python's own types in place of numpy's, as `Column.trained` holds them."""
    return tuple(level.item() if isinstance(level, np.generic) else level for level in levels)


def _as_number(level: str) -> float:
    try:
        return float(_TRUTHS.get(level.casefold(), level))
    except ValueError:
        return np.nan


class _Lookup:
    """A column's levels, translated once, so that its rows only need to be gathered.

    The last entry is for a missing value, whose code is -1.
    """

    def __init__(self, column: Column, categories: pd.Index) -> None:
        self.categories = categories
        levels = [as_label(level) for level in categories]
        positions = column.positions(levels)
        self._refused = [
            i for i, at in enumerate(positions) if column.refuses_unseen and at is None
        ]
        self._table: Any
        self._is_text = False
        if column.form == "code":
            self._table = np.array([*positions, None], np.float64)
        elif column.kind == "number":
            self._table = np.array([*(_TRUTHS.get(x.casefold(), x) for x in levels), None], float)
        else:
            values = column.values(levels)
            self._is_text = all(isinstance(value, str) for value in values)
            self._table = self._in_form(column, values)

    def _in_form(self, column: Column, values: list[Any]) -> Any:
        if column.form == "category":
            # XGBoost objects to an unseen category even when no row holds it.
            added = () if column.refuses_unseen else values
            categories = pd.Index(dict.fromkeys([*(column.trained or ()), *added]))
            return pd.Categorical.from_codes([*categories.get_indexer(values), -1], categories)
        if column.form == "text" and self._is_text:
            return pd.array([*values, None], dtype="str")
        return np.array([*values, column.missing], object)

    def __call__(self, codes: Any) -> Any:
        if self._refused and np.isin(codes, self._refused).any():
            raise ValueError("a level that the model was not trained on")
        values = self._table.take(codes)
        if values.dtype != object:
            return values
        # Left to itself pandas would convert text, which scikit-learn then converts back.
        column = pd.Series(values, dtype=object, copy=False)
        # Booleans and whole numbers get their own type, unless a missing value is among them.
        return column if self._is_text else column.infer_objects()


class Feed:
    """Turns the audit's frames into what one model takes."""

    def __init__(self, columns: Sequence[Column], *, named: bool) -> None:
        self.used = [column for column in columns if column.used]
        self._columns = columns
        self._named = named
        self._lookups: dict[int, _Lookup] = {}

    def __call__(self, frame: pd.DataFrame, names: Sequence[str]) -> Any:
        """A frame, or an array for a model without names. `names` are the frame's for `used`."""
        if not self._named and len(self.used) == len(self._columns):
            chosen = frame if list(frame.columns) == list(names) else frame[list(names)]
            if all(dtype == np.float64 for dtype in chosen.dtypes):
                return chosen.to_numpy()
        remaining = iter(names)
        fed = {
            column.name: self._translate(position, frame[next(remaining)])
            if column.used
            else np.full(len(frame), column.trained[0] if column.trained else 1.0)
            for position, column in enumerate(self._columns)
        }
        table = pd.DataFrame(fed, copy=False)
        return table if self._named else table.to_numpy()

    def _translate(self, position: int, values: pd.Series) -> Any:
        if not isinstance(values.dtype, pd.CategoricalDtype):
            if self._columns[position].kind != "label":
                return values.to_numpy()
            values = values.astype("category")
        categories = values.array.categories
        lookup = self._lookups.get(position)
        if lookup is None or not lookup.categories.equals(categories):
            lookup = self._lookups[position] = _Lookup(self._columns[position], categories)
        return lookup(values.array.codes)
