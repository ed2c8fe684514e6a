"""The commands that work on a finished report."""

from pathlib import Path
from typing import Annotated

import typer

from auditor.cli import options

Folder = Annotated[Path, typer.Argument(help="The report's folder.", show_default=False)]


def render(
    folder: Folder,
    out: options.Out = None,
    previous: options.Previous = None,
    overwrite: options.Overwrite = False,
    formats: options.Formats = "html,pdf",
    templates: Annotated[
        Path | None,
        typer.Option(
            help="Templates to use in place of the report's.", exists=True, file_okay=False
        ),
    ] = None,
) -> None:
    """Draw a finished report again, without data or model, or compare it with others."""
    from auditor.cli.render_worker import render_worker

    wanted = options.format_list(formats)
    with render_worker(wanted) as worker:
        from auditor.api import Report
        from auditor.report.documents import write_folder

        report = Report.load(folder)
        if previous:
            report = report.compare(previous, replacing=out)
        parts = report.contents, report.data, templates or report.templates
        typer.echo(write_folder(*parts, out, formats=wanted, overwrite=overwrite, worker=worker))


def card(
    folder: Folder,
    into: Annotated[
        Path | None, typer.Option(help="A README to insert the section into, or refresh it in.")
    ] = None,
) -> None:
    """Print the fairness section of a model card, or put it into a README with its metrics."""
    from auditor.api import Report

    before = into.read_bytes() if into and into.is_file() else None
    section = Report.load(folder).card(into)
    if into is None:
        # As bytes: Markdown is UTF-8, whatever the terminal's own encoding.
        typer.echo(section.encode(), nl=False)
    else:
        typer.echo(f"{into} is up to date." if into.read_bytes() == before else f"Updated {into}.")


def verify(
    folder: Folder,
    repeat: Annotated[
        bool, typer.Option("--repeat", help="Also run the audit again and compare the results.")
    ] = False,
    config: Annotated[Path | None, typer.Option(help="Where the config is now.")] = None,
    data: Annotated[Path | None, typer.Option(help="Where the table is now.")] = None,
    model: Annotated[Path | None, typer.Option(help="Where the model's file is now.")] = None,
    trust_model: options.TrustModel = False,
) -> None:
    """Check a report against its manifest. Checksums show change, not authorship."""
    from auditor.api import repeat_audit
    from auditor.storage.manifest import CAUTION, MANIFEST
    from auditor.storage.verify import check_folder

    # Not through Report.load, which refuses a changed report.json before anything can be listed.
    found = check_folder(
        folder, {"config": config, "data": data, "model": model}, all_inputs=repeat
    )
    matching = sum(each.state == "unchanged" for each in found.outputs)
    typer.echo(f"{matching} of {len(found.outputs)} files match {found.folder / MANIFEST}.")
    for name in found.unlisted:
        typer.echo(f"{name} is not part of the report.")
    for each in found.inputs:
        typer.echo(f"Input {each.name} is {each.state}: {each.path}")
    typer.echo(f"SHA-256 of {MANIFEST}: {found.manifest_sha256}\n{CAUTION}")
    found.refuse_faults()
    if repeat:
        typer.echo(repeat_audit(found, trust_model))
