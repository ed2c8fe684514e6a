"""report.json's `groups`: one record a group, with every measure, whether it applies or not."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from auditor.analyses.outcomes.compare_groups import GroupSet
from auditor.arrays import Floats
from auditor.labels import FEWEST_PEOPLE_NAMED, MISSING
from auditor.schema.outcomes import GroupRow, Measures
from auditor.stats.two_groups import Estimate

Columns = dict[str, Floats | Estimate]
"""By measure, a value for each known group, and perhaps one more for the unknown."""

# Of a handful of people, these would give away their own scores and amounts.
PERSONAL = ("mean_score", "calibration", "mean_error", "mae", "rmse")


COUNTS = {each.name for each in fields(Measures) if each.type in (int, int | None)}


def measures_of(columns: Mapping[str, Floats | Estimate], position: int) -> dict[str, Any]:
    """The arguments for `Measures`, which refuses a name that it does not have."""
    record: dict[str, Any] = {}
    is_personal = columns["rows"][position] < FEWEST_PEOPLE_NAMED
    for name, column in columns.items():
        parts = column if isinstance(column, Estimate) else [column]
        value, *interval = (float(p[position]) if position < len(p) else np.nan for p in parts)
        if is_personal and name in PERSONAL:
            continue
        record[name] = round(value) if name in COUNTS and not np.isnan(value) else value
        if interval:
            record[f"{name}_interval"] = tuple(interval)
    return record


def group_records(group_set: GroupSet, columns: Columns) -> list[GroupRow]:
    """Empty groups stay. The unknown come last, if there are any."""
    known = len(group_set.groups)
    records = [
        GroupRow(
            attribute=group_set.attribute,
            group=name,
            reference=group_set.reference_name,
            is_unknown=position == known,
            too_small_to_be_reference=position < known and not group_set.large[position],
            **measures_of(columns, position),
        )
        for position, name in enumerate((*group_set.groups, MISSING))
    ]
    return records if records[-1].rows else records[:-1]
