"""How the inputs were read: what `auditor check` prints and a report's scope rests on."""

from typing import Any

import numpy as np

from auditor.auditing.plain import plain
from auditor.auditing.prepare import Inputs
from auditor.auditing.scanning import Survey, survey
from auditor.inputs.columns import Note
from auditor.labels import FEWEST_PEOPLE_NAMED, MISSING, OTHER
from auditor.scan.layout import Role

CHECKED_PEOPLE = 2_000


def checked(inputs: Inputs) -> dict[str, Any]:
    """Counts every group, and tries the model on a small sample."""
    found = survey(inputs, size=CHECKED_PEOPLE)
    sizes = zip(inputs.layout.single_attributes, found.census.group_sizes, strict=True)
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
    inputs: Inputs, found: Survey, fewest_named: int = FEWEST_PEOPLE_NAMED
) -> dict[str, Any]:
    layout, census, config = inputs.layout, found.census, inputs.config
    model_inputs = {used.name for used in inputs.model.inputs} if inputs.model else set()
    left_out = census.read - census.audited
    exclusions = (
        [{"reason": f"no_{layout.required.key}", "count": left_out}]
        if left_out and layout.required
        else []
    )
    return {
        "title": config.title,
        "rows": {
            "read": census.read,
            "audited": census.audited,
            "excluded": exclusions,
            "table_rows": inputs.dataset.rows,
            "sampled": len(found.sample.x),
        },
        "basis": layout.basis,
        "roles": {
            key: _role(role, inputs, found, fewest_named)
            if (role := getattr(layout, key))
            else None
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
            for column, feature in enumerate(layout.features)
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


def _role(role: Role, inputs: Inputs, found: Survey, fewest_named: int) -> dict[str, Any]:
    levels = np.array(inputs.dataset.levels.get(role.key, ()), object)
    values = np.array(role.value_of_level or (), float)
    unfavourable = levels[values == 0]
    if not role.is_numeric:
        people = found.sample.roles[role.key].value_counts()
        unfavourable = np.where(people[unfavourable] >= fewest_named, unfavourable, OTHER)
    return {
        "column": role.column,
        "favourable": levels[values == 1],
        "unfavourable": list(dict.fromkeys(unfavourable)),
        "not_recorded": levels[np.isnan(values)],
        "better": {1: "higher", -1: "lower"}[role.direction] if role.is_numeric else None,
        "threshold": role.threshold,
    }


def _unseen_levels(inputs: Inputs, found: Survey) -> list[Note]:
    notes = []
    for column, feature in enumerate(inputs.layout.features):
        is_input = found.predictor is not None and column in found.predictor.columns
        if not (inputs.model and is_input and feature.levels):
            continue
        if unseen := set(inputs.model.unseen_levels(feature.name, feature.levels)):
            codes = [code for code, level in enumerate(feature.levels) if level in unseen]
            share = np.isin(found.sample.x[found.sample.everyone, column], codes).mean()
            notes.append(Note("unseen_levels", feature.name, len(unseen), {"share": share}))
    return notes
