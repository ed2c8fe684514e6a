"""What the feature predicts."""

from auditor.report.facts import Facts
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding


def facts(index: ReportIndex, finding: Finding) -> Facts:
    target = index.data.iv_target
    return Facts((f"of_{target.source}",) if target else ())
