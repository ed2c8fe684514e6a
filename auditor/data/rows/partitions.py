"""Leaving out whole files of a Parquet folder, by their folders' names or their statistics."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Bools, Ints
from auditor.config.data import Data
from auditor.data.readers.base import Batch, reading
from auditor.data.readers.dataframe import Frame
from auditor.data.readers.parquet import Parquet, ParquetPart
from auditor.data.rows.view import View
from auditor.data.rows.where import Choice, LeftOut, RowFilter
from auditor.data.typing.cells import is_temporal, tidy
from auditor.data.typing.dates import stored_days
from auditor.errors import InputError
from auditor.labels import FEWEST_PEOPLE_NAMED, find_label
from auditor.schema.notes import Note


class Pruning:
    """Of a file that is left out, only the footer is read, for its number of rows."""

    def __init__(self, whole: Parquet, rules: Sequence[RowFilter], settings: Data) -> None:
        self.whole, self._settings = whole, settings
        self.sizes = np.array([_rows_in(part) for part in whole.parts])
        """-1 for a file that cannot be opened."""
        self.kept = np.ones(len(whole.parts), bool)
        self.left_out: list[LeftOut] = []
        self.remaining: list[RowFilter] = []
        """The rules that still have to see the rows."""
        parts = whole.parts
        in_folders = [n for n in parts[0].from_folders if all(n in p.from_folders for p in parts)]
        for rule in rules:
            if (at := find_label(tidy(rule.column), in_folders)) is None:
                self.remaining.append(rule)
            else:
                self._by_folders(replace(rule, column=in_folders[at]))
        for rule in self.remaining:
            if rule.kind and not rule.condition.blank:
                files = zip(parts, self.kept, strict=True)
                outside = np.array([kept and _lies_outside(part, rule) for part, kept in files])
                if outside.any():
                    self._keep(rule, ~outside)

    def files(self, chosen: Bools) -> Parquet | None:
        parts = [part for part, wanted in zip(self.whole.parts, chosen, strict=True) if wanted]
        return self.whole.only(parts) if parts else None

    def _by_folders(self, rule: RowFilter) -> None:
        # A folder's name is nobody's own, so it is repeated often enough to be offered as a choice.
        names = [part.from_folders[rule.column] for part in self.whole.parts]
        folders = Frame(pd.DataFrame({rule.column: names * FEWEST_PEOPLE_NAMED}))
        folders.name = self.whole.name
        choice = Choice(folders, [rule], self._settings)
        undated = np.array([rule.reason == "period" and not name for name in names])
        self._keep(choice.left_out[0].rule, choice.kept[: len(names)], undated)

    def _keep(self, rule: RowFilter, passes: Bools, undated: Bools | np.bool = np.False_) -> None:
        leaving = self.sizes.clip(0) * (self.kept & ~passes)
        rows = int(leaving.sum())
        self.left_out.append(LeftOut(rule, rows, rows, int((leaving * undated).sum())))
        self.kept &= passes


class SomeFiles(View):
    """Its rows are still numbered as in the whole folder."""

    def __init__(self, inner: Parquet, pruning: Pruning) -> None:
        super().__init__(inner)
        self._whole, self._kept, sizes = pruning.whole, pruning.kept, pruning.sizes.clip(0)
        self._ends, self._kept_ends = np.cumsum(sizes), np.cumsum(sizes * self._kept)
        if unopened := int((pruning.sizes[~self._kept] < 0).sum()):
            self.own_notes.append(Note("files_not_counted", count=unopened))

    def needed_batches(
        self, names: Sequence[str], most_rows: int, needed: Bools
    ) -> Iterator[Batch]:
        return self.inner.needed_batches(names, most_rows, needed)

    def locate(self, row: int) -> str:
        return self._whole.locate(int(self.file_rows(np.array([row]))[0]))

    def file_rows(self, rows: Ints) -> Ints:
        file = np.searchsorted(self._kept_ends, rows, "right")
        return rows + self._ends[file] - self._kept_ends[file]

    def position(self, file_row: int) -> int | None:
        file = np.searchsorted(self._ends, file_row, "right")
        return (
            file_row - int(self._ends[file] - self._kept_ends[file]) if self._kept[file] else None
        )


def _rows_in(part: ParquetPart) -> int:
    with suppress(InputError), reading(part.name):
        return int(part.open().metadata.num_rows)
    return -1


def _lies_outside(part: ParquetPart, rule: RowFilter) -> bool:
    """Whether each row group's least and greatest value lie on one side of the rule's range."""
    with reading(part.name):
        parquet = part.open()
    paths = [tidy(parquet.schema.column(at).path) for at in range(len(parquet.schema))]
    at = find_label(tidy(rule.column), paths)
    field = next(
        (f for f in parquet.schema_arrow if at is not None and tidy(f.name) == paths[at]), None
    )
    if field is None:
        return False
    is_number = pa.types.is_integer(field.type) or field.type == pa.float64()
    if not (is_temporal(field.type) if rule.kind == "date" else is_number):
        return False
    for group in range(parquet.num_row_groups):
        known = parquet.metadata.row_group(group).column(at).statistics
        if known is None or not known.has_min_max:
            return False
        if rule.reason == "period" and known.null_count:
            return False
        ends = pa.array([known.min, known.max], field.type)
        values = stored_days(ends) if rule.kind == "date" else ends.to_numpy().astype(float)
        if not any(side.all() for side in rule.sides(values)):
            return False
    return True
