"""The candidates of a search side by side, with a column for each group's ratio."""

from collections.abc import Iterator, Sequence

from auditor.plots.alternatives import Performance, performance_of
from auditor.report import alternative_text as text
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import Cell, ShownTable, estimate
from auditor.schema.alternatives import Alternative, AlternativeSearch, CostMeasure, Harm

GROUPS_A_TABLE = 4
MOST_OTHERS = 2
NOTABLE_TIES = 0.05
MEASURES: dict[CostMeasure | None, list[Performance]] = {
    "outcome": ["accuracy", "auc"],
    "outcome_above_median": ["auc"],
    "approved_only": ["agreement"],
    "agreement": ["agreement"],
}


def candidate_tables(
    index: ReportIndex,
    search: AlternativeSearch,
    by_group: Sequence[Sequence[Alternative]],
    *,
    penalised: bool,
) -> list[ShownTable]:
    """Each group has the same candidates in the same order."""
    tables = []
    for start in range(0, len(by_group), GROUPS_A_TABLE):
        every = zip(*by_group[start : start + GROUPS_A_TABLE], strict=True)
        candidates = [records for records in every if (records[0].change == "penalty") == penalised]
        if penalised and not search.is_full:
            candidates = _near_the_threshold(index, search, candidates)
        if candidates:
            tables.append(_table(index, search, candidates))
    return tables


def _near_the_threshold(
    index: ReportIndex, search: AlternativeSearch, candidates: Sequence[tuple[Alternative, ...]]
) -> list[tuple[Alternative, ...]]:
    """The penalties on either side of it, and the strongest that costs little."""
    limit = index.data.thresholds["impact_ratio"]

    def falls_short(record: Alternative) -> bool:
        return (record.attribute, record.group) in search.penalised and record.impact_ratio < limit

    short = [records for records in candidates if any(map(falls_short, records))]
    cheap = [records for records in candidates if all(r.costs_little for r in records)]
    near = [*cheap[-1:], *short[-1:], *[each for each in candidates if each not in short][:1]]
    return [each for each in candidates if each in near or any(r.chosen for r in each)]


def _table(
    index: ReportIndex, search: AlternativeSearch, candidates: Sequence[Sequence[Alternative]]
) -> ShownTable:
    say, measures, rows = index.say, MEASURES[search.cost_measure], []
    for records in candidates:
        option, is_bold = records[0], any(record.recommended for record in records)
        row = [Cell(_name(index, option), notes=list(_remarks(index, records)), is_bold=is_bold)]
        if search.training:
            row.append(Cell(_verdict(index, search, records), is_label=True))
        row += [estimate(say, r.impact_ratio, r.impact_ratio_interval, "decimal") for r in records]
        for measure in measures:
            style = "decimal3" if measure == "auc" else "percent"
            row.append(Cell(say.format(style, performance_of(option, measure))))
        rows.append(row)
    words = ["change", "verdict"] if search.training else ["change"]
    ratio = "ratio" if len(search.searches) == 1 else "ratio_of"
    heads = [
        *(say(f"alternatives.heads.{word}") for word in words),
        *(say(f"alternatives.heads.{ratio}", group=record.group) for record in candidates[0]),
        *(say(f"alternatives.heads.{measure}") for measure in measures),
    ]
    return ShownTable("", heads, rows, len(words))


def _name(index: ReportIndex, option: Alternative) -> str:
    search = index.data.alternative_search
    name = index.say(
        f"alternatives.change.{text.case_of(option)}", **text.describing(index, option, 6)
    )
    if search and search.is_full:
        return index.say("alternatives.numbered", number=option.candidate, name=name)
    return name


def _verdict(index: ReportIndex, search: AlternativeSearch, records: Sequence[Alternative]) -> str:
    """For the group for which the candidate came nearest to being recommended."""
    say = index.say
    groups = [record.group for record in records if record.recommended]
    if 0 < len(groups) < len(records):
        return say("alternatives.verdict.recommended_for", groups=groups)
    option = min(records, key=lambda r: (not r.chosen, len(r.objections), -r.improvement))
    if option.change in ("current", "baseline") or option.recommended:
        return say(f"alternatives.verdict.{'recommended' if option.recommended else option.change}")
    is_baseline = search.training and option.candidate == search.training.baseline
    if is_baseline and option.objections and not option.chosen:
        return say("alternatives.verdict.baseline")
    codes = option.objections
    if not codes:
        missed = [say(f"alternatives.missed.{code}") for code in option.objections_when_choosing]
        return say(f"alternatives.verdict.{'missed' if missed else 'second_best'}", limits=missed)
    reasons = "; ".join(list(text.objections(index, option, search, codes))[:2])
    return say(
        f"alternatives.verdict.{'unconfirmed' if option.chosen else 'no'}",
        group=option.group,
        reasons=reasons,
    )


def _remarks(index: ReportIndex, records: Sequence[Alternative]) -> Iterator[str]:
    """A group that has a column of its own needs no remark, unless it is hurt."""
    say, option = index.say, records[0]
    hurts = dict.fromkeys(move for record in records for move in record.hurts)
    shown = {(record.attribute, record.group) for record in records}
    helps = [move for move in option.helps if (move.attribute, move.group) not in shown]
    if option.change == "threshold" or "moves_the_rate" in option.objections:
        yield say("alternatives.selects", rate=option.selection_rate)
    if option.by_lot > NOTABLE_TIES:
        yield say("alternatives.by_lot", share=option.by_lot)
    yield from _others(index, "hurts", list(hurts))
    yield from _others(index, "helps", helps)


def _others(index: ReportIndex, key: str, moves: Sequence[Harm]) -> Iterator[str]:
    for move in moves[:MOST_OTHERS]:
        yield index.say(f"alternatives.{key}", **vars(move))
    if len(moves) > MOST_OTHERS:
        yield index.say("alternatives.more_others", count=len(moves) - MOST_OTHERS)


def saved_table(index: ReportIndex) -> ShownTable | None:
    say = index.say
    rows = [
        [
            Cell(option.model, notes=[_name(index, option)], is_label=True),
            Cell(option.group, is_label=True),
            Cell(say.format("exact", option.threshold)),
            Cell(say.format("decimal", option.audited_ratio)),
        ]
        for option in sorted(index.data.alternatives, key=lambda option: option.candidate or 0)
        if option.model
    ]
    heads = say.all_under("alternatives.saved.heads")
    return ShownTable(say("alternatives.saved.caption"), heads, rows, words=2) if rows else None
