from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from auditor.analyses.alternatives import comparison
from auditor.analyses.alternatives.candidates import CURRENT
from auditor.analyses.alternatives.search import split
from auditor.analyses.attribution import gap_by_feature
from tests.helpers.samples import FormulaModel, sample_data

ROWS = 12_000


def world(rows=ROWS, direction=1, *, formula=None, shifts=None, other=None, threshold=0):
    """Only `merit` predicts the outcome. Group b is shifted; `other` shifts group c."""
    rng = np.random.default_rng(0)
    group = rng.choice(["a", "b", "c"], rows, p=[0.5, 0.3, 0.2])
    frame = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["merit", "postcode", "school"])
    for name, moves in (("b", shifts or {"postcode": -3}), ("c", other or {})):
        for feature, shift in moves.items():
            frame[feature] += shift * (group == name)
    outcome = frame.merit + 0.5 * rng.normal(size=rows) > 0
    formula = formula or (lambda f: f.merit + 0.25 * (f.postcode + f.school))
    model = FormulaModel(
        lambda f: direction * formula(f), frame.columns, threshold, direction=direction
    )
    return sample_data(frame, model, {"g": group}, flagged=["b"], outcome=outcome)


def search(data):
    return comparison.measure(data, gap_by_feature.measure(data))


def record(result, change, features=()):
    (found,) = (
        a for a in result.alternatives if (a.change, set(a.features)) == (change, set(features))
    )
    return found


@pytest.mark.parametrize("direction", [1, -1])
def test_a_proxy_with_no_signal_is_removed_at_the_same_selection_rate(direction):
    result = search(world(direction=direction))
    current, removal = record(result, "current"), record(result, "neutralise", ["postcode"])
    assert [a for a in result.alternatives if a.recommended] == [removal]
    assert result.searches[0].result == "found"
    assert current.impact_ratio < 0.6
    assert removal.impact_ratio_interval[0] < 1 < removal.impact_ratio_interval[1]
    assert removal.selection_rate == pytest.approx(current.selection_rate)
    assert removal.auc > current.auc
    assert not removal.hurts
    moved = record(result, "threshold")
    assert 0 < moved.selection_rate - current.selection_rate <= 0.05
    assert direction * moved.threshold < 0


def test_two_proxies_are_removed_together():
    result = search(world(shifts={"postcode": -2, "school": -2}))
    assert record(result, "neutralise", ["postcode", "school"]).recommended


def test_proxies_that_cover_for_each_other_are_removed_together():
    result = search(
        world(
            formula=lambda f: f.merit - 0.7 * ((f.postcode < -3) | (f.school < -3)),
            shifts={"postcode": -6, "school": -6},
        )
    )
    assert record(result, "neutralise", ["postcode"]).improvement < 0.02
    assert record(result, "neutralise", ["postcode", "school"]).recommended


def test_where_the_only_predictor_carries_the_gap_the_cost_is_shown():
    result = search(world(formula=lambda f: f.merit, shifts={"merit": -1}))
    lottery = record(result, "neutralise", ["merit"])
    assert (lottery.auc, lottery.impact_ratio, lottery.by_lot) == pytest.approx((0.5, 1, 1))
    assert lottery.narrows_most
    assert not lottery.costs_little
    assert not lottery.recommended
    assert result.searches[0].result == "none_found"
    assert result.features_tried == ["merit"]


def test_a_change_that_hurts_another_group_names_it_and_is_not_recommended():
    result = search(world(other={"postcode": 3, "merit": -0.75}))
    removal = record(result, "neutralise", ["postcode"])
    assert [(harm.group, harm.under_threshold) for harm in removal.hurts] == [("c", True)]
    assert not removal.recommended


def test_a_group_too_small_to_check_for_harm_is_named():
    data = world()
    (comparison,) = data.comparisons
    a, b, c = comparison.groups
    small = replace(comparison, groups=[a, b, replace(c, rows=c.rows[:20])])
    assert search(replace(data, comparisons=[small])).too_small_to_check == [("g", "c")]


def test_rows_to_choose_on_are_not_reported_on():
    data = world(4_000)
    choosing, reporting = split(data, 1)
    assert not set(choosing.rows) & set(reporting.rows)
    rows = reporting.rows
    expected = roc_auc_score(data.outcome[rows], data.prediction.score[rows])
    assert reporting.trial(CURRENT).auc == pytest.approx(expected)


def test_without_usable_outcomes_the_cost_is_agreement():
    data = world()
    for outcome in (None, np.where(data.prediction.decision, data.outcome, np.nan)):
        result = search(replace(data, outcome=outcome))
        removal = record(result, "neutralise", ["postcode"])
        assert (result.cost_measure, removal.auc, removal.accuracy) == ("agreement", None, None)
        assert 0.8 < removal.agreement < 0.95


def test_a_numeric_outcome_is_judged_by_auc_whichever_way_is_better():
    data = world()
    result = search(replace(data, outcome=-data.x[:, 0], outcome_is_numeric=True))
    assert result.cost_measure == "outcome_above_median"
    assert record(result, "neutralise", ["postcode"]).auc > 0.97


def test_a_flagged_reference_is_set_against_the_group_ahead_of_it():
    data = world()
    comparison = data.comparisons[0]
    result = search(
        replace(data, comparisons=[replace(comparison, reference=comparison.groups[1])])
    )
    assert (result.searches[0].group, result.searches[0].result) == ("b", "found")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (lambda: world(threshold=None), "no_model_decisions"),
        (lambda: replace(world(), comparisons=[]), "nothing_flagged"),
        (lambda: world(90), "too_few_to_search"),
        (lambda: replace(world(), budget=500), "budget_too_small"),
        (lambda: world(shifts={"merit": 1}), "no_gap_in_model"),
    ],
)
def test_why_nothing_was_searched(data, reason):
    result = search(data())
    assert (result.reason, result.alternatives) == (reason, [])
