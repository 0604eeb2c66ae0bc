"""Having workers identify patterns, in local processes or on a cluster.

Each *item* stands for one pattern. Usually it is an `Assignment`, which has the pattern's source
and the task that a worker is to run. If the pattern could not be read, it is already an `Outcome`.
"""

import contextlib
from collections.abc import Generator, Iterator

from ...pattern import Pattern
from .feeder import Attempt, Feeder, worker_failure_message
from .outcome import Answer, Outcome, outcome_of
from .question import Assignment
from .workers import EngineLimits, Workers

# The workers have a *slot* for each task that they can run at once. One task runs in a slot while
# the next is on its way. More would only hold more patterns in memory.
_TASKS_PER_SLOT = 2


def in_processes(
    items: Iterator[Assignment | Outcome], processes: int, limits: EngineLimits
) -> Generator[Outcome, None, None]:
    """Runs the assignments in new processes, and yields their outcomes as they come."""
    from .local import LocalWorkers

    with contextlib.closing(LocalWorkers(processes, limits)) as workers:
        # If one process is killed, all the tasks in progress fail. Each is then retried alone, so a
        # single retry shows whether its pattern was to blame.
        yield from _outcomes(items, workers, retries=1)


def on_cluster(
    items: Iterator[Assignment | Outcome], scheduler: str, limits: EngineLimits
) -> Generator[Outcome, None, None]:
    """Runs the assignments on a Dask cluster, and yields their outcomes as they come."""
    from .cluster import ClusterWorkers

    with contextlib.closing(ClusterWorkers(scheduler, limits)) as workers:
        # Dask does its own retrying, and reports a task as killed only if every try lost a worker.
        yield from _outcomes(items, workers, retries=0)


def _outcomes(
    items: Iterator[Assignment | Outcome], workers: Workers, *, retries: int
) -> Iterator[Outcome]:
    """Yields an outcome for each item. An item that is an outcome already is passed on at once."""
    feeder: Feeder[str | Pattern, Answer] = Feeder(
        workers, tasks_per_slot=_TASKS_PER_SLOT, retries=retries, in_order=False
    )
    while True:
        while feeder.has_room():
            item = next(items, None)
            if item is None:
                break
            if isinstance(item, Outcome):
                yield item
            else:
                feeder.submit(item.source, item.task)
        if feeder.is_empty():
            return
        for attempt in feeder.collect():
            source = attempt.label  # The label is what the task was submitted with.
            yield outcome_of(source, _answer_of(attempt, workers))


def _answer_of(attempt: Attempt[str | Pattern, Answer], workers: Workers) -> Answer:
    """Returns the identity that an ended attempt found, or else the reason why there is none."""
    error = attempt.error()
    if error is None:
        return attempt.future.result()
    if workers.means_killed(error):
        return "every process that tried it was killed; if memory ran out, lower --memory"
    return worker_failure_message(error)
