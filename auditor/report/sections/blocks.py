"""Tables and figures with their words chosen. templates/sections/blocks.html lays them out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from auditor.checks import Status
from auditor.plots.figure import Chart
from auditor.plots.style import AboutGroup
from auditor.plots.svg import Drawing
from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.schema.base import Interval
from auditor.schema.findings import Finding
from auditor.wording import Catalogue
from auditor.wording.numbers import UNDEFINED, is_defined

Shown = Sequence[Finding | AboutGroup | None]
"""What a cell or a figure is the evidence of: findings, or the section's record of a group. A link
to one lands on the first place that shows it."""


@dataclass(frozen=True)
class Cell:
    text: str = ""
    small: str = ""
    """Beneath the text on one line, such as its interval."""
    notes: Sequence[str] = ()
    """Beneath the text, and free to wrap."""
    status: Status | None = None
    """As a shape before the text, or as a shape and a word if there is no text."""
    is_bold: bool = False
    is_label: bool = False
    """The user's own text, which may be long."""
    shows: Shown = ()
    bar: float | None = None
    """On the screen, the length of a bar beside the text, from -1 to 1."""

    @property
    def is_plain(self) -> bool:
        has_more = self.small or self.notes or self.status or self.shows or self.bar is not None
        return not (has_more or self.is_bold or self.is_label)


BLANK = Cell(UNDEFINED)


@dataclass(frozen=True)
class ShownTable:
    caption: str
    heads: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    """The first cell names the row."""
    words: int = 1
    """How many columns, from the left, hold text and not numbers."""
    kind: str = ""
    """A class of the stylesheet."""


@dataclass(frozen=True)
class SentenceEvidence:
    """Evidence that is a sentence."""

    text: str
    shows: Shown


@dataclass(frozen=True)
class Figure:
    """Drawn when it is first shown, and then once for both the screen and print."""

    draw: Callable[[], Chart]
    title: str
    """States the chart's point."""
    how: str = ""
    """Says how to read it."""
    key: Sequence[AboutGroup] = field(default=())
    alt: str = ""
    draw_narrow: Callable[[], Chart] | None = None
    """For a phone."""
    shows: Shown = ()

    @cached_property
    def drawing(self) -> Drawing:
        return Drawing(self.draw())

    @cached_property
    def narrow(self) -> Drawing | None:
        return Drawing(self.draw_narrow()) if self.draw_narrow else None


def estimate(say: Catalogue, value: float | None, interval: Interval | None, style: str) -> Cell:
    return Cell(say.format(style, value), say.span(interval, style) if is_defined(value) else "")


def sentences(parts: Iterable[str | None]) -> str:
    return " ".join(filter(None, parts))


def worded(index: ReportIndex, key: str, **arguments: object) -> str:
    """A sentence that has variants for a stand-in, or for an audit with no groups."""
    return index.say.variant(key, audit_cases(index), **arguments)


def left_out(say: Catalogue, key: str, count: int) -> str:
    return say(key, count=count) if count > 0 else ""


def left_to_pages(index: ReportIndex, count: int, file: str) -> str:
    """Says where the features are that a section leaves out."""
    chosen = index.data.config.report.sections
    where = "on_pages" if chosen is None or "features" in chosen else "in_file"
    return index.say(f"page.more_features.{where}", count=count, file=file) if count > 0 else ""
