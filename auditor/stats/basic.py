"""Intervals and tests that several analyses share."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtr, stdtrit

from auditor.arrays import ALPHA as ALPHA
from auditor.arrays import Bools, Floats, Ints
from auditor.arrays import Z as Z
from auditor.schema.base import Interval


def divide(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """A quotient that is NaN, for undefined, where the denominator is zero."""
    bottom = np.asarray(denominator, float)
    return np.asarray(np.asarray(numerator, float) / np.where(bottom != 0, bottom, np.nan))


def normal_interval(value: float, standard_error: float) -> Interval:
    """Wald's 95% interval."""
    return float(value - Z * standard_error), float(value + Z * standard_error)


def normal_p(difference: ArrayLike, standard_error: ArrayLike) -> Floats:
    """The two-sided z test.

    A difference that has no error at all is certain; no difference at all has p = 1.
    """
    size = np.abs(np.asarray(difference, float))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(size == 0, 1.0, 2 * ndtr(-size / np.asarray(standard_error, float)))


def student_reach(standard_error: ArrayLike, freedom: ArrayLike) -> Floats:
    """Half the width of Student's t interval."""
    return stdtrit(freedom, 1 - ALPHA / 2) * standard_error


def student_p(difference: ArrayLike, standard_error: ArrayLike, freedom: ArrayLike) -> Floats:
    """Student's t test: as `normal_p`, for a standard error that is estimated from few values."""
    size = np.abs(np.asarray(difference, float))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(size == 0, 1.0, 2 * stdtr(freedom, -size / np.asarray(standard_error)))


def holm(p_values: ArrayLike, untried: int = 0) -> Floats:
    """Holm's (1979) step-down adjustment of p-values.

    A NaN is a test that could not be made: it stays and does not count.
    `untried` more tests belong to the family, and are taken as p = 1. statsmodels has this too, but
    runs the garbage collector on every call.
    """
    p = np.asarray(p_values, float)
    tests = int(np.count_nonzero(~np.isnan(p)))
    order = np.argsort(p, axis=None)[:tests]
    adjusted = np.full(p.size, np.nan)
    adjusted[order] = np.maximum.accumulate(p.ravel()[order] * (np.arange(tests, 0, -1) + untried))
    return np.minimum(adjusted, 1).reshape(p.shape)


def placements(counts: Floats) -> Floats:
    """Placement values (DeLong et al., 1988), from counts along the last axis.

    Each is the share of people below a score, ties as half.
    """
    return divide(np.cumsum(counts, -1) - counts / 2, counts.sum(-1, keepdims=True))


def aucs(positives: ArrayLike, negatives: ArrayLike) -> tuple[Floats, Floats]:
    """Areas under the ROC curve, with the standard errors of DeLong et al. (1988).

    From counts at ascending scores along the last axis.
    """
    good, bad = np.asarray(positives, float), np.asarray(negatives, float)
    n_good, n_bad = good.sum(-1), bad.sum(-1)
    beats, beaten_by = placements(bad), 1 - placements(good)
    area = divide(np.vecdot(good, beats), n_good)
    variance = divide(np.vecdot(good, (beats - area[..., None]) ** 2), n_good * (n_good - 1))
    variance += divide(np.vecdot(bad, (beaten_by - area[..., None]) ** 2), n_bad * (n_bad - 1))
    return area, np.sqrt(np.where(np.minimum(n_good, n_bad) > 1, variance, np.nan))


def counts_by_rank(positive: Bools, scores: ArrayLike) -> tuple[Floats, Ints]:
    """The positives and the negatives at each distinct score, ascending; and each row's rank."""
    rank = np.unique(np.asarray(scores), return_inverse=True)[1]
    return np.array([np.bincount(rank, side) for side in (positive, ~positive)], float), rank


def auc_of_scores(positive: ArrayLike, scores: ArrayLike) -> tuple[float, float]:
    """`aucs` from one score a row."""
    counts, _ = counts_by_rank(np.asarray(positive, bool), scores)
    area, standard_error = aucs(*counts)
    return float(area), float(standard_error)
