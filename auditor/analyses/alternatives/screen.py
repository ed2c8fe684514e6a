"""Shortlists sets of features to drop, by backward elimination in an additive approximation.

Each step refits a ridge regression without a feature or a cluster of twins, so whatever can take
a dropped feature's place does. None of its figures is reported: the sets are then really trained.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from auditor.analyses.alternatives.rows import Pair, SearchRows
from auditor.arrays import Floats, Ints
from auditor.stats.basic import divide, placements

MOST_FEATURES = 80
MOST_ROWS = 20_000
BINS = 8
# A bin's mean is drawn towards everyone's as if by this many more rows.
PRIOR_ROWS = 20
RIDGE = 1e-3
TWIN_CORRELATION = 0.7
# In standard deviations of the score: what a step has to take off the gaps.
LEAST_GAIN = 0.005
# Added to a step's loss of R², so that a gain which is all but free is still judged by its size.
LEAST_LOSS = 0.003


class AdditiveScreen:
    """Each feature has two terms: its rank, and the target's mean in its bin or level."""

    def __init__(
        self, rows: SearchRows, target: Floats, pairs: Sequence[Pair], absent: Collection[int]
    ) -> None:
        """`absent` are the columns that no candidate has."""
        fitted = rows.everyone[~np.isnan(target[rows.everyone])][:MOST_ROWS]
        y = _standardised(target[fitted], slice(None))
        columns = [column for column in range(rows.x.shape[1]) if column not in absent]
        terms = np.stack([_terms(rows, column, fitted, y) for column in columns], axis=1)
        sides = map(rows.sides, pairs)
        gaps = np.array([terms[other].mean(0) - terms[own].mean(0) for own, other in sides])
        signal = np.einsum("rct,r->ct", terms[fitted], y) / len(y)
        weight = (np.abs(signal) * (0.1 + np.abs(gaps).max(0))).max(1)
        best = np.sort(np.argsort(-weight, kind="stable")[:MOST_FEATURES])
        self.columns = [columns[i] for i in best]
        self.by_weight = [columns[i] for i in np.argsort(-weight, kind="stable")]
        self._terms = terms[:, best].reshape(len(rows), -1)
        self._gaps, self._signal = gaps[:, best].reshape(len(pairs), -1), signal[best].ravel()
        self._gram = self._terms[fitted].T @ self._terms[fitted] / len(y)

    def _places(self, columns: Collection[int]) -> Ints:
        return np.flatnonzero(np.repeat([column in columns for column in self.columns], 2))

    def _inverse(self, dropped: Collection[int]) -> Floats:
        kept, inverse = self._places({*self.columns} - {*dropped}), np.zeros_like(self._gram)
        block = np.ix_(kept, kept)
        inverse[block] = np.linalg.inv(self._gram[block] + RIDGE * np.eye(len(kept)))
        return inverse

    def scores(self, dropped: Collection[int]) -> Floats:
        return self._terms @ (self._inverse(dropped) @ self._signal)

    def shares_of_gap(self) -> list[dict[int, float]]:
        """For each pair, each feature's share of the difference between its mean targets."""
        parts = self._gaps * (self._inverse(()) @ self._signal)
        parts = parts.reshape(len(parts), -1, 2).sum(2)
        shares = divide(parts, parts.sum(1, keepdims=True))
        return [dict(zip(self.columns, row.tolist(), strict=True)) for row in shares]

    def twins(self, keep: Collection[int]) -> list[tuple[int, ...]]:
        size = len(self.columns)
        alike = np.abs(self._gram).reshape(size, 2, size, 2).max((1, 3)) >= TWIN_CORRELATION
        count, labels = connected_components(alike, directed=False)
        clusters = (
            tuple(
                self.columns[i] for i in np.flatnonzero(labels == k) if self.columns[i] not in keep
            )
            for k in range(count)
        )
        return [cluster for cluster in clusters if len(cluster) > 1]

    def path(self, keep: Collection[int], pairs: Sequence[int]) -> Iterator[tuple[int, ...]]:
        """Ever larger sets. Each step takes the most off these pairs' gaps for the R² lost."""
        moves = [*((column,) for column in self.columns if column not in keep), *self.twins(keep)]
        places = {move: self._places(move) for move in moves}
        gaps = self._gaps[list(pairs)]
        dropped: tuple[int, ...] = ()
        while True:
            inverse = self._inverse(dropped)
            weights = inverse @ self._signal
            gap, explained = self._gap_and_r2(gaps, weights)
            best, best_yield = None, 0.0
            for move in moves:
                gone = places[move][np.diag(inverse)[places[move]] > 0]
                if not len(gone) or len({*dropped, *move}) == len(self.columns):
                    continue
                # The refit in closed form, by the inverse of a partitioned matrix.
                taken = np.linalg.solve(inverse[gone][:, gone], weights[gone])
                left, still = self._gap_and_r2(gaps, weights - inverse[:, gone] @ taken)
                step_yield = (gap - left) / (explained - still + LEAST_LOSS)
                if gap - left >= LEAST_GAIN and step_yield > best_yield:
                    best, best_yield = move, step_yield
            if best is None:
                return
            dropped = tuple(dict.fromkeys((*dropped, *best)))
            yield dropped

    def _gap_and_r2(self, gaps: Floats, weights: Floats) -> tuple[float, float]:
        explained = max(float(weights @ self._signal), 1e-12)
        return float(np.abs(gaps @ weights).sum() / np.sqrt(explained)), explained


def _terms(rows: SearchRows, column: int, fitted: Ints, y: Floats) -> Floats:
    x = rows.x[:, column]
    missing, rank = np.isnan(x), np.full(len(x), 0.5)
    if rows.features[column].levels is None:
        _, place, counts = np.unique(x[~missing], return_inverse=True, return_counts=True)
        rank[~missing] = placements(counts.astype(float))[place]
        codes = np.where(missing, BINS, rank * BINS).astype(np.int64)
    else:
        codes = np.where(missing, 0, x + 1).astype(np.int64)
    size = int(codes.max()) + 1
    people = np.bincount(codes[fitted], minlength=size)
    means = np.bincount(codes[fitted], y, size) / (people + PRIOR_ROWS)
    return np.column_stack([_standardised(term, fitted) for term in (rank, means[codes])])


def _standardised(values: Floats, among: Ints | slice) -> Floats:
    known = values[among]
    spread = known.std()
    return (values - known.mean()) / (spread if spread > 1e-12 else np.inf)
