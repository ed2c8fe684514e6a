"""Selection rates and the adverse impact ratio (the four-fifths rule, 29 CFR 1607.4(D)).

Also the ratio's bounds, given those of unknown group, and the ratio within strata (Mantel and
Haenszel, 1959).
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from auditor.analyses.outcomes.compare_groups import (
    GroupSet,
    Pairs,
    Rule,
    Standards,
    from_sums,
    judge_groups,
    not_within,
    with_details,
)
from auditor.analyses.outcomes.disclosure import Published
from auditor.analyses.outcomes.group_table import Columns, hidden
from auditor.arrays import ALPHA, Floats, Ints
from auditor.checks import RAISED
from auditor.scan.groups import Attribute
from auditor.scan.segments import Strata
from auditor.scan.tallies import NO, YES, Decisions, GroupTallies
from auditor.schema.findings import Details, Finding
from auditor.schema.outcomes import StratumRate
from auditor.stats.basic import divide, holm
from auditor.stats.effective_size import PersonSums, at_effective_size
from auditor.stats.two_groups import Contrast, rate, rate_difference, rate_ratio, stratified_ratio

# A ratio within strata says nothing of the people who share none with the reference.
LEAST_COVERED = 0.5
MOST_STRATA_LISTED = 50
# Between the shares of a group's refusals and of its selections whose stratum is blank.
UNEVENLY_BLANK = 0.05
BLANK_STRATUM = "stratum_blank_by_decision"


def ratio_rule(standards: Standards, counts: Floats, measure: str | None = None) -> Rule:
    undefined = "reference_never_selected" if counts[:-1, YES].any() else "nobody_selected"
    return standards.rule("impact_ratio", undefined, measure)


def selection_columns(decisions: Decisions, overall_rate: float, ratios: Pairs) -> Columns:
    group_set, counts = ratios.group_set, decisions.effective
    rates, rows = rate(counts).value, decisions.heads.sum(1)
    selected = np.where(rows > 0, np.round(rows * rates, 9), 0)
    return {
        "impact_ratio": ratios.against_reference(),
        "difference": Pairs(group_set, from_sums(rate_difference, counts)).against_reference(),
        "shortfall": np.round(rows * overall_rate - selected, 9),
        "shortfall_to_reference": np.round(rows * rates[group_set.reference] - selected, 9),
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


def stratified_pairs(strata: Floats, design: PersonSums | None, group_set: GroupSet) -> Pairs:
    """From weights by group, stratum and decision, and the design of each group as a whole.

    A person may be in several strata, so effective sizes stratum by stratum would be too large.
    """
    strata = strata[:, strata.sum((0, 2)) > 0]
    weighted = from_sums(stratified_ratio, strata)
    if design is None:
        return Pairs(group_set, weighted)
    effective = from_sums(stratified_ratio, at_effective_size(strata, design))

    def compare(groups: Ints, others: Ints, growth: Floats) -> Contrast:
        value, sure = weighted(groups, others, growth).value, effective(groups, others, growth)
        shift = divide(value, sure.value)
        return Contrast(
            value, sure.low * shift, sure.high * shift, sure.standard_error * shift, sure.p
        )

    return Pairs(group_set, compare)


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
    adjusted: Pairs, strata: Floats, raw: Pairs, raw_findings: list[Finding], standards: Standards
) -> list[Finding]:
    """Each finding also says what the raw ratio is, and whether the two disagree."""
    conditional = standards.rule("conditional_impact", "no_common_strata")
    raw_status = {finding.group: finding.status for finding in raw_findings}
    groups, covered = raw.group_set.groups, share_in_common(strata, raw.group_set)
    findings = []
    for finding in judge_groups(adjusted, conditional):
        if finding.group and covered[groups.index(finding.group)] < LEAST_COVERED:
            finding = not_within(finding, "few_common_strata")
        if (
            finding.group
            and finding.reference
            and finding.status != "not_assessed"
            and finding.value is not None
        ):
            ratio = raw.table.value[groups.index(finding.group), groups.index(finding.reference)]
            raised = (finding.status in RAISED, raw_status.get(finding.group) in RAISED)
            beside_raw: Details = {
                "raw_ratio": float(ratio),
                "disagrees": raised[0] != raised[1] and not finding.reason,
                "reverses": bool((ratio - 1) * (finding.value - 1) < 0),
            }
            finding = with_details(finding, beside_raw)
        findings.append(finding)
    return findings


def blank_by_decision(tallies: Iterable[GroupTallies]) -> set[str]:
    """The stratum columns that some group has blank more often on one side of the decision.

    Such a column may be filled in after the decision, and holding it equal then hides any gap.
    """
    counts = defaultdict(list)
    for tally in tallies:
        for axis, decisions in tally.segments.items():
            if isinstance(axis, Strata) and len(axis.keys) == 1 and decisions.weights[:, -1].any():
                own = decisions.effective
                counts[axis.column].append(np.stack([own[:, :-1].sum(1), own[:, -1]], axis=-1))
    found = set()
    for column, parts in counts.items():
        both = np.concatenate(parts)
        gap = rate_difference(both[:, NO], both[:, YES])
        if ((np.maximum(gap.low, -gap.high) > UNEVENLY_BLANK) & (holm(gap.p) < ALPHA)).any():
            found.add(column)
    return found


def only_if_raised(
    columns: Columns, findings: list[Finding], group_set: GroupSet
) -> tuple[Columns, list[Finding]]:
    """Strata that follow from the decision can neither pass a gap nor explain it."""
    raised = [finding.group for finding in findings if finding.is_raised]
    return hidden(columns, np.array([group not in raised for group in group_set.groups])), [
        finding
        if finding.is_raised
        else Finding(
            finding.check, "not_assessed", finding.attribute, finding.group, reason=BLANK_STRATUM
        )
        for finding in findings
    ]


def stratum_rates(attribute: Attribute, strata: Strata, own: Published) -> list[StratumRate]:
    decisions, cover = own.tally.segments[strata], own.segment_covers[strata]
    rows, rates = decisions.heads.sum(2), rate(decisions.weights).value
    largest = np.argsort(-rows.sum(0), kind="stable")[:MOST_STRATA_LISTED]
    return [
        StratumRate(
            attribute.name,
            group,
            strata.levels[s],
            int(rows[g, s]),
            None if cover.rounded[g, s] else int(decisions.heads[g, s, YES]),
            rates[g, s],
        )
        for s in sorted(largest)
        for g, group in enumerate(attribute.groups)
        if rows[g, s] and not cover.withheld[g, s]
    ]
