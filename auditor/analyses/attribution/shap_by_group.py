"""SHAP values (Lundberg and Lee, 2017) by protected group, all measured from one baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from auditor.analyses.attribution.beeswarm import swarm
from auditor.analyses.attribution.explained_rows import FEWEST_ROWS, RowValues, explain_rows
from auditor.analyses.attribution.group_means import Means, group_means, outputs
from auditor.analyses.attribution.shap_by_value import shap_by_value
from auditor.analyses.comparisons import without_repeats
from auditor.analyses.context import Context, Result, once
from auditor.analyses.inputs import Comparison, ModelData
from auditor.analyses.sample_data import explainable, sample_data, unexamined
from auditor.arrays import Floats
from auditor.checks import CHECKS
from auditor.schema.attribution import (
    ENCODING,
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
from auditor.stats.basic import ALPHA, holm, student_p, student_reach

FEATURES_IN_BEESWARM = 12
ROWS_PLOTTED = 2_000


@dataclass(frozen=True)
class ShapWithPoints(ShapResult):
    beeswarm: list[Swarm] = field(default_factory=list)


@once("Explaining the model by group")
def row_values(context: Context) -> RowValues | None:
    """None if nobody could be explained."""
    data = explainable(context).data
    return _row_values(data) if data else None


@once()
def run(context: Context) -> Result[ShapPart]:
    subject = explainable(context)
    left = unexamined("shap_gap", context, subject.data or sample_data(context), subject.obstacle)
    if subject.data is None:
        return Result(ShapPart(), list(left))
    data, found = subject.data, row_values(context)
    result = _summarise(data, found)
    by_value = shap_by_value(data.features, *_plotted(data, found)) if found else []
    return Result(
        ShapPart(shap=narrowed(result, ShapResult)),
        [*judge(result, data), *left],
        ShapPlots(beeswarm=result.beeswarm, shap_by_value=by_value),
    )


def measure(data: ModelData) -> ShapWithPoints:
    return _summarise(data, _row_values(data))


def _row_values(data: ModelData) -> RowValues | None:
    return explain_rows(data) if len(data.everyone) >= FEWEST_ROWS else None


def _summarise(data: ModelData, found: RowValues | None) -> ShapWithPoints:
    if found is None:
        is_few = len(data.everyone) < FEWEST_ROWS
        return ShapWithPoints(reason="too_few_to_explain" if is_few else "budget_too_small")
    attribution, width = found.attribution, len(data.features)
    names = [each.name for each in data.features] + [each.name for each in data.encodings]
    (_, sizes), *compared = group_means(data, found)
    of_sets = (np.linalg.norm(found.error[list(each.columns)]) for each in data.encodings)
    importance = [
        ShapImportance(name, *size, float(error))
        for name, size, error in zip(names, _sizes(sizes, 0), (*found.error, *of_sets), strict=True)
    ]
    ranked = np.argsort(-sizes.mean[0, :width], kind="stable")
    by_group: list[GroupShap] = []
    ends = []
    for comparison, (signed, own_sizes) in zip(data.all_comparisons, compared, strict=True):
        by_group += _by_group(comparison, names, signed, own_sizes)
        for group, rows, means in zip(comparison.groups, signed.rows, signed.mean, strict=True):
            output = float(attribution.baseline + means[:width].sum())
            ends.append(GroupOutput(group.attribute, group.name, int(rows), output))
    encodings = {each.name: tuple(names[k] for k in each.columns) for each in data.encodings}
    x, values = _plotted(data, found)
    return ShapWithPoints(
        method=attribution.method,
        units=attribution.units,
        baseline=attribution.baseline,
        output_sd=_output_sd(data, found),
        rows=len(found.rows),
        walks=found.walks,
        importance=[importance[j] for j in ranked],
        by_group=[record for record in by_group if record.feature not in encodings],
        outputs=ends,
        encodings=encodings,
        encoding_importance=importance[width:],
        by_encoding=[record for record in by_group if record.feature in encodings],
        beeswarm=[
            swarm(data.features[j], x[:, j], values[:, j], data.seed)
            for j in ranked[:FEATURES_IN_BEESWARM]
            if sizes.mean[0, j] > 0
        ],
    )


def _plotted(data: ModelData, found: RowValues) -> tuple[Floats, Floats]:
    """A uniform sample of everyone: the features, and their SHAP values."""
    rows = found.explained[0][:ROWS_PLOTTED]
    return data.x[rows], found.attribution.values[np.searchsorted(found.rows, rows)]


def _estimates(means: Means, group: int) -> Iterator[tuple[float, Interval]]:
    reaches = student_reach(means.error[group], means.rows[group] - 1)
    for mean, reach in zip(means.mean[group].tolist(), reaches.tolist(), strict=True):
        yield mean, (mean - reach, mean + reach)


def _sizes(sizes: Means, group: int) -> Iterator[tuple[float, Interval]]:
    return ((mean, (max(low, 0.0), high)) for mean, (low, high) in _estimates(sizes, group))


def _output_sd(data: ModelData, found: RowValues) -> float:
    """From the explained rows, rescaled by how much more everyone's scores vary than theirs."""
    scores, explained = outputs(data, found.attribution.units), found.explained[0]
    if np.ptp(scores[data.everyone]) == 0:
        return 0.0
    if np.ptp(scores[explained]) == 0:
        return float(scores[data.everyone].std())
    sums = found.attribution.values.sum(axis=1)[np.searchsorted(found.rows, explained)]
    return float(sums.std() * scores[data.everyone].std() / scores[explained].std())


def _by_group(
    comparison: Comparison, names: Sequence[str], signed: Means, sizes: Means
) -> Iterator[GroupShap]:
    reference = comparison.place_of_reference
    difference, error = signed.mean - signed.mean[reference], signed.error_of_difference
    freedom = np.minimum(signed.rows, signed.rows[reference])[:, np.newaxis] - 1
    p = student_p(difference, error, freedom)
    p[reference] = np.nan
    adjusted = np.fmin(holm(np.where((difference == 0) & (error == 0), np.nan, p)), 1)
    reach = student_reach(error, freedom)
    contrasts = np.stack([difference, reach, error, adjusted], axis=-1).tolist()
    for i, group in enumerate(comparison.groups):
        who, rows = (group.attribute, group.name, comparison.reference.name), int(signed.rows[i])
        own = zip(names, _estimates(signed, i), _sizes(sizes, i), contrasts[i], strict=True)
        for name, mean, size, (gap, half, its_error, its_p) in own:
            against = () if i == reference else (gap, (gap - half, gap + half), its_error, its_p)
            yield GroupShap(*who, name, rows, *mean, *size, *against)


def judge(result: ShapResult, data: ModelData) -> list[Finding]:
    """A push either way counts: one that lifts a group leaves the reference behind."""
    measured = {(r.attribute, r.group, r.feature): r for r in result.by_group + result.by_encoding}
    subjects: list[tuple[str, str | None]] = [(feature.name, None) for feature in data.features]
    subjects += [(encoding.name, ENCODING) for encoding in data.encodings]
    findings = []
    for comparison in data.all_comparisons:
        for group in comparison.others:
            for name, measure in subjects:
                key = (group.attribute, group.name, name)
                unjudged = Finding(
                    "shap_gap",
                    "not_assessed",
                    *key,
                    measure,
                    reference=comparison.reference.name,
                    threshold=data.thresholds["shap_gap"],
                    reason=result.reason or "constant_output",
                )
                sd = result.output_sd
                findings.append(_judged(unjudged, measured[key], sd, result) if sd else unjudged)
    return without_repeats(findings, data)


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
