"""Adjusted gaps: refusals or prices against the reference's, with the controls held equal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from auditor.analyses.context import Context, Result, once
from auditor.analyses.outcomes import by_group
from auditor.analyses.outcomes.compare_groups import Standards
from auditor.analyses.outcomes.missing_data import allowing_for_blank_scores
from auditor.analyses.outcomes.segments import allowing_for_harm
from auditor.analyses.regression.adjustment import Adjustment
from auditor.analyses.regression.comparisons import MOST_GROUPS, groups_to_compare
from auditor.analyses.regression.fit import Regression
from auditor.analyses.regression.gap_records import GapRecords
from auditor.analyses.regression.price_segments import harmed_in_segments
from auditor.analyses.regression.rows import (
    HEADS,
    Membership,
    RegressionRows,
    every_row,
    memberships,
)
from auditor.analyses.regression.segments import segment_columns
from auditor.analyses.regression.targets import REFUSED, SCORE, results, score_is_a_price
from auditor.arrays import Floats
from auditor.data.controls import Control
from auditor.labels import label_key
from auditor.models.base import Prediction
from auditor.scan.roles import ColumnRoles
from auditor.scan.segments import Axis
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.regression import BASIS_POINTS, AdjustedModel, AdjustedPart, ControlSummary


@once()
def run(context: Context) -> Result[AdjustedPart]:
    if not context.config.protected:
        return Result(AdjustedPart())
    if not context.controls:
        is_required = "adjusted_gap" in context.profile.required_checks
        is_due = is_required or bool(context.config.data.score and context.config.data.score.unit)
        return Result(AdjustedPart(), [not_assessed("adjusted_gap", None, "no_controls")] * is_due)
    with context.stage("Adjusting gaps"):
        return _adjust(context)


def _adjust(context: Context) -> Result[AdjustedPart]:
    roles, controls, targets = context.scan.row_counts.roles, context.controls, _targets(context)
    needs_model = roles.basis == "model" or (SCORE in targets and roles.score is None)
    keys = [control.key for control in controls]
    axes = context.binning.axes if SCORE in targets else ()
    columns = partial(_columns, roles, controls, axes)
    rows = every_row(context.scan, columns, keys, needs_model=needs_model)
    part, findings = AdjustedPart(controls=list(_summaries(rows, controls))), []
    for membership in memberships(roles):
        for target in targets:
            findings += _Study(context, membership, target).run(rows, part)
    return Result(part, findings)


def _targets(context: Context) -> list[str]:
    roles = context.roles
    controlled = {label_key(control.name) for control in context.controls}
    is_control = roles.score is not None and label_key(roles.score.column) in controlled
    has_price = context.binning.scale is not None and score_is_a_price(context) and not is_control
    return [REFUSED] * (roles.basis != "score_median") + [SCORE] * has_price


def _columns(
    roles: ColumnRoles,
    controls: Sequence[Control],
    axes: Sequence[Axis],
    frame: pd.DataFrame,
    prediction: Prediction | None,
) -> dict[str, Floats]:
    columns = results(roles, frame, prediction)
    columns |= segment_columns(axes, frame, columns[SCORE])
    for control in controls:
        values = control.values(frame)
        columns[control.key] = np.where(np.isinf(values), np.nan, values)
    # Which rows have every control is asked at each pass.
    columns["lacking"] = sum((np.isnan(columns[c.key]) for c in controls), np.zeros(len(frame)))
    return columns


def _summaries(rows: RegressionRows, controls: Sequence[Control]) -> Iterator[ControlSummary]:
    for control in controls:
        missing = sum(float(block[HEADS] @ np.isnan(block[control.key])) for block in rows)
        kind: Literal["number", "label"] = "number" if control.levels is None else "label"
        yield ControlSummary(control.name, control.plain_name, kind, round(missing))


@dataclass(frozen=True)
class _Study:
    context: Context
    membership: Membership
    target: str

    def run(self, rows: RegressionRows, part: AdjustedPart) -> list[Finding]:
        context, membership, attribute = self.context, self.membership, self.membership.attribute
        rule = Standards(context.profile, context.thresholds).rule(
            "adjusted_gap", "too_few_to_regress"
        )
        is_price, settings = self.target == SCORE, context.config.data.score
        given = settings.tolerance if settings else None
        times = BASIS_POINTS if settings and settings.unit == "%" else 1
        if is_price:
            rule = replace(rule, measure="amount" if times == 1 else "basis_points")

        def blocked(reason: str) -> list[Finding]:
            return [not_assessed(rule.check, attribute.name, reason, measure=rule.measure)]

        controls = [c for c in context.controls if c.attribute != attribute.name]
        if not controls:
            return blocked("no_controls")
        if membership.size > MOST_GROUPS:
            return blocked("too_many_to_regress")
        population = membership.known(rows)
        raw = Regression(population, population.having(self.target), membership, self.target, [])
        complete = raw.rows.where(lambda block: block["lacking"] == 0)
        empty = Regression(population, complete, membership, self.target, [])
        used = empty.sizes.rows
        model = AdjustedModel(
            attribute=attribute.name,
            measure="difference" if is_price else "denial_odds_ratio",
            column=self._column(),
            rows=_by_group(membership, used),
            lacking=_by_group(membership, raw.sizes.rows - used),
            itself=[c.name for c in context.controls if c not in controls],
        )
        part.adjusted_models.append(model)
        if not used.any():
            return blocked("no_complete_rows")
        scale = 1.0
        if is_price:
            if not (spread := _standard_deviation(raw)):
                return blocked("too_few_scores")
            assert context.binning.scale
            # In its own units, so that a wider spread of prices makes no later gap look smaller.
            tolerance = given or context.thresholds["adjusted_price"] * spread
            rule = replace(rule, threshold=tolerance * times)
            scale = -context.binning.scale.direction * times
            model = replace(model, standard_deviation=spread, tolerance=tolerance)
        group_set = groups_to_compare(context, membership, empty.sizes)
        adjustment = Adjustment(empty, controls, group_set, rule, scale)
        if not adjustment.has_enough:
            return blocked("too_few_for_controls")
        regression = adjustment.regression
        part.adjusted_models[-1] = replace(
            model,
            curvature_p=adjustment.curvature_p,
            redundant=[
                control.name
                for control, place in zip(controls, regression.places.values(), strict=True)
                if not regression.is_used[place].any()
            ],
        )
        records = GapRecords(adjustment, raw, model, context.thresholds["proxy"])
        pooled, harms = records.findings(part), []
        if is_price:
            harms = list(harmed_in_segments(context, adjustment, pooled))
            outcomes = by_group.run(context).findings
            pooled = allowing_for_blank_scores(allowing_for_harm(pooled, harms), outcomes)
        part.adjusted.extend(records.with_statuses(pooled))
        return [*pooled, *harms]

    def _column(self) -> str | None:
        role = self.context.roles.score if self.target == SCORE else self.context.roles.required
        return role.column if role else None


def _by_group(membership: Membership, sizes: Floats) -> dict[str, int]:
    return dict(zip(membership.attribute.groups, map(round, sizes.tolist()), strict=True))


def _standard_deviation(raw: Regression) -> float:
    weight = raw.sizes.weight.sum()
    mean = raw.products[:-1, -1].sum() / weight
    squares = sum(block.weights @ (block[raw.target] - mean) ** 2 for block in raw.rows)
    spread = float(np.sqrt(squares / weight))
    return spread if spread > 1e-12 * abs(mean) else 0
