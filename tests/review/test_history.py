"""Which reports on file count as earlier reviews: by system, by period and by release."""

import json
import shutil
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import auditor
from auditor.config.period import choose_period
from auditor.demo import applicants
from auditor.report.change_text import ReviewText
from auditor.report.index import ReportIndex
from auditor.wording import catalogue
from tests.helpers.audits import DECIDED, counted

B = "impact_ratio:group:b"
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "report_v1"


@pytest.fixture(autouse=True)
def clock(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reports").mkdir()

    def set_to(day):
        epoch = datetime.fromisoformat(f"{day}T12:00+00:00").timestamp()
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(epoch)))

    set_to("2028-01-05")
    return set_to


def review(period=None, chosen=600, *, previous="reports", baseline=None, data=None, **settings):
    table = counted(A=(600, 1000), B=(chosen, 1000))
    data = data or {**DECIDED, "count": "n"}
    if period:
        table["day"], data = str(choose_period(period, date.min).start), data | {"date": "day"}
    config = {"data": data, "protected": {"group": {"reference": "A"}}, **settings}
    table["hired"] = table.selected
    return auditor.audit(config, data=table, period=period, previous=previous, baseline=baseline)


def filed(*arguments, **options):
    return review(*arguments, **options).save(formats=())


def earlier(report):
    return [each.folder for each in report.data.review.earlier]


@pytest.mark.parametrize(
    ("typed", "name", "start", "end"),
    [
        ("2028-02", "2028-02", "2028-02-01", "2028-02-29"),
        ("2027-q4", "2027-Q4", "2027-10-01", "2027-12-31"),
        ("2027", "2027", "2027-01-01", "2027-12-31"),
        ("last-month", "2026-12", "2026-12-01", "2026-12-31"),
        ("last-quarter", "2026-Q4", "2026-10-01", "2026-12-31"),
        ("last-year", "2026", "2026-01-01", "2026-12-31"),
    ],
)
def test_a_period_s_days(typed, name, start, end):
    period = choose_period(typed, date(2027, 1, 31))
    assert (period.name, str(period.start), str(period.end)) == (name, start, end)


@pytest.mark.parametrize("typed", ["2027-13", "2027-Q5", "May", "", "2027-05-01"])
def test_other_text_is_no_period(typed):
    with pytest.raises(auditor.InputError, match="is not a period"):
        choose_period(typed, date(2027, 1, 31))


def test_a_period_needs_a_date():
    config = {"data": {**DECIDED, "count": "n"}, "protected": ["group"]}
    with pytest.raises(auditor.InputError, match=r"data\.date"):
        auditor.audit(config, data=counted(A=(1, 2)), period="2027-05")


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Asia/Tokyo"])
def test_a_timestamp_falls_in_the_period_that_its_own_clock_shows(zone):
    clocks = ["04-30 23:59", "05-01 00:00", "05-31 23:59:59", "06-01 00:00"]
    moments = [pd.Timestamp(f"2027-{clock}", tz=zone) for clock in clocks]
    table = pd.DataFrame({"at": moments, "n": [10, 200, 3000, 40_000]}).merge(
        pd.DataFrame({"group": list("AABB"), "selected": [0, 1, 0, 1]}), how="cross"
    )
    config = {"data": {**DECIDED, "count": "n", "date": "at"}, "protected": ["group"]}
    assert auditor.audit(config, data=table, period="2027-05").data.rows.audited == 4 * 3200


def test_periods_are_in_order_whenever_they_were_run():
    for period, chosen in (("2027-05", 300), ("2027-02", 600), ("2027-03", 590)):
        filed(period, chosen)
    april = review("2027-04")
    assert earlier(april) == ["2027-02", "2027-03"]
    assert "resolved" not in [change.change for change in april.data.changes]
    assert earlier(auditor.Report.load("reports/2027-05").compare("reports")) == earlier(april)


def test_each_repeat_restates_the_one_before_even_without_previous():
    names = [filed("2027-01", chosen, previous=()).name for chosen in (600, 590, 580)]
    assert names == ["2027-01", "2027-01-restated-1", "2027-01-restated-2"]
    assert auditor.Report.load(f"reports/{names[2]}").data.review.replaces.folder == names[1]
    assert earlier(review("2027-02")) == names[2:]


def test_a_log_that_has_lost_a_month_does_not_wipe_out_its_review():
    filed("2027-01", 300)
    config = {"data": {**DECIDED, "count": "n", "date": "day"}, "protected": ["group"]}
    table = counted(A=(6, 10), B=(5, 10)).assign(day="2027-02-01")
    empty = auditor.audit(config, data=table, period="2027-01", previous="reports")
    assert empty.gate() and empty.data.review.replaces is None
    empty.save(formats=())
    assert earlier(review("2027-02")) == ["2027-01"]


def test_a_quarter_among_months_is_not_counted_twice():
    for period in ("2026-Q4", "2027-01", "2027-02", "2027-Q1", "2027"):
        filed(period)
    april = review("2027-04")
    assert earlier(april) == ["2026-Q4", "2027-01", "2027-02"]
    assert [each.folder for each in april.data.review.passed_over] == ["2027"]


def test_the_baseline_is_the_first_unless_one_is_named():
    for period, chosen in (("2027-01", 600), ("2027-02", 420), ("2027-03", 410)):
        filed(period, chosen)

    def since(**naming):
        changes = review("2027-04", 400, **naming).data.review.since_baseline
        return next((c.change, c.previous_value) for c in changes if c.id == B)

    assert since() == ("new", 1)
    for naming in ({"review": {"baseline": "2027-02"}}, {"baseline": "reports/2027-02"}):
        assert since(**naming) == ("unchanged", 0.7)
    assert review("2027-02", review={"baseline": "2027-03"}).data.review.baseline == 0
    with pytest.raises(auditor.InputError, match="'2026-12' is not an earlier review"):
        since(baseline="2026-12")


HIRED = {"decision": {"column": "hired", "favourable": 1}, "count": "n"}


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ({"about": {"name": "Loans"}}, {"about": {"name": "Hiring"}}, False),
        ({"title": "Loan audit"}, {"title": "Hiring audit"}, False),
        ({"about": {"name": "Loans"}}, {"title": "Hiring audit"}, False),
        ({}, {"data": HIRED}, False),
        ({"about": {"name": "Loans"}}, {"about": {"name": " loans"}, "data": HIRED}, True),
        ({"title": "Loans, Q1 2027"}, {"title": "Loans (May 2027)"}, True),
        ({"title": "Loans, third quarter"}, {"title": "Loans, fourth quarter"}, True),
        ({"title": "Loans (UK)"}, {"title": "Loans (US)"}, False),
        ({}, {"about": {"name": "Loans"}}, True),
        ({"title": "Loans"}, {"title": "Credit", "review": {"formerly": "Loans"}}, True),
    ],
)
def test_another_system_is_never_the_last_review(old, new, is_same):
    folder = filed(None, 300, **old)
    report = review(**new)
    assert ("resolved" in [change.change for change in report.data.changes]) == is_same
    if not is_same:
        [told] = ReviewText(ReportIndex(report.data, catalogue())).passed_over()
        assert "another system" in told and folder.name in told
        with pytest.raises(auditor.InputError, match="another system"):
            review(previous=folder, **new)


def test_a_title_that_gained_words_is_the_same_system_only_if_its_report_is_named():
    folder = filed(None, 300, title="Loans")
    assert not review(title="Car loans").data.review.earlier
    assert review(previous=folder, title="Car loans").data.review.same_system


def test_two_systems_can_share_a_folder_and_a_period():
    for name in ("Loans", "Hiring"):
        folder = filed("2027-01", about={"name": name})
    assert auditor.Report.load(folder).data.review.replaces is None
    assert earlier(review("2027-02", about={"name": "Hiring"})) == [folder.name]


def test_a_challenger_is_compared_with_the_champion_that_it_names():
    champion = filed("2027-01", 300, about={"name": "Champion"})
    compared = review("2027-01", about={"name": "Challenger"}).compare(champion).data
    assert {c.id: c.change for c in compared.changes}[B] == "resolved"
    assert not compared.review.same_system and compared.review.replaces is None


def version_1(name, day, label):
    contents = json.loads((VERSION_1 / "report.json").read_bytes())
    contents["run"]["time"], contents["config"]["about"]["period"] = f"{day}T06:00:00+00:00", label
    (folder := Path("reports", name)).mkdir()
    (folder / "report.json").write_text(json.dumps(contents))


def after_version_1(period):
    table = applicants(1000, 0.3, np.random.default_rng(3)).assign(day=f"{period}-09")
    data = {"decision": {"column": "repaid", "favourable": "yes"}, "date": "day"}
    config = {"data": data, "protected": {"ethnicity": {"reference": "Group A"}}}
    return auditor.audit(config, data=table, period=period, previous="reports").data


def test_version_1_reports_are_the_history_of_a_review_by_period():
    shutil.copytree(VERSION_1, "reports/z")
    # Their config said January, month after month.
    version_1("b", "2027-02-05", "2027-01")
    version_1("a", "2027-03-05", "2027-01")
    data = after_version_1("2027-03")
    assert [each.label for each in data.review.earlier] == ["Q4", "2027-02-05", "2027-03-05"]
    assert {c.id: c.change for c in data.changes}["impact_ratio:ethnicity:group b"] == "resolved"


def test_a_version_1_report_that_may_be_of_a_later_period_is_not_the_last_review():
    version_1("february", "2027-12-01", "2027-02")
    version_1("march", "2027-12-02", "2027-03")
    version_1("summer", "2027-09-05", None)
    found = after_version_1("2027-03").review
    assert ([e.folder for e in found.earlier], found.replaces.folder) == (["february"], "march")
    assert [each.folder for each in found.passed_over] == ["summer"]
