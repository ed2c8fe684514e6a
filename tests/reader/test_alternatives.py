"""Less discriminatory alternatives.

Merit is even from 0 to 1 in both regions, and is the chance of repaying. The model passes 0.5 but
takes 0.2 off for a remote address, which the South has: 30% against 50%, and 73% are right.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import auditor

from . import cases
from .page import Page
from .wording import says

# Figures come from a held-out half of the rows.
BEFORE, AFTER = approx(0.6, abs=0.06), approx(1, abs=0.08)
BEST_AUC = approx(5 / 6, abs=0.02)


def repaid(chance):
    return np.where(np.random.default_rng(0).random(len(chance)) < chance, "yes", "no")


def lender():
    merit = np.tile((np.arange(3000) + 0.5) / 3000, 2)
    data = pd.DataFrame(
        {
            "region": np.repeat(["North", "South"], 3000),
            "remote": np.repeat([0, 1], 3000),
            "merit": merit,
            "repaid": repaid(merit),
        }
    )

    def model(rows):
        return rows["merit"] - 0.2 * rows["remote"]

    return cases.scored(data, model, ["merit", "remote"], threshold=0.5, outcome=cases.REPAID)


@pytest.fixture(scope="module")
def page(read):
    return read(lender(), report={"sections": ["alternatives"]})


def test_page_one_gives_the_change_with_its_gain_and_its_cost(page):
    body = page.key_finding("South", "North").body
    assert says(body, "another way", "without", "remote", "South", "North", "next", "remote")
    assert says(body, "remote", BEFORE, AFTER, "AUC", BEST_AUC)
    assert says(body, "quick search", "cut-offs", "dropping", "reference learner")


def test_the_table_sets_the_change_beside_today(page):
    table = page["alternatives"].table("Change")
    today, changed = table["As it is"], table["Retrained without remote"]
    assert (today["Ratio"].value, changed["Ratio"].value) == (BEFORE, AFTER)
    assert today["Accuracy"].value == approx(73, abs=2)
    assert changed["AUC"].value == BEST_AUC
    assert says(changed["Verdict"], "recommended")


def test_the_chart_rings_the_change_that_was_found(page):
    panel = page["alternatives"].chart("accuracy against").panel()
    [today], [ring] = panel.marks("■"), panel.marks("ring")
    assert (today.x[0], today.y[0]) == (BEFORE, approx(73, abs=2))
    assert ring.x[0] == AFTER
    # With t selected in the North, t - 0.2 are in the South, and t stays within 5 points of 0.5.
    ratios = [mark.x[0] for mark in panel.marks("▲")]
    assert 0.5 < min(ratios) <= max(ratios) < 0.7
    assert panel.threshold() == approx(0.8, abs=0.003)


def test_where_the_feature_is_needed_the_price_and_the_real_reason_are_given(read):
    case = lender()
    outcome = repaid(expit(20 * (case.model(case.data) - 0.5)))
    page = read(
        replace(case, data=case.data.assign(repaid=outcome)), report={"sections": ["alternatives"]}
    )
    body = page.key_finding("South", "North").body
    # Moving each region's cut-off by d costs ln(cosh(10 d)) / 10. Without the address d is 0.1,
    # and for a ratio of 0.8, with 35.6% and 44.4% selected, it is 0.056.
    assert says(body, "not recommended", "costs", approx(4.3, abs=1.5), "points of accuracy")
    assert says(body, 0.8, "would cost about", approx(1.5, abs=1), "penalty", "region")
    assert not says(body, "next", "retrain without")
    assert not page["alternatives"].chart("accuracy against").panel().marks("ring")


def test_without_outcomes_nothing_is_advised(read):
    data = lender().data.drop(columns="repaid")
    page = read(cases.scored(data, lender().model, ["merit", "remote"], threshold=0.5))
    body = page.key_finding("South", "North").body
    assert says(body, "another way", "outcomes", "none is recommended")
    assert not says(body, "low cost")
    assert not says(body, "next", "retrain without")


def test_two_changes_are_not_advised_together_and_a_saved_model_keeps_its_cut_off(tmp_path):
    rng, rows = np.random.default_rng(5), 16_000
    is_woman, age = rng.random(rows) < 0.5, rng.integers(21, 70, rows)
    x = pd.DataFrame({"skill": rng.normal(size=rows), "test": rng.normal(size=rows)})
    x["gap_years"] = rng.poisson(np.where(is_woman, 3, 0.5))
    x["recency"] = 45 - age + rng.integers(-1, 2, rows)
    good = (x @ [1.5, 1, -0.29, 0.036] > rng.logistic(size=rows)) * 1
    table = x.assign(sex=np.where(is_woman, "F", "M"), age=age, good=good)
    config = {
        "data": {"outcome": {"column": "good", "favourable": 1}},
        "protected": {"sex": {"reference": "M"}, "age": {"bins": [40]}},
        "model": {"threshold": 0.6, "training": str(tmp_path / "train.csv")},
    }
    table[:8000].to_csv(tmp_path / "train.csv", index=False)
    model, table = LogisticRegression(max_iter=999).fit(x[:8000], good[:8000]), table[8000:]
    search = auditor.audit(config, data=table, model=model, full_search=True)
    folder = search.save(tmp_path / "search", formats=["html"])
    advised = {tuple(each.features) for each in search.data.alternatives if each.recommended}
    assert advised == {("recency",), ("gap_years",)}
    assert "Choose one of these changes" in Page(folder).conclusion

    saved = next(a for a in search.data.alternatives if a.change == "penalty" and a.model)
    duel = auditor.audit(config, data=table, model=model, challenger=folder / saved.model)
    [ratio] = (
        each.challenger
        for each in duel.data.challenger
        if (each.measure, each.attribute, each.group)
        == ("impact_ratio", saved.attribute, saved.group)
    )
    assert ratio == approx(saved.audited_ratio)
