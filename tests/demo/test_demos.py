"""Each demonstration's planted faults, as its config lists them, and its decoy."""

import pytest

import auditor
from auditor.cli.demo import Demonstration
from auditor.demo import CONFIG_OF, write_inputs
from tests.helpers.audits import finding, findings


def audited(name, folder):
    return auditor.audit(write_inputs(folder / "inputs", name)).contents


def flagged(report, check):
    return {(f["group"], f["segment"]) for f in findings(report, check, status="flagged")}


def test_the_command_offers_every_demonstration():
    assert set(Demonstration) == set(CONFIG_OF)


def test_the_mortgage_review(tmp_path):
    report = audited("lending", tmp_path)
    assert ("Black", None) in flagged(report, "override") & flagged(report, "adjusted_gap")
    assert ("62 and over", "Broker") in flagged(report, "segment_impact")
    assert ("Hispanic", None) in flagged(report, "denial_ratio")
    for check in ("adjusted_gap", "override"):
        assert not {"Hispanic", "Asian", "Female"} & {group for group, _ in flagged(report, check)}


def test_the_pricing_review(tmp_path):
    report = audited("pricing", tmp_path)
    assert flagged(report, "adjusted_gap") == {("Hispanic", None), ("Female", None)}
    gaps = {each["group"]: each for each in report["adjusted"]}
    for group, planted in {"Hispanic": 0.25, "Female": 0.1, "Black": 0}.items():
        assert gaps[group]["value"] == pytest.approx(planted, abs=0.03)
    assert gaps["Black"]["raw"] == pytest.approx(35 / 70, abs=0.07)


def test_the_hiring_funnel(tmp_path):
    report = audited("hiring", tmp_path)
    segments = flagged(report, "segment_impact")
    assert {("Female", "Engineering"), ("Black or African American", "interview")} <= segments
    assert not {("Female", "Sales"), ("Black or African American", "screen")} & segments
    assert finding(report, "impact_ratio", group="Female", measure=None)["value"] > 0.8
