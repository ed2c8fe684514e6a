"""Whole audits of live models, through the Python interface."""

import html
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression

import auditor
from tests.helpers.audits import finding, findings

OUTCOME = {"outcome": {"column": "y", "favourable": 1}}


@pytest.fixture(scope="module")
def table():
    rng, rows = np.random.default_rng(0), 6000
    sex = rng.choice(["F", "M"], rows)
    table = pd.DataFrame(
        {"sex": sex, "merit": rng.normal(size=rows), "noise": rng.normal(size=rows)}
    )
    table["proxy"] = rng.normal(2.0 * (sex == "M"))
    table["y"] = (table.merit + 0.6 * table.proxy + rng.logistic(size=rows) > 0.6).astype(int)
    return table


def run(table, data, model=None, **settings):
    config = {"data": data, "protected": {"sex": {"reference": "M"}}, **settings}
    return auditor.audit(config, data=table, model=model).contents


@pytest.mark.parametrize(
    ("inputs", "status"), [(["merit", "proxy"], "flagged"), (["merit"], "review")]
)
def test_a_proxy_is_flagged_only_if_the_model_uses_it(table, inputs, status):
    model = LogisticRegression().fit(table[inputs], table.y)
    report = run(table, OUTCOME | {"features": ["merit", "proxy"]}, model)
    assert finding(report, "proxy", feature="proxy")["status"] == status
    assert finding(report, "proxy", feature="merit")["status"] == "within"
    assert finding(report, "protected_input")["status"] == "within"


def test_a_model_that_takes_sex_is_flagged(table):
    coded = table.assign(sex=(table.sex == "M").astype(int))
    model = LogisticRegression().fit(coded[["merit", "sex"]], coded.y)
    report = run(coded, OUTCOME, model, protected={"sex": {}})
    flipped = model.predict(coded[["merit", "sex"]].assign(sex=1 - coded.sex))
    share = np.mean(flipped != model.predict(coded[["merit", "sex"]]))
    found = finding(report, "protected_input")
    assert found["status"] == "flagged" and found["interval"][0] < share < found["interval"][1]


def test_where_lower_is_better_a_higher_price_is_adverse(table):
    priced = table.assign(price=100 - 10 * table.proxy + 3 * table.merit)
    model = LinearRegression().fit(priced[["merit", "proxy"]], priced.price)
    report = run(priced, {"outcome": {"column": "price", "better": "lower"}}, model)
    means = priced.groupby("sex").proxy.mean()
    [gap] = report["gaps"]
    low, high = gap["intervals"]["proxy"]
    assert low < 10 * (means["F"] - means["M"]) < high < 0
    assert finding(report, "score_gap", group="F")["status"] == "flagged"


@pytest.mark.parametrize(
    ("recorded", "better", "status"),
    [
        (lambda p: p.round(2), "higher", "within"),
        (lambda p: (100 * (1 - p)).round(), "lower", "within"),
        (lambda p: p.astype("float32"), "higher", "within"),
        (lambda p: (p**1.1).round(3), "higher", "flagged"),
        (lambda p: p.round(3), "lower", "flagged"),
    ],
)
def test_recorded_scores_tell_a_wrong_model_version(table, recorded, better, status):
    model = LogisticRegression().fit(table[["merit"]], table.y)
    scored = table.assign(score=recorded(model.predict_proba(table[["merit"]])[:, 1]))
    report = run(scored, OUTCOME | {"score": {"column": "score", "better": better}}, model)
    assert finding(report, "score_mismatch")["status"] == status


@pytest.mark.parametrize("fit", ["score", "decision"])
def test_a_stand_in_does_not_blame_a_correlated_feature_for_sex(table, fit):
    score = table.merit + (table.sex == "M")
    vendor = table.assign(score=score, decision=(score > 0.5).astype(int))
    roles = {"score": {"better": "higher", "threshold": 0.5}, "decision": {"favourable": 1}}
    data = {fit: {"column": fit, **roles[fit]}, "features": ["merit", "proxy", "noise"]}
    config = {"data": data, "protected": {"sex": {"reference": "M"}}, "model": {"fit": fit}}
    report = auditor.audit(config, data=vendor).contents
    [gap] = report["gaps"]
    assert gap["by_feature"]["sex"] < -0.3 and abs(gap["by_feature"]["proxy"]) < 0.02
    assert finding(report, "protected_input")["status"] == "review"
    assert report["stand_in"]["fidelity"] > 0.98
    assert gap["rows"] + gap["reference_rows"] <= len(table) - report["stand_in"]["training_rows"]


def test_a_poor_stand_in_explains_nothing(table):
    data = {"decision": {"column": "y", "favourable": 1}, "features": ["merit", "noise"]}
    config = {"data": data, "protected": {"sex": {}}, "model": {"fit": "decision"}}
    report = auditor.audit(config, data=table).contents
    assert report["stand_in"]["fidelity"] < 0.9 and report["shap"] is None
    for check in ("shap_gap", "protected_input", "pdp_correlation"):
        assert finding(report, check)["reason"] == "poor_stand_in"
    assert findings(report, "impact_ratio", status="flagged")


def test_neither_the_frame_nor_the_model_is_changed_and_the_index_does_not_matter(table):
    model = HistGradientBoostingRegressor(max_iter=10).fit(table[["merit", "proxy"]], table.y)
    indexed = table.set_axis(np.arange(len(table))[::-1] // 2)
    before = pickle.dumps((indexed, model))
    data = {"outcome": {"column": "y", "better": "higher"}}
    assert run(indexed, data, model)["groups"] == run(table, data, model)["groups"]
    assert pickle.dumps((indexed, model)) == before


def test_a_notebook_shows_the_page_and_findings_load_into_a_frame(table):
    config = {"title": "A <b>title", "data": {"decision": OUTCOME["outcome"]}, "protected": ["sex"]}
    report = auditor.audit(config, data=table)
    shown = report._repr_html_()
    assert shown.count("<") == 2 and "<h1>A &lt;b&gt;title</h1>" in html.unescape(shown)
    assert pd.DataFrame(report.findings).id.is_unique


@pytest.mark.parametrize("role", ["outcome", "decision"])
def test_a_model_of_the_bad_outcome_is_not_audited_backwards(table, role):
    model = LogisticRegression().fit(table[["merit", "proxy"]], 1 - table.y)
    data = {role: {"column": "y", "favourable": 1}}
    with pytest.raises(auditor.InputError, match=r"model\.favourable"):
        run(table, data, model)
    config = {"data": data, "protected": ["sex"], "model": {"favourable": 0}}
    report = auditor.audit(config, data=table, model=model).contents
    assert finding(report, "impact_ratio", status="flagged")["group"] == "F"


def test_the_recorded_scores_threshold_is_the_rule_that_is_explained(table):
    model = LogisticRegression().fit(table[["merit", "proxy"]], table.y)
    risk = (100 * model.predict_proba(table[["merit", "proxy"]])[:, 0]).round()
    data = OUTCOME | {"score": {"column": "risk", "better": "lower", "threshold": 20}}
    [gap] = run(table.assign(risk=risk), data, model)["gaps"]
    rates = pd.Series(risk <= 20).groupby(table.sex).mean()
    assert gap["total"] == pytest.approx(rates["F"] - rates["M"])


@pytest.mark.parametrize("fit", ["score", "decision"])
def test_a_stand_in_does_not_accuse_a_rule_that_never_saw_sex(table, fit):
    score = table.merit + table.proxy
    vendor = table.assign(score=score, decision=(score > 1).astype(int))
    role = {"score": {"better": "higher"}, "decision": {"favourable": 1}}[fit]
    data = {fit: {"column": fit, **role}, "features": ["merit", "proxy"]}
    report = auditor.audit({"data": data, "protected": ["sex"], "model": {"fit": fit}}, data=vendor)
    assert finding(report.contents, "protected_input")["status"] in ("within", "inconclusive")


def test_a_stand_in_that_learnt_nothing_is_not_explained(table):
    config = {"data": OUTCOME | {"features": ["noise"]}, "model": {"fit": "outcome"}}
    assert (
        finding(auditor.audit(config, data=table).contents, "ice_crossing")["reason"]
        == "poor_stand_in"
    )


def test_a_stand_in_sees_a_penalty_on_a_small_group():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.normal(size=(30_000, 2)), columns=["a", "b"])
    people["g"] = np.where(rng.random(len(people)) < 0.02, "B", "A")
    people["s"] = people.a + people.b - 0.45 * (people.g == "B")
    data = {"score": {"column": "s", "better": "higher"}, "features": ["a", "b"]}
    config = {"data": data, "protected": ["g"], "model": {"fit": "score", "budget": 200_000}}
    assert (
        finding(auditor.audit(config, data=people).contents, "protected_input")["status"]
        == "review"
    )


def test_decisions_tell_a_reversed_model_where_outcomes_are_too_few(table):
    model = LogisticRegression().fit(table[["merit"]], 1 - table.y)
    data = OUTCOME | {"decision": {"column": "d", "favourable": 1}}
    with pytest.raises(auditor.InputError, match="column 'd'"):
        run(table.assign(d=table.y, y=table.y[:12]), data, model)


def test_a_threshold_between_two_recordable_scores(table):
    model = LogisticRegression().fit(table[["merit"]], table.y)
    scored = table.assign(score=model.predict_proba(table[["merit"]])[:, 1].round(1))
    data = {"score": {"column": "score", "better": "higher", "threshold": 0.62}} | OUTCOME
    assert run(scored, data, model)["model"]["threshold"] == pytest.approx(0.65)
