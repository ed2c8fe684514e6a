"""Triangular discrimination (Topsøe, 2000) between two groups' two-way tables.

Every pair of features is screened for a table that differs.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, pairwise

import numpy as np

from auditor.analyses.proxies.coded_rows import CodedGroup, CodedRows
from auditor.analyses.proxies.combinations import SEARCH_FOLDS, SEARCH_STEPS, Pair
from auditor.analyses.proxies.held_out_auc import FOLDS
from auditor.arrays import Floats, Singles

CANDIDATE_PAIRS = 6
# Tables are made for so many bins against so many others at a time, whatever their number.
BINS_A_BLOCK = 512


class _Block:
    """Neighbouring features, with an indicator for each bin that someone is in."""

    def __init__(self, codes: Sequence[np.ndarray], features: range) -> None:
        self.features, self._codes = features, np.array([codes[k] for k in features])
        sizes = self._codes.max(axis=1).astype(np.int64) + 1
        self._starts = np.cumsum(sizes) - sizes
        self.summing = np.repeat(np.eye(len(sizes), dtype=np.float32), sizes, axis=1)
        """Features by bins."""

    def indicators(self, side: CodedGroup) -> Singles:
        codes = self._codes[:, side.rows][:, _searched(side)]
        indicators = np.zeros((self.summing.shape[1], codes.shape[1]), np.float32)
        indicators[self._starts[:, None] + codes, np.arange(codes.shape[1])] = 1
        return indicators


def candidate_pairs(coded: CodedRows, sides: Sequence[CodedGroup]) -> list[list[Pair]]:
    """For each side, the pairs whose tables differ from the reference's by more than a margin."""
    blocks = list(_blocks(coded))
    alone = np.zeros((len(sides), len(coded.plain)))
    best: list[list[tuple[float, Pair]]] = [[] for _ in sides]
    # Each block against itself comes first, as that gives every feature's own distance.
    for one, other in sorted(combinations_with_replacement(blocks, 2), key=lambda b: b[0] != b[1]):
        reference = _tables(one, other, coded.reference)
        for side, own, found in zip(sides, alone, best, strict=True):
            excess = _excess(*_tables(one, other, side), *reference)
            distance = np.sqrt((one.summing @ excess @ other.summing.T).clip(0))
            if one is other:
                own[one.features] = distance.diagonal()
            gain = distance - np.maximum.outer(own[one.features], own[other.features])
            found += _largest(np.triu(gain, 1) if one is other else gain, one, other)
            found[:] = sorted(found)[:CANDIDATE_PAIRS]
    return [[pair for _, pair in found] for found in best]


def _searched(side: CodedGroup) -> np.ndarray:
    return np.arange(side.size) % FOLDS < SEARCH_FOLDS


def _blocks(coded: CodedRows) -> Iterator[_Block]:
    coarse = (coding.coarse(slice(None), SEARCH_STEPS) for coding in coded.plain)
    codes = [(np.cumsum(np.bincount(c) > 0) - 1)[c].astype(np.int8) for c in coarse]
    block_of = np.cumsum([int(each.max()) + 1 for each in codes]) // BINS_A_BLOCK
    starts = np.unique(block_of, return_index=True)[1].tolist()
    return (_Block(codes, range(*ends)) for ends in pairwise([*starts, len(codes)]))


def _tables(one: _Block, other: _Block, side: CodedGroup) -> tuple[Singles, float]:
    """The share of the side in each two bins, and how many people that is of."""
    weights = side.weights[_searched(side)].astype(np.float32)
    first = one.indicators(side)
    second = first if other is one else other.indicators(side)
    people = float(weights.sum())
    return (first * weights if side.latent else first) @ second.T / people, people


def _excess(ours: Singles, n_ours: float, theirs: Singles, n_theirs: float) -> Singles:
    """Each cell's part of the triangular discrimination (Topsøe, 2000), less what chance gives."""
    pooled = (ours * n_ours + theirs * n_theirs) / (n_ours + n_theirs)
    noise = pooled * (1 - pooled) * (1 / n_ours + 1 / n_theirs)
    return ((ours - theirs) ** 2 - noise) / (np.abs(ours + theirs) + 1 / min(n_ours, n_theirs))


def _largest(gain: Floats, one: _Block, other: _Block) -> Iterator[tuple[float, Pair]]:
    for place in np.argsort(-gain, axis=None, kind="stable")[:CANDIDATE_PAIRS].tolist():
        first, second = divmod(place, gain.shape[1])
        if gain[first, second] > 0:
            yield -float(gain[first, second]), (one.features[first], other.features[second])
