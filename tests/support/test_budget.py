"""The budget: its deadline, its allowances, and who hears of progress."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from hashlife import Engine, Pattern, TimeLimitError
from hashlife.pattern import advanced, tree_of
from hashlife.support.budget import AllowanceSpent, Budget, check_deadline
from oracles import soup


def test_a_part_counts_towards_the_whole_and_keeps_its_limits():
    whole = Budget(allowance=100)
    with pytest.raises(AllowanceSpent):
        whole.part(10).spend(11)
    whole.part(1000).spend(89)
    assert whole.work == 100
    with pytest.raises(AllowanceSpent):
        whole.part(1000).spend(1)


def test_the_deadline_comes_before_an_allowance():
    part = Budget(0).part(0)
    assert part.has_deadline
    assert not Budget().part(0).has_deadline
    with pytest.raises(TimeLimitError):
        part.spend(1)


def test_grace_outlasts_the_deadline_by_that_much_work():
    budget = Budget(grace=10, whole=Budget(0))
    budget.spend(9)
    with pytest.raises(TimeLimitError):
        budget.spend(1)


def test_only_a_binding_budget_stops_a_step_that_is_given_none():
    expired = Budget(0)
    check_deadline()
    with pytest.raises(TimeLimitError), expired.binding():
        check_deadline()
    check_deadline()


def test_work_on_trees_counts_itself_in_its_own_thread():
    field = Pattern.from_cells(soup(1, 300), engine=Engine())
    budget = Budget()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(field.advance, 64).result()
    assert budget.work == 0
    field.shift(1, 1)
    assert budget.work > tree_of(field).distinct_nodes() / 4


def chaos():
    """A pattern that explodes into chaos, so that to advance it far is work without end."""
    return Pattern.from_cells(soup(1), "B2/S", engine=Engine(threads=1))


def test_progress_may_cancel_a_leap():
    def cancel():
        if budget.work > 1000:
            raise InterruptedError

    budget = Budget(progress=cancel)
    with pytest.raises(InterruptedError):
        advanced(chaos(), 10**9, budget)


def test_one_thread_stops_at_the_same_work_every_time():
    def work_at_the_stop():
        budget = Budget(allowance=300_000)
        with pytest.raises(AllowanceSpent):
            advanced(chaos(), 10**9, budget)
        return budget.work

    work = work_at_the_stop()
    assert 300_000 < work < 600_000
    assert work_at_the_stop() == work
