"""How much room text takes in a chart. A label that is too long wraps, and is never cut."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from auditor.wording import printable
from auditor.wording.text import MENTION, unmarked

FONTS = ("Liberation Sans", "Arial", "Helvetica", "DejaVu Sans")
FONT_SIZE = 7.5
LINE = 8.5
ROW = 12.5
_WORD_END = re.compile(r"(?<= )|(?<=[^\W_][-_/])")


def legible(text: str) -> str:
    return MENTION.sub("", printable(text))


def text_width(text: str) -> float:
    """A generous guess: the reader's machine, not this one, picks the font."""
    text = unmarked(text)
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return FONT_SIZE * (0.54 * len(text) + 0.5 * wide + 0.14 * sum(map(str.isupper, text)))


def wrapped(text: str, room: float) -> list[str]:
    """Lines break after a space, a hyphen or the like; elsewhere only if there is no other way."""
    lines = [""]
    for word in _WORD_END.split(" ".join(legible(text).split())):
        fits = text_width(word.rstrip()) <= room
        for piece in [word] if fits else word:
            if lines[-1] and text_width((lines[-1] + piece).rstrip()) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


@dataclass(frozen=True)
class RowLabels:
    """The labels down the side of a chart. A row is as high as its label needs."""

    lines: list[list[str]]
    joints: list[list[str | None]]
    """What lay before each line in its label: a space or nothing. None for the first."""
    heights: list[float]
    room: float
    """The width that they take."""

    @property
    def height(self) -> float:
        return sum(self.heights)


def row_labels(labels: Sequence[str], widest: float, row: float = ROW) -> RowLabels:
    width = min(widest, max(map(text_width, labels), default=0))
    lines = [wrapped(label, width + 1) for label in labels]
    heights = [max(row, LINE * len(each) + 3) if each[1:] else row for each in lines]
    return RowLabels(lines, [*map(_joints, labels, lines)], heights, width + 8)


def _joints(label: str, lines: Sequence[str]) -> list[str | None]:
    rest, joints = legible(label).lstrip(), list[str | None]([None])
    for line in lines[:-1]:
        rest = " ".join(rest.split()).removeprefix(line)
        joints.append(" " if rest.startswith(" ") else "")
    return joints
