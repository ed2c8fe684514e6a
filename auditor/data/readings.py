"""The ways in which a model might be given a column that was saved as text.

Text does not say whether 10 is `10`, `10.0` or `"10"`, nor whether `None` is a label or a blank.
The first reading is what `pandas.read_csv` makes of the column.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from auditor.arrays import Bools, Floats, Ints
from auditor.config.data import ColumnType
from auditor.data.dataset import ModelInput
from auditor.data.forms import Cast, Form
from auditor.data.typing.dates import to_datetimes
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
    if declared and (declared.type != "integer" or is_whole):
        return (casts[declared.type],)
    if declared:
        return ()
    kinds = ["number"]
    if is_whole:
        kinds.insert(int(has_blanks), "integer")
    forms: list[Form] = [casts[kind] for kind in kinds + ["fraction"] * is_percent]
    if codes := [as_label(code) for code in gaps[1:]]:
        forms.append(Cast(_setting("number", codes), _FLOAT, (np.nan,) * len(gaps)))
    return tuple(forms)


def readings_of_text(
    cells: pd.Series,
    is_listed: Bools,
    declared: ColumnType | None,
    parsed: Floats | None,
    *,
    is_date: bool,
    is_percent: bool,
    is_sheet: bool,
    where: str,
) -> list[Reading]:
    """`is_listed` marks the cells under `data.missing`. `parsed` has each one's number or day."""
    words = cells.map(as_label, na_action="ignore").astype(object)
    usual = words.isin(BLANK_TO_PANDAS).to_numpy()
    # What both pandas and the config call missing is a blank under any reading.
    agreed = usual & is_listed

    def read(kind: str, blank: Bools, *, trim: bool = False) -> Reading | None:
        kept = words.mask(blank | agreed)
        if kind == "text":
            kept = kept.map(str.strip, na_action="ignore") if trim else kept
            typed, divisor = pd.Series(kept.tolist()), None
        else:
            typed, divisor = _typed(kind, kept, parsed, is_date=is_date)
        if typed is None:
            return None
        matters = blank & ~agreed & (kind == "text" or parsed is None or is_listed)
        name = "trimmed" if trim else kind
        return Reading(_setting(name, words[matters].dropna().tolist()), typed, divisor)

    if declared:
        keys = {label_key(word) for word in declared.blank}
        blank = words.map(lambda word: isinstance(word, str) and label_key(word) in keys)
        kind = "text" if declared.type == "trimmed" else declared.type
        blank = blank.to_numpy(bool) | (usual & (kind != "text"))
        if found := read(kind, blank, trim=declared.type == "trimmed"):
            return [found]
        raise InputError(f"{where}: not every cell is {declared.type}, as `data.types` says.")

    none, filled = np.zeros(len(cells), bool), words[~usual].dropna()
    is_plain = pd.to_numeric(filled, errors="coerce").notna().all()
    kinds = ["integer", "number"] if len(filled) == len(cells) else ["number", "integer"]
    kinds = [*kinds, "text"] if is_plain else ["boolean", "text", *kinds]
    kinds += ["fraction"] * is_percent + ["date"] * is_date
    readings = [read(kind, usual) for kind in kinds]
    readings += [read("text", none), *(read(kind, usual | is_listed) for kind in kinds)]
    if len(filled) and filled.map(lambda word: word.startswith(" ")).all() and not is_plain:
        # Commas with a space after them, which is the file's layout more often than its content.
        padded = words.map(lambda word: isinstance(word, str) and word.strip() in BLANK_TO_PANDAS)
        blanks = (padded.to_numpy(bool), none, padded.to_numpy(bool) | is_listed)
        readings = [*(read("text", blank, trim=True) for blank in blanks), *readings]
    if is_sheet:
        own = pd.Series(cells.tolist())
        is_number = own.dtype.kind in "if" and parsed is not None
        readings.insert(0, Reading("as stored", own, 1 if is_number else None))
    return _different([reading for reading in readings if reading])


def _typed(
    kind: str, words: pd.Series, parsed: Floats | None, *, is_date: bool
) -> tuple[pd.Series | None, int | None]:
    filled = words.notna().to_numpy()
    if kind == "boolean":
        truths = words.map(lambda word: _TRUTHS.get(str(word).strip().lower(), np.nan))
        is_whole = (truths.notna() == filled).all() and filled.any()
        return pd.Series(truths.tolist()) if is_whole else None, None
    if kind == "date" or is_date:
        days = None if parsed is None or not is_date else np.where(filled, parsed, np.nan)
        return None if days is None or kind != "date" else pd.Series(to_datetimes(days)), None
    codes = [next(iter(missing_codes([str(word)])), np.nan) for word in words]
    if parsed is not None:
        numbers = pd.Series(np.where(filled, np.where(np.isnan(parsed), codes, parsed), np.nan))
    else:
        numbers = pd.to_numeric(words, errors="coerce").astype(np.float64)
        if (numbers.notna() != filled).any():
            return None, None
    divisor = 100 if kind == "fraction" else 1
    if kind != "integer":
        return numbers / divisor, divisor
    known = numbers.dropna()
    if not ((known == known.round()) & (known.abs() < 2**63)).all():
        return None, None
    # By way of the text where it allows, since a float rounds whole numbers beyond 2**53.
    whole = [None if n != n else _whole(word, n) for word, n in zip(words, numbers, strict=True)]
    return pd.Series(whole, dtype=_integer(len(known) < len(numbers))), divisor


def _whole(word: str, number: float) -> int:
    with suppress(ValueError):
        return int(word)
    return int(number)


def _different(readings: Sequence[Reading]) -> list[Reading]:
    kept: list[Reading] = []
    for reading in readings:
        if not any(reading.cells.equals(other.cells) for other in kept):
            kept.append(reading)
    return kept


def as_trained(
    cells: Sequence[Any], model: ModelInput, is_listed: Bools, *, is_open: bool
) -> tuple[list[str | None], dict[str, str]]:
    """Each cell's label, None for a blank, and those that were matched to the model's spelling.

    `is_open`: nothing says how the table is read, so the model's own levels tell. A word that it
    does not know, and that pandas or the config calls missing, was a blank in training.
    """
    trained = model.levels or ()
    labels = [None if pd.isna(cell) else as_label(cell) for cell in cells]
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
