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
from .workers import Share, Workers

_Result = TypeVar("_Result")

_CONNECT_SECONDS = 5
_WORKERLESS_SECONDS = 30
_RECOUNT_SECONDS = 1


class ClusterWorkers(Workers):
    """A Dask cluster. Its scheduler gives a lost worker's tasks to another."""

    def __init__(self, address: str, each: Share) -> None:
        if not as_text(address, "the scheduler's address").strip():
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
        self._slots, self._recount_due, self.killed = 0, 0.0, (distributed.KilledWorker,)
        self._last_had_workers = time.monotonic()

    def slots(self) -> int:
        if (now := time.monotonic()) >= self._recount_due:
            with self._connected():
                threads = self._client.sync(
                    self._client.scheduler.ncores, callback_timeout=_WORKERLESS_SECONDS
                )
            self._slots, self._recount_due = sum(threads.values()), now + _RECOUNT_SECONDS
            if self._slots:
                self._last_had_workers = now
            elif now - self._last_had_workers > _WORKERLESS_SECONDS:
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
    memory = worker.memory_manager.memory_limit or system.usable_memory_bytes()
    return task(Share(each.memory or memory // (2 * worker.state.nthreads), each.threads or 1))
