"""Searches get work in proportion to their shares, and wait without being paid for it."""

import itertools
from collections import Counter

import pytest

from hashlife import MemoryLimitError, TimeLimitError
from hashlife.support.budget import Budget
from hashlife.support.scheduler import WAITING, Scheduler, SideSearch, in_turns

STEP = 100_000


def working(name, done, cost=STEP):
    """A search that never finds anything, and adds up its work under its name."""
    while True:
        Budget().spend(cost)
        done[name] += cost
        yield None


def test_work_is_shared_as_asked_whatever_a_step_costs():
    done = Counter()
    shares = {working("a", done): 1, working("b", done, 7 * STEP): 3, working("c", done): lambda: 0}
    assert Scheduler(Budget(), shares).grant(4000 * STEP) is None
    assert done["b"] / done["a"] == pytest.approx(3, abs=0.05)
    assert done["c"] == 0


def test_what_a_grant_overruns_is_taken_from_later_ones():
    done = Counter()
    scheduler = Scheduler(Budget(), {working("a", done, 10 * STEP): 1})
    for _ in range(100):
        scheduler.grant(STEP)
    assert done["a"] == 100 * STEP


def test_a_search_that_has_waited_does_not_take_over():
    done = Counter()

    def late():
        while done["a"] < 100 * STEP:
            yield WAITING
        yield from working("b", done)

    Scheduler(Budget(), {working("a", done): 1, late(): 1}).grant(120 * STEP)
    assert 9 * STEP <= done["b"] <= 11 * STEP


def test_it_ends_when_every_search_has_ended_or_waits():
    shares = {itertools.repeat(WAITING): 1, iter([None]): 1}
    assert Scheduler(Budget(), shares).first_found() is None


def test_it_gives_the_first_thing_found():
    shares = {itertools.repeat(None): 1, iter([None, 7]): 1}
    assert Scheduler(Budget(), shares).first_found() == 7


def failing(error):
    yield None
    raise error


def test_running_out_of_memory_ends_only_one_search():
    limits = []
    shares = {failing(MemoryLimitError()): 1, iter([None] * 9 + [7]): 1}
    assert Scheduler(Budget(), shares, on_limit=limits.append).first_found() == 7
    assert len(limits) == 1


def test_running_out_of_time_ends_every_search():
    shares = {failing(TimeLimitError()): 1, itertools.repeat(None): 1}
    with pytest.raises(TimeLimitError):
        Scheduler(Budget(), shares).first_found()


def test_a_side_search_begins_again_after_an_exception_and_keeps_its_answer():
    searches = [failing(TimeLimitError()), iter([None, 7])]
    side_search = SideSearch()
    with pytest.raises(TimeLimitError):
        side_search.grant(STEP, Budget(), begin=lambda: searches.pop(0))
    for _ in range(2):
        side_search.grant(STEP, Budget(), begin=lambda: searches.pop(0))
        assert side_search.found == 7


def test_a_long_step_is_tried_until_it_fits():
    def step(budget):
        budget.spend(50 * STEP)
        return 7

    def search():
        result = yield from in_turns(step, Budget())
        yield result

    *pauses, found = search()
    assert set(pauses) == {None}
    assert found == 7
