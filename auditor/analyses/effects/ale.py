"""Accumulated local effects (Apley and Zhu, 2020): each row moves only a short way."""

import numpy as np
from scipy.special import expit, logit

from auditor.analyses.attribution.additive import Variants
from auditor.arrays import Floats, Ints

# Each step of the grid is cut into this many, so that rows stay closer to the data.
CUTS = 3
ROWS_A_STEP = 20
# A mean probability is kept this far from 0 and 1, whose log-odds are infinite.
MARGIN = 1e-6


class LocalSteps:
    """`x` is in random order, and its `variants` are at most `calls` rows."""

    def __init__(self, x: Floats, column: int, grid: Floats, calls: int) -> None:
        values = x[:, column]
        edges = _edges(values, grid, CUTS if calls >= 8 * CUTS * (len(grid) - 1) else 1)
        steps = len(edges) - 1
        each = min(calls // 2 // steps, ROWS_A_STEP * CUTS * 12 // steps)
        members = [_members(values, edges[k], edges[k + 1])[:each] for k in range(steps)]
        self._grid, self._edges = grid, edges
        self._step = step = np.repeat(np.arange(steps), [len(rows) for rows in members])
        moved = np.column_stack([edges[step], edges[step + 1]])[..., np.newaxis]
        self.variants = Variants(x[np.concatenate(members)], moved)
        """Each row at both ends of its step."""

    def accumulate(
        self, outputs: Floats, level: float, *, is_probability: bool
    ) -> tuple[Floats, Floats]:
        """The effect at each grid value with its standard error, shifted to a mean of `level`.

        A probability accumulates in the log-odds of each step's mean, and so stays a probability.
        """
        step, sizes = self._step, np.bincount(self._step)
        ends = np.column_stack([np.bincount(step, side) / sizes for side in outputs.T])
        deviations, pairs = outputs - ends[step], sizes * (sizes - 1).clip(1)
        if is_probability:
            margin = max(MARGIN, min(level, 1 - level) / 100)
            ends = ends.clip(margin, 1 - margin)
            deviations /= (ends * (1 - ends))[step]
            # The log-odds of a mean over few rows lie too far out, which the delta method corrects.
            noise = np.column_stack([np.bincount(step, side**2) / pairs for side in deviations.T])
            ends = logit(ends) - (ends - 0.5) * noise
        variances = np.bincount(step, np.diff(deviations)[:, 0] ** 2) / pairs
        passed = (self._edges[1:] <= self._grid[:, None]).astype(float)
        effect = passed @ np.diff(ends)[:, 0]
        if is_probability:
            effect = _as_probabilities(effect, level)
            slopes = effect * (1 - effect)
            weights = slopes[:, None] * (passed - slopes @ passed / max(slopes.sum(), MARGIN))
        else:
            effect, weights = effect - effect.mean() + level, passed - passed.mean(0)
        return effect, np.sqrt(weights**2 @ variances)


def _as_probabilities(log_odds: Floats, level: float) -> Floats:
    """With the intercept, found by bisection, at which their mean is `level`."""
    low, high = -log_odds.max() - 50, -log_odds.min() + 50
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if expit(log_odds + middle).mean() < level else (low, middle)
    return expit(log_odds + low)


def _edges(values: Floats, grid: Floats, cuts: int) -> Floats:
    """The grid, and between its values some that people really have."""
    ordered = np.sort(values)
    low, high = np.searchsorted(ordered, grid[:-1], "right"), np.searchsorted(ordered, grid[1:])
    between = low + (high - low) * np.arange(1, cuts)[:, None] // cuts
    return np.union1d(grid, ordered[between[:, high - low >= 2 * cuts]])


def _members(values: Floats, low: float, high: float) -> Ints:
    """The rows in a step, both ends included; where rounding left none, the nearest."""
    rows = np.flatnonzero((values >= low) & (values <= high))
    return rows if len(rows) else np.argsort(np.abs(values - (low + high) / 2), kind="stable")[:2]
