"""What the commands about single people share: every row with its decision, and who it is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.errors import InputError
from auditor.models.base import Predictor
from auditor.pipeline.open_inputs import Inputs

ROWS_WRITTEN_AT_ONCE = 50_000


@dataclass(frozen=True)
class DecidedRows:
    positions: Ints
    frame: pd.DataFrame
    selected: Floats
    """1 or 0; NaN where no decision is recorded."""


def require_decisions(inputs: Inputs, command: str) -> None:
    if inputs.roles.basis not in ("decision", "score_threshold", "model"):
        raise InputError(
            f"{inputs.origin.at('data', 'decision')}: `auditor {command}` needs to know who was "
            "refused. Name a decision, or give the score or the model a `threshold`."
        )
    if inputs.roles.count_key:
        raise InputError(
            f"{inputs.origin.at('data', 'count')}: `auditor {command}` is about single people, "
            "and here a row stands for many. Use a table with a row for each."
        )


def decided_rows(inputs: Inputs, predictor: Predictor | None) -> Iterator[DecidedRows]:
    """A partition at a time, with the decisions that the audit counts."""
    roles = inputs.roles
    scorer = predictor if roles.basis == "model" else None
    keys = [*roles.keys, *(control.key for control in inputs.controls)]
    for partition in inputs.dataset.partitions:
        frame = partition.read(keys)
        selected = roles.selected(frame, scorer.predict(roles.matrix(frame)) if scorer else None)
        assert selected is not None
        yield DecidedRows(partition.first_row + np.arange(len(frame)), frame, selected)


def id_column(inputs: Inputs) -> str | None:
    name = inputs.config.data.id_column
    return inputs.table.find(name, "data.id") if name else None


def decision_columns(inputs: Inputs) -> list[str]:
    """Those in which the table records what was decided."""
    roles = inputs.roles
    return [role.column for role in roles.stages or [roles.required] if role]
