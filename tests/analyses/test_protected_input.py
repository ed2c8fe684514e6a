import numpy as np
import pandas as pd
import pytest

import auditor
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


def audited(table, formula, protected, **config):
    config |= {
        "data": {"features": [name for name in table if name not in ("race", "band")]},
        "protected": protected,
        "model": {"better": "higher", "threshold": 0},
    }
    report = auditor.audit(config, data=table, model=formula)
    return report, [f for f in report.data.findings if f.check == "protected_input"]


@pytest.mark.parametrize(
    ("spelled", "status"),
    [
        (lambda t: (t.race == "B") * 1, "flagged"),
        (lambda t: t.race != "A", "flagged"),
        (lambda t: t.race.map({"A": 10, "B": 30, "C": 20}), "flagged"),
        (lambda t: (t.race == "B") * t.income, "flagged"),
        (lambda t: (t.race == "B") ^ (t.index % 300 == 0), "flagged"),
        (lambda t: (t.race == "B") ^ (t.index % 10 == 0), "within"),
        (lambda t: (t.race == "B") & (t.index % 2 == 0), "within"),
    ],
    ids=["dummy", "two groups", "code", "product", "slips", "strong proxy", "half the group"],
)
def test_an_input_that_spells_out_the_attribute_is_direct_use(spelled, status):
    table = applicants()[["income"]].assign(race=np.resize([*"AABCABA"], 2000))
    _, [found] = audited(table.assign(z=spelled), lambda rows: rows.income - rows.z, ["race"])
    assert found.status == status
    assert found.details.get("feature") == ("z" if status == "flagged" else None)


def test_an_age_spells_out_its_band_and_the_page_says_so(tmp_path):
    table = applicants()[["income", "age"]].assign(
        band=lambda t: np.where(t.age < 40, "young", "old")
    )
    report, _ = audited(table, lambda rows: rows.income - rows.age / 50, ["band"])
    page = (report.save(tmp_path / "out", formats=["html"]) / "report.html").read_text()
    assert "The model uses age, which spells out band" in page


def test_a_declared_column_is_tested_and_a_mistyped_one_refused():
    table = applicants()[["income"]].assign(race=np.resize([*"AB"], 2000))
    table["first_language"] = (table.race == "B") & (table.index % 4 == 1)

    def formula(rows):
        return rows.income - rows.first_language

    _, [found] = audited(table, formula, {"race": {"columns": ["first_language"]}})
    assert found.status == "flagged"
    with pytest.raises(auditor.InputError, match="Did you mean 'first_language'"):
        audited(table, formula, {"race": {"columns": ["first_langage"]}})


@pytest.mark.parametrize(
    ("points", "status", "best"),
    [
        ((0, 0.3, 0.6), "within", None),
        ((0, 0.6, 0.6), "within", None),
        ((0, 0.6, 0.4), "flagged", "40 to under 62"),
    ],
    ids=["favoured", "equal to the best", "under the best"],
)
def test_an_allowed_age_must_not_mark_the_oldest_down(points, status, best):
    def formula(rows):
        return rows.income + np.array(points)[np.digitize(rows.age, [40, 62])]

    protected = {"age": {"bins": [40, 62], "allowed_input": True}}
    _, [found] = audited(applicants()[["income", "age"]], formula, protected)
    assert (found.group, found.status, found.value) == ("62 and over", status, int(bool(best)))
    if best:
        assert (found.reference, found.details["mean_score_change"]) == (best, pytest.approx(0.2))


@pytest.mark.parametrize(
    ("bins", "credit", "harmed"),
    [([40, 62, 75], (-1, 0), "62 to under 75"), ([40, 62], (1, -1), "62 and over")],
    ids=["a band short of the highest", "a loss that a gain cancels"],
)
def test_no_part_of_the_elderly_may_be_marked_down(bins, credit, harmed):
    def formula(rows):
        return (
            rows.income + np.array([0, *credit])[np.digitize(rows.age, [62, 71 + 4 * (75 in bins)])]
        )

    protected = {"age": {"bins": bins, "allowed_input": True}}
    _, findings = audited(applicants(4000)[["income", "age"]], formula, protected)
    assert [found.group for found in findings if found.status == "flagged"] == [harmed]


@pytest.mark.parametrize(
    ("made", "flagged"),
    [
        (lambda t: t.age >= 70, {"age"}),
        (lambda t: t.age // 10 * 10, {"age"}),
        (lambda t: t.race == "C", {"race"}),
        (lambda t: (t.race == "B") & (t.sex == "F"), {"race", "sex"}),
        (lambda t: (t.age >= 70) & (t.index % 3 > 0), set()),
    ],
    ids=["part of a band", "decades", "a group of twelve", "an intersection", "only a proxy"],
)
def test_an_input_that_follows_from_the_attributes_is_direct_use(made, flagged):
    table = applicants().assign(race=["C"] * 12 + ["A", "B"] * 994)
    config = {
        "data": {"features": ["income", "made"]},
        "protected": {"age": {"bins": [62]}, "sex": {}, "race": {}},
        "model": {"better": "higher"},
    }
    table["made"] = made(table).astype(int)
    report = auditor.audit(config, data=table, model=lambda rows: rows.income - rows.made)
    uses = [f for f in report.data.findings if f.check == "protected_input"]
    assert {f.attribute for f in uses if f.status == "flagged"} == flagged
    assert len(uses) == 3
