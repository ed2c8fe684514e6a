"""The first look at every row: how many people there are, and whether their roles make sense."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeVar

import numpy as np
import pandas as pd

from auditor.arrays import Bools, Floats
from auditor.data.dataset import Partition
from auditor.errors import InputError
from auditor.scan.roles import ColumnRoles

MOST_PEOPLE_IN_A_ROW = 10**10
PROBABILITY_ROUNDING = 0.03
# So many groups of one person each are an identifier, not an attribute.
MOST_LONE_GROUPS = 10

Result = TypeVar("Result")


class Mapper(Protocol):
    """The built-in `map`, or one that runs elsewhere. Results come in the partitions' order."""

    def __call__(
        self, work: Callable[[Partition], Result], partitions: Sequence[Partition], /
    ) -> Iterable[Result]: ...


@dataclass(frozen=True)
class RowCounts:
    read: int
    audited: int
    group_sizes: Sequence[Floats]
    """For each of the single attributes; the last entry is the unknown."""
    fault: tuple[int, str] | None = None
    """The first row that cannot be right, and what is wrong with it."""


def count_rows(
    roles: ColumnRoles,
    partitions: Sequence[Partition],
    locate: Callable[[int], str],
    mapper: Mapper,
) -> RowCounts:
    parts = []
    for part in mapper(partial(_count, roles), partitions):
        if part.fault:
            raise InputError(f"{locate(part.fault[0])}: {part.fault[1]}")
        parts.append(part)
    sizes = [np.sum(each, axis=0) for each in zip(*(p.group_sizes for p in parts), strict=True)]
    for attribute, people in zip(roles.single_attributes, sizes, strict=True):
        alone = np.count_nonzero(people[:-1] == 1)
        if alone > MOST_LONE_GROUPS and alone > people[:-1].sum() / 2:
            raise InputError(
                f"protected.{attribute.name}: most people have a value of their own, as with an "
                "identifier. Name a column of groups, or give `bins` for a number."
            )
        if (
            attribute.reference
            and people.any()
            and not people[attribute.groups.index(attribute.reference)]
        ):
            raise InputError(
                f"protected.{attribute.name}.reference: nobody who can be audited is in "
                f"{attribute.reference!r}. Name another group."
            )
    return RowCounts(sum(p.read for p in parts), sum(p.audited for p in parts), sizes)


def _count(roles: ColumnRoles, partition: Partition) -> RowCounts:
    # A table of features alone still has to give its number of rows.
    frame = partition.read(roles.role_keys or roles.keys[:1])
    for is_wrong, message in _faults(roles, frame):
        if is_wrong.any():
            return RowCounts(0, 0, [], (partition.first_row + int(is_wrong.argmax()), message))
    weights = roles.weights(frame)
    sizes = [
        np.bincount(attribute.codes(frame), weights, len(attribute.groups) + 1).astype(float)
        for attribute in roles.single_attributes
    ]
    return RowCounts(int(roles.counts(frame).sum()), int(weights.sum()), sizes)


def _faults(roles: ColumnRoles, frame: pd.DataFrame) -> Iterator[tuple[Bools, str]]:
    counts = roles.counts(frame)
    yield (
        ~((counts >= 0) & (counts <= MOST_PEOPLE_IN_A_ROW) & (counts == np.floor(counts))),
        f"`data.count` must be a whole number of people from 0 to {MOST_PEOPLE_IN_A_ROW:,}.",
    )
    for role in (roles.outcome, roles.score):
        if role:
            yield np.isinf(role.values(frame)), f"column {role.column!r} is infinite."
    if (role := roles.required) and role.has_one_kind:
        yield (
            np.isnan(role.values(frame)),
            f"column {role.column!r} has labels of one kind only, so this row without one could "
            "be the other kind or not recorded. Write the other label in such rows, or remove "
            "those that are not recorded.",
        )
    for single in roles.single_attributes:
        yield from single.faults(frame)
    for attribute in roles.inferred:
        chances = attribute.probabilities(frame)
        adds_up = (chances >= 0).all(1) & (abs(chances.sum(1) - 1) <= PROBABILITY_ROUNDING)
        yield (
            ~adds_up & ~np.isnan(chances).all(1),
            f"the probabilities of {attribute.name!r} must lie from 0 to 1 and add up to 1, or "
            "all be blank. Give a column for every group.",
        )
