"""A regression on the groups and some terms, from sums over blocks of rows, and least squares.

The covariance is HC1 (MacKinnon and White, 1985), clustered by person where there are ids (Liang
and Zeger, 1986).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from auditor.analyses.regression.rows import HEADS, WEIGHT, Block, Membership, RegressionRows
from auditor.analyses.regression.terms import MOST_KNOTS, ROWS_FOR_KNOTS, Term, bends, line
from auditor.arrays import Bools, Floats, Ints
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.stats.basic import divide, student_p, student_reach
from auditor.stats.two_groups import Contrast

ROWS_A_KNOT = 50
# A column with less of its variance to itself follows from the others.
COLLINEAR = 1e-8
# Keeps a singular system solvable: what cannot be known then has a huge variance.
RIDGE = 1e-11
# A variance inflation factor: the controls then leave under a hundredth of who is in which group.
MOST_INFLATION = 100
# With probabilities, how far the correction for the controls may stretch a gap.
MOST_STRETCH = 2


@dataclass(frozen=True)
class GroupSizes:
    """By group. With probabilities, the expected numbers."""

    rows: Floats
    people: Floats
    weight: Floats
    squared_weight: Floats
    everyone: float
    """People, each once."""


def sizes_of(rows: RegressionRows, membership: Membership) -> GroupSizes:
    sums, everyone = np.zeros((4, membership.size)), 0.0
    for block in rows:
        shares, weights = membership.of(block), block.weights
        heads, people = shares @ block[HEADS], rows.people(block, shares)
        sums += [heads, people, shares @ weights, shares @ (weights * block[WEIGHT])]
        everyone += float(rows.people(block, np.ones(len(block))))
    return GroupSizes(sums[0], sums[1], sums[2], sums[3], everyone)


def group_products(rows: RegressionRows, membership: Membership) -> Floats:
    """The weighted sums of the products of two memberships. For labels it is diagonal."""
    total = np.zeros((membership.size, membership.size))
    for block in rows:
        shares = membership.of(block)
        total += (shares * block.weights) @ shares.T
    return total


def inverse(matrix: Floats, diagonal: Floats | None = None) -> Floats:
    """Of a matrix of sums of products, on the scale that `diagonal` gives its columns."""
    scale = np.sqrt(np.diag(matrix) if diagonal is None else diagonal)
    scale = np.outer(*[np.where(scale > 0, scale, 1)] * 2)
    return np.linalg.inv(matrix / scale + RIDGE * np.eye(len(matrix))) / scale


@dataclass(frozen=True)
class Fit:
    """A coefficient for each group, with no intercept, and then those of the terms' columns."""

    regression: "Regression"
    is_logistic: bool
    fitted: Floats
    """As fitted to the memberships, which with probabilities understates the groups' gaps."""
    bread: Floats
    """The inverse of the information."""
    deviance: float

    @cached_property
    def correction(self) -> Floats:
        """A logit weights a row by the variance of its decision, here as the controls give it."""
        regression, groups = self.regression, self.regression.groups
        if not (self.is_logistic and regression.membership.is_inferred):
            return regression.correction
        usual = np.average(self.fitted[:groups], weights=regression.sizes.weight)
        products = np.zeros_like(self.bread)
        for block, z in regression.blocks():
            chance = expit(usual + self.fitted[groups:] @ z[groups:])
            z *= np.sqrt(block.weights * chance * (1 - chance))
            products += z @ z.T
        return regression.correction_from(products)

    @cached_property
    def coefficients(self) -> Floats:
        return self.correction @ self.fitted

    @cached_property
    def sandwich(self) -> Floats:
        """The covariance of `fitted`."""
        regression, meat = self.regression, np.zeros_like(self.bread)
        for block, z in regression.blocks():
            index = self.fitted @ z
            z *= block[regression.target] - (expit(index) if self.is_logistic else index)
            scores = regression.rows.by_person(block, z)
            meat += scores @ scores.T
        sizes = regression.sizes
        rows, people = sizes.rows.sum(), sizes.everyone
        factor = divide(people * (rows - 1), (people - 1) * max(rows - regression.rank, 0))
        return factor * self.bread @ meat @ self.bread

    @cached_property
    def covariance(self) -> Floats:
        return self.correction @ self.sandwich @ self.correction.T


class Regression:
    """`population` is everyone with a known group, of whom `rows` are some."""

    def __init__(
        self,
        population: RegressionRows,
        rows: RegressionRows,
        membership: Membership,
        target: str,
        terms: Sequence[Term],
    ) -> None:
        self.population, self.rows, self.membership = population, rows, membership
        self.target, self.terms, self.groups = target, terms, membership.size
        ends = self.groups + np.cumsum([0, *(term.width for term in terms)])
        self.places = {term: slice(*ends[k : k + 2]) for k, term in enumerate(terms)}
        self.width = int(ends[-1])

    def with_terms(self, terms: Sequence[Term]) -> "Regression":
        other = Regression(self.population, self.rows, self.membership, self.target, terms)
        other.sizes, other.products_of_all = self.sizes, self.products_of_all
        if all(term in self.places for term in terms):
            own = np.append(self.columns_of(terms), self.width)
            other.products = self.products[np.ix_(own, own)]
        return other

    def columns_of(self, terms: Sequence[Term]) -> Ints:
        return np.r_[: self.groups, *(self.places[term] for term in terms)]

    def design(self, block: Block) -> Floats:
        """By column and row."""
        z = np.empty((self.width, len(block)))
        z[: self.groups] = self.membership.of(block)
        for term, place in self.places.items():
            term.fill(block, z[place])
        return z

    def blocks(self) -> Iterator[tuple[Block, Floats]]:
        return ((block, self.design(block)) for block in self.rows)

    @cached_property
    def sizes(self) -> GroupSizes:
        return sizes_of(self.rows, self.membership)

    @cached_property
    def products_of_all(self) -> Floats:
        return group_products(self.population, self.membership)

    @cached_property
    def products(self) -> Floats:
        """The weighted sums of products of the columns, with the target as the last."""
        total = np.zeros((self.width + 1, self.width + 1))
        for block, z in self.blocks():
            weighted = np.vstack([z, block[self.target]])
            weighted *= np.sqrt(block.weights)
            total += weighted @ weighted.T
        return total

    @cached_property
    def is_used(self) -> Bools:
        """Not a column that a constant and the earlier terms give. The groups play no part in
        this, or a control that spells out the group would quietly be dropped."""
        own, sums = self.products[self.groups : -1, self.groups : -1], self.products[: self.groups]
        totals = sums[:, self.groups : -1].sum(0)
        left = own - np.outer(totals, totals) / self.sizes.weight.sum()
        is_used = np.zeros(len(own), bool)
        for column in range(len(own)):
            if left[column, column] > COLLINEAR * own[column, column]:
                is_used[column] = True
                left = left - np.outer(left[column], left[column]) / left[column, column]
        return np.append(self.sizes.weight > 0, is_used)

    @property
    def rank(self) -> int:
        return int(self.is_used.sum())

    def inverse(self, matrix: Floats) -> Floats:
        """Over the columns that are used; zero for the rest."""
        used, found = np.ix_(self.is_used, self.is_used), np.zeros((self.width, self.width))
        found[used] = inverse(matrix[used], np.diag(self.products)[:-1][self.is_used])
        return found

    @cached_property
    def shares(self) -> Floats:
        """Of each group's weight, how much is in these rows."""
        return inverse(self.products_of_all) @ self.sizes.weight

    @cached_property
    def is_separable(self) -> Bools:
        """By group: whether these rows' probabilities say as much as a few people's labels."""
        if not self.membership.is_inferred:
            return self.sizes.rows > 0
        worth = self.shares / np.diag(inverse(self.products_of_all))
        mean_weight = divide(self.sizes.weight, self.sizes.rows)
        return worth >= (FEWEST_PEOPLE_NAMED - 0.5) * mean_weight

    @cached_property
    def unmixing(self) -> Floats:
        """Turns sums over the rows, by membership, into the means of the groups themselves."""
        return np.nan_to_num(divide(inverse(self.products_of_all), self.shares[:, None]))

    @cached_property
    def means(self) -> Floats:
        """By group: of each column, and last of the target."""
        return self.unmixing @ self.products[: self.groups]

    @cached_property
    def correction(self) -> Floats:
        """Regression calibration (Carroll et al., 2006), by the method of moments.

        A control that differs between groups says something of a person's group that their
        probabilities do not, and so takes a part of its gap. This gives that part back.
        """
        if not self.membership.is_inferred:
            return np.eye(self.width)
        return self.correction_from(self.products[:-1, :-1])

    def correction_from(self, products: Floats) -> Floats:
        """From the columns' sums of products, under whatever weights the fit gives its rows."""
        groups, whole, of_all = self.groups, np.eye(self.width), self.products_of_all
        by_group = inverse(of_all) @ products[:groups]
        with_true_groups = by_group.T * of_all.sum(1)
        with_true_groups[:groups] = of_all * by_group[:, :groups].sum(1)
        present = np.flatnonzero(self.is_used[:groups])
        whole[:, present] = (self.inverse(products) @ with_true_groups)[:, present]
        return np.asarray(np.linalg.pinv(whole), float)

    def reveals_group(self, group: int, other: int) -> bool:
        """Whether the terms all but say who is in which of the two."""
        alone = inverse(self.products[: self.groups, : self.groups])
        with_terms = variance_between(self.unscaled_covariance, group, other)
        return bool(with_terms > MOST_INFLATION * variance_between(alone, group, other))

    def tells_apart(self, group: int, other: int) -> bool:
        """Whether group probabilities can, and without too large a correction. Labels always do."""
        if not self.membership.is_inferred:
            return True
        pair, unscaled = [group, other], self.unscaled_covariance
        corrected = variance_between(self.correction @ unscaled @ self.correction.T, *pair)
        is_mild = corrected <= MOST_STRETCH**2 * variance_between(unscaled, *pair)
        keeps_sign = [1, -1] @ self.correction[np.ix_(pair, pair)] @ [1, -1] > 0
        return bool(is_mild and keeps_sign and self.is_separable[pair].all())

    @cached_property
    def unscaled_covariance(self) -> Floats:
        return self.inverse(self.products)

    @cached_property
    def linear_fit(self) -> Fit:
        bread, with_target = self.unscaled_covariance, self.products[:-1, -1]
        fitted = bread @ with_target
        # Iterative refinement, which takes back what the ridge did.
        fitted += bread @ (with_target - self.products[:-1, :-1] @ fitted)
        squares = max(self.products[-1, -1] - fitted @ with_target, 0)
        return Fit(self, False, fitted, bread, squares)


def at_the_same(empty: Regression, key: str) -> Fit:
    """Least squares on the groups and a spline of one number."""
    some = empty.rows.thinned([key], ROWS_FOR_KNOTS)
    knots, straight = min(MOST_KNOTS, int(empty.sizes.rows.sum() / ROWS_A_KNOT)), line(some, key)
    curve = [bends(some, straight, knots)] if knots else []
    return empty.with_terms([straight, *curve]).linear_fit


def variance_between(covariance: Floats, groups: Ints | int, others: Ints | int) -> Floats:
    own = covariance[groups, groups] + covariance[others, others]
    return np.maximum(own - 2 * covariance[groups, others], 0)


def contrast_of(
    values: Floats,
    covariance: Floats,
    people: Floats,
    groups: Ints | int,
    others: Ints | int,
    growth: Floats | int = 1,
) -> Contrast:
    """A difference, with a t interval on the smaller group's degrees of freedom (Hsu)."""
    value = values[groups] - values[others]
    error = np.sqrt(variance_between(covariance, groups, others) / growth)
    freedom = np.maximum(np.minimum(people[groups], people[others]) * growth - 1, 1)
    reach = student_reach(error, freedom)
    return Contrast(value, value - reach, value + reach, error, student_p(value, error, freedom))
