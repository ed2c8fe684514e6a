"""Weighted rows and repeated people, against statsmodels' robust and cluster-robust errors."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.api import WLS

from auditor.data import table as tables
from auditor.errors import InputError
from auditor.scan import result
from tests.helpers.audits import DECIDED, finding, group
from tests.helpers.outcomes import assert_same, outcomes

REFERENCE = {"g": {"reference": "A"}}
SCORED = {
    "outcome": {"column": "y", "favourable": 1},
    "score": {"column": "score", "better": "higher", "threshold": 0.5},
}


@pytest.fixture(scope="module")
def panel():
    """People with 1 to 9 rows, whose weights bear on their scores."""
    rng, people = np.random.default_rng(0), 2_000
    person = np.repeat(np.arange(people), rng.integers(1, 10, people))
    g, ability = rng.choice(list("AB"), people)[person], rng.normal(size=people)[person]
    score = 1 / (1 + np.exp(-ability + 0.4 * (g == "B") + rng.normal(0, 0.5, len(g))))
    weight = rng.lognormal(0, 0.4, len(g)) * np.where(score > 0.7, 3, 1)
    table = pd.DataFrame({"who": person, "g": g, "score": score, "w": weight})
    table["y"] = (rng.random(len(g)) < score).astype(int)
    return table.assign(selected=(score >= 0.5).astype(int)).sample(frac=1, random_state=0)


def regression(table, column, design):
    """The coefficients are the two groups' means."""
    weights = table.w if "weight" in design else 1.0
    model = WLS(table[column], pd.get_dummies(table.g, dtype=float), weights=weights)
    if "id" in design:
        return model.fit(cov_type="cluster", cov_kwds={"groups": table.who})
    return model.fit(cov_type="HC1")


@pytest.mark.parametrize("design", [{"weight": "w"}, {"id": "who"}, {"weight": "w", "id": "who"}])
def test_estimates_and_intervals_equal_statsmodels(panel, design):
    report = outcomes(panel, SCORED | {"id": "none"} | design, REFERENCE)
    for measure, column, rows in [
        ("selection_rate", "selected", panel),
        ("tpr", "selected", panel[panel.y == 1]),
        ("precision", "y", panel[panel.selected == 1]),
        ("mean_score", "score", panel),
    ]:
        theirs, ours = regression(rows, column, design), group(report, "B")
        assert ours[measure] == pytest.approx(theirs.params["B"])
        width = np.ptp(theirs.conf_int().loc["B"])
        assert np.ptp(ours[f"{measure}_interval"]) == pytest.approx(width, rel=0.025)
    difference = regression(panel, "selected", design).t_test([-1, 1]).conf_int()[0]
    assert ours["difference_interval"] == pytest.approx(difference, abs=0.001)
    b = panel[panel.g == "B"]
    area = roc_auc_score(b.y, b.score, sample_weight=b.w if "weight" in design else None)
    assert ours["auc"] == pytest.approx(area, abs=1e-4)


def test_people_and_rows_are_counted_apart_however_the_table_is_cut(panel, monkeypatch):
    panel = panel.assign(who=panel.who.mask(panel.who < 10), site=panel.index % 3)
    data = SCORED | {"id": "who", "weight": "w", "strata": ["site"]}
    whole = outcomes(panel, data, REFERENCE)
    assert whole["overall"]["rows"] == len(panel)
    assert whole["overall"]["people"] == panel.who.nunique() + panel.who.isna().sum()
    assert whole["overall"]["weight"] == pytest.approx(panel.w.sum())
    monkeypatch.setattr(tables, "PARTITION_ROWS", 3_001)
    monkeypatch.setattr(result, "ROWS_A_BUCKET", 4_000)
    assert_same(outcomes(panel, data, REFERENCE), whole)


def test_equal_weights_and_unique_ids_change_nothing(panel):
    table = panel.assign(w=1e-9, who=range(len(panel)))[:300].assign(selected=lambda t: t.y)
    plain = finding(outcomes(table, DECIDED, REFERENCE), "impact_ratio")
    designed = finding(
        outcomes(table, DECIDED | {"id": "who", "weight": "w"}, REFERENCE), "impact_ratio"
    )
    assert designed["interval"] == pytest.approx(plain["interval"])


def test_twelve_copies_of_a_person_are_worth_one(panel):
    once = panel.drop_duplicates("who")[:200]
    single = finding(outcomes(once, DECIDED, REFERENCE), "impact_ratio")
    copied = pd.concat([once] * 12).assign(month=np.repeat(range(12), 200))
    report = outcomes(copied, DECIDED | {"id": "who", "strata": ["month"]}, REFERENCE)
    for check in ("impact_ratio", "conditional_impact"):
        assert finding(report, check)["interval"] == pytest.approx(single["interval"], abs=0.015)


def test_the_median_is_weighted():
    table = pd.DataFrame({"g": list("AB") * 10, "score": range(20), "w": [1] * 19 + [30]})
    data = {"score": {"column": "score", "better": "lower"}, "weight": "w"}
    assert outcomes(table, data, REFERENCE)["overall"]["median_score"] == 19


def test_actual_against_expected():
    rng, rows = np.random.default_rng(0), 20_000
    table = pd.DataFrame({"g": rng.choice(list("AB"), rows), "w": rng.uniform(0.1, 1, rows)})
    table["price"] = rng.uniform(0.1, 0.5, rows)
    claims = rng.poisson(table.price * table.w * np.where(table.g == "B", 0.7, 1))
    roles = {"score": "price", "outcome": "frequency"}
    data = {role: {"column": column, "better": "lower"} for role, column in roles.items()}
    report = outcomes(table.assign(frequency=claims / table.w), data | {"weight": "w"}, REFERENCE)
    b, expected = table.g == "B", table.price * table.w
    ratio = claims[b].sum() / expected[b].sum()
    assert group(report, "B")["actual_to_expected"] == pytest.approx(ratio)
    poisson = ratio * (1 + np.array([-1.96, 1.96]) / np.sqrt(claims[b].sum()))
    assert group(report, "B")["actual_to_expected_interval"] == pytest.approx(poisson, abs=0.003)


@pytest.mark.parametrize("bad", [0, -1, np.nan, np.inf])
def test_a_weight_must_be_positive(panel, bad):
    table = panel[:50].reset_index(drop=True)
    table.loc[3, "w"] = bad
    with pytest.raises(InputError, match=r"row 4: `data.weight` must be a number above 0"):
        outcomes(table, DECIDED | {"weight": "w"}, REFERENCE)
