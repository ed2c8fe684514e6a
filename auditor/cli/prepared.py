"""Opens the inputs for a command that takes `--period` and writes no report."""

from pathlib import Path
from typing import TYPE_CHECKING

from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.pipeline.open_inputs import Inputs


def prepared(
    config: Path, data: Path | None, model: Path | None, trust_model: bool, period: str | None
) -> "Inputs":
    from auditor.config.period import choose_period
    from auditor.pipeline.open_inputs import prepare
    from auditor.pipeline.period import EmptyPeriod
    from auditor.pipeline.provenance import now

    chosen = choose_period(period, now().astimezone().date()) if period else None
    try:
        return prepare(config, data=data, model=model, trust_model=trust_model, period=chosen)
    except EmptyPeriod:
        raise InputError(f"--period: no row that can be audited falls in {period}.") from None
