"""Text that runs the other way from its page, such as a Hebrew label in an English sentence."""

import re
import unicodedata

from auditor.wording.text import END_ISOLATE, ISOLATE, RIGHT_TO_LEFT

# Tags, and whole elements that cannot hold a <bdi>.
_MARKUP = re.compile(r"(<(head|script|style|svg|option)[ >].*?</\2>|<[^<>]*>)", re.S)
_ISOLATED = re.compile(f"{ISOLATE}([^{ISOLATE}{END_ISOLATE}]*){END_ISOLATE}")


def with_directions(page: str, direction: str) -> str:
    """Makes a <bdi> of each argument that a sentence isolated, and of each label by itself."""
    if direction == "ltr" and not RIGHT_TO_LEFT.search(page):
        return page
    pieces = _MARKUP.split(page)
    del pieces[2::3]
    pieces[::2] = [_directed(text, direction) for text in pieces[::2]]
    return "".join(pieces)


def _directed(text: str, direction: str) -> str:
    words = text.strip()
    if ISOLATE not in text:
        is_other = words and _direction_of(words) != direction
        return text.replace(words, _element(words)) if is_other else text
    return _ISOLATED.sub(lambda found: _element(found[1]), text)


def _element(words: str) -> str:
    """The PDF's engine does not work a direction out for itself."""
    return f'<bdi dir="{_direction_of(words)}">{words}</bdi>'


def _direction_of(words: str) -> str:
    """That of its first letter; a number runs from the left (UAX #9, P2)."""
    letters = re.sub(r"&#?\w+;", "", words)
    classes = map(unicodedata.bidirectional, letters)
    return "ltr" if next((c for c in classes if c in ("L", "R", "AL")), "L") == "L" else "rtl"
