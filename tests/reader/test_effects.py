"""Partial dependence, ALE and ICE.

For income × savings with correlation ρ, the PDP is flat, since savings average zero, while the
local effect at x is E[savings | x] = ρx, so that ALE is ρx²/2 plus a constant.
"""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import norm, truncnorm

from . import cases
from .page import hue, lightness
from .wording import HIGHER, LOWER, numbers, says

GRID = norm.ppf(np.linspace(0.05, 0.95, 13))


def unrealistic_share(x, rho):
    """Of rows for which x lies outside the central 99% of income, given their savings."""
    reach = norm.ppf(0.995) * np.sqrt(1 - rho**2)
    return norm.cdf((x - reach) / abs(rho)) + norm.sf((x + reach) / abs(rho))


def realistic_average(x, rho):
    """Of x × savings, over the rows for which x is realistic."""
    reach = norm.ppf(0.995) * np.sqrt(1 - rho**2)
    return x * truncnorm.mean(*sorted([(x - reach) / rho, (x + reach) / rho]))


def pdp_of(panel):
    return panel.curve("black")


def ice_of(panel):
    return panel.curves("grey")


@pytest.fixture(scope="module", params=[0.95, -0.95])
def warned(request, read):
    page = read(cases.correlated(request.param))
    return page, page["pdp"].chart("believe", "income"), request.param


def test_the_warning_names_the_partner_and_the_unrealistic_share(warned):
    page, _, rho = warned
    finding = page.key_finding("unrealistic")
    feature, partner = ("income", "savings")[:: 1 if says(finding.headline, "income") else -1]
    share = 100 * unrealistic_share(GRID, rho).mean()
    assert says(finding.headline, feature)
    assert says(finding.body, partner, approx(share, abs=3), approx(share - 1, abs=3), "ALE")
    assert says(page["evidence"].table("Plot to believe")["income"]["Plot to believe"], "ALE")


def test_the_pdp_is_flat_and_ale_is_a_parabola(warned):
    page, chart, rho = warned
    pdp, ale = pdp_of(chart.panel()), chart.panel().curve(page["pdp"].line_hue("ALE"))
    parabola = rho * ale.x**2 / 2
    assert pdp.x == approx(GRID, abs=0.06)
    assert pdp.y == approx(0, abs=0.1)
    assert ale.y - ale.y.mean() == approx(parabola - parabola.mean(), abs=0.08)
    assert says(chart.title, "ALE", "not", "PDP")


def test_the_realistic_average_follows_the_rows_that_could_exist(warned):
    page, chart, rho = warned
    curve = chart.panel().curve(page["pdp"].line_hue("realistic"))
    expected = [realistic_average(x, rho) for x in curve.x]
    assert curve.y == approx(expected, abs=0.2)
    bias = page["pdp"].paragraph("goes with savings", "PDP lies")
    assert says(bias, approx(max(np.abs(expected)), abs=0.25), "below" if rho > 0 else "above")


def test_the_slider_tells_the_two_averages_apart(warned):
    page, _, rho = warned
    lines = page["pdp"].slider("income")
    for line, x in ((lines[0], GRID[0]), (lines[-1], GRID[-1])):
        realistic = realistic_average(x, rho)
        at, pdp, mean, bias = numbers(line)[:4]
        assert says(line, "PDP", pdp.number, "realistic", mean.number, "bias")
        assert [at, pdp, mean, bias] == [approx(v, abs=0.25) for v in (x, 0, realistic, -realistic)]


def test_the_small_bars_and_crosses_show_where_rows_are_unrealistic(warned):
    _, chart, rho = warned
    places, shares = chart.panel().share_bars().T
    expected = unrealistic_share(places, rho)
    assert shares == approx(expected, abs=0.05)
    crossed = np.array([mark.x[0] for mark in chart.panel().marks("×")])
    assert all(unrealistic_share(crossed, rho) > 0.45)
    assert len(crossed) >= sum(expected > 0.55) > 0


def test_the_scatter_shows_the_correlation(warned):
    page, _, rho = warned
    panel = page["pdp"].chart("dots are", "savings", "income").panel()
    real = np.array([dot.points[0] for dot in panel.marks() if hue(dot.colour) == "blue"])
    assert np.corrcoef(real.T)[0, 1] == approx(rho, abs=0.04)


@pytest.fixture(scope="module")
def independent(read):
    return read(cases.correlated(0))


def test_independent_features_get_no_warning(independent):
    assert not independent.raised("PDP realism")
    assert not says(independent["summary"].text, "unrealistic")


def test_the_heat_map_is_lighter_where_the_output_is_higher(independent):
    chart = independent["pdp"].chart("lighter", HIGHER)
    tiles = chart.panel().tiles()
    outputs, shades = [x * y for x, y, _ in tiles], [lightness(colour) for *_, colour in tiles]
    assert len(tiles) > 50
    assert np.corrcoef(outputs, shades)[0, 1] > 0.9


@pytest.mark.parametrize("falling", [0.3, 0.7])
def test_opposing_effects_say_how_many_go_each_way(read, falling):
    page = read(cases.opposing(falling))
    up, down = approx(100 * (1 - falling), abs=4), approx(100 * falling, abs=4)
    chart = page["pdp"].chart("dose", "starts at zero")
    assert says(chart.caption, "rises", up, "falls", down)
    assert page.key_finding(HIGHER, LOWER).status == "review"
    [row] = page.raised("opposing effects", "dose")
    assert row["Value"].value == approx(30, abs=4)
    mean = pdp_of(chart.panel())
    assert mean.y == approx((1 - 2 * falling) * (mean.x - mean.x[0]), abs=0.2)
    slopes = [curve.y[-1] / np.ptp(curve.x) for curve in ice_of(chart.panel())]
    assert np.abs(slopes) == approx(1, abs=0.05)
    assert np.mean(np.less(slopes, 0)) == approx(falling, abs=0.2)


@pytest.fixture(scope="module")
def additive(read):
    """South's income is 1.5 lower, and its debt is 1 higher."""
    return read(cases.linear(income=-1.5, debt=1), report={"sections": ["pdp"]})


def test_a_linear_models_curves_have_its_weights_as_slopes(additive):
    for feature, weight in cases.WEIGHTS.items():
        chart = additive["pdp"].chart(feature, "moves the average")
        panel = chart.panel()
        pdp = pdp_of(panel)
        for curve in (pdp, panel.curve(additive["pdp"].line_hue("ALE")), *ice_of(panel)):
            assert np.polyfit(curve.x, curve.y, 1)[0] == approx(weight, rel=0.05)
        assert says(chart.title, approx(abs(weight) * np.ptp(pdp.x), rel=0.02))
    assert not additive.raised("opposing effects")


def test_at_the_same_income_the_groups_differ_by_their_debt(additive):
    chart = additive["pdp"].chart("same income")
    assert says(chart.title, approx(1, abs=0.2))
    for group, debt in (("North", 0), ("South", 1)):
        curve = chart.panel().curve(chart.legend[group])
        assert curve.y == approx(10 + 2 * curve.x - debt, abs=0.2)


def test_a_labels_levels_are_drawn_at_their_effects(read):
    bonus = {"gold": 3, "silver": 1, "bronze": -2}
    data = pd.DataFrame({"merit": cases.bell(0, 900), "grade": list(bonus) * 300})

    def model(rows):
        return rows["merit"] + rows["grade"].map(bonus).astype(float)

    data["sales"] = model(data)
    outcome = {"column": "sales", "better": "higher"}
    page = read(cases.scored(data, model, ["merit", "grade"], protected={}, outcome=outcome))
    chart = page["pdp"].chart("grade", "moves the average")
    assert says(chart.title, 5)
    for level, effect in bonus.items():
        assert chart.panel().row(level).mark() == approx(effect, abs=0.1)
    # Shuffling a term of a perfect model adds twice its variance to the squared error.
    table, head = page["evidence"].table("Feature"), "Squared error added if shuffled"
    assert table["merit"][head].value == approx(2, rel=0.1)
    assert table["grade"][head].value == approx(2 * np.var(list(bonus.values())), rel=0.1)
