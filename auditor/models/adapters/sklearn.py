"""scikit-learn estimators, and anything else that follows their conventions."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from auditor.arrays import Ints
from auditor.models.adapters.base import (
    TREE_SHAP,
    Adapter,
    Contributions,
    class_labels,
    tree_shap_steps,
)
from auditor.models.adapters.sklearn_columns import sklearn_name

_FORESTS = ("DecisionTree", "ExtraTree", "RandomForest")
_BOOSTED = ("GradientBoosting", "HistGradientBoosting")
# These predict their likeliest class. Others need not: SVC's probabilities are fitted apart.
_PREDICT_THE_LIKELIEST = (
    *_FORESTS,
    *_BOOSTED,
    "AdaBoost",
    "Bagging",
    "BernoulliNB",
    "CalibratedClassifierCV",
    "GaussianNB",
    "KNeighbors",
    "LinearDiscriminantAnalysis",
    "LogisticRegression",
    "MLP",
    "Voting",
)


class EstimatorAdapter(Adapter):
    def __init__(self, model: Any) -> None:
        self._model = model
        self._name = sklearn_name(model)
        self._explainer: Any = None
        self.gives = "number"
        if not hasattr(model, "classes_"):
            return
        self.classes = class_labels(model.classes_)
        self._predicts = hasattr(model, "predict")
        self._likeliest = self._name.startswith(_PREDICT_THE_LIKELIEST) or not self._predicts
        binary = len(self.classes) == 2
        if hasattr(model, "predict_proba"):
            self.gives = "probabilities"
            self.cut = 0.5 if binary and self._likeliest else None
        elif binary and hasattr(model, "decision_function"):
            self.gives = "margins"
            self.cut = 0.0 if self._name.endswith(("SVC", "RidgeClassifier")) else None
        else:
            self.gives = "labels"

    def scores(self, x: Any) -> Any:
        if self.gives == "probabilities":
            return np.asarray(self._model.predict_proba(x))
        if self.gives == "margins":
            margin = np.ravel(self._model.decision_function(x))
            return np.column_stack([-margin, margin])
        if self.gives == "labels":
            return np.eye(len(self.classes))[predicted_class(self._model, x)]
        return self._model.predict(x)

    def choose(self, x: Any, scores: Any) -> Ints:
        if self.gives == "labels" or not self._predicts:
            return super().choose(x, scores)
        if self.gives == "margins" or not self._likeliest:
            return predicted_class(self._model, x)
        chosen = super().choose(x, scores)
        # Each estimator breaks ties in its own way.
        best = scores[np.arange(len(scores)), chosen]
        tied = np.flatnonzero(sum(column >= best - 1e-6 for column in scores.T) > 1)
        if len(tied):
            chosen[tied] = predicted_class(self._model, take_rows(x, tied))
        return chosen

    def explain(self, x: Any, background: Any) -> Contributions | None:
        if self._name.startswith(_FORESTS + _BOOSTED):
            return self._explain_trees(x)
        if self._name and hasattr(self._model, "coef_") and hasattr(self._model, "intercept_"):
            return self._explain_linear(x, background)
        return None

    def _margin_units(self) -> Literal["log-odds", "score"]:
        return "log-odds" if self.gives == "probabilities" else "score"

    def _explain_linear(self, x: Any, background: Any) -> Contributions | None:
        weights = _dense(self._model.coef_).ravel()
        if len(self.classes) > 2 or len(weights) != x.shape[1]:
            return None
        centre = np.ravel(background.mean(axis=0) if issparse(x) else _dense(background).mean(0))
        baseline = np.ravel(self._model.intercept_) + weights @ centre
        values = (_dense(x) - centre) * weights
        return Contributions("linear", self._margin_units(), baseline, values[:, None, :])

    def _explain_trees(self, x: Any) -> Contributions | None:
        forest = self._name.startswith(_FORESTS)
        # shap reads native categories as numbers and in the wrong columns, without noticing.
        if getattr(self._model, "is_categorical_", None) is not None:
            return None
        if not forest and len(self.classes) > 2:
            return None
        steps = tree_shap_steps(self._leaves(), step_cost=0.35)
        if steps is None:
            return None
        if self._explainer is None:
            import shap
            from shap.utils._exceptions import InvalidModelError

            try:
                # Without a background: shap's interventional mode has crashed on large trees.
                self._explainer = shap.TreeExplainer(self._model)
            except (InvalidModelError, NotImplementedError):
                return None
        # The caller checks the sum, and against the model itself rather than shap's copy of it.
        values = self._explainer.shap_values(_dense(x), check_additivity=False)
        values = values.reshape(*x.shape, -1).transpose(0, 2, 1)
        units = "probability" if forest and self.classes else self._margin_units()
        return Contributions(
            TREE_SHAP, units, np.ravel(self._explainer.expected_value), values, steps
        )

    def _leaves(self) -> list[int]:
        if hasattr(self._model, "_predictors"):
            return [tree.get_n_leaf_nodes() for trees in self._model._predictors for tree in trees]
        trees = np.ravel(getattr(self._model, "estimators_", [self._model]))
        return [tree.get_n_leaves() for tree in trees]


class ThresholdAdapter(Adapter):
    """A classifier whose cut-off was tuned or fixed. Scores and SHAP are the inner model's."""

    def __init__(self, wrapper: Any, inner: Adapter) -> None:
        self._inner = inner
        self.gives, self.classes = inner.gives, inner.classes
        fixed = sklearn_name(wrapper) == "FixedThresholdClassifier"
        threshold = wrapper.threshold if fixed else wrapper.best_threshold_
        self._threshold = 0.5 if isinstance(threshold, str) else threshold
        label = wrapper.pos_label if fixed else wrapper._curve_scorer._get_pos_label()
        self._positive = 1 if label is None else list(wrapper.classes_).index(label)
        self.cut = float(self._threshold if self._positive else 1 - self._threshold)

    def prepare(self, x: Any) -> Any:
        return self._inner.prepare(x)

    def scores(self, x: Any) -> Any:
        return self._inner.scores(x)

    def choose(self, x: Any, scores: Any) -> Ints:
        reached = scores[:, self._positive] >= self._threshold
        return np.where(reached, self._positive, 1 - self._positive)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        return self._inner.explain(x, background)


def predicted_class(model: Any, x: Any) -> Ints:
    positions = pd.Index(model.classes_).get_indexer(np.ravel(model.predict(x)))
    if (positions < 0).any():
        raise ValueError("a prediction that is none of the model's classes")
    return positions


def take_rows(x: Any, rows: Any) -> Any:
    if isinstance(x, pd.DataFrame):
        return x.iloc[rows]
    return x.tocsr()[rows] if issparse(x) else x[rows]


def _dense(x: Any) -> Any:
    return np.asarray(x.toarray() if issparse(x) else x, np.float64)
