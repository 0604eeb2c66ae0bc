"""One pattern's task, and keeping workers supplied with them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...engine import Engine
from ...errors import HashlifeError
from ...pattern import Pattern
from ...prediction.results import Identity
from ...support.budget import Budget
from ..objects.periodic import with_statistics
from .outcome import Outcome, outcome_of
from .workers import POLL_SECONDS, Share, Workers, error_of, failure_of_worker

if TYPE_CHECKING:
    from concurrent.futures import Future

# One task runs while the next is on its way.
_TASKS_PER_SLOT = 2


class Question(NamedTuple):
    identify: Callable[..., Identity]
    time_limit: float | None
    statistics: bool

    def ask(self, pattern: Pattern, seconds_spent: float) -> Identity:
        effort = Budget()
        found = self.identify(pattern, time_limit=self._left(seconds_spent))
        if not self.statistics:
            return found
        return with_statistics(found, pattern, self._left(seconds_spent + effort.elapsed))

    def ask_of(
        self, text: bytes, method: str, seconds_spent: float, share: Share
    ) -> Identity | str:
        """A worker is given the pattern's text, so that it reads no disk."""
        effort, engine = Budget(), functools.partial(Engine, *share, method=method)
        return answer(lambda: self.ask(engine().loads(text), seconds_spent + effort.elapsed))

    def _left(self, seconds_spent: float) -> float | None:
        return None if self.time_limit is None else max(self.time_limit - seconds_spent, 0)


class Job(NamedTuple):
    source: str | Pattern
    """It stays in this process."""
    task: Callable[[Share], Identity | str]


def answer(ask: Callable[[], Identity]) -> Identity | str:
    """Or else the reason why there is none."""
    try:
        return ask()
    except HashlifeError as error:
        return str(error)
    except MemoryError:
        return "the machine is out of memory; lower --memory or --jobs"


def distribute(items: Iterator[Job | Outcome], workers: Workers) -> Iterator[Outcome]:
    """Keeps the workers busy, without reading far ahead of them."""
    from concurrent.futures import FIRST_COMPLETED, wait

    in_hand: dict[Future[Identity | str], Job] = {}
    while True:
        while len(in_hand) < _TASKS_PER_SLOT * workers.slots() and (item := next(items, None)):
            if isinstance(item, Outcome):
                yield item
            else:
                in_hand[workers.submit(item.task)] = item
        if not in_hand:
            return
        done, _ = wait(in_hand, POLL_SECONDS, FIRST_COMPLETED)
        if any(_was_lost(future) for future in done):
            # Any of the tasks in hand may have brought the process down, so each is retried alone.
            workers.close()
            for future, job in in_hand.items():
                if _was_lost(future):
                    future = workers.submit(job.task)
                    while not future.done():
                        wait([future], POLL_SECONDS)
                    if _was_lost(future):
                        workers.close()
                yield _outcome(future, job, workers)
            in_hand.clear()
        else:
            for future in [future for future in in_hand if future in done]:
                yield _outcome(future, in_hand.pop(future), workers)


def _was_lost(future: Future[Identity | str]) -> bool:
    """Whether the task went down with a whole pool of processes."""
    from concurrent.futures import BrokenExecutor

    return not future.cancelled() and isinstance(future.exception(), BrokenExecutor)


def _outcome(future: Future[Identity | str], job: Job, workers: Workers) -> Outcome:
    if (error := error_of(future)) is None:
        return outcome_of(job.source, future.result())
    if isinstance(error, workers.killed):
        reason = "every process that tried it was killed; if memory ran out, lower --memory"
    else:
        reason = failure_of_worker(error)
    return outcome_of(job.source, reason)
