"""The files in which `run` tells other programs how it went."""

import json
import os
from dataclasses import astuple, dataclass
from pathlib import Path

from auditor.report.alerts import RunSummary, junit_xml, summary_json, summary_markdown
from auditor.storage.write import check_destination, explained


@dataclass(frozen=True)
class SummaryFiles:
    json: Path | None
    junit: Path | None
    markdown: Path | None

    def clear(self) -> None:
        """Before the audit: if it fails, nobody should take the last run's summary for its own."""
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


def _write(path: Path, contents: bytes) -> None:
    """In place, as it may be a pipe. GitHub's own file may hold what the step has added before."""
    is_shared = str(path) == os.environ.get("GITHUB_STEP_SUMMARY")
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab" if is_shared else "wb") as file:
            file.write(contents)
