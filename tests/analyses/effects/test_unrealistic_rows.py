import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from auditor.analyses.effects import pdp
from tests.helpers.random_features import independent_features, two_gaussians
from tests.helpers.samples import FormulaModel, sample_data


def audit(frame, formula=lambda rows: np.zeros(len(rows))):
    """Each feature's effect, plot and `pdp_correlation` status."""
    frame = pd.DataFrame(frame)
    data = sample_data(frame, FormulaModel(formula, list(frame)))
    result = pdp.measure(data)
    findings = [f for f in pdp.judge(result, data) if f.check == "pdp_correlation"]
    return (
        {effect.feature: effect for effect in result.pdp},
        {plot.feature: plot for plot in result.plots},
        {finding.feature: finding.status for finding in findings},
    )


@pytest.fixture
def rng():
    return np.random.default_rng(2)


@pytest.mark.parametrize(
    ("correlation", "share", "status"),
    [(0.5, 0.02, "within"), (0.8, 0.20, "review"), (0.95, 0.54, "review")],
)
def test_two_gaussians_give_the_exact_shares(rng, correlation, share, status):
    effects, _, statuses = audit(two_gaussians(rng, 5_000, correlation), lambda rows: rows.b)
    effect = effects["a"]
    grid, reach = np.array(effect.grid), norm.ppf(0.995) * np.sqrt(1 - correlation**2)
    exact = norm.cdf((grid - reach) / correlation) + norm.sf((grid + reach) / correlation)
    assert effect.unrealistic_share.mean() == pytest.approx(share, abs=0.05)
    assert effect.unrealistic_share == pytest.approx(exact, abs=0.07)
    assert (statuses["a"], effect.depends_on) == (status, ["b"])


def test_the_realistic_average_is_over_the_rows_that_could_have_the_value(rng):
    effects, plots, _ = audit(two_gaussians(rng, 5_000, 0.95), lambda rows: rows.b)
    effect, reach = effects["a"], norm.ppf(0.995) * np.sqrt(1 - 0.95**2)
    low, high = ((np.array(effect.grid) + side) / 0.95 for side in (-reach, reach))
    truncated_mean = (norm.pdf(low) - norm.pdf(high)) / (norm.cdf(high) - norm.cdf(low))
    assert effect.realistic == pytest.approx(truncated_mean, abs=0.08)
    assert effect.bias == pytest.approx(-truncated_mean, abs=0.1)
    assert effect.mostly_unrealistic[[0, 6, 12]].tolist() == [True, False, True]

    scatter = plots["a"].scatter
    assert (scatter.partner, len(scatter.x), len(scatter.y)) == ("b", 200, 200)
    assert scatter.x == pytest.approx(np.round(scatter.x, 1))
    for value, marked in zip(effect.grid, scatter.unrealistic, strict=True):
        far = np.abs(value - 0.95 * np.array(scatter.y)) > reach
        assert np.mean(far == np.isin(np.arange(200), marked)) > 0.9


@pytest.mark.parametrize(
    ("file", "target", "feature", "partner"),
    [
        ("automobile.csv", ["price"], "engine_size", "horsepower"),
        ("bike_day.csv", ["cnt", "casual", "registered", "dteday", "instant"], "temp", "atemp"),
    ],
)
def test_public_data_is_warned_of(public_data, file, target, feature, partner):
    table = pd.read_csv(public_data / file, na_values="?").drop(columns=target)
    effects, _, statuses = audit(table)
    assert statuses[feature] == "review"
    assert partner in effects[feature].depends_on


@pytest.mark.parametrize(("rows", "tries"), [(200, 100), (5_000, 40)])
def test_independent_features_are_seldom_warned_of(rows, tries):
    frames = (independent_features(np.random.default_rng(seed), rows) for seed in range(tries))
    assert sum("review" in audit(frame)[2].values() for frame in frames) <= 0.05 * tries


def test_a_u_shape_is_found_from_both_sides(rng):
    x = rng.normal(size=3_000)
    _, _, statuses = audit({"x": x, "square": x**2 + 0.1 * rng.normal(size=3_000)})
    assert statuses == {"x": "review", "square": "review"}


def test_a_sum_of_many_features_is_found(rng):
    parts = pd.DataFrame(rng.normal(size=(3_000, 12))).add_prefix("part")
    effects, _, statuses = audit(parts.assign(total=parts.sum(axis=1), apart=rng.random(3_000)))
    assert (statuses["total"], statuses["apart"]) == ("review", "within")
    assert effects["total"].mean_unrealistic > 0.8


def test_labels_that_fix_each_other_leave_no_curve_to_believe(rng):
    grade = rng.integers(4, size=2_000)
    effects, plots, _ = audit({"name": np.array(list("abcd"))[grade], "grade": grade})
    for effect in effects.values():
        assert effect.mean_unrealistic == pytest.approx(0.75)
        assert effect.believe == "neither"
    assert set(plots["grade"].scatter.y) == set("abcd")


def test_a_label_with_hundreds_of_levels_is_a_partner_but_rare_levels_are_not_shown(rng):
    postcode = rng.integers(600, size=3_000)
    income = rng.normal(size=600)[postcode] + 0.2 * rng.normal(size=3_000)
    effects, plots, statuses = audit({"postcode": postcode.astype(str), "income": income})
    assert (statuses["income"], effects["income"].depends_on) == ("review", ["postcode"])
    named = {*plots["income"].scatter.y, *effects["postcode"].grid} - {"(other)"}
    assert min(np.sum(postcode == int(level)) for level in named) >= 5


def test_a_half_missing_feature_is_judged_on_its_known_values(rng):
    frame = two_gaussians(rng, 5_000, 0.95)
    effects, _, _ = audit(frame.assign(a=frame.a.where(rng.random(5_000) < 0.5)))
    assert effects["a"].mean_unrealistic == pytest.approx(0.54, abs=0.05)


def test_levels_too_thin_to_judge_do_not_pass(rng):
    _, _, statuses = audit({"code": (np.arange(1_000) // 5).astype(str), "x": rng.random(1_000)})
    assert statuses["code"] == "inconclusive"


@pytest.mark.parametrize(
    "derived",
    [
        lambda t: t.a**2,
        lambda t: t.a + t.b / 20,
        lambda t: (t.a / t.b).round(4),
        lambda t: np.log(t.a),
    ],
    ids=["square", "sum", "ratio", "logarithm"],
)
def test_no_curve_is_believed_for_an_input_that_others_determine(rng, derived):
    frame = pd.DataFrame(rng.lognormal(size=(3_000, 3)), columns=["a", "b", "apart"])
    effects, _, _ = audit(frame.assign(derived=derived(frame)))
    believed = [effects[name].believe for name in ("a", "derived", "apart")]
    assert believed == ["neither", "neither", "pdp"]
    assert "a" in effects["derived"].depends_on


def test_one_shared_outlier_determines_nothing(rng):
    frame = pd.DataFrame(rng.normal(size=(3_000, 2)), columns=["a", "b"])
    frame.loc[:, :] = np.where(np.arange(3_000)[:, None] == 0, 1e9, frame)
    assert set(audit(frame)[2].values()) == {"within"}


def test_a_flag_that_is_the_xor_of_two_others_is_found(rng):
    flags = pd.DataFrame(rng.integers(2, size=(3_000, 8))).add_prefix("f")
    effects, _, statuses = audit(flags.assign(xor=np.where(flags.f2 ^ flags.f5, "yes", "no")))
    assert {name for name, status in statuses.items() if status == "review"} == {"f2", "f5", "xor"}
    assert effects["xor"].mean_unrealistic == pytest.approx(0.5, abs=0.01)
    assert sorted(effects["xor"].depends_on) == ["f2", "f5"]


def test_a_level_that_next_to_nobody_holds_is_not_realistic_for_everyone(rng):
    status = rng.permutation(["single"] * 9_000 + ["married"] * 10_985 + ["forces"] * 15)
    effects, _, statuses = audit({"status": status, "x": rng.normal(size=20_000)})
    share = dict(zip(effects["status"].grid, effects["status"].unrealistic_share, strict=True))
    assert share["forces"] > 0.99 and share["single"] == 0
    assert statuses["status"] == "within"
