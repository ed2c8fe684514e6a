"""One person's decision and its principal reasons."""

from typing import Any

from auditor.analyses.attribution.one_decision import explain_row
from auditor.errors import InputError
from auditor.pipeline.open_inputs import Inputs
from auditor.pipeline.scan import scan_sample
from auditor.schema.base import plain

BACKGROUND_PEOPLE = 5_000


def explain_one(inputs: Inputs, row: int) -> dict[str, Any]:
    """`row` counts the file's own data rows from 1, whichever of them are audited."""
    dataset, roles, config = inputs.dataset, inputs.roles, inputs.config
    if inputs.model is None:
        raise InputError(
            f"{inputs.origin.at('model')}: the reasons for one person's decision need the real "
            "model. A stand-in's reasons would not be the ones that were used."
        )
    selection = inputs.table.selection
    if not 1 <= row <= (rows := dataset.rows + selection.rows_left_out):
        raise InputError(f"--row: {inputs.table.name} has rows 1 to {rows:,}, not {row:,}.")
    if (position := selection.source.position(row - 1)) is None:
        raise InputError(f"--row: `data.where` leaves out row {row:,} of {inputs.table.name}.")
    partition = next(part for part in reversed(dataset.partitions) if part.first_row <= position)
    frame = partition.read(roles.keys).iloc[[position - partition.first_row]]
    found = scan_sample(inputs, size=BACKGROUND_PEOPLE)
    sample, predictor = found.sample, found.predictor
    assert predictor is not None
    explanation = explain_row(
        predictor,
        roles.features,
        roles.matrix(frame)[0],
        sample.x[sample.everyone],
        config.seed,
        config.model.budget,
    )
    recorded = roles.selected(frame, prediction=None)
    return plain(
        {
            **vars(explanation),
            "where": inputs.table.locate(position),
            "recorded_decision": None if recorded is None else recorded[0],
            "model": predictor.description,
            "names": {f.name: inputs.names.get(f.name, f.name) for f in roles.features},
        }
    )
