"""Why a group is behind: the feature that carries most of its gap."""

from dataclasses import dataclass

from auditor.report.index import ReportIndex
from auditor.schema.attribution import Gap
from auditor.schema.findings import Finding
from auditor.schema.information_value import FeatureIv


@dataclass(frozen=True)
class Cause:
    """The feature that carries most of a group's gap, and what else is known of it."""

    gap: Gap
    feature: str
    proxy: Finding | None
    iv: FeatureIv | None


def cause_of(index: ReportIndex, gap: Gap | None) -> Cause | None:
    """None unless one feature's part has the gap's sign beyond doubt."""
    if gap is None:
        return None
    sure = (f for f in gap.by_feature if all(end * gap.total > 0 for end in gap.intervals[f]))
    if (feature := next(sure, None)) is None:
        return None
    proxies = (
        finding
        for finding in index.raised("proxy", gap.attribute)
        if (finding.group, finding.feature, finding.measure) == (gap.group, feature, None)
    )
    iv = next((each for each in index.data.iv if each.feature == feature), None)
    return Cause(gap, feature, next(proxies, None), iv)
