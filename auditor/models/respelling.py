"""The spelling that a model expects, where it does not list its levels.

Labels are read tidied. Code that compares with `" Male"` or `"male"` would take them all for
something else without a word, and so seem to ignore the column.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from auditor.errors import InputError

PROBE_ROWS = 200


@dataclass(frozen=True)
class Style:
    padding: str
    case: Callable[[str], str]

    def __call__(self, level: str) -> str:
        return self.padding.format(self.case(level))


AS_READ = Style("{}", str)
STYLES = [
    Style(p, case) for case in (str, str.lower, str.upper, str.title) for p in ("{}", " {}", "{} ")
]


def respelt(frame: pd.DataFrame, styles: dict[str, Style]) -> pd.DataFrame:
    changed = {name: frame[name].cat.rename_categories(style) for name, style in styles.items()}
    return frame.assign(**changed) if changed else frame


def expected_style(output: Callable[[pd.DataFrame], Any], frame: pd.DataFrame, name: str) -> Style:
    """The first style in which the column's levels make a difference to the output."""
    levels = frame[name].cat.categories
    if len(levels) < 2:
        return AS_READ
    rows = frame.iloc[np.arange(PROBE_ROWS) % len(frame)].reset_index(drop=True)
    for style in STYLES:
        spellings = pd.Index([style(level) for level in levels])
        with suppress(InputError):
            if spellings.is_unique and _reacts(output, rows, name, spellings):
                return style
    return AS_READ


def _reacts(
    output: Callable[[pd.DataFrame], Any], rows: pd.DataFrame, name: str, levels: pd.Index
) -> bool:
    def with_levels_from(first: int) -> pd.DataFrame:
        codes = (first + np.arange(len(rows))) % len(levels)
        result = output(rows.assign(**{name: pd.Categorical.from_codes(codes, levels)}))
        return pd.DataFrame(np.asarray(result, object).reshape(-1))

    return not with_levels_from(0).equals(with_levels_from(1))
