import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.linear_model import LogisticRegression

import auditor
from auditor.analyses.information_value import band
from tests.helpers.audits import finding


def audited(x, y, bins=None, **columns):
    config = {
        "data": {
            "decision": {"column": "y", "favourable": 1},
            "features": ["x"],
            "bins": bins and {"x": bins},
        },
        "protected": {name: {} for name in columns},
    }
    table = pd.DataFrame({"x": x, "y": np.asarray(y, int), **columns})
    return auditor.audit(config, data=table).contents


def iv_of(x, y, **columns):
    return audited(x, y, **columns)["iv"][0]


def divergence(bins, y):
    """IV is the symmetric Kullback-Leibler divergence between the two classes."""
    good, bad = pd.crosstab(np.asarray(bins), np.asarray(y)).to_numpy().T
    return entropy(good, bad) + entropy(bad, good)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_continuous_feature_is_cut_into_deciles(rng):
    x = rng.normal(size=5000)
    y = x + rng.logistic(size=5000) > 0
    report = audited(x, y)
    assert report["iv"][0]["iv"] == pytest.approx(divergence(pd.qcut(x, 10).codes, y))
    assert finding(report, "suspicious_iv")["status"] == "review"


def test_a_mostly_zero_feature_keeps_its_signal(rng):
    x = np.where(rng.random(5000) < 0.93, 0, rng.exponential(size=5000))
    y = rng.random(5000) < np.where(x > 0, 0.9, 0.3)
    found = iv_of(x, y)
    assert found["bins"][0]["label"] == "0"
    assert found["iv"] == pytest.approx(divergence(x > 0, y), rel=0.1)


def test_a_mostly_zero_feature_is_binned_on_the_rest(rng):
    x = np.where(rng.random(20_000) < 0.9, 0, rng.uniform(1, 2, 20_000))
    y = rng.random(20_000) < np.select([x == 0, x < 1.5], [0.5, 0.1], 0.9)
    assert divergence(x > 0, y) < 0.01
    assert iv_of(x, y)["iv"] == pytest.approx(divergence(np.digitize(x, [1, 1.5]), y), rel=0.15)


@pytest.mark.parametrize(
    ("codes", "ordinary"),
    [
        ([-8, -7], lambda rng: rng.integers(400, size=20_000)),
        ([-9, -8, -7], lambda rng: rng.integers(20, size=20_000)),
        ([-1], lambda rng: rng.integers(30, size=20_000)),
        ([98, 99], lambda rng: rng.integers(18, 70, size=20_000)),
        ([99_999_999], lambda rng: rng.lognormal(10, 1, 20_000)),
        ([0, 9999], lambda rng: rng.normal(0, 9000, 20_000).round()),
    ],
)
def test_special_codes_get_a_bin_each(rng, codes, ordinary):
    x = ordinary(rng).astype(float)
    x[: 400 * len(codes)] = np.repeat(codes, 400)
    bins = iv_of(x, rng.random(20_000) < 0.5)["bins"]
    sizes = {each["label"]: each["favourable"] + each["unfavourable"] for each in bins}
    assert [sizes.get(str(code)) for code in codes] == [np.sum(x == code) for code in codes]


def test_heaps_on_round_amounts_are_no_codes(rng):
    x = rng.uniform(0, 50_000, 20_000).round()
    x[:6000] = rng.integers(1, 10, 6000) * 5000
    assert len(iv_of(x, rng.random(20_000) < 0.5)["bins"]) <= 10


def test_a_constant_says_nothing_even_when_sorted_by_target():
    assert iv_of(np.ones(1000), np.arange(1000) < 500)["iv"] == 0


def test_missing_is_a_bin_and_infinities_go_to_the_ends(rng):
    y = rng.random(4000) < 0.5
    x = np.where(rng.random(4000) < np.where(y, 0.05, 0.4), np.nan, rng.normal(size=4000))
    x[:2] = np.inf, -np.inf
    found = iv_of(x, y)
    assert found["iv"] == pytest.approx(divergence(np.isnan(x), y), abs=0.03)
    assert sum(each["favourable"] + each["unfavourable"] for each in found["bins"]) == 4000


def test_an_identifier_is_pooled_and_never_named(rng):
    found = iv_of([f"person {i}" for i in range(500)], rng.random(500) < 0.5)
    assert ([each["label"] for each in found["bins"]], found["iv"]) == (["(other)"], 0)


def test_half_a_person_is_added_only_where_a_cell_is_empty():
    found = iv_of(["a"] * 10 + ["b"] * 30, [1] * 20 + [0] * 20)
    assert [each["smoothed"] for each in found["bins"]] == [True, False]
    good, bad = [10.5, 10], [0.5, 20]
    assert found["iv"] == pytest.approx(entropy(good, bad) + entropy(bad, good))


def test_chance_is_the_chi_square_expectation_and_noise_is_not_suspicious(rng):
    y = np.arange(2000) < 600
    assert iv_of(rng.normal(size=2000), y)["chance"] == pytest.approx(9 / 600 + 9 / 1400, rel=0.1)
    noise = audited(
        "zone " + rng.integers(0, 60, 400).astype(str).astype(object), np.arange(400) % 2
    )
    assert noise["iv"][0]["iv"] > 0.3 and not noise["iv"][0]["beyond_chance"]
    assert finding(noise, "suspicious_iv")["status"] == "inconclusive"


def test_a_pure_proxys_value_does_not_survive_within_groups(rng):
    race = rng.choice(list("AB"), 20_000)
    y = rng.random(20_000) < np.where(race == "A", 0.7, 0.3)
    proxy = iv_of(rng.normal(2 * (race == "A")), y, race=race)
    x = rng.integers(0, 4, 20_000) + y
    real = iv_of(x.clip(1, 3), y, race=race)
    assert proxy["survives_within_groups"]["race"] < 0.05
    assert real["survives_within_groups"]["race"] > 0.9
    assert real["by_group"][0]["iv"] == pytest.approx(
        divergence(x.clip(1, 3)[race == "A"], y[race == "A"])
    )


def test_bands():
    values = [0.019, 0.02, 0.1, 0.11, 0.3, 0.5, 0.51]
    names = ["not useful", "weak", "weak", "medium", "medium", "strong", "suspicious"]
    assert list(map(band, values)) == names


def test_labels_are_exact_and_name_nobodys_own_number(rng):
    accounts = rng.integers(10**6, 10**8, 2000)
    bins = iv_of(accounts, rng.random(2000) < 0.5)["bins"]
    edges = [int(each["label"].split()[0]) for each in bins[1:]]
    assert not set(edges) & set(accounts)
    sizes = [each["favourable"] + each["unfavourable"] for each in bins]
    assert sizes == np.bincount(np.digitize(accounts, edges)).tolist() == [200] * 10
    few = iv_of(np.repeat([12.25, 1000.5], 10), [0, 1] * 10)["bins"]
    assert [each["label"] for each in few] == ["12.25", "1000.5"]


def test_a_feature_with_one_bin_is_not_passed():
    found = finding(
        audited([f"case {i // 4}" for i in range(400)], np.arange(400) // 4 % 2), "suspicious_iv"
    )
    assert (found["status"], found["reason"]) == ("not_assessed", "one_bin")


def test_dates_are_binned_in_order_and_named_as_dates(rng):
    opened = pd.Timestamp("2010-01-01") + pd.to_timedelta(rng.integers(3650, size=5000), "D")
    y = rng.random(5000) < np.where(opened.year < 2015, 0.7, 0.3)
    found = iv_of(opened, y)
    edges = pd.to_datetime([each["label"].split()[0] for each in found["bins"][1:]])
    assert found["bins"][0]["label"] == f"before {edges[0]:%Y-%m-%d}"
    assert found["iv"] == pytest.approx(divergence(edges.searchsorted(opened, "right"), y))


@pytest.mark.parametrize("closed", ["left", "right"])
@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_a_banks_own_bins_give_its_iv(rng, closed, dtype):
    x = np.where(rng.random(5000) < 0.05, 9, rng.integers(0, 11, 5000) / 10)
    y = rng.random(5000) < np.where(x == 9, 0.2, 0.2 + 0.6 * x)
    theirs = pd.cut(x, [-1, 0.3, 0.7, 5, 10], right=closed == "right").codes
    found = iv_of(x.astype(dtype), y, bins={"edges": [0.3, 0.7], "special": [9], "closed": closed})
    assert found["iv"] == pytest.approx(divergence(theirs, y))
    middle = {"left": "0.3 to under 0.7", "right": "over 0.3 to 0.7"}[closed]
    assert [found["bins"][k]["label"] for k in (0, 2)] == ["9", middle]


def test_a_models_input_is_no_leak_for_predicting_the_decision_but_another_column_is(rng):
    table = pd.DataFrame({"merit": rng.normal(size=2000)}).assign(y=lambda t: (t.merit > 0) * 1)
    table["letter_sent"] = table.y + rng.normal(0, 0.5, 2000)
    data = {"decision": {"column": "y", "favourable": 1}, "features": ["letter_sent"]}
    model = LogisticRegression().fit(table[["merit"]], table.y)
    report = auditor.audit({"data": data}, data=table, model=model).contents
    assert finding(report, "suspicious_iv")["feature"] == "letter_sent"
