"""The first look at every row: how many people there are, and whether their roles make sense."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, TypeVar

import numpy as np
import pandas as pd

from auditor.arrays import Bools, Floats, Ints
from auditor.data.dataset import Partition
from auditor.errors import InputError
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.scan.repeats import refuse_repeated_ids, sightings
from auditor.scan.roles import ColumnRoles
from auditor.scan.segments import months_of
from auditor.threads import on_threads

MOST_PEOPLE_IN_A_ROW = 10**10
PROBABILITY_ROUNDING = 0.03
# So many groups of one person each are an identifier, not an attribute.
MOST_LONE_GROUPS = 10
# 6 RCNY 5-301(d).
EXCLUDABLE_SHARE = 0.02
ROWS_WATCHED_FOR_REPEATS = 50_000

Item = TypeVar("Item")
Result = TypeVar("Result")


class Mapper(Protocol):
    """The built-in `map`, or one that runs elsewhere. Results come in the items' order."""

    def __call__(
        self, work: Callable[[Item], Result], items: Sequence[Item], /
    ) -> Iterable[Result]: ...


def without_model(mapper: Mapper) -> Mapper:
    """For work that calls no model, and so need not stay on the caller's thread."""
    return on_threads if mapper is map else mapper


@dataclass(frozen=True)
class RowCounts:
    read: int
    audited: int
    group_sizes: Sequence[Floats]
    """For each of the single attributes; the last entry is the unknown."""
    group_weights: Sequence[Floats]
    """Likewise, in units of the mean weight."""
    months: Ints
    """Those that have an audited row, since January 1970."""
    roles: ColumnRoles
    """With what this pass found out."""


@dataclass(frozen=True)
class _Part:
    read: int
    audited: int
    weight: float
    groups: Sequence[Floats]
    """By attribute: people, their weight, and those without an id, by group."""
    members: Sequence[pd.DataFrame]
    """By attribute: a few ids of each group, enough to tell whether it is small."""
    excluded: Mapping[tuple[str, str], float]
    """People, by attribute and group."""
    months: Ints
    sightings: Sequence[pd.DataFrame]


def count_rows(
    roles: ColumnRoles,
    partitions: Sequence[Partition],
    locate: Callable[[int], str],
    mapper: Mapper,
) -> RowCounts:
    parts = []
    one_in = max(1, partitions[-1].first_row // ROWS_WATCHED_FOR_REPEATS)
    for part in without_model(mapper)(partial(_count, roles, one_in), partitions):
        if not isinstance(part, _Part):
            raise InputError(f"{locate(part[0])}: {part[1]}")
        parts.append(part)
    groups = [np.sum(each, axis=0) for each in zip(*(p.groups for p in parts), strict=True)]
    sizes = [each[0] for each in groups]
    _check_groups(roles, sizes)
    _check_exclusions(roles, parts)
    refuse_repeated_ids(roles, [part.sightings for part in parts])
    audited = sum(part.audited for part in parts)
    mean_weight = sum(part.weight for part in parts) / audited if audited else 1.0
    people = [each[2] + _with_an_id(parts, k, each.shape[1]) for k, each in enumerate(groups)]
    read, left_out = sum(part.read for part in parts), _left_out(roles, people, sizes, audited)
    return RowCounts(
        read,
        audited,
        sizes,
        [each[1] / mean_weight for each in groups],
        np.unique(np.concatenate([part.months for part in parts])),
        replace(roles, mean_weight=mean_weight, has_unrecorded=read > audited, left_out=left_out),
    )


def _with_an_id(parts: Sequence[_Part], attribute: int, groups: int) -> Ints:
    """People by group; too few where there are FEWEST_PEOPLE_NAMED or more."""
    if not parts[0].members:
        return np.zeros(groups, np.int64)
    members = pd.concat([part.members[attribute] for part in parts]).drop_duplicates()
    return np.bincount(members["group"], minlength=groups)


def _left_out(
    roles: ColumnRoles, people: Sequence[Floats], rows: Sequence[Floats], audited: int
) -> dict[str, Bools]:
    """Small groups that are also few together: a total less the other groups would be theirs."""
    found, lost = {}, 0.0
    for attribute, sizes, own_rows in zip(roles.single_attributes, people, rows, strict=True):
        is_small = (sizes > 0) & (sizes < FEWEST_PEOPLE_NAMED)
        if 0 < sizes[is_small].sum() < FEWEST_PEOPLE_NAMED:
            found[attribute.name] = is_small
            lost += own_rows[is_small].sum()
    return found if audited - lost >= FEWEST_PEOPLE_NAMED else {}


def _check_groups(roles: ColumnRoles, sizes: Sequence[Floats]) -> None:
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


def _check_exclusions(roles: ColumnRoles, parts: Sequence[_Part]) -> None:
    audited = sum(part.audited for part in parts)
    for attribute, group in parts[0].excluded:
        people = sum(part.excluded[attribute, group] for part in parts)
        if people and people >= EXCLUDABLE_SHARE * audited:
            raise InputError(
                f"protected.{attribute}.exclude: {group!r} holds {people / audited:.1%} of the "
                f"data, and only a group under {EXCLUDABLE_SHARE:.0%} may be excluded."
            )


def _count(roles: ColumnRoles, one_in: int, partition: Partition) -> _Part | tuple[int, str]:
    """Or the first row that cannot be right, and what is wrong with it."""
    # A table of features alone still has to give its number of rows.
    frame = partition.read([*roles.role_keys, *roles.likely_ids] or roles.keys[:1])
    for is_wrong, message in _faults(roles, frame):
        if is_wrong.any():
            return partition.first_row + int(is_wrong.argmax()), message
    people = roles.audited(frame)
    weights = people * roles.weights(frame) if roles.weight_key else people
    ids = frame[roles.id_key].to_numpy() if roles.id_key else None
    nameless = people if ids is None else people * np.isnan(ids)
    groups, members = [], []
    for attribute in roles.single_attributes:
        codes, size = attribute.codes(frame), len(attribute.groups) + 1
        sums = [np.bincount(codes, each, size) for each in (people, weights, nameless)]
        groups.append(np.array(sums, np.float64))
        if ids is not None:
            known = pd.DataFrame({"group": codes, "id": ids})[people > nameless]
            members.append(known.drop_duplicates().groupby("group").head(FEWEST_PEOPLE_NAMED))
    days = frame[roles.date_key].to_numpy()[people > 0] if roles.date_key else np.empty(0)
    return _Part(
        int(roles.counts(frame).sum()),
        int(people.sum()),
        float(weights.sum()),
        groups,
        members,
        {
            (a.name, group): float(people @ (a.codes(frame) == a.groups.index(group)))
            for a in roles.attributes
            for group in a.excluded
        },
        np.unique(months_of(days[~np.isnan(days)])),
        sightings(roles, frame, one_in),
    )


def _faults(roles: ColumnRoles, frame: pd.DataFrame) -> Iterator[tuple[Bools, str]]:
    counts = roles.counts(frame)
    yield (
        ~((counts >= 0) & (counts <= MOST_PEOPLE_IN_A_ROW) & (counts == np.floor(counts))),
        f"`data.count` must be a whole number of people from 0 to {MOST_PEOPLE_IN_A_ROW:,}.",
    )
    for role in (roles.outcome, roles.score):
        if role:
            yield np.isinf(role.values(frame)), f"column {role.column!r} is infinite."
    if roles.weight_key:
        weights = frame[roles.weight_key].to_numpy()
        yield (
            ~((weights > 0) & np.isfinite(weights)) & (counts > 0),
            "`data.weight` must be a number above 0. Correct it, or leave out such rows with "
            "`data.where`.",
        )
    for role, reached in roles.required.steps(frame) if roles.required else ():
        if role.has_one_kind:
            yield (
                np.isnan(role.values(frame)) & reached,
                f"column {role.column!r} has labels of one kind only, so this row without one "
                "could be the other kind or not recorded. Write the other label in such rows, or "
                "remove those that are not recorded.",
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
