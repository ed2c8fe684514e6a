"""The HTML in headless Chromium."""

import shutil
from urllib.parse import unquote

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests.helpers.audits import stored

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, demo):
    """Fails the test if the page logs an error or asks for anything."""
    address, faults = (demo / "report.html").as_uri(), []
    opened = browser.new_page()
    opened.on("console", lambda message: faults.append(message.text))
    opened.on("pageerror", faults.append)
    opened.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r.url))
    opened.goto(address)
    yield opened
    assert not faults
    opened.close()


def test_the_switch_hides_and_shows_ice_curves(page):
    chart = page.locator(".warned img").first
    before = chart.screenshot()
    page.get_by_role("switch").uncheck()
    chart.evaluate("image => image.decode()")
    assert chart.screenshot() != before
    page.get_by_role("switch").check()
    chart.evaluate("image => image.decode()")
    assert chart.screenshot() == before


def test_the_slider_shows_a_grid_value_and_marks_its_unrealistic_points(page, demo):
    report, block = stored(demo), page.locator(".warned", has_text="Value of Income")
    [effect] = [each for each in report["pdp"] if each["feature"] == "income"]
    [plot] = [each for each in report["plots"]["effects"] if each["feature"] == "income"]
    for step in (0, 5):
        block.get_by_role("slider").fill(str(step))
        for key in ("grid", "average", "realistic", "bias", "unrealistic_count"):
            shown = block.locator(f"[data-show={key}]").inner_text()
            number = float(shown.replace(",", "").replace("−", "-"))
            assert number == pytest.approx(effect[key][step], rel=0.01)
        scatter = unquote(block.locator("img").last.get_attribute("src"))
        assert scatter.count("h0.01") == 2 * len(plot["scatter"]["unrealistic"][step]) > 0


def test_a_table_sorts_by_number_both_ways(page, demo):
    ivs = sorted(round(each["iv"], 3) for each in stored(demo)["iv"])
    table = page.locator("#evidence table")
    for expected in (ivs, ivs[::-1]):
        table.get_by_role("button", name="IV").click()
        assert list(map(float, table.locator("td:nth-child(3)").all_inner_texts())) == expected


def test_axe_finds_nothing_serious(page):
    found = Axe().run(page).response["violations"]
    assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []


def test_it_reads_on_a_phone_without_javascript(browser, demo):
    phone = browser.new_page(viewport={"width": 360, "height": 740}, java_script_enabled=False)
    phone.goto((demo / "report.html").as_uri())
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    assert phone.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert phone.locator("#pdp figure").first.is_visible()
    assert not phone.get_by_role("slider").count()
