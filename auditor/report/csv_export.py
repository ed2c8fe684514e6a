"""tables/*.csv: each list of records in report.json as a flat table, safe in a spreadsheet."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from auditor.report.jinja import printable
from auditor.review.records import Record

NOT_TABLES = ("run", "config", "profile", "plots", "distributions", "pdp_pairs")
# The fields that tell whose a nested record is.
KEYS = ("id", "attribute", "group", "feature")
# By table, what is spread over the rows of a table of its own: its name, and the field whose
# keys or positions make the rows.
SPREAD = {"pdp": ("pdp_curves", "grid"), "gaps": ("gaps_by_feature", "by_feature")}

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def csv_tables(report: Record) -> dict[str, bytes]:
    """By path within the report's folder."""
    tables: dict[str, list[Record]] = defaultdict(list)
    for key, part in report.items():
        if key not in NOT_TABLES:
            for name, row in _rows(key, part, {}):
                tables[name].append(row)
    return {f"tables/{name}.csv": _csv(rows) for name, rows in tables.items()}


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _rows(name: str, part: Any, owner: Record) -> Iterator[tuple[str, Record]]:
    """Each row with its table's name. Records within a record go into a table of their own."""
    if isinstance(part, dict):
        for key in filter(str.isidentifier, part):
            yield from _rows(f"{name}_{key}", part[key], owner)
    for record in part if _is_records(part) else ():
        keys = owner | {key: record[key] for key in KEYS if key in record}
        nested = [key for key, value in record.items() if _is_records(value)]
        for key in nested:
            yield from _rows(f"{name}_{key}", record[key], keys)
        if name in SPREAD:
            table, lead = SPREAD[name]
            columns = _parallel_to(lead, record)
            nested += columns
            yield from ((table, _flat(keys | row)) for row in _spread(record[lead], columns))
        yield name, _flat(owner | {k: v for k, v in record.items() if k not in nested})


def _parallel_to(lead: str, record: Record) -> Record:
    """The fields with one value for each of the lead's: numbers along a grid, or by feature."""
    model = record[lead]
    return {
        key: values
        for key, values in record.items()
        if isinstance(values, type(model))
        and len(values) == len(model)
        and (key == lead or not any(isinstance(value, dict) for value in values))
        and key != "depends_on"
    }


def _spread(lead: list[Any] | Record, columns: Record) -> Iterator[Record]:
    if isinstance(lead, dict):
        return ({"feature": name} | {k: v[name] for k, v in columns.items()} for name in lead)
    return ({key: values[at] for key, values in columns.items()} for at in range(len(lead)))


def _flat(record: Record) -> Record:
    flat = {}
    for key, value in record.items():
        if key.endswith(("interval", "intervals")):
            stem = key.removesuffix("s").removesuffix("interval")
            flat[f"{stem}low"], flat[f"{stem}high"] = value or (None, None)
        elif isinstance(value, list | dict):
            flat[key] = json.dumps(value, ensure_ascii=False) if value else None
        else:
            flat[key] = value
    return flat


def _cell(value: Any) -> Any:
    """A spreadsheet takes text after an apostrophe as text, and not as a formula to run."""
    if not isinstance(value, str):
        return value
    return ("'" if _FORMULA.match(value) else "") + printable(value)


def _csv(rows: list[Record]) -> bytes:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(key)) for key in columns] for row in rows)
    # Without the byte-order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig")
