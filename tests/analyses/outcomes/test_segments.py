"""Strata, stages and periods, each judged by itself."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.multitest import multipletests

from auditor.data import table as tables
from auditor.errors import InputError
from auditor.pipeline import scan
from auditor.stats.two_groups import breslow_day
from tests.helpers.audits import DECIDED, counted, finding, findings, group
from tests.helpers.outcomes import outcomes, raised

BY_SITE = DECIDED | {"count": "n", "strata": ["site"]}
NAMED = {"group": {"reference": "A"}}


def sites(**counts):
    return pd.concat([counted(**groups).assign(site=site) for site, groups in counts.items()])


def cell(report, segment, name):
    [found] = [r for r in report["segments"] if (r["segment"], r["group"]) == (segment, name)]
    return found


def test_harm_in_one_segment_takes_back_the_pooled_passes():
    even, harmed = {"A": (9600, 16000), "B": (9600, 16000)}, {"A": (2400, 4000), "B": (1200, 4000)}
    report = outcomes(sites(card=even, mortgage=harmed), BY_SITE, NAMED)
    assert raised(report, "segment_impact") == ["segment_impact:group:b:mortgage"]
    row = cell(report, "mortgage", "B")
    assert (row["rows"], row["selection_rate"], row["impact_ratio"]) == (4000, 0.3, 0.5)
    assert finding(report, "segment_impact", segment="card")["status"] == "within"
    for check in ("impact_ratio", "conditional_impact"):
        found = finding(report, check)
        assert (found["value"], found["reason"]) == (0.9, "harm_in_segment")
        assert found["status"] == "inconclusive"


def test_segments_that_disagree_but_all_pass_leave_only_the_raw_pass():
    a = (12000, 20000)
    table = sites(x={"A": a, "B": (13000, 20000)}, y={"A": a, "B": (10600, 20000)})
    report = outcomes(table, BY_SITE, NAMED)
    assert finding(report, "impact_ratio")["status"] == "within"
    assert finding(report, "conditional_impact")["reason"] == "segments_disagree"


def test_breslow_day_equals_statsmodels():
    counts = np.random.default_rng(0).integers(20, 90, (2, 6, 2)).astype(float)
    theirs = StratifiedTable(counts.transpose(0, 2, 1)).test_equal_odds(adjust=True)
    assert breslow_day(*counts) == pytest.approx(theirs.pvalue)


def test_holm_runs_over_every_segment_and_group():
    each = {f"s{k}": {"A": (300, 500), "B": (240 + 9 * k, 500), "C": (280, 500)} for k in range(5)}
    found = findings(outcomes(sites(**each), BY_SITE, NAMED), "segment_impact")
    pooled = np.array([(f["details"]["rate"] + 0.6) / 2 for f in found])
    p = 2 * norm.sf(2 * (0.6 - pooled) / np.sqrt(pooled * (1 - pooled) / 250))
    expected = multipletests(p, method="holm")[1]
    assert [f["details"]["adjusted_p"] for f in found] == pytest.approx(expected)


@pytest.mark.parametrize("protected", [["group"], {"group": {"reference": "C"}}])
def test_a_small_reference_hides_nothing_in_a_segment(protected):
    big = {"A": (3000, 5000), "B": (2100, 5000), "C": (6, 9)}
    table = sites(x=big, y=dict.fromkeys("ABC", (600, 1000)))
    found = finding(outcomes(table, BY_SITE, protected), "segment_impact", status="flagged")
    assert (found["segment"], found["group"], found["reference"]) == ("x", "B", "A")


def test_columns_are_segments_one_by_one_and_equal_levels_are_told_apart():
    table = sites(yes={"A": (50, 99), "B": (50, 99)}, no={"A": (50, 99), "B": (50, 99)})
    table = pd.concat([table.assign(remote="yes"), table.assign(remote="partly")])
    report = outcomes(table, BY_SITE | {"strata": ["site", "remote"]}, NAMED)
    names = {row["segment"] for row in report["segments"]}
    assert names == {"site = yes", "no", "remote = yes", "partly"}


def test_scoring_rates_by_segment_use_everyones_exact_median(monkeypatch):
    monkeypatch.setattr(scan, "UNIFORM_PEOPLE", 500)
    monkeypatch.setattr(tables, "PARTITION_ROWS", 2_000)
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"group": list("AB") * 3000, "site": rng.choice(list("xy"), 6000)})
    table["s"] = rng.normal(size=6000) - ((table.group == "B") & (table.site == "y"))
    data = {"score": {"column": "s", "better": "higher"}, "strata": ["site"]}
    report = outcomes(table, data, NAMED)
    above = (table.s > table.s.median()).groupby([table.site, table.group]).sum()
    assert {(r["segment"], r["group"]): r["selected"] for r in report["segments"]} == dict(above)
    assert raised(report, "segment_impact") == ["segment_impact:group:b:scoring_rate:y"]


FUNNEL = {"stages": [{"column": c, "favourable": "yes"} for c in ("screen", "offer")], "count": "n"}


def funnel():
    paths = [("no", None), ("yes", "no"), ("yes", "yes"), ("yes", None), ("no", "yes")]
    people = {"A": [200, 400, 400, 0, 0], "B": [590, 100, 200, 100, 10]}
    rows = [
        (g, *path, n) for g, counts in people.items() for path, n in zip(paths, counts, strict=True)
    ]
    return pd.DataFrame(rows, columns=["group", "screen", "offer", "n"])


def test_each_stage_is_judged_on_those_who_passed_the_one_before():
    report = outcomes(funnel(), FUNNEL, NAMED)
    whole = group(report, "B")
    assert (whole["selected"], whole["rows"], whole["unrecorded"]) == (200, 900, 100)
    stages = [cell(report, stage, "B") for stage in ("screen", "offer")]
    assert [(s["selected"], s["rows"]) for s in stages] == [(400, 1000), (200, 300)]
    assert "segment_impact:group:b:screen" in raised(report, "segment_impact")
    assert finding(report, "segment_impact", group="B", segment="offer")["status"] == "within"


@pytest.mark.parametrize(("offered", "status"), [(100, "inconclusive"), (60, "flagged")])
def test_those_who_still_wait_do_not_flag_a_process_whose_stages_are_even(offered, status):
    # Half pass the screen. Of B, 300 then wait, and 100 of the other 200 would be as in A.
    paths = [("no", None), ("yes", "no"), ("yes", "yes"), ("yes", None)]
    people = {"A": [500, 250, 250, 0], "B": [500, 200 - offered, offered, 300]}
    rows = [
        (job, g, *path, n)
        for job in ("clerk", "driver")
        for g, counts in people.items()
        for path, n in zip(paths, counts, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["job", "group", "screen", "offer", "n"])
    report = outcomes(table, FUNNEL | {"strata": ["job"]}, NAMED)
    whole = finding(report, "impact_ratio", group="B")
    assert whole["value"] == pytest.approx(offered / 700 / 0.25)
    in_job = finding(report, "segment_impact", group="B", segment="clerk")
    like_with_like = finding(report, "conditional_impact", group="B")
    assert {each["status"] for each in (whole, in_job, like_with_like)} == {status}
    assert cell(report, "clerk", "B")["status"] == status
    assert whole["reason"] == (None if status == "flagged" else "still_waiting")


def test_a_stage_with_only_yes_and_blanks_is_ambiguous():
    with pytest.raises(InputError, match="'offer' has labels of one kind only"):
        outcomes(funnel().replace({"offer": {"no": None}}), FUNNEL, NAMED)


@pytest.mark.parametrize(("months", "last"), [(12, "2026-12"), (48, "2026-Q4")])
def test_a_bad_last_period_is_not_averaged_away(months, last):
    days = pd.date_range(end="2026-12-31", periods=months, freq="ME")
    table = pd.concat(
        counted(A=(600, 1000), B=(150 if day == days[-1] else 600, 1000)).assign(on=day)
        for day in days
    )
    report = outcomes(table, DECIDED | {"count": "n", "date": "on"}, NAMED)
    assert [f["segment"] for f in findings(report, "segment_impact", status="flagged")] == [last]
    assert finding(report, "impact_ratio")["reason"] == "harm_in_segment"
