"""A model is held against itself and against the record before it is audited."""

import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import BaseEstimator

import auditor
from auditor.errors import InputError

RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "g": RANDOM.choice(["A", "B"], 400),
        "x": RANDOM.normal(size=400),
        "region": RANDOM.choice(["North", "South", "West"], 400),
        "rare": np.arange(400) == 321,
    }
)


def audited(model, table=TABLE, using=None, **data):
    config = {
        "data": {"features": ["x", "region", "rare"], **data},
        "protected": ["g"],
        "model": {**(using or {"better": "higher", "threshold": 0}), "budget": 10_000},
    }
    return auditor.audit(config, data=table, model=model).contents


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (lambda rows: rows.x + RANDOM.normal(size=len(rows)) / 100, "second call"),
        (lambda rows: rows.x.rank(pct=True) - 0.5, "other rows"),
        (lambda rows: rows.x - rows.x.mean(), "other rows"),
        (lambda rows: rows.x.cumsum(), "other rows"),
        (lambda rows: rows.x / rows.x.max(), "other rows"),
        (lambda rows: rows.x + pd.factorize(rows.region)[0], "other rows"),
        (lambda rows: rows.x + np.random.default_rng(0).random(len(rows)), "other rows"),
        (lambda rows: sys.exit(0), r"ended the program in test_check_model\.py, line"),
    ],
)
def test_a_model_without_one_answer_for_each_row_is_refused(model, reason):
    with pytest.raises(InputError, match=reason):
        audited(model)


def test_a_random_model_on_text_is_not_asked_about_types(tmp_path):
    TABLE.to_csv(tmp_path / "people.csv", index=False)
    with pytest.raises(InputError, match="second call"):
        audited(lambda rows: rows.x + RANDOM.normal(size=len(rows)), tmp_path / "people.csv")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"types": {"regoin": "text"}}, r"data\.types\.regoin.*Did you mean 'region'"),
        ({"types": {"x": "integer"}}, "'x': not every cell is integer"),
        ({"bins": {"region": {"edges": [1]}}}, r"data\.bins\.region: the column holds labels"),
    ],
)
def test_a_setting_that_does_not_fit_its_column_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        audited(lambda rows: rows.x, **data)


class DrawsLots(BaseEstimator):
    classes_ = np.array([0, 1])

    def predict_proba(self, rows):
        return np.column_stack([expit(-rows.x), expit(rows.x)])

    def predict(self, rows):
        return (RANDOM.random(len(rows)) < expit(rows.x)).astype(int)


def test_steady_probabilities_stand_in_for_decisions_drawn_by_lot():
    report = audited(DrawsLots(), using={"favourable": 1})
    assert report["overall"]["selection_rate"] == pytest.approx((TABLE.x >= 0).mean())
    assert report["model_checks"]["draws_lots"]


@pytest.mark.parametrize(("shift", "scores"), [(0, "confirmed"), (0.1, "contradicted")])
def test_the_report_tells_what_changes_nothing_and_whether_the_record_agrees(shift, scores):
    def model(rows):
        return rows.x - (rows.region == "north") + rows.rare

    table = TABLE.assign(s=model(TABLE).round(3) + shift)
    checks = audited(model, table, score={"column": "s", "better": "higher"})["model_checks"]
    assert (checks["scores"], checks["rows_compared"]) == (scores, 400)
    assert checks["idle_inputs"] == ["region"]


def test_a_rare_blank_filled_from_the_batch_is_refused():
    table = TABLE.assign(x=TABLE.x.mask(TABLE.rare))
    with pytest.raises(auditor.InputError, match="other rows"):
        audited(lambda rows: rows.x.fillna(rows.x.mean()), table)


def test_a_table_given_as_a_setting_is_not_quoted():
    with pytest.raises(auditor.InputError, match="found a DataFrame") as refusal:
        audited(lambda rows: rows.x, join={"path": TABLE, "on": "x"})
    assert "region" not in str(refusal.value)
