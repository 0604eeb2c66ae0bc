"""The searches that a run makes between its leaps, and how much of its work goes on them."""

import contextlib
import math
from typing import NamedTuple

from ..pattern import Pattern, foreseen, tree_of
from ..support.budget import MILLION, AllowanceSpent, Budget, OutOfReach, meter
from ..support.scheduler import WAITING, Scheduler, Search, Share
from ..support.system import usable_cores
from ..tree.periods import Guess, PeriodSearch, Stop

# A run that ends within this much work is not worth searching in.
_QUIET_WORK = 2 * MILLION

# The searches begin only once they have earned this much, which is about what importing them costs.
_LEAST_START = 20_000

# They have this share of a leap beforehand, if that may do at least so much work.
_SHARE_AHEAD, _VAST_LEAP = 0.04, 20 * MILLION

# The searches get between these amounts of work for each unit of the run's, on up to two threads.
# They are mostly Python, on one thread, so with more threads they get less.
_USUAL_SHARE, _EAGER_SHARE = 0.02, 1.0

# They are eager if, at the present pace, the run's work will double so many times more. Each
# doubling less halves their share, as a run often gathers speed and ends sooner than was foretold.
_FAR_DOUBLINGS, _LONGEST_TREND = 12, 64

# The pace is taken afresh each time that the work has grown by this factor, and has paid for
# the last count of the population.
_MILESTONE_RATIO = 1.3

# A population that rises as fast as this power of the generation belongs to nothing periodic.
_GROWTH_EXPONENT = 0.3

# The longest period that each try for parts allows, and whether it first runs as long a past, which
# costs as much again. They are in order of cost.
_COST_OF_PAST = 2
_WINDOWS = sorted(
    [(32, False), *((4**n, False) for n in range(4, 9)), *((4**n, True) for n in range(4, 7))],
    key=lambda each: each[0] * _COST_OF_PAST ** each[1],
)


class _Milestone(NamedTuple):
    work: int
    age: int
    population: int


class _Progress:
    """What the searches know of their run."""

    def __init__(self, latest: Pattern) -> None:
        self.latest, self.goal, self.work, self.earned = latest, latest.generation, 0, 0.0


class RepeatSearch:
    """Seeks a period of the whole pattern, and periodic parts."""

    def __init__(self, start: Pattern, budget: Budget) -> None:
        self._first_generation, self._budget = start.generation, budget
        self._progress = _Progress(start)
        self._milestone, self._share = _Milestone(_QUIET_WORK // 8, 0, 0), _USUAL_SHARE
        self._searches: tuple[PeriodSearch, Scheduler[Pattern | Guess]] | None = None
        self._earned, self._count_paid_at, self._has_paid_ahead = 0.0, 0.0, False
        self._pairs_of_threads = max(min(start.engine.threads, usable_cores()) / 2, 1)

    @property
    def is_eager(self) -> bool:
        return 2 * self._share > _EAGER_SHARE and self._progress.work > _QUIET_WORK

    def note_skip(self, generations: int) -> None:
        """The pace is that of the generations which were really run."""
        self._first_generation += generations

    def note_leap(self, work: int, latest: Pattern, end: int) -> float:
        """Gives the work that it has earned the searches. `end` is where the work would end."""
        progress = self._progress
        progress.latest, progress.work = latest, progress.work + work
        if progress.work >= max(_MILESTONE_RATIO * self._milestone.work, self._count_paid_at):
            age, before = latest.generation - self._first_generation, meter.work
            reached = _Milestone(progress.work, age, latest.population)
            self._count_paid_at = progress.work + (meter.work - before) / _USUAL_SHARE
            self._share = _share(self._milestone, reached, end - self._first_generation)
            self._milestone = reached
        return self._share * min(work, max(progress.work - _QUIET_WORK, 0)) / self._pairs_of_threads

    def note_false_guess(self, work: int) -> None:
        """The stops that tested it were out of step with the memo, so the searches pay for them."""
        self._earned -= work

    def paid_ahead(self, next_leap_work: int) -> float:
        """Every leap of a vast pattern is dear, so the first one's share is earned beforehand."""
        if self._has_paid_ahead or next_leap_work < _VAST_LEAP:
            return 0
        self._has_paid_ahead = True
        return _SHARE_AHEAD * next_leap_work

    def resume(self, work: float, goal: int) -> Pattern | Guess | None:
        """A generation before the goal that knows its own future, or else a likely period."""
        self._earned += work
        if self._earned <= 0 or (self._earned < _LEAST_START and not self._searches):
            return None
        work, self._earned = self._earned, 0
        self._progress.earned += work
        latest, self._progress.goal = self._progress.latest, goal
        stop = Stop(latest.generation, tree_of(latest))
        # An exception ends a generator, so after one the searches are made afresh.
        (periods, scheduler), self._searches = self._searches or self._new_searches(stop), None
        if stop.generation > periods.latest.generation:
            periods.latest = stop
        found = None
        with contextlib.suppress(MemoryError):  # The run may well fit where the searches do not.
            found = scheduler.grant(work)
        self._searches = periods, scheduler
        return found

    def _new_searches(self, start: Stop) -> tuple[PeriodSearch, Scheduler[Pattern | Guess]]:
        progress = self._progress
        periods = PeriodSearch(start, progress.latest.rule, self._budget)
        shares: dict[Search[Pattern | Guess], Share] = {
            _parts(progress, self._budget): 2 * progress.latest.rule.is_plain,
            periods.rounds(): 1,
            periods.baby_steps(): 1,
        }
        return periods, Scheduler(self._budget, shares)


def _share(before: _Milestone, now: _Milestone, last_age: int) -> float:
    if not (0 < before.age < now.age and before.population and now.population):
        return _USUAL_SHARE

    def doublings(earlier: int, later: int) -> float:
        return math.log2(later) - math.log2(earlier)

    aged = doublings(before.age, now.age)
    if doublings(before.population, now.population) > _GROWTH_EXPONENT * aged:
        return 0
    # No power law of work lasts for ever: in the end, each doubling of the age costs the same.
    left, power = doublings(now.age, last_age), doublings(before.work, now.work) / aged
    to_come = min(left, _LONGEST_TREND) * power + math.log2(max(left / _LONGEST_TREND, 1))
    return max(_EAGER_SHARE * 2 ** min(to_come - _FAR_DOUBLINGS, 0), _USUAL_SHARE)


def _parts(progress: _Progress, budget: Budget) -> Search[Pattern]:
    """It succeeds early or not at all, so it is tried each time that the run's work has doubled."""
    due = _QUIET_WORK
    while True:
        while progress.work <= due:
            yield WAITING
        found, due = None, 2 * progress.work
        with contextlib.suppress(OutOfReach, AllowanceSpent):
            found = _parted(progress, budget.part(max(6 * progress.earned, 2 * MILLION)))
        yield found


def _parted(progress: _Progress, budget: Budget) -> Pattern | None:
    from ..prediction.ash import dissect

    state = progress.latest
    pace = state.population / 8 + 8 * tree_of(state).level  # Far cells are listed in Python.
    for window, has_past in _WINDOWS:
        if pace * window * (_COST_OF_PAST if has_past else 1) > 2 * progress.earned:
            break
        if state.generation + window * has_past > progress.goal:
            continue
        work_before = budget.work
        if ash := dissect(state, window, budget, past=window * has_past):
            parted = ash.parted(budget)
            is_of_use = parted.free_generations(progress.goal - ash.pattern.generation)
            return foreseen(ash.pattern, parted) if is_of_use else None
        pace = pace if has_past else (budget.work - work_before) / window
    return None
