"""The ways in which a model might be given a column that was saved as text.

Text does not say whether 10 is `10`, `10.0` or `"10"`, nor whether `None` is a label or a blank.
The first reading is what `pandas.read_csv` makes of the column.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Bools, Floats, Ints
from auditor.config.data import ColumnType
from auditor.data.dataset import ModelInput
from auditor.data.forms import Cast, Form
from auditor.data.typing.dates import Dates, to_datetimes
from auditor.data.typing.labels import match_to_trained
from auditor.data.typing.numbers import missing_codes
from auditor.errors import InputError
from auditor.labels import as_label, label_key

# The default `na_values` of pandas.read_csv.
BLANK_TO_PANDAS = frozenset(
    {"#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN"}
    | {"<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"}
)
_TRUTHS = {"false": False, "true": True}
_FLOAT = np.dtype(np.float64)


class Reading(NamedTuple):
    setting: str
    """What `data.types` would say of the column to ask for it."""
    cells: pd.Series
    """One for each of the column's different cells."""
    divisor: int | None = None
    """Where the cells are the column's numbers, what those were divided by."""

    @property
    def casts(self) -> bool:
        return self.divisor is not None

    def as_cast(self, gaps: Ints) -> Form:
        """Which can also give the numbers in between."""
        divisor = self.divisor or 1
        held = divisor * self.cells.iloc[gaps].to_numpy(np.float64, na_value=np.nan)
        return Cast(self.setting, self.cells.dtype, (*held.tolist(), np.nan), divisor)


def _setting(kind: str, blank: Sequence[str] = ()) -> str:
    if not blank:
        return kind
    listed = ", ".join(f'"{word}"' for word in sorted(set(blank)))
    return f"{{type: {kind}, blank: [{listed}]}}"


def _integer(has_blanks: bool) -> Any:
    return pd.Int64Dtype() if has_blanks else np.dtype(np.int64)


def readings_of_numbers(
    gaps: tuple[float, ...],
    declared: ColumnType | None,
    *,
    is_whole: bool,
    has_blanks: bool,
    is_percent: bool,
) -> tuple[Form, ...]:
    """Of numbers whose spellings were not kept. `gaps` has a blank, then each missing code."""
    if declared:
        blank = missing_codes(declared.blank)
        has_blanks |= any(code in blank for code in gaps)
        gaps = tuple(np.nan if code in blank else code for code in gaps)
    casts = {
        "integer": Cast("integer", _integer(has_blanks), gaps),
        "number": Cast("number", _FLOAT, gaps),
        "fraction": Cast("fraction", _FLOAT, gaps, 100),
    }
    if declared:
        return (casts[declared.type],)
    kinds = ["number"]
    if is_whole:
        kinds.insert(int(has_blanks), "integer")
    forms: list[Form] = [casts[kind] for kind in kinds + ["fraction"] * is_percent]
    if codes := [as_label(code) for code in gaps[1:]]:
        forms.append(Cast(_setting("number", codes), _FLOAT, (np.nan,) * len(gaps)))
    return tuple(forms)


@dataclass(frozen=True)
class TextColumn:
    """Each of a column's different cells, once."""

    words: pd.Series
    is_listed: Bools
    """Under `data.missing`."""
    parsed: Floats | None
    """Its number or day, unless the column holds labels."""
    is_date: bool
    is_percent: bool

    def as_declared(self, declared: ColumnType, where: str) -> Reading:
        keys = {label_key(word) for word in declared.blank}
        blank = self._where(lambda word: label_key(word) in keys)
        if declared.type not in ("text", "trimmed"):
            blank = blank | self._blank_to_pandas
        if found := self._read(declared.type, blank):
            return found
        raise InputError(f"{where}: not every cell is {declared.type}, as `data.types` says.")

    def readings(self, *first: Reading) -> list[Reading]:
        usual = self._blank_to_pandas
        filled = self.words[~usual].dropna()
        kinds = ["integer", "number"] if len(filled) == len(self.words) else ["number", "integer"]
        if pd.to_numeric(filled, errors="coerce").notna().all():
            kinds.append("text")
        else:
            # A space after each comma is the file's layout more often than its content.
            is_padded = all(word.startswith(" ") for word in filled)
            kinds = ["boolean", *["trimmed"] * is_padded, "text", *kinds]
        kinds += ["fraction"] * self.is_percent + ["date"] * self.is_date
        tried = [(kind, usual) for kind in kinds]
        tried += [(kind, np.zeros_like(usual)) for kind in kinds if kind in ("text", "trimmed")]
        tried += [(kind, usual | self.is_listed) for kind in kinds if self.is_listed.any()]
        kept = list(first)
        for reading in filter(None, (self._read(kind, blank) for kind, blank in tried)):
            if not any(reading.cells.equals(other.cells) for other in kept):
                kept.append(reading)
        return kept

    def _where(self, test: Callable[[str], bool]) -> Bools:
        return np.array([isinstance(word, str) and test(word) for word in self.words], bool)

    @cached_property
    def _blank_to_pandas(self) -> Bools:
        return self._where(lambda word: word.lstrip(" ") in BLANK_TO_PANDAS)

    def _read(self, kind: str, blank: Bools) -> Reading | None:
        """None where the cells cannot be read so."""
        # What both pandas and the config call missing is a blank under any reading.
        agreed = self._blank_to_pandas & self.is_listed
        words = self.words.mask(blank | agreed)
        is_text = kind in ("text", "trimmed")
        named = blank & ~agreed & (is_text or self.is_listed)
        setting = _setting(kind, [word.strip() for word in self.words[named]])
        if is_text:
            trimmed = words.map(str.strip, na_action="ignore") if kind == "trimmed" else words
            return Reading(setting, pd.Series(trimmed.tolist()))
        filled = words.notna().to_numpy()
        if kind == "boolean":
            known = _TRUTHS | {"0": False, "1": True}
            truths = pd.Series([known.get(str(word).strip().lower(), np.nan) for word in words])
            is_boolean = filled.any() and (truths.notna() == filled).all()
            return Reading(setting, truths) if is_boolean else None
        if self.parsed is not None and self.is_date:
            days = np.where(filled, self.parsed, np.nan)
            if (codes := filled & np.isnan(days) & self.is_listed).any():  # Such as 9999-12-31.
                days[codes] = Dates("dmy", 2000, ())(pa.array(words[codes].tolist()))
            return Reading(setting, pd.Series(to_datetimes(days))) if kind == "date" else None
        numbers = self._numbers(words)
        if numbers is None or kind == "date":
            return None
        if kind != "integer":
            divisor = 100 if kind == "fraction" else 1
            return Reading(setting, numbers / divisor, divisor)
        known = numbers.dropna()
        if not ((known == known.round()) & (known.abs() < 2**63)).all():
            return None
        # By way of the text where it allows, since a float rounds whole numbers beyond 2**53.
        whole = [None if np.isnan(n) else _whole(w, n) for w, n in zip(words, numbers, strict=True)]
        return Reading(setting, pd.Series(whole, dtype=_integer(len(known) < len(whole))), 1)

    def _numbers(self, words: pd.Series) -> pd.Series | None:
        """A missing code is a number still. Among numbers, a word can only be a blank."""
        plain = pd.to_numeric(words, errors="coerce").astype(np.float64)
        if self.parsed is None:
            return plain if (plain.notna() == words.notna()).all() else None
        return plain.where(np.isnan(self.parsed), self.parsed).where(words.notna())


def _whole(word: str, number: float) -> int:
    with suppress(ValueError):
        return int(word)
    return int(number)


def as_trained(
    cells: Sequence[Any], model: ModelInput, is_listed: Bools, *, is_open: bool
) -> tuple[list[str | None], dict[str, str]]:
    """Each cell's label, None for a blank, and those that were matched to the model's spelling.

    `is_open`: nothing says how the table is read, so the model's own levels tell. A word that it
    does not know, and that pandas or the config calls missing, was a blank in training. If it
    knows the empty text, as after `fillna("")`, that is what an empty cell is.
    """
    trained = model.levels or ()
    empty = "" if is_open and "" in trained else None
    labels = [empty if pd.isna(cell) else as_label(cell) for cell in cells]
    if model.levels_are_numbers:
        by_value = {_as_number(level): level for level in trained}
        labels = [label and by_value.get(_as_number(label), label) for label in labels]
    respelt = match_to_trained({label for label in labels if label is not None}, trained)
    known = set(trained)
    for i, label in enumerate(labels):
        if label in respelt:
            labels[i] = respelt[label]
        elif is_open and label and label not in known:
            is_blank = is_listed[i] or label.strip() in BLANK_TO_PANDAS or not label.strip()
            labels[i] = None if is_blank else label
    return labels, respelt


def _as_number(label: str) -> object:
    for parse in (int, float):
        with suppress(ValueError):
            return parse(_TRUTHS.get(label.strip().lower(), label))
    return label
