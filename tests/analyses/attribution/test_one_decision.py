import numpy as np
import pandas as pd
import pytest

from auditor.analyses.attribution.one_decision import explain_row
from tests.helpers.samples import FormulaModel, sample_data

WEIGHTS = pd.Series({"a": 1.0, "b": 2, "c": 3, "d": 4, "e": 5, "f": 6, "ignored": 0})


def explained(values, threshold=0, direction=1):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 7)), columns=WEIGHTS.index)
    frame = (frame - frame.mean()).assign(no_input=np.arange(200))
    model = FormulaModel(
        lambda f: direction * (f[WEIGHTS.index] @ WEIGHTS),
        WEIGHTS.index,
        threshold,
        direction=direction,
    )
    data = sample_data(frame, model)
    return explain_row(
        data.predictor, data.features, np.array([*values, -9, -9.0]), data.x, 0, 1_000_000
    )


@pytest.mark.parametrize("direction", [1, -1])
def test_a_refusal_lists_the_four_that_push_hardest_against(direction):
    found = explained([-1, -1, -1, -1, -1, 1], direction=direction)
    assert (found.score, found.output, found.decision) == (direction * -9, pytest.approx(-9), False)
    assert [reason.feature for reason in found.reasons] == ["e", "d", "c", "b"]
    assert {part.feature: part.contribution for part in found.contributions} == pytest.approx(
        {"a": -1, "b": -2, "c": -3, "d": -4, "e": -5, "f": 6, "ignored": 0}
    )


def test_the_list_is_not_padded():
    assert [reason.feature for reason in explained([1, 1, 1, 0, 0, -2]).reasons] == ["f"]


def test_reasons_follow_the_decision_or_else_size():
    values = [1, 1, 1, 1, 1, -1]
    assert [reason.feature for reason in explained(values).reasons] == ["e", "d", "c", "b"]
    assert [reason.feature for reason in explained(values, None).reasons] == ["f", "e", "d", "c"]


def test_labels_and_missing_values_are_shown_as_such():
    frame = pd.DataFrame({"home": ["rent", "own"] * 50, "income": [np.nan, *range(99)]})
    model = FormulaModel(lambda f: -1.0 * (f.home == "rent") - f.income.isna(), frame.columns, 0)
    data = sample_data(frame, model)
    found = explain_row(data.predictor, data.features, data.x[0], data.x, 0, 1_000_000)
    assert [reason.value for reason in found.reasons] == [None, "rent"]
    assert [r.contribution for r in found.reasons] == pytest.approx([-0.99, -0.5])
