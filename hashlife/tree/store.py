"""The store: the one holder of a kernel, through which every call on that kernel goes."""

from __future__ import annotations

import contextlib
import os
import threading
import weakref
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar, TypeVarTuple

from .. import _core
from .._core import Failure, Flaw, Kernel, Method, Node
from ..errors import ArgumentError, HashlifeError, MemoryLimitError
from ..support import system
from ..support.budget import CALL_WORK, AllowanceSpent, check_deadline, meter
from ..support.wording import either, quoted, size_text

# However the package was installed, its data lies beside the kernel.
KERNEL_FOLDER = os.path.dirname(_core.__file__)

MORE_MEMORY = "allow more with --memory (in Python, Engine(memory=...))"

# The ways to make a leap, by the names that users give them.
METHODS = {
    "auto": Method.AUTO,
    "hashlife": Method.PLAIN,
    "streams": Method.LAYERS,
    "tiles": Method.TILES,
    "cubes": Method.CUBES,
}

_PATH_VARIABLE = "HASHLIFE_VECTOR_PATH"

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


class TextFault(Exception):
    """Where the kernel stopped reading some text, and why. A format's reader words the message."""

    def __init__(self, flaw: Flaw, offset: int) -> None:
        self.flaw = flaw
        self.offset = offset


class Solved(NamedTuple):
    """What the leaps of a store have computed."""

    squares: int
    batches: int
    """The recursion solves its squares some at a time, in this many batches."""
    cubes: int


class Bookmark(NamedTuple):
    """A generation that some start is known to reach. A tree here would make a reference cycle."""

    start: Hashable
    """Whatever tells the start from all others."""
    age: int
    root: Node
    is_odd: bool


class Store:
    """Macrocells and their results. Threads take turns with it, and it survives a fork."""

    def __init__(self, limit_bytes: int, threads: int, method: Method = Method.AUTO) -> None:
        self.vector_path = _chosen_path()
        self.limit_bytes = limit_bytes
        self.method = method
        self.shape_memos: dict[str, _core.ShapeMemo] = {}
        """By rule, what the ash analysis has learnt about small shapes."""
        self.bookmark: Bookmark | None = None
        """How far the latest run on cubes has come. running/bookmarks.py says why."""
        self._kernel = Kernel(limit_bytes, threads, self.vector_path, _error_for, check_deadline)
        self._lock = threading.RLock()
        self._work_counted = 0  # How much of the kernel's work has been added to a thread's meter.
        with _registry_lock:
            _stores.add(self)

    def call(
        self, method: Callable[[Kernel, *_Arguments], _Result], *arguments: *_Arguments
    ) -> _Result:
        """Runs a method of `Kernel`, or a function that calls several, and counts its work.

        The work goes on `meter`, which is the calling thread's running total. `CALL_WORK` is added
        for the cost of the call itself.

        A `Node` stays valid from one call to the next, even if there is a collection in between.
        """
        with self._lock:
            try:
                return method(self._kernel, *arguments)
            finally:
                work_ever_done = self._kernel.work()
                meter.work += work_ever_done - self._work_counted + CALL_WORK
                self._work_counted = work_ever_done

    def statistics(self) -> tuple[int, int, int, int]:
        """The numbers of nodes, of bytes in use, of results computed, and of collections."""
        return self.call(Kernel.statistics)

    def solved(self) -> Solved:
        return Solved(*self.call(Kernel.solved))

    def collect(self) -> None:
        self.bookmark = None
        self.call(Kernel.collect)

    def check(self) -> None:
        """Raises if an invariant of the kernel is broken."""
        self.call(Kernel.check)


def _chosen_path() -> str:
    """The vector instructions to use: the processor's best, unless others are named."""
    usable = _core.vector_paths()
    path = os.environ.get(_PATH_VARIABLE, "").lower() or usable[0]
    if path not in usable:
        raise ArgumentError(
            f"{_PATH_VARIABLE} is {quoted(path)}, which this processor cannot run; unset it, or "
            f"set it to {either(usable)}"
        )
    return path


def _error_for(cause: Failure | Flaw, number: int) -> Exception:
    """Makes the exception that the kernel is to raise.

    A `Flaw` is damage in a text that the kernel was reading, and `number` is then its offset. A
    `Failure` is any other cause. For `OUT_OF_MEMORY`, `number` is the memory limit.
    """
    match cause:
        case Flaw():
            return TextFault(cause, number)
        case Failure.OUT_OF_MEMORY:
            return MemoryLimitError(
                f"out of memory: the live patterns and the work in hand need more than the "
                f"{size_text(number)} available; {MORE_MEMORY}"
            )
        case Failure.MEMORY_REFUSED:
            return MemoryLimitError(
                "out of memory: the system gives less than --memory allows; free some, or raise "
                "the process's limit"
            )
        case Failure.WORK_SPENT:
            return AllowanceSpent()
        case Failure.IN_USE:
            return HashlifeError(
                "the engine was called from inside one of its own operations (a signal handler, "
                "or a file being written); use its patterns after that operation returns"
            )


# The rest makes stores safe to fork. A child has only the thread that forked, so no other may be
# in the middle of an operation at that moment. Every store's lock is therefore taken first.

_registry_lock = threading.RLock()
_stores: weakref.WeakSet[Store] = weakref.WeakSet()
_held_for_fork: list[threading.RLock] = []


def _hold_all() -> None:
    """Before a fork, takes every lock, and ends the helper threads that a child would lack."""
    _hold(_registry_lock)
    for store in list(_stores):
        _hold(store._lock)  # noqa: SLF001
        store.call(Kernel.dismiss_helpers)


def _hold(lock: threading.RLock) -> None:
    # Python forks even if a hook raises. So Ctrl-C must not end this wait, or the fork would happen
    # without the lock.
    while True:
        with contextlib.suppress(KeyboardInterrupt):
            lock.acquire()
            _held_for_fork.append(lock)
            return


def _release_all() -> None:
    """After a fork, releases the locks in reverse order, in both the parent and the child."""
    while _held_for_fork:
        lock = _held_for_fork.pop()
        lock.release()
        # This was the last of our locks. Any that the list now has are for another thread's fork.
        if lock is _registry_lock:
            break


system.around_fork(_hold_all, _release_all)
