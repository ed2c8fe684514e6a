"""The Python interface. The command line is a thin layer over it."""

import html
import logging
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from auditor.config.period import Period, choose_period
from auditor.errors import InputError
from auditor.hashing import sha256_of_bytes, sha256_of_files
from auditor.report.documents import DEFAULT_FORMATS, as_json, draw, write_folder
from auditor.review.gate import tripped
from auditor.review.history import history_of, read_filed, refuse_rewriting_the_past, same_period_in
from auditor.schema.base import plain
from auditor.schema.report import ReportData, parse_report
from auditor.storage.locate import templates_of
from auditor.storage.manifest import REPORT
from auditor.storage.read import read_models, read_report, saved_cut_off
from auditor.storage.signed import file_signed
from auditor.storage.verify import Verification, check_folder
from auditor.storage.write import DEFAULT_PARENT

if TYPE_CHECKING:
    from auditor.config.settings import ConfigSource
    from auditor.pipeline.candidates import Candidates
    from auditor.pipeline.open_inputs import DataSource, Inputs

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
    models: dict[str, bytes] = field(default_factory=dict)
    """Models that the audit made, by their path within the folder."""

    @classmethod
    def load(cls, folder: AnyPath) -> "Report":
        stored = read_report(Path(folder))
        recorded = stored.data.run.paths.get("templates")
        templates = templates_of(recorded, stored.folder) if recorded else None
        if recorded and not templates:
            log.warning("%s is gone, so the shipped templates are used.", recorded)
        return cls(
            stored.contents,
            templates and templates.resolve(),
            stored.folder.resolve(),
            read_models(stored.folder),
        )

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
        self,
        previous: "Earlier",
        *,
        baseline: AnyPath | None = None,
        replacing: AnyPath | None = None,
    ) -> "Report":
        """A copy that is compared with `previous`, as `audit` would have done."""
        from auditor.review.compare import reviewed, with_review
        from auditor.review.dispositions import day_judged

        named = None if baseline is None else str(baseline)
        filed = read_filed(_paths(previous), _path(replacing), named)
        history = history_of(self.data, filed, is_finished=True, baseline=named)
        if not (history.earlier or history.passed_over):
            return replace(self, folder=None)
        compared = reviewed(self.data, history, day_judged(self.data))
        return replace(self, contents=with_review(self.contents, compared), folder=None)

    def save(
        self,
        folder: AnyPath | None = None,
        *,
        formats: Collection[str] = DEFAULT_FORMATS,
        overwrite: bool = False,
        reviews: AnyPath = DEFAULT_PARENT,
    ) -> Path:
        """Writes the report's folder and returns it: `folder`, or else a new one under `reviews`,
        named after the period or the time."""
        wanted = formats.replace(",", " ").split() if isinstance(formats, str) else formats
        return save_with(None, self, _path(folder), wanted, overwrite, Path(reviews))

    def attach(self, signed_pdf: AnyPath) -> Path:
        """Files a signed copy of the PDF in the saved folder, where `verify` then covers it."""
        folder = self.verify().folder
        return folder / file_signed(folder, Path(signed_pdf)).name

    def card(self, into: AnyPath | None = None) -> str:
        """The fairness section of a model card. `into` is a README to put it in, with metrics."""
        from auditor.report.model_card import card_markdown, card_metrics
        from auditor.report.model_card_insert import update_readme

        if self._is_on_file and self.folder:
            sha256 = sha256_of_files([self.folder / REPORT])
        else:
            sha256 = sha256_of_bytes(as_json(self.contents))
        section = card_markdown(self.data, sha256, self.templates)
        if into is not None:
            update_readme(Path(into), section, card_metrics(self.data))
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


Earlier = AnyPath | Report | Iterable[AnyPath | Report]


def save_with(
    worker: Executor | None,
    report: Report,
    out: Path | None,
    formats: Collection[str],
    overwrite: bool,
    reviews: Path,
) -> Path:
    """`Report.save`, with the documents drawn by `worker`."""
    if out is None and (replaced := same_period_in(reviews, report.data)):
        from auditor.review.compare import restated, with_review

        report.data = restated(report.data, replaced)
        report.contents = with_review(report.contents, report.data)
    parts = report.contents, report.data, report.templates, out
    saved = write_folder(
        *parts,
        formats=formats,
        overwrite=overwrite,
        parent=reviews,
        worker=worker,
        models=report.models,
    )
    report.folder = saved.resolve()
    return saved


def audit(
    config: "ConfigSource",
    *,
    data: "DataSource | None" = None,
    model: object = None,
    challenger: object = None,
    full_search: bool = False,
    period: str | None = None,
    previous: "Earlier" = (),
    baseline: AnyPath | None = None,
    replacing: AnyPath | None = None,
    trust_model: bool = False,
    scheduler: str | None = None,
    on_stage: Callable[[str], None] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Audits `data` and `model`, or else those that the config names. Neither is changed.

    `config` is a path or a dict. `period` chooses rows by `data.date`: "2027-05", "last-quarter".
    `previous` names earlier reports' folders, or folders of those, to compare with; `baseline` the
    period or folder to measure slow change from; and `replacing` a folder that is about to be
    overwritten, and so is no earlier review. `challenger` is a second model to score the same
    rows with. `full_search` is that of `auditor alternatives`, whose models `Report.save` writes;
    `on_progress` is told how many fits are done, and of how many. Bad input raises `InputError`.
    """
    from auditor.pipeline.candidates import open_candidates
    from auditor.pipeline.provenance import now
    from auditor.review.compare import reviewed, with_review
    from auditor.review.dispositions import today

    # The scheduler that says "last month" runs on the local clock.
    chosen = None if period is None else choose_period(str(period), now().astimezone().date())
    named, overwritten = None if baseline is None else str(baseline), _path(replacing)
    filed = read_filed(_paths(previous), overwritten, named)

    def rivals(inputs: "Inputs") -> "Candidates":
        is_file = isinstance(challenger, str | PathLike)
        cut = saved_cut_off(Path(str(challenger))) if is_file else None
        return open_candidates(inputs, data, challenger, trust_model, full_search, on_progress, cut)

    alone = _audit_alone(config, data, model, chosen, trust_model, scheduler, on_stage, rivals)
    history = history_of(alone.data, filed, baseline=named)
    if overwritten and not chosen:
        refuse_rewriting_the_past(overwritten, history)
    compared = reviewed(alone.data, history, today())
    return replace(alone, contents=with_review(alone.contents, compared))


def _audit_alone(
    config: "ConfigSource",
    data: "DataSource | None",
    model: object,
    period: Period | None,
    trust_model: bool,
    scheduler: str | None,
    on_stage: Callable[[str], None] | None,
    rivals: Callable[["Inputs"], "Candidates"],
) -> Report:
    from auditor.pipeline.empty_period import empty_report
    from auditor.pipeline.open_inputs import prepare
    from auditor.pipeline.period import EmptyPeriod
    from auditor.pipeline.run import run_audit
    from auditor.report.overrides import check_templates
    from auditor.scan.dask import tables_read_at

    try:
        with tables_read_at(scheduler):
            inputs = prepare(config, data=data, model=model, trust_model=trust_model, period=period)
    except EmptyPeriod as empty:
        contents, look, models = plain(empty_report(empty)), empty.config.report, {}
    else:
        check_templates(look := inputs.config.report)
        candidates = rivals(inputs)
        contents, models = run_audit(inputs, scheduler, on_stage, candidates), candidates.models
    templates = look.templates and look.templates.resolve()
    return Report(contents | {"period": plain(period)}, templates, models=models)


def repeat_audit(verification: Verification, trust_model: bool) -> str:
    """Audits a verified folder's inputs again, and says what that showed."""
    from auditor.review.repeat import compare_repeat

    stored = read_report(verification.folder)
    paths = {each.name: each.path for each in verification.inputs}
    needed = ["config", "data"]
    if stored.data.config.model.function:
        paths.pop("model", None)  # its source file, which the config finds by itself
    elif stored.data.model:
        needed.append("model")
    if live := " and ".join(name for name in needed if name not in paths):
        raise InputError(f"--repeat: the audit took its {live} from Python, not from a file.")
    repeated = audit(
        paths["config"],
        data=paths["data"],
        model=paths.get("model"),
        full_search=bool(stored.data.alternative_search and stored.data.alternative_search.is_full),
        period=stored.data.period.name if stored.data.period else None,
        trust_model=trust_model,
    )
    return compare_repeat(stored, repeated.data)


def _path(given: AnyPath | None) -> Path | None:
    return None if given is None else Path(given)


def _paths(given: "Earlier") -> list[Path]:
    if isinstance(given, Report):
        if given.folder is None:
            raise InputError("An earlier report is read from its folder. Save it first.")
        return [given.folder]
    if isinstance(given, str | PathLike):
        return [Path(given)]
    return [path for each in given for path in _paths(each)]
