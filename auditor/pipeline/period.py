"""Opens a table with only one period's rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NoReturn

import numpy as np

from auditor.config.period import Period
from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.data import DataSource, NoRowsLeft, RowFilter, Table, open_table
from auditor.data.dataset import ColumnRequest, Dataset
from auditor.errors import InputError
from auditor.labels import find_label
from auditor.pipeline.match_labels import labelled_role, protected_key
from auditor.scan.cells import count_cells, three_way
from auditor.scan.roles import ColumnRoles
from auditor.scan.tallies import NO, YES
from auditor.schema.run import Exclusion
from auditor.stats.two_groups import rate, rate_difference

# Between the shares of refusals and of selections that have no date.
UNEVENLY_DATED = 0.05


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
    rule = RowFilter.period(config.data.date, period.start, period.end)
    try:
        return open_table(source, config.data, [rule])
    except NoRowsLeft as error:
        if is_sound:
            raise EmptyPeriod(config, origin, error) from None
        raise


def stop_if_undecided(dataset: Dataset, table: Table, config: Config, origin: Origin) -> None:
    """A period in which no decision is recorded yet leaves a record, as one without rows does."""
    if dataset.levels.get("stage:0" if config.data.stages else "decision") == ():
        _stop("no_decision", dataset, table, config, origin)


def stop_if_unscored(
    roles: ColumnRoles, dataset: Dataset, table: Table, config: Config, origin: Origin
) -> None:
    """Likewise where the audit rests on a recorded score, and no row has one."""
    score = roles.score
    if score is None or roles.required is not score:
        return
    if all(part.read([score.key])[score.key].isna().all() for part in dataset.partitions):
        _stop("no_score", dataset, table, config, origin)


def _stop(
    reason: Literal["no_decision", "no_score"],
    dataset: Dataset,
    table: Table,
    config: Config,
    origin: Origin,
) -> NoReturn:
    people = dataset.rows
    if config.data.count:
        people = int(sum(part.read(["count"])["count"].sum() for part in dataset.partitions))
    rows = NoRowsLeft(table.name, table.selection.left_out)
    rows.read += people
    rows.excluded.append(Exclusion(reason, people))
    raise EmptyPeriod(config, origin, rows)


def refuse_uneven_dates(
    table: Table,
    source: DataSource,
    config: Config,
    origin: Origin,
    wanted: Mapping[str, ColumnRequest],
) -> None:
    """A date that goes with one result, such as that of funding, would leave the others out."""
    data = config.data
    key, settings = ("stage:0", data.stages[0]) if data.stages else ("decision", data.decision)
    if not settings or not any(entry.undated for entry in table.selection.left_out):
        return
    keys = [each for each in (key, "date", "count") if each in wanted]
    log = open_table(source, data).read({each: wanted[each] for each in keys})
    where = origin.at("data", "date")
    role, _ = labelled_role(key, settings, wanted[key].name, log.levels[key], where)
    counts = np.zeros((3, 2))
    for frame in (partition.read(keys) for partition in log.partitions):
        people = np.nan_to_num(frame["count"].to_numpy()) if data.count else np.ones(len(frame))
        cell = (three_way(role.values(frame)), frame["date"].isna().to_numpy(np.int64))
        counts += count_cells(people, cell, counts.shape)
    gap = rate_difference(counts[[NO]], counts[[YES]])
    if gap.low[0] > UNEVENLY_DATED or gap.high[0] < -UNEVENLY_DATED:
        if_refused, if_selected = rate(counts[[NO, YES]]).value
        raise InputError(
            f"{where}: {if_refused:.0%} of unfavourable decisions have no date, against "
            f"{if_selected:.0%} of favourable ones, so no period's rates would be true. Name a "
            "date that every row has, such as that of the application."
        )


def with_labels_of_the_log(
    dataset: Dataset, source: DataSource, config: Config, wanted: Mapping[str, ColumnRequest]
) -> tuple[Dataset, Config]:
    """One config serves every period, so a label that it names need only be somewhere in the log.

    Such a label becomes a level without rows. A reference that nobody in the period belongs to
    gives way to the profile's rule, as it does in a segment.
    """
    levels, protected = dict(dataset.levels), dict(config.protected)
    absent = {
        key: lacking
        for key, labels in _named_labels(config)
        if key in levels and (lacking := [x for x in labels if find_label(x, levels[key]) is None])
    }
    if not absent:
        return dataset, config
    in_log = open_table(source, config.data).read({key: wanted[key] for key in absent}).levels
    for key, labels in absent.items():
        places = {find_label(label, in_log[key]) for label in labels}
        levels[key] += tuple(level for k, level in enumerate(in_log[key]) if k in places)
    for name, settings in config.protected.items():
        key = protected_key(name)
        if settings.reference is None or key not in absent:
            continue
        merged = [settings.reference, *settings.merge.get(settings.reference, ())]
        places = {find_label(label, levels[key]) for label in merged} - {None}
        if places and all(place not in range(len(dataset.levels[key])) for place in places):
            protected[name] = settings.model_copy(update={"reference": None})
    return replace(dataset, levels=levels), config.model_copy(update={"protected": protected})


def _named_labels(config: Config) -> Iterator[tuple[str, Sequence[str]]]:
    """By the key of the column that should hold them."""
    data = config.data
    stages = {f"stage:{place}": stage for place, stage in enumerate(data.stages)}
    for key, result in {"outcome": data.outcome, "decision": data.decision, **stages}.items():
        if result:
            yield key, result.favourable or ()
    for name, own in config.protected.items():
        merged = (label for labels in own.merge.values() for label in labels)
        allowed = () if isinstance(own.allowed_input, bool) else own.allowed_input
        named = [*merged, *own.unknown, *own.keep, *own.exclude, *allowed]
        yield protected_key(name), [*named, *filter(None, [own.reference])]
        if own.unless:
            yield protected_key(name, "unless"), own.unless.labels


def named_after(config: Config, period: Period | None) -> Config:
    """One config serves every period, so its own `about.period` gives way."""
    if period is None:
        return config
    about = config.about.model_copy(update={"period": period.name})
    return config.model_copy(update={"about": about})
