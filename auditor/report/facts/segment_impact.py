"""How many people the gap in a segment comes to."""

from auditor.report.facts import Facts
from auditor.report.facts.impact_ratio import shortfall
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding


def facts(index: ReportIndex, finding: Finding) -> Facts:
    details = finding.details
    gap = (details.get("reference_rate") or 0) - (details.get("rate") or 0)
    return Facts(arguments={"shortfall": shortfall(index, gap, details.get("rows"))})
