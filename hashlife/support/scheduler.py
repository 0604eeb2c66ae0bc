"""Sharing work between searches, when it is not known which will succeed.

A search is a generator. It yields after each step: None, something that it has found, or WAITING if
it can do nothing until another search has moved. Turns go by work done, never by the clock.
"""

import contextlib
import enum
from collections.abc import Callable, Generator, Iterator, Mapping
from typing import Final, Generic, TypeAlias, TypeVar

from ..errors import LimitError, TimeLimitError
from .budget import MILLION, AllowanceSpent, Budget, meter

_Found = TypeVar("_Found")


class Waiting(enum.Enum):
    WAITING = enum.auto()


WAITING: Final = Waiting.WAITING

Search: TypeAlias = Iterator[_Found | Waiting | None]

Share: TypeAlias = float | Callable[[], float]
"""A search's weight against the others. While it is zero, the search waits."""

# Until there has been this much work, every step counts alike. An easy answer is then the same
# whatever the memo holds.
_WORK_BY_TURNS = MILLION // 2


class Scheduler(Generic[_Found]):
    """Gives each turn to the search that has done least for its share.

    A search that runs out of memory is dropped, and `on_limit` is told. The time limit stops all.
    """

    def __init__(
        self,
        budget: Budget,
        shares: Mapping[Search[_Found], Share],
        on_limit: Callable[[LimitError], object] = lambda error: None,
    ) -> None:
        self._budget, self._shares, self._on_limit = budget, dict(shares), on_limit
        self._used = dict.fromkeys(shares, 0.0)
        self._work, self._credit = 0, 0.0

    def turns(self) -> Iterator[_Found | None]:
        """Itself a search, which ends when all of its own have ended or are waiting."""
        used, waiting = self._used, set[Search[_Found]]()
        while shares := self._current_shares(waiting):
            search = min(shares, key=used.__getitem__)
            work_before, found = meter.work, self._step(search)
            if found is WAITING:
                waiting.add(search)
                continue
            # A search earns nothing while it waits.
            for idle in self._shares.keys() - shares.keys():
                used[idle] = max(used[idle], used[search])
            waiting.clear()
            self._work += (work := meter.work - work_before)
            used[search] += (work + 1 if self._work > _WORK_BY_TURNS else 1) / shares[search]
            yield found

    def first_found(self) -> _Found | None:
        return next((found for found in self.turns() if found is not None), None)

    def grant(self, work: float) -> _Found | None:
        """Lets the searches do about so much work, beside some other job. What they do in excess is
        taken from later grants, and what they leave unused is not saved up."""
        self._credit += work
        work_before = self._work
        for found in self.turns() if self._credit > 0 else ():
            self._credit, work_before = self._credit - (self._work - work_before), self._work
            if found is not None or self._credit <= 0:
                return found
        self._credit = min(self._credit, 0)
        return None

    def _current_shares(self, waiting: set[Search[_Found]]) -> dict[Search[_Found], float]:
        ready = (each for each in self._shares.items() if each[0] not in waiting)
        return {
            search: n for search, share in ready if (n := share() if callable(share) else share)
        }

    def _step(self, search: Search[_Found]) -> _Found | Waiting | None:
        try:
            with self._budget.binding():
                return next(search)
        except TimeLimitError:
            raise
        except (StopIteration, LimitError) as end:
            del self._shares[search]
            if isinstance(end, LimitError):
                self._on_limit(end)
            return None


class SideSearch(Generic[_Found]):
    """One search that goes on beside another job, with the work that the job grants it."""

    def __init__(self) -> None:
        self.found: _Found | None = None
        self._scheduler: Scheduler[_Found] | None = None

    def grant(self, work: float, budget: Budget, begin: Callable[[], Search[_Found]]) -> None:
        """`begin` makes the search: at first, and again after an exception has ended it."""
        if self.found is not None:
            return
        scheduler = self._scheduler or Scheduler(budget, {begin(): 1})
        self._scheduler = None  # It stays so if the next line raises.
        self.found = scheduler.grant(work)
        self._scheduler = scheduler


def in_turns(
    step: Callable[[Budget], _Found], budget: Budget, allowance: float = MILLION / 2
) -> Generator[None, None, _Found]:
    """Makes a search of a step that cannot pause, by trying it with ever more work allowed. The
    memo keeps most of what each try has done."""
    while True:
        with contextlib.suppress(AllowanceSpent):
            return step(budget.part(allowance))
        allowance *= 1.5
        yield None


def finished(search: Generator[None, None, _Found]) -> _Found:
    """What a search gives when it has nothing to share its work with."""
    while True:
        try:
            next(search)
        except StopIteration as end:
            found: _Found = end.value
            return found
