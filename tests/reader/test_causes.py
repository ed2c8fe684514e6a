"""SHAP by group, the gap by feature, direct use of an attribute, and a model that is not the one.

For a linear model, a feature's SHAP value is its weight times its distance from its mean.
"""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from statsmodels.stats.proportion import proportion_confint

from . import cases
from .page import hue
from .wording import HIGHER, LOWER, says

PARTS = {"income": 2 * -0.9, "debt": -1 * -0.5, "tenure": 0}
"""Of South's gap in score: it earns less, which harms it, and owes less, which helps."""
GAP = sum(PARTS.values())
CASE = cases.linear(income=-0.9, debt=-0.5)
SPREAD = cases.linear_score(CASE.data).std()


@pytest.fixture(scope="module", params=["higher", "lower"])
def page(request, read):
    """The same model twice: as a score, and negated as a risk."""
    sign = 1 if request.param == "higher" else -1
    case = replace(CASE, model=lambda rows: sign * cases.linear_score(rows))
    return read(case, model={"better": request.param})


def test_page_one_names_the_feature_behind_the_gap(page):
    finding = page.key_finding("South", LOWER, "North")
    assert says(finding.body, "why", "income", "all", -GAP)
    assert says(finding.body, "income", "AUC", approx(norm.cdf(0.9 / np.sqrt(2)), abs=0.02))


def test_the_gap_is_drawn_as_steps_that_add_up(page):
    chart = page["causes"].chart("South", "North")
    assert says(chart.title, "income")
    income, debt, whole = (chart.panel().row(name) for name in ("income", "debt", "whole gap"))
    assert income.bar.ends == approx([0, PARTS["income"]], abs=0.02)
    assert debt.bar.ends == approx([PARTS["income"], GAP], abs=0.02)
    assert whole.bar.ends == approx([0, GAP], abs=0.02)
    assert [row.printed.value for row in (income, debt, whole)] == [-1.8, 0.5, GAP]
    assert np.mean(debt.whisker()) == approx(GAP, abs=0.02)


def test_what_harms_is_red_and_what_helps_is_blue(page):
    panel = page["causes"].chart("South", "North").panel()
    assert [hue(panel.row(name).bar.colour) for name in ("income", "debt")] == ["red", "blue"]


def test_each_groups_mean_push_is_drawn_in_its_colour(page):
    chart = page["shap"].chart("signed mean")
    assert says(chart.title, "income", "South", LOWER, "North")
    for group, side in (("South", 0.5), ("North", -0.5)):
        own = CASE.data[CASE.data["region"] == group]
        for feature, part in PARTS.items():
            signed, size = (chart.panel(t).row(feature) for t in ("signed mean", "mean size"))
            pushes = cases.WEIGHTS[feature] * (own[feature] - CASE.data[feature].mean())
            assert signed.mark(chart.legend[group]) == approx(side * part, abs=0.1)
            assert size.mark(chart.legend[group]) == approx(pushes.abs().mean(), rel=0.1)


def test_each_groups_pushes_lead_from_the_baseline_to_its_mean(page):
    chart = page["shap"].chart("baseline")
    assert says(chart.title, "South", LOWER)
    for group, side in (("South", 0.5), ("North", -0.5)):
        panel = chart.panel(group)
        assert panel.row("income").bar.length == approx(side * PARTS["income"], abs=0.1)
        assert panel.row("baseline").bar.ends == approx(
            [10 + GAP / 2, 10 + GAP / 2 + side * GAP], abs=0.1
        )


def test_the_beeswarm_colours_high_values_red(page):
    chart = page["shap"].chart("dot")
    assert says(chart.title, "income")
    assert says(chart.caption, "blue", "low", "red", "high")
    for feature, weight in cases.WEIGHTS.items():
        dots = chart.panel().row(feature).marks
        red, blue = ([d.start for d in dots if hue(d.colour) == h] for h in ("red", "blue"))
        assert np.mean(red) * weight > 0 > np.mean(blue) * weight
        spread = abs(weight) * CASE.data[feature].std()
        assert np.std([dot.start for dot in dots]) == approx(spread, rel=0.15)


def test_the_evidence_table_has_each_features_own_numbers(page):
    table = page["evidence"].table("Feature")
    assert [row["Feature"] for row in table.rows] == list(PARTS)
    for feature, part in PARTS.items():
        row, values = table[feature], CASE.data[feature]
        size = abs(cases.WEIGHTS[feature]) * (values - values.mean()).abs().mean()
        auc = norm.cdf(abs(part / cases.WEIGHTS[feature]) / np.sqrt(2))
        assert row["Part of gap"].value == approx(part, abs=0.02)
        assert row["SHAP gap, SD"].value == approx(part / SPREAD, abs=0.02)
        assert row["Mean SHAP size"].value == approx(size, rel=0.1)
        assert max(row["Proxy AUC"].value.number, 0.5) == approx(auc, abs=0.04)


@pytest.mark.parametrize(("shift", "way", "not_way"), [(0.4, LOWER, HIGHER), (-0.4, HIGHER, LOWER)])
def test_a_push_is_told_with_its_direction(read, shift, way, not_way):
    """More debt pushes down. The gap in score is too small to be raised by itself."""
    case = cases.linear(debt=shift, threshold=5)
    page = read(case, report={"sections": []})
    push = approx(-shift / cases.linear_score(case.data).std(), abs=0.015)
    finding = page.key_finding("debt", "South", way, "North")
    assert not says(finding.headline, not_way)
    assert says(finding.body, push)
    [row] = page.raised("SHAP gap")
    assert row["Value"].value == push


@pytest.mark.parametrize(
    ("penalty", "behind", "rates"), [(0.2, "South", (10, 30)), (-0.2, "North", (30, 50))]
)
def test_direct_use_of_the_attribute(read, penalty, behind, rates):
    page = read(cases.direct_use(penalty), protected=["region"])
    finding = page.key_finding(behind, LOWER)
    assert says(finding.body, *rates, "region", 20, "uses", "region", "directly", 20, 100)
    table = page["shap"].table("Decisions that change")
    for name in ("Everyone", "North", "South"):
        assert table[name]["Decisions that change"].value == 20
        assert table[name]["Scores that change"].value == 100
    assert table["South"]["Mean change in score"].value == penalty
    assert table["North"]["Mean change in score"].value == -penalty
    assert page["summary"].table("Attribute")["region"]["Direct use"].status == "flagged"
    step = page["causes"].chart(behind).panel().row("region")
    assert step.bar.ends == approx([0, -20], abs=1.5)


def test_direct_use_is_told_even_where_it_opens_no_gap(read):
    page = read(cases.direct_use(0.01), report={"sections": []})
    finding = page.key_finding("uses", "region")
    assert finding.status == "flagged"
    assert says(finding.body, "region", 1, "decisions", 100, "scores")


def test_an_input_that_the_model_ignores_is_not_direct_use(read):
    page = read(cases.direct_use(0), report={"sections": []})
    assert page["summary"].table("Attribute")["region"]["Direct use"].status == "within"
    assert not says(page["summary"].text, "directly")


def test_a_model_that_misses_the_recorded_scores_comes_first(read):
    page = read(cases.mismatch(0.3))
    finding = page.key_findings[0]
    wilson = proportion_confint(300, 1000, method="wilson")
    assert finding.status == "flagged"
    assert says(finding.headline, "not", "recorded scores")
    assert says(finding.body, 30, *(100 * end for end in wilson))
    assert says(page["methods"].text, 30, "recorded scores", "flagged")


def test_a_model_that_gives_the_recorded_scores_is_not_raised(read):
    page = read(cases.mismatch(0))
    assert says(page["methods"].text, "misses", 0, "recorded scores", "within")
    assert not page.raised("matches scores")
