"""One person's decision and its principal reasons."""

from dataclasses import dataclass

import numpy as np

from auditor.analyses.attribution.one_decision import Explainer, RowExplanation
from auditor.data.own_cells import OwnCells
from auditor.errors import InputError
from auditor.pipeline.open_inputs import Inputs
from auditor.pipeline.scan import scan_sample
from auditor.schema.model import Description

BACKGROUND_PEOPLE = 5_000


@dataclass(frozen=True)
class ExplainedRow:
    explanation: RowExplanation
    where: str
    recorded_decision: bool | None
    model: Description


def explainer_of(inputs: Inputs) -> Explainer:
    if inputs.model is None:
        raise InputError(
            f"{inputs.origin.at('model')}: the reasons for a person's decision need the real "
            "model. A stand-in's reasons would not be the ones that were used."
        )
    found = scan_sample(inputs, size=BACKGROUND_PEOPLE)
    sample, config = found.sample, inputs.config
    assert found.predictor is not None
    selected = inputs.roles.selected(sample.role_columns, found.prediction)
    share = 0 if selected is None else float(np.mean(selected[sample.everyone] == 0))
    refusals, background = share * found.row_counts.audited, sample.x[sample.everyone]
    return Explainer(found.predictor, background, config.seed, config.model.budget, refusals, share)


def explain_one(inputs: Inputs, row: int) -> ExplainedRow:
    """`row` counts the file's own data rows from 1, whichever of them are audited."""
    dataset, roles, selection = inputs.dataset, inputs.roles, inputs.table.selection
    rows = dataset.rows + selection.rows_left_out
    if not 1 <= row <= rows:
        raise InputError(f"--row: {inputs.table.name} has rows 1 to {rows:,}, not {row:,}.")
    if (position := selection.source.position(row - 1)) is None:
        raise InputError(f"--row: `data.where` leaves out row {row:,} of {inputs.table.name}.")
    explainer, names = explainer_of(inputs), [feature.name for feature in roles.features]
    partition = next(part for part in reversed(dataset.partitions) if part.first_row <= position)
    frame = partition.read(roles.keys).iloc[[position - partition.first_row]]
    cells = OwnCells(inputs.table, names).at(np.array([position]))
    selected = roles.selected(frame, prediction=None)
    is_recorded = selected is not None and roles.basis != "outcome" and not np.isnan(selected[0])
    recorded = bool(selected[0]) if selected is not None and is_recorded else None
    explanation = explainer.explain_row(
        roles.matrix(frame)[0], names, [cells[name][0].strip() for name in names], recorded
    )
    return ExplainedRow(
        explanation, inputs.table.locate(position), recorded, explainer.predictor.description
    )
