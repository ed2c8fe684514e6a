"""Puts any model behind the one interface, without changing it."""

import sys
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, library_of
from auditor.models.adapters.boosters import BOOSTING_LIBRARIES, booster_support
from auditor.models.adapters.function import FunctionModel
from auditor.models.adapters.sklearn import EstimatorAdapter, ThresholdAdapter
from auditor.models.adapters.sklearn_columns import (
    Tracer,
    active_steps,
    inner_models,
    input_names,
    sklearn_name,
)
from auditor.models.adapters.sklearn_pipeline import PipelineAdapter
from auditor.models.base import Model, ModelSettings
from auditor.models.columns import Column, Feed
from auditor.models.load import Saved
from auditor.models.wrapper import ScoredModel
from auditor.schema.model import Description

_LIBRARIES = {
    "sklearn": "scikit-learn",
    "xgboost": "XGBoost",
    "lightgbm": "LightGBM",
    "catboost": "CatBoost",
}
_THRESHOLDED = ("FixedThresholdClassifier", "TunedThresholdClassifierCV")


def adapt(model: object, settings: ModelSettings) -> Model:
    """`model` is what `load_model` returned, or a live object."""
    saved_with = None
    if isinstance(model, Saved):
        saved_with, model = model.version, model.model
    where = settings.where
    _require_a_model(model, where)
    about = replace(_describe(model), saved_with_version=saved_with)
    own_names = input_names(model, where)
    named = own_names is None or all(isinstance(name, str) for name in own_names)
    names = _settle_names(own_names, settings)
    support = booster_support(model)

    if support and library_of(model) in BOOSTING_LIBRARIES and (own := support.adapter_for(model)):
        # A matrix of codes is the quickest input. CatBoost alone needs the labels themselves.
        columns = [
            replace(column, name=name, form="code" if column.trained else column.form)
            for name, column in zip(names, support.columns_of(model, where), strict=True)
        ]
        as_frame = any(column.form == "category" for column in columns)
        return ScoredModel(own, Feed(columns, named=as_frame), settings, about)

    if not (support or _is_estimator(model)):
        feed = Feed([Column(name, "either", form="text") for name in names], named=named)
        return FunctionModel(getattr(model, "predict", model), feed, settings, about)  # type: ignore[arg-type]

    columns = Tracer(names, where).columns(model)
    return ScoredModel(_adapter(model, columns, where), Feed(columns, named=named), settings, about)


def _require_a_model(model: Any, where: str) -> None:
    if isinstance(model, type) or not (callable(model) or hasattr(model, "predict")):
        found = f"the class {model.__name__}" if isinstance(model, type) else type(model).__name__
        raise InputError(
            f"{where}: found {found}, which cannot predict. Give the fitted model itself, or a "
            "function that takes a DataFrame."
        )
    if library_of(model) in _LIBRARIES and not _is_fitted(model):
        raise InputError(f"{where}: the {type(model).__name__} has not been fitted.")
    if sklearn_name(model) and (
        isinstance(getattr(model, "classes_", None), list) or getattr(model, "n_outputs_", 1) > 1
    ):
        raise InputError(
            f"{where}: the model predicts several targets. Wrap it in a `model.function` that "
            "returns the one to audit."
        )


def _is_estimator(model: Any) -> bool:
    """Whether it says, in scikit-learn's way, if it gives classes or a number."""
    regressor = any(base.__name__ == "RegressorMixin" for base in type(model).__mro__)
    return (
        regressor
        or bool(sklearn_name(model))
        or hasattr(model, "steps")
        or hasattr(model, "classes_")
    )


def _is_fitted(model: Any) -> bool:
    if library_of(model) == "catboost":
        return model.is_fitted()
    if not hasattr(model, "fit"):
        return True
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def _settle_names(own: Sequence[Hashable] | None, settings: ModelSettings) -> Sequence[Hashable]:
    if own is not None and all(isinstance(name, str) for name in own):
        return own
    if not settings.features:
        raise InputError(
            f"{settings.where}: the model does not name its columns. List them under "
            "`data.features`, in the order that the model takes them."
        )
    if own is not None and len(own) != len(settings.features):
        raise InputError(
            f"{settings.where}: the model takes {len(own)} unnamed columns, but `data.features` "
            f"lists {len(settings.features)}. List exactly its columns, in the order of training."
        )
    return settings.features


def _unwrapped(model: Any) -> Any:
    """Without the wrappers that only pass calls on."""
    while sklearn_name(model).endswith(("SearchCV", "FrozenEstimator")):
        model = inner_models(model)[0]
    return model


def _adapter(model: Any, columns: list[Column], where: str, steps: Sequence[Any] = ()) -> Adapter:
    """`steps` are those that the enclosing Pipelines run first."""
    model = _unwrapped(model)
    if sklearn_name(model) == "Pipeline":
        *first, last = active_steps(model)
        return _adapter(last, columns, where, [*steps, *first])
    if sklearn_name(model) in _THRESHOLDED and model.response_method != "decision_function":
        inner = _adapter(inner_models(model)[0], columns, where, steps)
        if inner.gives == "probabilities":
            return ThresholdAdapter(model, inner)
    support = booster_support(model) if library_of(model) in BOOSTING_LIBRARIES else None
    last = (support and support.adapter_for(model)) or EstimatorAdapter(model)
    inputs = sum(column.used for column in columns)
    return PipelineAdapter(steps, last, _sources(steps, columns, where), inputs)


def _sources(steps: Sequence[Any], columns: list[Column], where: str) -> list[int] | None:
    """The input behind each column that these steps put out; None if any mixes several."""
    tracer = Tracer([column.name for column in columns], where)
    lineages = tracer.start
    for step in steps:
        lineages = tracer.through(step, lineages)
    used = [i for i, column in enumerate(columns) if column.used]
    inputs = {frozenset([i]): position for position, i in enumerate(used)}
    if not all(lineage.sources in inputs for lineage in lineages):
        return None
    return [inputs[lineage.sources] for lineage in lineages]


def _describe(model: Any) -> Description:
    last = model
    while inner := active_steps(last)[-1:] if hasattr(last, "steps") else inner_models(last):
        last = inner[0]
    library = next((x for x in (library_of(last), library_of(model)) if x in _LIBRARIES), None)
    if library is None:
        return Description(_kind(model), "Python", "score", 1)
    version = sys.modules[library].__version__
    return Description(_kind(model), _LIBRARIES[library], "score", 1, library_version=version)


def _kind(model: Any) -> str:
    name = getattr(model, "__name__", type(model).__name__)
    parts = active_steps(model) if hasattr(model, "steps") else inner_models(model)
    kinds = [_kind(part) for part in parts]
    return f"{name}({', '.join(dict.fromkeys(kinds))})" if kinds else name
