"""The document's named styles. Changing one in Word changes all the text that has it."""

from typing import Any

from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor

from auditor.checks import RAISED
from auditor.report import office_style as look

TITLE, NOTE, CAUTION, KEY_FINDING = "Title", "Note", "Caution", "Key Finding"
CONCLUSION, MAIN_CONCLUSION = "Conclusion", "Main Conclusion"
CHART_TITLE, CHART, SIGNATURE = "Chart Title", "Chart", "Room to Sign"
TABLE, DENSE_TABLE = ("Table Text", "Table Head"), ("Dense Table Text", "Dense Table Head")
TABLE_HEADS = TABLE[1], DENSE_TABLE[1]
SMALL_PRINT, SMALL_PRINT_SIZE = "Small Print", 7
FOOTER, BETWEEN_TABLES = "Footer", "Between Tables"
_COLOUR = "Colour "

# Type size, space before and space after, in points.
SIZES = {
    "Normal": (9.5, 0, 4),
    "Body Text": (9.5, 3, 4),
    "First Paragraph": (9.5, 3, 4),
    "Compact": (9.5, 1, 1),
    TITLE: (19, 0, 4),
    "Heading 1": (14, 16, 6),
    "Heading 2": (11, 12, 3),
    "Heading 3": (10, 8, 2),
    "Table Caption": (9, 8, 3),
    NOTE: (8.5, 3, 3),
    CAUTION: (9, 6, 6),
    CONCLUSION: (9.5, 0, 0),
    MAIN_CONCLUSION: (11, 6, 0),
    KEY_FINDING: (9.5, 7, 0),
    CHART_TITLE: (9, 8, 2),
    CHART: (9, 0, 4),
    SIGNATURE: (9, 12, 12),
    **dict.fromkeys(TABLE, (8.5, 2, 2)),
    **dict.fromkeys(DENSE_TABLE, (7, 2, 2)),
    BETWEEN_TABLES: (4, 0, 0),
    FOOTER: (7.5, 0, 0),
}
HEADINGS = (TITLE, "Heading 1", "Heading 2", "Heading 3")
LEAD_IN = (*HEADINGS, "Table Caption", CHART_TITLE, KEY_FINDING, *TABLE_HEADS)
MUTED = ("Table Caption", NOTE, FOOTER)


def coloured(colour: str) -> str:
    return _COLOUR + colour.lstrip("#").upper()


def of_status(status: str) -> str:
    return "Status " + status.replace("_", " ").title()


def element(tag: str, inside: str = "", **attributes: object) -> Any:
    """For what python-docx has no property for."""
    written = " ".join(f'w:{name}="{value}"' for name, value in attributes.items())
    return parse_xml(f"<w:{tag} {nsdecls('w')} {written}>{inside}</w:{tag}>")


def rule(side: str, colour: str, eighths: int, space: int = 0) -> str:
    drawn = f'w:val="single" w:sz="{eighths}" w:space="{space}" w:color="{colour.lstrip("#")}"'
    return f"<w:{side} {drawn}/>"


def define(document: Any, accent: str) -> None:
    """In place of pandoc's own look."""
    held = {style.name: style for style in document.styles}
    for name, (size, before, after) in SIZES.items():
        style = held.get(name) or document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for old in style.element.xpath("w:rPr | w:pPr/w:jc"):
            old.getparent().remove(old)
        font, paragraph = style.font, style.paragraph_format
        font.name, font.size, font.italic = look.FONT, Pt(size), False
        font.bold = name in (*HEADINGS, MAIN_CONCLUSION, *TABLE_HEADS)
        font.color.rgb = _rgb(look.MUTED if name in MUTED else look.INK)
        paragraph.space_before, paragraph.space_after = Pt(before), Pt(after)
        paragraph.keep_with_next, paragraph.widow_control = name in LEAD_IN, True
        held[name] = style
    _frame(held["Heading 1"], rule("bottom", accent, 12, 2))
    _frame(held[KEY_FINDING], rule("top", look.RULE, 4, 4))
    _frame(held[CAUTION], rule("left", look.CAUTION_RULE, 24, 4), look.CAUTION_BOX)
    for name in (CONCLUSION, MAIN_CONCLUSION):
        _frame(held[name], rule("left", accent, 24, 4), look.BOX)
        held[name].paragraph_format.space_after = Pt(3)

    colours = {of_status(status): colour for status, colour in look.STATUS_COLOURS.items()}
    colours |= {name: name.removeprefix(_COLOUR) for name in held if name.startswith(_COLOUR)}
    for name, colour in (colours | {SMALL_PRINT: look.MUTED, "Hyperlink": look.LINK}).items():
        if name in held:
            held[name].font.color.rgb = _rgb(colour)
    for name in held.keys() & map(of_status, RAISED):
        held[name].font.bold = True
    if SMALL_PRINT in held:
        held[SMALL_PRINT].font.size = Pt(SMALL_PRINT_SIZE)


def _rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour.lstrip("#").upper())


def _frame(style: Any, rules: str, fill: str | None = None) -> None:
    # Word wants these in the schema's order, which has them just before the spacing.
    spacing = style.element.pPr.spacing
    spacing.addprevious(element("pBdr", rules))
    if fill:
        spacing.addprevious(element("shd", val="clear", color="auto", fill=fill.lstrip("#")))
