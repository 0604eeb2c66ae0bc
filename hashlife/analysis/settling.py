"""The search for a proof that a pattern dies, repeats, or leaves only ash and escaping ships."""

from __future__ import annotations

import contextlib
import heapq
import itertools
import time
from collections.abc import Generator, Iterator, Sequence
from typing import Literal, NamedTuple

from ..errors import LimitError, MemoryLimitError, TimeLimitError
from ..pattern import Pattern
from ..quantities import LIMIT
from .ash import Ash, dissect
from .budget import Budget
from .periods import Cycle, box_of, cycle_between, least_cycle, sampled_period, search_cycle

FiniteKind = Literal["dies", "still_life", "oscillator", "spaceship", "stabilises"]

# Unless told, the search ends at this many generations for each cell of the pattern's length.
_HORIZON = 1 << 64

# The longest period sought in ash. Wider windows cost more, so each is tried once, from an age.
_WINDOW = 32
_WIDER_WINDOWS = ((1 << 16, 256), (1 << 20, 1024), (1 << 24, 4096), (1 << 48, 4096))

# Each of these is tried where it just fits before the last generation.
_LAST_WINDOWS = (256, _WINDOW, 4, 1)

_FIRST_PATIENCE_SECONDS = 0.25
_COUNTED_SECONDS, _STEPS_PER_LEAP = 1.0, 8
_SAMPLING_SECONDS = 2
_LARGE_POPULATION = 5000


class Settlement(NamedTuple):
    """A proved fate. Generations are absolute."""

    kind: FiniteKind
    settles_at: int | None
    """The first generation of the final state; None if the budget ran out while finding it."""
    checked_to: int
    final: Pattern
    """A generation in the final state."""
    cycle: Cycle | None = None
    """The least cycle of the final state, if that repeats as a whole."""
    ash: Ash | None = None

    @property
    def period(self) -> int | None:
        return self.cycle.period if self.cycle else None


def settle(pattern: Pattern, *, seconds: float, to: int | None) -> Settlement | None:
    """The pattern's fate, if a finite one is proved in so many seconds and by generation `to`."""
    return Search(near_origin(pattern), Budget(seconds), to).resume(seconds)


def near_origin(pattern: Pattern) -> Pattern:
    """The same shape where its tree is shallow, as a fate does not depend on the place."""
    x, y, width, height = box_of(pattern)
    if max(abs(x), abs(y)) > 4 * max(width, height):
        with contextlib.suppress(MemoryLimitError):
            return pattern.shift(-x, -y)
    return pattern


def repeating(pattern: Pattern, cycle: Cycle, checked_to: int, budget: Budget) -> Settlement:
    """The fate of a pattern that is known to have this cycle from the start."""
    cycle = least_cycle(pattern, cycle, budget)
    return Settlement(_kind_of(cycle), pattern.generation, checked_to, pattern, cycle)


def _kind_of(cycle: Cycle) -> FiniteKind:
    return "spaceship" if cycle.moves else "oscillator" if cycle.period > 1 else "still_life"


class Search:
    """Two methods that share the time: one looks for a period, and one leaps ahead to find ash."""

    def __init__(self, pattern: Pattern, budget: Budget, to: int | None) -> None:
        self._start, self._budget = pattern, budget
        horizon = min(pattern.generation + _HORIZON * max(box_of(pattern)[2:]), LIMIT)
        self._last = horizon if to is None else to
        self._wider_windows = list(_WIDER_WINDOWS)
        self._next_encounter = pattern.generation
        self._for_period = self._look_for_period()
        self._seconds_used = {self._look_for_ash(): 0.0, self._for_period: 0.0}
        self._turns = dict.fromkeys(self._seconds_used, 0)
        self.checked_to = pattern.generation
        self.populations = [pattern.population]
        """At the start, and then at ages that double."""
        self.stopped_by: LimitError | None = None

    @property
    def is_over(self) -> bool:
        return bool(self.stopped_by) or not self._seconds_used

    def resume(self, seconds: float, *, thorough: bool = False) -> Settlement | None:
        """Goes on for about so long. Unless thorough, seeks no period in what has swollen."""
        pause = Budget(seconds)
        while not self.stopped_by:
            methods = [
                method
                for method in self._seconds_used
                if thorough or method is not self._for_period or not self._has_swollen()
            ]
            if not methods:
                break
            method = min(methods, key=self._share_used)
            began = time.monotonic()
            try:
                if settlement := next(method):
                    return settlement
                self._seconds_used[method] += time.monotonic() - began
                self._turns[method] += 1
            except StopIteration:
                del self._seconds_used[method]
            except LimitError as error:
                self.stopped_by = error.with_traceback(None)  # Its frames pin patterns.
            if not pause.remaining:
                break
        return None

    def _share_used(self, method: Iterator[Settlement | None]) -> float:
        """Turns are counted before they are timed, so an easy verdict is the same in every run."""
        if max(self._seconds_used.values()) > _COUNTED_SECONDS:
            return self._seconds_used[method]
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
        """Pauses now and then, so that one leap cannot take all the time. The memo keeps the
        work between tries."""
        patience = _FIRST_PATIENCE_SECONDS
        while True:
            try:
                return self._budget.part(patience).advance(state, generation - state.generation)
            except TimeLimitError:
                self._budget.check()
            patience *= 1.5
            yield None

    def _from_samples(self) -> Settlement | None:
        start, period = self._start, None
        with contextlib.suppress(TimeLimitError):
            seconds = min(_SAMPLING_SECONDS, self._budget.remaining / 4)
            period = sampled_period(start, Budget(seconds))
        if period is None or start.generation + period > self._last:
            return None
        later = self._budget.advance(start, period)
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
        final = _FinalState(fleets, self._budget)
        if cycle and final.matches(start):
            return Settlement(_kind_of(cycle), start.generation, checked_to, start, cycle, ash)
        settles_at = None
        with contextlib.suppress(LimitError):
            settles_at = final.first_generation(start, state.generation, encounters)
        if not state:
            return Settlement("dies", settles_at, settles_at or checked_to, state)
        return Settlement("stabilises", settles_at, checked_to, state, cycle, ash)


class _FinalState:
    """Periodic fleets, run backwards as if each had always been alone."""

    def __init__(self, fleets: Sequence[tuple[Pattern, Cycle]], budget: Budget) -> None:
        self._fleets, self._budget = fleets, budget

    def matches(self, state: Pattern) -> bool:
        """Whether a true generation is exactly the fleets, with no cell in two of them."""
        for fleet, cycle in self._fleets:
            laps, age = divmod(state.generation - fleet.generation, cycle.period)
            rewound = self._budget.advance(fleet, age).shift(laps * cycle.dx, laps * cycle.dy)
            if not rewound <= state:
                return False
            state -= rewound
        return not state

    def first_generation(self, start: Pattern, settled: int, encounters: Sequence[range]) -> int:
        """The first generation from which every one matches, given that this holds at `settled`.

        A match carries on to the next generation except during an encounter. So a bisection
        finds a candidate, and each later encounter is then stepped through.
        """
        while True:
            candidate = self._bisect(start, settled)
            if (lapse := self._lapse(candidate, encounters)) is None:
                return candidate.generation
            start = lapse

    def _bisect(self, low: Pattern, high: int) -> Pattern:
        """A generation that matches, and is `low` itself or follows one that does not."""
        if self.matches(low):
            return low
        while (gap := high - low.generation) > 1:
            middle = self._budget.advance(low, 1 << (gap - 1).bit_length() - 1)
            if self.matches(middle):
                high = middle.generation
            else:
                low = middle
        return self._budget.advance(low, 1)

    def _lapse(self, state: Pattern, encounters: Sequence[range]) -> Pattern | None:
        """A later generation that does not match, after this one that does."""
        for encounter in sorted(encounters, key=lambda encounter: encounter.start):
            while state.generation < encounter.stop:
                state = self._budget.advance(state, max(encounter.start - state.generation, 1))
                if not self.matches(state):
                    return state
        return None
