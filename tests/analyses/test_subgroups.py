"""Harm that nobody configured: found where it was planted, and seldom anywhere else."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import auditor
from tests.helpers.audits import findings


def people(rng, rows=20_000):
    return pd.DataFrame(
        {
            "race": rng.choice(["A", "B", "C"], rows, p=[0.5, 0.3, 0.2]),
            "sex": rng.choice(["F", "M"], rows, p=[0.3, 0.7]),
            "income": rng.uniform(0, 80_000, rows).round(),
            "channel": rng.choice(["branch", "broker", "web"], rows, p=[0.4, 0.2, 0.4]),
        }
    )


def audit(rng, table, rates, **data):
    data = {"decision": {"column": "d", "favourable": 1}, "features": ["income", "channel"], **data}
    config = {"data": data, "protected": {"race": {"reference": "A"}, "sex": {"reference": "M"}}}
    return auditor.audit(config, data=table.assign(d=(rng.random(len(table)) < rates) * 1))


def confirmed(report):
    return [each for each in report.data.subgroups if each.is_confirmed]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_planted_subgroup_is_named_with_its_counts(rng, tmp_path):
    table = people(rng, 40_000)
    harmed = (table.race == "B") & (table.channel == "broker") & (table.income < 20_000)
    report = audit(rng, table, np.where(harmed, 0.2, 0.6))
    assert {f["status"] for f in findings(report.contents, "impact_ratio")} == {"within"}
    [found] = confirmed(report)
    assert (found.group, found.reference) == ("B", "A")
    assert found.segment == "income: lowest quarter × channel: broker"
    assert found.people == pytest.approx(harmed.sum(), rel=0.06)
    assert found.rows == pytest.approx(harmed.sum() / 2, rel=0.15)
    assert found.impact_ratio_interval[0] < 1 / 3 < found.impact_ratio_interval[1]
    page = (report.save(tmp_path / "out", formats=["html"]) / "report.html").read_text()
    text = " ".join(BeautifulSoup(page, "html.parser").get_text().split())
    assert "Where income is under 20,000 and channel is broker, B (race)" in text
    assert f"({found.selected} of {found.rows})" in text


def test_a_feature_that_is_hard_on_everyone_is_no_subgroup(rng):
    table = people(rng)
    report = audit(rng, table, np.where(table.income < 20_000, 0.1, 0.7))
    assert {f["status"] for f in findings(report.contents, "subgroup")} == {"within"}


@pytest.mark.parametrize(
    ("harmed", "data", "check"),
    [
        ("race == 'B'", {}, "impact_ratio"),
        ("race == 'C' and sex == 'F'", {}, "impact_ratio"),
        ("race == 'B' and channel == 'broker'", {"strata": ["channel"]}, "segment_impact"),
    ],
    ids=["group", "intersection", "segment"],
)
def test_what_another_finding_says_is_not_said_again(rng, harmed, data, check):
    table = people(rng)
    report = audit(rng, table, np.where(table.eval(harmed), 0.3, 0.6), **data)
    assert findings(report.contents, check, status="flagged")
    assert not confirmed(report)


def test_a_ratio_on_the_threshold_is_seldom_confirmed():
    """The hardest case with nothing to find: the pooled ratio passes, and half of it is at 0.8."""
    raised = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        table = people(rng, 6_000)
        rates = np.where((table.race == "B") & (table.income < 40_000), 0.48, 0.6)
        raised += bool(confirmed(audit(rng, table, rates)))
    assert raised <= 2


def test_a_small_table_is_not_passed(rng):
    judged = findings(audit(rng, people(rng, 500), 0.5).contents, "subgroup")
    assert {(f["status"], f["reason"]) for f in judged} == {
        ("not_assessed", "too_few_for_subgroups")
    }


def test_low_scores_are_found_when_most_people_share_the_best(rng):
    table = people(rng)
    scores = np.where(rng.random(len(table)) < 0.7, 100, rng.integers(20, 99, len(table)))
    harmed = (table.sex == "F") & (table.channel == "broker")
    data = {"score": {"column": "s", "better": "higher"}, "features": ["income", "channel"]}
    report = auditor.audit(
        {"data": data, "protected": {"sex": {"reference": "M"}}},
        data=table.assign(s=np.where(harmed, rng.integers(0, 19, len(table)), scores)),
    )
    assert [(each.group, each.segment) for each in confirmed(report)] == [("F", "channel: broker")]
