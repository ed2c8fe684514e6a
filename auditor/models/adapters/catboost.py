"""CatBoost models."""

from pathlib import Path
from typing import Any

import catboost
import numpy as np
from scipy.special import expit

from auditor.arrays import Floats, Ints
from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, Contributions, by_class, tree_shap_steps
from auditor.models.adapters.boosters import BoosterAdapter
from auditor.models.adapters.cover import TREES_READ, Trees
from auditor.models.base import ModelSettings
from auditor.models.columns import Column

_PROBABILITIES = ("Logloss", "CrossEntropy", "Focal", "MultiClass", "MultiClassOneVsAll")


def load(path: Path, trust: bool) -> object:
    with path.open("rb") as file:
        form = "cbm" if file.read(4) == b"CBM1" else "json"
    return catboost.CatBoost().load_model(str(path), format=form)


def adapter_for(model: Any, settings: ModelSettings) -> Adapter | None:
    return CatBoostAdapter(model)


class CatBoostAdapter(BoosterAdapter):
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

    def scores(self, x: Any, offset: Floats | None = None) -> Any:
        output = self._output if offset is None else "RawFormulaVal"
        # A ranker's own `predict` has no such option.
        found = catboost.CatBoost.predict(self._model, x, prediction_type=output)
        if offset is None:
            return found
        margin = found + offset
        if self.classes:
            return by_class(expit(margin))
        return np.exp(margin) if self._output == "Exponent" else margin

    def first_trees(self) -> Trees | None:
        model = self._model
        sizes = model.get_tree_leaf_counts()[:TREES_READ]
        weights = model.get_leaf_weights()
        if len(weights) < sizes.sum() or not weights.any():
            return None
        columns = range(len(model.feature_names_))
        borders, treatments = model.get_borders(), model._object._get_nan_treatments()
        return Trees(
            np.split(weights, sizes.cumsum())[:-1],
            lambda x: model.calc_leaf_indexes(x, ntree_end=len(sizes)),
            np.array([len(borders.get(i, ())) for i in columns]),
            np.array([treatments.get(i, "AsIs") != "AsIs" for i in columns]),
        )

    def choose(self, x: Any, scores: Any) -> Ints:
        if self.cut is None:
            return super().choose(x, scores)
        return (scores[:, 1] > self.cut).astype(np.int64)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        if len(self.classes) > 2 or self._output == "Exponent":
            return None
        steps = tree_shap_steps(self._model.get_tree_leaf_counts(), step_cost=0.6)
        if steps is None:
            return None
        pool = catboost.Pool(x, cat_features=self._model.get_cat_feature_indices())
        table = self._model.get_feature_importance(pool, type="ShapValues")
        outputs = table.shape[1] if table.ndim == 3 else 1
        return Contributions.of_booster(table, outputs, steps, classifies=bool(self.classes))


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
