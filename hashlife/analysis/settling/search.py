"""The search for a settlement."""

from __future__ import annotations

import contextlib
import heapq
import itertools
from collections.abc import Generator, Iterator, Sequence

from ...errors import LimitError, MemoryLimitError
from ...pattern import Pattern, advanced
from ...support.budget import MILLION, AllowanceSpent, Budget
from ...support.quantities import LIMIT
from ...tree.cycles import Cycle
from ..objects.ash import Ash, dissect
from ..objects.cycles import box_of, cycle_between, least_cycle
from .final_state import FinalState
from .periods import sampled_period, search_cycle
from .settlement import Settlement, kind_of, repeating

# Unless told, the search ends at this many generations for each cell of the pattern's length.
_HORIZON = 1 << 64

# The longest period sought in ash. Wider windows cost more, so each is tried once, from an age.
_WINDOW = 32
_WIDER_WINDOWS = ((1 << 16, 256), (1 << 20, 1024), (1 << 24, 4096), (1 << 48, 4096))

# Each of these is tried where it just fits before the last generation.
_LAST_WINDOWS = (256, _WINDOW, 4, 1)

_FIRST_LEAP_ALLOWANCE = 750_000
_SAMPLING_ALLOWANCE = 6 * MILLION

# Until one of the methods has done this much work, they take turns: so many steps to a leap.
_WORK_BY_TURNS, _STEPS_PER_LEAP = 3 * MILLION, 8

_LARGE_POPULATION = 5000


def near_origin(pattern: Pattern) -> Pattern:
    """The same shape where its tree is shallow, as a fate does not depend on the place."""
    x, y, width, height = box_of(pattern)
    if max(abs(x), abs(y)) > 4 * max(width, height):
        with contextlib.suppress(MemoryLimitError):
            return pattern.shift(-x, -y)
    return pattern


class SettlementSearch:
    """Two methods that share the work: one looks for a period, and one leaps ahead to find ash."""

    def __init__(self, pattern: Pattern, budget: Budget, to: int | None) -> None:
        self._start, self._budget = pattern, budget
        horizon = min(pattern.generation + _HORIZON * max(box_of(pattern)[2:]), LIMIT)
        self._last = horizon if to is None else to
        self._wider_windows = list(_WIDER_WINDOWS)
        self._next_encounter = pattern.generation
        self._for_period = self._look_for_period()
        self._work_done = {self._look_for_ash(): 0, self._for_period: 0}
        self._turns = dict.fromkeys(self._work_done, 0)
        self.checked_to = pattern.generation
        self.populations = [pattern.population]
        """At the start, and then at ages that double."""
        self.stopped_by: LimitError | None = None

    @property
    def is_over(self) -> bool:
        return bool(self.stopped_by) or not self._work_done

    def resume(self, work: float) -> Settlement | None:
        """Goes on for about so much work.

        The first call seeks no period in a pattern that has swollen, which more likely grows.
        """
        pause_at, is_first = self._budget.work + work, not any(self._turns.values())
        while not self.stopped_by and self._budget.work < pause_at:
            methods = [
                method
                for method in self._work_done
                if not (is_first and method is self._for_period and self._has_swollen())
            ]
            if not methods:
                break
            method, work_before = min(methods, key=self._share_used), self._budget.work
            try:
                if settlement := next(method):
                    return settlement
                self._work_done[method] += self._budget.work - work_before
                self._turns[method] += 1
            except StopIteration:
                del self._work_done[method]
            except LimitError as error:
                self.stopped_by = error.with_traceback(None)  # Its frames pin patterns.
        return None

    def _share_used(self, method: Iterator[Settlement | None]) -> float:
        """Turns come before work, so an easy verdict is the same whatever the memo holds."""
        if max(self._work_done.values()) > _WORK_BY_TURNS:
            return self._work_done[method]
        return self._turns[method] / (_STEPS_PER_LEAP if method is self._for_period else 1)

    def _has_swollen(self) -> bool:
        return self.populations[-1] > 4 * self.populations[0] + _LARGE_POPULATION

    def _look_for_period(self) -> Iterator[Settlement | None]:
        for state, cycle in search_cycle(self._start, self._last, self._budget):
            self.checked_to = max(self.checked_to, state.generation)
            yield self._from_cycle(state, cycle) if cycle else None

    def _look_for_ash(self) -> Iterator[Settlement | None]:
        start = state = self._start
        if not start:
            yield Settlement("dies", start.generation, start.generation, start)
        if start.population > _LARGE_POPULATION:
            yield self._from_samples()
        span = self._last - start.generation
        doublings = (1 << power for power in range(span.bit_length()))
        last_windows = {span - window: window for window in _LAST_WINDOWS if window <= span}
        for age, _ in itertools.groupby(heapq.merge(doublings, sorted({*last_windows, span}))):
            earlier = state
            state = yield from self._leap(state, start.generation + age)
            self.checked_to = max(self.checked_to, state.generation)
            if not state:
                yield self._from_cycle(state, Cycle(1, 0, 0))
            if age and (cycle := cycle_between(start, state) or cycle_between(earlier, state)):
                yield self._from_cycle(state, cycle)

            # A large pattern is dear to take apart, so that waits until its population recurs,
            # as that of ash soon does, or until the last chance.
            population = state.population
            if age in last_windows:
                window = last_windows[age]
                is_promising = population < 2 * self.populations[-1]
            else:
                window = _WINDOW if min(age, span - age) >= _WINDOW else 0
                is_promising = population in self.populations
            if age.bit_count() == 1 or age == span:
                self.populations.append(population)
            is_worthwhile = is_promising or population <= _LARGE_POPULATION
            if window and is_worthwhile and state.generation >= self._next_encounter:
                yield self._from_ash(state, window)
            else:
                yield None

    def _leap(self, state: Pattern, generation: int) -> Generator[None, None, Pattern]:
        """Pauses now and then, so that one leap cannot take all the effort. The memo keeps the
        work between tries."""
        allowance = _FIRST_LEAP_ALLOWANCE
        while True:
            with contextlib.suppress(AllowanceSpent):
                return advanced(state, generation - state.generation, self._budget.part(allowance))
            allowance += allowance // 2
            yield None

    def _from_samples(self) -> Settlement | None:
        """Only a short cut: a period that it misses is left to the other method."""
        start, period = self._start, None
        with contextlib.suppress(AllowanceSpent):
            period = sampled_period(start, self._budget.part(_SAMPLING_ALLOWANCE))
        if period is None or start.generation + period > self._last:
            return None
        later = advanced(start, period, self._budget)
        cycle = cycle_between(start, later)
        return repeating(start, cycle, later.generation, self._budget) if cycle else None

    def _from_cycle(self, state: Pattern, cycle: Cycle) -> Settlement:
        cycle = least_cycle(state, cycle, self._budget)
        return self._settlement(state, cycle, [(state, cycle)], [], None, state.generation)

    def _from_ash(self, state: Pattern, window: int) -> Settlement | None:
        ash = dissect(state, window, self._budget)
        age = state.generation - self._start.generation
        if not ash and self._wider_windows and self._wider_windows[0][0] <= age:
            window = min(self._wider_windows.pop(0)[1], self._last - state.generation)
            ash = dissect(state, window, self._budget)
        if not ash:
            return None
        encounters = list(ash.encounters(self._budget))
        if ahead := [each.start for each in encounters if each.stop > state.generation]:
            self._next_encounter = min(ahead)
            return None
        cycle = ash.cycle
        # Stationary bodies keep to their own ground, so their common period is already the least.
        if cycle and cycle.moves:
            cycle = least_cycle(state, cycle, self._budget)
        fleets = [(fleet.pattern, fleet.cycle) for fleet in ash.fleets]
        return self._settlement(state, cycle, fleets, encounters, ash, state.generation + window)

    def _settlement(
        self,
        state: Pattern,
        cycle: Cycle | None,
        fleets: Sequence[tuple[Pattern, Cycle]],
        encounters: Sequence[range],
        ash: Ash | None,
        checked_to: int,
    ) -> Settlement:
        start = self._start
        final = FinalState(fleets, self._budget)
        if cycle and final.matches(start):
            return Settlement(kind_of(cycle), start.generation, checked_to, start, cycle, ash)
        settles_at = stopped_by = None
        try:
            settles_at = final.first_generation(start, state.generation, encounters)
        except LimitError as error:
            stopped_by = error.with_traceback(None)
        if not state:
            return Settlement(
                "dies", settles_at, settles_at or checked_to, state, stopped_by=stopped_by
            )
        return Settlement("stabilises", settles_at, checked_to, state, cycle, ash, stopped_by)
