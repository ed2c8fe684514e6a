"""Narrower intervals at no cost in model calls.

Few rows are explained, but the features of many more are known. So the part of a feature's credit
that follows from its own value is averaged over many rows, and only the rest over the few.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from auditor.analyses.draws import rows_in
from auditor.analyses.study import Study
from auditor.arrays import Floats, Ints
from auditor.scan.bins import Bins

ROWS_FOR_FENCES = 2_000
FEWEST_IN_A_BIN = 5
_HUGE = 1e100


@dataclass(frozen=True)
class Fences:
    """Makes features safe to fit a line to: centred, with no missing value and no far outlier."""

    low: Floats
    middle: Floats
    high: Floats

    @classmethod
    def fit(cls, study: Study) -> Self:
        x = study.x[study.everyone[:ROWS_FOR_FENCES]]
        known = np.where(np.abs(x) < _HUGE, x, np.nan)
        is_label = np.array([feature.levels is not None for feature in study.features])
        known[:, is_label | np.isnan(known).all(axis=0)] = 0
        low, middle, high = np.nanquantile(known, [0.01, 0.5, 0.99], axis=0)
        return cls(2 * low - high, middle, 2 * high - low)

    def __call__(self, x: Floats) -> Floats:
        return np.nan_to_num(np.clip(x, self.low, self.high) - self.middle, copy=False)


def slopes(x: Floats, y: Floats) -> Floats:
    """Of each column of `y` on the same column of `x`; zero where that is constant."""
    centred = x - x.mean(axis=0)
    spread = np.where(np.ptp(x, axis=0) > 0, (centred**2).sum(axis=0), np.inf)
    return (centred * y).sum(axis=0) / spread


@dataclass(frozen=True)
class Means:
    """Groups by features."""

    mean: Floats
    variance: Floats


def group_means(
    study: Study, groups: Sequence[Ints], explained: Sequence[Ints], measures: Sequence[Floats]
) -> list[Means]:
    """Each group's mean of each measure, which has a row for each of `rows_in(explained)`."""
    known, rows = rows_in(groups), rows_in(explained)
    fitted = np.searchsorted(known, rows)
    x = study.x[known]
    line = Fences.fit(study)(x)
    bin_of = [
        Bins.fit(feature, column[fitted]).assign(column)
        for feature, column in zip(study.features, np.ascontiguousarray(x.T), strict=True)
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
    means, variances = [], []
    for many, few in places:
        expected = trend[many]
        means.append(expected.mean(axis=0) + residuals[few].mean(axis=0))
        # Chance decides which people the data holds, and then which of them are explained.
        people = np.maximum(values[few].var(axis=0, ddof=1), expected.var(axis=0)) / len(many)
        explained = left_out[few].var(axis=0, ddof=1) * (1 / len(few) - 1 / len(many))
        variances.append(people + explained)
    return Means(np.array(means), np.array(variances))
