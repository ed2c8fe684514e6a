"""Opens a table with only one period's rows."""

from dataclasses import dataclass

from auditor.config.period import Period
from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.data import DataSource, NoRowsLeft, Rule, Table, open_table
from auditor.errors import InputError


@dataclass
class EmptyPeriod(Exception):
    """No mistake, but a result: the period has no rows."""

    config: Config
    origin: Origin
    rows: NoRowsLeft


def open_rows(
    source: DataSource, config: Config, origin: Origin, period: Period | None, is_sound: bool
) -> Table:
    """`is_sound`: no mistake has been found, which would have to be told first."""
    if period is None:
        return open_table(source, config.data)
    if config.data.date is None:
        raise InputError(
            f"{origin.at('data', 'date')}: --period chooses rows by their date, so name the column "
            "that holds it. To only name a table that holds one period, use `about.period`."
        )
    rule = Rule.period(config.data.date, period.start, period.end)
    try:
        return open_table(source, config.data, [rule])
    except NoRowsLeft as error:
        if is_sound:
            raise EmptyPeriod(config, origin, error) from None
        raise


def named_after(config: Config, period: Period | None) -> Config:
    """One config serves every period, so its own `about.period` gives way."""
    if period is None:
        return config
    about = config.about.model_copy(update={"period": period.name})
    return config.model_copy(update={"about": about})
