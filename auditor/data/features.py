"""Features as one float matrix: a number is itself, a label its level's position, missing NaN."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from auditor.arrays import Floats
from auditor.labels import MISSING, as_label


@dataclass(frozen=True)
class Feature:
    name: str
    levels: tuple[str, ...] | None = None
    """None for a number."""
    attribute: str | None = None
    """The protected attribute that this very column is, if any."""


def to_codes(column: pd.Series) -> Floats:
    """One column of a partition, as it stands in the matrix."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        return np.where(codes < 0, np.nan, codes)
    return np.asarray(column, np.float64)


def label_of(feature: Feature, value: float) -> str:
    if np.isnan(value):
        return MISSING
    return as_label(float(value)) if feature.levels is None else feature.levels[int(value)]


class Decoder:
    """Turns a matrix back into a frame of float and categorical columns."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self._names = pd.Index([feature.name for feature in features])
        self._dtypes = {
            position: pd.CategoricalDtype(feature.levels)
            for position, feature in enumerate(features)
            if feature.levels is not None
        }

    def __call__(self, x: Floats) -> pd.DataFrame:
        if not self._dtypes:
            return pd.DataFrame(x, columns=self._names, copy=False)
        columns = dict(zip(self._names, x.T, strict=True))
        for position, dtype in self._dtypes.items():
            codes = np.fmax(x[:, position], -1).astype(np.int32)  # NaN becomes -1, for missing
            columns[self._names[position]] = pd.Categorical.from_codes(codes, dtype=dtype)
        return pd.DataFrame(columns, copy=False)
