"""The commands that work on a finished report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from auditor.cli import options
from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.storage.manifest import Signed

Folder = Annotated[Path, typer.Argument(help="The report's folder.", show_default=False)]


def render(
    folder: Folder,
    out: options.Out = None,
    previous: options.Previous = None,
    baseline: options.Baseline = None,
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
        from auditor.api import Report, save_with
        from auditor.report.overrides import check_templates
        from auditor.storage.write import DEFAULT_PARENT

        report = Report.load(folder)
        if previous or baseline:
            report = report.compare(previous or (), baseline=baseline, replacing=out)
        if templates:
            check_templates(report.data.config.report.model_copy(update={"templates": templates}))
            report.templates = templates
        typer.echo(save_with(worker, report, out, wanted, overwrite, DEFAULT_PARENT))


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
    for signed in found.signed:
        typer.echo(_about_signed(signed))
    for name in found.unlisted:
        typer.echo(f"{name} is not part of the report.")
    for each in found.inputs:
        typer.echo(f"Input {each.name} is {each.state}: {each.path}")
    typer.echo(f"SHA-256 of {MANIFEST}: {found.manifest_sha256}\n{CAUTION}")
    found.refuse_faults()
    if repeat:
        typer.echo(repeat_audit(found, trust_model))


def attach(
    folder: Folder,
    signed_pdf: Annotated[
        Path, typer.Argument(help="The signed PDF, or a scan of it.", show_default=False)
    ],
) -> None:
    """File a signed copy of the PDF in a report's folder, where `verify` then covers it."""
    from auditor.storage.signed import file_signed

    typer.echo(_about_signed(file_signed(folder, signed_pdf)))


def _about_signed(signed: "Signed") -> str:
    kinship = (
        "It begins with the very bytes of report.pdf."
        if signed.extends_report
        else "Whether it shows the same as report.pdf is for a person to check."
    )
    return (
        f"{signed.name} was filed as a signed copy on {signed.time[:10]}. {kinship} Until then, "
        f"the manifest's SHA-256 was {signed.manifest_before}."
    )


def overview(
    folders: Annotated[
        list[Path],
        typer.Argument(help="Folders that hold reviews, at any depth.", show_default=False),
    ],
    out: Annotated[Path, typer.Option(help="Where to write overview.html and overview.csv.")],
    soon: Annotated[
        int, typer.Option(min=0, max=3650, help="List what runs out within this many days.")
    ] = 45,
) -> None:
    """Write one page and one table over many systems' reviews."""
    from auditor.report.overview import overview_files
    from auditor.review.dispositions import today
    from auditor.review.overview import standings
    from auditor.storage.write import replace_file

    systems, faults = standings(folders)
    for fault in faults:
        typer.echo(f"Left out: {fault}", err=True)
    if not systems:
        raise InputError("None of the reports could be read.")
    for name, contents in overview_files(systems, faults, out, today(), soon).items():
        replace_file(out / name, contents)
        typer.echo(out / name)
