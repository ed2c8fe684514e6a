"""Columns that share a name: the config chooses one, unless they hold the same values."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from auditor.data.readers.base import Batch, Source
from auditor.data.rows.view import View
from auditor.data.typing.cells import spelled, tidy
from auditor.errors import InputError
from auditor.labels import find_label, label_key
from auditor.schema.notes import Note


def with_single_names(source: Source, chosen: Mapping[str, int], key: str) -> Source:
    """`key` is where the config makes the choice."""
    if source.is_parquet:
        if chosen:
            raise InputError(f"{key}: Parquet columns are read by name. Give each its own.")
        return source
    places = defaultdict(list)
    for at, name in enumerate(source.header):
        places[name].append(at)
    repeated = {name: found for name, found in places.items() if name and len(found) > 1}
    choices = {}
    for given, number in chosen.items():
        which = find_label(tidy(given), names := list(repeated))
        times = 0 if which is None else len(repeated[names[which]])
        if which is None or number > times:
            raise InputError(
                f"{key}: the header of {source.name} does not have {given!r} "
                f"{max(number, 2)} times. Correct or remove the setting."
            )
        choices[names[which]] = number
    return _SingleNames(source, repeated, choices, key) if repeated else source


class _SingleNames(View):
    def __init__(
        self, inner: Source, repeated: Mapping[str, list[int]], choices: Mapping[str, int], key: str
    ) -> None:
        super().__init__(inner)
        self._repeated, self._choices, self._key = repeated, choices, key
        self._twins: dict[str, list[str]] = defaultdict(list)
        shown, numbered = list(inner.header), list(inner.header)
        for name, places in repeated.items():
            for number, at in enumerate(places, 1):
                if number != choices.get(name, 1):
                    # No tidied name ends in a space, so this is nobody else's.
                    shown[at], numbered[at] = "", f"{name} ({number}) "
                    self._twins[name] += [] if name in choices else [numbered[at]]
        self.header, inner.header = shown, numbered

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        twins = {twin: name for name in names for twin in self._twins.get(name, ())}
        for batch in self.inner.batches([*names, *twins], most_rows):
            for twin, name in twins.items():
                if not _same_values(batch.columns[name], batch.columns[twin]):
                    self._refuse(name)
            yield replace(batch, columns={name: batch.columns[name] for name in names})
        for name in (name for name in names if name in self._repeated):
            times, chosen = len(self._repeated[name]), self._choices.get(name)
            note = (
                Note("same_name_chosen", name, times, {"chosen": chosen})
                if chosen
                else Note("same_name_identical", name, times)
            )
            self.own_notes += [] if note in self.own_notes else [note]

    def _refuse(self, name: str) -> None:
        *others, last = (str(at + 1) for at in self._repeated[name])
        raise InputError(
            f"The header of {self.name} has {name!r} more than once, as columns "
            f"{', '.join(others)} and {last}, with different values. Choose the first with "
            f"`{self._key}: {{{name}: 1}}`, or the second with 2."
        )


def _same_values(one: pa.Array, other: pa.Array) -> bool:
    return one.equals(other) or np.array_equal(_keys(one), _keys(other))


def _keys(cells: pa.Array) -> np.ndarray:
    labels, positions = spelled(cells)
    return np.array([*map(label_key, labels), ""], object)[positions]
