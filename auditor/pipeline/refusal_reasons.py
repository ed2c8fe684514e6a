"""Principal reasons for everyone who was refused, a batch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from auditor.analyses.attribution.one_decision import (
    MOST_REASONS,
    NO_REASON,
    Explainer,
)
from auditor.arrays import Bools, Floats, Ints
from auditor.models.base import CELLS_PER_CALL
from auditor.pipeline.case_rows import ROWS_WRITTEN_AT_ONCE, decided_rows
from auditor.pipeline.open_inputs import Inputs

# A pipeline may encode one feature as many columns, each of which gets a SHAP value.
ENCODED_WIDTH = 20


@dataclass(frozen=True)
class Refusals:
    positions: Ints
    scores: Floats
    model_approves: Bools
    """The refusal did not come from the model, which therefore has no reason for it."""
    reasons: Ints
    """Positions among the features, strongest first, then NO_REASON."""
    contributions: Floats
    """Of those reasons."""
    units: str | None
    """None if the batch has no reasons."""
    from_the_selected: Bools
    """Measured from the average of those whom the model selects."""


def refusals(inputs: Inputs, explainer: Explainer) -> Iterator[Refusals]:
    """In the table's order."""
    roles = inputs.roles
    step = min(ROWS_WRITTEN_AT_ONCE, CELLS_PER_CALL // (ENCODED_WIDTH * len(roles.features)))
    for part in decided_rows(inputs, explainer.predictor):
        refused = np.flatnonzero(part.selected == 0)
        for first in range(0, len(refused), step):
            rows = refused[first : first + step]
            yield _explained(explainer, part.positions[rows], roles.matrix(part.frame, rows))


def _explained(explainer: Explainer, positions: Ints, x: Floats) -> Refusals:
    prediction = explainer.predictor.predict(x)
    approves = explainer.approves(prediction)
    reasons = np.full((len(x), min(MOST_REASONS, x.shape[1])), NO_REASON)
    contributions, units = np.zeros(reasons.shape), None
    from_the_selected = np.zeros(len(x), bool)
    if (own := ~approves).any():
        found, errors = explainer.explain(x[own], prediction.score[own])
        reasons[own], values, from_the_selected[own] = explainer.against(found.values, errors)
        contributions[own], units = np.take_along_axis(values, reasons[own], axis=1), found.units
    return Refusals(
        positions, prediction.score, approves, reasons, contributions, units, from_the_selected
    )
