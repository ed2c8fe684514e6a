"""Features as one float matrix.

A number is itself, a date its days since 1970-01-01, a label its level's position, missing NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from auditor.arrays import Floats
from auditor.data.forms import Form, Listed
from auditor.data.typing.dates import date_label
from auditor.labels import MISSING, as_label


@dataclass(frozen=True)
class Feature:
    name: str
    levels: tuple[str, ...] | None = None
    """As a report may show them. None for a number or a date."""
    attribute: str | None = None
    """The protected attribute that this very column is, if any."""
    is_date: bool = False
    form: Form | None = None
    """Restores the table's own cells, for a model."""


def to_codes(column: pd.Series) -> Floats:
    """One column of a partition, as it stands in the matrix."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.array.codes
        return np.where(codes < 0, np.nan, codes)
    return column.to_numpy(np.float64)


def label_of(feature: Feature, value: float) -> str:
    if np.isnan(value):
        return MISSING
    if feature.is_date:
        return date_label(value)
    return as_label(float(value)) if feature.levels is None else feature.levels[int(value)]


class Decoder:
    """Turns a matrix back into a frame: each feature in its form, or else float or categorical."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self._names = pd.Index([feature.name for feature in features])
        forms = (feature.form or _categorical(feature) for feature in features)
        self._forms = {i: form for i, form in enumerate(forms) if form and not form.is_plain}

    def __call__(self, x: Floats) -> pd.DataFrame:
        if not self._forms:
            return pd.DataFrame(x, columns=self._names, copy=False)
        columns = dict(zip(self._names, x.T, strict=True))
        for position, form in self._forms.items():
            columns[self._names[position]] = form(x[:, position])
        return pd.DataFrame(columns, copy=False)


def _categorical(feature: Feature) -> Form | None:
    if feature.levels is None:
        return None
    codes = [*range(len(feature.levels)), -1]
    return Listed("text", pd.Categorical.from_codes(codes, feature.levels), len(feature.levels))
