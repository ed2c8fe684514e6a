"""A gradient-boosted model fitted to recorded scores, decisions or outcomes, to explain them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from auditor.arrays import Bools, Floats, Ints, generator
from auditor.data.features import Feature
from auditor.models.adapters.sklearn import EstimatorAdapter
from auditor.models.adapters.sklearn_pipeline import PipelineAdapter
from auditor.models.base import Model, ModelSettings
from auditor.models.columns import Column, Feed
from auditor.models.wrapper import ScoredModel
from auditor.schema.model import Description

_FOLDS = 5
# A level's mean is drawn towards everyone's as if by this many more rows.
_PRIOR_ROWS = 5
# With fewer rows than this to a level, a row's own target would show through its level's mean.
_ROWS_TO_HIDE_AMONG = 20


def fit_stand_in(
    features: Sequence[Feature],
    x: Floats,
    target: Floats,
    *,
    numeric: bool,
    direction: int,
    seed: int,
    threshold: float | None = None,
) -> Model:
    """`target` is a number that is better in `direction`, or else 1 for favourable and 0 for not.

    `threshold` turns a numeric stand-in's scores into decisions.
    """
    import sklearn
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    target = np.asarray(target, np.float64)
    classifies = not numeric and np.ptp(target) > 0

    encoder = _LevelMeans(features)
    encoded = encoder.fit_transform(x, target)
    learner = (HistGradientBoostingClassifier if classifies else HistGradientBoostingRegressor)(
        learning_rate=0.2,
        max_iter=100,
        max_leaf_nodes=int(np.clip(len(x) // 50, 4, 24)),
        min_samples_leaf=int(np.clip(len(x) // 100, 3, 20)),
        l2_regularization=1.0,
        early_stopping=False,
        random_state=int(generator(seed, "stand-in").integers(2**31)),
    )
    learner.fit(encoded, target)

    columns = [
        Column(feature.name, "number")
        if feature.levels is None
        else Column(feature.name, "label", feature.levels, "code")
        for feature in features
    ]
    if not numeric:
        direction, threshold = 1, None if classifies else 0.5
    settings = ModelSettings(
        ("1",), "higher" if direction > 0 else "lower", threshold, (), "the stand-in"
    )
    about = Description(
        type(learner).__name__, "scikit-learn", "score", 1, library_version=sklearn.__version__
    )
    adapter = PipelineAdapter(
        [encoder], EstimatorAdapter(learner), range(len(columns)), len(columns)
    )
    return ScoredModel(adapter, Feed(columns, named=False), settings, about)


class _LevelMeans:
    """Target encoding (Micci-Barreca 2001): puts the target's mean in place of each label.

    The trees then see only numbers: any count of levels will do, and TreeSHAP is right, which
    it is not with the learner's native categories. scikit-learn's `TargetEncoder` merges levels
    whose means are equal, and so loses labels that matter only together.
    """

    def __init__(self, features: Sequence[Feature]) -> None:
        self._sizes = {i: len(f.levels) for i, f in enumerate(features) if f.levels is not None}
        self._means: dict[int, Floats] = {}

    def fit_transform(self, x: Floats, target: Floats) -> Floats:
        encoded = x.copy()
        folds = np.arange(len(x)) % _FOLDS
        for i, size in self._sizes.items():
            codes = _codes(x[:, i], size)
            means = _means(codes, size, target, np.ones(len(x), bool))
            # Levels with equal means must stay apart: they may differ beside another feature.
            self._means[i] = means + np.arange(size + 1) * 1e-9 * np.ptp(target)
            encoded[:, i] = self._means[i][codes]
            rare = np.bincount(codes)[codes] < _ROWS_TO_HIDE_AMONG
            for fold in range(_FOLDS if size > _ROWS_TO_HIDE_AMONG else 0):
                others = _means(codes, size, target, folds != fold)
                held_out = rare & (folds == fold)
                encoded[held_out, i] = others[codes[held_out]]
        # The learner cannot bin a column that has no values.
        encoded[:, np.isnan(encoded).all(axis=0)] = 0
        return encoded

    def transform(self, x: Any) -> Floats:
        encoded = np.array(x, np.float64) if self._means else x
        for i, means in self._means.items():
            encoded[:, i] = means[_codes(x[:, i], self._sizes[i])]
        return encoded


def _codes(column: Floats, size: int) -> Ints:
    """Missing is one more level, after the others."""
    return np.nan_to_num(column, nan=size).astype(np.int64)


def _means(codes: Ints, size: int, target: Floats, used: Bools) -> Floats:
    totals = np.bincount(codes, used * target, size + 1) + _PRIOR_ROWS * target.mean()
    return totals / (np.bincount(codes, used, size + 1) + _PRIOR_ROWS)
