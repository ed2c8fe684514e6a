"""The two error rates, and how many people the gap comes to."""

from auditor.report.facts import Facts
from auditor.report.facts.impact_ratio import pair, shortfall
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding


def facts(index: ReportIndex, finding: Finding) -> Facts:
    row, reference = pair(index, finding)
    if finding.measure == "tpr":
        rates, counts = {"rate": row.tpr, "reference_rate": reference.tpr}, (row.tp, row.fn)
    else:
        rates, counts = {"rate": row.fpr, "reference_rate": reference.fpr}, (row.fp, row.tn)
    people = sum(count or 0 for count in counts)
    return Facts(arguments={**rates, "shortfall": shortfall(index, -(finding.value or 0), people)})
