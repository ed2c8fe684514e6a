"""The Figure that every chart is, and its key for when no caption goes with it."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from auditor.plots.labels import FONT_SIZE, LINE, text_width, wrapped

FULL, HALF, THIRD = 500, 243, 160
INK = "#1d2329"
PICTURE_DPI = 200

_STYLE: Any = {
    "font.sans-serif": ["Liberation Sans", "Arial", "Helvetica", "DejaVu Sans"],
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,  # a label such as $10k-$20k is no formula
    "path.simplify": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "auditor",
}


@contextmanager
def own_settings() -> Iterator[None]:
    """The report's style, whatever the caller's own matplotlib settings."""
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        yield


@dataclass(frozen=True)
class KeyEntry:
    label: str
    colour: str
    marker: str = "none"
    linestyle: Any = "none"


class Chart(Figure):
    """Measured in points."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__((width / 72, height / 72), dpi=72, frameon=False)
        self.column = width
        """The width that it is laid out for: FULL, HALF or THIRD."""
        self.width, self.height = width, height
        self.key: Sequence[KeyEntry] = ()
        """What its colours and lines mean. The report says that in the caption."""
        self.places: dict[str, Any] = {}
        """Where things lie in the SVG, for the page's script."""

    def grow(self, left: float = 0, bottom: float = 0, top: float = 0) -> None:
        """Adds margins around what is drawn."""
        if not (left or bottom or top):
            return
        before = (self.width, self.height)
        self.width, self.height = self.width + left, self.height + bottom + top
        self.set_size_inches(self.width / 72, self.height / 72)
        for axes in self.axes:
            corners = axes.get_position().get_points() * before + (left, bottom)
            axes.set_position(Bbox(corners / (self.width, self.height)))

    def draw(self, renderer: RendererBase) -> None:
        # Fonts are chosen as it is drawn, which may be long after it was made.
        with mpl.rc_context(_STYLE):
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        """A notebook shows this without pyplot."""
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=PICTURE_DPI * 0.75)
        return file.getvalue()


def with_key(chart: Chart) -> Chart:
    """Makes a chart stand by itself: on white, fine enough for a PNG, and with its key beneath."""
    with own_settings():
        if chart.key:
            labels = [wrapped(entry.label, chart.width - 40) for entry in chart.key]
            widest = max(text_width(line) for lines in labels for line in lines)
            columns = min(len(labels), max(1, int(chart.width // (widest + 36))))
            rows = -(-len(labels) // columns)
            chart.grow(bottom=8 + rows * (4 + LINE * max(map(len, labels))))
            handles = [
                Line2D([], [], color=e.colour, marker=e.marker, linestyle=e.linestyle, markersize=4)
                for e in chart.key
            ]
            texts = ["\n".join(lines) for lines in labels]
            chart.legend(handles, texts, loc="lower center", ncols=columns, frameon=False)
    chart.set_frameon(True)
    chart.set_dpi(PICTURE_DPI)
    return chart
