"""Ecological regression (Goodman, 1953): group means from group probabilities, without labels.

Weighting by the probabilities pulls every group towards the average, and so shrinks a real gap
(Chen et al., 2019). Regressing on them does not, if they are calibrated and, within a group, say
nothing more of what is measured.
"""

from dataclasses import dataclass

import numpy as np

from auditor.analyses.regression.fit import Regression, contrast_of
from auditor.analyses.regression.rows import Membership, RegressionRows, Where
from auditor.arrays import Floats, Ints
from auditor.stats.basic import Z, divide, normal_p
from auditor.stats.two_groups import Contrast, Estimate


@dataclass(frozen=True)
class GroupMeans:
    """NaN for a group that the probabilities do not tell apart."""

    values: Floats
    covariance: Floats
    rows: Floats
    """The sum of each group's probabilities, as is `people`."""
    people: Floats
    weighted: Floats
    """The means that weighting would give."""

    def estimate(self, low: float = -np.inf, high: float = np.inf) -> Estimate:
        values, reach = self.values, Z * np.sqrt(np.diag(self.covariance))
        return Estimate(*np.clip([values, values - reach, values + reach], low, high))

    def difference(self, groups: Ints, others: Ints, growth: Floats) -> Contrast:
        return contrast_of(self.values, self.covariance, self.people, groups, others, growth)

    def ratio(self, groups: Ints, others: Ints, growth: Floats) -> Contrast:
        """With Fieller's interval, which does not exist where the bottom may be zero."""
        top, bottom = self.values[groups], self.values[others]
        places = ((groups, groups), (others, others), (groups, others))
        var_top, var_bottom, cov = (self.covariance[each] / growth for each in places)
        value = np.maximum(divide(top, np.where(bottom > 0, bottom, 0)), 0)
        square = bottom**2 - Z**2 * var_bottom
        square[square <= 0] = np.nan
        middle = top * bottom - Z**2 * cov
        reach = np.sqrt(np.maximum(middle**2 - square * (top**2 - Z**2 * var_top), 0))
        low, high = (np.maximum((middle + side * reach) / square, 0) for side in (-1, 1))
        error = divide(np.sqrt(abs(var_top - 2 * value * cov + value**2 * var_bottom)), bottom)
        p = normal_p(top - bottom, np.sqrt(abs(var_top + var_bottom - 2 * cov)))
        return Contrast(value, low, high, error, p)


def group_means(
    population: RegressionRows, membership: Membership, key: str, *among: Where, is_rate: bool
) -> GroupMeans:
    """Among those of the population for whom it is not NaN and `among` holds: perhaps a few."""
    regression = Regression(population, population.having(key).where(*among), membership, key, [])
    sizes, groups = regression.sizes, membership.size
    if not sizes.rows.any():
        none = np.full(groups, np.nan)
        return GroupMeans(none, np.outer(none, none), sizes.rows, sizes.people, none)
    covariance = regression.linear_fit.covariance
    if is_rate:
        # One more person of unknown decision in each group, or 8 of 8 selected would seem certain.
        covariance = covariance + regression.unmixing @ regression.unmixing.T
    is_known = regression.is_separable
    return GroupMeans(
        np.where(is_known, regression.means[:, -1].round(10), np.nan),
        np.where(np.outer(is_known, is_known), covariance, np.nan),
        sizes.rows,
        sizes.people,
        np.where(is_known, divide(regression.products[:groups, -1], sizes.weight), np.nan),
    )
