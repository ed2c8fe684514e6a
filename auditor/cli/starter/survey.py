"""What each column of a table holds, as far as a starter config needs to know."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from auditor.data import Table
from auditor.data.dataset import ColumnRequest, Dataset
from auditor.data.typing.dates import date_label
from auditor.data.typing.numbers import is_number
from auditor.errors import InputError
from auditor.labels import as_label

MOST_VALUES_COUNTED = 60
SAMPLE_ROWS = 20_000
SEPARATORS = ",;|\t:^~"


@dataclass(frozen=True, eq=False)
class SurveyedColumn:
    name: str
    kind: Literal["number", "date", "label", "mixed", "unreadable"]
    """`mixed` can be read as labels, but `run` would ask about it if left to choose."""
    sample: pd.Series
    """Its first cells."""
    rows_of: dict[str, int]
    """By value, in the whole table. Empty where there are many values."""

    @property
    def is_mostly_numbers(self) -> bool:
        if self.kind != "mixed":
            return self.kind == "number"
        return bool(self.sample.dropna().astype(str).map(is_number).mean() > 0.8)


def refuse_unsplit(table: Table) -> None:
    names = table.columns
    is_joined = any(name.count(mark) >= 2 * len(names) for name in names for mark in SEPARATORS)
    if len(names) < 2 or is_joined:
        raise InputError(
            f"{table.name} could not be split into columns. Save it with a header row, and with "
            "commas, semicolons or tabs between the cells."
        )


def survey(table: Table, names: Sequence[str]) -> Iterator[SurveyedColumn]:
    """Halves the columns until those that cannot be typed stand alone."""
    try:
        dataset = table.read({name: ColumnRequest(name, "either") for name in names})
    except InputError as error:
        if not any(repr(name) in str(error) for name in names):
            raise  # The fault is the file's.
        if len(names) == 1:
            yield _odd_column(table, names[0])
        else:
            yield from survey(table, names[: len(names) // 2])
            yield from survey(table, names[len(names) // 2 :])
        return
    for name, (sample, rows_of) in _values(dataset, names).items():
        if name in dataset.levels:
            yield SurveyedColumn(name, "label", sample, rows_of)
        else:
            yield SurveyedColumn(
                name, "date" if name in dataset.dates else "number", sample, rows_of
            )


def _odd_column(table: Table, name: str) -> SurveyedColumn:
    try:
        dataset = table.read({name: ColumnRequest(name, "label")})
    except InputError:
        return SurveyedColumn(name, "unreadable", pd.Series([], dtype=float), {})
    return SurveyedColumn(name, "mixed", *_values(dataset, [name])[name])


def _values(dataset: Dataset, names: Sequence[str]) -> dict[str, tuple[pd.Series, dict[str, int]]]:
    """Every row is counted, since a file that is sorted by its decision starts with one label."""
    first = dataset.partitions[0].read(names)
    counts = {name: pd.Series([], dtype=float) for name in names}
    for partition in dataset.partitions:
        frame = partition.read(list(counts)) if partition.first_row else first
        for name in list(counts):
            found = frame[name].value_counts()
            if len(found) <= MOST_VALUES_COUNTED:
                found.index = found.index.astype(object)
                found = counts[name] = found.add(counts[name], fill_value=0)
            if len(found) > MOST_VALUES_COUNTED:
                del counts[name]
    rows_of = {
        name: {
            (date_label if name in dataset.dates else as_label)(value): int(rows)
            for value, rows in found.sort_index().items()
        }
        for name, found in counts.items()
    }
    return {name: (first[name][:SAMPLE_ROWS].copy(), rows_of.get(name, {})) for name in names}
