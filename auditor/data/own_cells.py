"""Cells as the table spells them, for the commands that are about single people."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from auditor.arrays import Ints
from auditor.data.readers.base import reading
from auditor.data.rows.view import Recorded
from auditor.data.table import WholeTable
from auditor.data.typing.cells import spelled

Texts = NDArray[np.object_]


class OwnCells:
    """Nothing is typed, tidied or withheld: `007` stays `007`. Large tables wait on disk."""

    def __init__(self, table: WholeTable, columns: Iterable[str]) -> None:
        self._source, self._columns = table.source, list(dict.fromkeys(columns))
        with reading(table.name):
            self._recorded = Recorded(table.source, self._columns)
            table.source.check_unchanged()

    def at(self, rows: Ints) -> dict[str, Texts]:
        """By column, for rows in any order. A blank is empty text."""
        cells = {name: np.empty(len(rows), object) for name in self._columns}
        start = 0
        with reading(self._source.name):
            for batch in self._recorded.batches(self._columns):
                own = np.flatnonzero((rows >= start) & (rows < start + batch.rows))
                for name in self._columns if len(own) else ():
                    labels, positions = spelled(batch.columns[name].take(rows[own] - start))
                    cells[name][own] = np.array([*labels, ""], object)[positions]
                start += batch.rows
        return cells

    def row_numbers(self, rows: Ints) -> Ints:
        """The file's own, from 1, whichever rows are left out."""
        return self._source.file_rows(rows) + 1
