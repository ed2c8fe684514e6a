"""A chart as a matplotlib Figure that stands by itself: on white, and with its key beneath."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import text as mpl_text
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from auditor.plots.figure import (
    BAND_OPACITY,
    INK,
    Axes,
    Band,
    Chart,
    KeyEntry,
    Line,
    Marks,
    Shape,
    Text,
)
from auditor.plots.labels import FONT_SIZE, FONTS, LINE, text_width, wrapped

PICTURE_DPI = 200
STYLE: Any = {
    "font.sans-serif": list(FONTS),
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,  # a label such as $10k-$20k is no formula
    "path.simplify": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "auditor",
}


class StyledFigure(Figure):
    def draw(self, renderer: RendererBase) -> None:
        # Fonts are chosen as it is drawn, which may be long after it was made.
        with mpl.rc_context(STYLE):
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        """A notebook shows this without pyplot."""
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=PICTURE_DPI * 0.75)
        return file.getvalue()


def to_matplotlib(chart: Chart) -> StyledFigure:
    """In the report's style, whatever the caller's own matplotlib settings."""
    labels = [wrapped(entry.label, chart.width - 40) for entry in chart.key]
    widest = max((text_width(line) for lines in labels for line in lines), default=0)
    columns = max(1, min(len(labels), int(chart.width // (widest + 36))))
    if labels:
        rows = -(-len(labels) // columns)
        chart.grow(bottom=8 + rows * (4 + LINE * max(map(len, labels))))
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(STYLE)
        figure = StyledFigure((chart.width / 72, chart.height / 72), dpi=PICTURE_DPI)
        for axes in chart.axes:
            _paint(figure, chart, axes)
        if labels:
            handles = list(map(_handle, chart.key))
            texts = ["\n".join(lines) for lines in labels]
            figure.legend(handles, texts, loc="lower center", ncols=columns, frameon=False)
    return figure


def _paint(figure: Figure, chart: Chart, axes: Axes) -> None:
    corner_and_size = np.array([[axes.left, axes.bottom], [axes.width, axes.height]])
    left, bottom, width, height = (corner_and_size / (chart.width, chart.height)).ravel()
    painted = figure.add_axes((left, bottom, width, height), autoscale_on=False)
    painted.set_axis_off()
    if axes.row_heights:
        edges, depths = axes.row_depths
        scale = (lambda y: np.interp(y, edges, depths), lambda y: np.interp(y, depths, edges))
        painted.set_yscale("function", functions=scale)
    painted.set(xlim=axes.xlim, ylim=axes.ylim)
    for shape in axes.back_to_front():
        for artist in _artists(shape):
            artist.set(zorder=shape.layer, clip_on=isinstance(shape, Band))
            painted.add_artist(artist)
    for text in axes.texts:
        written = _written(text, text.x / axes.width, text.y / axes.height)
        written.set_transform(painted.transAxes)
        painted.add_artist(written)


def _linestyle(dashes: Sequence[float] | None) -> Any:
    return "none" if dashes is None else (0, tuple(dashes)) if dashes else "-"


def _handle(entry: KeyEntry) -> Line2D:
    line = _linestyle(entry.dashes)
    return Line2D([], [], color=entry.colour, marker=entry.marker, linestyle=line, markersize=4)


def _artists(shape: Shape) -> Iterator[Artist]:
    match shape:
        case Band():
            for outline in map(np.column_stack, shape.outlines()):
                yield Polygon(outline, facecolor=shape.colour, alpha=BAND_OPACITY, linewidth=0)
        case Marks():
            yield Line2D(
                shape.x,
                shape.y,
                color=shape.colour,
                linestyle="none",
                marker=shape.marker,
                markersize=shape.size,
                markerfacecolor="none" if shape.is_hollow else shape.colour,
            )
        case Line():
            yield Line2D(
                shape.x,
                shape.y,
                color=shape.colour,
                linewidth=shape.width,
                linestyle=_linestyle(shape.dashes),
                solid_capstyle="projecting" if shape.ends == "square" else shape.ends,
                alpha=shape.opacity,
                snap=False if shape.ends == "round" else None,
                gid=shape.name,
            )


def _written(text: Text, x: float, y: float) -> mpl_text.Text:
    return mpl_text.Text(
        x,
        y,
        text.text,
        color=text.color,
        horizontalalignment=text.align,
        fontsize=text.size,
        fontweight=text.weight,
        rotation=text.rotation,
        rotation_mode="anchor",
        clip_on=False,
    )
