"""Which spellings in a column are one label, and what that label is called."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from auditor.data.dataset import ColumnRequest
from auditor.data.typing.cells import spelled, tidy, without_midnight
from auditor.labels import FEWEST_PEOPLE_NAMED, label_key
from auditor.schema.notes import Note

MOST_MERGES_LISTED = 10


@dataclass(frozen=True)
class Levels:
    """Turns a surveyed column's cells into positions among its levels; -1 is missing."""

    levels: tuple[str, ...]
    positions: Mapping[str, int]
    """By spelling."""

    def __call__(self, cells: pa.Array) -> NDArray[np.int32]:
        spellings, places = spelled(cells)
        codes = [self.positions.get(spelling, -1) for spelling in spellings]
        return np.array([*codes, -1], np.int32)[places]

    @cached_property
    def dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(pd.Index(self.levels, dtype="str"))


def settle_levels(
    counts: Mapping[str, int], wanted: ColumnRequest, missing: Sequence[str]
) -> tuple[Levels, list[Note]]:
    """From the number of rows with each spelling."""
    declared = {label_key(marker) for marker in missing}
    filled = {spelling: rows for spelling, rows in counts.items() if tidy(spelling)}
    kept = {s: rows for s, rows in filled.items() if not declared or label_key(s) not in declared}
    names = _names(kept, wanted.trained_levels or ())
    levels = tuple(sorted(set(names.values())))
    position = {level: index for index, level in enumerate(levels)}

    notes = _merge_notes(wanted.name, kept, names)
    if dropped := sum(filled.values()) - sum(kept.values()):
        notes.append(Note("declared_missing", wanted.name, dropped))
    return Levels(levels, {spelling: position[name] for spelling, name in names.items()}), notes


def _plain(spelling: str) -> str:
    """As it would be called if it were the only spelling: `1` for `1.0`, too."""
    text = without_midnight(tidy(spelling))
    return label_key(text) if text.endswith("0") and not any(map(str.isalpha, text)) else text


def _family(spelling: str) -> str:
    """Also ignores full-width letters and a closing full stop, as in `>50K.`."""
    key = label_key(unicodedata.normalize("NFKC", without_midnight(tidy(spelling))))
    return key.removesuffix(".") or key


def _by_family(spellings: Iterable[str]) -> dict[str, list[str]]:
    families = defaultdict(list)
    for spelling in spellings:
        families[_family(spelling)].append(spelling)
    return families


def _names(counts: Mapping[str, int], trained: Sequence[str]) -> dict[str, str]:
    known = _by_family(trained)
    families = _by_family(counts)
    boolean = families.keys() <= {"true", "false"}
    names: dict[str, str] = {}
    for family, spellings in families.items():
        if len(spellings) == 1 and family not in known and not boolean:
            names[spellings[0]] = _plain(spellings[0])
            continue
        unknown: Counter[str] = Counter()
        matched = {s: _trained_level(s, known.get(family, [])) for s in spellings}
        for spelling in spellings:
            if matched[spelling] is None:
                unknown[_plain(spelling)] += counts[spelling]
        commonest = min(unknown, key=lambda name: (-unknown[name], name), default="")
        if boolean and family not in known:
            commonest = family.capitalize()
        names |= {spelling: matched[spelling] or commonest for spelling in spellings}
    return names


def _trained_level(spelling: str, alike: Sequence[str]) -> str | None:
    """The one trained level that is closest. Between `a` and `A`, only spaces may differ."""
    for form in (str, tidy, label_key, _family) if alike else ():
        same = [level for level in alike if form(level) == form(spelling)]
        if len(same) == 1:
            return same[0]
    return None


def _merge_notes(column: str, counts: Mapping[str, int], names: Mapping[str, str]) -> list[Note]:
    spellings = defaultdict(list)
    for spelling, name in names.items():
        spellings[name].append(spelling)
    # A level's only spelling, tidied, is not news.
    respelled = {
        name: [spelling for spelling in found if spelling != name]
        for name, found in spellings.items()
        if len(found) > 1 or (name != found[0] and name != _plain(found[0]))
    }
    if not respelled:
        return []
    merges = [
        {"level": name, "spellings": sorted(s for s in others if counts[s] >= FEWEST_PEOPLE_NAMED)}
        for name, others in sorted(respelled.items())
        if sum(counts[spelling] for spelling in spellings[name]) >= FEWEST_PEOPLE_NAMED
    ]
    cells = sum(counts[spelling] for others in respelled.values() for spelling in others)
    return [Note("spellings_merged", column, cells, {"merges": merges[:MOST_MERGES_LISTED]})]
