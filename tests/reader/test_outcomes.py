"""Impact ratios, raw and within strata."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from . import cases
from .wording import HIGHER, LOWER, says

AHEAD, BEHIND, LEVEL = (1000, 0.6), (500, 0.3), (800, 0.57)
# Koopman's score interval, which MOVER approaches at these sizes.
RATIO_INTERVAL = confint_proportions_2indep(150, 500, 600, 1000, compare="ratio", method="score")


@pytest.fixture(scope="module", params=[("South", "North"), ("North", "South")], ids="-".join)
def gap(request, read):
    behind, ahead = request.param
    return read(cases.selection(**{ahead: AHEAD, behind: BEHIND, "East": LEVEL})), behind, ahead


def test_the_headline_says_who_is_selected_less_often_than_whom(gap):
    page, behind, ahead = gap
    [finding] = page.key_findings
    assert finding.status == "flagged"
    assert says(finding.headline, behind, LOWER, ahead)
    assert not says(finding.headline, HIGHER)
    assert says(finding.body, 30, 150, 500, 60, 600, 1000, 0.5, LOWER, 0.8)
    assert says(finding.body, 0.5, *(approx(end, abs=0.01) for end in RATIO_INTERVAL))
    assert says(page.conclusion, "selection", "region", "beyond")
    assert not says(page.conclusion, "no")


def test_the_table_gives_each_group_its_own_numbers(gap):
    page, behind, ahead = gap
    table = page["outcomes"].table("Ratio")
    overall = (600 + 150 + 456) / 2300
    for name, (people, rate) in {behind: BEHIND, ahead: AHEAD, "East": LEVEL}.items():
        row = table[name]
        wilson = proportion_confint(people * rate, people, method="wilson")
        assert row["People"].value == people
        assert row["Approved"].value == 100 * rate
        assert row["Approved"].interval == [100 * end for end in wilson]
        assert row["Ratio"].value == rate / 0.6
        assert row["Difference, points"].value == 100 * (rate - 0.6)
    newcombe = confint_proportions_2indep(150, 500, 600, 1000, method="newcomb")
    assert table[behind]["Difference, points"].interval == [100 * end for end in newcombe]
    assert table[behind]["Ratio"].interval == [approx(end, abs=0.01) for end in RATIO_INTERVAL]
    assert table[behind]["Shortfall to overall rate"].value == 500 * overall - 150
    assert [table[name]["Status"].status for name in (behind, "East")] == ["flagged", "within"]
    assert says(table[ahead]["Status"], "reference")


def test_the_chart_puts_each_ratio_at_its_value(gap):
    page, behind, ahead = gap
    chart = page["outcomes"].chart("ratio")
    panel = chart.panel()
    assert says(chart.title, behind, LOWER)
    assert not says(chart.title, f"{ahead}|East")
    for name, ratio, status in (
        (behind, 0.5, "flagged"),
        ("East", 0.95, "within"),
        (ahead, 1, "reference"),
    ):
        assert panel.row(name).mark() == approx(ratio, abs=0.002)
        assert says(panel.row(name).printed, ratio, status)
    assert panel.row(behind).whisker() == approx(RATIO_INTERVAL, abs=0.005)
    assert panel.threshold() == approx(0.8, abs=0.002)


def test_the_list_of_findings_and_the_card_agree(gap):
    page, behind, ahead = gap
    row, denials = page.raised()
    assert denials["Value"].value == 70 / 40
    assert says(row["About"], behind, ahead)
    assert (row["Status"].status, row["Value"].value) == ("flagged", 0.5)
    assert says(row["Threshold"], LOWER, 0.8)
    groups = page.card_table("Group")
    assert [groups[behind][head].value for head in ("People", "Rate", "Ratio")] == [500, 30, 0.5]
    assert says(groups[behind]["Status"], "flagged")
    assert says(groups[ahead]["Group"], "reference")
    assert page.card_table("Check").where("flagged", "impact ratio", behind, ahead, 0.5, 0.8)


def test_the_favourable_label_decides_who_is_behind(read):
    case = cases.selection(North=AHEAD, South=BEHIND)
    page = read(case, data={"decision": {"column": "approved", "favourable": "no"}})
    assert says(page.key_finding("North", LOWER, "South").body, 40, 70, 4 / 7)


def test_the_grid_tells_the_attributes_apart(read):
    case = cases.selection(North=AHEAD, South=BEHIND)
    data = case.data.assign(sex=["female", "male"] * 750)
    page = read(replace(case, data=data), protected=["sex", "region"], intersections=[])
    grid = page["summary"].table("Attribute")
    assert grid["region"]["Impact ratio"].status == "flagged"
    assert grid["sex"]["Impact ratio"].status == "within"
    assert not says(page.conclusion, "sex")


def test_a_gap_that_only_an_intersection_shows(read):
    rates = {("North", "female"): 0.6, ("North", "male"): 0.45}
    rates |= {("South", "female"): 0.42, ("South", "male"): 0.6}
    rows = [row for key, r in rates.items() for row in cases.yes_and_no(*key, people=1000, rate=r)]
    config = {"protected": ["region", "sex"], "data": {"decision": cases.APPROVED}}
    page = read(cases.Case(config, cases.repeated(["region", "sex", "approved"], rows)))
    [finding] = page.key_findings
    assert says(finding.headline, "South", "female", LOWER)
    assert says(finding.body, 42, 60, "North", "male", 0.7)
    statuses = [row["Impact ratio"].status for row in page["summary"].table("Attribute").rows]
    assert statuses == ["within", "within", "flagged"]


def test_the_public_summary_gives_counts_rates_and_ratios(read):
    page = read(cases.selection(North=AHEAD, South=BEHIND), profile="nyc-ll144")
    table = page["public_summary"].table("Category")
    heads = ("People", "Selected", "Selection rate", "Impact ratio")
    assert [table["South"][head].value for head in heads] == [500, 150, 30, 0.5]
    assert [table["North"][head].value for head in heads] == [1000, 600, 60, 1]


def test_the_worst_group_leads_and_the_next_is_named(read):
    [finding] = read(cases.selection(North=AHEAD, East=(500, 0.4), South=BEHIND)).key_findings
    assert says(finding.headline, "South", LOWER, "North")
    assert says(finding.body, "East")


def test_equal_rates_raise_nothing(read):
    page = read(cases.selection(North=AHEAD, South=(500, 0.6)))
    assert says(page.conclusion, "no gap")
    assert not page.key_findings
    assert not page.raised()


def test_too_few_people_are_neither_a_finding_nor_a_pass(read):
    page = read(cases.selection(North=AHEAD, South=(10, 0.4)))
    finding = page.key_finding("cannot", "South")
    assert finding.status == "inconclusive"
    assert says(finding.body, 40, 4, 10, 60, 600, 1000, 2 / 3)
    assert says(page.conclusion, "inconclusive")


def test_unknown_people_bound_the_ratio(read):
    case = cases.selection(North=AHEAD, South=BEHIND, Unknown=(100, 0.5))
    page = read(case, protected={"region": {"unknown": ["Unknown"]}})
    # The 50 selected and the 50 refused each go wholly to one group or the other.
    lowest, highest = (150 / 550) / (650 / 1050), (200 / 550) / (600 / 1050)
    assert says(page["outcomes"].paragraph("unknown"), 100, lowest, highest, "South")


def test_a_gap_that_only_shows_within_strata(read):
    page = read(cases.hidden_gap(0.6))
    raw = (750 * 0.48 + 250 * 0.12) / (250 * 0.8 + 750 * 0.2)
    finding = page.key_finding("like", "South", LOWER, "North")
    assert finding.status == "flagged"
    assert says(finding.body, "strata", 0.6, "raw", raw)
    row = page["outcomes"].table("Within strata")["South"]
    pooled = StratifiedTable([[[360, 390], [200, 50]], [[30, 220], [150, 600]]]).riskratio_pooled
    assert (row["Raw ratio"].value, row["Within strata"].value) == (raw, pooled)
    low, high = (end.number for end in row["Within strata"].interval)
    assert np.sqrt(low * high) == approx(0.6, abs=0.01)
    assert row["Status"].status == "flagged"
    # South's share of the refused less its share of the selected, averaged over the products.
    disparity = np.mean([390 / 440 - 360 / 560, 220 / 820 - 30 / 180])
    assert row["Conditional disparity, points"].value == 100 * disparity
    assert row["In shared strata"].value == 100


def test_a_gap_that_the_strata_explain(read):
    page = read(
        cases.strata(
            ("North", "card", 750, 0.8),
            ("North", "mortgage", 250, 0.2),
            ("South", "card", 250, 0.8),
            ("South", "mortgage", 750, 0.2),
        )
    )
    [finding] = page.key_findings
    assert not says(finding.headline, "like")
    assert says(finding.body, 35 / 65, "product", "South", 1)
    row = page["outcomes"].table("Within strata")["South"]
    assert (row["Raw ratio"].value, row["Within strata"].value) == (35 / 65, 1)
    assert row["Status"].status == "within"
    assert says(page["outcomes"].paragraph("disagree"), "South", "raw", 35 / 65, "strata", 1)
