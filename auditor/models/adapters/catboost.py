"""CatBoost models."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import catboost
import numpy as np
import pandas as pd

from auditor.arrays import Ints
from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, Contributions, tree_shap_is_quick
from auditor.models.base import CELLS_PER_CALL
from auditor.models.columns import Column

_PROBABILITIES = ("Logloss", "CrossEntropy", "Focal", "MultiClass", "MultiClassOneVsAll")
_MADE_UP = "no level is spelled like this"


def adapter_for(model: Any) -> Adapter | None:
    return CatBoostAdapter(model)


class CatBoostAdapter(Adapter):
    def __init__(self, model: Any) -> None:
        loss = str(model.get_all_params().get("loss_function", "")).partition(":")[0]
        self._model = model
        self.gives = "number"
        # As CatBoostRegressor does: the plain class, which reads files, would give the logarithm.
        self._output = "Exponent" if loss in ("Poisson", "Tweedie") else "RawFormulaVal"
        several_targets = loss in ("MultiLogloss", "MultiCrossEntropy")
        classifier = isinstance(model, catboost.CatBoostClassifier) and not several_targets
        if classifier or loss in _PROBABILITIES:
            self._classifies(model.classes_ if len(model.classes_) else (0, 1))
            self._output = "Probability"
        if self.cut is not None:
            self.cut = model._object._get_binclass_probability_threshold()

    def scores(self, x: Any) -> Any:
        # A ranker's own `predict` has no such option.
        return catboost.CatBoost.predict(self._model, x, prediction_type=self._output)

    def choose(self, x: Any, scores: Any) -> Ints:
        if self.cut is None:
            return super().choose(x, scores)
        return (scores[:, 1] > self.cut).astype(np.int64)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        if len(self.classes) > 2 or self._output == "Exponent":
            return None
        if not tree_shap_is_quick(self._model.get_tree_leaf_counts(), step_cost=0.6):
            return None
        pool = catboost.Pool(x, cat_features=self._model.get_cat_feature_indices())
        table = self._model.get_feature_importance(pool, type="ShapValues")
        outputs = table.shape[1] if table.ndim == 3 else 1
        return Contributions.of_booster(table, outputs, classifies=bool(self.classes))


def columns_of(model: Any, where: str) -> list[Column]:
    """Named by position where the model has no names. It keeps only hashes of its levels."""
    if model.get_text_feature_indices() or model.get_embedding_feature_indices():
        raise InputError(
            f"{where}: the model has text or embedding features. Wrap it in a `model.function` "
            "that builds them from the table's columns."
        )
    names = model.feature_names_
    if all(name in (str(i), "") for i, name in enumerate(names)):
        names = range(len(names))
    columns = [Column(name, "number") for name in names]
    for i in model.get_cat_feature_indices():
        columns[i] = _HashedColumn(names[i], "label", form="category", model=model, index=i)
    return columns


@dataclass(frozen=True)
class _HashedColumn(Column):
    """CatBoost takes any text without complaint, so a level spelled otherwise is silently lost.

    Its trees give a known spelling away: it reaches other leaves than a made-up level does.
    """

    model: Any = None
    index: int = 0

    def values(self, levels: Sequence[str]) -> list[Any]:
        options = [_spellings(level) for level in levels]
        tried = list(dict.fromkeys(spelling for spellings in options for spelling in spellings))
        step = max(1, CELLS_PER_CALL // self.model.tree_count_)
        known = {x for i in range(0, len(tried), step) for x in self._known(tried[i : i + step])}
        return [next((x for x in spellings if x in known), spellings[0]) for spellings in options]

    def _known(self, spellings: list[str]) -> Iterable[str]:
        labels = self.model.get_cat_feature_indices()
        cells = {i: _MADE_UP if i in labels else 0.0 for i in range(len(self.model.feature_names_))}
        rows = pd.DataFrame(cells | {self.index: [_MADE_UP, *spellings]})
        pool = catboost.Pool(rows, cat_features=labels, feature_names=self.model.feature_names_)
        leaves = self.model.calc_leaf_indexes(pool)
        return compress(spellings, (leaves[1:] != leaves[0]).any(axis=1))


def _spellings(level: str) -> list[str]:
    """The likeliest first. CatBoost hashes a boolean as 0 or 1, and a whole number as its text."""
    cases = [level, level.lower(), level.upper(), level.capitalize(), f" {level}", f"{level} "]
    if level.casefold() in ("false", "true"):
        return [str(int(level.casefold() == "true")), *cases]
    return [level, f"{level}.0"] if level.isdigit() else cases
