"""The check of direct use: a flip test on the model, or a test of need on a stand-in."""

from dataclasses import replace

import numpy as np

from auditor.analyses.context import Context, Result, once
from auditor.analyses.inputs import ModelData
from auditor.analyses.protected_input import flip_test, marked_down, stand_in_use
from auditor.analyses.protected_input.spelled_out import is_of, with_spellings
from auditor.analyses.sample_data import Explainable, explainable
from auditor.arrays import Floats
from auditor.data.vocabulary import is_age
from auditor.labels import CROSS, find_label
from auditor.scan.groups import Banded
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.protected_input import DirectUsePart, Flip

# 12 CFR 1002.2(o)
ELDERLY = 62


@once("Testing for direct use")
def run(context: Context) -> Result[DirectUsePart]:
    subject = explainable(context)
    model = subject.data and with_spellings(subject.data, _cells(context, subject))
    flips, findings = _uses(model, subject, context) if model else ([], [])
    for name in context.config.protected:
        is_feature = model and any(is_of(feature, name) for feature in model.features)
        if subject.obstacle or (context.config.model.fit == "outcome" and not is_feature):
            reason = subject.obstacle or "no_real_model"
            findings.append(not_assessed("protected_input", name, reason))
        elif not is_feature:
            findings.append(Finding("protected_input", "within", name, details={"is_input": False}))
    return Result(DirectUsePart(flips=flips), findings)


def _cells(context: Context, subject: Explainable) -> dict[str, Floats]:
    """By attribute, each row's group; of a number in bands, its whole part."""
    frame, cells = context.scan.sample.role_columns, {}
    for attribute in context.roles.single_attributes:
        codes = attribute.codes(frame)
        own = np.floor(attribute.values(frame)) if isinstance(attribute, Banded) else codes
        cells[attribute.name] = np.where(codes < len(attribute.groups), own, np.nan)
    fitted_on = np.empty(0, int) if subject.fitted_on is None else subject.fitted_on
    return {name: np.delete(own, fitted_on) for name, own in cells.items()}


def _uses(
    model: ModelData, subject: Explainable, context: Context
) -> tuple[list[Flip], list[Finding]]:
    protected = context.config.protected
    flips = [
        replace(flip, attribute=name)
        for flip in flip_test.measure(model)
        for name in (
            [flip.attribute] if flip.attribute in protected else flip.attribute.split(CROSS)
        )
    ]
    uses = flip_test.judge(flips, model)
    if subject.target is not None:
        uses = [stand_in_use.judge_again(use, model, subject.target) for use in uses]
        used = {use.attribute for use in uses if use.status == "flagged"}
        flips = [flip for flip in flips if flip.attribute in used]
    findings: list[Finding] = []
    for use in uses:
        assert use.attribute
        if use.status == "flagged" and (
            shielded := _protected_groups(use.attribute, context, model)
        ):
            is_banded = bool(protected[use.attribute].bins)
            findings += marked_down.judge(model, use.attribute, shielded, is_banded=is_banded)
        elif find_label(use.details["feature"], [use.attribute]) is None:
            findings.append(replace(use, details=use.details | {"spells_out": True}))
        else:
            findings.append(use)
    return flips, findings


def _protected_groups(name: str, context: Context, model: ModelData) -> list[str]:
    """Those that an allowed input may not mark down. None at all if it is not allowed."""
    settings = context.config.protected[name]
    groups = next((a.groups for a in context.roles.single_attributes if a.name == name), None)
    if groups is None:
        return []
    if not isinstance(settings.allowed_input, bool):
        places = {find_label(label, groups) for label in settings.allowed_input}
        return [group for place, group in enumerate(groups) if place in places]
    if not settings.allowed_input:
        return []
    references = {c.reference.name for c in model.comparisons if c.attribute == name}
    if not settings.bins:
        return [group for group in groups if group not in references]
    is_of_age = is_age(name) or settings.born
    bands = zip(groups[1:], settings.bins, strict=True)
    return [band for band, start in bands if is_of_age and start >= ELDERLY] or [groups[-1]]
