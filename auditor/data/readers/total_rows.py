"""Rows that are not people: totals and notes at the end of a file, and a repeated header."""

import re
from collections.abc import Mapping
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Floats, Ints
from auditor.data.readers.base import Batch, Source
from auditor.data.typing.cells import cell_text, distinct, spelled, split
from auditor.data.typing.numbers import NO_NUMBER, is_number
from auditor.errors import InputError
from auditor.labels import label_key

_SUM = (
    r"(?:\S.* |sub-?)?total(?:s|e|es)?|total\b.*|totaal|sum|summe|suma|gesamt\S*|insgesamt"
    r"|all|overall|итого|合计|合計"
)
_TOTAL = rf"(?i)^\s*(?:{_SUM})[\s:]*$"
_SUMMARY = rf"(?i)^\s*(?:{_SUM}|average|mean)[\s:]*$"
_LAST_ROWS = 3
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
        if len(columns) > 1 and not numbers:
            self._check_header(columns)
        if self._source.checks_totals:
            self._check_margins(columns, numbers)
        if self._source.checks_totals and self._source.files:
            with np.errstate(invalid="ignore", over="ignore"):
                for name, values in numbers.items():
                    terms = np.count_nonzero(values) - np.count_nonzero(np.isnan(values))
                    tally = np.array([np.nansum(values), terms])
                    self._sums[name] = self._sums.get(name, 0) + tally
            self._last = batch, columns
        self._rows += batch.rows

    def finish(self) -> None:
        if self._last is None:
            return
        batch, columns = self._last
        for back in range(min(_LAST_ROWS, batch.rows), 0, -1):
            if _says_total(batch, columns, batch.rows - back):
                self._refuse_footer(back, "a totals row")
        # The last row needs no word for "total" to be one: its numbers give it away.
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
            self._refuse_footer(1, f"a totals row: column {sums[0]!r} holds the sum of the others")
        remark = "" if batch.margin is None else cell_text(batch.margin, batch.rows - 1)
        if len(remark.split()) > 1 and len(last) > 1 and set(last.values()) <= {"", remark}:
            # Of two columns, it may be a person without a result, if others share the label.
            _, positions = spelled(batch.margin)
            if len(last) > 2 or np.count_nonzero(positions == positions[-1]) == 1:
                self._refuse_footer(1, "a footnote")

    def _check_header(self, columns: Mapping[str, pa.Array]) -> None:
        rows = None
        for name, cells in columns.items():
            same = _rows_matching(cells, rf"(?i)^[\s\x{{feff}}]*{re.escape(name)}\s*$")
            rows = same if rows is None else np.intersect1d(rows, same)
            if not len(rows):
                return
        # Flags such as hired = "hired" repeat their column's name too, but in many rows.
        if rows is not None and len(rows) <= max(1, _RARE * len(cells)):
            self._refuse(rows[0], "the header again. Delete the row, and any others like it")

    def _check_margins(
        self, columns: Mapping[str, pa.Array], numbers: Mapping[str, Floats]
    ) -> None:
        """In a table of counts, a "Total" level that holds as many people as all the others."""
        for counts in (v for name, v in numbers.items() if label_key(name) == self._count_column):
            for name, cells in columns.items():
                rows = _rows_matching(cells, _TOTAL)
                if 0 < 2 * np.nansum(counts[rows]) == np.nansum(counts):
                    self._refuse(
                        rows[0],
                        f"a totals row: it counts all of column {name!r} again. Leave such rows "
                        "out with `data.where`, or set `data.footer: 0` if they are people",
                    )

    def _refuse_footer(self, back: int, what: str) -> NoReturn:
        self._refuse(
            -back,
            f"{what}. Delete it and any subtotals, or set `data.footer` to the number of rows to "
            "skip at the end, which is 0 if this one is a person",
        )

    def _refuse(self, row_in_batch: int, what: str) -> NoReturn:
        place = self._source.locate(self._rows + int(row_in_batch))
        raise InputError(f"{place} looks like {what}.")


def _says_total(batch: Batch, columns: Mapping[str, pa.Array], row: int) -> bool:
    """Words such as "Average" can be labels: then other rows have them, or this has more labels."""
    worded = [*columns.values(), *([] if batch.margin is None else [batch.margin])]
    summaries = [cells for cells in worded if re.match(_SUMMARY, cell_text(cells, row))]
    if not summaries or any(_is_a_label(cell_text(cells, row)) for cells in columns.values()):
        return False
    labels, positions = spelled(summaries[0])
    alike = positions == positions[row]
    is_rare = not alike[: max(batch.rows - _LAST_ROWS, 1)].any()
    # Subtotals above it share its word, but then none of them is a person either.
    others = (cell_text(c, int(at)) for at in np.flatnonzero(alike)[:20] for c in columns.values())
    lacks_labels = any(
        not cell_text(c, row) and _is_a_label(cell_text(c, 0)) for c in columns.values()
    )
    is_sum = re.match(_TOTAL, labels[positions[row]])
    return is_rare or bool(is_sum and lacks_labels and not any(map(_is_a_label, others)))


def _is_plain_floats(cells: pa.Array) -> bool:
    return cells.type == pa.float64() and not cells.null_count


def _is_a_label(text: str) -> bool:
    filler = text.lower() in ("", "-", *NO_NUMBER)
    return not (filler or is_number(text) or re.match(_SUMMARY, text))


def _rows_matching(cells: pa.Array, pattern: str) -> Ints:
    _, text = split(cells)
    if text is None:
        return np.empty(0, np.int64)
    if pa.types.is_dictionary(text.type):
        spellings, positions = distinct(text)
        return np.flatnonzero(np.isin(positions, _rows_matching(spellings, pattern)))
    return pc.indices_nonzero(pc.match_substring_regex(text, pattern)).cast(pa.int64()).to_numpy()
