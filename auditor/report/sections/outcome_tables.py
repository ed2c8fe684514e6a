"""The tables of the outcomes section: rates, like with like, and errors and scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from auditor.checks import RAISED
from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.report.sections.blocks import Cell, ShownTable, estimate, sentences
from auditor.report.sections.outcome_notes import units
from auditor.schema.base import Interval
from auditor.schema.findings import Finding
from auditor.schema.outcomes import AttributeSummary, GroupRow
from auditor.wording import Beside

MOST_MEASURES = 7


@dataclass(frozen=True)
class Measure:
    """A column of the table of errors and scores."""

    name: str
    """Its heading is the sentence `outcomes.measures.NAME`."""
    of: Callable[[GroupRow], tuple[float | None, Interval | None]]
    style: str
    check: str | None = None
    """The check that judges it, if any, and which of that check's measures it is."""
    measure: str | None = None


MEASURES = (
    Measure("tpr", lambda g: (g.tpr, g.tpr_interval), "percent", "error_rate", "tpr"),
    Measure("fpr", lambda g: (g.fpr, g.fpr_interval), "percent", "error_rate", "fpr"),
    Measure("equalised_odds", lambda g: (g.equalised_odds, g.equalised_odds_interval), "percent"),
    Measure("precision", lambda g: (g.precision, g.precision_interval), "percent", "higher_bar"),
    Measure("accuracy", lambda g: (g.accuracy, g.accuracy_interval), "percent"),
    Measure("auc", lambda g: (g.auc, g.auc_interval), "decimal"),
    Measure(
        "calibration", lambda g: (g.calibration, g.calibration_interval), "points", "calibration"
    ),
    Measure("mean_score", lambda g: (g.mean_score, g.mean_score_interval), "number"),
    Measure("smd", lambda g: (g.smd, g.smd_interval), "decimal", "score_gap"),
    Measure("mean_error", lambda g: (g.mean_error, g.mean_error_interval), "number"),
    Measure("mae", lambda g: (g.mae, g.mae_interval), "number"),
    Measure(
        "actual_to_expected",
        lambda g: (g.actual_to_expected, g.actual_to_expected_interval),
        "decimal",
    ),
)
SCORING = (
    Measure("scoring_rate", lambda g: (g.scoring_rate, g.scoring_rate_interval), "percent"),
    Measure(
        "scoring_ratio",
        lambda g: (g.scoring_ratio, g.scoring_ratio_interval),
        "decimal",
        "impact_ratio",
        "scoring_rate",
    ),
)
DENIAL_RATIO = Measure(
    "denial_ratio", lambda g: (g.denial_ratio, g.denial_ratio_interval), "decimal", "denial_ratio"
)


def rate_table(index: ReportIndex, summary: AttributeSummary) -> ShownTable:
    say, limit = index.say, index.data.thresholds["impact_ratio"]
    rate = {"outcome": "favourable", "score_median": "above_median"}.get(
        index.data.basis, "selected"
    )
    size = "rows" if index.data.overall.has_repeats else "people"
    heads = ["group", "status", size, rate, "ratio"]
    if any(row.denial_ratio is not None for row in index.all_groups(summary.attribute)):
        heads += ["denial_ratio"] if summary.is_inferred else ["denial_ratio", "denial_odds"]
    if summary.is_inferred:
        heads += ["weighted_ratio"]
    elif index.has_decisions:
        heads += ["difference", "shortfall"]

    def cells(row: GroupRow) -> list[Cell]:
        rate_interval, ratio_interval = (
            (row.selection_rate_interval, row.impact_ratio_interval)
            if index.has_decisions
            else (row.scoring_rate_interval, row.scoring_ratio_interval)
        )
        by_head = {
            "group": Cell(row.group),
            "status": _verdict(index, row, index.impact(row)),
            size: Cell(say.format("whole", row.rows), _size_note(index, row)),
            "denial_ratio": _measured(index, row, DENIAL_RATIO),
            "denial_odds": estimate(
                say, row.denial_odds_ratio, row.denial_odds_ratio_interval, "decimal"
            ),
            rate: estimate(say, index.rate(row), rate_interval, "percent"),
            "ratio": estimate(say, Beside(index.ratio(row), limit), ratio_interval, "decimal"),
            "weighted_ratio": Cell(say.format("decimal", row.weighted_ratio, limit)),
            "difference": estimate(say, row.difference, row.difference_interval, "points"),
            "shortfall": Cell(say.format("whole", row.shortfall)),
        }
        return [by_head[head] for head in heads]

    chosen = "named" if summary.reference_is_named else "by_rule"
    return ShownTable(
        say(f"outcomes.against.{chosen}", reference=summary.reference),
        [say(f"outcomes.heads.{head}", **own_words(index.data, say).arguments) for head in heads],
        [cells(row) for row in index.groups(summary.attribute)],
        words=2,
    )


def _size_note(index: ReportIndex, row: GroupRow) -> str:
    if row.disclosure in ("withheld", "rounded"):
        return index.say(f"outcomes.disclosure.{row.disclosure}")
    return (
        index.say("outcomes.people", count=row.people)
        if row.people and index.data.overall.has_repeats
        else ""
    )


def strata_table(index: ReportIndex, known: Sequence[GroupRow]) -> ShownTable | None:
    if all(row.conditional_ratio is None for row in known):
        return None
    say, limit = index.say, index.data.thresholds["impact_ratio"]
    heads = ("group", "raw_ratio", "within_strata", "disparity", "shared_strata", "status")
    rows = [
        [
            Cell(g.group),
            Cell(say.format("decimal", g.impact_ratio, limit)),
            estimate(
                say, Beside(g.conditional_ratio, limit), g.conditional_ratio_interval, "decimal"
            ),
            Cell(say.format("points", g.conditional_disparity)),
            Cell(say.format("percent0", g.share_in_common_strata)),
            _verdict(index, g, index.verdict(g, "conditional_impact")),
        ]
        for g in known
    ]
    caption = say("outcomes.strata.caption", strata=index.data.config.data.strata)
    return ShownTable(caption, [say(f"outcomes.heads.{head}") for head in heads], rows)


def error_tables(
    index: ReportIndex, summary: AttributeSummary, known: Sequence[GroupRow]
) -> dict[str, ShownTable]:
    """By medium. In print, an intersection lists only the groups with a raised finding."""
    say = index.say
    # Without decisions, scoring rates are in the table of rates.
    is_asked = index.has_decisions and "scoring_rate" in index.data.profile.required_tables
    wanted = (*MEASURES, *SCORING) if is_asked else MEASURES
    measures = [m for m in wanted if any(m.of(row)[0] is not None for row in known)]
    if len(measures) > MOST_MEASURES:
        measures = [m for m in measures if m.name != "mean_score"]
    checks = [m.check for m in MEASURES if m.check]
    raised = [row for row in known if index.status(row, *checks) in RAISED]
    heads = [say("outcomes.heads.group"), *(say(f"outcomes.measures.{m.name}") for m in measures)]

    def table(rows: Sequence[GroupRow]) -> ShownTable:
        caption = say(
            "outcomes.errors.all" if len(rows) == len(known) else "outcomes.errors.raised"
        )
        cells = [[Cell(row.group), *(_measured(index, row, m) for m in measures)] for row in rows]
        return ShownTable(sentences([caption, _outcomes_so_far(index)]), heads, cells, kind="dense")

    listed = {"screen": known, "print": raised if summary.parts else known}
    return {medium: table(rows) for medium, rows in listed.items() if rows and measures}


def _outcomes_so_far(index: ReportIndex) -> str:
    known, people = index.data.overall.with_outcome, index.data.overall.rows
    if not known or known == people:
        return ""
    return index.say(
        "outcomes.errors.known",
        known=known,
        people=people,
        share=known / people,
        units=units(index),
    )


def _verdict(index: ReportIndex, row: GroupRow, finding: Finding | None) -> Cell:
    say = index.say
    if row.is_unknown:
        return Cell(say("outcomes.not_compared"))
    if finding is None:
        return Cell(say("outcomes.reference") if row.group == row.reference else "")
    cell = Cell(status=finding.status, shows=[finding])
    if finding.reference and finding.reference != row.reference:
        return replace(cell, notes=[_against_another(index, finding)])
    if finding.details.get("more_in_group"):
        needs = say("outcomes.needs_rows", rows=finding.details.get("more_rows"))
        return replace(cell, small=needs)
    return cell


def _measured(index: ReportIndex, row: GroupRow, measure: Measure) -> Cell:
    cell = estimate(index.say, *measure.of(row), measure.style)
    finding = index.verdict(row, measure.check, measure.measure) if measure.check else None
    if finding and finding.status in (*RAISED, "inconclusive"):
        cell = replace(cell, status=finding.status, shows=[finding])
    if finding and finding.reference != row.reference and finding.value is not None:
        cell = replace(cell, notes=[_against_another(index, finding)])
    return cell


def _against_another(index: ReportIndex, finding: Finding) -> str:
    """For a finding whose reference is not the table's."""
    value = index.say.format(finding.spec.style, Beside(finding.value, finding.threshold))
    return index.say("outcomes.against.another", reference=finding.reference, value=value)
