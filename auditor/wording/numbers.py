"""Numbers as a reader wants them. What is undefined shows as a dash, never as zero."""

import math
from typing import Self, TypeGuard

UNDEFINED = "–"
MOST_DECIMALS = 6


class Beside(float):
    """A value that is compared with a limit, and so must not be rounded onto it."""

    limit: float | None

    def __new__(cls, value: float | None, limit: float | None = None) -> Self:
        made = super().__new__(cls, math.nan if value is None else value)
        made.limit = limit
        return made


def is_defined(value: float | None) -> TypeGuard[float]:
    return value is not None and math.isfinite(value)


def _limit_of(value: float, limit: float | None) -> float | None:
    return value.limit if isinstance(value, Beside) else limit


def _fixed(value: float, decimals: int, sign: str = "-") -> str:
    text = f"{value:{sign}z,.{decimals}f}"
    return text.lstrip("+") if round(value, decimals) == 0 else text.replace("-", "−")


def _decimals(value: float, decimals: int, limit: float | None) -> int:
    """More decimals where rounding would put a value on a limit that it is not on."""
    while decimals < MOST_DECIMALS and abs(value) != limit == round(abs(value), decimals):
        decimals += 1
    return decimals


def decimal(
    value: float | None, limit: float | None = None, decimals: int = 2, sign: str = "-"
) -> str:
    if not is_defined(value):
        return UNDEFINED
    return _fixed(value, _decimals(value, decimals, _limit_of(value, limit)), sign)


def percent(value: float | None, decimals: int = 1) -> str:
    if not is_defined(value):
        return UNDEFINED
    # Few is not nobody, and most is not everyone.
    for bound, words in ((0, "<"), (100, ">")):
        if 0 < value < 1 and round(100 * value, decimals) == bound:
            return f"{words}{abs(bound - 10**-decimals):.{decimals}f}%"
    return _fixed(100 * value, decimals) + "%"


def points(value: float | None, limit: float | None = None, sign: str = "+") -> str:
    """A difference of shares, in percentage points."""
    if not is_defined(value):
        return UNDEFINED
    hundredths, limit = round(100 * value, 10), _limit_of(value, limit)
    return _fixed(hundredths, _decimals(hundredths, 1, limit and round(100 * limit, 10)), sign)


def number(value: float | str | None, sign: str = "-") -> str:
    """Three significant digits, or all whole ones."""
    if isinstance(value, str):
        return value
    if not is_defined(value):
        return UNDEFINED
    if value and not 1e-4 <= abs(value) < 1e12:
        return f"{value:{sign}.3g}".replace("-", "−")
    whole = float(value).is_integer()
    return _fixed(value, 0 if whole else max(0, 2 - math.floor(math.log10(abs(value)))), sign)


def exact(value: float | None) -> str:
    """A setting, with all the digits that it was given."""
    return f"{value:.12g}".replace("-", "−") if is_defined(value) else UNDEFINED


def whole(value: float | None) -> str:
    return _fixed(value, 0) if is_defined(value) else UNDEFINED


def roughly(count: float | None) -> str:
    """Rounded up to two digits."""
    if not is_defined(count):
        return UNDEFINED
    step = 10 ** max(0, len(str(math.ceil(count))) - 2)
    return whole(math.ceil(count / step) * step)


def p_value(p: float | None) -> str:
    return "p < 0.001" if is_defined(p) and p < 0.001 else f"p = {decimal(p, 0.05, 3)}"
