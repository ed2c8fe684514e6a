"""Charts of partial dependence: the curves, the rows that they rest on, and pairs."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from auditor.arrays import Floats, generator
from auditor.report.charts.canvas import (
    GREY,
    HALF,
    HARMS,
    HELPS,
    INK,
    PALE,
    THIRD,
    Canvas,
    Panel,
    chart,
    floats,
    label_room,
)
from auditor.report.charts.outcomes import DASHED
from auditor.report.formats import number
from auditor.report.view import Record, View, where

ALE = "#009e73"
STRIP = 12
HEAT_LEVELS = 7


def _effect(view: View, feature: str) -> tuple[Record, Record]:
    [effect] = where(view.report["pdp"], feature=feature)
    [plot] = where(view.report["plots"]["effects"], feature=feature)
    return effect, plot


def _grid_panel(
    view: View, effect: Record, width: float, height: float, strip: float = 0
) -> tuple[Canvas, Panel, Floats]:
    """A panel with the feature along the bottom, and where each grid value lies on it."""
    is_label = effect["kind"] == "label"
    canvas = Canvas(width, height + strip + 22 * is_label)
    panel = canvas.panel(36, 25 + strip + 22 * is_label, top=13)
    if is_label:
        x = np.arange(len(effect["grid"]), dtype=float)
        panel.x_range([-0.4, len(x) - 0.6])
        panel.x_labels(effect["grid"], strip)
    else:
        x = floats(effect["grid"])
        panel.x_range(x)
        panel.x_numbers(view.name(effect["feature"]), drop=strip)
    return canvas, panel, x


def _output_title(view: View) -> str:
    is_probability = view.report["explained_model"]["units"] == "probability"
    return "Favourable probability" if is_probability else "Model output"


def _ice(panel: Panel, x: Floats, curves: Floats) -> None:
    """One path, with an id by which the page's switch finds it."""
    apart = np.column_stack([curves, np.full(len(curves), np.nan)])
    panel.line(np.tile(np.append(x, np.nan), len(curves)), apart.ravel(), PALE, 0.45, gid="ice")


@chart
def partial_dependence(view: View, feature: str, size: str) -> Canvas:
    effect, plot = _effect(view, feature)
    is_small = size == "third"
    canvas, panel, x = _grid_panel(
        view, effect, THIRD if is_small else HALF, 95 if is_small else 140, 0 if is_small else STRIP
    )
    ice = floats(plot["ice"]).reshape(-1, len(x))[:: 2 if is_small else 1]
    average, realistic = floats(effect["average"]), floats(effect["realistic"])
    panel.y_range(ice, average, realistic, effect["ale"])
    panel.y_numbers(_output_title(view))
    _ice(panel, x, ice)
    if effect["kind"] == "label":
        panel.strokes((x, effect["average_low"]), (x, effect["average_high"]), INK, 1)
        panel.marks(x, realistic, HARMS, "_", 9)
        panel.marks(x, average, INK, "o", 3.5)
    else:
        panel.band(x, effect["average_low"], effect["average_high"], GREY)
        panel.line(x, realistic, HARMS, 1.2, linestyle=DASHED)
        panel.line(x, effect["ale"], ALE, 1.8, linestyle=(0, (1, 1)))
        panel.line(x, average, INK, 1.5)
    if (doubtful := np.array(effect["mostly_unrealistic"])).any():
        panel.marks(x[doubtful], average[doubtful], HARMS, "x", 5)
    if not is_small:
        _unrealistic_strip(panel, x, floats(effect["unrealistic_share"]))
        panel.upright(x[worst_grid_position(effect)], gid="chosen-line")
        canvas.places = {"grid": _from_left(canvas, panel, x), "span": _span(canvas, panel)}
    return canvas


def _unrealistic_strip(panel: Panel, x: Floats, shares: Floats) -> None:
    bottom, top = panel.axes.get_ylim()
    a_point = (top - bottom) / panel.height
    floor, height = bottom - STRIP * a_point, (STRIP - 2) * a_point
    panel.strokes((x, floor), (x, floor + height), "#eceff2", 3.5)
    panel.strokes((x, floor), (x, floor + height * shares), HARMS, 3.5)


def _from_left(canvas: Canvas, panel: Panel, x: Floats) -> list[float]:
    return (panel.axes.get_position().x0 * canvas.width + panel.across(x)).round(1).tolist()


def _from_top(canvas: Canvas, panel: Panel, y: Floats) -> list[float]:
    return ((1 - panel.axes.get_position().y0) * canvas.height - panel.up(y)).round(1).tolist()


def _span(canvas: Canvas, panel: Panel) -> list[float]:
    return _from_top(canvas, panel, floats(panel.axes.get_ylim()))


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
    x, x_levels = _positions(scatter["x"], effect["grid"] if is_label else [])
    y, y_levels = _positions(scatter["y"], [])
    grid = np.arange(len(effect["grid"]), dtype=float) if is_label else floats(effect["grid"])
    canvas = Canvas(HALF, 140 + STRIP + 22 * is_label)
    room = label_room(y_levels, 80) if y_levels else 36
    panel = canvas.panel(room, 25 + 22 * is_label, top=13)
    panel.x_range(x, grid)
    if is_label:
        panel.x_range([-0.4, len(x_levels) - 0.6])
        panel.x_labels(x_levels)
    else:
        panel.x_numbers(view.name(feature))
    if y_levels:
        panel.rows(len(y_levels))
        panel.row_labels(y_levels, room)
        panel.title(view.name(scatter["partner"]))
    else:
        panel.y_range(y)
        panel.y_numbers(view.name(scatter["partner"]))
    panel.dots(x, y, HELPS, 2.4, alpha=0.6)
    worst = worst_grid_position(effect)
    marked = scatter["unrealistic"][worst]
    panel.upright(grid[worst], INK, gid="chosen-line")
    panel.dots(x[marked], y[marked], "#f0b8a8", 3.4, gid="chosen-people")
    panel.dots(np.full(len(marked), grid[worst]), y[marked], HARMS, 3.4, gid="chosen-moved")
    canvas.places = {
        "grid": _from_left(canvas, panel, grid),
        "span": _span(canvas, panel),
        "x": _from_left(canvas, panel, x),
        "y": _from_top(canvas, panel, y),
        "unrealistic": scatter["unrealistic"],
        "start": worst,
    }
    return canvas


@chart
def centred_ice(view: View, feature: str) -> Canvas:
    effect, plot = _effect(view, feature)
    canvas, panel, x = _grid_panel(view, effect, HALF, 130)
    ice, average = floats(plot["ice"]).reshape(-1, len(x)), floats(effect["average"])
    panel.y_range(ice - ice[:, :1], average - average[0])
    panel.y_numbers("Change from the first value")
    _ice(panel, x, ice - ice[:, :1])
    panel.line(x, average - average[0], INK, 1.5)
    return canvas


@chart
def effect_by_group(view: View, feature: str, attribute: str) -> Canvas:
    effect, plot = _effect(view, feature)
    canvas, panel, x = _grid_panel(view, effect, HALF, 130)
    curves = view.coloured(plot["by_group"], attribute)
    bands = [
        floats(c["average"]) + np.outer([-1.96, 1.96], floats(c["standard_error"])) for c in curves
    ]
    panel.y_range(*bands)
    panel.y_numbers(_output_title(view))
    for curve, (low, high) in zip(curves, bands, strict=True):
        style, every = view.style(curve), 1 + len(x) // 12
        if effect["kind"] == "label":
            panel.strokes((x, low), (x, high), style.colour, 0.8)
        else:
            panel.band(x, low, high, style.colour)
            panel.line(x, curve["average"], style.colour)
        panel.marks(x[::every], curve["average"][::every], style.colour, style.marker, 3)
    return canvas


@chart
def pair_effect(view: View, position: int) -> Canvas:
    pair = view.report["pdp_pairs"][position]
    columns, rows = ([number(value) for value in grid] for grid in pair["grids"])
    canvas, room = Canvas(HALF, 180), label_room(rows, 70)
    panel = canvas.panel(room, 56, right=46, top=13)
    panel.axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-0.5, len(rows) - 0.5))
    panel.row_labels(rows, room)
    panel.x_labels(columns)
    panel.title(view.name(pair["features"][1]))
    panel.x_title(view.name(pair["features"][0]), drop=31)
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
