"""What the parts of a review ask about any finding, whatever its check."""

from dataclasses import fields
from typing import Any

from auditor.checks import CHECKS
from auditor.schema.findings import Finding
from auditor.schema.report import ReportData
from auditor.schema.review import Subject

# The least that is material, as a part of the distance from parity to the threshold.
MATERIAL = 0.25


def subject(finding: Finding) -> dict[str, Any]:
    return {field.name: getattr(finding, field.name) for field in fields(Subject)}


def is_assessed(finding: Finding | None) -> bool:
    return finding is not None and finding.status != "not_assessed"


def is_known(finding: Finding) -> bool:
    """False for the check of a later release, whose values cannot be judged here."""
    return finding.check in CHECKS


def is_from_comparison(finding: Finding) -> bool:
    """Such as drift, which no audit finds by itself."""
    return is_known(finding) and finding.spec.analysis is None


def is_on_whole_groups(finding: Finding) -> bool:
    """How a group fares, and not in some segment only."""
    return finding.spec.scope == "outcome" and finding.segment is None


def own_findings(report: ReportData) -> list[Finding]:
    return [finding for finding in report.findings if not is_from_comparison(finding)]


def allowance(finding: Finding) -> float | None:
    """The distance from parity to the threshold."""
    return None if finding.threshold is None else abs(finding.threshold - finding.spec.parity)
