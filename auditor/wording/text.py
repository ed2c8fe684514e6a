"""Users' labels, made fit to show."""

import re

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Control characters would make a chart invalid XML, and do things to a terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def brief(text: str, most: int = 250) -> str:
    """A cut can take the "not" out of a label, so only what is too long to be one is cut."""
    return text if len(text) <= most else f"{text[: most * 2 // 3]}…{text[-most // 3 :]}"
