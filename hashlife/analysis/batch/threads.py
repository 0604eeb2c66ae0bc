"""Threads of this process as workers."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from ...errors import HashlifeError
from ...support.budget import Budget
from .workers import EngineLimits, Workers

_Result = TypeVar("_Result")


class ThreadWorkers(Workers):
    """A pool of threads. It suits tasks that spend their time in the kernel, without the GIL."""

    def __init__(self, threads: int, memory: int | None = None) -> None:
        self._limits = EngineLimits(memory, threads=1)
        self._threads = threads
        self._executor = ThreadPoolExecutor(threads)
        # A thread cannot be killed, but the kernel heeds a deadline. So the tasks get a distant
        # one, and `close` stops them by bringing it forward.
        self._budget = Budget(time_limit=sys.float_info.max)

    def slots(self) -> int:
        """Returns how many tasks can run at once."""
        return self._threads

    def submit(self, task: Callable[[EngineLimits], _Result]) -> Future[_Result]:
        """Queues a task. It is told to use one thread, and the memory that the pool was given."""

        def run() -> _Result:
            with self._budget.binding():
                return task(self._limits)

        try:
            return self._executor.submit(run)
        except RuntimeError:
            raise HashlifeError(f"cannot start {self._threads} threads; lower --threads") from None

    def means_killed(self, error: BaseException | None) -> bool:
        """Returns whether the error means that a worker was killed, which no thread ever is."""
        return False

    def recover(self) -> None:
        """Does nothing, as no thread is ever killed."""

    def close(self) -> None:
        self._budget.time_limit = 0
        self._executor.shutdown(cancel_futures=True)
