"""Which text is a number, and which number it is."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Bools, Floats
from auditor.data.typing.cells import Example, count_each, distinct, split
from auditor.data.typing.gaps import gap
from auditor.labels import label_key

# "-" and "None" are not here: people also write them for zero.
NO_NUMBER = ("?", ".", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "\\n")
OTHER_MARK = {".": ",", ",": "."}
MOST_CODES = 20

_BOOLEANS = ("false", "true")
_GLANCE = 200
_THOUSANDS = " \u00a0\u202f\u2009'’"


def _digits(mark: str) -> str:
    grouped = "|".join(
        rf"[1-9]\d{{0,2}}(?:[{separator}]\d{{3}})+" for separator in (OTHER_MARK[mark], _THOUSANDS)
    )
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    return rf"(?:(?:\d+|{grouped}{lakhs})(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"


_NUMBER = {mark: rf"^[+-]?(?:{_digits(mark)}|inf|infinity)$" for mark in OTHER_MARK}
_EITHER_WAY = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_LEADING_ZERO = r"^0\d+$"
_SPACE = r"[\s\x{a0}\x{202f}]"
_CURRENCY = (
    r"(?:us|[acr]|nz|hk)?\p{Sc}|usd|eur|gbp|chf|jpy|cad|aud|nzd|inr|cny|sek|nok|dkk|pln|czk|brl|mxn"
    r"|zar|sgd|hkd"
)
_AMOUNT = (
    rf"^(?P<open>\(?)(?P<sign>[+-]?)(?P<before>{_CURRENCY})?{_SPACE}*(?P<inner>[-(]?)"
    rf"(?P<digits>[\d.,](?:[\d.,{_THOUSANDS}]*\d)?)(?P<shut>\)?)"
    rf"(?:{_SPACE}*(?P<after>{_CURRENCY}|%)"
    rf"|(?P<word>{_SPACE}+[\pL/²][\pL/².]*|/\pL+|k|m|bn|x|yrs?|[kcm][gm]))?"
    r"(?P<close>[-)]?)$"
)
# Where these are written, nobody writes a decimal comma before three digits.
_COMMA_GROUPS_THOUSANDS = ("$", "us$", "usd", "£", "gbp", "¥", "jpy", "₹", "inr")
_ANY_NUMBER = re.compile("|".join(_NUMBER.values()), re.IGNORECASE)


def is_number(text: str) -> bool:
    return bool(_ANY_NUMBER.match(text))


def matches(text: pa.Array, pattern: str) -> Bools:
    return _flags(pc.match_substring_regex(text, pattern))


def among(text: pa.Array, choices: Sequence[str]) -> Bools:
    return _flags(pc.is_in(text, pa.array(choices, text.type)))


def _flags(answers: pa.Array) -> Bools:
    return answers.fill_null(False).to_numpy(zero_copy_only=False)


def _floats(numbers: pa.Array) -> Floats:
    return numbers.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def folded(text: pa.Array) -> pa.Array:
    trimmed = pc.utf8_lower(pc.utf8_trim_whitespace(text.fill_null("")))
    return pc.replace_substring(trimmed, "−", "-")


def _declared_missing(lowered: pa.Array, missing: Sequence[str]) -> Bools:
    markers = [marker.strip().lower() for marker in missing]
    return among(lowered, [*markers, *map(str, missing_codes(missing))])


def missing_codes(missing: Sequence[str]) -> list[float]:
    return [float(key) for key in map(label_key, missing) if re.fullmatch(r"-?\d+(\.\d+)?", key)]


def _without_codes(values: Floats, missing: Sequence[str]) -> Floats:
    """A code such as -999 is missing however it is stored or written. Each is a gap of its own."""
    for kind, code in enumerate(missing_codes(missing), 1):
        values = np.where(values == code, gap(kind), values)
    return values


def _without_units(lowered: pa.Array) -> tuple[pa.Array, pa.Array]:
    """`($5)` as `-5` and `$`. Other text stays as it is, with no unit."""
    parts = pc.extract_regex(lowered, _AMOUNT)
    part = {field.name: pc.struct_field(parts, field.name) for field in parts.type}

    def joined(*names: str) -> pa.Array:
        return pc.binary_join_element_wise(*(part[n] for n in names), pa.scalar("", lowered.type))

    signs = joined("open", "sign", "inner", "shut", "close")
    part["minus"] = pc.if_else(among(signs, ["-", "()"]), "-", "").cast(lowered.type)
    is_amount = among(signs, ["", "+", "-", "()"])
    units = pc.utf8_trim_whitespace(joined("before", "after", "word"))
    return pc.if_else(is_amount, joined("minus", "digits"), lowered), units.fill_null("")


def is_money(unit: str) -> bool:
    return bool(matches(pa.array([unit]), f"^(?:{_CURRENCY})$")[0])


@dataclass(frozen=True)
class Numbers:
    """Turns a surveyed column's cells into floats."""

    decimal: str
    missing: tuple[str, ...]

    def __call__(self, cells: pa.Array) -> Floats:
        numbers, text = split(cells)
        values = self._parse(text) if numbers is None else _floats(numbers)
        if numbers is not None and text is not None:
            values = np.where(_flags(numbers.is_null()), self._parse(text), values)
        return _without_codes(values, self.missing)

    def _parse(self, text: pa.Array) -> Floats:
        spellings, positions = distinct(text)
        lowered = folded(spellings)
        plain, readable = lowered, matches(lowered, _NUMBER[self.decimal])
        if not readable.all():
            plain, _ = _without_units(lowered)
            readable = matches(plain, _NUMBER[self.decimal])
        bare = pc.replace_substring_regex(plain, f"[{OTHER_MARK[self.decimal]}{_THOUSANDS}]", "")
        values = _floats(pc.if_else(readable, pc.replace_substring(bare, ",", "."), None))
        declared = _declared_missing(lowered, self.missing)
        declared &= ~np.isin(values, missing_codes(self.missing))
        conditions = [declared, *(among(lowered, [truth]) for truth in _BOOLEANS)]
        values = np.select(conditions, [np.nan, 0.0, 1.0], values)
        return np.append(values, np.nan)[positions]


class NumberInference:
    """Counts each kind of cell in a column, and keeps the first example of each kind.

    The kinds: `number`; `.` and `,` for numbers that prove their decimal mark; `unsure .` and
    `unsure ,` for 1.234 and 1,234; `code` for 007; `word`; `boolean`; `marker` for n/a;
    `declared` for the config's own missing values. Among numbers, `adorned` for $5, 5% or (5),
    and `bare` for one with no unit that is not zero.
    """

    def __init__(self, decimal: str | None, missing: tuple[str, ...]) -> None:
        self._decimal = decimal
        self._missing = missing
        self._gaps = ["", *missing, *NO_NUMBER, *(marker.upper() for marker in NO_NUMBER), "NaN"]
        self.counts: Counter[str] = Counter()
        self.first: dict[str, Example] = {}
        self.units: dict[str, Example] = {}
        self.some_words: set[str] = set()
        self.some_values: set[object] = set()
        """Enough different numbers to tell a measurement from a set of codes."""

    def add(self, cells: pa.Array, first_row: int) -> Floats | None:
        """Gives the cells' values if they are all numbers and can be read in only one way."""
        numbers, text = split(cells)
        if numbers is not None:
            values = self._count_values(_floats(numbers))
            if text is None:
                return values
        elif (plain := self._read_plain(text, first_row)) is not None:
            return self._count_values(plain)
        found = self._classify(text, first_row)
        marks = [mark for mark in OTHER_MARK if mark in found]
        unsure = not marks and not self._decimal and found & {"unsure .", "unsure ,"}
        if unsure or len(marks) > 1 or found & {"word", "code", "boolean", "adorned"}:
            return None
        return Numbers(marks[0] if marks else self._decimal or ".", self._missing)(cells)

    def _count_values(self, stored: Floats) -> Floats:
        values = _without_codes(stored, self._missing)
        present = ~np.isnan(values)
        numbers = int(np.count_nonzero(present))
        self.counts["number"] += numbers
        self.counts["bare"] += numbers - int(np.count_nonzero(values == 0))
        if values is not stored:
            self.counts["declared"] += int((~np.isnan(stored) & ~present).sum())
        # A measurement shows itself in its first rows, which spares hashing all the rest.
        for rows in (slice(_GLANCE), slice(None)):
            if len(self.some_values) <= MOST_CODES:
                different = pd.unique(values[rows][present[rows]])
                self.some_values.update(different[: MOST_CODES + 1].tolist())
        return values

    def _read_plain(self, text: pa.Array, first_row: int) -> Floats | None:
        """A short cut for the usual case: bare numbers and gaps, whose top proves the mark.

        It is some forty times quicker than matching every cell against the patterns.
        """
        if pa.types.is_dictionary(text.type):
            return None
        if "." in self.first and not self._missing:
            # The mark is known, so a batch of nothing but numbers needs no closer look.
            with suppress(pa.ArrowInvalid):
                values = _floats(text)
                whole = text.filter(values == np.rint(values))
                if not (np.isnan(values).any() or _has_leading_zero(whole)):
                    return values
        glance = pc.ascii_trim_whitespace(text[:_GLANCE].fill_null(""))
        mark = "," if _holds(glance, ",") else "."
        gaps, numbers = among(glance, self._gaps), matches(glance, _NUMBER[mark])
        if not (gaps | numbers).all():
            return None
        proofs = numbers & ~gaps & matches(glance, f"[{mark}]") & ~matches(glance, _EITHER_WAY)

        text = pc.ascii_trim_whitespace(text)
        gaps = among(text, self._gaps)
        filled = pc.if_else(gaps, None, text) if gaps.any() else text
        proven = mark if proofs.any() else None
        if (proven != "." and _holds(filled, ".")) or _has_leading_zero(filled):
            return None
        try:
            values = _floats(pc.replace_substring(filled, ",", ".") if proven == "," else filled)
        except pa.ArrowInvalid:
            return None
        if proven:
            row = int(proofs.argmax())
            self.first.setdefault(proven, Example(first_row + row, glance[row].as_py()))
        if gaps.any():
            self._classify(text.filter(gaps), first_row)
        return values

    def _classify(self, text: pa.Array, first_row: int) -> set[str]:
        spellings, positions = distinct(text)
        lowered = folded(spellings)
        declared = _declared_missing(lowered, self._missing)
        filled = ~declared & ~among(lowered, [""])
        plain, units = _without_units(lowered)
        point, comma = (filled & matches(plain, _NUMBER[mark]) for mark in ".,")
        comma &= ~(among(units, _COMMA_GROUPS_THOUSANDS) & matches(plain, r"^-?[1-9]\d*,\d{3}$"))
        number, has_unit = point | comma, ~among(units, [""])
        marker = filled & among(lowered, NO_NUMBER)
        boolean = filled & among(lowered, _BOOLEANS)
        word = filled & ~(point | comma | marker | boolean)
        kinds = {
            "number": number,
            ".": point & ~comma,
            ",": comma & ~point,
            "unsure .": point & comma & _flags(pc.match_substring(plain, ".")),
            "unsure ,": point & comma & _flags(pc.match_substring(plain, ",")),
            "code": number & matches(lowered, _LEADING_ZERO),
            "word": word,
            "adorned": number & (has_unit | matches(lowered, r"[)-]$")),
            "bare": number & ~has_unit & matches(plain, "[1-9]"),
            "boolean": boolean,
            "marker": marker,
            "declared": declared,
        }
        each = count_each(positions, len(spellings))
        found = {kind for kind, chosen in kinds.items() if each[chosen].any()}

        def first(chosen: Bools) -> Example:
            row = int(np.append(chosen, False)[positions].argmax())
            return Example(first_row + row, text[row].as_py().strip())

        for kind in found:
            self.counts[kind] += int(each[kinds[kind]].sum())
            self.first.setdefault(kind, first(kinds[kind]))
        for unit in units.filter(number & has_unit & (each > 0)).unique()[:2].to_pylist():
            self.units.setdefault(unit, first(number & among(units, [unit])))
        self.some_words.update(lowered.filter(word & (each > 0))[: MOST_CODES + 1].to_pylist())
        numbers = lowered.filter(kinds["number"] & (each > 0))[: MOST_CODES + 1].to_pylist()
        self.some_values.update(float(n) if n.lstrip("+").isdecimal() else n for n in numbers)
        return found


def _holds(text: pa.Array, character: str) -> bool:
    return bool(pc.any(pc.match_substring(text, character)).as_py())


def _has_leading_zero(text: pa.Array) -> bool:
    # 00 to 09 sort together, and comparing is much faster than matching a pattern.
    return bool(pc.any(pc.and_(pc.greater_equal(text, "00"), pc.less(text, "0:"))).as_py())
