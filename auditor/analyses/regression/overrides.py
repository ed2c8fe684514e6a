"""Overrides: where recorded decisions depart from the model's, by group.

The measure is a linear probability model of refusal on the group and a spline of the score, on
each side of the model's decision. So staff who are stricter near the cut-off, with everyone
alike, raise nothing, although one group may lie nearer to it.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from auditor.analyses.context import Context, Result, once
from auditor.analyses.outcomes.compare_groups import Standards, with_details
from auditor.analyses.regression.comparisons import MOST_GROUPS, groups_to_compare, judged
from auditor.analyses.regression.fit import Fit, Regression, at_the_same
from auditor.analyses.regression.rows import (
    Block,
    Membership,
    RegressionRows,
    every_row,
    kept_of,
    memberships,
    stored,
)
from auditor.analyses.regression.targets import REFUSED, SCORE, results, score_is_a_price
from auditor.arrays import Bools, Floats, reaches
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.models.base import Prediction
from auditor.scan.roles import ColumnRoles
from auditor.schema.findings import Details, Finding, not_assessed
from auditor.schema.regression import OverrideMeasure, OverrideRow, OverridesPart, OverrideSplit
from auditor.stats.basic import divide
from auditor.stats.suppression import is_small

MODEL_REFUSED = "model_refused"
SIDES: dict[OverrideMeasure, int] = {"high_side": 0, "low_side": 1}


@once()
def run(context: Context) -> Result[OverridesPart]:
    roles, scan = context.scan.row_counts.roles, context.scan
    score = roles.score if roles.score and not score_is_a_price(context) else None
    if not (context.config.protected and roles.basis == "decision" and (score or scan.predictor)):
        return Result(OverridesPart())
    by_model = scan.predictor is not None and not (score and score.threshold is not None)
    # The sample is scored already, and is large; only weights or repeated people thin it out.
    is_sampled = by_model and not roles.has_design and not scan.sample.is_whole_table
    part = OverridesPart(
        overridden="model" if by_model else "score", overrides_are_sampled=is_sampled
    )
    columns, findings = partial(_columns, roles, by_model), []
    with context.stage("Looking for overrides"):
        if is_sampled:
            frame = kept_of(roles, columns, scan.sample.role_columns, scan.prediction)
            rows = stored([frame])
        else:
            rows = every_row(scan, columns, needs_model=by_model)
        for membership in memberships(roles):
            own = rows
            if is_sampled:
                drawn = scan.sample.members.get(membership.attribute.name, [scan.sample.everyone])
                own = stored([frame.iloc[np.sort(np.concatenate(drawn))]])
            findings += _of_attribute(context, membership, own, part)
    is_absent = all((block[REFUSED] == block[MODEL_REFUSED]).all() for block in rows)
    return Result(replace(part, overrides_are_absent=is_absent), findings)


def _columns(
    roles: ColumnRoles, by_model: bool, frame: pd.DataFrame, prediction: Prediction | None
) -> dict[str, Floats]:
    columns, approved = results(roles, frame, prediction), None
    if by_model:
        assert prediction
        columns[SCORE], approved = prediction.score, prediction.decision
    elif roles.score and roles.score.threshold is not None:
        approved = reaches(columns[SCORE], roles.score.threshold, roles.score.direction)
    refused = np.full(len(frame), np.nan) if approved is None else np.where(approved, 0.0, 1.0)
    return columns | {MODEL_REFUSED: refused}


def _on_side(side: int, block: Block) -> Bools:
    return block[MODEL_REFUSED] == side


def _of_attribute(
    context: Context, membership: Membership, rows: RegressionRows, part: OverridesPart
) -> list[Finding]:
    name, population = membership.attribute.name, membership.known(rows)
    if membership.size > MOST_GROUPS:
        return [not_assessed("override", name, "too_many_to_regress")]

    def regression(among: RegressionRows) -> Regression:
        return Regression(population, among, membership, REFUSED, [])

    scored = regression(population.having(SCORE))
    if not scored.sizes.rows.any():
        return [not_assessed("override", name, "no_score")]
    sides = {m: regression(scored.rows.where(partial(_on_side, s))) for m, s in SIDES.items()}
    sides = {m: each for m, each in sides.items() if each.sizes.rows.any()} or {
        "same_score": scored
    }
    fits = {measure: at_the_same(each, SCORE) for measure, each in sides.items()}
    _split(context, scored, fits, part)
    people = np.array([each.sizes.people for each in sides.values()])
    is_rounded = bool(is_small(people).any()) and not membership.is_inferred
    return [f for m, fit in fits.items() for f in _judge(context, m, fit, part, is_rounded)]


def _covariance(fit: Fit) -> Floats:
    """Never surer than if all groups' decisions varied alike: a small group may well have no
    override at all, and the sandwich alone would then be certain of it."""
    regression, groups = fit.regression, fit.regression.groups
    sizes, robust = regression.sizes, fit.covariance[:groups, :groups]
    if regression.membership.is_inferred:
        return robust
    pooled = fit.deviance / sizes.weight.sum() * divide(sizes.squared_weight, sizes.weight**2)
    own = np.diag(regression.with_terms([]).linear_fit.covariance)
    return robust + np.diag(np.maximum(np.nan_to_num(pooled) - own, 0))


def _judge(
    context: Context, measure: OverrideMeasure, fit: Fit, part: OverridesPart, is_rounded: bool
) -> list[Finding]:
    """Rates are rounded where a subtraction could otherwise give a handful of people's results."""
    regression, is_inferred = fit.regression, fit.regression.membership.is_inferred
    group_set = groups_to_compare(context, regression.membership, regression.sizes)
    standards = Standards(context.profile, context.thresholds)
    rule = standards.rule("override", "too_few_to_regress", measure)

    def obstacle(group: int, other: int) -> str | None:
        if not regression.tells_apart(group, other):
            return "groups_inseparable"
        return "no_common_scores" if regression.reveals_group(group, other) else None

    people = regression.sizes.people
    found = judged(group_set, rule, fit.coefficients, _covariance(fit), people, obstacle)
    refused, rows = np.clip(regression.means[:, -1], 0, 1), regression.sizes.rows
    rates = (1 - refused if measure == "low_side" else refused).round(10)
    if is_inferred:
        rows = regression.products_of_all.sum(1) * regression.shares
    if is_rounded:
        step = divide(FEWEST_PEOPLE_NAMED, people)
        rates = np.minimum((rates / step).round() * step, 1)
    is_counted = not (is_inferred or is_rounded or context.roles.weight_key)
    by_group, reference = {finding.group: finding for finding in found}, group_set.reference_name
    for place in np.flatnonzero(regression.is_separable & (rows > 0)).tolist():
        if place not in group_set.skipped:
            own = by_group.get(group_set.groups[place])
            part.overrides.append(
                OverrideRow(
                    attribute=group_set.attribute,
                    group=group_set.groups[place],
                    reference=(own and own.reference) or reference,
                    measure=measure,
                    rows=round(rows[place]),
                    overridden=round(rates[place] * rows[place]) if is_counted else None,
                    rate=float(rates[place]),
                    is_rounded=is_rounded,
                    gap=own.value if own else None,
                    gap_interval=own.interval if own else None,
                    status=own.status if own else None,
                )
            )

    def with_rates(finding: Finding) -> Finding:
        if finding.status == "not_assessed":
            return finding
        group, other = group_set.positions(finding)
        details: Details = {
            "rate": float(rates[group]),
            "reference_rate": float(rates[other]),
            "rows": round(rows[group]),
            "estimated": is_inferred or is_rounded or part.overrides_are_sampled,
        }
        return with_details(finding, details)

    return list(map(with_rates, found))


def _split(
    context: Context, scored: Regression, fits: dict[OverrideMeasure, Fit], part: OverridesPart
) -> None:
    """Only for groups that are large enough on each side, whose sums it would give away."""
    group_set = groups_to_compare(context, scored.membership, scored.sizes)
    other, recorded = group_set.reference, scored.means[:, -1]
    shares = {m: divide(fit.regression.shares, scored.shares) for m, fit in fits.items()}
    in_model = None if "same_score" in fits else shares.get("low_side", np.zeros(scored.groups))
    left = sum(
        shares[m] * (fit.coefficients - fit.coefficients[other])[: scored.groups]
        for m, fit in fits.items()
    )
    people = np.array([fit.regression.sizes.people for fit in fits.values()])
    is_shown = scored.is_separable & ~is_small(people).any(0)
    is_shown[list(group_set.skipped)] = False
    for group in np.flatnonzero(is_shown & is_shown[other] & (scored.sizes.rows > 0)):
        if group != other:
            part.override_splits.append(
                OverrideSplit(
                    attribute=group_set.attribute,
                    group=group_set.groups[group],
                    reference=group_set.reference_name,
                    recorded=recorded[group] - recorded[other],
                    in_model=None if in_model is None else in_model[group] - in_model[other],
                    at_same_score=np.asarray(left)[group],
                )
            )
