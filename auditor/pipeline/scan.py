"""Runs the scan's passes over the prepared inputs."""

from functools import partial

import numpy as np

from auditor.arrays import Floats
from auditor.errors import InputError
from auditor.models.base import Prediction, Predictor
from auditor.pipeline.check_model import (
    refuse_misread,
    refuse_other_version,
    refuse_reversed,
    steadied,
    with_recorded_threshold,
)
from auditor.pipeline.open_inputs import Inputs
from auditor.scan.count import Mapper, count_rows
from auditor.scan.result import ScanResult
from auditor.scan.sample import draw_sample

UNIFORM_PEOPLE = 200_000
ROWS_A_TASK = 25_000


def scan_sample(inputs: Inputs, mapper: Mapper = map, size: int | None = None) -> ScanResult:
    roles, partitions = inputs.roles, inputs.dataset.partitions
    row_counts = count_rows(roles, partitions, inputs.table.locate, mapper)
    if not row_counts.audited:
        cause = (
            f"column {roles.required.column!r} is blank"
            if row_counts.read and roles.required
            else None
        )
        raise InputError(
            f"{inputs.table.name}: nobody to audit, as {cause or 'the count is 0'} in every row."
        )
    sample = draw_sample(
        roles, partitions, row_counts, inputs.config.seed, mapper, size or UNIFORM_PEOPLE
    )
    if inputs.model is None:
        return ScanResult(roles, partitions, mapper, row_counts, sample)
    predictor = Predictor(inputs.model, roles.features)
    prediction = _scored(predictor, sample.x, mapper)
    refuse_other_version(inputs, inputs.model, sample, prediction.score)
    refuse_misread(inputs, predictor, sample, prediction.score)
    if in_use := steadied(inputs, predictor, sample.x, prediction):
        predictor, prediction = Predictor(in_use, roles.features), in_use.decide(prediction.score)
    refuse_reversed(inputs, inputs.model, sample, prediction.score)
    if in_use := with_recorded_threshold(inputs, inputs.model, sample, prediction.score):
        predictor, prediction = Predictor(in_use, roles.features), in_use.decide(prediction.score)
    return ScanResult(roles, partitions, mapper, row_counts, sample, predictor, prediction)


def _scored(predictor: Predictor, x: Floats, mapper: Mapper) -> Prediction:
    """The first batch here, since a function's first answer settles what its answers mean."""
    first, *others = (x[start : start + ROWS_A_TASK] for start in range(0, len(x), ROWS_A_TASK))
    score = partial(_score_batch, predictor)
    return Prediction.joined([score(first), *mapper(score, others)])


def _score_batch(predictor: Predictor, batch: Floats) -> Prediction:
    # Laid out alike on every machine, since the layout moves the last digit of a sum.
    return predictor.predict(np.asfortranarray(batch))
