"""Adjusted gaps and overrides, as an examiner reads them."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from sklearn.linear_model import LogisticRegression

import auditor
from tests.helpers.lending import CONTROLS, DECIDED, LABELS, PRICED, PROBABILITIES, applications

from .page import Page
from .wording import says


@pytest.fixture
def page(tmp_path):
    def read(table, data, protected=LABELS, model=None):
        report = auditor.audit({"data": data, "protected": protected}, data=table, model=model)
        return Page(report.save(tmp_path / "out", formats=["html"]))

    return read


def test_odds_raw_and_adjusted_and_whose_rows_lack_a_control(page):
    t = applications(0, 3000, odds=2).eval("refused = 1 - approved")
    t.loc[t[t.race == "B"].index[:12], "ltv"] = np.nan
    raw, held = (
        np.exp(smf.logit(f"refused ~ race{terms}", t).fit(disp=0).params["race[T.B]"])
        for terms in ("", " + credit + ltv + product")
    )
    shown = page(t, DECIDED | CONTROLS)
    row = shown["adjusted"].table("Raw odds ratio")["B"]
    assert (row["Raw odds ratio"].value, row["With controls"].value) == approx(
        (raw, held), abs=0.005
    )
    assert (
        "12 rows lack a control" in shown["adjusted"].text and "12 of B" in shown["adjusted"].text
    )
    assert says(shown.conclusion, "B", "less often") and "odds" not in shown.conclusion
    assert says(shown.key_findings[0].body, "odds", round(raw, 2), round(held, 2))


def test_a_price_leads_with_the_gap_that_the_controls_leave(page):
    t = applications(1, 6000, shift=1.2)
    t.loc[(t.race == "A") & (t.index % 4 == 0), "race"] = "C"
    t["apr"] += 0.15 * (t.race == "C")
    gap = smf.ols("apr ~ race + credit + ltv + product", t).fit().params["race[T.C]"]
    shown = page(t, PRICED | CONTROLS)
    assert shown.conclusion.index("C (race)") < shown.conclusion.index("B (race)")
    assert f"{100 * gap:.1f} basis points higher" in shown.conclusion
    assert "C (race)" in shown.box[0] and "B (race)" not in " ".join(shown.box)
    assert shown["summary"].text.count("For B (race)") == 1
    assert "credit accounts for most of the raw gap for B" in shown.conclusion
    assert f"concerns about {(t.race == 'C').sum():,} people" in shown.box[0]
    assert "C (race)" in shown.key_findings[0].headline


@pytest.mark.parametrize("has_model", [True, False])
def test_vetoes_are_not_blamed_on_a_feature(page, has_model):
    t = applications(2, 3000, shift=0.2)
    passes = t.credit >= -0.5
    t["approved"] = (passes & ~((t.race == "B") & (t.index % 5 < 2))) * 1
    model = LogisticRegression(C=1e4).fit(t[["credit"]], passes * 1) if has_model else None
    score = (
        {} if has_model else {"score": {"column": "credit", "better": "higher", "threshold": -0.5}}
    )
    shown = page(t, DECIDED | score, model=model)
    assert says(shown.conclusion, "does not come from", "overrides", "anyway", "who departs")
    assert "credit" not in shown.conclusion and "Another way" not in shown.key_findings[0].body
    vetoed = 100 * (1 - t[passes & (t.race == "B")].approved.mean())
    _, why, _ = shown.box
    assert says(why, "why", "B", round(vetoed), "anyway")
    assert shown["summary"].text.count("anyway") == 1
    assert shown["overrides"].table("Group")["B"]["Passed, yet refused"].value == approx(
        vetoed, abs=0.5
    )


def test_what_group_probabilities_assume_is_said(page):
    score = {"score": {"column": "credit", "better": "higher", "threshold": -1}}
    shown = page(applications(3, 3000, odds=2), DECIDED | CONTROLS | score, PROBABILITIES)
    assert all("calibrated" in shown[name].text for name in ("outcomes", "adjusted", "overrides"))


def test_a_control_that_is_blank_for_the_refused_explains_nothing(page):
    t = applications(4, 3000, odds=4, shift=0)
    t["ltv"] = t.ltv.mask((t.race == "B") & (t.approved == 0) & (t.index % 3 > 0))
    conclusion = page(t, DECIDED | CONTROLS).conclusion
    assert "rows that lack a control" in conclusion and "account" not in conclusion
