"""Subgroups: what the search tried, and each one that was under the threshold on both halves."""

from dataclasses import dataclass

from auditor.report.facts.subgroup import conditions_of
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import Cell, ShownTable, estimate, sentences
from auditor.schema.subgroups import Subgroup

HEADS = ("group", "where", "people", "rate", "reference_rate", "ratio", "status")


@dataclass(frozen=True)
class SubgroupsView:
    introduction: str
    table: ShownTable | None


def build(index: ReportIndex) -> SubgroupsView | None:
    data, say = index.data, index.say
    if not data.subgroups_tried:
        return None
    introduction = [
        say("subgroups.method", count=data.subgroups_tried),
        "" if data.subgroups else say("subgroups.none", limit=data.thresholds["impact_ratio"]),
        say("subgroups.limits"),
    ]
    heads = [say(f"subgroups.heads.{head}") for head in HEADS]
    rows = [_cells(index, subgroup) for subgroup in data.subgroups]
    table = ShownTable(say("subgroups.caption"), heads, rows, words=2) if rows else None
    return SubgroupsView(sentences(introduction), table)


def _cells(index: ReportIndex, found: Subgroup) -> list[Cell]:
    say = index.say

    def rate(selected: int, rows: int, *notes: str) -> Cell:
        counts = say("subgroups.counts", selected=selected, rows=rows)
        return Cell(say.format("percent", selected / rows), counts, notes)

    findings = [
        f
        for f in index.findings("subgroup", found.attribute)
        if (f.group, f.segment) == (found.group, found.segment)
    ]
    return [
        Cell(say("findings.who", group=found.group, attribute=found.attribute), is_label=True),
        Cell(say.listed(conditions_of(index, found)), is_label=True),
        Cell(say.format("whole", found.people)),
        rate(found.selected, found.rows),
        rate(found.reference_selected, found.reference_rows, found.reference),
        estimate(say, found.impact_ratio, found.impact_ratio_interval, "decimal"),
        Cell(status="review" if found.is_confirmed else "inconclusive", shows=findings),
    ]
