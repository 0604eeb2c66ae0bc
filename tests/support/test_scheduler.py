"""Searches get work in proportion to their shares, and wait without being paid for it."""

import itertools
from collections import Counter

import pytest

from hashlife import MemoryLimitError, TimeLimitError
from hashlife.support.budget import Budget
from hashlife.support.scheduler import WAITING, Scheduler, in_turns

STEP = 100_000


def working(name, done, cost=STEP):
    while True:
        Budget().spend(cost)
        done[name] += cost
        yield None


def test_work_is_shared_as_asked_whatever_a_step_costs():
    done = Counter()
    shares = {working("a", done): 1, working("b", done, 7 * STEP): 3, working("c", done): lambda: 0}
    assert Scheduler(Budget(), shares).grant(4000 * STEP) is None
    assert (round(done["b"] / done["a"], 1), done["c"]) == (3, 0)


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


def test_it_ends_when_all_wait_and_gives_what_is_found():
    assert (
        Scheduler(Budget(), {itertools.repeat(WAITING): 1, iter([None]): 1}).first_found() is None
    )
    assert Scheduler(Budget(), {itertools.repeat(None): 1, iter([None, 7]): 1}).first_found() == 7


def test_memory_ends_one_search_and_time_ends_all():
    def failing(error):
        yield None
        raise error

    limits, finder = [], iter([None] * 9 + [7])
    shares = {failing(MemoryLimitError()): 1, finder: 1}
    assert (Scheduler(Budget(), shares, limits.append).first_found(), len(limits)) == (7, 1)
    with pytest.raises(TimeLimitError):
        Scheduler(Budget(), {failing(TimeLimitError()): 1, itertools.repeat(None): 1}).first_found()


def test_a_long_step_is_tried_until_it_fits():
    def step(budget):
        budget.spend(50 * STEP)
        return 7

    def search():
        yield (yield from in_turns(step, Budget()))

    *pauses, found = search()
    assert (set(pauses), found) == ({None}, 7)
