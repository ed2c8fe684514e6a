"""The stylesheet's look, for the workbook and the Word document, which cannot read CSS."""

from collections.abc import Mapping

FONT = "Arial"
INK, MUTED, RULE, BOX = "#1d2329", "#525c66", "#dde2e7", "#f1f4f7"
LINK = "#17528a"
CAUTION_RULE, CAUTION_BOX = "#c98a1b", "#fdf7ea"
STATUS_COLOURS: Mapping[str, str] = {
    "flagged": "#a8241a",
    "review": "#8a5400",
    "inconclusive": "#55489b",
    "not_assessed": MUTED,
    "within": "#2a6248",
}
