"""Having workers identify patterns, in local processes or on a cluster.

Each *item* is a `Batch` of small patterns, or a single source. A function `assign` reads a single
source, and gives an `Assignment` for each of its patterns, which has the task that a worker is to
run. A pattern that could not be read gets its `Outcome` instead.
"""

import collections
import contextlib
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeAlias

from ...pattern import Pattern
from .feeder import Attempt, Feeder, worker_failure_message
from .outcome import Answer, Outcome, outcome_of
from .question import Assignment
from .small import Batch
from .sources import Source
from .workers import EngineLimits, Workers

_Items: TypeAlias = Iterator[Batch | Source]
_Assign: TypeAlias = Callable[[Source], Iterator[Assignment | Outcome]]

# The workers have a *slot* for each task that they can run at once. One task runs in a slot while
# the next is on its way. More would only hold more patterns in memory.
_TASKS_PER_SLOT = 2


def in_processes(
    items: _Items, assign: _Assign, processes: int, limits: EngineLimits
) -> Generator[Outcome, None, None]:
    """Runs the items in new processes, and yields their outcomes as they come."""
    from .local import LocalWorkers

    with contextlib.closing(LocalWorkers(processes, limits)) as workers:
        # If one process is killed, all the tasks in progress fail. Each is then retried alone, so a
        # single retry shows whether its pattern was to blame.
        yield from _outcomes(items, assign, workers, retries=1)


def on_cluster(
    items: _Items, assign: _Assign, scheduler: str, limits: EngineLimits
) -> Generator[Outcome, None, None]:
    """Runs the items on a Dask cluster, and yields their outcomes as they come."""
    from .cluster import ClusterWorkers

    with contextlib.closing(ClusterWorkers(scheduler, limits)) as workers:
        # Dask does its own retrying, and reports a task as killed only if every try lost a worker.
        yield from _outcomes(items, assign, workers, retries=0)


class _Supply:
    """The work that is still to be handed out. What the batches have left over comes first."""

    def __init__(self, items: _Items, assign: _Assign) -> None:
        self.left_over: collections.deque[Source] = collections.deque()
        self._items = items
        self._assign = assign
        self._assigned: Iterator[Assignment | Outcome] = iter(())  # The rest of the last source.

    def take(self) -> Batch | Assignment | Outcome | None:
        """Returns the next piece of work, or None if there is none for now."""
        while (assigned := next(self._assigned, None)) is None:
            try:
                item = self.left_over.popleft() if self.left_over else next(self._items)
            except StopIteration:
                return None
            if isinstance(item, Batch):
                return item
            self._assigned = self._assign(item)
        return assigned


def _outcomes(
    items: _Items, assign: _Assign, workers: Workers, *, retries: int
) -> Iterator[Outcome]:
    supply = _Supply(items, assign)
    # A task's label is its batch, or the source of its one pattern. Its result goes by that.
    feeder: Feeder[Batch | str | Pattern, Any] = Feeder(
        workers, tasks_per_slot=_TASKS_PER_SLOT, retries=retries, in_order=False
    )
    while True:
        while feeder.has_room():
            work = supply.take()
            if work is None:
                break
            if isinstance(work, Outcome):
                yield work
            elif isinstance(work, Batch):
                feeder.submit(work, work.task)
            else:
                feeder.submit(work.source, work.task)
        if feeder.is_empty():
            return
        for attempt in feeder.collect():
            if not isinstance(attempt.label, Batch):
                yield outcome_of(attempt.label, _answer_of(attempt, workers))
                continue
            for result in attempt.label.results(attempt.result_if_any()):
                if isinstance(result, Outcome):
                    yield result
                else:
                    supply.left_over.append(result)


def _answer_of(attempt: Attempt[Any, Answer], workers: Workers) -> Answer:
    """Returns the identity that an ended attempt found, or else the reason why there is none."""
    error = attempt.error()
    if error is None:
        return attempt.future.result()
    if workers.means_killed(error):
        return "every process that tried it was killed; if memory ran out, lower --memory"
    return worker_failure_message(error)
