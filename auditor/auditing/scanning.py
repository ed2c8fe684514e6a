"""Runs the scan's passes over the prepared inputs."""

from dataclasses import dataclass

from auditor.auditing.prepare import Inputs
from auditor.auditing.reconciling import refuse_reversed, with_recorded_threshold
from auditor.errors import InputError
from auditor.inputs.models.interface import Prediction, Predictor
from auditor.scan.census import Census, Mapper, take_census
from auditor.scan.rulers import Rulers, fit_rulers
from auditor.scan.sample import Sample, draw_sample
from auditor.scan.tallies import Tallies, take_tallies

UNIFORM_PEOPLE = 200_000


@dataclass(frozen=True)
class Survey:
    census: Census
    sample: Sample
    predictor: Predictor | None
    """The user's own model."""
    prediction: Prediction | None
    """Its scores for the sample."""


def survey(inputs: Inputs, mapper: Mapper = map, size: int | None = None) -> Survey:
    layout, partitions = inputs.layout, inputs.dataset.partitions
    census = take_census(layout, partitions, inputs.table.locate, mapper)
    if not census.audited:
        cause = (
            f"column {layout.required.column!r} is blank"
            if census.read and layout.required
            else None
        )
        raise InputError(
            f"{inputs.table.name}: nobody to audit, as {cause or 'the count is 0'} in every row."
        )
    sample = draw_sample(
        layout, partitions, census, inputs.config.seed, mapper, size or UNIFORM_PEOPLE
    )
    if inputs.model is None:
        return Survey(census, sample, None, None)
    predictor = Predictor(inputs.model, layout.features)
    prediction = predictor.predict(sample.x)
    refuse_reversed(inputs, inputs.model, sample, prediction.score)
    if in_use := with_recorded_threshold(inputs, inputs.model, sample, prediction.score):
        predictor, prediction = Predictor(in_use, layout.features), in_use.decide(prediction.score)
    return Survey(census, sample, predictor, prediction)


def tally(inputs: Inputs, found: Survey, mapper: Mapper = map) -> tuple[Rulers, Tallies]:
    layout, partitions = inputs.layout, inputs.dataset.partitions
    description = found.predictor.description if found.predictor else None
    rulers = fit_rulers(layout, found.sample, found.prediction, description)
    return rulers, take_tallies(
        layout, rulers, found.predictor, partitions, found.sample, found.prediction, mapper
    )
