"""Evidence by feature: one table, with a column for each analysis that ran."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from auditor.report.feature_table import FeatureRow, feature_rows
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import BLANK, Cell, ShownTable, left_to_pages
from auditor.report.sections.feature_tables import style_of_gap
from auditor.schema.findings import Finding
from auditor.wording import Catalogue

MOST_ROWS = {"print": 15, "screen": 300}
ROWS_WITH_GROUP = 5
"""So many of the first rows say whose gap they carry."""


@dataclass(frozen=True)
class EvidenceView:
    title: str
    table: dict[str, ShownTable]
    left_out: dict[str, str]
    """Both by medium."""


def build(index: ReportIndex) -> EvidenceView | None:
    say, rows = index.say, feature_rows(index)
    if not rows:
        return None
    columns = _columns(index, rows)
    table = ShownTable(
        say("evidence.by_gap" if any(row.gap for row in rows) else "evidence.caption"),
        [say(f"evidence.heads.{head}") for head in columns],
        [[cell(row) for cell in columns.values()] for row in rows[: max(MOST_ROWS.values())]],
    )
    return EvidenceView(
        say("evidence.stand_in_title" if index.data.stand_in else "evidence.title"),
        {medium: replace(table, rows=table.rows[:most]) for medium, most in MOST_ROWS.items()},
        {m: left_to_pages(index, len(rows) - most, "tables/") for m, most in MOST_ROWS.items()},
    )


def _columns(
    index: ReportIndex, rows: Sequence[FeatureRow]
) -> dict[str, Callable[[FeatureRow], Cell]]:
    """By the key of its heading, how each column that holds anything is filled."""
    say, leading = index.say, {row.feature for row in rows[:ROWS_WITH_GROUP]}

    def figure(style: str, value: float | None) -> Cell:
        return Cell(say.format(style, value))

    def part(row: FeatureRow) -> Cell:
        if row.gap is None:
            return BLANK
        whose = [row.gap.group] if row.feature in leading else []
        return Cell(say.format(style_of_gap(row.gap), row.part_of_gap), notes=whose)

    def shuffled(row: FeatureRow) -> Cell:
        found = row.permutation
        return (
            figure("decimal3" if found.metric == "auc" else "number", found.value)
            if found
            else BLANK
        )

    columns: dict[str, Callable[[FeatureRow], Cell]] = {}
    columns["feature"] = lambda row: Cell(index.name(row.feature))
    if gap := next((row.gap for row in rows if row.gap), None):
        columns[f"part_of_{gap.units}"] = part
    columns["iv"] = lambda row: figure("decimal3", row.iv.iv if row.iv else None)
    if any(row.importance for row in rows):
        columns["shap"] = lambda r: figure(
            "number", r.importance.mean_abs if r.importance else None
        )
    if any(row.shap_gap for row in rows):
        columns["shap_gap"] = lambda row: _worst_group(say, row.shap_gap)
    if any(row.proxy for row in rows):
        columns["proxy"] = lambda row: _worst_group(say, row.proxy)
    if permuted := next((row.permutation for row in rows if row.permutation), None):
        columns[f"shuffled_{permuted.metric}"] = shuffled
    if any(row.correlation for row in rows):
        columns["believe"] = lambda row: _to_believe(say, row)
    return columns


def _worst_group(say: Catalogue, finding: Finding | None) -> Cell:
    if finding is None:
        return BLANK
    text = say.format("decimal", finding.value, finding.threshold)
    if finding.is_raised:
        return Cell(text, notes=[finding.group or ""], status=finding.status)
    return Cell(text)


def _to_believe(say: Catalogue, row: FeatureRow) -> Cell:
    if row.effect is None:
        return BLANK
    if row.is_warned:
        plot = "ale" if row.effect.believe == "ale" else "neither"
    elif row.crosses:
        plot = "ice"
    else:
        plot = "unsure" if row.correlation and row.correlation.status == "inconclusive" else "pdp"
    return Cell(say(f"evidence.believe.{plot}"))
