"""The simple statements about a person from which subgroups are made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from auditor.arrays import Bools, Floats, Ints
from auditor.data.features import Feature, label_of
from auditor.labels import MISSING, OTHER
from auditor.scan.bins import roundest
from auditor.schema.subgroups import Condition
from auditor.stats.ranks import commonest

FEWEST = 30
"""On each side of a comparison, in each half."""
MOST_LEVELS = 12
# A number with no more values than this is taken value by value.
FEW_VALUES = 4
ROWS_FOR_CUTS = 5_000
# A cut may lie this share of the rows off its quartile, for the sake of fewer digits.
LEEWAY = 0.01
_RANGES = {
    (0, 1): "lowest quarter",
    (0, 2): "lower half",
    (1, 3): "middle half",
    (2, 4): "upper half",
    (3, 4): "highest quarter",
}


@dataclass(frozen=True)
class Coded:
    """A column as small codes, and each condition as the run of codes that meet it."""

    codes: NDArray[np.int16]
    conditions: Sequence[tuple[Condition, int, int]]

    def meets(self, place: int) -> Bools:
        _, start, stop = self.conditions[place]
        return (self.codes >= start) & (self.codes < stop)


def of_attribute(name: str, groups: Sequence[str], codes: Ints) -> Coded:
    common = commonest(np.where(codes < len(groups), codes, np.nan), MOST_LEVELS, FEWEST)[0]
    conditions = [(Condition(name, "is", groups[g]), g, g + 1) for g in map(int, common)]
    return Coded(codes.astype(np.int16), conditions)


def of_feature(feature: Feature, values: Floats) -> Coded:
    head, missing = values[:ROWS_FOR_CUTS], np.isnan(values)
    ordered = np.sort(head[~np.isnan(head)])
    codes = np.zeros(len(values), np.int16)
    if feature.levels is not None or np.count_nonzero(np.diff(ordered)) < FEW_VALUES:
        conditions = []
        for code, value in enumerate(commonest(head, MOST_LEVELS)[0], 1):
            codes[values == value] = code
            if (label := label_of(feature, value)) != OTHER:
                conditions.append((Condition(feature.name, "is", label), code, code + 1))
    else:
        cuts = [_cut(ordered, share, feature.is_date) for share in (0.25, 0.5, 0.75)]
        for cut in cuts:
            codes += values >= cut
        conditions = list(_ranges(feature.name, cuts))
    if missing.sum() >= FEWEST:
        conditions.append((Condition(feature.name, "missing", MISSING), 99, 100))
    codes[missing] = 99
    return Coded(codes, conditions)


def _cut(ordered: Floats, share: float, is_date: bool) -> float:
    """A quartile that falls among the lowest value's holders lies just above them."""
    low, high = ordered[(np.array([share - LEEWAY, share + LEEWAY]) * len(ordered)).astype(int)]
    if high == ordered[0]:
        low = high = ordered[np.searchsorted(ordered, high, "right")]
    cut = roundest(max(low, np.nextafter(ordered[0], np.inf)), high)
    return float(np.ceil(cut)) if is_date else cut


def _ranges(name: str, cuts: Sequence[float]) -> Iterator[tuple[Condition, int, int]]:
    seen = set()
    for (start, stop), label in _RANGES.items():
        bounds = tuple(cuts[end - 1] for end in (start, stop) if 0 < end < 4)
        if start == 0:
            condition = Condition(name, "under", label, bounds)
        else:
            condition = Condition(name, "from" if stop == 4 else "between", label, bounds)
        # Ties can make two ranges the same, or one empty.
        if (condition.relation, bounds) not in seen and len(set(bounds)) == len(bounds):
            seen.add((condition.relation, bounds))
            yield condition, start, stop
