"""Sets a report beside the earlier ones, and beside the decisions taken on its findings."""

from collections.abc import Sequence

from auditor.checks import WORST_FIRST
from auditor.review.dispositions import disposition_states
from auditor.review.drift import drift_findings
from auditor.review.finding_changes import changes_between
from auditor.review.records import Record, without_drift
from auditor.review.same_reference import Readings
from auditor.review.setup_changes import differences_between, is_same_input
from auditor.review.trends import trends_over
from auditor.schema.base import plain
from auditor.schema.review import Earlier, Review


def reviewed(report: Record, previous: Sequence[Record]) -> Record:
    """A copy with `changes`, `review` and drift findings. `previous` runs from oldest to newest.

    With no earlier report, a comparison that the report already holds stays as it is.
    """
    if previous:
        result = _compared(report, previous)
    else:
        result = report | {
            "changes": report.get("changes") or [],
            "review": report.get("review") or plain(Review()),
        }
    earlier = (previous[-1] if previous else result)["review"]["dispositions"]
    result["review"] = result["review"] | {
        "dispositions": plain(disposition_states(result, earlier))
    }
    return result


def _compared(report: Record, previous: Sequence[Record]) -> Record:
    last = previous[-1]
    readings = [Readings(each) for each in (*previous, report)]
    review = Review(
        [_earlier(each) for each in previous],
        is_same_input(last, report, "data"),
        is_same_input(last, report, "model"),
        differences_between(last, report),
        trends_over(readings),
    )
    findings = without_drift(report) + plain(drift_findings(last, report))
    return report | {
        "findings": sorted(findings, key=lambda finding: WORST_FIRST.index(finding["status"])),
        "changes": plain(changes_between(*readings[-2:])),
        "review": plain(review),
    }


def _earlier(report: Record) -> Earlier:
    config = report["config"]
    period, name, version = (config["about"].get(key) for key in ("period", "name", "version"))
    time, rows = report["run"]["time"], report["rows"]["audited"]
    return Earlier(time, config["title"], period, name, version, rows)
