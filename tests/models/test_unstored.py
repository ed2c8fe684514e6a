"""What a booster's file leaves out: a code for missing, an offset, and the order of columns."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import auditor
from auditor.errors import InputError
from auditor.models.adapt import adapt
from auditor.models.adapters.base import Unstored
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.scan import scan_sample
from tests.helpers.model_cases import explained, predicted, reading, total
from tests.models.test_boosters import LIBRARIES, catboost, forms, make

RNG = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "debt": RNG.normal(size=1500),
        "years": RNG.gamma(2, 4, 1500),
        "owner": RNG.integers(0, 2, 1500),
    }
)
GAPS = RNG.random(len(X)) < 0.3
OFFSET = RNG.normal(-1, 0.7, len(X))
MARGIN = 0.2 * X.years - X.debt + X.owner - 2
Y = (RNG.random(len(X)) < expit(np.where(GAPS, 2, MARGIN))).astype(int)
CODED = X.assign(years=X.years.mask(GAPS, -999))


def opened(source, table, favourable="1", features=(), better=None, **unstored):
    model = adapt(source, reading(favourable, better, features=features), Unstored(**unstored))
    model.bind(list(table), "audit.yaml")
    return model


def check(model, table):
    model._adapter.check_reading(model.fed(table.astype(float)))


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_missing_code_is_noticed_and_then_applied(library, tmp_path):
    blank = CODED.replace(-999, np.nan)
    estimator = make(library, trees=12).fit(blank, Y)
    file = forms(estimator, tmp_path)[1]
    if library != "catboost":  # To CatBoost a blank is the lowest value, as this code is.
        with pytest.raises(InputError, match=r"'years'.*`model.missing: -999`"):
            check(opened(file, CODED), CODED)
    check(opened(file, CODED, missing=np.nan), CODED)
    check(opened(file, blank), blank)
    found = predicted(opened(file, CODED, missing=-999), CODED)
    assert_allclose(found.score, estimator.predict_proba(blank)[:, 1], atol=1e-7)


@pytest.mark.parametrize("names", [list(X), ["owner"]])
def test_a_sparse_matrix_is_noticed(names, tmp_path):
    sparse = csr_matrix(X[names].to_numpy())
    estimator = make("xgboost", max_depth=3).fit(sparse, Y)
    file = forms(estimator, tmp_path)[1]
    with pytest.raises(InputError, match=r"sparse matrix.*`model.missing: 0`"):
        check(opened(file, X, features=names), X)
    found = predicted(opened(file, X, features=names, missing=0), X)
    assert_allclose(found.score, estimator.predict_proba(sparse)[:, 1], atol=1e-7)


@pytest.mark.parametrize("library", LIBRARIES)
def test_swapped_columns_are_noticed_but_drift_and_plain_codes_are_not_refused(library):
    estimator = make(library).fit(CODED.to_numpy(), Y)
    with pytest.raises(InputError, match="'years', 'debt' change places"):
        check(opened(estimator, CODED, features=["years", "debt", "owner"]), CODED)
    drifted = CODED.assign(debt=CODED.debt + 1, owner=CODED.owner * (RNG.random(len(X)) < 0.3))
    for table in CODED, drifted, drifted[GAPS], drifted[~GAPS]:
        check(opened(estimator, table, features=list(X)), table)


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("counts", [False, True])
def test_an_offset_is_added_as_in_training(library, counts, tmp_path):
    rng, table = np.random.default_rng(1), X.assign(exposure=OFFSET)
    y = (
        rng.poisson(np.exp(MARGIN / 3 + OFFSET))
        if counts
        else rng.random(len(X)) < expit(MARGIN + OFFSET)
    )
    key = {"xgboost": "base_margin", "lightgbm": "init_score", "catboost": "baseline"}[library]
    loss = {"xgboost": "count:poisson", "lightgbm": "poisson", "catboost": "Poisson"}[library]
    options = {"kind": "Regressor", "objective": loss} if counts else {}
    estimator = make(library, trees=12, **options).fit(X, y.astype(int), **{key: OFFSET})
    if library == "xgboost":
        margin = estimator.predict(X, output_margin=True, base_margin=OFFSET)
    elif library == "lightgbm":
        margin = estimator.predict(X, raw_score=True) + OFFSET
    else:
        margin = estimator.predict(
            catboost.Pool(X, baseline=OFFSET), prediction_type="RawFormulaVal"
        )
    expected = np.exp(margin) if counts else expit(margin)
    meaning = {"favourable": None, "better": "lower"} if counts else {}
    for source in forms(estimator, tmp_path):
        model = opened(source, table, offset="exposure", **meaning)
        assert_allclose(predicted(model, table).score, expected, rtol=1e-5)
        if not counts:
            assert_allclose(total(explained(model, table)), expected, atol=1e-5)
        if library != "catboost":
            with pytest.raises(InputError, match=r"trained with an offset.*model\.offset"):
                opened(source, table, **meaning)
        assert len(opened(source, table, offset="", **meaning).inputs) == 3


@pytest.mark.parametrize(
    ("library", "options"),
    [
        ("xgboost", {"subsample": 0.7}),
        ("xgboost", {"base_score": 9}),
        ("lightgbm", {"boosting_type": "dart", "drop_rate": 0.5}),
        ("lightgbm", {"boost_from_average": False}),
    ],
)
def test_a_table_cut_by_a_column_shows_neither_an_offset_nor_a_code(library, options):
    table = X.assign(years=X.years.round())
    later = table.years > 8
    estimator = make(library, "Regressor", trees=20, **options).fit(table[later], X.years[later])
    check(opened(estimator, table, None, better="higher"), table[~later])


def test_the_config_reaches_the_model_and_never_does_nothing(tmp_path):
    estimator = make("xgboost", missing=-999).fit(CODED, Y)
    estimator.save_model(tmp_path / "model.json")
    table = CODED.assign(group=np.where(GAPS, "a", "b"))
    config = {
        "data": {},
        "protected": ["group"],
        "model": {"favourable": 1, "missing": -999, "budget": 10_000},
    }
    report = auditor.audit(config, data=table, model=tmp_path / "model.json")
    rates = {row["group"]: row["selection_rate"] for row in report.contents["groups"]}
    assert rates == pytest.approx(
        pd.Series(estimator.predict(CODED)).groupby(table.group).mean().to_dict()
    )
    with pytest.raises(InputError, match="only for a booster"):
        auditor.audit(config, data=table, model=LogisticRegression().fit(X, Y))


def test_recorded_scores_outweigh_the_trees_if_there_are_enough_of_them():
    estimator = make("xgboost").fit(CODED.to_numpy(), Y)
    order = ["years", "debt", "owner"]
    scores = pd.Series(estimator.predict_proba(CODED[order].to_numpy())[:, 1])
    data = {"features": order, "score": {"column": "s", "better": "higher"}}
    config = {"data": data, "model": {"favourable": 1}}
    scan_sample(prepare(config, data=CODED.assign(s=scores), model=estimator))
    few = CODED.assign(s=scores[:50], approved=Y)
    data["decision"] = {"column": "approved", "favourable": 1}
    with pytest.raises(InputError, match="change places"):
        scan_sample(prepare(config, data=few, model=estimator))
