"""A seeded sample of people, chosen by row number so that partitioning does not change it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints, generator
from auditor.data.dataset import Partition
from auditor.scan.count import Mapper, RowCounts
from auditor.scan.groups import Attribute
from auditor.scan.roles import ColumnRoles

TOP_UP_A_GROUP = 2_000
TOP_UP_IN_ALL = 100_000


@dataclass(frozen=True)
class Sample:
    """One row a person, in random order."""

    role_columns: pd.DataFrame
    x: Floats
    everyone: Ints
    """The rows that are a uniform sample of all people."""
    members: dict[str, list[Ints]]
    """For each single attribute and each of its groups, the rows that are a uniform sample."""
    is_whole_table: bool


def draw_sample(
    roles: ColumnRoles,
    partitions: Sequence[Partition],
    row_counts: RowCounts,
    seed: int,
    mapper: Mapper,
    size: int,
) -> Sample:
    """Everyone has a ticket from 0 to 1, and is drawn if it is under one of their groups' rates."""
    rate = min(1.0, size / row_counts.audited)
    groups = sum(len(sizes) for sizes in row_counts.group_sizes)
    top_up = min(TOP_UP_A_GROUP, TOP_UP_IN_ALL / max(groups, 1))
    group_rates = [
        (attribute, np.append(np.clip(top_up / np.maximum(sizes[:-1], 1), rate, 1), rate))
        for attribute, sizes in zip(roles.single_attributes, row_counts.group_sizes, strict=True)
    ]
    parts = list(mapper(partial(_draw, roles, rate, group_rates, seed), partitions))
    frames = [frame for frame, _, _ in parts]
    tickets = np.concatenate([drawn for _, _, drawn in parts])
    order = generator(seed, "sample order").permutation(len(tickets))
    tickets = tickets[order]
    role_columns = pd.concat(frames, ignore_index=True).iloc[order].reset_index(drop=True)
    members = {}
    for attribute, rates in group_rates:
        codes = attribute.codes(role_columns)
        drawn_for_group = np.where(tickets < rates[codes], codes, -1)
        members[attribute.name] = [
            np.flatnonzero(drawn_for_group == code) for code in range(len(attribute.groups))
        ]
    # Filled part by part, so that a wide sample is never held three times over.
    x, places = np.empty((len(order), len(roles.features))), np.argsort(order)
    while parts:
        _, matrix, _ = parts.pop()
        places, own = np.split(places, [len(places) - len(matrix)])
        x[own] = matrix
    return Sample(
        role_columns, x, np.flatnonzero(tickets < rate), members, is_whole_table=rate == 1
    )


def _draw(
    roles: ColumnRoles,
    rate: float,
    group_rates: Sequence[tuple[Attribute, Floats]],
    seed: int,
    partition: Partition,
) -> tuple[pd.DataFrame, Floats, Floats]:
    frame = partition.read(roles.keys)
    rates = np.full(len(frame), rate)
    for attribute, rate_of_group in group_rates:
        rates = np.maximum(rates, rate_of_group[attribute.codes(frame)])
    stream = np.random.PCG64(generator(seed, "tickets").integers(2**63))
    offsets = np.random.Generator(stream.advance(partition.first_row)).random(len(frame))
    # The n people of one row hold the evenly spaced tickets (0 + offset) / n, (1 + offset) / n...
    people = roles.weights(frame)
    drawn = np.ceil(people * rates - offsets).astype(np.int64)
    rows = np.repeat(np.arange(len(frame)), drawn)
    place_in_row = np.arange(len(rows)) - np.repeat(np.cumsum(drawn) - drawn, drawn)
    role_columns = frame[list(roles.role_keys)].iloc[rows]
    if roles.count_key:
        role_columns = role_columns.assign(**{roles.count_key: 1.0})
    return role_columns, roles.matrix(frame, rows), (place_in_row + offsets[rows]) / people[rows]
