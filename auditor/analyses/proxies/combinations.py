"""Features that reveal a group only jointly: pairs, and all of them together.

Both are searched for in the first folds and scored on the last, which the search never saw.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from auditor.analyses.proxies.coded_rows import CodedGroup, CodedRows
from auditor.analyses.proxies.held_out_auc import (
    FOLDS,
    Separation,
    Tally,
    bin_scores,
    from_counts,
    scored,
    separate,
)
from auditor.arrays import Bools, Floats, Ints, Singles
from auditor.stats.basic import counts_by_rank

SEARCH_FOLDS = 3
SEARCH_STEPS = 4
# With this many people on each side, a pair is scored on a grid twice as fine.
ENOUGH_FOR_FINE = 400

Pair = tuple[int, int]


def _folds(side: CodedGroup) -> Ints:
    return np.arange(side.size) % FOLDS


class Joint:
    """One group against its reference, on the given pairs and on all features."""

    def __init__(self, coded: CodedRows, side: CodedGroup, pairs: Sequence[Pair]) -> None:
        self._coded = coded
        self._sides = (side, coded.reference)
        self._pairs = pairs
        self._folds = np.concatenate([_folds(each) for each in self._sides])
        self._ours = np.arange(len(self._folds)) < side.size
        fewest = min(each.people for each in self._sides)
        steps = SEARCH_STEPS * (2 if fewest >= ENOUGH_FOR_FINE else 1)
        self._paired = [self._pair_tally(each, steps) for each in self._sides] if pairs else []

    def _pair_tally(self, side: CodedGroup, steps: int) -> Tally:
        plain, width = self._coded.plain, 3 * steps
        codes = [
            plain[a].coarse(side.rows, steps) * width + plain[b].coarse(side.rows, steps)
            for a, b in self._pairs
        ]
        return Tally.of(np.array(codes), width**2, side.latent)

    def pairs(self) -> Separation:
        return separate(self._paired[0], self._paired[1], SEARCH_FOLDS)

    def together(self, without: Sequence[Collection[int]]) -> Iterator[Separation]:
        """A ridge discriminant on all features, less each of the given sets in turn."""
        terms, made_of = self._terms()
        searched = self._folds < SEARCH_FOLDS
        sides = [terms[:, searched & self._ours], terms[:, searched & ~self._ours]]
        weighing = [side.weights[_folds(side) < SEARCH_FOLDS] for side in self._sides]
        means = [
            side @ (each / each.sum()).astype(np.float32)[:, None]
            for side, each in zip(sides, weighing, strict=True)
        ]
        # With probabilities both sides hold all rows, whose covariance gives the same direction.
        centred = np.hstack([side - side.mean(1, keepdims=True) for side in sides])
        covariance = centred @ centred.T / centred.shape[1]
        difference = (means[0] - means[1])[:, 0]
        fewest = min(each.sum() for each in weighing)
        covariance += np.eye(len(terms), dtype=np.float32) * (1e-3 + len(terms) / fewest / 4)
        for removed in without:
            kept = np.array([not any(f in removed for f in parts) for parts in made_of], bool)
            weights = np.linalg.solve(covariance[np.ix_(kept, kept)], difference[kept])
            # Rounded so that rows that are alike tie, in whatever order the sums were taken.
            scores = (weights @ terms[kept]).round(4)
            yield self._separation(scores)

    def _separation(self, scores: Singles) -> Separation:
        """On the folds that were held out."""
        if self._sides[0].latent is None:
            held_out = self._folds >= SEARCH_FOLDS
            counts, _ = counts_by_rank(self._ours[held_out], scores[held_out])
            return from_counts(*counts[:, None, None])
        distinct, rank = np.unique(scores[self._ours], return_inverse=True)
        ours, theirs = (Tally.of(rank[None], len(distinct), side.latent) for side in self._sides)
        in_order = np.broadcast_to(distinct, (FOLDS - SEARCH_FOLDS, 1, len(distinct)))
        return scored(ours, theirs, in_order.astype(float), SEARCH_FOLDS)

    def _terms(self) -> tuple[Singles, list[tuple[int, ...]]]:
        """Each number's normal score, and the bin scores of whatever has shown a signal."""
        coded = self._coded
        tallies = list(zip(*(side.tallies for side in self._sides), strict=True))
        made_of: list[tuple[int, ...]] = [(coding.feature,) for coding in coded.all]
        if self._paired:
            tallies.append((self._paired[0], self._paired[1]))
            made_of += self._pairs
        learnt = [self._learnt(ours, theirs) for ours, theirs in tallies]
        useful = np.concatenate([chosen for _, chosen in learnt])
        straight = np.hstack([coded.normal[:, side.rows] for side in self._sides])
        # Halved, to be penalised about as much as bin scores, which span -1 to 1.
        terms = np.vstack([straight / 2, *(scores for scores, _ in learnt)], dtype=np.float32)
        numbers = [(feature,) for feature in coded.numbers]
        return terms, [*numbers, *(made_of[k] for k in np.flatnonzero(useful))]

    def _learnt(self, ours: Tally, theirs: Tally) -> tuple[Floats, Bools]:
        """Each row's bin score from the search folds other than its own, where that is of use."""
        counts = [tally.counts[:SEARCH_FOLDS] for tally in (ours, theirs)]
        own_fold = np.eye(FOLDS, SEARCH_FOLDS)
        known = [np.tensordot(1 - own_fold, each, 1) for each in counts]
        scores = bin_scores(known[0], known[1], ranked=ours.ranked)
        useful = scored(ours, theirs, scores[:SEARCH_FOLDS]).z > 2
        codes = np.hstack([ours.codes[useful], theirs.codes[useful]])
        return scores[self._folds, np.flatnonzero(useful)[:, None], codes], useful
