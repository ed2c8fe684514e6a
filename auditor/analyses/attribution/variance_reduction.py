"""Narrower intervals at no cost in model calls.

Few rows are explained, but the features of many more are known. So the part of a feature's credit
that follows from its own value is averaged over many rows, and only the rest over the few.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from auditor.analyses.inputs import ModelData
from auditor.analyses.row_sampling import rows_in
from auditor.arrays import Floats, Ints
from auditor.scan.bins import Bins

ROWS_FOR_FENCES = 2_000
FEWEST_IN_A_BIN = 5
_HUGE = 1e100


class Lines:
    """Turns each feature into a number that a line can be fitted to.

    A number is centred and fenced against far outliers, and is zero where missing. One that is
    nearly constant becomes a flag. A label becomes its level's mean score.
    """

    def __init__(self, data: ModelData) -> None:
        x = data.x[data.everyone[:ROWS_FOR_FENCES]]
        known = np.where(np.abs(x) < _HUGE, x, np.nan)
        known[:, np.isnan(known).all(axis=0)] = 0
        low, self._middle, high = np.nanquantile(known, [0.01, 0.5, 0.99], axis=0)
        self._fences = 2 * low - high, 2 * high - low
        self._flags = np.flatnonzero(low == high)
        scores = data.prediction.score - data.prediction.score.mean()
        self._level_scores = {}
        for column, feature in enumerate(data.features):
            if feature.levels is not None:
                codes, size = _codes(data.x[:, column]), len(feature.levels) + 1
                people = np.bincount(codes, minlength=size) + FEWEST_IN_A_BIN
                self._level_scores[column] = np.bincount(codes, scores, size) / people

    def __call__(self, x: Floats) -> Floats:
        lines = np.clip(x, *self._fences) - self._middle
        lines[:, self._flags] = np.sign(x[:, self._flags] - self._middle[self._flags])
        for column, scores in self._level_scores.items():
            lines[:, column] = scores[_codes(x[:, column])]
        lines[np.isnan(lines)] = 0
        return lines


def _codes(labels: Floats) -> Ints:
    return np.nan_to_num(labels + 1).astype(np.int64)


def slopes(x: Floats, y: Floats) -> Floats:
    """Of each column of `y` on the same column of `x`; zero where that is constant."""
    centred = x - x.mean(axis=0)
    spread = np.where(np.ptp(x, axis=0) > 0, (centred**2).sum(axis=0), np.inf)
    return (centred * y).sum(axis=0) / spread


@dataclass(frozen=True)
class Means:
    """The first axis runs over groups, and the last over features."""

    mean: Floats
    spreads: Floats
    """The variance between people, and the part of it that the trend misses."""
    weights: Floats
    """What each adds to the mean's variance: the luck of who is in the data, and is explained."""

    @cached_property
    def error(self) -> Floats:
        return np.sqrt((self.weights * self.spreads).sum(axis=1))

    def error_of_difference(self, groups: Ints, reference: int) -> Floats:
        """Never less than if both groups had the spread of the two together.

        A small group often lacks a rare value by luck, and its own spread is then far too small.
        """
        own, other = self.weights[groups], self.weights[reference]
        share = other[:1] / (own[:, :1] + other[:1])
        pooled = share * self.spreads[groups] + (1 - share) * self.spreads[reference]
        apart = np.hypot(self.error[groups], self.error[reference])
        return np.maximum(apart, np.sqrt(((own + other) * pooled).sum(axis=1)))


def group_means(
    data: ModelData, groups: Sequence[Ints], explained: Sequence[Ints], measures: Sequence[Floats]
) -> list[Means]:
    """Each group's mean of each measure, which has a row for each of `rows_in(explained)`."""
    known, rows = rows_in(groups), rows_in(explained)
    fitted = np.searchsorted(known, rows)
    x = data.x[known]
    line = Lines(data)(x)
    bin_of = [
        Bins.fit(feature, column[fitted]).assign(column)
        for feature, column in zip(data.features, np.ascontiguousarray(x.T), strict=True)
    ]
    places = [
        (np.searchsorted(known, many), np.searchsorted(rows, few))
        for many, few in zip(groups, explained, strict=True)
    ]
    return [
        _means(values, *_trend(values, fitted, line, bin_of), fitted, places) for values in measures
    ]


def _trend(
    values: Floats, fitted: Ints, line: Floats, bin_of: Sequence[Ints]
) -> tuple[Floats, Floats]:
    """A line plus a step for each bin, at every known row; and each fitted row's leverage."""
    trend = line * slopes(line[fitted], values)
    rest = values - trend[fitted]
    rest -= rest.mean(axis=0)
    leverage = np.zeros(values.shape)
    for column, bins in enumerate(bin_of):
        size = np.bincount(bins[fitted], minlength=bins.max() + 1)
        weight = np.where(size >= FEWEST_IN_A_BIN, 1 / np.maximum(size, 1), 0)
        trend[:, column] += (weight * np.bincount(bins[fitted], rest[:, column], len(size)))[bins]
        leverage[:, column] = weight[bins[fitted]]
    return trend, leverage


def _means(
    values: Floats,
    trend: Floats,
    leverage: Floats,
    fitted: Ints,
    places: Sequence[tuple[Ints, Ints]],
) -> Means:
    residuals = values - trend[fitted]
    # A row pulls its own bin's step towards itself, which would understate the error.
    left_out = (residuals - residuals.mean(axis=0)) / (1 - leverage)
    means, spreads, weights = [], [], []
    for many, few in places:
        expected = trend[many]
        plain, missed = values[few].var(axis=0, ddof=1), left_out[few].var(axis=0, ddof=1)
        # A trend that other groups have shaped may not fit this one at all.
        helps = missed <= np.maximum(plain, expected.var(axis=0) / 2)
        corrected = expected.mean(axis=0) + residuals[few].mean(axis=0)
        means.append(np.where(helps, corrected, values[few].mean(axis=0)))
        spreads.append(np.where(helps, [np.maximum(plain, expected.var(axis=0)), missed], plain))
        weights.append([[1 / len(many)], [1 / len(few) - 1 / len(many)]])
    return Means(np.array(means), np.array(spreads), np.array(weights))
