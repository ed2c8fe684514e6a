"""The documents: what they say, and that users' text stays text in all of them."""

import csv
import html
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import auditor
from auditor.checks import RAISED
from auditor.errors import InputError
from tests.helpers.audits import DECIDED, counted, group, pdf_pages, stored

AWKWARD = ["<script>alert(1)</script>", "{{ 7*7 }}", "$10k_$20k", "=1+1|x", "_other\x0b", "é中文"]
LONG = "W" + "long" * 49 + "end"


def charts_of(page):
    return [ElementTree.fromstring(chart) for chart in re.findall(r"<svg .*?</svg>", page)]


def text_of(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page)).split())


def saved_counts(folder, table, protected=None, formats=("html",), data=None, **settings):
    config = {"data": {**DECIDED, "count": "n", **(data or {})}, "protected": {"group": protected}}
    return auditor.audit(config | settings, data=table).save(folder / "out", formats=formats)


def test_page_one_stands_alone(demo):
    first, second, *_ = pdf_pages(demo)
    b = group(stored(demo), "Group B")
    for words in [
        "12,000 people, by ethnicity and sex",
        "Selection rates differ by ethnicity beyond the threshold",
        f"({b['selected']:,} of {b['rows']:,})",
        f"a ratio of {b['impact_ratio']:.2f} to Group A (95% interval",
        "Postcode accounts for",
        "Retrain without Postcode",
        "each check's worst status",
    ]:
        assert words in first
    assert "Contents" in second and "Contents" not in first


def test_no_report_calls_anything_fair_or_compliant(demo):
    assert not re.search(r"\b(fair|compliant)\b", text_of(demo), re.IGNORECASE)


def test_the_pdf_is_tagged_archival_and_navigable(demo):
    pdf, pages = PdfReader(demo / "report.pdf"), pdf_pages(demo)
    assert pdf.root_object["/MarkInfo"]["/Marked"] and "/StructTreeRoot" in pdf.root_object
    assert b"pdfaid" in pdf.root_object["/Metadata"].get_data()
    assert not any(page.images for page in pdf.pages)
    sections = [item for item in pdf.outline[1] if not isinstance(item, list)][1:]
    assert len(sections) > 10
    for bookmark in sections:
        number = pdf.get_destination_page_number(bookmark) + 1
        assert re.search(rf"{re.escape(bookmark.title)}[ .]*{number}\b", pages[1])
    assert all("Loan approvals" in page for page in pages)
    assert any("Weight of evidence" in page and "0 " in page for page in pages)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    rng, rows = np.random.default_rng(0), 2100
    labels = [*AWKWARD[:5], LONG]
    table = pd.DataFrame(
        {"<b>group": rng.choice(labels, rows), "full name": [f"Zq{i}x" for i in range(rows)]}
    )
    table["{% raw %}"] = np.where(
        rng.random(rows) < 0.8, table["<b>group"], rng.choice(AWKWARD, rows)
    )
    table["$a$"] = rng.normal(size=rows)
    table["y"] = (
        table["$a$"] + 2 * (table["<b>group"] == LONG) + rng.logistic(size=rows) > 0
    ).astype(int)
    steps = make_column_transformer((OneHotEncoder(), ["{% raw %}"]), ("passthrough", ["$a$"]))
    model = make_pipeline(steps, LogisticRegression()).fit(table.drop(columns="y"), table.y)
    config = {
        "title": AWKWARD[0],
        "data": {"outcome": {"column": "y", "favourable": 1}, "features": ["full name"]},
        "protected": ["<b>group"],
        "names": {"$a$": "</style>é中文 $x^$"},
        "about": {"name": AWKWARD[1], "owner": "<img src=x>"},
        "report": {"introduction": "[link](http://x) <hr>", "organisation": '"><hr>'},
    }
    return auditor.audit(config, data=table, model=model).save(
        tmp_path_factory.mktemp("awkward") / "out"
    )


def test_labels_stay_text_in_the_page_and_its_charts(awkward):
    page = (awkward / "report.html").read_text(encoding="utf-8")
    assert page.count("<script") == 1 == page.count("</style>")
    assert not re.search(r"<b>group|<hr>|<img src=x", page)
    written = {text for chart in charts_of(page) for text in chart.itertext()}
    for label in [*AWKWARD[:4], LONG]:
        assert label in text_of(awkward)
    assert {"{{ 7*7 }}", "$10k_$20k", "=1+1|x", "_other", "</style>é中文 $x^$"} <= written


def test_labels_stay_text_in_the_pdf_and_nothing_runs_off_the_page(awkward):
    # pypdf cannot read the encoding of a font that lacks some character, such as 中.
    pages = pypdfium2.PdfDocument(awkward / "report.pdf")
    text = "".join("".join(page.get_textpage().get_text_range().split()) for page in pages)
    for label in [*AWKWARD[:4], LONG]:
        assert label.replace(" ", "") in text
    starts = []
    for page in PdfReader(awkward / "report.pdf").pages:
        page.extract_text(
            visitor_text=lambda words, cm, tm, *_: (
                words.strip() and starts.append(tm[4] * cm[0] + cm[4])
            )
        )
    assert max(starts) < 550


def test_labels_stay_text_in_tables_and_the_card(awkward):
    with (awkward / "tables/groups.csv").open(encoding="utf-8-sig", newline="") as file:
        assert "'=1+1|x" in {row["group"] for row in csv.DictReader(file)}
    card = (awkward / "card.md").read_text(encoding="utf-8")
    assert "<script>" not in card and r"=1+1\|x" in card


def test_a_column_of_names_is_in_no_output(awkward):
    page = (awkward / "report.html").read_text(encoding="utf-8")
    texts = [
        path.read_bytes().decode(errors="ignore")
        for path in awkward.rglob("*.*")
        if path.suffix != ".pdf"
    ]
    texts += [*pdf_pages(awkward), *("".join(chart.itertext()) for chart in charts_of(page))]
    assert not any(re.search(r"Zq\d+x", re.sub(r"base64,[^\"]+", "", text)) for text in texts)


def test_an_inconclusive_result_and_an_override_are_stated(tmp_path):
    table = counted(A=(18, 30), B=(12, 30))
    text = text_of(saved_counts(tmp_path, table, thresholds={"impact_ratio": 0.9}))
    assert "1 comparison of rates is inconclusive, which is not a pass" in text
    assert re.search(r"about \d+ more rows \(\d+ in B\) would settle", text)
    assert "with 1 threshold overridden" in text and "overridden in the config" in text
    assert "Error rates" in text and "No outcome is recorded" in text


def test_the_report_says_when_like_with_like_disagrees(tmp_path):
    easy = counted(A=(720, 900), B=(80, 100)).assign(site="easy")
    hard = counted(A=(20, 100), B=(180, 900)).assign(site="hard")
    text = text_of(saved_counts(tmp_path, pd.concat([easy, hard]), data={"strata": "site"}))
    assert "the two disagree: the raw ratio is 0.35, and within strata it is 1.00" in text


def test_local_law_144_has_its_public_summary_on_letter_paper(tmp_path):
    table = counted(A=(500, 1000), B=(400, 1000), C=(5, 10), blank=(3, 7)).replace("blank", None)
    folder = saved_counts(
        tmp_path, table, formats=["pdf"], profile="nyc-ll144", report={"paper": "Letter"}
    )
    text = " ".join(pdf_pages(folder))
    assert "Left out as unknown: 7" in text and "C 10 5 50.0% 1.000" in text
    assert "An independent auditor 6 RCNY 5-300 Not covered" in text
    assert list(PdfReader(folder / "report.pdf").pages[0].mediabox) == [0, 0, 612, 792]


def test_an_organisations_own_look(tmp_path):
    Image.new("RGB", (40, 20), "red").save(tmp_path / "logo.png")
    (tmp_path / "own/sections").mkdir(parents=True)
    (tmp_path / "own/sections/sign_off.html").write_text("<p>Our own block for {{ r.title }}</p>")
    look = {
        "organisation": "Example Bank",
        "logo": tmp_path / "logo.png",
        "accent": "#aa0011",
        "introduction": "Prepared for the risk committee.",
        "sections": ["sign_off"],
        "templates": tmp_path / "own",
    }
    folder = saved_counts(
        tmp_path, counted(A=(50, 100), B=(20, 100)), formats=["html", "pdf"], report=look
    )
    for text in (text_of(folder), " ".join(pdf_pages(folder))):
        assert "Example Bank" in text and "Prepared for the risk committee." in text
        assert "Our own block for Fairness audit" in text and "Outcomes by group" not in text
    assert "#aa0011" in (folder / "report.html").read_text(encoding="utf-8")
    assert PdfReader(folder / "report.pdf").pages[0].images


@pytest.mark.parametrize(
    "template",
    ["{{ r.__class__.__mro__ }}", "{{ r.clear() }}", "{{ misspelt }}", "{% if %}", "{{ 1 / 0 }}"],
)
def test_a_template_that_oversteps_or_slips_is_refused(tmp_path, template):
    (tmp_path / "page.html").write_text(template)
    with pytest.raises(InputError, match=r"report\.templates"):
        saved_counts(tmp_path, counted(A=(5, 10), B=(2, 10)), report={"templates": tmp_path})


def test_the_pdf_takes_in_no_local_file_and_says_so(tmp_path, caplog):
    (tmp_path / "secret.txt").write_text("secret")
    (tmp_path / "own").mkdir()
    link = f'<link rel="attachment" href="{(tmp_path / "secret.txt").as_uri()}">'
    (tmp_path / "own/page.html").write_text(link + "<p>Page")
    look = {"templates": tmp_path / "own"}
    folder = saved_counts(tmp_path, counted(A=(5, 10), B=(2, 10)), formats=["pdf"], report=look)
    assert not PdfReader(folder / "report.pdf").attachments
    assert "The PDF lacks something" in caplog.text


def test_a_crowded_audit_keeps_page_one_to_one_page_and_stays_short(tmp_path):
    rng, rows = np.random.default_rng(0), 8000
    names = [f"attribute number {i}" for i in range(6)]
    table = pd.DataFrame(
        {name: rng.choice(["First group", "Second group"], rows) for name in names}
    )
    table[names[0]] = [f"Origin {code}" for code in rng.integers(40, size=rows)]
    behind = [table[name].isin(["Second group", "Origin 1", "Origin 2"]) for name in names]
    x = pd.DataFrame({f"a feature {i}": rng.normal(-2.0 * side) for i, side in enumerate(behind)})
    table = table.join(x).assign(y=(x.sum(axis=1) + rng.logistic(size=rows) > -5).astype(int))
    config = {
        "data": {"outcome": {"column": "y", "favourable": 1}},
        "protected": names,
        "intersections": [names[1:3]],
        "model": {"budget": 500_000},
        "report": {"paper": "Letter"},
    }
    report = auditor.audit(config, data=table, model=LogisticRegression().fit(x, table.y))
    pages = pdf_pages(report.save(tmp_path / "out"))
    assert "Next:" in pages[0] and "To decide:" in pages[0] and "Contents" in pages[1]
    appendix = max(place for place, page in enumerate(pages) if "Sign-off" in page) + 1
    assert appendix <= 25
    # An id may wrap anywhere.
    raised = [f["id"].replace(" ", "") for f in report.findings if f["status"] in RAISED]
    for text in ("".join(pages), text_of(tmp_path / "out")):
        unspaced = text.replace(" ", "")
        assert len(raised) > 30 and all(name in unspaced for name in raised)
    assert (tmp_path / "out/report.html").stat().st_size < 3e6


def test_a_rulebook_is_not_answered_by_an_audit_of_other_attributes(tmp_path):
    table = counted(A=(500, 1000), B=(400, 1000))
    text = text_of(saved_counts(tmp_path, table, profile="nyc-ll144"))
    assert re.search(r"Not answered: sex[a-z ]* not audited", text)


def test_hebrew_runs_from_the_right_everywhere_in_the_pdf(tmp_path):
    table = counted(**{"אבג": (50, 100), "דהו": (20, 100)})
    folder = saved_counts(tmp_path, table, formats=["pdf"])
    lefts = {letter: [] for letter in "אג"}
    for page in pypdfium2.PdfDocument(folder / "report.pdf"):
        text = page.get_textpage()
        for place in range(text.count_chars()):
            lefts.get(text.get_text_range(place, 1), []).append(text.get_charbox(place)[0])
    assert len(lefts["א"]) > 5 and all(np.greater(lefts["א"], lefts["ג"]))
