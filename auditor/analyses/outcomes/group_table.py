"""report.json's `groups`: one record a group, with every measure, whether it applies or not."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from auditor.analyses.outcomes.compare_groups import GroupSet
from auditor.arrays import Floats
from auditor.labels import FEWEST_PEOPLE_NAMED, MISSING
from auditor.stats.two_groups import Estimate

Columns = dict[str, Floats | Estimate]
"""By measure, a value for each known group, and perhaps one more for the unknown."""

COUNTS = ("rows", "selected", "scored", "above_median", "with_outcome", "tp", "fp", "fn", "tn")
PLAIN = (
    "share",
    "shortfall",
    "shortfall_to_reference",
    "lowest_ratio_with_unknowns",
    "highest_ratio_with_unknowns",
    "weighted_rate",
    "weighted_ratio",
    "conditional_disparity",
    "share_in_common_strata",
    "rmse",
)
WITH_INTERVALS = (
    "selection_rate",
    "impact_ratio",
    "difference",
    "conditional_ratio",
    "base_rate",
    "tpr",
    "fpr",
    "precision",
    "accuracy",
    "equalised_odds",
    "auc",
    "calibration",
    "mean_score",
    "smd",
    "scoring_rate",
    "scoring_ratio",
    "mean_error",
    "mae",
)
# Of a handful of people, these would give away their own scores and amounts.
PERSONAL = ("mean_score", "calibration", "mean_error", "mae", "rmse")


def measures_of(columns: Mapping[str, Floats | Estimate], position: int) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for name in (*COUNTS, *PLAIN, *WITH_INTERVALS):
        column = columns.get(name, np.empty(0))
        parts = column if isinstance(column, Estimate) else [column]
        value, *interval = (float(p[position]) if position < len(p) else np.nan for p in parts)
        record[name] = round(value) if name in COUNTS and not np.isnan(value) else value
        if name in WITH_INTERVALS:
            record[f"{name}_interval"] = tuple(interval) or None
    if record["rows"] < FEWEST_PEOPLE_NAMED:
        record |= {
            key: None for name in PERSONAL for key in (name, f"{name}_interval") if key in record
        }
    return record


def group_records(group_set: GroupSet, columns: Columns) -> list[dict[str, Any]]:
    """Empty groups stay. The unknown come last, if there are any."""
    records = [
        {
            "attribute": group_set.attribute,
            "group": name,
            "reference": group_set.reference_name,
            "is_unknown": position == len(group_set.groups),
            "too_small_to_be_reference": position < len(group_set.groups)
            and not group_set.large[position],
            **measures_of(columns, position),
        }
        for position, name in enumerate((*group_set.groups, MISSING))
    ]
    return records if records[-1]["rows"] else records[:-1]
