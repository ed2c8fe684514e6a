"""Each list of records in the schema as a flat table, for the CSV files and the workbook."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from auditor.schema.attribution import Gap
from auditor.schema.base import Counts, Flags, Interval, Numbers, plain
from auditor.schema.effects import Effect
from auditor.schema.report import ReportData

NOT_TABLES = ("plots", "distributions", "pdp_pairs")
# The fields that tell whose a nested record is.
KEYS = ("id", "attribute", "group", "feature")

Kind = Literal["records", "interval", "array", "by_name", "intervals_by_name", "code", "value"]


class IntervalEnds(NamedTuple):
    """Of an interval."""

    low: float | None
    high: float | None


class TabledRecord(NamedTuple):
    record: Any
    """The record that the cells were taken from."""
    cells: dict[str, Any]
    """By field: `IntervalEnds`, or the value as report.json has it."""


def flat_tables(report: ReportData) -> dict[str, list[TabledRecord]]:
    tables: dict[str, list[TabledRecord]] = defaultdict(list)
    for name, row in _tables_in(report, ""):
        tables[name].append(row)
    return dict(tables)


def row_of(record: Any) -> TabledRecord:
    """A record's own row, without the tables that it holds."""
    *_, (_, row) = _rows("", record, {})
    return row


def is_code(record: Any, field: str) -> bool:
    """Whether a field holds one of auditor's own few words, and never a user's."""
    record_type: Any = type(record)
    return _kinds(record_type).get(field) == "code"


def _kind(annotation: Any) -> Kind:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation in (Interval, Interval | None):
        return "interval"
    if annotation in (Numbers, Counts, Flags):
        return "array"
    if origin is list and is_dataclass(arguments[0]):
        return "records"
    if origin is dict:
        return "intervals_by_name" if arguments[1] == Interval else "by_name"
    return "code" if Literal in (origin, *map(get_origin, arguments)) else "value"


@cache
def _kinds(record_type: Any) -> dict[str, Kind]:
    annotations = get_type_hints(record_type, include_extras=True)
    return {field.name: _kind(annotations[field.name]) for field in fields(record_type)}


def _fields(record: Any) -> Iterator[tuple[str, Kind, Any]]:
    record_type: Any = type(record)
    return ((name, kind, getattr(record, name)) for name, kind in _kinds(record_type).items())


def _tables_in(part: Any, prefix: str) -> Iterator[tuple[str, TabledRecord]]:
    """Each row with its table's name, for a part of the report that is no row itself."""
    for name, kind, value in _fields(part):
        if prefix + name in NOT_TABLES:
            continue
        if kind == "records":
            for record in value:
                yield from _rows(prefix + name, record, {})
        elif is_dataclass(value):
            yield from _tables_in(value, f"{prefix}{name}_")


def _rows(table: str, record: Any, owner: dict[str, Any]) -> Iterator[tuple[str, TabledRecord]]:
    """Records within a record go into a table of their own, as do curves and a gap's parts."""
    keys = owner | {name: getattr(record, name) for name in KEYS if hasattr(record, name)}
    cells = dict(owner)
    spread: dict[Any, dict[str, Any]] = defaultdict(dict)
    for name, kind, value in _fields(record):
        if kind == "records" and value:
            for nested in value:
                yield from _rows(f"{table}_{name}", nested, keys)
        elif isinstance(record, Effect) and (kind == "array" or name == "grid"):
            for position, each in enumerate(value):
                spread[position][name] = plain(each)
        elif isinstance(record, Gap) and kind in ("by_name", "intervals_by_name"):
            for feature, each in value.items():
                spread[feature] |= {"feature": feature} | _named(name, kind, each)
        else:
            cells[name] = _ends(value) if kind == "interval" else plain(value)
    suffix = "curves" if isinstance(record, Effect) else "by_feature"
    yield from (
        (f"{table}_{suffix}", TabledRecord(record, keys | each)) for each in spread.values()
    )
    yield table, TabledRecord(record, cells)


def spread_out(name: str, record: Any) -> dict[str, Any]:
    """A record that is one field of another, as columns of its own."""
    return {f"{name}_{field}": value for field, value in row_of(record).cells.items()}


def _named(name: str, kind: Kind, value: Any) -> dict[str, Any]:
    if is_dataclass(value):
        return spread_out(name, value)
    return {name: _ends(value) if kind == "intervals_by_name" else plain(value)}


def _ends(interval: Interval | None) -> IntervalEnds:
    return IntervalEnds(*(plain(interval) or (None, None)))
