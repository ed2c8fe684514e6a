"""Bins for one feature: fitted on the sample, then applied to every row."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from auditor.arrays import Floats, Ints
from auditor.data.features import Feature
from auditor.labels import FEWEST_PEOPLE_NAMED, MISSING, OTHER, as_label

MOST_RANGES = 10
# An edge may lie one row in this many off its quantile, for the sake of fewer digits.
ROWS_FOR_ONE_OF_LEEWAY = 10_000
LARGEST = np.finfo(float).max


@dataclass(frozen=True)
class Bins:
    """The last bin is for missing values. Bins may turn out empty."""

    labels: tuple[str, ...]
    points: Floats
    """Ascending: the values that have a bin each, or else the edges between ranges."""
    are_ranges: bool

    @classmethod
    def fit(cls, feature: Feature, values: Floats) -> Self:
        """Quantile ranges for a number with more than MOST_RANGES values, else the values."""
        distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        if feature.levels is None and len(distinct) > MOST_RANGES:
            edges, tied = _quantile_edges(distinct, counts)
            return cls((*_range_labels(edges, tied), MISSING), edges, are_ranges=True)
        common = distinct[counts >= FEWEST_PEOPLE_NAMED]
        levels = feature.levels
        names = [
            _written(value) if levels is None else levels[int(value)] for value in common.tolist()
        ]
        return cls((*names, OTHER, MISSING), common, are_ranges=False)

    def assign(self, values: Floats) -> Ints:
        if self.are_ranges:
            # With so few edges, a comparison for each beats a binary search several times over.
            passed = np.zeros(len(values), np.min_scalar_type(len(self.labels)))
            for edge in self.points:
                passed += values >= edge
            found = passed.astype(np.int64)
        else:
            found = np.searchsorted(self.points, values)
            found[np.append(self.points, np.nan)[found] != values] = len(self.points)
        found[np.isnan(values)] = len(self.labels) - 1
        return found


def _quantile_edges(distinct: Floats, counts: Ints) -> tuple[Floats, Floats]:
    """Where each range starts, and the values that are common enough to be a bin alone."""
    total = counts.sum()
    before = np.cumsum(counts) - counts
    ranks = np.arange(1, MOST_RANGES) * total // MOST_RANGES
    quantiles = np.searchsorted(before, ranks, "right") - 1
    heavy = np.flatnonzero((counts * MOST_RANGES >= total) & (counts >= FEWEST_PEOPLE_NAMED))
    edges, tied, start = [], [], 0
    for cut in np.union1d(quantiles, [*heavy, *(heavy + 1)]).astype(np.int64):
        if cut == len(distinct):
            break
        if min(before[cut] - before[start], total - before[cut]) < FEWEST_PEOPLE_NAMED:
            continue
        if cut == start + 1 and start in heavy:
            tied.append(distinct[start])
            edges.append(np.nextafter(distinct[start], np.inf))
        elif cut in heavy:
            edges.append(distinct[cut])
        else:
            # A round edge is nobody's own value, and its label can be exact.
            leeway = before[cut] + np.array([-1, 1]) * (total // ROWS_FOR_ONE_OF_LEEWAY)
            first = max(start + 1, np.searchsorted(before, leeway[0]))
            last = np.searchsorted(before, leeway[1], "right") - 1
            edges.append(roundest(np.nextafter(distinct[first - 1], np.inf), distinct[last]))
        start = cut
    return np.unique(edges), np.array(tied, float)


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` to `high`."""
    low, high = np.clip([low, high], -LARGEST, LARGEST).tolist()
    if low <= 0 <= high:
        return 0.0
    near = (low / 2 + high / 2, high)
    shortened = (float(f"{value:.{digits}g}") for digits in range(1, 18) for value in near)
    return next((value for value in shortened if low <= value <= high), high)


def _range_labels(edges: Floats, tied: Floats) -> list[str]:
    just_over = {float(np.nextafter(value, np.inf)): value for value in tied.tolist()}
    labels = []
    for low, high in pairwise([None, *edges.tolist(), None]):
        under = None if high is None else f"under {_written(high)}"
        if high in just_over:
            labels.append(_written(just_over[high]))
        elif low is None:
            labels.append(under or "any value")
        elif low in just_over:
            labels.append(", ".join(filter(None, [f"over {_written(just_over[low])}", under])))
        else:
            labels.append(f"{_written(low)} to {under}" if under else f"{_written(low)} and over")
    return labels


def _written(value: float) -> str:
    """Exactly, but without the digits that single precision adds to a number such as 0.1."""
    short = float(f"{value:.6g}")
    is_single = abs(short) < 2**24 and float(np.float32(short)) == value
    return as_label(short if is_single else value) if abs(value) < 1e16 else f"{value:.17g}"
