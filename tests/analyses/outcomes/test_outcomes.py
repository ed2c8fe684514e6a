"""Measures against other libraries, and verdicts against the status table."""

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fairlearn
from scipy import stats
from sklearn import metrics
from statsmodels.api import OLS
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest

import auditor
from auditor.errors import InputError
from auditor.stats.basic import holm
from tests.helpers.audits import DECIDED, audit_counts, counted, finding, findings, group

SCORED = {
    "outcome": {"column": "y", "favourable": 1},
    "score": {"column": "score", "better": "higher", "threshold": 0.5},
}


def random_table(seed, rows=900):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {"race": rng.choice(list("ABC"), rows), "sex": rng.choice(list("FM"), rows)}
    )
    table["score"] = rng.beta(np.where(table.race == "B", 2, 3), 3).round(2 + seed)
    return table.assign(y=(rng.random(rows) < table.score).astype(int))


def run(table, data, protected, **settings):
    return auditor.audit({"data": data, "protected": protected, **settings}, data=table).contents


@pytest.mark.parametrize("seed", range(3))
def test_every_shared_measure_equals_fairlearns(seed):
    table = random_table(seed)
    report = run(table, SCORED, {"race": {}, "sex": {}})
    decided = (table.score >= 0.5).astype(int)
    of_decisions = {
        "selection_rate": fairlearn.selection_rate,
        "tpr": fairlearn.true_positive_rate,
        "fpr": fairlearn.false_positive_rate,
        "precision": metrics.precision_score,
        "accuracy": metrics.accuracy_score,
        "rows": fairlearn.count,
    }
    of_scores = {"auc": metrics.roc_auc_score, "mean_score": fairlearn.mean_prediction}
    for labels in (table.race, table.sex, table.race + " × " + table.sex):
        for measures, predicted in [(of_decisions, decided), (of_scores, table.score)]:
            theirs = fairlearn.MetricFrame(
                metrics=measures, y_true=table.y, y_pred=predicted, sensitive_features=labels.values
            )
            for name, expected in theirs.by_group.iterrows():
                assert {m: group(report, name)[m] for m in measures} == pytest.approx(
                    dict(expected)
                )
        ours = [group(report, name) for name in labels.unique()]
        given = {"y_true": table.y, "y_pred": decided, "sensitive_features": labels.values}
        ratio, difference = (min(g[m] for g in ours) for m in ("impact_ratio", "difference"))
        assert ratio == pytest.approx(fairlearn.demographic_parity_ratio(**given))
        assert -difference == pytest.approx(fairlearn.demographic_parity_difference(**given))
    odds = fairlearn.equalized_odds_difference(table.y, decided, sensitive_features=table.sex)
    assert max(group(report, sex)["equalised_odds"] for sex in "FM") == pytest.approx(odds)


@pytest.mark.parametrize("better", ["higher", "lower"])
def test_score_measures_follow_their_definitions(better):
    table = random_table(1).assign(score=lambda t: t.score * 1000 + 1e9)
    table["y"] = table.score + np.random.default_rng(0).normal(5, 20, len(table))
    data = {name: {"column": c, "better": better} for name, c in [("score",) * 2, ("outcome", "y")]}
    report = run(table, data, {"race": {"reference": "A"}})
    sign = 1 if better == "higher" else -1
    a, b = (table[table.race == name] for name in "AB")
    pooled = np.sqrt(np.average([a.score.var(), b.score.var()], weights=[len(a) - 1, len(b) - 1]))
    expected = {
        "smd": sign * (b.score.mean() - a.score.mean()) / pooled,
        "scoring_rate": (sign * b.score > sign * table.score.median()).mean(),
        "mean_error": (b.score - b.y).mean(),
        "mae": metrics.mean_absolute_error(b.y, b.score),
        "rmse": metrics.root_mean_squared_error(b.y, b.score),
    }
    assert {name: group(report, "B")[name] for name in expected} == pytest.approx(expected)
    interval = stats.ttest_1samp(b.score, 0).confidence_interval()
    assert group(report, "B")["mean_score_interval"] == pytest.approx(interval, abs=0.01)
    worse = "B" if better == "higher" else "A"
    assert finding(report, "score_gap", group=worse)["status"] == "flagged"
    assert finding(report, "impact_ratio", group=worse)["measure"] == "scoring_rate"


def test_a_group_that_does_better_than_its_risk_score_says_is_raised():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"g": rng.choice(list("AB"), 8000), "risk": rng.uniform(0.2, 0.8, 8000)})
    table["y"] = (rng.random(8000) < 1 - table.risk + 0.15 * (table.g == "B")).astype(int)
    data = SCORED | {"score": {"column": "risk", "better": "lower"}}
    found = finding(run(table, data, {"g": {"reference": "A"}}), "calibration", group="B")
    assert found["status"] == "review"
    assert found["interval"][0] < 0.15 < found["interval"][1]


def test_small_table_has_its_shortfall_interval_and_exact_test():
    report = audit_counts(counted(A=(48, 80), B=(12, 40)))
    b, found = group(report, "B"), finding(report, "impact_ratio", group="B")
    assert (b["impact_ratio"], b["shortfall"], b["shortfall_to_reference"]) == (0.5, 8, 12)
    koopman = confint_proportions_2indep(12, 40, 48, 80, compare="ratio", method="score")
    assert found["interval"] == pytest.approx(koopman, abs=0.01)
    assert found["details"]["p"] == pytest.approx(proportions_ztest([12, 48], [40, 80])[1])
    tiny = finding(audit_counts(counted(A=(25, 40), B=(1, 9))), "impact_ratio", group="B")
    one_sided = stats.fisher_exact([[1, 8], [25, 15]], alternative="less").pvalue
    assert tiny["details"]["p"] == pytest.approx(2 * one_sided)


@pytest.mark.parametrize(
    ("group_counts", "reference_counts", "status"),
    [
        ((6000, 10000), (7500, 10000), "review"),
        ((5999, 10000), (7500, 10000), "flagged"),
        ((7000, 10000), (7500, 10000), "within"),
        ((0, 200), (100, 200), "flagged"),
        ((12, 20), (30, 40), "inconclusive"),
        ((5, 10), (30, 40), "inconclusive"),
        ((5, 5), (30, 30), "inconclusive"),
    ],
)
def test_status_table(group_counts, reference_counts, status):
    report = audit_counts(counted(A=reference_counts, B=group_counts), {"reference": "A"})
    assert finding(report, "impact_ratio", group="B")["status"] == status


def test_sixty_against_seventy_five_per_cent_is_exactly_four_fifths():
    assert group(audit_counts(counted(A=(75, 100), B=(60, 100))), "B")["impact_ratio"] == 0.8


def test_the_rows_said_to_settle_a_result_do_and_far_fewer_do_not():
    def judged(times):
        report = audit_counts(counted(A=(18 * times, 30 * times), B=(12 * times, 30 * times)))
        return finding(report, "impact_ratio", group="B")

    times = 1 + judged(1)["details"]["more_rows"] / 60
    assert judged(int(np.ceil(times)))["status"] == "flagged"
    assert judged(int(times * 0.9))["status"] == "inconclusive"


@pytest.mark.parametrize(
    ("table", "protected", "reason"),
    [
        (counted(A=(5, 50)), {}, "one_group"),
        (counted(A=(0, 50), B=(0, 50)), {}, "nobody_selected"),
        (counted(A=(0, 50), B=(0, 50)).query("selected == 0"), {}, "nobody_selected"),
        (counted(A=(5, 50), B=(0, 0), C=(0, 0)), {}, "one_group"),
    ],
)
def test_what_cannot_be_computed_is_not_assessed(table, protected, reason):
    found = finding(audit_counts(table, protected), "impact_ratio")
    assert (found["status"], found["reason"], found["value"]) == ("not_assessed", reason, None)


def test_a_named_reference_is_tested_in_turn():
    report = audit_counts(counted(A=(0, 200), B=(100, 200)), {"reference": "A"})
    assert finding(report, "impact_ratio", group="B")["reason"] == "reference_never_selected"
    turned = finding(report, "impact_ratio", group="A")
    assert (turned["status"], turned["reference"], turned["value"]) == ("flagged", "B", 0)


def test_a_small_lucky_group_does_not_hide_a_gap_between_large_ones():
    report = audit_counts(counted(A=(3000, 5000), B=(2100, 5000), C=(19, 30), D=(5, 5)))
    assert group(report, "B")["reference"] == "C"
    found = finding(report, "impact_ratio", group="B")
    assert (found["status"], found["reference"], found["value"]) == ("flagged", "A", 0.7)


def test_a_group_with_no_favourable_outcome_has_no_true_positive_rate():
    table = pd.DataFrame({"g": list("AB") * 50, "y": [1, 0, 0, 0] * 25})
    report = run(table.assign(score=table.y), SCORED, {"g": {}})
    assert group(report, "B")["tpr"] is group(report, "B")["equalised_odds"] is None
    found = finding(report, "error_rate", measure="tpr")
    assert (found["status"], found["reason"]) == ("not_assessed", "no_favourable_outcomes")


@pytest.mark.parametrize("blank", [None, "NA", "?"])
def test_outcomes_known_only_for_the_approved(blank):
    table = random_table(0)
    approved = table.score >= 0.5
    report = run(table.assign(y=table.y.astype(object).where(approved, blank)), SCORED, {"sex": {}})
    women, rows = group(report, "F"), table.sex == "F"
    assert women["selection_rate"] == pytest.approx(approved[rows].mean())
    assert women["precision"] == pytest.approx(table.y[rows & approved].mean())
    assert women["tpr"] is None
    assert finding(report, "error_rate")["reason"] == "outcomes_on_one_side"


def test_a_few_outcomes_among_the_refused_give_no_pass():
    table = random_table(0, rows=20_000)
    table["y"] = table.y.where((table.score >= 0.5) | (table.index % 50 == 0))
    found = findings(run(table, SCORED, {"sex": {}}), "error_rate")
    assert {(f["status"], f["reason"]) for f in found} == {("inconclusive", "lopsided_outcomes")}


def test_unknown_groups_are_counted_and_bound_the_ratio():
    table = counted(A=(50, 100), B=(45, 100), Declined=(10, 20), blank=(10, 20))
    table["group"] = table.group.replace("blank", None)
    report = audit_counts(table, {"unknown": "declined"})
    assert [(g["group"], g["rows"]) for g in report["groups"]] == [
        ("A", 100),
        ("B", 100),
        ("(missing)", 40),
    ]
    b = group(report, "B")
    assert b["lowest_ratio_with_unknowns"] == pytest.approx((45 / 120) / (70 / 120))
    assert b["highest_ratio_with_unknowns"] == pytest.approx((65 / 120) / (50 / 120))


def test_bands_merges_and_several_favourable_labels():
    table = pd.DataFrame(
        {
            "age": [18, 39.5, 40, 61, 62, 100],
            "origin": ["x", "y", "z", "z", "x", "y"],
            "result": ["hired", "offer", "no", "hired", "no", None],
        }
    )
    table = pd.concat([table] * 5)
    data = {"decision": {"column": "result", "favourable": ["Hired", "offer"]}}
    report = run(table, data, {"age": {"bins": [40, 62]}, "origin": {"merge": {"xy": ["x", "y"]}}})
    counts = {g["group"]: (g["selected"], g["rows"]) for g in report["groups"]}
    assert [counts[band] for band in ("under 40", "40 to under 62", "62 and over", "xy")] == [
        (10, 10),
        (5, 10),
        (0, 5),
        (10, 15),
    ]
    assert counts["under 40 × z"] == (0, 0)
    assert (report["rows"]["read"], report["rows"]["audited"]) == (30, 25)


def test_like_with_like_equals_statsmodels():
    table = random_table(0).assign(selected=lambda t: t.y).query("race != 'C'")
    report = run(table, DECIDED | {"strata": "sex"}, {"race": {"reference": "A"}})
    tables = [
        pd.crosstab(part.race, part.selected).loc[["B", "A"], [1, 0]].to_numpy()
        for _, part in table.groupby("sex")
    ]
    theirs, ours = StratifiedTable(tables), finding(report, "conditional_impact", group="B")
    assert ours["value"] == pytest.approx(theirs.riskratio_pooled)
    assert ours["details"]["p"] == pytest.approx(theirs.test_null_odds(correction=True).pvalue)
    disparity = [t[0, 1] / t[:, 1].sum() - t[0, 0] / t[:, 0].sum() for t in tables]
    expected = np.average(disparity, weights=[t.sum() for t in tables])
    assert group(report, "B")["conditional_disparity"] == pytest.approx(expected)


def test_one_stratum_gives_the_log_interval_of_the_plain_ratio():
    table = counted(A=(48, 80), B=(12, 40)).assign(site="only")
    report = run(table, DECIDED | {"count": "n", "strata": "site"}, {"group": {}})
    katz = confint_proportions_2indep(12, 40, 48, 80, compare="ratio", method="log")
    assert group(report, "B")["conditional_ratio_interval"] == pytest.approx(katz)


def test_group_probabilities_are_judged_by_regression_not_by_weighting():
    rng = np.random.default_rng(0)
    p_b = rng.beta(0.5, 1.0, 40_000)
    selected = rng.random(len(p_b)) < np.where(rng.random(len(p_b)) < p_b, 0.42, 0.60)
    table = pd.DataFrame({"p_a": 1 - p_b, "p_b": p_b, "selected": selected.astype(int)})
    protected = {"race": {"probabilities": {"A": "p_a", "B": "p_b"}, "reference": "A"}}
    report = run(table, DECIDED, protected)
    b, found = group(report, "B"), finding(report, "impact_ratio", group="B")
    assert b["weighted_rate"] == pytest.approx(np.average(selected, weights=p_b))
    assert b["weighted_ratio"] > 0.8
    assert found["status"] == "flagged" and found["interval"][0] < 0.7 < found["interval"][1]
    fitted = OLS(table.selected, table[["p_a", "p_b"]]).fit(cov_type="HC0")
    assert b["selection_rate"] == pytest.approx(fitted.params["p_b"])
    assert b["selection_rate_interval"] == pytest.approx(list(fitted.conf_int().loc["p_b"]), 1e-4)
    with pytest.raises(InputError, match="add up to 1"):
        run(table.assign(p_a=table.p_a / 2), DECIDED, protected)
    with pytest.raises(InputError, match="does not allow inferred"):
        run(table, DECIDED, protected, profile="nyc-ll144")


def test_threshold_curve_is_the_ratio_at_each_cut_off():
    table = random_table(2)
    [curve] = run(table, SCORED, {"sex": {"reference": "M"}})["plots"]["threshold_curves"]
    rates = [(table.score >= cut).groupby(table.sex).mean() for cut in curve["threshold"]]
    assert len(rates) > 10
    assert curve["impact_ratio"] == pytest.approx([rate["F"] / rate["M"] for rate in rates])


def test_holm_equals_statsmodels_and_skips_undefined_tests():
    p = np.random.default_rng(0).random(20) ** 4
    adjusted = holm(np.append(p, np.nan))
    assert adjusted[:-1] == pytest.approx(multipletests(p, method="holm")[1])
    assert np.isnan(adjusted[-1])


def test_a_dash_beside_a_plus_is_a_refusal_and_a_blank_beside_a_yes_is_ambiguous():
    table = counted(A=(800, 1000), B=(200, 1000))
    data = {"decision": {"column": "selected", "favourable": "+"}, "count": "n"}
    signs = table.assign(selected=table.selected.map({1: "+", 0: "-"}))
    assert group(run(signs, data, ["group"]), "B")["impact_ratio"] == 0.25
    for yes in ("+", "Y"):
        with pytest.raises(InputError, match=r"row 2: .* labels of one kind only"):
            run(table.assign(selected=table.selected.map({1: yes})), data, ["group"])


def test_single_precision_values_on_a_threshold_or_an_edge_are_on_it():
    table = pd.DataFrame(
        {"score": np.float32([0.7, 0.7, 0.6]), "share": np.float32([0.7, 0.1, 0.1])}
    )
    data = {"score": {"column": "score", "better": "higher", "threshold": 0.7}}
    report = run(pd.concat([table] * 5), data, {"share": {"bins": [0.7]}})
    assert [(g["selected"], g["rows"]) for g in report["groups"]] == [(5, 10), (5, 5)]


def test_outcomes_missing_for_one_groups_refused_flag_nobody():
    table = random_table(0, rows=4000)
    table["y"] = table.y.where((table.sex == "M") | (table.score >= 0.5))
    report = run(table, SCORED, ["sex"])
    assert group(report, "F")["tpr"] is None
    assert {(f["status"], f["reason"]) for f in findings(report, "error_rate")} == {
        ("not_assessed", "outcomes_on_one_side")
    }


def test_error_rates_are_judged_although_the_top_group_has_no_outcomes():
    table = random_table(0, rows=9000)
    table.loc[table.race == "C", ["score", "y"]] = 0.9, np.nan
    assert (
        finding(run(table, SCORED, ["race"]), "error_rate", group="B", measure="tpr")["status"]
        == "flagged"
    )


def test_a_percentile_is_not_taken_for_a_miscalibrated_group():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"g": rng.choice(list("AB"), 20_000)})
    chance = rng.beta(np.where(table.g == "A", 40, 30), 20)
    table = table.assign(
        y=(rng.random(len(table)) < chance).astype(int), score=stats.rankdata(chance) / len(table)
    )
    found = finding(run(table, SCORED, ["g"]), "calibration", group="B")
    assert (found["status"], found["reason"]) == ("inconclusive", "miscalibrated_alike")


def test_a_handful_who_did_as_predicted_prove_no_calibration():
    table = pd.DataFrame({"g": list("AB") * 5, "score": 0.9, "y": 1})
    report = run(table, SCORED, ["g"])
    assert finding(report, "calibration")["status"] == "inconclusive"


def test_strata_that_groups_hardly_share_give_no_pass():
    shared = counted(A=(900, 1000), B=(180, 200)).assign(site="x")
    table = pd.concat([shared, counted(B=(500, 9800)).assign(site="y")])
    found = finding(
        run(table, DECIDED | {"count": "n", "strata": "site"}, ["group"]), "conditional_impact"
    )
    assert (found["status"], found["reason"]) == ("inconclusive", "few_common_strata")


def test_a_tiny_named_reference_hides_nothing_and_an_empty_one_is_refused():
    table = counted(A=(4, 8), B=(3000, 10_000), C=(6000, 10_000), D=(0, 0))
    found = finding(audit_counts(table, {"reference": "A"}), "impact_ratio", group="B")
    assert (found["status"], found["reference"]) == ("flagged", "C")
    with pytest.raises(InputError, match="nobody who can be audited is in 'D'"):
        audit_counts(table, {"reference": "D"})


def test_groups_with_one_score_each_are_two_deviations_apart():
    table = pd.DataFrame({"g": list("AB") * 50, "score": [700, 300] * 50})
    found = finding(
        run(table, {"score": {"column": "score", "better": "higher"}}, ["g"]), "score_gap"
    )
    assert (found["status"], found["value"]) == ("flagged", -2)


@pytest.mark.parametrize("blank", [None, "-"])
def test_with_no_bad_outcome_yet_selection_is_judged_and_errors_are_not(blank):
    table = random_table(0)
    report = run(table.assign(y=np.where(table.score >= 0.5, "1", blank)), SCORED, ["race"])
    assert finding(report, "impact_ratio", group="B")["status"] == "flagged"
    for check in ("error_rate", "calibration"):
        assert finding(report, check)["reason"] == "blanks_beside_one_outcome"


def test_a_rare_outcome_label_is_not_quoted():
    table = random_table(0).astype({"y": str})
    table.loc[0, "y"] = "a remark about someone"
    assert run(table, SCORED, ["race"])["roles"]["outcome"]["unfavourable"] == ["0", "(other)"]


def test_charted_quantiles_are_close_to_the_true_ones():
    table = pd.DataFrame({"g": list("AB") * 500, "score": np.linspace(603, 785, 1000)})
    report = run(table, {"score": {"column": "score", "better": "higher"}}, ["g"])
    expected = table.score[table.g == "A"].quantile([0.05, 0.25, 0.5, 0.75, 0.95])
    assert report["plots"]["score_spreads"][0]["quantiles"] == pytest.approx(list(expected), abs=1)
