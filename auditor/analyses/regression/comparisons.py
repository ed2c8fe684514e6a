"""From a coefficient for each group to the pairs of groups that every check judges."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from auditor.analyses.context import Context
from auditor.analyses.inputs import FEWEST_TO_EXPLAIN
from auditor.analyses.outcomes import by_group
from auditor.analyses.outcomes.compare_groups import GroupSet, Pairs, Rule, judge_groups
from auditor.analyses.regression.fit import GroupSizes, contrast_of
from auditor.analyses.regression.rows import Membership
from auditor.arrays import Floats, Ints
from auditor.schema.findings import Finding
from auditor.stats.two_groups import Contrast

MOST_GROUPS = 60

Obstacle = Callable[[int, int], str | None]
"""Why a group cannot be set against another, as a reason code."""


def groups_to_compare(context: Context, membership: Membership, sizes: GroupSizes) -> GroupSet:
    """With the reference of the outcome tests, and without the groups whose results they hide."""
    attribute, outcomes = membership.attribute, by_group.run(context).part
    summary = next(each for each in outcomes.attributes if each.attribute == attribute.name)
    skipped = {}
    for row in outcomes.groups:
        if row.attribute == attribute.name and not row.is_unknown:
            place = attribute.groups.index(row.group)
            if row.excluded_because or row.disclosure != "exact":
                skipped[place] = "excluded" if row.excluded_because else "withheld"
            elif row.rows and sizes.people[place] < FEWEST_TO_EXPLAIN:
                skipped[place] = "too_few_to_regress"
    rates = np.where(sizes.people > 0, 0, np.nan)
    rates[list(skipped)] = np.nan
    rows, people = np.append(sizes.rows, 0), np.append(sizes.people, 0)
    found = GroupSet.with_reference(attribute, rows, rates, context.profile.reference, people)
    reference = attribute.groups.index(summary.reference)
    if not summary.reference_is_named and np.isnan(rates[reference]):
        reference = found.reference
    return replace(
        found,
        # A group with none of these rows still exists, and is told why it is not compared.
        people=np.maximum(found.people, np.isin(np.arange(membership.size), list(skipped))),
        reference=reference,
        is_named=summary.reference_is_named,
        skipped=skipped,
    )


def judged(
    group_set: GroupSet,
    rule: Rule,
    values: Floats,
    covariance: Floats,
    people: Floats,
    obstacle: Obstacle = lambda group, other: None,
) -> list[Finding]:
    """For a ratio the values are logarithms."""

    def reason(group: int, other: int) -> str | None:
        own = group_set.skipped.get(group) or (None if people[group] else "empty_group")
        theirs = "no_reference" if other in group_set.skipped or not people[other] else None
        return own or theirs or (None if group == other else obstacle(group, other))

    everyone = range(len(group_set.groups))
    reasons = [[reason(group, other) for other in everyone] for group in everyone]
    is_blocked = np.array(reasons, bool)

    def compare(groups: Ints, others: Ints, growth: Floats) -> Contrast:
        found = contrast_of(values, covariance, people, groups, others, growth)
        found = Contrast(*np.where(is_blocked[groups, others], np.nan, found))
        return as_ratio(found) if rule.is_ratio else found

    findings = []
    for found in judge_groups(Pairs(group_set, compare), rule):
        if found.status == "not_assessed" and (pair := group_set.positions(found)):
            why = reasons[pair[0]][pair[1]] or found.reason
            found = replace(found, value=None, interval=None, standard_error=None, reason=why)
        findings.append(found)
    return findings


def as_ratio(logarithms: Contrast) -> Contrast:
    with np.errstate(over="ignore"):
        value, low, high = np.exp(logarithms[:3])
    return Contrast(value, low, high, value * logarithms.standard_error, logarithms.p)
