"""Scorecards, encoders, statsmodels, ONNX and MLflow: each against its own library's answer."""

import os
import pickle
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
import statsmodels.api as sm
import statsmodels.formula.api as smf
import yaml
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import auditor
from auditor.errors import InputError
from auditor.models.adapters.points_bins import Range, read_bin
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.scan import scan_sample
from tests.helpers.model_cases import (
    AMOUNT,
    NUMBERS,
    PLAIN,
    REPAID,
    TABLE,
    TIER,
    VERDICT,
    adapted,
    explained,
    loaded,
    names,
    predicted,
    total,
)
from tests.models.test_unstored import opened

MIXED = TABLE[["my income", "region", "debt", "children"]]


def scorecard(table, y, **options):
    optbinning = pytest.importorskip("optbinning")
    scaling = {"pdo": 20, "odds": 30, "scorecard_points": 600}
    process = optbinning.BinningProcess(list(table), max_n_prebins=6)
    options |= {"scaling_method": "pdo_odds", "scaling_method_params": scaling}
    return optbinning.Scorecard(process, LogisticRegression(), **options).fit(
        table, y, show_digits=8
    )


def test_a_scorecard_its_points_and_its_printed_table(tmp_path):
    table = MIXED.assign(debt=MIXED.debt.mask(MIXED.index % 9 == 0))
    card = scorecard(table, 1 - REPAID)
    model = adapted(card, "0")
    assert_allclose(total(explained(model, table)), card.predict_proba(table)[:, 0])
    assert_array_equal(predicted(model, table).decision, card.predict(table) == 0)
    card.table().to_csv(tmp_path / "points.csv")
    card.table("detailed").to_excel(tmp_path / "points.xlsx", index=False)
    for source in (
        card,
        card.table(),
        loaded(tmp_path / "points.csv"),
        loaded(tmp_path / "points.xlsx"),
    ):
        model = adapted(source, better="higher")
        assert_allclose(predicted(model, table).score, card.score(table))
        assert_allclose(total(explained(model, table)), card.score(table))


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["[25, 35)", "25 <= age < 35", "25-<35", ">=25 and <35", "[25;35["],
            Range(25, 35, True, False),
        ),
        (["25-35", "25 to 35", "25 – 35", "[25,35]", "$25-$35"], Range(25, 35)),
        (
            ["<1,000", "under 1000", "x < 1e3", "(-inf, 1000)", "low-<1000"],
            Range(high=1000, has_high=False),
        ),
        (["65+", "≥ 65", "65 or more", "age >= 65"], Range(65)),
        (["> 0,5", "over 0.5", "(0.5, inf]"], Range(0.5, has_low=False)),
        (["25-35 years", "25 yrs to 35 yrs"], Range(25, 35)),
        (["1k+", "$1K or more", "1000+ days"], Range(1000)),
        (["<=0,500"], Range(high=0.5)),
        (["-5--1", "-5 to -1"], Range(-5, -1)),
    ],
)
def test_ranges_as_people_write_them(texts, expected):
    values = np.array([-5, -1, 0, 0.5, 0.6, 24.9, 25, 34.9, 35, 36, 64, 65, 999, 1000, 1001])
    for text in texts:
        (found,) = read_bin(text, 1).ranges
        assert_array_equal(found.holds(values), expected.holds(values), text)


POINTS = """Characteristic;Attribute;Points
Base points;;500
age;<25;-10,5
;25-39;5
;40+;20
;-1;1
;Missing;2
home;own, mortgage;30
;None;-7
;other;0
"""
PEOPLE = pd.DataFrame(
    {"age": [24, 25, 40, -1, np.nan], "home": ["own", "None", "mortgage", "boat", "own"]}
)


def points(text, folder):
    (folder / "points.csv").write_text(text)
    return adapted(loaded(folder / "points.csv"), better="higher", table=PEOPLE)


def test_a_points_table_written_by_hand(tmp_path):
    model = points(POINTS, tmp_path)
    assert_allclose(predicted(model, PEOPLE).score, [519.5, 498, 550, 501, 532])
    assert model.inputs[1].levels == ("own, mortgage", "own", "mortgage", "None")
    by_age = np.array([-10.5, 5, 20, 1, 2])
    assert_allclose(explained(model, PEOPLE).values[:, 0], by_age - by_age.mean())
    limits = "feature,from,to,level,points\nage,,25,,1\nage,25,40,,2\nage,40,,,3\nage,,,missing,4\n"
    assert_allclose(predicted(points(limits, tmp_path), PEOPLE).score, [1, 2, 3, 1, 4])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("25-39", "25-40", "'age'.*two of its bins"),
        (";Missing;2\n", "", "'age'.*are blank"),
        (";other;0\n", "", "'home'.*none of its bins"),
        (";40+;20", ";40+;many", "data row 4"),
    ],
)
def test_a_points_table_never_guesses(old, new, message, tmp_path):
    with pytest.raises(InputError, match=message):
        predicted(points(POINTS.replace(old, new), tmp_path), PEOPLE)


@pytest.mark.parametrize(
    ("bins", "cells", "message"),
    [
        (["<30%", "other"], [0.2, 0.4], "'<30%' is no range"),
        (["<30%", ">=30%"], [0.2, 0.4], "'<30%' is no range"),
        (["Owner", "Rent", "other"], ["Own", "Rent"], "none are 'Owner'"),
        (["Yes", "other"], [True, False], "none are 'Yes'"),
        (["<50.000", ">=50.000"], [20_000, 70_000], "between thousands"),
        (["<600", ">=600", "N/A", "other"], [500, None, 700], "none are 'N/A'"),
        (["<600", ">=600", "No information", "other"], [500, None], "none are 'No information'"),
        (["A-C", "other"], ["A", "B", "D"], "its bin 'A-C'"),
        (["Own", "Co-op", "No doc", "other"], ["Own", "Lease", None], None),
        (["Own", "Unknown", "other"], ["Own", "Unknown", None], None),
        (["<20%", "36", "other"], ["<20%", "37"], None),
        (["AAA", "Grade 1", "other"], ["AA", "Grade 12"], None),
        (["<27.500", ">=27.500"], [20, 70], None),
    ],
)
def test_a_bin_that_is_misread_does_not_send_its_people_elsewhere(bins, cells, message):
    card = pd.DataFrame({"feature": "x", "bin": bins, "points": range(len(bins))})
    config = {"data": {}, "model": {"better": "higher"}}
    with pytest.raises(InputError, match=message) if message else nullcontext():
        scan_sample(prepare(config, data=pd.DataFrame({"x": cells * 5}), model=card))


def steps_of(library):
    if library == "optbinning":
        return [pytest.importorskip(library).BinningProcess(list(MIXED), max_n_prebins=6)]
    if library == "feature_engine":
        pytest.importorskip(library)
        from feature_engine import discretisation, encoding, selection

        bins = discretisation.EqualWidthDiscretiser(["debt"])
        return [selection.DropFeatures(["children"]), encoding.WoEEncoder(), bins]
    return [getattr(pytest.importorskip("category_encoders"), library)(cols=["region"])]


@pytest.mark.parametrize(
    "library", ["optbinning", "feature_engine", "WOEEncoder", "OneHotEncoder", "BinaryEncoder"]
)
def test_other_libraries_steps_tell_their_levels_and_keep_shap_exact(library):
    table = MIXED.assign(region=TABLE.grade.astype(str))
    pipeline = make_pipeline(*steps_of(library), LogisticRegression()).fit(table, REPAID)
    model = adapted(pipeline, "1")
    assert set(model.inputs[1].levels) == {"2", "7", "10"}
    assert ("children" in names(model)) == (library != "feature_engine")
    assert_allclose(total(explained(model, table)), pipeline.predict_proba(table)[:, 1])


def test_statsmodels_goes_by_name():
    table = TABLE.assign(y=REPAID, verdict=VERDICT, tier=TIER)
    with_constant = sm.add_constant(PLAIN[NUMBERS[::-1]], prepend=False)
    formula = "~ Q('my income') + C(region) + np.tanh(debt) + C(grade)"
    for results, given, label in [
        (sm.Logit(REPAID, PLAIN).fit(disp=0), PLAIN, "1"),
        (sm.Logit(REPAID, with_constant).fit(disp=0), with_constant, "1"),
        (sm.Probit(REPAID, with_constant).fit(disp=0), with_constant, "1"),
        (smf.logit("y" + formula, table).fit(disp=0), table, "1"),
        (
            smf.glm("verdict" + formula, table, family=sm.families.Binomial()).fit(),
            table,
            "approved",
        ),
    ]:
        model = adapted(results, label)
        found = predicted(model, TABLE)
        assert_allclose(found.score, results.predict(given))
        assert_array_equal(found.decision, results.predict(given) > 0.5)
    assert names(model) == ["my income", "region", "debt", "grade"]
    several = smf.mnlogit("tier ~ debt", table).fit(disp=0)
    assert_allclose(predicted(adapted(several, "2"), TABLE).score, several.predict(table)[2])
    unnamed = sm.OLS(AMOUNT, sm.add_constant(PLAIN.to_numpy())).fit()
    model = adapted(unnamed, better="higher", features=NUMBERS)
    assert_allclose(total(explained(model, TABLE)), unnamed.fittedvalues)


def test_statsmodels_asks_for_its_exposure():
    table = PLAIN.assign(log_years=np.log(TABLE.grade))
    results = sm.GLM(
        TIER, sm.add_constant(PLAIN), sm.families.Poisson(), exposure=TABLE.grade
    ).fit()
    with pytest.raises(InputError, match=r"an exposure.*model\.offset"):
        adapted(results, better="lower")
    model = opened(results, table, None, better="lower", offset="log_years")
    assert_allclose(predicted(model, table).score, results.fittedvalues)
    results.remove_data()
    with pytest.raises(InputError, match="an exposure"):
        adapted(results, better="lower", features=NUMBERS)


def test_statsmodels_without_its_data_goes_by_position():
    results = sm.Logit(REPAID, sm.add_constant(PLAIN)).fit(disp=0)
    expected = results.predict()
    results.remove_data()
    assert_allclose(predicted(adapted(results, "1", features=NUMBERS), TABLE).score, expected)


class Plain:
    def predict_proba(self, rows):
        good = expit(-rows.debt.to_numpy())
        return np.column_stack([1 - good, good])


class Strict(Plain):
    """Its labels are neither positions nor in the order of its columns."""

    def predict(self, rows):
        return np.where(self.predict_proba(rows)[:, 1] > 0.7, 0, 2)


@pytest.mark.parametrize(("model", "label", "cut"), [(Plain(), "1", 0.5), (Strict(), "0", 0.7)])
def test_anything_with_predict_proba_is_audited_on_it(model, label, cut):
    found = predicted(adapted(model, label, features=["debt"]), TABLE)
    assert_allclose(found.score, expit(-TABLE.debt))
    assert_array_equal(found.decision, expit(-TABLE.debt) > cut)


def encoded(last, labels=("region",)):
    columns = make_column_transformer((OneHotEncoder(), list(labels)), remainder=StandardScaler())
    return make_pipeline(columns, last)


def as_onnx(estimator, table, path, **options):
    options["target_opset"] = {"": 17, "ai.onnx.ml": 3}
    graph = pytest.importorskip("skl2onnx").to_onnx(estimator, table[:1], **options)
    path.write_bytes(graph.SerializeToString())
    return graph


@pytest.mark.parametrize("zipmap", [True, False])
@pytest.mark.parametrize(
    "last", [LogisticRegression(), RandomForestClassifier(5, max_depth=3, random_state=0)]
)
def test_onnx_with_an_input_for_each_column(last, zipmap, tmp_path):
    table = MIXED.astype({"my income": "float32", "debt": "float32", "children": "float32"})
    estimator = encoded(last).fit(table, VERDICT)
    graph = as_onnx(estimator, table, tmp_path / "model", options={"zipmap": zipmap})
    session = pytest.importorskip("onnxruntime").InferenceSession(str(tmp_path / "model"))
    for source in loaded(tmp_path / "model"), graph, session:
        model = adapted(source, "approved")
        assert set(model.inputs[1].levels) == set(TABLE.region)
        found = predicted(pickle.loads(pickle.dumps(model)), TABLE)
        assert_allclose(found.score, estimator.predict_proba(table)[:, 0], atol=1e-5)
        assert_array_equal(found.decision, estimator.predict(table) == "approved")


def test_onnx_with_one_matrix(tmp_path):
    matrix = PLAIN.to_numpy(np.float32)
    regressor, margins = LinearRegression().fit(matrix, AMOUNT), LinearSVC().fit(matrix, REPAID)
    model = adapted(
        as_onnx(regressor, matrix, tmp_path / "model"), better="higher", features=NUMBERS
    )
    assert_allclose(predicted(model, TABLE).score, regressor.predict(matrix), atol=1e-5)
    found = predicted(
        adapted(as_onnx(margins, matrix, tmp_path / "model"), "1", features=NUMBERS), TABLE
    )
    assert_allclose(found.score, margins.decision_function(matrix), atol=1e-5)


def flavoured(folder, **flavours):
    folder.mkdir(exist_ok=True)
    (folder / "MLmodel").write_text(yaml.safe_dump({"flavors": flavours}))
    return folder


def test_onnx_reads_no_other_file_but_its_mlflow_folders(tmp_path):
    onnx = pytest.importorskip("onnx")
    weights = onnx.numpy_helper.from_array(np.array([[1], [2], [3]], np.float32), "w")
    x, y = (onnx.helper.make_tensor_value_info(n, 1, [None, k]) for n, k in [("x", 3), ("y", 1)])
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("MatMul", ["x", "w"], ["y"])], "g", [x], [y], [weights]
    )
    graph = onnx.helper.make_model(
        graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 17)]
    )
    folder = flavoured(tmp_path / "folder", onnx={"data": "m.onnx"})
    onnx.save(graph, folder / "m.onnx", save_as_external_data=True, location="w", size_threshold=0)
    model = adapted(loaded(folder), better="higher", features=NUMBERS)
    assert_allclose(predicted(model, TABLE).score, PLAIN @ [1, 2, 3], atol=1e-5)
    (folder / "w").rename(tmp_path / "w")
    (folder / "w").symlink_to(tmp_path / "w")
    for path in folder, folder / "m.onnx":
        with pytest.raises(InputError, match="takes data from another file"):
            loaded(path)
    with pytest.raises(InputError, match="takes data from another file"):
        loaded((folder / "m.onnx").rename(tmp_path / "m.onnx"))
    graph.graph.node[0].domain = "com.example"
    (tmp_path / "m.onnx").write_bytes(graph.SerializeToString())
    with pytest.raises(InputError, match=r"com\.example.*--trust-model"):
        loaded(tmp_path / "m.onnx")


def test_an_mlflow_flavour_cannot_vouch_for_itself(tmp_path):
    estimator = LogisticRegression().fit(PLAIN, REPAID)
    claims = {"pickled_model": "model.skops", "serialization_format": "skops"}
    folder = flavoured(tmp_path / "folder", sklearn=claims)
    (folder / "model.skops").write_bytes(pickle.dumps(estimator))
    with pytest.raises(InputError, match="--trust-model"):
        loaded(folder)
    skops.io.dump(estimator, tmp_path / "elsewhere")
    with pytest.raises(InputError, match="outside the folder"):
        loaded(flavoured(folder, sklearn={"pickled_model": "../elsewhere"}))
    (folder / "loader.py").write_text(f"open({str(tmp_path / 'mark')!r}, 'w')")
    with pytest.raises(InputError, match=r"python_function.*--trust-model"):
        loaded(flavoured(folder, python_function={"loader_module": "loader", "code": "."}))
    assert not (tmp_path / "mark").exists()


def test_an_mlflow_signature_names_the_columns_of_an_array(tmp_path):
    mlflow = pytest.importorskip("mlflow")
    estimator = LogisticRegression().fit(PLAIN.to_numpy(), REPAID)
    signature = mlflow.models.infer_signature(PLAIN)
    mlflow.sklearn.save_model(estimator, tmp_path / "m", signature=signature, pip_requirements=[])
    for model in tmp_path / "m", mlflow.pyfunc.load_model(str(tmp_path / "m")):
        for features in [], list(PLAIN)[::-1]:
            config = {"data": {"features": features}, "model": {"favourable": 1}}
            inputs = prepare(config, data=TABLE, model=model, trust_model=True)
            own = estimator.predict_proba(PLAIN.to_numpy())[:, 1]
            assert_allclose(predicted(inputs.model, TABLE).score, own)


def test_mlflow_folders_as_mlflow_saves_them(tmp_path):
    mlflow = pytest.importorskip("mlflow")
    estimator = encoded(LogisticRegression()).fit(MIXED, REPAID)
    expected = estimator.predict_proba(MIXED)[:, 1]
    for form in mlflow.sklearn.SUPPORTED_SERIALIZATION_FORMATS:
        mlflow.sklearn.save_model(
            estimator, tmp_path / form, serialization_format=form, pip_requirements=[]
        )
        found = loaded(tmp_path / form, trust=form != "skops")
        assert_allclose(predicted(adapted(found, "1"), TABLE).score, expected)
    live = mlflow.pyfunc.load_model(str(tmp_path / "cloudpickle"))
    assert_allclose(predicted(adapted(live, "1"), TABLE).score, expected)

    class Rule(mlflow.pyfunc.PythonModel):
        def predict(self, context, model_input):
            return -model_input.debt

    signature = mlflow.models.infer_signature(TABLE[["debt"]].astype("float32"), AMOUNT)
    mlflow.pyfunc.save_model(
        tmp_path / "rule", python_model=Rule(), signature=signature, pip_requirements=[]
    )
    model = adapted(loaded(tmp_path / "rule", trust=True), better="higher")
    assert_allclose(predicted(model, TABLE).score, -TABLE.debt.astype("float32"))


@pytest.fixture(scope="module")
def german():
    path = Path(os.environ.get("AUDITOR_TEST_DATA", "data"), "german.csv")
    if not path.exists():
        pytest.skip("needs german.csv in AUDITOR_TEST_DATA")
    table = pd.read_csv(path)
    inputs = table[
        ["checking_status", "credit_history", "purpose", *table.select_dtypes("number").columns[:2]]
    ]

    def check(model, selected, **settings):
        config = {"data": {}, "protected": ["sex"], "model": {"budget": 10_000, **settings}}
        groups = auditor.audit(config, data=path, model=model, trust_model=True).contents["groups"]
        expected = pd.Series(selected).groupby(table.sex).mean().to_dict()
        assert {row["group"]: row["selection_rate"] for row in groups} == pytest.approx(expected)
        assert 0.1 < np.mean(selected) < 0.9

    return inputs, table.credit_risk, check


def test_german_credit_a_scorecard_and_its_points_table_give_the_same_rates(german, tmp_path):
    inputs, risk, check = german
    card = scorecard(inputs, (risk == "bad").astype(int))
    card.table().to_csv(tmp_path / "points.csv", index=False)
    for model in card, tmp_path / "points.csv":
        check(model, card.score(inputs) >= 520, better="higher", threshold=520)


def test_german_credit_onnx_and_mlflow_give_the_estimators_rates(german, tmp_path):
    inputs, risk, check = german
    estimator = encoded(LogisticRegression(), inputs.columns[:3]).fit(inputs, risk)
    as_onnx(estimator, inputs, tmp_path / "model.onnx")
    options = {"serialization_format": "cloudpickle", "pip_requirements": []}
    pytest.importorskip("mlflow").sklearn.save_model(estimator, tmp_path / "mlflow", **options)
    for model in tmp_path / "model.onnx", tmp_path / "mlflow":
        check(model, estimator.predict(inputs) == "good", favourable="good")
