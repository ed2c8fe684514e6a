"""Columns that the audit does not use, and whose first rows look like those of a person's key.

This only chooses what to watch, from the first rows alone. `scan.repeats` decides.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Ints
from auditor.data import Table
from auditor.data.elsewhere import current_runner, here
from auditor.data.readers.base import Source, reading
from auditor.data.typing.cells import written
from auditor.data.typing.numbers import matches
from auditor.errors import InputError
from auditor.scan.repeats import FEWEST_REPEATED, FEWEST_UNNAMED, LEAST_AGREEMENT, kappa

ROWS_GLANCED_AT = 10_000
FIRST_COLUMNS, LAST_COLUMNS = 30, 10
MOST_WATCHED = 2
# Each of these can fix a group without being one person.
_GOES_WITH_A_GROUP = re.compile(
    r"zip|post|plz|tract|block|county|fips|geo|msa|district|area|region|city|town|neighbo|branch"
    r"|store|school|office|country|birth|born|dob|date|name|title|(?<![a-z])age|age$",
    re.IGNORECASE,
)
_AMOUNT_OR_DATE = r"^-?\d*[.,]\d*[1-9]\d*$|^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:$|[ T])"


def unnamed_identifiers(table: Table, spare: Sequence[str], protected: Sequence[str]) -> list[str]:
    names = [name for name in spare if not _GOES_WITH_A_GROUP.search(name)]
    names = list(dict.fromkeys([*names[:FIRST_COLUMNS], *names[-LAST_COLUMNS:]]))
    if names:
        run = current_runner.get() if table.is_parquet else here
        # A fault in a column that the audit needs is told when the table is read.
        with suppress(InputError), reading(table.name):
            return run(partial(_glance, table.source, names, protected))
    return []


def _glance(source: Source, names: Sequence[str], protected: Sequence[str]) -> list[str]:
    batch = next(source.batches([*names, *protected], ROWS_GLANCED_AT), None)
    if batch is None:
        return []
    groups = [written(batch.columns[name])[1].astype(np.int64) for name in protected]
    found = {}
    for name in names:
        if (keys := _repeated_keys(batch.columns[name])) is not None:
            known = keys >= 0
            if any(kappa(keys[known], each[known]) >= LEAST_AGREEMENT for each in groups):
                found[name] = keys.max()
    return sorted(found, key=lambda name: -found[name])[:MOST_WATCHED]


def _repeated_keys(cells: pa.Array) -> Ints | None:
    """Each row's value as a code, negative for a blank, if there are many and some repeat."""
    if pa.types.is_floating(cells.type) and (cells.to_numpy(zero_copy_only=False) % 1 > 0).any():
        return None
    spellings, positions = written(cells)
    if not FEWEST_UNNAMED <= len(spellings) <= len(cells) - FEWEST_REPEATED:
        return None
    text = spellings.fill_null("")
    if matches(text, _AMOUNT_OR_DATE).mean() > 0.5:
        return None
    is_blank = np.append(matches(text, r"^\s*$"), True)[positions]
    return np.where(is_blank, -1, pd.factorize(positions)[0])
