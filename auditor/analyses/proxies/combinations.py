"""Features that reveal a group only jointly: pairs, and all of them together.

Both are searched for in the first folds and scored on the last, which the search never saw.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from auditor.analyses.proxies.coded_rows import CodedRows, Side
from auditor.analyses.proxies.held_out_auc import (
    FOLDS,
    Separation,
    Tally,
    bin_scores,
    from_counts,
    separate,
)
from auditor.arrays import Bools, Floats, Ints, Singles
from auditor.stats.basic import counts_by_rank

SEARCH_FOLDS = 3
CANDIDATE_PAIRS = 6
SEARCH_STEPS = 4
# With this many people on each side, a pair is scored on a grid twice as fine.
ENOUGH_FOR_FINE = 400

Pair = tuple[int, int]


def _folds(side: Side) -> Ints:
    return np.arange(side.people) % FOLDS


class PairSearch:
    """Every pair's two-way table at once, as one product of indicator matrices."""

    def __init__(self, coded: CodedRows) -> None:
        self._coded = coded
        # Only bins that someone is in get a column.
        coarse = (coding.coarse(slice(None), SEARCH_STEPS) for coding in coded.plain)
        self._codes = [(np.cumsum(np.bincount(c) > 0) - 1)[c].astype(np.int8) for c in coarse]
        self._starts = np.cumsum([0, *(int(codes.max()) + 1 for codes in self._codes)])
        self._reference = self._tables(coded.reference)

    def _tables(self, side: Side) -> tuple[Singles, int]:
        searched = _folds(side) < SEARCH_FOLDS
        codes = np.array([codes[side.rows][searched] for codes in self._codes])
        people = codes.shape[1]
        indicators = np.zeros((self._starts[-1], people), np.float32)
        indicators[self._starts[:-1, None] + codes, np.arange(people)] = 1
        return indicators @ indicators.T / people, people

    def candidates(self, side: Side) -> list[Pair]:
        """The pairs whose tables differ between the sides by more than either margin does."""
        (ours, n_ours), (theirs, n_theirs) = self._tables(side), self._reference
        pooled = (ours * n_ours + theirs * n_theirs) / (n_ours + n_theirs)
        noise = pooled * (1 - pooled) * (1 / n_ours + 1 / n_theirs)
        excess = ((ours - theirs) ** 2 - noise) / (ours + theirs + 1 / min(n_ours, n_theirs))
        starts = self._starts[:-1]
        totals = np.add.reduceat(np.add.reduceat(excess, starts, 0), starts, 1)
        distance = np.sqrt(totals.clip(0))
        alone = distance.diagonal()
        first, second = np.triu_indices(len(alone), 1)
        gain = distance[first, second] - np.maximum(alone[first], alone[second])
        best = np.argsort(-gain, kind="stable")[:CANDIDATE_PAIRS]
        return [(int(first[k]), int(second[k])) for k in best if gain[k] > 0]


class Joint:
    """One group against its reference, on the given pairs and on all features."""

    def __init__(self, coded: CodedRows, side: Side, pairs: Sequence[Pair]) -> None:
        self._coded = coded
        self._sides = (side, coded.reference)
        self._pairs = pairs
        self._folds = np.concatenate([_folds(each) for each in self._sides])
        self._ours = np.arange(len(self._folds)) < side.people
        fewest = min(each.people for each in self._sides)
        steps = SEARCH_STEPS * (2 if fewest >= ENOUGH_FOR_FINE else 1)
        self._paired = [self._pair_tally(each, steps) for each in self._sides] if pairs else []

    def _pair_tally(self, side: Side, steps: int) -> Tally:
        plain, width = self._coded.plain, 3 * steps
        codes = [
            plain[a].coarse(side.rows, steps) * width + plain[b].coarse(side.rows, steps)
            for a, b in self._pairs
        ]
        return Tally.of(np.array(codes), width**2)

    def pairs(self) -> Separation:
        return separate(self._paired[0], self._paired[1], SEARCH_FOLDS)

    def together(self, without: Sequence[Collection[int]]) -> Iterator[Separation]:
        """A ridge discriminant on all features, less each of the given sets in turn."""
        terms, made_of = self._terms()
        searched = self._folds < SEARCH_FOLDS
        sides = [terms[:, searched & self._ours], terms[:, searched & ~self._ours]]
        means = [side.mean(1, keepdims=True) for side in sides]
        centred = np.hstack([side - mean for side, mean in zip(sides, means, strict=True)])
        covariance = centred @ centred.T / centred.shape[1]
        difference = (means[0] - means[1])[:, 0]
        fewest = min(side.shape[1] for side in sides)
        covariance += np.eye(len(terms), dtype=np.float32) * (1e-3 + len(terms) / fewest / 4)
        for removed in without:
            kept = np.array([not any(f in removed for f in parts) for parts in made_of], bool)
            weights = np.linalg.solve(covariance[np.ix_(kept, kept)], difference[kept])
            # Rounded so that rows that are alike tie, in whatever order the sums were taken.
            scores = (weights @ terms[kept][:, ~searched]).round(4)
            yield _separation(scores, self._ours[~searched])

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
        order = np.argsort(scores[:SEARCH_FOLDS], kind="stable")
        shown = from_counts(*(np.take_along_axis(each, order, -1) for each in counts))
        useful = shown.z > 2
        codes = np.hstack([ours.codes[useful], theirs.codes[useful]])
        return scores[self._folds, np.flatnonzero(useful)[:, None], codes], useful


def _separation(scores: Singles, ours: Bools) -> Separation:
    counts, _ = counts_by_rank(ours, scores)
    return from_counts(*counts[:, None, None])
