"""Less discriminatory alternatives.

Merit is even from 0 to 1 in both regions, and those over 0.5 repay. The model passes 0.5 but takes
0.2 off for a remote address, which the South has: 30% against 50%, and a tenth of all are wrong.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from . import cases
from .wording import says

# Figures come from a held-out half of the rows.
BEFORE, AFTER = approx(0.6, abs=0.06), approx(1, abs=0.07)


def lender():
    merit = np.tile((np.arange(3000) + 0.5) / 3000, 2)
    data = pd.DataFrame(
        {
            "region": np.repeat(["North", "South"], 3000),
            "remote": np.repeat([0, 1], 3000),
            "merit": merit,
            "repaid": np.where(merit > 0.5, "yes", "no"),
        }
    )

    def model(rows):
        return rows["merit"] - 0.2 * rows["remote"]

    return cases.scored(data, model, ["merit", "remote"], threshold=0.5, outcome=cases.REPAID)


@pytest.fixture(scope="module")
def page(read):
    return read(lender(), report={"sections": ["alternatives"]})


def test_page_one_gives_the_change_with_its_gain_and_its_cost(page):
    # Today's AUC: only South's 0.5 to 0.7 and North's 0.3 to 0.5 can be in the wrong order.
    auc = approx(1 - 0.2 * 0.2 / 2, abs=0.006)
    body = page.key_finding("South", "North").body
    assert says(body, "another way", "remote", BEFORE, AFTER, "AUC", auc, 1, "next", "remote")


def test_the_table_sets_the_change_beside_today(page):
    table = page["alternatives"].table("Change")
    today, changed = table["As it is"], table["remote"]
    assert (today["Ratio"].value, changed["Ratio"].value) == (BEFORE, AFTER)
    assert today["Accuracy"].value == approx(90, abs=1.5)
    assert changed["AUC"].value == 1


def test_the_chart_rings_the_change_that_was_found(page):
    chart = page["alternatives"].chart("impact ratio")
    panel = chart.panel()
    assert says(chart.title, "remote", "narrows")
    assert says(chart.caption, "■", "today", "●", "neutralised", "▲", "threshold")
    [today], [ring] = panel.marks("■"), panel.marks("ring")
    assert (today.x[0], today.y[0]) == (BEFORE, approx(90, abs=1.5))
    assert ring.x[0] == AFTER
    assert any(np.allclose(mark.points, ring.points) for mark in panel.marks("●"))
    # With t selected in the North, t - 0.2 are in the South, and t stays within 5 points of 0.5.
    ratios = [mark.x[0] for mark in panel.marks("▲")]
    assert 0.5 < min(ratios) <= max(ratios) < 0.7
    assert panel.threshold() == approx(0.8, abs=0.003)


def test_no_cheap_change_is_claimed_where_the_feature_is_needed(read):
    case = lender()
    repaid = np.where(case.model(case.data) > 0.5, "yes", "no")
    page = read(
        replace(case, data=case.data.assign(repaid=repaid)), report={"sections": ["alternatives"]}
    )
    chart = page["alternatives"].chart("impact ratio")
    assert says(page.key_finding("South", "North").body, "another way", "none")
    assert says(chart.title, "none")
    assert not chart.panel().marks("ring")
    # Without the penalty, 40% of each region are selected, so a tenth of each are wrong.
    table = page["alternatives"].table("Change")
    assert table["As it is"]["Accuracy"].value == 100
    assert table["remote"]["Accuracy"].value == approx(90, abs=1.5)
