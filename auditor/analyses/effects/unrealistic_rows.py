"""Extrapolation in partial dependence (Hooker, Mentch and Zhou, 2021).

Which rows could not have a given value of a feature, considering their other features.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from auditor.analyses.effects.dependence import exact_relations
from auditor.analyses.effects.stepwise_regression import StepwiseFit, StepwiseRegression
from auditor.arrays import Bools, Floats, generator
from auditor.data.features import Feature
from auditor.stats.basic import placements
from auditor.stats.ranks import normal_scores, ranks

TAIL = 0.005
"""A number is unrealistic outside the central 99% of those that similar rows have."""
TIMES_RARER = 20
"""A level is unrealistic if it is this much rarer among similar rows than overall."""
# A number with no more values than this, or that is mostly one value, has no centre and spread to
# speak of, so each of its grid values is predicted by itself.
FEW_VALUES = 6
# Rows among which a value never occurs prove nothing unless this many were to be expected.
FEWEST_EXPECTED = 6
MOST_PARTNERS = 5
# Of the variance, for a feature to count as determined by the others.
ALL_EXPLAINED = 0.99
# Of the variance, for a feature to be named as a partner.
LEAST_EXPLAINED = 0.02


@dataclass(frozen=True)
class Realism:
    unrealistic: Bools
    """Rows by grid values."""
    shuffled_share: float
    """The mean unrealistic share once the column is shuffled, so that it depends on nothing."""
    standard_error: float
    """Of the mean unrealistic share less `shuffled_share`."""
    partners: list[int]
    """The features that it depends on, closest first."""
    is_determined: bool
    """The others fix its value, so that it cannot move alone by even a short way."""


@dataclass(frozen=True)
class _Marks:
    unrealistic: Bools
    doubt: float
    """The standard error that comes from not knowing exactly where the line lies."""
    explained: Floats


def assess(
    features: Sequence[Feature], x: Floats, grids: dict[int, Floats], seed: int
) -> dict[int, Realism]:
    """For each column of `x` that has a grid."""
    partners = StepwiseRegression(features, x)
    shuffled = x[generator(seed, "realism").permutation(len(x))]
    real, chance = (_mark(partners, features, table, grids) for table in (x, shuffled))
    exact, found = exact_relations(features, x), {}
    for k, marks in real.items():
        if k in exact:
            marks = replace(marks, unrealistic=x[:, k, None] != grids[k], doubt=0.0)
        by_row = marks.unrealistic.mean(1)
        variance = by_row.var() / len(x) + marks.doubt**2
        closest = np.argsort(-marks.explained, kind="stable")[:MOST_PARTNERS]
        least = LEAST_EXPLAINED
        if by_row.mean() > chance[k].unrealistic.mean() + LEAST_EXPLAINED:
            least = np.clip(marks.explained.max(), 1e-9, least)
        found[k] = Realism(
            marks.unrealistic,
            float(chance[k].unrealistic.mean()),
            # What was seen in none of n rows can still be true of 3 in n.
            float(max(np.sqrt(variance), 1.5 / np.count_nonzero(~np.isnan(x[:, k])))),
            exact[k][:MOST_PARTNERS]
            if k in exact
            else [int(partner) for partner in closest if marks.explained[partner] >= least],
            is_determined=k in exact or bool(marks.explained.sum() >= ALL_EXPLAINED),
        )
    return found


def _mark(
    partners: StepwiseRegression, features: Sequence[Feature], x: Floats, grids: dict[int, Floats]
) -> dict[int, _Marks]:
    marks, spread_out = {}, []
    for k, grid in grids.items():
        values = x[:, k]
        is_label = features[k].levels is not None
        counts = np.unique(values[~np.isnan(values)], return_counts=True)[1]
        if is_label or len(counts) <= FEW_VALUES or 2 * counts.max() > counts.sum():
            marks[k] = _by_events(partners, k, values, grid, is_label=is_label)
        else:
            spread_out.append(k)
    if spread_out:
        shares = np.array([ranks(x[:, k]) for k in spread_out])
        scores = np.where(np.isnan(shares), np.nan, normal_scores(shares))
        centres = partners.fit(scores, spread_out)
        residuals = scores - [fit.predicted for fit in centres]
        spreads = partners.fit(np.abs(residuals), spread_out)
        for k, left, centre, spread in zip(spread_out, residuals, centres, spreads, strict=True):
            marks[k] = _by_range(x[:, k], grids[k], left, centre, spread)
    for k, grid in grids.items():
        # Whatever a regression says, a row as it stands in the table is real.
        marks[k].unrealistic[x[:, k, None] == grid] = False
    return marks


def _by_range(
    values: Floats, grid: Floats, residuals: Floats, centre: StepwiseFit, spread: StepwiseFit
) -> _Marks:
    """Similar rows have one centre and one spread; the shape of the tails is common to all."""
    known = ~np.isnan(values)
    scale = spread.predicted.clip(max(0.2 * np.abs(residuals[known]).mean(), 1e-3))
    seen = np.sort((residuals / scale)[known])
    distinct, counts = np.unique(values[known], return_counts=True)
    shares = np.interp(grid, distinct.clip(-1e300, 1e300), placements(counts.astype(float)))
    distance = (normal_scores(shares) - centre.predicted[:, None]) / scale[:, None]

    def outside(tail: float) -> Bools:
        beyond = int(min(tail, 0.5) * len(seen))
        return (distance < seen[beyond]) | (distance > seen[-1 - beyond])

    unrealistic = outside(TAIL)
    # Twice the error of the share is about how far it moves when both tails grow by three of
    # their standard errors; a smaller step would rest on the gap between two rows.
    wider = outside(TAIL + 3 * max(np.sqrt(TAIL / len(seen)), 1 / len(seen)))
    doubt = (wider.mean() - unrealistic.mean()) / 2
    unexplained = max(0.0, 1 - centre.explained.sum())
    return _Marks(unrealistic, float(doubt), centre.explained + unexplained * spread.explained)


def _by_events(
    partners: StepwiseRegression, column: int, values: Floats, grid: Floats, *, is_label: bool
) -> _Marks:
    """Predicts having each level or, for a number, reaching each value from either side."""
    at = grid[:, None]
    if is_label:
        events = (values == at).astype(float)
        shares = events.mean(1)
        # The table cannot vouch for anyone else having a level that next to nobody has.
        is_rare = (shares < TAIL) & (shares * TIMES_RARER < shares.max())
        limits = np.where(is_rare, TAIL, shares / TIMES_RARER)
    else:
        events = np.where(np.isnan(values), np.nan, np.vstack([values >= at, values <= at]))
        limits = np.full(len(events), TAIL)
    fits = partners.fit(events, [column] * len(events))
    found = [
        _too_rare(event, fit.predicted, limit)
        for event, fit, limit in zip(events, fits, limits, strict=True)
    ]
    unrealistic = np.array([rows for rows, _ in found]).reshape(-1, len(grid), len(values)).max(0)
    doubt = np.linalg.norm([doubt for _, doubt in found]) / len(grid)
    explained = np.array([fit.explained for fit in fits])
    return _Marks(unrealistic.T, float(doubt), explained[explained.any(1)].sum(0) / len(grid))


def _too_rare(event: Floats, score: Floats, limit: float) -> tuple[Bools, float]:
    """The lowest-scoring rows, as far as an isotonic fit puts the event's rate under `limit`."""
    known = ~np.isnan(event)
    overall = event[known].mean()
    if overall < limit:
        return np.ones(len(event), bool), 0.0
    if event[known].sum() <= FEWEST_EXPECTED:
        # Any share is possible, and this is the standard deviation of one drawn at random.
        return np.zeros(len(event), bool), 12**-0.5
    if np.ptp(score) == 0:
        return np.zeros(len(event), bool), 0.0
    scores, position = np.unique(score[known].round(6), return_inverse=True)
    rows, events = np.cumsum(np.bincount(position)), np.cumsum(np.bincount(position, event[known]))
    last = int(np.argmax(limit * rows - events))
    if limit * rows[last] <= events[last] or overall * rows[last] < FEWEST_EXPECTED:
        return np.zeros(len(event), bool), 0.0
    # The line would lie further on but for the very next event.
    further = rows[np.searchsorted(events, events[last] + 1, "right") - 1]
    return score.round(6) <= scores[last], float((further - rows[last]) / len(position))
