"""Accumulated local effects: each row is moved only a short way from its own value."""

import numpy as np

from auditor.arrays import Floats, Ints
from auditor.models.base import Predictor

# Each step of the grid is cut into this many, so that rows stay closer to the data.
CUTS = 3
ROWS_A_STEP = 20


def accumulate(
    predictor: Predictor, x: Floats, column: int, grid: Floats, calls: int
) -> tuple[Floats, Floats]:
    """The effect at each grid value with its standard error, centred on zero.

    `x` is in random order, and the model scores at most `calls` rows.
    """
    values = x[:, column]
    edges = _edges(values, grid, CUTS if calls >= 8 * CUTS * (len(grid) - 1) else 1)
    steps = len(edges) - 1
    each = min(calls // 2 // steps, ROWS_A_STEP * CUTS * 12 // steps)
    members = [_members(values, edges[k], edges[k + 1])[:each] for k in range(steps)]
    sizes = np.array([len(rows) for rows in members])
    step = np.repeat(np.arange(steps), sizes)
    moved = np.repeat(x[np.concatenate(members)], 2, axis=0)
    moved[:, column] = np.column_stack([edges[step], edges[step + 1]]).ravel()
    change = np.diff(predictor.predict(moved).score.reshape(-1, 2))[:, 0]
    means = np.bincount(step, change) / sizes
    variances = np.bincount(step, (change - means[step]) ** 2) / (sizes * (sizes - 1).clip(1))
    passed = (edges[1:] <= grid[:, None]).astype(float)
    weights = passed - passed.mean(0)
    return weights @ means, np.sqrt(weights**2 @ variances)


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
