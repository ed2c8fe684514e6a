"""What the layout sets apart, such as a ratio and its interval, is apart in the text as well."""

import re
from itertools import pairwise

from bs4 import BeautifulSoup

from tests.helpers.audits import group, pdf_pages, stored

HOLDERS = "p, li, td, th, caption, figcaption, h1, h2, h3, dt, dd, label, summary, nav"


def run_together(page):
    """Where a word or a figure ends in one element, and the next begins with nothing between."""
    soup = BeautifulSoup(page, "html.parser")
    for unread in soup.select("script, style, svg"):
        unread.decompose()
    return [
        f"{before[-20:]}|{after[:20]}"
        for holder in soup.select(HOLDERS)
        for before, after in pairwise(map(str, holder.strings))
        if re.fullmatch(r"[\w%.)]", before[-1:]) and re.match(r"[\w+−■▲○●◊]", after)
    ]


def test_no_two_words_run_together_in_the_html(demo):
    assert run_together("<td>0.63<small>0.56 to 0.70</small></td>") == ["0.63|0.56 to 0.70"]
    assert run_together((demo / "report.html").read_text("utf-8")) == []


def test_no_two_figures_run_together_in_the_pdf(demo):
    text = " ".join(pdf_pages(demo))
    row = group(stored(demo), "Group B", "ethnicity")
    low, high = row["impact_ratio_interval"]
    assert f"{row['impact_ratio']:.2f} {low:.2f} to {high:.2f}" in text
    assert re.findall(r"\d\.\d+%?[−+]\d|\d%\d|\d\.\d\d\d?\d\.\d", text) == []
