"""Could what is missing reverse a pass? A worst case (Manski bound) for the uneven part alone.

Of those whose group is unknown, as many as fare like everyone else are set aside, and so are as
many unrecorded decisions as both groups have. What remains is all counted against the group.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from auditor.analyses.outcomes.compare_groups import GroupSet, Rule, not_within
from auditor.arrays import ALPHA, Floats
from auditor.scan.tallies import NO, YES, Decisions
from auditor.schema.findings import Details, Finding
from auditor.stats.basic import divide, holm
from auditor.stats.two_groups import rate, rate_difference, rate_ratio


@dataclass(frozen=True)
class Gaps:
    """One attribute's rates, and what is missing from them."""

    group_set: GroupSet
    decisions: Decisions
    recorded: Decisions
    is_crossed: bool

    def pairs(self) -> list[tuple[int, int]]:
        """Each group against the reference, and the reference against the largest of them."""
        group_set, reference = self.group_set, self.group_set.reference
        has_rate = self.decisions.weights[:-1].sum(1) > 0
        if not has_rate[reference] or not (
            self.unknown.any() or self.recorded.heads[:-1, NO].any()
        ):
            return []
        others = [
            g for g in np.flatnonzero(has_rate).tolist() if g not in {reference, *group_set.skipped}
        ]
        pairs = [(group, reference) for group in others]
        if rivals := [group for group in others if group_set.large[group]]:
            pairs.append((reference, max(rivals, key=lambda group: group_set.people[group])))
        return pairs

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
        if not self.recorded.heads[[group, other], NO].any():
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


def judge_missing(
    attributes: Sequence[Gaps], impacts: Sequence[Finding], rule: Rule
) -> list[Finding]:
    """Holm's adjustment runs over every attribute and group."""
    tested = [(gaps, gaps.pairs()) for gaps in attributes]
    tested = [(gaps, pairs) for gaps, pairs in tested if pairs]
    p = [
        [gaps.unknown_p(), *(gaps.unrecorded_p(*pair) for pair in pairs)] for gaps, pairs in tested
    ]
    adjusted = iter(holm([each for own in p for each in own]).tolist())
    passes = {(f.attribute, f.group) for f in impacts if f.status in ("within", "review")}
    findings = []
    for gaps, pairs in tested:
        unknown_p = next(adjusted)
        for group, other in pairs:
            found = _judge(gaps, [group, other], unknown_p, next(adjusted), rule)
            is_reference = group == gaps.group_set.reference
            # An intersection's thin cells have no pass that could be reversed.
            if gaps.is_crossed and (found.attribute, found.group) not in passes:
                continue
            if found.is_raised or not is_reference:
                findings.append(found)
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
            "unknown_rows": int(gaps.decisions.heads[-1].sum()),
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
    group, reference = (gaps.group_set.groups[each] for each in pair)
    value, low, high, error, _ = (np.nan if reason else float(part[0]) for part in worst)
    return Finding(
        rule.check,
        status,
        gaps.group_set.attribute,
        group,
        reference=reference,
        value=value,
        interval=(low, high),
        standard_error=error,
        threshold=rule.threshold,
        reason=reason,
        details=details,
    )


def allowing_for_missing(ratios: Sequence[Finding], missing: Sequence[Finding]) -> list[Finding]:
    """A ratio between two groups is in doubt whichever of them the missing may belong to."""
    raised = [finding for finding in missing if finding.is_raised]
    doubtful = {(f.attribute, frozenset((f.group, f.reference))) for f in raised}
    return [
        not_within(f, "uneven_missing_data")
        if (f.attribute, frozenset((f.group, f.reference))) in doubtful
        else f
        for f in ratios
    ]
