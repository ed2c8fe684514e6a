import pytest

from tests.helpers.simulations import COVERAGE_CASES, coverage, false_alarms, power


@pytest.mark.parametrize("true_rate", [0.1, 0.5])
def test_equal_groups_are_seldom_flagged(true_rate):
    assert false_alarms(150, true_rate) <= 0.05


@pytest.mark.parametrize(("people", "small_groups"), [(500, 0), (5000, 5)])
def test_a_real_gap_is_flagged(people, small_groups):
    assert power(200, people, small_groups) >= 0.95


@pytest.mark.parametrize(("people", "rates"), COVERAGE_CASES)
def test_intervals_cover_the_truth(people, rates):
    assert 0.93 <= coverage(4000, people, rates) <= 0.98
