"""Number formats."""

import math

import pytest

from auditor.wording import Beside, catalogue, numbers


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (numbers.decimal(0.7996, 0.8), "0.7996"),
        (numbers.decimal(0.8, 0.8), "0.80"),
        (numbers.points(-0.1004, 0.1), "−10.04"),
        (numbers.percent(0.0), "0.0%"),
        (numbers.percent(0.0001), "<0.1%"),
        (numbers.percent(0.9999, 0), ">99%"),
        (numbers.percent(None), "–"),
        (numbers.decimal(-0.001), "0.00"),
        (numbers.number(1234.5), "1,234"),
        (catalogue().span([0.5, None]), "0.50 or more"),
        (numbers.decimal(Beside(0.7996, 0.8)), "0.7996"),
        (numbers.points(math.nan), "–"),
        (numbers.whole(math.nan), "–"),
        (catalogue().span((0.5, math.nan)), "0.50 or more"),
        (catalogue().span((math.nan, math.nan)), ""),
    ],
)
def test_rounding_never_changes_what_a_number_says(shown, expected):
    assert shown == expected
