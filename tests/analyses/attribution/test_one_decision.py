from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from auditor.analyses.attribution.one_decision import Explainer
from tests.helpers.samples import FormulaModel, sample_data

WEIGHTS = pd.Series({"a": 1.0, "b": 2, "c": 3, "d": 4, "e": 5, "f": 6, "ignored": 0})


def explained(values, threshold=0, direction=1, recorded=None):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 7)), columns=WEIGHTS.index)
    frame = (frame - frame.mean()).assign(no_input=np.arange(200))
    model = FormulaModel(
        lambda f: direction * (f[WEIGHTS.index] @ WEIGHTS),
        WEIGHTS.index,
        threshold,
        direction=direction,
    )
    data, row = sample_data(frame, model), np.array([*values, -9, -9.0])
    explainer = Explainer(data.predictor, data.x, 0, 1_000_000, refusals=1e6)
    return explainer.explain_row(row, frame.columns, list(map(str, row)), recorded)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_refusal_lists_the_four_that_push_hardest_against(direction):
    found = explained([-1, -1, -1, -1, -1, 1], direction=direction)
    assert (found.score, found.output, found.decision) == (direction * -9, pytest.approx(-9), False)
    assert [reason.feature for reason in found.reasons] == ["e", "d", "c", "b"]
    assert {part.feature: part.contribution for part in found.contributions} == pytest.approx(
        {"a": -1, "b": -2, "c": -3, "d": -4, "e": -5, "f": 6, "ignored": 0}
    )


def test_the_list_is_not_padded_and_rounding_noise_is_zero():
    found = explained([1, 1, 1, 0, 0, -2])
    assert [reason.feature for reason in found.reasons] == ["f"]
    assert [part.contribution for part in found.contributions[-3:]] == [0, 0, 0]
    assert {part.standard_error for part in found.contributions} == {0}


def test_reasons_follow_the_decision_or_the_recorded_one_or_else_size():
    def reasons(**settings):
        return [reason.feature for reason in explained([1, 1, 1, 1, 1, -1], **settings).reasons]

    assert reasons() == reasons(recorded=False) == ["e", "d", "c", "b"]
    assert reasons(threshold=None, recorded=False) == ["f"]
    assert reasons(threshold=None) == ["f", "e", "d", "c"]


def test_sampled_values_are_shapleys_and_the_same_alone_as_among_many():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(200, 4)), columns=list("abcd"))
    model = FormulaModel(lambda f: expit(f.a + f.b * f.c - 0.5 * f.d), frame.columns, 0.5)
    data = sample_data(frame, model)
    explainer, x = Explainer(data.predictor, data.x, 0, 1_000_000, refusals=1e6), data.x[:30]
    scores = data.predictor.predict(x).score
    found, errors = explainer.explain(x, scores)

    def shapley(row):
        values = np.zeros(4)
        for order in permutations(range(4)):
            mixed = data.x.copy()
            for column in order:
                before = expit(mixed[:, 0] + mixed[:, 1] * mixed[:, 2] - 0.5 * mixed[:, 3]).mean()
                mixed[:, column] = row[column]
                after = expit(mixed[:, 0] + mixed[:, 1] * mixed[:, 2] - 0.5 * mixed[:, 3]).mean()
                values[column] += (after - before) / 24
        return values

    misses = np.abs(found.values - np.array(list(map(shapley, x))))
    assert (misses < 2 * errors).mean() > 0.85 and misses.mean() < 0.015
    assert found.baseline + found.values.sum(axis=1) == pytest.approx(scores)
    assert explainer.explain(x[7:8], scores[7:8])[0].values == pytest.approx(found.values[7:8])
