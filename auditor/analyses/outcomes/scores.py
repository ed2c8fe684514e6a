"""Scores by group: the rate above the median, and the curves that charts are drawn from."""

import numpy as np
import pandas as pd

from auditor.analyses.inputs import FEWEST_TO_EXPLAIN
from auditor.analyses.outcomes.compare_groups import GroupSet
from auditor.arrays import Floats, Ints
from auditor.scan.binning import ScoreScale
from auditor.scan.tallies import UNKNOWN
from auditor.schema.outcomes import CalibrationCurve, ScoreSpread, ThresholdCurve
from auditor.stats.basic import divide
from auditor.stats.ranks import rounded_to
from auditor.stats.two_groups import Estimate, mean, rate, rate_ratio

THRESHOLDS_TRIED = np.linspace(0.05, 0.95, 19)
CALIBRATION_BANDS = np.linspace(0, 0.9, 10)
QUANTILES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])


def counts_above(near_median: pd.DataFrame, cut: float, groups: int) -> Floats:
    """People by group, at or below the cut and above it."""
    group, score, weight = (near_median[name].to_numpy() for name in ("group", "score", "weight"))
    cells = np.bincount(group * 2 + (score > cut), weight, groups * 2)
    return cells.astype(float).reshape(groups, 2)


def mean_score(sums: Floats, scale: ScoreScale) -> Estimate:
    value, *ends = (scale.direction * (part + scale.centre) for part in mean(sums))
    return Estimate(value, *ends[:: scale.direction])


def bins_at(people: Floats, shares: Floats) -> Ints:
    return np.searchsorted(np.cumsum(people), shares * people.sum(), "right")


def threshold_curves(
    histogram: Floats, effective: Floats, group_set: GroupSet, scale: ScoreScale
) -> list[ThresholdCurve]:
    """`effective` is the histogram at each group's effective size."""
    people = histogram.sum(2)
    cuts = np.setdiff1d(bins_at(people.sum(0), THRESHOLDS_TRIED), [0])
    if len(scale.edges) <= len(THRESHOLDS_TRIED):
        cuts = np.arange(1, len(scale.edges))
    below = np.cumsum(effective.sum(2), axis=1)
    counts = np.stack([below[:, cuts - 1], below[:, -1:] - below[:, cuts - 1]], axis=-1)
    below_in_all = np.cumsum(people.sum(0))
    return [
        ThresholdCurve(
            group_set.attribute,
            name,
            group_set.reference_name,
            scale.direction * scale.edges[cuts],
            1 - divide(below_in_all[cuts - 1], below_in_all[-1]),
            *rate_ratio(counts[group], counts[group_set.reference])[:3],
        )
        for group, name in _sizeable(group_set)
        if group != group_set.reference and len(cuts) and below[group_set.reference, -1]
    ]


def calibration_curves(
    histogram: Floats, group_set: GroupSet, scale: ScoreScale
) -> list[CalibrationCurve]:
    known = histogram[..., :UNKNOWN]
    if not known.any():
        return []
    starts = np.unique(bins_at(known.sum((0, 2)), CALIBRATION_BANDS))
    curves = []
    for group, name in _sizeable(group_set):
        counts = np.add.reduceat(known[group], starts)
        total_score = np.add.reduceat(known[group].sum(1) * scale.edges, starts)
        people = counts.sum(1)
        if (kept := people >= FEWEST_TO_EXPLAIN).any():
            score = scale.direction * total_score[kept] / people[kept]
            curves.append(
                CalibrationCurve(
                    group_set.attribute, name, score, people[kept], *rate(counts[kept])
                )
            )
    return curves


def score_spreads(histogram: Floats, group_set: GroupSet, scale: ScoreScale) -> list[ScoreSpread]:
    return [
        ScoreSpread(
            group_set.attribute,
            name,
            _coarse(np.sort(scale.direction * scale.edges[bins_at(people, QUANTILES)])),
        )
        for group, name in _sizeable(group_set)
        if (people := histogram[group].sum(1)).sum() >= FEWEST_TO_EXPLAIN
    ]


def _coarse(quantiles: Floats) -> Floats:
    """To a fiftieth of their range or less, so that none is a person's own score."""
    reach = np.ptp(quantiles)
    return rounded_to(quantiles, reach / 50) if reach else quantiles


def _sizeable(group_set: GroupSet) -> list[tuple[int, str]]:
    return [
        (g, name)
        for g, name in enumerate(group_set.groups)
        if group_set.people[g] >= FEWEST_TO_EXPLAIN and g not in group_set.skipped
    ]
