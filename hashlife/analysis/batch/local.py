"""Processes of this machine."""

import multiprocessing.connection
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import TypeVar

import loky

from ...errors import HashlifeError
from ...support import system
from .workers import Share, Workers

_Result = TypeVar("_Result")


class LocalWorkers(Workers):
    """If one process is killed, all tasks in hand fail with BrokenExecutor."""

    def __init__(self, jobs: int, each: Share) -> None:
        self._jobs, self._each, self.killed = jobs, each, (BrokenExecutor,)
        self._executor: loky.ProcessPoolExecutor | None = None

    def slots(self) -> int:
        return self._jobs

    def submit(self, task: Callable[[Share], _Result]) -> Future[_Result]:
        # A pool that is interrupted as it starts cannot be shut down. Only the main thread is ever
        # interrupted, so another starts it.
        with ThreadPoolExecutor(1) as helper:
            return helper.submit(self._submit, task).result()

    def _submit(self, task: Callable[[Share], _Result]) -> Future[_Result]:
        future: Future[_Result] = Future()
        try:
            future = (
                self._executor.submit(task, self._each) if self._executor else self._start(task)
            )
        except BrokenExecutor as error:
            future.set_exception(error)
        except OSError as error:
            raise HashlifeError(
                f"cannot start {self._jobs} processes: {error.strerror}; lower --jobs"
            ) from None
        return future

    def _start(self, task: Callable[[Share], _Result]) -> Future[_Result]:
        """The first task starts all the processes."""
        self._earlier_threads = set(threading.enumerate())
        self._lifeline = multiprocessing.Pipe(duplex=False)
        # A process that met Ctrl-C before it reached `_serve` would print a traceback.
        with system.starting_deaf_processes():
            self._executor = loky.ProcessPoolExecutor(
                self._jobs, initializer=_serve, initargs=self._lifeline[:1]
            )
            future: Future[_Result] = self._executor.submit(task, self._each)
        return future

    def close(self) -> None:
        """A later `submit` starts new processes."""
        executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(kill_workers=True)
            for end in self._lifeline:
                end.close()
            # The last of the pool's semaphores go with its queue's daemon thread. If Python exited
            # as that was freeing them, loky would warn of a leak.
            for thread in set(threading.enumerate()) - self._earlier_threads:
                if thread.name == "QueueFeederThread":
                    thread.join(timeout=1)


def _serve(lifeline: Connection) -> None:
    """Leaves Ctrl-C to the parent, and ends this process if the parent dies, as loky would not."""

    def end_with_parent() -> None:
        multiprocessing.connection.wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
