import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, linear_model, model_selection, preprocessing
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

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
    as_read,
    explained,
    names,
    predicted,
    total,
)


def encoded(last, encoder=None, **options):
    labels = (encoder or OneHotEncoder(handle_unknown="ignore"), LABELS)
    return make_pipeline(
        make_column_transformer(labels, (StandardScaler(), NUMBERS), **options), last
    )


def forest(**options):
    return ensemble.RandomForestClassifier(10, random_state=0, **options)


def boosted(**options):
    return ensemble.HistGradientBoostingClassifier(
        categorical_features="from_dtype", max_iter=10, **options
    )


def on_numbers(*steps):
    columns = make_column_transformer((OneHotEncoder(), LABELS), (make_pipeline(*steps), NUMBERS))
    return make_pipeline(columns, LogisticRegression())


def two_models():
    return [("a", encoded(LogisticRegression())), ("b", encoded(forest()))]


# name: the model, its table, and the units of exact SHAP where there is any.
CLASSIFIERS = {
    "logistic": (LogisticRegression(), PLAIN, "log-odds"),
    "tree": (DecisionTreeClassifier(max_depth=5), PLAIN, "probability"),
    "forest with tied votes": (forest(), PLAIN, "probability"),
    "boosting": (ensemble.GradientBoostingClassifier(n_estimators=10), PLAIN, "log-odds"),
    "exponential loss": (
        ensemble.GradientBoostingClassifier(n_estimators=5, loss="exponential"),
        PLAIN,
        None,
    ),
    "histogram boosting": (boosted(), PLAIN, "log-odds"),
    "native categories": (boosted(), CATEGORIES, None),
    "neighbours with ties": (KNeighborsClassifier(4), PLAIN, None),
    "bayes": (GaussianNB(), PLAIN, None),
    "one-hot": (encoded(LogisticRegression()), TABLE, "log-odds"),
    "sparse one-hot": (encoded(LogisticRegression(), sparse_threshold=1), TABLE, "log-odds"),
    "sparse forest": (encoded(forest(), sparse_threshold=1), TABLE, "probability"),
    "dropped and rare levels": (
        encoded(LogisticRegression(), OneHotEncoder(drop="first", max_categories=3)),
        TABLE,
        "log-odds",
    ),
    "ordinal": (encoded(boosted(), preprocessing.OrdinalEncoder()), TABLE, "log-odds"),
    "target": (encoded(LogisticRegression(), preprocessing.TargetEncoder()), TABLE, "log-odds"),
    "bins": (on_numbers(preprocessing.KBinsDiscretizer(3, strategy="uniform")), TABLE, "log-odds"),
    "splines": (on_numbers(preprocessing.SplineTransformer()), TABLE, "log-odds"),
    "union": (
        on_numbers(make_union(StandardScaler(), FunctionTransformer(np.abs))),
        TABLE,
        "log-odds",
    ),
    "components": (on_numbers(PCA(3)), TABLE, None),
    "products": (on_numbers(preprocessing.PolynomialFeatures()), TABLE, None),
    "own function": (on_numbers(FunctionTransformer(lambda x: x.iloc[:, ::-1])), TABLE, None),
    "nested": (make_pipeline("passthrough", encoded(LogisticRegression())), TABLE, "log-odds"),
    "calibrated": (CalibratedClassifierCV(encoded(forest()), cv=2), TABLE, None),
    "calibrated inside": (encoded(CalibratedClassifierCV(LinearSVC(), cv=2)), TABLE, None),
    "searched": (
        model_selection.GridSearchCV(
            encoded(LogisticRegression()), {"logisticregression__C": [0.1, 1]}, cv=2
        ),
        TABLE,
        "log-odds",
    ),
    "tuned": (TunedThresholdClassifierCV(encoded(LogisticRegression()), cv=2), TABLE, "log-odds"),
    "fixed on a tie": (FixedThresholdClassifier(forest(), threshold=0.3), PLAIN, "probability"),
    "fixed for the first class": (
        encoded(FixedThresholdClassifier(forest(), threshold=0.8, pos_label="approved")),
        TABLE,
        "probability",
    ),
    "fixed on the margin": (
        FixedThresholdClassifier(
            LogisticRegression(), threshold=1.0, response_method="decision_function"
        ),
        PLAIN,
        None,
    ),
    "voting": (ensemble.VotingClassifier(two_models(), voting="soft"), TABLE, None),
    "stacking": (ensemble.StackingClassifier(two_models(), cv=2), TABLE, None),
}


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_scores_decisions_and_shap_are_the_classifiers_own(name):
    estimator, table, units = CLASSIFIERS[name]
    estimator.fit(table, VERDICT)
    for position, label in enumerate(["approved", "denied"]):
        model = adapted(estimator, label)
        own = estimator.predict_proba(table)[:, position]
        found = predicted(model, table)
        assert_allclose(found.score, own, atol=1e-12)
        assert_array_equal(found.decision, estimator.predict(table) == label)
        attribution = explained(model, table)
        assert (attribution and attribution.units) == units
        if attribution:
            assert attribution.values.shape == table.shape
            assert_allclose(total(attribution), own, atol=1e-6)


REGRESSORS = {
    "linear": (encoded(Ridge()), True),
    "tree": (encoded(DecisionTreeRegressor(max_depth=4)), True),
    "forest": (encoded(ensemble.ExtraTreesRegressor(5, max_depth=4)), True),
    "boosting": (encoded(ensemble.HistGradientBoostingRegressor(max_iter=5)), True),
    "log link": (encoded(linear_model.PoissonRegressor()), False),
    "log target": (
        TransformedTargetRegressor(encoded(Ridge()), func=np.log, inverse_func=np.exp),
        False,
    ),
}


@pytest.mark.parametrize("name", REGRESSORS)
def test_a_regressor_where_lower_is_better_keeps_its_score_and_negates_shap(name):
    estimator, exact = REGRESSORS[name]
    own = estimator.fit(TABLE, AMOUNT + 20).predict(TABLE)
    model = adapted(estimator, better="lower")
    found = predicted(model, TABLE)
    assert_allclose(found.score, own)
    assert found.decision is None
    attribution = explained(model, TABLE)
    assert (attribution is not None) == exact
    if exact:
        assert_allclose(total(attribution), -own, atol=1e-5)
    cut = adapted(estimator, better="lower", threshold=own[0])
    assert_array_equal(predicted(cut, TABLE).decision, own <= own[0])


def test_linear_shap_is_weight_times_distance_from_the_whole_background():
    estimator = LinearRegression().fit(PLAIN, AMOUNT)
    model = adapted(estimator, better="higher")
    frame = as_read(model, PLAIN)
    found = model.exact_shap(frame[:50], frame[50:])
    assert_allclose(found.values, estimator.coef_ * (PLAIN[:50] - PLAIN[50:].mean()))


def test_one_hot_values_are_summed_with_their_signs_by_structure_not_by_name():
    table = pd.DataFrame({"region": TABLE.region, "region_north": TABLE.debt})
    columns = make_column_transformer((OneHotEncoder(), ["region"]), remainder="passthrough")
    pipeline = make_pipeline(columns, linear_model.Ridge()).fit(table, AMOUNT)
    weights = pipeline[-1].coef_
    effect = table.region.map(dict(zip(sorted(set(table.region)), weights, strict=False)))
    values = explained(adapted(pipeline, table=table, better="higher"), table).values
    assert_allclose(values[:, 0], effect - effect.mean())
    assert_allclose(values[:, 1], weights[-1] * (TABLE.debt - TABLE.debt.mean()))


@pytest.mark.parametrize(("estimator", "exact"), [(LogisticRegression(), False), (forest(), True)])
def test_several_favourable_classes_count_against_the_rest(estimator, exact):
    own = estimator.fit(PLAIN, TIER).predict_proba(PLAIN)
    model = adapted(estimator, ("0", "2"))
    found = predicted(model, PLAIN)
    assert_allclose(found.score, own[:, 0] + own[:, 2])
    assert_array_equal(found.decision, estimator.predict(PLAIN) != 1)
    attribution = explained(model, PLAIN)
    assert (attribution is not None) == exact
    if exact:
        assert_allclose(total(attribution), found.score, atol=1e-9)


def test_a_classifier_without_probabilities_gives_its_margin_towards_favourable():
    estimator = LinearSVC().fit(PLAIN, VERDICT)
    model = adapted(estimator, "approved")
    found = predicted(model, PLAIN)
    assert model.description.units == "score"
    assert_allclose(found.score, -estimator.decision_function(PLAIN))
    assert_array_equal(found.decision, estimator.predict(PLAIN) == "approved")
    assert_allclose(total(explained(model, PLAIN)), found.score)


def test_a_classifier_with_only_labels_takes_no_threshold():
    estimator = SVC().fit(PLAIN, TIER)
    assert_array_equal(
        predicted(adapted(estimator, "2"), PLAIN).score, estimator.predict(PLAIN) == 2
    )
    with pytest.raises(InputError, match=r"Remove `model\.threshold`"):
        adapted(estimator, "2", threshold=0.5)


def test_the_models_own_threshold_is_described_on_the_favourable_score():
    frozen = pytest.importorskip("sklearn.frozen", reason="new in scikit-learn 1.6")
    fitted = frozen.FrozenEstimator(LogisticRegression().fit(PLAIN, REPAID))
    estimator = FixedThresholdClassifier(fitted, threshold=0.31).fit(PLAIN, REPAID)
    assert adapted(estimator, "1").description.threshold == 0.31
    assert adapted(estimator, "0").description.threshold == pytest.approx(0.69)
    configured = adapted(estimator, "1", threshold=0.6)
    assert configured.description.rule == "threshold"
    own = estimator.predict_proba(PLAIN)[:, 1]
    assert_array_equal(predicted(configured, PLAIN).decision, own >= 0.6)


def test_a_pipeline_prepares_and_scores_each_row_once(monkeypatch):
    pipeline = encoded(LogisticRegression()).fit(TABLE, REPAID)
    model = adapted(pipeline, "1")
    rows = []
    original = LogisticRegression.decision_function
    monkeypatch.setattr(
        LogisticRegression,
        "decision_function",
        lambda self, x: rows.append(len(x)) or original(self, x),
    )
    predicted(model, TABLE)
    assert rows == [len(TABLE)]


def test_dropped_columns_are_no_inputs_and_need_not_be_in_the_table():
    table = TABLE.assign(
        name=[f"person {i}" for i in range(len(TABLE))], noise=TABLE.debt[::-1].values
    )
    columns = make_column_transformer(
        (OneHotEncoder(), ["region"]), ("passthrough", ["noise", "my income"])
    )
    pipeline = make_pipeline(columns, SelectKBest(k=3), LogisticRegression()).fit(table, REPAID)
    model = adapted(pipeline, "1")
    assert names(model) == ["my income", "region"]
    own = pipeline.predict_proba(table)[:, 1]
    assert_allclose(predicted(model, TABLE).score, own)
    assert_allclose(total(explained(model, TABLE)), own)


def with_gaps(marker):
    region = TABLE.region.astype(object).mask(TABLE.index % 7 == 0, marker)
    return TABLE.assign(region=region, grade=TABLE.grade.mask(TABLE.index % 5 == 0))


@pytest.mark.parametrize(
    ("marker", "imputer"),
    [
        (np.nan, "passthrough"),
        (None, "passthrough"),
        ("", "passthrough"),
        (np.nan, SimpleImputer(strategy="most_frequent", add_indicator=True)),
        (None, SimpleImputer(missing_values=None, strategy="constant")),
        ("?", SimpleImputer(missing_values="?", strategy="most_frequent")),
    ],
)
def test_missing_labels_arrive_as_they_did_in_training(marker, imputer):
    columns = make_column_transformer(
        (make_pipeline(imputer, OneHotEncoder()), ["region"]), (OneHotEncoder(), ["grade"])
    )
    pipeline = make_pipeline(columns, LogisticRegression()).fit(with_gaps(marker), REPAID)
    own = pipeline.predict_proba(with_gaps(marker))[:, 1]
    model = adapted(pipeline, "1")
    assert_allclose(predicted(model, with_gaps(np.nan)).score, own)
    assert_allclose(total(explained(model, with_gaps(np.nan))), own)


def test_unseen_levels_are_told_and_treated_as_the_library_does():
    pipeline = encoded(LogisticRegression()).fit(TABLE, REPAID)
    model = adapted(pipeline, "1")
    assert model.unseen_levels("region", ["north", "1", "01", "NORTH"]) == ["1", "NORTH"]
    assert model.unseen_levels("grade", ["7", "2", "3"]) == ["3"]
    strange = TABLE.replace({"region": {"east": "west"}, "grade": {7: 3}})
    assert_allclose(predicted(model, strange).score, pipeline.predict_proba(strange)[:, 1])


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("region", "west", "'region' holds the level 'west'"),
        ("region", None, "'region' has missing values"),
        ("debt", np.nan, "'debt' has missing values"),
        ("debt", np.inf, "'debt' has infinite values"),
    ],
)
def test_what_the_library_refuses_is_named_by_column(column, cell, message):
    model = adapted(encoded(LogisticRegression(), OneHotEncoder()).fit(TABLE, REPAID), "1")
    table = TABLE.copy()
    table.loc[3, column] = cell
    with pytest.raises(InputError, match=message):
        predicted(model, table)


class AsText(TransformerMixin, BaseEstimator):
    def fit(self, x, y=None):
        return self

    def transform(self, x):
        return x.astype({"grade": str})


def test_codes_survive_a_step_of_the_users_own():
    pipeline = make_pipeline(AsText(), *encoded(LogisticRegression())).fit(TABLE, REPAID)
    model = adapted(pipeline, "1", features=list(TABLE))
    assert_allclose(predicted(model, TABLE).score, pipeline.predict_proba(TABLE)[:, 1])
    assert explained(model, TABLE) is None


def test_a_model_without_names_takes_the_listed_features_in_order():
    columns = make_column_transformer((OneHotEncoder(), [1, 3]), (StandardScaler(), [0, 2]))
    array = TABLE.to_numpy()
    pipeline = make_pipeline(columns, LogisticRegression()).fit(array, REPAID)
    model = adapted(pipeline, "1", features=list(TABLE))
    assert_allclose(predicted(model, TABLE).score, pipeline.predict_proba(array)[:, 1])
    with pytest.raises(InputError, match=r"List them under `data\.features`"):
        adapted(pipeline, "1")
    with pytest.raises(InputError, match="takes 6 unnamed columns"):
        adapted(pipeline, "1", features=NUMBERS)


def test_a_live_model_is_left_as_it_was():
    pipeline = encoded(forest()).fit(TABLE, REPAID)
    before = pickle.dumps(pipeline)
    model = adapted(pipeline, "1")
    explained(model, TABLE)
    assert pickle.dumps(pipeline) == before
    copy = pickle.loads(pickle.dumps(model))
    assert_array_equal(predicted(copy, TABLE).score, predicted(model, TABLE).score)


def test_huge_trees_are_left_to_the_sampler():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((3000, 3)), columns=NUMBERS)
    estimator = ensemble.ExtraTreesRegressor(3).fit(table, rng.random(3000))
    assert explained(adapted(estimator, better="higher"), table[:5]) is None


def test_a_very_deep_tree_gives_right_sums_or_none():
    table = pd.DataFrame(np.eye(180)).add_prefix("x")
    estimator = DecisionTreeRegressor().fit(table, np.arange(180))
    assert estimator.get_depth() > 170
    found = explained(adapted(estimator, table=table, better="higher"), table[85:95])
    assert found is None or np.allclose(total(found), np.arange(85, 95), atol=1e-3)


@pytest.mark.parametrize(
    ("estimator", "settings", "message"),
    [
        (LogisticRegression().fit(PLAIN, VERDICT), {"favourable": "1"}, "'approved', 'denied'"),
        (LogisticRegression().fit(PLAIN, REPAID), {"better": "higher"}, r"model\.favourable"),
        (LogisticRegression().fit(PLAIN, REPAID), {"favourable": ("0", "1")}, "every class"),
        (LogisticRegression().fit(PLAIN, REPAID), {"favourable": "1", "threshold": 50}, "0 to 1"),
        (LinearRegression().fit(PLAIN, AMOUNT), {"favourable": "1"}, r"model\.better"),
        (LinearRegression().fit(PLAIN, PLAIN), {"better": "higher"}, "3 numbers a row"),
        (forest().fit(PLAIN, np.c_[REPAID, TIER]), {"favourable": "1"}, "several targets"),
        (LogisticRegression(), {"favourable": "1"}, "not been fitted"),
        ({"model": None}, {"favourable": "1"}, "found dict"),
        (StandardScaler().fit(PLAIN), {"favourable": "1"}, "cannot predict"),
    ],
)
def test_nothing_is_guessed(estimator, settings, message):
    with pytest.raises(InputError, match=f"audit.yaml: .*{message}"):
        predicted(adapted(estimator, **settings), TABLE)


def test_inputs_are_bound_to_the_headers_spelling():
    estimator = LinearRegression().fit(PLAIN, AMOUNT)
    table = PLAIN.set_axis(["My  Income ", "debt", "CHILDREN"], axis=1).assign(Debt=0.0)
    model = adapted(estimator, table=table, better="higher")
    assert names(model) == ["My  Income ", "debt", "CHILDREN"]
    assert_allclose(predicted(model, table).score, estimator.predict(PLAIN))
    with pytest.raises(InputError, match="could be the column 'Debt' or 'DEBT'"):
        adapted(estimator, table=["my income", "Debt", "DEBT", "children"], better="higher")
    with pytest.raises(InputError, match=r"needs the column 'debt'.*Did you mean 'debts'"):
        adapted(estimator, table=["my income", "debts", "children"], better="higher")
    twins = LinearRegression().fit(PLAIN.set_axis(["a", "A", "b"], axis=1), AMOUNT)
    with pytest.raises(InputError, match="both match the column 'a'"):
        adapted(twins, table=["a", "b"], better="higher")
