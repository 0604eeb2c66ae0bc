"""The workers of a Dask cluster."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

from ...errors import ArgumentError, HashlifeError
from ...support import system
from ...support.arguments import as_text
from ...support.wording import printable, quoted
from .workers import EngineLimits, Workers

_Result = TypeVar("_Result")

# Workers may join and leave, so they are counted again at this interval.
_RECOUNT_SECONDS = 1

# A cluster may have no workers for this long, which gives new ones time to start.
_MOST_SECONDS_WITHOUT_WORKERS = 30

# A scheduler that does not answer a question within this time is taken to be lost.
_MOST_SECONDS_FOR_REPLY = 30


class ClusterWorkers(Workers):
    """A connection to a Dask cluster.

    The scheduler gives a lost worker's tasks to other workers. A task is reported as killed only
    when several workers have died while running it.

    Args:
        address: the scheduler's address, such as `tcp://host:8786`.
        limits: what the engine of each task may use.
        timeout_seconds: how long the scheduler may take to accept or close the connection.
    """

    def __init__(self, address: str, limits: EngineLimits, *, timeout_seconds: float = 5) -> None:
        if not as_text(address, "the scheduler's address").strip():
            # Given no address, Dask would start a cluster of its own.
            raise ArgumentError("the scheduler's address is empty; write it like tcp://host:8786")
        self._name = f"the Dask scheduler at {quoted(address, 200)}"
        self._limits = limits
        self._timeout_seconds = timeout_seconds
        self._client = self._connect(address)
        # Dask would run equal tasks only once, unless it is told that they are not pure.
        self._executor: Executor = self._client.get_executor(pure=False)
        self._worker_threads = 0
        self._recount_due = 0.0
        self._last_had_workers = time.monotonic()

    def slots(self) -> int:
        if time.monotonic() >= self._recount_due:
            self._count_worker_threads()
        # Even with no workers, tasks are queued for the first that joins.
        return max(self._worker_threads, 1)

    def submit(self, task: Callable[[EngineLimits], _Result]) -> Future[_Result]:
        with self._reporting_lost_connection():
            return self._executor.submit(_run_on_worker, task, self._limits)

    def means_killed(self, error: BaseException | None) -> bool:
        return isinstance(error, _import_dask().KilledWorker)

    def recover(self) -> None:
        """Does nothing, as the cluster's other workers carry on."""

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=self._timeout_seconds)

    def _connect(self, address: str) -> Any:
        """Returns a Dask client of the scheduler at this address."""
        distributed = _import_dask()
        try:
            _check_scheduler_answers(address, self._timeout_seconds)
            return distributed.Client(address, timeout=self._timeout_seconds, set_as_default=False)
        except Exception as error:  # Something that is not Dask may answer in any way.
            reason = "no answer" if isinstance(error, TimeoutError) else printable(str(error))
            raise HashlifeError(
                f"cannot reach {self._name} ({reason}); start it with `dask scheduler`, and give "
                "the address that it prints, such as tcp://host:8786"
            ) from None

    def _count_worker_threads(self) -> None:
        now = time.monotonic()
        with self._reporting_lost_connection():
            threads_by_worker = self._client.sync(
                self._client.scheduler.ncores, callback_timeout=_MOST_SECONDS_FOR_REPLY
            )
        self._worker_threads = sum(threads_by_worker.values())
        self._recount_due = now + _RECOUNT_SECONDS
        if self._worker_threads > 0:
            self._last_had_workers = now
        elif now - self._last_had_workers > _MOST_SECONDS_WITHOUT_WORKERS:
            raise HashlifeError(
                f"{self._name} has had no workers for {_MOST_SECONDS_WITHOUT_WORKERS} seconds; "
                "start some with `dask worker ADDRESS`"
            )

    @contextlib.contextmanager
    def _reporting_lost_connection(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # Dask has no one class for a lost connection.
            raise HashlifeError(f"lost the connection to {self._name}; see its log") from None


def _import_dask() -> Any:
    """Returns Dask's `distributed` module, which is an optional dependency."""
    try:
        import distributed
    except ImportError:
        raise HashlifeError(
            "a scheduler needs Dask; in hashlife's folder, run pip install -e '.[cluster]'"
        ) from None
    return distributed


def _check_scheduler_answers(address: str, timeout_seconds: float) -> None:
    """Raises an exception unless Dask answers at this address in time.

    This cannot be left to Dask's client. That would wait for ever on a port where something else
    listens in silence, and cannot be closed once it has been given a malformed address.
    """
    import asyncio

    distributed = _import_dask()
    answer: Future[None] = Future()

    async def shake_hands() -> None:
        try:
            credentials = distributed.Security().get_connection_args("client")
            connection = await distributed.comm.connect(address, timeout_seconds, **credentials)
            connection.abort()
            answer.set_result(None)
        except Exception as error:
            answer.set_exception(error)

    # The handshake gets its own thread, as the caller's may be running an event loop already.
    threading.Thread(target=asyncio.run, args=[shake_hands()], daemon=True).start()
    answer.result(timeout_seconds)


def _run_on_worker(task: Callable[[EngineLimits], _Result], limits: EngineLimits) -> _Result:
    """Runs a task on a Dask worker, and chooses any limits that were left open.

    The worker runs one task on each of its threads, and by default those tasks divide half of its
    memory between them.
    """
    worker = _import_dask().get_worker()
    worker_memory = worker.memory_manager.memory_limit or system.usable_memory_bytes()
    default_memory = worker_memory // (2 * worker.state.nthreads)
    return task(EngineLimits(memory=limits.memory or default_memory, threads=limits.threads or 1))
