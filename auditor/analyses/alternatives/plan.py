"""Which rows train the candidates, which choose among them, and which give the figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from auditor.analyses.alternatives.rows import Pair, SearchRows
from auditor.arrays import Ints


@dataclass(frozen=True)
class Depth:
    is_full: bool
    cells: int
    """Rows times features that a histogram booster may be trained on."""
    rows_to_choose: int
    rows_to_report: int
    trees: int
    """Of the reference learner and of the penalty."""
    cross_fit_under: float
    """With more rows than this, holding some out is quicker and loses little."""
    most_groups: int
    """That features are shortlisted for, and that a penalty is set for."""


QUICK = Depth(False, 320_000, 10_000, 10_000, 30, 1_000, 3)
FULL = Depth(True, 6_000_000, 100_000, 200_000, 100, np.inf, 8)
FEWEST_TO_TRAIN = 500
MOST_TO_TRAIN = 100_000
SHARE_TO_CHOOSE = 1 / 3


@dataclass(frozen=True)
class Plan:
    fitting: SearchRows
    choosing: SearchRows
    """With cross-fitting, the same as `fitting`."""
    reporting: SearchRows
    fold: Ints | None = None
    """For cross-fitting: each row is scored by a model that was trained without its fold."""

    @property
    def folds(self) -> int:
        return 0 if self.fold is None else int(self.fold.max()) + 1

    def can_compare(self, pair: Pair) -> bool:
        return self.choosing.can_compare(pair) and self.reporting.can_compare(pair)


def plan_rows(
    audited: SearchRows,
    training: SearchRows | None,
    pairs: Sequence[Pair],
    depth: Depth,
    most_to_train: int,
    seed: int,
) -> Plan:
    """The figures come from audited rows that nothing was trained or chosen on: all of them if
    there is a training table that tells the groups apart, and otherwise half."""
    most_to_train = int(np.clip(most_to_train, FEWEST_TO_TRAIN, MOST_TO_TRAIN))
    is_reported = audited.lots(seed, "alternatives: report") < 0.5
    if training and all(map(training.can_compare, pairs)):
        development, reporting = training, audited.first(depth.rows_to_report)
    else:
        reporting = audited.part(is_reported, depth.rows_to_report)
        if training:
            choosing = audited.part(~is_reported, depth.rows_to_choose)
            return Plan(training.first(most_to_train), choosing, reporting)
        development = audited.part(~is_reported, most_to_train + depth.rows_to_choose)

    size = len(development.everyone)
    if size >= depth.cross_fit_under:
        share = min(depth.rows_to_choose / size, max(SHARE_TO_CHOOSE, 1 - most_to_train / size))
        is_held = development.lots(seed, "alternatives: choose") < share
        fitting = development.part(~is_held, most_to_train, a_group=0)
        held_out = Plan(fitting, development.part(is_held, depth.rows_to_choose), reporting)
        # A small group needs every row that it has.
        if all(held_out.can_compare(p) for p in pairs if development.can_compare(p)):
            return held_out
    fitting = development.first(most_to_train)
    folds = 2 if not depth.is_full or size >= 10_000 else 3 if size >= 2_000 else 5
    fold = (fitting.lots(seed, "alternatives: folds") * folds).astype(np.int64)
    return Plan(fitting, fitting, reporting, fold)
