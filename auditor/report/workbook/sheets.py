"""The report's flat tables as sheets: heads in words, codes spelt out, numbers with their units.

A table or a field that the catalogue does not know yet is shown under its own name.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from typing import Any

from auditor.checks import WORST_FIRST
from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText, HasSubject, measure_name, style_of, title
from auditor.report.index import ReportIndex, severity
from auditor.report.own_words import own_words
from auditor.report.tables import (
    IntervalEnds,
    TabledRecord,
    flat_tables,
    is_code,
    row_of,
    spread_out,
)
from auditor.report.workbook.cells import (
    NumberStyle,
    Sheet,
    SheetCell,
    SheetColumn,
    decimals_for,
    plain_number,
    status_cell,
    styled_number,
)
from auditor.schema.findings import Finding
from auditor.schema.notes import Note
from auditor.schema.review import DispositionState

# The first pattern that matches `table.field` decides. Any other number is shown as it is.
STYLES: Mapping[NumberStyle, str] = {
    "p_value": r".*[._](p|p_values?)",
    "points": r"(groups|overall)\.(difference|equalised_odds|calibration|conditional_disparity)"
    r"|.*[._]points|alternatives\.accuracy_change"
    r"|overrides\.gap|override_splits\.(recorded|in_model|at_same_score)|challenge_swaps\.net",
    "percent": r".*[._](rate|share)|.*\.(tpr|fpr|fnr|precision|accuracy|agreement|by_lot|overlap)"
    r"|.*[._](scores_changed|decisions_changed|would_gain)|challenge_swaps\.(gain|lose)"
    r"|.*\.(share_in_common_strata|outcome_known_if_.*)"
    r"|pdp\.((mean|shuffled)_unrealistic|crossing_(rising|falling))",
    "decimal": r".*[._](ratio|ratio_with_unknowns)|alternatives_(hurts|helps)\.(before|after)",
}
# In a row about a finding, these are in its check's unit.
OF_THE_CHECK = ("value", "previous_value", "accepted_value", "threshold", "limit", "standard_error")
# report.json gives a review as its place among the earlier ones.
REVIEW_FIELDS = ("review", "since")
# In a gap between selection rates, these are differences of shares.
OF_THE_GAP = ("total", "recorded", "not_from_model", "by_feature", "by_encoding_part", "remainder")
ROW_NAMES = ("status", "check", "segment", "attribute", "group", "feature", "label", "grid")
FEATURE_FIELDS = ("feature", "features", "depends_on", "removed")
# The fields that a reader looks for first. The others follow in the schema's order.
FIRST: Mapping[str, Sequence[str]] = {
    "findings": (
        *("status", "check", "attribute", "group", "feature", "sentence", "accepted_until"),
        *("value", "interval", "limit", "reference", "measure", "segment", "next_step"),
    ),
    "groups": (
        *("attribute", "group", "reference", "impact_status", "rows", "selected"),
        *("selection_rate", "selection_rate_interval", "impact_ratio", "impact_ratio_interval"),
        *("scoring_rate", "scoring_rate_interval", "scoring_ratio", "scoring_ratio_interval"),
    ),
}


def sheets(index: ReportIndex) -> list[Sheet]:
    """In the catalogue's order, and then those that it does not name."""
    data, tables = index.data, flat_tables(index.data)
    tables["findings"] = [_finding_row(index, finding) for finding in _worst_first(index)]
    tables["overall"] = [row_of(data.overall)]
    for row in tables.get("groups", ()):
        impact = index.impact(row.record)
        row.cells["impact_status"] = impact and impact.status
    names = dict.fromkeys([*index.say.names_under("workbook.sheets"), *tables])
    return [_Table(index, name, tables[name]).sheet() for name in names if tables.get(name)]


def _worst_first(index: ReportIndex) -> list[Finding]:
    """Within a status, intersections come last, since they mostly repeat the rest."""
    crossed, findings = {each.attribute for each in index.intersections}, index.data.findings
    return sorted(by_concern(findings), key=lambda f: (severity(f.status), f.attribute in crossed))


def _finding_row(index: ReportIndex, finding: Finding) -> TabledRecord:
    """A check's own sentences tell of a gap, so they are true only of a raised finding."""
    say, text, cells = index.say, FindingText(index, finding), row_of(finding).cells
    del cells["details"], cells["reason"]
    if finding.is_raised:
        said = [text.sentence, text.size]
        cells["next_step"] = text.next_step
    else:
        is_told = finding.status == "inconclusive" or not finding.reason
        said = [say(f"workbook.not_raised.{finding.status}") if is_told else ""]
        said.append(say.reason(finding.reason) if finding.reason else "")
    cells["sentence"] = " ".join(filter(None, said))
    cells["limit"] = None if finding.threshold is None else text.limit
    cells["accepted_until"] = index.data.review.accepted_until.get(finding.id)
    return TabledRecord(finding, cells)


class _Table:
    def __init__(self, index: ReportIndex, name: str, rows: list[TabledRecord]) -> None:
        self._index, self._say, self._name = index, index.say, name
        data = index.data
        self._reviews = [each.label for each in data.review.earlier]
        self._reviews.append(data.period.name if data.period else data.run.time[:10])
        self._rows = [TabledRecord(row.record, self._to_show(row)) for row in rows]
        self._findings: dict[str, HasSubject] = {trend.id: trend for trend in data.review.trends}
        self._findings |= {finding.id: finding for finding in data.findings}
        self._words = own_words(data, index.say).arguments

    def sheet(self) -> Sheet:
        key, own = f"workbook.sheets.{self._name}", _spelt_out(self._name)
        columns = [column for column in self._columns() if any(column.cells)]
        return Sheet(self._worded(own, f"{key}.name"), self._worded(own, f"{key}.title"), columns)

    def _to_show(self, row: TabledRecord) -> dict[str, Any]:
        """Notes in words, reviews by name, and a record within the record in its own columns."""
        if isinstance(row.record, Note):
            return {"column": row.record.column, "note": self._say.note(row.record)}
        cells: dict[str, Any] = {}
        for field, value in row.cells.items():
            if is_dataclass(inner := getattr(row.record, field, None)):
                cells |= spread_out(field, inner)
            elif field in REVIEW_FIELDS and isinstance(value, int):
                cells[field] = self._reviews[value]
            else:
                cells[field] = value
        return cells

    def _columns(self) -> Iterator[SheetColumn]:
        values = self._by_field()
        before = ""
        for field, column in values.items():
            if not any(isinstance(value, IntervalEnds) for value in column):
                before = field
                yield SheetColumn(self._head(field), self._cells(field, column), field in ROW_NAMES)
                continue
            # An interval is named after its estimate, or else follows it.
            stem = re.sub("_?intervals?$", "", field)
            of = stem if stem in values or not before.startswith(stem) else before
            for side in IntervalEnds._fields:
                ends = [getattr(value, side, None) for value in column]
                head = self._say(f"workbook.interval.{side}", of=self._head(of))
                yield SheetColumn(head, self._cells(of, ends))

    def _by_field(self) -> dict[str, list[Any]]:
        """Ids and yes-or-no columns go last, so that the figures are in view."""
        held = [field for row in self._rows for field in row.cells]
        fields = dict.fromkeys([*FIRST.get(self._name, ()), *held])
        values = {field: [row.cells.get(field) for row in self._rows] for field in fields}

        def is_minor(field: str) -> bool:
            is_flag = isinstance(values[field][0], bool)
            return is_flag or field == "disclosure" or (field == "id" and "check" in values)

        return {field: values[field] for field in sorted(values, key=is_minor)}

    def _head(self, field: str) -> str:
        keys = f"columns.of.{self._name}.{field}", f"columns.any.{field}"
        return self._worded(_spelt_out(field), *keys)

    def _worded(self, otherwise: str, *keys: str) -> str:
        key = next(filter(self._say.has, keys), None)
        return self._say(key, **self._words) if key else otherwise

    def _cells(self, field: str, values: list[Any]) -> list[SheetCell | None]:
        decimals = decimals_for(filter(_is_number, values))
        name = f"{self._name}.{field}"
        style = next((s for s, pattern in STYLES.items() if re.fullmatch(pattern, name)), None)
        return [
            self._number(row, field, value, style, decimals)
            if _is_number(value)
            else self._text(row, field, value)
            for row, value in zip(self._rows, values, strict=True)
        ]

    def _number(
        self, row: TabledRecord, field: str, value: float, style: NumberStyle | None, decimals: int
    ) -> SheetCell:
        limit = self._index.data.thresholds.get(field)
        about = row.record if "check" in row.cells else self._findings.get(row.cells.get("id", ""))
        if about and field in OF_THE_CHECK:
            style = None if (own := style_of(about)) == "number" else own
            limit = getattr(about, "threshold", self._index.data.thresholds.get(about.check))
            if field == "standard_error" and style == "decimal":
                style = None
        elif getattr(row.record, "units", None) == "selection_rate" and field in OF_THE_GAP:
            style = "points"
        elif self._name == "adjusted_steps" and row.record.measure == "denial_odds_ratio":
            style = "points"  # its steps are in refusal rates
        if style is None:
            return plain_number(value, decimals)
        return styled_number(self._say, value, style, limit)

    def _text(self, row: TabledRecord, field: str, value: Any) -> SheetCell | None:
        if field.endswith("status") and value in WORST_FIRST:
            return status_cell(self._say, value)
        text = self._in_words(row, field, value)
        return SheetCell(text) if text else None

    def _in_words(self, row: TabledRecord, field: str, value: Any) -> str:
        say = self._say
        if value is None:
            return ""
        if isinstance(value, bool):
            return say("workbook.is_so" if value else "workbook.is_not_so")
        if isinstance(value, list):
            return say.commas(filter(None, (self._in_words(row, field, each) for each in value)))
        if isinstance(value, dict):
            told = {name: self._in_words(row, "", each) for name, each in value.items()}
            pairs = (say("workbook.pair", name=k, value=v) for k, v in told.items() if v)
            return say.commas(pairs)
        if not isinstance(value, str):
            return say.format("number", value)
        if field in FEATURE_FIELDS and self._name != "features":
            return self._index.name(value)
        if field == "check":
            return title(say, value)
        if field == "measure" and "check" in row.cells:
            return measure_name(say, row.record) or value
        # An acceptance's reason is the user's own.
        is_reason = field == "reason" and not isinstance(row.record, DispositionState)
        if is_reason and self._name != "rows_excluded" and say.has(f"reasons.{value}"):
            return say.reason(value)
        if is_reason or field == "measure" or is_code(row.record, field):
            return self._worded(_spelt_out(value), f"columns.codes.{value}")
        return value


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _spelt_out(name: str) -> str:
    return name.replace("_", " ").capitalize()
