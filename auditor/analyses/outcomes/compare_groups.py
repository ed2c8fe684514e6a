"""Who is compared with whom, and the verdict on each group. Every outcome check goes through it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from auditor.arrays import Bools, Floats, Ints
from auditor.checks import CHECKS, Status, threshold_key, verdict
from auditor.config.profile import GroupCheck, Profile, ReferenceRule
from auditor.scan.groups import Attribute, Inferred
from auditor.schema.findings import Details, Finding, not_assessed
from auditor.stats.basic import ALPHA, holm
from auditor.stats.two_groups import Contrast, Estimate

GROWTH = np.geomspace(1.05, 1000, 140)
"""The multiples of today's rows that are tried for settling an inconclusive result."""

Compare = Callable[[Ints, Ints, Floats], Contrast]
"""Groups against other groups, as if there were so many times today's rows."""


def from_sums(contrast: Callable[[Floats, Floats], Contrast], sums: Floats) -> Compare:
    def compare(groups: Ints, others: Ints, growth: Floats) -> Contrast:
        factor = growth.reshape(-1, *[1] * (sums.ndim - 1))
        return contrast(sums[groups] * factor, sums[others] * factor)

    return compare


class References(NamedTuple):
    reference: Ints
    is_named: Bools
    comparable: Bools
    large: Bools


def choose_references(
    attribute: Attribute | Inferred,
    rows: Floats,
    people: Floats,
    rates: Floats,
    rule: ReferenceRule,
) -> References:
    """By group, the unknown last, and perhaps by segment. A group without a rate is passed over."""
    known, rates = rows[:-1], rates[: len(rows) - 1]
    barred = (
        {*attribute.non_answers, *attribute.excluded} if isinstance(attribute, Attribute) else ()
    )
    eligible = (~np.isnan(rates).T & [name not in barred for name in attribute.groups]).T
    comparable = eligible & (known >= rule.smallest_share * rows.sum(0))
    large = comparable & (people[:-1] >= rule.fewest_people)
    for fallback in (comparable, eligible):
        large = np.where(large.any(0), large, fallback)
    merit = np.nan_to_num(rates, nan=-1) if rule.rule == "highest_rate" else known
    best = np.lexsort((-known, -merit, ~large), axis=0)[0]
    named = attribute.groups.index(attribute.reference) if attribute.reference else 0
    is_named = eligible[named] & bool(attribute.reference)
    return References(np.where(is_named, named, best), is_named, comparable, large)


@dataclass(frozen=True)
class GroupSet:
    """An attribute's known groups, and which of them others may be measured against."""

    attribute: str
    groups: tuple[str, ...]
    people: Floats
    reference: int
    is_named: bool
    comparable: Bools
    """Has people, and the share of all people that the profile asks for."""
    large: Bools
    """Comparable, and with enough people to be the reference."""
    skipped: Mapping[int, str] = field(default_factory=dict)
    """The groups that are not compared, each with a reason code."""

    @property
    def reference_name(self) -> str:
        return self.groups[self.reference]

    @classmethod
    def with_reference(
        cls,
        attribute: Attribute | Inferred,
        rows: Floats,
        rates: Floats,
        rule: ReferenceRule,
        people: Floats | None = None,
    ) -> Self:
        """`rows` ends with the unknown, who count towards the whole."""
        chosen = choose_references(attribute, rows, rows if people is None else people, rates, rule)
        excluded = attribute.excluded if isinstance(attribute, Attribute) else ()
        return cls(
            attribute.name,
            attribute.groups,
            rows[:-1],
            int(chosen.reference),
            bool(chosen.is_named),
            chosen.comparable,
            chosen.large,
            {attribute.groups.index(name): "excluded" for name in excluded},
        )

    def without(self, withheld: Bools) -> Self:
        """These groups' results are too few people's to show."""
        known = withheld[: len(self.groups)]
        return replace(
            self,
            comparable=self.comparable & ~known,
            large=self.large & ~known,
            skipped={**dict.fromkeys(np.flatnonzero(known).tolist(), "withheld"), **self.skipped},
        )

    def able_to_measure(self, people: Floats) -> Self:
        """With another reference if the chosen one has nobody among these, unless it is named."""
        candidates = people[:-1] * self.comparable
        if self.is_named or people[self.reference] or not candidates.any():
            return self
        return replace(self, reference=int(np.argmax(candidates)))

    def positions(self, finding: Finding) -> list[int]:
        """Of a finding's group and of its reference; empty where it is about no pair."""
        if finding.group is None or finding.reference is None:
            return []
        return [self.groups.index(finding.group), self.groups.index(finding.reference)]


@dataclass(frozen=True)
class Pairs:
    """One measure between every two groups."""

    group_set: GroupSet
    compare: Compare

    @cached_property
    def table(self) -> Contrast:
        """Rows are groups, and columns the groups that they are measured against."""
        size = len(self.group_set.groups)
        rows = [self.compare(np.full(size, g), np.arange(size), np.ones(size)) for g in range(size)]
        table, skipped = np.swapaxes(rows, 0, 1), list(self.group_set.skipped)
        table[:, skipped] = table[:, :, skipped] = np.nan
        return Contrast(*table)

    @cached_property
    def adjusted_p(self) -> Floats:
        upper = holm(np.where(np.tri(len(self.table.p), dtype=bool), np.nan, self.table.p))
        return np.fmin(upper, upper.T)

    def against_reference(self) -> Estimate:
        """The reference's own entry has no interval."""
        value, low, high = (part[:, self.group_set.reference].copy() for part in self.table[:3])
        low[self.group_set.reference] = high[self.group_set.reference] = np.nan
        return Estimate(value, low, high)


@dataclass(frozen=True)
class Rule:
    """What a check holds a measure to."""

    check: str
    measure: str | None
    threshold: float
    undefined: str
    """The reason code for a value that cannot be computed."""
    at_worst: Status

    @property
    def is_ratio(self) -> bool:
        return CHECKS[self.check].of_measure(self.measure).scale == "ratio"

    @property
    def adverse(self) -> int:
        return -1 if CHECKS[self.check].of_measure(self.measure).worse == "lower" else 1

    def is_past(self, value: Floats) -> Bools:
        return self.adverse * value > self.threshold * (self.adverse if self.is_ratio else 1)

    def statuses(self, contrast: Contrast, p: Floats) -> list[Status]:
        worst_case = contrast.low if self.adverse < 0 else contrast.high
        clear = ~self.is_past(worst_case) & ~np.isnan(worst_case)
        is_adverse = self.adverse * (contrast.value - (1 if self.is_ratio else 0)) > 0
        tests = zip(self.is_past(contrast.value), clear, is_adverse & (p < ALPHA), strict=True)
        return [
            verdict(past=a, clear=b, significant=c, at_worst=self.at_worst) for a, b, c in tests
        ]


@dataclass(frozen=True)
class Standards:
    """What the profile and the config hold groups to."""

    profile: Profile
    thresholds: Mapping[str, float]

    def rule(self, check: GroupCheck, undefined: str, measure: str | None = None) -> Rule:
        at_worst = self.profile.worst_status.get(check, CHECKS[check].at_worst)
        return Rule(check, measure, self.thresholds[threshold_key(check)], undefined, at_worst)


def not_within(finding: Finding, reason: str) -> Finding:
    """A pass that something else in the same rows puts in doubt."""
    if finding.status != "within":
        return finding
    return replace(finding, status="inconclusive", reason=reason)


def with_details(finding: Finding, details: Details) -> Finding:
    return replace(finding, details=finding.details | details)


def judge_groups(pairs: Pairs, rule: Rule) -> list[Finding]:
    """A finding for each group; for the reference only where another is far ahead of it."""
    group_set = pairs.group_set
    if np.count_nonzero(group_set.people) < 2:
        return [not_assessed(rule.check, group_set.attribute, "one_group", measure=rule.measure)]
    findings = []
    for group in range(len(group_set.groups)):
        row = Contrast(*(part[group] for part in pairs.table))
        statuses = rule.statuses(row, pairs.adjusted_p[group])
        other = _measured_against(group_set, group, row, statuses, rule)
        if other != group or group in group_set.skipped:
            findings.append(_finding(pairs, rule, group, other, statuses[other]))
    return findings


def _measured_against(
    group_set: GroupSet, group: int, row: Contrast, statuses: list[Status], rule: Rule
) -> int:
    """The reference, unless that would hide a gap between this group and another."""
    past = rule.is_past(row.value)
    proven = past & (np.array(statuses) == rule.at_worst)
    is_firm = group_set.is_named and group_set.large[group_set.reference]
    if proven[group_set.reference] or (is_firm and group != group_set.reference):
        return group_set.reference
    choices = [proven & group_set.large]
    if group == group_set.reference:
        rivals = group_set.comparable if group_set.is_named else group_set.large
        choices = [proven & group_set.comparable, past & rivals]
        if not group_set.is_named:
            # It has the highest selection rate, but may well have the worse error rate.
            choices.append(rivals & (np.array(statuses) == "review"))
    for choice in choices:
        if choice.any():
            return int(np.argmax(np.where(choice, rule.adverse * row.value, -np.inf)))
    return group_set.reference


def _finding(pairs: Pairs, rule: Rule, group: int, other: int, status: Status) -> Finding:
    group_set = pairs.group_set
    value, low, high, error, p = (float(part[group, other]) for part in pairs.table)
    details: Details = {"p": p, "adjusted_p": float(pairs.adjusted_p[group, other])}
    reason = None
    if np.isnan(value):
        status, reason = "not_assessed", rule.undefined
        if not group_set.people[group] and group not in group_set.skipped:
            reason = "empty_group"
        elif group in group_set.skipped or other in group_set.skipped:
            reason = group_set.skipped.get(group, "withheld")
    elif status == "inconclusive":
        details |= _rows_to_settle(pairs, rule, group, other)
    return Finding(
        rule.check,
        status,
        group_set.attribute,
        group_set.groups[group],
        measure=rule.measure,
        reference=group_set.groups[other],
        value=value,
        interval=(low, high),
        standard_error=error,
        threshold=rule.threshold,
        reason=reason,
        details=details,
    )


def _rows_to_settle(pairs: Pairs, rule: Rule, group: int, other: int) -> Details:
    """How many more rows give a verdict, if every group grows alike and its rates stay the same."""
    grown = pairs.compare(np.full(len(GROWTH), group), np.full(len(GROWTH), other), GROWTH)
    tests = max(1, int(np.count_nonzero(~np.isnan(pairs.adjusted_p))) // 2)
    settled = np.array(rule.statuses(grown, grown.p * tests)) != "inconclusive"
    more = GROWTH[settled.argmax()] - 1 if settled.any() else np.nan
    people = pairs.group_set.people
    return {
        "more_rows": np.ceil(more * people.sum()),
        "more_in_group": np.ceil(more * people[group]),
    }
