"""SHAP against a feature's own value, in bins."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import auditor


@pytest.fixture(scope="module")
def audited():
    rng, rows = np.random.default_rng(0), 1000
    x = pd.DataFrame(
        {
            "smooth": rng.normal(50, 10, rows),
            "few": rng.choice([0.125, 0.25, 7.0], rows),
            "spike": np.where(rng.random(rows) < 0.8, 0, rng.exponential(5, rows)),
            "lone": np.where(np.arange(rows) < 3, 123.0, 0),
        }
    )
    slopes = pd.Series([0.2, -1, 0.5, 0.01], x.columns)
    config = {"model": {"better": "higher", "budget": 200_000}, "data": {"features": list(x)}}
    report = auditor.audit(config, data=x, model=LinearRegression().fit(x, x @ slopes))
    return slopes, {c["feature"]: c for c in report.contents["plots"]["shap_by_value"]}


@pytest.mark.parametrize("feature", ["smooth", "few", "spike"])
def test_a_linear_models_bins_lie_on_its_line(audited, feature):
    slopes, curves = audited
    curve = curves[feature]
    assert np.polyfit(curve["values"], curve["mean"], 1)[0] == pytest.approx(slopes[feature], 0.03)
    assert np.all(np.diff(curve["values"]) > 0) and min(curve["rows"]) >= 10


def test_shared_values_are_exact_and_a_rare_one_is_not_given_away(audited):
    _, curves = audited
    assert curves["few"]["values"] == [0.125, 0.25, 7.0] and curves["spike"]["values"][0] == 0
    assert len(curves["smooth"]["values"]) == 10 and "lone" not in curves
