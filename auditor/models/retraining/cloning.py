"""An unfitted copy of a fitted estimator that takes fewer columns, or has simpler settings."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from auditor.models.adapters.base import library_of
from auditor.models.adapters.sklearn_columns import (
    ColumnLineage,
    Tracer,
    inner_models,
    sklearn_name,
)

Settings = tuple[tuple[str, float], ...]

# They tune or decide around a model. The copy has the tuned settings, and gets its own cut-off.
_SHELLS = ("SearchCV", "FrozenEstimator", "ThresholdClassifier", "ThresholdClassifierCV")
_ENSEMBLES = ("Voting", "Stacking")
_COLUMN_LISTS = ("categorical_features", "cat_features")
_ONE_FOR_EACH_COLUMN = ("categories", "feature_types", "monotonic_cst", "monotone_constraints")
# Training would use a file, another machine or a callback, on the word of the model's file.
_REACHES_OUT = re.compile("file|_dir|path|machine|_port|snapshot|callbacks|^config$|borders$")


class Untrainable(Exception):
    """The estimator does not hold all that it takes to train it again, or has no input left."""


class Cloner:
    """scikit-learn's `clone`, with each setting that refers to columns brought up to date."""

    def __init__(self, names: Sequence[Any], dropped: Collection[int], seed: int) -> None:
        self._tracer, self._dropped, self._seed = Tracer(names, "the model"), set(dropped), seed
        self._dropped_names = {names[column] for column in dropped}

    def __call__(self, fitted: Any) -> Any:
        return self._copy(fitted, self._tracer.start)

    def _copy(self, fitted: Any, columns: list[ColumnLineage]) -> Any:
        from sklearn.base import clone

        if fitted is None or isinstance(fitted, str):
            return fitted
        while sklearn_name(fitted).endswith(_SHELLS):
            fitted = inner_models(fitted)[0]
        copy, name = clone(fitted), sklearn_name(fitted)
        if hasattr(fitted, "steps"):
            copy.steps, copy.memory = list(self._steps(fitted, columns)), None
        elif name == "ColumnTransformer":
            copy.set_params(transformers=list(self._parts(fitted, columns)), remainder="drop")
        elif name.startswith(_ENSEMBLES):
            named = fitted.named_estimators_.items()
            copy.estimators = [(key, self._copy(part, columns)) for key, part in named]
        elif name == "CalibratedClassifierCV":
            copy.estimator = self._copy(inner_models(fitted)[0], columns)
        else:
            _refuse_reaching_out(copy)
            copy.set_params(**_of_training(fitted))
            copy.set_params(**self._column_settings(copy.get_params(deep=False), columns))
        own = copy.get_params(deep=False)
        if own.get("random_state", 0) is None:
            copy.set_params(random_state=self._seed)
        # Candidates are trained side by side, on one core each.
        return copy.set_params(**{key: 1 for key in own.keys() & {"n_jobs"} if own[key]})

    def _steps(self, pipeline: Any, columns: list[ColumnLineage]) -> Iterator[tuple[str, Any]]:
        for name, step in pipeline.steps:
            yield name, self._copy(step, columns)
            if hasattr(step, "transform"):
                columns = self._tracer.through(step, columns)

    def _stays(self, columns: list[ColumnLineage]) -> list[bool]:
        return [not column.sources <= self._dropped for column in columns]

    def _parts(self, step: Any, columns: list[ColumnLineage]) -> Iterator[tuple[str, Any, Any]]:
        if len(columns) != step.n_features_in_:
            columns = [ColumnLineage(frozenset([-1]))] * step.n_features_in_
        stays = self._stays(columns)
        keys = getattr(step, "feature_names_in_", np.cumsum(stays) - 1).tolist()
        for name, part, selector in step.transformers_:
            taken = step._transformer_to_input_indices[name]
            kept = [keys[i] for i in taken if stays[i]]
            if kept and part != "drop":
                copy = self._copy(part, [columns[i] for i in taken])
                is_single = isinstance(selector, str | int)
                yield "rest" if name == "remainder" else name, copy, kept[0] if is_single else kept

    def _column_settings(
        self, own: Mapping[str, Any], columns: list[ColumnLineage]
    ) -> dict[str, Any]:
        stays, changed = self._stays(columns), {}
        for key in own.keys() & {*_COLUMN_LISTS, *_ONE_FOR_EACH_COLUMN}:
            value: Any = own[key]
            if value is None or isinstance(value, str):
                continue
            kind = "" if isinstance(value, dict) or key not in _COLUMN_LISTS else _kind(value)
            if isinstance(value, dict):
                value = {k: v for k, v in value.items() if k not in self._dropped_names}
            elif kind in ("U", "O"):
                value = [name for name in value if name not in self._dropped_names]
            elif kind in ("i", "u"):
                value = [sum(stays[:i]) for i in value if i >= len(stays) or stays[i]]
            elif len(value) == len(stays):
                value = (tuple if isinstance(value, tuple) else list)(compress(value, stays))
            changed[key] = value if len(value) else None
        return changed


def _kind(values: Any) -> str:
    return np.asarray(values).dtype.kind


def _refuse_reaching_out(step: Any) -> None:
    settings = step.get_params(deep=False).items()
    if any(value and _REACHES_OUT.search(key) for key, value in settings if _is_plain(value)):
        raise Untrainable


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int | list)


def _of_training(fitted: Any) -> dict[str, Any]:
    """What an estimator learns or is told in `fit`, and leaves out of its settings."""
    library = library_of(fitted)
    if getattr(fitted, "is_categorical_", None) is not None:
        return {"categorical_features": fitted.is_categorical_.tolist()}
    if sklearn_name(fitted) in ("OneHotEncoder", "OrdinalEncoder"):
        # A part of the rows may lack a level, which the copy would then refuse.
        return {"categories": fitted.categories_}
    if library == "xgboost":
        # A wrapper that was filled from a booster's file has its intercept, and no settings.
        if fitted.n_estimators is None and fitted.base_score is not None:
            raise Untrainable
        best = fitted.get_booster().attr("best_iteration")
        rounds = int(best) + 1 if best else fitted.get_booster().num_boosted_rounds()
        return {"n_estimators": rounds, "early_stopping_rounds": None, "n_jobs": 1}
    if library == "lightgbm":
        return {"n_estimators": fitted.n_estimators_, "verbose": -1, "n_jobs": 1}
    if library == "catboost":
        quiet = {} if "logging_level" in fitted.get_params() else {"verbose": False}
        labels = fitted.get_cat_feature_indices() or None
        return {"allow_writing_files": False, "cat_features": labels, "thread_count": 1, **quiet}
    return {}


def last_step(estimator: Any) -> Any:
    while hasattr(estimator, "steps") or sklearn_name(estimator) == "CalibratedClassifierCV":
        estimator = estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator.estimator
    return estimator


def simpler_settings(estimator: Any) -> list[Settings]:
    """Shallower trees, fewer of them, larger leaves or a stronger penalty on the weights."""
    own = last_step(estimator).get_params(deep=False)
    options: list[tuple[str, float]] = []
    if own.get("C"):
        options += [("C", min(own["C"], 1) / factor) for factor in (100, 10_000)]
    elif own.get("alpha") and not own.keys() & {"max_depth"}:
        options += [("alpha", own["alpha"] * factor) for factor in (10, 1_000)]
    for key in own.keys() & {"max_depth", "depth"}:
        deepest = own[key] if own[key] and own[key] > 0 else np.inf
        options += [(key, depth) for depth in (3, 1) if depth < deepest]
    if "learning_rate" in own and "max_depth" in own:
        rounds = own.keys() & {"n_estimators", "max_iter"}
        options += [(key, own[key] // 4) for key in sorted(rounds) if (own[key] or 0) >= 8]
    leaves = own.keys() & {"min_samples_leaf", "min_child_samples"}
    options += [(key, 200) for key in sorted(leaves) if 1 <= (own[key] or 0) < 200]
    return [(option,) for option in options]
