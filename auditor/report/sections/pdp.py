"""Feature effects: the plots that are warned of in full, the others small, and what they hide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from auditor.checks import Status
from auditor.plots import effects as plots
from auditor.plots.canvas import GREY, HARMS
from auditor.plots.figure import INK
from auditor.report.feature_table import FeatureRow, feature_rows
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import Figure, left_out, sentences, worded
from auditor.schema.effects import Effect, EffectPlot
from auditor.schema.findings import Finding

MOST_WARNED = 4
MOST_SMALL = 9
MOST_CROSSING = 2
MOST_DIVIDING = 2
MOST_PAIRS = 6
CLOSE = 0.1
"""Of a curve's own rise and fall, or of the spread between rows."""
LINES = {
    "pdp": ("━", INK),
    "ice": ("─", GREY),
    "realistic": ("╍", HARMS),
    "ale": ("┅", plots.ALE),
    "unrealistic": ("×", HARMS),
}


@dataclass(frozen=True)
class Slider:
    steps: dict[str, list[str]]
    """What it shows at each grid value."""
    last: int
    start: int
    rows: int


@dataclass(frozen=True)
class WarnedView:
    name: str
    status: Status
    text: str
    is_label: bool
    figures: list[Figure]
    slider: Slider


@dataclass(frozen=True)
class PdpView:
    title: str
    introduction: str
    key: list[tuple[str, str, str]]
    """Each line's symbol, colour and meaning."""
    warned: list[WarnedView]
    others_heading: str
    others: list[Figure]
    left_out: str
    beyond: list[Figure]
    skipped: list[str]


@dataclass(frozen=True)
class _Drawn:
    row: FeatureRow
    name: str
    effect: Effect
    plot: EffectPlot
    units: str


def build(index: ReportIndex) -> PdpView | None:
    data, say = index.data, index.say
    if not data.pdp or not data.explained_model:
        return None
    plot_of, units = {plot.feature: plot for plot in data.plots.effects}, data.explained_model.units
    drawn = [
        _Drawn(row, index.name(row.feature), row.effect, plot_of[row.feature], units)
        for row in feature_rows(index)
        if row.effect
    ]
    warned = [each for each in drawn if each.row.is_warned][:MOST_WARNED]
    in_full = {each.row.feature for each in warned}
    others = [each for each in drawn if each.row.feature not in in_full]
    return PdpView(
        title=say("pdp.stand_in_title" if data.stand_in else "pdp.title"),
        introduction=sentences(worded(index, f"pdp.{key}") for key in ("meaning", "risk", "ale")),
        key=[(*look, say(f"pdp.key.{line}")) for line, look in LINES.items()],
        warned=[_warned(index, each, f) for each in warned if (f := each.row.correlation)],
        others_heading=say("pdp.other_features" if warned else "pdp.each_feature"),
        others=[_small(index, each) for each in others[:MOST_SMALL]],
        left_out=left_out(say, "pdp.more_features", len(others) - MOST_SMALL),
        beyond=[*_crossing(index, drawn), *_dividing(index, drawn), *_pairs(index)],
        skipped=[say("pdp.skipped", features=map(index.name, p)) for p in data.skipped_pairs],
    )


def _warned(index: ReportIndex, drawn: _Drawn, finding: Finding) -> WarnedView:
    say, effect, worst = index.say, drawn.effect, plots.least_realistic(drawn.effect)
    text = [FindingText(index, finding).size]
    if partners := effect.depends_on[1:]:
        text.append(say("pdp.also_depends", features=say.listed(map(index.name, partners), 3)))
    if (bias := finding.details.get("largest_bias")) is not None:
        text.append(say("pdp.bias.above" if bias > 0 else "pdp.bias.below", bias=abs(bias)))
    draw = partial(plots.partial_dependence, effect, drawn.plot, drawn.units, index.style)
    figures = [Figure(draw, say(f"pdp.believe.{_to_believe(drawn)}"), say("pdp.shares"))]
    grid = [index.style.value(effect.feature, value) for value in effect.grid]
    if scatter := drawn.plot.scatter:
        share, value = effect.unrealistic_share[worst], grid[worst]
        figures.append(
            Figure(
                partial(plots.partner_scatter, effect, scatter, index.style),
                say("pdp.scatter.title", share=share, value=value),
                worded(index, "pdp.scatter.how"),
            )
        )
    number, whole = say.formats["number"], say.formats["whole"]
    steps = {
        "grid": grid,
        "average": [*map(number, effect.average)],
        "realistic": [*map(number, effect.realistic)],
        "bias": [*map(number, effect.bias)],
        "unrealistic_count": [*map(whole, effect.unrealistic_count.tolist())],
    }
    slider = Slider(steps, len(effect.grid) - 1, worst, effect.rows)
    is_label = effect.kind == "label"
    return WarnedView(drawn.name, finding.status, sentences(text), is_label, figures, slider)


def _to_believe(drawn: _Drawn) -> str:
    """`both`: the curves are so close that the unrealistic rows have done no visible harm."""
    effect = drawn.effect
    if effect.believe != "ale":
        return "neither"
    allowed = CLOSE * max(np.ptp(effect.average), np.std(drawn.plot.ice))
    return "both" if np.all(abs(effect.average - effect.ale) <= allowed) else "ale"


def _small(index: ReportIndex, drawn: _Drawn) -> Figure:
    say, row, effect = index.say, drawn.row, drawn.effect
    draw = partial(plots.partial_dependence, effect, drawn.plot, drawn.units, index.style)
    warning = "pdp.small.unrealistic" if row.is_warned else row.crosses and "pdp.small.crossing"
    title = say("pdp.small.title", feature=drawn.name, extent=np.ptp(effect.average))
    return Figure(partial(draw, is_small=True), title, say(warning) if warning else "")


def _crossing(index: ReportIndex, drawn: Sequence[_Drawn]) -> Iterator[Figure]:
    raised = [(each, f) for each in drawn if (f := each.row.crossing) and f.is_raised]
    for each, finding in raised[:MOST_CROSSING]:
        text = FindingText(index, finding)
        yield Figure(
            partial(plots.centred_ice, each.effect, each.plot, index.style),
            index.say("charts.headline", headline=text.headline),
            sentences([text.size, index.say("pdp.centred")]),
        )


def _dividing(index: ReportIndex, drawn: Sequence[_Drawn]) -> Iterator[Figure]:
    protected = {feature.feature for feature in index.data.features if feature.attribute}
    dividing = [
        (each, attribute)
        for each in drawn
        if (attribute := each.row.divided_attribute) and each.row.feature not in protected
    ]
    for each, attribute in dividing[:MOST_DIVIDING]:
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
