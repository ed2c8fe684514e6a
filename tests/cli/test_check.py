"""`auditor check` finds what `run` would, and says what page one will."""

import pandas as pd
import pytest
from markupsafe import Markup

from tests.helpers.audits import command

CONFIG = """\
data: {path: data.csv, decision: {column: status, favourable: Hired}}
protected: [sex]
"""


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = {
        "status": ["Hired", "Rejected", "Withdrawn"] * 40,
        "sex": ["F", "Female", "M", "?"] * 30,
    }
    pd.DataFrame(table).to_csv("data.csv", index=False)
    (tmp_path / "own").mkdir()

    def checked(config=CONFIG):
        (tmp_path / "audit.yaml").write_text(config)
        return command("check", "audit.yaml")

    return checked


def test_it_shows_the_labels_and_ends_with_page_ones_words(check, tmp_path):
    printed = check().stdout
    for line in ("unfavourable: Rejected and Withdrawn", "Female: 60", "(missing): 30", "“F”"):
        assert line in printed
    assert command("run", "audit.yaml", "--out", "out", "--format", "html").exit_code == 0
    page = Markup((tmp_path / "out/report.html").read_text("utf-8")).striptags()
    sentences = printed.splitlines()[-1].split(". ")
    assert "120 people" in printed.splitlines()[-1]
    assert [sentence for sentence in sentences if sentence not in page] == []


def test_it_reads_the_rows_of_a_period(check):
    pd.read_csv("data.csv").assign(on=["2027-04-30", "2027-05-01"] * 60).to_csv("data.csv")
    check(CONFIG.replace("data.csv,", "data.csv, date: 'on',"))
    assert "Of 120 read, 60 were" in command("check", "audit.yaml", "--period", "2027-05").stdout
    assert "no row" in command("check", "audit.yaml", "--period", "2026").stderr


def test_a_label_the_logo_and_a_template_are_reported_together(check, tmp_path):
    (tmp_path / "own/page.html").write_text("\n{% if %}")
    result = check(CONFIG.replace("Hired", "Hird") + "report: {logo: gone.png, templates: own}")
    assert result.exit_code == 2
    for words in ("no label 'Hird'", "report.logo", "page.html, line 2"):
        assert words in result.stderr
    assert "not a folder" in check(CONFIG + "report: {templates: gone}").stderr


def test_a_misspelt_name_in_a_template_is_found(check, tmp_path):
    (tmp_path / "own/page.html").write_text("{{ r.no_such_name }}")
    result = check(CONFIG + "report: {templates: own}")
    assert result.exit_code == 2 and "no_such_name" in result.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"audit.yaml", "data.csv", "own"}
