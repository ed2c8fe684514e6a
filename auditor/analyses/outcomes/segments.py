"""Stratified analysis: each segment's impact ratio, and what it means for the pooled ratio."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from auditor.analyses.outcomes.compare_groups import (
    Rule,
    choose_references,
    not_within,
    with_details,
)
from auditor.analyses.outcomes.disclosure import Cover
from auditor.analyses.outcomes.refusals import denial_ratio
from auditor.arrays import ALPHA, Floats, Ints
from auditor.checks import RAISED, Status
from auditor.config.profile import ReferenceRule
from auditor.labels import CROSS, label_key
from auditor.scan.groups import Attribute
from auditor.scan.segments import Axis
from auditor.scan.tallies import YES, Decisions, GroupTallies, Tallies
from auditor.schema.findings import Details, Finding
from auditor.schema.outcomes import SegmentRow
from auditor.stats.basic import holm
from auditor.stats.two_groups import breslow_day, rate, rate_ratio


class SegmentTable:
    """One attribute's groups in one axis's segments, and the comparisons to be made.

    The rates are of selection, or with `of_refusals` of refusal.
    """

    def __init__(
        self,
        attribute: Attribute,
        axis: Axis,
        decisions: Decisions,
        cover: Cover,
        rule: ReferenceRule,
        *,
        of_refusals: bool = False,
    ) -> None:
        self.attribute, self.axis, self.decisions, self.cover = attribute, axis, decisions, cover
        counts, self.rows = decisions.effective, decisions.heads.sum(-1)
        self.rates = rate(counts)
        rates = self.rates.value[:-1]
        chosen = choose_references(attribute, self.rows, decisions.people, rates, rule)
        self.reference, self.has_reference = chosen.reference, chosen.large.sum(0) > 0
        is_compared = ~np.isnan(rates) & self.has_reference
        is_compared[[attribute.groups.index(name) for name in attribute.excluded]] = False
        self.group, self.segment = group, segment = np.nonzero(is_compared)

        # So that a small or lucky reference hides nothing, two more rivals are tried.
        is_firm = chosen.is_named & chosen.large[chosen.reference, np.arange(len(axis.levels))]
        best, largest = (np.where(chosen.large, m, -1).argmax(0) for m in (rates, self.rows[:-1]))
        reference = self.reference[segment]
        is_settled = is_firm[segment] & (group != reference)
        self.others: Ints = np.array(
            [reference, *(np.where(is_settled, reference, o[segment]) for o in (best, largest))]
        )
        ratio = denial_ratio if of_refusals else rate_ratio
        if of_refusals:
            counts = counts[..., ::-1]
            self.rates = rate(counts)
        self.contrasts = [ratio(counts[group, segment], counts[o, segment]) for o in self.others]
        sizes = is_compared.sum(0)
        self.family = int(np.where(is_firm, sizes - 1, sizes * (sizes - 1) // 2).sum())

    @cached_property
    def tests(self) -> tuple[Floats, Ints]:
        """A p-value for each pair of groups in a segment, and which is each comparison's."""
        size, ends = len(self.attribute.groups), np.broadcast_arrays(self.group, self.others)
        pairs = (self.segment * size + np.minimum(*ends)) * size + np.maximum(*ends)
        _, first, which = np.unique(pairs, return_index=True, return_inverse=True)
        p = np.where(self.group == self.others, np.nan, [each.p for each in self.contrasts])
        return p.ravel()[first], which.reshape(pairs.shape)


@dataclass(frozen=True)
class _Verdict:
    status: Status
    other: int
    contrast: Sequence[float]
    adjusted_p: float


def judge_segments(
    tables: Sequence[SegmentTable], rule: Rule
) -> tuple[list[SegmentRow], list[Finding]]:
    """Holm's adjustment runs over every pair of groups in every segment, for all attributes."""
    p = np.concatenate([np.empty(0), *(table.tests[0] for table in tables)])
    untried = sum(table.family for table in tables) - int(np.count_nonzero(~np.isnan(p)))
    adjusted, names = holm(p, max(untried, 0)), segment_names({table.axis for table in tables})
    rows: list[SegmentRow] = []
    findings = []
    for table in tables:
        own, adjusted = np.split(adjusted, [len(table.tests[0])])
        verdicts = _verdicts(table, own[table.tests[1]], rule)
        rows += _rows(table, names[table.axis], verdicts, rule.measure or "selection_rate")
        # Intersections have so many cells that only the raised ones get a finding.
        findings += [
            _finding(table, names[table.axis], cell, verdict, rule)
            for cell, verdict in verdicts.items()
            if verdict.status in RAISED or len(table.attribute.singles) == 1
        ]
    return rows, findings


def with_worst_stage(found: Finding, by_stage: Sequence[Finding]) -> Finding:
    """A stratum's raised finding, with the stage that holds its group back most there."""
    ending = f"{CROSS}{found.details['level']}"
    own = (
        f
        for f in by_stage
        if (f.attribute, f.group, f.is_raised) == (found.attribute, found.group, True)
        and f.details["column"] == found.details["column"]
        and f.details["level"].endswith(ending)
    )
    if not found.is_raised or not (worst := min(own, key=lambda f: f.value or 0, default=None)):
        return found
    stage: Details = {
        "stage": worst.details["level"].removesuffix(ending),
        "stage_reference": worst.reference,
        "stage_rate": worst.details["rate"],
        "stage_reference_rate": worst.details["reference_rate"],
    }
    return with_details(found, stage)


def untold_harms(
    findings: Sequence[Finding], rule: Rule, others: Sequence[Finding]
) -> list[Finding]:
    """Of a closer look, what is past the threshold beyond chance and no other finding says."""
    told = {
        (f.attribute, f.group, f.segment)
        for f in others
        if f.check in ("impact_ratio", "segment_impact", rule.check)
        and f.status in ("flagged", rule.at_worst)
    }

    def is_told(found: Finding) -> bool:
        wider = (None, found.segment, *(found.segment or "").split(CROSS))
        return any((found.attribute, found.group, each) in told for each in wider)

    return [
        f
        for f in findings
        if (f.is_raised and rule.is_past(np.array(f.value)) and not is_told(f))
        # These have no row in `segments[]` from which a later review could tell that all is well.
        or (f.status == "within" and f.check == "segment_impact")
    ]


def without_usual_months(findings: Sequence[Finding]) -> list[Finding]:
    """Within one review's period, a month is a finding only for harm that the whole does not show.

    Its id never comes again, so no later review could follow it and no acceptance cover it.
    """
    told = {
        (f.attribute, f.group)
        for f in findings
        if (f.check, f.status) == ("impact_ratio", "flagged")
    }
    return [
        f
        for f in findings
        if f.details.get("segment_kind") != "period"
        or (f.status == "flagged" and (f.attribute, f.group) not in told)
    ]


def segment_names(axes: set[Axis]) -> dict[Axis, list[str]]:
    uses = Counter(label_key(level) for axis in axes for level in axis.levels)
    return {
        axis: [
            level if uses[label_key(level)] == 1 else f"{axis.column or axis.kind} = {level}"
            for level in axis.levels
        ]
        for axis in axes
    }


def _verdicts(table: SegmentTable, adjusted: Floats, rule: Rule) -> dict[tuple[int, int], _Verdict]:
    """By group and segment; for a reference only where another group is far ahead of it."""
    statuses = np.array(
        [rule.statuses(*each) for each in zip(table.contrasts, adjusted, strict=True)], object
    )
    values = np.array(table.contrasts)
    is_proven = (statuses == rule.at_worst) & rule.is_past(values[:, 0])
    verdicts = {}
    for cell, choice in enumerate(is_proven.argmax(0).tolist()):
        group, other = int(table.group[cell]), int(table.others[choice, cell])
        if group != other:
            contrast = values[choice, :, cell].tolist()
            status: Status = "not_assessed" if np.isnan(contrast[0]) else statuses[choice, cell]
            verdict = _Verdict(status, other, contrast, float(adjusted[choice, cell]))
            verdicts[group, int(table.segment[cell])] = verdict
    return verdicts


def _rows(
    table: SegmentTable,
    names: Sequence[str],
    verdicts: Mapping[tuple[int, int], _Verdict],
    measure: str,
) -> Iterator[SegmentRow]:
    axis, groups, cover = table.axis, table.attribute.groups, table.cover
    ratios = np.full((3, *table.rows.shape), np.nan)
    ratios[:, table.group, table.segment] = table.contrasts[0][:3]
    ratios[1:, table.reference, np.arange(len(names))] = np.nan
    figures = np.moveaxis(np.vstack([table.rates, ratios]), 0, -1)
    is_listed = (table.rows > 0) & ~(cover.withheld & (axis.kind == "stage"))
    for segment, group in np.argwhere(is_listed[:-1].T).tolist():
        share, low, high, ratio, lowest, highest = figures[group, segment].tolist()
        verdict, disclosure = verdicts.get((group, segment)), cover.disclosure(group, segment)
        is_exact = disclosure in ("exact", "rate_required")
        yield SegmentRow(
            segment=names[segment],
            kind=axis.kind,
            column=axis.column or None,
            level=axis.levels[segment],
            attribute=table.attribute.name,
            group=groups[group],
            reference=groups[table.reference[segment]] if table.has_reference[segment] else None,
            rows=int(table.rows[group, segment]),
            disclosure=disclosure,
            measure=measure,
            selected=int(table.decisions.heads[group, segment, YES]) if is_exact else None,
            selection_rate=share,
            selection_rate_interval=(low, high),
            impact_ratio=ratio,
            impact_ratio_interval=(lowest, highest),
            status=verdict.status if verdict else None,
        )


def _finding(
    table: SegmentTable, names: Sequence[str], cell: tuple[int, int], verdict: _Verdict, rule: Rule
) -> Finding:
    (group, segment), axis = cell, table.axis
    value, low, high, error, p = verdict.contrast
    details: Details = {
        "p": p,
        "adjusted_p": verdict.adjusted_p,
        "segment_kind": axis.kind,
        "column": axis.column,
        "level": axis.levels[segment],
        "rate": float(table.rates.value[cell]),
        "reference_rate": float(table.rates.value[verdict.other, segment]),
        "rows": int(table.rows[cell]),
        "reference_rows": int(table.rows[verdict.other, segment]),
    }
    return Finding(
        rule.check,
        verdict.status,
        table.attribute.name,
        table.attribute.groups[group],
        measure=rule.measure,
        reference=table.attribute.groups[verdict.other],
        value=value,
        interval=(low, high),
        standard_error=error,
        threshold=rule.threshold,
        reason=rule.undefined if verdict.status == "not_assessed" else None,
        details=details,
        segment=names[segment],
    )


def pair_of(finding: Finding) -> tuple[str | None, frozenset[str | None]]:
    """Its attribute and its two groups, either way round."""
    return finding.attribute, frozenset((finding.group, finding.reference))


def allowing_for_harm(pooled: Sequence[Finding], in_segments: Sequence[Finding]) -> list[Finding]:
    """No pooled figure passes while a segment shows harm to its group."""
    harmed = {(f.attribute, f.group) for f in in_segments if f.is_raised}
    return [
        not_within(f, "harm_in_segment") if (f.attribute, f.group) in harmed else f for f in pooled
    ]


def allowing_for_segments(
    ratios: Sequence[Finding],
    tables: Sequence[SegmentTable],
    rows: Sequence[SegmentRow],
    tallies: Tallies,
) -> list[Finding]:
    """No pooled ratio passes while segments disagree."""
    statuses: dict[tuple[str | None, str | None], set[Status]] = defaultdict(set)
    for row in rows:
        statuses[row.attribute, row.group].add(row.status or "within")
    passes = {(f.attribute, f.group, f.reference) for f in ratios if f.status == "within"}
    adjusted: dict[object, float] = {}
    for attribute in dict.fromkeys(table.attribute for table in tables):
        pairs = [key for key in passes if key[0] == attribute.name]
        axes = [t.axis for t in tables if t.attribute is attribute and t.axis.kind != "stage"]
        positions = [[attribute.groups.index(name) for name in key[1:]] for key in pairs]
        p = _homogeneity(tallies.groups[attribute.name], axes, positions)
        adjusted |= dict(zip(pairs, p.tolist(), strict=True))

    def allowed_for(found: Finding) -> Finding:
        own, theirs = (statuses[found.attribute, g] for g in (found.group, found.reference))
        p = adjusted.get((found.attribute, found.group, found.reference), 1)
        # The raw ratio claims no common value, so it may pass where every segment does.
        is_harmless = found.check == "impact_ratio" and own | theirs == {"within"}
        if found.status != "within" or p >= ALPHA or is_harmless:
            return found
        return with_details(not_within(found, "segments_disagree"), {"homogeneity_p": p})

    return [allowed_for(finding) for finding in ratios]


def _homogeneity(tally: GroupTallies, axes: Sequence[Axis], pairs: Sequence[list[int]]) -> Floats:
    """Each pair's least p-value over the axes, Holm-adjusted for all of an attribute's pairs."""
    by_axis = (tally.segments[axis].effective for axis in axes)
    p = np.reshape(
        [[breslow_day(*c[pair]) for pair in pairs] for c in by_axis], (len(axes), len(pairs))
    )
    untried = max(0, comb(np.count_nonzero(tally.decisions.people[:-1]), 2) - len(pairs))
    return np.asarray(np.fmin.reduce(holm(p, untried * len(axes)), axis=0, initial=1))
