"""The two rates, and how many people the gap comes to."""

from auditor.report.facts import Facts
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding
from auditor.schema.outcomes import GroupRow


def facts(index: ReportIndex, finding: Finding) -> Facts:
    (rate, selected, people), theirs = (
        (row.scoring_rate, row.above_median, row.scored)
        if finding.measure
        else (row.selection_rate, row.selected, row.rows)
        for row in pair(index, finding)
    )
    arguments: dict[str, object] = {
        "rate": rate,
        "selected_people": selected,
        "people": people,
        "reference_rate": theirs[0],
        "reference_selected": theirs[1],
        "reference_people": theirs[2],
    }
    gap = (theirs[0] or 0) - (rate or 0)
    arguments |= {"gap": abs(gap), "shortfall": shortfall(index, gap, people)}
    return Facts(("estimated",) if selected is None else (), arguments)


def shortfall(index: ReportIndex, gap: float, people: float | None) -> str:
    """How many more would fare well at the reference's rate."""
    # A weight may be an exposure as well as so many people, so a weighted gap has no head count.
    if index.data.config.data.weight:
        return index.say("checks.impact_ratio.shortfall.weighted", count=max(1, round(100 * gap)))
    return about_so_many(index, gap * (people or 0))


def about_so_many(index: ReportIndex, rows: float) -> str:
    cases = ["in_rows"] if index.data.overall.has_repeats else []
    return index.say.variant("checks.impact_ratio.shortfall", cases, count=max(1, round(rows)))


def pair(index: ReportIndex, finding: Finding) -> list[GroupRow]:
    return [index.group(finding.attribute, name) for name in (finding.group, finding.reference)]
