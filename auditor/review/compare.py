"""Sets a report beside the earlier ones, and beside the decisions taken on its findings."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from auditor.checks import WORST_FIRST
from auditor.review.dispositions import disposition_states
from auditor.review.drift import drift_findings
from auditor.review.finding_changes import changes_between
from auditor.review.findings import own_findings
from auditor.review.same_reference import Readings
from auditor.review.setup_changes import differences_between, is_same_input
from auditor.review.trends import trends_over
from auditor.schema.base import plain
from auditor.schema.report import ReportData
from auditor.schema.review import Earlier, Review


def reviewed(report: ReportData, previous: Sequence[ReportData]) -> ReportData:
    """A copy with `changes`, `review` and drift findings. `previous` runs from oldest to newest."""
    result = _compared(report, previous) if previous else report
    states = disposition_states(
        report.config.dispositions,
        result.findings,
        (previous[-1] if previous else report).review.dispositions,
        datetime.fromisoformat(report.run.time).date(),
    )
    return replace(result, review=replace(result.review, dispositions=states))


def with_review(contents: dict[str, Any], report: ReportData) -> dict[str, Any]:
    """report.json with the review of `report`, and all else as it was, unknown keys too."""
    own = {finding.id for finding in own_findings(report)}
    stored = {finding["id"]: finding for finding in contents["findings"]}
    return contents | {
        "findings": [
            stored.get(f.id) if f.id in own and f.id in stored else plain(f)
            for f in report.findings
        ],
        "changes": plain(report.changes),
        "review": plain(report.review),
    }


def _compared(report: ReportData, previous: Sequence[ReportData]) -> ReportData:
    last = previous[-1]
    readings = [Readings(each) for each in (*previous, report)]
    review = Review(
        [_earlier(each) for each in previous],
        is_same_input(last, report, "data"),
        is_same_input(last, report, "model"),
        differences_between(last, report),
        trends_over(readings),
    )
    drift = drift_findings(last.distributions, report.distributions, report.thresholds["drift"])
    return replace(
        report,
        findings=sorted(own_findings(report) + drift, key=lambda f: WORST_FIRST.index(f.status)),
        changes=changes_between(*readings[-2:]),
        review=review,
    )


def _earlier(report: ReportData) -> Earlier:
    about = report.config.about
    return Earlier(
        report.run.time, report.title, about.period, about.name, about.version, report.rows.audited
    )
