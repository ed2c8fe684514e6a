"""Protected attributes: who belongs to which group."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, product

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints, on_mark
from auditor.labels import CROSS, as_label


@dataclass(frozen=True)
class Attribute(ABC):
    name: str
    groups: tuple[str, ...]
    reference: str | None
    """As the config names it; None leaves it to the profile's rule."""

    @abstractmethod
    def codes(self, frame: pd.DataFrame) -> Ints:
        """Each row's position in `groups`; one past the end where the group is not known."""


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
        return np.array([*self.group_of_level, len(self.groups)])[frame[self.key].cat.codes]


@dataclass(frozen=True)
class Banded(Attribute):
    key: str
    edges: tuple[float, ...]

    def codes(self, frame: pd.DataFrame) -> Ints:
        values = reduce(on_mark, self.edges, frame[self.key].to_numpy())
        bands = np.searchsorted(self.edges, values, "right")
        return np.where(np.isnan(values), len(self.groups), bands)


def band_names(edges: Sequence[float]) -> tuple[str, ...]:
    text = [as_label(edge) for edge in edges]
    inner = (f"{low} to under {high}" for low, high in pairwise(text))
    return (f"under {text[0]}", *inner, f"{text[-1]} and over")


@dataclass(frozen=True)
class Crossed(Attribute):
    parts: tuple[Attribute, ...]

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
    return Crossed(
        CROSS.join(part.name for part in parts),
        tuple(CROSS.join(cell) for cell in product(*(part.groups for part in parts))),
        CROSS.join(references) if len(references) == len(parts) else None,
        tuple(parts),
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
