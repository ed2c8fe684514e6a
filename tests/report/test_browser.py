"""The HTML in headless Chromium."""

import shutil

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import auditor
from auditor.checks import RAISED
from tests.helpers.audits import stored

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on the PATH")

PHONE = {"width": 360, "height": 740}
HEBREW, ARABIC = "ותיקים (א)", "وافدون (ب)"
MARKUP = "<img src=x onerror=console.log(1)>\"'</script>"
WRAPPED = "Lives in a district that is far from any branch of the bank"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Fails the test if a page logs an error or asks for anything."""
    faults, pages = [], []

    def visit(folder, **options):
        address, opened = (folder / "report.html").as_uri(), browser.new_page(**options)
        opened.on("console", lambda message: faults.append(message.text))
        opened.on("pageerror", faults.append)
        opened.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r.url))
        opened.goto(address)
        pages.append(opened)
        return opened

    yield visit
    for opened in pages:
        opened.close()
    assert not faults


@pytest.fixture
def page(visit, demo):
    return visit(demo)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Groups that are written from the right, and a feature whose name and a level are markup."""
    rng, rows = np.random.default_rng(0), 1500
    group = rng.choice([HEBREW, ARABIC], rows, p=[0.6, 0.4])
    income = rng.normal(-1.5 * (group == ARABIC))
    place = np.where(income + rng.normal(0, 0.3, rows) > 0, MARKUP, WRAPPED)
    x = pd.DataFrame({"income": income, MARKUP: place})
    table = x.assign(group=group, y=(income + rng.logistic(size=rows) > -0.5).astype(int))
    steps = make_column_transformer((OneHotEncoder(), [MARKUP]), remainder="passthrough")
    model = make_pipeline(steps, LogisticRegression()).fit(x, table.y)
    config = {
        "data": {"outcome": {"column": "y", "favourable": 1}},
        "protected": ["group"],
        "model": {"budget": 200_000},
    }
    report = auditor.audit(config, data=table, model=model)
    return report.save(tmp_path_factory.mktemp("awkward") / "out", formats=["html"])


def feature(page, name):
    return page.locator("details.feature", has=page.locator("summary", has_text=name))


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


def test_a_features_page_opens_from_the_evidence_table_a_sentence_and_a_chart(page):
    for name, mention in [
        ("Income", page.locator("#evidence").get_by_role("link", name="Income", exact=True)),
        ("Postcode", page.locator(".conclusion").get_by_role("link", name="Postcode")),
        ("Income", page.locator("#iv text", has_text="Income")),
    ]:
        expect(feature(page, name).locator("table").first).to_be_hidden()
        mention.first.click()
        expect(feature(page, name).locator("table").first).to_be_in_viewport()
        feature(page, name).locator("summary").click()


def test_the_search_box_narrows_the_features_and_a_link_gets_past_it(page):
    page.get_by_role("searchbox").fill("POSTc")
    expect(page.locator("details.feature:visible h3")).to_have_text(["Postcode"])
    page.keyboard.press("Enter")
    expect(feature(page, "Postcode").locator("table").first).to_be_visible()
    page.locator("#evidence").get_by_role("link", name="Income", exact=True).click()
    expect(feature(page, "Income").locator("table").first).to_be_in_viewport()
    expect(page.get_by_role("searchbox")).to_have_value("")


@pytest.mark.parametrize("size", [{"width": 800, "height": 600}, PHONE])
def test_what_a_link_lands_on_is_in_view_and_not_under_the_contents(visit, demo, size):
    page = visit(demo, viewport=size)
    covered = page.evaluate(
        """async () => {
          const covered = [];
          for (const link of document.querySelectorAll("#summary a.see, .conclusion a")) {
            link.click();
            const { top } = document.querySelector(":target").getBoundingClientRect();
            const from = document.querySelector("nav").getBoundingClientRect().bottom;
            if (top < from || top > innerHeight - 20) covered.push(link.hash);
          }
          return covered;
        }"""
    )
    assert covered == []


def test_findings_filter_by_status_attribute_and_check(page, demo):
    raised, chosen = [f for f in stored(demo)["findings"] if f["status"] in RAISED], {}
    for key, value in [("attribute", "ethnicity"), ("status", "flagged"), ("check", "proxy")]:
        page.locator(f"select[name={key}]").select_option(value)
        chosen[key] = value
        wanted = {f["id"] for f in raised if all(v in (f[k] or "") for k, v in chosen.items())}
        shown = page.locator(".findings tr:visible .wraps").all_inner_texts()
        assert set(shown) == wanted and 0 < len(wanted) < len(raised)
        expect(page.locator("#finding-filter b")).to_have_text(str(len(wanted)))


def test_the_switch_hides_and_shows_ice_curves(page):
    feature(page, "Income").locator("summary").click()
    for part in (page.locator("#pdp"), feature(page, "Income")):
        part.get_by_role("switch").uncheck()
        expect(part.locator(".ice:visible")).to_have_count(0)
        part.get_by_role("switch").check()
        expect(part.locator(".ice").first).to_be_visible()


def check_slider(block, report, step):
    [effect] = [each for each in report["pdp"] if each["feature"] == "income"]
    [plot] = [each for each in report["plots"]["effects"] if each["feature"] == "income"]
    for key in ("grid", "average", "realistic", "bias", "unrealistic_count"):
        shown = block.locator(f"[data-show={key}]").inner_text()
        assert number(shown) == pytest.approx(effect[key][step], rel=0.01)
    dots = block.locator(".chosen-people").get_attribute("d").count("M")
    assert dots == len(plot["scatter"]["unrealistic"][step]) > 0


def test_the_slider_shows_a_grid_value_and_marks_its_unrealistic_points(page, demo):
    feature(page, "Income").locator("summary").click()
    for block in (page.locator(".warned", has_text="Value of Income"), feature(page, "Income")):
        for step in (0, 5):
            block.get_by_role("slider").fill(str(step))
            check_slider(block, stored(demo), step)


def test_controls_and_charts_agree_after_back(page, demo):
    block = page.locator(".warned", has_text="Value of Income")
    block.get_by_role("slider").fill("5")
    page.locator("#pdp").get_by_role("switch").uncheck()
    page.locator("select[name=status]").select_option("review")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator(".findings tr:visible .flagged")).to_have_count(0)
    expect(page.locator("select[name=status]")).to_have_value("review")
    expect(block.get_by_role("slider")).to_have_value("5")
    check_slider(block, stored(demo), 5)
    expect(page.locator("#pdp").get_by_role("switch")).not_to_be_checked()
    expect(page.locator("#pdp .ice:visible")).to_have_count(0)


def test_a_table_shows_that_it_sorts_and_goes_up_down_and_back(page, demo):
    table, ivs = page.locator("#evidence table"), sorted(each["iv"] for each in stored(demo)["iv"])
    button, column = table.get_by_role("button", name="IV"), table.locator("td:nth-child(3)")
    assert "↕" in button.evaluate("button => getComputedStyle(button, '::after').content")
    for expected in (ivs, ivs[::-1], [*map(number, column.all_inner_texts())]):
        button.click()
        assert [*map(number, column.all_inner_texts())] == pytest.approx(expected, abs=5e-4)


ASCENDING = [
    (".,", ["−1,200", "−0.0309", "−6.33e−06", "<0.1%", "▲ 0.5", "(2)", "1,100", "1e+12", "–"]),
    (",.", ["−1.200", "−0,0309", "−6,33e−06", "0,5", "+2,25", "1.100", "–"]),
    (".,", ["under 25", "25 to under 100", "100 and over", "(missing)", "–"]),
    (".,", ["2026-12", "2027-02", "2027-10", "Group 2", "Group 10", "–"]),
]


def test_cells_sort_by_value_and_blanks_go_last(visit, awkward):
    page = visit(awkward)
    for marks, ascending in ASCENDING:
        up, down = page.evaluate(
            """([marks, texts]) => {
              [document.body.dataset.decimal, document.body.dataset.thousands] = marks;
              const table = document.createElement("table"), head = document.createElement("th");
              table.createTHead().insertRow().append(head);
              const body = table.createTBody();
              for (const text of texts) body.insertRow().insertCell().textContent = text;
              makeSortable(table);
              const click = () => (head.firstChild.click(), [...body.rows].map((r) => r.innerText));
              return [click(), click()];
            }""",
            [list(marks), np.random.default_rng(0).permutation(ascending).tolist()],
        )
        assert up == ascending != down and down[-1] == "–"


def test_row_names_stay_in_view_on_a_phone(visit, demo):
    scroller = visit(demo, viewport=PHONE).locator("#evidence .scroll")
    assert scroller.evaluate("box => (box.scrollLeft = 1000, box.scrollLeft)") > 100
    assert scroller.locator("tbody th").first.bounding_box()["x"] == scroller.bounding_box()["x"]


def test_a_search_of_the_page_finds_a_charts_label_even_if_it_wraps(visit, awkward):
    page = visit(awkward)
    found_in = page.evaluate(
        """label => {
          const places = [];
          while (window.find(label) && places.length < 50) {
            const text = getSelection().anchorNode.parentElement;
            places.push([text.tagName, text.childElementCount]);
          }
          return places;
        }""",
        WRAPPED,
    )
    assert any(tag == "text" and further_lines for tag, further_lines in found_in)


def lefts(element, *letters):
    """Where the first of each of these letters is drawn."""
    return element.evaluate(
        """(element, letters) => letters.map((letter) => {
          const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
          while (!walker.nextNode().data.includes(letter));
          const range = new Range(), at = walker.currentNode.data.indexOf(letter);
          range.setStart(walker.currentNode, at);
          range.setEnd(walker.currentNode, at + 1);
          return range.getBoundingClientRect().left;
        })""",
        list(letters),
    )


def test_hebrew_and_arabic_run_from_the_right_in_tables_sentences_and_charts(visit, awkward):
    page = visit(awkward, viewport={"width": 1200, "height": 800})
    for label in (HEBREW, ARABIC):
        for where in ("#outcomes tbody th", "#summary text", ".key-finding b"):
            element = page.locator(where, has_text=label).first
            # Left to the page's own direction, the closing bracket could lie on the right.
            last, middle, first = lefts(element, label[-2], label[2], label[0])
            assert last < middle < first
    sentence = page.locator(".key-finding p:nth-child(2)").first
    group, its_count, reference = lefts(sentence, ARABIC[0], "%", HEBREW[0])
    assert its_count < group < reference
    page.locator("#outcomes tbody th", has_text=HEBREW).first.evaluate("th => th.id = 'label'")
    assert page.locator("#label :dir(rtl)").inner_text() == HEBREW


def test_markup_in_a_name_or_a_level_stays_text_in_every_control(visit, awkward):
    page = visit(awkward)
    page.get_by_role("searchbox").fill(MARKUP)
    page.keyboard.press("Enter")
    opened = page.locator("details[open]")
    expect(opened.locator("h3")).to_have_text(MARKUP)
    opened.get_by_role("button", name="Bin").click()
    read = set()
    for step in "01":
        opened.get_by_role("slider").fill(step)
        read.add(opened.locator("[data-show=grid]").inner_text())
    assert read == {MARKUP, WRAPPED}
    assert page.locator("img").count() == 0 and page.locator("script").count() == 1


def test_axe_finds_nothing_serious(page):
    feature(page, "Income").locator("summary").click()
    found = Axe().run(page).response["violations"]
    assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []


def test_it_reads_on_a_phone_without_javascript(visit, demo):
    phone = visit(demo, viewport=PHONE, java_script_enabled=False)
    assert phone.locator("#pdp svg").first.is_visible()
    assert not phone.locator("input[type=range]:visible, form:visible").count()
    feature(phone, "Income").locator("summary").click()
    assert feature(phone, "Income").locator("table:visible").count() == 2
    assert feature(phone, "Income").locator("svg:visible").count() >= 3
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
