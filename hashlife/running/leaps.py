"""The schedule of leaps: each as long as it can be, while a stop would lose little."""

import math

from ..errors import MemoryLimitError
from ..pattern import Pattern, later_pattern, tree_of
from ..support.budget import AllowanceSpent, Budget
from ..tree.crowding import CrowdingWatch

# A leap may take this share of the work done so far, and of the time limit. That is all that a
# stop can lose.
SHARE_AT_RISK = 0.2

# Any leap may do the first amount of work. However short, it passes over the whole pattern, so it
# may also take some tens of such passes.
_LEAST_ALLOWANCE, _ALLOWANCE_PER_NODE = 400_000, 100

# A run gives up once more than this many of its leaps have run out of memory.
_MOST_SHORTAGES = 6


class Leaps:
    def __init__(self, start: Pattern, budget: Budget, time_limit: float) -> None:
        self._budget, self._most_seconds = budget, max(SHARE_AT_RISK * time_limit, 1e-9)
        self._watch_crowding = CrowdingWatch(tree_of(start).store)
        self.work = 0
        """Of the leaps alone, which may be made from different threads."""
        self.work_for_size = 0
        """What the pattern's size allows a leap. It is counted only when a leap has overrun."""
        self.forget_pace()

    def forget_pace(self) -> None:
        """At the start, and after a skip: the pace so far says nothing of what is to come."""
        # Leaps are 2^_step_log2 generations. The first try is for the whole way.
        self._step_log2 = math.inf
        self._last_done_log2 = 2  # Leaps of up to 8 generations all cost about the same.
        self._doublings = 1  # How much longer the next leap is, after an easy one.
        self._shortages = 0

    def leap(self, start: Pattern, way: int, share_at_risk: float, share_done: float) -> Pattern:
        """Goes some of the way. A leap that overruns gives `start`, and the next is shorter."""
        # The odd generations go first, as within one leap, so that the rest all stay aligned.
        step_log2 = int(min(self._step_log2, way.bit_length()))
        generations = way % (1 << step_log2) or 1 << step_log2
        allowance = max(_LEAST_ALLOWANCE, share_at_risk * self.work, self.work_for_size)
        later, share_used = self._attempt(start, generations, allowance, share_done)
        done = later.generation - start.generation
        if done == generations:
            self._last_done_log2 = step_log2
            if share_used < 1 / 3 and generations < way:
                self._step_log2 = step_log2 + self._doublings
                self._doublings = 2 * self._doublings if share_used < 1 / 30 else 1
            return later
        size_before = self.work_for_size
        with self._budget.binding():
            self.work_for_size = _ALLOWANCE_PER_NODE * tree_of(later).distinct_nodes()
        if done:
            self._last_done_log2 = done.bit_length() - 1  # Tiles lose nothing by aiming too far.
        elif self.work_for_size <= 2 * max(allowance, size_before):
            # A shorter leap finds most of its work in the memo, and holds less at once.
            self._step_log2 = min((generations - 1).bit_length() - 1, self._last_done_log2 + 1)
            self._doublings = 1
        return later

    def _attempt(
        self, start: Pattern, generations: int, allowance: float, share_done: float
    ) -> tuple[Pattern, float]:
        """The generation reached, and the share of its allowance or time that was used."""
        effort = Budget()

        def share_used() -> float:
            return max(effort.work / allowance, effort.elapsed / self._most_seconds)

        def watch() -> None:
            self._watch_crowding(share_done)
            if generations > 1 and share_used() > 1:
                raise AllowanceSpent

        try:
            budget = Budget(progress=watch, whole=self._budget)
            tree, done = tree_of(start).leap(start.rule, generations, budget)
            return later_pattern(start, tree, done), share_used()
        except AllowanceSpent:
            return start, math.inf
        except MemoryLimitError:
            self._shortages += 1  # Creeping on at the memory limit would never end.
            if generations == 1 or self._shortages > _MOST_SHORTAGES:
                raise
            return start, math.inf
        finally:
            self.work += effort.work
