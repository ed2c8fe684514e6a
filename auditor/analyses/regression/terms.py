"""How a control enters a regression: indicators, a straight line, or a linear spline."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import ClassVar

import numpy as np

from auditor.analyses.regression.rows import Block
from auditor.arrays import Floats

ROWS_FOR_KNOTS = 50_000
MOST_KNOTS = 20
FEWEST_KNOTS = 2
MOST_SPLINE_COLUMNS = 60
# Peduzzi et al. (1996) ask for 10; curves are given no more than half of that allowance.
EVENTS_A_COLUMN = 20
MOST_CROSSED = 4
TAIL = 0.001
FAR = 10
"""In interquartile ranges from the median."""


@dataclass(frozen=True, eq=False)
class Term(ABC):
    keys: tuple[str, ...]
    """The columns that it is made of."""
    penalty: ClassVar[float] = 0
    """In a logit: the precision of a normal prior on its coefficients."""

    @property
    def width(self) -> int:
        return 1

    @abstractmethod
    def fill(self, block: Block, out: Floats) -> None:
        """Writes its columns, each as a row of `out`."""


@dataclass(frozen=True, eq=False)
class Indicators(Term):
    levels: Floats
    """All but the commonest."""

    @property
    def width(self) -> int:
        return len(self.levels)

    def fill(self, block: Block, out: Floats) -> None:
        out[:] = block[self.keys[0]] == self.levels[:, None]


@dataclass(frozen=True, eq=False)
class LinearTerm(Term):
    centre: float
    scale: float
    ends: Floats
    """Beyond them a square or a product goes no further, so that one wild value cannot rule it."""

    def fill(self, block: Block, out: Floats) -> None:
        out[0] = self.standard(block[self.keys[0]])

    def standard(self, values: Floats) -> Floats:
        return (values - self.centre) / self.scale

    def tamed(self, block: Block) -> Floats:
        return self.standard(np.clip(block[self.keys[0]], *self.ends))


@dataclass(frozen=True, eq=False)
class Bends(Term):
    """What makes a line a curve: a square, and a ramp from each knot to the next.

    Ramps end, so a code such as 99999999 leaves the rest of the curve as it is.
    """

    line: LinearTerm
    knots: Floats
    # Without one, a tail in which everyone gets the same decision would run off to infinity.
    penalty = 1 / 10**2

    @property
    def width(self) -> int:
        return len(self.knots)

    def fill(self, block: Block, out: Floats) -> None:
        ramps = out[1:]
        np.square(self.line.tamed(block), out=out[0])
        np.subtract(block[self.keys[0]], self.knots[:-1, None], out=ramps)
        ramps /= np.diff(self.knots)[:, None]
        np.clip(ramps, 0, 1, out=ramps)


@dataclass(frozen=True, eq=False)
class Product(Term):
    first: LinearTerm
    second: LinearTerm

    def fill(self, block: Block, out: Floats) -> None:
        out[0] = self.first.tamed(block) * self.second.tamed(block)


def quantiles(some: Block, key: str, shares: Floats | Sequence[float]) -> Floats:
    """Always values that occur, so that a table of counts has those of its expanded rows."""
    return np.quantile(some[key], shares, weights=some.weights, method="inverted_cdf")


def line(some: Block, key: str) -> LinearTerm:
    low, first, middle, third, high = quantiles(some, key, [TAIL, 0.25, 0.5, 0.75, 1 - TAIL])
    scale = (third - first) or (high - low) or np.ptp(some[key]) or 1
    ends = np.clip([low, high], middle - FAR * scale, middle + FAR * scale)
    return LinearTerm((key,), middle, scale, ends)


def indicators(some: Block, key: str, levels: int) -> Indicators:
    commonest = np.bincount(some[key].astype(np.int64), some.weights).argmax()
    return Indicators((key,), np.delete(np.arange(levels, dtype=float), commonest))


def bends(some: Block, straight: LinearTerm, knots: int) -> Bends:
    # Closer together in the tails, where a group that is far from the rest lies.
    shares = (1 - np.cos(np.linspace(0, np.pi, knots + 2)[1:-1])) / 2
    inner = quantiles(some, straight.keys[0], shares)
    return Bends(straight.keys, straight, np.union1d(inner, straight.ends))


def curves(some: Block, lines: Sequence[LinearTerm], events: float) -> list[Term]:
    """Splines for the numbers, and products of the first few: a price grid has both."""
    bent = [each for each in lines if len(np.unique(some[each.keys[0]])) > 2]
    room = min(MOST_SPLINE_COLUMNS, events / EVENTS_A_COLUMN)
    # The first, which matter most, get more of the knots.
    claims = 1 / np.sqrt(1 + np.arange(len(bent)))
    knots = np.clip(room * claims / max(claims.sum(), 1), FEWEST_KNOTS, MOST_KNOTS)
    return [
        *(bends(some, each, int(count)) for each, count in zip(bent, knots, strict=True)),
        *(Product(a.keys + b.keys, a, b) for a, b in combinations(bent[:MOST_CROSSED], 2)),
    ]
