"""The impact ratio within each segment, where people have group probabilities.

A stratum or a period is regressed by itself, since BISG is made from places and so holds within
one. Who reaches a stage depends on their group, so a stage is estimated from everyone. So may who
takes a product. A table does not tell a product from a place, so a stratum must pass both ways.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from auditor.analyses.context import Context
from auditor.analyses.outcomes.compare_groups import GroupSet, Rule
from auditor.analyses.outcomes.segments import segment_names
from auditor.analyses.regression.group_means import GroupMeans, group_means
from auditor.analyses.regression.rows import Block, Membership, RegressionRows
from auditor.arrays import Bools, Floats
from auditor.checks import RAISED, Status
from auditor.scan.segments import Axis, Strata
from auditor.schema.findings import Details, Finding
from auditor.schema.outcomes import SegmentRow
from auditor.stats.basic import holm
from auditor.stats.two_groups import Contrast

RATE = "rate"


def judged_axes(axes: Sequence[Axis]) -> list[Axis]:
    return [axis for axis in axes if not (isinstance(axis, Strata) and len(axis.keys) > 1)]


def segment_key(place: int, layer: int = 0) -> str:
    """`place` is the axis's among `judged_axes`. Only the stages have several layers."""
    return f"segment:{place}:{layer}"


def segment_columns(axes: Sequence[Axis], frame: pd.DataFrame, rate: Floats) -> dict[str, Floats]:
    """Each row's level of each axis; for the stages, its decision at each."""
    return {
        segment_key(place, layer): selected if axis.kind == "stage" else levels.astype(float)
        for place, axis in enumerate(judged_axes(axes))
        for layer, (levels, selected) in enumerate(axis.layers(frame, rate))
    }


def is_at(key: str, level: int, block: Block) -> Bools:
    return block[key] == level


def _rates(
    axes: Sequence[Axis], rows: RegressionRows, membership: Membership
) -> Iterator[tuple[Axis, int, GroupMeans, GroupMeans]]:
    """The rates to report, and those that are estimated from everyone."""
    for place, axis in enumerate(axes):
        for level in range(len(axis.levels)):
            if axis.kind == "stage":
                key = segment_key(place, level)
                rates = from_everyone = group_means(rows, membership, key, is_rate=True)
            else:
                inside = partial(is_at, segment_key(place), level)
                rates = from_everyone = group_means(
                    rows.where(inside), membership, RATE, is_rate=True
                )
                if axis.kind == "stratum" and rates.rows.any():
                    from_everyone = group_means(rows, membership, RATE, inside, is_rate=True)
            if not np.isnan(rates.values).all():
                yield axis, level, rates, from_everyone


def _allowing_for(status: Status, other_way: Status, is_past: bool) -> tuple[Status, str | None]:
    """With the status of the estimate from everyone, and whether that is past the threshold."""
    if status in RAISED or not is_past:
        return status, None
    return ("review" if other_way in RAISED else "inconclusive"), "chosen_by_group"


def judge_segments(
    context: Context, rows: RegressionRows, membership: Membership, rule: Rule
) -> tuple[list[SegmentRow], list[Finding]]:
    """Holm's adjustment runs over every group in every segment."""
    attribute, axes = membership.attribute, judged_axes(context.binning.axes)
    names, everyone = segment_names(set(axes)), np.arange(membership.size)
    tables, tests, untried = [], [np.empty(0)], 0
    for axis, level, rates, from_everyone in _rates(axes, rows, membership):
        sizes, known = np.append(rates.rows, 0), int(np.count_nonzero(~np.isnan(rates.values)))
        chosen = GroupSet.with_reference(
            attribute, sizes, rates.weighted, context.profile.reference
        )
        against = everyone, np.full_like(everyone, chosen.reference), np.ones(membership.size)
        ratios = rates.ratio(*against)
        tables.append((axis, level, rates, chosen.reference, ratios, from_everyone.ratio(*against)))
        tests.append(np.where(everyone == chosen.reference, np.nan, ratios.p))
        # A reference that the data chose has been set against every other pair too.
        untried += 0 if chosen.is_named else (known - 1) * (known - 2) // 2
    adjusted = holm(np.concatenate(tests), untried).reshape(-1, membership.size)
    records, findings = [], []
    for (axis, level, rates, other, ratios, second), p in zip(tables, adjusted, strict=True):
        statuses, shares = rule.statuses(ratios, p), np.transpose(rates.estimate(0, 1)).tolist()
        doubts = rule.statuses(second, second.p * adjusted.size), rule.is_past(second.value)
        for group in np.flatnonzero(~np.isnan(rates.values)).tolist():
            ratio = Contrast(*np.array(ratios)[:, group].tolist())
            record = SegmentRow(
                segment=names[axis][level],
                kind=axis.kind,
                column=axis.column or None,
                level=axis.levels[level],
                attribute=attribute.name,
                group=attribute.groups[group],
                reference=attribute.groups[other],
                rows=round(rates.rows[group]),
                selection_rate=shares[group][0],
                selection_rate_interval=(shares[group][1], shares[group][2]),
                impact_ratio=float(ratio.value),
            )
            if group == other or np.isnan(ratio.value):
                records.append(record)
                continue
            interval = (float(ratio.low), float(ratio.high))
            status, reason = _allowing_for(statuses[group], doubts[0][group], doubts[1][group])
            records.append(replace(record, impact_ratio_interval=interval, status=status))
            details: Details = {
                "p": float(ratio.p),
                "adjusted_p": float(p[group]),
                "segment_kind": axis.kind,
                "column": axis.column,
                "level": record.level,
                "rate": record.selection_rate,
                "reference_rate": shares[other][0],
                "rows": record.rows,
                "estimated": True,
                "reference_rows": round(rates.rows[other]),
            }
            findings.append(
                Finding(
                    rule.check,
                    status,
                    record.attribute,
                    record.group,
                    measure=rule.measure,
                    reference=record.reference,
                    value=record.impact_ratio,
                    interval=interval,
                    standard_error=float(ratio.standard_error),
                    threshold=rule.threshold,
                    reason=reason,
                    details=details,
                    segment=record.segment,
                )
            )
    return records, findings
