"""A check is its entry, its analysis and its wording file: no less, and it needs no more."""

import inspect
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

import auditor
from auditor.checks import CHECKS
from auditor.report.check_facts import FACTS
from auditor.schema.base import plain
from auditor.schema.findings import Details, Finding
from auditor.wording import Catalogue, catalogue, sentences
from auditor.wording.files import fields_of, read_entries
from tests.helpers.audits import audit_counts, counted
from tests.helpers.quarters import reviewed
from tests.reader.page import Page

say = catalogue()
TOY = """
title: Waiting time
raised_when: a group waits longer by more than this many days
unit: "{value} days"
headline:
  segment: In {segment}, {who} waits longer than {reference}
  default: "{who} waits longer than {reference}"
size: "{group} waits {value:number} days longer, and up to {longest:whole}."
next_step: Hire more staff.
"""


def test_checks_and_wording_files_match():
    assert set(say.names_under("checks")) == set(CHECKS) >= set(FACTS)


@pytest.mark.parametrize("check", CHECKS)
def test_a_check_has_all_its_parts(check):
    for part in ("title", "raised_when"):
        assert say(f"checks.{check}.{part}")
    for part in ("headline", "size", "next_step"):
        assert say.choose(f"checks.{check}.{part}", []), f"{part} needs a default"
    if analysis := CHECKS[check].analysis:
        assert callable(import_module(f"auditor.analyses.{analysis}").run)


@pytest.mark.parametrize("check", CHECKS)
def test_a_checks_sentences_ask_only_for_what_something_gives(check):
    source = inspect.getsource(FACTS[check]) if check in FACTS else ""
    if analysis := CHECKS[check].analysis:
        source += Path(import_module(f"auditor.analyses.{analysis}").__file__).read_text("utf-8")
    given = sentences.FINDING_ARGUMENTS | Details.__optional_keys__
    for key, entry in say.entries.items():
        if key.startswith(tuple(f"checks.{check}.{p}" for p in sentences.FINDING_SENTENCES)):
            for name, _ in fields_of(entry):
                assert name in given or f'"{name}"' in source, f"nothing gives {key} its {name}"


@pytest.fixture(scope="module")
def blank():
    return audit_counts(counted(A=(600, 1000), B=(600, 1000)))


def holding(report, value, segment=None):
    about, interval = ("group", "B", None, None, "A"), (value - 0.5, value + 0.5)
    status = "flagged" if value > 2 else "within"
    toy = Finding("toy", status, *about, value, interval, 0.1, 2, None, {"longest": 90}, segment)
    limits = report["thresholds"] | {"toy": 2}
    return report | {"findings": [plain(toy), *report["findings"]], "thresholds": limits}


def page_of(report, folder):
    return Page(auditor.Report(report).save(folder / "out", formats=["html"]))


@pytest.mark.parametrize("segment", [None, "Leeds"])
@pytest.mark.parametrize("scope", ["outcome", "attribute", "feature", "audit"])
def test_a_new_check_appears_everywhere(blank, scope, segment, tmp_path, monkeypatch):
    (tmp_path / "toy.yaml").write_text(TOY)
    extended = Catalogue(
        {**say.entries, **dict(read_entries(tmp_path / "toy.yaml", "checks.toy."))}
    )
    monkeypatch.setattr(sentences, "_english", lambda: extended)
    spec = replace(CHECKS["score_gap"], threshold=2.0, worse="higher", scope=scope)
    monkeypatch.setitem(CHECKS, "toy", spec)
    report = reviewed(holding(blank, 7, segment), [holding(blank, 0, segment)])
    page = page_of(report, tmp_path)
    [told] = page.key_findings
    headline = f"{'In Leeds, ' if segment else ''}B (group) waits longer than A."
    assert told.status == "flagged" and headline in told.headline and headline in page.conclusion
    assert "B waits 7 days longer, and up to 90." in told.body and "Hire more staff." in told.body
    [row] = page.raised("Waiting time", "B", "A")
    assert row["Value"].startswith("7.00 days") and row["Threshold"] == "over 2.00 days"
    assert ("Leeds" in row["About"]) == bool(segment)
    assert page["summary"].table("Attribute")["group"]["Waiting time"].status == "flagged"
    assert "waits longer" in page["methods"].table("Raised when")["Waiting time"]["Raised when"]
    assert "Waiting time" in page["changes"].text
    assert page.card_table("Check").row("Flagged", "Waiting time", "B", "A", 7)


def test_a_finding_of_an_unknown_check_is_shown_plainly(blank, tmp_path):
    page = page_of(holding(blank, 7), tmp_path)
    [told] = page.key_findings
    assert told.status == "flagged" and "“toy”" in told.headline and "B (group)" in told.headline
    assert "7 (95% interval 6.50 to 7.50)" in told.body
    assert page.raised("toy", "B", "toy:group:b", 7)
    assert page["summary"].table("Attribute")["group"]["toy"].status == "flagged"
    assert page.card_table("Check").row("Flagged", "toy", "B")
