"""What the audit asks of a table, and what any reader gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from auditor.schema.notes import Note


@dataclass(frozen=True)
class ColumnRequest:
    """One column to read. The same column may be wanted twice, once as labels, once as numbers."""

    name: str
    """As the table's header spells it."""
    kind: Literal["number", "label", "either"]
    """`either` is settled from the whole column."""
    trained_levels: tuple[str, ...] | None = None
    """The levels that the model knows. Spellings are matched to these, and no two of them merge."""


@dataclass(frozen=True)
class Partition:
    """A run of rows. For Parquet it pickles small, so that another machine can read it."""

    first_row: int
    """How many data rows come before it."""
    read: Callable[[Sequence[str]], pd.DataFrame]
    """The columns with these keys, on a fresh index. Numbers are float64 with NaN for missing;
    labels are categorical, with the column's `Dataset.levels` as categories in every partition."""


@dataclass(frozen=True)
class Dataset:
    """The wanted columns, typed as whole columns, under the keys that the caller chose."""

    rows: int
    levels: Mapping[str, tuple[str, ...]]
    """The sorted labels of each label column. A key that is absent is a number column."""
    partitions: Sequence[Partition]
    notes: Sequence[Note]
