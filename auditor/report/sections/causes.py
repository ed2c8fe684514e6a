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
    some_reference_is_chosen,
    worded,
)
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
    gaps = leads_first(index, sorted(traced, key=lambda gap: -abs(gap.total)))
    if not gaps:
        return None
    introduction = [
        worded(index, f"causes.method.{gaps[0].units}"),
        worded(index, "causes.not_causal"),
        say("causes.how"),
        say("causes.reference") if some_reference_is_chosen(index) else "",
    ]
    return CausesView(
        say("causes.stand_in_title" if index.data.stand_in else "causes.title"),
        sentences(introduction),
        [_figure(index, gap, is_wide=len(gaps) == 1) for gap in gaps[:MOST_GAPS]],
        left_out(say, "causes.more_gaps", len(gaps) - MOST_GAPS),
    )


def _figure(index: ReportIndex, gap: Gap, *, is_wide: bool) -> Figure:
    say = index.say
    how = [say("causes.who", group=gap.group, attribute=gap.attribute, reference=gap.reference)]
    if gap.not_from_model is not None:
        how.append(worded(index, "causes.recorded", recorded=gap.recorded, rest=gap.not_from_model))
    draw = partial(gap_waterfall, gap, index.style, is_wide=is_wide)
    return Figure(draw, _title(index, gap), sentences(how), alt=say("causes.alt"))


def _title(index: ReportIndex, gap: Gap) -> str:
    cause = cause_of(index, gap)
    if cause is None:
        return index.say("causes.no_one_feature")
    part, total = abs(gap.by_feature[cause.feature]), abs(gap.total)
    # Parts can pull both ways, so one may exceed the whole.
    key = f"causes.accounts_for.{'all' if part >= total else 'part'}.{gap.units}"
    return worded(index, key, feature=index.name(cause.feature), part=part, total=total)
