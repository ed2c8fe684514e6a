"""A chart as a matplotlib Figure that stands by itself: on white, and with its key beneath."""

import io

import matplotlib as mpl
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from auditor.plots.artists import STYLE, own_settings, shapes_of, text_of
from auditor.plots.figure import Axes, Chart
from auditor.plots.labels import LINE, text_width, wrapped

PICTURE_DPI = 200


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
    with own_settings():
        figure = StyledFigure((chart.width / 72, chart.height / 72), dpi=PICTURE_DPI)
        for axes in chart.axes:
            _paint(figure, chart, axes)
        if labels:
            handles = [
                Line2D([], [], color=e.colour, marker=e.marker, linestyle=e.linestyle, markersize=4)
                for e in chart.key
            ]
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
    for shape in shapes_of(axes, lambda x, y: (x, y)):
        painted.add_artist(shape)
    for text in axes.texts:
        written = text_of(text, text.x / axes.width, text.y / axes.height)
        written.set_transform(painted.transAxes)
        painted.add_artist(written)
