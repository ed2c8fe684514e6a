"""Findings over all the reviews at hand, and the test for a trend in them.

The test is a weighted least-squares meta-regression on time, with a multiplicative
overdispersion (Thompson and Sharp 1999, "Explaining heterogeneity in meta-analysis").
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from auditor.arrays import Floats
from auditor.checks import WORST_FIRST
from auditor.review.findings import (
    MATERIAL,
    allowance,
    is_assessed,
    is_known,
    is_on_whole_groups,
    subject,
)
from auditor.review.same_reference import Measurement, Readings, on_even_scale
from auditor.schema.findings import Finding
from auditor.schema.review import Change, Direction, Point, Trend
from auditor.stats.basic import ALPHA, normal_p

FEWEST_REVIEWS = 4
MOST_REVIEWS = 12
# Each review tests again. Twelve of them make nine tests, which together keep to ALPHA.
TREND_ALPHA = ALPHA / (MOST_REVIEWS - FEWEST_REVIEWS + 1)
# The part of that for how whole groups fare, so that features and segments do not drown it.
FOR_OUTCOMES = 0.8
FAR_OFF = 6  # standard errors


@dataclass(frozen=True)
class Series:
    """The reviews in order, this one last."""

    readings: Sequence[Readings]
    times: Sequence[float]
    baseline: int
    """No review before it is tested."""


def trends_over(series: Series) -> list[Trend]:
    """Today's impact ratios, whatever was ever raised and whatever has a trend; worst first."""
    trends = []
    for finding, was_raised in _followed(series):
        trend = _trend(finding, series)
        is_listed = was_raised or trend.direction or finding.check == "impact_ratio"
        if is_listed and sum(point.value is not None for point in trend.points) > 1:
            trends.append(trend)
    return sorted(trends, key=lambda trend: WORST_FIRST.index(trend.worst_status))


def with_slow_changes(
    changes: Sequence[Change], trends: Sequence[Trend], series: Series
) -> list[Change]:
    """A finding that is as at the last review has still changed if it has a trend that no review
    has told of. That trend is tested from the last change that was told."""
    moving = {trend.id: trend for trend in trends if trend.direction}
    findings = {finding.id: finding for finding, _ in _followed(series)}
    result = []
    for change in changes:
        trend = moving.get(change.id)
        if trend and change.change == "unchanged":
            told = [at for at, r in enumerate(series.readings[:-1]) if change.id in r.changed]
            since = _trend(
                findings[change.id], replace(series, baseline=max([series.baseline, *told]))
            )
            if since.direction == trend.direction:
                change = replace(
                    change,
                    change="worse" if trend.direction == "worsening" else "better",
                    basis="trend",
                    since=since.since,
                )
        result.append(change)
    return result


def _followed(series: Series) -> list[tuple[Finding, bool]]:
    """Each with whether it was ever raised, and on the pair of groups that its change is on."""
    *earlier, today = series.readings
    assessed = {key: f for key, f in today.findings.items() if is_known(f) and is_assessed(f)}
    followed = {key: f for key, f in assessed.items() if is_on_whole_groups(f)}
    raised: dict[str, Finding] = {}
    for review in series.readings:
        raised |= {key: f for key, f in review.findings.items() if f.is_raised and is_known(f)}
    for key, finding in raised.items():
        is_recent = any(review.findings.get(key) is finding for review in (*earlier[-1:], today))
        followed[key] = finding if is_recent else assessed.get(key, finding)
    return [(finding, key in raised) for key, finding in followed.items()]


def _trend(finding: Finding, series: Series) -> Trend:
    readings = [review.read(finding) for review in series.readings]
    points = [
        Point(position, None, None, status)
        if reading is None or reading.is_ceiling
        else Point(position, reading.value, reading.interval, status)
        for position, (review, reading) in enumerate(zip(series.readings, readings, strict=True))
        for status in [review.status(finding, reading)]
    ]
    today = series.readings[-1].findings.get(finding.id, finding)
    tested = [
        (at, reading)
        for at, reading in list(enumerate(readings))[series.baseline :]
        if reading and not reading.is_ceiling and _is_testable(reading, finding)
    ][-MOST_REVIEWS:]
    trend = Trend(
        **subject(finding),
        threshold=today.threshold,
        worst_status=min((p.status for p in points if p.status), key=WORST_FIRST.index),
        points=points,
    )
    if len(tested) < FEWEST_REVIEWS or tested[-1][0] != len(readings) - 1:
        return trend
    even = [on_even_scale(reading, finding.spec) for _, reading in tested]
    values, errors = np.array(even).T
    line = fit_trend(np.array([series.times[at] for at, _ in tested], float), values, errors)
    adjusted = min(1.0, line.p * _multiplicity(finding, series.readings[-1].assessed))
    direction = _direction(finding, line.ends) if adjusted < TREND_ALPHA else None
    return replace(trend, direction=direction, since=tested[0][0], p=line.p, adjusted_p=adjusted)


def _is_testable(reading: Measurement, finding: Finding) -> bool:
    even = on_even_scale(reading, finding.spec)
    return even is not None and even[1] > 0


class TrendLine(NamedTuple):
    p: float
    """Two-sided, of the slope."""
    ends: tuple[float, float]
    """Its value at the first and the last time."""
    misfit: float
    """The sum of squared residuals, each in its own standard errors."""


def fit_trend(times: Floats, values: Floats, errors: Floats) -> TrendLine:
    """A single review in between that lies far off the line would hide it, and is left out."""
    whole = _fit(times, values, errors)
    if len(times) <= FEWEST_REVIEWS or whole.misfit < FAR_OFF**2:
        return whole
    others = (np.arange(len(times)) != at for at in range(1, len(times) - 1))
    rest = min((_fit(times[k], values[k], errors[k]) for k in others), key=lambda line: line.misfit)
    is_spike = whole.misfit - rest.misfit > FAR_OFF**2 * max(1, rest.misfit / (len(times) - 3))
    return rest if is_spike else whole


def _fit(times: Floats, values: Floats, errors: Floats) -> TrendLine:
    weights = errors**-2.0
    level = weights @ values / weights.sum()
    x, y = times - weights @ times / weights.sum(), values - level
    information = weights @ x**2
    slope = weights @ (x * y) / information
    misfit = float(weights @ (y - slope * x) ** 2)
    # Periods often differ by more than their samples explain. That widens the slope's error.
    error = math.sqrt(max(1.0, misfit / (len(x) - 2)) / information)
    return TrendLine(
        float(normal_p(slope, error)), (level + slope * x[0], level + slope * x[-1]), misfit
    )


def _multiplicity(finding: Finding, assessed: Counter[bool]) -> float:
    """Bonferroni's factor. It counts every finding that could have been raised, and so followed."""
    is_main = is_on_whole_groups(finding)
    return max(assessed[is_main], 1) / (FOR_OUTCOMES if is_main else 1 - FOR_OUTCOMES)


def _direction(finding: Finding, ends: tuple[float, float]) -> Direction | None:
    """None for a movement that is too small to matter, or that stays on the harmless side."""
    spec = finding.spec
    first, last = (
        max(spec.harm(math.exp(end) if spec.scale == "ratio" else end), 0) for end in ends
    )
    if abs(last - first) <= MATERIAL * (allowance(finding) or 0):
        return None
    return "worsening" if last > first else "improving"
