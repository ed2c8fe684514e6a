"""What the charts of an effect need beyond its curves. Nothing here lines up into a row."""

from collections.abc import Sequence

import numpy as np

from auditor.analyses.effects.grid import grid_of
from auditor.analyses.inputs import FEWEST_TO_EXPLAIN, Comparison, Group, ModelData
from auditor.arrays import Bools, Floats, Ints, generator
from auditor.checks import WORST_FIRST
from auditor.data.features import Feature, label_of
from auditor.labels import CROSS, OTHER
from auditor.schema.effects import GroupCurve, Scatter
from auditor.stats.ranks import rounded_to

ICE_CURVES = 30
SCATTER_POINTS = 200
SCATTER_LEVELS = 12
MOST_GROUPS = 8
ROWS_A_GROUP = 40


def some_curves(data: ModelData, column: int, ice: Floats) -> Floats:
    random = generator(data.seed, "ice", data.features[column].name)
    return rounded_to(ice[random.permutation(len(ice))[:ICE_CURVES]], float(ice.std()) / 20)


class GroupCurves:
    """Every member's own score is known, so only the change from it has to be sampled."""

    def __init__(self, data: ModelData) -> None:
        self._data = data
        self._groups = [group for comparison in data.comparisons for group in _drawn(comparison)]
        scores = {group.key: data.prediction.score[group.rows] for group in self._groups}
        self._levels = {key: (s.mean(), s.var(ddof=1) / len(s)) for key, s in scores.items()}

    def wanted(self, rows: Ints, most: int) -> tuple[list[tuple[Group, Ints]], Ints]:
        """Whose curves speak for each group: those of `rows`, and up to `most` more."""
        has_curve = np.zeros(len(self._data.x), bool)
        has_curve[rows] = True
        members, added = [], np.zeros(0, np.int64)
        for group in self._groups:
            have, first = group.rows[has_curve[group.rows]], group.rows[:ROWS_A_GROUP]
            lacking = min(ROWS_A_GROUP - len(have), most - len(added))
            more = first[~has_curve[first]][: max(0, lacking)]
            if len(have) + len(more) >= FEWEST_TO_EXPLAIN:
                members.append((group, np.append(have, more)))
                added = np.union1d(added, more)
        return members, added

    def of(self, members: list[tuple[Group, Ints]], rows: Ints, ice: Floats) -> list[GroupCurve]:
        """`ice` has a curve for each of `rows`."""
        place = np.zeros(len(self._data.x), np.int64)
        place[rows] = np.arange(len(rows))
        return [self._curve(group, own, ice[place[own]]) for group, own in members]

    def _curve(self, group: Group, rows: Ints, ice: Floats) -> GroupCurve:
        level, of_level = self._levels[group.key]
        changes = ice - self._data.prediction.score[rows, None]
        average = level + changes.mean(0)
        if self._data.predictor.description.units == "probability":
            average = average.clip(0, 1)
        variance = changes.var(0, ddof=1) / len(rows) + of_level
        return GroupCurve(group.attribute, group.name, average, np.sqrt(variance), len(rows))


def _drawn(comparison: Comparison) -> Sequence[Group]:
    """The reference, then the worst off, then the largest. Intersections would crowd a chart."""
    if CROSS in comparison.attribute:
        return []
    others = sorted(comparison.others, key=lambda g: (WORST_FIRST.index(g.status), -g.people))
    return [comparison.reference, *others][:MOST_GROUPS]


def scatter(data: ModelData, columns: tuple[int, int], x: Floats, unrealistic: Bools) -> Scatter:
    """`unrealistic` has a row for each row of `x`."""
    feature, partner = (data.features[column] for column in columns)
    axes = [_blurred(data.features[column], x[:, column]) for column in columns]
    drawable = np.flatnonzero(axes[0][1] & axes[1][1])
    rows = generator(data.seed, "scatter", feature.name).permutation(drawable)[:SCATTER_POINTS]
    marked = [np.flatnonzero(at_value).tolist() for at_value in unrealistic[rows].T]
    return Scatter(partner.name, axes[0][0][rows].tolist(), axes[1][0][rows].tolist(), marked)


def _blurred(feature: Feature, values: Floats) -> tuple[Floats, Bools]:
    """The values as a chart may show them, and which can be shown. Extremes single people out."""
    if feature.levels is not None:
        labels = np.full(len(values), OTHER, object)
        for level in grid_of(feature, values, SCATTER_LEVELS):
            labels[values == level] = label_of(feature, level)
        return labels, ~np.isnan(values)
    ordered = np.sort(values[np.isfinite(values)])
    if not len(ordered):
        return values, np.zeros(len(values), bool)
    beyond = min(max(2, len(ordered) // 200), len(ordered) // 2)
    low, high = ordered[beyond], ordered[-1 - beyond]
    return rounded_to(values, (high - low) / 15), (values >= low) & (values <= high)
