"""Sums over the rows in each cell of a table, row by row and person by person."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.scan.tallies import UNKNOWN, Decisions
from auditor.stats.effective_size import PersonSums


def three_way(values: Floats) -> Ints:
    """NO, YES or UNKNOWN, from 0, 1 or NaN."""
    return np.fmin(values, UNKNOWN).astype(np.int64)


def count_cells(weights: Floats, indexes: Sequence[Ints], shape: tuple[int, ...]) -> Floats:
    cell = indexes[0]
    for index, size in zip(indexes[1:], shape[1:], strict=True):
        cell = cell * size
        cell += index
    return np.bincount(cell, weights, prod(shape)).astype(float, copy=False).reshape(shape)


@dataclass(frozen=True)
class Design:
    """For each row: how many people it stands for, the weight of each, and perhaps who it is."""

    counts: Floats
    weights: Floats
    person: Ints | None
    matters: bool

    def mean(self, values: Floats, per: Floats | None = None) -> "Mean":
        return Mean(self, values, per)


@dataclass(frozen=True)
class Mean:
    """The weighted mean of the values that are not NaN, or the ratio of their sum to `per`'s."""

    design: Design
    values: Floats
    per: Floats | None

    @cached_property
    def sides(self) -> Ints:
        return three_way(self.values)

    @cached_property
    def usual_terms(self) -> list[Floats]:
        return self.terms(self.design.person)

    def terms(self, unit: Ints | None) -> list[Floats]:
        """What each unit, or else each row, adds to the fields of `PersonSums`."""
        is_known = ~np.isnan(self.values)
        rows = people = self.design.counts * is_known
        values, bottom = np.where(is_known, self.values, 0), self.design.weights * (rows > 0)
        top = bottom * values
        squares = top * values
        if self.per is not None:
            bottom = bottom * np.where(is_known, self.per, 0)
        if unit is not None:
            rows, bottom, top, squares = (
                np.bincount(unit, each).astype(float, copy=False)
                for each in (rows, bottom, top, squares)
            )
            people = (rows > 0).astype(float)
        of_one_person = (bottom, top, squares, bottom**2, bottom * top, top**2)
        return [rows, people, *(people * each for each in of_one_person)]


class Cells:
    """The rows, divided into groups or into groups by segment."""

    def __init__(self, design: Design, cell: Ints, shape: tuple[int, ...]) -> None:
        self.design, self._cell, self._shape = design, cell, shape
        self._cell_of_unit, self._split_people = cell, None
        if (person := design.person) is not None:
            self._cell_of_unit = np.zeros(person.max(initial=-1) + 1, np.int64)
            self._cell_of_unit[person] = cell
            # Someone with rows in several cells is a unit in each.
            if (self._cell_of_unit[person] != cell).any():
                self._split_people, pairs = pd.factorize(person * prod(shape) + cell)
                self._cell_of_unit = pairs % prod(shape)

    def total(self, terms: Floats, *by: tuple[Ints, int]) -> Floats:
        indexes, sizes = [index for index, _ in by], [size for _, size in by]
        counts = count_cells(terms, (self._cell, *indexes), (prod(self._shape), *sizes))
        return counts.reshape(*self._shape, *sizes)

    def decisions(self, selected: Mean) -> Decisions:
        design, sides = self.design, (selected.sides, 3)
        heads = self.total(design.counts, sides)[..., :UNKNOWN]
        if not design.matters:
            return Decisions(heads, heads, None)
        weights = self.total(design.counts * design.weights, sides)[..., :UNKNOWN]
        return Decisions(heads, weights, self.person_sums(selected))

    def person_sums(self, mean: Mean) -> PersonSums:
        terms = mean.usual_terms if self._split_people is None else mean.terms(self._split_people)
        sums = (count_cells(each, [self._cell_of_unit], (prod(self._shape),)) for each in terms)
        return PersonSums(*(each.reshape(self._shape) for each in sums))
