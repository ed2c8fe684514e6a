"""One wanted column, seen batch by batch and then typed as a whole."""

from collections import Counter
from collections.abc import Collection
from typing import Literal, NoReturn

import numpy as np
import pyarrow as pa

from auditor.config.data import Data
from auditor.data.dataset import ColumnRequest
from auditor.data.readers.base import MOST_LABELS, Source, quoted
from auditor.data.typing.cells import (
    UNDECODABLE,
    UNDECODABLE_FIX,
    Example,
    count_each,
    distinct,
    is_temporal,
    spelled,
    split,
)
from auditor.data.typing.dates import DateInference, Dates, Order
from auditor.data.typing.identifiers import are_serial_numbers
from auditor.data.typing.labels import Levels, settle_levels
from auditor.data.typing.numbers import (
    MOST_CODES,
    OTHER_MARK,
    NumberInference,
    Numbers,
    is_money,
    matches,
)
from auditor.data.vocabulary import is_non_answer
from auditor.errors import InputError
from auditor.labels import label_key
from auditor.schema.notes import Note

NEARLY_ALL = 0.9
FEWEST_NUMBERS_AROUND_A_WORD = 3

Kind = Literal["number", "label", "date"]


class ColumnInference:
    """`tolerant`: a word among numbers or dates is missing, where it would be refused."""

    def __init__(
        self, wanted: ColumnRequest, source: Source, settings: Data, *, tolerant: bool = False
    ) -> None:
        self.wanted = wanted
        self._source = source
        self._settings = settings
        self._tolerant = tolerant
        self._kind = "number" if wanted.kind == "key" else wanted.kind
        self.missing = settings.missing_in(wanted.name)
        self.numbers = NumberInference(settings.decimal, self.missing)
        self.dates = DateInference(self.missing, asked_for=wanted.kind == "date")
        self.spellings: Counter[str] = Counter()
        self._spellings_complete = True
        self._non_answers = 0

    def add(self, cells: pa.Array, first_row: int) -> pa.Array:
        """Gives the cells back in the form that is cheapest to keep and read again."""
        if self.wanted.is_protected and self._kind != "label":
            cells = self._without_non_answers(cells)
        if self._kind in ("date", "either"):
            only_dates = self.dates.add(cells, first_row)
            if only_dates or self._kind == "date":
                self._spellings_complete = False
                return cells
        if self._kind != "label":
            values = self.numbers.add(cells, first_row)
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
                self.spellings[spelling] += each[position]
                if UNDECODABLE in spelling:
                    self._refuse_bytes(first_row + int((positions == position).argmax()))
        if self._kind == "either" and len(self.spellings) > MOST_LABELS and self.kind() != "label":
            self.spellings.clear()
            self._spellings_complete = False
        if pa.types.is_struct(cells.type):
            return cells  # Its stored numbers must not become text, which a decimal comma changes.
        codes = pa.array(positions.astype(np.int32), mask=positions < 0)
        return pa.DictionaryArray.from_arrays(codes, pa.array(spellings, pa.large_string()))

    def _without_non_answers(self, cells: pa.Array) -> pa.Array:
        if is_temporal(cells.type) or (text := split(cells)[1]) is None:
            return cells
        spellings, positions = distinct(text)
        words = np.flatnonzero(matches(spellings, r"^\D+$"))
        listed = {label_key(marker) for marker in self.missing}
        found = [
            at
            for at, word in zip(words, spellings.take(words).to_pylist(), strict=True)
            if is_non_answer(word) and label_key(word) not in listed
        ]
        unanswered = np.isin(positions, found)
        self._non_answers += int(unanswered.sum())
        return cells.take(pa.array(np.arange(len(cells)), mask=unanswered)) if found else cells

    def check(self) -> None:
        """Refuses what is already certain, without waiting for the rest of the rows."""
        if self._kind == "number" and "word" in self.numbers.first:
            self._refuse_word(self.numbers.first["word"], "number")
        if self._kind == "date" and "word" in self.dates.first:
            self._refuse_word(self.dates.first["word"], "date")
        if len(self.spellings) > MOST_LABELS:
            raise InputError(
                f"{self._source.name}: column {self.wanted.name!r} has over {MOST_LABELS:,} "
                "different labels, which is the limit. If it is an identifier, leave it out."
            )

    def kind(self) -> Kind:
        if self._kind != "either":
            return self._kind
        dates = self.dates.counts
        if dates["date"] and dates["date"] >= dates["word"]:
            if "word" in self.dates.first and not self._tolerant:
                self._refuse_word(self.dates.first["word"], "date")
            return "date"
        return "label" if self._is_label() else "number"

    def _is_label(self) -> bool:
        seen = self.numbers
        counts = seen.counts
        declared = self._settings.type_of(self.wanted.name)
        # Mainframe exports pad amounts with zeros, which only the config can tell from codes.
        if counts["code"] and not (declared and declared.type in ("number", "fraction")):
            return True
        if self.wanted.is_feature and are_serial_numbers(self.wanted.name, seen.some_values):
            return True
        is_text = declared is not None and declared.type in ("text", "trimmed")
        if is_text and not (counts["adorned"] or OTHER_MARK.keys() & seen.first.keys()):
            return True  # Digits, and nothing that only a quantity has.
        numbers, words = counts["number"], counts["word"] + counts["boolean"]
        if not numbers:
            return bool(words or counts["marker"])
        is_measurement = len(seen.some_values) > MOST_CODES
        if not is_measurement and not all(unit == "%" or is_money(unit) for unit in seen.units):
            return True  # Such as `36 months` and `60 months`.
        if self._other_unit() and self._tolerant:
            return True
        if not words:
            return False
        spoilt = is_measurement and (numbers >= words or len(seen.some_words) <= MOST_CODES)
        if not self._tolerant and (
            spoilt
            or numbers >= NEARLY_ALL * (numbers + words)
            or (words == 1 and numbers >= FEWEST_NUMBERS_AROUND_A_WORD)
        ):
            self._refuse_word(seen.first.get("word") or seen.first["boolean"], "number")
        return not spoilt

    def _other_unit(self) -> Example | None:
        """A cell that disagrees on the unit. Beside `13.5%`, a bare 0.135 could mean either."""
        units = sorted((example, unit) for unit, example in self.numbers.units.items())
        if len(units) > 1:
            return units[1][0]
        if units and not is_money(units[0][1]) and self.numbers.counts["bare"]:
            return units[0][0]
        return None

    def needs_second_look(self) -> bool:
        """Whether it began as numbers, whose spellings were not kept, and proved to be labels."""
        return self.kind() == "label" and not self._spellings_complete

    def proofs(self) -> set[str]:
        """The decimal mark, or the order of day and month, that this column proves."""
        if self.kind() == "date":
            return set(self.dates.proven_orders)
        return set() if self.kind() == "label" else OTHER_MARK.keys() & self.numbers.first.keys()

    def settle(self, in_table: Collection[str]) -> tuple[Numbers | Dates | Levels, list[Note]]:
        """`in_table` has the `proofs` of every column."""
        name = self.wanted.name
        if self.kind() == "label":
            return settle_levels(self.spellings, name, self.missing)
        if self.kind() == "date":
            return self._settle_dates(in_table)
        if other := self._other_unit():
            self._refuse(
                other,
                "is not in the same unit as the column's other numbers. Write them all in one "
                "unit, or list the column under `data.categorical` if it holds labels.",
            )
        counts = self.numbers.counts + Counter(marker=self._non_answers)
        kinds = {
            "marker": "missing_markers",
            "declared": "declared_missing",
            "word": "words_missing",
        }
        notes = [Note(kind, name, counts[cells]) for cells, kind in kinds.items() if counts[cells]]
        mark = self._decimal_mark(OTHER_MARK.keys() & in_table)
        if mark == "," and self.numbers.first.keys() & {",", "unsure ,", "unsure ."}:
            notes.append(Note("decimal_comma", name))
        notes += [Note("unit_read", name, details={"unit": unit}) for unit in self.numbers.units]
        return Numbers(mark, self.missing), notes

    def _settle_dates(self, in_table: Collection[str]) -> tuple[Dates, list[Note]]:
        name, year = self.wanted.name, self.dates.first_year
        order = self._date_order([order for order in ("dmy", "mdy") if order in in_table])
        notes = [Note(f"dates_{order}", name)] if "unsure" in self.dates.first else []
        if year is not None:
            notes.append(Note("short_years", name, details={"first": str(year)}))
        if self._non_answers:
            notes.append(Note("missing_markers", name, self._non_answers))
        if words := self.dates.counts["word"]:
            notes.append(Note("words_missing", name, words))
        return Dates(order, year or 2000, self.missing), notes

    def _date_order(self, in_table: list[Order]) -> Order:
        first, given = self.dates.first, self._settings.date_order
        proven = sorted(self.dates.proven_orders, key=first.__getitem__)
        if len(proven) > 1:
            self._refuse_date(
                first[proven[1]],
                "has day and month the other way round from a date above it. Write the column's "
                "dates in one way.",
            )
        if proven:
            return proven[0]
        if given or len(in_table) == 1:
            return given or in_table[0]
        if "unsure" in first:
            self._refuse_date(
                first["unsure"],
                "could have the day or the month first, and no other date tells. Set "
                "`data.date_order` to dmy (day first) or mdy (month first).",
            )
        return "dmy"

    def _decimal_mark(self, marks_in_table: Collection[str]) -> str:
        first, given = self.numbers.first, self._settings.decimal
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
        unsure = first.get("unsure ,")
        # Money seldom has three decimals, so the habit of the other columns does not settle it.
        if any(map(is_money, self.numbers.units)):
            unsure = None if set(marks_in_table) == {"."} else unsure
            unsure = unsure or (None if set(marks_in_table) == {","} else first.get("unsure ."))
        elif len(marks_in_table) == 1:
            unsure = None
        elif not unsure and (marks_in_table or not self._source.usual_decimal):
            unsure = first.get("unsure .")
        if unsure:
            self._refuse(
                unsure,
                "could have a decimal mark or a thousands separator. "
                'Set `data.decimal` to "." or ",", whichever is the decimal mark.',
            )
        return next(iter(marks_in_table)) if len(marks_in_table) == 1 else "."

    def _refuse_word(self, word: Example, what: Kind) -> NoReturn:
        if UNDECODABLE in word.text:
            self._refuse_bytes(word.row)
        fix = "Correct it, or list it under `data.missing` if it means that there is no value."
        if self._kind == "either":
            fix += " If the column holds labels, list it under `data.categorical`."
        self._refuse(word, f"is not a {what}. {fix}")

    def _refuse_bytes(self, row: int) -> NoReturn:
        raise InputError(f"{self._place(row)}: {UNDECODABLE_FIX}")

    def _refuse_date(self, cell: Example, problem: str) -> NoReturn:
        """It could be a date of birth, so it is not quoted."""
        raise InputError(f"{self._place(cell.row)}: this date {problem}")

    def _refuse(self, cell: Example, problem: str) -> NoReturn:
        raise InputError(f"{self._place(cell.row)}: {quoted(cell.text)} {problem}")

    def _place(self, row: int) -> str:
        return f"{self._source.locate(row)}, column {self.wanted.name!r}"
