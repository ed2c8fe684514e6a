"""Bins for one feature: fitted on the sample, then applied to every row."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from auditor.arrays import Floats, Ints
from auditor.inputs.features import Feature
from auditor.labels import FEWEST_PEOPLE_NAMED, MISSING, OTHER


@dataclass(frozen=True)
class Bins:
    """The last bin is for missing values. Bins may turn out empty."""

    labels: tuple[str, ...]
    points: Floats
    """Ascending: the values that have a bin each, or else the edges between ranges."""
    are_ranges: bool

    @classmethod
    def fit(cls, feature: Feature, values: Floats, most: int = 10) -> Self:
        """`most` quantile ranges for a number with more values than that, else the values."""
        distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        if feature.levels is None and len(distinct) > most:
            edges, tied = _quantile_edges(distinct, counts, most)
            return cls((*_range_labels(edges, tied), MISSING), edges, are_ranges=True)
        common = distinct[counts >= FEWEST_PEOPLE_NAMED]
        levels = feature.levels
        names = _number_labels(common) if levels is None else [levels[int(c)] for c in common]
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


def _quantile_edges(distinct: Floats, counts: Ints, most: int) -> tuple[Floats, Floats]:
    """Each range's lowest value, and the values that are common enough to be a bin alone."""
    total = counts.sum()
    before = np.cumsum(counts) - counts
    quantiles = np.searchsorted(before, np.arange(1, most) * total // most, "right") - 1
    heavy = np.flatnonzero((counts * most >= total) & (counts >= FEWEST_PEOPLE_NAMED))
    edges, tied, start = [], [], 0
    for cut in np.union1d(quantiles, [*heavy, *(heavy + 1)]).astype(np.int64):
        if cut == len(distinct):
            break
        if min(before[cut] - before[start], total - before[cut]) < FEWEST_PEOPLE_NAMED:
            continue
        ends_a_tie = cut == start + 1 and start in heavy
        if ends_a_tie:
            tied.append(distinct[start])
        edges.append(np.nextafter(distinct[start], np.inf) if ends_a_tie else distinct[cut])
        start = cut
    return np.array(edges, float), np.array(tied, float)


def _range_labels(edges: Floats, tied: Floats) -> list[str]:
    just_over = {float(np.nextafter(value, np.inf)): value for value in tied}
    shown = [just_over.get(edge, edge) for edge in edges.tolist()]
    distinct = np.unique(shown)
    text = dict(zip(distinct, _number_labels(distinct), strict=True))
    labels = []
    for low, high in pairwise([None, *edges.tolist(), None]):
        if high in just_over:
            labels.append(text[just_over[high]])
        elif low is None:
            labels.append("any value" if high is None else f"under {text[high]}")
        elif low in just_over:
            upper = "" if high is None else f", under {text[high]}"
            labels.append(f"over {text[just_over[low]]}{upper}")
        else:
            labels.append(text[low] + (" and over" if high is None else f" to under {text[high]}"))
    return labels


def _number_labels(values: Floats) -> list[str]:
    """As few digits as keep the values apart."""
    for digits in range(3, 18):
        labels = [_rounded(value, digits) for value in values.tolist()]
        if len(set(labels)) == len(labels):
            break
    return labels


def _rounded(value: float, digits: int) -> str:
    is_plain_whole = abs(value) < 1e15 and (value.is_integer() or abs(value) >= 10**digits)
    return f"{value + 0:.0f}" if is_plain_whole else f"{value:.{digits}g}"
