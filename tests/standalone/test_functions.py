"""Each function gives what the audit gives on the same rows, and nothing else is computed."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from matplotlib.figure import Figure
from nbclient import NotebookClient
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import auditor

FEATURES = ["income", "limit", "area", "noise"]
# PDtoolkit's README, with a bin for each value.
GERMAN_IVS = {
    "checking_status": 0.6660115034,
    "credit_history": 0.2932335474,
    "savings": 0.1960095569,
    "installment_rate": 0.0263220901,
    "telephone": 0.0063776050,
}


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    sex, income = rng.choice(["F", "M"], 3000, p=[0.4, 0.6]), rng.normal(size=3000)
    area = (rng.random(3000) < np.where(sex == "F", 0.8, 0.1)).astype(int)
    repaid = (rng.random(3000) < expit(1 + income - 1.5 * area)).astype(int)
    limit, noise = income + rng.normal(0, 0.3, 3000), rng.normal(size=3000)
    columns = {"income": income, "limit": limit, "area": area, "noise": noise}
    return pd.DataFrame(columns | {"sex": sex, "repaid": repaid})


@pytest.fixture(scope="module")
def model(table):
    return LogisticRegression().fit(table[FEATURES], table.repaid)


@pytest.fixture(scope="module")
def report(table, model):
    config = {"data": {"outcome": {"column": "repaid", "favourable": 1}}, "protected": ["sex"]}
    return auditor.audit(config, data=table, model=model)


@pytest.fixture(scope="module")
def results(table, model):
    x = table[FEATURES]
    return {
        "iv": auditor.information_value(x, table.repaid),
        "shap": auditor.shap_by_group(model, x, table.sex),
        "proxies": auditor.find_proxies(x, table.sex, reference="M"),
        "pdp": auditor.partial_dependence(model, x),
        "groups": auditor.outcomes_by_group(model.predict(x), table.sex, outcomes=table.repaid),
    }


@pytest.mark.parametrize(
    ("name", "records", "keys"),
    [
        ("iv", lambda r: r["iv"], ["feature", "iv", "chance"]),
        ("shap", lambda r: r["shap"]["by_group"], ["group", "feature", "mean", "difference"]),
        ("proxies", lambda r: r["proxies"], ["group", "kind", "auc"]),
        ("groups", lambda r: r["groups"], ["group", "selected", "impact_ratio", "tpr"]),
    ],
)
def test_tables_agree_with_the_audit(results, report, name, records, keys):
    audited = pd.DataFrame(records(report.contents))[keys]
    pd.testing.assert_frame_equal(results[name].to_frame()[keys], audited)


def test_curves_agree_with_the_audit_also_when_one_is_asked_for(results, report, table, model):
    [audited] = [effect for effect in report.contents["pdp"] if effect["feature"] == "limit"]
    alone = auditor.partial_dependence(model, table[FEATURES], "limit").to_frame()
    for frame in alone, results["pdp"].to_frame().query("feature == 'limit'"):
        for key in ("grid", "average", "ale", "unrealistic_share"):
            assert frame[key].tolist() == pytest.approx(audited[key])
    assert set(alone.believe) == {"ale"}


@pytest.mark.parametrize("name", ["iv", "shap", "pdp", "groups"])
def test_findings_are_the_audits(results, report, name):
    audited = {f["id"]: (f["status"], f["value"]) for f in report.findings}
    own = {f["id"]: (f["status"], f["value"]) for f in results[name].findings}
    assert own and own.items() <= audited.items()


def test_without_a_model_a_proxy_is_for_review(results):
    statuses = results["proxies"].to_frame().query("kind == 'single'").set_index("feature").status
    assert statuses[statuses != "within"].to_dict() == {"area": "review"}


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("iv", "income"),
        ("shap", "area"),
        ("proxies", "area"),
        ("pdp", "income"),
        ("groups", "sex: F"),
    ],
)
def test_each_result_draws_and_shows_itself(results, name, label):
    figure = results[name].plot("income" if name == "pdp" else None)
    assert isinstance(figure, Figure)
    assert label in {text.get_text() for text in figure.findobj(lambda a: hasattr(a, "get_text"))}
    assert "data:image/png" in results[name]._repr_html_()


def test_information_value_of_german_credit(public_data):
    german = pd.read_csv(public_data / "german.csv", keep_default_na=False)
    found = auditor.information_value(german, "credit_risk", "good").to_frame().set_index("feature")
    assert found.iv[list(GERMAN_IVS)].to_dict() == pytest.approx(GERMAN_IVS, abs=1e-9)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas], ids=["polars", "arrow"])
def test_other_tables_give_the_same(table, model, results, convert):
    other = convert(table)
    x = other.select(FEATURES)
    assert auditor.information_value(x, other["repaid"]).findings == results["iv"].findings
    shap = auditor.shap_by_group(model, x, other.select(["sex"]))
    assert shap.findings == results["shap"].findings


def test_arrays_and_lists_will_do(table, results):
    found = auditor.information_value(table[FEATURES].to_numpy(), list(table.repaid)).to_frame()
    assert found.iv.tolist() == results["iv"].to_frame().iv.tolist()
    assert found.feature[0] == "x0"


def test_only_what_was_asked_for_is_computed(table, monkeypatch):
    monkeypatch.setattr("auditor.scan.bins.Bins.fit", None)
    scored = []

    def model(rows):
        scored.append(len(rows))
        return rows.income + rows.noise

    auditor.partial_dependence(model, table[FEATURES], "income", better="higher")
    one, scored[:] = sum(scored), []
    auditor.partial_dependence(model, table[FEATURES], better="higher")
    assert one < sum(scored) / 2
    auditor.find_proxies(table[[*FEATURES, "sex"]], "sex")


def test_the_arguments_are_not_changed(table):
    x = table[FEATURES].copy()
    auditor.information_value(x, table.repaid, groups=table.sex)
    pd.testing.assert_frame_equal(x, table[FEATURES])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: auditor.information_value(t[FEATURES], t.repaid[:9]), "y: 9 rows"),
        (lambda t: auditor.information_value(t[FEATURES], t.repaid[::-1]), "y: .* another order"),
        (lambda t: auditor.information_value(t, "repayed"), "Did you mean 'repaid'"),
        (lambda t: auditor.information_value(t, "sex"), "^favourable: .* no label '1'"),
        (lambda t: auditor.find_proxies(t, t.sex.shift()), "other values"),
        (lambda t: auditor.outcomes_by_group(t.repaid, t.sex, reference="X"), "^reference: "),
    ],
)
def test_bad_arguments_are_named(table, call, message):
    with pytest.raises(auditor.InputError, match=message):
        call(table)


def test_the_example_notebook_runs_and_shows_charts(tmp_path):
    path = Path(__file__).parents[2] / "docs" / "examples" / "one-analysis-at-a-time.ipynb"
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [str(out.get("data")) for cell in notebook.cells for out in cell.get("outputs", ())]
    assert sum("image/png" in data for data in shown) >= 5


def test_a_code_in_single_precision_and_an_infinity_get_bins_of_their_own():
    rng = np.random.default_rng(0)
    odd = np.arange(4000) % 20 == 0
    y, usual = ((rng.random(4000) < 0.8) ^ odd) * 1, rng.random(4000)
    x = pd.DataFrame({"coded": np.where(odd, -999.9, usual).astype("float32")})
    x["ratio"] = np.where(odd, np.inf, usual)
    given = {"coded": {"edges": [0.5], "special": [-999.9]}}
    bins = auditor.information_value(x, y, bins=given).bins().set_index(["feature", "label"])
    assert bins.index.is_unique
    people = bins.favourable + bins.unfavourable
    assert people["coded", "-999.9"] == people["ratio", "inf"] == 200


def test_a_model_fitted_on_truths_and_a_list_of_columns_will_do():
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"x": rng.normal(size=400)})
    groups = [pd.Series(rng.choice([*"AB"], 400), name=name) for name in ("race", "sex")]
    found = auditor.shap_by_group(LogisticRegression().fit(x, x.x > 0), x, groups)
    assert set(found.to_frame().attribute) >= {"race", "sex"}
