"""Exact nearest neighbours within a box around each point: branch and bound on a k-d tree
(Friedman, Bentley and Finkel, 1977), for all the points at once.

A library's tree cannot be told that a neighbour may lie any distance below, but hardly above.
"""

import numpy as np
from scipy.spatial.distance import cdist

from auditor.arrays import Floats, Ints

NOBODY = -1
LEAF = 96
# A smaller comparison of all with all is quicker than dividing it further.
SMALL_COMPARISON = 20_000
ROUNDING = 1e-9


class Comparators:
    """The nearest so far for each refused person, as candidates come a batch at a time."""

    def __init__(self, refused: Floats, below: Floats, above: Floats, most: int) -> None:
        self._refused = refused
        self._lowest, self._highest = refused - below - ROUNDING, refused + above + ROUNDING
        self._squares = np.full((len(refused), most), np.inf)
        self.positions = np.full((len(refused), most), NOBODY)
        """Nearest first, then NOBODY."""

    @property
    def distances(self) -> Floats:
        return np.sqrt(self._squares)

    def offer(self, candidates: Floats, positions: Ints) -> None:
        if len(candidates):
            self._visit(np.arange(len(self._refused)), candidates, positions)

    def _visit(self, who: Ints, candidates: Floats, positions: Ints) -> None:
        low, high = candidates.min(axis=0), candidates.max(axis=0)
        own = self._refused[who]
        outside = own - own.clip(low, high)
        who = who[np.einsum("ij,ij->i", outside, outside) < self._squares[who, -1]]
        who = who[((self._lowest[who] <= high) & (self._highest[who] >= low)).all(axis=1)]
        if not len(who):
            return
        if len(candidates) <= LEAF or len(who) * len(candidates) <= SMALL_COMPARISON:
            self._compare(who, candidates, positions)
            return
        half = len(candidates) // 2
        order = np.argpartition(candidates[:, np.argmax(high - low)], half)
        # The stronger half first: whoever can match there finds the nearest, and skips the rest.
        for side in (order[half:], order[:half]):
            self._visit(who, candidates[side], positions[side])

    def _compare(self, who: Ints, candidates: Floats, positions: Ints) -> None:
        squares = cdist(self._refused[who], candidates, "sqeuclidean")
        fits = squares < self._squares[who, -1:]
        for lowest, highest, values in zip(
            self._lowest[who].T, self._highest[who].T, candidates.T, strict=True
        ):
            fits &= (values >= lowest[:, np.newaxis]) & (values <= highest[:, np.newaxis])
        gains = fits.any(axis=1)
        who = who[gains]
        squares = np.hstack([self._squares[who], np.where(fits[gains], squares[gains], np.inf)])
        found = np.hstack([self.positions[who], np.tile(positions, (len(who), 1))])
        best = np.argsort(squares, axis=1, kind="stable")[:, : self.positions.shape[1]]
        self._squares[who] = np.take_along_axis(squares, best, axis=1)
        self.positions[who] = np.take_along_axis(found, best, axis=1)
