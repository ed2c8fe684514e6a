"""The Python interface. The command line is a thin layer over it."""

import html
import json
import logging
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from auditor.checks import RAISED
from auditor.errors import InputError, suggest
from auditor.hashing import sha256_of_bytes
from auditor.report.render_worker import Renderer, in_this_process
from auditor.review.compare import reviewed
from auditor.storage.read import earlier_reports, read_report
from auditor.storage.write import publish

if TYPE_CHECKING:
    from auditor.config.settings import ConfigSource
    from auditor.pipeline.open_inputs import DataSource

log = logging.getLogger("auditor")

FORMATS = ("html", "pdf")
AnyPath = str | PathLike[str]


@dataclass(frozen=True, repr=False)
class Report:
    contents: dict[str, Any]
    """What report.json holds."""
    templates: Path | None = None
    """A folder of templates to use in place of the shipped ones."""

    @classmethod
    def load(cls, folder: AnyPath) -> "Report":
        return cls(read_report(Path(folder)))

    @property
    def findings(self) -> list[dict[str, Any]]:
        """Every judgement, worst first. `pandas.DataFrame(report.findings)` makes a table."""
        return self.contents["findings"]

    def save(
        self,
        folder: AnyPath | None = None,
        *,
        formats: Collection[str] = FORMATS,
        overwrite: bool = False,
        renderer: Renderer = in_this_process,
    ) -> Path:
        """Writes the report's folder, by default a new dated one under reports/, and returns it."""
        check_formats(formats)
        collect = renderer(self.contents, formats, self.templates)
        # From here on, all is done while the renderer is at work.
        from auditor.report.csv_export import csv_tables
        from auditor.report.model_card import card_markdown

        stored = json.dumps(self.contents, ensure_ascii=False, allow_nan=False).encode()
        card = card_markdown(self.contents, sha256_of_bytes(stored)).encode()
        files = {"report.json": stored, "card.md": card, **csv_tables(self.contents)}
        made = collect()
        out = None if folder is None else Path(folder)
        saved = publish(files | made.files, self.contents, out, overwrite)
        for warning in made.warnings:
            log.warning(warning)
        if made.obstacle:
            raise InputError(f"{made.obstacle} The rest of the report is in {saved}.")
        return saved

    def __repr__(self) -> str:
        raised = sum(finding["status"] in RAISED for finding in self.findings)
        return f"<Report {self.contents['title']!r}: {raised} raised>"

    def _repr_html_(self) -> str:
        page = in_this_process(self.contents, ["html"], self.templates)().files["report.html"]
        # A frame keeps the report's styles and the notebook's apart.
        return (
            f'<iframe title="Audit report" sandbox="allow-scripts" width="100%" height="800" '
            f'srcdoc="{html.escape(page.decode())}"></iframe>'
        )


def check_formats(formats: Collection[str]) -> None:
    for name in set(formats) - set(FORMATS):
        raise InputError(f"--format: there is no format {name!r}. {suggest(name, FORMATS)}")


def audit(
    config: "ConfigSource",
    *,
    data: "DataSource | None" = None,
    model: object = None,
    previous: AnyPath | Iterable[AnyPath] = (),
    replacing: AnyPath | None = None,
    trust_model: bool = False,
    scheduler: str | None = None,
    on_stage: Callable[[str], None] | None = None,
) -> Report:
    """Audits `data` and `model`, or else those that the config names. Neither is changed.

    `config` is a path or a dict. `previous` names earlier report folders to compare with, and
    `replacing` one among them that is about to be overwritten and so is no earlier review.
    Bad input raises `InputError`.
    """
    from auditor.pipeline.open_inputs import prepare
    from auditor.pipeline.run import run_audit

    folders = [previous] if isinstance(previous, str | PathLike) else previous
    earlier = earlier_reports(map(Path, folders), replaced=Path(replacing) if replacing else None)
    inputs = prepare(config, data=data, model=model, trust_model=trust_model)
    contents = reviewed(run_audit(inputs, scheduler, on_stage), earlier)
    return Report(contents, inputs.config.report.templates)
