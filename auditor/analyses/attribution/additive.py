"""A linear model as a sum of one term a feature, which gives its answers without calling it.

Changing one feature of a row costs a model all the features, but a sum only the one term.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from auditor.analyses.inputs import ModelData
from auditor.arrays import Floats, Ints, generator
from auditor.models.base import CELLS_PER_CALL, Attribution, Prediction, Predictor, differ

MIXED_ROWS = 500
# A sum of terms may miss a threshold that the score is on, by this much of the scores' range.
ROUNDING = 1e-12


class Additive(Predictor):
    """A straight line for each number, and a term for each label's level and for missing."""

    def __init__(self, data: ModelData, x: Floats, found: Attribution) -> None:
        """`found` explains `x`, which holds each feature's extremes, levels and a blank."""
        super().__init__(data.predictor.model, data.features)
        self._baseline, self._is_log_odds = found.baseline, found.units == "log-odds"
        self._leeway = ROUNDING * float(np.ptp(data.prediction.score))
        terms, columns = found.values, np.arange(x.shape[1])
        low, high, blank = _telling_rows(x)
        self._origins, self._at_origins = np.nan_to_num(x[low, columns]), terms[low, columns]
        span = np.nan_to_num(x[high, columns] - x[low, columns], posinf=0)
        self._slopes = (terms[high, columns] - self._at_origins) / np.where(span > 0, span, np.inf)
        self._blanks = terms[blank, columns]
        self._levels = {}
        for column, feature in enumerate(data.features):
            if feature.levels is not None:
                known = ~np.isnan(x[:, column])
                self._levels[column] = np.zeros(len(feature.levels) + 1)
                self._levels[column][x[known, column].astype(np.int64)] = terms[known, column]

    def terms(self, values: Floats, columns: Sequence[int] | None = None) -> Floats:
        """The last axis runs over `columns`, or over all features. Values are the sample's."""
        own = slice(None) if columns is None else list(columns)
        terms = (values - self._origins[own]) * self._slopes[own] + self._at_origins[own]
        for place, column in enumerate(columns or range(values.shape[-1]) if self._levels else ()):
            if column in self._levels:
                codes = np.nan_to_num(values[..., place]).astype(np.int64)
                terms[..., place] = self._levels[column][codes]
        np.copyto(terms, self._blanks[own], where=np.isnan(values))
        return terms

    def varied(self, columns: Sequence[int], x: Floats, settings: Floats) -> Floats:
        terms = self.terms(x)
        rest = terms.sum(axis=1) - terms[:, columns].sum(axis=1)
        return self.from_sums(
            rest[:, np.newaxis] + self.terms(settings, columns).sum(axis=-1)
        ).score

    def from_sums(self, sums: Floats) -> Prediction:
        """`sums` of terms may have any shape."""
        about, total = self.description, self._baseline + sums
        favourable = expit(total) if self._is_log_odds else total
        if about.threshold is None:
            return Prediction(about.direction * favourable, None)
        decision = favourable >= about.direction * about.threshold - self._leeway
        return Prediction(about.direction * favourable, decision)


def quickest(data: ModelData) -> Predictor:
    """The sum of terms, if it gives the model's answer for every sampled row and for mixed ones."""
    x, real = data.x, data.predictor
    probe = real.exact_shap(x[:2], x[:2])
    if probe is None or probe.method != "linear" or np.isinf(x).any():
        return real
    labels = [k for k, feature in enumerate(data.features) if feature.levels is not None]
    holders = (np.unique(x[:, k], return_index=True)[1] for k in labels)
    telling = x[np.unique(np.concatenate([*_telling_rows(x), *holders]))]
    found = real.exact_shap(telling, x[:2]) if telling.size <= CELLS_PER_CALL else None
    if found is None:
        return real
    form = Additive(data, telling, found)
    donors = generator(data.seed, "additive").integers(len(x), size=(MIXED_ROWS, x.shape[1]))
    mixed = np.take_along_axis(x, donors, axis=0)
    for rows, theirs in ((x, data.prediction), (mixed, real.try_predict(mixed))):
        batches = np.array_split(rows, 1 + rows.size // CELLS_PER_CALL)
        ours = form.from_sums(np.concatenate([form.terms(each).sum(axis=1) for each in batches]))
        if theirs is None or (theirs.decision is None) != (ours.decision is None):
            return real
        if differ(theirs, ours).any():
            return real
    return form


class Variants(NamedTuple):
    x: Floats
    settings: Floats
    """By setting and column. Each row may have settings of its own."""


def varied(predictor: Predictor, columns: Sequence[int], *wanted: Variants) -> list[Floats]:
    """For each of these, rows by settings: the score with `columns` set so. It takes one call."""
    if isinstance(predictor, Additive):
        return [predictor.varied(columns, *each) for each in wanted]
    # A row's variants stand side by side, which tree models score fastest.
    shapes = [(len(each.x), each.settings.shape[-2]) for each in wanted]
    ends = np.cumsum(np.prod(shapes, axis=1))
    rows = np.empty((ends[-1], wanted[0].x.shape[1]))
    for part, shape, each in zip(np.split(rows, ends[:-1]), shapes, wanted, strict=True):
        by_setting = part.reshape(*shape, rows.shape[1])
        by_setting[:] = each.x[:, np.newaxis]
        by_setting[:, :, columns] = each.settings
    scores = np.split(predictor.predict(rows).score, ends[:-1])
    return [each.reshape(shape) for each, shape in zip(scores, shapes, strict=True)]


def _telling_rows(x: Floats) -> tuple[Ints, Ints, Ints]:
    """For each feature: a row with its lowest value, one with its highest, and one without."""
    low, high = np.fmin.reduce(x), np.fmax.reduce(x)
    return (x == low).argmax(axis=0), (x == high).argmax(axis=0), np.isnan(x).argmax(axis=0)
