"""Logistic regression by maximum likelihood, in bounded memory.

statsmodels fits as many rows as may be held at once. From there Newton's method, with step
halving, goes over all of them.
"""

import warnings

import numpy as np
from scipy.special import expit

from auditor.analyses.regression.fit import Fit, Regression, inverse
from auditor.arrays import Floats

ROWS_TO_START = 20_000
STEPS_TO_START = 8
MOST_STEPS = 60
# The log-likelihood that is still to gain, doubled. The step that shows it is taken too.
CONVERGED = 1e-4


def logistic(regression: Regression, *, by_group: bool = True, near: Fit | None = None) -> Fit:
    """Without `by_group`, all groups share one intercept. `near` has fewer terms or more."""
    free = np.eye(regression.width)[:, regression.is_used]
    if not by_group:
        free = free[:, regression.is_used[: regression.groups].sum() - 1 :]
        free[: regression.groups, 0] = 1
    diagonal = np.diag(free.T @ regression.products[:-1, :-1] @ free)
    best, least = np.zeros(regression.width), 2 * np.log(2) * regression.sizes.weight.sum()
    trial = _nearest_to(regression, near) if near else free @ _start(regression, free)
    bread = np.zeros((regression.width, regression.width))
    for _ in range(MOST_STEPS):
        deviance, score, information = _slopes(regression, trial)
        if not deviance <= least + CONVERGED:
            trial = (best + trial) / 2
            continue
        bread = free @ inverse(free.T @ information @ free, diagonal) @ free.T
        best, least, step = trial, deviance, bread @ score
        if step @ score < CONVERGED:
            # A long step that gains nothing runs along a level that settles decisions.
            return Fit(regression, True, best + step * (abs(step).max() < 2), bread, least)
        trial = best + step / max(1, abs(step).max() / 20)
    return Fit(regression, True, best, bread, least)


def _nearest_to(regression: Regression, other: Fit) -> Floats:
    """The coefficients whose index is closest to another fit's, by least squares."""
    theirs = other.regression
    if not all(term in theirs.places for term in regression.terms):
        coefficients = np.zeros(regression.width)
        coefficients[regression.columns_of(theirs.terms)] = other.fitted
        return coefficients
    shared = theirs.products[theirs.columns_of(regression.terms), :-1]
    return regression.unscaled_covariance @ shared @ other.fitted


def _start(regression: Regression, free: Floats) -> Floats:
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    keys = {
        regression.target,
        *regression.membership.keys,
        *(k for term in regression.terms for k in term.keys),
    }
    some = regression.rows.thinned(keys, ROWS_TO_START)
    x = regression.design(some).T @ free
    # Separation is looked for afterwards, group by group.
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        model = GLM(some[regression.target], x, Binomial(), var_weights=some.weights, hasconst=True)
        try:
            return np.nan_to_num(model.fit(maxiter=STEPS_TO_START, tol=CONVERGED).params)
        except ValueError:
            return np.zeros(free.shape[1])


def _slopes(regression: Regression, coefficients: Floats) -> tuple[float, Floats, Floats]:
    """The deviance, the score and the information."""
    penalties = np.zeros(regression.width)
    for term, place in regression.places.items():
        penalties[place] = term.penalty
    score, information = -penalties * coefficients, np.diag(penalties)
    deviance = float(-score @ coefficients)
    for block, z in regression.blocks():
        index, weights, refused = coefficients @ z, block.weights, block[regression.target]
        chance = expit(index)
        deviance += 2 * float(weights @ np.logaddexp(0, index * (1 - 2 * refused)))
        score += z @ (weights * (refused - chance))
        z *= np.sqrt(weights * chance * (1 - chance))
        information += z @ z.T
    return deviance, score, information
