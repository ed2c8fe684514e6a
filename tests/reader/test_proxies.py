"""Features that give a group away. A normal shifted by d does so with an AUC of Φ(d / √2)."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

from . import cases
from .wording import says

AUC = approx(norm.cdf(1.5 / np.sqrt(2)), abs=0.015)
CHANCE = approx(0.5, abs=0.05)


@pytest.fixture(scope="module", params=[1.5, -1.5])
def page(request, read):
    return read(cases.proxy(request.param))


def test_the_sentence_names_the_feature_and_the_group(page):
    finding = page.key_finding("commute", "South")
    assert finding.status == "review"
    assert says(finding.body, "North", "AUC", AUC)
    assert not says(finding.body, "tenure")
    assert says(page["proxies"].paragraph("without"), "commute", "South", "North", CHANCE)


def test_the_chart_and_its_table(page):
    chart = page["proxies"].chart("AUC")
    panel = chart.panel()
    assert says(chart.title, "commute", "South")
    for name, auc in (("commute", AUC), ("together", AUC), ("tenure", CHANCE)):
        row = panel.row(name)
        low, high = row.whisker()
        assert row.mark(chart.legend["South"]) == auc
        assert row.printed.value == auc
        assert low < row.mark() < high
    assert panel.threshold() == approx(0.7, abs=0.002)
    table = page["proxies"].table("Leans on it")
    assert [table[name]["Status"].status for name in ("commute", "tenure")] == ["review", "within"]


@pytest.mark.parametrize(
    ("used", "status", "leans"), [("commute", "flagged", "yes"), ("tenure", "review", "no")]
)
def test_a_proxy_is_flagged_only_if_the_model_leans_on_it(read, used, status, leans):
    data = cases.two_regions(commute=1.5, tenure=0)
    case = cases.scored(data, lambda rows: rows[used], ["commute", "tenure"], threshold=-9)
    page = read(case, report={"sections": ["proxies"]}, thresholds={"score_gap": 2})
    finding = page.key_finding("commute", "stands in", "South")
    assert finding.status == status
    assert says(finding.body, "not", "lean") == (leans == "no")
    assert says(page["proxies"].table("Leans on it")["commute"]["Leans on it"], leans)


def test_two_features_that_only_tell_together(read):
    """Their signs agree in the North and differ in the South."""
    case = cases.proxy(0)
    data = case.data
    side = np.sign(data["commute"]) * np.where(data["region"] == "North", 1, -1)
    page = read(replace(case, data=data.assign(tenure=data["tenure"].abs() * side)))
    certain = approx(1, abs=0.03)
    assert says(page.key_finding("South").body, "North", certain)
    panel = page["proxies"].chart("AUC").panel()
    assert panel.row("commute × tenure").mark() == certain
    assert panel.row("^tenure$").mark() == CHANCE


@pytest.mark.parametrize("holder", ["South", "North"])
def test_a_rare_value_that_only_one_group_holds(read, holder):
    case = cases.proxy(0)
    data = case.data.assign(school=["Central", "Park"] * cases.PEOPLE)
    data.loc[data.index[data["region"] == holder][:60], "school"] = "Abbey"
    keys = {"decision": cases.APPROVED, "features": ["school", "tenure"]}
    page = read(replace(case, data=data), data=keys)
    assert says(page.key_finding("rare", "school", holder).body, 6, holder, 0)
    row = page["proxies"].table("Of the group")[holder]
    assert (row["Feature"], row["Values"]) == ("school", "Abbey")
    assert (row["Of the group"].value, row["Of others"].value) == (6, 0)
