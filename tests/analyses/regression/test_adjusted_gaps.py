"""Adjusted gaps against statsmodels, published figures and planted gaps."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from statsmodels.genmod.families import Binomial

from auditor.analyses.regression import logistic, rows
from auditor.errors import InputError
from auditor.schema.base import plain
from tests.helpers.lending import (
    CONTROLS,
    DECIDED,
    PRICED,
    PROBABILITIES,
    adjusted,
    applications,
    of,
)

TERMS, B = "race + credit + ltv + product", "race[T.B]"


def gap(table, data=DECIDED | CONTROLS, **settings):
    return of(adjusted(table, data, **settings).part.adjusted)


def test_boston_mortgages(public_data):
    table = pd.read_csv(public_data / "loanapp.csv")
    data = {"decision": {"column": "approve", "favourable": 1}, "controls": list(table)[2:]}
    part = adjusted(table, data, {"race": None}).part
    black, hispanic = of(part.adjusted, "Black"), of(part.adjusted, "Hispanic")
    assert (black.value, hispanic.value) == approx((2.6068, 2.4540), abs=5e-5)
    assert black.raw == approx((64 / 133) / (154 / 1527))
    assert (black.rows, black.status, hispanic.status) == (1971, "flagged", "flagged")
    lacking = table[table.isna().any(axis=1)].race.value_counts()
    assert (
        part.adjusted_models[0].lacking
        == lacking.reindex(table.race.unique(), fill_value=0).to_dict()
    )


@pytest.mark.parametrize("design", ["plain", "weight", "id"])
def test_a_price_gap_is_least_squares(design, monkeypatch):
    monkeypatch.setattr(rows, "ROWS_A_BLOCK", 500)
    rng = np.random.default_rng(0)
    t = (
        applications(0, 1000, markup=0.1)
        .assign(id=np.arange(1000))
        .sample(2000, replace=True, random_state=0)
    )
    t = t.assign(apr=t.apr + rng.normal(0, 0.1, 2000), weight=rng.gamma(2, size=2000))
    options = (
        {"cov_type": "cluster", "cov_kwds": {"groups": t.id}}
        if design == "id"
        else {"cov_type": "HC1"}
    )
    theirs = smf.wls(f"apr ~ {TERMS}", t, weights=t.weight if design == "weight" else 1).fit(
        **options
    )
    data = PRICED | CONTROLS | {"id": "none"} | ({} if design == "plain" else {design: design})
    result = adjusted(t, data)
    assert of(result.part.adjusted).value == approx(theirs.params[B], rel=1e-8)
    assert of(result.findings).standard_error == approx(100 * theirs.bse[B], rel=1e-6)


def test_odds_and_points_are_those_of_statsmodels_beyond_the_rows_that_it_starts_on(monkeypatch):
    monkeypatch.setattr(rows, "ROWS_A_BLOCK", 700)
    monkeypatch.setattr(logistic, "ROWS_TO_START", 200)
    t = applications(1, 3000, odds=2).eval("refused = 1 - approved")
    theirs = smf.glm(f"refused ~ {TERMS}", t, family=Binomial()).fit(cov_type="HC0")
    result, own = adjusted(t), t[t.race == "B"]
    found = of(result.part.adjusted)
    assert np.log(found.value) == approx(theirs.params[B], abs=1e-5)
    error = theirs.bse[B] * (3000 / 2995) ** 0.5
    assert of(result.findings).standard_error / found.value == approx(error, rel=1e-3)
    effect = theirs.predict(own) - theirs.predict(own.assign(race="A"))
    assert found.points == approx(effect.mean(), abs=1e-5)


@pytest.mark.parametrize("role", [DECIDED, PRICED])
def test_a_count_table_equals_its_expanded_rows(role):
    t = applications(2, 3000, odds=2, markup=0.2, shape="square").round(
        {"credit": 0, "ltv": 0, "apr": 0}
    )
    t = t[["race", "credit", "ltv", "product", "approved", "apr"]]
    counts = t.value_counts().rename("n").reset_index()
    expanded, counted = (
        adjusted(t, role | CONTROLS),
        adjusted(counts, role | CONTROLS | {"count": "n"}),
    )
    for name in ("adjusted", "adjusted_steps"):
        one, other = (pd.DataFrame(plain(getattr(each.part, name))) for each in (expanded, counted))
        pd.testing.assert_frame_equal(one, other, rtol=1e-4)


def test_steps_are_refits_and_parts_are_gelbachs_in_any_order():
    t = applications(3, 2000, markup=0.1)
    steps = adjusted(t, PRICED | CONTROLS).part.adjusted_steps
    names, full = [step.controls[0] for step in steps], smf.ols(f"apr ~ {TERMS}", t).fit()
    for count, step in enumerate(steps, 1):
        assert step.gap == approx(
            smf.ols(f"apr ~ race + {'+'.join(names[:count])}", t).fit().params[B]
        )
    credit = t.groupby("race").credit.mean().diff()["B"] * full.params["credit"]
    assert (names[0], steps[0].part) == ("credit", approx(credit))
    turned = adjusted(t, PRICED | {"controls": CONTROLS["controls"][::-1]}).part.adjusted_steps
    assert [step.part for step in turned] == approx([step.part for step in steps])


def test_rows_that_lack_a_control_are_a_step_unless_they_are_a_handful():
    t = applications(4, 3000, odds=2)
    for blanks, has_step in ((200, True), (6, False)):
        part = adjusted(t.assign(ltv=t.ltv.mask(t.index < blanks))).part
        found, steps = of(part.adjusted), part.adjusted_steps
        assert (steps[0].controls == []) == has_step
        assert sum(step.part for step in steps) == approx(found.raw_points - found.points)
        assert found.raw_points == approx(-t.groupby("race").approved.mean().diff()["B"])


def test_no_pass_where_the_gap_lies_in_rows_that_lack_a_control():
    t = applications(5, 20_000)
    lacks = (t.race == "B") & (t.index % 10 == 0)
    found = gap(t.assign(ltv=t.ltv.mask(lacks), apr=t.apr + 2 * lacks), PRICED | CONTROLS)
    assert (found.status, found.reason) == ("inconclusive", "controls_lacking")


@pytest.mark.parametrize("role", [DECIDED, PRICED])
def test_a_gap_that_comes_from_a_curve_is_rarely_raised(role):
    found = [
        gap(applications(seed, 3000, shape="square", shift=1.5), role | CONTROLS)
        for seed in range(8)
    ]
    assert sum(each.status in ("flagged", "review") for each in found) <= 1
    assert np.mean([each.straight - each.curved for each in found]) > 0.05


def test_a_gap_that_a_straight_line_hides_is_found():
    t = applications(6, shift=1.5)
    t["apr"] += 0.1 * (t.race == "B") - 0.15 * t.credit**2
    found = gap(t, PRICED | CONTROLS)
    assert found.straight < 0 and (found.form, found.status) == ("curved", "flagged")
    assert found.value == approx(0.1, abs=0.025)


def test_a_code_for_unknown_does_not_make_a_gap():
    t = applications(7)
    t.loc[t.index % 30 == 0, "credit"] = 99_999_999
    found = gap(t, PRICED | CONTROLS)
    assert found.straight > 0.2 and abs(found.value) < 0.03


def test_a_planted_odds_ratio_is_found():
    assert {gap(applications(seed, odds=1.6)).status for seed in range(3)} == {"flagged"}


@pytest.mark.parametrize("protected", [{"race": {"reference": "A"}}, PROBABILITIES])
def test_planted_basis_points_are_not_shrunk(protected):
    # With so strong a control, the regression on probabilities alone gives 0.083.
    t = applications(8, 60_000, markup=0.1, shift=1.5)
    t["apr"] = (
        6
        - 0.4 * t.credit
        + 0.1 * (t.race == "B")
        + np.random.default_rng(8).normal(0, 0.05, len(t))
    )
    found = gap(t, PRICED | {"controls": ["credit"]}, protected=protected)
    assert found.value == approx(0.1, abs=0.004)


def test_a_tolerance_in_the_prices_own_units_and_a_pay():
    t = applications(9, markup=0.1)
    lenient = {"score": PRICED["score"] | {"tolerance": 0.25}}
    assert [gap(t, role | CONTROLS).status for role in (PRICED, lenient)] == ["flagged", "within"]
    pay = {"score": {"column": "apr", "better": "higher"}}
    assert gap(t, pay | CONTROLS).status == "within"
    found = gap(t.assign(apr=-t.apr), pay | CONTROLS)
    assert found.status == "flagged" and found.interval[0] < found.value < found.interval[1] < 0


@pytest.mark.parametrize(
    "change, status, reason",
    [
        (
            lambda t, b: {"product": np.where(b, "fha", "other")},
            "not_assessed",
            "controls_reveal_group",
        ),
        (lambda t, b: {"ltv": t.ltv + 5 * b}, "not_assessed", "poor_overlap"),
        (lambda t, b: {"ltv": t.credit + 0.1 * t.ltv + 0.5 * b}, "not_assessed", "poor_overlap"),
        (lambda t, b: {"approved": (t.credit > -1) * 1}, "not_assessed", "controls_decide"),
        (lambda t, b: {"approved": t.approved | b}, "not_assessed", "separation"),
        (lambda t, b: {"approved": t.approved & ~b}, "flagged", "separation"),
        (lambda t, b: {"approved": (t.credit > -1 + 0.5 * b) * 1}, "flagged", "separation"),
    ],
)
def test_what_cannot_be_estimated_has_a_status_and_no_number(change, status, reason):
    t = applications(10, 2000)
    found = gap(t.assign(**change(t, t.race == "B")))
    assert (found.status, found.reason, found.value) == (status, reason, None)


def test_redundant_controls_and_a_level_that_settles_decisions_change_nothing():
    t = applications(11, 3000, odds=2)
    extra = t.head(60).assign(product="bankrupt", approved=0)
    more = pd.concat([t, extra]).assign(twice=lambda t: 2 * t.ltv, same=1)
    result = adjusted(
        more, DECIDED | {"controls": [*CONTROLS["controls"], "twice", "same", "race"]}
    )
    model = result.part.adjusted_models[0]
    assert (model.redundant, model.itself) == (["twice", "same"], ["race"])
    assert of(result.part.adjusted).straight == approx(gap(t).straight, rel=1e-4)


def test_a_control_that_is_a_proxy_is_named_and_earns_no_pass():
    t, rng = applications(12, 20_000), np.random.default_rng(12)
    t["area"] = np.where((t.race == "B") ^ (rng.random(len(t)) < 0.07), "east", "west")
    t["apr"] += 0.3 * (t.area == "east")
    t["branch"] = rng.integers(0, 60, len(t)).astype(str)
    data = {"controls": [*CONTROLS["controls"], "area", "branch"], "categorical": ["branch"]}
    part = adjusted(t, PRICED | data).part
    assert {p.control: p.auc for p in part.control_proxies} == {"area": approx(0.93, abs=0.01)}
    assert of(part.adjusted).reason == "control_is_proxy"


def test_a_small_group_has_no_figures():
    t = applications(13, 1000)
    t.loc[:9, "race"] = "C"
    found = of(adjusted(t).part.adjusted, "C")
    assert (found.reason, found.raw, found.value) == ("too_few_to_regress", None, None)


@pytest.mark.parametrize(
    "controls, message",
    [
        (["approved"], "whose gap"),
        (["ltv", "LTV"], "twice"),
        (["fico"], "no column"),
        (["note"], "levels"),
    ],
)
def test_controls_that_make_no_sense_are_refused(controls, message):
    t = applications(14, 1000).assign(note=lambda t: "n" + t.index.astype(str))
    with pytest.raises(InputError, match=message):
        adjusted(t, DECIDED | {"controls": controls})


def test_without_controls_no_regression_library_is_loaded():
    code = (
        "import sys; from tests.helpers.lending import *; adjusted(applications(0, 100), DECIDED); "
        "sys.exit('statsmodels.genmod' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_planted_odds_ratio_is_neither_shrunk_nor_stretched_by_probabilities():
    t = applications(15, 150_000, odds=3, shift=1.3)
    assert gap(t, protected=PROBABILITIES).value == approx(3, rel=0.06)
