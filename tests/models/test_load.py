import pickle
import subprocess
import sys

import joblib
import pytest
import sklearn
import skops.io
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from auditor.config.model import ModelSource
from auditor.errors import InputError
from auditor.models.load import load_model
from tests.helpers.model_cases import (
    CATEGORIES,
    PLAIN,
    REPAID,
    TABLE,
    VERDICT,
    adapted,
    loaded,
    predicted,
)
from tests.models.test_boosters import LIBRARIES, make
from tests.models.test_sklearn import CLASSIFIERS

LOGISTIC = LogisticRegression().fit(PLAIN, REPAID)


def function(reference, folder, trust=True):
    return load_model(ModelSource(function=reference), folder, trust=trust)


@pytest.mark.parametrize(
    "name",
    [
        "sparse forest",
        "native categories",
        "bins",
        "splines",
        "calibrated",
        "searched",
        "tuned",
        "neighbours with ties",
        "stacking",
    ],
)
def test_ordinary_models_load_from_skops_without_trust(name, tmp_path):
    estimator, table, _ = CLASSIFIERS[name]
    estimator = clone(estimator).fit(table, VERDICT)
    skops.io.dump(estimator, tmp_path / "model")
    model = adapted(loaded(tmp_path / "model"), "approved")
    assert_allclose(predicted(model, table).score, estimator.predict_proba(table)[:, 0])
    assert model.description.saved_with_version is None


@pytest.mark.parametrize("library", LIBRARIES)
def test_boosters_load_from_skops_without_trust(library, tmp_path):
    estimator = make(library, labels=["region", "grade"]).fit(CATEGORIES, REPAID)
    skops.io.dump(estimator, tmp_path / "model")
    found = predicted(adapted(loaded(tmp_path / "model"), "1"), TABLE)
    assert_allclose(found.score, estimator.predict_proba(CATEGORIES)[:, 1])


def halve(x):
    return x / 2


def test_a_skops_file_cannot_vouch_for_its_own_code(tmp_path):
    pipeline = make_pipeline(FunctionTransformer(halve), LogisticRegression()).fit(PLAIN, REPAID)
    skops.io.dump(pipeline, tmp_path / "model.skops")
    with pytest.raises(InputError, match=r"halve.*--trust-model"):
        loaded(tmp_path / "model.skops")
    found = predicted(adapted(loaded(tmp_path / "model.skops", trust=True), "1"), PLAIN)
    assert_allclose(found.score, pipeline.predict_proba(PLAIN)[:, 1])


class LeavesAMark:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("name", ["model.skops", "model.json", "model.txt", "model.cbm"])
@pytest.mark.parametrize("protocol", [0, 5])
def test_a_renamed_pickle_never_runs(name, protocol, tmp_path):
    (tmp_path / name).write_bytes(pickle.dumps(LeavesAMark(tmp_path / "mark"), protocol))
    with pytest.raises(InputError):
        loaded(tmp_path / name)
    assert not (tmp_path / "mark").exists()


@pytest.mark.parametrize("compress", [0, "zlib", "gzip", "bz2", "xz"])
def test_joblib_loads_only_with_trust(compress, tmp_path):
    joblib.dump(LOGISTIC, tmp_path / "model", compress=compress)
    with pytest.raises(InputError, match="--trust-model"):
        loaded(tmp_path / "model")
    assert_allclose(loaded(tmp_path / "model", trust=True).coef_, LOGISTIC.coef_)


@pytest.mark.parametrize("dump", [joblib.dump, skops.io.dump])
def test_a_version_mismatch_is_described(dump, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sklearn.base.__version__", "1.0.2")
        dump(LOGISTIC, tmp_path / "model")
    about = adapted(loaded(tmp_path / "model", trust=True), "1").description
    assert (about.saved_with_version, about.library_version) == ("1.0.2", sklearn.__version__)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a model file"),
        (b"x,y\n1,2\n", "not a model file"),
        (b"x,score\n1,2\n", "only as a points table"),
        (b'{"weights": [1]}', "not a model file"),
        (b'{"learner": {"attri', "cannot load this XGBoost model"),
        (b"CBM1 cut short", "cannot load this CatBoost model"),
        (b"PK\x03\x04 cut short", "cannot load this skops file"),
        (pickle.dumps(LOGISTIC)[:50], "cannot load this pickle"),
    ],
)
def test_a_broken_file_gets_one_line(content, message, tmp_path):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(InputError, match=message) as raised:
        loaded(tmp_path / "model", trust=True)
    assert "\n" not in str(raised.value)


def test_a_missing_file_or_library_is_named(tmp_path, monkeypatch):
    (tmp_path / "model.txt").write_text("tree\n")
    with pytest.raises(InputError, match=r"Did you mean 'model\.txt'"):
        loaded(tmp_path / "modle.txt")
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    monkeypatch.delitem(sys.modules, "auditor.models.adapters.lightgbm", raising=False)
    with pytest.raises(InputError, match=r"pip install 'fairness-auditor\[lightgbm\]'"):
        loaded(tmp_path / "model.txt")


def test_a_function_comes_from_beside_its_own_config(tmp_path):
    for number in (1, 2):
        folder = tmp_path / str(number)
        folder.mkdir()
        (folder / "constants.py").write_text(f"NUMBER = {number}")
        (folder / "rules.py").write_text("from constants import NUMBER\nscore = lambda x: NUMBER")
        assert function("rules:score", folder)(None) == number
        assert str(folder) not in sys.path
    assert function("math:sqrt", tmp_path)(4) == 2
    with pytest.raises(InputError, match="Did you mean 'score'"):
        function("rules:scor", folder)
    with pytest.raises(InputError, match="the module rules is missing"):
        function("rules:score", tmp_path)


def test_a_function_is_not_imported_without_trust(tmp_path):
    (tmp_path / "rules.py").write_text(f"open({str(tmp_path / 'mark')!r}, 'w')")
    with pytest.raises(InputError, match="--trust-model"):
        function("rules:score", tmp_path, trust=False)
    assert not (tmp_path / "mark").exists()


def test_no_model_library_is_imported_until_it_is_used():
    code = (
        "import sys, auditor.models.adapt, auditor.models.stand_in;"
        "print(*{'catboost', 'lightgbm', 'shap', 'sklearn', 'skops', 'xgboost'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
