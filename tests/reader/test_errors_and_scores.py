"""Error rates, score gaps and calibration."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import norm
from sklearn.metrics import accuracy_score, precision_score, roc_auc_score
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from . import cases
from .wording import HIGHER, LOWER, says

EITHER_WAY = [("South", "North"), ("North", "South")]


def facing(case, behind):
    return case if behind == "South" else case.mirrored()


# In these cases half of each group is selected, so that only the errors differ.
@pytest.mark.parametrize(("behind", "ahead"), EITHER_WAY)
def test_a_lower_true_positive_rate(read, behind, ahead):
    case = facing(cases.errors(tpr=0.6, fpr=0.2, repaying=1500), behind)
    page = read(case)
    [finding] = page.key_findings
    newcombe = confint_proportions_2indep(900, 1500, 800, 1000, method="newcomb")
    assert says(finding.headline, "favourable", behind, LOWER, ahead)
    assert says(finding.body, "favourable", 60, 80, 20, 0.2 * 1500, "true positive")
    assert says(finding.body, -20, *(100 * end for end in newcombe))
    table = page["outcomes"].table("True positive rate")
    for name, tpr in ((behind, 60), (ahead, 80)):
        own = case.data[case.data["region"] == name] == "yes"
        row, truth = table[name], (own["repaid"], own["approved"])
        assert (row["True positive rate"].value, row["False positive rate"].value) == (tpr, 20)
        assert row["Precision"].value == 100 * precision_score(*truth)
        assert row["Accuracy"].value == 100 * accuracy_score(*truth)
    assert table[behind]["True positive rate"].status == "flagged"
    assert table[behind]["False positive rate"].status is None
    assert table[ahead]["True positive rate"].status is None
    assert max(row["Equalised odds"].value.number for row in table.rows) == 20
    card = page.card_table("Group")[behind]
    assert (card["True positive rate"].value, card["False positive rate"].value) == (60, 20)


@pytest.mark.parametrize(("behind", "ahead"), EITHER_WAY)
def test_a_lower_false_positive_rate(read, behind, ahead):
    page = read(facing(cases.errors(tpr=0.8, fpr=0.05, repaying=1200), behind))
    [finding] = page.key_findings
    assert says(finding.headline, "unfavourable", behind, LOWER, ahead)
    assert says(finding.body, "unfavourable", 5, 20, "false positive", -15)
    [row] = page.raised()
    assert says(row["About"], behind, "false positive", ahead)
    assert (row["Value"].value, row["Threshold"].value) == (-15, -10)


@pytest.fixture(scope="module", params=["higher", "lower"])
def score_gap(request, read):
    """South scores 30 points less, which is worse or better. The cut-off passes nearly everyone."""
    sign = 1 if request.param == "higher" else -1
    page = read(cases.scores(-0.6, better=request.param, threshold=585 - sign * 130))
    return page, *("South", "North")[::sign]


def test_worse_scores_follow_which_way_is_better(score_gap):
    page, behind, ahead = score_gap
    [finding] = page.key_findings
    reach = 1.96 * np.sqrt(2 / cases.PEOPLE)
    assert says(finding.headline, behind, "worse", ahead)
    assert says(finding.body, -0.6, *(approx(-0.6 + r, abs=0.01) for r in (-reach, reach)), 0.3)
    table = page["outcomes"].table("Mean score")
    assert [table[name]["Mean score"].value for name in ("North", "South")] == [600, 570]
    cell = table[behind]["Score gap, SD"]
    assert (cell.value, cell.status) == (-0.6, "flagged")


def test_the_spread_of_scores_is_drawn_at_its_quantiles(score_gap):
    """They are rounded, here to tens, so that none is a person's own score."""
    panel = score_gap[0]["outcomes"].chart("median").panel()
    for name, mean in (("North", 600), ("South", 570)):
        row, quantile = panel.row(name), norm(mean, 50).ppf
        assert row.whisker() == approx(quantile([0.05, 0.95]).tolist(), abs=5)
        assert row.bar.ends == approx(quantile([0.25, 0.75]).tolist(), abs=5)
        assert [median.start for median in row.crossbars] == approx([mean], abs=5)


def test_the_ratio_at_each_cut_off(score_gap):
    page, behind, ahead = score_gap
    chart = page["outcomes"].chart("cut-off")
    curve = chart.panel().curve(chart.legend[behind])
    cuts = np.linspace(4, -4, 400)
    rates = norm.sf(cuts + 0.6), norm.sf(cuts)
    expected = np.interp(curve.x, 100 * np.mean(rates, axis=0), rates[0] / rates[1])
    assert curve.y == approx(expected, abs=0.02)
    assert chart.panel().threshold() == approx(0.8, abs=0.005)
    assert says(chart.caption, ahead)


@pytest.mark.parametrize(("shift", "crosses"), [(-0.6, True), (-0.05, False)])
def test_todays_cut_off_is_marked_among_the_others(read, shift, crosses):
    chart = read(cases.scores(shift, threshold=625))["outcomes"].chart("cut-off")
    selected = 100 * norm.sf([0.5, 0.5 - shift]).mean()
    assert chart.panel().upright() == approx(selected, abs=0.2)
    assert says(chart.title, "no") != crosses


def test_without_a_cut_off_groups_are_compared_at_the_median(read):
    page = read(cases.scores(-0.6))
    rate = norm.sf(0.3)
    finding = page.key_finding("South", "median", LOWER, "North")
    assert says(finding.body, 100 * rate, 100 * (1 - rate), rate / (1 - rate))
    row = page["outcomes"].table("Ratio")["South"]
    assert (row["Better than median"].value, row["Ratio"].value) == (100 * rate, rate / (1 - rate))


@pytest.mark.parametrize(("understated", "other"), EITHER_WAY)
def test_scores_that_understate_a_group(read, understated, other):
    case = facing(cases.calibration(0.15), understated)
    page = read(case)
    [finding] = page.key_findings
    assert finding.status == "review"
    assert says(finding.headline, "understates?", understated, other)
    assert says(finding.body, 15)
    table = page["outcomes"].table("Calibration, points")
    chart = page["outcomes"].chart("favourable outcomes")
    assert says(chart.title, "not")
    for name, excess in ((understated, 0.15), (other, 0)):
        own = case.data[case.data["region"] == name]
        assert table[name]["Calibration, points"].value == 100 * excess
        assert table[name]["AUC"].value == roc_auc_score(own["repaid"] == "yes", own["score"])
        curve = chart.panel().curve(chart.legend[name])
        assert curve.x == approx(cases.CHANCES, abs=0.005)
        assert curve.y == approx(100 * (curve.x + excess), abs=0.5)
        wilson = proportion_confint(500 * (np.array(cases.CHANCES) + excess), 500, method="wilson")
        assert chart.panel().band(chart.legend[name]) == approx(100 * np.array(wilson), abs=0.2)


def test_errors_of_a_predicted_amount(read):
    """South's predictions are 3 too low, give or take 4. A fifth of its outcomes are unknown."""
    predicted = np.tile(np.arange(100.0, 600), 2)
    error = np.repeat([0, -3], 500) + np.tile([4, -4], 500)
    data = pd.DataFrame(
        {"region": np.repeat(["North", "South"], 500), "bid": predicted, "price": predicted - error}
    )
    data.loc[900:, "price"] = np.nan
    columns = {"score": "bid", "outcome": "price"}
    keys = {key: {"column": column, "better": "higher"} for key, column in columns.items()}
    page = read(cases.Case(cases.REGION | {"data": keys}, data))
    table = page["outcomes"].table("Mean error")
    assert [table[name]["Mean error"].value for name in ("North", "South")] == [0, -3]
    assert [table[name]["Mean absolute error"].value for name in ("North", "South")] == [4, 4]
    counts = {group["group"]: group["with_outcome"] for group in page.json["groups"]}
    assert (counts["North"], counts["South"]) == (500, 400)
    assert says(page["outcomes"].text, 900, "outcome is known")


def test_a_gap_in_selection_also_tells_of_those_who_deserved_it(read):
    [finding] = read(cases.errors(tpr=0.5, fpr=0.2, repaying=1000)).key_findings
    assert says(finding.body, "favourable", "South", 30, LOWER)
    assert not says(finding.body, "favourable", "South", 30, HIGHER)
