"""Features that stand for one variable: the sets that the config names, and plain dummies."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

import numpy as np

from auditor.analyses.inputs import Encoding
from auditor.arrays import Bools, Floats
from auditor.data.features import Feature
from auditor.errors import InputError, suggest

ROWS_TO_LOOK_AT = 20_000
# Flags that never meet are dummies only if unrelated ones would have met this often.
MEETINGS_BY_CHANCE = 5
_SEPARATOR = re.compile(r"[_=.:\[ ]")
_ON = ("1", "true", "yes")


def find_encodings(
    features: Sequence[Feature], x: Floats, named: Mapping[str, Sequence[str]]
) -> list[Encoding]:
    encodings = _named(named, [feature.name for feature in features])
    taken = {column for encoding in encodings for column in encoding.columns}
    by_prefix = defaultdict(list)
    for column, feature in enumerate(features):
        for separator in _SEPARATOR.finditer(feature.name, 1):
            by_prefix[feature.name[: separator.end()]].append(column)
    flags = {
        column: flag
        for column in {k for columns in by_prefix.values() if len(columns) > 1 for k in columns}
        if (flag := _flag(features[column], x[:ROWS_TO_LOOK_AT, column])) is not None
    }
    for prefix in sorted(by_prefix, key=len):
        columns = [k for k in by_prefix[prefix] if k in flags and k not in taken]
        if len(columns) > 1 and _are_exclusive(np.array([flags[k] for k in columns])):
            shared = (each for each, own in by_prefix.items() if set(columns).issubset(own))
            encodings.append(Encoding(f"{max(shared, key=len)}*", tuple(columns)))
            taken.update(columns)
    return encodings


def _named(named: Mapping[str, Sequence[str]], names: Sequence[str]) -> list[Encoding]:
    encodings: list[Encoding] = []
    for name, patterns in named.items():
        where, columns = f"data.encodings.{name}", set[int]()
        for pattern in patterns:
            matching = {k for k, each in enumerate(names) if fnmatchcase(each, pattern)}
            matching = {names.index(pattern)} if pattern in names else matching
            if not matching:
                raise InputError(f"{where}: no feature is {pattern!r}. {suggest(pattern, names)}")
            columns |= matching
        if name in names:
            raise InputError(f"{where}: a feature has that name already. Choose another.")
        if len(columns) < 2:
            raise InputError(f"{where}: that is one feature. List two or more.")
        for other in encodings:
            if twice := columns.intersection(other.columns):
                raise InputError(
                    f"{where}: {names[min(twice)]!r} is in {other.name!r} too. Keep it in one."
                )
        encodings.append(Encoding(name, tuple(sorted(columns))))
    return encodings


def _flag(feature: Feature, values: Floats) -> Bools | None:
    """Where it is on, if it is a yes or no that is not itself protected."""
    if feature.attribute:
        return None
    if feature.levels is None:
        return values == 1 if ((values == 0) | (values == 1) | np.isnan(values)).all() else None
    on = [code for code, level in enumerate(feature.levels) if level.casefold() in _ON]
    return values == on[0] if len(on) == 1 and len(feature.levels) <= 2 else None


def _are_exclusive(flags: Bools) -> bool:
    held = flags.sum(axis=1)
    meetings = (held.sum() ** 2 - held @ held) / 2 / flags.shape[1]
    return bool(flags.sum(axis=0).max() == 1 and meetings >= MEETINGS_BY_CHANCE)


def with_sums(values: Floats, sets: Sequence[Sequence[int]]) -> Floats:
    """After the features along the last axis, the sum over each set of them."""
    sums = (values[..., list(columns)].sum(axis=-1, keepdims=True) for columns in sets)
    return np.concatenate([values, *sums], axis=-1) if sets else values
