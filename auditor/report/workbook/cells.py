"""What the workbook's cells hold, and how a number is shown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from auditor.arrays import order_of_magnitude
from auditor.wording import Catalogue, numbers

NumberStyle = Literal["percent", "points", "decimal", "p_value"]


class SheetCell(NamedTuple):
    value: str | float
    number_format: str = "General"
    status: str | None = None
    """Colours it."""
    shown_as: str = ""
    """About what a number will look like, to size its column by."""


@dataclass(frozen=True)
class SheetColumn:
    head: str
    cells: Sequence[SheetCell | None]
    names_rows: bool = False
    """It stays in view, if those to its left do."""


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    columns: Sequence[SheetColumn]


def status_cell(say: Catalogue, status: str) -> SheetCell:
    shape, word = say(f"statuses.{status}.shape"), say(f"statuses.{status}.word")
    return SheetCell(f"{shape} {word}", status=status)


def styled_number(
    say: Catalogue, value: float, style: NumberStyle, limit: float | None
) -> SheetCell:
    """With the digits that the page shows, which never round a value onto its limit."""
    if style == "p_value":
        return SheetCell(value, '[<0.001]"<0.001";0.000', shown_as="<0.001")
    if style == "percent":
        text = numbers.percent(value)
        # Few is not nobody, and most is not everyone.
        return SheetCell(value, "0.0###%" if text[0] in "<>" else "0.0%", shown_as=text)
    if style == "points":
        text, unit = numbers.points(value, limit), say("workbook.points")
        suffix = "".join(f"\\{letter}" for letter in f" {unit}")
        return SheetCell(round(100 * value, 10), _like(text) + suffix, shown_as=f"{text} {unit}")
    text = numbers.decimal(value, limit)
    return SheetCell(value, _like(text), shown_as=text)


def plain_number(value: float, decimals: int) -> SheetCell:
    text = f"{value:,.{decimals}f}"
    if value and not round(value, decimals):
        return SheetCell(value, "0.0E+00", shown_as=f"{value:.1e}")
    return SheetCell(value, _like(text), shown_as=text)


def decimals_for(values: Iterable[float]) -> int:
    """For a column of numbers in no known unit: enough for four digits of the largest."""
    sizes = [abs(value) for value in values]
    if all(float(size).is_integer() for size in sizes):
        return 0
    return min(max(3 - order_of_magnitude(max(sizes)), 0), numbers.MOST_DECIMALS)


def _like(text: str) -> str:
    """The format with as many decimals as a number has here."""
    return "#,##0" + re.sub(r"\d", "0", "".join(text.partition(".")[1:]))
