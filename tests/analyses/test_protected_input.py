import numpy as np
import pandas as pd
import pytest

from auditor.analyses.protected_input.flip_test import judge, measure
from tests.helpers.samples import FormulaModel, sample_data


def applicants(rows=2000):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "income": rng.normal(size=rows),
            "sex": rng.choice(["F", "M"], rows),
            "age": rng.integers(18, 80, rows),
        }
    )


def flipped(formula, inputs=("income", "sex", "age"), frame=None, budget=10**6, **model):
    frame = applicants() if frame is None else frame
    groups = {"sex": frame.sex, "age": np.where(frame.age < 62, "under 62", "62 and over")}
    data = sample_data(frame, FormulaModel(formula, inputs, **model), groups, budget=budget)
    flips = measure(data)
    return {f.attribute: f for f in flips}, {f.attribute: f for f in judge(flips, data)}


@pytest.mark.parametrize("direction", [1, -1])
def test_the_share_that_flips_is_those_between_the_two_cut_offs(direction):
    flips, findings = flipped(
        lambda f: direction * (f.income - 0.5 * (f.sex == "F")), threshold=0, direction=direction
    )
    frame = applicants()
    between = frame.income.between(0, 0.5)
    assert findings["sex"].status == "flagged"
    assert findings["sex"].value == pytest.approx(between.mean())
    women, men = flips["sex"].by_group
    assert women.would_gain == pytest.approx(between[frame.sex == "F"].mean())
    assert men.would_gain == 0
    assert (women.mean_score_change, men.mean_score_change) == pytest.approx((0.5, -0.5))
    assert (findings["age"].status, findings["age"].value) == ("within", 0)


def test_a_number_is_tried_over_its_whole_range():
    _, findings = flipped(lambda f: f.income - (f.age >= 78))
    assert (findings["age"].status, findings["age"].details["share_of"]) == ("flagged", "scores")


def test_a_score_that_moves_is_flagged_although_no_decision_does():
    _, findings = flipped(lambda f: np.sign(f.income) + 0.01 * (f.sex == "F"), threshold=0)
    assert (findings["sex"].status, findings["sex"].value) == ("flagged", 0)


def test_dependence_on_a_missing_value_is_found():
    frame = applicants()
    frame.loc[:9, "age"] = np.nan
    assert flipped(lambda f: f.income - f.age.isna(), frame=frame)[1]["age"].status == "flagged"


def test_rounding_and_columns_that_are_no_input_are_within():
    _, findings = flipped(lambda f: (f.income + f.age) - f.age, inputs=("income", "age"))
    assert [f.status for f in findings.values()] == ["within", "within"]
    assert findings["sex"].details["is_input"] is False


def test_too_little_to_go_on_is_no_pass():
    assert flipped(lambda f: f.income, budget=10_000)[1]["sex"].status == "inconclusive"
    finding = flipped(lambda f: f.income, frame=applicants().assign(sex="F"))[1]["sex"]
    assert (finding.status, finding.reason) == ("not_assessed", "one_value")
