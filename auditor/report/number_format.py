"""Numbers as a reader wants them. What is undefined shows as a dash, never as zero."""

import math
from collections.abc import Callable, Iterable, Sequence

UNDEFINED = "–"
MOST_DECIMALS = 6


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
    return UNDEFINED if value is None else _fixed(value, _decimals(value, decimals, limit), sign)


def percent(value: float | None, decimals: int = 1) -> str:
    if value is None:
        return UNDEFINED
    # Few is not nobody, and most is not everyone.
    for bound, words in ((0, "<"), (100, ">")):
        if 0 < value < 1 and round(100 * value, decimals) == bound:
            return f"{words}{abs(bound - 10**-decimals):.{decimals}f}%"
    return _fixed(100 * value, decimals) + "%"


def points(value: float | None, limit: float | None = None, sign: str = "+") -> str:
    """A difference of shares, in percentage points."""
    if value is None:
        return UNDEFINED
    hundredths = round(100 * value, 10)
    return _fixed(hundredths, _decimals(hundredths, 1, limit and round(100 * limit, 10)), sign)


def number(value: float | str | None, sign: str = "-") -> str:
    """Three significant digits, or all whole ones."""
    if value is None or isinstance(value, str):
        return UNDEFINED if value is None else value
    if value and not 1e-4 <= abs(value) < 1e12:
        return f"{value:{sign}.3g}".replace("-", "−")
    whole = float(value).is_integer()
    return _fixed(value, 0 if whole else max(0, 2 - math.floor(math.log10(abs(value)))), sign)


def exact(value: float) -> str:
    """A setting, with all the digits that it was given."""
    return f"{value:.12g}".replace("-", "−")


def whole(value: float | None) -> str:
    return UNDEFINED if value is None else _fixed(value, 0)


def roughly(count: float) -> str:
    """Rounded up to two digits."""
    step = 10 ** max(0, len(str(math.ceil(count))) - 2)
    return whole(math.ceil(count / step) * step)


def counted(count: float, noun: str, plural: str | None = None) -> str:
    return f"{whole(count)} {noun if count == 1 else plural or noun + 's'}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {decimal(p, 0.05, 3)}"


def span(interval: Sequence[float | None] | None, style: str = "decimal") -> str:
    if not interval:
        return ""
    low, high = (FILTERS[style](end) for end in interval)
    return f"{low} or more" if interval[1] is None else f"{low.rstrip('%')} to {high}"


def listed(items: Iterable[object], most: int = 4) -> str:
    """`a, b and c`, or `a, b, c, d and 3 more`."""
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def brief(text: str, most: int = 60) -> str:
    """A label for use in a sentence. Tables give it whole."""
    return text if len(text) <= most else f"{text[: most * 2 // 3]}…{text[-most // 3 :]}"


def quoted(labels: Iterable[str]) -> str:
    return " or ".join(f"“{brief(label)}”" for label in labels)


_NUMBERS = (decimal, percent, points, number, exact, whole, roughly, counted, p_value, span)
FILTERS: dict[str, Callable[..., str]] = {
    style.__name__: style for style in (*_NUMBERS, listed, brief, quoted)
}
