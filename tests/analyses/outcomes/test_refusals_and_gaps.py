"""Denial ratios, the outcomes of the selected, missing data, training rows and exclusions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier
from statsmodels.discrete.discrete_model import Logit
from statsmodels.stats.contingency_tables import Table2x2

import auditor
from auditor.analyses.outcomes.requirements import unaudited
from auditor.errors import InputError
from auditor.schema.report import parse_report
from auditor.stats.calibration import calibration_slope
from tests.helpers.audits import DECIDED, counted, finding, findings, group
from tests.helpers.outcomes import outcomes, raised

COUNTED = DECIDED | {"count": "n"}
NAMED = {"group": {"reference": "A"}}
OUTCOME = {"outcome": {"column": "y", "favourable": 1}}


@pytest.mark.parametrize(
    ("profile", "status"), [("default", "review"), ("fair-lending", "flagged")]
)
def test_three_times_as_many_refusals(profile, status):
    report = outcomes(counted(A=(4900, 5000), B=(4700, 5000)), COUNTED, NAMED, profile=profile)
    found, theirs = finding(report, "denial_ratio"), Table2x2([[300, 4700], [100, 4900]])
    assert (found["status"], found["value"]) == (status, 3)
    assert not found["details"]["repeats_impact_ratio"]
    assert found["interval"] == pytest.approx(theirs.riskratio_confint(), rel=0.005)
    assert group(report, "B")["denial_odds_ratio"] == pytest.approx(theirs.oddsratio)
    assert group(report, "B")["denial_odds_ratio_interval"] == pytest.approx(
        theirs.oddsratio_confint()
    )


def test_refusals_against_none_at_all_are_raised():
    report = outcomes(counted(A=(1000, 1000), B=(940, 1000)), COUNTED, NAMED)
    assert finding(report, "denial_ratio")["status"] == "review"
    assert group(report, "B")["denial_ratio"] is None
    report = outcomes(counted(A=(1000, 1000), B=(1000, 1000), C=(0, 0)), COUNTED, NAMED)
    assert finding(report, "denial_ratio", group="B")["reason"] == "reference_never_refused"


@pytest.mark.parametrize(("selected", "status"), [(500, "review"), (900, "inconclusive")])
def test_the_selected_who_do_far_better_suggest_a_higher_bar(selected, status):
    rows = [
        ("A", 1, 1, 480),
        ("A", 1, 0, 120),
        ("A", 0, None, 400),
        ("B", 0, None, 1000 - selected),
    ]
    rows += [("B", 1, 1, selected * 97 // 100), ("B", 1, 0, selected * 3 // 100)]
    table = pd.DataFrame(rows, columns=["group", "selected", "y", "n"])
    found = finding(outcomes(table, COUNTED | OUTCOME, NAMED), "higher_bar")
    assert (found["status"], found["value"]) == (status, pytest.approx(0.17))


def with_unknown(selected, people):
    table = counted(A=(7000, 10000), B=(3400, 5000), blank=(selected, people))
    return table.assign(group=table.group.replace("blank", None))


def test_unknowns_who_are_all_refused_could_reverse_a_pass():
    report = outcomes(with_unknown(0, 2000), COUNTED, NAMED)
    found = finding(report, "missing_data", group="B")
    assert (found["status"], found["value"]) == ("review", pytest.approx(3400 / 7000 / 0.7))
    assert finding(report, "impact_ratio")["reason"] == "uneven_missing_data"


@pytest.mark.parametrize("unknown", [(13900, 20000), (13500, 20000), (0, 40)])
def test_unknowns_who_fare_much_like_the_rest_or_are_few_change_nothing(unknown):
    report = outcomes(with_unknown(*unknown), COUNTED, NAMED)
    assert {finding(report, c)["status"] for c in ("missing_data", "impact_ratio")} == {"within"}


@pytest.mark.parametrize("protected", [NAMED, ["group"]])
@pytest.mark.parametrize(("blanks", "is_raised"), [((0, 3000), True), ((3000, 3000), False)])
def test_one_groups_blank_decisions_could_reverse_a_pass(protected, blanks, is_raised):
    blank = pd.DataFrame({"group": ["A", "B"], "selected": np.nan, "n": blanks})
    table = pd.concat([counted(A=(3500, 5000), B=(3550, 5000)), blank])
    report = outcomes(table, COUNTED, protected)
    assert raised(report, "missing_data") == ["missing_data:group:b"] * is_raised
    assert (finding(report, "impact_ratio")["status"] != "within") == is_raised


def with_blank_product(filled, blank):
    parts = counted(**filled).assign(product="loan"), counted(**blank).assign(product=None)
    return outcomes(pd.concat(parts), COUNTED | {"strata": ["product"]}, NAMED)


@pytest.mark.parametrize(
    ("filled", "blank"),
    [
        ({"A": (700, 700), "B": (400, 400)}, {"A": (0, 300), "B": (0, 600)}),
        ({"A": (700, 1000), "B": (400, 570)}, {"A": (0, 0), "B": (0, 430)}),
    ],
)
def test_a_stratum_left_blank_for_refusals_explains_nothing(filled, blank):
    report = with_blank_product(filled, blank)
    found = finding(report, "conditional_impact")
    assert (found["status"], found["reason"]) == ("not_assessed", "stratum_blank_by_decision")
    assert group(report, "B")["conditional_ratio"] is None
    assert finding(report, "impact_ratio")["status"] == "flagged"
    assert "within" not in {
        row["status"] for row in [*report["segments"], *findings(report, "segment_impact")]
    }


def test_a_stratum_that_is_blank_whatever_the_decision_is_a_level():
    alike = {"A": (700, 1000), "B": (700, 1000)}
    found = finding(with_blank_product(alike, alike), "conditional_impact")
    assert (found["status"], found["value"]) == ("within", 1)


@pytest.fixture(scope="module")
def halves():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(8000, 3)), columns=list("abc"))
    table["y"] = (table.a + rng.logistic(size=8000) > 0).astype(int)
    table["group"] = rng.choice(list("AB"), 8000)
    return table[:4000], table[4000:]


@pytest.mark.parametrize(
    ("model", "half", "held_out", "reason"),
    [
        (
            RandomForestClassifier(15, min_samples_leaf=3, random_state=0),
            0,
            None,
            "fit_suggests_training",
        ),
        (RandomForestClassifier(15, random_state=0), 0, True, "fit_suggests_training"),
        (RandomForestClassifier(15, min_samples_leaf=3, random_state=0), 1, None, None),
        (DecisionTreeClassifier(max_depth=12, random_state=0), 0, None, "fit_suggests_training"),
        (LogisticRegression(), 0, None, None),
        (LogisticRegression(), 0, False, "training_rows"),
    ],
)
def test_training_rows_give_no_pass_on_errors(halves, model, half, held_out, reason):
    model.fit(halves[0][list("abc")], halves[0].y)
    report = outcomes(halves[half], OUTCOME | {"held_out": held_out}, NAMED, model)
    found = {(f["status"], f["reason"]) for f in findings(report, "error_rate")}
    assert found == {("inconclusive" if reason else "within", reason)}


@pytest.mark.parametrize("favourable", [0, 1])
def test_a_mild_overfit_shows_in_the_calibration_slope(halves, favourable):
    model = HistGradientBoostingClassifier(max_iter=40, random_state=0)
    model.fit(halves[0][list("abc")], halves[0].y)
    p = model.predict_proba(halves[0][list("abc")])[:, 1]
    assert np.mean((halves[0].y - p) ** 2) > 0.8 * np.mean(p * (1 - p))
    data = {"outcome": {"column": "y", "favourable": favourable}}
    for half, held_out, is_suspect in [(0, None, True), (1, None, False), (0, True, False)]:
        report = outcomes(halves[half], data | {"held_out": held_out}, NAMED, model)
        reasons = {f["reason"] for f in findings(report, "error_rate")}
        assert reasons == {"fit_suggests_training" if is_suspect else None}


def test_the_calibration_slope_is_that_of_statsmodels(halves):
    x, y = halves[0].a.to_numpy() / 2 - 3, halves[0].y.to_numpy()
    theirs = Logit(y, np.column_stack([np.ones(len(x)), x])).fit(disp=False)
    ours = calibration_slope(1 / (1 + np.exp(-x)), y, np.ones(len(x)))
    assert ours == pytest.approx((theirs.params[1], theirs.bse[1]), rel=1e-4)
    assert np.isnan(calibration_slope(np.array([0.3]), np.array([40]), np.array([100]))).all()


def applicants():
    table = counted(A=(490, 1000), B=(225, 500), C=(22, 28))
    return pd.concat([table.assign(sex="F"), table.assign(sex="M")])


def test_local_law_144_divides_by_the_highest_rate_unless_it_is_excluded():
    report = outcomes(applicants(), COUNTED, ["group", "sex"], profile="nyc-ll144")
    assert group(report, "B")["impact_ratio"] == pytest.approx(0.45 / (22 / 28))
    protected = {"group": {"exclude": {"C": "Too few."}}, "sex": {}}
    report = outcomes(applicants(), COUNTED, protected, profile="nyc-ll144")
    for name, other in [("C", "B"), ("C × F", "B × F")]:
        assert group(report, other)["impact_ratio"] == pytest.approx(45 / 49)
        row = group(report, name)
        assert (row["impact_ratio"], row["excluded_because"]) == (None, "Too few.")
        assert row["selection_rate"] == pytest.approx(22 / 28)
        assert finding(report, "impact_ratio", group=name)["reason"] == "excluded"


@pytest.mark.parametrize(
    ("name", "profile", "message"),
    [
        ("B", "nyc-ll144", "holds 32.7%"),
        ("D", "nyc-ll144", "no 'D'"),
        ("C", "default", "excludes no"),
    ],
)
def test_only_a_small_category_may_be_excluded(name, profile, message):
    with pytest.raises(InputError, match=message):
        outcomes(applicants(), COUNTED, {"group": {"exclude": {name: "So."}}}, profile=profile)


@pytest.mark.parametrize(("name", "missing"), [("EEO race", []), ("region", ["race"])])
def test_a_requirement_knows_which_of_its_attributes_were_not_audited(name, missing):
    table = (
        applicants()
        .rename(columns={"group": name, "sex": "q7"})
        .replace({"F": "Female", "M": "Male"})
    )
    config = {"data": COUNTED, "protected": [name, "q7"], "profile": "four-fifths"}
    data = parse_report(auditor.audit(config, data=table).contents)
    assert unaudited(data.profile.requirements[0], data) == missing
