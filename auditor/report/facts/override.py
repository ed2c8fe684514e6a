"""What was overridden, and about how many people that comes to."""

from auditor.report.facts import Facts
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding


def facts(index: ReportIndex, finding: Finding) -> Facts:
    say, cases = index.say, ["in_rows"] if index.data.overall.has_repeats else []
    count = max(1, round((finding.value or 0) * finding.details.get("rows", 0)))
    arguments = {
        "source": say(f"overrides.source.{index.data.overridden or 'model'}"),
        "shortfall": say.variant("checks.impact_ratio.shortfall", cases, count=count),
    }
    return Facts(("sampled",) if index.data.overrides_are_sampled else (), arguments)
