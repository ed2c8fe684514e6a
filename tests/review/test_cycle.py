"""A year of reviews through the command line."""

import json
import shutil
from datetime import UTC, datetime

import pytest
import skops.io
import yaml

from auditor import Report
from tests.helpers.audits import command
from tests.helpers.audits import stored as read
from tests.helpers.quarters import CONFIG, applicants, lender

RATIO, PROXY = "impact_ratio:group:b", "proxy:group:b:distance"


def auditor(*arguments, month=1):
    epoch = int(datetime(2127, month, 15, tzinfo=UTC).timestamp())
    return command(*arguments, env={"SOURCE_DATE_EPOCH": str(epoch)})


def moved(report):
    return {c["id"]: c["change"] for c in report["changes"] if c["change"] != "unchanged"}


def raised(report, *statuses):
    return [f for f in report["findings"] if f["status"] in (statuses or ("flagged", "review"))]


class Lender:
    def __init__(self, home):
        self.home, self.reports, self.results = home, home / "reports", {}
        self.reports.mkdir()
        skops.io.dump(lender(), home / "model.skops")

    def review(self, name, month, segregation, dispositions=(), formats="json"):
        config, table = self.home / f"{name}.yaml", self.home / f"{name}.csv"
        applicants(month, segregation=segregation).to_csv(table, index=False)
        model = CONFIG["model"] | {"path": "model.skops"}
        settings = {"model": model, "about": {"period": name}, "dispositions": list(dispositions)}
        config.write_text(yaml.safe_dump(CONFIG | settings))
        self.results[name] = auditor(
            *("run", config, "--data", table, "--out", self.reports / name, "--format", formats),
            *("--previous", self.reports, "--fail-on", "flagged"),
            month=month,
        )
        return read(self.reports / name)


@pytest.fixture(scope="module")
def year(tmp_path_factory):
    firm = Lender(tmp_path_factory.mktemp("lender"))
    firm.review("q1", 1, segregation=0)
    second = firm.review("q2", 4, segregation=1.5)
    decision = {"reason": "A branch is opening", "by": "Model risk", "until": "2127-09-30"}
    firm.accepted = [
        {"id": finding["id"], "value": round(finding["value"], 2), **decision}
        for finding in raised(second, "flagged")
    ]
    firm.review("q3", 7, segregation=1.5, dispositions=firm.accepted)
    firm.review("q4", 10, segregation=0, dispositions=firm.accepted, formats="html")
    return firm


def test_the_first_quarter_is_clean(year):
    report = read(year.reports / "q1")
    assert year.results["q1"].exit_code == 0
    assert (
        not raised(report, "flagged") and not report["changes"] and not report["review"]["earlier"]
    )


def test_a_proxy_creeps_in_and_trips_the_gate(year):
    report, result = read(year.reports / "q2"), year.results["q2"]
    assert result.exit_code == 3 and PROXY in result.output
    assert moved(report)[RATIO] == moved(report)[PROXY] == "new"
    drifted = {f["feature"] for f in raised(report) if f["check"] == "drift"}
    assert "distance" in drifted and not drifted & {"income", "debt"}
    assert report["review"]["same_model"] and not report["review"]["same_data"]


def test_accepted_findings_stay_visible_and_a_second_sample_shows_no_change(year):
    report = read(year.reports / "q3")
    assert year.results["q3"].exit_code == 0
    assert {RATIO, PROXY} <= {finding["id"] for finding in raised(report, "flagged")}
    assert {standing["state"] for standing in report["review"]["dispositions"]} == {"accepted"}
    assert report["changes"] and moved(report) == {} and report["review"]["differences"] == []
    drifts = [f for f in report["findings"] if f["check"] == "drift" and f["status"] != "within"]
    assert drifts and {finding["details"]["baseline"] for finding in drifts} == {"q1"}
    assert "accepted until 2127-09-30" in (year.reports / "q3" / "card.md").read_text("utf-8")


def test_the_fix_is_resolved(year):
    report = read(year.reports / "q4")
    assert year.results["q4"].exit_code == 0
    assert moved(report)[RATIO] == moved(report)[PROXY] == "resolved"
    assert [earlier["period"] for earlier in report["review"]["earlier"]] == ["q1", "q2", "q3"]
    trend = next(trend for trend in report["review"]["trends"] if trend["id"] == RATIO)
    assert [p["status"] for p in trend["points"]] == ["within", "flagged", "flagged", "within"]
    assert "resolved" in (year.reports / "q4" / "report.html").read_text("utf-8").lower()


def test_unfixed_it_would_trip_the_gate_once_the_acceptance_expires(year, tmp_path):
    firm = Lender(tmp_path)
    report = firm.review("q4", 10, segregation=1.5, dispositions=year.accepted)
    assert firm.results["q4"].exit_code == 3
    assert {standing["state"] for standing in report["review"]["dispositions"]} == {"expired"}


def render(folder, out, *options):
    assert auditor("render", folder, "--out", out, "--format", "json", *options).exit_code == 0
    return read(out)


def test_render_compares_finished_reports(year, tmp_path):
    q2 = year.reports / "q2"
    assert render(q2, tmp_path / "alone") == read(q2)
    assert render(q2, tmp_path / "among", "--previous", year.reports) == read(q2)
    against = render(year.reports / "q1", tmp_path / "back", "--previous", q2)
    assert moved(against)[RATIO] == "resolved"


def test_the_same_inputs_give_the_same_report(year, tmp_path):
    again = ("--data", year.home / "q1.csv", "--out", tmp_path, "--format", "json")
    auditor("run", year.home / "q1.yaml", *again, month=2)
    assert read(tmp_path) | {"run": None} == read(year.reports / "q1") | {"run": None}


def test_verify_names_each_changed_or_missing_file(year, tmp_path):
    copy = shutil.copytree(year.reports / "q2", tmp_path / "copy")
    (copy / "memo.txt").touch()
    result = auditor("verify", copy)
    assert result.exit_code == 0 and "not who made it" in result.output and "memo" in result.output
    (copy / "card.md").write_text("All is well.")
    (copy / "tables" / "groups.csv").unlink()
    result = auditor("verify", copy)
    assert result.exit_code == 2
    assert "card.md is changed; tables/groups.csv is missing" in result.output


def test_verify_repeats_the_audit_on_the_same_inputs_only(year, tmp_path):
    q2, moved_table = year.reports / "q2", shutil.copy(year.home / "q2.csv", tmp_path)
    result = auditor("verify", q2, "--repeat", "--data", moved_table, month=12)
    assert result.exit_code == 0 and "the same results" in result.output
    result = auditor("verify", q2, "--repeat", "--data", year.home / "q3.csv")
    assert result.exit_code == 2 and "q3.csv) is changed" in result.output


def test_a_repeat_shows_an_edit_that_came_with_a_fresh_manifest(year, tmp_path):
    report = read(year.reports / "q2")
    next(finding for finding in report["findings"] if finding["id"] == RATIO)["value"] = 0.9
    Report(report).save(year.home / "edited", formats=())
    tmp_path = year.home / "edited"
    assert auditor("verify", tmp_path).exit_code == 0
    result = auditor("verify", tmp_path, "--repeat")
    assert result.exit_code == 2 and f"findings.{RATIO}.value" in result.output


def test_card_prints_the_section_or_puts_it_into_a_readme(year, tmp_path):
    q2, readme = year.reports / "q2", tmp_path / "README.md"
    section = (q2 / "card.md").read_text("utf-8")
    assert auditor("card", q2).stdout == section
    assert json.loads((q2 / "manifest.json").read_bytes())["outputs"]["report.json"] in section
    auditor("card", q2, "--into", readme)
    assert section in readme.read_text("utf-8")
    assert "up to date" in auditor("card", q2, "--into", readme).output
