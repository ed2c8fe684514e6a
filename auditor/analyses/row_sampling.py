"""Choosing the rows that a model is asked about."""

from collections.abc import Sequence

import numpy as np

from auditor.arrays import Floats, Ints

BACKGROUND_ROWS = 256


def _evenly(order: Ints, size: int, start: float) -> Ints:
    return order[((start + np.arange(size)) * len(order) / size).astype(np.int64)]


def by_score(scores: Floats) -> Ints:
    """Positions from the lowest score to the highest, and equal ones in their own order."""
    return np.argsort(scores, kind="stable")


def evenly_by_score(scores: Floats, size: int) -> Ints:
    """A systematic sample in the order of the scores: its mean is steadier than chance."""
    return _evenly(by_score(scores), size, 0.5)


def spread_over(order: Ints, size: int, rng: np.random.Generator) -> Ints:
    """`size` of these positions, evenly spaced and then shuffled.

    Each position is equally likely, and none comes twice more often than another.
    """
    return rng.permutation(_evenly(order, size, rng.random()))


def spread_by_weight(scores: Floats, weights: Floats, size: int, rng: np.random.Generator) -> Ints:
    """As `spread_over`, with chances in proportion to the size of the weights, of either sign."""
    order = np.lexsort((scores, weights > 0))
    ends = np.cumsum(np.abs(weights[order]))
    places = (rng.random() + np.arange(size)) * ends[-1] / size
    return rng.permutation(order[np.searchsorted(ends, places)])


def draw_background(x: Floats, scores: Floats, rng: np.random.Generator) -> Floats:
    """The rows that SHAP values are measured from; their mean score is close to everyone's."""
    return x[spread_over(by_score(scores), min(len(x), BACKGROUND_ROWS), rng)]


def rows_in(lists: Sequence[Ints]) -> Ints:
    """Every row that is in any list, ascending."""
    return np.flatnonzero(np.bincount(np.concatenate(lists)))


def leading_rows(wanted: Sequence[tuple[Ints, int]], fewest: int, most: int) -> list[Ints] | None:
    """The first so many rows of each list, and any that follow and are taken for another anyway.

    All numbers shrink alike, down to `fewest`, until there are at most `most` different rows.
    None if that cannot be done.
    """
    for scale in 0.8 ** np.arange(30):
        taken = rows_in([rows[: max(fewest, int(size * scale))] for rows, size in wanted])
        if len(taken) <= most:
            lists = (rows[: len(taken)] for rows, _ in wanted)
            return [rows[np.logical_and.accumulate(np.isin(rows, taken))] for rows in lists]
    return None
