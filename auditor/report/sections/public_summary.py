"""The summary of results that New York City's Local Law 144 has an employer publish.

The report shows its totals. report/public_summary.py makes the whole a document of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from auditor.labels import CROSS, FEWEST_PEOPLE_NAMED, find_label
from auditor.report.index import ReportIndex
from auditor.report.page_one.scope import what_counts
from auditor.report.row_account import rules_in_words
from auditor.report.sections.blocks import Cell, ShownTable, left_out, sentences
from auditor.schema.public_summary import CategoryRow, PublicSummary, RateKind
from auditor.schema.report import ReportData

# Rows left out for any other reason lack only a result, and are counted.
NOT_ASSESSED = ("where", "outside_period", "no_date")


@dataclass(frozen=True)
class Results:
    """One rate's tables, for everyone or for one job family."""

    heading: str
    meaning: str
    tables: list[ShownTable]
    is_total: bool


@dataclass(frozen=True)
class PublicSummaryView:
    facts: list[tuple[str, str]]
    who: list[str]
    method: list[str]
    exclusions: list[str]
    results: list[Results]
    before_publishing: list[str]
    """For the report's reader only."""


def build(index: ReportIndex) -> PublicSummaryView | None:
    data = index.data
    if not data.groups or "public_summary" not in data.profile.required_tables:
        return None
    summary = data.public_summary or _from_groups(data)
    by_rate = groupby(summary.categories, lambda row: (row.column, row.level, row.kind, row.stage))
    return PublicSummaryView(
        _facts(index),
        list(_who(index, summary)),
        list(_method(index, summary)),
        _exclusions(index, summary),
        [_results(index, summary, list(rows)) for _, rows in by_rate],
        list(filter(None, _before_publishing(index, summary))),
    )


def a_year_after(day: date) -> date:
    is_leap_day = (day.month, day.day) == (2, 29)
    return day.replace(year=day.year + 1, day=day.day - is_leap_day)


def _facts(index: ReportIndex) -> list[tuple[str, str]]:
    say, about = index.say, index.data.config.about
    day = date.fromisoformat(index.data.run.time[:10])
    facts = {
        "tool": " ".join(filter(None, [about.name, about.name and about.version])),
        "date": day.isoformat(),
        "repeat_by": a_year_after(day).isoformat(),
        "since": about.in_use_since,
        "auditor": about.reviewer,
        "source": about.data_source,
        "period": about.period,
    }
    unstated = say("public_summary.not_stated")
    return [(say(f"public_summary.facts.{key}"), text or unstated) for key, text in facts.items()]


def _who(index: ReportIndex, summary: PublicSummary) -> Iterator[str]:
    data, say, first = index.data, index.say, summary.categories[0]
    totals = [
        row
        for row in summary.categories
        if (row.column, row.kind, row.stage) == (None, first.kind, first.stage)
    ]
    assessed = sum(_assessed(row) for row in totals if row.attribute == first.attribute)
    counted = "applications" if data.overall.has_repeats else "assessed"
    yield say(f"public_summary.{counted}", count=assessed)
    for row in (each for each in totals if each.group is None):
        yield say("public_summary.unknown", attribute=_words(row.attribute), count=_assessed(row))
    chosen = [each for each in data.rows.excluded if each.reason in NOT_ASSESSED]
    yield from rules_in_words(replace(data.rows, excluded=chosen), say)


def _method(index: ReportIndex, summary: PublicSummary) -> Iterator[str]:
    say, data = index.say, index.data
    for kind in dict.fromkeys(row.kind for row in summary.categories):
        yield say(f"public_summary.method.{kind}")
    yield say("public_summary.method.ratio")
    for name, settings in data.config.protected.items():
        if unless := settings.unless:
            yield say("public_summary.method.unless", attribute=name, **dict(unless))
    if any(row.without_result for row in summary.categories):
        yield say("public_summary.method.without_result")
    if data.public_summary and data.config.data.weight:
        yield say("public_summary.method.unweighted")
    if not data.public_summary and (smallest := data.profile.reference.smallest_share):
        yield say("public_summary.method.small", share=smallest)
    for column in summary.too_many_levels:
        yield say("public_summary.method.too_many_levels", column=column)


def _exclusions(index: ReportIndex, summary: PublicSummary) -> list[str]:
    """A crossed category that is excluded with one of its parts goes without saying."""
    reasons = {r.group: r.excluded_because for r in summary.categories if r.excluded_because}
    said = [
        index.say("public_summary.excluded", group=group, reason=reason)
        for group, reason in reasons.items()
        if reason not in (reasons.get(part) for part in f"{group}".split(CROSS) if part != group)
    ]
    return said or [index.say("public_summary.none_excluded")]


def _results(index: ReportIndex, summary: PublicSummary, rows: Sequence[CategoryRow]) -> Results:
    say, first = index.say, rows[0]
    stages = [stage.column for stage in index.data.config.data.stages]
    step = "stage" if first.stage else "funnel" if len(stages) > 1 else "whole"
    who = say("public_summary.everyone")
    if first.column:
        who = say("public_summary.stratum", column=_words(first.column), level=first.level)
    heading = say.variant("public_summary.heading", [first.kind, step], who=who, stage=first.stage)
    if first.kind == "scoring":
        meaning = say("public_summary.scoring", median=summary.median_score)
    elif first.stage:
        is_first = find_label(first.stage, stages) == 0
        meaning = say(f"public_summary.{'first' if is_first else 'later'}_stage", stage=first.stage)
    else:
        meaning = what_counts(index.data, say)
    tables = [_table(index, list(own)) for _, own in groupby(rows, lambda row: row.attribute)]
    return Results(heading, meaning, tables, is_total=not (first.column or first.stage))


def _table(index: ReportIndex, rows: Sequence[CategoryRow]) -> ShownTable:
    say, kind = index.say, rows[0].kind
    known = [row for row in rows if row.group is not None]
    has_gaps = any(row.without_result for row in known)
    heads = ["category", "people", f"{kind}_count", f"{kind}_rate", "impact_ratio"]

    def cells(row: CategoryRow) -> list[Cell]:
        ratio = say.format("decimal3", row.impact_ratio)
        texts = [
            say.format("whole", row.people),
            say.format("whole", row.favoured),
            say.format("percent", row.rate),
            say("public_summary.no_ratio") if row.excluded_because else ratio,
            *[say.format("whole", row.without_result)] * has_gaps,
        ]
        return [Cell(row.group or "", is_label=True), *map(Cell, texts)]

    unknown = sum(_assessed(row) for row in rows if row.group is None)
    return ShownTable(
        say("public_summary.caption", attribute=_words(rows[0].attribute), unknown=unknown),
        [say(f"public_summary.heads.{head}") for head in heads + ["without_result"] * has_gaps],
        list(map(cells, known)),
        kind="categories",
    )


def _before_publishing(index: ReportIndex, summary: PublicSummary) -> Iterator[str]:
    say, known = index.say, [row for row in summary.categories if row.group is not None]
    few = sum(0 < row.people < FEWEST_PEOPLE_NAMED for row in known)
    yield sentences([say("public_summary.own_document"), left_out(say, "public_summary.few", few)])
    scoring = [row for row in summary.categories if row.kind == "scoring" and not row.column]
    scored = sum(row.people for row in scoring if row.attribute == scoring[0].attribute)
    yield left_out(say, "public_summary.undecided", scored - (index.data.overall.scored or scored))


def _assessed(row: CategoryRow) -> int:
    return row.people + row.without_result


def _words(name: str) -> str:
    return name.replace("_", " ")


def _from_groups(data: ReportData) -> PublicSummary:
    """For a report that was written before it held a summary."""
    kinds: list[RateKind] = ["scoring"] if data.overall.scored is not None else []
    kinds += ["selection"] if data.basis != "score_median" else []
    rows = [
        CategoryRow(
            kind=kind,
            attribute=row.attribute,
            group=None if row.is_unknown else row.group,
            people=row.rows if kind == "selection" else row.scored or 0,
            without_result=0 if kind == "selection" else row.rows - (row.scored or 0),
            favoured=row.selected if kind == "selection" else row.above_median,
            rate=row.selection_rate if kind == "selection" else row.scoring_rate,
            impact_ratio=row.impact_ratio if kind == "selection" else row.scoring_ratio,
            excluded_because=row.excluded_because,
        )
        for kind in kinds
        for row in data.groups
    ]
    return PublicSummary(median_score=data.overall.median_score, categories=rows)
