"""What `auditor check` prints: how the inputs were read, without a full audit."""

from typing import Any

from auditor.labels import MISSING
from auditor.pipeline.describe_inputs import describe
from auditor.pipeline.open_inputs import Inputs
from auditor.pipeline.scan import scan_sample
from auditor.schema.base import plain

CHECKED_PEOPLE = 2_000


def checked(inputs: Inputs) -> dict[str, Any]:
    """Counts every group, and tries the model on a small sample."""
    found = scan_sample(inputs, size=CHECKED_PEOPLE)
    sizes = zip(inputs.roles.single_attributes, found.row_counts.group_sizes, strict=True)
    groups = {a.name: dict(zip((*a.groups, MISSING), people, strict=True)) for a, people in sizes}
    scores = found.prediction.score if found.prediction else None
    return plain(
        vars(describe(inputs, found, fewest_named=0))
        | {
            "table": inputs.table.name,
            "group_sizes": groups,
            "score_range": None if scores is None else [scores.min(), scores.max()],
        }
    )
