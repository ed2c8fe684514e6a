from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from auditor.analyses.attribution.shap_by_group import judge, measure
from auditor.models.base import Attribution
from tests.helpers.samples import FormulaModel, sample_data

WEIGHTS = pd.Series({"proxy": -2.0, "income": 1.0, "minor": 0.02})


def people(rows=4000, seed=0):
    rng = np.random.default_rng(seed)
    group = rng.choice(["a", "b"], rows)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["income", "minor", "unused"])
    frame["proxy"] = 1.0 * (rng.random(rows) < np.where(group == "b", 0.9, 0.1))
    return frame, group


def linear(frame):
    return frame[WEIGHTS.index] @ WEIGHTS


def linear_data(rows=4000, direction=1, **options):
    frame, group = people(rows)
    model = FormulaModel(linear, WEIGHTS.index, direction=direction)
    return frame, group, sample_data(frame, model, {"g": group}, **options)


def by_group(result):
    return {(record.group, record.feature): record for record in result.by_group}


def findings(data):
    return {finding.feature: finding for finding in judge(measure(data), data)}


@pytest.mark.parametrize("direction", [1, -1])
def test_linear_means_are_weight_times_distance_from_the_mean(direction):
    frame, group, data = linear_data(250, direction)
    result = measure(data)
    assert result.baseline == pytest.approx(direction * linear(frame).mean())
    values = direction * WEIGHTS * (frame - frame.mean())[WEIGHTS.index]
    for (name, feature), record in by_group(result).items():
        expected = values[group == name].get(feature, pd.Series([0]))
        assert record.mean == pytest.approx(expected.mean(), abs=1e-9)
        assert record.mean_abs == pytest.approx(expected.abs().mean(), abs=1e-9)
    for end in result.outputs:
        assert end.output == pytest.approx(direction * linear(frame)[group == end.group].mean())


def test_signed_means_show_a_binary_proxy_that_magnitudes_hide():
    frame, group, data = linear_data()
    records = by_group(measure(data))
    assert records["b", "proxy"].mean_abs == pytest.approx(records["a", "proxy"].mean_abs, abs=0.15)
    gap = -2 * (frame.proxy[group == "b"].mean() - frame.proxy[group == "a"].mean())
    assert records["b", "proxy"].difference == pytest.approx(gap)
    found = findings(data)
    assert found["proxy"].value == pytest.approx(gap / linear(frame).std(ddof=0))
    assert {name: f.status for name, f in found.items()} == {
        "proxy": "review",
        "income": "within",
        "minor": "within",
        "unused": "within",
    }
    assert found["proxy"].details["pushed_down"] == "b"


def test_a_push_in_the_groups_favour_names_the_reference():
    finding = findings(linear_data(direction=-1)[2])["proxy"]
    assert (finding.status, finding.details["pushed_down"]) == ("review", "a")


def test_an_exact_method_is_used_with_its_own_units():
    class Logistic(FormulaModel):
        def exact_shap(self, frame, background):
            values = WEIGHTS * (frame[WEIGHTS.index] - background[WEIGHTS.index].mean())
            return Attribution("linear", "log-odds", linear(background).mean(), values.to_numpy())

    frame, group = people()
    model = Logistic(lambda rows: expit(linear(rows)), WEIGHTS.index, 0.5, "probability")
    result = measure(sample_data(frame, model, {"g": group}))
    assert (result.method, result.units, result.walks) == ("linear", "log-odds", None)
    assert result.output_sd == pytest.approx(linear(frame).std(ddof=0))


def test_overall_importance_ignores_the_top_up():
    frame, group = people()
    frame["income"] *= np.where(group == "b", 100, 1)
    data = sample_data(frame, FormulaModel(linear, WEIGHTS.index), {"g": group})
    only_a = replace(data, everyone=data.comparisons[0].reference.rows)
    importance = {record.feature: record.mean_abs for record in measure(only_a).importance}
    assert importance["income"] == pytest.approx(np.sqrt(2 / np.pi), rel=0.15)


def test_intervals_cover_a_known_difference_and_noise_is_not_raised():
    covered, raised = [], []
    for seed in range(60):
        frame, group = people(3000, seed)
        frame["income"] += 0.5 * (group == "b")
        model = FormulaModel(lambda f: np.sin(2 * f.income) + f.minor**2, ["income", "minor"])
        data = sample_data(frame, model, {"g": group}, seed=seed, budget=20_000)
        result = measure(data)
        low, high = by_group(result)["b", "income"].difference_interval
        covered.append(low <= np.sin(1) * np.exp(-2) <= high)
        raised += [f.status == "review" for f in judge(result, data) if f.feature == "minor"]
    assert np.mean(covered) >= 0.88
    assert np.mean(raised) <= 0.07


def test_the_beeswarm_holds_no_row_and_no_rare_level():
    frame, _ = people(300)
    frame["city"] = ["Tiny"] * 4 + ["Big"] * 296
    model = FormulaModel(lambda f: linear(f) + (f.city == "Tiny"), [*WEIGHTS.index, "city"])
    swarms = {swarm.feature: swarm for swarm in measure(sample_data(frame, model)).beeswarm}
    assert swarms["city"].levels == ("Big",)
    assert "unused" not in swarms
    income = swarms["income"]
    assert (np.diff(income.values) >= 0).all()
    assert len(set(income.values)) < len(income.values) / 2
    assert set(income.shades) == {0, 1, 2, 3, 4}


def test_what_cannot_be_measured_is_not_assessed():
    frame, group = people()
    constant = sample_data(
        frame, FormulaModel(lambda f: np.ones(len(f)), frame.columns), {"g": group}
    )
    for data, reason in (
        (constant, "constant_output"),
        (linear_data(budget=1000)[2], "budget_too_small"),
    ):
        assert {(f.status, f.reason) for f in findings(data).values()} == {("not_assessed", reason)}
