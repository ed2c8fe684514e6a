"""A seeded sample in which rows count alike and are independent, whatever the table's order.

Rows are drawn with probability proportional to their weight, systematically within each person,
and sparsely enough that hardly anyone is drawn twice. An analysis of the sample therefore needs
neither weights nor clusters.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.data.dataset import Partition
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.scan.count import Mapper, RowCounts
from auditor.scan.fingerprints import Fingerprints, fingerprints, scrambled, uniform
from auditor.scan.pool import Pool, Rates, draw_pool
from auditor.scan.repeats import COPIES, refuse_copied_rows
from auditor.scan.roles import ColumnRoles
from auditor.threads import on_threads

TOP_UP_A_GROUP = 2_000
TOP_UP_IN_ALL = 100_000
# The share of draws that may fall on someone who is drawn already.
MOST_REPEATED = 0.05
# So that no one person makes a value look common enough to be named.
MOST_DRAWS_A_PERSON = FEWEST_PEOPLE_NAMED - 1


@dataclass(frozen=True)
class Sample:
    """One row a person, in random order."""

    role_columns: pd.DataFrame
    x: Floats
    places: Ints
    """For each row, one of the table that is just like it."""
    everyone: Ints
    """The rows that are a uniform sample of all people."""
    members: dict[str, list[Ints]]
    """For each single attribute and each of its groups, the rows that are a uniform sample."""
    is_whole_table: bool
    """It holds every audited person once, but for those who are left out of all results."""


def draw_sample(
    roles: ColumnRoles,
    partitions: Sequence[Partition],
    row_counts: RowCounts,
    seed: int,
    mapper: Mapper,
    size: int,
) -> Sample:
    roles, rates = row_counts.roles, _rates(row_counts, size)
    pool = draw_pool(roles, partitions, rates, seed, mapper)
    if roles.may_repeat and pool.copies.mean() >= COPIES:
        refuse_copied_rows(np.concatenate(pool.matrices), pool.copies)
    draws = _Draws(roles, pool, seed)
    for_everyone = draws.at(rates.everyone, np.arange(len(pool.prints)))
    for_groups = []
    for attribute, rate_of_group in rates.groups:
        codes, times = attribute.codes(pool.role_columns), np.zeros_like(for_everyone)
        for code, rate in enumerate(rate_of_group[:-1]):
            own = np.flatnonzero(codes == code)
            times[own] = draws.at(rate, own)
        for_groups.append((attribute, codes, times))

    most = np.max([for_everyone, *(times for _, _, times in for_groups)], axis=0)
    rows = np.repeat(np.arange(len(most)), most)
    turn = np.arange(len(rows)) - np.repeat(np.cumsum(most) - most, most)
    order = _random_order(roles, pool, rows, seed)
    rows, turn = rows[order], turn[order]
    members = {}
    for attribute, codes, times in for_groups:
        drawn = np.where(turn < times[rows], codes[rows], -1)
        members[attribute.name] = [np.flatnonzero(drawn == g) for g in range(len(attribute.groups))]
    role_columns = pool.role_columns.iloc[rows].reset_index(drop=True)
    if roles.count_key:
        role_columns[roles.count_key] = 1.0
    return Sample(
        role_columns,
        _features_of(pool, rows, len(roles.features)),
        pool.places[rows],
        np.flatnonzero(turn < for_everyone[rows]),
        members,
        is_whole_table=rates.everyone == 1 and not roles.has_design,
    )


def _rates(row_counts: RowCounts, size: int) -> Rates:
    """Small groups are topped up."""
    roles = row_counts.roles
    highest = np.inf if roles.weight_key else 1.0
    rate = min(highest, size / row_counts.audited)
    groups = sum(len(sizes) for sizes in row_counts.group_sizes)
    top_up = min(TOP_UP_A_GROUP, TOP_UP_IN_ALL / max(groups, 1))
    wanted = (top_up / np.where(w > 0, w, np.inf)[:-1] for w in row_counts.group_weights)
    by_group = (np.append(np.clip(each, rate, highest), rate) for each in wanted)
    return Rates(rate, list(zip(roles.single_attributes, by_group, strict=True)))


def _random_order(roles: ColumnRoles, pool: Pool, rows: Ints, seed: int) -> Ints:
    """It follows from the features alone, so that another outcome or attribute does not change
    which rows an analysis takes first. Rows with equal features are numbered, to part them."""
    prints = np.concatenate([_prints_by_name(roles, matrix) for matrix in pool.matrices])[rows]
    codes = (a.codes(pool.role_columns).astype(float) for a in roles.single_attributes)
    groups = fingerprints(codes, len(pool.prints))
    ranked = np.argsort(prints)
    if not np.diff(prints[ranked]).all():
        ranked = np.lexsort((pool.prints[rows], groups[rows], prints))
    prints = prints[ranked]
    number = (np.arange(len(rows)) - np.searchsorted(prints, prints)).astype(np.uint64)
    return ranked[np.argsort(uniform(prints + scrambled(number), seed, "order"))]


def _prints_by_name(roles: ColumnRoles, x: Floats) -> Fingerprints:
    by_name = sorted(range(len(roles.features)), key=lambda column: roles.features[column].name)
    return fingerprints((x[:, column] for column in by_name), len(x))


def _features_of(pool: Pool, rows: Ints, features: int) -> Floats:
    """Column by column, as most analyses read it. Empties the pool."""
    x = np.empty((len(rows), features), order="F")

    def fill(column: int) -> None:
        x[:, column] = np.concatenate([matrix[:, column] for matrix in pool.matrices])[rows]

    list(on_threads(fill, range(features)))
    pool.matrices.clear()
    return x


class _Draws:
    """The second phase. A unit is one person, or without ids all who have the same row."""

    def __init__(self, roles: ColumnRoles, pool: Pool, seed: int) -> None:
        self._has_design, self._prints = roles.has_design, pool.prints
        self._weights = pool.people * roles.weights(pool.role_columns)
        self._units, self._people = pool.prints, pool.people
        if roles.id_key:
            ids = pool.role_columns[roles.id_key].to_numpy()
            self._units = np.where(np.isnan(ids), pool.prints, fingerprints([ids], len(ids)))
            self._people = np.where(np.isnan(ids), pool.people, 1)
        self._offsets = uniform(self._units, seed, "draws")

    def at(self, rate: float, rows: Ints) -> Ints:
        """How often each of these rows of the pool is drawn, at this rate or as near as can be."""
        if not self._has_design or not len(rows):
            return np.ceil(self._weights[rows] * rate - self._offsets[rows]).astype(np.int64)
        order = np.lexsort((self._prints[rows], self._units[rows]))
        rows = rows[order]
        _, first, unit = np.unique(self._units[rows], return_index=True, return_inverse=True)
        people = self._people[rows[first]]
        each = np.bincount(unit, self._weights[rows]) / people
        step = max(1 / rate, _step_with_few_repeats(each, people))
        widths = self._weights[rows] / np.maximum(step, each / MOST_DRAWS_A_PERSON)[unit]
        ends = np.cumsum(widths)
        ends -= (ends - widths)[first][unit] + self._offsets[rows]
        times = np.empty(len(rows), np.int64)
        times[order] = np.ceil(ends) - np.ceil(ends - widths)
        return times


def _step_with_few_repeats(weights: Floats, people: Floats) -> float:
    """The least of these weights beyond which lies no more than MOST_REPEATED of all weight."""
    order = np.argsort(-weights)
    weights, people = weights[order], people[order]
    beyond = np.cumsum(weights * people) - weights * np.cumsum(people)
    return float(weights[beyond <= MOST_REPEATED * (weights @ people)][-1])
