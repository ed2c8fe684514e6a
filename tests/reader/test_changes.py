"""From one review to the next: worse is called worse, and better is called better."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

from . import cases
from .test_effects import GRID, unrealistic_share
from .wording import says


@dataclass(frozen=True)
class Slide:
    """A finding that is raised in both cases, with its value in each as the page prints it."""

    about: tuple[str, ...]
    mild: cases.Case
    severe: cases.Case
    values: tuple[float, float]
    threshold: float
    tolerance: float = 0.006


def south_at(rate):
    return cases.selection(North=(1000, 0.6), South=(1000, rate))


def two_grades(rate):
    return cases.grades(gold=(1000, rate), bronze=(1000, 1 - rate))


def pushed(debt, milder):
    pair = cases.linear(debt=milder), cases.linear(debt=debt)
    values = [-case.data["debt"].mean() * 2 / case.model(case.data).std() for case in pair]
    return Slide(("SHAP gap", "debt", "South"), *pair, values, -0.1 * np.sign(debt), 0.02)


SLIDES = {
    "impact_ratio": lambda: Slide(
        ("impact ratio", "South"), south_at(0.42), south_at(0.24), (0.7, 0.4), 0.8
    ),
    "conditional_impact": lambda: Slide(
        ("like with like", "South"), cases.hidden_gap(0.7), cases.hidden_gap(0.4), (0.7, 0.4), 0.8
    ),
    "true_positive_rate": lambda: Slide(
        ("error rates", "South", "true positive"),
        cases.errors(0.65, 0.2, 1000),
        cases.errors(0.45, 0.2, 1000),
        (-15, -35),
        -10,
    ),
    "false_positive_rate": lambda: Slide(
        ("error rates", "South", "false positive"),
        cases.errors(0.8, 0.09, 1000),
        cases.errors(0.8, 0.01, 1000),
        (-11, -19),
        -10,
    ),
    "score_gap": lambda: Slide(
        ("score gap", "South"), cases.scores(-0.4), cases.scores(-0.9), (-0.4, -0.9), -0.3
    ),
    "calibration": lambda: Slide(
        ("calibration", "South"), cases.calibration(0.1), cases.calibration(0.25), (10, 25), 5
    ),
    "protected_input": lambda: Slide(
        ("direct use", "region"), cases.direct_use(0.1), cases.direct_use(0.25), (10, 25), None
    ),
    "proxy": lambda: Slide(
        ("proxies", "commute", "South"),
        cases.proxy(1),
        cases.proxy(2),
        norm.cdf(np.array([1, 2]) / np.sqrt(2)),
        0.7,
        0.02,
    ),
    "shap_gap_down": lambda: pushed(1.2, 0.4),
    "shap_gap_up": lambda: pushed(-1.2, -0.4),
    "score_mismatch": lambda: Slide(
        ("model matches scores",), cases.mismatch(0.1), cases.mismatch(0.3), (10, 30), 1
    ),
    "suspicious_iv": lambda: Slide(
        ("leakage", "grade"),
        two_grades(0.7),
        two_grades(0.8),
        [2 * (2 * rate - 1) * np.log(rate / (1 - rate)) for rate in (0.7, 0.8)],
        0.5,
    ),
    "pdp_correlation": lambda: Slide(
        ("PDP realism", "income"),
        cases.correlated(0.8),
        cases.correlated(0.95),
        [
            100 * (unrealistic_share(GRID, r) - unrealistic_share(GRID, 1e-9)).mean()
            for r in (0.8, 0.95)
        ],
        10,
        3,
    ),
    "ice_crossing": lambda: Slide(
        ("opposing effects", "dose"), cases.opposing(0.25), cases.opposing(0.45), (25, 45), 20, 4
    ),
}


@pytest.fixture(scope="module")
def review(read):
    def review(case, period, *previous):
        sections = ["changes"] if previous else []
        return read(case, previous, about={"period": period}, report={"sections": sections})

    return review


@pytest.mark.parametrize("name", SLIDES)
def test_a_finding_grows_worse_and_then_better(review, name):
    slide = SLIDES[name]()
    mild, severe = (approx(value, abs=slide.tolerance) for value in slide.values)
    second = review(slide.severe, "Q2", review(slide.mild, "Q1"))
    third = review(slide.mild, "Q3", second)
    for page, word, then, now in (
        (second, "worse", mild, severe),
        (third, "better", severe, mild),
    ):
        row = page["changes"].table("Change").row(*slide.about)
        assert says(row["Change"], word)
        assert (row["Then"].value, row["Now"].value) == (then, now)
        # Other findings may move as well, either way, and the summaries count them all.
        count = len(page["changes"].table("Change").where(f"^{word}"))
        assert says(page["summary"].paragraph("^since the last review"), f"{count} {word}")
        assert says(page.card, "since", f"[1-9] {word}")
    chart = second["changes"].chart(*slide.about)
    series = chart.panel().series()
    assert says(chart.title, "worse")
    assert list(series) == ["Q1", "Q2"]
    for (mark, (low, high)), value in zip(series.values(), slide.values, strict=True):
        assert mark == approx(value, abs=slide.tolerance, rel=0.002)
        assert low < mark < high
    if slide.threshold is not None:
        assert chart.panel().threshold() == approx(slide.threshold, rel=0.02)


def test_a_gap_is_new_then_unchanged_then_resolved(review):
    page = review(south_at(0.57), "Q1")
    for period, rate, word, then, now, status in (
        ("Q2", 0.3, "new", 0.95, 0.5, "flagged"),
        ("Q3", 0.288, "unchanged", 0.5, 0.48, "flagged"),
        ("Q4", 0.57, "resolved", 0.48, 0.95, "within"),
    ):
        page = review(south_at(rate), period, page)
        row = page["changes"].table("Change").row("Impact ratio", "South")
        assert says(row["Change"], word)
        assert (row["Then"].value, row["Now"].value) == (then, now)
        assert row["Status now"].status == status
        told = ("no finding",) if word == "unchanged" else (word, "South", then, now)
        assert says(page["summary"].paragraph("^since the last review"), *told)


def test_a_gap_that_changes_sides_is_new_for_the_other_group(review):
    page = review(south_at(0.3).mirrored(), "Q2", review(south_at(0.3), "Q1"))
    table = page["changes"].table("Change")
    assert table.where("new", "North", 2, 0.5)
    assert table.where("resolved", "South", 0.5, 2)


def channels(online):
    """This share applies online. The mix of plans never changes."""
    case = south_at(0.6)
    place = np.arange(len(case.data))
    data = case.data.assign(
        channel=np.where(place % 10 < 10 * online, "online", "branch"),
        plan=np.where(place // 10 % 2, "fixed", "variable"),
    )
    config = case.config | {"data": {"decision": cases.APPROVED, "features": ["channel", "plan"]}}
    return replace(case, config=config, data=data)


@pytest.mark.parametrize("online", [0.9, 0.2])
def test_drift_names_the_feature_that_moved(review, online):
    page = review(channels(online), "Q2", review(channels(0.5), "Q1"))
    psi = approx(sum((s - 0.5) * np.log(s / 0.5) for s in (online, 1 - online)), abs=0.01)
    finding = page.key_finding("channel", "shifted")
    assert finding.status == "review"
    assert says(finding.body, psi, 0.25)
    assert not says(finding.body, "plan")
    assert says(page["changes"].paragraph("drift"), "channel", psi, "review", "plan", 0)
