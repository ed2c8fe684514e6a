"""Which groups of the sample are compared, and with whom.

The reference is the one that the outcomes chose, unless too few of it are in the sample.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from auditor.analyses.context import Context
from auditor.analyses.inputs import (
    FEWEST_TO_EXPLAIN,
    Comparison,
    Group,
    ProbabilityWeights,
    SampleData,
)
from auditor.analyses.outcomes import by_group
from auditor.arrays import Ints, generator
from auditor.checks import WORST_FIRST, Status
from auditor.labels import CROSS
from auditor.scan.groups import Crossed
from auditor.schema.findings import Finding

MOST_CROSSED_GROUPS = 12


def compared(
    groups: Sequence[Group],
    reference: str,
    parts: tuple[str, ...] = (),
    membership: ProbabilityWeights | None = None,
) -> list[Comparison]:
    """Of the groups that are large enough to explain. Empty if fewer than two are."""
    sizes = [float(len(group.rows)) for group in groups]
    if membership and groups:
        sizes = membership[groups[0].rows].effective_people[[g.place for g in groups]].tolist()
    groups = [g for g, size in zip(groups, sizes, strict=True) if size >= FEWEST_TO_EXPLAIN]
    if len(groups) < 2:
        return []
    chosen = max(groups, key=lambda g: (g.name == reference, not g.is_raised, g.people))
    if parts and chosen.name != reference:
        return []
    return [Comparison(chosen.attribute, groups, chosen, parts, membership)]


def of_labels(context: Context) -> list[Comparison]:
    found, comparisons = context.scan, []
    singles = context.roles.single_attributes
    for attribute, sizes in zip(singles, found.row_counts.group_sizes, strict=True):
        members = zip(attribute.groups, sizes, found.sample.members[attribute.name], strict=False)
        groups = [
            Group(attribute.name, name, int(size), rows, "within") for name, size, rows in members
        ]
        comparisons += compared(_judged(context, groups), _reference(context, attribute.name))
    return comparisons


def of_intersections(context: Context) -> list[Comparison]:
    """The raised groups; of too many, those whose parts are not raised, and then the worst."""
    crossed = [a for a in context.roles.attributes if isinstance(a, Crossed)]
    if not crossed:
        return []
    judged = by_group.run(context)
    raised = {(f.attribute, f.group) for f in judged.findings if f.is_raised}
    people = {(row.attribute, row.group): row.rows for row in judged.part.groups}
    # A gap would give away a rate that the report holds back.
    shown = {(r.attribute, r.group) for r in judged.part.groups if r.disclosure == "exact"}
    references, candidates = {}, []
    for attribute in crossed:
        reference = _reference(context, attribute.name)
        shape = [len(part.groups) for part in attribute.parts]
        if not any(name == attribute.name for name, _ in raised):
            continue
        codes = attribute.codes(context.scan.sample.role_columns)
        for code, name in enumerate(attribute.groups):
            if name != reference and (attribute.name, name) not in raised:
                continue
            if (attribute.name, name) not in shown:
                continue
            own = list(zip(attribute.parts, np.unravel_index(code, shape), strict=True))
            # Any part's sample holds a uniform sample of the intersection. One may be topped up.
            samples = (context.scan.sample.members[part.name][k] for part, k in own)
            rows = max((rows[codes[rows] == code] for rows in samples), key=len)
            group = Group(attribute.name, name, people[attribute.name, name], rows, "within")
            [group] = _judged(context, [group])
            if name == reference:
                references[attribute] = group
            elif len(rows) >= FEWEST_TO_EXPLAIN:
                is_told = any((part.name, part.groups[k]) in raised for part, k in own)
                candidates.append(
                    ((is_told, WORST_FIRST.index(group.status), -group.people), group)
                )
    kept = [group for _, group in sorted(candidates, key=lambda c: c[0])[:MOST_CROSSED_GROUPS]]
    return [
        comparison
        for attribute, first in references.items()
        for comparison in compared(
            [first, *(group for group in kept if group.attribute == attribute.name)],
            first.name,
            tuple(part.name for part in attribute.parts),
        )
    ]


def of_probabilities(context: Context) -> list[Comparison]:
    sample, comparisons = context.scan.sample, []
    for attribute in context.roles.inferred:
        probabilities = np.nan_to_num(attribute.probabilities(sample.role_columns))
        totals = probabilities.sum(axis=1, keepdims=True)
        probabilities = probabilities / np.where(totals > 0, totals, 1)
        known: Ints = sample.everyone[totals[sample.everyone, 0] > 0]
        rng = generator(context.config.seed, "likely members", attribute.name)
        # Weighted sampling without replacement (Efraimidis and Spirakis, 2006).
        keys = probabilities[known].T / rng.exponential(size=len(known))
        people = probabilities[known].sum(axis=0) * context.scan.row_counts.audited
        people /= max(len(sample.everyone), 1)
        groups = [
            Group(
                attribute.name,
                name,
                round(people[k]),
                known[np.argsort(-keys[k])],
                "within",
                place=k,
            )
            for k, name in enumerate(attribute.groups)
        ]
        reference = _reference(context, attribute.name)
        comparisons += compared(
            _judged(context, groups), reference, (), ProbabilityWeights(probabilities)
        )
    return comparisons


def _reference(context: Context, attribute: str) -> str:
    summaries = by_group.run(context).part.attributes
    named = context.config.protected.get(attribute)
    chosen = (summary.reference for summary in summaries if summary.attribute == attribute)
    return next(chosen, None) or (named and named.reference) or ""


def _judged(context: Context, groups: Sequence[Group]) -> list[Group]:
    """With what the checks of outcomes say of each."""
    findings = [f for f in by_group.run(context).findings if f.attribute == groups[0].attribute]
    judged = []
    for group in groups:
        own = [finding for finding in findings if finding.group == group.name]
        gaps = (f.status for f in own if f.check in ("impact_ratio", "score_gap"))
        status: Status = min(gaps, key=WORST_FIRST.index, default="within")
        judged.append(replace(group, status=status, is_raised=any(f.is_raised for f in own)))
    return judged


def without_repeats(findings: Sequence[Finding], data: SampleData) -> list[Finding]:
    """An intersection keeps a finding only where it says more than its parts' findings do.

    It is past the threshold and of a worse status than theirs, or surely larger than their sum.
    """
    parts_of = {comparison.attribute: comparison.parts for comparison in data.crossed}
    about = defaultdict(list)
    for finding in findings:
        about[finding.attribute, finding.group, finding.feature, finding.measure].append(finding)

    def says_more(finding: Finding, parts: Sequence[str]) -> bool:
        if not finding.is_raised or finding.value is None or finding.interval is None:
            return False
        sides = [(name or "").split(CROSS) for name in (finding.group, finding.reference)]
        told = [
            other
            for part, own, theirs in zip(parts, *sides, strict=False)
            for group in {own, theirs}
            for other in about[part, group, finding.feature, finding.measure]
            if own != theirs or finding.measure == "rare_values"
        ]
        harm = finding.spec.harm
        worst = min((WORST_FIRST.index(other.status) for other in told), default=len(WORST_FIRST))
        is_past = harm(finding.value) >= harm(finding.threshold or 0)
        in_sum = sum(max(harm(other.value), 0) for other in told if other.value is not None)
        is_larger = bool(told) and min(map(harm, finding.interval)) > in_sum
        return is_larger or (is_past and WORST_FIRST.index(finding.status) < worst)

    return [
        f for f in findings if f.attribute not in parts_of or says_more(f, parts_of[f.attribute])
    ]
