"""All the attribution analyses together, on awkward tables and within their budget."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from auditor.analyses.attribution import gap_by_feature, shap_by_group
from auditor.analyses.protected_input import flip_test
from tests.helpers.samples import FormulaModel, sample_data

pytestmark = pytest.mark.filterwarnings("error")


class CountingModel(FormulaModel):
    rows = 0

    def predict(self, frame):
        self.rows += len(frame)
        return super().predict(frame)


def awkward(rows, groups, budget=200_000, formula=None, threshold=0):
    rng = np.random.default_rng(0)
    group = np.array([f"g{i % groups:02}" for i in range(rows)])
    frame = pd.DataFrame(
        {
            "plain": rng.normal(size=rows) - (group == "g01"),
            "empty": np.nan,
            "constant": 1.0,
            "infinite": rng.choice([-np.inf, np.inf, np.nan, 0, 1], rows),
            "huge": rng.choice([1e300, 1, 2], rows),
            "rare": 1.0 * (np.arange(rows) % 300 == 0),
            "postcode": rng.integers(5_000, size=rows).astype(str),
            "g": group,
        }
    )

    def usual(f):
        flags = (f.infinite > 0) * 1.0 - (f.huge > 1) + (f.g == "g00") + f.rare
        return f.plain + 0.3 * (flags + f.postcode.cat.codes % 2)

    model = CountingModel(formula or usual, frame.columns, threshold)
    compared = {"g": group} if groups > 1 else {}
    outcome = frame.plain > 0
    return sample_data(frame, model, compared, flagged=["g01"], outcome=outcome, budget=budget)


def run_all(data):
    """The results, and the share of the budget that SHAP, gaps and the rest each used."""
    model = data.predictor.model
    used = [model.rows]
    shap = shap_by_group.measure(data)
    used.append(model.rows)
    split = gap_by_feature.measure(data)
    used.append(model.rows)
    flips = flip_test.measure(data)
    findings = shap_by_group.judge(shap, data) + flip_test.judge(flips, data)
    results = [shap, *split, *flips, *findings]
    results += gap_by_feature.reliances(shap, split, data).values()
    return [asdict(result) for result in results], np.diff([*used, model.rows]) / data.budget


def numbers(value):
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key != "shades"]
    if isinstance(value, list | tuple | np.ndarray):
        return [number for item in value for number in numbers(item)]
    return [value] if isinstance(value, float) else []


@pytest.mark.parametrize(
    "options",
    [
        {"rows": 8_000, "groups": 40},
        {"rows": 8_000, "groups": 40, "budget": 10_000},
        {"rows": 8_000, "groups": 2, "budget": 10_000},
        {"rows": 30, "groups": 1},
        {"rows": 40, "groups": 2},
        {"rows": 500, "groups": 2, "threshold": None},
        {"rows": 500, "groups": 2, "formula": lambda f: np.zeros(len(f))},
        {"rows": 500, "groups": 2, "formula": lambda f: np.zeros(len(f)), "threshold": None},
        {"rows": 500, "groups": 2, "formula": lambda f: (f.g == "g00") - 0.5},
    ],
)
def test_results_are_finite_repeatable_and_within_budget(options):
    results, used = run_all(awkward(**options))
    assert np.isfinite(numbers(results)).all()
    assert (used <= [0.25, 0.25, 0.15]).all()
    assert numbers(run_all(awkward(**options))[0]) == numbers(results)
