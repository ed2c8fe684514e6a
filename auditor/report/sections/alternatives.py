"""Less discriminatory alternatives: what was tried, and how it ended for each flagged group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from auditor.plots.alternatives import Performance, performance_of, trade_off
from auditor.report.index import ReportIndex
from auditor.report.page_one.key_findings import leads_first
from auditor.report.sections.blocks import Cell, Figure, Table, estimate, left_out, sentences
from auditor.schema.alternatives import Alternative, AlternativeSearch, CostMeasure, Search

MOST_GROUPS = 4
MOST_OPTIONS = 5
MOST_HARMS = 2
NOTABLE_TIES = 0.05
PERFORMANCE: dict[CostMeasure | None, Performance] = {
    "outcome": "accuracy",
    "outcome_above_median": "auc",
    "agreement": "agreement",
}


@dataclass(frozen=True)
class SearchView:
    heading: str
    reason: str | None = None
    """Why it was not searched; there is then no figure and no table."""
    figure: Figure | None = None
    table: Table | None = None


@dataclass(frozen=True)
class AlternativesView:
    title: str
    reason: str | None = None
    """Why nothing was searched."""
    introduction: str = ""
    searches: list[SearchView] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def build(index: ReportIndex) -> AlternativesView | None:
    search, say = index.data.alternative_search, index.say
    if not search or not search.searches:
        return None
    title = say("alternatives.stand_in_title" if index.data.stand_in else "alternatives.title")
    if search.reason:
        return AlternativesView(title, search.reason)
    shown = leads_first(index, search.searches)[:MOST_GROUPS]
    small = say.listed((group for _, group in search.too_small_to_check), 8)
    return AlternativesView(
        title,
        introduction=sentences(_introduction(index, search)),
        searches=[_search(index, ended, PERFORMANCE[search.cost_measure]) for ended in shown],
        notes=[
            small and say("alternatives.too_small", groups=small),
            left_out(say, "alternatives.more_groups", len(search.searches) - len(shown)),
        ],
    )


def _introduction(index: ReportIndex, search: AlternativeSearch) -> Iterator[str]:
    say, limits = index.say, search.limits
    yield say(
        "alternatives.tried.features" if search.features_tried else "alternatives.tried.thresholds",
        count=search.changes_tried,
        move=limits.selection_rate,
        features=say.listed(map(index.name, search.features_tried), 6),
    )
    yield say("alternatives.rows", choose=search.rows_to_choose, report=search.rows_to_report)
    cost = f"alternatives.low_cost.{search.cost_measure}"
    yield say(cost, agreement=limits.agreement, fall=limits.auc)


def _search(index: ReportIndex, ended: Search, measure: Performance) -> SearchView:
    say, who = index.say, (ended.attribute, ended.group)
    heading = say(
        "alternatives.who", group=ended.group, attribute=ended.attribute, reference=ended.reference
    )
    options = [each for each in index.data.alternatives if (each.attribute, each.group) == who]
    if not options:
        return SearchView(heading, ended.reason)
    if chosen := next((option for option in options if option.recommended), None):
        title = say("alternatives.found", change=_change(index, chosen))
    else:
        title = say(
            f"alternatives.{'borderline' if ended.result == 'borderline' else 'none_found'}"
        )
    limit = index.data.thresholds["impact_ratio"]
    figure = Figure(
        partial(trade_off, options, measure, limit, index.style),
        title,
        say("alternatives.how_with_ring" if chosen else "alternatives.how"),
    )
    return SearchView(heading, figure=figure, table=_table(index, options, measure))


def _table(index: ReportIndex, options: Sequence[Alternative], measure: Performance) -> Table:
    say = index.say
    measures: list[Performance] = ["accuracy", "auc"] if measure == "accuracy" else [measure]
    rows = [
        [
            Cell(_change(index, o), notes=list(_remarks(index, o)), is_bold=o.recommended),
            estimate(say, o.impact_ratio, o.impact_ratio_interval, "decimal"),
            *(
                Cell(say.format("decimal3" if m == "auc" else "percent", performance_of(o, m)))
                for m in measures
            ),
        ]
        for o in _best(options)
    ]
    heads = [say(f"alternatives.heads.{head}") for head in ("change", "ratio", *measures)]
    return Table("", heads, rows)


def _best(options: Sequence[Alternative]) -> list[Alternative]:
    """Today's model, the recommended change, the best threshold, and then the best ratios."""
    best_first = sorted(options, key=lambda o: -o.impact_ratio if o.impact_ratio > 0 else 0)
    kept = [
        *(option for option in options if option.change == "current"),
        *(option for option in options if option.recommended),
        *(option for option in options if option.narrows_most),
        *[option for option in best_first if option.costs_little][:1],
        *[option for option in best_first if option.change == "threshold"][:1],
        *(option for option in best_first if option.change == "neutralise"),
    ]
    return [option for place, option in enumerate(kept) if option not in kept[:place]][
        :MOST_OPTIONS
    ]


def _change(index: ReportIndex, option: Alternative) -> str:
    features = index.say.listed(map(index.name, option.features), 3)
    key = f"alternatives.change.{option.change}"
    return index.say(key, threshold=option.threshold, features=features)


def _remarks(index: ReportIndex, option: Alternative) -> Iterator[str]:
    say = index.say
    if option.change == "threshold":
        yield say("alternatives.selects", rate=option.selection_rate)
    if option.by_lot > NOTABLE_TIES:
        yield say("alternatives.by_lot", share=option.by_lot)
    for harm in option.hurts[:MOST_HARMS]:
        who = {"group": harm.group, "reference": harm.reference}
        yield say("alternatives.hurts", before=harm.before, after=harm.after, **who)
    if len(option.hurts) > MOST_HARMS:
        yield say("alternatives.hurts_more", count=len(option.hurts) - MOST_HARMS)
