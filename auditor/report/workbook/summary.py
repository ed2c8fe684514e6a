"""Page one as lines of a sheet. They are read from the page itself, so the two cannot differ."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

import tinyhtml5

from auditor.checks import WORST_FIRST
from auditor.report.workbook.cells import SheetCell, status_cell
from auditor.wording import Catalogue

NOT_TEXT = ("figure", "svg", "style", "script")
BLOCKS = ("h1", "h2", "h3", "p", "li", "div", "caption", "small", "br")


@dataclass(frozen=True)
class TextRun:
    text: str
    is_bold: bool
    status: str | None


@dataclass
class SheetParagraph:
    kinds: set[str]
    """The tags and classes of the page that it lies in."""
    runs: list[TextRun] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(frozen=True)
class GridRow:
    cells: list[SheetCell]
    is_head: bool


def summary_lines(say: Catalogue, page_one: str) -> list[SheetParagraph | GridRow]:
    lines: list[SheetParagraph | GridRow] = []
    for piece in _pieces(say, tinyhtml5.parse(page_one, namespace_html_elements=False), set()):
        if not isinstance(piece, TextRun):
            lines.append(piece)
        elif lines and isinstance(last := lines[-1], SheetParagraph):
            last.runs.append(piece)
    tidied = (_tidied(line) if isinstance(line, SheetParagraph) else line for line in lines)
    return [line for line in tidied if isinstance(line, GridRow) or line.runs]


def _pieces(
    say: Catalogue, element: Element, around: set[str]
) -> Iterator[SheetParagraph | GridRow | TextRun]:
    """Each paragraph comes empty, and its runs after it."""
    tag = str(element.tag).rpartition("}")[2]
    kinds = around | {tag, *element.get("class", "").split()}
    if tag in NOT_TEXT or not isinstance(element.tag, str):
        return
    if tag == "tr":
        yield GridRow([_grid_cell(say, cell) for cell in element], "thead" in kinds)
        return
    if tag in BLOCKS:
        yield SheetParagraph(kinds)
    status = next((code for code in WORST_FIRST if code in kinds), None)
    yield TextRun(element.text or "", "b" in kinds, status)
    for child in element:
        yield from _pieces(say, child, kinds)
        yield TextRun(child.tail or "", "b" in kinds, status)
    if tag in BLOCKS and tag != "br":
        yield SheetParagraph(around)


def _grid_cell(say: Catalogue, cell: Element) -> SheetCell:
    """A status always has its word, though a crowded page shows only the shape."""
    for inner in cell.iter():
        if (status := inner.get("class")) in WORST_FIRST:
            return status_cell(say, status)
    return SheetCell(" ".join("".join(cell.itertext()).split()))


def _tidied(paragraph: SheetParagraph) -> SheetParagraph:
    """With white space as a browser shows it."""
    runs: list[TextRun] = []
    for run in paragraph.runs:
        text = re.sub(r"\s+", " ", run.text)
        if not runs or runs[-1].text.endswith(" "):
            text = text.lstrip()
        if text:
            runs.append(TextRun(text, run.is_bold, run.status))
    while runs and not runs[-1].text.strip():
        runs.pop()
    if runs:
        runs[-1] = TextRun(runs[-1].text.rstrip(), runs[-1].is_bold, runs[-1].status)
    return SheetParagraph(paragraph.kinds, runs)
