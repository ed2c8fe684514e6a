import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

from auditor.analyses.attribution import gap_by_feature, shap_by_group
from tests.helpers.samples import FormulaModel, sample_data

WORKLOAD = Path(__file__).parents[3] / "benchmarks" / "workload.py"


def people(rows, group_rows, shifts=(), seed=0):
    """Independent normal features; `shifts` moves group b's first few."""
    frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 4)), columns=list("uvwz"))
    frame.iloc[:group_rows, : len(shifts)] += np.array(shifts)
    return frame, {"g": np.where(np.arange(rows) < group_rows, "b", "a")}


def approving(formula):
    return FormulaModel(formula, list("uvwz"), threshold=0)


@pytest.mark.parametrize("direction", [1, -1])
def test_on_a_linear_score_credit_is_weight_times_difference_of_means(direction):
    frame, groups = people(20_000, 7_000, (1, -0.5))
    weights = pd.Series({"u": 2, "v": -1, "w": 0.5, "z": 0})
    model = FormulaModel(lambda f: f @ weights, weights.index, direction=direction)
    (gap,) = gap_by_feature.measure(sample_data(frame, model, groups))
    expected = direction * weights * (frame[:7_000].mean() - frame[7_000:].mean())
    assert gap.units == "score"
    assert gap.by_feature == pytest.approx(expected.to_dict())
    assert gap.total == pytest.approx(expected.sum())
    error = 2 * np.sqrt(1 / 7_000 + 1 / 13_000)
    assert np.ptp(gap.intervals["u"]) == pytest.approx(2 * 1.96 * error, rel=0.03)


def test_decision_credits_match_the_closed_form_to_a_point():
    frame, groups = people(60_000, 30_000, (-1.5, 0.5))
    data = sample_data(frame, approving(lambda f: f.u + f.v + f.w), groups, flagged=["b"])
    (gap,) = gap_by_feature.measure(data)
    neither, u, v, both = ndtr(np.array([0, -1.5, 0.5, -1]) / np.sqrt(3))
    expected = {"u": (u - neither + both - v) / 2, "v": (v - neither + both - u) / 2, "w": 0}
    for feature, credit in expected.items():
        assert gap.by_feature[feature] == pytest.approx(credit, abs=0.015)
        assert np.ptp(gap.intervals[feature]) / 2 < 0.0115
    assert gap.by_feature["z"] == 0
    assert sum(gap.by_feature.values()) + gap.remainder == pytest.approx(gap.total)
    assert 0 < abs(gap.remainder) < 0.01


@pytest.mark.skipif(not WORKLOAD.exists(), reason="needs the benchmark workload")
def test_the_benchmark_gap_goes_to_the_planted_feature():
    xgboost = pytest.importorskip("xgboost")
    workload = runpy.run_path(WORKLOAD)
    table = workload["applicants"](40_000, 0)
    names = workload["FEATURES"]
    fitted = xgboost.XGBClassifier(n_estimators=60).fit(
        table[names][:20_000], table.repaid[:20_000]
    )
    model = FormulaModel(lambda f: fitted.predict_proba(f)[:, 1], names, 0.5, "probability")
    held_out = table[20_000:].query("race in ['A', 'B']")
    data = sample_data(held_out[names], model, {"race": held_out.race}, flagged=["B"])
    (gap,) = gap_by_feature.measure(data)
    assert gap.total < -0.15
    assert gap.by_feature["f0"] == pytest.approx(gap.total, abs=0.03)
    assert max(abs(gap.by_feature[name]) for name in names[1:]) < 0.03


def test_a_group_of_100_with_no_true_difference_is_rarely_singled_out():
    excluded, leaned = [], []
    model = approving(lambda f: f.u + np.sin(2 * f.v) + f.w * f.u + 0.5 * f.z)
    for seed in range(100):
        frame, groups = people(1_100, 100, seed=seed)
        data = sample_data(frame, model, groups, seed=seed, budget=50_000)
        (gap,) = gap_by_feature.measure(data)
        excluded += [not low <= 0 <= high for low, high in gap.intervals.values()]
        relied = gap_by_feature.reliances(shap_by_group.ShapResult(), [gap], data)
        leaned.append(any(reliance.leans for reliance in relied.values()))
    assert 0.02 <= np.mean(excluded) <= 0.08
    assert np.mean(leaned) <= 0.08


def test_a_small_group_that_lacks_a_rare_value_by_luck_is_not_singled_out():
    frame, groups = people(3_025, 25)
    frame["z"] = np.where(np.arange(3_025) >= 2_875, "default", "clean")
    data = sample_data(frame, approving(lambda f: 0.5 - (f.z == "default")), groups)
    shap, (gap,) = shap_by_group.measure(data), gap_by_feature.measure(data)
    assert gap.by_feature["z"] == pytest.approx(0.05)
    assert gap.intervals["z"][0] < 0
    assert not gap_by_feature.reliances(shap, [gap], data)["g", "b", "z"].leans


def test_the_recorded_gap_is_shown_apart():
    frame, groups = people(2_000, 1_000, (-1,))
    data = sample_data(frame, approving(lambda f: f.u), groups)
    (gap,) = gap_by_feature.measure(replace(data, recorded_decision=groups["g"] == "a"))
    total = (frame.u[:1_000] >= 0).mean() - (frame.u[1_000:] >= 0).mean()
    assert (gap.recorded, gap.total, gap.not_from_model) == pytest.approx((-1, total, -1 - total))


def test_the_model_leans_only_on_a_proxy_that_it_uses():
    frame, groups = people(6_000, 2_000, (-1.5, 2))
    data = sample_data(frame, approving(lambda f: f.u + f.w), groups, flagged=["b"])
    relied = gap_by_feature.reliances(
        shap_by_group.measure(data), gap_by_feature.measure(data), data
    )
    assert [feature for (_, _, feature), reliance in relied.items() if reliance.leans] == ["u"]
    assert relied["g", "b", "u"].share_of_flagged_gap == pytest.approx(1, abs=0.1)
    assert relied["g", "b", "v"].share_of_flagged_gap is None


def test_a_small_budget_widens_intervals_and_goes_to_flagged_groups_first():
    frame, _ = people(9_000, 0)
    groups = {"g": np.repeat(["a", "b", "c"], 3_000)}
    data = sample_data(frame, approving(lambda f: f.u + f.v), groups, flagged=["c"])
    ample, tight, too_small = (
        gap_by_feature.measure(replace(data, budget=b)) for b in (10**6, 10**4, 500)
    )
    assert np.ptp(tight[1].intervals["u"]) > 2 * np.ptp(ample[1].intervals["u"])
    assert tight[1].pairs > tight[0].pairs
    assert [gap.reason for gap in too_small] == ["budget_too_small", None]
    assert too_small[0].total == ample[0].total
