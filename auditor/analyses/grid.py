"""The values at which a feature's effect is drawn."""

import numpy as np

from auditor.analyses.coding import common_values, label_of
from auditor.arrays import Floats
from auditor.inputs.features import Feature
from auditor.labels import FEWEST_PEOPLE_NAMED


def grid_of(feature: Feature, values: Floats, points: int) -> Floats:
    """At most `points` values: a label's commonest levels, or a number's quantiles, ascending."""
    finite = values[np.isfinite(values)]
    common, counts = common_values(finite)
    if feature.levels is not None:
        return common[np.argsort(-counts, kind="stable")[:points]]
    if len(finite) < FEWEST_PEOPLE_NAMED or (len(common) <= points and counts.sum() == len(finite)):
        return common
    grid = _quantiles(finite, points)
    # A column that is nearly all one value would leave the rest of it undrawn.
    others = finite[~np.isin(finite, grid)]
    if 2 * len(grid) < points and len(others) >= FEWEST_PEOPLE_NAMED:
        grid = np.union1d(grid, _quantiles(others, points - len(grid)))
    if len(grid) < 2:
        return grid[np.isin(grid, common)]
    # A value that few people share is somebody's own, so it is rounded; whole numbers stay whole.
    gaps = np.diff(grid)
    nearest = np.minimum(np.append(gaps, np.inf), np.insert(gaps, 0, np.inf))
    rounded = [rounded_to(value, gap / 2) for value, gap in zip(grid, nearest, strict=True)]
    return np.unique(np.where(np.isin(grid, common), grid, rounded))


def shown(feature: Feature, grid: Floats) -> list[float] | list[str]:
    """A grid as a report gives it: numbers for a number, levels for a label."""
    return grid.tolist() if feature.levels is None else [label_of(feature, code) for code in grid]


def rounded_to(values: Floats, step: float) -> Floats:
    """To the largest power of ten that is no more than `step`."""
    digits = -int(np.floor(np.log10(step))) if step > 0 else 3
    return np.round(values, min(digits, 300)) + 0.0


def _quantiles(values: Floats, points: int) -> Floats:
    return np.unique(np.quantile(values, np.linspace(0.05, 0.95, points), method="inverted_cdf"))
