"""Lays the sheets out with XlsxWriter."""

import io
import re
import textwrap
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import xlsxwriter
from xlsxwriter.utility import quote_sheetname

from auditor.checks import RAISED
from auditor.errors import InputError
from auditor.report import office_style as look
from auditor.report.index import ReportIndex
from auditor.report.page_one.scope import report_title
from auditor.report.workbook.cells import Sheet, SheetCell, SheetColumn
from auditor.report.workbook.sheets import sheets
from auditor.report.workbook.summary import GridRow, SheetParagraph, summary_lines
from auditor.wording import brief, printable

# Excel's limits.
MOST_ROWS, LONGEST_TEXT, LONGEST_NAME, TALLEST_ROW = 1_048_576, 32_000, 31, 409
PAPERS = {"A4": 9, "Letter": 1}
HEAD_ROW = 1
# Widths are in letters, heights and type in points.
TYPE_SIZE, LINE_HEIGHT = 10, 1.32
NARROWEST, WIDEST_LABEL, WIDEST_PROSE, MOST_FROZEN = 9, 28, 56, 70
SUMMARY_WIDTH, SUMMARY_LABELS, WIDEST_PAGE = 116, 26, 300
# By page one's tags and classes.
PARAGRAPH_LOOKS: dict[str, dict[str, Any]] = {
    "h1": {"font_size": 18, "bold": True},
    "kicker": {"font_color": look.MUTED},
    "conclusion": {"bg_color": look.BOX},
    "lead": {"font_size": 12, "bold": True},
    "caution": {"bg_color": look.CAUTION_BOX},
    "small": {"font_size": 9, "font_color": look.MUTED},
    "caption": {"font_color": look.MUTED, "valign": "bottom"},
}


def to_workbook(index: ReportIndex, page_one: str) -> bytes:
    file = io.BytesIO()
    font = {"font_name": look.FONT, "font_size": TYPE_SIZE}
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_format_properties": font}) as book:
        writer = _Writer(book, index)
        summary = writer.new_sheet(index.say("page.summary"))
        listed = [(writer.table(sheet), sheet.title) for sheet in sheets(index)]
        writer.summary(summary, summary_lines(index.say, page_one), listed)
    return file.getvalue()


class _Writer:
    def __init__(self, book: Any, index: ReportIndex) -> None:
        self._book, self._say, self._settings = book, index.say, index.data.config.report
        self._formats: dict[tuple[Any, ...], Any] = {}
        book.set_properties(
            {
                "title": printable(brief(report_title(index.data, index.say))),
                "author": printable(self._settings.organisation or ""),
                # The audit's time and not the clock's, so that a report always gives one file.
                "created": datetime.fromisoformat(index.data.run.time),
            }
        )

    def new_sheet(self, wanted: str) -> Any:
        name = re.sub(r"[][:*?/\\']", " ", printable(wanted))[:LONGEST_NAME].strip()
        if not name or name.lower() in map(str.lower, self._book.sheetnames):
            name = f"{name[: LONGEST_NAME - 4]} {len(self._book.sheetnames) + 1}".strip()
        sheet = self._book.add_worksheet(name)
        sheet.hide_gridlines(2)
        sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{MOST_ROWS}"})
        sheet.set_paper(PAPERS[self._settings.paper])
        sheet.set_margins(left=0.5, right=0.5)
        sheet.set_footer("&L&A&R&P / &N")
        if self._say("language.direction") == "rtl":
            sheet.right_to_left()
        return sheet

    def table(self, table: Sheet) -> str:
        """Returns the name that its sheet got."""
        last_row = HEAD_ROW + len(table.columns[0].cells)
        if last_row >= MOST_ROWS:
            raise InputError(
                f"--format xlsx: the table “{table.name}” has more rows than a sheet can hold. "
                "Leave this format out, and use the files under tables/."
            )
        sheet, widths = self.new_sheet(table.name), [_width(each) for each in table.columns]
        self._put(sheet, 0, 0, SheetCell(table.title), font_size=12, bold=True, valign="vcenter")
        sheet.set_row(0, 28)
        lines = [1] * (last_row + 1)
        for place, (column, width) in enumerate(zip(table.columns, widths, strict=True)):
            sheet.set_column(place, place, width)
            self._head(sheet, HEAD_ROW, place, column.head)
            # The filter's button takes some of the room.
            lines[HEAD_ROW] = max(lines[HEAD_ROW], _lines(column.head, width - 3))
            for row, cell in enumerate(column.cells, HEAD_ROW + 1):
                self._body(sheet, row, place, cell)
                if cell and isinstance(cell.value, str):
                    lines[row] = max(lines[row], _lines(cell.value, width))
        for row, count in enumerate(lines[HEAD_ROW:], HEAD_ROW):
            sheet.set_row(row, _height(count))
        frozen = _frozen(table.columns, widths)
        sheet.freeze_panes(HEAD_ROW + 1, frozen)
        sheet.autofilter(HEAD_ROW, 0, last_row, len(widths) - 1)
        sheet.set_landscape()
        sheet.repeat_rows(HEAD_ROW)
        if frozen:
            sheet.repeat_columns(0, frozen - 1)
        sheet.fit_to_pages(-(-sum(widths) // WIDEST_PAGE), 0)
        return str(sheet.name)

    def summary(
        self, sheet: Any, lines: Sequence[SheetParagraph | GridRow], listed: list[tuple[str, str]]
    ) -> None:
        last = max([2, *(len(line.cells) - 1 for line in lines if isinstance(line, GridRow))])
        each = max((SUMMARY_WIDTH - SUMMARY_LABELS) // last, 14)
        width = SUMMARY_LABELS + each * last
        sheet.set_column(0, 0, SUMMARY_LABELS)
        sheet.set_column(1, last, each)
        sheet.fit_to_pages(1, 0)
        for row, line in enumerate(lines):
            if isinstance(line, SheetParagraph):
                self._paragraph(sheet, row, last, width, line)
                continue
            for place, cell in enumerate(line.cells):
                if line.is_head:
                    self._head(sheet, row, place, str(cell.value))
                else:
                    self._body(sheet, row, place, cell)
            texts = enumerate(str(cell.value) for cell in line.cells)
            count = max(_lines(text, each if place else SUMMARY_LABELS) for place, text in texts)
            sheet.set_row(row, _height(count))
        top = len(lines) + 1
        self._put(sheet, top, 0, SheetCell(self._say("workbook.contents")), font_size=12, bold=True)
        link = self._format(font_color=look.LINK, underline=1)
        for row, (name, title) in enumerate(listed, top + 1):
            sheet.write_url(row, 0, f"internal:{quote_sheetname(name)}!A1", link, name)
            self._put(sheet, row, 1, SheetCell(title))

    def _paragraph(
        self, sheet: Any, row: int, last: int, width: int, shown: SheetParagraph
    ) -> None:
        style: dict[str, Any] = {"text_wrap": True, "valign": "vcenter"}
        for kind, its_look in PARAGRAPH_LOOKS.items():
            style |= its_look if kind in shown.kinds else {}
        if shown.runs[0].status and "caption" not in shown.kinds:
            style |= {"top": 1, "top_color": look.RULE}
        sheet.merge_range(row, 0, row, last, "", self._format(**style))
        if len(shown.runs) == 1 or len(shown.text) > LONGEST_TEXT:
            self._put(sheet, row, 0, SheetCell(shown.text), **style)
        else:
            pieces = []
            for run in shown.runs:
                own = ({"bold": True} if run.is_bold else {}) | _status_look(run.status)
                pieces += [self._format(**style | own), run.text]
            sheet.write_rich_string(row, 0, *pieces, self._format(**style))
        size = style.get("font_size", TYPE_SIZE)
        room = width * TYPE_SIZE // size * (1 if style.get("bold") else 1.1)
        sheet.set_row(row, _height(_lines(shown.text, int(room)), size) + 3)

    def _head(self, sheet: Any, row: int, place: int, text: str) -> None:
        rule = {"bottom": 2, "bottom_color": self._settings.accent, "bg_color": look.BOX}
        self._put(
            sheet, row, place, SheetCell(text), bold=True, text_wrap=True, valign="top", **rule
        )

    def _body(self, sheet: Any, row: int, place: int, cell: SheetCell | None) -> None:
        style = {"valign": "top", "border": 1, "border_color": look.RULE}
        if cell is None:
            sheet.write_blank(row, place, None, self._format(**style))
        else:
            self._put(sheet, row, place, cell, text_wrap=True, **style, **_status_look(cell.status))

    def _put(self, sheet: Any, row: int, place: int, cell: SheetCell, **style: Any) -> None:
        if not isinstance(cell.value, str):
            shown = self._format(num_format=cell.number_format, align="right", indent=1, **style)
            sheet.write_number(row, place, cell.value, shown)
            return
        # With the prefix, text stays text even after someone has edited its cell.
        text = printable(brief(cell.value, LONGEST_TEXT))
        shown = self._format(quote_prefix=True, **style)
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take the whole for XML of its own, and write it unescaped.
            sheet.write_rich_string(row, place, text[:1], shown, text[1:], shown)
        else:
            sheet.write_string(row, place, text, shown)

    def _format(self, **properties: Any) -> Any:
        key = tuple(properties.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format(properties)
        return self._formats[key]


def _status_look(status: str | None) -> dict[str, Any]:
    return {"font_color": look.STATUS_COLOURS[status], "bold": status in RAISED} if status else {}


def _width(column: SheetColumn) -> int:
    """Room for its numbers, for its labels unless they are long, and for its head in four lines."""
    longest = max(len(cell.shown_as or str(cell.value)) for cell in column.cells if cell)
    widest = WIDEST_PROSE if longest > 1.5 * WIDEST_LABEL else WIDEST_LABEL
    head = max(len(column.head) // 3, *map(len, column.head.split() or [""]))
    return max(NARROWEST, head + 4, min(longest + 3, widest))


def _frozen(columns: Sequence[SheetColumn], widths: list[int]) -> int:
    """How many columns stay in view, with room left beside them on a small screen."""
    count = 0
    while count < len(columns) - 1 and columns[count].names_rows:
        if sum(widths[: count + 1]) > MOST_FROZEN:
            break
        count += 1
    return count


def _lines(text: str, width: int) -> int:
    if len(text) < width and "\n" not in text:
        return 1
    return sum(len(textwrap.wrap(line, width)) or 1 for line in text.splitlines())


def _height(lines: int, size: float = TYPE_SIZE) -> float:
    """No spreadsheet fits a merged row to its text, and not every one fits the others."""
    return min(round(lines * size * LINE_HEIGHT + 3, 1), TALLEST_ROW - 3)
