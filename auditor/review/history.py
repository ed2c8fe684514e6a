"""Which of the reports on file are the earlier reviews of a report, and in what order."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from auditor.errors import InputError
from auditor.schema.report import ReportData
from auditor.storage.read import folder_of, is_report, read_report, reports_in


def earlier_reports(
    paths: Iterable[Path], *, before: ReportData | None = None, replaced: Path | None = None
) -> list[ReportData]:
    """Oldest first, each run once. A path is a report's folder, or a folder of those.

    A folder of reports may also hold the report at hand and later ones (`before`), or the one that
    is about to be overwritten (`replaced`). Those are no earlier reviews.
    """
    found: list[ReportData] = []
    for folder in map(folder_of, paths):
        if is_report(folder):
            found.append(read_report(folder).data)
            continue
        inside = {
            f: read_report(f).data
            for f in reports_in(folder)
            if not (replaced and _is_same(f, replaced))
        }
        if replaced and _is_same(replaced.parent, folder) and before is None:
            _refuse_later_reviews(replaced, inside)
        found += [r for r in inside.values() if before is None or _precedes(r, before)]
    once = {_identity(report): report for report in found}
    return sorted(once.values(), key=_time)


def _refuse_later_reviews(replaced: Path, others: dict[Path, ReportData]) -> None:
    """Reviews are ordered by when they ran, so a repeated old one would follow those after it."""
    try:
        own_time = _time(read_report(replaced).data)
    except InputError:
        return
    if later := [folder.name for folder, report in others.items() if _time(report) > own_time]:
        raise InputError(
            f"--previous: {replaced} is older than {later[-1]}, which is no earlier review of it. "
            "Name each review that came before it, and keep the repeat outside this folder."
        )


def _is_same(folder: Path, other: Path) -> bool:
    return folder.resolve() == other.resolve()


def _time(report: ReportData) -> datetime:
    return datetime.fromisoformat(report.run.time)


def _identity(report: ReportData) -> tuple[object, ...]:
    """The same for a report and for a copy that `render` drew."""
    return _time(report), str(report.run.hashes), str(report.groups)


def _precedes(report: ReportData, other: ReportData) -> bool:
    return _time(report) <= _time(other) and _identity(report) != _identity(other)
