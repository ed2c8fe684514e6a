"""Changed versions of a model, tried on one part of the sample."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from auditor.analyses.inputs import Group, ModelData
from auditor.analyses.row_sampling import rows_in
from auditor.arrays import Floats, Ints
from auditor.stats.basic import auc_of_scores, divide

# Of each outcome and of each decision, for accuracy and AUC to be measured.
FEWEST_OF_EACH = 5


@dataclass(frozen=True)
class Candidate:
    change: Literal["current", "threshold", "neutralise"]
    columns: tuple[int, ...] = ()
    cut: float | None = None
    """On the score with the favourable side positive."""


CURRENT = Candidate("current")


@dataclass(frozen=True)
class Trial:
    """One candidate on one split."""

    selected: Floats
    """For each row 1 or 0, or its chance where people tied at the cut-off are drawn by lot."""
    selection_rate: float
    by_lot: float
    agreement: float
    accuracy: float | None
    auc: float | None


def neutral_value(data: ModelData, column: int) -> float:
    """The median, or a label's commonest level; missing where most values are."""
    x = data.x[data.everyone, column]
    known = x[~np.isnan(x)]
    if 2 * len(known) < len(x):
        return np.nan
    if data.features[column].levels is None:
        return float(np.quantile(known, 0.5, method="lower"))
    return float(np.bincount(known.astype(np.int64)).argmax())


def yes_or_no_outcome(data: ModelData) -> Floats | None:
    """The outcome, a number being split at its median and turned the way the model scores it."""
    outcome = data.outcome
    if outcome is None or not data.outcome_is_numeric or np.isnan(outcome).all():
        return outcome
    known = ~np.isnan(outcome)
    middle = np.quantile(outcome[known], 0.5, method="lower")
    above = outcome > middle if (outcome > middle).any() else outcome == middle
    scores = data.predictor.description.direction * data.prediction.score
    higher_is_better = auc_of_scores(above[known], scores[known])[0] >= 0.5
    return np.where(known, above == higher_is_better, np.nan)


class Split:
    """Rows of everyone and of each group. Each candidate is scored only once."""

    def __init__(
        self,
        data: ModelData,
        everyone: Ints,
        members: Mapping[tuple[str, str], Ints],
        outcome: Floats | None,
    ) -> None:
        assert data.prediction.decision is not None
        self._data = data
        self.rows = rows_in([everyone, *members.values()])
        self._everyone = np.searchsorted(self.rows, everyone)
        self._members = {name: np.searchsorted(self.rows, rows) for name, rows in members.items()}
        self._direction = data.predictor.description.direction
        self._scores = self._direction * data.prediction.score[self.rows]
        self._today = data.prediction.decision[self.rows].astype(float)
        self._outcome = np.full(len(everyone), np.nan) if outcome is None else outcome[everyone]
        self._trials: dict[Candidate, Trial] = {}
        known = ~np.isnan(self._outcome)
        sides = self._outcome[known], self._today[self._everyone][known]
        # Where only the approved have an outcome, accuracy says nothing of who else might be.
        self.has_outcomes = all(
            min(side.sum(), len(side) - side.sum()) >= FEWEST_OF_EACH for side in sides
        )

    def size(self, group: Group | None = None) -> int:
        return len(self._members[group.key] if group else self.rows)

    @property
    def candidates_tried(self) -> int:
        return len(self._trials.keys() - {CURRENT})

    def trial(self, candidate: Candidate) -> Trial:
        if candidate not in self._trials:
            self._trials[candidate] = self._run(candidate)
        return self._trials[candidate]

    def _run(self, candidate: Candidate) -> Trial:
        scores, selected = self._scores, self._today
        today = self._today[self._everyone]
        if candidate.cut is not None:
            selected = (scores >= candidate.cut).astype(float)
        elif candidate.columns:
            x = self._data.x[self.rows]
            x[:, candidate.columns] = [neutral_value(self._data, j) for j in candidate.columns]
            scores = self._direction * self._data.predictor.predict(x).score
            selected = _select(scores, scores[self._everyone], int(today.sum()))
        chosen = selected[self._everyone]
        accuracy = auc = None
        if self.has_outcomes:
            known = ~np.isnan(self._outcome)
            auc = auc_of_scores(self._outcome[known], scores[self._everyone][known])[0]
            if not self._data.outcome_is_numeric:
                accuracy = float(1 - np.abs(chosen - self._outcome)[known].mean())
        by_lot = float(((chosen > 0) & (chosen < 1)).mean())
        agreement = float(1 - np.abs(chosen - today).mean())
        return Trial(selected, float(chosen.mean()), by_lot, agreement, accuracy, auc)

    def selected(self, candidate: Candidate, group: Group) -> Floats:
        return self.trial(candidate).selected[self._members[group.key]]

    def ratio(self, candidate: Candidate, group: Group, reference: Group) -> float:
        own, other = (self.selected(candidate, side).mean() for side in (group, reference))
        return float(divide(own, other))

    def change_in_ratio(
        self, candidate: Candidate, group: Group, reference: Group
    ) -> tuple[float, float]:
        """With its standard error, which is small because the same people are decided twice."""
        before, after = (self.ratio(v, group, reference) for v in (CURRENT, candidate))
        rate_before, rate_after = (self.selected(v, reference).mean() for v in (CURRENT, candidate))
        if not rate_before or not rate_after:
            return np.nan, np.nan
        variance = 0.0
        for side, old, new in ((group, 1, 1), (reference, before, after)):
            pull = new * self.selected(candidate, side) / rate_after
            pull -= old * self.selected(CURRENT, side) / rate_before
            variance += pull.var(ddof=1) / len(pull)
        return after - before, float(np.sqrt(variance))


def _select(scores: Floats, of_everyone: Floats, places: int) -> Floats:
    """Gives `places` of everyone's places to the best scores, sharing the last among any tied."""
    if not places:
        return np.zeros(len(scores))
    cut = np.sort(of_everyone)[-places]
    chance = (places - (of_everyone > cut).sum()) / (of_everyone == cut).sum()
    return np.where(scores == cut, chance, scores > cut)
