"""The first phase of the sample: a Poisson sample of distinct rows, chosen by their content.

Equal rows are kept or dropped together, which is unbiased once each is divided by its chance
(Horvitz and Thompson, 1952). Where they are so common that it would be imprecise, they are counted
in a sketch and the pool is drawn again with better chances for them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints, Singles
from auditor.data.dataset import Partition
from auditor.data.features import to_codes
from auditor.scan.count import Mapper, without_model
from auditor.scan.fingerprints import Fingerprints, bucket_of, fingerprints, uniform
from auditor.scan.groups import Attribute
from auditor.scan.roles import ColumnRoles

SKETCH_BUCKETS = 2**20
# A bucket that is this many standard deviations fuller than most holds copies of one row.
SKETCH_DEVIATIONS = 4
MOST_VARIANCE_FROM_COPIES = 0.5


@dataclass(frozen=True)
class Rates:
    """Draws for each unit of weight."""

    everyone: float
    groups: Sequence[tuple[Attribute, Floats]]


@dataclass(frozen=True)
class Pool:
    role_columns: pd.DataFrame
    matrices: list[Floats]
    """The features, in pieces, so that a wide sample is never held three times over."""
    places: Ints
    """Where in the table each stands, or the first that is just like it."""
    prints: Fingerprints
    people: Floats
    """How many in the table each stands for."""
    copies: Floats
    """How many rows of the table are just like it."""


def draw_pool(
    roles: ColumnRoles, partitions: Sequence[Partition], rates: Rates, seed: int, mapper: Mapper
) -> Pool:
    draw, mapper = partial(_draw, roles, rates, seed), without_model(mapper)
    pool, sketch = _merged(mapper(partial(draw, None), partitions))
    usual = np.median(sketch) if len(sketch) else 0
    copies = np.maximum(sketch - usual - SKETCH_DEVIATIONS * np.sqrt(usual + 1), 1)
    if copies @ (copies - 1) <= MOST_VARIANCE_FROM_COPIES * sketch.sum():
        return pool
    del pool
    return _merged(mapper(partial(draw, copies.astype(np.float32)), partitions))[0]


def _merged(parts: Iterable[tuple[Pool, Ints]]) -> tuple[Pool, Floats]:
    """And the sketch: how many of the rows that were left to chance fall in each bucket."""
    frames, places, sketch = [], [], np.zeros(0)
    matrices: list[Floats] = []
    prints, totals = np.empty(0, np.uint64), np.empty((2, 0))
    for part, buckets in parts:
        if len(buckets):
            sketch = sketch if len(sketch) else np.zeros(SKETCH_BUCKETS)
            np.add.at(sketch, buckets, 1.0)
        place = pd.Index(prints).get_indexer(pd.Index(part.prints))
        is_new, own = place < 0, np.array([part.people, part.copies])
        totals[:, place[~is_new]] += own[:, ~is_new]
        prints = np.concatenate([prints, part.prints[is_new]])
        totals = np.hstack([totals, own[:, is_new]])
        frames.append(part.role_columns[is_new])
        places.append(part.places[is_new])
        matrices += part.matrices if is_new.all() else [part.matrices[0][is_new]]
    role_columns = pd.concat(frames, ignore_index=True)
    return Pool(role_columns, matrices, np.concatenate(places), prints, *totals), sketch


def _draw(
    roles: ColumnRoles, rates: Rates, seed: int, copies: Singles | None, partition: Partition
) -> tuple[Pool, Ints]:
    frame = partition.read(roles.keys)
    # Without the count, so that a count table gives the sample of its expanded rows.
    columns = (to_codes(frame[key]) for key in sorted(roles.keys) if key != roles.count_key)
    prints = fingerprints(columns, len(frame))
    people = roles.audited(frame) * ~roles.is_left_out(frame)
    rate = np.full(len(frame), rates.everyone)
    for attribute, rate_of_group in rates.groups:
        rate = np.maximum(rate, rate_of_group[attribute.codes(frame)])
    chance = rate * people * roles.weights(frame)
    buckets = bucket_of(prints, SKETCH_BUCKETS)
    left_to_chance = buckets[(chance > 0) & (chance < 1)]
    chance = np.minimum(chance if copies is None else chance * copies[buckets], 1)
    kept = np.flatnonzero(uniform(prints, seed, "pool") < chance)
    which, distinct = pd.factorize(prints[kept])
    first = np.flatnonzero(np.diff(np.maximum.accumulate(which), prepend=-1))
    pool = Pool(
        frame[list(roles.role_keys)].iloc[kept[first]],
        [roles.matrix(frame, kept[first])],
        partition.first_row + kept[first],
        distinct,
        np.bincount(which, people[kept] / chance[kept]).astype(float),
        np.bincount(which).astype(float),
    )
    return pool, left_to_chance
