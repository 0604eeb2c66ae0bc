"""Workers that are processes on this machine, in a pool from the library loky.

`Workers` says what each of the public methods must do.
"""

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
from .workers import EngineLimits, Workers

_Result = TypeVar("_Result")


class LocalWorkers(Workers):
    """A pool of processes, which is started by the first task.

    If one process is killed, the whole pool is broken. All its unfinished tasks fail, and so do
    any that are submitted before `recover`.
    """

    def __init__(self, processes: int, limits: EngineLimits) -> None:
        self._processes = processes
        self._limits = limits
        self._pool: loky.ProcessPoolExecutor | None = None

    def slots(self) -> int:
        return self._processes

    def submit(self, task: Callable[[EngineLimits], _Result]) -> Future[_Result]:
        # This task may start the pool, and a pool that Ctrl-C interrupts as it starts cannot be
        # shut down. Ctrl-C interrupts only the main thread, so the task is submitted by another.
        with ThreadPoolExecutor(1) as other_thread:
            return other_thread.submit(self._submit_to_pool, task).result()

    def means_killed(self, error: BaseException | None) -> bool:
        return isinstance(error, BrokenExecutor)

    def recover(self) -> None:
        """Discards the broken pool. The next task starts a new one."""
        self.close()

    def close(self) -> None:
        pool = self._pool
        if pool is None:
            return
        self._pool = None
        pool.shutdown(kill_workers=True)
        # These are the two ends of the pipe that `_start_pool` made.
        self._childrens_end.close()
        self._parents_end.close()
        # The last of the pool's semaphores are freed by its queue's daemon thread. If Python exited
        # before that had finished, loky would warn of a leak.
        for thread in set(threading.enumerate()) - self._threads_before_pool:
            if thread.name == "QueueFeederThread":
                thread.join(timeout=1)

    def _submit_to_pool(self, task: Callable[[EngineLimits], _Result]) -> Future[_Result]:
        """Submits a task. If the pool is broken, the future that is returned has already failed."""
        future: Future[_Result]
        try:
            if self._pool is None:
                future = self._start_pool(task)
            else:
                future = self._pool.submit(task, self._limits)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        except OSError as error:
            raise HashlifeError(
                f"cannot start {self._processes} processes: {error.strerror}; lower --jobs"
            ) from None
        return future

    def _start_pool(self, first_task: Callable[[EngineLimits], _Result]) -> Future[_Result]:
        """Makes a pool and submits its first task, at which loky starts all the processes."""
        self._threads_before_pool = set(threading.enumerate())
        # Nothing is sent through this pipe. It closes when this process dies, however that happens,
        # and the children take that as their sign to end.
        self._childrens_end, self._parents_end = multiprocessing.Pipe(duplex=False)
        # A process that met Ctrl-C before it reached `_prepare_child` would print a traceback.
        with system.hiding_ctrl_c_from_children():
            self._pool = loky.ProcessPoolExecutor(
                self._processes, initializer=_prepare_child, initargs=(self._childrens_end,)
            )
            future: Future[_Result] = self._pool.submit(first_task, self._limits)
        return future


def _prepare_child(pipe_from_parent: Connection) -> None:
    """Makes a worker leave Ctrl-C to its parent, and end when its parent does.

    loky alone would leave the workers of a killed parent running.
    """

    def end_with_parent() -> None:
        multiprocessing.connection.wait([pipe_from_parent])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
