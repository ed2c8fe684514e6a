"""Holds the model against what the table records, before anything is concluded from it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from auditor.analyses import score_mismatch
from auditor.arrays import Floats, reaches
from auditor.errors import InputError
from auditor.models.base import Attribution, Model, Prediction, Predictor, differ, scores_differ
from auditor.models.load import other_version
from auditor.pipeline.open_inputs import Inputs
from auditor.scan.sample import Sample
from auditor.stats.basic import auc_of_scores

STANDARD_ERRORS_FOR_SURE = 3
FEWEST_TO_TELL = 20
FEWEST_TO_CONFIRM = 100
ROWS_TRIED_AGAIN = 1_000
ROWS_TO_CHECK_THE_READING = 4_000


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


def steadied(
    inputs: Inputs, predictor: Predictor, x: Floats, prediction: Prediction
) -> "Thresholded | None":
    """Refuses a model whose answer for a row is not fixed by that row.

    One that draws its decisions at random from steady probabilities is judged on those.
    """
    rows = np.arange(min(len(x), ROWS_TRIED_AGAIN))
    first, again = (predictor.predict(x[rows]) for _ in range(2))
    where, description = inputs.origin.at("model"), predictor.description
    draws_lots = differ(first, again).any()
    if scores_differ(first.score, again.score).any() or (
        draws_lots and description.units != "probability"
    ):
        raise InputError(
            f"{where}: the model answers differently on a second call with the same rows, so no "
            "difference between people can be told from chance. Remove its randomness, or have "
            "it return the probabilities that it draws from."
        )
    # Other company, in another order. A batch of the best or worst moves any mean or rank most.
    ranked = np.argsort(prediction.score[rows], kind="stable")
    few = max(2, len(rows) // 20)
    # Rows with blanks go along, since a blank is often filled with the batch's mean.
    gaps = np.isnan(x)
    with_blanks = gaps.argmax(axis=0)[gaps.any(axis=0)]
    for batch in (rows, np.r_[ranked[:few], with_blanks], np.r_[ranked[::-1][:few], with_blanks]):
        found = predictor.try_predict(x[batch]) if batch is not rows else first
        if found is None:
            continue
        scores, decisions = prediction.score.copy(), prediction.decision
        scores[batch] = found.score
        # On the very cut-off, the last digit of the arithmetic decides.
        is_steady = found.score == prediction.score[batch]
        if scores_differ(prediction.score, scores).any() or (
            decisions is not None
            and not draws_lots
            and (is_steady & (decisions[batch] != found.decision)).any()
        ):
            raise InputError(
                f"{where}: the model's answer for a row depends on the other rows in the batch, as "
                "with a rank, a mean or category codes taken from them. Fix those at their values "
                "in use, or audit the recorded score or decision without the model."
            )
    if not draws_lots:
        return None
    steady = Thresholded(predictor.model, description.threshold or 0.5)
    steady.draws_lots = True
    return steady


def refuse_other_version(inputs: Inputs, model: Model, sample: Sample, scores: Floats) -> None:
    """A file from another version of scikit-learn may load, and silently score otherwise."""
    saved_with = model.description.saved_with_version
    if saved_with and not _is_confirmed(inputs, model, sample, scores):
        raise InputError(
            f"{inputs.origin.at('model')}: {other_version(saved_with)} The recorded scores do not "
            "confirm it: they differ, or are too few."
        )


def refuse_misread(inputs: Inputs, predictor: Predictor, sample: Sample, scores: Floats) -> None:
    """Recorded scores that the model reproduces outweigh any sign of a wrong reading."""
    if not _is_confirmed(inputs, predictor.model, sample, scores):
        some = sample.everyone[:ROWS_TO_CHECK_THE_READING]
        predictor.model.check_reading(predictor.frame(sample.x[some]))


def _is_confirmed(inputs: Inputs, model: Model, sample: Sample, scores: Floats) -> bool:
    """A handful of recorded scores would miss a fault that touches some of the rows."""
    match = _confirming_match(inputs, model, sample, scores)
    return match is not None and match.rows >= min(FEWEST_TO_CONFIRM, len(scores) / 2)


def _confirming_match(
    inputs: Inputs, model: Model, sample: Sample, scores: Floats
) -> score_mismatch.Match | None:
    role = inputs.roles.score
    if role is None:
        return None
    match = score_mismatch.compare(
        role.values(sample.role_columns), role.direction, scores, model.description
    )
    most_missed = inputs.thresholds["score_mismatch"]
    return match if match and match.missed <= most_missed * match.rows else None


def with_recorded_threshold(
    inputs: Inputs, model: Model, sample: Sample, scores: Floats
) -> "Thresholded | None":
    """Where the recorded score is the model's, its threshold is the rule to explain."""
    role = inputs.roles.score
    if role is None or role.threshold is None or inputs.config.model.threshold is not None:
        return None
    match = _confirming_match(inputs, model, sample, scores)
    return Thresholded(model, match.on_models_scale(role.threshold)) if match else None


class Thresholded(Model):
    def __init__(self, model: Model, threshold: float) -> None:
        self._model, self._threshold = model, threshold
        self.inputs, self.estimator = model.inputs, model.estimator
        self.description = replace(model.description, rule="threshold", threshold=threshold)

    def predict(self, frame: pd.DataFrame) -> Prediction:
        return self.decide(self._model.predict(frame).score)

    def decide(self, scores: Floats) -> Prediction:
        return Prediction(scores, reaches(scores, self._threshold, self.description.direction))

    def exact_shap(self, frame: pd.DataFrame, background: pd.DataFrame) -> Attribution | None:
        return self._model.exact_shap(frame, background)
