"""Any object with `predict_proba` that does not list its classes."""

from typing import Any

import numpy as np
import pandas as pd

from auditor.arrays import Bools, Ints
from auditor.errors import InputError
from auditor.labels import OTHER, label_key
from auditor.models.adapters.base import Adapter, by_class, class_labels
from auditor.models.base import ModelSettings

_TRUTHS = {"false": "0", "true": "1"}


def _key(label: str) -> str:
    return _TRUTHS.get(label_key(label), label_key(label))


class ProbabilitiesAdapter(Adapter):
    """Its classes are the favourable ones, after one for all the others.

    A class's column is the one of that name, or else the one that is higher where `predict` gives
    that class. Failing both, a whole number is a position.
    """

    def __init__(self, model: Any, settings: ModelSettings) -> None:
        self._model, self._where = model, settings.where
        self._wanted = [_key(label) for label in settings.favourable or ()]
        self._columns: list[int] | None = None
        self.gives = "number"
        if settings.favourable:
            self.gives, self.classes = "probabilities", (OTHER, *settings.favourable)

    def scores(self, x: Any) -> Any:
        table = self._table(x)
        if self.gives == "number":
            return table.to_numpy()[:, 1:]
        if self._columns is None:
            predicted = self._predicted(x)
            self._columns = [self._column(label, table, predicted) for label in self._wanted]
        wanted = table.to_numpy()[:, self._columns]
        return np.column_stack([1 - wanted.sum(axis=1), wanted])

    def choose(self, x: Any, scores: Any) -> Ints:
        predicted = self._predicted(x)
        if predicted is None:
            likeliest = self._table(x).to_numpy().argmax(axis=1)
            return pd.Index(self._columns).get_indexer(likeliest) + 1
        return pd.Index(self._wanted).get_indexer(predicted) + 1

    def _table(self, x: Any) -> pd.DataFrame:
        found = self._model.predict_proba(x.copy())
        if np.size(found) == len(x):
            return pd.DataFrame(by_class(np.ravel(found)))
        return pd.DataFrame(found)

    def _predicted(self, x: Any) -> Any:
        """None where `predict` is absent, or gives probabilities too."""
        if not hasattr(self._model, "predict"):
            return None
        codes, distinct = pd.factorize(np.ravel(self._model.predict(x.copy())))
        if len(codes) != len(x) or (distinct.dtype.kind == "f" and (distinct % 1).any()):
            return None
        return np.array([_key(label) for label in class_labels(distinct)])[codes]

    def _column(self, label: str, table: pd.DataFrame, predicted: Any) -> int:
        names = [_key(name) for name in class_labels(table.columns)]
        is_named = not isinstance(table.columns, pd.RangeIndex)
        if predicted is not None and not (is_named and label in names):
            chosen: Bools = predicted == label
            if chosen.any() and not chosen.all():
                return int((table[chosen].mean() - table[~chosen].mean()).argmax())
            names = names if set(predicted) <= set(names) else []
        if label not in names:
            raise InputError(
                f"{self._where}: nothing tells which column of `predict_proba` is the class "
                f"{label!r}. Check `model.favourable`, or give the model a `classes_` list."
            )
        return names.index(label)
