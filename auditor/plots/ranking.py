"""Which of many findings a chart or a table has room for."""

from collections.abc import Iterable

from auditor.checks import RAISED, Status
from auditor.schema.findings import Finding


def raised_first(status: Status | None) -> int:
    """A sort key: flagged, then under review, then all the rest alike."""
    return RAISED.index(status) if status in RAISED else len(RAISED)


def worst_by_feature(findings: Iterable[Finding]) -> dict[str, Finding]:
    """Those that are raised count before the rest, and then the larger before the smaller."""
    measured = (finding for finding in findings if finding.value is not None)
    ordered = sorted(
        measured, key=lambda f: (raised_first(f.status), -abs(f.value or 0)), reverse=True
    )
    return {finding.feature: finding for finding in ordered if finding.feature is not None}
