"""Which cells are dates, and which day each is. A date is held as days since 1970-01-01."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Bools, Floats
from auditor.data.typing.cells import Example, count_each, is_temporal, written
from auditor.data.typing.numbers import NO_NUMBER, among, folded, matches

Order = Literal["dmy", "mdy"]

MICROSECONDS_A_DAY = 86_400_000_000
_GLANCE = 200
_YEARS_THAT_BREAK_A_RUN = 6
_MOST_YEARS_AHEAD = 45
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
# An offset from UTC is passed over: the day that people mean is the one on the local clock.
_TIME = (
    r"(?:[ t,:-]+(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|[a-z]{2,3}t)?(?:[+-]\d\d(?::?\d\d)?)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
# `one` and `two` are a day and a month, in an order that the whole column has to tell.
_LAYOUTS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    rf"(?P<one>\d\d?)[-/](?P<two>\d\d?)[-/]{_YEAR}",
    r"(?P<one>\d\d?)\. ?(?P<two>\d\d?)\. ?(?P<year>\d{4})",
    r"(?P<one>\d\d)\.(?P<two>\d\d)\.(?P<year>\d\d)",
    rf"(?P<day>\d\d?)(?:st|nd|rd|th)?[-/. ]*{_MONTH}[-/, ]*{_YEAR}",
    rf"{_MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ](?P<day>\d\d?)",
    r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]",
    rf"{_MONTH}[- ](?P<year>\d{{4}})",
    rf"{_MONTH}-(?P<year>\d\d)",
    r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)",
)
# These could as well be codes, so they are dates only where dates are asked for.
_BARE_LAYOUTS = (
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<year>\d{4})-(?P<month>\d\d)",
)
_STARTS_AS_A_DATE = "^{}(?:{})".format(_WEEKDAY, re.sub(r"\?P<\w+>", "?:", "|".join(_LAYOUTS)))
_FIELDS = ("year", "month", "day", "one", "two", "hour", "minute", "second")


def to_days(moment: date | str) -> float:
    """By the moment's own clock, whatever its zone. Text is ISO 8601."""
    instant = np.datetime64(pd.Timestamp(moment).tz_localize(None).to_pydatetime(warn=False), "us")
    return float(instant.astype(np.int64) / MICROSECONDS_A_DAY)


def to_datetimes(days: Any) -> Any:
    """As datetime64[us], with NaT for NaN."""
    days = np.asarray(days, np.float64)
    ticks = np.rint(np.nan_to_num(days) * MICROSECONDS_A_DAY).astype(np.int64)
    return np.where(np.isnan(days), np.datetime64("NaT", "us"), ticks.astype("datetime64[us]"))


def date_label(days: float) -> str:
    """ISO 8601, with the time only where there is one."""
    moment = np.datetime_as_string(to_datetimes(days), "s")
    return str(moment).replace("T", " ").removesuffix(":00").removesuffix(" 00:00")


def stored_days(cells: pa.Array) -> Floats:
    """Of a column whose type is a date or a timestamp."""
    if getattr(cells.type, "tz", None):
        cells = pc.local_timestamp(cells)
    ticks = cells.cast(pa.timestamp("us"), safe=False).cast(pa.int64())
    return ticks.to_numpy(zero_copy_only=False) / MICROSECONDS_A_DAY


def _fields(text: pa.Array, bare: bool) -> dict[str, Floats]:
    """The parts of each date, by the first layout that it fits; NaN where it has no such part."""
    fields = {name: np.full(len(text), np.nan) for name in _FIELDS}
    left = np.flatnonzero(matches(text, r"\d"))
    for layout in (*_LAYOUTS, *_BARE_LAYOUTS) if bare else _LAYOUTS:
        parts = pc.extract_regex(text.take(left), f"^{_WEEKDAY}{layout}{_TIME}$")
        fits = parts.is_valid().to_numpy(zero_copy_only=False)
        rows, parts, left = left[fits], parts.filter(fits), left[~fits]
        for field in parts.type if len(rows) else ():
            part = parts.field(field.name)
            if field.name == "half":
                hours = fields["hour"][rows]
                on_dial = hours % 12 + 12 * among(part, ["pm"])
                fields["hour"][rows] = np.where(among(part, [""]), hours, on_dial)
                continue
            if field.name == "month" and _MONTH in layout:
                part = pc.add(pc.index_in(part, pa.array(_MONTHS, part.type)), 1)
            else:
                part = pc.if_else(pc.equal(part, ""), None, part)
            fields[field.name][rows] = part.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return fields


def _days(fields: dict[str, Floats], order: Order, first_year: int = 2000) -> Floats:
    """NaN for a day that no calendar has."""
    one, two, year = fields["one"], fields["two"], fields["year"]
    day, month = (one, two) if order == "dmy" else (two, one)
    day, month = np.fmax(np.fmax(day, fields["day"]), -1), np.fmax(month, fields["month"])
    day[day < 0] = 1
    year = np.where(year < 100, first_year + (year - first_year) % 100, year)
    months = np.nan_to_num((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    start, end = ((months + n).astype("datetime64[D]").astype(np.int64) for n in (0, 1))
    hour, minute, second = (np.nan_to_num(fields[name]) for name in ("hour", "minute", "second"))
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    ticks = (start + day - 1) * MICROSECONDS_A_DAY + np.rint(
        ((hour * 60 + minute) * 60 + second) * 1e6
    )
    return np.where(exists & (hour <= 24) & (minute < 60), ticks / MICROSECONDS_A_DAY, np.nan)


def _is_gap(text: pa.Array, missing: Sequence[str]) -> Bools:
    return among(text, ["", "nat", *NO_NUMBER, *(marker.strip().lower() for marker in missing)])


@dataclass(frozen=True)
class Dates:
    """Turns a surveyed column's cells into days."""

    order: Order
    first_year: int
    """A year of two digits lies in the hundred that start here."""
    missing: tuple[str, ...]

    def __call__(self, cells: pa.Array) -> Floats:
        declared = self._read(folded(pa.array(self.missing, pa.large_string())))
        if is_temporal(cells.type):
            days = stored_days(cells)
        else:
            spellings, positions = written(cells)
            days = np.append(self._read(folded(spellings)), np.nan)[positions]
        return np.where(np.isin(days, declared), np.nan, days)

    def _read(self, text: pa.Array) -> Floats:
        return _days(_fields(text, bare=True), self.order, self.first_year)


class DateInference:
    """Counts each kind of cell in a column, and keeps the first example of each kind.

    The kinds: `date`; `dmy` and `mdy` for dates that prove their order; `unsure` for 01/02/2024;
    `word` for anything else that is not missing.
    """

    def __init__(self, missing: tuple[str, ...], *, asked_for: bool) -> None:
        self._missing, self._asked_for = missing, asked_for
        self._short_years: set[int] = set()
        self.counts: Counter[str] = Counter()
        self.first: dict[str, Example] = {}

    def add(self, cells: pa.Array, first_row: int) -> bool:
        """Whether these cells hold dates, and nothing else but gaps."""
        if is_temporal(cells.type):
            self.counts["date"] += len(cells) - cells.null_count
            return True
        if not (self._asked_for or self.counts["date"] or self._may_hold_dates(cells)):
            return False
        spellings, positions = written(cells)
        text = folded(spellings)
        fields, filled = _fields(text, self._asked_for), ~_is_gap(text, self._missing)
        day_first, month_first = (_days(fields, order) for order in ("dmy", "mdy"))
        dmy, mdy = filled & ~np.isnan(day_first), filled & ~np.isnan(month_first)
        kinds = {
            "date": dmy | mdy,
            "dmy": dmy & ~mdy,
            "mdy": mdy & ~dmy,
            "unsure": dmy & mdy & (day_first != month_first),
            "word": filled & ~dmy & ~mdy,
        }
        each = count_each(positions, len(spellings))
        found = {kind for kind, chosen in kinds.items() if each[chosen].any()}
        for kind in found:
            self.counts[kind] += int(each[kinds[kind]].sum())
            row = int(np.append(kinds[kind], False)[positions].argmax())
            example = Example(first_row + row, spellings[positions[row]].as_py().strip())
            self.first.setdefault(kind, example)
        years = fields["year"][kinds["date"] & (each > 0)]
        self._short_years.update(np.unique(years[years < 100]).astype(int).tolist())
        return "date" in found and "word" not in found

    def _may_hold_dates(self, cells: pa.Array) -> bool:
        """A glance at the first filled cells, which spares a column of anything else."""
        if pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type):
            return False
        text = folded(written(cells[:_GLANCE])[0])
        if _is_gap(text, self._missing).all():
            text = folded(written(cells)[0][:_GLANCE])
        return bool(matches(text, _STARTS_AS_A_DATE).any())

    @property
    def proven_orders(self) -> set[Order]:
        return {order for order in ("dmy", "mdy") if order in self.first}

    @property
    def first_year(self) -> int | None:
        """The earliest of the years that are written with two digits."""
        return _start_of_run(self._short_years, date.today().year) if self._short_years else None


def _start_of_run(years: Collection[int], this_year: int) -> int:
    """Years lie in the past, but for those that run on from it unbroken, as maturities do."""
    past = np.sort([this_year - (this_year - year) % 100 for year in years])
    breaks = np.diff(past, prepend=past[-1] - 100)
    start = int(past[breaks.clip(max=_YEARS_THAT_BREAK_A_RUN).argmax()])
    end = max(start + (year - start) % 100 for year in years)
    # One customer of a hundred puts nobody's birth in the future.
    return start - 100 if end > this_year + _MOST_YEARS_AHEAD else start
