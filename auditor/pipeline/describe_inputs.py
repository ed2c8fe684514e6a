"""How the inputs were read: what a report's scope rests on."""

import numpy as np

from auditor.config.settings import Config
from auditor.data.rows.selection import exclusions
from auditor.data.typing.cells import tidy
from auditor.labels import FEWEST_PEOPLE_NAMED, OTHER, label_key
from auditor.pipeline.open_inputs import Inputs
from auditor.scan.result import ScanResult
from auditor.scan.roles import Role
from auditor.schema.notes import Note
from auditor.schema.run import (
    Exclusion,
    FeatureSummary,
    JoinSummary,
    NamedProfile,
    RoleSummaries,
    RoleSummary,
    Rows,
    SetupPart,
)


def describe(
    inputs: Inputs, found: ScanResult, fewest_named: int = FEWEST_PEOPLE_NAMED
) -> SetupPart:
    roles, config = inputs.roles, inputs.config
    recorded = (roles.outcome, roles.decision, roles.score)
    return SetupPart(
        title=config.title,
        rows=_rows(inputs, found),
        basis=roles.basis,
        roles=RoleSummaries(
            *(_role(role, inputs, found, fewest_named) if role else None for role in recorded)
        ),
        features=_features(inputs, found),
        model=found.predictor.description if found.predictor else None,
        notes=[*inputs.dataset.notes, *_unseen_levels(inputs, found)],
        profile=NamedProfile(name=config.profile, **dict(inputs.profile)),
        thresholds=inputs.thresholds,
        config=_shown_config(inputs),
    )


def _rows(inputs: Inputs, found: ScanResult) -> Rows:
    counts, required, selection = found.row_counts, inputs.roles.required, inputs.table.selection
    excluded = exclusions(selection.left_out)
    read = counts.read + sum(exclusion.count for exclusion in excluded)
    if required and counts.read > counts.audited:
        excluded.append(Exclusion(f"no_{required.key}", counts.read - counts.audited))
    join = None
    if joined := selection.joined:
        people = counts.read - selection.unmatched, selection.unmatched
        join = JoinSummary(joined.other.name, list(joined.on), joined.columns_brought, *people)
    return Rows(
        read=read,
        audited=counts.audited,
        excluded=excluded,
        table_rows=inputs.dataset.rows + selection.rows_left_out,
        sampled=len(found.sample.x),
        join=join,
    )


def _shown_config(inputs: Inputs) -> Config:
    """A rule that lists identifiers must not carry them into the report."""
    data = inputs.config.data
    shown = {
        label_key(entry.rule.column): entry.rule.condition
        for entry in inputs.table.selection.left_out
        if entry.rule.reason == "where"
    }
    where = {name: shown[label_key(tidy(name))] for name in data.where}
    return inputs.config.model_copy(update={"data": data.model_copy(update={"where": where})})


def _features(inputs: Inputs, found: ScanResult) -> list[FeatureSummary]:
    model_inputs = {used.name for used in inputs.model.inputs} if inputs.model else set()
    return [
        FeatureSummary(
            feature=feature.name,
            name=inputs.names.get(feature.name, feature.name),
            kind="date" if feature.is_date else "number" if feature.levels is None else "label",
            levels=None if feature.levels is None else len(feature.levels),
            missing_share=np.isnan(found.sample.x[found.sample.everyone, column]).mean(),
            is_model_input=feature.name in model_inputs,
            attribute=feature.attribute,
        )
        for column, feature in enumerate(inputs.roles.features)
    ]


def _role(role: Role, inputs: Inputs, found: ScanResult, fewest_named: int) -> RoleSummary:
    levels = np.array(inputs.dataset.levels.get(role.key, ()), object)
    values = np.array(role.value_of_level or (), float)
    unfavourable = levels[values == 0]
    if not role.is_numeric:
        people = found.sample.role_columns[role.key].value_counts()
        unfavourable = np.where(people[unfavourable] >= fewest_named, unfavourable, OTHER)
    return RoleSummary(
        column=role.column,
        favourable=list(levels[values == 1]),
        unfavourable=list(dict.fromkeys(unfavourable)),
        not_recorded=list(levels[np.isnan(values)]),
        better=("higher" if role.direction > 0 else "lower") if role.is_numeric else None,
        threshold=role.threshold,
    )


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
