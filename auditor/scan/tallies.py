"""Counts and sums over every row, which add up across partitions.

The first axis runs over an attribute's groups, and ends with the unknown. All but head counts are
weighted.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd

from auditor.arrays import Floats
from auditor.scan.groups import EVERYONE
from auditor.scan.segments import Axis
from auditor.stats.basic import divide
from auditor.stats.effective_size import PersonSums, at_effective_size

NO, YES, UNKNOWN = 0, 1, 2

Measure = Literal["base_rate", "tpr", "fpr", "precision", "accuracy", "score", "above", "residual"]


@dataclass(frozen=True)
class Decisions:
    """By group, perhaps by segment, and then NO or YES.

    Where there are no decisions, YES is a score above `ScoreScale.cut`.
    """

    heads: Floats
    weights: Floats
    design: PersonSums | None

    @property
    def people(self) -> Floats:
        return self.design.people if self.design else self.heads.sum(-1)

    @property
    def effective(self) -> Floats:
        return at_effective_size(self.weights, self.design)


@dataclass(frozen=True)
class ScoreTallies:
    """Of oriented scores."""

    scored: Floats
    """A head count."""
    histogram: Floats
    """By group, score bin and outcome."""
    sums: Floats
    """Weight, sum and sum of squares, of the score less `ScoreScale.centre`."""
    near_median: pd.DataFrame
    """Rows of `group`, `score` and `weight`. Scores far from the median are infinite."""
    residuals: Floats | None
    """Weight, then of observed less predicted: the sum, the sum of squares, and the sum of sizes
    or, for probabilities, the sum of squares that they lead one to expect."""
    actual_to_expected: PersonSums | None
    """For a numeric outcome."""


@dataclass(frozen=True)
class GroupTallies:
    heads: Floats
    """Rows by group, decision and outcome: NO, YES or UNKNOWN."""
    cells: Floats
    """The same, weighted."""
    decisions: Decisions
    recorded: Decisions
    """Of all rows that were read: YES for those that could be audited."""
    left_out: Floats
    """A head count of the rows that are in none of the other tallies, to keep them private."""
    segments: Mapping[Axis, Decisions]
    scores: ScoreTallies | None
    designs: Mapping[Measure, PersonSums]
    """Empty where rows are independent and of equal weight."""
    recorded_in: Mapping[Axis, Decisions] = field(default_factory=dict)
    """`recorded` by stratum and period, where some rows cannot be audited."""

    def effective(self, measure: Measure, sums: Floats) -> Floats:
        """Weighted sums that bear on a measure, at its effective sample size."""
        return at_effective_size(sums, self.designs.get(measure))

    def effective_ranks(self, histogram: Floats) -> Floats:
        """For an AUC, which has no design of its own: Kish's size, the cautious one."""
        if not (design := self.designs.get("base_rate")):
            return histogram
        return histogram * np.nan_to_num(divide(design.kish, design.bottom))[:, None, None]


@dataclass(frozen=True)
class Tallies:
    groups: Mapping[str, GroupTallies] = field(default_factory=dict)
    """By attribute; "" is everyone."""
    bins: Mapping[tuple[str, str], Floats] = field(default_factory=dict)
    """By single attribute and feature: group, bin, and target, NO or YES."""

    @property
    def everyone(self) -> GroupTallies:
        return self.groups[EVERYONE.name]

    @property
    def effective_share(self) -> float:
        """Kish's effective size over the rows: what scales `bins` for intervals and tests."""
        design = self.everyone.decisions.design
        return float(design.kish[0] / design.bottom[0]) if design else 1.0

    @property
    def median(self) -> float:
        """Of the oriented scores, exactly. Infinite if it lies outside the median's window."""
        if not (scores := self.everyone.scores) or scores.near_median.empty:
            return np.nan
        weights = scores.near_median.groupby("score")["weight"].sum()
        reached = weights.cumsum().to_numpy()
        middle = [np.searchsorted(reached, reached[-1] / 2, side) for side in ("left", "right")]
        low, high = weights.index.to_numpy()[middle].tolist()
        return (low + high) / 2 if np.isfinite([low, high]).all() else np.inf


Tally = TypeVar("Tally")


def added(first: Tally, second: Tally) -> Tally:
    """Two tallies of any of these kinds, entry by entry."""
    total: Any
    if first is None or second is None:
        total = second if first is None else first
    elif is_dataclass(first) and not isinstance(first, type):
        names = [each.name for each in fields(first)]
        total = replace(first, **{n: added(getattr(first, n), getattr(second, n)) for n in names})
    elif isinstance(first, Mapping) and isinstance(second, Mapping):
        total = {key: added(first.get(key), second.get(key)) for key in {**first, **second}}
    elif isinstance(first, pd.DataFrame) and isinstance(second, pd.DataFrame):
        total = pd.concat([first, second], ignore_index=True)
    else:
        total = np.add(np.asarray(first), np.asarray(second))
    return total
