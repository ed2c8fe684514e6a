"""Results as the plain values that strict JSON can hold."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

# Beyond these, digits only tell the order in which sums were taken.
SIGNIFICANT_DIGITS = 12


def plain(value: Any) -> Any:
    """What is undefined or infinite becomes None, and so does an interval with neither end."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return float(f"{value:.{SIGNIFICANT_DIGITS}g}") + 0.0 if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    items = [plain(item) for item in value]
    return None if isinstance(value, tuple) and items == [None, None] else items
