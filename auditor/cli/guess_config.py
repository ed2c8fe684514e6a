"""Guesses at each column's role, for `auditor init`. Which label is favourable is never guessed."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from auditor.config.data import Data
from auditor.config.model import ModelSource
from auditor.config.settings import MOST_ATTRIBUTES
from auditor.data import Table, open_table
from auditor.data.dataset import ColumnRequest
from auditor.errors import InputError
from auditor.labels import FEWEST_PEOPLE_NAMED, as_label
from auditor.models.adapters.sklearn_columns import input_names
from auditor.models.load import Saved, load_model

PROTECTED = {"sex", "gender", "race", "ethnicity", "ethnic", "age", "religion", "disability"}
PROTECTED |= {"disabled", "marital", "nationality", "veteran", "pregnant", "orientation"}
IDENTIFYING = {"id", "uuid", "guid", "name", "surname", "email", "ssn", "index", "unnamed"}
DECISIONS = {"decision", "approved", "selected", "hired", "admitted", "accepted", "denied"}
OUTCOMES = {"y", "target", "label", "outcome", "class", "repaid", "defaulted", "risk", "recid"}
COUNTS = {"n", "count", "freq", "frequency"}
MOST_LABELS_LISTED = 10
MOST_SUGGESTED_GROUPS = 50


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    is_number: bool
    distinct: int
    labels: list[str]
    """Empty where there are many."""
    is_identifier: bool

    @property
    def words(self) -> set[str]:
        return _words(self.name)


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


def starter(settings: Data, model: Path | None, trust_model: bool) -> dict[str, Any]:
    assert settings.path is not None
    table = open_table(settings.path, settings)
    columns = _columns(table)
    usable = [column for column in columns if not column.is_identifier]
    inputs = None
    if model:
        loaded = load_model(ModelSource(path=model), Path(), trust=trust_model)
        names = input_names(loaded.model if isinstance(loaded, Saved) else loaded, str(model))
        inputs = names if names and all(isinstance(name, str) for name in names) else None

    count = next((c for c in usable if c.is_number and c.name.lower() in COUNTS), None)
    protected = [
        column
        for column in usable
        if column.words & PROTECTED
        and (
            column.distinct <= MOST_SUGGESTED_GROUPS or (column.is_number and "age" in column.words)
        )
    ][:MOST_ATTRIBUTES]
    free = [c for c in usable if c not in (*protected, count) and c.name not in (inputs or ())]
    labelled = [column for column in reversed(free) if len(column.labels) >= 2]
    decision = next((c for c in labelled if c.words & DECISIONS), None)
    outcome = next((c for c in labelled if c.words & OUTCOMES and c != decision), None)
    if not outcome and not decision and free and (free[-1].labels or free[-1].is_number):
        outcome = free[-1]
    return {
        "data": settings.model_dump(mode="json") | {"path": str(settings.path)},
        "model": model and str(model),
        "model_names_its_inputs": inputs is not None,
        "outcome": outcome,
        "decision": decision,
        "count": count,
        "protected": protected,
        "features": [column.name for column in free if column not in (outcome, decision)],
        "identifiers": [column.name for column in columns if column.is_identifier],
    }


def _columns(table: Table) -> list[ColumnSummary]:
    try:
        dataset = table.read({name: ColumnRequest(name, "either") for name in table.columns})
    except InputError:
        # A mess in one column should not keep anyone from a first config; `check` will name it.
        dataset = table.read({name: ColumnRequest(name, "label") for name in table.columns})
    frame = dataset.partitions[0].read(table.columns)
    columns = []
    for name, cells in frame.items():
        counts = cells.value_counts().sort_index()
        is_number = name not in dataset.levels
        is_unique = len(counts) > max(MOST_LABELS_LISTED, 0.9 * counts.sum())
        is_serial = is_number and is_unique and bool((np.diff(counts.index) == 1).mean() > 0.9)
        is_named_so = bool(_words(name) & IDENTIFYING) and len(counts) > MOST_LABELS_LISTED
        few = len(counts) <= MOST_LABELS_LISTED and counts.max() >= FEWEST_PEOPLE_NAMED
        labels = [as_label(label) for label in counts.index] if few else []
        is_identifier = is_serial or is_named_so or (is_unique and not is_number)
        columns.append(ColumnSummary(name, is_number, len(counts), labels, is_identifier))
    return columns
