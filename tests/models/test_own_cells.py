"""The audit's scores are what the user gets by calling the model on the table."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
import skops.io
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

import auditor
from auditor.data import table as table_module
from auditor.errors import InputError
from auditor.models.base import Predictor
from auditor.pipeline.open_inputs import prepare
from tests.helpers.tables import save
from tests.models.test_bank_models import as_onnx, flavoured, scorecard

ROWS = 240
RULE = {"better": "higher", "threshold": 0}
PROBABILITY = {"favourable": 1}
TYPED = ["frame", "arrow", "parquet", "xlsx"]


def source_of(table, form, folder):
    return pa.Table.from_pandas(table) if form == "arrow" else save(table, form, folder)


def opened(source, model, using=RULE, **data):
    return prepare({"data": data, "model": using}, data=source, model=model)


def prediction_of(inputs):
    """Of every row, in the table's order."""
    roles = inputs.roles
    x = np.vstack([roles.matrix(part.read(roles.keys)) for part in inputs.dataset.partitions])
    return Predictor(inputs.model, roles.features).predict(x)


class Spy:
    def __init__(self):
        self.frames = []

    def __call__(self, rows):
        self.frames.append(rows)
        return rows["x"]


def given(source, names, **data):
    spy = Spy()
    prediction_of(opened(source, spy, features=names, **data))
    return spy.frames[-1]


def every_type(rows=ROWS):
    rng = np.random.default_rng(0)

    def some(values, dtype=None):
        return pd.Series([values[i] for i in rng.integers(len(values), size=rows)], dtype=dtype)

    seconds = pd.to_timedelta(rng.integers(10**8, size=rows), "s")
    autumn = pd.Timestamp("2024-10-27", tz="UTC") + pd.to_timedelta(np.arange(rows) % 4 * 30, "min")
    return pd.DataFrame(
        {
            "x": rng.normal(size=rows),
            "int8": rng.integers(-99, 99, rows).astype(np.int8),
            "coded": some([-999, -998, *range(30)]),
            "coded blank": some([-999, np.nan, *range(30)]),
            "nullable": some([None, *range(30)], "Int32"),
            "big": 2**60 + rng.integers(40, size=rows),
            "single": rng.normal(size=rows).astype(np.float32),
            "flag": rng.random(rows) < 0.5,
            "maybe": some([True, False, None], "boolean"),
            "text": some(["AA", "Aa", " Aa", "aa ", "", "?", "None", None]),
            "digits": some(["10", "010", "10.0", "20"]),
            "money": some([f"${n},000" for n in range(1, 40)] + ["Exempt"]),
            "ordered": some(
                ["low", "high", None], pd.CategoricalDtype(["low", "mid", "high"], True)
            ),
            "day": pd.Timestamp("1960-01-01") + seconds,
            "nanoseconds": pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(rows), "ns"),
            "zoned": (pd.Timestamp("2020-01-01") + seconds).tz_localize("Asia/Tokyo"),
            "clocks go back": autumn.tz_convert("Europe/Paris"),
            "date": some([date(2024, 1, day) for day in range(1, 29)]),
            "duration": seconds,
            "decimal": some([Decimal(n) / 100 for n in range(101, 140, 2)]),
        }
    )


@pytest.mark.parametrize("form", ["frame", "arrow", "parquet"])
def test_a_typed_source_gives_the_same_values_and_types(tmp_path, form, monkeypatch):
    monkeypatch.setattr(table_module, "PARTITION_ROWS", 100)
    table = every_type()
    if form == "frame":
        table["mixed"] = pd.Series([1, "1", 1.5, None, np.nan, True] * (ROWS // 6), dtype=object)
        table["bands"] = pd.cut(table.x, [-9, 0, 9])
        table["codes"] = pd.Categorical(table.int8 % 3, [2, 0, 1])
    found = given(source_of(table, form, tmp_path), list(table), missing=["-999", "-998", "?"])
    expected = table if form == "frame" else pa.Table.from_pandas(table).to_pandas()
    if form == "parquet":
        expected = pd.read_parquet(tmp_path / "people.parquet")
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
    if form == "frame":
        assert list(map(repr, found.mixed)) == list(map(repr, table.mixed))


def test_every_call_of_a_whole_audit_holds_cells_that_the_columns_can_hold():
    table = every_type().assign(g=["a", "b"] * (ROWS // 2))
    spy, names = Spy(), list(table)[:-1]
    config = {
        "data": {"features": names, "missing": [-999, "?"]},
        "protected": ["g"],
        "model": {**RULE, "budget": 10_000},
    }
    checks = auditor.audit(config, data=table, model=spy).contents["model_checks"]
    assert (checks["scores"], checks["idle_inputs"]) == ("not_recorded", names[1:])
    assert len(spy.frames) > 10
    for frame in spy.frames:
        assert frame.dtypes.equals(table.dtypes[names])
    seen = pd.concat(spy.frames)
    for name in ("big", "text", "digits", "money", "date", "decimal", "clocks go back"):
        assert seen[name].dropna().isin(table[name]).all(), name


def applicants(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "x": rng.normal(size=ROWS).round(6),
            "code": rng.choice([["10", "20", "30"], ["01", "1", "002"]][seed % 2], ROWS),
            "rating": rng.choice(["AA", "Aa", "aa ", "None"], ROWS),
            "job": pd.Series(rng.choice(["clerk", "Clerk", "cook"], ROWS)).mask(
                rng.random(ROWS) < 0.2
            ),
            "children": rng.integers(4, size=ROWS),
            "owner": rng.random(ROWS) < 0.5,
            "opened": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(rng.integers(90, size=ROWS), "D"),
        }
    )
    effects = [rng.normal(size=99)[pd.factorize(table[name])[0]] for name in list(table)[1:-1]]
    return table, (table.x + 2 * sum(e - e.mean() for e in effects) > 0).astype(int)


def rules(rows):
    return (
        rows.x
        + rows.code.isin(["20", "01"])
        - (rows.rating == "Aa")
        + 2 * (rows.rating == "None")
        - rows.job.isna()
        + (rows.children.astype(str) == "2")
        - rows.owner * (rows.opened.dt.month == 2)
    )


LABELS = ["code", "rating", "job", "children", "owner"]


def one_hot():
    return make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["code", "rating", "children", "owner"]),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder()), ["job"]),
        ("passthrough", ["x"]),
    )


def with_month(rows):
    return rows.assign(x=rows.x + rows.opened.dt.month, job=rows.job.fillna("")).astype(
        {"children": str}
    )


def as_categories(table):
    return table.drop(columns="opened").astype(dict.fromkeys(LABELS[:3], "category"))


def bank_model(kind, table, y, folder):
    """The model or its file, its table, its own scores, and the settings that it needs."""
    table = table.drop(columns=["opened", "job"] if kind in ("formula", "onnx") else "opened")
    if kind == "formula":
        formula = "y ~ x + code + rating + C(children) + owner"
        model = smf.ols(formula, table.assign(y=y - 0.5)).fit()
        return model, table, model.predict(table), RULE
    if kind in ("scorecard", "points"):
        card = scorecard(table.astype({"owner": int}), y)
        if kind == "scorecard":
            return card, table, card.predict_proba(table)[:, 1], PROBABILITY
        card.table().to_csv(folder / "points.csv")
        table = table.astype({"owner": int})
        return folder / "points.csv", table, card.score(table), {**RULE, "threshold": 500}
    if kind == "onnx":
        table = table.astype({"x": "float32"}).drop(columns="owner")
        encode = make_column_transformer(
            (OneHotEncoder(), ["code", "rating", "children"]), remainder="passthrough"
        )
    elif kind == "encoder":
        encode = pytest.importorskip("category_encoders").WOEEncoder(cols=LABELS)
    else:
        encode = one_hot()
    saved = model = make_pipeline(encode, LogisticRegression()).fit(table, y)
    if kind == "onnx":
        as_onnx(model, table, saved := folder / "model.onnx")
    if kind == "mlflow":
        (saved := folder / "model").mkdir()
        skops.io.dump(model, saved / "model.skops")
        flavoured(saved, sklearn={"pickled_model": "model.skops"})
    return saved, table, model.predict_proba(table)[:, 1], PROBABILITY


def fitted(kind, table, y):
    """The model, and the table as that model is given it."""
    if kind == "function":
        return rules, table
    if kind in ("pipeline", "own step"):
        first = [FunctionTransformer(with_month)] * (kind == "own step")
        return make_pipeline(*first, one_hot(), LogisticRegression()).fit(table, y), table
    if kind == "numbers":
        table = table[["x", "children", "owner"]]
        return LogisticRegression().fit(table, y), table
    if kind == "catboost":
        table = table.drop(columns=["opened", "job"])
        model = pytest.importorskip("catboost").CatBoostClassifier(
            8, cat_features=list(table)[1:], verbose=0, allow_writing_files=False, thread_count=1
        )
        return model.fit(table, y), table
    table = as_categories(table)
    if kind == "xgboost":
        model = pytest.importorskip(kind).XGBClassifier(
            n_estimators=8, enable_categorical=True, n_jobs=1
        )
    elif kind == "lightgbm":
        model = pytest.importorskip(kind).LGBMClassifier(
            n_estimators=8, min_data_per_group=5, verbose=-1, n_jobs=1
        )
    else:
        model = HistGradientBoostingClassifier(max_iter=8, categorical_features="from_dtype")
    return model.fit(table, y), table


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    "kind",
    ["function", "pipeline", "own step", "numbers", "histogram", "xgboost", "lightgbm", "catboost"],
)
def test_every_model_on_every_source_decides_as_it_does_by_itself(tmp_path, kind, seed):
    model, table = fitted(kind, *applicants(seed))
    own = model(table) if kind == "function" else model.predict_proba(table)[:, 1]
    decisions = own >= 0 if kind == "function" else model.predict(table) == 1
    using = RULE if kind == "function" else PROBABILITY
    features = list(table) if kind in ("function", "own step") else []
    assert_own_results(model, table, own, decisions, using, features, tmp_path)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("kind", ["formula", "scorecard", "points", "encoder", "onnx", "mlflow"])
def test_a_banks_model_on_every_source_decides_as_it_does_by_itself(tmp_path, kind, seed):
    model, table, own, using = bank_model(kind, *applicants(seed), tmp_path)
    assert_own_results(model, table, own, own >= using.get("threshold", 0.5), using, [], tmp_path)


def assert_own_results(model, table, own, decisions, using, features, tmp_path):
    for form in (*TYPED, "csv"):
        source = source_of(table, form, tmp_path)
        try:
            inputs = opened(source, model, using, features=features)
        except InputError as error:
            assert form == "csv" and "`data.types`" in str(error)
            recorded = save(table.assign(s=own), form, tmp_path)
            score = {"column": "s", "better": "higher"}
            inputs = opened(recorded, model, using, features=features, score=score)
        found = prediction_of(inputs)
        assert_allclose(found.score, own, atol=1e-6, err_msg=form)
        assert_array_equal(found.decision, decisions, form)


def areas(values=("10", "20")):
    rng = np.random.default_rng(0)
    return pd.DataFrame({"area": rng.choice(values, ROWS), "x": rng.normal(size=ROWS).round(4)})


def lower_for(value):
    return lambda rows: rows.x - 2 * (rows.area == value)


@pytest.mark.parametrize(
    ("values", "model", "setting", "missing"),
    [
        (("10", "20"), lower_for("20"), "text", []),
        (("007", "010"), lower_for("007"), "text", []),
        (("Car", "None"), lower_for("None"), "text", []),
        ((" a", " b"), lower_for(" a"), "text", []),
        (("true", "false"), lower_for("true"), "text", []),
        ((10.0, 20.0), lambda rows: rows.x - 2 * (rows.area.astype(str) == "20.0"), "number", []),
        ((1, 2, -999), lambda rows: rows.x + rows.area.fillna(2).clip(0) - 1, "integer", [-999]),
    ],
)
def test_text_that_leaves_it_open_is_settled_by_a_record_or_a_setting(
    tmp_path, values, model, setting, missing
):
    table = areas(values)
    own = model(table)
    path = save(
        table.assign(s=own.round(2), d=own >= 0, noise=table.x > 0)[["x", "s", "d", "area"]],
        "csv",
        tmp_path,
    )
    data = {"features": ["area", "x"], "missing": missing}
    with pytest.raises(InputError, match=f"`data.types` how it is given 'area' as .*`{setting}`"):
        opened(path, model, **data)
    for answer in (
        {"types": {"area": setting}},
        {"score": {"column": "s", "better": "higher"}},
        {"decision": {"column": "d", "favourable": True}},
    ):
        assert_allclose(prediction_of(opened(path, model, **data, **answer)).score, own)


@pytest.mark.parametrize(
    ("values", "choices", "answer"),
    [
        (("Car", "House", "N/A"), "`text` or `{type: text, blank:", {"type": "text"}),
        (("Car", "None", "N/A"), "`text` or `{type: text, blank:", {"type": "text"}),
        ((10, 20, "N/A"), "`number` or", {"type": "number"}),
    ],
)
def test_a_sheets_word_for_a_blank_is_asked_about_unless_the_model_knows_it(
    tmp_path, values, choices, answer
):
    table = areas().assign(area=[values[row % 3] for row in range(ROWS)])
    path, features = save(table, "xlsx", tmp_path), ["area", "x"]

    def lower_for_blanks(rows):
        return rows.x - 2 * rows.area.isna() - (rows.area == values[1])

    with pytest.raises(InputError) as asked:
        opened(path, lower_for_blanks, features=features)
    assert f"given 'area' as {choices}" in str(asked.value)
    types = {"area": answer | {"blank": ["N/A"]}}
    own = lower_for_blanks(pd.read_excel(path, keep_default_na=False, na_values=["N/A"]))
    found = prediction_of(opened(path, lower_for_blanks, features=features, types=types))
    assert_allclose(found.score, own)
    found = prediction_of(opened(path, lower_for("N/A"), features=features))
    assert_allclose(found.score, lower_for("N/A")(table))


def test_a_record_that_fits_no_reading_settles_nothing(tmp_path):
    path = save(areas().assign(d=[1] * (ROWS - 5) + [0] * 5), "csv", tmp_path)
    decision = {"column": "d", "favourable": 1}
    with pytest.raises(InputError, match=r"data\.types"):
        opened(path, lower_for("20"), features=["area", "x"], decision=decision)


def test_one_late_cell_is_enough_to_ask(tmp_path):
    table = pd.concat([areas(("Car", "House"))] * 40, ignore_index=True)
    table["area"] += (table.index % 700).astype(str)
    table.loc[len(table) - 2, "area"] = "None"
    with pytest.raises(InputError, match=r'`\{type: text, blank: \["None"\]\}` or `text`'):
        opened(save(table, "csv", tmp_path), lower_for("None"), features=["area", "x"])


@pytest.mark.parametrize(
    ("written", "read", "model", "data"),
    [
        (("10", "20"), (10, 20), lower_for(20), {}),
        ((" a", " b"), ("a", "b"), lower_for("a"), {}),
        (("$1,500", "($20)"), (1500, -20), lambda rows: rows.area + rows.x, {}),
        (("5%", "7.5%"), (0.05, 0.075), lambda r: r.area + r.x, {"types": {"area": "fraction"}}),
        (
            ("1", "-9"),
            (1, 0),
            lambda r: r.area.fillna(0) + r.x,
            {"types": {"area": {"type": "number", "blank": -9}}},
        ),
        (("13/01/2024", "02/03/2024"), (1, 3), lambda rows: rows.area.dt.month + rows.x, {}),
    ],
)
def test_text_with_one_sensible_reading_needs_no_question(tmp_path, written, read, model, data):
    table = areas(written)[["x", "area"]]
    found = prediction_of(
        opened(save(table, "csv", tmp_path), model, features=["area", "x"], **data)
    )
    values = table.area.map(dict(zip(written, read, strict=True)))
    is_test = read in ((10, 20), ("a", "b"))
    assert_allclose(found.score, model(table.assign(area=values)) if is_test else values + table.x)


def test_an_empty_cell_is_the_empty_text_if_the_model_knows_that(tmp_path):
    table = areas(("", "a", "b")).astype({"area": "category"})[["x", "area"]]
    model = pytest.importorskip("lightgbm").LGBMClassifier(
        n_estimators=4, min_data_per_group=5, verbose=-1, n_jobs=1
    )
    model.fit(table, table.area == "")
    found = prediction_of(opened(save(table, "csv", tmp_path), model, {"favourable": True}))
    assert_allclose(found.score, model.predict_proba(table)[:, 1])


@pytest.mark.parametrize(
    ("first", "later"),
    [([1, 2], [2.5, 3]), (np.int8([1, 2]), [1000, 3]), (np.float32([1, 2]), [123456.789, 3])],
)
def test_a_later_file_may_need_a_wider_type(tmp_path, first, later):
    for name, values in enumerate([first, later]):
        pd.DataFrame({"x": values}).to_parquet(tmp_path / f"{name}.parquet")
    assert given(tmp_path, ["x"]).x.tolist() == [*first, *later]
    pd.DataFrame({"x": ["a", "b"]}).to_parquet(tmp_path / "2.parquet")
    with pytest.raises(InputError, match="one type in some rows"):
        given(tmp_path, ["x"])


@pytest.mark.parametrize("encoded", [False, True])
def test_a_model_that_takes_codes_gets_them_and_groups_keep_their_value_labels(tmp_path, encoded):
    table = areas((1.0, 2.0))
    labels = {"area": {1: "North", 2: "South"}}
    pyreadstat.write_sav(table, tmp_path / "t.sav", variable_value_labels=labels)
    step = OneHotEncoder(handle_unknown="ignore") if encoded else "passthrough"
    encode = make_column_transformer((step, ["area"]), remainder="passthrough")
    model = make_pipeline(encode, LogisticRegression()).fit(table, table.x + table.area > 1.5)
    config = {"data": {}, "protected": ["area"], "model": {"favourable": True, "budget": 10_000}}
    report = auditor.audit(config, data=tmp_path / "t.sav", model=model)
    own = pd.Series(model.predict(table)).groupby(table.area.map(labels["area"])).mean()
    rates = {row["group"]: row["selection_rate"] for row in report.contents["groups"]}
    assert rates == pytest.approx(own.to_dict())
    assert "flagged" in {f["status"] for f in report.findings if f["check"] == "protected_input"}


def test_a_level_is_respelled_only_where_the_table_lacks_the_models_spelling():
    table = areas(("north", "south", "AA"))
    encode = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["area"]))
    model = make_pipeline(encode, LogisticRegression()).fit(table, table.area != "south")
    exported = table.replace({"north": "NORTH "})
    exported.loc[exported.index[exported.area == "AA"][:9], "area"] = "Aa"
    inputs = opened(exported, model, {"favourable": True})
    own = model.predict_proba(exported.replace({"NORTH ": "north"}))[:, 1]
    assert_allclose(prediction_of(inputs).score, own)
    (note,) = inputs.dataset.notes
    assert note.kind == "spellings_matched"
    assert note.details["merges"] == [{"level": "north", "spellings": ["NORTH "]}]
