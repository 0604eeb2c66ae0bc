"""When a run's searches for what repeats may go on, and with how much work.

The searches take their turn between the run's leaps. Each leap *earns* them a share of the work
that it cost, and they spend only what they have earned.
"""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from ..pattern import Pattern
from ..support.budget import Budget
from .earnings import Earnings

if TYPE_CHECKING:
    from ..tree.watches import Guess
    from .searches import Searches

# The searches begin only once they have earned this much, which is about what importing them costs.
_LEAST_START = 20_000


class RepeatSearch:
    """Seeks what repeats in a run's pattern, with the work that the run's leaps have earned."""

    def __init__(self, start: Pattern, budget: Budget) -> None:
        self._budget = budget
        self._earnings = Earnings(start)
        self._unspent = 0.0
        self._total_earned = 0.0
        self._searches: Searches | None = None

    @property
    def is_eager(self) -> bool:
        """Whether the searches are getting about as much work as the run."""
        return self._earnings.is_eager

    def note_skip(self, generations: int) -> None:
        """Notes that the run has skipped generations, which must not count towards its pace."""
        self._earnings.note_skip(generations)

    def note_false_guess(self, work: int) -> None:
        """Charges the searches for the leaps that tested a false guess at a period.

        Those leaps had to end at generations that the test chose, and so got little help from the
        memo.
        """
        self._unspent -= work

    def note_leap(self, work: int, next_work: int, latest: Pattern, end: int) -> None:
        """Credits the searches for a leap.

        Args:
            work: what the leap cost.
            next_work: the work that the next leap is allowed on account of the pattern's size. If
                that is vast, the searches are paid a share of it in advance, once.
            latest: the pattern that the leap reached.
            end: the generation at which the run's work would end.
        """
        self._unspent += self._earnings.from_leap(work, latest, end)
        self._unspent += self._earnings.ahead_of_leap(next_work)

    def resume(self, latest: Pattern, goal: int) -> Pattern | Guess | None:
        """Spends what has been earned, and returns what is found, if anything.

        A finding is either a guess at a period, or a pattern whose periodic parts are known. Such a
        pattern is `latest` or a later generation of it, but no later than the generation `goal`.
        """
        if self._unspent <= 0 or (self._unspent < _LEAST_START and not self._searches):
            return None
        from .searches import Position, Searches  # Most runs end before they need these.

        work = self._unspent
        self._unspent = 0
        self._total_earned += work
        position = Position(latest, goal, self._earnings.run_work, self._total_earned)

        # An exception ends a generator. So `_searches` is None while they run, and if an exception
        # escapes they are made afresh next time. The scheduler's `SideSearch` works in the same
        # way, but cannot serve here, because it ends at its first finding.
        searches = self._searches or Searches(position, self._budget)
        self._searches = None
        found = None
        with contextlib.suppress(MemoryError):  # The run may well fit where the searches do not.
            found = searches.grant(work, position)
        self._searches = searches
        return found
