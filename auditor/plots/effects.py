"""Charts of partial dependence: the curves, the rows that they rest on, and pairs."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from auditor.arrays import Floats, Z, generator
from auditor.plots.canvas import (
    DASHED,
    DOTTED,
    GREY,
    HARMS,
    HELPS,
    PALE,
    SLANT,
    SOLID,
    Canvas,
    chart,
    floats,
    group_key,
)
from auditor.plots.figure import HALF, INK, THIRD, KeyEntry
from auditor.plots.grid_chart import GridChart
from auditor.plots.labels import LINE, row_labels
from auditor.plots.style import ChartStyle
from auditor.schema.effects import Effect, EffectPlot, GroupCurve, PairEffect, Scatter

ALE = "#009e73"
STRIP = 14
HEAT_LEVELS = 7


def _output_title(units: str, style: ChartStyle) -> str:
    return style.say("pdp.chart.probability" if units == "probability" else "pdp.chart.output")


def _frame(
    effect: Effect, style: ChartStyle, width: float, height: float, strip: float = 0
) -> GridChart:
    is_label, is_date = effect.kind == "label", effect.feature in style.dates
    return GridChart(effect.grid, is_label, (width, height), strip, grid_is_dates=is_date)


def least_realistic(effect: Effect) -> int:
    """A position in the grid."""
    return int(np.argmax(np.nan_to_num(effect.unrealistic_share)))


@chart
def partial_dependence(
    effect: Effect, plot: EffectPlot, units: str, style: ChartStyle, *, is_small: bool = False
) -> Canvas:
    """`units` are the model's: `probability` or `score`."""
    frame = (
        _frame(effect, style, THIRD, 105) if is_small else _frame(effect, style, HALF, 135, STRIP)
    )
    say, panel, grid = style.say, frame.panel, frame.grid
    ice = plot.ice.reshape(-1, len(grid))[:: 2 if is_small else 1]
    average, realistic = effect.average, effect.realistic
    band = effect.ale + np.outer([-Z, Z], effect.ale_standard_error)
    low, high = band.clip(0, 1) if units == "probability" else band
    values = [ice, average, realistic, low, high]
    frame.scales(style.name(effect.feature), _output_title(units, style), values)
    frame.ice(ice)
    frame.spread(effect.average_low, effect.average_high, GREY)
    key = [KeyEntry(say("pdp.key.ice"), PALE, dashes=SOLID)]
    if frame.is_label:
        panel.strokes((realistic, grid - 0.3), (realistic, grid + 0.3), HARMS, 1.3)
        panel.dots(average, grid, INK, 4.5)
        key.append(KeyEntry(say("pdp.key.pdp"), INK, "o"))
        key.append(KeyEntry(say("pdp.key.realistic"), HARMS, "|"))
    else:
        frame.spread(low, high, ALE)
        panel.line(grid, realistic, HARMS, 1.2, dashes=DASHED)
        panel.line(grid, effect.ale, ALE, 1.8, dashes=DOTTED)
        panel.line(grid, average, INK, 1.5)
        key.append(KeyEntry(say("pdp.key.pdp"), INK, dashes=SOLID))
        key.append(KeyEntry(say("pdp.key.realistic"), HARMS, dashes=DASHED))
        key.append(KeyEntry(say("pdp.key.ale"), ALE, dashes=DOTTED))
    if (doubtful := effect.mostly_unrealistic).any():
        panel.marks(*frame.xy(grid[doubtful], average[doubtful]), HARMS, "x", 6)
        key.append(KeyEntry(say("pdp.key.unrealistic"), HARMS, "x"))
    if not is_small:
        frame.shares(effect.unrealistic_share)
        frame.choose(least_realistic(effect))
        key.append(KeyEntry(say("pdp.key.shares"), HARMS, "s"))
    frame.canvas.figure.key = key
    return frame.canvas


def _positions(
    values: Sequence[float | str], first: Sequence[float | str] = ()
) -> tuple[Floats, list[str]]:
    """Numbers stay. Labels become 0, 1, 2 and so on, spread a little so that they can be seen."""
    if not any(isinstance(value, str) for value in values):
        return floats(values), []
    levels = list(dict.fromkeys([*map(str, first), *sorted(map(str, values))]))
    spread = generator(0, *levels).uniform(-0.3, 0.3, len(values))
    return np.array([levels.index(str(value)) for value in values]) + spread, levels


@chart
def partner_scatter(effect: Effect, scatter: Scatter, style: ChartStyle) -> Canvas:
    """Real people, and what the PDP makes of them at its least realistic grid value."""
    is_label = effect.kind == "label"
    own, levels = _positions(scatter.x, effect.grid if is_label else ())
    partner, partner_levels = _positions(scatter.y)
    frame = GridChart(
        levels or effect.grid,
        is_label,
        (HALF, 135 + STRIP),
        0,
        partner_levels,
        grid_is_dates=effect.feature in style.dates,
        values_are_dates=scatter.partner in style.dates,
    )
    frame.scales(style.name(effect.feature), style.name(scatter.partner), [partner], beyond=own)
    worst = least_realistic(effect)
    marked, dots = scatter.unrealistic[worst], frame.panel.dots
    frame.choose(worst)
    dots(*frame.xy(own, partner), HELPS, 2.4, opacity=0.6)
    dots(*frame.xy(own[marked], partner[marked]), "#e9a28f", 3.2, name="chosen-people")
    moved = np.full(len(marked), frame.grid[worst])
    dots(*frame.xy(moved, partner[marked]), HARMS, 3.2, name="chosen-moved")
    frame.canvas.figure.places["people"] = frame.in_picture(*frame.xy(own, partner))
    frame.canvas.figure.places["unrealistic"] = scatter.unrealistic
    return frame.canvas


@chart
def centred_ice(effect: Effect, plot: EffectPlot, style: ChartStyle) -> Canvas:
    frame, ice = _frame(effect, style, HALF, 130), plot.ice.reshape(-1, len(effect.grid))
    ice, average = ice - ice[:, :1], effect.average - effect.average[0]
    frame.scales(style.name(effect.feature), style.say("pdp.chart.change"), [ice, average])
    frame.ice(ice)
    frame.panel.line(*frame.xy(frame.grid, average), INK, 1.5)
    return frame.canvas


@chart
def effect_by_group(
    effect: Effect, curves: Sequence[GroupCurve], units: str, style: ChartStyle
) -> Canvas:
    frame = _frame(effect, style, HALF, 130)
    bands = [curve.average + np.outer([-Z, Z], curve.standard_error) for curve in curves]
    frame.scales(style.name(effect.feature), _output_title(units, style), bands)
    for curve, (low, high) in zip(curves, bands, strict=True):
        look, every = style.of(curve), 1 if frame.is_label else 2
        frame.spread(low, high, look.colour)
        if not frame.is_label:
            frame.panel.line(frame.grid, curve.average, look.colour)
        marked = frame.xy(frame.grid[::every], curve.average[::every])
        frame.panel.marks(*marked, look.colour, look.marker, 3)
    frame.canvas.figure.key = group_key(curves, style)
    return frame.canvas


@chart
def pair_effect(pair: PairEffect, style: ChartStyle) -> Canvas:
    number = style.say.formats["number"]
    columns, rows = (
        [style.value(feature, value) for value in grid]
        for feature, grid in zip(pair.features, pair.grids, strict=True)
    )
    labels = row_labels(rows, 85, LINE)
    slant = SLANT if any(isinstance(value, str) for value in pair.grids[0]) else 14
    # Tiles are all of one height, so that of the longest label.
    lines = max(map(len, labels.lines))
    canvas = Canvas(HALF, max(180, 38 + slant + LINE * lines * len(rows) * (lines > 1)))
    panel = canvas.panel(labels.room, 25 + slant, right=46, top=13)
    panel.axes.xlim, panel.axes.ylim = (-0.5, len(columns) - 0.5), (-0.5, len(rows) - 0.5)
    panel.row_labels(labels)
    panel.x_labels(columns)
    panel.title(style.name(pair.features[1]))
    panel.x_title(style.name(pair.features[0]), drop=slant)
    known = pair.average[~np.isnan(pair.average)]
    edges = np.linspace(known.min(), known.max(), HEAT_LEVELS + 1)
    level = np.where(np.isnan(pair.average), -1, np.digitize(pair.average, edges[1:-1]))
    side, step = len(columns) - 0.2, len(rows) / HEAT_LEVELS
    for shade in range(HEAT_LEVELS):
        colour = to_hex(colormaps["cividis"](shade / (HEAT_LEVELS - 1)))
        x, y = np.nonzero(level == shade)
        panel.strokes((x - 0.48, y), (x + 0.48, y), colour, 0.96 * panel.height / len(rows))
        panel.strokes((side, shade * step - 0.5), (side, (shade + 1) * step - 0.5), colour, 5)
    for height, value in ((0, edges[0]), (panel.height - 5, edges[-1])):
        panel.write(float(panel.across(side)) + 5, height, number(value), "left", color=GREY)
    return canvas
