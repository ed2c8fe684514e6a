"""Overrides: where recorded decisions depart from the model's, by group.

The measure is a linear probability model of refusal on the group and a spline of the score, on
each side of the model's decision. So staff who are stricter near the cut-off, with everyone
alike, raise nothing, although one group may lie nearer to it.
"""

from functools import partial

import numpy as np
import pandas as pd

from auditor.analyses.context import Context, Result, once
from auditor.analyses.outcomes.compare_groups import Standards, with_details
from auditor.analyses.regression.comparisons import MOST_GROUPS, groups_to_compare, judged
from auditor.analyses.regression.fit import Fit, Regression, are_separable
from auditor.analyses.regression.rows import (
    Block,
    Membership,
    Rows,
    every_row,
    kept_of,
    memberships,
    stored,
)
from auditor.analyses.regression.targets import REFUSED, SCORE, results, score_is_a_price
from auditor.analyses.regression.terms import MOST_KNOTS, ROWS_FOR_KNOTS, bends, line
from auditor.arrays import Bools, Floats, reaches
from auditor.models.base import Prediction
from auditor.scan.roles import ColumnRoles
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.regression import OverrideMeasure, OverrideRow, OverridesPart, OverrideSplit
from auditor.stats.basic import divide
from auditor.stats.suppression import is_small

MODEL_REFUSED = "model_refused"
SIDES: dict[OverrideMeasure, int] = {"high_side": 0, "low_side": 1}
ROWS_A_KNOT = 50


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
        else:
            rows = every_row(scan, columns, needs_model=by_model)
        for membership in memberships(roles):
            if is_sampled:
                own = scan.sample.members.get(membership.attribute.name, [scan.sample.everyone])
                rows = stored([frame.iloc[np.sort(np.concatenate(own))]])
            findings += _of_attribute(context, membership, rows, part)
    return Result(part, findings)


def _columns(
    roles: ColumnRoles, by_model: bool, frame: pd.DataFrame, prediction: Prediction | None
) -> dict[str, Floats]:
    columns, approved = results(roles, frame, prediction), None
    if by_model:
        assert prediction
        columns[SCORE], approved = prediction.score, prediction.decision
    elif roles.score and roles.score.threshold is not None:
        approved = reaches(columns[SCORE], roles.score.threshold, roles.score.direction)
    refused = np.full(len(frame), np.nan) if approved is None else 1.0 - approved
    return columns | {MODEL_REFUSED: refused}


def _on_side(side: int, block: Block) -> Bools:
    return block[MODEL_REFUSED] == side


def _of_attribute(
    context: Context, membership: Membership, rows: Rows, part: OverridesPart
) -> list[Finding]:
    name, population = membership.attribute.name, membership.known(rows)
    if membership.size > MOST_GROUPS:
        return [not_assessed("override", name, "too_many_to_regress")]

    def regression(among: Rows) -> Regression:
        return Regression(population, among, membership, REFUSED, [])

    scored = regression(population.having(SCORE))
    if not scored.sizes.rows.any():
        return [not_assessed("override", name, "no_score")]
    sides = {m: regression(scored.rows.where(partial(_on_side, s))) for m, s in SIDES.items()}
    sides = {m: each for m, each in sides.items() if each.sizes.rows.any()} or {
        "same_score": scored
    }
    fits = {measure: _at_the_same_score(each) for measure, each in sides.items()}
    _split(context, scored, fits, part)
    return [f for measure, fit in fits.items() for f in _judge(context, measure, fit, part)]


def _at_the_same_score(empty: Regression) -> Fit:
    some = empty.rows.thinned([SCORE], ROWS_FOR_KNOTS)
    knots = min(MOST_KNOTS, int(empty.sizes.rows.sum() / ROWS_A_KNOT))
    straight = line(some, SCORE)
    return empty.with_terms([straight, *[bends(some, straight, knots)] * bool(knots)]).linear_fit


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
    context: Context, measure: OverrideMeasure, fit: Fit, part: OverridesPart
) -> list[Finding]:
    regression, sizes = fit.regression, fit.regression.sizes
    membership, refused = regression.membership, np.clip(regression.means[:, -1], 0, 1)
    group_set = groups_to_compare(context, membership, sizes)
    rule = Standards(context.profile, context.thresholds).rule(
        "override", "too_few_to_regress", measure
    )

    def obstacle(group: int, other: int) -> str | None:
        if not regression.tells_apart(group, other):
            return "groups_inseparable"
        return "no_common_scores" if regression.reveals_group(group, other) else None

    found = judged(group_set, rule, fit.coefficients, _covariance(fit), sizes.people, obstacle)
    rates = (1 - refused if measure == "low_side" else refused).round(10)
    is_counted = not (membership.is_inferred or context.roles.weight_key or measure == "same_score")
    is_shown = are_separable(regression.products_of_all) & (regression.shares > 0)
    by_group = {finding.group: finding for finding in found}
    people = (
        regression.products_of_all.sum(1) * regression.shares
        if membership.is_inferred
        else sizes.rows
    )
    for place, name in enumerate(group_set.groups):
        if place in group_set.skipped or not is_shown[place]:
            continue
        own = by_group.get(name)
        part.overrides.append(
            OverrideRow(
                attribute=group_set.attribute,
                group=name,
                reference=(own and own.reference) or group_set.reference_name,
                measure=measure,
                rows=round(people[place]),
                overridden=round(rates[place] * people[place]) if is_counted else None,
                rate=float(rates[place]),
                gap=own.value if own else None,
                gap_interval=own.interval if own else None,
                status=own.status if own else None,
            )
        )

    def with_rates(finding: Finding) -> Finding:
        if finding.status == "not_assessed":
            return finding
        pair = group_set.positions(finding)
        (rate, theirs), (rows, their_rows) = rates[pair].tolist(), people[pair].tolist()
        finding = with_details(finding, {"rate": rate, "reference_rate": theirs})
        finding = with_details(finding, {"rows": round(rows), "reference_rows": round(their_rows)})
        return with_details(finding, {"inferred": True}) if membership.is_inferred else finding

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
    is_shown = are_separable(scored.products_of_all) & ~is_small(people).any(0)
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
