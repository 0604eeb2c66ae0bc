"""The owner of a store of macrocells, with its memory limit and threads."""

from __future__ import annotations

import contextlib
import os
import threading
import weakref
from typing import TYPE_CHECKING, NamedTuple

from . import _core, machine
from .errors import ArgumentError
from .quantities import as_bytes, whole
from .wording import quoted, size_text

if TYPE_CHECKING:
    from .formats.reading import Source
    from .pattern import Pattern

_PATH_VARIABLE = "HASHLIFE_VECTOR_PATH"
_LEAST_MEMORY_BYTES = 64 << 10
_MOST_MEMORY_BYTES = 1 << 60


class Statistics(NamedTuple):
    """An engine's state at one moment."""

    nodes: int
    """Macrocells in the store, garbage included."""
    memory_bytes: int
    """What the store occupies."""
    results: int
    """Results computed so far: a measure of work done."""
    collections: int
    """Garbage collections so far."""


class Engine:
    """Holds patterns and all that has been learnt about their futures.

    Patterns use a default engine unless they are loaded into another. An engine may be used
    from several threads, which take turns, and after a fork.

    Args:
        memory: the most that the store may occupy, in bytes or as `"500M"`. By default, half
            of what the machine or container allows.
        threads: how many threads share a leap. By default, and at most, the usable cores.
    """

    def __init__(self, memory: int | str | None = None, threads: int | None = None) -> None:
        cores = machine.usable_cores()
        self._threads = cores if threads is None else whole(threads, "threads", least=1)
        self._memory = (
            machine.usable_memory_bytes() // 2 if memory is None else as_bytes(memory, "memory")
        )
        if self._memory < _LEAST_MEMORY_BYTES:
            raise ArgumentError(
                f"{size_text(self._memory)} of memory is too little; give --memory at least 64K, "
                "with its unit, as in 500M"
            )
        self._vector_path = _chosen_path()
        self._kernel = _core.Kernel(
            min(self._memory, _MOST_MEMORY_BYTES), min(self._threads, cores), self._vector_path
        )
        # Held around every call on the kernel.
        self._lock = threading.RLock()
        with _registry_lock:
            _engines.add(self)

    @property
    def memory(self) -> int:
        """The memory limit, in bytes."""
        return self._memory

    @property
    def threads(self) -> int:
        """The number of threads asked for."""
        return self._threads

    @property
    def vector_path(self) -> str:
        """The instruction set in use: `avx2` or `portable`."""
        return self._vector_path

    @property
    def statistics(self) -> Statistics:
        with self._lock:
            return Statistics(*self._kernel.statistics())

    def collect(self) -> None:
        """Free all that no live pattern needs. This also happens by itself at the limit."""
        with self._lock:
            self._kernel.collect()

    def load(
        self, source: Source, *, rule: str | None = None, max_size: int | str | None = None
    ) -> Pattern:
        """Like `hashlife.load`, into this engine."""
        from .formats import load

        return load(source, rule=rule, engine=self, max_size=max_size)

    def loads(self, text: str | bytes, *, rule: str | None = None) -> Pattern:
        """Like `hashlife.loads`, into this engine."""
        from .formats import loads

        return loads(text, rule=rule, engine=self)

    def __repr__(self) -> str:
        return f"<Engine: {size_text(self._memory)}, threads={self._threads}, {self._vector_path}>"


def _chosen_path() -> str:
    usable = _core.vector_paths()
    path = os.environ.get(_PATH_VARIABLE, "").lower() or usable[0]
    if path not in usable:
        raise ArgumentError(
            f"{_PATH_VARIABLE} is {quoted(path)}, which this processor cannot run; unset it, or "
            f"set it to {' or '.join(usable)}"
        )
    return path


_registry_lock = threading.RLock()
_engines: weakref.WeakSet[Engine] = weakref.WeakSet()
_default: Engine | None = None
_held_for_fork: list[threading.RLock] = []


def or_default(engine: Engine | None) -> Engine:
    global _default
    if existing := engine or _default:
        return existing
    with _registry_lock:
        _default = _default or Engine()
        return _default


# A child has only the thread that forked, so no other may be in mid-operation at that moment.
def _hold_all() -> None:
    _hold(_registry_lock)
    for engine in list(_engines):
        _hold(engine._lock)


def _hold(lock: threading.RLock) -> None:
    # The fork goes ahead whatever is raised here, and its child must not inherit a busy engine.
    while True:
        with contextlib.suppress(KeyboardInterrupt):
            lock.acquire()
            _held_for_fork.append(lock)
            return


def _release_all() -> None:
    while _held_for_fork:
        lock = _held_for_fork.pop()
        lock.release()
        if lock is _registry_lock:  # Another thread's fork may now begin its own list.
            break


os.register_at_fork(before=_hold_all, after_in_parent=_release_all, after_in_child=_release_all)
