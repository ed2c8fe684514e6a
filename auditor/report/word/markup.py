"""Says in pandoc's terms what the stylesheet says of the printed page: each class, as a style."""

import re
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from lxml import html
from lxml.html import builder

from auditor.checks import WORST_FIRST
from auditor.report.word import styles
from auditor.report.word.programs import RSVG, convert

# By class; a later one wins.
PARAGRAPH_STYLES = {
    "kicker": styles.NOTE,
    "scope": styles.NOTE,
    "note": styles.NOTE,
    "glossary": styles.NOTE,
    "entry": styles.NOTE,
    "concluded": styles.CONCLUSION,
    "lead": styles.MAIN_CONCLUSION,
    "caution": styles.CAUTION,
}
SIDE_BY_SIDE = {"half": 2, "third": 3}
ROWS_OF_CHARTS = ("charts", "gap-charts")
KEEP_THEIR_ID = ("section", "div", "figure", "span", "h2", "h3", "h4")
SVG = "data:image/svg+xml;base64,"
PIXELS_PER_POINT = 3
LOGO_HEIGHT = "32pt"


def for_pandoc(page: str, pictures: Path) -> tuple[str, list[str]]:
    """The page's body, and warnings of what it lacks. Its charts go into the folder `pictures`."""
    body = html.document_fromstring(page).body
    # pandoc would fetch what a frame or a picture names.
    for element in body.xpath(".//iframe | .//script | .//style | .//*[@hidden]"):
        element.drop_tree()
    elsewhere = body.xpath(".//img[not(starts-with(@src, 'data:'))]")
    warnings = [
        f"The Word document lacks a picture that is not in the page: {image.get('src', ''):.200}"
        for image in elsewhere
    ]
    for image in elsewhere:
        image.drop_tree()
    _pictures(body, pictures)
    _link_targets(body)
    _text(body)
    for table in body.xpath(".//table"):
        _align(table)
    _figures(body)
    _headings(body)
    return html.tostring(body, encoding="unicode"), warnings


def _classes(element: Any) -> list[str]:
    return element.get("class", "").split()


def _pictures(body: Any, folder: Path) -> None:
    """As PNG, which every version of Word shows, and shows alike."""
    drawn = [image for image in body.iter("img") if image.get("src").startswith(SVG)]
    with ThreadPoolExecutor(4) as pool:
        pictures = list(pool.map(_as_png, [image.get("src") for image in drawn]))
    for number, (image, picture) in enumerate(zip(drawn, pictures, strict=True)):
        image.set("src", f"chart-{number}.png")
        (folder / image.get("src")).write_bytes(picture)
    for logo in body.find_class("logo"):
        logo.set("height", LOGO_HEIGHT)
        _wrap(logo, builder.P())


def _as_png(url: str) -> bytes:
    dpi = str(72 * PIXELS_PER_POINT)
    options = ("--dpi-x", dpi, "--dpi-y", dpi, "--background-color", "white")
    return convert(RSVG, b64decode(url.removeprefix(SVG)), *options)


def _link_targets(body: Any) -> None:
    """pandoc makes a bookmark of a span's id, and loses that of a paragraph or a table's row."""
    linked = {href.removeprefix("#") for href in body.xpath(".//a/@href")}
    for element in body.xpath(".//*[@id]"):
        if element.get("id") in linked and element.tag not in KEEP_THEIR_ID:
            holder = next(element.iter("td", "th", "p", "li"), element)
            bookmark = builder.SPAN(id=element.attrib.pop("id"))
            bookmark.tail, holder.text = holder.text, None
            holder.insert(0, bookmark)


def _text(body: Any) -> None:
    for element in list(body.iter("p")):
        named = [style for kind, style in PARAGRAPH_STYLES.items() if kind in _classes(element)]
        if named:
            _styled(element, named[-1])
    for finding in body.find_class("key-finding"):
        for headline in finding.findall("p")[:1]:
            _styled(headline, styles.KEY_FINDING)
    for introduction in body.find_class("introduction"):
        introduction.text, *others = (introduction.text or "").split("\n")
        for place, line in enumerate(others):
            introduction.insert(place, builder.BR())
            introduction[place].tail = line
    for element in [*body.iter("small"), *body.find_class("key")]:
        if "".join(element.xpath("preceding-sibling::node()/descendant-or-self::text()")).strip():
            element.addprevious(builder.BR())
    for element in list(body.iter("small")):
        element.tag = "span"
        element.set("custom-style", styles.SMALL_PRINT)
    for element in body.xpath(".//span | .//b[@style]"):
        if colour := re.search(r"(?<![-\w])color: *(#[0-9a-fA-F]{6})", element.get("style", "")):
            element.tag = "span"
            element.set("custom-style", styles.coloured(colour[1]))
        for status in set(_classes(element)) & set(WORST_FIRST):
            element.set("custom-style", styles.of_status(status))


def _align(table: Any) -> None:
    """The first columns hold words, and the others numbers."""
    words = re.search(r"\bwords-(\d+)", table.get("class", ""))
    if words and words[1] != "9":
        for row in table.iter("tr"):
            for cell in row[int(words[1]) :]:
                cell.set("style", "text-align: right")
    for cell in table.xpath("tbody/tr/th"):
        cell.tag = "td"
    if "signatures" in _classes(table):
        for cell in table.xpath("tbody/tr/td[last()]"):
            cell.append(builder.DIV(builder.P("\xa0"), {"custom-style": styles.SIGNATURE}))


def _figures(body: Any) -> None:
    """A chart's title goes above it. Narrow charts stand side by side, in a table without rules."""
    for holder in (each for kind in ROWS_OF_CHARTS for each in body.find_class(kind)):
        row, across = None, 0
        for figure in holder.findall("figure"):
            fit = max(SIDE_BY_SIDE.get(kind, 1) for kind in ["", *_classes(figure)])
            if fit == 1:
                row = None
                continue
            if row is None or fit != across:
                table = builder.TABLE()
                figure.addprevious(table)
            if row is None or fit != across or len(row[-1]):
                row, across = builder.TR(*(builder.TD() for _ in range(fit))), fit
                table.append(row)
            next(cell for cell in row if not len(cell)).append(figure)
    for figure in list(body.iter("figure")):
        figure.tag = "div"
        for caption in figure.findall("figcaption"):
            caption.tag = "p"
            _styled(caption, styles.CHART_TITLE)
        for image in list(figure.iter("img")):
            _styled(_wrap(image, builder.P()), styles.CHART)


def _headings(body: Any) -> None:
    """The page's one h1 is the title, so each other heading moves up a level."""
    for heading in body.xpath(".//h1 | .//h2 | .//h3 | .//h4 | .//h5 | .//h6"):
        if heading.tag == "h1":
            heading.tag = "p"
            _styled(heading, styles.TITLE)
        else:
            heading.tag = f"h{int(heading.tag[1]) - 1}"


def _styled(paragraph: Any, style: str) -> None:
    _wrap(paragraph, builder.DIV({"custom-style": style}))


def _wrap(element: Any, around: Any) -> Any:
    element.addprevious(around)
    around.tail, element.tail = element.tail, None
    around.append(element)
    return around
