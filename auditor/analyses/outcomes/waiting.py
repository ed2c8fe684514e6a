"""Candidates who are part of the way through a process in stages.

Whoever failed a stage counts at once, and whoever passed it and waits does not, so a group with
more of them seems to fare worse. The product of the stages' rates (Kaplan and Meier, 1958) is free
of that.
"""

from dataclasses import replace

import numpy as np

from auditor.analyses.outcomes.compare_groups import Standards
from auditor.arrays import Floats
from auditor.scan.groups import Attribute
from auditor.scan.segments import FunnelStages, StagesInStrata
from auditor.scan.tallies import NO, GroupTallies
from auditor.schema.findings import Finding
from auditor.stats.basic import divide
from auditor.stats.two_groups import rate

STILL_WAITING = "still_waiting"


def allowing_for_waiting(
    found: Finding, attribute: Attribute, tally: GroupTallies, standards: Standards
) -> Finding:
    """A ratio of the whole process that only those who wait take past its threshold."""
    if not (found.is_raised and found.group and found.reference and found.value is not None):
        return found
    pair = [attribute.groups.index(name) for name in (found.group, found.reference)]
    if not (tally.recorded.weights[pair[0], NO] and (counts := _counts(found, tally))):
        return found
    so_far = rate(counts[0][pair]).value
    in_the_end = rate(counts[1][pair]).value.prod(axis=1)
    is_of_refusals = found.check == "denial_ratio"
    shift = divide(1 - in_the_end, 1 - so_far) if is_of_refusals else divide(in_the_end, so_far)
    expected = found.value * divide(*shift)
    rule = standards.rule("denial_ratio" if is_of_refusals else "impact_ratio", "")
    is_past, stays_past = rule.is_past(np.array([found.value, expected]))
    if is_past and not stays_past and np.isfinite(expected):
        return replace(found, status="inconclusive", reason=STILL_WAITING)
    return found


def _counts(found: Finding, tally: GroupTallies) -> tuple[Floats, Floats] | None:
    """In the finding's rows, by group: the whole process's decisions, and each stage's."""
    for axis, decisions in tally.segments.items():
        if isinstance(axis, FunnelStages) and found.segment is None:
            return tally.decisions.weights, decisions.weights
        if isinstance(axis, StagesInStrata) and found.details.get("segment_kind") == "stratum":
            levels = axis.strata.levels
            if axis.column == found.details["column"]:
                level = levels.index(found.details["level"])
                whole = tally.segments[axis.strata].weights[:, level]
                return whole, decisions.weights[:, level :: len(levels)]
    return None
