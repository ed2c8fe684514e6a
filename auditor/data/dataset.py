"""What the audit asks of a table, and what any reader gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from auditor.data.forms import Form
from auditor.schema.notes import Note

Kind = Literal["number", "label", "date", "key", "either"]


@dataclass(frozen=True)
class ColumnRequest:
    """One column to read. The same column may be wanted twice, once as labels, once as numbers."""

    name: str
    """As the table's header spells it."""
    kind: Kind
    """`either` is settled from the whole column. A `key` is a hash that tells people apart."""
    for_model: "ModelInput | None" = None
    """What a model records of this input. Its cells are then not tidied, and can be restored."""
    is_feature: bool = False
    """Values of a feature that identify people are withheld."""
    is_protected: bool = False
    """Among its numbers or dates, a non-answer such as `Declined` is missing."""


@dataclass(frozen=True)
class ModelInput:
    name: str
    kind: Literal["number", "label", "either"]
    """`either` where the model does not tell."""
    levels: tuple[str, ...] | None = None
    """The levels that it was trained on, where the model tells."""
    levels_are_numbers: bool = False
    """Or booleans: the text `07` is then the level 7."""


@dataclass(frozen=True)
class Partition:
    """A run of rows. For Parquet it pickles small, so that another machine can read it."""

    first_row: int
    """How many data rows come before it."""
    read: Callable[[Sequence[str]], pd.DataFrame]
    """The columns with these keys, on a fresh index. Numbers and dates are float64 with NaN for
    missing; labels are categorical, with the column's `Dataset.levels` as categories in every
    partition. A model's input is always float64, as `features.to_codes` would give it."""


@dataclass(frozen=True)
class Dataset:
    """The wanted columns, typed as whole columns, under the keys that the caller chose."""

    rows: int
    levels: Mapping[str, tuple[str, ...]]
    """The sorted labels of each label column. A key that is absent is a number column."""
    partitions: Sequence[Partition]
    notes: Sequence[Note]
    dates: frozenset[str] = frozenset()
    """The keys of the number columns that hold days since 1970-01-01."""
    forms: Mapping[str, tuple[Form, ...]] = field(default_factory=dict)
    """For a model's input, each way in which the model might take it, the likeliest first."""
    withheld: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For a feature with values that identify people, what a report calls each of its levels."""
