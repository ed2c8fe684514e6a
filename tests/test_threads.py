import threading

import pytest

from auditor.threads import on_threads, one_ahead


def test_results_keep_their_order_when_a_later_one_ends_first():
    second_is_done = threading.Event()

    def work(item):
        if item == 0:
            assert second_is_done.wait(30)
        second_is_done.set()
        return item * 2

    assert list(on_threads(work, range(7))) == [0, 2, 4, 6, 8, 10, 12]


@pytest.mark.parametrize("mapped", [one_ahead, lambda items: on_threads(int, items)])
def test_only_a_few_items_are_taken_ahead(mapped):
    items = iter(range(100))
    results = mapped(items)
    assert next(results) == 0
    results.close()
    assert next(items) <= 3


def test_the_first_failure_in_order_is_the_one_raised():
    with pytest.raises(ValueError, match="first"):
        list(on_threads(int, ["1", "first", "second"]))
