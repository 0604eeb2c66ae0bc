"""Identifying sources in this process and in their own order, with threads for the batches."""

import contextlib
import itertools
from collections.abc import Callable, Generator, Iterator

from ...support import system
from .outcome import Outcome
from .small import Batch, Settled
from .sources import Source
from .workers import EngineLimits

# A batch with fewer patterns than this is not worth handing to another thread.
_FEWEST_FOR_A_THREAD = 16

# One batch runs in a thread while the next waits for it.
_BATCHES_PER_THREAD = 2


def in_order(
    items: Iterator[Batch | Source],
    identify: Callable[[Source], Iterator[Outcome]],
    limits: EngineLimits,
) -> Generator[Outcome, None, None]:
    """Yields the outcomes of batches and of single sources.

    `identify` gives the outcomes of a single source, or of one that a batch has left over. It is
    called in the caller's thread, where Ctrl-C can stop it.
    """
    with contextlib.closing(_with_batches_run(items, limits)) as results:
        for result in results:
            if isinstance(result, Outcome):
                yield result
            else:
                yield from identify(result)


def _with_batches_run(
    items: Iterator[Batch | Source], limits: EngineLimits
) -> Generator[Outcome | Source, None, None]:
    """Yields each source in turn, or its outcome if a batch has found that."""
    threads = min(limits.threads or 1, system.usable_cores())
    for item in items:
        if threads > 1 and _is_worth_a_thread(item):
            yield from _on_threads(item, items, threads, limits)
        else:
            yield from _in_this_thread(item, limits)


def _on_threads(
    first: Batch | Source, rest: Iterator[Batch | Source], threads: int, limits: EngineLimits
) -> Iterator[Outcome | Source]:
    """Does the work of `_with_batches_run` for all the remaining items, with a pool of threads."""
    from .feeder import Feeder  # Its imports would slow the start of a command with few patterns.
    from .threads import ThreadWorkers

    with contextlib.closing(ThreadWorkers(threads, limits.memory)) as workers:
        feeder: Feeder[Batch, Settled] = Feeder(
            workers, tasks_per_slot=_BATCHES_PER_THREAD, retries=0, in_order=True
        )

        def collect_until(is_enough: Callable[[], bool]) -> Iterator[Outcome | Source]:
            while not is_enough():
                for attempt in feeder.collect():
                    yield from attempt.label.results(attempt.result_if_any())

        for item in itertools.chain([first], rest):
            if isinstance(item, Batch) and _is_worth_a_thread(item):
                feeder.submit(item, item.task)
                yield from collect_until(feeder.has_room)
            else:
                yield from collect_until(feeder.is_empty)
                yield from _in_this_thread(item, limits)
        yield from collect_until(feeder.is_empty)


def _is_worth_a_thread(item: Batch | Source) -> bool:
    return isinstance(item, Batch) and len(item.members) >= _FEWEST_FOR_A_THREAD


def _in_this_thread(item: Batch | Source, limits: EngineLimits) -> Iterator[Outcome | Source]:
    if isinstance(item, Batch):
        yield from item.results(item.task(limits))
    else:
        yield item
