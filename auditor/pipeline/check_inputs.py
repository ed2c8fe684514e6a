"""How the inputs are read, without a full audit."""

from dataclasses import dataclass

from auditor.labels import MISSING
from auditor.pipeline.candidates import open_candidates
from auditor.pipeline.describe_inputs import describe
from auditor.pipeline.open_inputs import Inputs
from auditor.pipeline.scan import scan_sample
from auditor.schema.run import RoleSummaries, SetupPart


@dataclass(frozen=True)
class CheckedInputs:
    table: str
    setup: SetupPart
    roles: RoleSummaries
    """With the rare labels that a report does not name, since they may be typing mistakes."""
    group_sizes: dict[str, dict[str, float]]
    """By attribute and group."""
    score_range: tuple[float, float] | None


def checked(inputs: Inputs) -> CheckedInputs:
    """Counts every group, and tries the model on the very sample that a run would draw."""
    open_candidates(inputs)
    found = scan_sample(inputs)
    sizes = zip(inputs.roles.single_attributes, found.row_counts.group_sizes, strict=True)
    groups = {a.name: dict(zip((*a.groups, MISSING), people, strict=True)) for a, people in sizes}
    scores = found.prediction.score if found.prediction else None
    score_range = None if scores is None else (scores.min(), scores.max())
    roles = describe(inputs, found, fewest_named=0).roles
    return CheckedInputs(inputs.table.name, describe(inputs, found), roles, groups, score_range)
