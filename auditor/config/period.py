"""A calendar month, quarter or year, by the name that `--period` takes."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from auditor.errors import InputError

Length = Literal["month", "quarter", "year"]
MONTHS_IN: dict[Length, int] = {"month": 1, "quarter": 3, "year": 12}

_NAME = re.compile(r"([12]\d{3})(?:[- ]?Q([1-4])|-(0?[1-9]|1[0-2]))?", re.I)


@dataclass(frozen=True)
class Period:
    name: str
    """Such as 2027-05, 2027-Q2 or 2027."""
    start: date
    end: date
    """The last day that belongs to it."""

    @property
    def length(self) -> Length:
        months = self.end.month - self.start.month + 1
        return next((name for name, count in MONTHS_IN.items() if count == months), "month")

    @property
    def following(self) -> "Period":
        return period_of(self.end + timedelta(1), self.length)

    def overlaps(self, other: "Period") -> bool:
        return self.start <= other.end and other.start <= self.end


def period_of(day: date, length: Length) -> Period:
    """The month, quarter or year in which a day falls."""
    months = MONTHS_IN[length]
    position = (day.month - 1) // months
    first, last = position * months + 1, (position + 1) * months
    suffix = {"month": f"-{first:02}", "quarter": f"-Q{position + 1}", "year": ""}[length]
    end = date(day.year, last, calendar.monthrange(day.year, last)[1])
    return Period(f"{day.year}{suffix}", date(day.year, first, 1), end)


def period_named(name: str) -> Period | None:
    """None for text that names no period."""
    if not (found := _NAME.fullmatch(name.strip())):
        return None
    year, quarter, month = (int(part or 0) for part in found.groups())
    length: Length = "quarter" if quarter else "month" if month else "year"
    return period_of(date(year, 3 * quarter or month or 1, 1), length)


def choose_period(typed: str, today: date) -> Period:
    """By its name, or as the last month, quarter or year that has ended."""
    for length in MONTHS_IN:
        if typed.strip().lower() == f"last-{length}":
            return period_of(period_of(today, length).start - timedelta(1), length)
    if period := period_named(typed):
        return period
    raise InputError(
        f"--period: {typed!r:.40} is not a period. Write it like 2027-05, 2027-Q2 or 2027, or as "
        "last-month, last-quarter or last-year."
    )
