"""Gathering small patterns into batches, which the kernel settles without returning to Python.

A batch answers only where it can give the verdict that `identify` would (`fate/quick.py`). Any
other source is *left over*, and is identified by itself in the ordinary way.
"""

import contextlib
import dataclasses
import weakref
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...engine import Engine
from ...errors import HashlifeError
from ...formats import soups
from ...pattern import Pattern
from ...rule import Rule
from ...support.budget import Budget, meter
from ...tree.endings import Ending, endings_of_patterns
from ...tree.store import Store
from ..fate.quick import cells_if_small, identity_of_ending, last_age_of, limits_for
from .outcome import Outcome
from .question import Question
from .sizes import BatchSize
from .sources import Source
from .workers import EngineLimits

# A batch is closed early once its cells take this much memory, or its sources have taken this long
# to come. So slow sources get their outcomes soon.
_MOST_BYTES = 4 << 20
_MOST_GATHERING_SECONDS = 0.1

_MOST_IN_BATCH = 1024

# A small pattern keeps its whole engine in memory, so a batch is also closed once it has this many.
_MOST_ENGINES = 8

# This is the memory limit of a batch, unless the limit for each pattern is less.
_BATCH_BYTES = 1 << 30

# An engine is collected when its nodes have doubled, and have also grown by this many.
_LEAST_GARBAGE_NODES = 1 << 16


class _Member(NamedTuple):
    """One small pattern of a batch. This stays in the caller's process."""

    source: str | Pattern
    pattern: Pattern


class _Group(NamedTuple):
    """The patterns of a batch that have one rule and one last age."""

    rule: Rule
    last_age: int
    places: list[int]
    """The index of each among the batch's members."""
    cells: list[bytes]


class Settled(NamedTuple):
    """What a batch's task found, and how long that took."""

    endings: dict[int, Ending]
    """By the index of the member. Those for which time or memory ran out are missing."""
    seconds: float


@dataclasses.dataclass(frozen=True)
class _Task:
    """What a worker is to run for a batch."""

    groups: dict[tuple[int, int], _Group]
    """By the `id` of the rule, and the last age. Equal rules from files may differ in symmetry."""
    time_limit: float | None
    """The seconds that each pattern may take."""

    def __call__(self, limits: EngineLimits) -> Settled:
        stopwatch = Budget()
        store = Store(min(limits.memory or _BATCH_BYTES, _BATCH_BYTES), threads=1)
        endings: dict[int, Ending] = {}
        for rule, last_age, places, cells in self.groups.values():
            seconds = None if self.time_limit is None else self.time_limit * len(cells)
            # A pool of threads stops its tasks by the deadline that binds them, so that must hold.
            budget = Budget(seconds, whole=meter.bound_by)
            # If this fails, the patterns are left over, and each reports its own failure.
            with contextlib.suppress(HashlifeError):
                found = endings_of_patterns(store, rule, cells, limits_for(last_age), budget)
                endings.update(zip(places, found, strict=True))
        return Settled(endings, stopwatch.elapsed)


class Batch:
    """Some small patterns, and the task that a worker is to run for them."""

    def __init__(self, question: Question, sizes: BatchSize) -> None:
        self.members: list[_Member] = []
        self.task = _Task({}, question.time_limit)
        self._to = question.to
        self._sizes = sizes
        self._bytes = 0
        self._engines: set[Engine] = set()
        self._stopwatch = Budget()

    @property
    def is_full(self) -> bool:
        return (
            len(self.members) >= self._sizes.size
            or self._bytes >= _MOST_BYTES
            or len(self._engines) >= _MOST_ENGINES
            or self._stopwatch.elapsed >= _MOST_GATHERING_SECONDS
        )

    def add(self, source: str | Pattern, pattern: Pattern) -> bool:
        """Adds a source with its pattern, and returns True, unless the kernel cannot take it."""
        rule = pattern.rule
        last_age = last_age_of(pattern, self._to)
        cells = cells_if_small(pattern)
        if last_age < 0 or cells is None:
            return False
        key = id(rule), last_age
        if key not in self.task.groups:
            self.task.groups[key] = _Group(rule, last_age, [], [])
        group = self.task.groups[key]
        group.places.append(len(self.members))
        group.cells.append(cells)
        self.members.append(_Member(source, pattern))
        self._bytes += len(cells)
        self._engines.add(pattern.engine)
        return True

    def results(self, settled: Settled | None) -> Iterator[Outcome | str | Pattern]:
        """Yields each member's outcome, or its source if it is left over.

        `settled` is None if the task failed, which leaves them all over.
        """
        endings = {}
        if settled is not None:
            endings = settled.endings
            self._sizes.note(len(self.members), settled.seconds)
        for place, (source, pattern) in enumerate(self.members):
            ending = endings.get(place)
            identity = identity_of_ending(ending, pattern, self._to) if ending else None
            yield Outcome(source, identity, None) if identity else source


class Batcher:
    """Puts the small patterns among some sources into batches, and keeps them all in order.

    Only a `Pattern` or the name of a soup is looked at. Anything else may be large, and so is not
    read until it has the memory to itself.

    Args:
        rule: the rule to put every pattern in, if there is one.
        limits: what the engine in which soups are made may use.
    """

    def __init__(
        self, question: Question, rule: str | None, limits: EngineLimits, *, is_on_cluster: bool
    ) -> None:
        self._question = question
        self._rule = rule
        self._engine_for_soups = Engine(limits.memory, threads=1)
        self._sizes = BatchSize(_MOST_IN_BATCH, is_on_cluster=is_on_cluster)
        # For each engine that has made small patterns, this has its nodes when last collected.
        self._nodes_kept: weakref.WeakKeyDictionary[Engine, int] = weakref.WeakKeyDictionary()
        self.failure: Exception | None = None
        """What the sources' iterator raised. That ends `batched`, so that no outcome is lost."""

    def batched(self, sources: Iterable[Source]) -> Iterator[Batch | Source]:
        """Yields batches, and any sources that are in none."""
        batch = Batch(self._question, self._sizes)
        for number, source in enumerate(self._until_failure(sources)):
            # The first source goes by itself, as it is often the only one.
            is_added = number > 0 and self._try_adding(source, batch)
            if is_added and not batch.is_full:
                continue
            if batch.members:
                self._free_garbage(batch.members[-1].pattern.engine)
                yield batch
            if not is_added:
                yield source
            batch = Batch(self._question, self._sizes)
        if batch.members:
            yield batch

    def _until_failure(self, sources: Iterable[Source]) -> Iterator[Source]:
        remaining = iter(sources)
        while True:
            try:
                source = next(remaining)
            except StopIteration:
                return
            except Exception as error:
                self.failure = error
                return
            yield source

    def _try_adding(self, source: Source, batch: Batch) -> bool:
        if not self._question.asks_only_fate:
            return False
        try:
            if isinstance(source, Pattern):
                pattern = source if self._rule is None else source.replace(rule=self._rule)
            elif isinstance(source, str) and soups.is_source(source):
                pattern = self._engine_for_soups.load(source, rule=self._rule)
            else:
                return False
            return batch.add(source, pattern.without_marks())
        except HashlifeError:
            return False  # The fault is reported when the source is read by itself.

    def _free_garbage(self, engine: Engine) -> None:
        """Collects an engine now and then, or an endless search would fill it to its limit."""
        nodes = engine.statistics.nodes
        kept = self._nodes_kept.setdefault(engine, nodes)
        if nodes > 2 * kept + _LEAST_GARBAGE_NODES:
            engine.collect()
            self._nodes_kept[engine] = engine.statistics.nodes
