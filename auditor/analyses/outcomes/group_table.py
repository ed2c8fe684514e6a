"""report.json's `groups`: one record a group, with every measure, whether it applies or not."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from auditor.analyses.outcomes.compare_groups import GroupSet
from auditor.arrays import Bools, Floats
from auditor.labels import MISSING
from auditor.schema.outcomes import Disclosure, GroupRow, Measures
from auditor.stats.two_groups import Estimate

Columns = dict[str, Floats | Estimate]
"""By measure, a value for each known group, and perhaps one more for the unknown."""

COUNTS = {each.name for each in fields(Measures) if each.type in (int, int | None)}


def hidden(columns: Columns, mask: Bools) -> Columns:
    """With nothing left of these groups."""

    def blanked(values: Floats) -> Floats:
        return np.where(mask[: len(values)], np.nan, values)

    return {
        name: Estimate(*map(blanked, column)) if isinstance(column, Estimate) else blanked(column)
        for name, column in columns.items()
    }


def measures_of(columns: Mapping[str, Floats | Estimate], position: int) -> dict[str, Any]:
    """The arguments for `Measures`, which refuses a name that it does not have."""
    record: dict[str, Any] = {}
    for name, column in columns.items():
        parts = column if isinstance(column, Estimate) else [column]
        value, *interval = (float(p[position]) if position < len(p) else np.nan for p in parts)
        record[name] = None if np.isnan(value) else round(value) if name in COUNTS else value
        if interval:
            record[f"{name}_interval"] = tuple(interval)
    return record


def group_records(
    group_set: GroupSet,
    columns: Columns,
    disclosure: Sequence[Disclosure] = (),
    excluded: Mapping[str, str] | None = None,
) -> list[GroupRow]:
    """Empty groups stay. The unknown come last, if there are any."""
    known = len(group_set.groups)
    records = [
        GroupRow(
            attribute=group_set.attribute,
            group=name,
            reference=group_set.reference_name,
            is_unknown=position == known,
            too_small_to_be_reference=position < known and not group_set.large[position],
            disclosure=disclosure[position] if disclosure else "exact",
            excluded_because=(excluded or {}).get(name),
            **measures_of(columns, position),
        )
        for position, name in enumerate((*group_set.groups, MISSING))
    ]
    return records if records[-1].rows else records[:-1]
