"""A Python function, or any object with `predict`, which tells nothing until it is called."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from auditor.errors import InputError
from auditor.labels import find_label, label_key
from auditor.models.adapters.base import class_labels
from auditor.models.base import ModelSettings, Prediction
from auditor.models.columns import Feed
from auditor.models.wrapper import (
    FedModel,
    as_probability,
    check_threshold,
    describe_number,
    find_favoured,
)
from auditor.schema.model import Description

# So many scores that are all 0 or 1 are labels.
_ENOUGH_TO_TELL = 30
_ASK_FOR_DIRECTION = (
    "the function returns numbers, and nothing says which way is good for the person. Add "
    "`model.better: higher` or `lower`; for the probability of the favourable class, "
    "`model.favourable: 1`. If they are more than two classes, return them as text."
)


class FunctionModel(FedModel):
    """With `better` it gives a number; with `favourable` alone, labels or probabilities."""

    def __init__(
        self,
        function: Callable[[Any], Any],
        feed: Feed,
        settings: ModelSettings,
        about: Description,
    ) -> None:
        super().__init__(feed, settings)
        self._function = function
        self._first_call = True
        if settings.better is not None:
            self.description = describe_number(about, settings)
        elif settings.favourable:
            check_threshold(settings, "probabilities")
            rule: Any = "own" if settings.threshold is None else "threshold"
            self.description = replace(
                about, favourable=settings.favourable, rule=rule, threshold=settings.threshold
            )
        else:
            self._refuse(
                "nothing says what the function's result means. Add `model.better: higher` or "
                "`lower` for a number, or `model.favourable` for a label."
            )

    def predict(self, frame: pd.DataFrame) -> Prediction:
        result = self._in_row_order(self._call(self._on_a_copy, frame), frame)
        if isinstance(result, pd.DataFrame):
            score, own = self._from_columns(result)
        elif result.isna().any():
            score, own = np.where(result.isna(), np.nan, 0), None
        elif self._settings.better is not None:
            score, own = self._from_numbers(result), None
        elif result.dtype.kind == "f" and self._are_probabilities(result.to_numpy()):
            score, own = self._from_probabilities(result.to_numpy())
        else:
            score, own = self._from_labels(result)
        self._first_call = False
        return self._decide(score, frame, own)

    def _on_a_copy(self, frame: pd.DataFrame) -> Any:
        """A function may write to its argument."""
        return self._function(frame.copy())

    def _refuse(self, problem: str) -> NoReturn:
        raise InputError(f"{self._settings.where}: {problem}")

    def _in_row_order(self, result: Any, frame: pd.DataFrame) -> pd.Series | pd.DataFrame:
        if not isinstance(result, pd.Series | pd.DataFrame):
            result = np.asarray(result, object if isinstance(result, list | tuple) else None)
        if result.ndim not in (1, 2) or len(result) != len(frame) or not result.size:
            self._refuse(
                f"the function was given {len(frame):,} rows and did not return one result for "
                "each. It must take a DataFrame and return an array or Series of the same length."
            )
        table = pd.DataFrame(result).infer_objects()
        if table.index.sort_values().equals(pd.RangeIndex(len(table))):
            # A function that sorts or groups hands its rows back in another order.
            table = table.sort_index()
        return table.iloc[:, 0] if table.shape[1] == 1 else table

    def _from_numbers(self, result: pd.Series) -> Any:
        labels = result.dtype.kind not in "fiu"
        if self._first_call and self._settings.favourable and len(result) >= _ENOUGH_TO_TELL:
            labels |= result.isin([0, 1]).all()
        if labels:
            self._refuse(
                "the function returns labels, not a score. Set `model.favourable` to the one that "
                "is good for the person."
            )
        return result.to_numpy(np.float32 if result.dtype == np.float32 else np.float64)

    def _from_columns(self, table: pd.DataFrame) -> tuple[Any, Any]:
        numeric = all(dtype.kind in "fiu" for dtype in table.dtypes)
        if self._settings.better or not numeric or (abs(table.sum(axis=1) - 1) > 1e-3).any():
            self._refuse(
                f"the function returns {table.shape[1]} columns. Return one, or each class's "
                "probability with `model.favourable` naming a column."
            )
        favoured = find_favoured(class_labels(table.columns), self._settings)
        values = table.to_numpy()
        self._gives_probabilities(0.5 if len(favoured) == 2 else None)
        score = as_probability(values[:, favoured].sum(axis=1), self._settings.where)
        return score, favoured[values.argmax(axis=1)]

    def _are_probabilities(self, values: Any) -> bool:
        return self.description.units == "probability" or bool((values != values.round()).any())

    def _from_probabilities(self, values: Any) -> tuple[Any, Any]:
        # Only here do "the probability of class 1" and "of the favourable class" agree.
        if not self._one_is_favourable() or values.min() < 0 or values.max() > 1:
            self._refuse(_ASK_FOR_DIRECTION)
        self._gives_probabilities(0.5)
        return values, values > 0.5

    def _from_labels(self, result: pd.Series) -> tuple[Any, Any]:
        codes, distinct = pd.factorize(result)
        labels = class_labels(distinct)
        wanted = self.description.favourable
        if result.dtype.kind == "b" and self._one_is_favourable():
            wanted = ("True",)
        favoured = np.array([any(find_label(w, [x]) == 0 for w in wanted) for x in labels])
        if result.dtype.kind in "fiu" and len(labels) > 2:
            # They could as well be points on a scale.
            self._refuse(_ASK_FOR_DIRECTION)
        if self._first_call and len(labels) > 1:
            if not favoured.any():
                find_favoured(sorted(labels), self._settings)
            check_threshold(self._settings, "labels")
        return favoured[codes].astype(np.float64), favoured[codes]

    def _one_is_favourable(self) -> bool:
        return {label_key(label) for label in self.description.favourable} <= {"1", "true"}

    def _gives_probabilities(self, cut: float | None) -> None:
        threshold = cut if self._settings.threshold is None else self._settings.threshold
        self.description = replace(self.description, units="probability", threshold=threshold)
