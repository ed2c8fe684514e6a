"""Rows that are not people: totals, footnotes and repeated headers."""

import re
from collections.abc import Mapping
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Floats, Ints
from auditor.data.readers.base import Batch, Source, quoted
from auditor.data.typing.cells import cell_text, distinct, spelled, split
from auditor.data.typing.numbers import NO_NUMBER, is_number
from auditor.errors import InputError
from auditor.labels import label_key

_TOTAL = (
    r"(?i)^\s*(?:(?:\S.* |sub-?)?total(?:s|e|es)?|total\b.*|totaal|sum|summe|suma|gesamt\S*"
    r"|insgesamt|average|mean|all|overall|итого|合计|合計)[\s:]*$"
)
_ROWS_EXAMINED = 20
_FEWEST_TERMS = 3
_RARE = 0.02


class StrayRows:
    """Watches the batches go by. `columns` are as inference keeps them: floats where it can."""

    def __init__(self, source: Source, count_column: str | None) -> None:
        self._source = source
        self._count_column = label_key(count_column) if count_column else None
        self._sums: dict[str, Floats] = {}
        self._last: tuple[Batch, Mapping[str, pa.Array]] | None = None
        self._rows = 0

    def add(self, batch: Batch, columns: Mapping[str, pa.Array]) -> None:
        numbers = {n: c.to_numpy() for n, c in columns.items() if _is_plain_floats(c)}
        worded = {name: cells for name, cells in columns.items() if name not in numbers}
        if len(columns) > 1 and not numbers:
            self._check_header(columns)
        totals = {name: _rows_matching(cells, _TOTAL) for name, cells in worded.items()}
        self._check_margins(totals, numbers)
        for name, rows in totals.items():
            self._check_totals(rows, columns[name], columns)
        if batch.margin is not None:
            self._check_totals(_rows_matching(batch.margin, _TOTAL), batch.margin, columns)
        with np.errstate(invalid="ignore", over="ignore"):
            for name, values in numbers.items():
                terms = (values != 0) & ~np.isnan(values)
                tally = np.array([values.sum(where=terms), terms.sum()])
                self._sums[name] = self._sums.get(name, 0) + tally
        self._last = batch, columns
        self._rows += batch.rows

    def finish(self) -> None:
        """The last row needs no word for "total" to be one: its numbers give it away."""
        if self._last is None:
            return
        batch, columns = self._last
        last = {name: cell_text(cells, batch.rows - 1) for name, cells in columns.items()}
        sums = [
            name
            for name, (total, terms) in self._sums.items()
            if _is_plain_floats(columns[name])
            and last[name]
            and terms > _FEWEST_TERMS
            and 0 < abs(total) < np.inf
            and np.isclose(float(last[name]), total / 2, rtol=1e-6, atol=0)
        ]
        unlabelled = any(not last[name] for name in columns if name not in self._sums)
        if sums and (unlabelled or len(sums) == len(self._sums) > 1):
            self._refuse(-1, f"a totals row: column {sums[0]!r} holds the sum of the rows above")
        remark = "" if batch.margin is None else cell_text(batch.margin, batch.rows - 1)
        if len(remark.split()) > 1 and len(last) > 2 and set(last.values()) <= {"", remark}:
            self._refuse(-1, f"a footnote: it holds only {quoted(remark)}")

    def _check_header(self, columns: Mapping[str, pa.Array]) -> None:
        rows = None
        for name, cells in columns.items():
            same = _rows_matching(cells, rf"(?i)^[\s\x{{feff}}]*{re.escape(name)}\s*$")
            rows = same if rows is None else np.intersect1d(rows, same)
            if not len(rows):
                return
        # Flags such as hired = "hired" repeat their column's name too, but in many rows.
        if rows is not None and len(rows) <= max(1, _RARE * len(cells)):
            self._refuse(rows[0], "the header again")

    def _check_totals(self, rows: Ints, cells: pa.Array, columns: Mapping[str, pa.Array]) -> None:
        """Words like "Total" can be labels, so their rows must also be unlike the others."""
        if not len(rows):
            return
        blank = set(columns)
        for row in rows[:_ROWS_EXAMINED].tolist():
            texts = {name: cell_text(column, row) for name, column in columns.items()}
            if any(map(_is_a_label, texts.values())):
                return
            blank -= {name for name, text in texts.items() if text}
        words = {cell_text(cells, row) for row in rows[:_ROWS_EXAMINED].tolist()}
        at_the_end = rows[0] == len(cells) - len(words)
        blank_only_there = any(_count_blanks(columns[name]) == len(rows) for name in blank)
        if at_the_end or blank_only_there or (blank and len(rows) == 1):
            word = cell_text(cells, int(rows[0]))
            self._refuse(rows[0], f"a totals row: it says {quoted(word)}")

    def _check_margins(self, totals: Mapping[str, Ints], numbers: Mapping[str, Floats]) -> None:
        """In a table of counts, a "Total" level that holds as many people as all the others."""
        for counts in (v for name, v in numbers.items() if label_key(name) == self._count_column):
            for name, rows in totals.items():
                if 0 < 2 * np.nansum(counts[rows]) == np.nansum(counts):
                    self._refuse(rows[0], f"a totals row: it counts all of column {name!r} again")

    def _refuse(self, row_in_batch: int, what: str) -> NoReturn:
        place = self._source.locate(self._rows + int(row_in_batch))
        raise InputError(f"{place} looks like {what}. Delete the row, and any others like it.")


def _is_plain_floats(cells: pa.Array) -> bool:
    return cells.type == pa.float64() and not cells.null_count


def _count_blanks(cells: pa.Array) -> int:
    labels, positions = spelled(cells)
    return int(np.array([not label.strip() for label in (*labels, "")])[positions].sum())


def _is_a_label(text: str) -> bool:
    filler = text.lower() in ("", "-", *NO_NUMBER)
    return not (filler or is_number(text) or re.match(_TOTAL, text))


def _rows_matching(cells: pa.Array, pattern: str) -> Ints:
    _, text = split(cells)
    if text is None:
        return np.empty(0, np.int64)
    if pa.types.is_dictionary(text.type):
        spellings, positions = distinct(text)
        return np.flatnonzero(np.isin(positions, _rows_matching(spellings, pattern)))
    return pc.indices_nonzero(pc.match_substring_regex(text, pattern)).cast(pa.int64()).to_numpy()
