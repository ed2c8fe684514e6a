"""Twelve months from one growing log, through the commands of docs/scheduling.md."""

import csv
import re
import shlex
from contextlib import nullcontext
from pathlib import Path

import pytest
import yaml

import auditor
from auditor.cli import render_worker
from auditor.report import documents
from tests.helpers import monthly
from tests.helpers.audits import command
from tests.helpers.monthly import BAD, EMPTY, NEW_MODEL, printed
from tests.helpers.quarters import FEATURES, lender

RATIO, ROWS = "impact_ratio:group:b", 1500


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("year")


@pytest.fixture(scope="module")
def codes(home):
    def run(line, epoch):
        program, *arguments = shlex.split(line.rpartition("&&")[2])
        if program == "mkdir":
            return (home / arguments[0]).mkdir()
        return command(*arguments, env={"SOURCE_DATE_EPOCH": str(epoch)}).exit_code

    # Thirteen PDFs take too long here. `python -m benchmarks.reviews year` draws them.
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        patch.setattr(render_worker, "render_worker", lambda _: nullcontext())
        patch.setattr(documents, "draw", lambda *_: documents.Documents())
        return monthly.a_year(home, run, ROWS)


@pytest.fixture(scope="module")
def review(home, codes):
    return lambda name: auditor.Report.load(home / "reports" / f"2027-{name:02}")


def words(report):
    page = documents.draw(report.data, ["html"], None).files["report.html"].decode()
    return " ".join(re.sub(r"(?s)<(style|script).*?</\1>|<[^>]+>", " ", page).split())


def test_the_bad_month_and_the_empty_one_trip_the_gate(codes, review):
    assert [codes[key] for key in (BAD, EMPTY, 1, "restatement", "overview")] == [3, 3, 0, 0, 0]
    stopping = {month: [f["id"] for f in review(month).gate()] for month in range(1, 13)}
    assert all(codes[month] == (3 if ids else 0) for month, ids in stopping.items())
    assert [month for month, ids in stopping.items() if RATIO in ids] == [BAD]


def test_each_review_has_its_own_month_s_rows_and_name(home, review):
    names = [f"2027-{month:02}" for month in range(1, 13)]
    assert {f.name for f in (home / "reports").iterdir()} == {*names, "2027-01-restated-1"}
    for month, name in enumerate(names, 1):
        data = review(month).data
        assert (data.period.name, data.rows.audited) == (name, 0 if month == EMPTY else ROWS)


def test_the_bad_month_is_flagged_in_its_own_review_and_resolved_in_the_next(review):
    rows = monthly.month_of_rows(BAD, ROWS)
    rates = rows.assign(d=lender().predict(rows[FEATURES])).groupby("group").d.mean()
    [finding] = [f for f in review(BAD).gate() if f["id"] == RATIO]
    assert finding["value"] == pytest.approx(rates["B"] / rates["A"])
    for month, change in ((BAD, "new"), (BAD + 1, "resolved")):
        assert {c.id: c.change for c in review(month).data.changes}[RATIO] == change


def test_a_restatement_says_what_it_replaces_and_resolves_nothing(review):
    first, again = review(1), review("01-restated-1")
    replaced = again.data.review.replaces
    assert (replaced.folder, replaced.with_outcome) == ("2027-01", ROWS // 5)
    assert replaced.sha256 in first.card() and first.verify()
    assert again.data.overall.with_outcome == ROWS and not again.data.changes
    assert "restates 2027-01 and replaces that of 2027-02-05" in words(again)
    assert "Outcomes are in for 300 of 1,500" in words(first)


def test_later_reviews_use_the_restatement_and_keep_the_months_in_order(review):
    earlier = review(12).data.review.earlier
    assert [each.period for each in earlier] == [f"2027-{month:02}" for month in range(1, 12)]
    assert earlier[0].folder == "2027-01-restated-1"


def test_the_empty_month_is_on_record_and_is_not_the_last_review(review):
    assert all(review(EMPTY).gate(level) for level in ("flagged", "review", "inconclusive"))
    assert "No rows that can be audited fall in 2027-07" in words(review(EMPTY))
    after = review(EMPTY + 1).data.review
    assert after.last_review.period == "2027-06"
    [trend] = [trend for trend in after.trends if trend.id == RATIO]
    assert [point.value is None for point in trend.points] == [False] * 6 + [True, False]


def test_a_new_category_and_a_new_model_are_told(review):
    assert "C" in {each.group for each in review(monthly.NEW_CATEGORY).data.review.differences}
    assert [review(m).data.review.same_model for m in (NEW_MODEL, NEW_MODEL + 1)] == [False, True]


def test_a_month_s_audit_can_be_repeated(review):
    assert review(12).verify(repeat=True)


def test_the_overview_has_the_latest_month(home, codes):
    [row] = csv.DictReader((home / "overview/overview.csv").read_text("utf-8-sig").splitlines())
    assert (row["system"], row["latest_period"], row["reviews"]) == ("Loan model", "2027-12", "12")


def test_the_workflow_installs_all_that_our_own_tests_need_for_the_pdf():
    steps = yaml.safe_load(printed("yaml", "workflows"))["jobs"]["review"]["steps"]
    [install] = [step["run"].split() for step in steps if step.get("name") == "Install"]
    ours = (Path(__file__).parents[2] / ".ci" / "run").read_text()
    needed = re.findall(r"\b(?:libpango|libharfbuzz|fonts-)[\w.-]+", ours)
    assert needed and set(needed) <= set(install)
