"""tables/*.csv: the report's flat tables, safe in a spreadsheet."""

import csv
import io
import json
import re
from typing import Any

from auditor.report.tables import IntervalEnds, TabledRecord, flat_tables
from auditor.schema.report import ReportData
from auditor.wording import printable

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def csv_tables(report: ReportData) -> dict[str, bytes]:
    """By path within the report's folder."""
    return {
        f"tables/{name}.csv": as_csv([_line(row) for row in rows])
        for name, rows in flat_tables(report).items()
    }


def _line(row: TabledRecord) -> dict[str, Any]:
    line: dict[str, Any] = {}
    for name, value in row.cells.items():
        if isinstance(value, IntervalEnds):
            stem = re.sub("intervals?_$", "", f"{name}_")
            line |= {f"{stem}low": value.low, f"{stem}high": value.high}
        elif isinstance(value, list | dict):
            line[name] = json.dumps(value, ensure_ascii=False) if value else None
        else:
            line[name] = value
    return line


def spreadsheet_cell(value: Any) -> Any:
    """A spreadsheet takes text after an apostrophe as text, and not as a formula to run."""
    if not isinstance(value, str):
        return value
    return ("'" if _FORMULA.match(value) else "") + printable(value)


def as_csv(rows: list[dict[str, Any]]) -> bytes:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(spreadsheet_cell, columns))
    writer.writerows([spreadsheet_cell(row.get(key)) for key in columns] for row in rows)
    # Without the byte-order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig")
