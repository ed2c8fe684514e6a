import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from auditor.errors import InputError
from tests.helpers.model_cases import (
    AMOUNT,
    CATEGORIES,
    LABELS,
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

xgboost = pytest.importorskip("xgboost")
lightgbm = pytest.importorskip("lightgbm")
catboost = pytest.importorskip("catboost")

LIBRARIES = ["xgboost", "lightgbm", "catboost"]


def make(library, kind="Classifier", labels=(), trees=8, **options):
    if library == "xgboost":
        options = {"enable_categorical": True, "n_jobs": 1, **options}
        return getattr(xgboost, f"XGB{kind}")(n_estimators=trees, **options)
    if library == "lightgbm":
        options = {"verbose": -1, "n_jobs": 1, "min_data_per_group": 5, **options}
        return getattr(lightgbm, f"LGBM{kind}")(n_estimators=trees, **options)
    options = {"verbose": 0, "allow_writing_files": False, "thread_count": 1, **options}
    return getattr(catboost, f"CatBoost{kind}")(
        trees, cat_features=tuple(labels) or None, **options
    )


def forms(estimator, folder):
    """The wrapper, and what its own file gives under a name that says nothing."""
    path = folder / "model.json"
    getattr(estimator, "booster_", estimator).save_model(str(path))
    return [estimator, loaded(path.rename(folder / "model.bin"))]


def check_classifier(source, estimator, table, label="1", exact=True, **settings):
    model = adapted(source, label, table, **settings)
    classes = [str(known) for known in estimator.classes_]
    own = estimator.predict_proba(table)[:, classes.index(label)]
    found = predicted(model, table)
    assert_allclose(found.score, own, atol=1e-7)
    assert_array_equal(found.decision, np.ravel(estimator.predict(table)).astype(str) == label)
    attribution = explained(model, table)
    assert (attribution is not None) == exact
    if exact:
        assert_allclose(total(attribution), own, atol=1e-5)
    return model


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("label", ["0", "1"])
def test_a_classifier_gives_its_own_scores_whatever_the_order(library, label, tmp_path):
    table = CATEGORIES.assign(debt=TABLE.debt.mask(TABLE.index % 9 == 0))
    if library != "catboost":
        table = table.assign(region=table.region.mask(TABLE.index % 11 == 0))
    estimator = make(library, labels=LABELS).fit(table, REPAID)
    for source in forms(estimator, tmp_path):
        model = check_classifier(source, estimator, table, label)
        assert names(model) == list(TABLE)
        check_classifier(source, estimator, table[table.region != "south"], label)


@pytest.mark.parametrize("library", LIBRARIES)
def test_several_classes(library, tmp_path):
    estimator = make(library, labels=LABELS).fit(CATEGORIES, TIER)
    for source in forms(estimator, tmp_path):
        check_classifier(source, estimator, CATEGORIES, "2", exact=False)


@pytest.mark.parametrize(
    ("library", "options", "exact"),
    [
        *((library, {}, True) for library in LIBRARIES),
        ("xgboost", {"objective": "count:poisson"}, False),
        ("lightgbm", {"objective": "poisson"}, False),
        ("lightgbm", {"reg_sqrt": True}, False),
        ("lightgbm", {"linear_tree": True}, False),
        ("catboost", {"loss_function": "Poisson"}, False),
    ],
)
def test_a_regressor(library, options, exact, tmp_path):
    estimator = make(library, "Regressor", LABELS, **options).fit(CATEGORIES, np.abs(AMOUNT))
    own = estimator.predict(CATEGORIES)
    for source in forms(estimator, tmp_path):
        model = adapted(source, better="lower")
        assert_allclose(predicted(model, TABLE).score, own, rtol=1e-6)
        attribution = explained(model, TABLE)
        assert (attribution is not None) == exact
        if exact:
            assert_allclose(total(attribution), -own, atol=1e-4)


@pytest.mark.parametrize(
    ("library", "options", "target", "exact"),
    [
        ("xgboost", {"objective": "multi:softmax"}, TIER, False),
        ("xgboost", {"objective": "multi:softprob", "num_class": 2}, None, True),
        ("xgboost", {"booster": "dart", "rate_drop": 0.3}, REPAID, True),
        ("xgboost", {"booster": "gblinear"}, REPAID, False),
        ("xgboost", {"missing": 0}, REPAID, True),
        ("lightgbm", {"boosting_type": "rf", "subsample": 0.5, "subsample_freq": 1}, REPAID, False),
        ("lightgbm", {"sigmoid": 2}, REPAID, False),
        ("catboost", {"loss_function": "MultiClass"}, REPAID, True),
        ("catboost", {"loss_function": "CrossEntropy"}, REPAID, True),
        # CatBoost's own values for these trees do not add up to its scores.
        ("catboost", {"grow_policy": "Lossguide"}, REPAID, False),
    ],
)
def test_less_common_settings(library, options, target, exact):
    estimator = make(library, **options).fit(PLAIN, REPAID if target is None else target)
    if target is None:
        # Its own `predict` gives two columns here, so only the scores can be compared.
        found = explained(adapted(estimator, "0"), PLAIN)
        assert_allclose(total(found), estimator.predict_proba(PLAIN)[:, 0], atol=1e-5)
    else:
        check_classifier(estimator, estimator, PLAIN, exact=exact)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_model_without_names(library, tmp_path):
    estimator = make(library).fit(PLAIN.to_numpy(), REPAID)
    for source in forms(estimator, tmp_path):
        found = predicted(adapted(source, "1", features=NUMBERS), TABLE)
        assert_allclose(found.score, estimator.predict_proba(PLAIN.to_numpy())[:, 1])
        with pytest.raises(InputError, match=r"data\.features"):
            adapted(source, "1")


@pytest.mark.parametrize("library", LIBRARIES)
def test_early_stopping_holds_for_scores_and_shap(library, tmp_path):
    estimator = make(library, trees=60, learning_rate=0.9, early_stopping_rounds=10)
    estimator.fit(PLAIN[:300], REPAID[:300], eval_set=[(PLAIN[300:], REPAID[300:])])
    sources = forms(estimator, tmp_path)
    for source in sources:
        check_classifier(source, estimator, PLAIN)


def test_a_native_booster_scores_as_its_own_predict_does(tmp_path):
    rows, later = (xgboost.DMatrix(PLAIN[part], REPAID[part]) for part in np.s_[:300, 300:])
    options = {"evals": [(later, "later")], "early_stopping_rounds": 10, "verbose_eval": False}
    booster = xgboost.train({"objective": "binary:logistic", "eta": 0.9}, rows, 60, **options)
    assert booster.best_iteration + 1 < booster.num_boosted_rounds()
    booster.save_model(tmp_path / "model.json")
    for source in booster, loaded(tmp_path / "model.json"):
        found = predicted(adapted(source, "1"), PLAIN)
        assert_allclose(found.score, booster.predict(xgboost.DMatrix(PLAIN)), atol=1e-7)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_sparse_pipeline_stays_sparse(library):
    columns = make_column_transformer(
        (OneHotEncoder(), LABELS), ("passthrough", NUMBERS), sparse_threshold=1
    )
    pipeline = make_pipeline(columns, make(library)).fit(TABLE, REPAID)
    check_classifier(pipeline, pipeline, TABLE)


@pytest.mark.parametrize("library", LIBRARIES)
def test_native_categories_inside_wrappers(library):
    columns = make_column_transformer(
        (StandardScaler(), ["debt"]), remainder="passthrough", verbose_feature_names_out=False
    ).set_output(transform="pandas")
    pipeline = make_pipeline(columns, make(library, labels=LABELS)).fit(CATEGORIES, REPAID)
    check_classifier(pipeline, pipeline, CATEGORIES[CATEGORIES.region != "south"])
    calibrated = CalibratedClassifierCV(make(library, labels=LABELS), cv=2)
    check_classifier(calibrated.fit(CATEGORIES, REPAID), calibrated, CATEGORIES, exact=False)
    fixed = FixedThresholdClassifier(make(library, labels=LABELS), threshold=0.4)
    check_classifier(fixed.fit(CATEGORIES, REPAID), fixed, CATEGORIES)


def test_a_subclass_keeps_its_own_rule():
    class Strict(xgboost.XGBClassifier):
        def predict(self, x):
            return (self.predict_proba(x)[:, 1] > 0.8).astype(int)

    estimator = Strict(n_estimators=5, enable_categorical=True).fit(CATEGORIES, REPAID)
    check_classifier(estimator, estimator, CATEGORIES, exact=False)


def test_labels_are_known_only_where_the_model_stores_them(tmp_path):
    estimator = make("catboost").fit(PLAIN, VERDICT)
    estimator.set_probability_threshold(0.4)
    estimator.save_model(str(tmp_path / "as.json"), format="json")
    for source in [*forms(estimator, tmp_path), loaded(tmp_path / "as.json")]:
        assert check_classifier(source, estimator, PLAIN, "approved").description.threshold == 0.6
    wrapper, file = forms(make("lightgbm").fit(PLAIN, VERDICT), tmp_path)
    check_classifier(wrapper, wrapper, PLAIN, "approved")
    with pytest.raises(InputError, match=r"model\.favourable.*'0', '1'"):
        adapted(file, "approved")


def test_a_single_precision_score_on_the_threshold_is_favourable():
    estimator = make("xgboost", "Regressor", base_score=0.7).fit(PLAIN, np.full(len(PLAIN), 0.7))
    assert float(estimator.predict(PLAIN)[0]) < 0.7
    for better in ("higher", "lower"):
        found = predicted(adapted(estimator, better=better, threshold=0.7), PLAIN)
        assert found.decision.all()
        assert (found.score == 0.7).all()


def test_unseen_and_missing_levels_do_what_the_library_does():
    strange = CATEGORIES.assign(region=CATEGORIES.region.cat.rename_categories({"01": "1"}))
    estimator = make("lightgbm").fit(CATEGORIES, REPAID)
    model = check_classifier(estimator, estimator, strange)
    assert model.unseen_levels("region", ["1", "north"]) == ["1"]
    estimator = make("xgboost").fit(CATEGORIES, REPAID)
    for source in (estimator, make_pipeline(estimator)):
        with pytest.raises(InputError, match="'region' holds the level '1'"):
            predicted(adapted(source, "1"), strange)
    model = adapted(make("catboost", labels=LABELS).fit(TABLE, REPAID), "1")
    with pytest.raises(InputError, match="'region' has missing values"):
        predicted(model, TABLE.assign(region=TABLE.region.mask(TABLE.index == 5)))


def test_xgboost_categories_that_are_cut_short_or_not_stored_are_refused(tmp_path):
    table = CATEGORIES.assign(region=CATEGORIES.region.cat.rename_categories(list("東西南北")))
    estimator = make("xgboost").fit(table, REPAID)
    content = json.loads(estimator.get_booster().save_raw("json"))
    stored = content["learner"]["gradient_booster"]["model"].pop("cats")
    if len(stored["enc"][1]["values"]) < len("東西南北".encode()):
        with pytest.raises(InputError, match=r"not ASCII, as those of 'region' are\. Upgrade"):
            adapted(estimator, "1")
    else:
        check_classifier(estimator, estimator, table)
    content["version"] = [2, 1, 0]
    (tmp_path / "old.json").write_text(json.dumps(content, indent=2))
    with pytest.raises(InputError, match="does not record the categories of 'region'"):
        adapted(loaded(tmp_path / "old.json"), "1")


def test_lightgbm_categories_that_are_ordered_or_declared(tmp_path):
    ordered = CATEGORIES.assign(grade=pd.Categorical(TABLE.grade, [7, 2, 10], ordered=True))
    for table, declared in [
        (ordered, "auto"),
        (CATEGORIES, ["region", "grade", "children"]),
        (TABLE[[*NUMBERS, "grade"]], ["grade"]),
    ]:
        estimator = make("lightgbm").fit(table, REPAID, categorical_feature=declared)
        for source in forms(estimator, tmp_path):
            check_classifier(source, estimator, table)
    twins = ordered.assign(children=TABLE.children % 3)
    with pytest.raises(InputError, match="more than one reading fits"):
        adapted(make("lightgbm").fit(twins, REPAID), "1")


def test_a_lightgbm_file_with_windows_line_ends_or_cut_short(tmp_path):
    estimator = make("lightgbm").fit(CATEGORIES, REPAID)
    text, path = estimator.booster_.model_to_string(), tmp_path / "model.txt"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    check_classifier(loaded(path), estimator, CATEGORIES)
    path.write_text(text[: len(text) // 2])
    with pytest.raises(InputError, match="cut short"):
        loaded(path)


def test_catboost_labels_without_names():
    array = TABLE.to_numpy()
    estimator = make("catboost").fit(array, REPAID, cat_features=[1, 3])
    found = predicted(adapted(estimator, "1", features=list(TABLE)), TABLE)
    assert_allclose(found.score, estimator.predict_proba(array)[:, 1])
