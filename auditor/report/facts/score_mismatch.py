"""The rank correlation, with digits enough to tell it from 1."""

from auditor.report.facts import Facts
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding
from auditor.wording import Beside


def facts(index: ReportIndex, finding: Finding) -> Facts:
    return Facts(arguments={"correlation": Beside(finding.details["rank_correlation"], 1)})
