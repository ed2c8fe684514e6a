"""Charts of partial dependence: the curves, the rows that they rest on, and pairs."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from auditor.arrays import Floats, generator
from auditor.plots.canvas import (
    GREY,
    HALF,
    HARMS,
    HELPS,
    INK,
    SLANT,
    THIRD,
    Canvas,
    chart,
    floats,
    label_room,
)
from auditor.plots.grid_chart import GridChart
from auditor.plots.outcomes import DASHED
from auditor.report.index import View, where
from auditor.report.number_format import number
from auditor.review.records import Record

ALE = "#009e73"
STRIP = 14
Z = NormalDist().inv_cdf(0.975)
HEAT_LEVELS = 7


def _effect(view: View, feature: str) -> tuple[Record, Record]:
    [effect] = where(view.report["pdp"], feature=feature)
    [plot] = where(view.report["plots"]["effects"], feature=feature)
    return effect, plot


def _output_title(view: View) -> str:
    is_probability = view.report["explained_model"]["units"] == "probability"
    return "Favourable probability" if is_probability else "Model output"


def _frame(effect: Record, width: float, height: float, strip: float = 0) -> GridChart:
    return GridChart(effect["grid"], effect["kind"] == "label", (width, height), strip)


@chart
def partial_dependence(view: View, feature: str, is_small: bool) -> Canvas:
    effect, plot = _effect(view, feature)
    frame = _frame(effect, THIRD, 105) if is_small else _frame(effect, HALF, 135, STRIP)
    panel, grid = frame.panel, frame.grid
    ice = floats(plot["ice"]).reshape(-1, len(grid))[:: 2 if is_small else 1]
    average, realistic = floats(effect["average"]), floats(effect["realistic"])
    frame.scales(view.name(feature), _output_title(view), [ice, average, realistic, effect["ale"]])
    frame.ice(ice)
    frame.spread(effect["average_low"], effect["average_high"], GREY)
    if frame.is_label:
        panel.strokes((realistic, grid - 0.3), (realistic, grid + 0.3), HARMS, 1.3)
        panel.dots(average, grid, INK, 4.5)
    else:
        panel.line(grid, realistic, HARMS, 1.2, linestyle=DASHED)
        panel.line(grid, effect["ale"], ALE, 1.8, linestyle=(0, (1, 1)))
        panel.line(grid, average, INK, 1.5)
    if (doubtful := np.array(effect["mostly_unrealistic"])).any():
        panel.marks(*frame.xy(grid[doubtful], average[doubtful]), HARMS, "x", 6)
    if not is_small:
        frame.shares(floats(effect["unrealistic_share"]))
        frame.choose(worst_grid_position(effect))
    return frame.canvas


def _positions(values: Sequence[float | str], first: Sequence[str]) -> tuple[Floats, list[str]]:
    """Numbers stay. Labels become 0, 1, 2 and so on, spread a little so that they can be seen."""
    if not any(isinstance(value, str) for value in values):
        return floats(values), []
    levels = list(dict.fromkeys([*first, *sorted(map(str, values))]))
    spread = generator(0, *levels).uniform(-0.3, 0.3, len(values))
    return np.array([levels.index(str(value)) for value in values]) + spread, levels


def worst_grid_position(effect: Record) -> int:
    return int(np.argmax(np.nan_to_num(floats(effect["unrealistic_share"]))))


@chart
def partner_scatter(view: View, feature: str) -> Canvas:
    """Real people, and what the PDP makes of them at its least realistic grid value."""
    effect, plot = _effect(view, feature)
    scatter, is_label = plot["scatter"], effect["kind"] == "label"
    own, levels = _positions(scatter["x"], effect["grid"] if is_label else [])
    partner, partner_levels = _positions(scatter["y"], [])
    frame = GridChart(levels or effect["grid"], is_label, (HALF, 135 + STRIP), 0, partner_levels)
    frame.scales(view.name(feature), view.name(scatter["partner"]), [partner], beyond=own)
    worst = worst_grid_position(effect)
    marked, dots = scatter["unrealistic"][worst], frame.panel.dots
    frame.choose(worst)
    dots(*frame.xy(own, partner), HELPS, 2.4, alpha=0.6)
    dots(*frame.xy(own[marked], partner[marked]), "#e9a28f", 3.2, gid="chosen-people")
    moved = np.full(len(marked), frame.grid[worst])
    dots(*frame.xy(moved, partner[marked]), HARMS, 3.2, gid="chosen-moved")
    frame.canvas.places["people"] = frame.in_picture(*frame.xy(own, partner))
    frame.canvas.places["unrealistic"] = scatter["unrealistic"]
    return frame.canvas


@chart
def centred_ice(view: View, feature: str) -> Canvas:
    effect, plot = _effect(view, feature)
    frame, average = _frame(effect, HALF, 130), floats(effect["average"])
    ice = floats(plot["ice"]).reshape(-1, len(average))
    ice, average = ice - ice[:, :1], average - average[0]
    frame.scales(view.name(feature), "Change from the first value", [ice, average])
    frame.ice(ice)
    frame.panel.line(*frame.xy(frame.grid, average), INK, 1.5)
    return frame.canvas


@chart
def effect_by_group(view: View, feature: str, attribute: str) -> Canvas:
    effect, plot = _effect(view, feature)
    frame, curves = _frame(effect, HALF, 130), view.coloured(plot["by_group"], attribute)
    bands = [floats(c["average"]) + np.outer([-Z, Z], floats(c["standard_error"])) for c in curves]
    frame.scales(view.name(feature), _output_title(view), bands)
    for curve, (low, high) in zip(curves, bands, strict=True):
        style, every = view.style(curve), 1 if frame.is_label else 2
        frame.spread(low, high, style.colour)
        if not frame.is_label:
            frame.panel.line(frame.grid, curve["average"], style.colour)
        marked = frame.xy(frame.grid[::every], curve["average"][::every])
        frame.panel.marks(*marked, style.colour, style.marker, 3)
    return frame.canvas


@chart
def pair_effect(view: View, position: int) -> Canvas:
    pair = view.report["pdp_pairs"][position]
    columns, rows = ([number(value) for value in grid] for grid in pair["grids"])
    canvas, room = Canvas(HALF, 180), label_room(rows, 85)
    slant = SLANT if any(isinstance(value, str) for value in pair["grids"][0]) else 14
    panel = canvas.panel(room, 25 + slant, right=46, top=13)
    panel.axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-0.5, len(rows) - 0.5))
    panel.row_labels(rows, room)
    panel.x_labels(columns)
    panel.title(view.name(pair["features"][1]))
    panel.x_title(view.name(pair["features"][0]), drop=slant)
    average = floats(pair["average"])
    known = average[~np.isnan(average)]
    edges = np.linspace(known.min(), known.max(), HEAT_LEVELS + 1)
    level = np.where(np.isnan(average), -1, np.digitize(average, edges[1:-1]))
    side, step = len(columns) - 0.2, len(rows) / HEAT_LEVELS
    for shade in range(HEAT_LEVELS):
        colour = to_hex(colormaps["cividis"](shade / (HEAT_LEVELS - 1)))
        x, y = np.nonzero(level == shade)
        panel.strokes((x - 0.48, y), (x + 0.48, y), colour, 0.96 * panel.height / len(rows))
        panel.strokes((side, shade * step - 0.5), (side, (shade + 1) * step - 0.5), colour, 5)
    for height, value in ((0, edges[0]), (panel.height - 5, edges[-1])):
        panel.write(float(panel.across(side)) + 5, height, number(value), "left", color=GREY)
    return canvas
