"""The denial ratio, the odds ratio of refusal, and Becker's (1957) outcome test.

The outcome test asks how well those who were selected did.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from auditor.analyses.outcomes.compare_groups import (
    GroupSet,
    Pairs,
    Standards,
    from_sums,
    judge_groups,
    with_details,
)
from auditor.analyses.outcomes.error_rates import LOPSIDED, outcome_coverage, outcomes_of_selected
from auditor.analyses.outcomes.group_table import Columns
from auditor.arrays import ALPHA, Floats
from auditor.checks import WORST_FIRST
from auditor.scan.tallies import YES, GroupTallies
from auditor.schema.findings import Finding
from auditor.stats.two_groups import Contrast, odds_ratio, rate, rate_difference, rate_ratio


def assess_refusals(
    counts: Floats, group_set: GroupSet, impacts: Sequence[Finding], standards: Standards
) -> tuple[Columns, list[Finding]]:
    """From effective counts by group and decision."""
    refusals = counts[:, ::-1]
    rates, pairs = rate(refusals).value, Pairs(group_set, from_sums(denial_ratio, refusals))
    columns: Columns = {}
    if rates[group_set.reference] > 0:
        columns["denial_ratio"] = pairs.against_reference()
        odds = Pairs(group_set, from_sums(odds_ratio, refusals))
        columns["denial_odds_ratio"] = odds.against_reference()
    return columns, judge_denials(pairs, rates, impacts, standards)


def denial_ratio(group: Floats, other: Floats) -> Contrast:
    """If only the group is ever refused, the reference is given half a refusal (Haldane)."""
    exact = rate_ratio(group, other)
    is_infinite = (other[:, YES] == 0) & (other.sum(1) > 0) & (group[:, YES] > 0)
    if not is_infinite.any():
        return exact
    finite = rate_ratio(group, other + np.outer(is_infinite, [0.5, 0.5]))
    return finite._replace(high=exact.high, p=exact.p)


def judge_denials(
    pairs: Pairs, refusal_rates: Floats, impacts: Sequence[Finding], standards: Standards
) -> list[Finding]:
    impact_of = {finding.group: finding.status for finding in impacts}
    findings = []
    for found in judge_groups(pairs, standards.rule("denial_ratio", "reference_never_refused")):
        found = _with_rates(found, pairs.group_set, refusal_rates)
        if found.is_raised:
            impact = WORST_FIRST.index(impact_of.get(found.group, "within"))
            found = with_details(
                found,
                {
                    "repeats_impact_ratio": impact <= WORST_FIRST.index(found.status),
                    "reference_never_refused": found.details["reference_rate"] == 0,
                },
            )
        findings.append(found)
    return findings


def judge_higher_bar(
    tally: GroupTallies, group_set: GroupSet, standards: Standards
) -> list[Finding]:
    """Becker's (1957) outcome test, for where outcomes are known mainly for the selected."""
    if_refused, if_selected = outcome_coverage(tally.cells.sum(0))
    if not if_selected > LOPSIDED * if_refused:
        return []
    counts, selected = outcomes_of_selected(tally), tally.decisions.effective
    pairs = Pairs(group_set.able_to_measure(counts.sum(1)), from_sums(rate_difference, counts))
    findings = []
    for found in judge_groups(pairs, standards.rule("higher_bar", "too_few_outcomes")):
        if found.is_raised:
            group, other = group_set.positions(found)
            gap = rate_difference(selected[[group]], selected[[other]])
            # Under one bar for all, the group that is selected more often also tends to do better.
            if gap.value[0] > 0 and gap.p[0] < ALPHA:
                if group == pairs.group_set.reference:
                    continue
                found = replace(found, status="inconclusive", reason="selected_more_often")
        findings.append(_with_rates(found, group_set, rate(counts).value))
    return findings


def _with_rates(finding: Finding, group_set: GroupSet, rates: Floats) -> Finding:
    if finding.status == "not_assessed":
        return finding
    own, theirs = rates[group_set.positions(finding)].tolist()
    return with_details(finding, {"rate": own, "reference_rate": theirs})
