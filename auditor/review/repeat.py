"""A stored report beside a repeat of its audit."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from auditor.errors import InputError
from auditor.review.findings import is_known, own_findings
from auditor.schema.base import plain
from auditor.schema.report import ReportData
from auditor.storage.read import Stored

# Another processor or library build may add up in another order.
TOLERANCE = 1e-6
MOST_NAMED = 5
# What depends on the day, on earlier reports or on a second model, and not on the inputs.
NOT_REPEATED = ("run", "changes", "review", "challenger", "challenge")


def compare_repeat(stored: Stored, repeated: ReportData) -> str:
    """What the repeat has shown; an error if it comes to something else."""
    was, is_now = stored.data.run.versions, repeated.run.versions
    has_same_keys = stored.contents.keys() == vars(repeated).keys()
    if was.get("auditor") == is_now.get("auditor") and has_same_keys:
        then, now = _of_the_inputs(stored.data), _of_the_inputs(repeated)
        outcome = "A repeat of the audit gives the same results."
        if stored.data.run.hashes.get("data") != repeated.run.hashes.get("data"):
            for report in (then, now):
                report["rows"] = {"audited": report["rows"]["audited"]}
            outcome += " The log has changed since, so rows outside the period were not compared."
    else:
        then, now, outcome = _across_releases(stored.data, repeated)
    if places := list(_differing(then, now)):
        moved = [
            f"{n} was {v} and is {is_now.get(n)}" for n, v in was.items() if is_now.get(n) != v
        ]
        raise InputError(
            f"{stored.folder}: a repeat of the audit differs at {_some(places)}."
            + (f" Versions differ too: {_some(moved)}." if moved else "")
        )
    return outcome


def _of_the_inputs(report: ReportData) -> dict[str, Any]:
    kept = {key: part for key, part in vars(report).items() if key not in NOT_REPEATED}
    return plain(kept | {"findings": {finding.id: finding for finding in own_findings(report)}})


def _across_releases(old: ReportData, new: ReportData) -> tuple[Any, Any, str]:
    """Releases sample differently and add checks. What is counted over every row must agree."""
    # A check with a threshold in the report was made, even if its findings have been removed.
    made = {finding.check for finding in old.findings} | set(old.thresholds)
    then, now = ({f.id: f for f in own_findings(r) if is_known(f)} for r in (old, new))
    told = [
        "Another release wrote the report. A repeat gives the same results for how groups fare: "
        "their sizes, ratios and gaps. Values that rest on a sample were not compared."
    ]
    statuses = (
        (key, f.status, now[key].status if key in now else "gone") for key, f in then.items()
    )
    if moved := [
        f"{key} was {was} and is {status}" for key, was, status in statuses if was != status
    ]:
        told.append(f"This release judges otherwise: {_some(moved)}.")
    if added := sorted({finding.check for finding in now.values()} - made):
        told.append(f"It also checks {_some(added)}.")
    counted = (
        {
            "groups": {f"{row.attribute}:{row.group}": {"rows": row.rows} for row in report.groups},
            "findings": {
                key: {"value": finding.value}
                for key, finding in findings.items()
                if finding.spec.scope == "outcome" and finding.check in made
                if finding.value is not None
            },
        }
        for report, findings in ((old, then), (new, now))
    )
    return next(counted), next(counted), " ".join(told)


def _some(items: Sequence[str]) -> str:
    more = len(items) - MOST_NAMED
    return ", ".join(items[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _differing(stored: Any, repeated: Any, place: str = "") -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(repeated, dict):
        for key in stored | repeated:
            yield from _differing(stored.get(key), repeated.get(key), f"{place}.{key}".lstrip("."))
    elif isinstance(stored, list) and isinstance(repeated, list) and len(stored) == len(repeated):
        for position, pair in enumerate(zip(stored, repeated, strict=True)):
            yield from _differing(pair[0], pair[1], f"{place}[{position}]")
    elif isinstance(stored, float) and isinstance(repeated, float):
        if not math.isclose(stored, repeated, rel_tol=TOLERANCE, abs_tol=TOLERANCE**2):
            yield place
    elif stored != repeated:
        yield place
