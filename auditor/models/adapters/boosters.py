"""What the boosting libraries share: settings of training that their files do not store."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from auditor.arrays import Bools, Floats, Ints
from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, Contributions, Unstored
from auditor.models.adapters.cover import Trees, misreading
from auditor.models.columns import Column, Feed


class BoosterAdapter(Adapter):
    missing: float = np.nan
    """The number that the model itself is known to take for missing."""

    @abstractmethod
    def scores(self, x: Any, offset: Floats | None = None) -> Any:
        """`offset` is added to the trees' sum, as it was in training."""

    @abstractmethod
    def first_trees(self) -> Trees | None:
        """None for a model that has no trees."""

    def fed(
        self, columns: list[Column], unstored: Unstored, where: str, *, named: bool
    ) -> tuple[Adapter, Feed]:
        adapter = AsTrained(self, columns, unstored, where, named=named)
        # A matrix of codes is the quickest input. CatBoost alone needs the labels themselves.
        columns = [replace(x, form="code") if x.trained else x for x in columns]
        if unstored.offset and unstored.offset not in (column.name for column in columns):
            columns.append(Column(unstored.offset, "number"))
        as_frame = any(column.form == "category" for column in columns)
        return adapter, Feed(columns, named=as_frame)

    def shows_an_offset(self) -> bool:
        """Whether its first trees show that training started from an offset."""
        return False

    def margin_without_offset(self) -> float:
        """The part of SHAP's baseline that the library leaves out when it is given an offset."""
        return 0.0


class AsTrained(Adapter):
    """A booster that takes the table's own columns, with what its file leaves out put back."""

    def __init__(
        self,
        booster: BoosterAdapter,
        columns: Sequence[Column],
        unstored: Unstored,
        where: str,
        *,
        named: bool,
    ) -> None:
        """An offset that is none of the booster's columns comes after them."""
        names = [str(column.name) for column in columns]
        self._labels = np.array([column.kind == "label" for column in columns])
        self._booster, self._names, self._where = booster, names, where
        self.gives, self.classes, self.cut = booster.gives, booster.classes, booster.cut
        self._missing, self._named = unstored.missing, named
        offset = unstored.offset
        if unstored.missing is None and np.isnan(booster.missing):
            self.assumed += ("missing",)
        if offset is None:
            self.assumed += ("offset",)
        self._offset = [*self._names, offset].index(offset) if offset else None
        if offset and len(self.classes) > 2:
            raise InputError(
                f"{where}: `model.offset` is one column, and the model has several classes. Score "
                "it in a `model.function`."
            )
        if offset is None and booster.shows_an_offset():
            raise InputError(
                f"{where}: the first trees show that the model was trained with an offset (a base "
                "margin or initial score), which it does not store. Name the column that holds it, "
                "on the scale of the margin, as `model.offset`. To audit the trees alone, set "
                "`model.offset: none`."
            )

    def prepare(self, x: Any) -> tuple[Any, Floats | None]:
        cells = x.iloc if isinstance(x, pd.DataFrame) else x
        offset = None if self._offset is None else np.asarray(cells[:, self._offset], np.float64)
        if x.shape[1] > len(self._names):
            x = cells[:, :-1]
        if isinstance(x, pd.DataFrame) and not self._named:
            x = x.set_axis(range(x.shape[1]), axis=1)
        if self._missing is not None and not np.isnan(self._missing):
            x = blanked(x, self._missing, self._labels)
        return x, offset

    def scores(self, x: Any) -> Any:
        if x[1] is not None and not np.isfinite(x[1]).all():
            raise InputError(f"{self._where}: `model.offset` is blank or infinite in some rows.")
        return self._booster.scores(*x)

    def choose(self, x: Any, scores: Any) -> Ints:
        return self._booster.choose(x[0], scores)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        found = self._booster.explain(x[0], background[0])
        if found is None or self._offset is None:
            return found
        added = int(self._offset == len(self._names))
        values = np.pad(found.values, [(0, 0), (0, 0), (0, added)])
        centre = background[1].mean()
        values[:, -1, self._offset] += x[1] - centre
        baseline = found.baseline + centre - self._booster.margin_without_offset()
        return Contributions(found.method, found.units, baseline, values, found.steps_a_row)

    def check_reading(self, x: Any) -> None:
        trees = self._booster.first_trees()
        if trees is None:
            return
        unstated = "missing" in self.assumed
        rows = self.prepare(x)[0]
        problem = misreading(
            trees, rows, self._names, self._labels, codes=unstated, order=not self._named
        )
        if problem:
            raise InputError(f"{self._where}: {problem}")


def blanked(x: Any, code: float, labels: Bools) -> Any:
    """The boosters compare in single precision. A label's position is not a number of the table."""
    if not isinstance(x, pd.DataFrame):
        return np.where((x.astype(np.float32) == np.float32(code)) & ~labels, np.nan, x)
    x, numeric = x.copy(), np.flatnonzero(~labels)
    x.isetitem(list(numeric), blanked(x.iloc[:, numeric].to_numpy(float), code, labels[numeric]))
    return x
