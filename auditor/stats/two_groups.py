"""One group against another: estimate, 95% interval and test, from the two groups' sums.

A contrast takes arrays whose first axis runs over pairs of groups. Undefined is NaN.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtri

from auditor.arrays import Floats
from auditor.schema.base import Interval
from auditor.stats.basic import ALPHA, Z, divide, normal_p, student_p, student_reach

# Below this expected count in any cell, the normal approximation gives way to the exact test.
FEWEST_EXPECTED = 20
FEWEST_EXPECTED_A_STRATUM = 5
# Weights can leave a sliver of a person, whose interval would overflow.
WIDEST_LOG_REACH = 30


class Estimate(NamedTuple):
    value: Floats
    low: Floats
    high: Floats


class Contrast(NamedTuple):
    value: Floats
    low: Floats
    high: Floats
    standard_error: Floats
    p: Floats


def no_and_yes(selected: Floats) -> Floats:
    """One group's counts, as a contrast of rates takes them."""
    return np.array([[len(selected) - selected.sum(), selected.sum()]])


def _people(counts: Floats) -> Floats:
    total = counts.sum(-1)
    return np.where(total > 0, total, np.nan)


def rate(counts: Floats, z: float = Z) -> Estimate:
    """The share of yes among counts of (no, yes), with Wilson's (1927) score interval."""
    yes, people = counts[..., 1], _people(counts)
    middle = (yes + z**2 / 2) / (people + z**2)
    reach = z * np.sqrt(yes * counts[..., 0] / people + z**2 / 4) / (people + z**2)
    value = yes / people
    return Estimate(value, np.clip(middle - reach, 0, value), np.clip(middle + reach, value, 1))


def rate_interval(*, no: float, yes: float) -> Interval:
    """The interval of a single `rate`."""
    _, low, high = rate(np.array([no, yes], float))
    return float(low), float(high)


def share_error(share: float, people: int) -> float:
    """The binomial standard error."""
    return float(np.sqrt(share * (1 - share) / people))


def _rate_p(group: Floats, other: Floats) -> Floats:
    """The pooled z test, or for small cells Fisher's exact test with the smaller tail doubled."""
    n_group, n_other = _people(group), _people(other)
    total, yes = n_group + n_other, group[:, 1] + other[:, 1]
    error = np.sqrt(yes / total * (1 - yes / total) * (1 / n_group + 1 / n_other))
    p = normal_p(group[:, 1] / n_group - other[:, 1] / n_other, error)
    expected = np.minimum(n_group, n_other) * np.minimum(yes, total - yes) / total
    if (small := expected < FEWEST_EXPECTED).any():
        from scipy.stats import hypergeom

        (no_g, yes_g), (no_o, yes_o) = np.round(group[small]).T, np.round(other[small]).T
        table = (yes_g + no_g + yes_o + no_o, yes_g + yes_o, yes_g + no_g)
        tail = np.minimum(hypergeom.cdf(yes_g, *table), hypergeom.sf(yes_g - 1, *table))
        p[small] = np.minimum(2 * tail, 1)
    return p


def _rate_variance(counts: Floats) -> Floats:
    """With half a person added to each side, so that a rate of 0 or 1 is not taken as certain."""
    people = _people(counts)
    share = (counts[..., 1] + 0.5) / (people + 1)
    return share * (1 - share) / people


def rate_ratio(group: Floats, other: Floats) -> Contrast:
    """The risk ratio, with the MOVER-R interval (Donner and Zou, 2012).

    It joins the two Wilson intervals, so a rate of zero has one too.
    """
    top, bottom = rate(group), rate(other)
    # One division of whole numbers: 60% against 75% is exactly 0.8.
    value = divide(group[:, 1] * _people(other), other[:, 1] * _people(group))
    both = top.value * bottom.value
    top_low = top.low * (2 * top.value - top.low)
    top_high = top.high * (2 * top.value - top.high)
    bottom_low = bottom.low * (2 * bottom.value - bottom.low)
    bottom_high = bottom.high * (2 * bottom.value - bottom.high)
    low = divide(top_low, both + np.sqrt(np.maximum(both**2 - top_low * bottom_high, 0)))
    high = divide(both + np.sqrt(np.maximum(both**2 - top_high * bottom_low, 0)), bottom_low)
    low = np.where(value == 0, 0, low)
    error = divide(np.sqrt(_rate_variance(group) + value**2 * _rate_variance(other)), bottom.value)
    return Contrast(value, low, high, error, _rate_p(group, other))


def rate_difference(group: Floats, other: Floats, alpha: float = ALPHA) -> Contrast:
    """The risk difference, with Newcombe's (1998) hybrid score interval."""
    n_group, n_other = _people(group), _people(other)
    value = (group[:, 1] * n_other - other[:, 1] * n_group) / (n_group * n_other)
    own, theirs = (rate(counts, ndtri(1 - alpha / 2)) for counts in (group, other))
    low = value - np.hypot(own.value - own.low, theirs.high - theirs.value)
    high = value + np.hypot(own.high - own.value, theirs.value - theirs.low)
    error = np.sqrt(_rate_variance(group) + _rate_variance(other))
    return Contrast(value, low, high, error, _rate_p(group, other))


def odds_ratio(group: Floats, other: Floats) -> Contrast:
    """The odds ratio of yes, with Woolf's (1955) interval.

    The interval adds half a person to each cell if one is empty.
    """
    value = divide(group[:, 1] * other[:, 0], group[:, 0] * other[:, 1])
    cells = np.hstack([group, other])
    cells = cells + 0.5 * (cells == 0).any(1, keepdims=True)
    middle = np.where(
        np.isnan(value), np.nan, cells[:, 1] * cells[:, 2] / cells[:, 0] / cells[:, 3]
    )
    log_error = np.sqrt((1 / cells).sum(1))
    low, high = (
        np.where(value == 0, 0, middle / np.exp(Z * log_error)),
        middle * np.exp(Z * log_error),
    )
    return Contrast(value, low, high, middle * log_error, _rate_p(group, other))


def _spread(sums: Floats) -> tuple[Floats, Floats, Floats]:
    """People, mean and variance from (people, sum, sum of squares)."""
    people = np.where(sums[..., 0] > 0, sums[..., 0], np.nan)
    average = sums[..., 1] / people
    squares = np.maximum(sums[..., 2] - people * average**2, 0)
    return people, average, divide(squares, np.maximum(people - 1, 0))


def _t_interval(value: Floats, error: Floats, freedom: Floats) -> Estimate:
    reach = student_reach(error, freedom)
    return Estimate(value, value - reach, value + reach)


def mean(sums: Floats) -> Estimate:
    """With Student's t interval."""
    people, average, variance = _spread(sums)
    return _t_interval(average, np.sqrt(variance / people), people - 1)


def mean_difference(group: Floats, other: Floats, *, standardised: bool = False) -> Contrast:
    """Welch's (1947) t test, but never surer than the pooled one.

    A small group of skewed scores often has a tiny variance by luck, which Welch alone believes.
    """
    (n_g, mean_g, var_g), (n_o, mean_o, var_o) = _spread(group), _spread(other)
    pooled = divide((n_g - 1) * var_g + (n_o - 1) * var_o, n_g + n_o - 2)
    welch = var_g / n_g + var_o / n_o
    error = np.sqrt(np.maximum(welch, pooled * (1 / n_g + 1 / n_o)))
    parts = divide((var_g / n_g) ** 2, n_g - 1) + divide((var_o / n_o) ** 2, n_o - 1)
    freedom = np.where(parts == 0, n_g + n_o - 2, divide(welch**2, parts))
    value = np.where(np.isnan(error), np.nan, mean_g - mean_o)
    p = student_p(value, error, freedom)
    if standardised:
        # With one score for each group, the only spread is that between them.
        pooled = np.where(pooled == 0, value**2 * n_g * n_o / (n_g + n_o) ** 2, pooled)
        value = divide(value, np.sqrt(pooled))
        error = np.sqrt(divide(error**2, pooled) + divide(value**2, 2 * (n_g + n_o - 2)))
    return Contrast(*_t_interval(value, error, freedom), error, p)


def stratified_ratio(group: Floats, other: Floats) -> Contrast:
    """Mantel and Haenszel's ratio and test over (stratum, no or yes); Greenland-Robins variance.

    statsmodels has the ratio, but not its interval.
    """
    yes_g, yes_o, n_g, n_o = group[..., 1], other[..., 1], group.sum(-1), other.sum(-1)
    yes, total = yes_g + yes_o, np.maximum(n_g + n_o, 2)
    top, bottom = (yes_g * n_o / total).sum(-1), (yes_o * n_g / total).sum(-1)
    # Rounded, as sums of fractions leave an exact 0.8 a hair under.
    value = np.round(divide(top, bottom), 12)
    spread = ((n_g * n_o * yes - yes_g * yes_o * total) / total**2).sum(-1)
    log_error = np.sqrt(divide(np.maximum(spread, 0), top * bottom))
    # Where strata settle every decision the variance is zero, however few the people.
    log_error = np.where(log_error == 0, divide(Z, np.minimum(top, bottom)), log_error)
    variance = (n_g * n_o * yes * (n_g + n_o - yes) / (total**2 * (total - 1))).sum(-1)
    p = normal_p(np.maximum(abs(top - bottom) - 0.5, 0), np.sqrt(variance))
    p[top + bottom == 0] = np.nan
    reach = np.exp(np.minimum(Z * log_error, WIDEST_LOG_REACH))
    return Contrast(value, value / reach, value * reach, value * log_error, p)


def breslow_day(group: Floats, other: Floats) -> float:
    """Breslow and Day's test, with Tarone's correction, that strata share one odds ratio.

    From counts by stratum and (no, yes). Strata too thin for the chi-square are left out.
    """
    n_g, n_o, yes = group.sum(1), other.sum(1), group[:, 1] + other[:, 1]
    expected = divide(np.minimum(n_g, n_o) * np.minimum(yes, n_g + n_o - yes), n_g + n_o)
    kept = expected >= FEWEST_EXPECTED_A_STRATUM
    (no_g, yes_g), (no_o, yes_o), n_g, n_o, yes = (
        group[kept].T,
        other[kept].T,
        n_g[kept],
        n_o[kept],
        yes[kept],
    )
    odds = float(divide((yes_g * no_o / (n_g + n_o)).sum(), (no_g * yes_o / (n_g + n_o)).sum()))
    if kept.sum() < 2 or not odds > 0:
        return np.nan
    linear, constant = odds * (n_g + yes) + n_o - yes, odds * n_g * yes
    fitted = 2 * constant / (linear + np.sqrt(linear**2 + 4 * (1 - odds) * constant))
    variance = 1 / (1 / fitted + 1 / (n_g - fitted) + 1 / (yes - fitted) + 1 / (n_o - yes + fitted))
    statistic = ((yes_g - fitted) ** 2 / variance).sum() - (
        yes_g - fitted
    ).sum() ** 2 / variance.sum()
    return float(chdtrc(kept.sum() - 1, max(statistic, 0)))
