"""Inputs that are a protected attribute under another name: a dummy, a code, an age in days."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from auditor.analyses.inputs import ModelData
from auditor.arrays import Floats
from auditor.data.features import Feature
from auditor.stats.ranks import by_frequency

ROWS_A_GROUP = 1_000
# The share of a group that may be on the wrong side, as through mistakes in the records.
STRAYS = 0.01


def with_spellings(data: ModelData) -> ModelData:
    """Each input that spells out an attribute is marked as that attribute."""
    features = list(data.features)
    for comparison in data.comparisons:
        groups = [data.x[group.rows[:ROWS_A_GROUP]] for group in comparison.groups]
        for column in data.predictor.columns.tolist():
            feature = features[column]
            if feature.attribute is None and _divides(feature, [x[:, column] for x in groups]):
                features[column] = replace(feature, attribute=comparison.attribute)
    return replace(data, features=features)


def _divides(feature: Feature, groups: Sequence[Floats]) -> bool:
    """Whether some groups have values that none of the others have, and only those."""
    ends = np.cumsum([len(values) for values in groups])[:-1]
    codes = by_frequency(np.concatenate(groups))
    if feature.levels is None:
        if _ranges_are_apart(groups):
            return True
        # A dummy times a number is one value for some groups, and never that value for the rest.
        codes = np.minimum(codes, 1)
    shares = np.array(
        [np.bincount(own, minlength=codes.max() + 1) / len(own) for own in np.split(codes, ends)]
    )
    overlaps = np.array([np.minimum(own, shares).sum(1) for own in shares])
    return connected_components(overlaps > 2 * STRAYS, directed=False)[0] > 1


def _ranges_are_apart(groups: Sequence[Floats]) -> bool:
    known = [np.sort(values[~np.isnan(values)]) for values in groups]
    if any(2 * len(own) < len(values) for own, values in zip(known, groups, strict=True)):
        return False
    ranges = sorted(
        (own[int(STRAYS * len(own))], own[-1 - int(STRAYS * len(own))]) for own in known
    )
    lows, highs = np.array(ranges).T
    return bool((np.maximum.accumulate(highs)[:-1] < lows[1:]).any())
