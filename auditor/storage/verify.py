"""Checks a report's folder against its manifest, and a report against a repeat of its audit."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor.hashing import sha256_of_files
from auditor.review.records import Record, without_drift
from auditor.storage.manifest import MANIFEST, FileState, Manifest, file_state

# What depends on the day and on earlier reports, and not on the inputs.
NOT_REPEATED = ("run", "changes", "review")
# Another processor or library build may add up in another order.
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Checked:
    name: str
    path: Path
    state: FileState


def check_outputs(folder: Path, manifest: Manifest) -> list[Checked]:
    return [
        Checked(name, folder / name, file_state(folder / name, sha256))
        for name, sha256 in manifest.outputs.items()
    ]


def unlisted_files(folder: Path, manifest: Manifest) -> list[str]:
    """What else lies among the outputs. Other folders are their owner's business."""
    listed = {Path(name) for name in (MANIFEST, *manifest.outputs)}
    places = sorted({folder / name.parent for name in listed})
    found = [path for place in places for path in sorted(place.glob("[!.]*")) if path.is_file()]
    names = [path.relative_to(folder) for path in found]
    return [name.as_posix() for name in names if name not in listed]


def check_inputs(manifest: Manifest, given: Mapping[str, Path | None]) -> list[Checked]:
    """Each input that was a file: at the path that is given, or else where the run found it."""
    checked = []
    for name, recorded in manifest.inputs.items():
        if recorded.path and recorded.sha256:
            path = given.get(name) or Path(recorded.path)
            checked.append(Checked(name, path, _input_state(path, recorded.sha256)))
    return checked


def _input_state(path: Path, sha256: str) -> FileState:
    if not path.is_dir():
        return file_state(path, sha256)
    from auditor.data.readers.parquet import Parquet

    return "unchanged" if sha256_of_files(Parquet(path).files) == sha256 else "changed"


def disagreements(stored: Record, repeated: Record) -> list[str]:
    """The places in report.json where a repeat of the audit comes to something else."""
    return list(_differing(_repeatable(stored), _repeatable(repeated), ""))


def _repeatable(report: Record) -> Record:
    findings = {f["id"]: f for f in without_drift(report)}
    return {k: v for k, v in report.items() if k not in NOT_REPEATED} | {"findings": findings}


def _differing(stored: Any, repeated: Any, place: str) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(repeated, dict):
        # A later release may add fields, but not findings.
        for key in (stored | repeated) if place == "findings" else stored:
            yield from _differing(stored.get(key), repeated.get(key), f"{place}.{key}".lstrip("."))
    elif isinstance(stored, list) and isinstance(repeated, list) and len(stored) == len(repeated):
        for position, pair in enumerate(zip(stored, repeated, strict=True)):
            yield from _differing(pair[0], pair[1], f"{place}[{position}]")
    elif isinstance(stored, float) and isinstance(repeated, float):
        if not math.isclose(stored, repeated, rel_tol=TOLERANCE, abs_tol=TOLERANCE**2):
            yield place
    elif stored != repeated:
        yield place
