"""A small group's results can be neither read nor worked out."""

import numpy as np
import pandas as pd
import pytest

import auditor
from tests.helpers.audits import DECIDED, counted, finding, group
from tests.helpers.outcomes import outcomes

RECORDED = DECIDED | {
    "score": {"column": "score", "better": "higher"},
    "outcome": {"column": "y", "favourable": 1},
    "strata": ["site"],
}
PROTECTED = ["race", "sex"]


def people(seed, rows=600, races=(0.6, 0.3, 0.08, 0.02)):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "race": rng.choice(list("ABCD"), rows, p=races),
            "sex": rng.choice(list("FMX"), rows, p=[0.48, 0.48, 0.04]),
            "site": rng.choice(list("pqr"), rows, p=[0.6, 0.3, 0.1]),
            "score": rng.random(rows),
        }
    )
    return table.assign(selected=rng.integers(2, size=rows), y=rng.integers(2, size=rows))


@pytest.mark.parametrize("race", ["E", None])
@pytest.mark.parametrize("design", [{}, {"id": "who"}])
def test_nothing_in_the_report_depends_on_a_lone_persons_results(race, design):
    table = people(0).assign(who=range(600), x=lambda t: (t.score * 4).round())
    config = {"data": RECORDED | design | {"features": ["x"]}, "protected": PROTECTED}
    reports = []
    for result in (0, 1):
        own = {"race": race, "sex": "F", "site": "p", "who": -1, "x": 1}
        own |= dict.fromkeys(["score", "selected", "y"], result)
        rows = pd.DataFrame([own] * (12 if design else 1))
        reports.append(
            auditor.audit(config, data=pd.concat([table, rows])).contents | {"run": None}
        )
    assert reports[0] == reports[1]
    assert group(reports[0], race or "(missing)", "race")["rows"] == len(rows)


def members(table, row):
    """Who is in the cell that a row of the report is about."""
    labels = table[row["attribute"].split(" × ")].agg(" × ".join, axis=1)
    segment = row.get("segment") or row.get("stratum")
    return ((labels == row["group"]) & (table.site == (segment or table.site))).to_numpy(float)


@pytest.mark.parametrize("seed", range(4))
def test_no_sum_or_difference_of_exact_counts_isolates_a_small_cell(seed):
    table = people(seed)
    report = outcomes(table, RECORDED, PROTECTED)
    cells = table[["race", "sex", "site"]].drop_duplicates()
    rows = [row for key in ("groups", "segments", "strata") for row in report[key] if row["rows"]]
    known = [members(cells, row) for row in rows if row["selected"] is not None]
    known += [(cells.site == site).to_numpy(float) for site in "pqr"]
    small = [row for row in rows if row["rows"] < 5]
    assert small and all(row["selection_rate"] is None for row in small)
    rank = np.linalg.matrix_rank(known)
    for row in small:
        assert np.linalg.matrix_rank([*known, members(cells, row)]) > rank, row


def test_a_complement_is_rounded_so_that_its_gap_stays_in_sight():
    def report(selected):
        women = counted(A=(1200, 2000), B=(302 - selected, 1000)).assign(sex="F")
        men = counted(A=(1200, 2000), B=(selected, 2)).assign(sex="M")
        table = pd.concat([women, men])
        return outcomes(table, DECIDED | {"count": "n"}, ["group", "sex"])

    for selected in range(3):
        cell = group(report(selected), "B × F")
        assert (cell["disclosure"], cell["selected"], cell["selection_rate"]) == (
            "rounded",
            None,
            0.3,
        )
    assert finding(report(0), "impact_ratio", group="B × F")["status"] == "flagged"
    assert finding(report(0), "impact_ratio", group="B × M")["reason"] == "withheld"


def test_a_small_cells_scores_and_outcomes_do_not_follow_from_its_complement():
    table = people(1, 2000, (0.5, 0.5, 0, 0)).replace({"sex": {"X": "F"}})
    table = table[(table.race == "A") | (table.sex == "F")].reset_index(drop=True)
    lone = table.index[table.race == "B"][0]
    table.loc[lone, ["sex", "score"]] = "M", 0.99
    report = outcomes(table, RECORDED, PROTECTED)
    whole, rest = group(report, "B"), group(report, "B × F")
    left = whole["rows"] * whole["mean_score"] - rest["rows"] * rest["mean_score"]
    assert abs(left - 0.99) > 0.05
    assert rest["tp"] is rest["with_outcome"] is None
    assert rest["mean_score"] == pytest.approx(whole["mean_score"], abs=0.005)


def test_a_rulebook_that_requires_the_rate_gets_that_and_no_more():
    table = people(0)
    table.loc[0, ["race", "selected", "score"]] = "E", 0, 0.123
    report = outcomes(table, RECORDED, PROTECTED, profile="nyc-ll144")
    lone = group(report, "E")
    assert (lone["disclosure"], lone["selection_rate"], lone["scoring_rate"]) == (
        "rate_required",
        0,
        0,
    )
    assert lone["mean_score"] is lone["base_rate"] is None
    assert report["overall"]["selected"] == table.selected.sum()
    assert report["overall"]["mean_score"] == pytest.approx(table.score[1:].mean())


def test_one_borrowers_price_and_default_are_not_their_groups_mean():
    table = people(0, races=(0.6, 0.4, 0, 0))
    table.loc[:7, ["race", "selected"]] = [["C", 1], *[["C", 0]] * 7]
    table[["score", "y"]] = table[["score", "y"]].where(table.selected == 1, axis=0)
    report = auditor.audit({"data": RECORDED, "protected": ["race"]}, data=table).contents
    rows = {row["group"]: row for row in report["groups"]}
    assert rows["C"]["selection_rate"] == 1 / 8
    assert rows["C"]["mean_score"] is rows["C"]["base_rate"] is rows["C"]["scoring_rate"] is None
    # Nor do they follow from everyone's, less the other groups'.
    left = report["overall"]["mean_score"] * report["overall"]["scored"]
    left -= sum(rows[name]["mean_score"] * rows[name]["scored"] for name in "AB")
    assert left != pytest.approx(table.score[0], abs=0.01)


def test_the_one_member_of_a_group_whose_sex_is_unknown_does_not_follow_by_subtraction():
    table = people(0, races=(0.6, 0.4, 0, 0)).replace({"sex": {"X": "F"}})
    table.loc[:9, ["race", "sex"]] = [["A", None], *[["B", None]] * 9]
    data = {key: RECORDED[key] for key in ("decision", "score")}
    report = auditor.audit({"data": data, "protected": PROTECTED}, data=table).contents
    rows = {row["group"]: row for row in report["groups"]}
    total = {
        name: rows[name]["mean_score"] * rows[name]["rows"] for name in ("A", "A × F", "A × M")
    }
    assert total["A"] - total["A × F"] - total["A × M"] != pytest.approx(table.score[0], abs=0.01)
    assert None in (rows["A × F"]["selected"], rows["A × M"]["selected"])


def test_few_outcomes_hide_no_score():
    table = people(0, races=(0.6, 0.4, 0, 0))
    table.loc[:59, ["race", "selected"]] = [["C", 1]] * 3 + [["C", 0]] * 57
    table.loc[:59, "score"] /= 3
    table["y"] = table.y.where(table.selected == 1)
    report = auditor.audit({"data": RECORDED, "protected": ["race"]}, data=table).contents
    assert group(report, "C")["base_rate"] is None
    assert group(report, "C")["mean_score"] == pytest.approx(table.score[:60].mean())
    assert finding(report, "score_gap", group="C")["status"] == "flagged"
