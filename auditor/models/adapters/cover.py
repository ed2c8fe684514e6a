"""Notices a table that is read wrongly, from the cover that a booster's trees record.

Cover is the weight of training rows that reached each leaf. A table's rows need not fall the same
way, since people change. So a poor fit alone proves nothing: a reading is refused only when a
specific other reading of the same rows fits far better. Fit is the squared Hellinger distance
between the two distributions over a tree's leaves, averaged over the first trees.

benchmarks/misreading.py measures how often this refuses, rightly and wrongly.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from auditor.arrays import Bools, Floats, Ints

TREES_READ = 20
_MOST_ROWS = 4_000
_FEWEST_ROWS = 50
_MOST_CODES = 6
# Every pair of columns is tried, on fewer rows, among those that the trees use most.
_MOST_COLUMNS_SWAPPED = 24
_ROWS_SWAPPED = 500
# The share of the misfit that another reading must remove, where nothing else speaks for it.
_FAR_BETTER = 0.6
_BETTER = 0.1
# Swaps take time to try, and a wrong order of columns fits worse than this.
_POOR_FIT = 0.08
# And the gain, times the rows, must be more than chance gives.
_BEYOND_CHANCE = 2.0
# A leaf is deserted if it has no rows although its cover promises so many.
_ROWS_PROMISED = 8


class CoverFit(NamedTuple):
    misfit: float
    deserted: float
    """The share of the cover in leaves that no row reaches: drift thins a leaf, but seldom so."""
    rows: int

    def beats(self, other: "CoverFit", share: float) -> bool:
        return other.misfit - self.misfit > max(share * other.misfit, _BEYOND_CHANCE / self.rows)


@dataclass(frozen=True)
class Trees:
    covers: Sequence[Floats]
    """For each tree, by the number that `leaves` gives a leaf."""
    leaves: Callable[[Any], Ints]
    """Rows by trees."""
    splits: Ints
    """How many of the splits use each column."""
    had_gaps: Bools
    """The columns that show signs of missing values in training."""
    weights: Callable[[Ints], Floats] | None = None
    """What each row adds to each tree's cover, where that is not 1."""
    highest: Floats | None = None
    """By column, for XGBoost: it parts gaps from values by a threshold above every value."""

    def fit(self, x: Any) -> CoverFit:
        leaves = np.asarray(self.leaves(x), np.int64).reshape(len(x), -1)
        weights = self.weights(leaves) if self.weights else np.ones(leaves.shape)
        overlap = deserted = 0.0
        for tree, cover in enumerate(self.covers):
            found, shares = (
                np.bincount(leaves[:, tree], weights[:, tree], len(cover)),
                cover / cover.sum(),
            )
            overlap += np.sqrt(found / found.sum() * shares).sum()
            deserted += shares[(found == 0) & (shares * len(x) >= _ROWS_PROMISED)].sum()
        return CoverFit(1 - overlap / len(self.covers), deserted / len(self.covers), len(x))


def misreading(
    trees: Trees, x: Any, names: Sequence[str], labels: Bools, *, codes: bool, order: bool
) -> str | None:
    """What is wrong and how to settle it. `codes` and `order` say which doubts are open."""
    if len(x) < _FEWEST_ROWS:
        return None
    table = pd.DataFrame(x).iloc[:: -(-len(x) // _MOST_ROWS)]
    numeric = np.flatnonzero(~labels)
    numbers = table.iloc[:, numeric].to_numpy(np.float64, na_value=np.nan)

    def fit(read: Floats) -> CoverFit:
        if isinstance(x, np.ndarray):
            rows = np.array(table.to_numpy()[: len(read)])
            rows[:, numeric] = read
        else:
            rows = table.iloc[: len(read)].copy()
            rows.isetitem(list(numeric), read)
        return trees.fit(rows)

    problem = None
    if codes:
        had_gaps = trees.had_gaps[numeric]
        if trees.highest is not None:
            had_gaps = had_gaps | (trees.highest[numeric] > np.fmax.reduce(numbers) + 1e-6)
        problem = _missing_code(fit, numbers, had_gaps, np.take(names, numeric))
    if order and not problem:
        rows = numbers[:_ROWS_SWAPPED]
        problem = _swap(fit, rows, trees.splits[numeric], np.take(names, numeric))
    return problem


def _missing_code(
    fit: Callable[[Floats], CoverFit], numbers: Floats, had_gaps: Bools, names: Any
) -> str | None:
    as_read, fitting = None, []
    for code in _suspected_codes(numbers):
        cells = numbers == code
        holds = cells.any(axis=0)
        # These had gaps in training, and have none in the table unless the code is one.
        unexplained = holds & had_gaps & ~np.isnan(numbers).any(axis=0)
        apart = holds & np.array([_stands_apart(code, column) for column in numbers.T])
        if not (apart | (holds & had_gaps)).any():
            continue
        as_read, other = as_read or fit(numbers), fit(np.where(cells, np.nan, numbers))
        if other.deserted > as_read.deserted:
            continue
        if (apart & unexplained).any():
            is_code = other.misfit < as_read.misfit or other.deserted < as_read.deserted
        else:
            refills = as_read.deserted > max(0.02, 4 * other.deserted)
            is_code = other.beats(
                as_read, _BETTER if refills and unexplained.any() else _FAR_BETTER
            )
        if is_code:
            shown = apart | unexplained
            fitting.append((other, _ask_about(code, names[shown if shown.any() else holds])))
    return min(fitting)[1] if fitting else None


def _stands_apart(code: float, column: Floats) -> bool:
    """As -1 does from amounts, and 9999 from ages."""
    rest = column[(column != code) & np.isfinite(column)]
    if len(rest) == 0 or code == 0 or np.ptp(rest) == 0:
        return False
    return bool(code < 0 <= rest.min() or max(rest.min() - code, code - rest.max()) > np.ptp(rest))


def _ask_about(code: float, columns: Any) -> str:
    cause = ", as it is in a sparse matrix" if code == 0 else ""
    return (
        f"the table's rows divide among the trees' leaves more as the training rows did if "
        f"{code:.10g} means missing{cause} (in {', '.join(map(repr, columns[:3].tolist()))}). "
        f"The model does not store that. Set `model.missing: {code:.10g}` if it is so, or "
        "`model.missing: none` if only blanks are missing."
    )


def _suspected_codes(numbers: Floats) -> Iterator[float]:
    """Zero, and likely codes that many rows share at either end of a column."""
    shared: dict[float, int] = {}
    for column in numbers.T:
        values, counts = np.unique(column[np.isfinite(column)], return_counts=True)
        for i in np.flatnonzero(counts >= max(5, len(column) / 200)):
            is_end = i in (0, len(values) - 1)
            if values[i] == 0 or (is_end and _looks_like_a_code(values[i], column)):
                shared[values[i]] = shared.get(values[i], 0) + counts[i]
    yield from sorted(shared, key=lambda code: (code != 0, -shared[code]))[:_MOST_CODES]


def _looks_like_a_code(value: float, column: Floats) -> bool:
    is_nines = re.fullmatch(r"9+[78]?", f"{value:.0f}") is not None
    return value % 1 == 0 and (
        value < 0 or is_nines or (value > 9 and _stands_apart(value, column))
    )


def _swap(
    fit: Callable[[Floats], CoverFit], numbers: Floats, splits: Ints, names: Any
) -> str | None:
    """Swaps the best pair of columns for as long as that helps much."""
    as_read = best = fit(numbers)
    if as_read.misfit < _POOR_FIT:
        return None
    pairs = list(combinations(np.argsort(-splits, kind="stable")[:_MOST_COLUMNS_SWAPPED], 2))
    order = np.arange(numbers.shape[1])
    for _ in range(min(len(pairs), 10)):
        tried = np.tile(order, (len(pairs), 1))
        for row, (i, j) in zip(tried, pairs, strict=True):
            row[[i, j]] = row[[j, i]]
        fits = [fit(numbers[:, row]) for row in tried]
        if not min(fits).beats(best, _BETTER):
            break
        best, order = min(fits), tried[fits.index(min(fits))]
    refills = as_read.deserted > max(0.15, 10 * best.deserted)
    if not best.beats(as_read, 0.75 if refills else 0.93):
        return None
    moved = names[order != np.arange(len(order))].tolist()
    return (
        "the model does not name its columns, and the table's rows divide among its leaves as the "
        f"training rows did only if {', '.join(map(repr, moved[:6]))} change places. List "
        "`data.features` in the order of training. If they are, name the model's features, or "
        "confirm it with its recorded scores as `data.score`."
    )
