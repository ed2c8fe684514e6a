"""Which features move the model most, which two act together, and their joint effect."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import logit

from auditor.analyses.grid import grid_of, shown
from auditor.analyses.ice import curves, spread_over
from auditor.analyses.importance import swapped
from auditor.analyses.study import ModelStudy
from auditor.arrays import Floats, Ints, generator
from auditor.inputs.features import Feature
from auditor.stats import divide

MOST_CANDIDATES = 12
# Below this, in standard deviations of the output, two features do not interact at all.
LEAST_INTERACTION = 0.01
POINTS = 8
MOST_ROWS, FEWEST_ROWS = 200, 10
# A cell is empty if it holds under this part of what unrelated features would put in it.
EMPTY = 0.05


@dataclass(frozen=True)
class PairEffect:
    features: tuple[str, str]
    grids: tuple[list[float] | list[str], list[float] | list[str]]
    """Numbers for a number, levels for a label."""
    average: Floats
    """The first feature's grid by the second's. NaN marks a region with next to no data."""
    rows: int
    chosen: bool
    """Picked as the strongest interaction, and not named in the config."""


class Screen:
    """A first look on a few rows, with each input taken from another row in turn."""

    def __init__(self, study: ModelStudy, rows: Ints) -> None:
        self._predictor = study.predictor
        self._x, self._before = study.x[rows], study.prediction.score[rows]
        self._donors = self._x[generator(study.seed, "screen").permutation(len(rows))]
        self._after = {int(k): self._swapped([int(k)]) for k in study.predictor.columns}
        self.strongest = sorted(
            self._after, key=lambda k: -np.abs(self._after[k] - self._before).sum()
        )
        """The model's columns, by how far they move its output."""

    def _swapped(self, columns: list[int]) -> Floats:
        if not len(self._x):
            return np.zeros(0)
        return swapped(self._predictor, self._x, self._donors, columns)

    def strongest_pair(self, among: list[int], calls: int) -> tuple[int, int] | None:
        """The pair whose joint swap differs most from the sum of its two single ones."""
        pairs = sorted(combinations(range(len(among[:MOST_CANDIDATES])), 2), key=sum)
        tried = [(among[a], among[b]) for a, b in pairs[: calls // max(1, len(self._x))]]
        if not tried or not len(self._x):
            return None
        outputs = np.array(
            [
                [self._before, self._after[a], self._after[b], self._swapped([a, b])]
                for a, b in tried
            ]
        )
        # Probabilities flatten near 0 and 1, which would make any two strong features interact.
        is_probability = self._predictor.description.units == "probability"
        if is_probability and outputs.min() > 0 and outputs.max() < 1:
            outputs = logit(outputs)
        joint = np.array([1, -1, -1, 1]) @ outputs / 2
        strength = np.nan_to_num(divide(np.sqrt((joint**2).mean(1)), outputs[0, 0].std()))
        return tried[strength.argmax()] if strength.max() >= LEAST_INTERACTION else None


def pair_effect(
    study: ModelStudy, rows: Ints, columns: tuple[int, int], calls: int, *, chosen: bool
) -> PairEffect | None:
    """None where a feature does not vary, or `calls` model rows are too few."""
    first, second = (study.features[column] for column in columns)
    values = study.x[np.ix_(rows, columns)].T
    points = min(POINTS, int(np.sqrt(calls / FEWEST_ROWS)))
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
    drawn = rows[spread_over(study.prediction.score[rows], min(MOST_ROWS, calls // len(down)))]
    settings = np.column_stack([grids[0][across], grids[1][down]])
    average = np.full(filled.shape, np.nan)
    average[filled] = curves(study.predictor, study.x[drawn], list(columns), settings).mean(0)
    axes = shown(first, grids[0]), shown(second, grids[1])
    return PairEffect((first.name, second.name), axes, average, len(drawn), chosen)


def _near(feature: Feature, values: Floats, grid: Floats) -> Floats:
    """Rows by grid values: 1 at a row's own level, or at the number nearest to its own."""
    if feature.levels is None:
        nearest = grid[np.searchsorted((grid[1:] + grid[:-1]) / 2, values)]
        values = np.where(np.isnan(values), np.nan, nearest)
    return (values[:, None] == grid).astype(float)
