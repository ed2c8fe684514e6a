"""Puts any model behind the one interface, without changing it."""

import sys
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, Unstored, library_of
from auditor.models.adapters.function import FunctionModel
from auditor.models.adapters.probabilities import ProbabilitiesAdapter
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
from auditor.models.formats import format_of_class, support_for
from auditor.models.formats.unread import refuse_unread_object
from auditor.models.load import ModelWithSignature, Saved, other_version
from auditor.models.wrapper import ScoredModel
from auditor.schema.model import Description

_ESTIMATOR_LIBRARIES = ("sklearn", "xgboost", "lightgbm", "catboost")
# Where the name of the class would tell a reader nothing.
_PLAIN_KINDS = {"pandas": "Scorecard", "onnx": "Graph"}
_THRESHOLDED = ("FixedThresholdClassifier", "TunedThresholdClassifierCV")


def adapt(model: object, settings: ModelSettings, unstored: Unstored | None = None) -> Model:
    """`model` is what `load_model` returned, or a live object."""
    unstored = unstored or Unstored()
    if not isinstance(model, Saved):
        return _adapt(model, settings, unstored, None)
    # Whatever then goes wrong, the version is its likeliest cause.
    where = f"{settings.where}: {other_version(model.version)} Under this one"
    try:
        return _adapt(model.model, replace(settings, where=where), unstored, model.version)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{where} it fails.") from error


def live_model(model: object) -> Any:
    """Without what only holds it."""
    return _layers(model)[-1]


def _layers(model: Any) -> list[Any]:
    """From whatever holds it, inwards to the model itself."""
    if isinstance(model, Saved | ModelWithSignature):
        return [model, *_layers(model.model)]
    inner = getattr(support_for(model), "unwrapped", lambda x: x)(model)
    return [model] if inner is model else [model, *_layers(inner)]


def _adapt(
    model: Any, settings: ModelSettings, unstored: Unstored, saved_with: str | None
) -> Model:
    *holders, model = _layers(model)
    has_signature = False
    for holder in holders:
        # Other names in `data.features` are those of a table whose columns were renamed.
        if isinstance(holder, ModelWithSignature) and set(settings.features) <= set(holder.names):
            settings, has_signature = replace(settings, features=holder.names), True
    _require_a_model(model, settings.where)
    about = replace(_describe(model), saved_with_version=saved_with)
    own_names = input_names(model, settings.where)
    if not (has_signature or _goes_by_name(own_names)) and len(settings.features) > 1:
        about = replace(about, assumed=("order",))
    adapted = _wrap(model, own_names, settings, unstored, about)
    adapted.estimator = model
    return adapted


def _goes_by_name(own_names: Sequence[Hashable] | None) -> bool:
    """A function has no names of its own, and is given a frame."""
    return own_names is None or all(isinstance(name, str) for name in own_names)


def _wrap(
    model: Any,
    own_names: Sequence[Hashable] | None,
    settings: ModelSettings,
    unstored: Unstored,
    about: Description,
) -> Model:
    where, named = settings.where, _goes_by_name(own_names)
    names = _settle_names(own_names, settings)
    support = support_for(model)

    if support and (own := _own_adapter(model, settings)):
        columns = [
            replace(column, name=name)
            for name, column in zip(names, support.columns_of(model, where), strict=True)
        ]
        return ScoredModel(*own.fed(columns, unstored, where, named=named), settings, about)

    unstored.refuse(where)
    if support or _is_estimator(model):
        columns = Tracer(names, where).columns(model)
        adapter = _adapter(model, columns, settings)
        return ScoredModel(adapter, Feed(columns, named=named), settings, about)

    feed = Feed([Column(name, "either", form="text") for name in names], named=named)
    if hasattr(model, "predict_proba"):
        return ScoredModel(ProbabilitiesAdapter(model, settings), feed, settings, about)
    return FunctionModel(getattr(model, "predict", model), feed, settings, about)


def _own_adapter(model: Any, settings: ModelSettings) -> Adapter | None:
    form = format_of_class(type(model))
    return form.support().adapter_for(model, settings) if form else None


def _require_a_model(model: Any, where: str) -> None:
    predicts = callable(model) or hasattr(model, "predict") or hasattr(model, "predict_proba")
    predicts = (predicts or support_for(model) is not None) and not isinstance(model, type)
    refuse_unread_object(model, where, predicts=predicts)
    if library_of(model) == "statsmodels" and not support_for(model):
        raise InputError(f"{where}: give the results of the {type(model).__name__}'s `fit()`.")
    if library_of(model) in _ESTIMATOR_LIBRARIES and not _is_fitted(model):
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


def _adapter(
    model: Any, columns: list[Column], settings: ModelSettings, steps: Sequence[Any] = ()
) -> Adapter:
    """`steps` are those that the enclosing Pipelines run first."""
    model = _unwrapped(model)
    if sklearn_name(model) == "Pipeline":
        *first, last = active_steps(model)
        return _adapter(last, columns, settings, [*steps, *first])
    if sklearn_name(model) in _THRESHOLDED and model.response_method != "decision_function":
        inner = _adapter(inner_models(model)[0], columns, settings, steps)
        if inner.gives == "probabilities":
            return ThresholdAdapter(model, inner)
    last = _own_adapter(model, settings) or _last_step(model, settings)
    inputs = sum(column.used for column in columns)
    return PipelineAdapter(steps, last, _sources(steps, columns, settings.where), inputs)


def _last_step(model: Any, settings: ModelSettings) -> Adapter:
    if hasattr(model, "predict_proba") and not hasattr(model, "classes_"):
        return ProbabilitiesAdapter(model, settings)
    return EstimatorAdapter(model)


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
    for part in last, model:
        form = format_of_class(type(part))
        if form or library_of(part) == "sklearn":
            library = form.library or form.name if form else "scikit-learn"
            package = form.module if form else "sklearn"
            version = getattr(sys.modules.get(package), "__version__", None)
            return Description(_kind(model), library, "score", 1, library_version=version)
    return Description(_kind(model), "Python", "score", 1)


def _kind(model: Any) -> str:
    if plain := _PLAIN_KINDS.get(library_of(model)):
        return plain
    if library_of(model) == "statsmodels":
        return type(model.model).__name__
    name = getattr(model, "__name__", type(model).__name__)
    parts = active_steps(model) if hasattr(model, "steps") else inner_models(model)
    kinds = [_kind(part) for part in parts]
    return f"{name}({', '.join(dict.fromkeys(kinds))})" if kinds else name
