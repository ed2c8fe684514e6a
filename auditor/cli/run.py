"""The command that runs an audit."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from auditor.cli import options
from auditor.cli.progress import shown_stages

GATE_TRIPPED = 3


class Gate(StrEnum):
    flagged = "flagged"
    review = "review"
    inconclusive = "inconclusive"


def run(
    config: options.Config,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    data: options.Data = None,
    model: options.Model = None,
    challenger: Annotated[
        Path | None, typer.Option(help="A second model file, to compare on the same rows.")
    ] = None,
    trust_model: options.TrustModel = False,
    formats: options.Formats = "html,pdf",
    period: Annotated[
        str | None,
        typer.Option(
            help="Choose rows by data.date: 2027-05, 2027-Q2, 2027, last-month or last-quarter."
        ),
    ] = None,
    previous: options.Previous = None,
    reviews: Annotated[
        Path | None,
        typer.Option(
            help="A folder of reviews: compare with those in it, and file this one there."
        ),
    ] = None,
    baseline: options.Baseline = None,
    fail_on: Annotated[
        Gate | None, typer.Option(help="Exit with 3 at this status or worse.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="A Dask scheduler's address, to scan Parquet on a cluster.")
    ] = None,
    summary_json: Annotated[
        Path | None, typer.Option(help="Write a short summary as JSON.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(help="Write the findings as JUnit XML.")] = None,
    summary_md: Annotated[
        Path | None, typer.Option(help="Write a summary in Markdown, as for a GitHub job.")
    ] = None,
) -> None:
    """Audit a table and a model, and write the report."""
    from auditor.cli.render_worker import render_worker

    wanted = options.format_list(formats)
    with render_worker(wanted) as worker, shown_stages() as stage:
        stage("Reading the inputs")
        from auditor.api import audit, save_with
        from auditor.cli.summaries import SummaryFiles
        from auditor.report.documents import check_formats
        from auditor.storage.write import DEFAULT_PARENT, check_destination

        summaries, parent = SummaryFiles(summary_json, junit, summary_md), reviews or DEFAULT_PARENT
        summaries.clear()
        check_formats(wanted)
        check_destination(out, overwrite, parent)
        report = audit(
            config,
            data=data,
            model=model,
            challenger=challenger,
            period=period,
            previous=[*(previous or ()), *([reviews] if reviews else ())],
            baseline=baseline,
            replacing=out,
            trust_model=trust_model,
            scheduler=scheduler,
            on_stage=stage,
        )
        stage("Writing the report")
        folder = save_with(worker, report, out, wanted, overwrite, parent)
    from auditor.cli.terminal import terminal_text
    from auditor.hashing import portable_path
    from auditor.report.alerts import RunSummary
    from auditor.report.index import ReportIndex
    from auditor.report.sections.challenger import in_brief
    from auditor.wording import catalogue, printable

    say = catalogue(report.data.config.report.language, report.templates)
    level = fail_on.value if fail_on else None
    index = ReportIndex(report.data, say)
    summary = RunSummary(index, level, portable_path(folder, Path()))
    summaries.write(summary)
    documents = [folder / f"report.{ending}" for ending in (*wanted, "json")]
    documents += sorted(folder.glob("public-summary.*"))
    for sentence in in_brief(index):
        typer.echo(printable(sentence))
    typer.echo(terminal_text("run", summary, say, documents=documents))
    if summary.stopping:
        raise typer.Exit(GATE_TRIPPED)
