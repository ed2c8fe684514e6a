import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

from auditor.errors import InputError
from tests.helpers.model_cases import TABLE, adapted, as_read, explained, predicted


def points(x):
    return x["my income"] + x.region.map({"north": 1, "01": 2}).fillna(0) - np.where(x.owner, 1, 0)


OWN = points(TABLE).to_numpy()


def model_of(function, favourable=None, **settings):
    return adapted(function, favourable, features=["my income", "region", "owner"], **settings)


class Scorecard:
    def predict(self, x):
        return points(x).tolist()


def overwrites(x):
    x.loc[:, "my income"] = points(x)
    return x[["my income"]]


@pytest.mark.parametrize(
    "function", [points, Scorecard(), overwrites, lambda x: points(x).sort_values()]
)
def test_numbers(function):
    model = model_of(function, better="lower", threshold=OWN[0])
    frame = as_read(model, TABLE)
    found = model.predict(frame)
    assert_allclose(found.score, OWN)
    assert_array_equal(found.decision, OWN[0] >= OWN)
    assert frame.equals(as_read(model, TABLE))
    assert explained(model, TABLE) is None


@pytest.mark.parametrize(
    ("function", "label"),
    [
        (lambda x: points(x) > 0, "true"),
        (lambda x: points(x) > 0, "1"),
        (lambda x: points(x) <= 0, "false"),
        (lambda x: (points(x) <= 0).astype(float), "0"),
        (lambda x: np.where(points(x) > 0, "Approve", "Deny"), "approve"),
    ],
)
def test_labels(function, label):
    model = model_of(function, label)
    assert_array_equal(predicted(model, TABLE).decision, OWN > 0)
    assert not predicted(model, TABLE[OWN < 0]).decision.any()
    assert model.description.units == "score"


@pytest.mark.parametrize(
    ("function", "label"),
    [
        (lambda x: expit(points(x)), "1"),
        (lambda x: np.c_[expit(points(x)), expit(-points(x))], "0"),
        (lambda x: pd.DataFrame({"ok": expit(points(x)), "no": expit(-points(x))}), "ok"),
    ],
)
def test_probabilities(function, label):
    model = model_of(function, label)
    found = predicted(model, TABLE)
    assert_allclose(found.score, expit(OWN))
    assert_array_equal(found.decision, OWN > 0)
    assert (model.description.units, model.description.threshold) == ("probability", 0.5)
    assert_array_equal(
        predicted(model_of(function, label, threshold=0.8), TABLE).decision, expit(OWN) >= 0.8
    )


@pytest.mark.parametrize(
    ("function", "settings", "message"),
    [
        (points, {}, r"model\.better"),
        (points, {"favourable": "1"}, r"model\.better"),
        (lambda x: expit(points(x)), {"favourable": "0"}, r"model\.better"),
        (lambda x: (points(x) * 100).astype(int), {"favourable": "1"}, r"model\.better"),
        (lambda x: points(x).clip(0, 5).astype(int), {"favourable": "1"}, r"model\.better"),
        (lambda x: points(x) > 0, {"favourable": "2"}, "'False', 'True'"),
        (lambda x: np.where(points(x) > 0, "a", "b"), {"favourable": "1"}, "'a', 'b'"),
        (lambda x: np.full(len(x), "a"), {"better": "higher"}, "returns labels"),
        (lambda x: (points(x) > 0) * 1, {"favourable": "1", "better": "lower"}, "returns labels"),
        (lambda x: points(x)[1:], {"better": "higher"}, "one result for each"),
        (lambda x: None, {"better": "higher"}, "one result for each"),
        (lambda x: x, {"better": "higher"}, "returns 3 columns"),
        (lambda x: points(x).mask(x.owner), {"better": "higher"}, "missing or infinite"),
        (lambda x: points(x) / 0, {"better": "higher"}, "missing or infinite"),
        (lambda x: x["age"], {"better": "higher"}, "KeyError.*only these columns: my income"),
    ],
)
def test_an_unclear_result_is_refused(function, settings, message):
    with pytest.raises(InputError, match=message):
        predicted(model_of(function, **settings), TABLE)


def test_an_error_names_the_line_and_quotes_no_cell():
    model = model_of(lambda x: x.region.astype(float), better="higher")
    with pytest.raises(InputError, match=r"ValueError in test_functions\.py, line") as raised:
        predicted(model, TABLE.assign(region="Jane Doe"))
    assert "Jane" not in str(raised.value)
