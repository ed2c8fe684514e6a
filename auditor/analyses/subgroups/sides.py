"""Who is set against whom in the search, less those of whom a flagged finding already speaks."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from auditor.analyses.context import Context
from auditor.analyses.outcomes import by_group
from auditor.analyses.outcomes.waiting import STILL_WAITING
from auditor.analyses.subgroups.conditions import FEWEST
from auditor.arrays import Bools, Ints
from auditor.scan.groups import Attribute, Crossed
from auditor.scan.segments import Axis, segment_axes
from auditor.schema.findings import Finding
from auditor.schema.outcomes import AttributeSummary


@dataclass(frozen=True)
class Sides:
    """Masks of the uniform sample."""

    attribute: str
    group: str
    reference: str
    own: Bools
    theirs: Bools


def sides_of(context: Context, attribute: Attribute, codes: Ints) -> Iterator[Sides]:
    outcomes, sample = by_group.run(context), context.scan.sample
    [summary] = [a for a in outcomes.part.attributes if a.attribute == attribute.name]
    sizes = np.bincount(codes, minlength=len(attribute.groups) + 1)[:-1]
    frame = sample.role_columns.iloc[sample.everyone]
    untold = np.ones((len(sizes), len(codes)), bool)
    for finding in outcomes.findings:
        is_told = finding.status == "flagged" or finding.reason == STILL_WAITING
        if is_told and finding.check in ("impact_ratio", "segment_impact"):
            for group, rows in _told(finding, attribute, context, frame):
                untold[group] &= ~rows
    for group in range(len(sizes)):
        other = _reference_for(group, attribute, summary, sizes)
        own, theirs = ((codes == side) & untold[group] for side in (group, other))
        if other != group and min(own.sum(), theirs.sum()) >= 2 * FEWEST:
            yield Sides(
                attribute.name, attribute.groups[group], attribute.groups[other], own, theirs
            )


def level_of(axis: Axis, frame: pd.DataFrame) -> Ints:
    return next(axis.layers(frame, np.zeros(len(frame))))[0]


def _reference_for(group: int, attribute: Attribute, summary: AttributeSummary, sizes: Ints) -> int:
    """A reference that nobody named may itself be harmed somewhere, beside the largest other."""
    reference = attribute.groups.index(summary.reference)
    if summary.reference_is_named or (group != reference and sizes[reference] >= 2 * FEWEST):
        return reference
    return int(np.argmax(np.where(np.arange(len(sizes)) == group, -1, sizes)))


def _told(
    finding: Finding, attribute: Attribute, context: Context, frame: pd.DataFrame
) -> Iterator[tuple[int, Bools]]:
    """The attribute's group in the finding, and the rows of any group in which it is behind."""
    for about in context.roles.attributes:
        parts = about.parts if isinstance(about, Crossed) else (about,)
        if about.name != finding.attribute or attribute not in parts or finding.group is None:
            continue
        rows = np.ones(len(frame), bool)
        places = np.unravel_index(about.groups.index(finding.group), [len(p.groups) for p in parts])
        for part, place in zip(parts, places, strict=True):
            if part != attribute:
                rows &= part.codes(frame) == place
        axes = (
            segment_axes(context.roles, context.scan.row_counts.months) if finding.segment else []
        )
        for axis in axes:
            kind, column = finding.details["segment_kind"], finding.details["column"]
            if (axis.kind, axis.column) == (kind, column) and kind != "stage":
                rows &= level_of(axis, frame) == axis.levels.index(finding.details["level"])
        yield int(places[parts.index(attribute)]), rows
