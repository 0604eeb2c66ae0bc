"""Places to run tasks, each behind a concurrent.futures executor: local processes, or Dask."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import select
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from typing import Any, NamedTuple, Protocol, TypeVar

from .. import machine
from ..errors import ArgumentError, HashlifeError
from ..wording import printable, quoted

_Result = TypeVar("_Result")

_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}
_CONNECT_SECONDS = 5
_WORKERLESS_SECONDS = 30
_CENSUS_SECONDS = 1


class Share(NamedTuple):
    """What one task's engine may use. None leaves it to the place where the task runs."""

    memory: int | None
    threads: int | None


class Workers(Protocol):
    def slots(self) -> int:
        """How many tasks can run at once. Raises HashlifeError if none ever will."""

    def submit(self, task: Callable[[Share], _Result]) -> Future[_Result]: ...

    def close(self) -> None:
        """Abandons the tasks in hand."""


class LocalWorkers:
    """Processes of this machine. If one is killed, all tasks in hand fail with BrokenExecutor."""

    def __init__(self, jobs: int, each: Share) -> None:
        self._jobs, self._each = jobs, each
        self._executor: Executor | None = None

    def slots(self) -> int:
        return self._jobs

    def submit(self, task: Callable[[Share], _Result]) -> Future[_Result]:
        # A new process inherits the mask, and so is not interrupted before it is ready to be.
        with _signals_held():
            if self._executor is None:
                self._stop_pipe = os.pipe()
                # Unlike spawning, forking does not run the caller's script again.
                context = multiprocessing.get_context("fork")
                self._executor = ProcessPoolExecutor(self._jobs, context, _serve, self._stop_pipe)
            try:
                return self._executor.submit(task, self._each)
            except BrokenExecutor as error:
                lost: Future[_Result] = Future()
                lost.set_exception(error)
                return lost
            except OSError as error:
                raise HashlifeError(
                    f"cannot start {self._jobs} processes: {error.strerror}; lower --jobs"
                ) from None

    def close(self) -> None:
        """A later `submit` starts new processes."""
        with _signals_held():
            executor, self._executor = self._executor, None
            if executor:
                os.write(self._stop_pipe[1], b".")
                executor.shutdown()
                for end in self._stop_pipe:
                    os.close(end)


@contextlib.contextmanager
def _signals_held() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(stop_reader: int, stop_writer: int) -> None:
    """Leaves Ctrl-C to the parent, and ends this process when the parent says so or dies."""

    def wait_for_stop() -> None:
        poll = select.poll()
        poll.register(stop_reader, select.POLLIN)
        poll.poll()
        os._exit(0)

    os.close(stop_writer)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    threading.Thread(target=wait_for_stop, daemon=True).start()


class ClusterWorkers:
    """A Dask cluster. Its scheduler gives a lost worker's tasks to another."""

    def __init__(self, address: str, each: Share) -> None:
        if not address.strip():
            # Dask would start a cluster of its own.
            raise ArgumentError("the scheduler's address is empty; write it like tcp://host:8786")
        self._name, self._each = f"the Dask scheduler at {quoted(address, 200)}", each
        distributed = _distributed()
        try:
            _greet(distributed, address)
            self._client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except Exception as error:  # Something that is not Dask may answer in any way.
            reason = "no answer" if isinstance(error, TimeoutError) else printable(str(error))
            raise HashlifeError(
                f"cannot reach {self._name} ({reason}); start it with `dask scheduler`, and give "
                "the address that it prints, such as tcp://host:8786"
            ) from None
        self._executor: Executor = self._client.get_executor(pure=False)
        self._slots, self._census_due = 0, 0.0
        self._last_staffed = time.monotonic()

    def slots(self) -> int:
        if (now := time.monotonic()) >= self._census_due:
            with self._connected():
                threads = self._client.sync(
                    self._client.scheduler.ncores, callback_timeout=_WORKERLESS_SECONDS
                )
            self._slots, self._census_due = sum(threads.values()), now + _CENSUS_SECONDS
            if self._slots:
                self._last_staffed = now
            elif now - self._last_staffed > _WORKERLESS_SECONDS:
                raise HashlifeError(
                    f"{self._name} has had no workers for {_WORKERLESS_SECONDS} seconds; start "
                    "some with `dask worker ADDRESS`"
                )
        return max(self._slots, 1)

    def submit(self, task: Callable[[Share], _Result]) -> Future[_Result]:
        with self._connected():
            return self._executor.submit(_on_worker, task, self._each)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=_CONNECT_SECONDS)

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # Dask has no one class for a lost connection.
            raise HashlifeError(f"lost the connection to {self._name}; see its log") from None


def _distributed() -> Any:
    try:
        import distributed
    except ImportError:
        raise HashlifeError(
            "a scheduler needs Dask; in hashlife's folder, run pip install -e '.[cluster]'"
        ) from None
    return distributed


def _greet(distributed: Any, address: str) -> None:
    """Raises unless Dask answers. A client would wait for ever on a port where something else
    listens in silence, and cannot be closed once it has been given a malformed address."""
    import asyncio

    answer: Future[None] = Future()

    async def shake_hands() -> None:
        try:
            credentials = distributed.Security().get_connection_args("client")
            (await distributed.comm.connect(address, _CONNECT_SECONDS, **credentials)).abort()
            answer.set_result(None)
        except Exception as error:
            answer.set_exception(error)

    # In a thread of its own, as the caller's may be running an event loop already.
    threading.Thread(target=asyncio.run, args=[shake_hands()], daemon=True).start()
    answer.result(_CONNECT_SECONDS)


def _on_worker(task: Callable[[Share], _Result], each: Share) -> _Result:
    """A Dask worker runs a task on each of its threads, so they divide half of its memory."""
    worker = _distributed().get_worker()
    memory = worker.memory_manager.memory_limit or machine.usable_memory_bytes()
    return task(Share(each.memory or memory // (2 * worker.state.nthreads), each.threads or 1))
