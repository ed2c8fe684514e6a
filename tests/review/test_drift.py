import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from auditor.analyses import distributions
from auditor.review import drift as drift_since
from tests.helpers.samples import FormulaModel, sample_data


def kept(scores=None, **columns):
    frame = pd.DataFrame(columns)
    data = sample_data(frame, FormulaModel(lambda rows: np.zeros(len(rows)), []))
    return distributions.measure(data, scores)


def drift_findings(old, new):
    return drift_since.drift_findings(old, new, 0.25)


def drift(before, after):
    [finding] = drift_findings(kept(x=before), kept(x=after))
    return finding


def psi(before, after):
    before, after = np.asarray(before), np.asarray(after)
    return (after - before) @ np.log(after / before)


@pytest.mark.parametrize(("shift", "spread"), [(0.2, 1), (0.7, 1), (1.5, 1), (0, 2), (0, 0.7)])
def test_psi_of_two_normals_is_that_of_their_deciles(shift, spread):
    rng = np.random.default_rng(0)
    finding = drift(rng.normal(size=50_000), rng.normal(shift, spread, 50_000))
    deciles = norm.ppf(np.linspace(0, 1, 11))
    exact = psi(np.full(10, 0.1), np.diff(norm.cdf(deciles, shift, spread)))
    assert finding.value == pytest.approx(exact, rel=0.08)
    assert finding.status == ("review" if exact > 0.25 else "within")


@pytest.mark.parametrize("values", [["a", "b", "c"], [0.0, 1.0, 2.0], [1e6, 1e6 + 1, np.nan]])
def test_psi_of_few_values_is_exact(values):
    finding = drift(np.repeat(values, [500, 300, 200]), np.repeat(values, [200, 300, 500]))
    assert finding.value == pytest.approx(psi([0.5, 0.3, 0.2], [0.2, 0.3, 0.5]))
    assert finding.interval[0] < finding.value < finding.interval[1]


def population(rng, rows):
    return kept(
        skewed=rng.lognormal(0, 2, rows),
        whole=rng.poisson(3, rows),
        mostly_zero=rng.exponential(size=rows) * (rng.random(rows) < 0.07),
        mostly_missing=np.where(rng.random(rows) < 0.8, np.nan, rng.normal(size=rows)),
        constant=np.ones(rows),
        label=rng.choice(list("abcdefghijkl"), rows),
        postcode=rng.integers(0, 150, rows).astype(str),
    )


@pytest.mark.parametrize(("old", "new"), [(8, 8), (50, 50), (200, 200), (60, 5000), (5000, 60)])
def test_two_samples_of_one_population_show_no_drift(old, new):
    rng = np.random.default_rng(0)
    for _ in range(15):
        found = drift_findings(population(rng, old), population(rng, new))
        assert [f.id for f in found if f.status == "review"] == []


def test_large_samples_of_one_population_are_within():
    rng = np.random.default_rng(0)
    found = drift_findings(population(rng, 3000), population(rng, 3000))
    assert {finding.status for finding in found} == {"within"}


@pytest.mark.parametrize("rows", [100, 5000])
def test_a_change_of_units_is_drift(rows):
    rng = np.random.default_rng(0)
    assert drift(rng.uniform(1, 2, rows), rng.uniform(100, 200, rows)).status == "review"
    assert drift(rng.uniform(100, 200, rows), rng.uniform(1, 2, rows)).status == "review"
    assert drift(np.zeros(rows), np.ones(rows)).status == "review"
    assert drift(rng.normal(size=rows), np.full(rows, np.nan)).status == "review"


def test_rare_levels_that_are_all_replaced_are_drift():
    north, south = ([f"{area}{n}" for n in range(40)] * 7 for area in "NS")
    assert drift(north, south).status == "review"


def test_what_cannot_be_compared_is_not_assessed():
    assert drift(np.arange(100.0), ["a", "b"] * 50).reason == "kind_changed"
    assert drift(np.arange(10.0), np.arange(10.0)).reason == "too_few_for_drift"
    names = [f"person {n}" for n in range(100)]
    assert drift(names, names).reason == "levels_too_rare"


def test_the_score_and_a_feature_called_score_stay_apart():
    values = np.random.default_rng(0).normal(size=500)
    found = drift_findings(kept(values, score=values), kept(values + 2, score=values))
    assert {f.id: f.status for f in found} == {"drift:(score)": "review", "drift:score": "within"}


def test_nobody_s_own_value_is_kept():
    incomes = np.random.default_rng(0).lognormal(10, 1, 300)
    number, label = kept(income=incomes, town=["Big"] * 296 + ["Hamlet"] * 4)
    assert not np.isclose(np.array(number.edges)[:, None], incomes, rtol=1e-9).any()
    assert number.below[0] >= 4 and number.below[-1] <= 296
    assert label.levels == ["Big"]
