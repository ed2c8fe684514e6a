"""The strata that were held alike."""

from auditor.report.facts import Facts
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding


def facts(index: ReportIndex, finding: Finding) -> Facts:
    return Facts(arguments={"strata": index.data.config.data.strata})
