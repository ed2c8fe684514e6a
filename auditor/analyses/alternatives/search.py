"""Which changes to a model are tried, on which rows, and which of them looks best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from auditor.analyses.alternatives.candidates import CURRENT, Candidate, Split, yes_or_no_outcome
from auditor.analyses.budget import ALTERNATIVES_SHARE
from auditor.analyses.inputs import FEWEST_TO_EXPLAIN, Group, ModelData
from auditor.analyses.row_sampling import leading_rows
from auditor.arrays import Floats, generator
from auditor.schema.alternatives import Limits
from auditor.schema.attribution import Gap
from auditor.stats.ranks import decimals_for

MOST_FEATURES = 5
ROWS_TO_CHOOSE = 3_000
ROWS_TO_REPORT = 6_000
THRESHOLDS_EACH_WAY = 5
# What one more neutralised feature has to add to the impact ratio to be worth it.
WORTH_A_FEATURE = 0.02


LIMITS = Limits()


@dataclass(frozen=True, eq=False)
class RaisedGroup:
    group: Group
    reference: Group

    @property
    def names(self) -> tuple[str, str, str]:
        return self.group.attribute, self.group.name, self.reference.name

    def can_be_tried_on(self, part: Split) -> bool:
        return min(part.size(self.group), part.size(self.reference)) >= FEWEST_TO_EXPLAIN

    def parity(self, part: Split, candidate: Candidate) -> float:
        """The lower rate over the higher, so that overshooting does not count as a gain."""
        rates = [part.selected(candidate, side).mean() for side in (self.group, self.reference)]
        return float(min(rates) / max(rates)) if max(rates) else 0.0


def shortlist(data: ModelData, gaps: Sequence[Gap], targets: Sequence[RaisedGroup]) -> list[int]:
    """The columns that hold some flagged group back the most, beyond doubt or as its worst."""
    by_group = {(gap.attribute, gap.group): gap for gap in gaps}
    against = np.zeros(len(data.features))
    for target in targets:
        credit, reach = np.zeros((2, len(data.features)))
        for side, sign in ((target.group, -1), (target.reference, 1)):
            if (gap := by_group.get(side.key)) and gap.by_feature:
                credit += [sign * gap.by_feature[feature.name] for feature in data.features]
                widths = [np.ptp(gap.intervals[feature.name]) for feature in data.features]
                reach = np.hypot(reach, np.array(widths) / 2)
        against += np.where((credit > reach) | (credit == credit.max()), credit.clip(0), 0)
    return [int(j) for j in np.argsort(-against, kind="stable")[:MOST_FEATURES] if against[j]]


def split(data: ModelData, features: int) -> tuple[Split, Split] | None:
    """Rows to choose on and other rows to report on; None if the budget is too small."""
    to_choose = generator(data.seed, "alternatives").permutation(len(data.x)) % 2 == 0
    groups = data.groups
    outcome = yes_or_no_outcome(data)
    # Choosing scores each feature, then each with the best so far; reporting, only the steps taken.
    passes = features * (features + 1) // 2, 2 * features - 1
    parts = []
    for half, size, times in zip(
        (to_choose, ~to_choose), (ROWS_TO_CHOOSE, ROWS_TO_REPORT), passes, strict=True
    ):
        each = min(size // 3, 4 * size // len(groups))
        wanted = [(data.everyone, size), *((group.rows, each) for group in groups)]
        allowed = int(ALTERNATIVES_SHARE * data.budget / 2 / max(times, 1))
        chosen = leading_rows([(r[half[r]], n) for r, n in wanted], FEWEST_TO_EXPLAIN, allowed)
        if chosen is None:
            return None
        members = {group.key: rows for group, rows in zip(groups, chosen[1:], strict=True)}
        parts.append(Split(data, chosen[0], members, outcome))
    parts[0].has_outcomes = parts[1].has_outcomes = all(part.has_outcomes for part in parts)
    return parts[0], parts[1]


def costs_little(part: Split, candidate: Candidate) -> bool:
    now, then = part.trial(CURRENT), part.trial(candidate)
    if now.auc is None or then.auc is None:
        return then.agreement >= LIMITS.agreement
    lost_accuracy = (now.accuracy or 0) - (then.accuracy or 0)
    return now.auc - then.auc <= LIMITS.auc and lost_accuracy <= LIMITS.accuracy


def candidates_to_report(
    data: ModelData,
    choosing: Split,
    reporting: Split,
    targets: Sequence[RaisedGroup],
    columns: Sequence[int],
) -> list[Candidate]:
    """The current model, the best threshold, each feature alone, and the greedy combinations."""

    def parities(candidate: Candidate) -> Floats:
        return np.array([target.parity(choosing, candidate) for target in targets])

    def best_after(before: Candidate, options: Sequence[Candidate]) -> Candidate:
        """The one that narrows the gaps the most, from the cheap ones if any of them helps."""
        worthwhile = parities(before).mean() + WORTH_A_FEATURE / len(targets)
        cheap = [
            v for v in options if parities(v).mean() >= worthwhile and costs_little(choosing, v)
        ]
        return max(cheap or options, key=lambda candidate: parities(candidate).mean())

    thresholds = [
        candidate
        for candidate in _thresholds(data)
        if all(_keeps_the_rate(part, candidate) for part in (choosing, reporting))
    ]
    candidates = [CURRENT, *([best_after(CURRENT, thresholds)] if thresholds else [])]
    candidates += [Candidate("neutralise", (column,)) for column in columns]
    # The search runs to the end, since of two proxies for each other neither matters alone.
    step, reached = CURRENT, parities(CURRENT)
    while left := [column for column in columns if column not in step.columns]:
        step = best_after(
            step, [Candidate("neutralise", (*step.columns, column)) for column in left]
        )
        if len(step.columns) > 1 and (parities(step) >= reached + WORTH_A_FEATURE).any():
            candidates.append(step)
        reached = np.maximum(reached, parities(step))
    return candidates


def _thresholds(data: ModelData) -> list[Candidate]:
    assert data.prediction.decision is not None
    scores = data.predictor.description.direction * data.prediction.score[data.everyone]
    steps = np.arange(1, THRESHOLDS_EACH_WAY + 1) * LIMITS.selection_rate / THRESHOLDS_EACH_WAY
    refused = 1 - data.prediction.decision[data.everyone].mean() + np.append(-steps, steps)
    cuts = np.quantile(scores, refused[(refused > 0) & (refused < 1)], method="higher")
    # Rounded down, so that it is nobody's exact score and still takes in those tied at it.
    scale = 10.0 ** decimals_for((scores.std() or 1) / 100)
    return [Candidate("threshold", cut=float(c)) for c in np.unique(np.floor(cuts * scale) / scale)]


def _keeps_the_rate(part: Split, candidate: Candidate) -> bool:
    now, then = (part.trial(v).selection_rate for v in (CURRENT, candidate))
    return 0 < abs(then - now) <= LIMITS.selection_rate and 0 < then < 1


def best_for(part: Split, target: RaisedGroup, candidates: Sequence[Candidate]) -> Candidate | None:
    """The change that narrows this gap the most, fewer features being preferred."""
    least = target.parity(part, CURRENT) + LIMITS.improvement
    return max(
        (v for v in candidates if target.parity(part, v) >= least),
        key=lambda v: target.parity(part, v) - WORTH_A_FEATURE * len(v.columns),
        default=None,
    )
