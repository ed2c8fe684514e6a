"""From group probabilities, each measure comes to what the hidden labels give."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

from tests.helpers.lending import DECIDED, PRICED, applications, inferred, of


@pytest.fixture(scope="module")
def table():
    t, rng = applications(0, 60_000, odds=2, markup=0.2), np.random.default_rng(1)
    t["score"] = expit(1 + t.credit)
    t["repaid"] = (rng.random(len(t)) < t.score + 0.3 * (1 - t.score) * (t.race == "B")) * 1
    t["site"] = rng.choice(["north", "south"], len(t), p=[0.8, 0.2])
    t["offered"] = (
        np.where(
            (t.site == "south") & (t.race == "B"),
            rng.random(len(t)) < 0.3,
            rng.random(len(t)) < 0.6,
        )
        * 1
    )
    return t


def test_prices(table):
    result, means = inferred(table, PRICED), table.groupby("race").apr.mean()
    row = of(result.part.groups)
    assert row.mean_score == approx(means["B"], abs=0.015)
    spread = (table.apr - table.race.map(means)).std()
    assert row.smd == approx((means["A"] - means["B"]) / spread, abs=0.04)
    assert row.scoring_rate == approx(
        (table.apr < table.apr.median())[table.race == "B"].mean(), abs=0.015
    )
    assert {of(result.findings, check=c).status for c in ("score_gap", "impact_ratio")} == {
        "flagged"
    }


def test_error_rates_and_calibration(table):
    data = {
        "outcome": {"column": "repaid", "favourable": 1},
        "score": {"column": "score", "better": "higher"},
    }
    result, own = inferred(table, DECIDED | data), table[table.race == "B"]
    row, rates = of(result.part.groups), own.groupby("repaid").approved.mean()
    assert (row.fpr, row.tpr) == approx(tuple(rates), abs=0.025)
    assert row.calibration == approx((own.repaid - own.score).mean(), abs=0.015)
    assert of(result.findings, check="calibration").status == "review"


def test_harm_in_a_segment_takes_back_the_pooled_pass(table):
    result = inferred(
        table, {"decision": {"column": "offered", "favourable": 1}, "strata": ["site"]}
    )
    assert of(result.part.segments, segment="south").impact_ratio == approx(0.5, abs=0.05)
    assert of(result.findings, check="segment_impact", segment="north").status == "within"
    assert of(result.findings, check="impact_ratio").reason == "harm_in_segment"


def test_a_stage_that_one_group_reaches_less_often(table):
    stages = [{"column": name, "favourable": 1} for name in ("approved", "offered")]
    rates = table[table.approved == 1].groupby("race").offered.mean()
    row = of(inferred(table, {"stages": stages}).part.segments, segment="offered")
    assert row.impact_ratio == approx(rates["B"] / rates["A"], abs=0.03)


def test_a_product_that_one_group_favours_does_not_pass_on_a_shrunken_gap():
    rng, rows = np.random.default_rng(0), 60_000
    chance = rng.beta(0.6, 1.2, rows)
    is_b = rng.random(rows) < chance
    line = np.where(rng.random(rows) < np.where(is_b, 0.85, 0.1), "fha", "conventional")
    approved = rng.random(rows) < np.where(is_b & (line == "conventional"), 0.7 * 0.72, 0.7)
    table = pd.DataFrame({"p_a": 1 - chance, "p_b": chance, "line": line, "approved": approved * 1})
    findings = inferred(table, DECIDED | {"strata": ["line"]}).findings
    harmed, spared = (of(findings, segment=name) for name in ("conventional", "fha"))
    assert harmed.value > 0.8 and harmed.is_raised and spared.status == "within"
    assert harmed.reason == "chosen_by_group" or harmed.status == "review"
