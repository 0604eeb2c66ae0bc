"""The owner of a store of macrocells, with its memory limit and threads."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from .errors import ArgumentError
from .support import system
from .support.arguments import wrong_type
from .support.quantities import as_integer, as_size_bytes
from .support.wording import either, quoted, size_text
from .tree.store import METHODS, Store

if TYPE_CHECKING:
    from .formats.reading import Source
    from .pattern import Pattern

_LEAST_MEMORY_BYTES = 64 << 10

# Any greater limit means the same as this one, which the kernel can count in 64 bits.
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
        threads: how many threads share a leap. By default there is one for each usable core. You
            may ask for more, but no more threads than cores are ever started.
        method: how patterns are advanced. Every method gives the same cells, so this is only for
            tests and benchmarks. `"auto"` chooses as it goes, `"hashlife"` is the plain recursion
            with no shortcut, `"streams"` always advances ships that go opposite ways in separate
            layers, `"tiles"` steps flat tiles wherever it can, and `"cubes"` likewise uses the
            recursion on cubes.
    """

    def __init__(
        self, memory: int | str | None = None, threads: int | None = None, *, method: str = "auto"
    ) -> None:
        if not isinstance(method, str) or method not in METHODS:
            raise ArgumentError(
                f"{quoted(str(method))} is not a method; use {either(list(METHODS))}"
            )
        cores = system.usable_cores()
        self._method = method
        self._threads = cores if threads is None else as_integer(threads, "threads", least=1)
        self._memory = _memory_limit(memory)
        self._store = Store(
            limit_bytes=min(self._memory, _MOST_MEMORY_BYTES),
            threads=min(self._threads, cores),
            method=METHODS[method],
        )

    @property
    def memory(self) -> int:
        """The memory limit, in bytes."""
        return self._memory

    @property
    def threads(self) -> int:
        """The number of threads asked for."""
        return self._threads

    @property
    def method(self) -> str:
        """How patterns are advanced: `auto`, `hashlife`, `streams` or `tiles`."""
        return self._method

    @property
    def vector_path(self) -> str:
        """The instruction set in use: `avx512`, `avx2` or `portable`."""
        return self._store.vector_path

    @property
    def statistics(self) -> Statistics:
        """How full the engine is, and how much it has done."""
        return Statistics(*self._store.statistics())

    def collect(self) -> None:
        """Free all that no live pattern needs. This also happens by itself at the limit."""
        self._store.collect()

    def load(
        self,
        source: Source,
        *,
        rule: str | None = None,
        max_size: int | str | None = None,
        time_limit: float | str | None = None,
        beside: Pattern | None = None,
        member: str | None = None,
    ) -> Pattern:
        """Like `hashlife.load`, into this engine."""
        from .formats import load

        return load(
            source,
            rule=rule,
            engine=self,
            max_size=max_size,
            time_limit=time_limit,
            beside=beside,
            member=member,
        )

    def loads(self, text: str | bytes, *, rule: str | None = None) -> Pattern:
        """Like `hashlife.loads`, into this engine."""
        from .formats import loads

        return loads(text, rule=rule, engine=self)

    def __repr__(self) -> str:
        return f"<Engine: {size_text(self._memory)}, threads={self._threads}, {self.vector_path}>"


def _memory_limit(memory: int | str | None) -> int:
    """The limit in bytes that a caller's `memory=` stands for."""
    if memory is None:
        limit = system.usable_memory_bytes() // 2
    else:
        limit = as_size_bytes(memory, "memory")
    if limit < _LEAST_MEMORY_BYTES:
        raise ArgumentError(
            f"{size_text(limit)} of memory is too little; give --memory at least 64K, with its "
            "unit, as in 500M"
        )
    return limit


def store_of(engine: Engine) -> Store:
    """An engine's store, for the layers above. It is not a property, as users would see that."""
    return engine._store  # noqa: SLF001


# This holds the default engine, once that is made. It is a dictionary so that `setdefault` can give
# the same engine to two threads that each make one at the same moment.
_default: dict[str, Engine] = {}


def or_default(engine: Engine | None) -> Engine:
    """The engine that a caller's `engine=` stands for."""
    if isinstance(engine, Engine):
        return engine
    if engine is not None:
        raise wrong_type(engine, "the engine", "an Engine")
    if "engine" in _default:
        return _default["engine"]
    return _default.setdefault("engine", Engine())
