"""Without trust, a file holds data only. The files here would at worst write beside themselves."""

import json
from functools import partial
from zipfile import ZipFile

import numpy as np
import pytest
import skops.io
from numpy.testing import assert_allclose
from scipy.stats import loguniform
from sklearn.base import clone
from sklearn.ensemble import StackingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, get_scorer, make_scorer
from sklearn.model_selection import RandomizedSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import check_array

from auditor.errors import InputError
from tests.helpers.model_cases import PLAIN, REPAID, loaded

LOGISTIC = LogisticRegression().fit(PLAIN, REPAID)


def saved(model, folder):
    skops.io.dump(model, folder / "model")
    return folder / "model"


def after(function, **options):
    return make_pipeline(FunctionTransformer(function, **options), LOGISTIC)


def with_state(model, **state):
    vars(model).update(state)
    return model


def test_a_file_of_listed_types_cannot_write_where_it_likes(tmp_path):
    scorer = with_state(make_scorer(accuracy_score), _response_method="tofile")
    writes = partial(scorer, np.zeros(1), str(tmp_path / "mark"))
    with pytest.raises(InputError, match=r"functools\.partial.*--trust-model"):
        loaded(saved(after(writes), tmp_path))
    assert not (tmp_path / "mark").exists()


@pytest.mark.parametrize(
    ("model", "named"),
    [
        (after(get_scorer("accuracy")), "'_Scorer' as `func`"),
        (after(accuracy_score), "'accuracy_score' as `func`"),
        (after(str), "'str' as `func`"),
        (after(np.save), "numpy.save"),
        (after(partial(np.log1p)), "functools.partial"),
        (after(partial(check_array, [[1]])), "functools.partial"),
        (after(LOGISTIC.predict_proba), "LogisticRegression"),
        (after(np.log1p, kw_args={"out": get_scorer("accuracy")}), "'_Scorer' as `kw_args`"),
        (with_state(clone(LOGISTIC), predict=np.log1p), "the method `predict`"),
        (with_state(StackingClassifier([]), stack_method_=["tofile"]), "'tofile'"),
        (with_state(StackingClassifier([]), stack_method_=np.array(["dump"])), "'dump'"),
        (with_state(StackingClassifier([]), stack_method_={"dump": "predict"}), "'dump'"),
        (make_pipeline(CountVectorizer(input="filename"), LOGISTIC), "'filename' as `input`"),
    ],
)
def test_what_could_be_made_to_act_needs_trust(model, named, tmp_path):
    with pytest.raises(InputError, match=f"{named}.*--trust-model"):
        loaded(saved(model, tmp_path))
    assert type(loaded(tmp_path / "model", trust=True)) is type(model)


def test_a_listed_class_cannot_be_called_with_the_files_arguments(tmp_path):
    with ZipFile(saved(("model.txt",), tmp_path)) as archive:
        arguments = json.loads(archive.read("schema.json"))
    call = {"__module__": "lightgbm.basic", "__class__": "Booster", "content": arguments}
    with ZipFile(tmp_path / "model", "w") as archive:
        node = {**arguments, **call, "__loader__": "ConstructorFromReduceNode", "__id__": 1}
        archive.writestr("schema.json", json.dumps(node))
    with pytest.raises(InputError, match=r"lightgbm\.basic\.Booster.*--trust-model"):
        loaded(tmp_path / "model")


def test_pure_functions_searches_and_caches_load_without_trust(tmp_path):
    steps = FunctionTransformer(np.tanh), LogisticRegression()
    pipeline = make_pipeline(*steps, memory=str(tmp_path / "cache"))
    tried = {
        "logisticregression__C": loguniform(1, 9),
        "logisticregression__max_iter": range(50, 60),
    }
    scoring = {"auc": "roc_auc", "f1": make_scorer(accuracy_score)}
    search = RandomizedSearchCV(pipeline, tried, n_iter=2, scoring=scoring, refit="auc", cv=2)
    found = loaded(saved(search.fit(PLAIN, REPAID), tmp_path))
    assert_allclose(found.predict_proba(PLAIN), search.predict_proba(PLAIN))
    assert found.best_estimator_.memory is found.estimator.memory is None
