"""Reads finished reports back from their folders."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, BaseModel, ValidationError

from auditor.checks import Status
from auditor.errors import InputError
from auditor.review.records import Record
from auditor.schema.report import SCHEMA_VERSION
from auditor.storage.manifest import MANIFEST, REPORT, damaged, file_state, read_json, read_manifest
from auditor.storage.write import settle


class _Run(BaseModel):
    time: AwareDatetime
    versions: Record
    paths: Record
    hashes: Record


class _Finding(BaseModel):
    id: str
    check: str
    status: Status
    attribute: str | None
    group: str | None
    feature: str | None
    measure: str | None
    reference: str | None
    value: float | None
    interval: tuple[float | None, float | None] | None
    standard_error: float | None
    threshold: float | None


class _Outline(BaseModel):
    """What every report has, and a review relies on."""

    run: _Run
    rows: Record
    config: Record
    profile: Record
    thresholds: dict[str, float]
    findings: list[_Finding]
    attributes: list[Record]
    groups: list[Record]


def folder_of(path: Path) -> Path:
    """A report's folder, which people also name by a file in it."""
    folder = path.parent if path.name in (REPORT, MANIFEST) else path
    if not folder.is_dir():
        raise InputError(f"{path}: there is no such folder. Name the one that holds {REPORT}.")
    settle(folder)
    return folder


def read_report(folder: Path) -> Record:
    folder = folder_of(folder)
    path = folder / REPORT
    if not path.exists():
        raise InputError(f"{folder}: holds no {REPORT}. Name the folder that a run wrote.")
    report = read_json(path, SCHEMA_VERSION)
    try:
        _Outline.model_validate(report)
    except ValidationError as error:
        raise damaged(path, error) from None
    # Otherwise an altered figure would be drawn again under a fresh manifest.
    has_manifest = (folder / MANIFEST).exists()
    if has_manifest and file_state(path, read_manifest(folder).outputs.get(REPORT)) != "unchanged":
        raise InputError(
            f"{path}: has changed since it was written. Restore it, or to use it as it is, copy "
            f"it into a folder without {MANIFEST}."
        )
    return report


def earlier_reports(
    paths: Iterable[Path], *, before: Record | None = None, replaced: Path | None = None
) -> list[Record]:
    """Oldest first, each run once. A path is a report's folder, or a folder of those.

    A folder of reports may also hold the report at hand and later ones (`before`), or the one that
    is about to be overwritten (`replaced`). Those are no earlier reviews.
    """
    found: list[Record] = []
    for folder in map(folder_of, paths):
        if _is_report(folder):
            found.append(read_report(folder))
            continue
        inside = {
            f: read_report(f)
            for f in _reports_in(folder)
            if not (replaced and _is_same(f, replaced))
        }
        if replaced and _is_same(replaced.parent, folder) and before is None:
            _refuse_later_reviews(replaced, inside)
        found += [r for r in inside.values() if before is None or _precedes(r, before)]
    once = {_identity(report): report for report in found}
    return sorted(once.values(), key=_time)


def _refuse_later_reviews(replaced: Path, others: dict[Path, Record]) -> None:
    """Reviews are ordered by when they ran, so a repeated old one would follow those after it."""
    try:
        own_time = _time(read_report(replaced))
    except InputError:
        return
    if later := [folder.name for folder, report in others.items() if _time(report) > own_time]:
        raise InputError(
            f"--previous: {replaced} is older than {later[-1]}, which is no earlier review of it. "
            "Name each review that came before it, and keep the repeat outside this folder."
        )


def _is_report(folder: Path) -> bool:
    return (folder / REPORT).exists() or (folder / MANIFEST).exists()


def _is_same(folder: Path, other: Path) -> bool:
    return folder.resolve() == other.resolve()


def _reports_in(folder: Path) -> list[Path]:
    """An empty folder is a first review. One with only other things is likely the wrong folder."""
    visible = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    reports = [path for path in visible if path.is_dir() and _is_report(folder_of(path))]
    if visible and not reports:
        raise InputError(
            f"{folder}: holds no {REPORT}, and neither does any folder in it. For a first review, "
            "name an empty folder or leave out --previous."
        )
    return reports


def _time(report: Record) -> datetime:
    return datetime.fromisoformat(report["run"]["time"])


def _identity(report: Record) -> tuple[Any, ...]:
    """The same for a report and for a copy that `render` drew."""
    return _time(report), str(report["run"]["hashes"]), str(report["groups"])


def _precedes(report: Record, other: Record) -> bool:
    return _time(report) <= _time(other) and _identity(report) != _identity(other)
