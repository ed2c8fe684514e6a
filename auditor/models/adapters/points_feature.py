"""One feature of a points table: which bin each cell falls in, and when that is in doubt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.data.readers.base import quoted
from auditor.data.vocabulary import SEX, YES_OR_NO, is_not_recorded, plain_words
from auditor.errors import InputError
from auditor.labels import as_label, label_key
from auditor.models.adapters.points_bins import PointsBin, number_in
from auditor.models.columns import Column

_LIKE_A_RANGE = re.compile(
    r"(?i)(?:[<>≤≥]|under|over|above|below|than)\D*\d"
    r"|\d\D{0,3}(?:[-–]|to )\D?\d|\d\D?\+|\d.* (?:or|and) [a-z]"
)
_LIKE_A_RUN = re.compile(r"(?i)([a-z]\d?) ?(?:[-–]|\.\.| to ) ?([a-z]\d?)")
_DOTTED = re.compile(r"(?<!\d)[1-9]\d{0,2}\.\d{3}(?!\d)")
_MOST_CELLS_COMPARED = 1_000
_UNMATCHED, _OVERLAP = -1, -2


@dataclass(frozen=True)
class Characteristic:
    name: str
    bins: Sequence[PointsBin]
    where: str

    def column(self) -> Column:
        """Ranges suit numbers and banded text alike, so the cells decide. Levels are text."""
        if any(one.ranges for one in self.bins):
            return Column(self.name, "either")
        levels = [
            level for one in self.bins for level in one.levels if level != one.text or not one.takes
        ]
        if all(np.isfinite(number_in(x)) and not re.match(r"0\d", x) for x in levels):
            return Column(self.name, "either")
        return Column(self.name, "label", tuple(dict.fromkeys(levels)))

    def points(self, cells: pd.Series) -> Floats:
        codes, values = pd.factorize(cells)
        named = self._bins_of(values)
        found = np.where(named == _UNMATCHED, self._taking("other"), named)
        blank = self._taking("missing")
        found = np.append(found, blank if blank >= 0 else self._taking("other"))[codes]
        if (found == _OVERLAP).any():
            self._refuse("fall in two of its bins. Say which ends are included, as in [25, 35).")
        if (found[codes < 0] < 0).any():
            self._refuse("are blank. Add a row whose bin is `missing`.")
        if (found < 0).any():
            self._check_unused(values, named)
            self._refuse("fall in none of its bins. Add their bins, or a row whose bin is `other`.")
        return np.array([one.points for one in self.bins])[found]

    def _bins_of(self, values: Any) -> Ints:
        if values.dtype.kind in "fiu":
            return self._of_numbers(np.asarray(values, np.float64))
        return self._of_texts([as_label(value) for value in values])

    def check_reading(self, cells: pd.Series) -> None:
        values = pd.factorize(cells)[1]
        found = self._bins_of(values)
        self._check_unused(values, found)
        self._check_blanks(cells, found)
        self._check_thousands(cells)
        self._check_special(cells)

    def _check_unused(self, values: Any, found: Ints) -> None:
        """A bin that takes nobody may be meant for cells that would pass unseen into `other`."""
        left = [as_label(value) for value in values[found == _UNMATCHED][:_MOST_CELLS_COMPARED]]
        has_numbers = any(np.isfinite(number_in(cell)) for cell in left)
        for at, one in enumerate(self.bins):
            if at in found or one.takes or one.ranges:
                continue
            if has_numbers and _LIKE_A_RANGE.search(one.text):
                self._refuse(
                    f"are numbers, and its bin {quoted(one.text)} is no range that auditor reads. "
                    "Write it in the column's own units, as in [25, 35) or <0.3."
                )
            if (ends := _LIKE_A_RUN.fullmatch(one.text)) and any(
                label_key(ends[1]) <= label_key(cell) <= label_key(ends[2]) for cell in left
            ):
                self._refuse(
                    f"may be meant for its bin {quoted(one.text)}, which is read as one level and "
                    "takes nobody. List that bin's levels, as in A, B, C."
                )
            for level, cell in product(one.levels, left):
                if _are_alike(level, cell):
                    self._refuse(
                        f"are {quoted(cell)}, which no bin has, and none are {quoted(level)}. "
                        "Spell the bin as the cells do, or give them a bin of their own."
                    )

    def _check_blanks(self, cells: pd.Series, found: Ints) -> None:
        """A bin such as `N/A` that takes nobody may be meant for the blanks that `other` gets."""
        if self._taking("missing") >= 0 or not cells.isna().any():
            return
        for at, one in enumerate(self.bins):
            if at not in found and any(map(_may_mean_blank, one.levels)):
                self._refuse(
                    f"are blank, and none are {quoted(one.text)}. If that bin is for them, call it "
                    "`missing`; if not, add a row whose bin is `missing`."
                )

    def _check_thousands(self, cells: pd.Series) -> None:
        """`50.000` is read as fifty, which is far too low if it stands for fifty thousand."""
        dotted = [one for one in self.bins if one.ranges and _DOTTED.search(one.text)]
        if dotted and pd.to_numeric(cells, errors="coerce").median() > 10 * max(self._edges()):
            self._refuse(
                f"lie far above its bin {quoted(dotted[0].text)}, whose point is read as a decimal "
                "point. Write its numbers with no mark between thousands."
            )

    def _edges(self) -> list[float]:
        ends = (end for one in self.bins for span in one.ranges for end in (span.low, span.high))
        return [end for end in ends if np.isfinite(end)]

    def _refuse(self, problem: str) -> NoReturn:
        raise InputError(f"{self.where}: in the points table's {self.name!r}, some cells {problem}")

    def _taking(self, word: str) -> int:
        return self._only([i for i, one in enumerate(self.bins) if word in one.takes])

    @staticmethod
    def _only(found: list[int]) -> int:
        return _OVERLAP if len(found) > 1 else found[0] if found else _UNMATCHED

    def _of_numbers(self, values: Floats) -> Ints:
        """A number that is listed by itself, such as a code, goes before any range."""
        listed = np.array([np.isin(values, [*map(number_in, one.levels)]) for one in self.bins])
        within = np.zeros_like(listed)
        for hits, one in zip(within, self.bins, strict=True):
            for span in one.ranges:
                hits |= span.holds(values)
        hits = np.where(listed.any(axis=0), listed, within)
        return np.select(
            [hits.sum(axis=0) > 1, hits.any(axis=0)], [_OVERLAP, hits.argmax(axis=0)], _UNMATCHED
        )

    def _of_texts(self, texts: list[str]) -> Ints:
        """As written, else ignoring case and stray spaces, else as the number that it spells."""
        whole: dict[str, list[int]] = {}
        exact: dict[str, list[int]] = {}
        alike: dict[str, list[int]] = {}
        for i, one in enumerate(self.bins):
            whole.setdefault(one.text, []).append(i)
            for level in one.levels:
                exact.setdefault(level, []).append(i)
            for key in set(map(label_key, one.levels)):
                alike.setdefault(key, []).append(i)
        found = np.array(
            [
                self._only(whole.get(x) or exact.get(x) or alike.get(label_key(x), []))
                for x in texts
            ],
            np.int64,
        )
        rest = np.flatnonzero(found == _UNMATCHED)
        truths = {"true": 1.0, "false": 0.0}
        found[rest] = self._of_numbers(
            np.array([truths.get(texts[i].casefold(), number_in(texts[i])) for i in rest])
        )
        return found

    def _check_special(self, cells: pd.Series) -> None:
        """optbinning prints a `Special` bin without its codes, which would then fall in a range."""
        if self._taking("special") < 0 or not any(one.ranges for one in self.bins):
            return
        shares = pd.to_numeric(cells, errors="coerce").value_counts() / len(cells)
        for value in shares.index[shares >= 0.005]:
            alone = value < 0 and value % 1 == 0 and min(self._edges(), default=0) > 0
            if alone or re.fullmatch(r"-9{2,}\d?|9{3,}\d?", as_label(float(value))):
                self._refuse(
                    f"are {value:.10g}, which may be a code of its `Special` bin. Write the codes "
                    "in place of that word, or delete its row if there are none."
                )


def _may_mean_blank(level: str) -> bool:
    return is_not_recorded(level) or plain_words(level).startswith(("missing", "blank"))


def _are_alike(level: str, cell: str) -> bool:
    """As `Yes` and `true` are, `Owner` and `Own`, and `self-employed` and `SELF_EMPLOYED`."""
    if any(known.meaning(level) == (known.meaning(cell) or "") for known in (YES_OR_NO, SEX)):
        return True
    shorter, longer = sorted(
        (plain_words(text).replace(" ", "") for text in (level, cell)), key=len
    )
    return shorter.isalpha() and len(set(shorter)) > 2 and longer.startswith(shorter)
