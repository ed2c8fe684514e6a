"""What auditor changes in WeasyPrint gives the pages that WeasyPrint means to give."""

import base64
import io

import numpy as np
import pypdf
import pypdfium2

from auditor.plots.labels import LEGIBLE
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


def test_a_charts_lines_look_as_they_do_in_any_other_picture():
    def pixels(rendering):
        svg = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99" width="300"
            text-rendering="{rendering}" stroke="black" fill="none">
            <path d="M -5 5.5 L 90 20 L 40 60 M 10 90 L 10.1 90" stroke-linecap="round"/>
            <path d="M 50 70 L 90 70 L 70 95 z" fill="red"/><path d="M 5 40 C 9 9 60 9 60 40"/>
            </svg>"""
        url = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
        pdf, _ = to_pdf([f'<img alt="lines" src="{url}">'])
        return pypdfium2.PdfDocument(pdf)[0].render().to_numpy().copy()

    ours, usual = pixels(LEGIBLE), pixels("auto")
    assert usual.min() == 0
    assert np.array_equal(ours, usual)
