"""The Python interface. The command line is a thin layer over it."""

import html
import logging
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from auditor.errors import InputError
from auditor.hashing import sha256_of_bytes, sha256_of_files
from auditor.report.documents import DEFAULT_FORMATS, as_json, draw, write_folder
from auditor.review.gate import tripped
from auditor.schema.base import plain
from auditor.schema.report import ReportData, parse_report
from auditor.storage.locate import templates_of
from auditor.storage.manifest import REPORT
from auditor.storage.read import read_report
from auditor.storage.verify import Verification, check_folder

if TYPE_CHECKING:
    from auditor.config.settings import ConfigSource
    from auditor.pipeline.open_inputs import DataSource

log = logging.getLogger("auditor")

AnyPath = str | PathLike[str]


@dataclass(repr=False)
class Report:
    contents: dict[str, Any]
    """What report.json holds."""
    templates: Path | None = None
    """A folder of templates to use in place of the shipped ones."""
    folder: Path | None = field(default=None, compare=False)
    """Where it was loaded from, or last saved."""

    @classmethod
    def load(cls, folder: AnyPath) -> "Report":
        stored = read_report(Path(folder))
        recorded = stored.data.run.paths.get("templates")
        templates = templates_of(recorded, stored.folder) if recorded else None
        if recorded and not templates:
            log.warning("%s is gone, so the shipped templates are used.", recorded)
        return cls(stored.contents, templates and templates.resolve(), stored.folder.resolve())

    @cached_property
    def data(self) -> ReportData:
        """`contents` as typed records: `report.data.groups[0].impact_ratio`."""
        return parse_report(self.contents)

    @property
    def findings(self) -> list[dict[str, Any]]:
        """Every judgement, worst first. `pandas.DataFrame(report.findings)` makes a table."""
        return self.contents["findings"]

    def gate(self, level: str = "flagged") -> list[dict[str, Any]]:
        """The findings that trip `--fail-on LEVEL`: empty exactly when it would exit with 0."""
        return plain(tripped(self.data, level))

    def compare(
        self, previous: AnyPath | Iterable[AnyPath], *, replacing: AnyPath | None = None
    ) -> "Report":
        """A copy that is compared with `previous`: a report's folder, or a folder of those."""
        from auditor.review.compare import reviewed, with_review
        from auditor.review.history import earlier_reports

        earlier = earlier_reports(_paths(previous), before=self.data, replaced=_path(replacing))
        if not earlier:
            return Report(self.contents, self.templates)
        return Report(with_review(self.contents, reviewed(self.data, earlier)), self.templates)

    def save(
        self,
        folder: AnyPath | None = None,
        *,
        formats: Collection[str] = DEFAULT_FORMATS,
        overwrite: bool = False,
    ) -> Path:
        """Writes the report's folder, by default a new one under reports/, and returns it."""
        parts = self.contents, self.data, self.templates
        saved = write_folder(*parts, _path(folder), formats=formats, overwrite=overwrite)
        self.folder = saved.resolve()
        return saved

    def card(self, into: AnyPath | None = None) -> str:
        """The fairness section of a model card. `into` is a README to put it in, with metrics."""
        from auditor.report.model_card import card_markdown, card_metrics
        from auditor.report.model_card_insert import update_readme

        if self._is_on_file and self.folder:
            sha256 = sha256_of_files([self.folder / REPORT])
        else:
            sha256 = sha256_of_bytes(as_json(self.contents))
        section = card_markdown(self.contents, sha256)
        if into is not None:
            update_readme(Path(into), section, card_metrics(self.contents))
        return section

    def verify(
        self,
        *,
        repeat: bool = False,
        config: AnyPath | None = None,
        data: AnyPath | None = None,
        model: AnyPath | None = None,
        trust_model: bool = False,
    ) -> Verification:
        """Checks the saved folder against its manifest. Any fault raises `InputError`.

        `config`, `data` and `model` say where those inputs are now. `repeat` audits them again.
        """
        if self.folder is None:
            raise InputError("Only a report on disk can be verified. Save or load it first.")
        given = {"config": _path(config), "data": _path(data), "model": _path(model)}
        verification = check_folder(self.folder, given, all_inputs=repeat)
        verification.refuse_faults()
        if not self._is_on_file:
            raise InputError(f"{self.folder}: holds another report than this one by now.")
        if repeat:
            repeat_audit(verification, trust_model)
        return verification

    @property
    def _is_on_file(self) -> bool:
        try:
            return self.folder is not None and read_report(self.folder).contents == self.contents
        except InputError:
            return False

    def __repr__(self) -> str:
        raised = sum(finding.is_raised for finding in self.data.findings)
        return f"<Report {self.data.title!r}: {raised} raised>"

    def _repr_html_(self) -> str:
        page = draw(self.data, ["html"], self.templates).files["report.html"]
        # A frame keeps the report's styles and the notebook's apart.
        return (
            f'<iframe title="Audit report" sandbox="allow-scripts" width="100%" height="800" '
            f'srcdoc="{html.escape(page.decode())}"></iframe>'
        )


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
    from auditor.review.compare import reviewed, with_review
    from auditor.review.history import earlier_reports

    earlier = earlier_reports(_paths(previous), replaced=_path(replacing))
    inputs = prepare(config, data=data, model=model, trust_model=trust_model)
    contents = run_audit(inputs, scheduler, on_stage)
    contents = with_review(contents, reviewed(parse_report(contents), earlier))
    return Report(contents, inputs.config.report.templates)


def repeat_audit(verification: Verification, trust_model: bool) -> str:
    """Audits a verified folder's inputs again, and says what that showed."""
    from auditor.review.repeat import compare_repeat

    stored = read_report(verification.folder)
    paths = {each.name: each.path for each in verification.inputs}
    needed = ["config", "data"]
    if stored.data.model and not stored.data.config.model.function:
        needed.append("model")
    if live := " and ".join(name for name in needed if name not in paths):
        raise InputError(f"--repeat: the audit took its {live} from Python, not from a file.")
    repeated = audit(
        paths["config"], data=paths["data"], model=paths.get("model"), trust_model=trust_model
    )
    return compare_repeat(stored, repeated.data)


def _path(given: AnyPath | None) -> Path | None:
    return None if given is None else Path(given)


def _paths(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else [Path(each) for each in given]
