"""One wanted column, seen batch by batch and then typed as a whole."""

from collections import Counter
from collections.abc import Collection
from typing import NoReturn

import numpy as np
import pyarrow as pa

from auditor.config.data import Data
from auditor.data.dataset import ColumnRequest
from auditor.data.readers.base import MOST_LABELS, Source, quoted
from auditor.data.typing.cells import UNDECODABLE, UNDECODABLE_FIX, count_each, spelled
from auditor.data.typing.labels import Levels, settle_levels
from auditor.data.typing.numbers import MOST_CODES, OTHER_MARK, Example, NumberInference, Numbers
from auditor.errors import InputError
from auditor.schema.notes import Note

NEARLY_ALL = 0.9
FEWEST_NUMBERS_AROUND_A_WORD = 3


class ColumnInference:
    def __init__(self, wanted: ColumnRequest, source: Source, settings: Data) -> None:
        self.wanted = wanted
        self._source = source
        self._settings = settings
        self._kind = "label" if wanted.kind == "either" and wanted.trained_levels else wanted.kind
        self._numbers = NumberInference(settings.decimal, settings.missing)
        self._spellings: Counter[str] = Counter()
        self._spellings_complete = True

    def add(self, cells: pa.Array, first_row: int) -> pa.Array:
        """Gives the cells back in the form that is cheapest to keep and read again."""
        if self._kind != "label":
            values = self._numbers.add(cells, first_row)
            # An empty stretch says nothing about the column, so it must not force a second look.
            if values is not None and not np.isnan(values).all():
                self._spellings_complete = False
                return pa.array(values)
            if self._kind == "number":
                return cells
        spellings, positions = spelled(cells)
        each = count_each(positions, len(spellings)).tolist()
        for position, spelling in enumerate(spellings):
            if each[position]:
                self._spellings[spelling] += each[position]
                if UNDECODABLE in spelling:
                    self._refuse_bytes(first_row + int((positions == position).argmax()))
        if pa.types.is_struct(cells.type):
            return cells  # Its stored numbers must not become text, which a decimal comma changes.
        codes = pa.array(positions.astype(np.int32), mask=positions < 0)
        return pa.DictionaryArray.from_arrays(codes, pa.array(spellings, pa.large_string()))

    def check(self) -> None:
        """Refuses what is already certain, without waiting for the rest of the rows."""
        if self._kind == "number" and "word" in self._numbers.first:
            self._refuse_word()
        if len(self._spellings) > MOST_LABELS and self.is_label():
            raise InputError(
                f"{self._source.name}: column {self.wanted.name!r} has over {MOST_LABELS:,} "
                "different labels, which is the limit. If it is an identifier, leave it out."
            )

    def is_label(self) -> bool:
        if self._kind != "either":
            return self._kind == "label"
        counts = self._numbers.counts
        if counts["code"]:
            return True
        numbers = counts["number"] + counts["adorned"]
        words = counts["word"] + counts["boolean"] - counts["adorned"]
        if not numbers:
            return bool(words or counts["marker"])
        if not words and not counts["adorned"]:
            return False
        if (
            numbers >= NEARLY_ALL * (numbers + words)
            or (words == 1 and numbers >= FEWEST_NUMBERS_AROUND_A_WORD)
            or (numbers >= words and len(self._numbers.some_values) > MOST_CODES)
        ):
            self._refuse_word()
        return True

    def needs_second_look(self) -> bool:
        """Whether it began as numbers, whose spellings were not kept, and proved to be labels."""
        return self.is_label() and not self._spellings_complete

    def proven_marks(self) -> set[str]:
        return set() if self.is_label() else OTHER_MARK.keys() & self._numbers.first.keys()

    def settle(self, marks_in_table: Collection[str]) -> tuple[Numbers | Levels, list[Note]]:
        missing = self._settings.missing
        if self.is_label():
            return settle_levels(self._spellings, self.wanted, missing)
        counts = self._numbers.counts
        notes = [
            Note(kind, self.wanted.name, counts[cells])
            for kind, cells in (("missing_markers", "marker"), ("declared_missing", "declared"))
            if counts[cells]
        ]
        mark = self._decimal_mark(marks_in_table)
        if mark == "," and self._numbers.first.keys() & {",", "unsure ,", "unsure ."}:
            notes.append(Note("decimal_comma", self.wanted.name))
        return Numbers(mark, missing), notes

    def _decimal_mark(self, marks_in_table: Collection[str]) -> str:
        first, given = self._numbers.first, self._settings.decimal
        proofs = sorted((first[mark], mark) for mark in OTHER_MARK if mark in first)
        if given:
            if against := first.get(OTHER_MARK[given]):
                self._refuse(against, f'does not fit `data.decimal: "{given}"`. Correct either.')
            return given
        if len(proofs) > 1:
            self._refuse(
                proofs[1][0],
                f"has a different decimal mark from {quoted(proofs[0][0].text)} above it. "
                "Write the column's numbers in one way.",
            )
        if proofs:
            return proofs[0][1]
        if len(marks_in_table) == 1:
            return next(iter(marks_in_table))
        unsure = first.get("unsure ,")
        if not unsure and (marks_in_table or not self._source.usual_decimal):
            unsure = first.get("unsure .")
        if unsure:
            self._refuse(
                unsure,
                "could have a decimal mark or a thousands separator. "
                'Set `data.decimal` to "." or ",", whichever is the decimal mark.',
            )
        return "."

    def _refuse_word(self) -> NoReturn:
        first = self._numbers.first
        word = first.get("word") or first["boolean"]
        if UNDECODABLE in word.text:
            self._refuse_bytes(word.row)
        fix = (
            "Save the column as plain numbers, with no unit and any minus sign in front."
            if word == first.get("adorned")
            else "Correct it, or list it under `data.missing` if it means that there is no value."
        )
        if self._kind == "either":
            fix += " If the column holds labels, list it under `data.categorical`."
        self._refuse(word, f"is not a number. {fix}")

    def _refuse_bytes(self, row: int) -> NoReturn:
        raise InputError(f"{self._place(row)}: {UNDECODABLE_FIX}")

    def _refuse(self, cell: Example, problem: str) -> NoReturn:
        raise InputError(f"{self._place(cell.row)}: {quoted(cell.text)} {problem}")

    def _place(self, row: int) -> str:
        return f"{self._source.locate(row)}, column {self.wanted.name!r}"
