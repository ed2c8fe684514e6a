"""Turns the sample into the analyses' inputs, fitting a stand-in where there is no model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from auditor.analyses import comparisons
from auditor.analyses.context import Context, Result, once
from auditor.analyses.encodings import find_encodings
from auditor.analyses.inputs import FEWEST_TO_EXPLAIN, Comparison, ModelData, SampleData
from auditor.arrays import Bools, Floats, Ints
from auditor.models.base import Prediction, Predictor
from auditor.models.stand_in import fit_stand_in
from auditor.scan.fingerprints import fingerprints, scrambled, uniform
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.model import ExplainedModelPart, StandIn
from auditor.stats.basic import Z, auc_of_scores, divide

MOST_TRAINING_ROWS = 50_000
LOWEST_FIDELITY = {"r2": 0.8, "auc": 0.9}


@dataclass(frozen=True)
class Explainable:
    """The sample with its model, or the reason that there is none."""

    data: ModelData | None
    obstacle: str | None = None
    stand_in: StandIn | None = None
    target: Floats | None = None
    """What the stand-in imitates, for each row of `data`."""
    fitted_on: Ints | None = None
    """The rows of the sample that the stand-in was fitted on, which `data` lacks."""


def run(context: Context) -> Result[ExplainedModelPart]:
    subject = explainable(context)
    description = subject.data.predictor.description if subject.data else None
    return Result(ExplainedModelPart(stand_in=subject.stand_in, explained_model=description))


@once()
def sample_data(context: Context) -> SampleData:
    roles, sample = context.roles, context.scan.sample
    recorded = roles.selected(sample.role_columns, prediction=None)
    return SampleData(
        features=roles.features,
        x=sample.x,
        everyone=sample.everyone,
        comparisons=comparisons.of_labels(context),
        crossed=comparisons.of_intersections(context),
        inferred=comparisons.of_probabilities(context),
        encodings=find_encodings(roles.features, sample.x, context.config.data.encodings),
        outcome=roles.outcome.values(sample.role_columns) if roles.outcome else None,
        outcome_is_numeric=roles.outcome is not None and roles.outcome.is_numeric,
        recorded_decision=None if recorded is None else recorded.astype(bool),
        thresholds=context.thresholds,
        seed=context.config.seed,
    )


def unexamined(
    check: str, context: Context, data: SampleData, obstacle: str | None
) -> Iterator[Finding]:
    """A finding for each attribute or group that an analysis of the sample could not look at."""
    groups_of = {attribute.name: attribute.groups for attribute in context.roles.single_attributes}
    groups_of |= {attribute.name: attribute.groups for attribute in context.roles.inferred}
    for name in context.config.protected:
        if obstacle:
            yield not_assessed(check, name, obstacle)
            continue
        compared = {g.name for c in data.all_comparisons if c.attribute == name for g in c.groups}
        for group in [g for g in groups_of[name] if g not in compared] if compared else [None]:
            yield Finding(check, "not_assessed", name, group, reason="too_few_to_explain")


@once()
def explainable(context: Context) -> Explainable:
    found, source, data = context.scan, context.config.model, sample_data(context)
    if found.predictor and found.prediction:
        return Explainable(_with_model(data, found.predictor, found.prediction, source.budget))
    if source.fit is None:
        return Explainable(None, "no_model")
    with context.stage("Fitting a stand-in"):
        return _stand_in(context, data, source.fit)


def _stand_in(
    context: Context, data: SampleData, fit: Literal["score", "decision", "outcome"]
) -> Explainable:
    role, budget = getattr(context.roles, fit), context.config.model.budget
    target = role.values(context.scan.sample.role_columns)
    known = data.everyone[~np.isnan(target[data.everyone])]
    known = known[_order_by_content(data.x[known], target[known])]
    training, testing = np.split(known, [min(len(known) // 2, MOST_TRAINING_ROWS)])
    if len(training) < FEWEST_TO_EXPLAIN or np.ptp(target[training]) == 0:
        return Explainable(None, "too_little_to_fit")
    fitted = fit_stand_in(
        data.features,
        data.x[training],
        target[training],
        numeric=role.is_numeric,
        direction=role.direction,
        seed=0,
        threshold=role.threshold,
    )
    predictor = Predictor(fitted, data.features)
    measure: Literal["r2", "auc"] = "r2" if role.is_numeric else "auc"
    scores = predictor.predict(data.x[testing]).score
    fidelity, clear_of_chance = _fidelity(target[testing], scores, measure)
    lowest = clear_of_chance if fit == "outcome" else LOWEST_FIDELITY[measure]
    stand_in = StandIn(fit, len(training), len(testing), measure, fidelity, lowest)
    if not fidelity >= lowest:
        return Explainable(None, "poor_stand_in", stand_in)
    held_out = _without(data, training)
    explained = _with_model(held_out, predictor, predictor.predict(held_out.x), budget)
    return Explainable(
        explained, stand_in=stand_in, target=np.delete(target, training), fitted_on=training
    )


def _order_by_content(x: Floats, target: Floats) -> Ints:
    """A shuffle that no seed changes, so that a table has one stand-in, as it would one model."""
    prints = fingerprints([*x.T, target], len(x))
    copy = pd.Series(prints).groupby(prints).cumcount().to_numpy(np.uint64)
    return np.argsort(uniform(prints + scrambled(copy), 0, "stand-in"))


def _with_model(
    data: SampleData, predictor: Predictor, prediction: Prediction, budget: int
) -> ModelData:
    return ModelData(**vars(data), predictor=predictor, prediction=prediction, budget=budget)


def _fidelity(target: Floats, scores: Floats, measure: str) -> tuple[float, float]:
    """And the least that is clear of chance."""
    if measure == "auc":
        area, error = auc_of_scores(target, scores)
        return area, 0.5 + Z * error
    return float(1 - divide(np.mean((target - scores) ** 2), target.var())), 0.0


def _without(data: SampleData, dropped: Ints) -> SampleData:
    kept: Bools = np.ones(len(data.x), bool)
    kept[dropped] = False
    new_position = np.cumsum(kept) - 1

    def renumbered(rows: Ints) -> Ints:
        return new_position[rows[kept[rows]]]

    def narrowed(some: Sequence[Comparison]) -> list[Comparison]:
        left = []
        for each in some:
            groups = [replace(group, rows=renumbered(group.rows)) for group in each.groups]
            membership = each.membership and each.membership[np.flatnonzero(kept)]
            left += comparisons.compared(groups, each.reference.name, each.parts, membership)
        return left

    recorded = data.recorded_decision
    return replace(
        data,
        x=data.x[kept],
        everyone=renumbered(data.everyone),
        comparisons=narrowed(data.comparisons),
        crossed=narrowed(data.crossed),
        inferred=narrowed(data.inferred),
        outcome=None if data.outcome is None else data.outcome[kept],
        recorded_decision=None if recorded is None else recorded[kept],
    )
