"""SHAP values by protected group, all measured from one baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import logit

from auditor.analyses.attribution.beeswarm import swarm
from auditor.analyses.attribution.permutation_shap import Ends, calls_per_pair, sampled_shap
from auditor.analyses.attribution.variance_reduction import Means, group_means
from auditor.analyses.budget import SHAP_SHARE
from auditor.analyses.context import Context, Result, once
from auditor.analyses.inputs import ModelData
from auditor.analyses.row_sampling import draw_background, leading_rows, rows_in
from auditor.analyses.sample_data import explainable, sample_data, unexamined
from auditor.arrays import Floats, Ints, generator
from auditor.checks import CHECKS
from auditor.models.base import Attribution
from auditor.schema.attribution import (
    GroupOutput,
    GroupShap,
    ShapImportance,
    ShapPart,
    ShapPlots,
    ShapResult,
    Swarm,
)
from auditor.schema.base import Interval, narrowed
from auditor.schema.findings import Finding
from auditor.stats.basic import ALPHA, holm, student_interval, student_p

ROWS_OF_EVERYONE = 400
ROWS_A_GROUP = 150
ROWS_OF_ALL_GROUPS = 2_000
FEWEST_ROWS = 10
KNOWN_ROWS_A_GROUP = 5_000
WALKS_A_ROW = 8
WALKS_IN_ALL = 4_000
FEWEST_WALKS = 2
FEATURES_IN_BEESWARM = 12


@dataclass(frozen=True)
class ShapWithPoints(ShapResult):
    beeswarm: list[Swarm] = field(default_factory=list)


@once("Explaining the model by group")
def run(context: Context) -> Result[ShapPart]:
    subject = explainable(context)
    left = unexamined("shap_gap", context, subject.data or sample_data(context), subject.obstacle)
    if subject.data is None:
        return Result(ShapPart(), list(left))
    result = measure(subject.data)
    return Result(
        ShapPart(shap=narrowed(result, ShapResult)),
        [*judge(result, subject.data), *left],
        ShapPlots(beeswarm=result.beeswarm),
    )


def measure(data: ModelData) -> ShapWithPoints:
    if len(data.everyone) < FEWEST_ROWS:
        return ShapWithPoints(reason="too_few_to_explain")
    predictor = data.predictor
    everyone = data.everyone[:KNOWN_ROWS_A_GROUP]
    groups = data.groups
    each = min(ROWS_A_GROUP, ROWS_OF_ALL_GROUPS // max(len(groups), 1))
    wanted = [(everyone, ROWS_OF_EVERYONE), *((g.rows[:KNOWN_ROWS_A_GROUP], each) for g in groups)]
    known = [rows for rows, _ in wanted]

    explained = leading_rows(wanted, FEWEST_ROWS, len(data.x))
    assert explained is not None
    if exact := predictor.exact_shap(data.x[rows_in(explained)], data.x[everyone]):
        return _summarise(data, known, explained, exact, np.zeros(len(data.features)), None)

    rng = generator(data.seed, "shap")
    background = draw_background(data.x[everyone], data.prediction.score[everyone], rng)
    allowed = int(SHAP_SHARE * data.budget) - len(background)
    pairs = allowed // calls_per_pair(len(predictor.columns))
    # More people with fewer walks each give better means than the other way round.
    explained = leading_rows(wanted, FEWEST_ROWS, pairs // FEWEST_WALKS)
    if explained is None:
        return ShapWithPoints(reason="budget_too_small")
    rows = rows_in(explained)
    walks = min(pairs // len(rows), max(WALKS_A_ROW, WALKS_IN_ALL // len(rows)))
    people = Ends(data.x[rows], data.prediction.score[rows])
    sampled, error = sampled_shap(predictor, people, background, walks, rng)
    return _summarise(data, known, explained, sampled, error, walks)


def _summarise(
    data: ModelData,
    known: Sequence[Ints],
    explained: Sequence[Ints],
    attribution: Attribution,
    error: Floats,
    walks: int | None,
) -> ShapWithPoints:
    """`known` and `explained` hold everyone's rows, then each group's."""
    rows, values = rows_in(explained), attribution.values
    signed, sizes = group_means(data, known, explained, [values, np.abs(values)])
    sizes = replace(sizes, mean=np.maximum(sizes.mean, 0))
    everyone = explained[0]
    of_everyone = values[np.searchsorted(rows, everyone)]
    ranked = np.argsort(-sizes.mean[0], kind="stable")
    return ShapWithPoints(
        method=attribution.method,
        units=attribution.units,
        baseline=attribution.baseline,
        output_sd=_output_sd(data, attribution.units, everyone, of_everyone.sum(axis=1)),
        rows=len(rows),
        walks=walks,
        importance=[
            ShapImportance(
                data.features[j].name, *_size(sizes, 0, j, len(everyone)), float(error[j])
            )
            for j in ranked
        ],
        by_group=_by_group(data, explained, signed, sizes),
        outputs=[
            GroupOutput(g.attribute, g.name, len(own), float(attribution.baseline + total))
            for g, own, total in zip(
                data.groups, explained[1:], signed.mean[1:].sum(axis=1), strict=True
            )
        ],
        beeswarm=[
            swarm(data.features[j], data.x[everyone, j], of_everyone[:, j], data.seed)
            for j in ranked[:FEATURES_IN_BEESWARM]
            if sizes.mean[0, j] > 0
        ],
    )


def _size(sizes: Means, group: int, column: int, rows: int) -> tuple[float, Interval]:
    mean = float(sizes.mean[group, column])
    low, high = student_interval(mean, sizes.error[group, column], rows - 1)
    return mean, (max(low, 0.0), high)


def _output_sd(data: ModelData, units: str, explained: Ints, outputs: Floats) -> float:
    """From the explained rows, rescaled by how much more everyone's scores vary than theirs."""
    scores = data.prediction.score
    if units == "log-odds":
        scores = logit(np.clip(scores, 1e-7, 1 - 1e-7))
    if np.ptp(scores[data.everyone]) == 0:
        return 0.0
    if np.ptp(scores[explained]) == 0:
        return float(scores[data.everyone].std())
    return float(outputs.std() * scores[data.everyone].std() / scores[explained].std())


def _by_group(
    data: ModelData, explained: Sequence[Ints], signed: Means, sizes: Means
) -> list[GroupShap]:
    records = []
    counts = np.array([len(rows) for rows in explained])
    first = 1
    for comparison in data.comparisons:
        places = first + np.arange(len(comparison.groups))
        first += len(places)
        reference = places[[group is comparison.reference for group in comparison.groups]][0]
        difference = signed.mean[places] - signed.mean[reference]
        error = signed.error_of_difference(places, reference)
        freedom = np.minimum(counts[places], counts[reference]) - 1
        p = student_p(difference, error, freedom[:, np.newaxis])
        adjusted = holm(np.where((difference == 0) & (error == 0), np.nan, p))
        for i, (group, place) in enumerate(zip(comparison.groups, places.tolist(), strict=True)):
            rows = int(counts[place])
            for j, feature in enumerate(data.features):
                mean = float(signed.mean[place, j])
                interval = student_interval(mean, signed.error[place, j], rows - 1)
                who = (group.attribute, group.name, comparison.reference.name, feature.name, rows)
                record = GroupShap(*who, mean, interval, *_size(sizes, place, j, rows))
                if place != reference:
                    record = replace(
                        record,
                        difference=float(difference[i, j]),
                        difference_interval=student_interval(
                            difference[i, j], error[i, j], freedom[i]
                        ),
                        standard_error=float(error[i, j]),
                        p_value=float(np.fmin(adjusted[i, j], 1)),
                    )
                records.append(record)
    return records


def judge(result: ShapResult, data: ModelData) -> list[Finding]:
    """A push either way counts: one that lifts a group leaves the reference behind."""
    measured = {(r.attribute, r.group, r.feature): r for r in result.by_group}
    findings = []
    for comparison in data.comparisons:
        for group in comparison.others:
            for feature in data.features:
                key = (group.attribute, group.name, feature.name)
                unjudged = Finding(
                    "shap_gap",
                    "not_assessed",
                    *key,
                    reference=comparison.reference.name,
                    threshold=data.thresholds["shap_gap"],
                    reason=result.reason or "constant_output",
                )
                sd = result.output_sd
                findings.append(_judged(unjudged, measured[key], sd, result) if sd else unjudged)
    return findings


def _judged(finding: Finding, record: GroupShap, sd: float, result: ShapResult) -> Finding:
    assert record.difference is not None and record.difference_interval is not None
    assert record.standard_error is not None and record.p_value is not None
    assert finding.threshold is not None
    value = record.difference / sd
    low, high = (end / sd for end in record.difference_interval)
    status = CHECKS["shap_gap"].verdict(
        past=abs(value) >= finding.threshold,
        clear=max(-low, high) < finding.threshold,
        significant=record.p_value < ALPHA,
    )
    return replace(
        finding,
        status=status,
        value=value,
        interval=(low, high),
        standard_error=record.standard_error / sd,
        reason=None,
        details={
            "difference": record.difference,
            "units": result.units,
            "p_value": record.p_value,
            "pushed_down": record.reference if value > 0 else record.group,
        },
    )
