"""Protected attributes: who belongs to which group."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import reduce
from itertools import pairwise, product

import numpy as np
import pandas as pd

from auditor.arrays import Bools, Floats, Ints, on_mark
from auditor.labels import CROSS, as_label

OLDEST = 120
DATE_KEY = "date"


@dataclass(frozen=True)
class Attribute(ABC):
    name: str
    groups: tuple[str, ...]
    reference: str | None
    """As the config names it; None leaves it to the profile's rule."""
    non_answers: frozenset[str] = field(default=frozenset(), kw_only=True)
    """Groups such as "Declined" that the config keeps. None of them may be the reference."""
    excluded: Mapping[str, str] = field(default_factory=dict, kw_only=True, hash=False)
    """Groups that the config leaves out of the ratios, each with the reason."""

    @property
    def singles(self) -> tuple["Attribute", ...]:
        """Itself, or the attributes that it crosses."""
        return (self,)

    @abstractmethod
    def codes(self, frame: pd.DataFrame) -> Ints:
        """Each row's position in `groups`; one past the end where the group is not known."""

    def faults(self, frame: pd.DataFrame) -> Iterator[tuple[Bools, str]]:
        """Rows that cannot be right, and what is wrong with them."""
        return iter(())


@dataclass(frozen=True)
class Everyone(Attribute):
    def codes(self, frame: pd.DataFrame) -> Ints:
        return np.zeros(len(frame), np.int64)


EVERYONE = Everyone("", ("",), None)


@dataclass(frozen=True)
class Labelled(Attribute):
    key: str
    group_of_level: tuple[int, ...]

    def codes(self, frame: pd.DataFrame) -> Ints:
        # A missing label has code -1, which picks the entry added at the end.
        return np.array([*self.group_of_level, len(self.groups)])[frame[self.key].array.codes]


@dataclass(frozen=True)
class Overruled(Labelled):
    """Some levels of a second column settle the group, whatever the first says."""

    second_key: str
    overruling_levels: tuple[int, ...]
    overruling_group: int

    def codes(self, frame: pd.DataFrame) -> Ints:
        is_overruled = np.isin(frame[self.second_key].array.codes, self.overruling_levels)
        return np.where(is_overruled, self.overruling_group, super().codes(frame))


@dataclass(frozen=True)
class Banded(Attribute):
    key: str
    edges: tuple[float, ...]

    def values(self, frame: pd.DataFrame) -> Floats:
        return frame[self.key].to_numpy()

    def codes(self, frame: pd.DataFrame) -> Ints:
        values = reduce(on_mark, self.edges, self.values(frame))
        bands = np.searchsorted(self.edges, values, "right")
        return np.where(np.isnan(values), len(self.groups), bands)


@dataclass(frozen=True)
class Age(Banded):
    """In years."""

    def faults(self, frame: pd.DataFrame) -> Iterator[tuple[Bools, str]]:
        years = self.values(frame)
        yield (
            (years < 0) | (years >= OLDEST + 1),
            f"protected.{self.name}: this row gives an age under 0 or over {OLDEST}. Correct it, "
            "or list the value under `data.missing` if it stands for unknown.",
        )


@dataclass(frozen=True)
class AgeFromBirth(Age):
    as_of: date | None
    """None takes each row's own date."""

    def values(self, frame: pd.DataFrame) -> Floats:
        born = super().values(frame)
        if self.as_of:
            return whole_years(born, np.array([(self.as_of - date(1970, 1, 1)).days], float))
        return whole_years(born, frame[DATE_KEY].to_numpy())


def whole_years(start: Floats, end: Floats) -> Floats:
    """Between days since 1970. In a common year, a birthday on 29 February falls on 1 March."""

    def as_yyyymmdd(days: Floats) -> Floats:
        day = np.floor(np.nan_to_num(days)).astype(np.int64).astype("datetime64[D]")
        month = day.astype("datetime64[M]")
        year, month_of_year = np.divmod(month.astype(np.int64), 12)
        digits = year * 10_000 + month_of_year * 100 + (day - month).astype(np.int64)
        return np.where(np.isnan(days), np.nan, digits)

    return np.floor((as_yyyymmdd(end) - as_yyyymmdd(start)) / 10_000)


def band_names(edges: Sequence[float]) -> tuple[str, ...]:
    text = [as_label(edge) for edge in edges]
    inner = (f"{low} to under {high}" for low, high in pairwise(text))
    return (f"under {text[0]}", *inner, f"{text[-1]} and over")


@dataclass(frozen=True)
class Crossed(Attribute):
    parts: tuple[Attribute, ...]

    @property
    def singles(self) -> tuple[Attribute, ...]:
        return self.parts

    def codes(self, frame: pd.DataFrame) -> Ints:
        combined = np.zeros(len(frame), np.int64)
        unknown = np.zeros(len(frame), bool)
        for part in self.parts:
            codes = part.codes(frame)
            combined = combined * len(part.groups) + codes
            unknown |= codes == len(part.groups)
        return np.where(unknown, len(self.groups), combined)


def cross(parts: Sequence[Attribute]) -> Crossed:
    references = [part.reference for part in parts if part.reference is not None]
    cells = list(product(*(part.groups for part in parts)))
    return Crossed(
        CROSS.join(part.name for part in parts),
        tuple(CROSS.join(cell) for cell in cells),
        CROSS.join(references) if len(references) == len(parts) else None,
        tuple(parts),
        non_answers=frozenset(
            CROSS.join(cell)
            for cell in cells
            if any(group in part.non_answers for group, part in zip(cell, parts, strict=True))
        ),
    )


@dataclass(frozen=True)
class Inferred:
    """An attribute for which each person has a probability of each group, and no label."""

    name: str
    groups: tuple[str, ...]
    reference: str | None
    keys: tuple[str, ...]

    def probabilities(self, frame: pd.DataFrame) -> Floats:
        return frame[list(self.keys)].to_numpy()
