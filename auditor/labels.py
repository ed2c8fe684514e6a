"""When two spellings are the same label."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

MISSING = "(missing)"
OTHER = "(other)"
CROSS = " × "

# No output names a feature level that fewer people share.
FEWEST_PEOPLE_NAMED = 5

_WHOLE_NUMBER_WITH_POINT = re.compile(r"(-?(?:0|[1-9]\d*))\.0+")


def as_label(value: object) -> str:
    """A value as text. A code stays `1` although a blank beside it made its column floats."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


@lru_cache(maxsize=4096)  # every finding's id folds the same few labels
def label_key(label: str) -> str:
    """What is left of a label without case and stray spaces. `01` and `1` stay different."""
    key = " ".join(unicodedata.normalize("NFC", label).split()).casefold()
    whole = _WHOLE_NUMBER_WITH_POINT.fullmatch(key)
    return whole[1] if whole else key


def find_label(wanted: str, labels: Sequence[str]) -> int | None:
    """The position of `wanted`: as spelled, or else of the only label with the same key."""
    if wanted in labels:
        return labels.index(wanted)
    key = label_key(wanted)
    alike = [position for position, label in enumerate(labels) if label_key(label) == key]
    return alike[0] if len(alike) == 1 else None
