"""A stored report beside a repeat of its audit."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from auditor.errors import InputError
from auditor.review.findings import own_findings
from auditor.schema.base import plain
from auditor.schema.report import ReportData
from auditor.schema.review import Review
from auditor.storage.read import Stored

# Another processor or library build may add up in another order.
TOLERANCE = 1e-6
MOST_PLACES_NAMED = 5


def compare_repeat(stored: Stored, repeated: ReportData) -> str:
    """What the repeat has shown; an error if it comes to something else."""
    then, now = _of_the_inputs(stored.data), _of_the_inputs(repeated)
    was, is_now = stored.data.run.versions, repeated.run.versions
    outcome = "A repeat of the audit gives the same results."
    if was.get("auditor") != is_now.get("auditor") or stored.contents.keys() != {"run", *now}:
        # A check with a threshold in the report was made, even if its findings have been removed.
        made, makes = (
            {f.check for f in r.findings} | {*r.thresholds} for r in (stored.data, repeated)
        )
        then, now = (_measured(report, made & makes) for report in (stored.data, repeated))
        outcome += " Another release wrote the report, so groups and findings were compared."
        if added := sorted({finding.check for finding in own_findings(repeated)} - made):
            outcome += f" This release also checks {', '.join(added)}."
    if places := list(_differing(then, now)):
        more = len(places) - MOST_PLACES_NAMED
        moved = [
            f"{n} was {v} and is {is_now.get(n)}" for n, v in was.items() if is_now.get(n) != v
        ]
        raise InputError(
            f"{stored.folder}: a repeat of the audit differs at "
            f"{', '.join(places[:MOST_PLACES_NAMED])}{f' and {more:,} more' if more > 0 else ''}."
            + (f" Versions differ too: {', '.join(moved)}." if moved else "")
        )
    return outcome


def _of_the_inputs(report: ReportData) -> dict[str, Any]:
    """Without what depends on the day and on earlier reports."""
    contents = plain(replace(report, changes=[], review=Review(), findings=[]))
    del contents["run"]
    return contents | {"findings": {finding.id: plain(finding) for finding in own_findings(report)}}


def _measured(report: ReportData, checks: set[str]) -> dict[str, Any]:
    findings = [finding for finding in own_findings(report) if finding.check in checks]
    return plain(
        {
            "rows": {"audited": report.rows.audited},
            "groups": {f"{row.attribute}:{row.group}": {"rows": row.rows} for row in report.groups},
            "findings": {
                f.id: {"status": f.status, "value": f.value, "interval": f.interval}
                for f in findings
            },
        }
    )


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
