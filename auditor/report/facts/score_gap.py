"""The two mean scores."""

from auditor.report.facts import Facts
from auditor.report.facts.impact_ratio import pair
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding


def facts(index: ReportIndex, finding: Finding) -> Facts:
    row, reference = pair(index, finding)
    return Facts(arguments={"mean": row.mean_score, "reference_mean": reference.mean_score})
