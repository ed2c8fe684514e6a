"""Names for the array types, and the source of every random draw."""

import zlib

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def generator(seed: int, *purpose: str) -> np.random.Generator:
    """A random stream of its own for each purpose, so that no draw depends on another's order."""
    return np.random.default_rng([seed, *(zlib.crc32(part.encode()) for part in purpose)])
