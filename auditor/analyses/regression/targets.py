"""What is regressed: a refusal, or a score or a price."""

import numpy as np
import pandas as pd

from auditor.analyses.context import Context
from auditor.arrays import Floats
from auditor.models.base import Prediction
from auditor.scan.binning import oriented_scores
from auditor.scan.roles import ColumnRoles

REFUSED, SCORE = "refused", "score"


def results(
    roles: ColumnRoles, frame: pd.DataFrame, prediction: Prediction | None
) -> dict[str, Floats]:
    """NaN where there is none. The score is as recorded, or as the model gives it."""
    selected, scores = (
        roles.selected(frame, prediction),
        oriented_scores(roles, frame, prediction, 1),
    )
    none = np.full(len(frame), np.nan)
    return {
        REFUSED: none if selected is None else 1 - selected,
        SCORE: none if scores is None else scores,
    }


def score_is_a_price(context: Context) -> bool:
    """A price is the result, and not what a decision rests on: it has a unit, there are no
    decisions, or most of the refused have none."""
    roles, settings, frame = (
        context.roles,
        context.config.data.score,
        context.scan.sample.role_columns,
    )
    if roles.basis == "score_median" or (settings and (settings.unit or settings.tolerance)):
        return True
    if not (roles.score and roles.decision):
        return False
    of_refused = roles.score.values(frame)[roles.decision.values(frame) == 0]
    return bool(2 * np.isnan(of_refused).sum() > len(of_refused))
