"""Which spellings in a column are one label, and what that label is called."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from auditor.data.typing.cells import spelled, tidy, without_midnight
from auditor.data.typing.identifiers import names_people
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
        return pd.CategoricalDtype(pd.Index(self.levels, dtype=str))


def settle_levels(
    counts: Mapping[str, int], column: str, missing: Sequence[str]
) -> tuple[Levels, list[Note]]:
    """From the number of rows with each spelling."""
    declared = {label_key(marker) for marker in missing}
    filled = {spelling: rows for spelling, rows in counts.items() if tidy(spelling)}
    kept = {s: rows for s, rows in filled.items() if not declared or label_key(s) not in declared}
    names = _names(kept)
    levels = tuple(sorted(set(names.values())))
    position = {level: index for index, level in enumerate(levels)}

    notes = merge_notes(column, kept, names)
    if dropped := sum(filled.values()) - sum(kept.values()):
        notes.append(Note("declared_missing", column, dropped))
    return Levels(levels, {spelling: position[name] for spelling, name in names.items()}), notes


def plain_name(spelling: str) -> str:
    """As it would be called if it were the only spelling: `1` for `1.0`, too."""
    text = without_midnight(tidy(spelling))
    return label_key(text) if text.endswith("0") and not any(map(str.isalpha, text)) else text


def family_of(spelling: str) -> str:
    """Also ignores full-width letters and a closing full stop, as in `>50K.`."""
    key = label_key(unicodedata.normalize("NFKC", without_midnight(tidy(spelling))))
    return key.removesuffix(".") or key


def _by_family(spellings: Iterable[str]) -> dict[str, list[str]]:
    families = defaultdict(list)
    for spelling in spellings:
        families[family_of(spelling)].append(spelling)
    return families


def _names(counts: Mapping[str, int]) -> dict[str, str]:
    families = _by_family(counts)
    boolean = families.keys() <= {"true", "false"}
    names: dict[str, str] = {}
    for family, spellings in families.items():
        rows: Counter[str] = Counter()
        for spelling in spellings:
            rows[plain_name(spelling)] += counts[spelling]
        commonest = min(rows, key=lambda name: (-rows[name], name))
        names |= dict.fromkeys(spellings, family.capitalize() if boolean else commonest)
    return names


def match_to_trained(labels: Collection[str], trained: Sequence[str]) -> dict[str, str]:
    """For a level that the table never spells as the model does, the spellings that it has."""
    absent = _by_family(level for level in trained if level not in labels)
    unknown = set(labels).difference(trained) if absent else ()
    found = {label: _trained_level(label, absent.get(family_of(label), [])) for label in unknown}
    return {label: level for label, level in found.items() if level is not None}


def _trained_level(spelling: str, alike: Sequence[str]) -> str | None:
    """The one trained level that is closest. Between `a` and `A`, only spaces may differ."""
    for form in (tidy, label_key, family_of) if alike else ():
        same = [level for level in alike if form(level) == form(spelling)]
        if len(same) == 1:
            return same[0]
    return None


def merge_notes(
    column: str, counts: Mapping[str, int], names: Mapping[str, str], *, to_model: bool = False
) -> list[Note]:
    """A level's only spelling, tidied, is news only if a model is given it so."""
    spellings = defaultdict(list)
    for spelling, name in names.items():
        spellings[name].append(spelling)
    respelled = {
        name: [spelling for spelling in found if spelling != name]
        for name, found in spellings.items()
        if to_model or len(found) > 1 or (name != found[0] and name != plain_name(found[0]))
    }
    if not respelled:
        return []
    common = {
        name: sorted(spelling for spelling in others if counts[spelling] >= FEWEST_PEOPLE_NAMED)
        for name, others in sorted(respelled.items())
    }
    merges = [{"level": name, "spellings": others} for name, others in common.items() if others]
    cells = sum(counts[spelling] for others in respelled.values() for spelling in others)
    kind = "spellings_matched" if to_model else "spellings_merged"
    note = Note(kind, column, cells, {"merges": merges[:MOST_MERGES_LISTED]})
    return [
        note if merges and not names_people(column, list(spellings)) else without_spellings(note)
    ]


def without_spellings(note: Note) -> Note:
    """For spellings that are too rare or too personal to list."""
    has_some = "merges" in note.details
    return Note(f"{note.kind}_unlisted", note.column, note.count) if has_some else note
