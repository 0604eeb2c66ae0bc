"""How much work a run's leaps earn for its searches for what repeats.

Searching is wasted on a pattern that does not repeat, and hardly needed in a run that will soon
end. So the searches earn a small share of each leap's work, and a large one only if the run looks
as if it would otherwise never finish.

That is judged from the run's *pace*, which is how fast its work rises with its *age*. The age is
the number of generations that it has covered by leaps.
"""

import math
from typing import NamedTuple

from ..pattern import Pattern
from ..support.budget import MILLION, meter
from ..support.system import usable_cores

# The first part of a run's work earns nothing, as a run that ends so soon is not worth a search.
QUIET_WORK = 2 * MILLION

# The searches earn between these amounts of work for each unit of the run's.
_USUAL_SHARE = 0.02
_EAGER_SHARE = 1.0

# They get the eager share if, at the present pace, the run's work will double this many more times.
# The share is halved for each doubling short of that, as a run often ends sooner than foretold.
_FAR_DOUBLINGS = 12

# The present pace is trusted for at most this many doublings of the age.
_LONGEST_TREND = 64

# The pace is measured afresh each time that the work has grown by this factor. The measuring starts
# well within the quiet work, so that the pace is known by the time that the searches begin.
_MILESTONE_RATIO = 1.3
_FIRST_MILESTONE_WORK = QUIET_WORK // 8

# If the population rises faster than this power of the age, the pattern is taken to be growing and
# not repeating, so the searches earn nothing.
_GROWTH_EXPONENT = 0.3

# If a leap is allowed at least this much work, the searches are paid a share of it beforehand.
_VAST_LEAP = 20 * MILLION
_SHARE_AHEAD = 0.04


class _Milestone(NamedTuple):
    """A point at which the run's pace was measured."""

    work: int
    age: int
    population: int


class Earnings:
    """Follows the pace of a run, and says what each of its leaps has earned the searches."""

    def __init__(self, start: Pattern) -> None:
        self.run_work = 0
        """The work of all the leaps so far."""
        self._origin = start.generation  # The generation that counts as age 0.
        self._share = _USUAL_SHARE
        self._milestone = _Milestone(work=_FIRST_MILESTONE_WORK, age=0, population=0)
        self._next_count_due = 0.0  # The population is not counted again before this much work.
        self._has_paid_ahead = False
        # The shares suit up to two threads. The searches are mostly Python, on one thread, so with
        # more threads the same work would take a larger part of the time.
        threads = min(start.engine.threads, usable_cores())
        self._pairs_of_threads = max(threads / 2, 1)

    @property
    def is_eager(self) -> bool:
        """Whether the searches are earning over half as much work as the run does."""
        return self._share > _EAGER_SHARE / 2 and self.run_work > QUIET_WORK

    def note_skip(self, generations: int) -> None:
        """Leaves skipped generations out of the age, since they say nothing about the pace."""
        self._origin += generations

    def from_leap(self, work: int, latest: Pattern, end: int) -> float:
        """Returns what a leap has earned.

        Args:
            work: what the leap cost.
            latest: the pattern that it reached.
            end: the generation at which the run's work would end.
        """
        self.run_work += work
        if self.run_work >= max(_MILESTONE_RATIO * self._milestone.work, self._next_count_due):
            self._measure_pace(latest, end)
        work_beyond_quiet = min(work, max(self.run_work - QUIET_WORK, 0))
        return self._share * work_beyond_quiet / self._pairs_of_threads

    def ahead_of_leap(self, allowed_work: int) -> float:
        """Returns what is paid before a leap that is allowed this much work.

        Every leap of a vast pattern is costly, so the searches get one chance before the first.
        """
        if self._has_paid_ahead or allowed_work < _VAST_LEAP:
            return 0
        self._has_paid_ahead = True
        return _SHARE_AHEAD * allowed_work

    def _measure_pace(self, latest: Pattern, end: int) -> None:
        work_before = meter.work
        population = latest.population
        cost_of_count = meter.work - work_before
        # Counting a vast pattern is costly. So the next count waits until this one amounts to only
        # the usual share of the work that the run has done since.
        self._next_count_due = self.run_work + cost_of_count / _USUAL_SHARE
        milestone = _Milestone(self.run_work, latest.generation - self._origin, population)
        self._share = _share_at_pace(self._milestone, milestone, last_age=end - self._origin)
        self._milestone = milestone


def _share_at_pace(before: _Milestone, now: _Milestone, last_age: int) -> float:
    """Returns the searches' share, if the run goes on as it has between these milestones."""
    if not (0 < before.age < now.age and before.population and now.population):
        return _USUAL_SHARE
    age_doublings = _doublings(before.age, now.age)
    if _doublings(before.population, now.population) > _GROWTH_EXPONENT * age_doublings:
        return 0

    # The work has been growing as this power of the age.
    exponent = _doublings(before.work, now.work) / age_doublings
    age_doublings_left = _doublings(now.age, last_age)
    work_doublings_left = exponent * min(age_doublings_left, _LONGEST_TREND)
    if age_doublings_left > _LONGEST_TREND:
        # No power law lasts for ever. In the end, each doubling of the age costs the same, so the
        # work grows only in proportion to the number of those doublings.
        work_doublings_left += math.log2(age_doublings_left / _LONGEST_TREND)
    halvings = max(_FAR_DOUBLINGS - work_doublings_left, 0)
    return max(_EAGER_SHARE * 0.5**halvings, _USUAL_SHARE)


def _doublings(earlier: int, later: int) -> float:
    return math.log2(later) - math.log2(earlier)
