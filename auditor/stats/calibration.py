"""The calibration slope (Cox 1958): a logistic regression of outcomes on predicted log odds."""

import numpy as np
from scipy.special import expit, logit

from auditor.arrays import Floats

MOST_STEPS = 25
LEAST_PROBABILITY = 1e-6


def calibration_slope(predicted: Floats, events: Floats, people: Floats) -> tuple[float, float]:
    """From counts at each probability. With its standard error; NaN where there is no estimate."""
    log_odds = logit(np.clip(predicted, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
    x, coefficients = np.column_stack([np.ones(len(log_odds)), log_odds]), np.zeros(2)
    for _ in range(MOST_STEPS):
        fitted = expit(x @ coefficients)
        information = (x.T * (people * fitted * (1 - fitted))) @ x
        if np.linalg.matrix_rank(information) < 2:
            break
        covariance = np.linalg.inv(information)
        step = covariance @ x.T @ (events - people * fitted)
        coefficients += step
        if abs(step).max() < 1e-6:
            return float(coefficients[1]), float(np.sqrt(covariance[1, 1]))
    return np.nan, np.nan
