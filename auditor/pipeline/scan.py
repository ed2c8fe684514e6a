"""Runs the scan's passes over the prepared inputs."""

from auditor.errors import InputError
from auditor.models.base import Predictor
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
    prediction = predictor.predict(sample.x)
    refuse_other_version(inputs, inputs.model, sample, prediction.score)
    refuse_misread(inputs, predictor, sample, prediction.score)
    if in_use := steadied(inputs, predictor, sample.x, prediction):
        predictor, prediction = Predictor(in_use, roles.features), in_use.decide(prediction.score)
    refuse_reversed(inputs, inputs.model, sample, prediction.score)
    if in_use := with_recorded_threshold(inputs, inputs.model, sample, prediction.score):
        predictor, prediction = Predictor(in_use, roles.features), in_use.decide(prediction.score)
    return ScanResult(roles, partitions, mapper, row_counts, sample, predictor, prediction)
