"""Has pandoc convert the page, then sets what it cannot: paper, footer and the width of columns."""

import io
import zipfile
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import docx
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt
from docx.table import _Cell

from auditor.report import office_style as look
from auditor.report.index import ReportIndex
from auditor.report.page_one.scope import report_title
from auditor.report.word import styles
from auditor.report.word.columns import CELL_PADDING, fitted_columns
from auditor.report.word.markup import PIXELS_PER_POINT, for_pandoc
from auditor.report.word.programs import PANDOC, convert
from auditor.report.word.styles import element, rule
from auditor.wording import Catalogue, brief, printable

PAPERS = {"A4": (Mm(210), Mm(297)), "Letter": (Mm(215.9), Mm(279.4))}
MARGIN = Pt(48)
SHORT_TABLE = 7
"""Rows. It is kept on one page."""
ON_A_NEW_PAGE = ("contents", "public_summary", "appendix", "features")


def to_word(index: ReportIndex, page: str) -> tuple[bytes, list[str]]:
    """The document, and warnings of what it lacks."""
    say, settings = index.say, index.data.config.report
    language = (f"--metadata=lang:{say.language}", f"--metadata=dir:{say('language.direction')}")
    with TemporaryDirectory() as pictures:
        body, warnings = for_pandoc(page, Path(pictures))
        options = ("--from=html", "--to=docx", "--output=-", f"--resource-path={pictures}")
        made = convert(PANDOC, body.encode(), *options, *language)
    document: Any = docx.Document(io.BytesIO(made))
    styles.define(document, settings.accent)

    section = document.sections[0]
    section.page_width, section.page_height = PAPERS[settings.paper]
    section.left_margin = section.right_margin = MARGIN
    section.top_margin = section.bottom_margin = MARGIN
    section.header_distance = section.footer_distance = Mm(9)
    section.gutter = 0
    room: int = section.page_width - 2 * MARGIN
    for table in document.tables:
        _lay_out(document, table, room)
    _part_tables(document)
    _break_pages(document)
    _fit_pictures(document, room, section.page_height - 5 * MARGIN)

    title = printable(brief(report_title(index.data, say)))
    _footer(section.footer.paragraphs[0], say, title, room)
    about = document.core_properties
    about.title, about.author = title, printable(brief(settings.organisation or ""))
    about.created = about.modified = datetime.fromisoformat(index.data.run.time)
    return _saved(document), warnings


def _lay_out(document: Any, table: Any, room: int) -> None:
    rows = [[_Cell(cell, table) for cell in row.tc_lst] for row in table._tbl.tr_lst]
    holds_charts = bool(table._tbl.xpath(".//w:drawing"))
    count = max(map(len, rows))
    whole = [row for row in rows if len(row) == count]
    widths, is_dense = [room // count] * count, False
    if not holds_charts:
        widths, is_dense = fitted_columns([[cell._tc for cell in row] for row in whole], room)

    edges = "" if holds_charts else rule("bottom", look.RULE, 4) + rule("insideH", look.RULE, 4)
    sides = (f'<w:{side} w:w="{20 * CELL_PADDING}" w:type="dxa"/>' for side in ("left", "right"))
    table._tbl.tblPr[:] = [
        element("tblW", w=Emu(room).twips, type="dxa"),
        element("tblBorders", edges),
        element("tblLayout", type="fixed"),
        element("tblCellMar", "".join(sides)),
        *table._tbl.tblPr.xpath("w:tblCaption"),
    ]
    table._tbl.tblGrid[:] = [element("gridCol", w=Emu(width).twips) for width in widths]
    for row in whole:
        for cell, width in zip(row, widths, strict=True):
            cell.width = Emu(width)

    names = styles.DENSE_TABLE if is_dense else styles.TABLE
    text, head = (document.styles[name].style_id for name in names)
    for row in table._tbl.tr_lst:
        is_head = bool(row.xpath("w:trPr/w:tblHeader"))
        row.get_or_add_trPr().insert(0, element("cantSplit"))
        for paragraph in row.xpath("w:tc/w:p"):
            if paragraph.style in (None, "Compact"):
                paragraph.style = head if is_head else text
            if holds_charts:
                # The row holds a title to its chart. LibreOffice would hold the row to the next.
                paragraph.get_or_add_pPr().keepNext_val = False
            elif len(rows) <= SHORT_TABLE and row is not table._tbl[-1]:
                paragraph.get_or_add_pPr().keepNext_val = True
        for cell in row.tc_lst if is_head else ():
            cell.get_or_add_tcPr().append(element("tcBorders", rule("bottom", look.INK, 6)))
            cell.tcPr.append(element("vAlign", val="bottom"))


def _part_tables(document: Any) -> None:
    """Word makes one table of two that touch."""
    for table in document.element.body.xpath("w:tbl"):
        if table.xpath("following-sibling::*[self::w:p or self::w:tbl][1][self::w:tbl]"):
            table.addnext(document.add_paragraph(style=styles.BETWEEN_TABLES)._p)


def _break_pages(document: Any) -> None:
    """A heading and its introduction stay with what they introduce."""
    heading = "w:p[starts-with(w:pPr/w:pStyle/@w:val, 'Heading')]"
    for opening in document.element.body.xpath(f"{heading}/following-sibling::*[1][self::w:p]"):
        opening.get_or_add_pPr().keepNext_val = True
    # So do the words that are signed with the signatures.
    for paragraph in takewhile(lambda each: each.tag == qn("w:p"), _from(document, "sign_off")):
        paragraph.get_or_add_pPr().keepNext_val = True
    for name in ON_A_NEW_PAGE:
        for first in _from(document, name)[:1]:
            first.xpath("descendant-or-self::w:p")[0].get_or_add_pPr().pageBreakBefore_val = True


def _from(document: Any, section: str) -> list[Any]:
    """The paragraphs and tables from a section's start on.

    Its bookmark is before its heading; or, in later pandocs, has a prefix and is inside it.
    """
    start = f"*[descendant-or-self::w:bookmarkStart[@w:name='{section}' or @w:name='_{section}']]"
    onwards = f"({start} | {start}/following-sibling::*)[self::w:p or self::w:tbl]"
    return document.element.body.xpath(onwards)


def _fit_pictures(document: Any, room: int, tallest: int) -> None:
    """pandoc fitted them to a page of its own."""
    chart = document.styles[styles.CHART].style_id
    for picture in document.inline_shapes:
        if picture._inline.xpath("ancestor::w:p[1]")[0].style == chart:
            [part] = picture._inline.xpath(".//a:blip/@r:embed")
            png = document.part.related_parts[part].image
            picture.width = Pt(png.px_width / PIXELS_PER_POINT)
            picture.height = Pt(png.px_height / PIXELS_PER_POINT)
        cell = picture._inline.xpath("ancestor::w:tc[1]")
        widest = cell[0].width - Pt(2 * CELL_PADDING) if cell and cell[0].width else room
        scale = min(1, widest / picture.width, tallest / picture.height)
        picture.width, picture.height = int(picture.width * scale), int(picture.height * scale)


def _footer(paragraph: Any, say: Catalogue, title: str, room: int) -> None:
    paragraph.style = styles.FOOTER
    paragraph.paragraph_format.tab_stops.add_tab_stop(Emu(room), WD_TAB_ALIGNMENT.RIGHT)
    paragraph.add_run(f"{title}\t")
    number = say("page.number", page="\0PAGE\0", pages="\0NUMPAGES\0")
    for place, piece in enumerate(number.split("\0")):
        if place % 2:
            paragraph._p.append(element("fldSimple", "<w:r><w:t>1</w:t></w:r>", instr=piece))
        else:
            paragraph.add_run(piece)


def _saved(document: Any) -> bytes:
    """Without the clock's time on its parts, so that a report always gives one file."""
    dated, undated = io.BytesIO(), io.BytesIO()
    document.save(dated)
    with zipfile.ZipFile(dated) as parts, zipfile.ZipFile(undated, "w") as archive:
        for name in parts.namelist():
            archive.writestr(zipfile.ZipInfo(name), parts.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()
