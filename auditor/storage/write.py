"""Puts a report on disk, whole or not at all, and never at the cost of someone's file.

Everything is first written into a hidden folder. A new report folder is that folder, renamed. An
existing one may be a mount point or hold other people's files, so there the finished files move in
by renames alone, report.json last; if one of them fails, the others are undone, and if the
process is killed, `settle` completes them.
"""

import logging
import os
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from uuid import uuid4

from auditor.config.period import period_of
from auditor.errors import InputError
from auditor.schema.report import ReportData
from auditor.storage.manifest import MANIFEST, REPORT, file_state, manifest_bytes, read_manifest

DEFAULT_PARENT = Path("reports")
REPORT_FILES = (
    REPORT,
    MANIFEST,
    "report.html",
    "report.pdf",
    "report.xlsx",
    "report.docx",
    "card.md",
)

# The hidden folder's names: being written; complete; complete, with the old report out of its way.
WRITING, READY, MOVING = ".auditor-writing-", ".auditor-ready", ".auditor-moving"
# Holds the old report until the new one is in its place.
REPLACED = ".auditor-replaced"
ABANDONED_AFTER_SECONDS = 24 * 3600

log = logging.getLogger(__name__)


def check_destination(out: Path | None, overwrite: bool, parent: Path = DEFAULT_PARENT) -> None:
    """Refuses now what `publish` would refuse after the audit."""
    target = out or parent
    with explained(target):
        nearest = next(path for path in (target, *target.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is not a folder. Choose another place with --out.")
        with _staged({}, nearest):
            pass
        if out and out.is_dir():
            settle(out)
            _refuse_to_replace(out, overwrite)


def holds_report(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in REPORT_FILES)


def publish(
    files: Mapping[str, bytes],
    report: ReportData,
    out: Path | None,
    overwrite: bool,
    parent: Path = DEFAULT_PARENT,
) -> Path:
    """Writes the files and their manifest, into `out` or else a new folder under `parent`."""
    everything = {**files, MANIFEST: manifest_bytes(files, report)}
    check_destination(out, overwrite, parent)
    with explained(out or parent):
        if out is None:
            return _as_new_folder(everything, parent, _folder_name(report))
        if not out.exists():
            with _staged(everything, out.parent) as staged:
                if _claim(staged, out):
                    return out
        _into_existing_folder(everything, out, overwrite)
    return out


def settle(folder: Path) -> None:
    """Completes the move of a finished report into the folder, if a run was killed during it."""
    if (folder / READY).is_dir() or (folder / MOVING).is_dir():
        with explained(folder), locked(folder):
            _move_in(folder)


def replace_file(path: Path, contents: bytes) -> None:
    """One file, whole or not at all, with the permissions that it had."""
    target = path.resolve()
    with explained(path), _staged({target.name: contents}, target.parent) as staged:
        if target.exists():
            shutil.copymode(target, staged / target.name)
        (staged / target.name).replace(target)


def _folder_name(report: ReportData) -> str:
    if report.period is None:
        return f"{datetime.fromisoformat(report.run.time):%Y-%m-%d-%H%M%S}"
    # From the dates, since a name that was read from a file could lead anywhere.
    name, restatement = (
        period_of(report.period.start, report.period.length).name,
        report.review.restatement,
    )
    return f"{name}-restated-{restatement}" if restatement else name


def _as_new_folder(files: Mapping[str, bytes], parent: Path, name: str) -> Path:
    names = (name if attempt == 1 else f"{name}-{attempt}" for attempt in count(1))
    with _staged(files, parent) as staged:
        return next(parent / n for n in names if _claim(staged, parent / n))


def _into_existing_folder(files: Mapping[str, bytes], out: Path, overwrite: bool) -> None:
    with _staged(files, out) as staged, locked(out):
        _move_in(out)
        _refuse_to_replace(out, overwrite)
        try:
            _move_in(out, staged)
        except KeyboardInterrupt:
            _move_in(out)
            raise


def _refuse_to_replace(out: Path, overwrite: bool) -> None:
    taken = [name for name in REPORT_FILES if os.path.lexists(out / name)]
    if taken and not overwrite:
        raise InputError(
            f"{out} already holds {taken[0]}. Choose another folder with --out, or replace the "
            "report with --overwrite."
        )


def _claim(staged: Path, target: Path) -> bool:
    """False if the name is taken. Of two runs that rename at once, the system lets one win."""
    if os.path.lexists(target):
        return False
    try:
        staged.rename(target)
    except OSError:
        if not target.exists():
            raise
        return False
    return True


class _Renames:
    """Remembers each rename, so that all can be undone."""

    def __init__(self) -> None:
        self._done: list[tuple[Path, Path]] = []
        self.kept: list[tuple[Path, Path]] = []

    def move(self, source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
        self._done.append((source, target))

    def keep_aside(self, path: Path) -> None:
        names = (path.with_name(f"{path.stem}.kept-{n}{path.suffix}") for n in count(1))
        self.move(path, next(name for name in names if not os.path.lexists(name)))
        self.kept.append(self._done[-1])

    def undo(self) -> None:
        for source, target in reversed(self._done):
            if source.is_dir():  # made for the new files, where a link or a file had been
                source.rmdir()
            target.rename(source)


def _move_in(out: Path, staged: Path | None = None) -> None:
    """Each step can be repeated, so this carries on from wherever it was stopped."""
    ready, moving, renames = out / READY, out / MOVING, _Renames()
    try:
        if staged:
            renames.move(staged, ready)
        if ready.is_dir():
            _clear(out, _names_in(ready), renames)
            renames.move(ready, moving)
        for name in sorted(_names_in(moving), key=lambda name: name == REPORT):
            renames.move(moving / name, out / name)
    except OSError:
        renames.undo()
        shutil.rmtree(out / REPLACED, ignore_errors=True)
        raise
    for leftover in (out / REPLACED, moving):
        shutil.rmtree(leftover, ignore_errors=True)
    for path, kept in renames.kept:
        log.warning("%s was in the way of the new report, and was kept as %s.", path, kept.name)


def _names_in(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


def _clear(out: Path, incoming: list[str], renames: _Renames) -> None:
    """Removes what auditor wrote and nobody has changed; anything else in the way is kept aside."""
    try:
        manifest = read_manifest(out)
        # A signature is for the old report. It is kept, under a name that does not pass for new.
        written, signed = manifest.outputs, [each.name for each in manifest.signed]
    except InputError:
        written, signed = None, []
    for folder in sorted({folder for name in incoming for folder in _folders_above(out, name)}):
        if folder.is_symlink() or folder.is_file():
            renames.keep_aside(folder)
    # The manifest goes last: until then it tells a later attempt which files are auditor's own.
    names = {*REPORT_FILES, *incoming, *(written or ()), *signed}
    for name in sorted(names, key=lambda name: (name != REPORT, name == MANIFEST, name)):
        path = out / name
        if not os.path.lexists(path) or any(map(Path.is_symlink, _folders_above(out, name))):
            continue
        if written and (name == MANIFEST or file_state(path, written.get(name)) == "unchanged"):
            renames.move(path, out / REPLACED / name)
        else:
            renames.keep_aside(path)


def _folders_above(out: Path, name: str) -> list[Path]:
    return [out / folder for folder in Path(name).parents[:-1]]


@contextmanager
def _staged(files: Mapping[str, bytes], parent: Path) -> Iterator[Path]:
    """The files, safely on disk in a hidden folder that is gone afterwards."""
    parent.mkdir(parents=True, exist_ok=True)
    for leftover in parent.glob(f"{WRITING}*"):
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                shutil.rmtree(leftover)
    staged = parent / f"{WRITING}{uuid4().hex}"
    try:
        staged.mkdir()
        for name, contents in files.items():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            with (staged / name).open("wb") as file:
                file.write(contents)
                file.flush()
                # Some file systems only report a full disk here.
                os.fsync(file.fileno())
        yield staged
    finally:
        shutil.rmtree(staged, ignore_errors=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One run at a time. The system lifts the lock when a process dies, and it leaves no file."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # Some network file systems cannot lock a folder.
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def explained(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{target}: cannot be written ({error.strerror or error}).") from None
