"""The searches that a run makes between its leaps: for a period of the whole, and for parts.

Periodic parts are proved here. A period is only guessed, and `shortcuts.py` tests it with the leaps
that the run has to make anyway.

Each leap *earns* the searches a share of its work (see `earnings.py`), which the run then grants.
"""

import contextlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..pattern import Pattern, tree_of, with_known_future
from ..support.budget import MILLION, AllowanceSpent, Budget, OutOfReach
from ..support.scheduler import WAITING, Scheduler, Search, Share
from ..tree.ash_calls import ASH_NEEDS
from ..tree.periods import PeriodGuesser
from ..tree.watches import Guess, Moment
from .earnings import QUIET_WORK

if TYPE_CHECKING:
    from ..prediction.ash import Window

# A try for parts watches the pattern for one window of generations after another. It uses a window
# only if the expected cost is at most this many times all the work that the searches have earned.
_EXPECTED_COST_PER_EARNED = 2

# The whole try is stopped when it has cost this many times their earnings.
_MOST_COST_PER_EARNED = 6

# However little has been earned, a try may do this much work before it is stopped.
_LEAST_WORK_FOR_PARTS = 2 * MILLION


class Position(NamedTuple):
    """Where a run stands when it lets its searches go on."""

    latest: Pattern
    """The generation that the run has reached."""
    goal: int
    """The generation that the run must not pass."""
    run_work: int
    """The work of all the run's leaps so far."""
    total_earned: float
    """All the work that the searches have been granted."""


class Searches:
    """The searches themselves, taking turns."""

    def __init__(self, position: Position, budget: Budget) -> None:
        start = position.latest
        self._periods = PeriodGuesser(Moment(start.generation, tree_of(start)), start.rule, budget)
        self._parts = _PartsSearch(position, budget)
        # A period is sought in two ways, which `tree/periods.py` explains. The search for parts
        # gets as much work as those two together.
        shares: dict[Search[Pattern | Guess], Share] = {}
        if start.rule.has(ASH_NEEDS):
            shares[self._parts.tries()] = 2
        shares[self._periods.rounds()] = 1
        shares[self._periods.baby_steps()] = 1
        self._scheduler = Scheduler(budget, shares)

    def grant(self, work: float, position: Position) -> Pattern | Guess | None:
        """Tells the searches where the run now is, and lets them do about this much work.

        Returns any finding: a pattern whose periodic parts are known, or a guess at a period.
        """
        self._periods.offer(Moment(position.latest.generation, tree_of(position.latest)))
        self._parts.offer(position)
        return self._scheduler.grant(work)


class _PartsSearch:
    """Tries to take the run's latest generation apart into periodic parts."""

    def __init__(self, position: Position, budget: Budget) -> None:
        self._position = position
        self._budget = budget

    def offer(self, position: Position) -> None:
        self._position = position

    def tries(self) -> Search[Pattern]:
        """A search that makes one try each time that the run's work has doubled.

        More tries would be wasted, as parts are mostly found early or not at all.
        """
        due = QUIET_WORK  # The next try is made once the run's work has passed this.
        while True:
            while self._position.run_work <= due:
                yield WAITING
            due = 2 * self._position.run_work
            allowance = _MOST_COST_PER_EARNED * self._position.total_earned
            budget = self._budget.part(max(allowance, _LEAST_WORK_FOR_PARTS))
            found = None
            with contextlib.suppress(OutOfReach, AllowanceSpent):
                found = _with_known_parts(self._position, budget)
            yield found


def _with_known_parts(position: Position, budget: Budget) -> Pattern | None:
    """Returns the latest generation, or one soon after, with its periodic parts as a known future.

    Returns None if no parts are found, or if they would not let the run skip any generations.
    """
    from ..prediction.ash import find_ash, windows

    ash = find_ash(position.latest, _affordable(windows(), position, budget), budget)
    if not ash:
        return None
    parted = ash.parted(budget)  # These are the parts, with how long they stay apart.
    skippable_generations = parted.free_generations(position.goal - ash.pattern.generation)
    if not skippable_generations:
        return None
    return with_known_future(ash.pattern, parted)


def _affordable(
    windows: Iterable["Window"], position: Position, budget: Budget
) -> Iterator["Window"]:
    """Yields windows until one is expected to cost too much, going by the cost of those before.

    The pattern is first run for a window's `past`, and is then watched for its `width`. Those two
    add up to its `generations`.
    """
    latest = position.latest
    # This rough estimate serves until a window's cost has been measured. It includes the tree's
    # level, because cells that are far from the origin have to be listed in Python.
    work_per_generation = latest.population / 8 + 8 * tree_of(latest).level
    most_work = _EXPECTED_COST_PER_EARNED * position.total_earned
    for window in windows:
        if work_per_generation * window.generations > most_work:
            return
        if latest.generation + window.past > position.goal:
            continue  # Any ash would be found at a generation that the run must not reach.
        work_before = budget.work
        yield window  # The caller tries it before asking for the next, so its cost is known below.
        if not window.past:
            work_per_generation = (budget.work - work_before) / window.width
