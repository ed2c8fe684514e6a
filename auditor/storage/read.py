"""Reads finished reports back from their folders."""

from collections.abc import Collection
from dataclasses import MISSING, fields
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from auditor.errors import InputError
from auditor.schema.report import SCHEMA_VERSION, ReportData, parse_report
from auditor.storage.manifest import MANIFEST, REPORT, damaged, file_state, read_json, read_manifest
from auditor.storage.write import settle

_REQUIRED = {f.name for f in fields(ReportData) if f.default is MISSING is f.default_factory}


class Stored(NamedTuple):
    folder: Path
    contents: dict[str, Any]
    """All of report.json, with whatever a later release has added."""
    data: ReportData


def folder_of(path: Path) -> Path:
    """A report's folder, which people also name by a file in it."""
    folder = path.parent if path.name in (REPORT, MANIFEST) else path
    if not folder.is_dir():
        raise InputError(f"{path}: there is no such folder. Name the one that holds {REPORT}.")
    settle(folder)
    return folder


def read_report(folder: Path, only: Collection[str] | None = None) -> Stored:
    """Given `only`, `data` is quick to make: it has no findings or optional parts but those."""
    folder = folder_of(folder)
    path = folder / REPORT
    if not path.exists():
        raise InputError(f"{folder}: holds no {REPORT}. Name the folder that a run wrote.")
    contents = read_json(path, SCHEMA_VERSION)
    try:
        data = parse_report(contents if only is None else _reduced(contents, only))
    except ValidationError as error:
        raise damaged(path, error) from None
    if not _is_moment(data.run.time):
        raise InputError(f"{path}: is damaged at `run.time` (not a time with its zone).")
    # Otherwise an altered figure would be drawn again under a fresh manifest.
    has_manifest = (folder / MANIFEST).exists()
    if has_manifest and file_state(path, read_manifest(folder).outputs.get(REPORT)) != "unchanged":
        raise InputError(
            f"{path}: has changed since it was written. Restore it, or to use it as it is, copy "
            f"it into a folder without {MANIFEST}."
        )
    return Stored(folder, contents, data)


def _reduced(contents: dict[str, Any], only: Collection[str]) -> dict[str, Any]:
    kept = {key: part for key, part in contents.items() if key in only or key in _REQUIRED}
    return kept if "findings" in only else kept | {"findings": []}


def read_models(folder: Path) -> dict[str, bytes]:
    """Those that the run saved and that are as it left them, to go along into a new folder."""
    outputs = read_manifest(folder).outputs if (folder / MANIFEST).exists() else {}
    return {
        name: (folder / name).read_bytes()
        for name, sha256 in outputs.items()
        if name.startswith("models/") and file_state(folder / name, sha256) == "unchanged"
    }


def _is_moment(text: str) -> bool:
    try:
        return datetime.fromisoformat(text).tzinfo is not None
    except ValueError:
        return False


def is_report(folder: Path) -> bool:
    return (folder / REPORT).exists() or (folder / MANIFEST).exists()


def reports_in(folder: Path) -> list[Path]:
    """An empty folder is a first review. One with only other things is likely the wrong folder."""
    visible = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    reports = [path for path in visible if path.is_dir() and is_report(folder_of(path))]
    if visible and not reports:
        raise InputError(
            f"{folder}: holds no {REPORT}, and neither does any folder in it. For a first review, "
            "name an empty folder or leave out --previous."
        )
    return reports


def saved_cut_off(model: Path) -> float | None:
    """Of a model that a search saved, while it lies in that search's folder."""
    folder, name = model.resolve().parent.parent, f"{model.resolve().parent.name}/{model.name}"
    records = read_report(folder).data.alternatives if is_report(folder) else []
    return next((record.threshold for record in records if record.model == name), None)
