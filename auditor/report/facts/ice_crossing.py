"""The two values between which rows part ways."""

import math

from auditor.report.facts import Facts
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding
from auditor.wording import brief


def facts(index: ReportIndex, finding: Finding) -> Facts:
    details, feature = finding.details, finding.feature or ""
    ends = (details["start"], details["end"])
    start, end = (index.style.value(feature, math.nan if at is None else at) for at in ends)
    movement = index.data.thresholds["ice_movement"]
    return Facts(arguments={"movement": movement, "start": brief(start), "end": brief(end)})
