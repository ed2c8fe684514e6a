"""Bins for one feature: fitted on the sample, then applied to every row."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from auditor.arrays import Floats, Ints
from auditor.config.bins import BinSettings
from auditor.data.features import Feature, label_of
from auditor.labels import FEWEST_PEOPLE_NAMED, MISSING, OTHER, as_label
from auditor.scan.special_codes import is_special_code

MOST_RANGES = 10
# Among those left over by codes and common values. Smaller bins would mostly add noise.
FEWEST_A_RANGE = 50
# An edge may lie one row in this many off its quantile, for the sake of fewer digits.
ROWS_FOR_ONE_OF_LEEWAY = 10_000
LARGEST = np.finfo(float).max


@dataclass(frozen=True)
class Bins:
    """The values that have a bin each, then ranges, then missing. Bins may turn out empty.

    Without edges, the one range holds whatever is too rare to be named.
    """

    labels: tuple[str, ...]
    edges: Floats
    """Ascending: where each range but the first starts."""
    values: Floats
    """Ascending."""

    @classmethod
    def fit(cls, feature: Feature, values: Floats, given: BinSettings | None = None) -> Self:
        """Quantile ranges for a number with more than MOST_RANGES values, else the values."""
        given = given or BinSettings()
        special = _as_held(np.array(given.special, float), values)
        if given.edges:
            return cls._of(feature, _given_labels(feature, given), _given_edges(given), special)
        distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        if feature.levels is None and len(distinct) > MOST_RANGES:
            # A ratio over zero is no point on the scale.
            special = np.union1d(
                special, distinct[np.isinf(distinct) & (counts >= FEWEST_PEOPLE_NAMED)]
            )
            rest = ~np.isin(distinct, special) if len(special) else slice(None)
            edges, tied = _quantile_edges(distinct[rest], counts[rest], counts.sum(), feature)
            return cls._of(feature, _range_labels(feature, edges, tied), edges, special)
        common = np.union1d(special, distinct[counts >= FEWEST_PEOPLE_NAMED])
        return cls._of(feature, [OTHER], np.empty(0), common)

    @classmethod
    def _of(cls, feature: Feature, ranges: list[str], edges: Floats, values: Floats) -> Self:
        names = [_name(feature, value) for value in values.tolist()]
        return cls((*names, *ranges, MISSING), edges, values)

    def assign(self, values: Floats) -> Ints:
        # With so few edges, a comparison for each beats a binary search several times over.
        passed = np.full(len(values), len(self.values), np.min_scalar_type(len(self.labels)))
        for edge in self.edges:
            passed += (values >= edge).view(np.uint8)
        passed[np.isnan(values)] = len(self.labels) - 1
        if not len(self.values):
            return passed.astype(np.int64)
        found = np.searchsorted(self.values, values)
        is_listed = np.append(self.values, np.nan)[found] == values
        return np.where(is_listed, found, passed)


def _as_held(codes: Floats, values: Floats) -> Floats:
    """A column in single precision holds 99999999 as 100000000."""
    if not len(codes):
        return codes
    with np.errstate(over="ignore"):
        singles = codes.astype(np.float32).astype(float)
        is_single = np.array_equal(values, values.astype(np.float32), equal_nan=True)
    return np.unique(np.where(is_single & np.isin(singles, values), singles, codes))


def _given_edges(given: BinSettings) -> Floats:
    """A value kept in single precision, a hair to either side of an edge, is on it."""
    edges = np.array(given.edges)
    with np.errstate(over="ignore"):
        singles = edges.astype(np.float32).astype(float)
    singles = np.where(singles == np.round(singles), edges, singles)
    if given.closed == "left":
        return np.minimum(edges, singles)
    return np.nextafter(np.maximum(edges, singles), np.inf)


def _quantile_edges(
    distinct: Floats, counts: Ints, people: int, feature: Feature
) -> tuple[Floats, Floats]:
    """Where each range starts, and the codes and common values that are a bin alone.

    The quantiles are those of everyone else, or a column of mostly zeros would get two bins.
    """
    total = counts.sum()
    before = np.cumsum(counts) - counts
    is_heavy = (counts * MOST_RANGES >= people) & (counts >= FEWEST_PEOPLE_NAMED)
    is_heavy |= is_special_code(distinct, counts)
    heavy, light = np.flatnonzero(is_heavy), np.cumsum(counts * ~is_heavy)
    spread = light.max(initial=0)
    ranges = MOST_RANGES if spread == people else np.clip(spread // FEWEST_A_RANGE, 1, MOST_RANGES)
    quantiles = np.searchsorted(light, np.arange(1, ranges) * spread // ranges, "right")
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
            window = np.nextafter(distinct[first - 1], np.inf), distinct[last]
            edges.append((_roundest_date if feature.is_date else roundest)(*window))
        start = cut
    if start == len(distinct) - 1 and start in heavy:
        tied.append(distinct[start])
    return np.unique(edges), np.array(tied, float)


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` to `high`."""
    low, high = np.clip([low, high], -LARGEST, LARGEST).tolist()
    if low <= 0 <= high:
        return 0.0
    near = (low / 2 + high / 2, high)
    shortened = (float(f"{value:.{digits}g}") for digits in range(1, 18) for value in near)
    return next((value for value in shortened if low <= value <= high), high)


def _roundest_date(low: float, high: float) -> float:
    """The start of a year, a month or a day in the window, or else of the next day."""
    end = np.datetime64(int(np.floor(high)), "D")
    starts = (end.astype(f"M8[{unit}]").astype("M8[D]").astype(float) for unit in "YMD")
    return float(next((start for start in starts if start >= low), np.ceil(high)))


def _range_labels(feature: Feature, edges: Floats, tied: Floats) -> list[str]:
    under, over, onward = (
        ("before", "after", "later") if feature.is_date else ("under", "over", "over")
    )
    name = partial(_name, feature)
    just_over = {float(np.nextafter(value, np.inf)): value for value in tied.tolist()}
    labels = []
    for low, high in pairwise([None, *edges.tolist(), None]):
        upper = None if high is None or high in just_over else f"{under} {name(high)}"
        if high in just_over:
            labels.append(name(just_over[high]))
        elif high is None and len(tied) and tied[-1] >= (-np.inf if low is None else low):
            labels.append(name(tied[-1]))
        elif low is None:
            labels.append(upper or "any value")
        elif low in just_over:
            labels.append(", ".join(filter(None, [f"{over} {name(just_over[low])}", upper])))
        else:
            labels.append(f"{name(low)} to {upper}" if upper else f"{name(low)} and {onward}")
    return labels


def _given_labels(feature: Feature, given: BinSettings) -> list[str]:
    if given.closed == "left":
        return _range_labels(feature, np.array(given.edges), np.empty(0))
    text = [_name(feature, edge) for edge in given.edges]
    inner = (f"over {low} to {high}" for low, high in pairwise(text))
    return [f"{text[0]} and under", *inner, f"over {text[-1]}"]


def _name(feature: Feature, value: float) -> str:
    is_number = feature.levels is None and not feature.is_date
    return _written(float(value)) if is_number else label_of(feature, value)


def _written(value: float) -> str:
    """Exactly, but without the digits that single precision adds to a number such as 0.1."""
    short = float(f"{value:.6g}")
    is_single = abs(short) < 2**24 and float(np.float32(short)) == value
    return as_label(short if is_single else value) if abs(value) < 1e16 else f"{value:.17g}"
