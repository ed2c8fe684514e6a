"""A price beside a decision: no harm in it passes, and page one tells it as a matter of its own."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from sklearn.linear_model import LogisticRegression

import auditor
from auditor import InputError
from tests.helpers.lending import DECIDED, LABELS, PRICED, adjusted, applications, of

from .page import Page

PRICE = "adjusted_gap:race:b:basis_points"
SCORE = {"score": PRICED["score"] | {"tolerance": 0.05}}
LOANS = DECIDED | SCORE | {"controls": ["credit", "ltv"]}


def loans(seed=0, rows=6000, **planted):
    t = applications(seed, rows, shift=0, **planted)
    t["apr"] = t.apr.where(t.approved == 1)
    return t


def audited(folder, table, data=LOANS, **more):
    report = auditor.audit({"data": data, "protected": LABELS}, data=table, **more)
    findings = {finding["id"]: finding for finding in report.findings}
    return findings, Page(report.save(folder / "out", formats=["html"]))


def test_a_markup_in_one_small_product_is_flagged_and_the_pooled_price_does_not_pass(tmp_path):
    t = loans(rows=20_000)
    t["line"] = np.where(t.index % 50 == 0, "auto", "mortgage")
    t["apr"] += 0.5 * ((t.line == "auto") & (t.race == "B"))
    data = LOANS | {"strata": ["line"], "controls": ["credit", "ltv", "product"]}
    gap = smf.ols("apr ~ race + credit + ltv + product", t[t.line == "auto"]).fit().params
    findings, page = audited(tmp_path, t, data)
    assert findings[f"{PRICE}:auto"]["status"] == "flagged"
    assert findings[f"{PRICE}:auto"]["value"] == approx(100 * gap["race[T.B]"])
    assert (findings[PRICE]["status"], findings[PRICE]["reason"]) == (
        "inconclusive",
        "harm_in_segment",
    )
    told = f"{100 * gap['race[T.B]']:.1f} basis points higher"
    assert page.box[0].startswith("In auto") and told in page.box[0]
    assert told in page["adjusted"].text


def test_a_control_that_acts_otherwise_in_each_product_raises_no_segment():
    raised = 0
    for seed in range(40):
        t = applications(seed, 3000)
        t["line"] = t.index % 6
        t["apr"] -= 0.1 * t.line * t.credit
        data = SCORE | {"controls": ["credit", "ltv", "product"], "strata": ["line"]}
        raised += any(finding.segment for finding in adjusted(t, data).findings)
    assert raised <= 2


def test_prices_that_one_group_lacks_pass_nothing(tmp_path):
    t = loans(rows=20_000)
    whole, _ = audited(tmp_path / "whole", t, LOANS | {"controls": ["credit", "ltv", "product"]})
    t["apr"] = t.apr.mask((t.race == "B") & (t.index % 5 == 0))
    lacking, page = audited(tmp_path, t, LOANS | {"controls": ["credit", "ltv", "product"]})
    for name in (PRICE, "score_gap:race:b"):
        assert whole[name]["status"] == "within"
        assert lacking[name]["reason"] == "scores_lacking"
    assert "B and A differ much in how often the score or price is blank" in page["summary"].text


def test_refusals_and_a_markup_are_both_on_page_one(tmp_path):
    _, page = audited(tmp_path, loans(odds=4, markup=0.4))
    box = " ".join(page.box)
    assert "B (race) is approved less often" in box and "For B (race), apr is" in box


def test_a_wider_spread_of_prices_makes_no_gap_smaller():
    narrow = applications(0, 3000, markup=0.2, shift=0)
    wide = narrow.assign(apr=narrow.apr - 3 * narrow.credit)
    data = PRICED | {"controls": ["credit", "ltv", "product"]}
    before, after = (of(adjusted(t, data).findings) for t in (narrow, wide))
    assert after.value == approx(before.value) == approx(20, abs=3)


def test_a_gap_that_the_controls_hid_is_not_said_to_be_explained_by_them(tmp_path):
    t = applications(0, 3000, markup=0.2, shift=-1.5)
    _, page = audited(tmp_path, t, PRICED | {"controls": ["credit", "ltv", "product"]})
    assert "The raw figures hide the gap for B" in page.conclusion


def test_a_price_without_controls_is_said_not_to_be_examined(tmp_path):
    findings, _ = audited(tmp_path, loans(), DECIDED | PRICED)
    assert findings["adjusted_gap"]["reason"] == "no_controls"
    with pytest.raises(InputError, match=r"score\.tolerance.*controls"):
        audited(tmp_path, loans(), DECIDED | SCORE)


def test_a_price_is_not_taken_for_the_score_of_the_model_that_approves(tmp_path):
    t = loans(rows=1500)
    model = LogisticRegression().fit(t[["credit"]], t.approved)
    config = {"data": LOANS, "protected": LABELS, "model": {"favourable": 1}}
    report = auditor.audit(config, data=t, model=model)
    assert "score_mismatch" not in set(pd.DataFrame(report.findings).check)
    assert report.data.model_checks.scores == "not_recorded"
