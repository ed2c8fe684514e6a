"""Overrides: counts against the table's own, and verdicts on planted ones."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from auditor.pipeline import scan
from tests.helpers.lending import DECIDED, PRICED, PROBABILITIES, applications, of, overridden

SCORE = {"column": "credit", "better": "higher"}
CUT_OFF = DECIDED | {"score": SCORE | {"threshold": -0.5}}


def decided(veto=0.0, lift=0.0, rows=8000):
    """Staff refuse some of B who pass, and approve some of A who fail."""
    t = applications(0, rows)
    draws, is_b, passes = np.random.default_rng(1).random(rows), t.race == "B", t.credit >= -0.5
    approved = np.where(passes, ~(is_b & (draws < veto)), ~is_b & (draws < lift))
    return t.assign(approved=approved * 1, passes=passes)


def statuses(result):
    return {finding.measure: finding.status for finding in result.findings}


def test_each_side_is_counted_and_judged():
    t = decided(veto=0.2)
    result, own = overridden(t, CUT_OFF), t[t.passes & (t.race == "B")]
    row = of(result.part.overrides, measure="high_side")
    assert (row.overridden, row.rows) == ((own.approved == 0).sum(), len(own))
    assert statuses(result) == {"high_side": "flagged", "low_side": "within"}
    split, rates = of(result.part.override_splits), t.groupby("race")[["approved", "passes"]].mean()
    assert [split.recorded, split.in_model] == approx(list(-rates.diff().loc["B"]))
    assert statuses(overridden(decided(lift=0.2), CUT_OFF)) == {
        "high_side": "within",
        "low_side": "flagged",
    }


def test_staff_who_are_stricter_with_everyone_raise_nothing():
    t = applications(2, 20_000, shift=1.2)
    t["approved"] = (np.random.default_rng(2).random(len(t)) < expit(5 * t.credit)) * 1
    result = overridden(t, CUT_OFF)
    rates = [of(result.part.overrides, group, measure="high_side").rate for group in "AB"]
    assert rates[1] - rates[0] > 0.15 and set(statuses(result).values()) == {"within"}


def test_a_score_without_a_cut_off_and_a_price():
    assert statuses(overridden(decided(veto=0.3), DECIDED | {"score": SCORE})) == {
        "same_score": "flagged"
    }
    assert statuses(overridden(decided(), DECIDED | {"score": SCORE})) == {"same_score": "within"}
    assert not overridden(decided(veto=0.3), DECIDED | PRICED).findings


@pytest.mark.parametrize("sample", [200_000, 3000])
def test_a_model(sample, monkeypatch):
    monkeypatch.setattr(scan, "UNIFORM_PEOPLE", sample)
    t = decided(veto=0.3)
    model = LogisticRegression(C=100).fit(t[["credit"]], t.passes * 1)
    config = {"data": DECIDED, "protected": {"race": None}}
    part = overridden(t, **config, model=model).part
    assert of(part.overrides, measure="high_side").gap == approx(0.3, abs=0.04)
    assert part.overrides_are_sampled == (sample < len(t))


def test_from_probabilities():
    result = overridden(decided(veto=0.3, rows=40_000), CUT_OFF, PROBABILITIES)
    row = of(result.part.overrides, measure="high_side")
    assert (row.rate, row.gap, row.overridden) == (
        approx(0.3, abs=0.02),
        approx(0.3, abs=0.02),
        None,
    )


def test_no_subtraction_gives_the_results_of_a_handful():
    t = decided(veto=0.2, rows=2000)
    t = t.drop(t[~t.passes & (t.race == "B")].index[3:])
    part = overridden(t, CUT_OFF).part
    assert [(row.group, row.measure) for row in part.overrides if row.group == "B"] == [
        ("B", "high_side")
    ]
    assert all(
        row.overridden is None and round(row.rate * row.rows) % 5 == 0 for row in part.overrides
    )
    assert not part.override_splits
