"""How long a run's leaps are.

One leap of the whole way does the least work, but it has no generations in between, so all of it is
lost if it is interrupted. Each leap is therefore given an allowance of work. A leap that overruns
its allowance is given up, and a shorter one is tried, which finds most of its work in the memo.
After an easy leap, the next is longer.

That is bold. A leap may have been easy only because one that was given up had done its work, and so
many leaps overrun. This does no harm to squares. But cubes forget, and the choice of cubes needs to
know what a generation really costs. So where cubes are in question, the run is *careful*. It then
doubles the length only once at a time, and only after an easy leap of the full length.
"""

import math
from typing import NamedTuple

from ..errors import MemoryLimitError
from ..pattern import Pattern, later_pattern, tree_of
from ..support.budget import AllowanceSpent, Budget
from ..tree.advancing import leap
from ..tree.crowding import CrowdingWatch
from ..tree.plane import fits_cubes
from .bookmarks import Bookmarks
from .narrow_work import LeapCost, NarrowWork

FRACTION_AT_RISK = 0.2
"""A leap may take this fraction of the work so far, and of the time limit. An interruption
therefore loses no more than that."""

# Any leap may do this much work.
_LEAST_ALLOWANCE = 400_000

# However short a leap is, it passes over the whole pattern. So it may also do this much work for
# each of the pattern's distinct macrocells, which is some tens of such passes.
_ALLOWANCE_PER_NODE = 100

# After a leap that used less than this fraction of its allowance, the next is longer.
_EASY = 1 / 3

# After a leap that used less than this fraction, the lengths also grow faster.
_VERY_EASY = 1 / 30

# A run gives up once more than this many of its leaps have run out of memory, since creeping on at
# the memory limit would never end.
_MOST_SHORTAGES = 6


class _Attempt(NamedTuple):
    reached: Pattern
    fraction_used: float
    """How much of its allowance, or of its time, the leap took."""
    cost: LeapCost


class Leaps:
    """Makes the leaps of one run, and learns from each how long the next should be."""

    def __init__(self, start: Pattern, budget: Budget, time_limit: float) -> None:
        self.work = 0
        """The work of all the leaps so far, whichever threads made them."""
        self.work_for_size = 0
        """The allowance that the pattern's size calls for. It is updated when a leap overruns."""
        self._budget = budget
        # A leap's time is divided by this, so it must not be zero.
        self._most_seconds = max(FRACTION_AT_RISK * time_limit, 1e-9)
        self._watch_crowding = CrowdingWatch(tree_of(start).store)
        self._bookmarks = Bookmarks(start)
        self.forget_pace()

    def forget_pace(self) -> None:
        """Forgets how long the leaps have been, as is right once the run has skipped ahead."""
        # The next leap is of up to 2^_length_log2 generations. The first try is for the whole way.
        self._length_log2 = math.inf
        # The last leap that succeeded was of about 2^_good_length_log2 generations, and the leap
        # after an overrun is at most twice that. Leaps of up to 8 generations all cost about the
        # same, so at first a leap of 4 is assumed to have succeeded.
        self._good_length_log2 = 2
        # How many times the length is doubled after the next easy leap.
        self._doublings = 1
        # How many leaps have run out of memory.
        self._shortages = 0
        self._narrow_work = NarrowWork()

    def leap(
        self, start: Pattern, way: int, fraction_at_risk: float, fraction_done: float
    ) -> Pattern:
        """Tries one leap, and returns the pattern reached, which is `start` if it was given up.

        Args:
            way: how many generations are left to go. The leap may cover fewer.
            fraction_at_risk: the leap may take this fraction of the work so far.
            fraction_done: how much of its whole way the run has come. This serves only to decide
                whether to warn that the store is too small.
        """
        if (bookmarked := self._bookmarks.find(start, way)) is not None:
            return bookmarked

        # At its greatest, the length is the first power of two above the way. The remainder below
        # is then the whole way.
        length_log2 = int(min(self._length_log2, way.bit_length()))
        length = 1 << length_log2
        # If the way is not a multiple of the length, the remainder goes first, as within a single
        # leap. The later leaps then all have the same length, and can reuse each other's results.
        remainder = way % length
        generations = remainder if remainder > 0 else length
        allowance = max(_LEAST_ALLOWANCE, fraction_at_risk * self.work, self.work_for_size)
        may_use_cubes = _may_use_cubes(start, way)
        is_forced = start.engine.method == "cubes"
        on_cubes = may_use_cubes and (is_forced or self._narrow_work.wants_cubes(generations))
        is_careful = on_cubes or (may_use_cubes and self._narrow_work.needs_true_pace)
        reached, fraction_used, cost = self._attempt(
            start, generations, allowance, fraction_done, on_cubes
        )
        if may_use_cubes and not is_forced:
            self._narrow_work.note_leap(cost, way - cost.generations)
        if on_cubes and cost.generations:
            self._bookmarks.leave(reached)

        if cost.generations < generations:
            self._note_overrun(reached, generations, cost.generations, allowance)
            return reached
        self._good_length_log2 = length_log2
        if fraction_used >= _EASY or generations == way:
            return reached
        if not is_careful:
            self._length_log2 = length_log2 + self._doublings
            self._doublings = 2 * self._doublings if fraction_used < _VERY_EASY else 1
        elif generations == length:
            self._length_log2 = length_log2 + 1
        return reached

    def _note_overrun(
        self, reached: Pattern, generations: int, done: int, allowance: float
    ) -> None:
        """Decides what to try after a leap that aimed for `generations`, but made only `done`."""
        with self._budget.binding():
            self.work_for_size = _ALLOWANCE_PER_NODE * tree_of(reached).distinct_nodes()
        if done > 0:
            # A leap on tiles or on a bounded grid keeps the generations that it has made. It loses
            # nothing by aiming too far, so the next leap need not be shorter.
            self._good_length_log2 = done.bit_length() - 1
            return
        if self.work_for_size > 2 * allowance:
            # The allowance was too small for a pattern of this size, so the leap is tried again.
            return
        shorter_log2 = (generations - 1).bit_length() - 1  # The next power of two below.
        self._length_log2 = min(shorter_log2, self._good_length_log2 + 1)
        self._doublings = 1

    def _attempt(
        self,
        start: Pattern,
        generations: int,
        allowance: float,
        fraction_done: float,
        on_cubes: bool,
    ) -> _Attempt:
        """Tries one leap. A single generation is never given up, as there is nothing shorter."""
        effort = Budget()  # This has no limits. It only measures the leap's work and time.

        def fraction_used() -> float:
            return max(effort.work / allowance, effort.elapsed / self._most_seconds)

        def watch() -> None:
            self._watch_crowding(fraction_done)
            if generations > 1 and fraction_used() > 1:
                raise AllowanceSpent

        tree = tree_of(start)
        before = tree.store.solved()
        # These two stand if the leap is given up.
        reached = start
        used = math.inf
        try:
            budget = Budget(progress=watch, whole=self._budget)
            later, done = leap(
                tree, start.rule, generations, budget, lands_when_spent=True, on_cubes=on_cubes
            )
            reached = later_pattern(start, later, done)
            used = fraction_used()
        except AllowanceSpent:
            pass
        except MemoryLimitError:
            self._shortages += 1
            if generations == 1 or self._shortages > _MOST_SHORTAGES:
                raise
        finally:
            self.work += effort.work
        after = tree.store.solved()
        cost = LeapCost(
            work=effort.work,
            generations=reached.generation - start.generation,
            squares=after.squares - before.squares,
            batches=after.batches - before.batches,
        )
        return _Attempt(reached, used, cost)


def _may_use_cubes(start: Pattern, way: int) -> bool:
    """Whether the engine's method allows cubes, and they could take the pattern the whole way."""
    if start.engine.method not in ("auto", "cubes") or start.rule.meaning.grid:
        return False
    return fits_cubes(tree_of(start), way)
