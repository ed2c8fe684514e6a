"""A finished report from Python: saving, loading, verifying, and a drawing that fails."""

import multiprocessing
import re
import shlex
import shutil

import pytest
import yaml

import auditor
from auditor.report import render
from tests.helpers.audits import DECIDED, command, counted, stored


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    counted(A=(600, 1000), B=(490, 1000)).to_csv("people.csv", index=False)
    settings = {"data": {**DECIDED, "count": "n", "path": "people.csv"}, "protected": ["group"]}
    (tmp_path / "audit.yaml").write_text(yaml.safe_dump(settings))
    return settings


@pytest.mark.parametrize(("level", "code"), [("flagged", 0), ("review", 3), ("inconclusive", 3)])
def test_the_gate_is_empty_exactly_when_the_command_exits_with_0(project, level, code):
    result = command("run", "audit.yaml", "--out", "out", "--format", "json", "--fail-on", level)
    assert result.exit_code == code
    for report in (auditor.audit("audit.yaml"), auditor.Report.load("out")):
        assert ("impact_ratio:group:b" in [f["id"] for f in report.gate(level)]) == bool(code)
        assert bool(report.gate(level)) == bool(code)


def test_a_report_verifies_and_gives_its_card(project, tmp_path):
    report = auditor.audit("audit.yaml")
    assert report.data.groups[1].impact_ratio == pytest.approx(490 / 600)
    with pytest.raises(auditor.InputError, match="Save or load it first"):
        report.verify()
    report.save("out", formats=())
    assert {each.state for each in report.verify(repeat=True).inputs} == {"unchanged"}
    assert report.card("README.md") == (tmp_path / "out" / "card.md").read_text("utf-8")
    assert report.card() in (tmp_path / "README.md").read_text("utf-8")
    (tmp_path / "out" / "card.md").write_text("All is well.")
    with pytest.raises(auditor.InputError, match=r"card\.md is changed"):
        auditor.Report.load("out").verify()


def test_inputs_are_found_from_another_working_folder(project, tmp_path, monkeypatch):
    folder = auditor.audit("audit.yaml").save(formats=()).resolve()
    monkeypatch.chdir(tmp_path.parent)
    assert "the same results" in command("verify", folder, "--repeat").output


def test_another_release_s_report_is_repeated_on_what_both_count(project):
    contents = auditor.audit("audit.yaml").contents
    older = {key: part for key, part in contents.items() if key != "period"}
    older["thresholds"] = {k: v for k, v in older["thresholds"].items() if k != "denial_ratio"}
    older["findings"] = [f for f in older["findings"] if f["check"] != "denial_ratio"]
    auditor.Report(older).save("older", formats=())
    result = command("verify", "older", "--repeat")
    assert result.exit_code == 0 and "also checks denial_ratio" in result.output
    older["findings"] = [f for f in older["findings"] if f["check"] != "impact_ratio"]
    auditor.Report(older).save("edited", formats=())
    assert (
        "differs at findings.impact_ratio:group:b" in command("verify", "edited", "--repeat").stderr
    )


def test_the_organisation_s_templates_travel_with_the_report(project, tmp_path):
    (house := tmp_path / "house").mkdir()
    (house / "sections").mkdir()
    (house / "sections" / "sign_off.html").write_text("<p>Our own block</p>")
    auditor.audit(project | {"report": {"templates": "house"}}).save("first", formats=())

    def drawn_again(folder, name):
        saved = auditor.Report.load(folder).save(name, formats=["html"])
        return (saved / "report.html").read_text("utf-8")

    (house / "sections" / "sign_off.html").write_text("<p>Our mended block</p>")
    assert "Our mended block" in drawn_again("first", "second")
    shutil.rmtree(house)
    assert "Our own block" in drawn_again("first", "third")


@pytest.mark.parametrize("key", ["templates", "logo"])
def test_templates_and_logo_are_checked_before_any_analysis(project, tmp_path, key):
    (tmp_path / "house").mkdir()
    (tmp_path / "house" / "page.html").write_text("{% if %}")
    stages = []
    with pytest.raises(auditor.InputError, match=f"report.{key}"):
        auditor.audit(project | {"report": {key: "house"}}, on_stage=stages.append)
    assert stages == []


def test_a_drawing_that_crashes_loses_no_result(project, tmp_path, monkeypatch):
    report = auditor.audit("audit.yaml")
    with monkeypatch.context() as patch:
        patch.setattr(render, "documents", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError, match="auditor render out --out out --overwrite"):
            report.save("out")
    assert stored(tmp_path / "out") == report.contents and command("verify", "out").exit_code == 0


def test_a_drawing_process_that_dies_leaves_the_old_report_and_can_be_finished(
    project, tmp_path, monkeypatch
):
    auditor.audit(project | {"title": "Old"}).save("out", formats=())
    others, audit = set(multiprocessing.active_children()), auditor.audit

    def audit_and_lose_the_worker(*arguments, **options):
        [worker] = set(multiprocessing.active_children()) - others
        worker.kill()
        return audit(*arguments, **options)

    monkeypatch.setattr(auditor.api, "audit", audit_and_lose_the_worker)
    result = command("run", "audit.yaml", "--out", "out", "--overwrite", "--format", "html")
    assert result.exit_code == 2 and auditor.Report.load("out").data.title == "Old"
    assert command("verify", "out").exit_code == 0
    advised = shlex.split(re.search("auditor (render .*)", result.stderr)[1])
    assert command(*advised, "--format", "html").exit_code == 0
    assert stored(tmp_path / "out")["title"] != "Old" and (tmp_path / "out/report.html").exists()
