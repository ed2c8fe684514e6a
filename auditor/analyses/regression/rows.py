"""The audited rows in small blocks on disk, for a regression to pass over as often as it needs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from math import ceil

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Bools, Floats
from auditor.data.dataset import Partition
from auditor.data.spool import Held, Spool, Spooled
from auditor.models.base import Prediction
from auditor.scan.count import without_model
from auditor.scan.groups import Attribute, Inferred
from auditor.scan.result import ROWS_A_BUCKET, ByPerson, ScanResult
from auditor.scan.roles import ColumnRoles
from auditor.scan.scorer import Scorer

ROWS_A_BLOCK = 2**14
HEADS, WEIGHT, PERSON = "heads", "weight", "person"

Columns = Callable[[pd.DataFrame, Prediction | None], Mapping[str, Floats]]
"""What to keep of some rows, beyond their weights and groups. It must pickle, for Dask."""


@dataclass(frozen=True)
class Block:
    """Some rows, among them all of each of their people's. A column is read when first used."""

    piece: Spooled | Held
    kept: Bools | slice = field(default_factory=lambda: slice(None))
    read: dict[str, Floats] = field(default_factory=dict)

    def __getitem__(self, key: str) -> Floats:
        if key not in self.read:
            self.read[key] = self.piece.fetch([key])[key].to_numpy()[self.kept]
        return self.read[key]

    def __len__(self) -> int:
        return len(self[HEADS])

    @property
    def weights(self) -> Floats:
        return self[HEADS] * self[WEIGHT]


Where = Callable[[Block], Bools]


@dataclass(frozen=True)
class RegressionRows:
    pieces: Sequence[Spooled | Held]
    has_ids: bool
    conditions: tuple[Where, ...] = ()

    def __iter__(self) -> Iterator[Block]:
        for piece in self.pieces:
            block = Block(piece)
            if self.conditions:
                kept = np.logical_and.reduce([holds(block) for holds in self.conditions])
                block = block if kept.all() else Block(piece, kept)
            if len(block):
                yield block

    def where(self, *conditions: Where) -> "RegressionRows":
        return RegressionRows(self.pieces, self.has_ids, (*self.conditions, *conditions))

    def having(self, key: str) -> "RegressionRows":
        return self.where(lambda block: ~np.isnan(block[key]))

    def thinned(self, keys: Iterable[str], most: int) -> Block:
        """All of them if they are few enough, or else evenly spaced ones. There must be some."""
        step, keys = ceil(sum(map(len, self)) / most), [HEADS, WEIGHT, *keys]
        parts = [{key: block[key][::step].copy() for key in keys} for block in self]
        return Block(Held({k: pa.array(np.concatenate([p[k] for p in parts])) for k in keys}))

    def by_person(self, block: Block, terms: Floats) -> Floats:
        """From terms (by row, last), weighted sums whose outer product is a sandwich's meat."""
        if self.has_ids:
            return np.add.reduceat(terms * block[WEIGHT], _firsts(block[PERSON]), axis=-1)
        return terms * (block[WEIGHT] * np.sqrt(block[HEADS]))

    def people(self, block: Block, shares: Floats) -> Floats:
        """Sums over people, who count once however many rows they have."""
        if self.has_ids:
            return np.maximum.reduceat(shares, _firsts(block[PERSON]), axis=-1).sum(-1)
        return shares @ block[HEADS]


def _firsts(person: Floats) -> np.ndarray:
    """Where each person's rows start. NaN equals nothing, so a row without an id is a person."""
    return np.flatnonzero(np.append(True, person[1:] != person[:-1]))


@dataclass(frozen=True)
class Membership:
    """How far each row belongs to each group: 0 or 1 for a label, or else a probability."""

    attribute: Attribute | Inferred

    @property
    def is_inferred(self) -> bool:
        return isinstance(self.attribute, Inferred)

    @property
    def size(self) -> int:
        return len(self.attribute.groups)

    @property
    def keys(self) -> list[str]:
        count = self.size if self.is_inferred else 1
        return [f"group:{k}:{self.attribute.name}" for k in range(count)]

    def columns(self, frame: pd.DataFrame) -> dict[str, Floats]:
        if isinstance(self.attribute, Inferred):
            chances = self.attribute.probabilities(frame).T
            return dict(zip(self.keys, chances / chances.sum(0), strict=True))
        codes = self.attribute.codes(frame)
        return {self.keys[0]: np.where(codes < self.size, codes, np.nan)}

    def known(self, rows: RegressionRows) -> RegressionRows:
        return rows.having(self.keys[0])

    def of(self, block: Block) -> Floats:
        """By group and row."""
        if self.is_inferred:
            return np.array([block[key] for key in self.keys])
        return (block[self.keys[0]] == np.arange(self.size)[:, None]).astype(float)


def memberships(roles: ColumnRoles) -> list[Membership]:
    attributes: list[Attribute | Inferred] = [*roles.single_attributes, *roles.inferred]
    return list(map(Membership, attributes))


def every_row(
    scan: ScanResult,
    columns: Columns,
    more_keys: Sequence[str] = (),
    *,
    needs_model: bool = False,
    with_unrecorded: bool = False,
) -> RegressionRows:
    """One more pass over the table, unless the sample holds all that is wanted."""
    roles, sample = scan.row_counts.roles, scan.sample
    if sample.is_whole_table and not more_keys and not with_unrecorded:
        return stored([kept_of(roles, columns, sample.role_columns, scan.prediction)])
    scorer = scan.scorer if needs_model else None
    work = partial(_read, roles, columns, more_keys, scorer, with_unrecorded)
    mapper = scan.mapper if scorer else without_model(scan.mapper)
    frames = (frame for frame in mapper(work, scan.partitions) if frame is not None)
    if roles.id_key is None:
        return stored(frames)
    people = ByPerson(roles, ceil(scan.row_counts.read / ROWS_A_BUCKET))
    for frame in frames:
        people.keep(frame)
    named = (frame.rename(columns={roles.id_key: PERSON}) for frame in people.buckets())
    return stored((frame.sort_values(PERSON) for frame in named), has_ids=True)


def _read(
    roles: ColumnRoles,
    columns: Columns,
    more_keys: Sequence[str],
    scorer: Scorer | None,
    with_unrecorded: bool,
    partition: Partition,
) -> pd.DataFrame | None:
    frame = partition.read([*(scorer.keys(partition) if scorer else roles.role_keys), *more_keys])
    people = roles.counts(frame) if with_unrecorded else roles.audited(frame)
    is_audited = (people > 0) & ~roles.is_left_out(frame)
    if not is_audited.any():
        return None
    prediction = scorer.predict(partition, frame, is_audited) if scorer else None
    return kept_of(roles, columns, frame if is_audited.all() else frame[is_audited], prediction)


def kept_of(
    roles: ColumnRoles, columns: Columns, frame: pd.DataFrame, prediction: Prediction | None
) -> pd.DataFrame:
    kept = {HEADS: roles.counts(frame), WEIGHT: roles.weights(frame), **columns(frame, prediction)}
    for membership in memberships(roles):
        kept |= membership.columns(frame)
    if roles.id_key:
        kept[roles.id_key] = frame[roles.id_key].to_numpy()
    return pd.DataFrame(kept, dtype=float, copy=False)


def stored(frames: Iterable[pd.DataFrame], *, has_ids: bool = False) -> RegressionRows:
    spool, pieces = Spool(), []
    for frame in frames:
        columns = {key: frame[key].to_numpy() for key in frame}
        starts = np.arange(0, len(frame), ROWS_A_BLOCK)
        if has_ids:
            firsts = _firsts(columns[PERSON])
            starts = np.unique(firsts[np.searchsorted(firsts, starts, "right") - 1])
        for start, end in pairwise([*starts, len(frame)]):
            pieces.append(spool.keep({k: pa.array(v[start:end]) for k, v in columns.items()}))
    return RegressionRows(pieces, has_ids)
