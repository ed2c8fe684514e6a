"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Config = Annotated[Path, typer.Argument(help="The audit's YAML file.", show_default=False)]
Data = Annotated[Path | None, typer.Option(help="A table to use in place of the config's.")]
Model = Annotated[Path | None, typer.Option(help="A model file to use in place of the config's.")]
TrustModel = Annotated[
    bool,
    typer.Option("--trust-model", help="Load a pickle, joblib or Python model, which runs code."),
]
Out = Annotated[
    Path | None, typer.Option(help="The report's folder. Default: a new one under reports/.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace what --out already holds.")]
Formats = Annotated[
    str, typer.Option("--format", help="Any of html, pdf, xlsx and docx, with commas between.")
]
Previous = Annotated[
    list[Path] | None,
    typer.Option(help="An earlier report, or a folder of them, to compare with. Repeatable."),
]
Baseline = Annotated[
    str | None,
    typer.Option(help="The period or report to measure slow change from. Default: the first."),
]


def format_list(formats: str) -> list[str]:
    return [
        name for part in formats.split(",") if (name := part.strip().lower()) not in ("", "json")
    ]
