"""Overrides: by group, how often recorded decisions depart from the model's, either way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from auditor.checks import RAISED
from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.report.page_one.held_equal import split_sentence
from auditor.report.sections.adjusted import reasons
from auditor.report.sections.blocks import BLANK, Cell, ShownTable, estimate, sentences
from auditor.schema.outcomes import AttributeSummary
from auditor.schema.regression import OverrideRow
from auditor.wording import Beside

MOST_SPLITS = 3


@dataclass(frozen=True)
class AttributeOverrides:
    table: ShownTable
    splits: str
    notes: list[str]


@dataclass(frozen=True)
class OverridesView:
    introduction: str
    attributes: list[AttributeOverrides]


def build(index: ReportIndex) -> OverridesView | None:
    data, say = index.data, index.say
    if not data.overrides:
        return None
    source, limit = say(f"overrides.source.{data.overridden}"), data.thresholds["override"]
    sampled = say("overrides.sampled") if data.overrides_are_sampled else ""
    if data.overrides_are_absent:
        return OverridesView(sentences([say("overrides.none", source=source), sampled]), [])
    measures = {row.measure for row in data.overrides}
    return OverridesView(
        sentences([say.variant("overrides.method", measures, source=source, limit=limit), sampled]),
        [
            _attribute(index, summary, rows)
            for summary in index.singles
            if (rows := [row for row in data.overrides if row.attribute == summary.attribute])
        ],
    )


def _attribute(
    index: ReportIndex, summary: AttributeSummary, rows: list[OverrideRow]
) -> AttributeOverrides:
    say, attribute = index.say, summary.attribute
    reference = next((row.group for row in rows if row.status is None), summary.reference)
    by_cell, words = {(r.group, r.measure): r for r in rows}, own_words(index.data, say).arguments
    measures, heads = list(dict.fromkeys(r.measure for r in rows)), [say("overrides.heads.group")]
    for measure in measures:
        heads += [
            say(f"overrides.heads.rate.{measure}", **words),
            say(f"overrides.heads.gap.{measure}"),
        ]
    cells = [
        [
            Cell(group),
            *(c for m in measures for c in _cells(index, by_cell.get((group, m)), reference)),
        ]
        for group in dict.fromkeys(row.group for row in rows)
    ]
    notes = [
        *reasons(index, index.findings("override", attribute)),
        say("overrides.rounded") if rows[0].is_rounded else "",
        say("overrides.inferred", attribute=attribute) if summary.is_inferred else "",
    ]
    return AttributeOverrides(
        ShownTable(
            say("overrides.caption", attribute=attribute, reference=reference), heads, cells
        ),
        sentences(list(_splits(index, attribute))[:MOST_SPLITS]),
        [sentences(notes)],
    )


def _cells(index: ReportIndex, row: OverrideRow | None, reference: str) -> list[Cell]:
    if row is None:
        return [BLANK, BLANK]
    say, limit = index.say, index.data.thresholds["override"]
    key = "overrides.of_rows" if row.overridden is None else "overrides.counts"
    rate = Cell(say.format("percent", row.rate), say(key, count=row.overridden, rows=row.rows))
    if row.status is None:
        return [rate, Cell(say("overrides.reference"))]
    gap = estimate(say, Beside(row.gap, limit), row.gap_interval, "points")
    against = [say("adjusted.against", reference=row.reference)] * (row.reference != reference)
    return [
        rate,
        replace(
            gap,
            status=row.status,
            notes=against,
            shows=[index.verdict(row, "override", row.measure)],
        ),
    ]


def _splits(index: ReportIndex, attribute: str) -> Iterator[str]:
    for split in sorted(index.data.override_splits, key=lambda each: -each.recorded):
        status = index.status(split, "override", "impact_ratio", "denial_ratio")
        if split.attribute == attribute and split.recorded > 0 and status in RAISED:
            yield split_sentence(index, split, "overrides.split")
