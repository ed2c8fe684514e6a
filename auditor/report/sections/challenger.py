"""Champion and challenger: a second model on the same rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import Cell, ShownTable, estimate, left_out, sentences
from auditor.schema.challenger import Challenge, Measure, PairedMeasure

MOST_ROWS = 60
SHARES: tuple[Measure, ...] = ("selection_rate", "accuracy")
GAPS_IN_SHARES: tuple[Measure, ...] = ("tpr_gap", "fpr_gap")
AREAS: tuple[Measure, ...] = ("auc", "proxy_auc")
WORST_FIRST = ("worsened", "improved", "changed", "unchanged", "not_assessed")


@dataclass(frozen=True)
class ChallengerView:
    introduction: str
    summary: str
    tables: list[ShownTable]
    notes: list[str]


def build(index: ReportIndex) -> ChallengerView | None:
    challenge, say = index.data.challenge, index.say
    if challenge is None:
        return None
    measures = index.data.challenger
    shown = sorted(measures, key=lambda each: WORST_FIRST.index(each.change))[:MOST_ROWS]
    small = say.listed((group for _, group in challenge.too_small), 8)
    return ChallengerView(
        sentences(_introduction(index, challenge)),
        sentences(in_brief(index)),
        [_measures(index, [each for each in measures if each in shown]), *_swaps(index, challenge)],
        [
            say("challenger.how"),
            say("challenger.approved_only") * challenge.approved_only,
            small and say("challenger.too_small", groups=small),
            left_out(say, "challenger.more", len(measures) - len(shown)),
        ],
    )


def in_brief(index: ReportIndex) -> list[str]:
    """For page one too. Empty without a challenger."""
    challenge, say = index.data.challenge, index.say
    if challenge is None:
        return []
    said = []
    for change in "worsened", "improved":
        moved = [each for each in index.data.challenger if each.change == change]
        # It repeats the ratio, except where that cannot be had.
        moved = [each for each in moved if each.measure != "impact_ratio_at_same_rate"] or moved
        if moved:
            figures = say.listed((_figures(index, each) for each in moved), 3)
            said.append(say(f"challenger.brief.{change}", figures=figures))
    said = said or [say("challenger.brief.neither")]
    if challenge.protected_inputs:
        said.append(say("challenger.brief.protected", features=challenge.protected_inputs))
    return said


def _introduction(index: ReportIndex, challenge: Challenge) -> Iterator[str]:
    say = index.say
    yield say("challenger.what", kind=challenge.model.kind, rows=challenge.rows)
    if challenge.model.threshold is not None:
        yield say("challenger.threshold", threshold=challenge.model.threshold)
    for key, features in ("added", challenge.inputs_added), ("removed", challenge.inputs_removed):
        if features:
            yield say(f"challenger.{key}", features=say.listed(map(index.name, features), 8))
    if challenge.sha256:
        yield say("challenger.checksum", sha256=challenge.sha256[:12])


def _styles(measure: Measure) -> tuple[str, str]:
    """Of a value, and of a difference."""
    if measure in SHARES:
        return "percent", "points"
    if measure in GAPS_IN_SHARES:
        return "points", "points"
    return ("decimal3",) * 2 if measure in AREAS else ("decimal",) * 2


def _figures(index: ReportIndex, each: PairedMeasure) -> str:
    say, style = index.say, _styles(each.measure)[0]
    return say(
        f"challenger.brief.{'of_group' if each.group else 'of_everyone'}",
        measure=say(f"challenger.in_a_sentence.{each.measure}"),
        group=each.group,
        current=say.format(style, each.current),
        challenger=say.format(style, each.challenger),
    )


def _measures(index: ReportIndex, measures: Sequence[PairedMeasure]) -> ShownTable:
    say, rows = index.say, []
    for each in measures:
        value, difference = _styles(each.measure)
        who = say("alternatives.who", **vars(each)) if each.group else say("challenger.everyone")
        rows.append(
            [
                Cell(say(f"challenger.measure.{each.measure}")),
                Cell(who, is_label=True),
                Cell(say(f"challenger.change.{each.change}"), is_bold=each.change == "worsened"),
                Cell(say.format(value, each.current)),
                Cell(say.format(value, each.challenger)),
                estimate(say, each.challenger - each.current, each.difference_interval, difference),
            ]
        )
    return ShownTable(say("challenger.caption"), say.all_under("challenger.heads"), rows, words=3)


def _swaps(index: ReportIndex, challenge: Challenge) -> Iterator[ShownTable]:
    say = index.say
    rows = [
        [
            Cell(
                say("challenger.group", **vars(swap)) if swap.group else say("challenger.everyone"),
                is_label=True,
            ),
            Cell(say.format("whole", swap.rows)),
            Cell(say.format("percent", swap.gain)),
            Cell(say.format("percent", swap.lose)),
            estimate(say, swap.gain - swap.lose, swap.net_interval, "points"),
        ]
        for swap in challenge.swaps[:MOST_ROWS]
    ]
    if rows:
        yield ShownTable(
            say("challenger.swaps.caption"), say.all_under("challenger.swaps.heads"), rows
        )
