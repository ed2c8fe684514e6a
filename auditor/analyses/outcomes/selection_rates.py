"""Who is selected: rates, impact ratios, what the unknown could change, and like with like."""

from dataclasses import replace

import numpy as np

from auditor.analyses.outcomes.compare_groups import GroupSet, Pairs, Rule, from_sums, judge_groups
from auditor.analyses.outcomes.group_table import Columns
from auditor.arrays import Floats
from auditor.checks import RAISED
from auditor.scan.tallies import NO, YES
from auditor.schema.findings import Details, Finding
from auditor.stats.basic import divide
from auditor.stats.two_groups import rate, rate_difference, rate_ratio, stratified_ratio

# A ratio within strata says nothing of the people who share none with the reference.
LEAST_COVERED = 0.5


def ratio_rule(threshold: float, counts: Floats, measure: str | None = None) -> Rule:
    undefined = "reference_never_selected" if counts[:-1, YES].any() else "nobody_selected"
    return Rule("impact_ratio", measure, threshold, undefined)


def selection_columns(counts: Floats, ratios: Pairs) -> Columns:
    """From counts by group and decision."""
    group_set = ratios.group_set
    rates, people, selected = rate(counts), counts.sum(1), counts[:, YES]
    return {
        "impact_ratio": ratios.against_reference(),
        "difference": Pairs(group_set, from_sums(rate_difference, counts)).against_reference(),
        "shortfall": people * selected.sum() / people.sum() - selected,
        "shortfall_to_reference": people * rates.value[group_set.reference] - selected,
    }


def unknown_columns(counts: Floats, group_set: GroupSet) -> Columns:
    """The ratio's extremes, were the unknown shared out between a group and the reference."""
    known, unknown = counts[:-1], counts[-1]
    if not unknown.any():
        return {}
    refused, selected = unknown * [1, 0], unknown * [0, 1]
    reference = np.broadcast_to(known[group_set.reference], known.shape)
    lowest = rate_ratio(known + refused, reference + selected).value
    highest = rate_ratio(known + selected, reference + refused).value
    lowest[group_set.reference] = highest[group_set.reference] = np.nan
    return {"lowest_ratio_with_unknowns": lowest, "highest_ratio_with_unknowns": highest}


def stratified_pairs(strata: Floats, group_set: GroupSet) -> Pairs:
    """From counts by group, stratum and decision."""
    return Pairs(group_set, from_sums(stratified_ratio, strata[:, strata.sum((0, 2)) > 0]))


def strata_columns(strata: Floats, adjusted: Pairs) -> Columns:
    known = strata[:-1]
    # Conditional demographic disparity. It is undefined where all are accepted or all rejected.
    totals = known.sum(0)
    sizes = totals.sum(1) * (totals > 0).all(1)
    shares = np.nan_to_num(divide(known, totals))
    return {
        "conditional_ratio": adjusted.against_reference(),
        "conditional_disparity": divide((shares[..., NO] - shares[..., YES]) @ sizes, sizes.sum()),
        "share_in_common_strata": share_in_common(strata, adjusted.group_set),
    }


def share_in_common(strata: Floats, group_set: GroupSet) -> Floats:
    people = strata[:-1].sum(2)
    return divide(people @ (people[group_set.reference] > 0), people.sum(1))


def judge_strata(
    adjusted: Pairs, strata: Floats, raw: Pairs, raw_findings: list[Finding], rule: Rule
) -> list[Finding]:
    """Each finding also says what the raw ratio is, and whether the two disagree."""
    conditional = replace(rule, check="conditional_impact", undefined="no_common_strata")
    raw_status = {finding.group: finding.status for finding in raw_findings}
    groups, covered = raw.group_set.groups, share_in_common(strata, raw.group_set)
    findings = []
    for finding in judge_groups(adjusted, conditional):
        is_pass = finding.status == "within"
        if is_pass and finding.group and covered[groups.index(finding.group)] < LEAST_COVERED:
            finding = replace(finding, status="inconclusive", reason="few_common_strata")
        if finding.group and finding.reference and finding.value is not None:
            ratio = raw.table.value[groups.index(finding.group), groups.index(finding.reference)]
            raised = (finding.status in RAISED, raw_status.get(finding.group) in RAISED)
            beside_raw: Details = {
                "raw_ratio": float(ratio),
                "disagrees": raised[0] != raised[1] and not finding.reason,
                "reverses": bool((ratio - 1) * (finding.value - 1) < 0),
            }
            finding = replace(finding, details=finding.details | beside_raw)
        findings.append(finding)
    return findings
