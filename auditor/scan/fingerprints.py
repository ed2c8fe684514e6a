"""Random numbers that follow from what a row holds, and not from where it stands."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from auditor.arrays import Floats, Ints, generator

Fingerprints = NDArray[np.uint64]


def scrambled(bits: Fingerprints) -> Fingerprints:
    """SplitMix64's finaliser (Steele, Lea and Flood, 2014)."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return np.asarray(bits ^ (bits >> 31), np.uint64)


def fingerprints(columns: Iterable[Floats], rows: int) -> Fingerprints:
    """Equal for rows with equal values."""
    bits, spare = np.ones(rows, np.uint64), np.empty(rows, np.uint64)
    for values in columns:
        np.add(values, 0.0, out=spare.view(np.float64))  # Adding zero makes -0.0 plain 0.0.
        bits ^= spare
        bits *= 0x9E3779B97F4A7C15
        bits ^= np.right_shift(bits, 29, out=spare)
    return scrambled(bits)


def bucket_of(prints: Fingerprints, buckets: int) -> Ints:
    return (prints % buckets).astype(np.int64)


def uniform(prints: Fingerprints, seed: int, purpose: str) -> Floats:
    """From 0 to 1, and independent for each seed and purpose."""
    salt = generator(seed, purpose).integers(2**64, dtype=np.uint64)
    return (scrambled(prints ^ salt) >> 11) / 2.0**53
