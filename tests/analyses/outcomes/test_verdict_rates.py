import pytest

from tests.helpers import designs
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


def test_segments_with_weights_and_repeated_people_seldom_raise_a_false_alarm():
    assert max(designs.false_alarms("both", 12, people=1_500).values()) <= 1 / 12


def test_harm_in_one_segment_is_found_with_weights_and_repeated_people():
    assert designs.power("both", 3) == 1


@pytest.mark.parametrize("design", ["weights", "people", "both"])
def test_intervals_at_the_effective_size_cover_the_truth(design):
    assert 0.93 <= designs.coverage(design, 1_000, (100, 100), (0.42, 0.6)) <= 0.98
