"""What a run prints and writes for other programs, and the overview of many systems."""

import csv
import json
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pandas as pd
import pytest
import yaml
from markdown_it import MarkdownIt

import auditor
from auditor.config.period import period_named
from auditor.report.alerts import metric_name
from auditor.review.overview import standings
from tests.helpers.audits import DECIDED, command, counted

B, ODD = "impact_ratio:group:b", '<b>a|b: "c" #1'
CONFIG = {"data": {**DECIDED, "count": "n"}, "protected": {"group": {"reference": "A"}}}
FILES = "--summary-json", "s/run.json", "--junit", "s/run.xml", "--summary-md", "s/run.md"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    groups = {"A": (600, 1000), "B": (300, 1000), "C": (600, 1000), "D": (5, 10), ODD: (0, 500)}
    counted(**groups).to_csv("people.csv", index=False)
    Path("audit.yaml").write_text(yaml.safe_dump(CONFIG))


def run(*options, env=None):
    fixed = "--data", "people.csv", "--format", "json", "--fail-on", "flagged"
    return command("run", "audit.yaml", *fixed, *options, env=env)


def test_the_gate_s_entries_lift_it_once_a_person_has_filled_them_in():
    entries = re.search(r"^dispositions:\n(?:  .*\n)+", run().stdout, re.M)[0]
    config = Path("audit.yaml").read_text()
    Path("audit.yaml").write_text(config + entries, "utf-8")
    assert "dispositions.by: is required" in run().stderr
    for key, value in (("reason", "Known"), ("by", "Committee"), ("until", "2999-01-01")):
        entries = entries.replace(f"{key}:\n", f"{key}: {value}\n")
    Path("audit.yaml").write_text(config + entries, "utf-8")
    assert run().exit_code == 0


def test_the_summaries_agree_with_the_gate():
    assert run(*FILES).exit_code == 3
    summary = json.loads(Path("s/run.json").read_bytes())
    stopping = [finding["id"] for finding in auditor.Report.load(summary["folder"]).gate()]
    assert B in stopping and summary["gate"]["findings"] == stopping
    assert summary["metrics"]["impact_ratio.group.b"] == 0.5

    suites = ElementTree.parse("s/run.xml").getroot()
    results = {c.get("name"): [e.tag for e in c] for c in suites.iter("testcase")}
    assert {key for key, tags in results.items() if tags == ["failure"]} == set(stopping)
    assert (results["impact_ratio:group:c"], results["impact_ratio:group:d"]) == ([], ["skipped"])
    assert (suites.get("tests"), suites.get("failures")) == (str(len(results)), str(len(stopping)))

    page = MarkdownIt().enable("table").render(Path("s/run.md").read_text("utf-8"))
    assert "the gate has tripped" in page and f"<td>{B}</td>" in page
    assert "&lt;b&gt;a|b" in page and "<b>" not in page


def test_a_failed_run_leaves_no_stale_summary_and_a_job_s_summary_is_added_to():
    run(*FILES)
    first = Path("s/run.md").read_text("utf-8")
    assert run(*FILES, "--period", "May", env={"GITHUB_STEP_SUMMARY": "s/run.md"}).exit_code == 2
    assert Path("s/run.json").read_text() == "" and Path("s/run.md").read_text("utf-8") == first


def test_metric_names_are_ones_that_mlflow_takes_and_stay_apart():
    labels = [
        "<40",
        ">40",
        "a.b",
        "a:b",
        "a_b",
        "../x",
        "māori",
        "a × b",
        "a__x__b",
        "x" * 300,
        "x" * 301,
    ]
    names = [metric_name(f"impact_ratio:age:{label}") for label in labels]
    assert len(set(names)) == len(labels)
    assert all(re.fullmatch(r"[\w.\- ]{1,250}", name) for name in names)


def system(folder, name, chosen, first="2120-01", **settings):
    """A review a month, each made without a look at the others."""
    period = period_named(first)
    for count in chosen:
        table = counted(A=(900, 1500), B=(count, 1500)).assign(day=str(period.start))
        config = CONFIG | {"data": CONFIG["data"] | {"date": "day"}, "about": {"name": name}}
        report = auditor.audit(config | settings, data=table, period=period.name)
        report.save(reviews=folder, formats=())
        period = period.following


def test_the_overview_says_where_each_system_stands():
    accepted = {"id": B, "reason": "Known", "by": "Risk", "value": 0.5, "until": "2120-07-31"}
    remedy = {"id": B, "remedy": "Retrain", "by": "Retail", "due": "2120-06-30"}
    system("all/shared", "Sliding", [900, 850, 800, 750, 700, 650])
    system("all/shared", "=Sudden <i>", [900, 450], "2120-05", dispositions=[accepted, remedy])
    system("all/a #1", "Forgotten", [900])
    system("all/a #1", "Forgotten", [900], "2120-03")
    Path("all/broken").mkdir()
    Path("all/broken/report.json").write_text("{")
    # 2120-07-20
    result = command("overview", "all", "--out", "page", env={"SOURCE_DATE_EPOCH": "4750876800"})
    assert result.exit_code == 0 and "broken" in result.stderr

    lines = Path("page/overview.csv").read_text("utf-8-sig").splitlines()
    rows = {row["system"]: row for row in csv.DictReader(lines)}
    sliding, sudden, forgotten = (rows[name] for name in ("Sliding", "'=Sudden <i>", "Forgotten"))
    assert list(rows)[-1] == "Forgotten" and len(rows) == 3
    assert (sliding["latest_period"], sliding["trend"]) == ("2120-06", "worsening")
    assert B in sudden["new_or_worse"] and B in sudden["worst_findings"]
    assert (sudden["acceptances_expiring"], sudden["remedies_overdue"]) == ("1", "1")
    assert [row["is_late"] for row in (sliding, forgotten)] == ["False", "True"]
    assert (forgotten["next_due"], forgotten["missing_periods"]) == ("2120-05-14", "2120-02")

    page = Path("page/overview.html").read_text("utf-8")
    assert (
        "from 1.00 to 0.72" in page and "<i>" not in page and "http" not in page.split("<body>")[1]
    )
    links = re.findall(r'href="([^"]+)"', page)
    assert links and all(Path("page", unquote(link)).is_file() for link in links)


@pytest.mark.parametrize("option", ["--summary-json", "--junit", "--summary-md"])
def test_a_summary_replaces_only_a_summary(option):
    before = Path("people.csv").read_bytes()
    run = "run", "audit.yaml", "--data", "people.csv", "--format", ""
    assert "something other than a summary" in command(*run, option, "people.csv").output
    assert Path("people.csv").read_bytes() == before
    assert [command(*run, option, "summary").exit_code for _ in range(2)] == [0, 0]


def test_a_years_review_judges_its_months_and_leaves_theirs_in_the_overview():
    months = [
        counted(A=(600, 1000), B=(300 if month == 9 else 600, 1000)).assign(
            on=f"2026-{month:02}-15"
        )
        for month in range(1, 13)
    ]
    config = CONFIG | {"data": CONFIG["data"] | {"date": "on"}}
    for period in ("2026-08", "2026-09", "2026"):
        report = auditor.audit(config, data=pd.concat(months), period=period)
        report.save(formats=(), reviews="reviews")
    assert [found["id"] for found in report.gate()] == ["segment_impact:group:b:2026-09"]
    [standing], _ = standings([Path("reviews")])
    assert [each.period.name for each in standing.reviews] == ["2026-08", "2026-09"]


def test_an_acceptance_in_points_is_refused_as_it_would_cover_any_gap():
    entry = {"id": "error_rate:group:b:tpr", "by": "Risk", "reason": "r", "until": "2090-01-01"}
    with pytest.raises(auditor.InputError, match=r"write -0\.15 for -15 points"):
        auditor.audit(CONFIG | {"dispositions": [entry | {"value": -15}]}, data="people.csv")


def test_an_earlier_review_can_be_given_as_its_report():
    first = auditor.audit(CONFIG, data="people.csv")
    with pytest.raises(auditor.InputError, match="Save it first"):
        auditor.audit(CONFIG, data="people.csv", previous=first)
    assert (first.save("first", formats="html") / "report.html").is_file()
    assert len(auditor.audit(CONFIG, data="people.csv", previous=first).data.review.earlier) == 1


def test_the_months_of_a_quarter_do_not_repeat_its_gap():
    months = [counted(A=(600, 1000), B=(300, 1000)).assign(on=f"2026-0{m}-15") for m in (1, 2, 3)]
    config = CONFIG | {"data": CONFIG["data"] | {"date": "on"}}
    report = auditor.audit(config, data=pd.concat(months), period="2026-Q1")
    assert [found["id"] for found in report.gate()] == [B]
    assert not any(found["segment"] for found in report.findings)
