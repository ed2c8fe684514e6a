"""How the inputs were read: what `auditor check` prints and a report's scope rests on."""

from typing import Any

import numpy as np

from auditor.data.dataset import Note
from auditor.labels import FEWEST_PEOPLE_NAMED, MISSING, OTHER
from auditor.pipeline.open_inputs import Inputs
from auditor.pipeline.plain import plain
from auditor.pipeline.scan import ScanResult, scan_sample
from auditor.scan.roles import Role

CHECKED_PEOPLE = 2_000


def checked(inputs: Inputs) -> dict[str, Any]:
    """Counts every group, and tries the model on a small sample."""
    found = scan_sample(inputs, size=CHECKED_PEOPLE)
    sizes = zip(inputs.roles.single_attributes, found.row_counts.group_sizes, strict=True)
    groups = {a.name: dict(zip((*a.groups, MISSING), people, strict=True)) for a, people in sizes}
    scores = found.prediction.score if found.prediction else None
    return plain(
        describe(inputs, found, fewest_named=0)
        | {
            "table": inputs.table.name,
            "group_sizes": groups,
            "score_range": None if scores is None else [scores.min(), scores.max()],
        }
    )


def describe(
    inputs: Inputs, found: ScanResult, fewest_named: int = FEWEST_PEOPLE_NAMED
) -> dict[str, Any]:
    roles, row_counts, config = inputs.roles, found.row_counts, inputs.config
    model_inputs = {used.name for used in inputs.model.inputs} if inputs.model else set()
    left_out = row_counts.read - row_counts.audited
    exclusions = (
        [{"reason": f"no_{roles.required.key}", "count": left_out}]
        if left_out and roles.required
        else []
    )
    return {
        "title": config.title,
        "rows": {
            "read": row_counts.read,
            "audited": row_counts.audited,
            "excluded": exclusions,
            "table_rows": inputs.dataset.rows,
            "sampled": len(found.sample.x),
        },
        "basis": roles.basis,
        "roles": {
            key: _role(role, inputs, found, fewest_named) if (role := getattr(roles, key)) else None
            for key in ("outcome", "decision", "score")
        },
        "features": [
            {
                "feature": feature.name,
                "name": inputs.names.get(feature.name, feature.name),
                "kind": "number" if feature.levels is None else "label",
                "levels": feature.levels and len(feature.levels),
                "missing_share": np.isnan(found.sample.x[found.sample.everyone, column]).mean(),
                "is_model_input": feature.name in model_inputs,
                "attribute": feature.attribute,
            }
            for column, feature in enumerate(roles.features)
        ],
        "model": found.predictor.description if found.predictor else None,
        "notes": [*inputs.dataset.notes, *_unseen_levels(inputs, found)],
        "profile": {"name": config.profile, **inputs.profile.model_dump(mode="json")},
        "thresholds": inputs.thresholds,
        "config": config.model_dump(
            mode="json",
            exclude={"data": {"path"}, "model": {"path"}, "report": {"logo", "templates"}},
        ),
    }


def _role(role: Role, inputs: Inputs, found: ScanResult, fewest_named: int) -> dict[str, Any]:
    levels = np.array(inputs.dataset.levels.get(role.key, ()), object)
    values = np.array(role.value_of_level or (), float)
    unfavourable = levels[values == 0]
    if not role.is_numeric:
        people = found.sample.role_columns[role.key].value_counts()
        unfavourable = np.where(people[unfavourable] >= fewest_named, unfavourable, OTHER)
    return {
        "column": role.column,
        "favourable": levels[values == 1],
        "unfavourable": list(dict.fromkeys(unfavourable)),
        "not_recorded": levels[np.isnan(values)],
        "better": {1: "higher", -1: "lower"}[role.direction] if role.is_numeric else None,
        "threshold": role.threshold,
    }


def _unseen_levels(inputs: Inputs, found: ScanResult) -> list[Note]:
    notes = []
    for column, feature in enumerate(inputs.roles.features):
        is_input = found.predictor is not None and column in found.predictor.columns
        if not (inputs.model and is_input and feature.levels):
            continue
        if unseen := set(inputs.model.unseen_levels(feature.name, feature.levels)):
            codes = [code for code, level in enumerate(feature.levels) if level in unseen]
            share = np.isin(found.sample.x[found.sample.everyone, column], codes).mean()
            notes.append(Note("unseen_levels", feature.name, len(unseen), {"share": share}))
    return notes
