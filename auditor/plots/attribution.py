"""Charts of what each feature contributes: SHAP values, and gaps split among the features."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from auditor.arrays import Floats, generator, order_of_magnitude
from auditor.plots.canvas import (
    BAR,
    GREY,
    PALE,
    Canvas,
    Panel,
    chart,
    group_key,
    row_chart,
)
from auditor.plots.figure import FULL, HALF, INK, KeyEntry
from auditor.plots.labels import LINE, ROW, row_labels, wrapped
from auditor.plots.ranking import worst_by_feature
from auditor.plots.style import ChartStyle
from auditor.schema.attribution import Gap, ShapResult, Swarm
from auditor.schema.findings import Finding
from auditor.wording import Catalogue

if TYPE_CHECKING:
    from auditor.analyses.attribution.one_decision import RowExplanation

MOST_STEPS = 6
MOST_SHAP_FEATURES = 7
WIDEST_LABEL = 130
LOW_TO_HIGH = ("#2166ac", "#7fb2d6", "#b9b2a6", "#ec9a6a", "#b2182b")


def units_name(units: str | None, say: Catalogue) -> str:
    key = f"shap.units.{units}".replace(" ", "_").replace("-", "_")
    return say(key) if say.has(key) else str(units)


def _waterfall(
    panel: Panel, start: float, steps: Sequence[float], show: Callable[[float], str]
) -> None:
    """A row for each step, and a last one for where they lead."""
    ends = start + np.cumsum(steps)
    rows = np.arange(len(steps))
    panel.upright(start)
    panel.strokes((ends, rows), (ends, rows + 1), PALE, 0.6)
    panel.bars(ends - steps, ends)
    panel.strokes((start, len(steps)), (ends[-1], len(steps)), INK, BAR)
    panel.row_values([*map(show, steps), show(ends[-1] - start)])


def _rest(count: int, say: Catalogue) -> list[str]:
    return [say("charts.other_features", count=count)] if count else []


def _to_scale(say: Catalogue, spread: float | None, value: float) -> str:
    """To about a hundredth of the output's spread: finer digits are noise."""
    decimals = max(0, 2 - order_of_magnitude((spread or 1) * 10**0.5))
    return say.formats["decimal"](value, decimals=decimals, sign="+")


@chart
def beeswarm(swarms: Sequence[Swarm], units: str | None, style: ChartStyle) -> Canvas:
    say = style.say
    canvas, panel = row_chart(FULL, [style.name(swarm.feature) for swarm in swarms], row=18)
    panel.x_range([0], *(swarm.values for swarm in swarms))
    panel.x_numbers(say("shap.chart.value", units=units_name(units, say)))
    panel.upright(0)
    x = np.concatenate([swarm.values for swarm in swarms])
    y = np.concatenate([row + _stacked(panel, swarm.values) for row, swarm in enumerate(swarms)])
    shades = np.concatenate([s.shades if s.levels is None else s.shades * np.nan for s in swarms])
    panel.dots(x[np.isnan(shades)], y[np.isnan(shades)], GREY, 2.2)
    for shade, colour in enumerate(LOW_TO_HIGH):
        panel.dots(x[shades == shade], y[shades == shade], colour, 2.2)
    meanings = {"low": LOW_TO_HIGH[0], "high": LOW_TO_HIGH[-1], "no_number": GREY}
    canvas.figure.key = [KeyEntry(say(f"shap.chart.{m}"), c, "o") for m, c in meanings.items()]
    return canvas


def _stacked(panel: Panel, values: Floats) -> Floats:
    """Offsets within a row that are wide where points crowd."""
    column = (panel.across(values) // 3).astype(np.int64)
    crowd = np.bincount(column)[column]
    return generator(0, "swarm").uniform(-0.42, 0.42, len(column)) * np.minimum(crowd / 9, 1)


def _features_to_chart(shap: ShapResult, findings: Iterable[Finding], attribute: str) -> list[str]:
    """Those that set the attribute's groups apart, then those that move the model most."""
    apart = worst_by_feature(
        f for f in findings if f.check == "shap_gap" and f.attribute == attribute and f.is_raised
    )
    ordered = sorted(apart, key=lambda feature: -abs(apart[feature].value or 0))
    ranked = dict.fromkeys(record.feature for record in shap.importance)
    return [name for name in dict.fromkeys([*ordered, *ranked]) if name in ranked][
        :MOST_SHAP_FEATURES
    ]


@chart
def shap_by_group(
    shap: ShapResult, findings: Iterable[Finding], attribute: str, style: ChartStyle
) -> Canvas:
    shap = shap.read_as_one()
    features = _features_to_chart(shap, findings, attribute)
    groups = style.coloured(shap.outputs, attribute)
    names = [style.name(feature) for feature in features]
    labels = row_labels(names, WIDEST_LABEL, max(ROW, 4 + 3.4 * len(groups)))
    canvas, half = Canvas(FULL, 28 + labels.height), (FULL - labels.room) / 2
    records = [r for r in style.coloured(shap.by_group, attribute) if r.feature in features]
    signed = canvas.panel(labels.room, right=half + 10)
    size = canvas.panel(labels.room + half + 10)
    for panel, title, estimates in (
        (signed, "shap.chart.signed_mean", [(r.mean, r.mean_interval) for r in records]),
        (size, "shap.chart.mean_size", [(r.mean_abs, r.mean_abs_interval) for r in records]),
    ):
        panel.rows(labels)
        panel.x_range([0], *(interval for _, interval in estimates))
        panel.x_numbers(style.say(title, units=units_name(shap.units, style.say)))
        panel.upright(0)
        panel.level(np.arange(len(features) - 1) + 0.5, PALE, 0.4)
        for place, group in enumerate(groups):
            own = [at for at, record in enumerate(records) if record.group == group.group]
            shift, look = 0.8 * ((place + 0.5) / len(groups) - 0.5), style.of(group)
            rows = [features.index(records[at].feature) + shift for at in own]
            panel.whiskers(rows, [estimates[at][1] for at in own], look.colour)
            panel.marks([estimates[at][0] for at in own], rows, look.colour, look.marker, 3)
    signed.row_labels(labels)
    canvas.figure.key = group_key(groups, style)
    return canvas


@chart
def shap_waterfalls(
    shap: ShapResult, findings: Iterable[Finding], attribute: str, style: ChartStyle
) -> Canvas:
    """Side by side on one scale, three to a line."""
    shap = shap.read_as_one()
    features = _features_to_chart(shap, findings, attribute)[: MOST_STEPS - 1]
    say, groups, baseline = style.say, style.coloured(shap.outputs, attribute), shap.baseline or 0
    rest = _rest(len(shap.importance) - len(features), say)
    names = [*map(style.name, features), *rest, say("shap.chart.group_less_baseline")]
    labels = row_labels(names, WIDEST_LABEL, 10.5)
    means = {(r.group, r.feature): r.mean for r in shap.by_group if r.attribute == attribute}
    walks = []
    for group in groups:
        steps = [means[group.group, feature] for feature in features]
        walks.append(steps + [group.output - baseline - sum(steps)] * len(rest))
    columns = 2 if len(groups) in (2, 4) else 3
    width = (FULL - labels.room) / columns
    headings = [wrapped(group.group, width - 8) for group in groups]
    above = LINE * (max(map(len, headings)) - 1)
    height = above + 28 + labels.height
    canvas = Canvas(FULL, height * -(-len(groups) // columns))
    for place, (heading, steps) in enumerate(zip(headings, walks, strict=True)):
        line, column = divmod(place, columns)
        left, top = labels.room + column * width, line * height + above + 13
        bottom = canvas.figure.height - top - labels.height
        panel = canvas.panel(left, bottom, FULL - left - width + 48, top)
        panel.rows(labels)
        panel.x_range([baseline], *(baseline + np.cumsum(walk) for walk in walks))
        panel.x_numbers()
        panel.heading(heading, weight="bold")
        panel.level([-0.5], INK)
        if not column:
            panel.row_labels(labels)
        _waterfall(panel, baseline, steps, partial(_to_scale, say, shap.output_sd))
    return canvas


@chart
def gap_waterfall(gap: Gap, style: ChartStyle, *, is_wide: bool = True) -> Canvas:
    gap = gap.read_as_one()
    say, features = style.say, list(gap.by_feature)
    most = MOST_STEPS + (len(features) == MOST_STEPS + 1)
    shown, rest = features[:most], [gap.by_feature[feature] for feature in features[most:]]
    labels = [*map(style.name, shown), *_rest(len(rest), say)]
    labels += [say("causes.chart.remainder"), say("causes.chart.whole_gap")]
    steps = [gap.by_feature[feature] for feature in shown] + [sum(rest)] * bool(rest)
    steps.append(gap.remainder or 0)
    canvas, panel = row_chart(FULL if is_wide else HALF, labels, right=36)
    starts = np.cumsum(steps) - steps
    ends = [
        (low + start, high + start)
        for (low, high), start in zip((gap.intervals[f] for f in shown), starts, strict=False)
    ]
    panel.x_range([0], np.cumsum(steps), gap.total_interval, *ends)
    if gap.units == "selection_rate":
        panel.x_numbers(say("causes.chart.points"), times=100)
        _waterfall(panel, 0, steps, say.formats["points"])
    else:
        panel.x_numbers(say("causes.chart.score"))
        _waterfall(panel, 0, steps, partial(_to_scale, say, abs(gap.total)))
    panel.whiskers(range(len(ends)), ends, INK)
    panel.whiskers([len(steps)], [gap.total_interval], GREY)
    return canvas


@chart
def decision_waterfall(explained: "RowExplanation", style: ChartStyle) -> Canvas:
    say, parts = style.say, explained.contributions
    shown, rest = parts[: 2 * MOST_STEPS], parts[2 * MOST_STEPS :]
    labels = [f"{style.name(part.feature)} = {say.format('number', part.value)}" for part in shown]
    labels += [*_rest(len(rest), say), say("shap.chart.person_less_baseline")]
    steps = [part.contribution for part in shown]
    steps += [sum(part.contribution for part in rest)] * bool(rest)
    canvas, panel = row_chart(FULL, labels, right=48, row=16)
    canvas.figure.is_on_white = True
    panel.x_range([explained.baseline], explained.baseline + np.cumsum(steps))
    panel.x_numbers(say("shap.chart.output", units=units_name(explained.units, say)))
    _waterfall(panel, explained.baseline, steps, partial(say.formats["number"], sign="+"))
    return canvas
