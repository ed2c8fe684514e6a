"""A left join by the Grace hash method (Kitsuregawa, Tanaka and Moto-Oka, 1983).

Both tables' keys are dealt into piles by their hash, and matched a pile at a time, so that
neither table has to fit in memory. Rows keep their order, and one with no match gets blanks.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Ints
from auditor.config.data import Data
from auditor.config.rows import Join
from auditor.data.readers.arrow import joined
from auditor.data.readers.base import Batch, Piece, Source
from auditor.data.rows.keys import KeyColumn, whole_keys
from auditor.data.rows.shuffle import Piles
from auditor.data.rows.view import Recorded, View
from auditor.data.spool import Held, Spool, Spooled
from auditor.data.table import WholeTable
from auditor.errors import InputError
from auditor.labels import label_key

PILE_ROWS = 2**18


class Joined(View):
    def __init__(self, inner: Source, other: Source, join: Join, settings: Data) -> None:
        super().__init__(inner)
        self.other = other
        here, there = WholeTable(inner, settings), WholeTable(other, settings)
        self.on = {
            here.find(own, "data.join.on"): there.find(theirs, "data.join.on")
            for own, theirs in join.on.items()
        }
        own = {label_key(name) for name in here.columns}
        listed = [there.find(name, "data.join.columns") for name in join.columns]
        keys = {theirs for theirs in self.on.values() if label_key(theirs) in own}
        offered = [name for name in listed or there.columns if name not in keys]
        in_both = own & set(map(label_key, offered))
        self._in_doubt = set() if listed else in_both
        self._taken = [name for name in offered if label_key(name) not in self._in_doubt]
        replaced = in_both - self._in_doubt
        self.header = [*("" if label_key(n) in replaced else n for n in inner.header), *self._taken]
        if other.usual_decimal != inner.usual_decimal:
            self.usual_decimal = None
        self._blocks: dict[str, list[Spooled]] = {}
        self._match(settings)

    def _match(self, settings: Data) -> None:
        sides = Recorded(self.inner, list(self.on)), Recorded(self.other, list(self.on.values()))
        own, theirs = (
            [KeyColumn(side, name, settings.missing_in(name)) for name in names]
            for side, names in zip(sides, (self.on, self.on.values()), strict=True)
        )
        self.other_rows, self.matched = sides[1].rows, np.zeros(sides[0].rows, bool)
        piles = max(sides[0].rows, sides[1].rows) // PILE_ROWS + 1
        del sides
        wanted, offered = (_dealt(whole_keys(*k), piles) for k in ((own, theirs), (theirs, own)))
        self._pairs = Piles()
        for pile in range(piles):
            if (here := wanted.take(pile)) and (there := offered.take(pile)):
                self._match_pile(here, there)
        if len(self.matched) and not self.matched.any():
            raise InputError(
                f"data.join.on: no row of {self.name} has a key that {self.other.name} has. Check "
                "that the columns hold the same identifiers, with the same prefix and case."
            )

    def _match_pile(self, here: Mapping[str, pa.Array], there: Mapping[str, pa.Array]) -> None:
        coded, other_rows = there["key"].dictionary_encode(), there["row"].to_numpy()
        codes, found = coded.indices.to_numpy(), pc.index_in(here["key"], coded.dictionary)
        rows, found = here["row"].filter(found.is_valid()), found.drop_null().to_numpy()
        if (repeated := np.bincount(codes)[found] > 1).any():
            twice = other_rows[codes == found[repeated.argmax()]][:2].tolist()
            first, second = map(self.other.locate, twice)
            raise InputError(
                f"data.join.on: {first} and {second.removeprefix(f'{self.other.name}, ')} have the "
                "same key, so one row would become several. Keep one row for each key there, or "
                "name more columns in `on`."
            )
        row_of_code = np.empty(len(coded.dictionary), np.int64)
        row_of_code[codes] = other_rows
        matches = row_of_code[found]
        self.matched[rows.to_numpy()] = True
        self._pairs.add(matches // PILE_ROWS, here=rows, there=pa.array(matches))

    def _pairs_in(self, start: int, end: int) -> tuple[Ints, Ints]:
        """Own rows, and their matches, for a run of the other table's rows."""
        piles = map(self._pairs.take, range(start // PILE_ROWS, (end - 1) // PILE_ROWS + 1))
        pairs = [np.stack([p["here"].to_numpy(), p["there"].to_numpy()]) for p in piles if p]
        rows, matches = np.hstack([np.empty((2, 0), np.int64), *pairs])
        inside = (start <= matches) & (matches < end)
        return rows[inside], matches[inside]

    def _bring(self, names: Sequence[str], most_rows: int) -> None:
        """Puts columns of the other table into the order of this one."""
        piles, start = Piles(), 0
        for batch in self.other.batches(names, most_rows):
            rows, matches = self._pairs_in(start, start + batch.rows)
            cells = (joined([batch.columns[name]]).take(matches - start) for name in names)
            piles.add(
                rows // PILE_ROWS, row=pa.array(rows), **{str(n): c for n, c in enumerate(cells)}
            )
            start += batch.rows
        spool, blocks = Spool(), []
        for pile, first in enumerate(range(0, len(self.matched), PILE_ROWS)):
            places = np.full(min(PILE_ROWS, len(self.matched) - first), -1)
            columns = dict.fromkeys(names, pa.nulls(len(places)))
            if found := piles.take(pile):
                places[found["row"].to_numpy() - first] = np.arange(len(found["row"]))
                order = pa.array(places, mask=places < 0)
                columns = {name: found[str(n)].take(order) for n, name in enumerate(names)}
            blocks.append(spool.keep(columns))
        self._blocks |= dict.fromkeys(names, blocks)
        self.own_notes = [note for note in self.other.notes if note.kind != "sheet_read"]

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        for name in (name for name in names if label_key(name) in self._in_doubt):
            raise InputError(
                f"data.join: both {self.name} and {self.other.name} have a column {name!r}. "
                "List those to take from the second in `data.join.columns`."
            )
        taken = [name for name in names if name in self._taken]
        if absent := [name for name in taken if name not in self._blocks]:
            self._bring(absent, most_rows)
        own, start = [name for name in names if name not in taken], 0
        for batch in self.inner.batches(own or list(self.on)[:1], most_rows):
            blocks = {name: self._blocks[name] for name in taken}
            brought, start = _Brought(blocks, start, batch.rows), start + batch.rows
            if start > len(self.matched):
                break
            columns = {**batch.columns, **brought.fetch(taken)}
            piece = batch.piece and _Beside(batch.piece, brought, frozenset(taken))
            yield replace(batch, columns={name: columns[name] for name in names}, piece=piece)
        self.check_unchanged()

    @property
    def columns_brought(self) -> list[str]:
        return list(self._blocks)

    def stored(self, name: str) -> pd.Series | None:
        return (self.other if name in self._taken else self.inner).stored(name)

    def locate(self, row: int) -> str:
        place = self.inner.locate(row)
        for start in range(0, self.other_rows if self.matched[row] else 0, PILE_ROWS):
            rows, matches = self._pairs_in(start, start + PILE_ROWS)
            for match in matches[rows == row].tolist():
                return f"{place} (joined to {self.other.locate(match)})"
        return place

    def check_unchanged(self) -> None:
        self.inner.check_unchanged()
        self.other.check_unchanged()


def _dealt(batches: Iterable[pa.Array], piles: int) -> Piles:
    dealt, start = Piles(), 0
    for keys in batches:
        rows = pa.array(np.arange(start, start + len(keys))).filter(keys.is_valid())
        start, keys = start + len(keys), keys.drop_null()
        hashes = pd.util.hash_array(keys.to_numpy(zero_copy_only=False), categorize=False)
        dealt.add((hashes % np.uint64(piles)).astype(np.int64), key=keys, row=rows)
    return dealt


@dataclass(frozen=True)
class _Brought:
    """A run of rows of the other table's columns."""

    blocks: Mapping[str, Sequence[Spooled]]
    start: int
    rows: int

    def fetch(self, names: Sequence[str]) -> Mapping[str, pa.Array]:
        first, last = self.start // PILE_ROWS, (self.start + self.rows - 1) // PILE_ROWS
        columns = {}
        for name in names:
            cells = joined([b.fetch([name])[name] for b in self.blocks[name][first : last + 1]])
            columns[name] = cells.slice(self.start - first * PILE_ROWS, self.rows)
        return columns

    def __reduce__(self) -> tuple[type[Held], tuple[object]]:
        """Another machine cannot see this one's temporary file, so it is sent the cells."""
        cells = self.fetch(list(self.blocks))
        return Held, ({name: pa.concat_arrays([column]) for name, column in cells.items()},)


@dataclass(frozen=True)
class _Beside:
    own: Piece
    brought: Piece
    taken: frozenset[str]

    def fetch(self, names: Sequence[str]) -> Mapping[str, pa.Array]:
        own = [name for name in names if name not in self.taken]
        brought = self.brought.fetch([name for name in names if name in self.taken])
        return {**(self.own.fetch(own) if own else {}), **brought}
