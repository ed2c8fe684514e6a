import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import r2_score, roc_auc_score

from auditor.data.features import Feature
from auditor.models.base import Predictor
from auditor.models.stand_in import fit_stand_in
from tests.helpers.model_cases import total


def label(name, levels):
    return Feature(name, tuple(f"L{i}" for i in range(levels)))


def fitted(features, x, target, numeric=False, direction=1, **options):
    model = fit_stand_in(
        features, x, target, numeric=numeric, direction=direction, seed=0, **options
    )
    return Predictor(model, features)


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("rows", [300, 3000])
def test_a_rule_that_used_sex_is_not_blamed_on_its_correlate(numeric, rows):
    rng = np.random.default_rng(0)
    sex = rng.integers(0, 2, rows)
    job = np.where(rng.random(rows) < 0.9, sex, 1 - sex) * 3 + rng.integers(0, 3, rows)
    x = np.c_[job, sex * 3 + rng.normal(size=rows), rng.normal(size=rows), sex]
    features = [label("job", 6), Feature("height"), Feature("income"), label("sex", 2)]
    points = x[:, 2] + sex
    predictor = fitted(features, x, points if numeric else (points > 0.5) * 1.0, numeric)
    values = predictor.exact_shap(x, x).values
    gaps = values[sex == 1].mean(axis=0) - values[sex == 0].mean(axis=0)
    assert abs(gaps[:2]).sum() < 0.1 * gaps[3]


def test_a_hundred_rows_are_enough_for_a_simple_rule():
    rng = np.random.default_rng(0)
    x = np.c_[rng.normal(size=(1100, 3)), rng.integers(0, 3, 1100)]
    features = [Feature("a"), Feature("b"), Feature("c"), label("d", 3)]
    points = x[:, 0] + (x[:, 3] == 1)
    number = fitted(features, x[:100], points[:100], numeric=True)
    assert r2_score(points[100:], number.predict(x[100:]).score) > 0.9
    decision = fitted(features, x[:100], (points[:100] > 0) * 1.0)
    assert roc_auc_score(points[100:] > 0, decision.predict(x[100:]).score) > 0.95


def test_many_levels_missing_values_and_a_lower_is_better_score():
    rng = np.random.default_rng(0)
    rows = 8000
    postcode, amount = rng.integers(0, 400, rows), rng.normal(size=rows)
    amount[::10] = np.nan
    risk = rng.normal(size=400)[postcode] + np.nan_to_num(amount, nan=3)
    x = np.c_[postcode, amount, np.arange(rows), np.full(rows, np.nan)]
    features = [label("postcode", 400), Feature("amount"), label("id", rows), Feature("empty")]
    predictor = fitted(features, x[:7000], risk[:7000], numeric=True, direction=-1, threshold=0)
    found = predictor.predict(x[7000:])
    assert r2_score(risk[7000:], found.score) > 0.9
    assert_array_equal(found.decision, found.score <= 0)
    attribution = predictor.exact_shap(x[7000:], x)
    assert_allclose(total(attribution), -found.score, atol=1e-6)
    assert abs(attribution.values[:, 2:]).mean() < 0.02


def test_labels_that_matter_only_together():
    x = np.tile([[0.0, 0], [0, 1], [1, 0], [1, 1]], (100, 1))[1:]
    target = (x[:, 0] != x[:, 1]) * 1.0
    assert_array_equal(
        fitted([label("a", 2), label("b", 2)], x, target).predict(x).decision, target
    )


def test_with_nothing_to_learn_it_gives_the_base_rate():
    x, target = np.zeros((100, 1)), np.arange(100) % 10 == 0
    assert_allclose(fitted([Feature("a")], x, target).predict(x).score, 0.1, atol=1e-6)
