"""The commands that are about single people. What they write never goes into a report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from auditor.cli import options
from auditor.cli.prepared import prepared
from auditor.cli.progress import shown_stages
from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.pipeline.open_inputs import Inputs
    from auditor.wording import Catalogue

Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]
Period = Annotated[
    str | None, typer.Option(help="Only these rows, by data.date: 2027-05, 2027-Q2 or 2027.")
]


def explain(
    config: options.Config,
    row: Annotated[
        int | None, typer.Option(help="One data row; the first under the header is 1.")
    ] = None,
    refused: Annotated[
        bool, typer.Option("--refused", help="Everyone who was refused, as a CSV file.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="Default: explanation-row-N.svg, or reasons.csv.")
    ] = None,
    overwrite: Overwrite = False,
    period: Period = None,
    data: options.Data = None,
    model: options.Model = None,
    trust_model: options.TrustModel = False,
) -> None:
    """Give the principal reasons for one decision, with its waterfall, or for every refusal."""
    from auditor.cli.private_file import check_private

    if refused == (row is not None):
        raise InputError("Give either --row N, for one decision, or --refused, for every refusal.")
    out = out or Path("reasons.csv" if refused else f"explanation-row-{row}.svg")
    check_private(out, ".csv" if refused else ".svg", overwrite)
    if row is not None:
        inputs = prepared(config, data, model, trust_model, period)
        typer.echo(_explain_row(inputs, row, out, overwrite))
        return
    with shown_stages() as stage:
        stage("Reading the inputs")
        inputs = prepared(config, data, model, trust_model, period)
        stage("Explaining each refusal")
        summary = _explain_refused(inputs, out, overwrite)
    typer.echo(summary)


def pairs(
    config: options.Config,
    out: Annotated[Path, typer.Option(help="The CSV file.")] = Path("pairs.csv"),
    overwrite: Overwrite = False,
    matches: Annotated[
        int, typer.Option(min=1, max=20, help="The most comparators for one refused person.")
    ] = 3,
    tolerance: Annotated[
        float,
        typer.Option(min=0, max=2, help="How many standard deviations apart is still alike."),
    ] = 0.1,
    period: Period = None,
    data: options.Data = None,
    model: options.Model = None,
    trust_model: options.TrustModel = False,
) -> None:
    """Set refused people beside like or weaker members of the reference who were selected."""
    from auditor.cli.private_file import check_private, private_file
    from auditor.cli.terminal import terminal_text
    from auditor.pipeline.matched_pairs import LIKELY_MEMBER, PairSearch
    from auditor.report.case_files import write_pairs

    check_private(out, ".csv", overwrite)
    with shown_stages() as stage:
        stage("Reading the inputs")
        inputs = prepared(config, data, model, trust_model, period)
        with private_file(out, overwrite, _files_of(inputs)) as file:
            search = PairSearch(inputs, tolerance, matches)
            stage("Looking for comparators")
            groups = write_pairs(file, inputs, search)
    inferred = [attribute.name for attribute in inputs.roles.inferred]
    about = {"rules": search.rules, "inferred": inferred, "likely": LIKELY_MEMBER, "path": out}
    typer.echo(terminal_text("pairs", groups, _words(inputs), **about))


def _explain_row(inputs: "Inputs", row: int, picture: Path, overwrite: bool) -> str:
    from auditor.cli.private_file import private_file
    from auditor.cli.terminal import terminal_text
    from auditor.pipeline.explain_row import explain_one
    from auditor.plots.attribution import decision_waterfall
    from auditor.plots.style import ChartStyle
    from auditor.plots.svg import Drawing

    explained, say = explain_one(inputs, row), _words(inputs)
    style = ChartStyle(say, dict(inputs.names))
    with private_file(picture, overwrite, _files_of(inputs)) as file:
        file.write(Drawing(decision_waterfall(explained.explanation, style)).svg)
    return terminal_text("explain", explained, say, picture=picture, name_of=style.name)


def _explain_refused(inputs: "Inputs", out: Path, overwrite: bool) -> str:
    from auditor.cli.private_file import private_file
    from auditor.cli.terminal import terminal_text
    from auditor.pipeline.case_rows import require_decisions
    from auditor.pipeline.explain_row import explainer_of
    from auditor.report.case_files import write_reasons

    explainer, say = explainer_of(inputs), _words(inputs)
    require_decisions(inputs, "explain --refused")
    with private_file(out, overwrite, _files_of(inputs)) as file:
        counts = write_reasons(file, inputs, explainer, say)
    return terminal_text("refused", counts, say, path=out)


def _words(inputs: "Inputs") -> "Catalogue":
    from auditor.wording import catalogue

    return catalogue(inputs.config.report.language, inputs.config.report.templates)


def _files_of(inputs: "Inputs") -> list[Path | None]:
    data, model = inputs.config.data, inputs.config.model
    return [*inputs.table.files, data.join.path if data.join else None, model.path]
