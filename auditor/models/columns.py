"""Gives a model its columns by its own names and in its order, and labels as it holds them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from auditor.data.dataset import ModelInput
from auditor.labels import as_label


@dataclass(frozen=True)
class Column:
    """One column of the table that a model was trained on."""

    name: Hashable
    kind: Literal["number", "label", "either"]
    """`either` where the model does not tell: it is then given the table's own cells."""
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
        if self.kind != "label" or self.trained is None:
            return ModelInput(str(self.name), self.kind)
        levels = tuple(as_label(value) for value in self.trained)
        return ModelInput(str(self.name), self.kind, levels, self._levels_are_numbers)

    @property
    def _levels_are_numbers(self) -> bool:
        return all(isinstance(value, int | float) for value in self.trained or ())

    def positions(self, levels: Sequence[str]) -> list[int | None]:
        """Where each of the data's levels stands in `trained`."""
        known = {as_label(value): i for i, value in enumerate(self.trained or ())}
        return [known.get(level) for level in levels]

    def values(self, levels: Sequence[str]) -> list[Any]:
        """What the model is given for each of the data's levels."""
        trained = self.trained or ()
        unseen: Sequence[Any] = levels
        if self._levels_are_numbers:
            # Among numbers, an unseen level has to be a number too. Which one does not matter.
            unseen = [max(trained, default=0) + 2] * len(levels)
        return [
            unseen[i] if position is None else trained[position]
            for i, position in enumerate(self.positions(levels))
        ]


def plain_values(levels: Iterable[Any]) -> tuple[Any, ...]:
    """Python's own types in place of numpy's, as `Column.trained` holds them."""
    return tuple(level.item() if isinstance(level, np.generic) else level for level in levels)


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
            return pd.Series([*values, np.nan]).array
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
        self._header = pd.Index([column.name for column in columns])
        self._may_be_one_block = all(c.used and not (named and c.kind == "label") for c in columns)
        self._lookups: dict[int, _Lookup] = {}

    def __call__(self, frame: pd.DataFrame, names: Sequence[str]) -> Any:
        """A frame, or an array for a model without names. `names` are the frame's for `used`."""
        if self._may_be_one_block:
            chosen = frame if frame.columns.tolist() == list(names) else frame[list(names)]
            if all(dtype == np.float64 for dtype in chosen.dtypes):
                block = chosen.to_numpy()
                return (
                    pd.DataFrame(block, columns=self._header, copy=False) if self._named else block
                )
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
        column = self._columns[position]
        if column.kind != "label":
            return (
                values.to_numpy() if values.dtype == np.float64 else values.reset_index(drop=True)
            )
        values = values.astype("category").reset_index(drop=True)
        if column.trained is None:
            return values
        categories = values.array.categories
        lookup = self._lookups.get(position)
        if lookup is None or not lookup.categories.equals(categories):
            lookup = self._lookups[position] = _Lookup(column, categories)
        return lookup(values.array.codes)
