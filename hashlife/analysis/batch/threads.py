"""Threads of this process, for tasks that spend their time in the kernel."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from ...errors import HashlifeError
from ...support.budget import Budget
from .workers import Share, Workers

_Result = TypeVar("_Result")


class ThreadWorkers(Workers):
    def __init__(self, threads: int) -> None:
        self._threads, self._executor = threads, ThreadPoolExecutor(threads)
        # The kernel heeds a deadline, so bringing that forward is how the tasks are stopped.
        self._budget = Budget(sys.float_info.max)

    def slots(self) -> int:
        return self._threads

    def submit(self, task: Callable[[Share], _Result]) -> Future[_Result]:
        def run() -> _Result:
            with self._budget.binding():
                return task(Share(None, 1))

        try:
            return self._executor.submit(run)
        except RuntimeError:
            raise HashlifeError(f"cannot start {self._threads} threads; lower --threads") from None

    def close(self) -> None:
        self._budget.time_limit = 0
        self._executor.shutdown(cancel_futures=True)
