"""The value types of report.json, and how a record becomes strict JSON.

JSON has null for all that is undefined. Read back, that is None in a field that may be None,
and NaN in a `Number`, in `Numbers` and at an open end of an `Interval`.
"""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from functools import cache
from typing import Annotated, Any, TypeVar, get_type_hints

import numpy as np
from pydantic import BaseModel, BeforeValidator, PlainValidator, TypeAdapter

from auditor.arrays import Bools, Floats, Ints

# Beyond twelve, digits only tell the order in which sums were taken.
_FLOAT_FORMAT = ".12g"
_OF_NUMPY, _AS_THEY_ARE = (np.ndarray, np.generic), (str, int, type(None))


def _array_of(kind: type, stored: object) -> PlainValidator:
    def as_array(values: object) -> Any:
        if not isinstance(values, list):
            raise ValueError("a list is expected")
        try:
            return np.array(values, kind)
        except TypeError:
            raise ValueError("a list of numbers is expected") from None

    return PlainValidator(as_array, json_schema_input_type=stored)


Number = Annotated[
    float,
    BeforeValidator(lambda v: math.nan if v is None else v, json_schema_input_type=float | None),
]
Interval = Annotated[
    tuple[Number, Number],
    BeforeValidator(
        lambda ends: (None, None) if ends is None else ends,
        json_schema_input_type=tuple[float | None, float | None] | None,
    ),
]
Numbers = Annotated[Floats, _array_of(np.float64, list[float | None] | list[list[float | None]])]
Counts = Annotated[Ints, _array_of(np.int64, list[int])]
Flags = Annotated[Bools, _array_of(np.bool_, list[bool])]


def plain(value: Any) -> Any:
    """What is undefined or infinite becomes None, and so does an interval with neither end."""
    if isinstance(value, float):
        return float(format(value, _FLOAT_FORMAT)) + 0.0 if math.isfinite(value) else None
    if isinstance(value, _OF_NUMPY):
        return plain(value.tolist())
    if isinstance(value, _AS_THEY_ARE):
        return value
    if isinstance(value, list):
        return list(map(plain, value))
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, BaseModel):
        value = value.model_dump(mode="json")
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    items = [plain(item) for item in value]
    return None if isinstance(value, tuple) and items == [None, None] else items


Record = TypeVar("Record")


def narrowed(record: Record, kind: type[Record]) -> Record:
    """Without the fields that a subclass of `kind` adds."""
    return kind(**{name: getattr(record, name) for name in get_type_hints(kind)})


@cache
def adapter_of(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def as_stored(record: Record) -> Record:
    """An analysis's record as it comes back from report.json, which is how charts take it."""
    kind: Any = type(record)
    return adapter_of(kind).validate_python(plain(record))
