"""The input that the feature goes with."""

from auditor.report.facts import Facts
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding
from auditor.wording import brief


def facts(index: ReportIndex, finding: Finding) -> Facts:
    partners = finding.details["depends_on"]
    return Facts(arguments={"partner": brief(index.name(partners[0]))} if partners else {})
