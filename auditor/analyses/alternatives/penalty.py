"""Training with a penalty on the gap: the plug-in rule of Menon and Williamson (2018).

The most accurate rule with a given gap ranks people by E[outcome + λ·shift | features], where the
shift is one over the group's share for its members, and minus that for the reference's. That is
linear in λ, so one fit of the outcome and one of each shift give the whole curve.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from auditor.analyses.alternatives.rows import Pair, SearchRows
from auditor.arrays import Floats
from auditor.stats.basic import divide

# Past this many times the score's own spread, the shift alone decides.
STRONGEST = 16
HALVINGS = 9
ROUNDS = 3
LEAST_RISE = 0.02


def goals(start: float, threshold: float, step: float) -> list[float]:
    """The ratios to aim at: closer together just past the threshold."""
    near = threshold + step * np.array([0, 0.5, 1, 1.5])
    every = np.unique(np.round([*np.arange(1, start, -step), *near], 3))
    return every[(every >= start + LEAST_RISE) & (every <= 1)].tolist()


def strengths(
    rows: SearchRows, scores: Floats, shifts: Floats, pairs: Sequence[Pair], goals: Sequence[float]
) -> Iterator[tuple[float, Floats]]:
    """For each goal in turn, the least λ of each pair at which all reach it at today's rate.

    By coordinate-wise bisection. It ends at the first goal that is out of reach.
    """
    refused = min(int((~rows.selected[rows.everyone]).sum()), len(rows.everyone) - 1)
    sides = [rows.sides(pair) for pair in pairs]
    strongest = np.nan_to_num(STRONGEST * divide(scores.std(), shifts.std(1)))

    def ratio(total: Floats, pair: int) -> float:
        cut = np.partition(total[rows.everyone], refused)[refused]
        own, other = (np.count_nonzero(total[side] >= cut) / len(side) for side in sides[pair])
        return own / other if other else np.inf

    def least(others: Floats, pair: int, goal: float) -> float | None:
        if ratio(others, pair) >= goal:
            return 0.0
        low, high = 0.0, strongest[pair] / 2**8
        while ratio(others + high * shifts[pair], pair) < goal:
            if high >= strongest[pair]:
                return None
            low, high = high, 2 * high
        for _ in range(HALVINGS):
            middle = (low + high) / 2
            reaches = ratio(others + middle * shifts[pair], pair) >= goal
            low, high = (low, middle) if reaches else (middle, high)
        return float(high)

    found = np.zeros(len(pairs))
    for goal in goals:
        for pair in [*range(len(pairs))] * (ROUNDS if len(pairs) > 1 else 1):
            found[pair] = 0
            needed = least(scores + found @ shifts, pair, goal)
            if needed is None:
                return
            found[pair] = needed
        if found.any():
            yield goal, found.copy()
