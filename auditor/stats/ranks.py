"""Ways to read one column that do not depend on its scale, its outliers or its infinities."""

import numpy as np
from scipy.special import ndtri

from auditor.arrays import Floats, Ints, order_of_magnitude
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.stats.basic import placements


def ranks(values: Floats) -> Floats:
    """Mid-ranks, as the share of known values below each one, ties as half. Missing stays NaN."""
    known = ~np.isnan(values)
    _, position, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    shares = np.full(len(values), np.nan)
    shares[known] = placements(counts.astype(float))[position]
    return shares


def normal_scores(shares: Floats) -> Floats:
    """Normal scores (rankits), on which skewed features relate almost linearly. Missing is 0."""
    return ndtri(np.where(np.isnan(shares), 0.5, shares))


def common_values(values: Floats) -> tuple[Floats, Ints]:
    """The values that enough people share to be named, ascending, and their counts."""
    # Once sorted, a value that so many hold is also found that many places on.
    ordered, reach = np.sort(values), FEWEST_PEOPLE_NAMED - 1
    common = np.unique(ordered[reach:][ordered[reach:] == ordered[:-reach]])
    return common, np.searchsorted(ordered, common, "right") - np.searchsorted(ordered, common)


def commonest(values: Floats, most: int, fewest: int = FEWEST_PEOPLE_NAMED) -> tuple[Floats, Ints]:
    """The `most` commonest values that `fewest` people share, commonest first, and their counts."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    order = np.argsort(-counts, kind="stable")[:most]
    order = order[counts[order] >= fewest]
    return distinct[order], counts[order]


def decimals_for(step: float) -> int:
    """The decimal place of the largest power of ten that is no more than `step`."""
    return min(-order_of_magnitude(step), 300) if step > 0 else 3


def rounded_to(values: Floats, step: float) -> Floats:
    return np.round(values, decimals_for(step)) + 0.0


def by_frequency(values: Floats) -> Ints:
    """Codes from 0 for the commonest value. Missing is a value; the rare ones share a last code."""
    _, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    order = np.argsort(np.argsort(-counts, kind="stable"))
    return np.minimum(order, np.count_nonzero(counts >= FEWEST_PEOPLE_NAMED))[position]
