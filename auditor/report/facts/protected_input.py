"""The plain name of the input."""

from auditor.report.facts import Facts
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding
from auditor.wording import brief


def facts(index: ReportIndex, finding: Finding) -> Facts:
    return Facts(arguments={"input": brief(index.name(finding.details["feature"]))})
