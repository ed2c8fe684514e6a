"""The commands that help to write a config."""

import json
from pathlib import Path
from typing import Annotated

import typer

from auditor.cli import options
from auditor.cli.casework import Period


def init(
    data: Annotated[Path, typer.Argument(help="The table to audit.", show_default=False)],
    model: Annotated[Path | None, typer.Option(help="The model's file.")] = None,
    profile: Annotated[
        str, typer.Option(help="The rulebook: a profile's name or file.")
    ] = "default",
    sheet: Annotated[str | None, typer.Option(help="Which sheet of a workbook.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The table's text encoding.")] = None,
    trust_model: options.TrustModel = False,
) -> None:
    """Print a commented starter config."""
    from auditor.cli.starter import starter_config
    from auditor.config.data import Data

    settings = Data(path=data, sheet=sheet, encoding=encoding)
    # As bytes: a config is UTF-8, whatever the terminal's own encoding.
    typer.echo(starter_config(settings, profile, model, trust_model).encode())


def check(
    config: options.Config,
    data: options.Data = None,
    model: options.Model = None,
    trust_model: options.TrustModel = False,
    period: Period = None,
) -> None:
    """Validate the config, data and model, and show how they were read."""
    from auditor.cli.check import check_text

    typer.echo(check_text(config, data, model, trust_model, period))


def schema(
    report: Annotated[bool, typer.Option("--report", help="That of report.json instead.")] = False,
) -> None:
    """Print the config's JSON Schema, for completion in an editor."""
    from auditor.config.settings import Config
    from auditor.schema.report import json_schema

    typer.echo(json.dumps(json_schema() if report else Config.model_json_schema(), indent=2))
