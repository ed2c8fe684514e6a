"""Control variates: narrower intervals at no cost in model calls."""

import numpy as np

from auditor.analyses.inputs import ModelData
from auditor.arrays import Floats, Ints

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
        # Blanks sort last. numpy's own nanquantile goes through the columns one by one.
        last = np.count_nonzero(~np.isnan(known), axis=0) - 1
        places = np.rint(np.outer([0.01, 0.5, 0.99], last)).astype(np.int64)
        low, self._middle, high = np.take_along_axis(np.sort(known, axis=0), places, axis=0)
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


def weighted_variance(weights: Floats, residuals: Floats) -> Floats:
    """White's (1980) variance of `weights @ values`, and no less than if all rows varied alike."""
    squares = residuals**2
    alike = np.multiply.outer((weights**2).sum(axis=-1), squares.mean(axis=0))
    return np.maximum(weights**2 @ squares, alike)
