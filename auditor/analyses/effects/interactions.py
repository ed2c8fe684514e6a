"""Pairwise interactions by second-order differences, and two-way partial dependence.

Which features move the model most, which two act together, and their joint effect (Friedman, 2001).
"""

from itertools import combinations

import numpy as np
from scipy.special import logit

from auditor.analyses.attribution.additive import Variants, varied
from auditor.analyses.effects.grid import grid_of, shown
from auditor.analyses.effects.permutation_importance import swapped
from auditor.analyses.inputs import FEWEST_TO_EXPLAIN, ModelData
from auditor.analyses.row_sampling import evenly_by_score
from auditor.arrays import Floats, Ints, generator
from auditor.data.features import Feature
from auditor.schema.effects import PairEffect
from auditor.stats.basic import divide

MOST_CANDIDATES, FIRST_ROWS, FINALISTS = 30, 40, 15
# Below this, in standard deviations of the output, two features do not interact at all.
LEAST_INTERACTION = 0.01
POINTS = 8
MOST_ROWS = 200
# A cell is empty if it holds under this part of what unrelated features would put in it.
EMPTY = 0.05


class InteractionScreen:
    """A first look on a few rows, with each input taken from another row in turn."""

    def __init__(self, data: ModelData, rows: Ints) -> None:
        self._predictor = data.predictor
        self._x, self._before = data.x[rows], data.prediction.score[rows]
        self._donors = self._x[generator(data.seed, "screen").permutation(len(rows))]
        columns = data.predictor.columns.tolist()
        after = swapped(self._predictor, self._x, self._donors, [[k] for k in columns])
        self._after = dict(zip(columns, after, strict=True))
        order = np.argsort(-np.abs(after - self._before).sum(1), kind="stable")
        self.strongest = [columns[k] for k in order]
        """The model's columns, by how far they move its output."""

    def strongest_pair(self, among: list[int], calls: int) -> tuple[int, int] | None:
        """Many pairs are tried on a few rows, and the best of them on all."""
        rows = min(len(self._x), calls // 4)
        if len(among) < 2 or rows < FEWEST_TO_EXPLAIN:
            return None
        few = min(rows, FIRST_ROWS)
        places = sorted(combinations(range(len(among[:MOST_CANDIDATES])), 2), key=max)
        pairs = [(among[a], among[b]) for a, b in places[: calls * 3 // 4 // few]]
        order = np.argsort(-self._interaction(pairs, few), kind="stable")
        pairs = [pairs[k] for k in order[: min(FINALISTS, calls // 4 // rows)]]
        strength = self._interaction(pairs, rows)
        return pairs[strength.argmax()] if strength.max() >= LEAST_INTERACTION else None

    def _interaction(self, pairs: list[tuple[int, int]], rows: int) -> Floats:
        """How far swapping both differs from the sum of swapping each, in standard deviations."""
        both = swapped(self._predictor, self._x[:rows], self._donors[:rows], pairs)
        alone = np.array([[self._after[k][:rows] for k in pair] for pair in pairs])
        before = self._before
        # Probabilities flatten near 0 and 1, which would make any two strong features interact.
        if self._predictor.description.units == "probability":
            # A forest's exact 0 and 1 are no further out than its next value.
            inner = np.concatenate([before, both.ravel(), alone.ravel()])
            edge = np.minimum(inner, 1 - inner).min(where=inner % 1 > 0, initial=0.25).clip(1e-12)
            before, alone, both = (logit(p.clip(edge, 1 - edge)) for p in (before, alone, both))
        joint = (both - alone.sum(1) + before[:rows]) / 2
        return np.nan_to_num(divide(np.sqrt((joint**2).mean(1)), before.std()))


def pair_effect(
    data: ModelData, rows: Ints, columns: tuple[int, int], calls: int, *, chosen: bool
) -> PairEffect | None:
    """None where a feature does not vary, or `calls` model rows are too few."""
    first, second = (data.features[column] for column in columns)
    values = [data.x[rows, column] for column in columns]
    points = min(POINTS, int(np.sqrt(calls / FEWEST_TO_EXPLAIN)))
    if points < 2:
        return None
    grids = grid_of(first, values[0], points), grid_of(second, values[1], points)
    if min(map(len, grids)) < 2:
        return None
    counts = _near(first, values[0], grids[0]).T @ _near(second, values[1], grids[1])
    filled = counts * counts.sum() > EMPTY * np.outer(counts.sum(1), counts.sum(0))
    if not filled.any():
        return None
    across, down = np.nonzero(filled)
    drawn = rows[
        evenly_by_score(data.prediction.score[rows], min(MOST_ROWS, calls // len(down), len(rows)))
    ]
    settings = np.column_stack([grids[0][across], grids[1][down]])
    average = np.full(filled.shape, np.nan)
    [outputs] = varied(data.predictor, list(columns), Variants(data.x[drawn], settings))
    average[filled] = outputs.mean(0)
    axes = shown(first, grids[0]), shown(second, grids[1])
    return PairEffect((first.name, second.name), axes, average, len(drawn), chosen)


def _near(feature: Feature, values: Floats, grid: Floats) -> Floats:
    """Rows by grid values: 1 at a row's own level, or at the number nearest to its own."""
    if feature.levels is None:
        nearest = grid[np.searchsorted((grid[1:] + grid[:-1]) / 2, values)]
        values = np.where(np.isnan(values), np.nan, nearest)
    return (values[:, None] == grid).astype(float)
