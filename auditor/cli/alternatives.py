"""The command for the full search for a less discriminatory alternative."""

from pathlib import Path
from typing import Annotated

import typer

from auditor.cli import options


def alternatives(
    config: options.Config,
    out: Annotated[
        Path, typer.Option(help="The folder for the report and its models/.", show_default=False)
    ],
    overwrite: options.Overwrite = False,
    data: options.Data = None,
    model: options.Model = None,
    trust_model: options.TrustModel = False,
    period: Annotated[str | None, typer.Option(help="Only this period's rows, as in run.")] = None,
    formats: options.Formats = "html,pdf",
    scheduler: Annotated[
        str | None, typer.Option(help="A Dask scheduler's address, to train on a cluster.")
    ] = None,
) -> None:
    """Search in full for a less discriminatory model, and save those worth having."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    from auditor.api import audit, save_with
    from auditor.cli.render_worker import render_worker
    from auditor.report.documents import check_formats
    from auditor.report.sections.alternatives import in_the_terminal
    from auditor.storage.write import DEFAULT_PARENT, check_destination

    wanted = options.format_list(formats)
    check_formats(wanted)
    check_destination(out, overwrite)
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn()
    with (
        render_worker(wanted) as worker,
        Progress(*columns, TimeElapsedColumn(), console=console) as bar,
    ):
        task = bar.add_task("Reading the inputs", total=None)
        report = audit(
            config,
            data=data,
            model=model,
            period=period,
            trust_model=trust_model,
            scheduler=scheduler,
            full_search=True,
            on_stage=lambda stage: bar.update(task, description=stage),
            on_progress=lambda done, total: bar.update(
                task, description="Training candidates", completed=done, total=total
            ),
        )
        bar.update(task, description="Writing the report")
        folder = save_with(worker, report, out, wanted, overwrite, DEFAULT_PARENT)
    typer.echo("\n".join(in_the_terminal(report.data)))
    for name in (*(f"report.{ending}" for ending in (*wanted, "json")), *report.models):
        typer.echo(folder / name)
