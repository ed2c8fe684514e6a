"""Harm that two settings together could hide: blanks in a segment, or behind probabilities."""

import numpy as np
import pandas as pd
import pytest

import auditor
from auditor.report.index import ReportIndex
from auditor.report.page_one.cause import outside_sentence
from auditor.report.page_one.coverage import coverage
from auditor.wording import catalogue
from tests.helpers.outcomes import outcomes, raised

DECIDED = {"decision": {"column": "d", "favourable": 1}}
BY_PRODUCT = DECIDED | {"count": "n", "strata": ["product"]}
NAMED = {"g": {"reference": "A"}}
INFERRED = {"g": {"probabilities": {"A": "pa", "B": "pb"}, "reference": "A"}}


def table_of(*cells):
    """Each cell: group, product, and how many were selected, refused and left blank."""
    rows = [(g, p, d, n) for g, p, *ns in cells for d, n in zip((1, 0, None), ns, strict=True)]
    return pd.DataFrame(rows, columns=["g", "product", "d", "n"]).query("n > 0")


def by_id(report):
    return {f["id"]: f for f in report["findings"]}


CARDS = [("A", "card", 6000, 4000, 0), ("B", "card", 6000, 4000, 0), ("A", "home", 600, 400, 0)]


@pytest.mark.parametrize(
    "hidden",
    [[("B", "home", 300, 200, 500)], [("B", "home", 300, 200, 0), (None, "home", 0, 500, 0)]],
)
def test_refusals_that_go_missing_in_one_segment(hidden):
    report = outcomes(table_of(*CARDS, *hidden), BY_PRODUCT, NAMED)
    found = by_id(report)
    assert raised(report, "missing_data") == ["missing_data:g:b:home"]
    assert found["missing_data:g:b:home"]["value"] == pytest.approx(0.5)
    for name in ("impact_ratio:g:b", "denial_ratio:g:b", "segment_impact:g:b:home"):
        assert found[name]["reason"] == "uneven_missing_data"
    assert found["segment_impact:g:b:card"]["status"] == "within"
    statuses = {r["segment"]: r["status"] for r in report["segments"] if r["group"] == "B"}
    assert statuses == {"card": "within", "home": "inconclusive"}


def test_blanks_that_fall_evenly_in_a_segment_change_nothing():
    cells = [*CARDS[:2], ("A", "home", 600, 400, 900), ("B", "home", 600, 400, 900)]
    report = outcomes(table_of(*cells), BY_PRODUCT, NAMED)
    assert {f["status"] for f in report["findings"] if f["group"]} == {"within"}


@pytest.mark.parametrize(
    ("profile", "status"), [("default", "review"), ("fair-lending", "flagged")]
)
def test_five_times_as_many_refusals_in_one_segment(profile, status, tmp_path):
    cells = [*CARDS[:2], ("A", "home", 970, 30, 0), ("B", "home", 850, 150, 0)]
    config = {"data": BY_PRODUCT, "protected": NAMED, "profile": profile}
    report = auditor.audit(config, data=table_of(*cells))
    found = by_id(report.contents)
    assert found["denial_ratio:g:b:home"]["value"] == pytest.approx(5)
    assert found["denial_ratio:g:b:home"]["status"] == status
    assert found["denial_ratio:g:b"]["reason"] == "harm_in_segment"
    page = (report.save(tmp_path / "r", formats=("html",)) / "report.html").read_text()
    assert "In home, 15.0% of the 1,000 in B have an unfavourable result" in page


def with_probabilities(rates, seed=0, n=10_000):
    rng = np.random.default_rng(seed)
    chance = rng.beta(0.4, 0.6, n)
    is_b = rng.random(n) < chance
    d = (rng.random(n) < np.where(is_b, rates[1], rates[0])).astype(float)
    return pd.DataFrame({"pa": 1 - chance, "pb": chance, "d": d}), is_b, rng.random(n)


@pytest.mark.parametrize("columns", [["d"], ["pa", "pb"]])
def test_refusals_that_go_missing_behind_probabilities(columns):
    table, is_b, luck = with_probabilities((0.7, 0.4))
    table.loc[is_b & (table.d == 0) & (luck < 0.7), columns] = np.nan
    found = by_id(outcomes(table, DECIDED, INFERRED))
    assert found["missing_data:g:b"]["status"] == "review"
    assert found["missing_data:g:b"]["value"] == pytest.approx(0.4 / 0.7, abs=0.07)
    assert found["impact_ratio:g:b"]["status"] == "inconclusive"


def test_blanks_by_chance_behind_probabilities_change_nothing():
    table, _, luck = with_probabilities((0.6, 0.6))
    table.loc[luck < 0.2, "d"] = np.nan
    table.loc[luck > 0.8, ["pa", "pb"]] = np.nan
    found = by_id(outcomes(table, DECIDED, INFERRED))
    assert found["missing_data:g:b"]["status"] == found["impact_ratio:g:b"]["status"] == "within"


def test_a_stage_that_a_later_one_makes_up_for_within_one_job(tmp_path):
    rows = [
        (g, job, *results, n)
        for g, job, *ns in [
            ("A", "clerk", 4000, 4000, 2000),
            ("B", "clerk", 4000, 4000, 2000),
            ("A", "driver", 400, 400, 200),
            ("B", "driver", 400, 40, 560),
        ]
        for results, n in zip([(1, 1), (1, 0), (0, None)], ns, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["g", "job", "test", "offer", "n"])
    stages = [{"column": name, "favourable": 1} for name in ("test", "offer")]
    data = {"stages": stages, "strata": ["job"], "count": "n"}
    report = auditor.audit({"data": data, "protected": NAMED}, data=table)
    found = by_id(report.contents)
    assert found["segment_impact:g:b:test × driver"]["value"] == pytest.approx(0.55)
    assert found["segment_impact:g:b:test × driver"]["status"] == "flagged"
    assert found["impact_ratio:g:b"]["reason"] == "harm_in_segment"
    assert found["segment_impact:g:b:test × clerk"]["status"] == "within"
    page = (report.save(tmp_path / "r", formats=("html",)) / "report.html").read_text()
    assert "44.0% of the 1,000 in B who reach “test × driver” pass it" in page


def test_a_gap_taken_from_a_sample_says_so_and_a_tiny_group_hides_no_status():
    rng, n = np.random.default_rng(0), 1500
    table = pd.DataFrame({"g": ["C"] * 6 + ["A", "B"] * 747, "x": rng.normal(size=n)})
    table["d"] = ((table.x > 0) & ((table.g != "B") | (rng.random(n) < 0.5))).astype(int)
    table["w"] = rng.lognormal(0, 0.5, n)
    data = DECIDED | {"features": ["x"], "weight": "w"}
    config = {"data": data, "protected": NAMED, "model": {"better": "higher", "threshold": 0}}
    report = auditor.audit(config, data=table, model=lambda rows: rows["x"])
    index = ReportIndex(report.data, catalogue("en", None))
    rate = {g: np.average(rows.d, weights=rows.w) for g, rows in table.groupby("g")}
    told = outside_sentence(index, next(gap for gap in report.data.gaps if gap.group == "B"))
    assert f"over all rows the gap is {100 * (rate['A'] - rate['B']):.1f} points" in told
    grid = coverage(index).grid
    assert grid.rows[0][1][grid.checks.index("Proxies")] == "within"
