import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from auditor.analyses.attribution import gap_by_feature, shap_by_group
from auditor.analyses.inputs import Reliance
from auditor.analyses.proxies import detection
from auditor.checks import RAISED
from auditor.schema.proxies import ProxiesPart
from tests.helpers.random_features import independent_features
from tests.helpers.samples import FormulaModel, sample_data


def data_with(frame, groups, seed=0):
    frame = pd.DataFrame(frame)
    model = FormulaModel(lambda rows: np.zeros(len(rows)), list(frame))
    return sample_data(frame, model, groups, seed=seed)


def audit(frame, member, reliances=None):
    """Members are group b, and everyone else the reference a."""
    data = data_with(frame, {"g": np.where(member, "b", "a")})
    result = detection.measure(data)
    return result, {finding.id: finding for finding in detection.judge(result, data, reliances)}


def of_kind(result, kind):
    return {proxy.features: proxy for proxy in result.proxies if proxy.kind == kind}


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def member(rng):
    return rng.random(4_000) < 0.4


def test_relationship_is_a_proxy_for_sex_in_adult(public_data):
    adult = pd.read_csv(public_data / "adult.csv").iloc[:, :-1]
    data = data_with(adult, {"sex": adult.sex})
    result = detection.measure(data)
    best = max(of_kind(result, "single").values(), key=lambda proxy: proxy.auc)
    male = adult.sex == "Male"
    expected = roc_auc_score(male, male.groupby(adult.relationship).transform("mean"))
    assert best.features == ("relationship",)
    assert best.auc == pytest.approx(expected, abs=0.015)
    assert not any("sex" in proxy.features for proxy in result.proxies)
    status = {finding.id: finding.status for finding in detection.judge(result, data, None)}
    assert status["proxy:sex:male:relationship"] == "review"


@pytest.mark.parametrize("people", [30, 300])
def test_intervals_cover_the_auc_of_two_shifted_normals(people):
    truth, covered = norm.cdf(1 / np.sqrt(2)), []
    member = np.arange(people + 500) < people
    for seed in range(100):
        values = np.random.default_rng(seed).normal(size=len(member)) + member
        low, high = audit({"x": values}, member)[0].proxies[0].interval
        covered.append(low <= truth <= high)
    assert np.mean(covered) >= 0.89


def test_a_difference_in_spread_alone_is_found(rng, member):
    result, _ = audit({"x": rng.normal(size=len(member)) * np.where(member, 3, 1)}, member)
    assert result.proxies[0].auc == pytest.approx(2 / np.pi * np.arctan(3), abs=0.02)


@pytest.mark.parametrize("kind", [str, float])
def test_a_postcode_is_found_whether_it_is_read_as_label_or_number(rng, member, kind):
    even = member ^ (rng.random(len(member)) < 0.1)
    postcode = 2 * rng.integers(100, size=len(member)) + even
    result, _ = audit({"postcode": postcode.astype(kind)}, member)
    assert result.proxies[0].auc == pytest.approx(0.9, abs=0.025)


def test_identifiers_and_random_levels_are_no_proxies(rng, member):
    rows = len(member)
    frame = {"id": np.arange(rows).astype(str), "level": rng.integers(500, size=rows).astype(str)}
    result, findings = audit(frame, member)
    assert all(proxy.auc == pytest.approx(0.5, abs=0.04) for proxy in result.proxies)
    assert {(f.status, f.reason) for f in findings.values()} == {
        ("within", None),
        ("not_assessed", "one_bin"),
    }


@pytest.mark.parametrize(("weight", "status"), [(-1, "flagged"), (0, "review")])
def test_a_planted_proxy_is_flagged_only_if_the_model_uses_it(rng, member, weight, status):
    frame = pd.DataFrame(rng.normal(size=(len(member), 2)), columns=["x", "merit"])
    frame["x"] += 2 * member
    model = FormulaModel(lambda rows: rows.merit + weight * rows.x, list(frame), threshold=0)
    data = sample_data(frame, model, {"g": np.where(member, "b", "a")})
    result = detection.measure(data)
    reliances = gap_by_feature.reliances(
        shap_by_group.measure(data), gap_by_feature.measure(data), data
    )
    planted, innocent, _ = detection.judge(result, data, reliances)
    assert (planted.feature, planted.status, innocent.status) == ("x", status, "within")
    assert detection.judge(result, data, None)[0].status == "review"


@pytest.mark.parametrize(
    ("shift", "share", "status"), [(0.4, 0.3, "review"), (0.4, 0.2, "within"), (0, 0.9, "within")]
)
def test_a_weak_proxy_is_raised_if_it_carries_a_flagged_gap(rng, member, shift, share, status):
    frame = {"x": rng.normal(size=len(member)) + shift * member}
    _, findings = audit(frame, member, {("g", "b", "x"): Reliance(True, share)})
    assert findings["proxy:g:b:x"].status == status


@pytest.mark.parametrize(("rows", "tries"), [(200, 100), (5_000, 40)])
def test_independent_features_are_seldom_raised(rows, tries):
    raised = 0
    for seed in range(tries):
        rng = np.random.default_rng(seed)
        _, findings = audit(independent_features(rng, rows), rng.random(rows) < 0.3)
        raised += any(finding.status in RAISED for finding in findings.values())
    assert raised <= 0.05 * tries


@pytest.mark.parametrize("as_labels", [False, True])
def test_xor_is_found_as_a_pair_and_not_alone(rng, as_labels):
    frame = pd.DataFrame(rng.normal(size=(2_000, 30))).add_prefix("f")
    member = (frame.f3 > 0) ^ (frame.f7 > 0)
    if as_labels:
        frame = (frame > 0).astype(str)
    both = {("g", "b", name): Reliance(True) for name in ("f3", "f7")}
    result, findings = audit(frame, member, both)
    pairs = of_kind(result, "pair")
    assert list(pairs) == [("f3", "f7")]
    assert pairs["f3", "f7"].auc > 0.95
    assert findings["proxy:g:b:f3 × f7:pair"].status == "flagged"
    assert findings["proxy:g:b:f3"].status == findings["proxy:g:b:f7"].status == "within"
    assert findings["proxy:g:b:together"].value > 0.95


@pytest.mark.parametrize("rows", [200, 3_000])
def test_fifty_noise_features_give_no_pair(rows):
    together = []
    for seed in range(15):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(rng.normal(size=(rows, 50))).add_prefix("f")
        result, findings = audit(frame, rng.random(rows) < 0.5)
        assert not of_kind(result, "pair")
        together.append(findings["proxy:g:b:together"].value)
    assert np.mean(together) == pytest.approx(0.5, abs=0.04)


def test_weak_features_add_up_and_remain_once_the_worst_is_removed(rng, member):
    frame = pd.DataFrame(rng.normal(size=(len(member), 9)) + 0.4 * member[:, None]).add_prefix("f")
    frame["worst"] = rng.normal(size=len(member)) + 1.6 * member
    result, _ = audit(frame, member)
    [together], [rest] = (of_kind(result, kind).values() for kind in ("together", "remainder"))
    assert together.auc == pytest.approx(norm.cdf(np.hypot(1.2, 1.6) / np.sqrt(2)), abs=0.025)
    assert rest.removed == ("worst",)
    assert rest.auc == pytest.approx(norm.cdf(1.2 / np.sqrt(2)), abs=0.025)


def test_missingness_is_a_proxy_of_its_own_kind(rng, member):
    missing = rng.random(len(member)) < np.where(member, 0.7, 0.1)
    result, findings = audit({"x": np.where(missing, np.nan, rng.random(len(member)))}, member)
    assert of_kind(result, "missingness")["x",].auc == pytest.approx(0.8, abs=0.02)
    assert findings["proxy:g:b:x"].status == "review"


@pytest.mark.parametrize("holder", ["a", "b"])
@pytest.mark.parametrize("kind", [str, float])
def test_a_value_held_by_three_percent_of_one_group_is_listed(rng, member, holder, kind):
    school = rng.integers(8, size=len(member))
    rows = np.flatnonzero(member == (holder == "b"))
    school[rows[: round(0.03 * len(rows))]] = 77
    result, findings = audit({"school": school.astype(kind)}, member)
    [rare] = result.rare_values
    assert (rare.group, [value.label for value in rare.values]) == (holder, ["77"])
    assert (rare.share, rare.reference_share) == pytest.approx((0.03, 0), abs=0.001)
    assert findings[f"proxy:g:{holder}:school:rare_values"].status == "review"
    assert findings["proxy:g:b:school"].status == "within"


@pytest.mark.parametrize(("holders", "listed"), [(4, 0), (5, 1)])
def test_a_value_of_under_five_people_is_never_named(holders, listed):
    position = np.arange(3_000)
    result, _ = audit({"school": np.where(position < holders, "tiny", "big")}, position < 20)
    assert len(result.rare_values) == listed


def test_an_intersection_is_not_told_by_its_own_attributes(rng):
    frame = pd.DataFrame({name: rng.choice(["x", "y"], 400) for name in ("race", "sex")})
    groups = {"race": frame.race, "sex": frame.sex, "race × sex": frame.race + " × " + frame.sex}
    data = data_with(frame, groups)
    result = detection.measure(data)
    searched = {(proxy.attribute, *proxy.features) for proxy in result.proxies}
    assert searched == {("race", "sex"), ("sex", "race")}
    unassessed = [f for f in detection.judge(result, data, None) if f.status == "not_assessed"]
    assert [(f.attribute, f.reason) for f in unassessed] == [("race × sex", "no_other_features")]


@pytest.mark.filterwarnings("error")
def test_odd_columns_and_the_smallest_groups():
    member = np.arange(40) < 20
    frame = {"gone": np.nan, "same": 1.0, "label": "a", "far": np.where(member, np.inf, -np.inf)}
    result, findings = audit(frame, member)
    aucs = {name: proxy.auc for (name,), proxy in of_kind(result, "single").items()}
    assert aucs == {"gone": 0.5, "same": 0.5, "label": 0.5, "far": 1.0}
    assert findings["proxy:g:b:far"].status == "review"
    assert findings["proxy:g:b:far"].interval[0] < 1


def test_forty_groups_single_out_the_one_that_differs(rng):
    group = rng.integers(40, size=8_000)
    frame = {"x": rng.normal(size=8_000) + 2 * (group == 17), "y": rng.normal(size=8_000)}
    data = data_with(frame, {"g": group.astype(str)})
    findings = detection.judge(detection.measure(data), data, None)
    assert {f.id for f in findings if f.status in RAISED} == {
        "proxy:g:17:x",
        "proxy:g:17:together",
    }


def test_no_comparisons_give_nothing():
    data = data_with({"x": np.arange(30.0)}, {})
    assert detection.measure(data) == ProxiesPart()


def test_a_pair_is_found_across_the_blocks_of_a_wide_table(rng):
    member, x = rng.random(600) < 0.5, rng.normal(size=(600, 300))
    x[:, 290] = np.abs(x[:, 290]) * np.sign(x[:, 3]) * np.where(member, 1, -1)
    result, _ = audit(pd.DataFrame(x).add_prefix("f"), member)
    assert list(of_kind(result, "pair")) == [("f3", "f290")]


def test_a_label_whose_values_never_repeat_does_not_pass(rng, member):
    amounts = 100_000 * member + rng.integers(100_000, size=len(member))
    _, found = audit({"padded": [f"{amount:08}" for amount in amounts]}, member)
    assert (found["proxy:g:b:padded"].status, found["proxy:g:b:padded"].reason) == (
        "not_assessed",
        "one_bin",
    )
