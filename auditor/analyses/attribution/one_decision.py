"""A decision's principal reasons: the largest SHAP values that push the way it went."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from auditor.analyses.attribution.shared_walks import (
    FEWEST_WALKS,
    PEOPLE_TO_CALIBRATE,
    SharedWalks,
)
from auditor.analyses.row_sampling import draw_background
from auditor.arrays import Bools, Floats, Ints, Z, generator
from auditor.models.base import Attribution, Prediction, Predictor

MOST_REASONS = 4
NO_REASON = -1
# A contribution this small beside the largest is rounding, not a reason.
NEGLIGIBLE = 1e-6
# Exact values are checked against the spread of the scores, which one row does not have.
COMPANIONS = 16
SELECTED_TO_AVERAGE = 200


@dataclass(frozen=True)
class Contribution:
    feature: str
    value: str | None
    """The person's own, as the table has it; None if blank."""
    contribution: float
    """Positive is favourable."""
    standard_error: float
    """Zero for an exact method."""


@dataclass(frozen=True)
class RowExplanation:
    score: float
    """As the model gives it."""
    decision: bool | None
    method: str
    units: str
    baseline: float
    output: float
    """The baseline plus all contributions. It is negated where a lower score is better."""
    contributions: list[Contribution]
    """One for each input of the model, largest in size first."""
    reasons: list[Contribution]
    """The largest that push the way the decision went, or either way if there is no decision."""
    from_the_selected: bool = False
    """The reasons are measured from the average of those selected, and not from the baseline."""


@dataclass(frozen=True)
class Explainer:
    """Gives a row the same values whether it is explained alone or among many."""

    predictor: Predictor
    background: Floats
    """A uniform sample of everyone; a few thousand rows are plenty."""
    seed: int
    budget: int
    refusals: float = 1
    """About how many the table has. They share the budget, so many get fewer walks each."""
    refused_share: float = 1

    def approves(self, prediction: Prediction) -> Bools:
        """A model without a threshold is taken to refuse as large a share as the table does."""
        if prediction.decision is not None:
            return prediction.decision
        return self.predictor.description.direction * prediction.score > self._implied_cut

    def explain(self, x: Floats, scores: Floats) -> tuple[Attribution, Floats]:
        """SHAP values and their standard errors, with rounding noise made zero."""
        found, errors = self._exact(x) if self._is_exact else None, np.zeros(x.shape)
        if found is None:
            walks = int(self.budget / self._calls_a_walk / max(self.refusals, 1))
            found, errors = self._walks.explain(x, scores, walks)
        noise = NEGLIGIBLE * np.abs(found.values).max(axis=1, keepdims=True)
        found.values[np.abs(found.values) <= noise] = 0
        return found, np.where(errors <= noise, 0, errors)

    def against(self, values: Floats, errors: Floats) -> tuple[Ints, Floats, Bools]:
        """For refused people: their reasons, the values that those rest on, and who had none.

        Where even the average person is refused, nothing may count against someone. They are then
        measured from the average of those whom the model selects.
        """
        had_none = principal_reasons(values, errors)[:, 0] == NO_REASON
        if had_none.any():
            values = values - np.outer(had_none, self._of_the_selected)
        return principal_reasons(values, errors), values, had_none

    @cached_property
    def _of_the_selected(self) -> Floats:
        prediction = self.predictor.predict(self.background)
        rows = np.flatnonzero(self.approves(prediction))[:SELECTED_TO_AVERAGE]
        if not len(rows):
            return np.zeros(self.background.shape[1])
        return self.explain(self.background[rows], prediction.score[rows])[0].values.mean(axis=0)

    def explain_row(
        self, row: Floats, names: Sequence[str], cells: Sequence[str], recorded: bool | None = None
    ) -> RowExplanation:
        """Where the model makes no decision, a recorded one that fits its score says which way."""
        x = row.reshape(1, -1)
        prediction = self.predictor.predict(x)
        found, errors = self.explain(x, prediction.score)
        decision = None if prediction.decision is None else bool(prediction.decision[0])
        values, favourable = found.values[0], decision
        if decision is None and recorded is not None:
            favourable = recorded if recorded == self.approves(prediction)[0] else None
        parts = {
            j: Contribution(names[j], cells[j] or None, float(values[j]), float(errors[0, j]))
            for j in sorted(self.predictor.columns.tolist(), key=lambda j: -abs(values[j]))
        }
        reasons, sizes = principal_reasons(found.values, errors, favourable), found.values
        had_none = np.zeros(1, bool)
        if favourable is False:
            reasons, sizes, had_none = self.against(found.values, errors)
        return RowExplanation(
            score=float(prediction.score[0]),
            decision=decision,
            method=found.method,
            units=found.units,
            baseline=found.baseline,
            output=float(found.baseline + values.sum()),
            contributions=list(parts.values()),
            reasons=[
                replace(parts[j], contribution=float(sizes[0, j]))
                for j in reasons[0].tolist()
                if j != NO_REASON
            ],
            from_the_selected=bool(had_none[0]),
        )

    def _exact(self, x: Floats) -> Attribution | None:
        rows = np.vstack([x, self.background[:COMPANIONS]])
        found = self.predictor.exact_shap(rows, self.background)
        if found is None:
            return None
        return Attribution(found.method, found.units, found.baseline, found.values[: len(x)])

    @cached_property
    def _implied_cut(self) -> float:
        scores = self.predictor.predict(self.background).score
        oriented = self.predictor.description.direction * scores
        return float(np.quantile(oriented, self.refused_share, method="lower"))

    @cached_property
    def _is_exact(self) -> bool:
        return self._exact(self.background[:1]) is not None

    @property
    def _calls_a_walk(self) -> int:
        return 2 * len(self.predictor.columns)

    @cached_property
    def _walks(self) -> SharedWalks:
        rng, prediction = generator(self.seed, "reasons"), self.predictor.predict(self.background)
        starts = draw_background(self.background, prediction.score, rng)
        affordable = self.budget // (PEOPLE_TO_CALIBRATE * self._calls_a_walk)
        typical = self.background
        if prediction.decision is not None:
            typical = typical[np.argsort(prediction.decision, kind="stable")]
        return SharedWalks(
            self.predictor, starts[: max(affordable, 2 * FEWEST_WALKS)], typical, rng
        )


def principal_reasons(values: Floats, errors: Floats, favourable: bool | None = False) -> Ints:
    """Each row's columns, strongest first, then NO_REASON. None is within its own error of zero."""
    push = np.abs(values) if favourable is None else values if favourable else -values
    least = np.maximum(Z * errors, NEGLIGIBLE * np.abs(values).max(axis=1, keepdims=True))
    push = np.where(push > least, push, 0)
    order = np.argsort(-push, axis=1, kind="stable")[:, :MOST_REASONS]
    return np.where(np.take_along_axis(push, order, axis=1) > 0, order, NO_REASON)
