"""Which estimators are copied, and that a saved model gives its record's figures."""

import numpy as np
import pytest
from lightgbm import LGBMClassifier
from pytest import approx
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import LinearSVC
from xgboost import XGBClassifier

from auditor.analyses.alternatives import analysis, plan
from auditor.models.retraining.cloning import Cloner, Untrainable
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.scan import scan_sample
from tests.analyses.alternatives.worlds import (
    INPUTS,
    compared,
    config,
    lender,
    ratio,
    search,
)

MIXED = ["zone", "merit", "job", "area"]


@pytest.fixture(scope="module")
def table():
    table = lender(1_500, weight=0.6)
    zone = np.select([table.twin < -1.5, table.twin < 0], ["low", "mid"], "high")
    table = table.assign(zone=zone, job=np.resize(["a", "b", "c"], len(table)))
    return table.astype({"zone": "category", "job": "category"})


def encoded(last, labels=("zone", "job"), encoder=OneHotEncoder):
    labels = labels if callable(labels) else list(labels)
    columns = make_column_transformer((encoder(), labels), remainder=StandardScaler())
    return make_pipeline(columns, last)


def trees(**settings):
    usual = {"max_iter": 5, "categorical_features": "from_dtype"}
    return HistGradientBoostingClassifier(**usual | settings)


# Each as fitted on all four columns, and as someone would write it without `zone`.
BY_HAND = {
    "names": (encoded(LogisticRegression(C=0.1)), encoded(LogisticRegression(C=0.1), ["job"])),
    "positions": (encoded(LogisticRegression(), [0, 2]), encoded(LogisticRegression(), ["job"])),
    "selector": 2
    * (encoded(LogisticRegression(), make_column_selector(dtype_include="category")),),
    "later positions": (
        encoded(trees(categorical_features=[0, 1]), encoder=OrdinalEncoder),
        encoded(trees(categorical_features=[0]), ["job"], OrdinalEncoder),
    ),
    "constraints": (trees(monotonic_cst=[0, -1, 0, 0]), trees(monotonic_cst=[-1, 0, 0])),
    "search": (
        GridSearchCV(encoded(LogisticRegression()), {"logisticregression__C": [0.01]}, cv=2),
        encoded(LogisticRegression(C=0.01), ["job"]),
    ),
    "calibrated": (
        CalibratedClassifierCV(encoded(LinearSVC()), cv=2),
        CalibratedClassifierCV(encoded(LinearSVC(), ["job"]), cv=2),
    ),
    "voting": (
        VotingClassifier([("a", encoded(LogisticRegression())), ("b", trees())], voting="soft"),
        VotingClassifier(
            [("a", encoded(LogisticRegression(), ["job"])), ("b", trees())], voting="soft"
        ),
    ),
    "xgboost": 2 * (XGBClassifier(n_estimators=4, max_depth=2, enable_categorical=True),),
    "lightgbm": 2 * (LGBMClassifier(n_estimators=4, num_leaves=4, verbose=-1),),
}


@pytest.mark.parametrize("name", BY_HAND)
def test_a_copy_without_a_column_is_what_one_would_write_by_hand(table, name):
    whole, by_hand = BY_HAND[name]
    copy, rest = Cloner(MIXED, [0], 0)(whole.fit(table[MIXED], table.y)), table[MIXED[1:]]
    expected = by_hand.fit(rest, table.y).predict_proba(rest)
    assert copy.fit(rest, table.y).predict_proba(rest) == approx(expected, abs=1e-4)


def learner_of(table, model, **settings):
    return search(table, model, **settings).alternative_search.training.learner


def test_native_categories_and_catboost_are_copied(table, tmp_path, monkeypatch):
    catboost = pytest.importorskip("catboost")
    assert learner_of(table, trees(learning_rate=0.5).fit(table[MIXED], table.y)) == "own"
    model = catboost.CatBoostClassifier(8, depth=2, verbose=0, allow_writing_files=False)
    model.fit(table[MIXED], table.y, cat_features=["zone", "job"])
    monkeypatch.chdir(tmp_path)
    assert learner_of(table, model) == "own"
    assert not list(tmp_path.iterdir())


def test_a_level_that_some_rows_lack_does_not_stop_a_copy(table):
    table = table.assign(job=[f"rare{i}" if i < 8 else "usual" for i in range(len(table))])
    assert learner_of(table, encoded(LogisticRegression()).fit(table[MIXED], table.y)) == "own"


def test_a_boosters_file_does_not_keep_its_settings(table, tmp_path):
    XGBClassifier(max_depth=1).fit(table[INPUTS], table.y).save_model(path := tmp_path / "m.json")
    wrapper = XGBClassifier()
    wrapper.load_model(path)
    assert learner_of(table, path) == learner_of(table, wrapper) == "reference"


def test_settings_that_name_a_file_are_not_acted_on(table):
    model = LGBMClassifier(n_estimators=2, verbose=-1).fit(table[INPUTS], table.y)
    with pytest.raises(Untrainable):
        Cloner(INPUTS, [], 0)(model.set_params(forcedsplits_filename="splits.json"))


class Picky(LogisticRegression):
    def fit(self, x, y):
        return super().fit(x[INPUTS], y)


def test_an_estimator_that_cannot_lose_a_column_gives_way_to_the_reference(table):
    assert learner_of(table, Picky().fit(table, table.y)) == "reference"


SAVED = {
    "bad is 1": lambda t: (encoded(LogisticRegression()).fit(t[MIXED], 1 - t.y), {"favourable": 0}),
    "words": lambda t: (
        encoded(LinearSVC()).fit(t[MIXED], t.y.map({1: "approved", 0: "denied"})),
        {"favourable": "approved"},
    ),
    "number": lambda t: (
        make_pipeline(SimpleImputer(), Ridge()).fit(t[INPUTS], 1 - t.y),
        {"better": "lower", "threshold": 0.4},
    ),
    "native labels": lambda t: (trees(learning_rate=0.5).fit(t[MIXED], t.y), {}),
    "xgboost": lambda t: (
        XGBClassifier(n_estimators=5, max_depth=3, enable_categorical=True).fit(t[MIXED], t.y),
        {},
    ),
    "booster": lambda t: (
        XGBClassifier(n_estimators=5, enable_categorical=True).fit(t[MIXED], t.y).get_booster(),
        {},
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_model_loads_without_trust_and_gives_its_figures(
    table, tmp_path, name, monkeypatch
):
    monkeypatch.setattr(analysis, "FULL", plan.Depth(True, 10**6, 10**5, 10**5, 8, 1_000, 8))
    model, using = SAVED[name](table)
    lender(1_500, 1, weight=0.6).assign(job=table.job).pipe(
        lambda t: t.assign(zone=np.select([t.twin < -1.5, t.twin < 0], ["low", "mid"], "high"))
    ).to_csv(training := tmp_path / "train.csv", index=False)
    settings = config(model=using | {"training": training})
    [found], files = compared(table, model, settings, full_search=True)
    saved = [a for a in found.alternatives if a.model]
    assert {a.change for a in saved} == {"retrain", "penalty"}
    for record in saved:
        (path := tmp_path / "model.skops").write_bytes(files[record.model])
        cut = {"threshold": record.threshold} if "threshold" in using else {}
        scan = scan_sample(prepare(config(model=using | cut), data=table, model=path))
        decided, roles = scan.prediction.decision, scan.sample.role_columns
        assert ratio(
            decided, np.array(list("AB"))[scan.roles.attributes[0].codes(roles)]
        ) == approx(record.impact_ratio)
        assert record.audited_ratio == approx(record.impact_ratio)
        y = scan.roles.outcome.values(roles)
        assert (decided == y).mean() == approx(record.accuracy)


def test_a_model_that_holds_its_training_rows_is_not_saved(table, monkeypatch):
    monkeypatch.setattr(analysis, "FULL", plan.Depth(True, 10**6, 10**5, 10**5, 8, 500, 8))
    model = KNeighborsClassifier(25).fit(table[INPUTS], table.y)
    [found], files = compared(table, model, config(), full_search=True)
    assert any(a.change == "penalty" for a in found.alternatives)
    assert not files
