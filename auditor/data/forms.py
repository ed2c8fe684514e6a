"""From a column of the float matrix back to the table's own cells, in their own type."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Floats
from auditor.data.typing.dates import to_datetimes
from auditor.data.typing.gaps import kinds_of

AS_STORED = "as stored"
"""In place of a setting, for the form that the source itself gives."""


@dataclass(frozen=True, eq=False)
class Form(ABC):
    """One way to give a column to a model. Every value that it gives is one the column can hold."""

    setting: str
    """What `data.types` would say of the column to ask for this form."""

    @abstractmethod
    def __call__(self, values: Floats) -> Any: ...

    @property
    def is_plain(self) -> bool:
        """Whether the matrix already holds it."""
        return False


@dataclass(frozen=True, eq=False)
class Cast(Form):
    """Numbers that a float holds exactly."""

    dtype: Any
    gaps: tuple[float, ...] = (np.nan,)
    """What stood in the table for each kind of gap."""
    divisor: int = 1

    def __call__(self, values: Floats) -> Any:
        if self._has_codes:
            missing, values = np.isnan(values), values.copy()
            values[missing] = np.array(self.gaps)[kinds_of(values[missing])]
        if self.dtype.kind in "iu":
            values = np.rint(values)
        elif self.divisor != 1:
            values = values / self.divisor
        if not isinstance(self.dtype, np.dtype):
            return pd.Series(values).astype(self.dtype)
        return values.astype(self.dtype, copy=False)

    @property
    def _has_codes(self) -> bool:
        return not np.isnan(self.gaps).all()

    @property
    def is_plain(self) -> bool:
        return self.dtype == np.float64 and self.divisor == 1 and not self._has_codes


@dataclass(frozen=True, eq=False)
class Moments(Form):
    """Timestamps that a float holds exactly."""

    dtype: Any

    def __call__(self, values: Floats) -> Any:
        moments = pd.Series(to_datetimes(values))
        if zone := getattr(getattr(self.dtype, "pyarrow_dtype", self.dtype), "tz", None):
            summer = np.ones(len(moments), bool)
            moments = moments.dt.tz_localize(zone, ambiguous=summer, nonexistent="shift_forward")
        return moments.astype(self.dtype)

    def restores(self, days: Floats, cells: pa.Array) -> bool:
        """Not so with nanoseconds, far-off times, or the hour that repeats when clocks go back."""
        try:
            return pa.array(self(days)).cast(cells.type).equals(cells)
        except (ValueError, OverflowError):
            return False


@dataclass(frozen=True, eq=False)
class Listed(Form):
    """Any cells at all, looked up in a list of the different ones."""

    cells: Any
    """An array of the filled cells, then one for each kind of gap."""
    filled: int
    points: Floats | None = None
    """Ascending: the number that stands for each filled cell. None where that is its position."""

    def __call__(self, values: Floats) -> Any:
        missing = np.isnan(values)
        if self.points is None:
            at = np.where(missing, 0, values).astype(np.intp)
        else:
            at = self._nearest(self.points, values)
        at[missing] = self.filled + kinds_of(values[missing])
        cells = self.cells.take(at)
        # Left to itself, pandas would infer another type for objects.
        return pd.Series(cells, dtype=object, copy=False) if cells.dtype == object else cells

    @staticmethod
    def _nearest(points: Floats, values: Floats) -> Any:
        if not len(points):
            return np.zeros(len(values), np.intp)
        above = np.searchsorted(points, values).clip(max=len(points) - 1)
        below = (above - 1).clip(min=0)
        with np.errstate(invalid="ignore"):
            return np.where(values - points[below] < points[above] - values, below, above)
