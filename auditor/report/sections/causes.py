"""Where the gaps come from: each raised gap, split among the features."""

from dataclasses import dataclass
from functools import partial

from auditor.plots.attribution import gap_waterfall
from auditor.report.index import ReportIndex
from auditor.report.page_one.cause import cause_of
from auditor.report.page_one.key_findings import leads_first
from auditor.report.sections.blocks import (
    Figure,
    left_out,
    sentences,
    worded,
)
from auditor.report.sections.explanation_notes import encodings_named, how_compared
from auditor.schema.attribution import Gap

MOST_GAPS = 6


@dataclass(frozen=True)
class CausesView:
    title: str
    introduction: str
    figures: list[Figure]
    left_out: str


def build(index: ReportIndex) -> CausesView | None:
    say = index.say
    traced = (gap for gap in index.data.gaps if gap.raised and gap.by_feature)
    crossed = {summary.attribute for summary in index.intersections}
    gaps = leads_first(index, sorted(traced, key=lambda g: (g.attribute in crossed, -abs(g.total))))
    if not gaps:
        return None
    introduction = [
        worded(index, f"causes.method.{gaps[0].units}"),
        worded(index, "causes.not_causal"),
        say("causes.how"),
        *how_compared(index, gaps),
        *encodings_named(index, {n: p.features for n, p in gaps[0].by_encoding.items()}),
    ]
    shown = gaps[: max(sum(gap.attribute not in crossed for gap in gaps), 1) + 1][:MOST_GAPS]
    return CausesView(
        say("causes.stand_in_title" if index.data.stand_in else "causes.title"),
        sentences(introduction),
        [_figure(index, gap, is_wide=len(shown) == 1) for gap in shown],
        left_out(say, "causes.more_gaps", len(gaps) - len(shown)),
    )


def _figure(index: ReportIndex, gap: Gap, *, is_wide: bool) -> Figure:
    say = index.say
    how = [say("causes.who", group=gap.group, attribute=gap.attribute, reference=gap.reference)]
    if gap.not_from_model is not None:
        how.append(worded(index, "causes.recorded", recorded=gap.recorded, rest=gap.not_from_model))
    draw = partial(gap_waterfall, gap, index.style, is_wide=is_wide)
    return Figure(draw, _title(index, gap), sentences(how), alt=say("causes.alt"), shows=[gap])


def _title(index: ReportIndex, gap: Gap) -> str:
    cause = cause_of(index, gap)
    if cause is None:
        return index.say("causes.no_one_feature")
    part, total = abs(cause.gap.by_feature[cause.feature]), abs(gap.total)
    # Parts can pull both ways, so one may exceed the whole.
    key = f"causes.accounts_for.{'all' if part >= total else 'part'}.{gap.units}"
    return worded(
        index, key, feature=cause.opening(index.name(cause.feature)), part=part, total=total
    )
