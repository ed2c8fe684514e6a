"""Holds the model against what the table records, before anything is concluded from it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from auditor.analyses import score_mismatch
from auditor.arrays import Floats, reaches
from auditor.errors import InputError
from auditor.models.base import Attribution, Model, Prediction
from auditor.pipeline.open_inputs import Inputs
from auditor.scan.sample import Sample
from auditor.stats.basic import auc_of_scores

STANDARD_ERRORS_FOR_SURE = 3
FEWEST_TO_TELL = 20


def refuse_reversed(inputs: Inputs, model: Model, sample: Sample, scores: Floats) -> None:
    """A model of defaults has 1 for the bad class, although `repaid` has 1 for the good one."""
    roles, source = inputs.roles, inputs.config.model
    if source.favourable or source.better:
        return
    for role in filter(None, (roles.outcome, roles.decision, roles.score)):
        recorded = role.direction * role.values(sample.role_columns)
        known = ~np.isnan(recorded)
        if known.sum() < FEWEST_TO_TELL:
            continue
        is_good = recorded[known] > recorded[known].mean()
        area, error = auc_of_scores(is_good, model.description.direction * scores[known])
        if area - STANDARD_ERRORS_FOR_SURE * error > 0.5:
            return
        if area + STANDARD_ERRORS_FOR_SURE * error < 0.5:
            key = "favourable" if model.description.favourable else "better"
            raise InputError(
                f"{inputs.origin.at('model')}: read as `data` suggests, the model favours those "
                f"who do worst in column {role.column!r} (AUC {area:.2f}), so it probably "
                f"predicts the opposite. Say what is good for the person with `model.{key}`."
            )


def with_recorded_threshold(
    inputs: Inputs, model: Model, sample: Sample, scores: Floats
) -> "Thresholded | None":
    """Where the recorded score is the model's, its threshold is the rule to explain."""
    role = inputs.roles.score
    if role is None or role.threshold is None or inputs.config.model.threshold is not None:
        return None
    match = score_mismatch.compare(
        role.values(sample.role_columns), role.direction, scores, model.description
    )
    if match is None or match.missed > inputs.thresholds["score_mismatch"] * match.rows:
        return None
    return Thresholded(model, match.on_models_scale(role.threshold))


class Thresholded(Model):
    def __init__(self, model: Model, threshold: float) -> None:
        self._model, self._threshold = model, threshold
        self.inputs = model.inputs
        self.description = replace(model.description, rule="threshold", threshold=threshold)

    def predict(self, frame: pd.DataFrame) -> Prediction:
        return self.decide(self._model.predict(frame).score)

    def decide(self, scores: Floats) -> Prediction:
        return Prediction(scores, reaches(scores, self._threshold, self.description.direction))

    def exact_shap(self, frame: pd.DataFrame, background: pd.DataFrame) -> Attribution | None:
        return self._model.exact_shap(frame, background)
