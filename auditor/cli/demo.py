"""The command that shows an audit on invented data."""

from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from auditor.cli import options
from auditor.cli.run import run


class Demonstration(StrEnum):
    loans = "loans"
    lending = "lending"
    pricing = "pricing"
    hiring = "hiring"


def demo(
    name: Annotated[
        Demonstration,
        typer.Argument(
            help="A loan model, a mortgage review, a pricing review or a hiring funnel."
        ),
    ] = Demonstration.loans,
    out: options.Out = None,
) -> None:
    """Generate data with planted faults, and audit it. Its config lists the faults."""
    from auditor.demo import write_inputs
    from auditor.storage.locate import DEMO_INPUTS
    from auditor.storage.write import check_destination

    folder = out or Path("reports", f"demo-{datetime.now():%Y-%m-%d-%H%M%S}")
    check_destination(folder, False)
    run(write_inputs(folder / DEMO_INPUTS, name.value), folder)
