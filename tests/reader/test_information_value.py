"""Information Value and weights of evidence, from counts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from . import cases
from .page import hue
from .wording import says

GRADES = {"gold": (1000, 0.9), "silver": (600, 0.6), "bronze": (400, 0.2)}


def textbook(grades):
    """Each grade's weight of evidence, and the Information Value."""
    people, rate = np.transpose(list(grades.values()))
    good, bad = (counts / counts.sum() for counts in (people * rate, people * (1 - rate)))
    woe = np.log(good / bad)
    return dict(zip(grades, woe, strict=True)), (good - bad) @ woe


WOE, IV = textbook(GRADES)


@pytest.fixture(scope="module", params=["yes", "no"])
def leak(request, read):
    """Calling the other outcome favourable turns every weight round and leaves the IV."""
    case = cases.grades(**GRADES)
    keys = case.config["data"] | {"outcome": {"column": "repaid", "favourable": request.param}}
    return read(case, data=keys), 1 if request.param == "yes" else -1


def test_a_feature_that_predicts_too_well_is_named(leak):
    page, _ = leak
    finding = page.key_finding("grade", "outcome", "suspicious(ly)?")
    assert says(finding.body, IV, 0.5)
    assert not says(finding.body, "branch")
    table = page["evidence"].table("IV")
    assert (table["grade"]["IV"].value, table["branch"]["IV"].value) == (IV, 0)


def test_the_ranking_draws_each_value(leak):
    chart = leak[0]["iv"].chart("information value")
    panel = chart.panel()
    assert says(chart.title, "grade", "suspicious(ly)?")
    assert panel.row_names == ["grade", "branch"]
    grade = panel.row("grade")
    assert grade.bar.ends == approx([0, IV], abs=0.005)
    assert hue(grade.bar.colour) == "red"
    assert says(grade.printed, IV, "suspicious")
    assert grade.whisker()[0] < IV < grade.whisker()[1]
    assert says(panel.row("branch").printed, 0, "chance")
    assert panel.threshold() == approx(0.5, abs=0.005)


def test_weights_of_evidence_point_towards_the_favourable(leak):
    page, sign = leak
    chart = page["iv"].chart("grade", "weight of evidence")
    assert says(chart.title, "gold" if sign > 0 else "bronze", "best")
    for grade, (people, _) in GRADES.items():
        row = chart.panel().row(grade)
        assert row.bar.ends == approx([0, sign * WOE[grade]], abs=0.005)
        assert hue(row.bar.colour) == ("blue" if sign * WOE[grade] > 0 else "red")
        assert row.printed.value == people


def test_a_feature_of_ordinary_strength_is_not_raised(read):
    grades = {"gold": (1000, 0.6), "bronze": (1000, 0.4)}
    page = read(cases.grades(**grades))
    row = page["iv"].chart("information value").panel().row("grade")
    assert says(row.printed, textbook(grades)[1], "medium")
    assert hue(row.bar.colour) == "blue"
    assert not page.raised("leakage")


def test_each_group_has_its_own_value(read):
    weaker = {"gold": (1000, 0.7), "silver": (600, 0.6), "bronze": (400, 0.4)}
    north, south = cases.grades(**GRADES), cases.grades(**weaker)
    data = pd.concat([north.data.assign(region="North"), south.data.assign(region="South")])
    row = read(replace(north, data=data), **cases.REGION)["iv"].table("Everyone")["grade"]
    pooled = {grade: (n, (rate + weaker[grade][1]) / 2) for grade, (n, rate) in GRADES.items()}
    assert (row["North"].value, row["South"].value) == (IV, textbook(weaker)[1])
    assert row["Everyone"].value == textbook(pooled)[1]


def test_a_feature_that_only_tells_the_groups_apart_keeps_no_value_within_them(read):
    """Repaying depends on the region alone, and grades are mostly gold in the North."""
    north = cases.grades(gold=(1800, 0.8), bronze=(200, 0.8))
    south = cases.grades(gold=(200, 0.3), bronze=(1800, 0.3))
    data = pd.concat([north.data.assign(region="North"), south.data.assign(region="South")])
    page = read(replace(north, data=data), **cases.REGION)
    row = page["iv"].table("Everyone")["grade"]
    assert row["Everyone"].value == textbook({"gold": (2000, 0.75), "bronze": (2000, 0.35)})[1]
    assert [row[head].value for head in ("North", "South", "Survives within groups")] == [0, 0, 0]
    assert page["proxies"].table("IV kept")["grade"]["IV kept"].value == 0
