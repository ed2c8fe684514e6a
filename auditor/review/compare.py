"""Sets a report beside the earlier ones, and beside the decisions taken on its findings."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from auditor.checks import WORST_FIRST
from auditor.hashing import sha256_of_files
from auditor.labels import label_key
from auditor.review.dispositions import disposition_states
from auditor.review.drift import drift_findings, drift_since_either
from auditor.review.finding_changes import (
    changes_between,
    changes_since_baseline,
    most_pressing_first,
)
from auditor.review.findings import own_findings
from auditor.review.history import Filed, History
from auditor.review.same_reference import Readings
from auditor.review.setup_changes import differences_between, is_same_input
from auditor.review.systems import is_same_system
from auditor.review.trends import Series, trends_over, with_slow_changes
from auditor.schema.base import plain
from auditor.schema.findings import Finding
from auditor.schema.report import ReportData
from auditor.schema.review import Change, Earlier, Replaced, Review, Trend
from auditor.storage.manifest import REPORT


def reviewed(report: ReportData, history: History, today: date) -> ReportData:
    """A copy with `changes`, `review` and drift findings."""
    kept = restated(report, history.replaced).review
    review = Review(
        earlier=[listed_as_earlier(each) for each in history.earlier],
        replaces=kept.replaces,
        restatement=kept.restatement,
        passed_over=history.passed_over,
    )
    result = replace(report, review=review, changes=[], findings=own_findings(report))
    if not report.rows.audited:
        return result
    last = last_review(history)
    if last and history.baseline:
        result = _compared(result, history, last, history.baseline)
    states = disposition_states(result, last.data if last else None, today)
    return replace(result, review=replace(result.review, dispositions=states))


def restated(report: ReportData, replaced: Filed | None) -> ReportData:
    """A copy that says which report of its period it replaces, if any."""
    # A log that has lost the period's rows does not undo its review.
    if replaced is None or (replaced.data.rows.audited and not report.rows.audited):
        return report
    number = replaced.data.review.restatement + 1
    review = replace(report.review, replaces=_replaced(replaced, report), restatement=number)
    return replace(report, review=review)


def last_review(history: History) -> Filed | None:
    """An empty period has nothing to compare with."""
    return next((each for each in reversed(history.earlier) if each.data.rows.audited), None)


def with_review(contents: dict[str, Any], report: ReportData) -> dict[str, Any]:
    """report.json with the review of `report`, and all else as it was, unknown keys too."""
    own = {finding.id for finding in own_findings(report)}
    stored = {finding["id"]: finding for finding in contents["findings"] if finding["id"] in own}
    return contents | {
        "findings": [stored.get(finding.id) or plain(finding) for finding in report.findings],
        "changes": plain(report.changes),
        "review": plain(report.review),
    }


def changes_and_trends(
    report: ReportData, earlier: Sequence[Filed], last: Filed, baseline: Filed
) -> tuple[list[Change], list[Trend], list[Change]]:
    """Since the last review, over all the reviews, and since the baseline."""
    readings = [Readings(each, like=report) for each in (*(e.data for e in earlier), report)]
    periods = [*(each.period for each in earlier), report.period]
    # A month without a review still takes its time.
    days = [period.end.toordinal() for period in periods if period]
    is_dated = len(set(days)) == len(periods)
    series = Series(readings, days if is_dated else range(len(periods)), earlier.index(baseline))
    trends = trends_over(series)
    changes = changes_between(readings[earlier.index(last)], readings[-1])
    since_baseline = []
    if baseline is not last:
        since_baseline = changes_since_baseline(readings[series.baseline], readings[-1])
    return most_pressing_first(with_slow_changes(changes, trends, series)), trends, since_baseline


def _compared(report: ReportData, history: History, last: Filed, baseline: Filed) -> ReportData:
    changes, trends, since_baseline = changes_and_trends(report, history.earlier, last, baseline)
    review = replace(
        report.review,
        last=history.earlier.index(last),
        baseline=history.earlier.index(baseline),
        same_system=is_same_system(report, last.data, is_named=last.is_named),
        same_data=is_same_input(last.data, report, "data") and last.data.period == report.period,
        same_model=is_same_input(last.data, report, "model"),
        differences=differences_between(last.data, report),
        trends=trends,
        since_baseline=since_baseline,
    )
    findings = report.findings + _drift(report, last, baseline)
    findings.sort(key=lambda finding: WORST_FIRST.index(finding.status))
    return replace(report, findings=findings, changes=changes, review=review)


def _drift(report: ReportData, last: Filed, baseline: Filed) -> list[Finding]:
    # The rows' own date moves on with every period.
    dated = {label_key(report.config.data.date)} if report.config.data.date else set()
    kept = [each for each in report.distributions if label_key(each.feature or "") not in dated]
    recent, slow = (
        drift_findings(each.data.distributions, kept, report.thresholds["drift"])
        for each in (last, baseline)
    )
    return (
        recent
        if baseline is last
        else drift_since_either(recent, slow, listed_as_earlier(baseline).label)
    )


def listed_as_earlier(filed: Filed) -> Earlier:
    report, about = filed.data, filed.data.config.about
    described = report.run.time, report.title, filed.label, about.name, about.version
    return Earlier(*described, report.rows.audited, filed.folder.resolve().name)


def _replaced(filed: Filed, report: ReportData) -> Replaced:
    then, now = ([f.id for f in own_findings(r) if f.is_raised] for r in (filed.data, report))
    return Replaced(
        **vars(listed_as_earlier(filed)),
        sha256=sha256_of_files([filed.folder / REPORT]),
        with_outcome=filed.data.overall.with_outcome,
        newly_raised=[key for key in now if key not in then],
        no_longer_raised=[key for key in then if key not in now],
    )
