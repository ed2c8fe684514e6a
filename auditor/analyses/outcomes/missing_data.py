"""Worst-case bounds (Manski, 1989), for the uneven part of what is missing.

Could what is missing reverse a pass? Of those whose group is unknown, as many as fare like everyone
else are set aside, and so are as many unrecorded decisions as both groups have. What remains is all
counted against the group.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from auditor.analyses.outcomes.compare_groups import GroupSet, Rule, not_within, with_details
from auditor.analyses.outcomes.disclosure import FEWEST_TO_ROUND, to_five_people
from auditor.analyses.outcomes.segments import SegmentTable, pair_of
from auditor.arrays import ALPHA, Floats
from auditor.scan.tallies import NO, YES, Decisions, GroupTallies
from auditor.schema.findings import Details, Finding
from auditor.stats.basic import divide, holm
from auditor.stats.two_groups import rate, rate_difference, rate_ratio

FEW_BLANK = 0.05


class Counts(NamedTuple):
    """By group, the unknown last, and then NO or YES."""

    weights: Floats
    effective: Floats

    @classmethod
    def of(cls, decisions: Decisions) -> Self:
        return cls(decisions.weights, decisions.effective)


@dataclass(frozen=True)
class Gaps:
    """One attribute's rates, in all rows or in a segment, and what is missing from them."""

    attribute: str
    groups: tuple[str, ...]
    pairs: list[tuple[int, int]]
    """Each group to judge, and what it is measured against."""
    decisions: Counts
    recorded: Counts
    unknown_rows: int
    reference: int | None = None
    is_crossed: bool = False
    segment: str | None = None

    @property
    def unknown(self) -> Floats:
        return self.decisions.weights[-1]

    def unknown_p(self) -> float:
        """That the unknown are selected as often as the known."""
        weights, effective = self.decisions.weights[:-1].sum(0), self.decisions.effective
        known = divide(weights, weights.sum()) * effective[:-1].sum()
        return float(rate_difference(effective[-1:], known[None]).p[0])

    def unrecorded_p(self, group: int, other: int) -> float:
        """That two groups' decisions are recorded equally often."""
        if not self.recorded.weights[[group, other], NO].any():
            return np.nan
        effective = self.recorded.effective
        return float(rate_difference(effective[[group]], effective[[other]]).p[0])

    def worst_case(self, pair: list[int], by_unknown: bool, by_unrecorded: bool) -> Floats:
        """Effective counts by (group or reference, decision), with the uneven part added."""
        weights = self.decisions.weights
        counts = weights[pair]
        if by_unknown:
            mix = weights[:-1].sum(0)
            excess = self.unknown - mix * np.nanmin(divide(self.unknown, mix))
            counts[0, NO] += excess[NO]
            counts[1, YES] += excess[YES]
        if by_unrecorded:
            blank, recorded = self.recorded.weights[pair].T
            excess = blank - recorded * np.min(blank / recorded)
            counts[0, NO] += excess[0]
            counts[1, YES] += excess[1]
        # What was filled in makes nothing surer.
        return counts * (self.decisions.effective[pair].sum(1) / counts.sum(1))[:, None]


def in_all_rows(
    group_set: GroupSet, decisions: Counts, recorded: Counts, unknown_rows: int
) -> Gaps:
    """Each group against the reference, and the reference against the largest of them."""
    reference, has_rate = group_set.reference, decisions.weights[:-1].sum(1) > 0
    pairs = []
    if has_rate[reference] and _lacks_something(decisions, recorded):
        others = [
            g for g in np.flatnonzero(has_rate).tolist() if g not in {reference, *group_set.skipped}
        ]
        pairs = [(group, reference) for group in others]
        if rivals := [group for group in others if group_set.large[group]]:
            pairs.append((reference, max(rivals, key=lambda group: group_set.people[group])))
    name, groups = group_set.attribute, group_set.groups
    return Gaps(name, groups, pairs, decisions, recorded, unknown_rows, reference)


def in_segments(
    table: SegmentTable, names: Sequence[str], recorded: Decisions | None
) -> Iterator[Gaps]:
    """What is too little to move the pooled ratio can still hide all of one segment's gap."""
    attribute, decisions, people = table.attribute, table.decisions, table.decisions.people
    if table.axis.kind == "stage" or len(attribute.singles) > 1:
        return
    weights, effective = decisions.weights.copy(), decisions.effective
    # No complement is hidden for the unknown in a segment, so their figures must not be exact.
    weights[-1] = to_five_people(weights[-1], people[-1])
    read = Counts.of(recorded) if recorded else Counts(*[np.zeros_like(weights)] * 2)
    for level, reference in enumerate(table.reference.tolist()):
        own = Counts(weights[:, level], effective[:, level])
        own_read = Counts(read.weights[:, level], read.effective[:, level])
        is_large = people[:-1, level] >= FEWEST_TO_ROUND
        if is_large[reference] and _lacks_something(own, own_read):
            compared = table.group[table.segment == level].tolist()
            pairs = [(g, reference) for g in compared if g != reference and is_large[g]]
            unknown = int(table.rows[-1, level])
            gaps = Gaps(attribute.name, attribute.groups, pairs, own, own_read, unknown)
            yield replace(gaps, segment=names[level])


def _lacks_something(decisions: Counts, recorded: Counts) -> bool:
    return bool(decisions.weights[-1].any() or recorded.weights[:-1, NO].any())


def judge_missing(tables: Sequence[Gaps], impacts: Sequence[Finding], rule: Rule) -> list[Finding]:
    """Holm's adjustment runs over every attribute, segment and group.

    A segment has a finding only where it is raised, and all rows together do not already say so.
    """
    tested = sorted((gaps for gaps in tables if gaps.pairs), key=lambda gaps: bool(gaps.segment))
    p = [[gaps.unknown_p(), *(gaps.unrecorded_p(*pair) for pair in gaps.pairs)] for gaps in tested]
    adjusted = iter(holm([each for own in p for each in own]).tolist())
    passes = {(f.attribute, f.group) for f in impacts if f.status in ("within", "review")}
    told = {pair_of(f) for f in impacts if f.status == "flagged"}
    findings = []
    for gaps in tested:
        unknown_p = next(adjusted)
        for (group, other), unrecorded_p in zip(gaps.pairs, adjusted, strict=False):
            if gaps.segment and not (unknown_p < ALPHA or unrecorded_p < ALPHA):
                continue
            found = _judge(gaps, [group, other], unknown_p, unrecorded_p, rule)
            if gaps.segment:
                findings += [found] if found.is_raised and pair_of(found) not in told else []
            # An intersection's thin cells have no pass that could be reversed.
            elif not gaps.is_crossed or (found.attribute, found.group) in passes:
                findings += [found] if found.is_raised or group != gaps.reference else []
                told |= {pair_of(found)} if found.is_raised else set()
    return findings


def _judge(
    gaps: Gaps, pair: list[int], unknown_p: float, unrecorded_p: float, rule: Rule
) -> Finding:
    by_unknown, by_unrecorded = unknown_p < ALPHA, unrecorded_p < ALPHA
    counts, weights = gaps.worst_case(pair, by_unknown, by_unrecorded), gaps.decisions.weights
    worst = rate_ratio(counts[:1], counts[1:])
    observed = rate_ratio(weights[pair[:1]], weights[pair[1:]]).value
    details: Details = {"raw_ratio": float(observed[0])}
    if by_unknown:
        details |= {
            "unknown_rows": gaps.unknown_rows,
            "unknown_rate": float(rate(gaps.unknown).value),
            "known_rate": float(rate(weights[:-1].sum(0)).value),
        }
    if by_unrecorded:
        own, theirs = (1 - rate(gaps.recorded.weights[pair]).value).tolist()
        details["unrecorded_unevenly"] = True
        details |= {"unrecorded_share": own, "reference_unrecorded_share": theirs}
    status, reason = rule.at_worst, None
    if np.isnan(observed[0]):
        status, reason = "not_assessed", rule.undefined
    elif rule.is_past(observed)[0]:
        status, reason = "not_assessed", "already_past"
    elif not rule.is_past(worst.value)[0]:
        status = "within"
    group, reference = (gaps.groups[each] for each in pair)
    value, low, high, error, _ = (np.nan if reason else float(part[0]) for part in worst)
    return Finding(
        rule.check,
        status,
        gaps.attribute,
        group,
        reference=reference,
        value=value,
        interval=(low, high),
        standard_error=error,
        threshold=rule.threshold,
        reason=reason,
        details=details,
        segment=gaps.segment,
    )


def allowing_for_missing(findings: Sequence[Finding], missing: Sequence[Finding]) -> list[Finding]:
    """A gap between two groups is in doubt whichever of them the missing may belong to."""
    raised = [finding for finding in missing if finding.is_raised]
    doubtful = {(pair_of(f), segment) for f in raised for segment in (f.segment, None)}
    return [
        not_within(f, "uneven_missing_data") if (pair_of(f), f.segment) in doubtful else f
        for f in findings
    ]


def with_blank_scores(found: Finding, group_set: GroupSet, tally: GroupTallies) -> Finding:
    """Marks a score gap whose two groups lack a score unevenly. A price has no bounds that could
    say how far that moves its mean."""
    if not (tally.scores and (pair := group_set.positions(found))):
        return found
    scored, rows = tally.scores.sums[:, 0], tally.cells.sum((1, 2))
    selected = tally.cells[:, YES].sum(1)
    # Where only those who were selected get a price, the others lack none.
    due = selected if scored.sum() <= selected.sum() * (1 + FEW_BLANK) else rows
    counts = tally.effective("score", np.column_stack([scored, (due - scored).clip(0)]))
    apart = rate_difference(counts[pair[:1]], counts[pair[1:]])
    is_uneven = abs(apart.value[0]) > FEW_BLANK and apart.p[0] < ALPHA / len(group_set.groups)
    return with_details(found, {"scores_lacking": True}) if is_uneven else found


def allowing_for_blank_scores(gaps: Sequence[Finding], marked: Sequence[Finding]) -> list[Finding]:
    doubtful = {pair_of(finding) for finding in marked if finding.details.get("scores_lacking")}
    return [not_within(f, "scores_lacking") if pair_of(f) in doubtful else f for f in gaps]
