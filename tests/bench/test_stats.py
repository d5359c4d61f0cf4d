import pytest
from hypothesis import given
from hypothesis import strategies as st

from suture.bench.stats import Rate
from suture.confidence import wilson


def test_known_intervals_are_reproduced():
    assert str(Rate(9, 12)) == "75% (9/12; 46.8-91.1)"
    assert str(Rate(0, 12)) == "0% (0/12; 0.0-24.3)"


def test_no_trials_say_nothing():
    assert wilson(0, 0) == (0, 1)
    assert str(Rate(0, 0)) == "n=0"


def test_more_successes_than_trials_is_an_error():
    with pytest.raises(ValueError, match="impossible"):
        wilson(3, 2)


@given(st.integers(0, 500), st.integers(1, 500))
def test_the_interval_holds_the_rate_and_mirrors_that_of_the_failures(wins, losses):
    n = wins + losses
    low, high = wilson(wins, n)
    assert 0 <= low <= wins / n <= high <= 1
    assert wilson(losses, n) == pytest.approx((1 - high, 1 - low))


@given(st.lists(st.booleans(), min_size=1), st.integers(1, 5))
def test_running_one_task_more_often_changes_neither_rate_nor_interval(outcomes, more):
    once = list(enumerate(outcomes))
    first, again = Rate.of(once), Rate.of(once + once[:1] * more)
    assert (again.value, *again.interval) == pytest.approx((first.value, *first.interval))
