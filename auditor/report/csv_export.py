"""tables/*.csv: each list of records in the schema as a flat table, safe in a spreadsheet."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

from auditor.schema.attribution import Gap
from auditor.schema.base import Counts, Flags, Interval, Numbers, plain
from auditor.schema.effects import Effect
from auditor.schema.report import ReportData
from auditor.wording import printable

NOT_TABLES = ("plots", "distributions", "pdp_pairs")
# The fields that tell whose a nested record is.
KEYS = ("id", "attribute", "group", "feature")

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")

Row = dict[str, Any]
Kind = Literal["records", "interval", "array", "by_name", "intervals_by_name", "value"]


def csv_tables(report: ReportData) -> dict[str, bytes]:
    """By path within the report's folder."""
    tables: dict[str, list[Row]] = defaultdict(list)
    for name, row in _tables_in(report, ""):
        tables[name].append(row)
    return {f"tables/{name}.csv": as_csv(rows) for name, rows in tables.items()}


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
    return "value"


@cache
def _kinds(record_type: Any) -> dict[str, Kind]:
    annotations = get_type_hints(record_type, include_extras=True)
    return {field.name: _kind(annotations[field.name]) for field in fields(record_type)}


def _fields(record: Any) -> Iterator[tuple[str, Kind, Any]]:
    record_type: Any = type(record)
    return ((name, kind, getattr(record, name)) for name, kind in _kinds(record_type).items())


def _tables_in(part: Any, prefix: str) -> Iterator[tuple[str, Row]]:
    """Each row with its table's name, for a part of the report that is no row itself."""
    for name, kind, value in _fields(part):
        if prefix + name in NOT_TABLES:
            continue
        if kind == "records":
            for record in value:
                yield from _rows(prefix + name, record, {})
        elif is_dataclass(value):
            yield from _tables_in(value, f"{prefix}{name}_")


def _rows(table: str, record: Any, owner: Row) -> Iterator[tuple[str, Row]]:
    """Records within a record go into a table of their own, as do curves and a gap's parts."""
    keys = owner | {name: getattr(record, name) for name in KEYS if hasattr(record, name)}
    row = dict(owner)
    spread: dict[Any, Row] = defaultdict(dict)
    for name, kind, value in _fields(record):
        if kind == "records" and value:
            for nested in value:
                yield from _rows(f"{table}_{name}", nested, keys)
        elif isinstance(record, Effect) and (kind == "array" or name == "grid"):
            for position, each in enumerate(value):
                spread[position] |= _cells(name, each, is_interval=False)
        elif isinstance(record, Gap) and kind in ("by_name", "intervals_by_name"):
            for feature, each in value.items():
                cells = _cells(name, each, is_interval=kind == "intervals_by_name")
                spread[feature] |= {"feature": feature} | cells
        else:
            row |= _cells(name, value, is_interval=kind == "interval")
    suffix = "curves" if isinstance(record, Effect) else "by_feature"
    yield from ((f"{table}_{suffix}", keys | cells) for cells in spread.values())
    yield table, row


def _cells(name: str, value: Any, *, is_interval: bool) -> Row:
    value = plain(value)
    if is_interval:
        stem = re.sub("intervals?_$", "", f"{name}_")
        return dict(zip((f"{stem}low", f"{stem}high"), value or (None, None), strict=True))
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False) if value else None
    return {name: value}


def spreadsheet_cell(value: Any) -> Any:
    """A spreadsheet takes text after an apostrophe as text, and not as a formula to run."""
    if not isinstance(value, str):
        return value
    return ("'" if _FORMULA.match(value) else "") + printable(value)


def as_csv(rows: list[Row]) -> bytes:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(spreadsheet_cell, columns))
    writer.writerows([spreadsheet_cell(row.get(key)) for key in columns] for row in rows)
    # Without the byte-order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig")
