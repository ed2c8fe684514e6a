"""Gelbach's (2016) decomposition, and integrated gradients (Sundararajan et al., 2017).

They give an adjusted gap in the target's own units, and each control's part of the raw gap: the
first for least squares, the second for a logit. There each row's chance is split among its controls
from the reference's average row, which is exact for a single index. Neither depends on the order of
the controls.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from auditor.analyses.regression.fit import Fit
from auditor.arrays import Floats


@dataclass(frozen=True)
class Decomposition:
    """By group, against one reference."""

    gap: Floats
    """For a logit, the average marginal effect among the group's own people."""
    gradient: Floats
    """Of the gap, by coefficient: what the delta method needs."""
    parts: dict[str, Floats]
    """By the control's key."""


def decompose(fit: Fit, reference: int) -> Decomposition:
    regression, groups = fit.regression, fit.regression.groups
    if fit.is_logistic:
        gap, gradient, by_column = _in_chances(fit, reference)
    else:
        gradient = np.eye(groups, regression.width) - np.eye(1, regression.width, reference)
        gap, by_column = gradient @ fit.coefficients, regression.means[:, :-1] * fit.coefficients
    parts: dict[str, Floats] = defaultdict(lambda: np.zeros(groups))
    for term, place in regression.places.items():
        own = by_column[:, place].sum(1)
        for key in term.keys:
            parts[key] += (own - own[reference]) / len(term.keys)
    return Decomposition(gap, gradient, dict(parts))


def _in_chances(fit: Fit, reference: int) -> tuple[Floats, Floats, Floats]:
    regression, groups = fit.regression, fit.regression.groups
    intercepts, slopes = fit.coefficients[:groups], fit.coefficients[groups:]
    centre = regression.means[reference, groups:-1]
    start = intercepts[reference] + slopes @ centre
    gap, (gradient, by_column) = np.zeros(groups), np.zeros((2, groups, regression.width))
    for block, z in regression.blocks():
        to_means, x = regression.unmixing @ (z[:groups] * block.weights), z[groups:]
        index = slopes @ x
        chances = expit(index + intercepts[:, None])
        as_reference, steepness = chances[reference], chances * (1 - chances)
        gap += (to_means * (chances - as_reference)).sum(1)
        gradient[:, groups:] += (to_means * (steepness - steepness[reference])) @ x.T
        gradient[range(groups), range(groups)] += (to_means * steepness).sum(1)
        gradient[:, reference] -= to_means @ steepness[reference]
        way = index + intercepts[reference] - start
        secant = steepness[reference].copy()
        np.divide(as_reference - expit(start), way, out=secant, where=abs(way) > 1e-6)
        moved = to_means * secant
        by_column[:, groups:] += (moved @ x.T - np.outer(moved.sum(1), centre)) * slopes
    return gap, gradient, by_column
