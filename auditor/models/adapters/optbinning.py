"""optbinning's Scorecard: its probabilities, or its points where the config speaks of points."""

from typing import Any

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, Contributions, additive
from auditor.models.adapters.encoders import binned_columns
from auditor.models.adapters.sklearn import EstimatorAdapter
from auditor.models.base import ModelSettings
from auditor.models.columns import Column


def columns_of(model: Any, where: str) -> list[Column]:
    if not hasattr(model, "estimator_") or model.estimator_ is None:
        raise InputError(f"{where}: the Scorecard has not been fitted.")
    return binned_columns(model.binning_process_)


def adapter_for(model: Any, settings: ModelSettings) -> Adapter:
    in_points = settings.threshold is not None and not 0 <= settings.threshold <= 1
    if hasattr(model.estimator_, "classes_"):
        in_points |= not settings.favourable
    else:
        in_points = model.scaling_method is not None
    return _Points(model) if in_points and settings.better else _Estimate(model)


class _Estimate(Adapter):
    """The estimator on the weights of evidence, of which there is one for each input."""

    def __init__(self, card: Any) -> None:
        self._card, self._last = card, EstimatorAdapter(card.estimator_)
        self.gives, self.classes, self.cut = self._last.gives, self._last.classes, self._last.cut

    def prepare(self, x: Any) -> Any:
        card = self._card
        return card._transform(x, None, card._metric_special, card._metric_missing)

    def scores(self, x: Any) -> Any:
        return self._last.scores(x)

    def choose(self, x: Any, scores: Any) -> Ints:
        return self._last.choose(x, scores)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        return self._last.explain(x, background)


class _Points(Adapter):
    def __init__(self, card: Any) -> None:
        self._card, self.gives = card, "number"

    def scores(self, x: Any) -> Any:
        return self._card.score(x)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        return additive(
            self._by_input(x), self._by_input(background), float(np.sum(self._card.intercept_))
        )

    def _by_input(self, x: pd.DataFrame) -> Floats:
        bins = self._card._transform(x, "indices", "empirical", "empirical")
        table = self._card.table()
        return np.column_stack(
            [table.Points[table.Variable == name].to_numpy(float)[bins[name]] for name in bins]
        )
