import numpy as np
import pandas as pd
import pytest
import shap
from scipy.special import expit

from auditor.analyses.attribution import permutation_shap
from auditor.analyses.attribution.permutation_shap import WalkEnds, sampled_shap, walk
from auditor.analyses.row_sampling import leading_rows, spread_over
from tests.helpers.samples import FormulaModel, sample_data


def tangled(x):
    return np.tanh(x[:, 0] + x[:, 1] * x[:, 2]) + (x[:, 3] > x[:, 4]) * x[:, 0] * x[:, 5]


def walked(function, start, end, columns=None):
    """The credits, and the size of each model call."""
    calls = []

    def counted(x):
        calls.append(len(x))
        return function(x)

    columns = np.arange(start.shape[1]) if columns is None else np.array(columns)
    ends = WalkEnds(start, function(start)), WalkEnds(end, function(end))
    return walk(counted, columns, *ends, np.random.default_rng(0))[0], calls


def explained(function, x, background, walks, units="score"):
    frame = pd.DataFrame(x).add_prefix("f")
    model = FormulaModel(lambda rows: function(rows.to_numpy()), frame.columns, units=units)
    data = sample_data(frame, model)
    rng = np.random.default_rng(1)
    return sampled_shap(data.predictor, WalkEnds(x, function(x)), background, walks, rng)


def test_one_walk_is_exact_for_a_product_of_two_features():
    start, end = np.random.default_rng(0).normal(size=(2, 50, 3))
    credits, _ = walked(lambda x: x[:, 0] * x[:, 1] + 2 * x[:, 2], start, end)
    halfway = (start + end) / 2
    slopes = np.column_stack([halfway[:, 1], halfway[:, 0], np.full(50, 2)])
    assert credits == pytest.approx((end - start) * slopes)


def test_equal_values_and_other_columns_cost_no_call():
    start = np.array([[0, 0, 0, np.nan, np.inf, 0], [1, 1, 1, 1, 1, 0.0]])
    end = np.array([[1, 2, 3, np.nan, np.inf, 9], [1, 1, 1, 1, 1, 9.0]])
    credits, calls = walked(lambda x: x[:, :3].sum(axis=1), start, end, columns=range(5))
    assert credits.tolist() == [[1, 2, 3, 0, 0, 0], [0] * 6]
    assert sum(calls) == 4


def test_300_features_are_walked_in_bounded_batches():
    start, end = np.random.default_rng(0).normal(size=(2, 60, 300))
    credits, calls = walked(lambda x: x.sum(axis=1), start, end)
    np.testing.assert_allclose(credits, end - start, atol=1e-9)
    assert max(calls) * 300 <= permutation_shap.CELLS_PER_CALL < sum(calls) * 300


@pytest.mark.parametrize("walks", [2, 8, 32])
def test_agrees_with_the_exact_explainer_within_the_stated_error(walks):
    x, background = np.split(np.random.default_rng(0).normal(size=(240, 6)), [200])
    exact = shap.ExactExplainer(tangled, background)(x, silent=True)
    found, error, _ = explained(tangled, x, background, walks)
    actual = np.sqrt(((found.values - exact.values) ** 2).mean(axis=0))
    assert (actual < 1.3 * error).all()
    assert (actual > 0.4 * error).all()
    assert found.baseline == pytest.approx(exact.base_values[0])
    assert found.baseline + found.values.sum(axis=1) == pytest.approx(tangled(x))


PROBABILITIES = {
    "logistic": (lambda x: expit(x @ [2, -1.5, 1, 1, -0.5, 0] + 0.3 * x[:, 0] * x[:, 1]), 0.7),
    "tangled": (lambda x: expit(2 * tangled(x)), 1.05),
    "certain": (lambda x: ((x[:, 0] > 0) & (x[:, 1] > x[:, 2]) | (x[:, 3] > 1)) * 1.0, 1.05),
    "straight": (lambda x: (np.tanh(x[:, :5]).mean(axis=1) + 1) / 2, 1.05),
}


@pytest.mark.parametrize("walks", [3, 8, 32])
@pytest.mark.parametrize("kind", PROBABILITIES)
def test_log_odds_sharpen_a_logistic_model_and_harm_no_other(kind, walks):
    function, most = PROBABILITIES[kind]
    x, background = np.split(np.random.default_rng(0).normal(size=(400, 6)), [300])
    exact = shap.ExactExplainer(function, background)(x, silent=True).values
    found, error, unbiased = explained(function, x, background, walks, "probability")
    ours, plain = (np.sqrt(((v - exact) ** 2).mean(axis=0)) for v in (found.values, unbiased))
    assert np.linalg.norm(ours) <= most * np.linalg.norm(plain) + 1e-9
    assert (ours <= 1.4 * error + 1e-9).all()
    assert found.baseline + found.values.sum(axis=1) == pytest.approx(function(x), abs=1e-5)
    assert np.array_equal(found.values[:, 5] == 0, np.abs(exact[:, 5]) < 1e-12)


def test_a_linear_model_is_exact_on_any_scale_and_leaves_the_global_seed_alone():
    rng = np.random.default_rng(0)
    table = np.column_stack([1e6 + rng.integers(5, size=240), 1e-9 * rng.normal(size=240)])
    weights = np.array([1, 1e9])
    x, background = np.split(table, [200])
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    found, error, _ = explained(lambda rows: rows @ weights, x, background, 2)
    assert found.values == pytest.approx((x - background.mean(axis=0)) * weights, abs=1e-6)
    assert error == pytest.approx(0, abs=1e-6)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


def test_spread_rows_are_used_evenly():
    rng = np.random.default_rng(0)
    assert set(np.bincount(spread_over(rng.permutation(30), 100, rng))) == {3, 4}


def test_leading_rows_are_shared_and_shrink_to_fit():
    everyone, even = np.arange(1000), np.arange(0, 1000, 2)
    assert [len(r) for r in leading_rows([(everyone, 100), (even, 10)], 5, 1000)] == [100, 50]
    assert 40 <= len(leading_rows([(everyone, 100)], 5, 50)[0]) <= 50
    assert leading_rows([(everyone, 100)], 5, 4) is None
