"""Findings over all the reviews at hand, for trend charts."""

from collections.abc import Sequence

from auditor.checks import WORST_FIRST
from auditor.review.findings import is_assessed, is_known, subject
from auditor.review.same_reference import Readings
from auditor.schema.findings import Finding
from auditor.schema.review import Point, Trend


def trends_over(reviews: Sequence[Readings]) -> list[Trend]:
    """Today's impact ratios and whatever was ever raised, worst first."""
    followed = {
        key: finding
        for key, finding in reviews[-1].findings.items()
        if finding.check == "impact_ratio" and is_assessed(finding)
    }
    for review in reviews:
        followed |= {key: f for key, f in review.findings.items() if f.is_raised and is_known(f)}
    trends = [_trend(finding, reviews) for finding in followed.values()]
    drawable = [t for t in trends if sum(point.value is not None for point in t.points) > 1]
    return sorted(drawable, key=lambda trend: WORST_FIRST.index(trend.worst_status))


def _trend(finding: Finding, reviews: Sequence[Readings]) -> Trend:
    points = []
    for position, review in enumerate(reviews):
        reading = review.read(finding)
        status = review.status(finding, reading)
        if reading is None or reading.is_ceiling:
            points.append(Point(position, None, None, status))
        else:
            points.append(Point(position, reading.value, reading.interval, status))
    today = reviews[-1].findings.get(finding.id, finding)
    return Trend(
        **subject(finding),
        threshold=today.threshold,
        worst_status=min((p.status for p in points if p.status), key=WORST_FIRST.index),
        points=points,
    )
