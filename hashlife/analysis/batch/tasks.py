"""One pattern's task, and keeping workers supplied with them."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...engine import Engine
from ...errors import HashlifeError
from ...pattern import Pattern
from ...support.budget import Budget
from ...support.wording import printable
from ..objects.periodic import with_statistics
from ..results import Identity
from .outcome import Outcome, failure
from .workers import Share, Workers

if TYPE_CHECKING:
    from concurrent.futures import Future

# On Windows, Ctrl-C is heard only between waits.
_POLL_SECONDS = 0.2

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

    def _left(self, seconds_spent: float) -> float | None:
        return None if self.time_limit is None else max(self.time_limit - seconds_spent, 0)


@dataclasses.dataclass(frozen=True)
class Task:
    """All that a worker needs, so that it reads no disk."""

    source: str
    text: str
    question: Question
    seconds_spent: float
    method: str

    def __call__(self, share: Share) -> Outcome:
        def ask() -> Identity:
            effort = Budget()
            pattern = Engine(*share, method=self.method).loads(self.text)
            return self.question.ask(pattern, self.seconds_spent + effort.elapsed)

        return answer(self.source, ask)


def answer(source: str, ask: Callable[[], Identity]) -> Outcome:
    try:
        return Outcome(source, ask(), None)
    except HashlifeError as error:
        return failure(source, error)
    except MemoryError:
        return failure(source, "the machine is out of memory; lower --memory or --jobs")


def distribute(items: Iterator[Task | Outcome], workers: Workers) -> Iterator[Outcome]:
    """Keeps the workers busy, without reading far ahead of them."""
    from concurrent.futures import FIRST_COMPLETED, wait

    in_hand: dict[Future[Outcome], Task] = {}
    while True:
        while len(in_hand) < _TASKS_PER_SLOT * workers.slots() and (item := next(items, None)):
            if isinstance(item, Outcome):
                yield item
            else:
                in_hand[workers.submit(item)] = item
        if not in_hand:
            return
        done, _ = wait(in_hand, _POLL_SECONDS, FIRST_COMPLETED)
        if any(_was_lost(future) for future in done):
            # Any of the tasks in hand may have brought the process down, so each is retried alone.
            workers.close()
            for future, task in in_hand.items():
                if _was_lost(future):
                    future = workers.submit(task)
                    while not future.done():
                        wait([future], _POLL_SECONDS)
                    if _was_lost(future):
                        workers.close()
                yield _outcome(future, task, workers)
            in_hand.clear()
        else:
            for future in [future for future in in_hand if future in done]:
                yield _outcome(future, in_hand.pop(future), workers)


def _was_lost(future: Future[Outcome]) -> bool:
    """Whether the task went down with a whole pool of processes."""
    from concurrent.futures import BrokenExecutor

    return not future.cancelled() and isinstance(future.exception(), BrokenExecutor)


def _outcome(future: Future[Outcome], task: Task, workers: Workers) -> Outcome:
    if future.cancelled():
        raise HashlifeError("the scheduler cancelled the work, or has stopped; see its log")
    if (error := future.exception()) is None:
        return future.result()
    if workers.was_killed(error):
        reason = "every process that tried it was killed; if memory ran out, lower --memory"
    else:
        reason = (
            f"a worker failed with {printable(repr(error))}; check that the scheduler and every "
            "worker have this version of hashlife"
        )
    return failure(task.source, reason)
