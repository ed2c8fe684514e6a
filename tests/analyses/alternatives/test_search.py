"""What the search finds, and what it declines to recommend."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from scipy.stats import norm
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score

from auditor.errors import InputError
from tests.analyses.alternatives.worlds import (
    INPUTS,
    OUTCOME,
    config,
    lender,
    profile,
    ratio,
    recommended,
    search,
    top,
)
from tests.analyses.alternatives.worlds import compared as run

DECIDED = {"decision": {"column": "d", "favourable": 1}}


@pytest.fixture(scope="module")
def table():
    return lender(16_000, weight=0.25, shift=2.5)


@pytest.fixture(scope="module")
def model(table):
    return LogisticRegression().fit(table[INPUTS], table.y)


def fitted(table, inputs=INPUTS):
    return LogisticRegression().fit(table[inputs], table.y)


def test_twins_are_dropped_together_and_retraining_by_hand_agrees(table, model):
    found = search(table, model)
    best, today = recommended(found), found.alternatives[0]
    assert (best.change, best.features) == ("retrain", ["area", "twin"])
    assert found.alternative_search.training.learner == "own"
    scores = fitted(table, ["merit"]).decision_function(table[["merit"]])
    by_hand = ratio(top(scores, model.predict(table[INPUTS]).mean()), table.g)
    assert best.impact_ratio_interval[0] < by_hand < best.impact_ratio_interval[1]
    assert best.selection_rate == today.selection_rate
    lost = roc_auc_score(table.y, scores) - roc_auc_score(
        table.y, model.decision_function(table[INPUTS])
    )
    assert best.auc_change_interval[0] < lost < best.auc_change_interval[1]


def test_the_full_search_shows_that_one_twin_alone_changes_nothing(table, model):
    found = search(table, model, full=True)
    alone = [a for a in found.alternatives if a.features in (["area"], ["twin"])]
    assert [(a.objections, abs(a.improvement) < 0.03) for a in alone] == 2 * [
        (["too_little_gain"], True)
    ]
    assert {a.change for a in found.alternatives} == {"current", "threshold", "retrain", "penalty"}
    assert {"C": 0.01} in [a.settings for a in found.alternatives]
    assert recommended(found).features == ["area", "twin"]


def test_what_retraining_alone_brings_is_credited_to_no_idle_change():
    """The model learnt from a harsher past. Today the area says nothing."""
    past, table = lender(4_000, 1, weight=1), lender(8_000, weight=0)
    inputs = [*INPUTS, "noise"]
    past["noise"], table["noise"] = np.resize([0, 1], len(past)), np.resize([0, 1], len(table))
    found = search(table, fitted(past, inputs), full=True)
    [idle] = [a for a in found.alternatives if a.features == ["noise"]]
    assert (idle.improvement > 0.2, idle.objections) == (True, ["adds_nothing"])
    assert recommended(found).features == ["area", "twin"]


def test_many_weak_proxies_are_dropped_at_once():
    rng = np.random.default_rng(1)
    g = rng.choice(["A", "B"], 30_000)
    x = pd.DataFrame(rng.normal(size=(len(g), 16)) - 0.6 * (g == "B")[:, None]).add_prefix("w")
    y = rng.random(len(g)) < expit(0.06 * x.sum(axis=1) + 2 * (merit := rng.normal(size=len(g))))
    table = x.assign(merit=merit, g=g, y=y.astype(int))
    best = recommended(search(table, fitted(table, [*x, "merit"])))
    assert len(best.features) >= 10
    assert "merit" not in best.features
    assert best.impact_ratio > 0.9


def test_what_must_stay_is_never_dropped(table, model):
    found = search(table, model, model={"keep": ["Twin"]}, full=True)
    assert not any("twin" in a.features for a in found.alternatives)
    assert recommended(found) is None


@pytest.mark.parametrize(
    ("name", "message"), [("aria", "no input of the model.*area"), ("b", "protected attribute")]
)
def test_keep_names_an_input_that_is_not_protected(table, name, message):
    table = table.assign(b=(table.g == "B") * 1)
    with pytest.raises(InputError, match=message):
        search(table, fitted(table, ["area", "b"]), model={"keep": name}, protected=["b"])


def test_no_candidate_sees_a_protected_input(table):
    table = table.assign(g=(table.g == "B") * 1)
    settings = {"protected": {"g": {"reference": 0}}}
    found = search(table, fitted(table, [*INPUTS, "g"]), full=True, **settings)
    changes = [a for a in found.alternatives if a.change not in ("current", "baseline")]
    assert changes
    assert all("g" in a.features for a in changes)


class TestThePenalty:
    """The outcome rests on one normal input, in which B lies 0.6 lower. Another input tells the
    groups apart and nothing else, so the best rule for any ratio has a closed form."""

    @pytest.fixture
    def table(self):
        rng = np.random.default_rng(2)
        g = rng.choice(["A", "B"], 16_000)
        merit = rng.normal(size=len(g)) - 0.6 * (g == "B") + 0.3
        hobby = rng.normal(size=len(g)) + 8 * (g == "B")
        y = (rng.random(len(g)) < norm.cdf(2 * merit)).astype(int)
        return pd.DataFrame({"merit": merit, "hobby": hobby, "g": g, "y": y})

    def test_the_price_of_the_threshold_is_that_of_the_best_rule(self, table):
        found = search(table, fitted(table, ["merit", "hobby"]))
        # Half are selected: 4/9 of B and 5/9 of A.
        grid = np.linspace(-6, 6, 4001)

        def accuracy(rate_a, rate_b):
            right = [
                np.where(grid > norm.isf(rate), p := norm.cdf(2 * (grid + centre)), 1 - p)
                for rate, centre in ((rate_a, 0.3), (rate_b, -0.3))
            ]
            return np.average(np.mean(right, axis=0), weights=norm.pdf(grid))

        least = accuracy(norm.cdf(0.3), norm.cdf(-0.3)) - accuracy(5 / 9, 4 / 9)
        assert found.alternative_search.price.accuracy == approx(least, abs=0.005)
        penalised = [a for a in found.alternatives if a.change == "penalty"]
        ratios = [a.impact_ratio for a in penalised]
        assert ratios == sorted(ratios)
        assert ratios[0] < 0.8 < 0.9 < ratios[-1]
        assert penalised[0].leans_on == approx({"hobby": 1}, abs=0.05)
        assert all("penalty_not_allowed" in a.objections for a in penalised)
        assert recommended(found) is None

    def test_the_profile_may_allow_it_and_sets_the_limits(self, table, tmp_path):
        model = fitted(table, ["merit", "hobby"])
        best = recommended(
            search(table, model, profile=profile(tmp_path, "{recommend_penalised: true}"))
        )
        assert (best.change, best.impact_ratio > 0.75) == ("penalty", True)
        strict = profile(tmp_path, "{recommend_penalised: true, auc: 0.0001}")
        found = search(table, model, profile=strict)
        assert recommended(found) is None
        assert "costs_auc" in found.alternatives[-1].objections


def test_a_change_that_sinks_another_group_is_refused_for_that_reason():
    table = lender(16_000, weight=0.25, shift=2.5)
    rng = np.random.default_rng(3)
    # Women's merit is lower, and their area makes up for it.
    sex = rng.choice(["f", "m"], len(table))
    table = table.assign(sex=sex, merit=table.merit - 0.9 * (sex == "f"))
    table = table.assign(area=table.area + 3.6 * (sex == "f")).drop(columns="twin")
    table["y"] = (rng.random(len(table)) < expit(0.25 * table.area + table.merit)).astype(int)
    protected = {"g": {"reference": "A"}, "sex": {"reference": "m"}}
    rules = {"protected": protected, "intersections": []}
    found = search(table, fitted(table, ["merit", "area"]), **rules)
    [dropped] = [a for a in found.alternatives if a.features == ["area"] and a.group == "B"]
    assert "hurts_others" in dropped.objections
    assert [(harm.group, harm.under_threshold) for harm in dropped.hurts] == [("f", True)]
    assert recommended(found) is None


def test_no_cost_is_small_without_outcomes(table, model):
    found = search(table.drop(columns="y"), model, {}, model={"favourable": 1})
    ended = found.alternative_search
    assert (ended.cost_measure, ended.training.target) == ("agreement", "decisions")
    assert ended.searches[0].result == "cost_unknown"
    assert not any(a.costs_little or a.recommended for a in found.alternatives)
    assert max(a.impact_ratio for a in found.alternatives if a.change == "retrain") > 0.9


def test_outcomes_of_the_approved_alone_are_named_as_such(table, model):
    d = model.predict(table[INPUTS])
    found = search(table.assign(d=d, y=table.y.where(d == 1)), model, OUTCOME | DECIDED)
    assert found.alternative_search.cost_measure == "approved_only"
    assert not any(a.costs_little or a.recommended or a.accuracy for a in found.alternatives)


def test_a_gap_that_people_add_is_not_blamed_on_the_model():
    table = lender(weight=0.1)
    model = fitted(table)
    refused = (table.g == "B") & (np.random.default_rng(4).random(len(table)) < 0.4)
    table["d"] = np.where(refused, 0, model.predict(table[INPUTS]))
    found = search(table, model, OUTCOME | DECIDED)
    assert (found.alternative_search.reason, found.alternatives) == ("gap_not_from_model", [])


def test_the_reference_is_that_of_the_finding(table, model):
    """With no reference named it is the group with the highest rate, however small."""
    is_c = (table.g == "A") & (table.area > 1.3)
    found = search(table.assign(g=table.g.mask(is_c, "C")), model, protected=["g"])
    assert {a.reference for a in found.alternatives} == {"C"}


@pytest.mark.parametrize("better", ["higher", "lower"])
def test_a_numeric_outcome_is_judged_by_auc(table, better):
    sign = 1 if better == "higher" else -1
    noise = np.random.default_rng(5).normal(0, 2, len(table))
    table = table.assign(y=sign * (table.merit + 0.25 * table.area + noise))
    model = LinearRegression().fit(table[INPUTS], table.y)
    data = {"outcome": {"column": "y", "better": better}}
    best = recommended(search(table, model, data, model={"threshold": sign * 0.3}))
    assert (best.features, best.accuracy) == (["area", "twin"], None)
    assert best.auc == approx(
        roc_auc_score(sign * table.y > (sign * table.y).median(), table.merit), abs=0.015
    )
    assert sign * best.threshold == approx(0.3, abs=0.15)


def test_a_function_is_stood_in_for_by_the_reference_learner(table):
    rule = {"better": "higher", "threshold": 0}
    found = search(
        table, lambda t: t.merit + 0.4 * t.area, OUTCOME | {"features": INPUTS}, model=rule
    )
    assert found.alternative_search.training.learner == "reference"
    assert recommended(found).impact_ratio > 0.8


def test_a_flagged_intersection_is_searched_for_where_neither_part_is():
    """Each group is a half of each other group, and two opposite corners live in poor areas."""
    table = lender(16_000, shift=0, weight=0.25)
    table["g"], table["sex"] = np.resize(["A", "B"], len(table)), np.resize([*"ffmm"], len(table))
    moved = 2.5 * ((table.g == "B") == (table.sex == "f"))
    table = table.assign(area=table.area - moved, twin=table.twin - moved)
    found = search(table, fitted(lender(8_000, 1)), protected=["g", "sex"])
    best = [a for a in found.alternatives if a.recommended]
    assert [(a.attribute, "area" in a.features) for a in best] == 2 * [("g × sex", True)]


@pytest.mark.parametrize("inputs", [["area"], ["area", "empty", "code"]])
def test_where_no_input_can_go_the_search_still_ends(inputs):
    table = lender(1_000).assign(empty=np.nan, code=[f"c{i % 400}" for i in range(1_000)])
    rule, data = {"better": "higher", "threshold": -1}, OUTCOME | {"features": inputs}
    found = search(table, lambda t: t.area, data, model=rule)
    assert {a.change for a in found.alternatives} >= {"current", "retrain", "penalty"}
    assert not any("area" in a.features for a in found.alternatives)


def test_with_no_gap_nothing_is_trained():
    table = lender(shift=0)
    found = search(table, fitted(table))
    assert (found.alternative_search.reason, found.alternatives) == ("nothing_flagged", [])


def test_a_small_table_is_cross_fitted_and_repeats():
    table = lender(900, weight=1)
    first, again = (search(table, fitted(table)) for _ in range(2))
    ended = first.alternative_search
    assert (ended.training.folds, ended.rows_to_choose + ended.rows_to_report) == (2, 900)
    assert [a.impact_ratio for a in first.alternatives] == [
        a.impact_ratio for a in again.alternatives
    ]


def test_a_cluster_gives_the_same_records(tmp_path):
    distributed = pytest.importorskip("distributed")
    table = lender(2_000, weight=1)
    table.to_parquet(path := tmp_path / "rows.parquet")
    options = {"processes": False, "dashboard_address": None, "n_workers": 1}
    with distributed.LocalCluster(**options) as cluster:
        here, there = (
            run(path, fitted(table), config(), address, full_search=True)[0][0]
            for address in (None, cluster.scheduler_address)
        )
    assert [a.impact_ratio for a in here.alternatives] == [
        a.impact_ratio for a in there.alternatives
    ]
