"""The values at which a feature's effect is drawn."""

import numpy as np

from auditor.arrays import Floats
from auditor.data.features import Feature, label_of
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.stats.ranks import common_values, commonest, rounded_to


def grid_of(feature: Feature, values: Floats, points: int) -> Floats:
    """At most `points` values: a label's commonest levels, or a number's quantiles, ascending."""
    finite = values[np.isfinite(values)]
    if feature.levels is not None:
        return commonest(finite, points)[0]
    common, counts = common_values(finite)
    has_few = len(np.unique(finite)) <= points and len(common) > 1
    if has_few or len(finite) - counts.max(initial=0) < FEWEST_PEOPLE_NAMED:
        return common
    grid = _quantiles(finite, points)
    # A column that is nearly all one value would leave the rest of it undrawn.
    others = finite[~np.isin(finite, grid)]
    if len(grid) <= 2 and len(others) >= FEWEST_PEOPLE_NAMED:
        more = _quantiles(others, points // 2)
        low, high = np.quantile(finite, [0.01, 0.99], method="inverted_cdf")
        inner = more[(more >= low) & (more <= high)]
        grid = np.union1d(grid, inner if len(inner) else more)
    if len(grid) < 2:
        return grid[np.isin(grid, common)]
    # A value that few people share is somebody's own, so it is rounded; whole numbers stay whole.
    # It stays inside the data, where a model that takes logarithms is defined.
    gaps = np.diff([finite.min(), *grid, finite.max()])
    gaps[gaps == 0] = np.inf
    nearest = np.minimum(gaps[:-1], gaps[1:])
    rounded = np.clip(
        [rounded_to(value, gap / 2) for value, gap in zip(grid, nearest, strict=True)],
        finite.min(),
        finite.max(),
    )
    return np.unique(np.where(np.isin(grid, common), grid, rounded))


def shown(feature: Feature, grid: Floats) -> list[float] | list[str]:
    """A grid as a report gives it: numbers for a number, levels for a label."""
    return grid.tolist() if feature.levels is None else [label_of(feature, code) for code in grid]


def _quantiles(values: Floats, points: int) -> Floats:
    return np.unique(np.quantile(values, np.linspace(0.05, 0.95, points), method="inverted_cdf"))
