"""SHAP, gaps and proxies in whole audits: references, intersections, encodings, probabilities."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import norm
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import auditor
from auditor.errors import InputError
from tests.helpers.audits import finding, findings
from tests.helpers.samples import inferred_groups

OUTCOME = {"outcome": {"column": "y", "favourable": 1}}
AGAINST_A = {"g": {"reference": "A"}}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def audited(table, model, protected=AGAINST_A, data=None, **config):
    config = {"data": OUTCOME | (data or {}), "protected": protected, **config}
    config["model"] = config.pop("using", {"budget": 400_000})
    return auditor.audit(config, data=table, model=model)


def text_of(report, folder):
    report.save(folder / "report", formats=["html"])
    return " ".join((folder / "report" / "report.html").read_text("utf-8").split())


def areas(rng, rows=3000, count=60):
    """Half of B live in one of many small areas, all of which lower the outcome."""
    g = rng.choice(["A", "B"], rows)
    area = np.where((g == "B") & (rng.random(rows) < 0.5), rng.integers(count, size=rows), -1)
    x = pd.DataFrame(1 * (area[:, None] == np.arange(count))).add_prefix("area_")
    x["x"] = rng.normal(size=rows)
    return x, g, 1 * (rng.random(rows) < expit(1 + x.x - 3 * (area >= 0)))


@pytest.mark.parametrize("kind", ["linear", "tree", "sampled"])
def test_means_add_up_to_each_groups_output_among_many_rare_columns(rng, kind):
    x, g, y = areas(rng)
    linear = LogisticRegression(C=10).fit(x, y)
    model, output, using = linear, linear.decision_function(x), {"budget": 1_000_000}
    if kind == "tree":
        model = DecisionTreeClassifier(max_leaf_nodes=60, random_state=0).fit(x, y)
        output = model.predict_proba(x)[:, 1]
    elif kind == "sampled":
        model, using = linear.decision_function, using | {"better": "higher"}
    shap = audited(x.assign(g=g, y=y), model, data={"features": list(x)}, using=using).data.shap
    for name in "AB":
        means = [record.mean for record in shap.by_group if record.group == name]
        assert shap.baseline + sum(means) == pytest.approx(output[g == name].mean(), abs=1e-9)
    if kind != "tree":
        parts = (x[g == "B"].mean() - x[g == "A"].mean()) * linear.coef_[0]
        [joint] = [record for record in shap.by_encoding if record.group == "B"]
        assert joint.difference == pytest.approx(parts.drop("x").sum(), abs=1e-6)
    assert shap.rows > (400 if kind == "sampled" else 2000)


def test_dummies_are_one_proxy_and_one_cause(rng, tmp_path):
    x, g, y = areas(rng)
    report = audited(x.assign(g=g, y=y), LogisticRegression(C=10).fit(x, y))
    proxy = finding(report.contents, "proxy", measure="encoding")
    assert (proxy["feature"], proxy["status"]) == ("area_*", "flagged")
    assert proxy["value"] == pytest.approx(0.75, abs=0.03)
    [gap] = report.data.gaps
    assert gap.by_encoding["area_*"].part == pytest.approx(gap.total, abs=0.04)
    assert "comes from area_*, which is closely tied to g" in text_of(report, tmp_path)


def test_encodings_can_be_named_and_flags_that_meet_are_none(rng):
    x, g, y = areas(rng, 600, 3)
    x = x.rename(columns={"area_0": "north", "area_1": "south", "area_2": "west"})
    x[["has_car", "has_home"]] = rng.integers(2, size=(600, 2))
    table, model = x.assign(g=g, y=y), LogisticRegression().fit(x, y)
    named = audited(table, model, data={"encodings": {"region": ["*th", "west"]}})
    assert named.data.shap.encodings == {"region": ("north", "south", "west")}
    with pytest.raises(InputError, match=r"data\.encodings\.region: no feature is 'nort'"):
        audited(table, model, data={"encodings": {"region": ["nort", "west"]}})


def test_every_analysis_has_the_outcomes_reference(rng):
    g = rng.choice(["A", "B"], 2000, p=[0.3, 0.7])
    x = pd.DataFrame({"x": rng.normal(size=2000) - 0.15 * (g == "B")})
    y = 1 * (rng.random(2000) < expit(1 + 2 * x.x))
    data = audited(x.assign(g=g, y=y), LogisticRegression().fit(x, y), ["g"]).data
    assert {
        r.reference for r in (*data.groups, *data.shap.by_group, *data.gaps, *data.proxies)
    } == {"A"}


@pytest.mark.parametrize("only_there", [True, False])
def test_an_intersection_adds_only_what_its_parts_do_not_say(rng, only_there, tmp_path):
    t = pd.DataFrame({"g": rng.choice(["A", "B"], 6000, p=[0.7, 0.3])})
    t["sex"], t["x"] = rng.choice(["F", "M"], 6000), rng.normal(size=6000)
    is_likely = (t.g == "B") & ((t.sex == "F") | (not only_there))
    t["club"] = 1 * (rng.random(6000) < np.where(is_likely, 0.7, 0.05))
    t["y"] = 1 * (rng.random(6000) < expit(0.6 + 1.5 * t.x - 1.5 * t.club))
    model = LogisticRegression().fit(t[["club", "x"]], t.y)
    report = audited(t, model, AGAINST_A | {"sex": {"reference": "M"}})
    data, cell = report.data, "B × F"
    [club] = [
        p for p in data.proxies if (p.group, p.features, p.kind) == (cell, ("club",), "single")
    ]
    assert club.auc == pytest.approx(0.825, abs=0.03)
    assert next(iter(next(gap for gap in data.gaps if gap.group == cell).by_feature)) == "club"
    assert cell in {record.group for record in data.shap.by_group}
    own = findings(report.contents, "proxy", attribute="g × sex", feature="club")
    assert [(f["group"], f["status"]) for f in own] == [(cell, "flagged")] * only_there
    assert "Of those, covered here" in text_of(report, tmp_path)


def test_weak_proxies_that_carry_a_gap_are_one_finding(rng, tmp_path):
    g = rng.choice(["A", "B"], 6000)
    x = pd.DataFrame(rng.normal(size=(6000, 12)) - 0.3 * (g == "B")[:, None]).add_prefix("w")
    x["x"] = rng.normal(size=6000)
    y = 1 * (rng.random(6000) < expit(0.2 * x.sum(axis=1) + x.x))
    report = audited(x.assign(g=g, y=y), LogisticRegression().fit(x, y))
    weak = finding(report.contents, "proxy", measure="weak")
    assert set(weak["details"]["features"]) == set(x) - {"x"}
    assert weak["value"] == pytest.approx(norm.cdf(0.3 * np.sqrt(12 / 2)), abs=0.03)
    assert "gap for B comes from a set of 12 weak proxies" in text_of(report, tmp_path)


def test_probabilities_give_what_labels_would_and_the_gate_can_pass(rng, tmp_path):
    chances, true = inferred_groups(rng, 12_000)
    x = pd.DataFrame(rng.normal(size=(12_000, 2)), columns=["tied", "free"])
    x["tied"] -= 0.5 * (true == 1)
    y = 1 * (rng.random(12_000) < expit(0.3 * x.tied + 2 * x.free))
    model = LogisticRegression().fit(x, y)
    table = x.assign(y=y, **dict(zip("abc", chances.T, strict=True)))
    race = {"probabilities": {"A": "a", "B": "b", "C": "c"}, "reference": "A"}
    report = audited(table, model, {"race": race}, profile="fair-lending")
    data = report.data
    [shap] = [r for r in data.shap.by_group if (r.group, r.feature) == ("B", "tied")]
    assert shap.difference == pytest.approx(-0.5 * model.coef_[0, 0], rel=0.15)
    [proxy] = [
        p for p in data.proxies if (p.group, p.features, p.kind) == ("B", ("tied",), "single")
    ]
    assert proxy.auc == pytest.approx(norm.cdf(0.5 / np.sqrt(2)), abs=0.025)
    lost = (model.predict(x) - model.predict(x.assign(tied=x.tied + 0.5)))[true == 1].mean()
    assert data.gaps[0].by_feature["tied"] == pytest.approx(lost, abs=0.015)
    assert report.gate("flagged") == []
    assert "estimated by regression on their probabilities" in text_of(report, tmp_path)


def test_a_sum_of_terms_gives_what_calling_the_model_gives(rng, monkeypatch):
    x = pd.DataFrame({"x": rng.normal(size=800), "job": rng.choice(list("pqr"), 800)})
    x["z"], g = rng.normal(size=800), np.where(x.x + rng.normal(size=800) > 0, "A", "B")
    y = 1 * (rng.random(800) < expit(x.x + x.z + (x.job == "p")))
    encode = make_column_transformer((OneHotEncoder(), ["job"]), remainder="passthrough")
    model = make_pipeline(encode, LogisticRegression()).fit(x, y)
    quick = audited(x.assign(g=g, y=y), model).data
    monkeypatch.setattr("auditor.analyses.attribution.additive.CELLS_PER_CALL", 0)
    called = audited(x.assign(g=g, y=y), model).data
    assert quick.gaps[0].by_feature == pytest.approx(called.gaps[0].by_feature)
    for ours, theirs in zip(quick.pdp, called.pdp, strict=True):
        np.testing.assert_allclose(
            [ours.average, ours.ale], [theirs.average, theirs.ale], atol=1e-9
        )
    assert [i.value for i in quick.importance] == pytest.approx(
        [i.value for i in called.importance]
    )
