"""Users' labels, made fit to show."""

import re

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Hebrew, Arabic and the scripts between and after them, and their presentation forms.
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc]")
ISOLATE, END_ISOLATE = "\u2068", "\u2069"
# A noncharacter, which Unicode keeps for a program's own use, and then a private one.
FIRST_PLACE = 0xF0000
MENTION = re.compile("\ufdd0([\U000f0000-\U000ffffd])")
MARKS = re.compile(f"{MENTION.pattern}|[{ISOLATE}{END_ISOLATE}]")


def printable(text: str) -> str:
    """Control characters would make a chart invalid XML, and do things to a terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def brief(text: str, most: int = 250) -> str:
    """A cut can take the "not" out of a label, so only what is too long to be one is cut."""
    return text if len(text) <= most else f"{text[: most * 2 // 3]}…{text[-most // 3 :]}"


def isolated(text: str, *, always: bool = False) -> str:
    """Hebrew or Arabic takes its own direction, and leaves that of its neighbours alone.

    This is a directional isolate of the Unicode Bidirectional Algorithm (UAX #9, section 2.4).
    """
    return ISOLATE + text + END_ISOLATE if always or RIGHT_TO_LEFT.search(text) else text


def mention(name: str, place: int) -> str:
    """A feature's name, followed by a mark from which a page can tell which feature it is."""
    return f"{name}\ufdd0{chr(FIRST_PLACE + place)}"


def unmarked(text: str) -> str:
    """Without what `isolated` and `mention` add."""
    return text if text.isascii() else MARKS.sub("", text)
