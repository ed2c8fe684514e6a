"""Reads one bin of a points table: a range, levels, or a word for the rest."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from auditor.arrays import Bools, Floats
from auditor.labels import label_key

_WORDS: dict[str, Literal["missing", "other", "special"]] = {
    **dict.fromkeys(("missing", "(missing)", "blank", "(blank)", "null", "nan"), "missing"),
    **dict.fromkeys(("other", "(other)", "others", "all other", "else", "otherwise"), "other"),
    "special": "special",
}
_NUMBER = r"[-+]?(?:inf(?:inity)?|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)"
_LOW, _HIGH, _NAME = f"(?P<low>{_NUMBER})", f"(?P<high>{_NUMBER})", r"[a-z_][\w.]*"
# `open` and `shut` catch what leaves the low and the high end out.
_RANGES = (
    rf"(?:\[|(?P<open>[(\]])){_LOW}?[,;]{_HIGH}?(?:\]|(?P<shut>[)\[]))",
    rf"{_LOW}(?:<=|(?P<open><)){_NAME}(?:<=|(?P<shut><)){_HIGH}",
    rf"(?:>=|(?P<open>>)){_LOW}(?:and|&|,|to)?(?:<=|(?P<shut><)){_HIGH}",
    rf"(?:{_LOW}|low)(?:-|to|\.\.)(?P<shut><)?(?:{_HIGH}|high)",
    rf"(?:(?:{_NAME})?<=|upto|atmost|(?P<shut>(?:{_NAME})?<|under|below|lessthan)){_HIGH}",
    rf"(?:(?:{_NAME})?>=|atleast|(?P<open>(?:{_NAME})?>|over|above|morethan)){_LOW}",
    rf"{_LOW}(?:\+|(?:or|and)(?:more|over|above|older)|<={_NAME}|(?P<open><){_NAME})",
    rf"{_HIGH}(?:or|and)(?:less|fewer|under|below|younger)",
)
_THOUSANDS = re.compile(r"(\d)k\b")
_UNIT = re.compile(r"(?<=[\d+]) ?(?:years?(?: old)?|yrs?|months?|days?)\b")
_SIGNS = str.maketrans(
    {"≤": "<=", "≥": ">=", "–": "-", "—": "-", "−": "-", "∞": "inf"} | dict.fromkeys("$€£ ")
)


@dataclass(frozen=True)
class Range:
    low: float = -np.inf
    high: float = np.inf
    has_low: bool = True
    has_high: bool = True

    def holds(self, values: Floats) -> Bools:
        above = values >= self.low if self.has_low or np.isinf(self.low) else values > self.low
        below = values <= self.high if self.has_high or np.isinf(self.high) else values < self.high
        return above & below


@dataclass(frozen=True)
class PointsBin:
    """Text such as `25-34` is kept both as a level and as a range: the cells tell which it is."""

    text: str
    points: float
    levels: tuple[str, ...]
    ranges: tuple[Range, ...]
    takes: frozenset[str]
    """Which of "missing", "other" and "special" it stands for."""


def read_bin(text: str, points: float) -> PointsBin:
    parts = [text] if _range(text) else _listed(text)
    ranges = tuple(filter(None, map(_range, parts)))
    words = {_WORDS[key] for key in map(label_key, parts) if key in _WORDS}
    # Among other levels, "other" is the name of a level.
    takes = words if len(parts) == 1 else words & {"missing"}
    # A comma may join two levels, or be part of one.
    is_list = text.startswith(("[", "<")) or "%,%" in text
    return PointsBin(
        text,
        points,
        tuple(dict.fromkeys(parts if is_list else [text, *parts])),
        ranges,
        frozenset(takes),
    )


def number_in(text: str) -> float:
    """NaN for what is not one. A comma is a decimal point, unless it groups thousands."""
    text = text.translate(_SIGNS).casefold()
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    text = text.replace(",", "" if grouped else ".")
    return float(text) if re.fullmatch(_NUMBER, text) else np.nan


def _range(text: str) -> Range | None:
    text = _THOUSANDS.sub(r"\1e3", _UNIT.sub("", text.casefold())).translate(_SIGNS)
    if text[:1] not in "([]" or text.count(",") > 1 or ";" in text:
        text = re.sub(r"(?<=\d)(?<!(?<!\d)0),(?=\d{3}(?!\d))", "", text)
        text = (
            re.sub(r"(?<=\d),(?=\d)", ".", text) if text[:1] not in "([]" or ";" in text else text
        )
    found = next(filter(None, (re.fullmatch(pattern, text) for pattern in _RANGES)), None)
    if found is None:
        return None
    parts = found.groupdict()
    return Range(
        float(parts.get("low") or "-inf"),
        float(parts.get("high") or "inf"),
        not parts.get("open"),
        not parts.get("shut"),
    )


def _listed(text: str) -> list[str]:
    """As Python prints a list or an array, as scorecardpy joins levels, or as people do."""
    if "%,%" in text:
        return text.split("%,%")
    if printed := re.match(r"(?:<\w+>\s*)?\[((?:'[^']*'|\"[^\"]*\"|[^\]])*)\]", text):
        items = re.findall(
            r"'([^']*)'|\"([^\"]*)\"|([^\s,]+)", re.sub(r"np\.\w+\((.*?)\)", r"\1", printed[1])
        )
        return ["".join(item) for item in items]
    return [part.strip() for part in re.split(r"[;|]|,(?!\d{3}\b)| or ", text) if part.strip()]
