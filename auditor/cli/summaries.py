"""The files in which `run` tells other programs how it went."""

import json
import os
from dataclasses import astuple, dataclass
from pathlib import Path

from auditor.errors import InputError
from auditor.report.alerts import OPENINGS, RunSummary, junit_xml, summary_json, summary_markdown
from auditor.storage.write import check_destination, explained


@dataclass(frozen=True)
class SummaryFiles:
    json: Path | None
    junit: Path | None
    markdown: Path | None

    def clear(self) -> None:
        """Before the audit: if it fails, nobody should take the last run's summary for its own."""
        # A slip of the hand should empty no table, model or report.
        for path, mark in zip(astuple(self), OPENINGS, strict=True):
            if path and _holds_something_else(path, mark):
                raise InputError(
                    f"{path}: holds something other than a summary. Name another file."
                )
        for path in filter(None, astuple(self)):
            if path.exists():
                _write(path, b"")
            else:
                check_destination(None, False, path.parent)

    def write(self, summary: RunSummary) -> None:
        if self.json:
            text = json.dumps(summary_json(summary), ensure_ascii=False, allow_nan=False, indent=1)
            _write(self.json, f"{text}\n".encode())
        if self.junit:
            _write(self.junit, junit_xml(summary))
        if self.markdown:
            _write(self.markdown, summary_markdown(summary).encode())


def _is_shared(path: Path) -> bool:
    """GitHub's own file may hold what the step has added before."""
    return str(path) == os.environ.get("GITHUB_STEP_SUMMARY")


def _holds_something_else(path: Path, mark: bytes) -> bool:
    if not path.is_file() or _is_shared(path):
        return False
    with explained(path), path.open("rb") as file:
        return file.read(len(mark)) not in (b"", mark)


def _write(path: Path, contents: bytes) -> None:
    """In place, as it may be a pipe."""
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab" if _is_shared(path) else "wb") as file:
            file.write(contents)
