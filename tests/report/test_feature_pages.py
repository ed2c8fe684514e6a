"""Every feature has a page and a place in the PDF, and every link lands on its own evidence."""

from collections import Counter
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import auditor
from auditor.checks import RAISED
from auditor.report.sections import features
from tests.helpers.audits import audit_counts, counted, pdf_pages, stored
from tests.reader.page import Section

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "report_v1"


def soup_of(folder):
    return BeautifulSoup((folder / "report.html").read_text("utf-8"), "html.parser")


def page_of(soup, column):
    return soup.find("details", {"data-column": column})


def drawn_again(contents, folder, **look):
    config = contents["config"] | {"report": contents["config"]["report"] | look}
    return soup_of(auditor.Report(contents | {"config": config}).save(folder, formats=["html"]))


@pytest.fixture(scope="module")
def soup(demo):
    return soup_of(demo)


def test_each_page_gives_its_features_own_figures(demo, soup):
    report = stored(demo)
    assert len(soup("details")) == len(report["features"]) == len(report["iv"])
    pages = {f["feature"]: Section(page_of(soup, f["feature"])) for f in report["features"]}
    for iv in report["iv"]:
        rows = pages[iv["feature"]].table("Bin").rows
        bins = [b for b in iv["bins"] if b["favourable"] + b["unfavourable"] >= 5]
        assert [row["Bin"].removesuffix(" *") for row in rows] == [b["label"] for b in bins]
        assert [row["Weight of evidence"].value for row in rows] == [b["woe"] for b in bins]
        assert ("too small to be shown" in pages[iv["feature"]].text) == (bins != iv["bins"])

    def cell(feature, record, head):
        name = f"{record['group']} {record['attribute']},"
        return pages[feature].table("Mean SHAP")[name][head]

    for shap in report["shap"]["by_group"]:
        assert cell(shap["feature"], shap, "Mean SHAP").value == pytest.approx(shap["mean"], 0.01)
    for proxy in (each for each in report["proxies"] if each["kind"] == "single"):
        assert cell(proxy["features"][0], proxy, "Proxy AUC").value == proxy["auc"]
    for gap in report["gaps"]:
        for feature, part in gap["by_feature"].items():
            assert cell(feature, gap, "Part of gap, points").value == 100 * part
    for effect in report["pdp"]:
        assert len(pages[effect["feature"]].slider("Value of")) == len(effect["grid"])


def test_shap_is_drawn_against_the_features_value(demo, soup):
    [curve] = [c for c in stored(demo)["plots"]["shap_by_value"] if c["feature"] == "income"]
    line = Section(page_of(soup, "income")).chart("SHAP is lowest").panel().curve("blue")
    assert line.x == pytest.approx(curve["values"], rel=0.01)
    assert line.y == pytest.approx(curve["mean"], abs=0.01)


def test_ids_differ_and_every_link_has_its_target(soup):
    ids = Counter(tag["id"] for tag in soup(id=True))
    assert max(ids.values()) == 1
    assert {tag["href"][1:] for tag in soup(href=True)} <= set(ids)
    assert not soup(attrs={"data-to": True}) and "\ufdd0" not in str(soup)


def test_a_findings_link_lands_on_a_row_or_chart_of_its_group_and_feature(demo, soup):
    report = stored(demo)
    names = {each["feature"]: each["name"] for each in report["features"]}
    raised = {f["id"]: f for f in report["findings"] if f["status"] in RAISED}
    for row in soup.select(".findings tbody tr"):
        found = raised.pop(row.select_one(".wraps").text)
        link = row.select_one("a:not(.mention, .term)")
        if link is None and found["measure"] == "together":
            continue  # this row says all that is known
        target = soup.find(id=link["href"][1:])
        place = target.find_parent(["tr", "figure", "li", "p"])
        if found["feature"] in names:
            whole = target.find_parent("details") or place
            assert names[found["feature"]] in whole.text
        # A chart's row of the table beside it names the feature; its key names the group.
        around = target.find_parent(class_="beside") or place
        assert (found["group"] or "") in around.text
    assert not raised


def test_page_ones_links_land_within_their_sections(soup):
    for link in soup.select(".key-finding a.see"):
        assert soup.find(id=link["href"][1:]).name != "section", link


def test_terms_link_to_their_own_entry_once_a_section(soup):
    links = soup.select("#pdp a.term")
    assert len({link["href"] for link in links}) == len(links) >= 3
    assert not soup.select(".findings small a.term")
    for link in soup.select("a.term"):
        assert link.text.lower().removesuffix("s") in soup.find(id=link["href"][1:]).text.lower()


def test_a_group_is_not_taken_for_the_term_that_it_is_spelt_like(tmp_path):
    soup = drawn_again(audit_counts(counted(ND=(50, 99), SD=(9, 99))), tmp_path / "out")
    assert soup.find(id="term-sd") and not soup("a", href="#term-sd")


def test_only_a_mention_of_a_feature_links_to_it_and_not_the_same_word(demo, tmp_path):
    report = stored(demo)
    renamed = [f | {"name": "gap"} if f["feature"] == "income" else f for f in report["features"]]
    soup = drawn_again(report | {"features": renamed}, tmp_path / "out")
    assert "gap" in soup.select_one("#evidence caption").text
    assert not soup.select("#evidence caption a.mention")
    [link] = soup.select_one("#evidence tbody")("a", string="gap")
    assert link["href"] == "#" + page_of(soup, "income")["id"]


def test_the_pdf_lists_every_feature_after_the_sign_off(demo):
    report, pages = stored(demo), pdf_pages(demo)
    start = max(place for place, page in enumerate(pages) if "Sign-off" in page) + 1
    appendix, ivs = " ".join(pages[start:]), {iv["feature"]: iv["iv"] for iv in report["iv"]}
    for feature in report["features"]:
        assert feature["name"] in appendix and f"IV {ivs[feature['feature']]:.3f}" in appendix


def test_without_the_section_no_link_or_note_leads_to_it(demo, tmp_path):
    soup = drawn_again(stored(demo), tmp_path / "out", sections=["iv", "evidence"])
    assert not soup("details") and not soup.select("a.mention, a.term")
    assert "appendix of features" not in soup.text and "more features are in" in soup.text
    assert all(soup.find(id=link["href"][1:]) for link in soup("a"))


def test_a_page_past_the_limit_says_where_its_charts_figures_are(demo, tmp_path, monkeypatch):
    monkeypatch.setattr(features, "MOST_CHARTED", 1)
    first, second, *_ = drawn_again(stored(demo), tmp_path / "out")("details")
    assert first.svg and not second.svg and second.table and "tables/pdp.csv" in second.text


def test_a_version_1_report_has_pages_that_say_what_it_lacks(tmp_path):
    soup = soup_of(auditor.Report.load(VERSION_1).save(tmp_path / "out", formats=["html"]))
    page = soup.details
    assert len(page("table")) == 2 and page.select(".slider")
    assert "does not hold its SHAP values against its own value" in page.text


def test_the_glossary_leaves_out_analyses_that_did_not_run(tmp_path):
    soup = drawn_again(audit_counts(counted(A=(50, 99), B=(9, 99))), tmp_path / "out")
    assert soup.find(id="term-impact_ratio") and not soup.find(id="term-shap")
