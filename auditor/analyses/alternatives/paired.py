"""A paired z test by influence functions, for any two ways of deciding on the same rows.

Each figure carries its influence function (the delta method; for AUC, DeLong et al. 1988). The
error of a difference then comes from the rows on which the two disagree, summed by person.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from auditor.analyses.alternatives.rows import Pair, SearchRows
from auditor.arrays import Bools, Floats, Ints
from auditor.schema.base import Interval
from auditor.stats.basic import counts_by_rank, normal_interval, normal_p, placements


@dataclass(frozen=True)
class Statistic:
    value: float
    influence: Floats
    """What each person adds to its sampling error."""

    def __sub__(self, other: "Statistic") -> "Statistic":
        return Statistic(self.value - other.value, self.influence - other.influence)

    def __truediv__(self, other: "Statistic") -> "Statistic":
        if not other.value:
            return Statistic(np.nan, self.influence * np.nan)
        ratio = self.value / other.value
        return Statistic(ratio, (self.influence - ratio * other.influence) / other.value)

    @property
    def error(self) -> float:
        return float(np.sqrt(self.influence @ self.influence))

    @property
    def interval(self) -> Interval:
        return normal_interval(self.value, self.error)

    @property
    def p(self) -> float:
        return float(normal_p(self.value, self.error))


def _figure(rows: SearchRows, value: float, among: Ints, influence: Floats) -> Statistic:
    return Statistic(
        value, np.asarray(np.bincount(rows.person[among], influence, len(rows)), float)
    )


def _undefined(rows: SearchRows) -> Statistic:
    return Statistic(np.nan, np.full(len(rows), np.nan))


def mean(rows: SearchRows, values: Floats | Bools, among: Ints) -> Statistic:
    if len(among) < 2:
        return _undefined(rows)
    own = values[among].astype(np.float64)
    average = float(own.mean())
    return _figure(rows, average, among, (own - average) / np.sqrt(len(own) * (len(own) - 1)))


def auc(rows: SearchRows, scores: Floats, positives: Ints, negatives: Ints) -> Statistic:
    if min(len(positives), len(negatives)) < 2:
        return _undefined(rows)
    among = np.concatenate([positives, negatives])
    is_positive = np.arange(len(among)) < len(positives)
    (good, bad), rank = counts_by_rank(is_positive, scores[among])
    beats = np.where(is_positive, placements(bad)[rank], 1 - placements(good)[rank])
    area, size = float(beats[is_positive].mean()), np.where(is_positive, good.sum(), bad.sum())
    return _figure(rows, area, among, (beats - area) / np.sqrt(size * (size - 1)))


@dataclass(frozen=True, eq=False)
class CandidateDecisions:
    """One way of deciding, carried out on these rows."""

    rows: SearchRows
    scores: Floats
    """Higher is favourable."""
    selected: Bools
    cut: float = np.nan

    @classmethod
    def of_today(cls, rows: SearchRows) -> "CandidateDecisions":
        return cls(rows, rows.scores, rows.selected)

    @classmethod
    def at_todays_rate(cls, rows: SearchRows, scores: Floats) -> "CandidateDecisions":
        cut = cut_for(scores[rows.everyone], int(rows.selected[rows.everyone].sum()))
        return cls(rows, scores, scores >= cut, cut)

    @cached_property
    def rate(self) -> Statistic:
        return mean(self.rows, self.selected, self.rows.everyone)

    @cached_property
    def agreement(self) -> float:
        return float((self.selected == self.rows.selected)[self.rows.everyone].mean())

    @cached_property
    def accuracy(self) -> Statistic:
        return mean(self.rows, self.selected == self.rows.good, self.rows.with_outcome)

    @cached_property
    def auc(self) -> Statistic:
        known = self.rows.with_outcome
        is_good = self.rows.good[known] == 1
        return auc(self.rows, self.scores, known[is_good], known[~is_good])

    def rates(self, pair: Pair, outcome: int | None = None) -> list[Statistic]:
        """The group's and the reference's, among everyone or those with this outcome."""
        sides = self.rows.sides(pair)
        if outcome is not None:
            sides = [side[self.rows.good[side] == outcome] for side in sides]
        return [mean(self.rows, self.selected, side) for side in sides]

    def ratio(self, pair: Pair) -> Statistic:
        own, other = self.rates(pair)
        return own / other

    def parity(self, pair: Pair) -> float:
        """The lower rate over the higher, so that overshooting does not count as a gain."""
        rates = [self.selected[side].mean() for side in self.rows.sides(pair)]
        return float(min(rates) / max(rates)) if max(rates) else 0.0

    def score_gap(self, pair: Pair) -> Statistic:
        """The difference of means in pooled standard deviations (Cohen's d)."""
        sides, squares = self.rows.sides(pair), np.zeros(len(self.rows))
        own, other = (mean(self.rows, self.scores, side) for side in sides)
        for side, centre in zip(sides, (own, other), strict=True):
            squares[side] = (self.scores[side] - centre.value) ** 2
        both = np.concatenate(sides)
        variance = mean(self.rows, squares * len(both) / (len(both) - 2), both)
        spread = np.sqrt(variance.value)
        return (own - other) / Statistic(spread, variance.influence / (2 * spread or 1))


def cut_for(scores: Floats, places: int) -> float:
    """The cut-off that comes nearest to selecting so many. It lies between two scores, so that
    equal scores get equal decisions, and it is nobody's own."""
    distinct, counts = np.unique(scores, return_counts=True)
    if len(distinct) == 1:
        return float(distinct[0] + (places <= len(scores) / 2))
    above = len(scores) - np.cumsum(counts[:-1])
    nearest = int(np.abs(above - places).argmin())
    return float(distinct[nearest : nearest + 2].mean())
