"""All the files of a report's folder. Drawing libraries are imported only where drawing is done."""

import gc
import json
import logging
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from shlex import quote
from typing import Any

from auditor.errors import InputError, suggest
from auditor.hashing import sha256_of_bytes
from auditor.report.word.programs import check_installed
from auditor.schema.report import ReportData
from auditor.storage.locate import TEMPLATES, template_names
from auditor.storage.manifest import REPORT
from auditor.storage.write import check_destination, holds_report, publish

FORMATS = ("html", "pdf", "xlsx", "docx")
"""Each is a file report.FORMAT."""
DEFAULT_FORMATS = ("html", "pdf")
UNFINISHED = "unfinished"

log = logging.getLogger("auditor")


@dataclass
class Documents:
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    obstacle: str | None = None
    """Why a document that was asked for is not among the files."""


def check_formats(formats: Collection[str]) -> None:
    for name in sorted(set(formats) - set(FORMATS)):
        raise InputError(f"--format: there is no format {name!r}. {suggest(name, FORMATS)}")
    if "docx" in formats:
        check_installed()


def as_json(contents: dict[str, Any]) -> bytes:
    return json.dumps(contents, ensure_ascii=False, allow_nan=False).encode()


def draw(report: ReportData, formats: Collection[str], templates: Path | None) -> Documents:
    if not formats:
        return Documents()
    from auditor.report.render import documents

    # Page layout makes millions of lasting objects, which Python would rescan all too often.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _with_room_on_the_stack(partial(documents, report, formats, templates))
    finally:
        if was_collecting:
            gc.enable()


def _with_room_on_the_stack(work: Callable[[], Documents]) -> Documents:
    """CPython maps a chunk for its frames each time that a recursion crosses a chunk's end, and
    layout does so all the time. One large frame gets a chunk with room for all the rest."""

    def call(job: Callable[[], Documents]) -> Documents:
        return job()

    call.__code__ = call.__code__.replace(co_stacksize=2**16)
    return call(work)


def write_folder(
    contents: dict[str, Any],
    report: ReportData,
    templates: Path | None,
    out: Path | None,
    *,
    formats: Collection[str],
    overwrite: bool,
    parent: Path,
    worker: Executor | None,
    models: Mapping[str, bytes],
) -> Path:
    """Whatever fails after the audit, its results are saved, and an older report stays whole."""
    check_formats(formats)
    check_destination(out, overwrite, parent)
    files = {REPORT: as_json(contents), **models}
    save = partial(publish, files, report, overwrite=overwrite, parent=parent)
    try:
        # The PDF takes longest, so a worker lays it out while this process makes all the rest.
        apart = _share_of_worker(formats) if worker else ()
        coming = worker and worker.submit(draw, report, apart, templates)
        files |= _copy_of(templates)
        files |= _card_and_tables(report, sha256_of_bytes(files[REPORT]), templates)
        made = [draw(report, [each for each in formats if each not in apart], templates)]
        made += [coming.result()] if coming else []
        for documents in made:
            files |= documents.files
        for obstacle in filter(None, (documents.obstacle for documents in made)):
            raise InputError(obstacle)
    except Exception as error:
        saved = save(out / UNFINISHED if out and holds_report(out) else out)
        advice = (
            f"The rest of the report is in {saved}. To finish it: auditor render "
            f"{quote(str(saved))} --out {quote(str(out or saved))} --overwrite"
        )
        if isinstance(error, BrokenExecutor):
            stopped = (
                "The process that draws the documents was stopped, perhaps for want of memory."
            )
            raise InputError(f"{stopped} {advice}") from None
        if isinstance(error, InputError):
            raise InputError(f"{error} {advice}") from None
        error.add_note(advice)
        raise
    for warning in (warning for documents in made for warning in documents.warnings):
        log.warning(warning)
    return save(out)


def _share_of_worker(formats: Collection[str]) -> Collection[str]:
    return ["pdf"] if "pdf" in formats else formats


def _copy_of(templates: Path | None) -> dict[str, bytes]:
    """So that the report can be drawn again anywhere, as it looked."""
    if templates is None:
        return {}
    return {f"{TEMPLATES}/{n}": (templates / n).read_bytes() for n in template_names(templates)}


def _card_and_tables(report: ReportData, sha256: str, templates: Path | None) -> dict[str, bytes]:
    from auditor.report.csv_export import csv_tables
    from auditor.report.model_card import card_markdown

    return {"card.md": card_markdown(report, sha256, templates).encode(), **csv_tables(report)}
