"""Keeping workers supplied with tasks, and retrying the tasks whose process was killed.

A *task* is a function, which a worker calls with the limits for its engine. The workers have one
*slot* for each task that they can run at once.
"""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Generic, NamedTuple, TypeVar

from ...errors import HashlifeError
from ...support.wording import printable
from .workers import EngineLimits, Workers

_Label = TypeVar("_Label")
_Result = TypeVar("_Result")

# No wait is longer than this. The caller may have a deadline, and on Windows, Ctrl-C is heard only
# between waits.
_POLL_SECONDS = 0.2


class Attempt(NamedTuple, Generic[_Label, _Result]):
    """One attempt at a task."""

    label: _Label
    """What the caller knows the task by. It is never sent to a worker."""
    task: Callable[[EngineLimits], _Result]
    future: Future[_Result]
    earlier_attempts: int = 0

    def error(self) -> BaseException | None:
        """Returns what the task raised, or None if it succeeded. Raises if it was cancelled."""
        if self.future.cancelled():
            raise HashlifeError("the scheduler cancelled the work, or has stopped; see its log")
        return self.future.exception()

    def result_if_any(self) -> _Result | None:
        """Returns the task's result, or None if it failed. Raises if it was cancelled."""
        return self.future.result() if self.error() is None else None


class Feeder(Generic[_Label, _Result]):
    """A short queue of tasks for some workers.

    The caller submits tasks while there is room, collects those that have ended, and repeats. So it
    makes each task only shortly before the task runs, and regains control several times a second.

    When one process of a pool is killed, all the pool's tasks fail, and nothing shows which was to
    blame. The feeder therefore takes no new task until it has gone through those that it holds,
    oldest first, and retried the killed ones one at a time.

    Args:
        workers: where the tasks run.
        tasks_per_slot: how many tasks to hold for each slot. A task is *held* until collected.
        retries: how many more attempts a killed task gets before it is collected as a failure.
        in_order: collect the tasks in the order that they were submitted, and not as they end.
    """

    def __init__(
        self, workers: Workers, *, tasks_per_slot: int, retries: int, in_order: bool
    ) -> None:
        self._workers = workers
        self._tasks_per_slot = tasks_per_slot
        self._retries = retries
        self._in_order = in_order
        self._held: list[Attempt[_Label, _Result]] = []  # The oldest comes first.
        self._is_retrying = False

    def is_empty(self) -> bool:
        """Returns whether every task that was submitted has been collected."""
        return not self._held

    def has_room(self) -> bool:
        """Returns whether another task should be submitted now."""
        if self._is_retrying:
            return False
        return len(self._held) < self._tasks_per_slot * self._workers.slots()

    def submit(self, label: _Label, task: Callable[[EngineLimits], _Result]) -> None:
        self._held.append(Attempt(label, task, self._workers.submit(task)))

    def collect(self) -> list[Attempt[_Label, _Result]]:
        """Waits briefly, and returns the final attempt at each task that has ended, or else [].

        The feeder must not be empty. If it collects in order, it returns at most one attempt.
        """
        if self._is_retrying:
            return self._collect_or_retry_oldest()
        ended = self._wait_for(self._held[:1] if self._in_order else self._held)
        if self._retries > 0 and any(map(self._was_killed, ended)):
            self._workers.recover()
            self._is_retrying = True
            return []
        collected = {attempt.future for attempt in ended}
        self._held = [attempt for attempt in self._held if attempt.future not in collected]
        return ended

    def _collect_or_retry_oldest(self) -> list[Attempt[_Label, _Result]]:
        """Does the work of `collect` after a kill, when only the oldest task is attended to."""
        oldest = self._held[0]
        if not self._wait_for([oldest]):
            return []
        if self._was_killed(oldest):
            # After each kill the workers must be recovered, or they can take no more tasks. For a
            # first attempt `collect` has done that already, but for a retry it must be done here.
            if oldest.earlier_attempts > 0:
                self._workers.recover()
            if oldest.earlier_attempts < self._retries:
                self._held[0] = oldest._replace(
                    future=self._workers.submit(oldest.task),
                    earlier_attempts=oldest.earlier_attempts + 1,
                )
                return []
        del self._held[0]
        if self.is_empty():
            self._is_retrying = False
        return [oldest]

    def _wait_for(self, attempts: list[Attempt[_Label, _Result]]) -> list[Attempt[_Label, _Result]]:
        """Waits briefly for any of these attempts to end, and returns those that have."""
        # `slots` is called only because it raises an error if no worker is left. Without that
        # check, the caller could wait for ever.
        self._workers.slots()
        wait([attempt.future for attempt in attempts], _POLL_SECONDS, FIRST_COMPLETED)
        return [attempt for attempt in attempts if attempt.future.done()]

    def _was_killed(self, attempt: Attempt[_Label, _Result]) -> bool:
        if attempt.future.cancelled():
            return False
        return self._workers.means_killed(attempt.future.exception())


def worker_failure_message(error: BaseException) -> str:
    """Returns what to tell the user of an error that no task was expected to raise."""
    return (
        f"a worker failed with {printable(repr(error))}; check that the scheduler and every worker "
        "have this version of hashlife"
    )
