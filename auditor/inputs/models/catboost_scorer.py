"""CatBoost models."""

from typing import Any

import catboost
import numpy as np

from auditor.arrays import Ints
from auditor.errors import InputError
from auditor.inputs.models.feeding import Column
from auditor.inputs.models.scorer import Contributions, Scorer

_PROBABILITIES = ("Logloss", "CrossEntropy", "Focal", "MultiClass", "MultiClassOneVsAll")
# The work to prepare SHAP grows with the square of a tree's leaves.
_MOST_LEAF_PAIRS = 100_000_000


def scorer_for(model: Any) -> Scorer | None:
    return CatBoostScorer(model)


class CatBoostScorer(Scorer):
    def __init__(self, model: Any) -> None:
        loss = str(model.get_all_params().get("loss_function", "")).partition(":")[0]
        self._model = model
        self.gives = "number"
        # As CatBoostRegressor does: the plain class, which reads files, would give the logarithm.
        self._output = "Exponent" if loss in ("Poisson", "Tweedie") else "RawFormulaVal"
        if loss in _PROBABILITIES or isinstance(model, catboost.CatBoostClassifier):
            self._classifies(model.classes_ if len(model.classes_) else (0, 1))
            self._output = "Probability"
        if self.cut is not None:
            self.cut = model._object._get_binclass_probability_threshold()

    def scores(self, x: Any) -> Any:
        return self._model.predict(x, prediction_type=self._output)

    def choose(self, x: Any, scores: Any) -> Ints:
        if self.cut is None:
            return super().choose(x, scores)
        return (scores[:, 1] > self.cut).astype(np.int64)

    def explain(self, x: Any, background: Any, features: int) -> Contributions | None:
        leaves = self._model.get_tree_leaf_counts().astype(np.int64)
        if len(self.classes) > 2 or self._output == "Exponent":
            return None
        if (leaves**2).sum() > _MOST_LEAF_PAIRS or not self._model.get_leaf_weights().any():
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
        columns[i] = Column(names[i], "label", form="category")
    return columns
