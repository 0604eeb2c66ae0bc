"""When a run looks for what repeats in its pattern, and how much of its work goes on that."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from ..errors import LimitError, TimeLimitError
from ..pattern import Pattern
from ..support.budget import MILLION, Budget

if TYPE_CHECKING:
    from ..analysis.settling.foresight import ForesightSearch

# A run that ends within this much work is not worth even importing the searches for.
_QUIET_WORK = 2 * MILLION
_LEAST_TURN = 300_000

# The searches get this much work for each unit of the run's.
_USUAL_SHARE, _EAGER_SHARE = 0.05, 1.0

# The searches are eager while, at the present pace, the run's work will double at least this many
# times more. That holds for the first sixteenth of a steady run, so with the usual share for the
# rest, all the searching costs it about a tenth.
_FAR_DOUBLINGS = 4

# The pace is taken afresh each time that the work has grown by this factor.
_MILESTONE_RATIO = 1.3

# A population that rises as fast as this power of the generation belongs to nothing periodic.
_GROWTH_EXPONENT = 0.3


class _Milestone(NamedTuple):
    work: int
    age: int
    population: int


class Lookout:
    """It is told of each leap, and earns the searches their turns."""

    def __init__(self, start: Pattern) -> None:
        self._first_generation = start.generation
        self._milestone = _Milestone(_LEAST_TURN, 0, 0)
        self._work, self._credit, self._share = 0, 0.0, _USUAL_SHARE
        self._search: ForesightSearch | None = None
        self._has_given_up = False

    @property
    def is_eager(self) -> bool:
        return self._share == _EAGER_SHARE and self._work > _QUIET_WORK and not self._has_given_up

    def wants_turn_before(self, work: int) -> bool:
        """For a vast pattern, whose every leap is dear: a glance at it is paid for in advance."""
        if self._search or self._has_given_up or _USUAL_SHARE * work < _LEAST_TURN:
            return False
        self._credit += _USUAL_SHARE * work
        return True

    def note_skip(self, generations: int) -> None:
        """The pace is that of the generations which were really run."""
        self._first_generation += generations

    def note_leap(self, work: int, latest: Pattern, target: int) -> None:
        self._work += work
        self._credit += self._share * min(work, max(self._work - _QUIET_WORK, 0))
        if self._work >= _MILESTONE_RATIO * self._milestone.work:
            age = latest.generation - self._first_generation
            reached = _Milestone(self._work, age, latest.population)
            self._share = _share(self._milestone, reached, target - self._first_generation)
            self._milestone = reached

    def look(self, latest: Pattern, target: int, budget: Budget) -> Pattern | int | None:
        """A generation before the target that knows its own future, or else a likely period."""
        is_due = self._search or self._credit >= _LEAST_TURN
        if self._has_given_up or not is_due:
            return None
        from ..analysis.settling.foresight import ForesightSearch

        self._search = self._search or ForesightSearch()
        credit, self._credit = self._credit, 0
        try:
            if self._work <= _QUIET_WORK:
                return self._search.glance(latest, credit, budget)
            return self._search.resume(latest, target, credit, budget)
        except TimeLimitError:
            raise
        except (LimitError, MemoryError):
            # The run may well fit where the searches do not.
            self._has_given_up, self._search = True, None
            return None

    def note_false_period(self) -> None:
        if self._search:
            self._search.note_false_period()


def _share(before: _Milestone, now: _Milestone, last_age: int) -> float:
    if not (0 < before.age < now.age and before.population and now.population):
        return _USUAL_SHARE

    def doublings(earlier: int, later: int) -> float:
        return math.log2(later) - math.log2(earlier)

    aged = doublings(before.age, now.age)
    if doublings(before.population, now.population) > _GROWTH_EXPONENT * aged:
        return 0
    is_far = (
        doublings(now.age, last_age) * doublings(before.work, now.work) >= _FAR_DOUBLINGS * aged
    )
    return _EAGER_SHARE if is_far else _USUAL_SHARE
