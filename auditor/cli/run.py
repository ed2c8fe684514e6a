"""The commands that run an audit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from auditor.cli import options
from auditor.errors import InputError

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
    trust_model: options.TrustModel = False,
    formats: options.Formats = "html,pdf",
    previous: options.Previous = None,
    fail_on: Annotated[
        Gate | None, typer.Option(help="Exit with 3 at this status or worse.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="A Dask scheduler's address, to scan Parquet on a cluster.")
    ] = None,
) -> None:
    """Audit a table and a model, and write the report."""
    from auditor.cli.render_worker import render_worker

    wanted = options.format_list(formats)
    with render_worker(wanted) as worker, _progress() as stage:
        stage("Reading the inputs")
        from auditor.api import audit
        from auditor.report.documents import check_formats, write_folder
        from auditor.storage.write import check_destination

        check_formats(wanted)
        check_destination(out, overwrite)
        report = audit(
            config,
            data=data,
            model=model,
            previous=previous or (),
            replacing=out,
            trust_model=trust_model,
            scheduler=scheduler,
            on_stage=stage,
        )
        stage("Writing the report")
        parts = report.contents, report.data, report.templates
        folder = write_folder(*parts, out, formats=wanted, overwrite=overwrite, worker=worker)
    from auditor.cli.terminal import terminal_text

    stopping = report.gate(fail_on.value) if fail_on else []
    documents = [folder / f"report.{ending}" for ending in (*wanted, "json")]
    typer.echo(terminal_text("run", report.contents, documents=documents, stopping=stopping))
    if stopping:
        raise typer.Exit(GATE_TRIPPED)


def demo(out: options.Out = None) -> None:
    """Generate lending data and a model with known faults, and audit them."""
    from auditor.demo import write_inputs
    from auditor.storage.write import check_destination

    folder = out or Path("reports", f"demo-{datetime.now():%Y-%m-%d-%H%M%S}")
    check_destination(folder, False)
    run(write_inputs(folder / "inputs"), folder)


def explain(
    config: options.Config,
    row: Annotated[int, typer.Option(help="Which data row; the first under the header is 1.")],
    out: Annotated[
        Path | None, typer.Option(help="The waterfall's SVG file. Default: explanation-row-N.svg.")
    ] = None,
    overwrite: options.Overwrite = False,
    data: options.Data = None,
    model: options.Model = None,
    trust_model: options.TrustModel = False,
) -> None:
    """Show one decision's principal reasons, and save its waterfall."""
    from auditor.cli.terminal import terminal_text
    from auditor.pipeline.explain_row import explain_one
    from auditor.pipeline.open_inputs import prepare
    from auditor.plots.attribution import row_waterfall

    explained = explain_one(prepare(config, data=data, model=model, trust_model=trust_model), row)
    picture = out or Path(f"explanation-row-{row}.svg")
    if picture.suffix.lower() != ".svg":
        raise InputError(f"--out: the waterfall is an SVG file, so {picture} must end in .svg.")
    drawing = row_waterfall(explained).svg
    try:
        with picture.open("wb" if overwrite else "xb") as file:
            file.write(drawing)
    except OSError as error:
        advice = " Add --overwrite to replace it." if picture.is_file() and not overwrite else ""
        raise InputError(f"{picture} cannot be written: {error.strerror}.{advice}") from None
    typer.echo(terminal_text("explain", explained, picture=picture))


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    if not console.is_terminal:
        yield console.print
        return
    columns = (SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True) as progress:
        task = progress.add_task("")
        yield lambda stage: progress.update(task, description=stage)
