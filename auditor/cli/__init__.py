"""The command line. Each command imports what it needs, so that --help stays instant."""

import io
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from auditor.cli import alternatives, casework, configure, demo, reports, run
from auditor.cli.process import tune_own_process
from auditor.errors import InputError

BAD_INPUT = 2

app = typer.Typer(
    help="Turn a YAML file, a table and a model into a fairness audit.",
    epilog="Exit codes: 0 done, 1 a bug, 2 bad input or set-up, 3 the gate tripped.",
    no_args_is_help=True,
    add_completion=False,
    # A pretty traceback can show local variables, and those hold people's rows.
    pretty_exceptions_enable=False,
)


def _with_plain_errors(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def guarded(**options: Any) -> None:
        tune_own_process()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a label that the terminal lacks
        try:
            command(**options)
        except InputError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(BAD_INPUT) from None

    return guarded


for _command in (
    demo.demo,
    configure.init,
    configure.check,
    run.run,
    alternatives.alternatives,
    casework.explain,
    casework.pairs,
    reports.render,
    reports.card,
    reports.verify,
    reports.attach,
    reports.overview,
    configure.schema,
):
    app.command()(_with_plain_errors(_command))
