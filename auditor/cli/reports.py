"""The commands that work on a finished report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from auditor.cli import options
from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.storage.verify import Checked

Folder = Annotated[Path, typer.Argument(help="The report's folder.", show_default=False)]


def render(
    folder: Folder,
    out: options.Out = None,
    previous: options.Previous = None,
    overwrite: options.Overwrite = False,
    formats: options.Formats = "html,pdf",
) -> None:
    """Draw a finished report again, without data or model, or compare it with others."""
    from auditor.report.render_worker import render_worker

    wanted = options.format_list(formats)
    with render_worker(wanted) as renderer:
        from auditor.api import Report
        from auditor.review.compare import reviewed
        from auditor.storage.read import earlier_reports, read_report
        from auditor.storage.write import check_destination

        stored = read_report(folder)
        contents = reviewed(stored, earlier_reports(previous or (), before=stored, replaced=out))
        check_destination(out, overwrite)
        recorded = stored["run"]["paths"].get("templates")
        templates = Path(recorded) if recorded and Path(recorded).is_dir() else None
        if recorded and not templates:
            typer.echo(f"{recorded} is gone, so the shipped templates are used.", err=True)
        report = Report(contents, templates)
        typer.echo(report.save(out, formats=wanted, overwrite=overwrite, renderer=renderer))


def card(
    folder: Folder,
    into: Annotated[
        Path | None, typer.Option(help="A README to insert the section into, or refresh it in.")
    ] = None,
) -> None:
    """Print the fairness section of a model card, or put it into a README with its metrics."""
    from auditor.hashing import sha256_of_files
    from auditor.report.model_card import card_markdown, card_metrics
    from auditor.report.model_card_insert import update_readme
    from auditor.storage.manifest import REPORT
    from auditor.storage.read import folder_of, read_report

    report = read_report(folder)
    section = card_markdown(report, sha256_of_files([folder_of(folder) / REPORT]))
    if into is None:
        # As bytes: Markdown is UTF-8, whatever the terminal's own encoding.
        typer.echo(section.encode(), nl=False)
    elif update_readme(into, section, card_metrics(report)):
        typer.echo(f"Updated {into}.")
    else:
        typer.echo(f"{into} is up to date.")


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
    from auditor.hashing import sha256_of_files
    from auditor.storage.manifest import CAUTION, MANIFEST, read_manifest
    from auditor.storage.read import folder_of
    from auditor.storage.verify import check_inputs, check_outputs, unlisted_files

    folder = folder_of(folder)
    manifest = read_manifest(folder)
    given = {"config": config, "data": data, "model": model}
    outputs, inputs = check_outputs(folder, manifest), check_inputs(manifest, given)
    for name in sorted({name for name in given if given[name]} - {each.name for each in inputs}):
        raise InputError(f"--{name}: the audit's {name} was not a file, so it has no checksum.")

    faults = [f"{each.name} is {each.state}" for each in outputs if each.state != "unchanged"]
    typer.echo(f"{len(outputs) - len(faults)} of {len(outputs)} files match {folder / MANIFEST}.")
    for name in unlisted_files(folder, manifest):
        typer.echo(f"{name} is not part of the report.")
    for each in inputs:
        typer.echo(f"Input {each.name} is {each.state}: {each.path}")
        # Inputs move on after a review. That is no fault, unless they are asked about.
        if each.state != "unchanged" and (repeat or given.get(each.name)):
            faults.append(f"the {each.name} ({each.path}) is {each.state}")
    typer.echo(f"SHA-256 of {MANIFEST}: {sha256_of_files([folder / MANIFEST])}\n{CAUTION}")
    if faults:
        raise InputError(f"{folder} does not match its manifest: {'; '.join(faults)}.")
    if repeat:
        _repeat(folder, inputs, trust_model)


def _repeat(folder: Path, inputs: list["Checked"], trust_model: bool) -> None:
    from auditor.api import audit
    from auditor.report.number_format import listed
    from auditor.storage.read import read_report
    from auditor.storage.verify import disagreements

    stored, paths = read_report(folder), {each.name: each.path for each in inputs}
    needed = ["config", "data"]
    if stored["model"] and not stored["config"]["model"]["function"]:
        needed.append("model")
    if live := [name for name in needed if name not in paths]:
        raise InputError(
            f"--repeat: the audit took its {listed(live)} from Python, not from a file."
        )
    repeated = audit(
        paths["config"], data=paths["data"], model=paths.get("model"), trust_model=trust_model
    ).contents
    if places := disagreements(stored, repeated):
        then, now = stored["run"]["versions"], repeated["run"]["versions"]
        moved = [f"{n} was {v} and is {now.get(n)}" for n, v in then.items() if now.get(n) != v]
        raise InputError(
            f"{folder}: a repeat of the audit differs at {listed(places)}."
            + (f" Versions differ too: {listed(moved)}." if moved else "")
        )
    typer.echo("A repeat of the audit gives the same results.")
