"""Feature effects: the plots that are warned of in full, the others small, and what they hide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from auditor.plots import effects as plots
from auditor.plots.canvas import GREY, HARMS
from auditor.plots.figure import INK
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import Figure, left_out, left_to_pages, sentences, worded
from auditor.report.sections.effect_view import (
    Drawn,
    EffectView,
    crossing_figure,
    drawn_features,
    effect_view,
    extent,
)

MOST_WARNED = 4
MOST_SMALL = 9
MOST_CROSSING = 2
MOST_DIVIDING = 2
MOST_PAIRS = 6
LINES = {
    "pdp": ("━", INK),
    "ice": ("─", GREY),
    "realistic": ("╍", HARMS),
    "ale": ("┅", plots.ALE),
    "unrealistic": ("×", HARMS),
}


@dataclass(frozen=True)
class PdpView:
    title: str
    introduction: str
    key: list[tuple[str, str, str]]
    """Each line's symbol, colour and meaning."""
    warned: list[EffectView]
    others_heading: str
    others: list[Figure]
    left_out: str
    beyond: list[Figure]
    skipped: list[str]


def build(index: ReportIndex) -> PdpView | None:
    data, say = index.data, index.say
    if not data.pdp or not data.explained_model:
        return None
    drawn = drawn_features(index)
    warned = [each for each in drawn if each.row.is_warned][:MOST_WARNED]
    in_full = {each.row.feature for each in warned}
    others = [each for each in drawn if each.row.feature not in in_full]
    crossing = [
        crossing_figure(index, e, f) for e in drawn if (f := e.row.crossing) and f.is_raised
    ]
    dividing = list(_dividing(index, drawn))
    return PdpView(
        title=say("pdp.stand_in_title" if data.stand_in else "pdp.title"),
        introduction=sentences(worded(index, f"pdp.{key}") for key in ("meaning", "risk", "ale")),
        key=[(*look, say(f"pdp.key.{line}")) for line, look in LINES.items()],
        warned=[effect_view(index, each) for each in warned],
        others_heading=say("pdp.other_features" if warned else "pdp.each_feature"),
        others=[_small(index, each) for each in others[:MOST_SMALL]],
        left_out=left_to_pages(index, len(others) - MOST_SMALL, "tables/pdp.csv"),
        beyond=[*crossing[:MOST_CROSSING], *dividing[:MOST_DIVIDING], *_pairs(index)],
        skipped=_beyond_left_out(index, len(crossing), len(dividing)),
    )


def _small(index: ReportIndex, drawn: Drawn) -> Figure:
    row = drawn.row
    draw = partial(plots.partial_dependence, drawn.effect, drawn.plot, drawn.units, index.style)
    warning = "pdp.small.unrealistic" if row.is_warned else row.crosses and "pdp.small.crossing"
    how = index.say(warning) if warning else ""
    return Figure(partial(draw, is_small=True), extent(index, drawn), how)


def _beyond_left_out(index: ReportIndex, crossing: int, dividing: int) -> list[str]:
    say, pairs = index.say, len(index.data.pdp_pairs)
    return [
        left_out(say, "pdp.more_crossing", crossing - MOST_CROSSING),
        left_out(say, "pdp.more_dividing", dividing - MOST_DIVIDING),
        left_out(say, "pdp.more_pairs", pairs - MOST_PAIRS),
        *(say("pdp.skipped", features=map(index.name, p)) for p in index.data.skipped_pairs),
    ]


def _dividing(index: ReportIndex, drawn: Sequence[Drawn]) -> Iterator[Figure]:
    protected = {feature.feature for feature in index.data.features if feature.attribute}
    for each in drawn:
        attribute = each.row.divided_attribute
        if not attribute or each.row.feature in protected:
            continue
        if curves := index.style.coloured(each.plot.by_group, attribute):
            distance = np.ptp([curve.average for curve in curves], axis=0).max()
            yield Figure(
                partial(plots.effect_by_group, each.effect, curves, each.units, index.style),
                index.say("pdp.groups.title", feature=each.name, distance=distance),
                index.say("pdp.groups.how"),
                key=curves,
            )


def _pairs(index: ReportIndex) -> Iterator[Figure]:
    for pair in index.data.pdp_pairs[:MOST_PAIRS]:
        title = "pdp.pair.strongest" if pair.chosen else "pdp.pair.named"
        yield Figure(
            partial(plots.pair_effect, pair, index.style),
            index.say(title, features=map(index.name, pair.features)),
            index.say("pdp.pair.how"),
        )
