from inspect import signature

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from scipy.special import expit
from scipy.stats import norm
from sklearn.inspection import partial_dependence
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from auditor.analyses.effects import pdp
from tests.helpers.random_features import two_gaussians
from tests.helpers.samples import FormulaModel, sample_data


def audit(frame, formula, pairs=(), units="score", direction=1, **options):
    frame = pd.DataFrame(frame)
    model = FormulaModel(formula, list(frame), units=units, direction=direction)
    data = sample_data(frame, model, **options)
    result = pdp.measure(data, pairs)
    return result, {finding.id: finding for finding in pdp.judge(result, data)}


def effect_of(result, feature):
    return next(effect for effect in result.pdp if effect.feature == feature)


def normals(rng, rows, names="abc"):
    return pd.DataFrame(rng.normal(size=(rows, len(names))), columns=list(names))


@pytest.fixture
def rng():
    return np.random.default_rng(3)


@pytest.mark.skipif(
    "custom_values" not in signature(partial_dependence).parameters, reason="needs scikit-learn 1.7"
)
def test_pdp_equals_scikit_learns_brute_force(rng):
    frame = normals(rng, 200).assign(c=rng.integers(20, size=200).astype(float))
    tree = DecisionTreeClassifier(max_depth=5, random_state=0)
    tree.fit(frame, frame.a * frame.b + frame.c / 10 + rng.normal(size=200) > 1)
    result, _ = audit(frame, lambda rows: tree.predict_proba(rows)[:, 1], pairs=[("a", "c")])

    def brute(**grids):
        found = partial_dependence(tree, frame, list(grids), custom_values=grids, method="brute")
        return found.average[0]

    assert len(result.pdp) == 3
    for effect in result.pdp:
        assert effect.average == pytest.approx(brute(**{effect.feature: effect.grid}), abs=1e-12)
    [pair] = result.pairs
    shown = ~np.isnan(pair.average)
    assert shown.mean() > 0.8
    assert pair.average[shown] == pytest.approx(brute(a=pair.grids[0], c=pair.grids[1])[shown])


def test_the_grid_runs_from_the_5th_to_the_95th_percentile(rng):
    result, _ = audit(normals(rng, 5_000), lambda rows: rows.a)
    expected = norm.ppf(np.linspace(0.05, 0.95, 13))
    assert effect_of(result, "a").grid == pytest.approx(expected, abs=0.1)


def test_intervals_cover_the_true_effects():
    covered = {"pdp": [], "ale": [], "importance": []}
    for seed in range(40):
        rng = np.random.default_rng(seed)
        frame = normals(rng, 2_000)
        outcome = frame.a + frame.a * frame.b + frame.c + rng.normal(size=2_000)
        result, _ = audit(frame, lambda rows: rows.a + rows.a * rows.b + rows.c, outcome=outcome)
        effect = effect_of(result, "a")
        truth = np.array(effect.grid)
        covered["pdp"] += [*((effect.average_low <= truth) & (truth <= effect.average_high))]
        miss = effect.ale - truth - (effect.ale - truth).mean()
        covered["ale"] += [*(np.abs(miss) < 1.96 * effect.ale_standard_error)]
        # Shuffling a term adds twice its variance to the squared error.
        rise = {"a": 4, "b": 2, "c": 2}
        covered["importance"] += [
            found.interval[0] <= rise[found.feature] <= found.interval[1]
            for found in result.importance
        ]
    assert all(0.87 < np.mean(each) < 0.995 for each in covered.values())


def test_ale_recovers_the_effect_where_the_model_misbehaves_off_the_data(rng):
    def formula(rows):
        return rows.a + 5 * np.clip(rows.a - rows.b - 0.7, 0, None)

    result, findings = audit(two_gaussians(rng, 5_000, 0.99), formula)
    effect = effect_of(result, "a")
    assert np.ptp(effect.ale - effect.grid) < 0.05
    assert np.ptp(effect.average - effect.grid) > 3
    assert effect.ale.mean() == pytest.approx(effect.average.mean())
    assert effect.believe == findings["pdp_correlation:a"].details["believe"] == "ale"


@pytest.mark.parametrize(
    ("formula", "status"),
    [
        (lambda rows: rows.a * rows.b, "review"),
        (lambda rows: np.cos(rows.a) * np.sign(rows.b), "review"),
        (lambda rows: rows.a**2 + rows.b, "within"),
        (lambda rows: rows.a * np.exp(rows.b), "within"),
        (lambda rows: 0.01 * rows.a * rows.b + rows.c, "within"),
    ],
    ids=["opposite slopes", "opposite humps", "one U for all", "one direction", "tiny"],
)
def test_crossing_is_raised_where_rows_move_in_opposite_directions(rng, formula, status):
    _, findings = audit(normals(rng, 2_000), formula)
    assert findings["ice_crossing:a"].status == status


def test_labels_integers_and_missing_values(rng):
    frame = {
        "kind": rng.permutation(["x"] * 300 + ["y"] * 96 + ["tiny"] * 4),
        "children": np.where(rng.random(400) < 0.1, np.nan, rng.integers(3, size=400)),
        "age": rng.integers(18, 90, 400),
        "claims": np.where(np.arange(400) < 12, rng.lognormal(size=400), 0),
    }
    result, _ = audit(frame, lambda rows: 2 * (rows.kind == "y") + rows.children.fillna(-5))
    kind, children = effect_of(result, "kind"), effect_of(result, "children")
    assert kind.grid == ["x", "y"]
    assert np.diff(kind.average) == pytest.approx([2])
    assert np.isnan(kind.ale).all()
    assert children.grid == [0, 1, 2]
    assert children.average - children.missing_average == pytest.approx([5, 6, 7])
    assert np.diff(children.ale) == pytest.approx([1, 1])
    assert all(value.is_integer() for value in effect_of(result, "age").grid)
    claims = effect_of(result, "claims").grid
    assert claims[0] == 0 < claims[-1]
    assert not set(claims[1:]) & set(frame["claims"])


def test_a_rounded_grid_stays_inside_the_data(rng):
    income = np.where(rng.random(2_000) < 0.08, 1 + rng.random(2_000), 5_000 + rng.random(2_000))
    result, _ = audit({"income": income}, lambda rows: np.log(rows.income - 1))
    assert np.isfinite(result.pdp[0].average).all()


def test_each_group_gets_its_own_curve_however_small(rng):
    small = np.arange(5_000) < 60
    frame = {"a": rng.normal(size=5_000), "sign": np.where(small, -1, 1)}
    groups = {"g": np.where(small, "small", "large")}
    result, _ = audit(frame, lambda rows: rows.a * rows.sign, groups=groups)
    grid = np.array(effect_of(result, "a").grid)
    plot = next(plot for plot in result.plots if plot.feature == "a")
    assert [curve.group for curve in plot.by_group] == ["large", "small"]
    for curve, sign in zip(plot.by_group, (1, -1), strict=True):
        assert np.diff(curve.average) == pytest.approx(sign * np.diff(grid))
        assert (np.abs(curve.average - sign * grid) < 3 * curve.standard_error).all()


def test_ice_curves_do_not_line_up_between_features(rng):
    result, _ = audit(normals(rng, 400), lambda rows: rows.a + rows.b + 50 * rows.c)
    first, second = (plot.ice[:, 0] for plot in result.plots if plot.feature != "c")
    assert len(first) == 30
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.6


def test_the_strongest_pair_is_the_interaction_and_not_the_largest_effects(rng):
    frame = normals(rng, 2_000, "abcdefghijklmnopqrst")

    def additive(rows):
        return rows.iloc[:, :18].sum(axis=1) / 2

    def interacting(rows):
        return expit(additive(rows) + 0.2 * rows.s * rows.t)

    [pair] = audit(frame, interacting, units="probability")[0].pairs
    assert (sorted(pair.features), pair.chosen) == (["s", "t"], True)
    assert not audit(frame, lambda rows: expit(additive(rows)), units="probability")[0].pairs


def test_a_named_pair_has_its_empty_regions_masked(rng):
    frame = two_gaussians(rng, 3_000, 0.95).assign(same=1.0)
    result, _ = audit(frame, lambda rows: rows.a + rows.b, pairs=[("a", "b"), ("a", "same")])
    [pair] = result.pairs
    assert np.isnan(pair.average[[0, -1], [-1, 0]]).all()
    assert pair.average.diagonal() == pytest.approx(np.add(*pair.grids))
    assert result.skipped_pairs == [("a", "same")]


@pytest.mark.parametrize("direction", [1, -1])
def test_importance_is_the_fall_in_auc(rng, direction):
    good = rng.random(4_000) < 0.4
    frame = normals(rng, 4_000, "ab")
    frame["a"] += good
    outcome = np.where(rng.random(4_000) < 0.2, np.nan, good)
    result, _ = audit(frame, lambda rows: direction * rows.a, direction=direction, outcome=outcome)
    used, unused = result.importance
    assert (used.feature, used.metric) == ("a", "auc")
    assert used.value == pytest.approx(norm.cdf(1 / np.sqrt(2)) - 0.5, abs=0.04)
    assert (unused.value, unused.interval) == (0, (0, 0))


@pytest.mark.parametrize("inputs", [2, 40])
def test_a_smaller_budget_is_kept_and_widens_the_intervals(rng, inputs):
    frame = pd.DataFrame(rng.normal(size=(3_000, inputs))).add_prefix("f")
    groups = {"g": rng.integers(30, size=3_000).astype(str)}
    scored, widths = [], []

    def formula(rows):
        scored.append(len(rows))
        return 3 * rows.f0 + rows.f0 * rows.f1

    for budget in (10_000, 1_000_000):
        scored.clear()
        result, findings = audit(frame, formula, groups=groups, outcome=frame.f0, budget=budget)
        assert sum(scored) - len(frame) <= 0.35 * budget
        assert len(findings) == 2 * inputs
        assert bool(result.skipped) == (inputs == 40 and budget == 10_000)
        effect = effect_of(result, "f0")
        widths.append((effect.average_high - effect.average_low).mean())
    assert widths[0] > 1.5 * widths[1]


@pytest.mark.filterwarnings("error")
def test_what_cannot_be_drawn_is_not_assessed(rng):
    far = np.append(rng.normal(size=26), [np.inf, np.inf, -np.inf, np.nan])
    frame = {"gone": np.nan, "same": 1.0, "id": np.arange(30).astype(str), "far": far}
    result, findings = audit(frame, lambda rows: np.ones(len(rows)), outcome=np.arange(30) % 2)
    assert result.skipped == dict.fromkeys(["gone", "same", "id"], "no_values_to_compare")
    assert np.isfinite(effect_of(result, "far").grid).all()
    assert findings["ice_crossing:far"].reason == "constant_output"
    assert findings["pdp_correlation:far"].status == "inconclusive"
    assert findings["pdp_correlation:gone"].status == "not_assessed"


def test_too_few_rows_are_not_assessed(rng):
    _, findings = audit(normals(rng, 19), lambda rows: rows.a)
    assert {finding.reason for finding in findings.values()} == {"too_few_rows"}


@pytest.mark.parametrize("library", ["lightgbm", "xgboost"])
@pytest.mark.parametrize(("interaction", "raised"), [(0, set()), (0.6, {"e", "f"})])
def test_a_boosters_jitter_is_no_opposing_effect(rng, library, interaction, raised):
    x = normals(rng, 6_000, "abcdef")
    y = rng.random(6_000) < expit(x @ [1, 0.7, 0.4, 0.2, 0, 0] + interaction * x.e * x.f)
    model = LGBMClassifier(verbose=-1) if library == "lightgbm" else XGBClassifier()
    model.fit(x[:5_000], y[:5_000])
    _, findings = audit(
        x[5_000:], lambda rows: model.predict_proba(rows)[:, 1], units="probability"
    )
    found = [f for f in findings.values() if f.check == "ice_crossing" and f.is_raised]
    assert {finding.feature for finding in found} == raised
    assert all({f.feature, *f.details["depends_on"]} == raised for f in found)


def test_ale_of_a_probability_stays_one(rng):
    frame = two_gaussians(rng, 5_000, 0.9)
    result, _ = audit(frame, lambda rows: expit(4 * rows.a - 4 * rows.b - 3), units="probability")
    effect = effect_of(result, "a")
    assert 0 < effect.ale.min() < 0.01 and 0.5 < effect.ale.max() < 1
    assert effect.ale.mean() == pytest.approx(effect.average.mean())


def test_ale_of_a_probability_is_the_pdp_where_inputs_are_independent():
    misses = []
    for seed in range(20):
        frame = normals(np.random.default_rng(seed), 2_000)
        result, _ = audit(frame, lambda rows: norm.cdf(rows.a + rows.b - 1), units="probability")
        effect = effect_of(result, "a")
        truth = norm.cdf((np.array(effect.grid) - 1) / np.sqrt(2))
        assert effect.ale == pytest.approx(truth, abs=0.05)
        shift = effect.average.mean() - truth.mean()
        slopes = truth * (1 - truth)
        misses += [
            *(effect.ale - truth - shift * slopes / slopes.mean()) / effect.ale_standard_error
        ]
    assert 0.87 < np.mean(np.abs(misses) < 1.96) < 0.995
