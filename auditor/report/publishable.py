"""Which figures rest on enough people to be published, rounded so that they give no count away."""

from dataclasses import dataclass

from auditor.checks import Status
from auditor.report.index import ReportIndex
from auditor.schema.base import Interval
from auditor.schema.findings import Finding
from auditor.schema.outcomes import AttributeSummary, GroupRow

FEWEST_PUBLISHED = 20
# Exact counts would give a withheld group away, as the total less all the others.
COUNTS_ROUNDED_TO = 10


@dataclass(frozen=True)
class PublicRow:
    group: str
    is_reference: bool
    people: int
    rate: float | None
    ratio: float | None
    interval: Interval | None
    status: Status | None
    tpr: float | None
    fpr: float | None


@dataclass(frozen=True)
class GroupTable:
    attribute: str
    rows: list[PublicRow]
    withheld: int

    @property
    def has_error_rates(self) -> bool:
        return any(row.tpr is not None or row.fpr is not None for row in self.rows)


def _base(row: GroupRow, measure: str) -> int:
    """How many people a group's figure rests on."""
    counts = {
        "tpr": (row.tp, row.fn),
        "fpr": (row.fp, row.tn),
        "calibration": (row.with_outcome,),
        "scoring_rate": (row.scored,),
        "score_gap": (row.scored,),
    }
    return sum(count or 0 for count in counts.get(measure, (row.rows,)))


def may_be_published(index: ReportIndex, finding: Finding) -> bool:
    groups = index.all_groups(finding.attribute or "")
    named = (row for row in groups if row.group in (finding.group, finding.reference))
    return all(_base(row, finding.measure or finding.check) >= FEWEST_PUBLISHED for row in named)


def group_table(index: ReportIndex, summary: AttributeSummary) -> GroupTable:
    everyone = [row for row in index.all_groups(summary.attribute) if row.rows]
    rate = "selection_rate" if index.has_decisions else "scoring_rate"
    shown = [row for row in everyone if _base(row, rate) >= FEWEST_PUBLISHED]
    reference = summary.reference if index.has_decisions else summary.scoring_reference
    # A ratio to a withheld reference would give its rate away.
    has_ratios = any(row.group == reference for row in shown)
    rows = [_public_row(index, row, row.group == reference, has_ratios) for row in shown]
    return GroupTable(summary.attribute, rows, len(everyone) - len(shown))


def _public_row(
    index: ReportIndex, row: GroupRow, is_reference: bool, has_ratio: bool
) -> PublicRow:
    finding = index.impact(row)
    interval = row.impact_ratio_interval if index.has_decisions else row.scoring_ratio_interval
    return PublicRow(
        group=row.group,
        is_reference=is_reference,
        people=round(row.rows / COUNTS_ROUNDED_TO) * COUNTS_ROUNDED_TO,
        rate=_rounded(index.rate(row)),
        ratio=index.ratio(row) if has_ratio else None,
        interval=interval if has_ratio else None,
        status=finding.status if finding else None,
        tpr=_rounded(row.tpr) if _base(row, "tpr") >= FEWEST_PUBLISHED else None,
        fpr=_rounded(row.fpr) if _base(row, "fpr") >= FEWEST_PUBLISHED else None,
    )


def _rounded(rate: float | None) -> float | None:
    """To whole per cent, since more digits tell the exact counts; but never to none or all."""
    return rate if rate in (None, 0, 1) else min(max(round(rate or 0, 2), 0.01), 0.99)
