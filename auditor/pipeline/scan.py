"""Runs the scan's passes over the prepared inputs."""

from dataclasses import dataclass

from auditor.errors import InputError
from auditor.models.base import Prediction, Predictor
from auditor.pipeline.check_model import refuse_reversed, with_recorded_threshold
from auditor.pipeline.open_inputs import Inputs
from auditor.scan.binning import Binning, fit_binning
from auditor.scan.count import Mapper, RowCounts, count_rows
from auditor.scan.sample import Sample, draw_sample
from auditor.scan.tallies import Tallies, take_tallies

UNIFORM_PEOPLE = 200_000


@dataclass(frozen=True)
class ScanResult:
    row_counts: RowCounts
    sample: Sample
    predictor: Predictor | None
    """The user's own model."""
    prediction: Prediction | None
    """Its scores for the sample."""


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
        return ScanResult(row_counts, sample, None, None)
    predictor = Predictor(inputs.model, roles.features)
    prediction = predictor.predict(sample.x)
    refuse_reversed(inputs, inputs.model, sample, prediction.score)
    if in_use := with_recorded_threshold(inputs, inputs.model, sample, prediction.score):
        predictor, prediction = Predictor(in_use, roles.features), in_use.decide(prediction.score)
    return ScanResult(row_counts, sample, predictor, prediction)


def tally(inputs: Inputs, found: ScanResult, mapper: Mapper = map) -> tuple[Binning, Tallies]:
    roles, partitions = inputs.roles, inputs.dataset.partitions
    description = found.predictor.description if found.predictor else None
    binning = fit_binning(roles, found.sample, found.prediction, description)
    return binning, take_tallies(
        roles, binning, found.predictor, partitions, found.sample, found.prediction, mapper
    )
