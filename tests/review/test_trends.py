import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import norm

from auditor.review.trends import fit_trend
from tests.helpers import trend_rates
from tests.helpers.audits import audit_counts, counted
from tests.helpers.quarters import reviewed

B = "impact_ratio:group:b"


@pytest.mark.parametrize("scatter", [0.5, 1.8])
def test_the_slope_s_test_is_that_of_weighted_least_squares(scatter):
    rng = np.random.default_rng(0)
    times, errors = np.array([0, 1, 2, 4, 5, 6, 9.0]), rng.uniform(0.02, 0.05, 7)
    values = -0.01 * times + rng.normal(0, scatter * errors)
    fit = sm.WLS(values, sm.add_constant(times), errors**-2).fit()
    error = np.sqrt(fit.normalized_cov_params[1, 1] * max(1, fit.scale))
    line = fit_trend(times, values, errors)
    assert line.p == pytest.approx(2 * norm.sf(abs(fit.params[1]) / error))
    assert line.ends == pytest.approx(fit.fittedvalues[[0, -1]])


def test_an_unchanging_year_rarely_shows_slow_change():
    assert max(trend_rates.false_alarms(series=80, pool=30)) <= 0.05


def test_a_slide_is_told_by_month_nine():
    assert trend_rates.power(series=20, pool=3) >= 0.9


def reviews_of(ratios, people=1500):
    """Each compared with those before it, as a schedule does."""
    done = []
    for ratio in ratios:
        table = counted(A=(0.6 * people, people), B=(round(0.6 * ratio * people), people))
        done.append(reviewed(audit_counts(table, {"reference": "A"}), done))
    return done


def of_b(records):
    return next(record for record in records if record["id"] == B)


def test_a_slide_whose_steps_are_all_noise_is_called_worse():
    year = reviews_of(trend_rates.SLIDE[:9])
    told = [of_b(report["changes"]) for report in year[1:]]
    assert {(c["change"], c["basis"]) for c in told} == {("unchanged", "test"), ("worse", "trend")}
    assert of_b(year[-1]["review"]["trends"])["direction"] == "worsening"
    since = of_b(year[-1]["review"]["since_baseline"])
    assert (since["change"], since["previous_value"], since["value"]) == ("new", 1, 0.76)


def test_a_slight_difference_from_the_baseline_is_no_change_in_a_large_sample():
    last = reviews_of([0.7, 0.7, 0.68], people=1_000_000)[-1]
    assert of_b(last["changes"])["change"] == "worse"
    assert of_b(last["review"]["since_baseline"])["change"] == "unchanged"


def test_a_jump_is_news_once():
    year = reviews_of([1, 1, 0.6, 0.6, 0.6, 0.6, 0.6])
    told = [of_b(report["changes"])["change"] for report in year[2:]]
    assert told == ["new", *["unchanged"] * 4]
    assert of_b(year[-1]["review"]["since_baseline"])["change"] == "new"


@pytest.mark.parametrize(
    ("ratios", "people", "direction"),
    [
        ([0.6, 0.65, 0.7, 0.75, 0.8, 0.85], 1500, "improving"),
        ([1, 0.96, 0.4, 0.88, 0.84, 0.8], 1500, "worsening"),
        ([1, 0.995, 0.99, 0.985, 0.98], 1_000_000, None),
        ([1.3, 1.2, 1.1, 1.0], 1500, None),
    ],
    ids=["recovery", "one bad month hides nothing", "too small to matter", "towards parity"],
)
def test_a_trend_s_direction(ratios, people, direction):
    assert of_b(reviews_of(ratios, people)[-1]["review"]["trends"])["direction"] == direction
