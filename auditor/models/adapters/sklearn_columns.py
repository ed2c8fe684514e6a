"""Follows each column through a fitted scikit-learn model, by its structure and never by name.

This tells which columns are used, which are labels and with what levels, and which column each
output of a Pipeline's preparation comes from.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from auditor.labels import as_label
from auditor.models.adapters.base import library_of
from auditor.models.adapters.encoders import Step, step_of
from auditor.models.columns import Column, plain_values
from auditor.models.formats import support_for

_ONE_TO_ONE = {
    "Binarizer",
    "MaxAbsScaler",
    "MinMaxScaler",
    "PowerTransformer",
    "QuantileTransformer",
    "RobustScaler",
    "StandardScaler",
}
_ENCODERS = {"OneHotEncoder", "OrdinalEncoder", "TargetEncoder"}
# Where wrappers keep the fitted model that they hand their input to, unchanged.
_INNER = ("best_estimator_", "estimator_", "regressor_", "estimators_", "estimator")
_WRAPPERS = {
    "FixedThresholdClassifier",
    "FrozenEstimator",
    "GridSearchCV",
    "HalvingGridSearchCV",
    "HalvingRandomSearchCV",
    "OneVsRestClassifier",
    "RandomizedSearchCV",
    "StackingClassifier",
    "StackingRegressor",
    "TransformedTargetRegressor",
    "TunedThresholdClassifierCV",
    "VotingClassifier",
    "VotingRegressor",
}


@dataclass(frozen=True)
class ColumnLineage:
    """A column at some stage of the model."""

    sources: frozenset[int]
    """The table's columns that it may depend on."""
    original: int | None = None
    """The table's column whose very values it still holds."""
    bundle: bool = False
    """It stands for an unknown number of columns."""


def sklearn_name(step: object) -> str:
    """The name of one of scikit-learn's own classes, whose behaviour is known; else nothing."""
    return type(step).__name__ if library_of(step) == "sklearn" else ""


def inner_models(model: Any) -> list[Any]:
    if sklearn_name(model) == "CalibratedClassifierCV":
        return [fold.estimator for fold in model.calibrated_classifiers_]
    if sklearn_name(model) not in _WRAPPERS:
        return []
    inner = next(vars(model)[name] for name in _INNER if name in vars(model))
    return inner if isinstance(inner, list) else [inner]


def active_steps(pipeline: Any) -> list[Any]:
    """Without the placeholders, and the samplers that only act in training."""
    *steps, last = (step for _, step in pipeline.steps)
    return [*(step for step in steps if hasattr(step, "transform")), last]


def input_names(model: Any, where: str) -> Sequence[Hashable] | None:
    """Positions where it was fitted without names, and None where it does not tell at all."""
    if hasattr(model, "steps"):
        return input_names(active_steps(model)[0], where)
    if inner := inner_models(model):
        return input_names(inner[0], where)
    if support := support_for(model):
        return [column.name for column in support.columns_of(model, where)]
    if library_of(model) == "optbinning" and (step := step_of(model)):
        return [column.name for column in step.needs]
    if hasattr(model, "feature_names_in_"):
        return list(model.feature_names_in_)
    return range(model.n_features_in_) if hasattr(model, "n_features_in_") else None


class Tracer:
    def __init__(self, names: Sequence[Hashable], where: str) -> None:
        self.start = [ColumnLineage(frozenset([i]), i) for i in range(len(names))]
        self._columns = [Column(name, "either", used=False) for name in names]
        self._opaque: set[int] = set()
        """The columns whose very cells reach a step that we cannot see into."""
        self._markers: dict[int, Any] = {}
        self._where = where

    def columns(self, model: Any) -> list[Column]:
        self._use(self.through(model, self.start))
        columns = list(self._columns)
        for i, marker in self._markers.items():
            trained = columns[i].trained
            if marker is None or marker is pd.NA:
                columns[i] = replace(columns[i], missing=marker)
            elif trained and not pd.isna(marker):
                columns[i] = replace(columns[i], trained=(*trained, marker), missing=marker)
        for i in self._opaque:
            columns[i] = Column(columns[i].name, "either")
        return columns

    def through(self, step: Any, lineages: list[ColumnLineage]) -> list[ColumnLineage]:
        """What comes out of a step."""
        if step is None or isinstance(step, str):
            return [] if step == "drop" else lineages
        if hasattr(step, "steps"):
            for part in active_steps(step):
                lineages = self.through(part, lineages)
            return lineages
        if inner := inner_models(step):
            return _mixed([lineage for model in inner for lineage in self.through(model, lineages)])
        name = sklearn_name(step)
        if name == "FunctionTransformer" and step.func is None:
            return lineages
        lineages = self._widen(step, lineages)
        if name == "ColumnTransformer":
            return self._through_columns(step, lineages)
        if name == "FeatureUnion":
            parts = [self.through(part, lineages) for _, part in step.transformer_list]
            return [lineage for part in parts for lineage in part]
        if name == "SimpleImputer":
            return self._through_imputer(step, lineages)
        if name in _ENCODERS:
            for lineage, levels in zip(lineages, step.categories_, strict=True):
                self._label(lineage, levels)
            return _repeated(lineages, _encoded_widths(step))
        if known := step_of(step):
            return self._through_known(known, lineages)
        if support := support_for(step):
            for lineage, column in zip(
                lineages, support.columns_of(step, self._where), strict=True
            ):
                self._settle(lineage, column)
            return _mixed(lineages)
        if getattr(step, "is_categorical_", None) is not None and name:
            # Its own ColumnTransformer encodes the labels, and the rest are numbers.
            self.through(step._preprocessor, lineages)
            self._numbers(compress(lineages, ~step.is_categorical_))
            return _mixed(lineages)
        if not name or name.endswith("Vectorizer"):
            return self._through_unknown(lineages)
        if name == "FunctionTransformer" and not isinstance(step.func, np.ufunc):
            return self._through_unknown(lineages)
        if hasattr(getattr(step, "estimator", None), "steps"):
            return self._through_unknown(lineages)
        self._numbers(lineages)
        return _through_numeric(step, lineages)

    def _numbers(self, lineages: Iterable[ColumnLineage]) -> None:
        for lineage in lineages:
            self._settle(lineage, Column(None, "number"))

    def _widen(self, step: Any, lineages: list[ColumnLineage]) -> list[ColumnLineage]:
        """After a step of unknown shape, the next one tells how many columns there were."""
        names = input_names(step, self._where)
        if names is None or (len(names) == len(lineages) and not _any_bundle(lineages)):
            return lineages
        sources = _mixed(lineages)[0].sources
        return [ColumnLineage(sources)] * len(names)

    def _through_unknown(self, lineages: list[ColumnLineage]) -> list[ColumnLineage]:
        self._use(lineages)
        self._opaque.update(each.original for each in lineages if each.original is not None)
        return _mixed(lineages)

    def _through_known(self, step: Step, lineages: list[ColumnLineage]) -> list[ColumnLineage]:
        """Another library's step, which picks its columns by name."""
        pairs = list(zip(lineages, step.needs, strict=True))
        in_order = all(
            each.original is None or self._columns[each.original].name == need.name
            for each, need in pairs
        )
        if step.outputs is None or not in_order:
            return self._through_unknown(lineages)
        changed = {source for source, is_untouched in step.outputs if not is_untouched}
        for i, (lineage, need) in enumerate(pairs):
            if need.kind != "either":
                self._settle(lineage, need)
            elif i in changed:
                self._through_unknown([lineage])
        return [
            lineages[i] if is_untouched else ColumnLineage(lineages[i].sources)
            for i, is_untouched in step.outputs
        ]

    def _through_columns(self, step: Any, lineages: list[ColumnLineage]) -> list[ColumnLineage]:
        outputs = []
        for name, part, _ in step.transformers_:
            if chosen := [lineages[i] for i in step._transformer_to_input_indices[name]]:
                found = self.through(part, chosen)
                span = step.output_indices_[name]
                width = span.stop - span.start
                if len(found) != width or _any_bundle(found):
                    found = [ColumnLineage(_mixed(found)[0].sources)] * width
                outputs += found
        return outputs

    def _through_imputer(self, step: Any, lineages: list[ColumnLineage]) -> list[ColumnLineage]:
        for lineage in lineages:
            if lineage.original is not None:
                self._markers.setdefault(lineage.original, step.missing_values)
        if step.strategy in ("mean", "median"):
            self._numbers(lineages)
        empty = pd.isna(step.statistics_) & (not step.keep_empty_features)
        kept = [lineage for lineage, dropped in zip(lineages, empty, strict=True) if not dropped]
        flagged = step.indicator_.features_ if step.add_indicator else ()
        return kept + [ColumnLineage(lineages[i].sources) for i in flagged]

    def _label(self, lineage: ColumnLineage, levels: Any) -> None:
        if levels.dtype.kind in "Mm" or any(isinstance(x, date | timedelta) for x in levels):
            self._through_unknown([lineage])  # A date has no one spelling to be matched by.
            return
        values = plain_values(levels)
        trained = tuple(value for value in values if not pd.isna(value))
        # A missing value that was turned into text before training still is one.
        gaps = [x for x in values if pd.isna(x)] or [x for x in trained if x in ("", "nan")]
        self._settle(lineage, Column(None, "label", trained, missing=gaps[-1] if gaps else np.nan))

    def _settle(self, lineage: ColumnLineage, need: Column) -> None:
        """Record what a step needs of the table's column, if that reaches it unchanged."""
        if lineage.original is None:
            return
        known = self._columns[lineage.original]
        if known.kind == "either" or need.kind == "number":
            known = replace(need, name=known.name, used=known.used, trained=known.trained)
        if need.trained is not None:
            levels = {as_label(x): x for x in (*(known.trained or ()), *need.trained)}
            known = replace(known, trained=tuple(levels.values()))
        if need.form == "category":
            refuses = known.refuses_unseen or need.refuses_unseen
            known = replace(known, form="category", refuses_unseen=refuses)
        self._columns[lineage.original] = known

    def _use(self, lineages: list[ColumnLineage]) -> None:
        for i in _mixed(lineages)[0].sources:
            self._columns[i] = replace(self._columns[i], used=True)


def _mixed(lineages: list[ColumnLineage]) -> list[ColumnLineage]:
    return [
        ColumnLineage(frozenset().union(*{lineage.sources for lineage in lineages}), bundle=True)
    ]


def _any_bundle(lineages: list[ColumnLineage]) -> bool:
    return any(lineage.bundle for lineage in lineages)


def _repeated(lineages: list[ColumnLineage], widths: Sequence[int]) -> list[ColumnLineage]:
    return [
        w
        for lineage, n in zip(lineages, widths, strict=True)
        for w in [ColumnLineage(lineage.sources)] * n
    ]


def _encoded_widths(encoder: Any) -> list[int]:
    if sklearn_name(encoder) == "OneHotEncoder":
        return encoder._n_features_outs
    by_class = getattr(encoder, "target_type_", None) == "multiclass"
    return [len(encoder.classes_) if by_class else 1] * encoder.n_features_in_


def _through_numeric(step: Any, lineages: list[ColumnLineage]) -> list[ColumnLineage]:
    name = sklearn_name(step)
    if name in _ONE_TO_ONE or name == "FunctionTransformer":
        return [ColumnLineage(lineage.sources, bundle=lineage.bundle) for lineage in lineages]
    if name == "KBinsDiscretizer":
        return _repeated(
            lineages, [1] * len(lineages) if step.encode == "ordinal" else step.n_bins_
        )
    if name == "SplineTransformer":
        return _repeated(lineages, [step.n_features_out_ // len(lineages)] * len(lineages))
    if hasattr(step, "get_support"):
        return [ColumnLineage(lineages[i].sources) for i in step.get_support(indices=True)]
    return _mixed(lineages)
