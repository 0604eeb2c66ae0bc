"""The feeder, with workers whose tasks end when and how a test says."""

from concurrent.futures import Future

import pytest

from hashlife import HashlifeError
from hashlife.analysis.batch.feeder import Feeder


class KilledError(Exception):
    pass


class ScriptedWorkers:
    """One slot that runs nothing. A task is only a name, and the test ends its latest future."""

    def __init__(self):
        self.futures = {}
        self.events = []

    def slots(self):
        return 1

    def submit(self, task):
        self.events.append(task)
        self.futures[task] = Future()
        return self.futures[task]

    def means_killed(self, error):
        return isinstance(error, KilledError)

    def recover(self):
        self.events.append("recover")

    def finish(self, task):
        self.futures[task].set_result(None)

    def kill(self, task):
        self.futures[task].set_exception(KilledError())


@pytest.fixture
def workers():
    return ScriptedWorkers()


def full_feeder(workers, *, retries=0, in_order=False):
    """Returns a feeder that holds the tasks `a`, `b` and `c`, and has no room for more."""
    feeder = Feeder(workers, tasks_per_slot=3, retries=retries, in_order=in_order)
    for name in "abc":
        assert feeder.has_room()
        feeder.submit(name, name)
    assert not feeder.has_room()
    workers.events.clear()
    return feeder


def collected(feeder):
    return [attempt.label for attempt in feeder.collect()]


def test_tasks_are_collected_as_they_end(workers):
    feeder = full_feeder(workers)
    workers.finish("c")
    assert collected(feeder) == ["c"]
    assert feeder.has_room()
    workers.finish("b")
    workers.finish("a")
    assert collected(feeder) == ["a", "b"]
    assert feeder.is_empty()


def test_tasks_may_be_collected_in_order(workers):
    feeder = full_feeder(workers, in_order=True)
    workers.finish("b")
    assert collected(feeder) == []
    workers.finish("a")
    assert collected(feeder) == ["a"]
    assert collected(feeder) == ["b"]


@pytest.mark.parametrize("in_order", [False, True])
def test_killed_tasks_are_retried_one_at_a_time(workers, in_order):
    feeder = full_feeder(workers, retries=1, in_order=in_order)
    workers.kill("a")
    workers.finish("b")
    workers.kill("c")
    while "a" not in workers.events:
        assert collected(feeder) == []
    assert workers.events == ["recover", "a"]

    workers.finish("a")
    assert collected(feeder) == ["a"]
    assert not feeder.has_room()
    assert collected(feeder) == ["b"]
    assert collected(feeder) == []
    assert workers.events == ["recover", "a", "c"]

    workers.finish("c")
    assert collected(feeder) == ["c"]
    assert feeder.has_room()


@pytest.mark.parametrize("retries", [0, 1, 3])
def test_a_task_that_is_always_killed_fails_in_the_end(workers, retries):
    feeder = full_feeder(workers, retries=retries)
    ended = []
    while not ended:
        if not workers.futures["a"].done():
            workers.kill("a")
        ended = feeder.collect()
    [attempt] = ended
    assert isinstance(attempt.error(), KilledError)
    assert workers.events.count("a") == retries


def test_a_cancelled_task_is_an_error(workers):
    feeder = full_feeder(workers, retries=1)
    workers.futures["a"].cancel()
    workers.futures["a"].set_running_or_notify_cancel()
    [attempt] = feeder.collect()
    with pytest.raises(HashlifeError, match="cancelled the work"):
        attempt.error()
