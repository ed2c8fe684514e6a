import csv
import io
from dataclasses import dataclass, replace

import pandas as pd
import pytest

import auditor
from auditor.report.csv_export import csv_tables
from auditor.schema.base import Interval
from auditor.schema.outcomes import StratumRate
from auditor.schema.report import ReportData, parse_report
from tests.helpers.quarters import CONFIG, applicants, lender


@pytest.fixture(scope="module")
def report():
    audited = auditor.audit(CONFIG, data=applicants(1, segregation=1.5), model=lender())
    return parse_report(audited.contents)


def read(report):
    return {name: pd.read_csv(io.BytesIO(file)) for name, file in csv_tables(report).items()}


def test_tables_hold_the_report_s_numbers(report):
    tables = read(report)
    assert list(tables["tables/findings.csv"]["id"]) == [f.id for f in report.findings]
    group = tables["tables/groups.csv"].iloc[1]
    interval = (group["impact_ratio_low"], group["impact_ratio_high"])
    assert interval == pytest.approx(report.groups[1].impact_ratio_interval)
    gaps = tables["tables/gaps_by_feature.csv"].set_index("feature")["by_feature"]
    assert gaps.to_dict() == pytest.approx(report.gaps[0].by_feature)
    assert len(tables["tables/pdp_curves.csv"]) == sum(len(effect.grid) for effect in report.pdp)
    assert len(tables["tables/iv_bins.csv"]) == sum(len(iv.bins) for iv in report.iv)


def test_a_list_as_long_as_the_grid_is_no_curve(report):
    effect = replace(report.pdp[0], depends_on=["other"] * len(report.pdp[0].grid))
    tables = read(replace(report, pdp=[effect]))
    assert "depends_on" in tables["tables/pdp.csv"]
    assert "depends_on" not in tables["tables/pdp_curves.csv"]


@dataclass(frozen=True)
class Step:
    lost: int
    range_lost: Interval


@dataclass(frozen=True)
class Funnel:
    group: str
    steps: list[Step]


@dataclass(frozen=True, kw_only=True)
class WithFunnels(ReportData):
    funnels: list[Funnel]


def test_a_new_list_of_records_becomes_a_table(report):
    tables = read(WithFunnels(**vars(report), funnels=[Funnel("B", [Step(7, (5.0, 9.0))])]))
    assert tables["tables/funnels.csv"].to_dict("records") == [{"group": "B"}]
    assert tables["tables/funnels_steps.csv"].to_dict("records") == [
        {"group": "B", "lost": 7, "range_lost_low": 5, "range_lost_high": 9}
    ]


def test_no_cell_is_a_formula_and_numbers_stay_numbers(report):
    labels = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1"]
    strata = [StratumRate("a", label, "s", 2, 1, -0.5) for label in labels]
    text = csv_tables(replace(report, strata=strata))["tables/strata.csv"].decode("utf-8-sig")
    _, *rows = csv.reader(io.StringIO(text, newline=""), quoting=csv.QUOTE_NONNUMERIC)
    assert rows == [["a", f"'{label}", "s", 2, 1, -0.5] for label in labels]
