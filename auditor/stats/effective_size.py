"""Effective sample sizes for weighted and clustered rows, so that the usual intervals apply.

The variance is the linearised (sandwich) one, with the person as the cluster. Kish (1965), Survey
Sampling; Korn and Graubard (1998), Survey Methodology 24(2).
"""

from dataclasses import dataclass

import numpy as np

from auditor.arrays import Floats
from auditor.stats.basic import divide, student_reach
from auditor.stats.two_groups import Estimate

# Kish's size counts for as much as this many events. With few, the sandwich alone is too sure.
PRIOR_EVENTS = 1.5


@dataclass(frozen=True)
class PersonSums:
    """For a weighted mean, top / bottom, in each cell. The last three square each person's sums."""

    rows: Floats
    people: Floats
    bottom: Floats
    top: Floats
    squares: Floats
    """The weighted sum of squared values, row by row."""
    bottom_squared: Floats
    bottom_by_top: Floats
    top_squared: Floats

    @property
    def kish(self) -> Floats:
        """The effective size if each person's rows are alike, and weights unrelated to values."""
        return divide(self.bottom**2, self.bottom_squared)

    def ratio(self) -> Estimate:
        value = divide(self.top, self.bottom)
        error = np.sqrt(self._sandwich() * divide(self.people, self.people - 1))
        reach = student_reach(error, self.people - 1)
        return Estimate(value, value - reach, value + reach)

    def size(self) -> Floats:
        """How many independent rows of equal weight would give the mean as precisely."""
        value = divide(self.top, self.bottom)
        spread = np.maximum(divide(self.squares, self.bottom) - value**2, 0)
        is_rate = self.squares == self.top
        events = self.kish * np.where(is_rate, spread, 0.25)
        observed = np.fmin(divide(spread, self._sandwich()), self.rows)
        size = self.kish * (observed / self.kish) ** (events / (events + PRIOR_EVENTS))
        size *= _bessel(self.rows) / _bessel(self.people)
        return np.nan_to_num(np.minimum(np.maximum(size, 1), self.rows))

    def _sandwich(self) -> Floats:
        value = divide(self.top, self.bottom)
        residuals = self.top_squared - 2 * value * self.bottom_by_top
        return divide(np.maximum(residuals + value**2 * self.bottom_squared, 0), self.bottom**2)


def _bessel(units: Floats) -> Floats:
    """The correction to a variance that is taken from so few units."""
    units = np.maximum(units, 2)
    return units / (units - 1)


def at_effective_size(sums: Floats, design: PersonSums | None) -> Floats:
    """Weighted counts or sums by cell, scaled to add up to each cell's effective size."""
    if design is None:
        return sums
    factor = np.nan_to_num(divide(design.size(), design.bottom))
    return sums * factor.reshape(factor.shape + (1,) * (sums.ndim - factor.ndim))
