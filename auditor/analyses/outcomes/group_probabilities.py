"""Selection rates where people have group probabilities (such as BISG) and no labels.

Weighting by the probabilities pulls every group towards the average and so shrinks a real gap.
Regressing the decision on them does not, so that estimate is the one that is judged.
"""

from functools import partial

import numpy as np

from auditor.analyses.outcomes.compare_groups import GroupSet, Pairs, Standards, judge_groups
from auditor.analyses.outcomes.group_table import Columns
from auditor.analyses.outcomes.refusals import judge_denials
from auditor.analyses.outcomes.selection_rates import ratio_rule
from auditor.arrays import Floats, Ints
from auditor.scan.groups import Inferred
from auditor.scan.tallies import NO, YES, Tallies
from auditor.schema.findings import Finding, not_assessed
from auditor.stats.basic import Z, divide, normal_p
from auditor.stats.two_groups import Contrast, Estimate

WORST_CONDITION = 1e10


def assess_inferred(
    attribute: Inferred, tallies: Tallies, standards: Standards
) -> tuple[GroupSet, Columns, list[Finding]]:
    tally, everyone = tallies.memberships[attribute.name], tallies.everyone.decisions
    counts = np.vstack([tally.moments.sum((2, 3, 4)).T, tally.unknown])
    people = counts.sum(1)
    weighted = divide(counts[:, YES], people)
    # Weights and repeated people are taken to cost each group what they cost everyone.
    rates, covariance = _regress(tally.moments * everyone.effective.sum() / everyone.weights.sum())
    group_set = GroupSet.with_reference(attribute, people, weighted, standards.profile.reference)

    def compare(of: Floats, groups: Ints, others: Ints, growth: Floats) -> Contrast:
        var_top, var_bottom = covariance[groups, groups], covariance[others, others]
        cov = covariance[groups, others] / growth
        return _ratio(of[groups], of[others], var_top / growth, var_bottom / growth, cov)

    pairs, denials = (Pairs(group_set, partial(compare, each)) for each in (rates, 1 - rates))
    reach = Z * np.sqrt(np.diag(covariance))
    columns: Columns = {
        "rows": people,
        "share": people / people.sum(),
        "selection_rate": Estimate(*np.clip([rates, rates - reach, rates + reach], 0, 1)),
        "impact_ratio": pairs.against_reference(),
        "denial_ratio": denials.against_reference(),
        "weighted_rate": weighted,
        "weighted_ratio": divide(weighted, weighted[group_set.reference]),
    }
    if np.isnan(rates).all():
        checks = ("impact_ratio", "denial_ratio")
        return (
            group_set,
            columns,
            [not_assessed(c, attribute.name, "groups_inseparable") for c in checks],
        )
    impacts = judge_groups(pairs, ratio_rule(standards, counts))
    return group_set, columns, impacts + judge_denials(denials, 1 - rates, impacts, standards)


def _regress(moments: Floats) -> tuple[Floats, Floats]:
    """Least squares without an intercept, and its covariance: White's, plus a floor."""
    groups = moments.shape[1]
    design = moments.sum((0, 3, 4))
    present = np.diag(design) > 0
    if not present.any() or np.linalg.cond(design[present][:, present]) > WORST_CONDITION:
        return np.full(groups, np.nan), np.full((groups, groups), np.nan)
    inverse = np.linalg.pinv(design)
    rates = inverse @ moments[YES].sum((1, 2, 3))
    # A person's residual is the sum over groups of probability × (decision − the group's rate).
    spread = sum(moments[side] @ (side - rates) @ (side - rates) for side in (NO, YES))
    # One more person of unknown decision in each group, or 3 of 3 selected would seem certain.
    return np.where(present, rates, np.nan), inverse @ (spread + np.eye(groups)) @ inverse


def _ratio(
    top: Floats, bottom: Floats, var_top: Floats, var_bottom: Floats, cov: Floats
) -> Contrast:
    """With Fieller's interval, which does not exist where the bottom may be zero."""
    value = np.maximum(divide(top, np.where(bottom > 0, bottom, 0)), 0)
    square = bottom**2 - Z**2 * var_bottom
    square[square <= 0] = np.nan
    middle = top * bottom - Z**2 * cov
    reach = np.sqrt(np.maximum(middle**2 - square * (top**2 - Z**2 * var_top), 0))
    low, high = (np.maximum((middle + side * reach) / square, 0) for side in (-1, 1))
    error = divide(np.sqrt(abs(var_top - 2 * value * cov + value**2 * var_bottom)), bottom)
    p = normal_p(top - bottom, np.sqrt(abs(var_top + var_bottom - 2 * cov)))
    return Contrast(value, low, high, error, p)
