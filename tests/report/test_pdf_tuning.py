"""What auditor changes in WeasyPrint gives the pages that WeasyPrint means to give."""

import base64
import io

import numpy as np
import pypdf
import pypdfium2
from scipy.ndimage import uniform_filter

from auditor.plots.canvas import DASHED, Canvas
from auditor.plots.figure import HALF
from auditor.plots.svg import CHART, Drawing
from auditor.report.pdf import to_pdf


def texts_of(page):
    pdf, _ = to_pdf([page])
    return [each.extract_text() for each in pypdf.PdfReader(io.BytesIO(pdf), strict=True).pages]


def test_a_page_number_follows_a_target_that_the_number_itself_pushes_on():
    # Ten letters fill a line and one line a page, so the link's second digit takes a new page.
    style = """
        @page { size: 10.2em 1.5em; margin: 0 }
        html { font: 10px/1 "DejaVu Sans Mono" } body, p { margin: 0 } p { width: 10.2ch }
        a::after { content: " " target-counter(attr(href), page) }
    """
    page = f'<style>{style}</style><p><a href="#end">123456</a> x</p>{"<p>filler</p>" * 10}'
    texts = texts_of(page + '<p id="end">end</p>')
    assert texts[-1] == "end" and len(texts) == 13
    assert texts[0] == "123456 13"


def test_a_link_can_still_show_the_count_of_pages():
    style = "a::after { content: target-counter('#p', pages) } p { break-before: page }"
    page = f'<style>{style}</style><p id="p">x</p><p><a href="#p">of</a></p><p>y</p>'
    assert texts_of(page)[1] == "of3"


def test_a_chart_looks_as_weasyprint_itself_would_draw_it():
    # Single letters, as WeasyPrint would set each of a word by itself.
    canvas = Canvas(HALF, 100)
    panel = canvas.panel(10)
    panel.write(10, -20, "M", "left", size=14)
    panel.band([0, 0.2, np.nan, 0.5, 1], [0] * 5, [1, 0.4, 1, 0.2, 1], "#0000ff")
    panel.line([0, 0.3, np.nan, 0.6, 1], [0, 1, 1, 1, 0], "#008000", 3)
    panel.upright(0.5, "#000000", 2, dashes=DASHED)
    panel.dots([0.1, 0.2], [0.5, 0.5], "#ff0000", 9, opacity=0.5)
    for place, marker in enumerate("os^Dx"):
        panel.marks([0.55 + place / 10], [0], "#800080", marker, 8, is_hollow=not place)
    panel.write(40, -20, "W", "right", rotation=45, size=14, weight="bold", color="#ff0000")
    panel.write(140, -20, "W", size=14)

    def pixels(svg):
        url = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
        pdf, warnings = to_pdf([f'<img alt="chart" src="{url}">'])
        assert not warnings
        return pypdfium2.PdfDocument(pdf)[0].render(scale=2).to_numpy().astype(int)

    svg = Drawing(canvas.figure).svg
    ours, usual = pixels(svg), pixels(svg.replace(CHART.encode(), b"data-other"))
    assert np.count_nonzero(usual.min(axis=2) < 128) > 3_000
    # A letter's edge may fall a fraction of a pixel apart.
    assert abs(uniform_filter((ours - usual).astype(float), (6, 6, 1))).max() < 20
