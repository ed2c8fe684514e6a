"""Matches a sentence by its people, direction and numbers, so that it can be reworded."""

import re
from numbers import Real

LOWER = "less|lower|lowest|fewer|worse|down|below|under|short"
HIGHER = "more|higher|highest|better|up|above|over"

_NUMBER = re.compile(r"(?<![\w.])[-−+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[−+]\d+)?")


class Printed:
    """A number on the page. It equals any value that rounds to it, and a `pytest.approx`."""

    def __init__(self, text):
        self.text = text
        self.number = float(text.replace("−", "-").replace(",", ""))

    def __eq__(self, expected):
        if not isinstance(expected, Real):
            return expected == self.number
        decimals = len(self.text.partition(".")[2])
        # A bare 0 or 1 must not pass for a ratio or a share.
        rounding = 0.5 * 10**-decimals if decimals or abs(self.number) >= 5 else 0
        return bool(abs(self.number - expected) <= rounding + 1e-9)

    def __repr__(self):
        return self.text


def numbers(text):
    return [Printed(found) for found in _NUMBER.findall(text)]


def says(text, *parts):
    """Whether the parts come in this order. A string is a pattern of whole words."""
    position = 0
    for part in parts:
        if isinstance(part, str):
            matches = re.compile(rf"(?<!\w)(?:{part})(?!\w)", re.I).finditer(text, position)
        else:
            matches = (m for m in _NUMBER.finditer(text, position) if Printed(m[0]) == part)
        if (match := next(matches, None)) is None:
            return False
        position = match.end()
    return True
