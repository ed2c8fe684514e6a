"""Exhaustive subgroup discovery (Klösgen, 1996) with confirmation by sample splitting (Cox, 1975).

A subgroup is a protected group under one or two conditions. It is set against the reference under
the same conditions, so that a feature which is hard on everyone alike makes no finding.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from auditor.analyses.context import Context, Result, once
from auditor.analyses.subgroups.conditions import FEWEST, Coded, of_attribute, of_feature
from auditor.analyses.subgroups.sides import Sides, level_of, sides_of
from auditor.arrays import ALPHA, Bools, Floats
from auditor.checks import Status
from auditor.labels import CROSS
from auditor.scan.binning import favourable_above, oriented_scores
from auditor.scan.segments import strata_of
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.subgroups import Condition, Subgroup, SubgroupsPart
from auditor.stats.basic import holm
from auditor.stats.two_groups import no_and_yes, rate_ratio
from auditor.threads import on_threads

FEWEST_TO_SEARCH = 1_000
# Conditions to pair: those of attributes and strata, then the most promising.
MOST_PAIRED = 160
MOST_CONFIRMED = 5
# In standard errors: what a subgroup needs to go forward, and what a second condition must add.
PROMISING, WORTH_A_CONDITION = 1.5, 1.0


@dataclass(frozen=True)
class _Lead:
    sides: Sides
    conditions: list[Condition]
    meets: Bools
    shortfall: float


@once("Searching for subgroups")
def run(context: Context) -> Result[SubgroupsPart]:
    sample, attributes = context.scan.sample, context.roles.single_attributes
    strata = [strata_of(context.roles, key) for key in context.roles.strata]
    taken = {axis.column for axis in strata}
    features = [
        k for k, f in enumerate(context.roles.features) if not (f.attribute or f.name in taken)
    ]
    selected = _selected(context)
    if selected is None or not attributes or len(attributes) + len(strata) + len(features) < 2:
        return Result(SubgroupsPart())
    if len(selected) < FEWEST_TO_SEARCH:
        too_few = [not_assessed("subgroup", a.name, "too_few_for_subgroups") for a in attributes]
        return Result(SubgroupsPart(), too_few)

    frame = sample.role_columns.iloc[sample.everyone]
    codes = {attribute.name: attribute.codes(frame) for attribute in attributes}
    columns = [of_attribute(a.name, a.groups, codes[a.name]) for a in attributes]
    columns += [of_attribute(axis.column, axis.levels, level_of(axis, frame)) for axis in strata]
    always_paired = len(columns)

    def coded(column: int) -> Coded:
        return of_feature(context.roles.features[column], sample.x[sample.everyone, column])

    columns += on_threads(coded, features)
    search = _Search(columns, always_paired, selected, context.thresholds["impact_ratio"])
    compared = [each for a in attributes for each in sides_of(context, a, codes[a.name])]
    leads = _distinct([lead for lead in on_threads(search.best_for, compared) if lead])
    subgroups, findings = search.confirm(leads, context.scan.row_counts.audited / len(selected))

    for name in dict.fromkeys(sides.attribute for sides in compared):
        if not any(finding.attribute == name for finding in findings):
            findings.append(Finding("subgroup", "within", name))
    return Result(SubgroupsPart(subgroups=subgroups, subgroups_tried=sum(search.tried)), findings)


def _selected(context: Context) -> Bools | None:
    """Without decisions, who scores better than the median."""
    roles, scan = context.roles, context.scan
    selected = roles.selected(scan.sample.role_columns, scan.prediction)
    if selected is not None:
        return selected[scan.sample.everyone] == 1
    if not (scale := context.binning.scale):
        return None
    scores = oriented_scores(roles, scan.sample.role_columns, scan.prediction, scale.direction)
    assert scores is not None
    scores = scores[scan.sample.everyone]
    known = scores[~np.isnan(scores)]
    return scores > favourable_above(known) if len(known) else None


class _Search:
    """The first half of the rows, which are in random order, is searched."""

    def __init__(
        self, columns: Sequence[Coded], attributes: int, selected: Bools, limit: float
    ) -> None:
        self._columns, self._selected, self._limit = columns, selected, limit
        self._places = [
            (c, p) for c, column in enumerate(columns) for p in range(len(column.conditions))
        ]
        self._conditions = [columns[c].conditions[p][0] for c, p in self._places]
        self._is_attribute = np.array([c < attributes for c, _ in self._places], bool)
        self._half = len(selected) // 2
        self._meets = np.empty((self._half, len(self._places)), bool, order="F")
        for place in range(len(self._places)):
            self._meets[:, place] = self._meeting([place])[: self._half]
        self._meets = np.ascontiguousarray(self._meets)
        self.tried: list[int] = []
        """By search, since threads may add to a list but not to a number."""

    def _meeting(self, places: Sequence[int]) -> Bools:
        return np.all([self._columns[c].meets(p) for c, p in (self._places[k] for k in places)], 0)

    def best_for(self, sides: Sides) -> _Lead | None:
        half, selected = self._half, self._selected[: self._half]
        cells = [
            self._meets[side[:half] & (selected == decision)]
            for side in (sides.own, sides.theirs)
            for decision in (False, True)
        ]
        alone = self._shortfalls(*(cell.sum(0, np.int32) for cell in cells))
        usable = np.flatnonzero([c.column != sides.attribute for c in self._conditions])
        if not len(usable):
            return None
        paired = usable[np.lexsort((-alone[usable], ~self._is_attribute[usable]))][:MOST_PAIRED]
        narrow = (cell.take(paired, axis=1).astype(np.float32) for cell in cells)
        shortfalls = self._shortfalls(*(cell.T @ cell for cell in narrow))
        self.tried.append(int(np.isfinite(shortfalls[np.triu_indices(len(paired))]).sum()))
        # A condition paired with itself is the condition alone.
        merit = shortfalls - WORTH_A_CONDITION * ~np.eye(len(paired), dtype=bool)
        best = np.unravel_index(merit.argmax(), merit.shape)
        if shortfalls[best] < PROMISING:
            return None
        places = np.unique(paired[list(best)]).tolist()
        conditions = [self._conditions[place] for place in places]
        return _Lead(sides, conditions, self._meeting(places), float(merit[best]))

    def _shortfalls(self, no: Floats, yes: Floats, their_no: Floats, their_yes: Floats) -> Floats:
        """By how many standard errors a ratio is under the threshold, with smoothed rates."""
        rows, their_rows = no + yes, their_no + their_yes
        rate, their_rate = (yes + 1) / (rows + 2), (their_yes + 1) / (their_rows + 2)
        variance = rate * (1 - rate) / (rows + 2)
        variance += self._limit**2 * their_rate * (1 - their_rate) / (their_rows + 2)
        shortfall = (self._limit * their_rate - rate) / np.sqrt(variance)
        return np.where(np.minimum(rows, their_rows) >= FEWEST, shortfall, -np.inf)

    def confirm(self, leads: Sequence[_Lead], scale: float) -> tuple[list[Subgroup], list[Finding]]:
        """One-sided tests against the threshold itself, with Holm's adjustment over the leads."""
        half, selected = self._half, self._selected[self._half :].astype(float)
        counts = [
            [
                no_and_yes(selected[(side & lead.meets)[half:]])
                for side in (lead.sides.own, lead.sides.theirs)
            ]
            for lead in leads
        ]
        p = holm([ndtr(-self._shortfalls(*own[0], *theirs[0])) for own, theirs in counts])
        subgroups, findings = [], []
        for lead, (own, theirs), adjusted in zip(leads, counts, p.tolist(), strict=True):
            ratio, low, high, error, _ = (float(part[0]) for part in rate_ratio(own, theirs))
            if not ratio < self._limit or min(own.sum(), theirs.sum()) < FEWEST:
                continue
            who = lead.sides
            segment = CROSS.join(f"{c.column}: {c.label}" for c in lead.conditions)
            status: Status = "review" if adjusted < ALPHA else "inconclusive"
            subgroups.append(
                Subgroup(
                    segment,
                    who.attribute,
                    who.group,
                    who.reference,
                    lead.conditions,
                    people=round(scale * (who.own & lead.meets).sum()),
                    rows=int(own.sum()),
                    selected=int(own[0, 1]),
                    reference_rows=int(theirs.sum()),
                    reference_selected=int(theirs[0, 1]),
                    impact_ratio=ratio,
                    impact_ratio_interval=(low, high),
                    is_confirmed=status == "review",
                )
            )
            findings.append(
                Finding(
                    "subgroup",
                    status,
                    who.attribute,
                    who.group,
                    reference=who.reference,
                    value=ratio,
                    interval=(low, high),
                    standard_error=error,
                    threshold=self._limit,
                    details={"adjusted_p": adjusted},
                    segment=segment,
                )
            )
        return subgroups, findings


def _distinct(leads: Sequence[_Lead]) -> list[_Lead]:
    """The strongest few. The same people, reached from another of their attributes, count once."""
    kept: list[tuple[_Lead, Bools]] = []
    for lead in sorted(leads, key=lambda lead: -lead.shortfall):
        members = lead.sides.own & lead.meets
        if all(2 * (members & other).sum() < min(members.sum(), other.sum()) for _, other in kept):
            kept.append((lead, members))
    return [lead for lead, _ in kept[:MOST_CONFIRMED]]
