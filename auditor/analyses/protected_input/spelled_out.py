"""Inputs that are a protected attribute under another name: a dummy, a code, an age in days."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from auditor.analyses.inputs import ModelData
from auditor.arrays import Floats, Ints
from auditor.data.features import Feature
from auditor.labels import CROSS, FEWEST_PEOPLE_NAMED
from auditor.stats.ranks import by_frequency

ROWS_A_GROUP = 1_000
ROWS_A_CELL = 200
# The share of a group that may be on the wrong side, as through mistakes in the records.
STRAYS = 0.01


def with_spellings(data: ModelData, cells: Mapping[str, Floats]) -> ModelData:
    """Each input that spells out an attribute is marked as that attribute, or as two crossed.

    `cells` has each row's finest value of each attribute, NaN where it is unknown.
    """
    features = list(data.features)
    for comparison in data.comparisons:
        groups = [data.x[group.rows[:ROWS_A_GROUP]] for group in comparison.groups]
        for column in data.predictor.columns.tolist():
            feature = features[column]
            if feature.attribute is None and _divides(feature, [x[:, column] for x in groups]):
                features[column] = replace(feature, attribute=comparison.attribute)
    crossed = {
        CROSS.join([one, other]): cells[one] * (np.nanmax(np.abs(cells[other])) * 2 + 1)
        + cells[other]
        for one, other in combinations(cells, 2)
    }
    for name, cell in {**cells, **crossed}.items():
        members = _members(cell)
        for column in data.predictor.columns.tolist():
            if features[column].attribute is None and _follows_from(data.x[:, column], members):
                features[column] = replace(features[column], attribute=name)
    return replace(data, features=features)


def is_of(feature: Feature, attribute: str) -> bool:
    return attribute in (feature.attribute, *(feature.attribute or "").split(CROSS))


def _members(cell: Floats) -> list[Ints]:
    """Some rows of each cell that has enough to show a pattern."""
    rows = pd.Series(cell).groupby(cell).indices.values()
    return [own[:ROWS_A_CELL] for own in rows if len(own) >= FEWEST_PEOPLE_NAMED]


def _follows_from(values: Floats, members: Sequence[Ints]) -> bool:
    """Whether it has one value in each cell, and not the same in all, as `age >= 70` has."""
    usual, strays, rows = [], 0, sum(map(len, members))
    for own in members:
        distinct, counts = np.unique(values[own], return_counts=True)
        usual.append(np.full(len(own), distinct[counts.argmax()]))
        if (strays := strays + len(own) - counts.max()) > STRAYS * rows:
            return False
    if not usual:
        return False
    apart = rows - np.unique(np.concatenate(usual), return_counts=True)[1].max()
    return bool(apart and strays <= STRAYS * apart)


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
