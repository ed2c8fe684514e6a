"""Who is selected: rates, impact ratios, what the unknown could change, and like with like."""

from dataclasses import replace

import numpy as np

from auditor.analyses.contrasts import rate, rate_difference, rate_ratio, stratified_ratio
from auditor.analyses.group_table import Columns
from auditor.analyses.pairwise import Pairs, Roster, Rule, from_sums, judge_groups
from auditor.arrays import Floats
from auditor.findings import RAISED, Finding
from auditor.scan.tallies import NO, YES
from auditor.stats import divide


def ratio_rule(threshold: float, counts: Floats, measure: str | None = None) -> Rule:
    undefined = "reference_never_selected" if counts[:-1, YES].any() else "nobody_selected"
    return Rule("impact_ratio", measure, threshold, undefined, is_ratio=True)


def selection_columns(counts: Floats, ratios: Pairs) -> Columns:
    """From counts by group and decision."""
    roster = ratios.roster
    rates, people, selected = rate(counts), counts.sum(1), counts[:, YES]
    return {
        "impact_ratio": ratios.against_reference(),
        "difference": Pairs(roster, from_sums(rate_difference, counts)).against_reference(),
        "shortfall": people * selected.sum() / people.sum() - selected,
        "shortfall_to_reference": people * rates.value[roster.reference] - selected,
    }


def unknown_columns(counts: Floats, roster: Roster) -> Columns:
    """The ratio's extremes, were the unknown shared out between a group and the reference."""
    known, unknown = counts[:-1], counts[-1]
    if not unknown.any():
        return {}
    refused, selected = unknown * [1, 0], unknown * [0, 1]
    reference = np.broadcast_to(known[roster.reference], known.shape)
    lowest = rate_ratio(known + refused, reference + selected).value
    highest = rate_ratio(known + selected, reference + refused).value
    lowest[roster.reference] = highest[roster.reference] = np.nan
    return {"lowest_ratio_with_unknowns": lowest, "highest_ratio_with_unknowns": highest}


def stratified_pairs(strata: Floats, roster: Roster) -> Pairs:
    """From counts by group, stratum and decision."""
    return Pairs(roster, from_sums(stratified_ratio, strata[:, strata.sum((0, 2)) > 0]))


def strata_columns(strata: Floats, adjusted: Pairs) -> Columns:
    known = strata[:-1]
    people = known.sum(2)
    shared = people[adjusted.roster.reference] > 0
    # Conditional demographic disparity. It is undefined where all are accepted or all rejected.
    totals = known.sum(0)
    sizes = totals.sum(1) * (totals > 0).all(1)
    shares = np.nan_to_num(divide(known, totals))
    return {
        "conditional_ratio": adjusted.against_reference(),
        "conditional_disparity": divide((shares[..., NO] - shares[..., YES]) @ sizes, sizes.sum()),
        "share_in_common_strata": divide(people @ shared, people.sum(1)),
    }


def judge_strata(
    adjusted: Pairs, raw: Pairs, raw_findings: list[Finding], rule: Rule
) -> list[Finding]:
    """Each finding also says what the raw ratio is, and whether the two disagree."""
    conditional = replace(rule, check="conditional_impact", undefined="no_common_strata")
    raw_status = {finding.group: finding.status for finding in raw_findings}
    groups = raw.roster.groups
    findings = []
    for finding in judge_groups(adjusted, conditional):
        if finding.group and finding.reference and finding.value is not None:
            ratio = raw.table.value[groups.index(finding.group), groups.index(finding.reference)]
            raised = (finding.status in RAISED, raw_status.get(finding.group) in RAISED)
            beside_raw = {
                "raw_ratio": float(ratio),
                "disagrees": finding.status != "not_assessed" and raised[0] != raised[1],
                "reverses": bool((ratio - 1) * (finding.value - 1) < 0),
            }
            finding = replace(finding, details={**finding.details, **beside_raw})
        findings.append(finding)
    return findings
