"""`identify_many`."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Generator, Iterable

from ..analysis.fate import identify
from ..engine import Engine
from ..errors import ArgumentError, HashlifeError
from ..pattern import Pattern
from ..rule import Rule
from ..support.quantities import as_bytes, as_seconds, bounded, whole
from .outcome import Outcome, failure
from .sources import expanded
from .tasks import Task, answer, distribute
from .workers import Share, Workers

_MOST_JOBS = 1024


def identify_many(
    sources: Iterable[str | os.PathLike[str]],
    *,
    period: int | None = None,
    time_limit: float | str | None = None,
    to: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    rule: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    max_size: int | str | None = None,
) -> Generator[Outcome, None, None]:
    """Identify patterns, yielding each outcome as it comes. A bad pattern does not stop the rest.

    Closing the generator abandons the work in hand.

    Args:
        sources: files, folders to search, catalogue names, apgcodes, or `-`.
        period, time_limit, to: as for `identify`, for each pattern.
        jobs: how many local processes to use. They share out `threads` and `memory`.
        scheduler: the address of a Dask scheduler, to use its workers instead. `threads` and
            `memory` are then for each pattern.
        rule, max_size: as for `hashlife.load`.
        threads, memory: as for `hashlife.Engine`.
    """
    if isinstance(sources, str | os.PathLike):
        sources = [sources]
    if whole(jobs, "jobs", least=1) > _MOST_JOBS:
        raise ArgumentError(f"jobs must be at most {_MOST_JOBS}; one for each core is enough")
    if jobs > 1 and scheduler is not None:
        raise ArgumentError("give either jobs or a scheduler, not both")
    # What is wrong for every pattern is said once.
    question = functools.partial(
        identify,
        period=None if period is None else bounded(period, "the period", least=1),
        time_limit=None if time_limit is None else as_seconds(time_limit, "time_limit"),
        to=None if to is None else bounded(to, "the generation", least=0),
    )
    rule = None if rule is None else Rule(rule)
    max_size = None if max_size is None else as_bytes(max_size, "max_size")
    total = Engine(memory, threads)
    each = Engine(total.memory // jobs, max(total.threads // jobs, 1))

    def load(source: str) -> Pattern | Outcome:
        # An engine apiece gives back its memory, and no verdict depends on what came before.
        try:
            return Engine(each.memory, each.threads).load(source, rule=rule, max_size=max_size)
        except HashlifeError as error:
            return Outcome(source, None, str(error))

    def in_turn(source: str) -> Outcome:
        loaded = load(source)
        return loaded if isinstance(loaded, Outcome) else answer(source, lambda: question(loaded))

    def packed(source: str) -> Task | Outcome:
        loaded = load(source)
        if isinstance(loaded, Outcome):
            return loaded
        try:
            return Task(source, loaded.dumps("mc", max_size=1 << 60), question)
        except HashlifeError as error:
            return failure(source, error)

    def in_parallel() -> Generator[Outcome, None, None]:
        workers: Workers
        if scheduler is None:
            from .local import LocalWorkers

            workers = LocalWorkers(jobs, Share(each.memory, each.threads))
        else:
            from .cluster import ClusterWorkers

            workers = ClusterWorkers(scheduler, Share(each.memory if memory else None, threads))
        with contextlib.closing(workers):
            items = (item if isinstance(item, Outcome) else packed(item) for item in found)
            yield from distribute(items, workers)

    found = expanded(sources)
    if jobs > 1 or scheduler is not None:
        return in_parallel()
    return (item if isinstance(item, Outcome) else in_turn(item) for item in found)
