"""Array types, the source of every random draw, and the arithmetic that charts share."""

import math
import zlib
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


def order_of_magnitude(value: float) -> int:
    return math.floor(math.log10(value))


def on_mark(values: Floats, mark: float) -> Floats:
    """0.7 in single precision is a little under 0.7, yet it is on a threshold of 0.7."""
    with np.errstate(over="ignore"):
        single = float(np.float32(mark))
    # Where single precision is coarse, its neighbour is a value in its own right.
    return np.where(values == single, mark, values) if not single.is_integer() else values


def reaches(scores: Floats, threshold: float, direction: int) -> Bools:
    """Who is favoured. The threshold itself is favourable."""
    return direction * on_mark(scores, threshold) >= direction * threshold


def generator(seed: int, *purpose: str) -> np.random.Generator:
    """A random stream of its own for each purpose, so that no draw depends on another's order."""
    return np.random.default_rng([seed, *(zlib.crc32(part.encode()) for part in purpose)])
