"""Covariate balance and common support: each control's AUC, and the overlapping coefficient.

They say which control tells two groups apart, and how alike the groups are.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from auditor.analyses.regression.fit import Regression, inverse
from auditor.analyses.regression.rows import Block
from auditor.analyses.regression.terms import quantiles
from auditor.arrays import Floats, Ints
from auditor.data.controls import Control
from auditor.stats.basic import Z, aucs, divide

BIN_EDGES = np.linspace(0, 1, 41)[1:-1]
# Normal distributions this many standard deviations apart still share nearly a third.
CLOSE = 2
DISCRIMINANT_EDGES = np.linspace(-0.5, 1.5, 17)


class Likeness:
    def __init__(self, regression: Regression, controls: Sequence[Control], some: Block) -> None:
        self._regression, self._controls = regression, controls
        self._edges = {
            c.key: np.arange(len(c.levels) - 1)
            if c.levels
            else np.unique(quantiles(some, c.key, BIN_EDGES))
            for c in controls
        }

    @cached_property
    def _histograms(self) -> dict[str, Floats]:
        """By control: each group's share in each bin."""
        regression = self._regression
        found = {key: np.zeros((regression.groups, len(e) + 1)) for key, e in self._edges.items()}
        for block in regression.rows:
            weights = regression.membership.of(block) * block.weights
            for key, edges in self._edges.items():
                found[key] += by_bin(weights, np.searchsorted(edges, block[key]), len(edges) + 1)
        return {key: regression.unmixing @ sums for key, sums in found.items()}

    def aucs(self, control: Control, group: int, other: int) -> tuple[float, float]:
        """How well a control alone tells the two apart, and the low end of the 95% interval."""
        shares = self._histograms[control.key][[group, other]]
        own, theirs = shares * self._regression.sizes.people[[group, other], None]
        area, error = (float(each) for each in aucs(own, theirs))
        tried = [] if control.levels else [(max(area, 1 - area), error)]
        if control.levels or not self._regression.membership.is_inferred:
            tried.append(_by_level(np.maximum(own, 0), np.maximum(theirs, 0)))
        area, error = max(tried)
        return min(area, 1), area - Z * error

    def overlap(self, group: int, other: int) -> float:
        """The overlapping coefficient: the least of each control's and the discriminant's."""
        pair = [group, other]
        shared = [_shared(histogram[pair]) for histogram in self._histograms.values()]
        return min([*shared, self._along_the_discriminant(pair)])

    def _along_the_discriminant(self, pair: list[int]) -> float:
        """Fisher's: groups that overlap in each control may still be apart in a sum of them."""
        regression, groups = self._regression, self._regression.groups
        used = np.flatnonzero(regression.is_used)
        used = used[used >= groups]
        means, weight = regression.means[:, used], regression.sizes.weight
        products = regression.products[np.ix_(used, used)]
        within = inverse(products - (means.T * weight) @ means, np.diag(products)) * weight.sum()
        apart = means[pair[0]] - means[pair[1]]
        if (squared := apart @ within @ apart) < CLOSE**2:
            return 1
        # 0 at the other group's mean, and 1 at this one's.
        direction, sums = within @ apart / squared, np.zeros((2, len(DISCRIMINANT_EDGES) + 1))
        for block, z in regression.blocks():
            place = direction @ z[used] - direction @ means[pair[1]]
            bins = np.searchsorted(DISCRIMINANT_EDGES, place)
            sums += by_bin(z[pair] * block.weights, bins, sums.shape[1])
        return _shared(sums / weight[pair, None])


def by_bin(weights: Floats, bins: Ints, size: int) -> Floats:
    rows = len(bins)
    return weights @ csr_array((np.ones(rows), bins, np.arange(rows + 1)), (rows, size))


def _shared(shares: Floats) -> float:
    return float(shares.min(0).sum())


def _by_level(own: Floats, theirs: Floats) -> tuple[float, float]:
    """With the bins in the order of the group's share, less what so many bins give by chance.

    Squared, the distance from 0.5 adds up much as a chi-squared does, whose mean under no
    association is known.
    """
    people, sizes = own + theirs, np.array([own.sum(), theirs.sum()])
    order = np.argsort(np.nan_to_num(divide(own, people)))
    area, error = (float(each) for each in aucs(own[order], theirs[order]))
    by_chance = (np.count_nonzero(people) - 1) * float(divide(1, sizes).sum()) / (4 * np.pi)
    return 0.5 + max((area - 0.5) ** 2 - by_chance, 0) ** 0.5, error
