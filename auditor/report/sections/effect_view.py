"""One feature's effect in full: its PDP, the rows that it rests on, and the slider over both."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from auditor.checks import Status
from auditor.plots import effects as plots
from auditor.report.feature_table import FeatureRow, feature_rows
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import Figure, sentences, worded
from auditor.schema.effects import Effect, EffectPlot
from auditor.schema.findings import Finding

CLOSE = 0.1
"""Of a curve's own rise and fall, or of the spread between rows."""


@dataclass(frozen=True)
class Drawn:
    """A feature that has a PDP."""

    row: FeatureRow
    name: str
    effect: Effect
    plot: EffectPlot
    units: str


@dataclass(frozen=True)
class Slider:
    steps: dict[str, list[str]]
    """What it shows at each grid value."""
    last: int
    start: int
    rows: int


@dataclass(frozen=True)
class EffectView:
    name: str
    status: Status | None
    text: str
    is_label: bool
    figures: list[Figure]
    slider: Slider


def drawn_features(index: ReportIndex) -> list[Drawn]:
    data = index.data
    if not data.explained_model:
        return []
    plot_of, units = {plot.feature: plot for plot in data.plots.effects}, data.explained_model.units
    return [
        Drawn(row, index.name(row.feature), row.effect, plot_of[row.feature], units)
        for row in feature_rows(index)
        if row.effect
    ]


def effect_view(index: ReportIndex, drawn: Drawn) -> EffectView:
    say, effect, finding = index.say, drawn.effect, drawn.row.correlation
    worst = plots.least_realistic(effect)
    draw = partial(plots.partial_dependence, effect, drawn.plot, drawn.units, index.style)
    title = (
        say(f"pdp.believe.{_to_believe(drawn)}") if drawn.row.is_warned else extent(index, drawn)
    )
    figures = [Figure(draw, title, say("pdp.shares"), shows=[finding])]
    grid = [index.style.value(effect.feature, value) for value in effect.grid]
    if scatter := drawn.plot.scatter:
        share, value = effect.unrealistic_share[worst], grid[worst]
        figures.append(
            Figure(
                partial(plots.partner_scatter, effect, scatter, index.style),
                say(f"pdp.scatter.{'title' if share else 'realistic'}", share=share, value=value),
                worded(index, "pdp.scatter.how"),
            )
        )
    number, whole = say.formats["number"], say.formats["whole"]
    steps = {
        "grid": grid,
        "average": [*map(number, effect.average.tolist())],
        "realistic": [*map(number, effect.realistic.tolist())],
        "bias": [*map(number, effect.bias.tolist())],
        "unrealistic_count": [*map(whole, effect.unrealistic_count.tolist())],
    }
    return EffectView(
        drawn.name,
        finding.status if finding else None,
        _warning(index, effect, finding) if finding and finding.is_raised else _rest(index, drawn),
        effect.kind == "label",
        figures,
        Slider(steps, len(effect.grid) - 1, worst, effect.rows),
    )


def extent(index: ReportIndex, drawn: Drawn) -> str:
    return index.say("pdp.small.title", feature=drawn.name, extent=np.ptp(drawn.effect.average))


def crossing_figure(index: ReportIndex, drawn: Drawn, finding: Finding) -> Figure:
    text = FindingText(index, finding)
    return Figure(
        partial(plots.centred_ice, drawn.effect, drawn.plot, index.style),
        index.say("charts.headline", headline=text.headline),
        sentences([text.size, index.say("pdp.centred")]),
        shows=[finding],
    )


def _warning(index: ReportIndex, effect: Effect, finding: Finding) -> str:
    say, text = index.say, [FindingText(index, finding).size]
    if partners := effect.depends_on[1:]:
        text.append(say("pdp.also_depends", features=say.listed(map(index.name, partners), 3)))
    if (bias := finding.details.get("largest_bias")) is not None:
        text.append(say("pdp.bias.above" if bias > 0 else "pdp.bias.below", bias=abs(bias)))
    return sentences(text)


def _rest(index: ReportIndex, drawn: Drawn) -> str:
    """What is said of a PDP that is not warned of."""
    say, partners = index.say, drawn.effect.depends_on
    if not partners:
        return say("pdp.stands_alone")
    depends = say("pdp.depends", features=say.listed(map(index.name, partners), 3))
    return sentences([depends, "" if drawn.plot.scatter else say("pdp.scatter.unrecorded")])


def _to_believe(drawn: Drawn) -> str:
    """`both`: the curves are so close that the unrealistic rows have done no visible harm."""
    effect = drawn.effect
    if effect.believe != "ale":
        return "neither"
    allowed = CLOSE * max(np.ptp(effect.average), np.std(drawn.plot.ice))
    return "both" if np.all(abs(effect.average - effect.ale) <= allowed) else "ale"
