"""The ways to a settlement: a period of the whole, and ash that can be taken apart."""

import contextlib
import functools
import heapq
import itertools
from collections.abc import Iterator

from ...errors import LimitError
from ...pattern import Pattern, advanced, box_of, later_pattern, tree_of
from ...support.budget import Budget, OutOfReach
from ...support.quantities import LIMIT
from ...support.scheduler import Scheduler, Search, Share, in_turns
from ...tree.ash import Body, settled
from ...tree.cycles import Claim, Cycle, as_cycle, least_cycle
from ...tree.periods import Guess, PeriodSearch, Stop
from ..ash import NOT_PLAIN, Ash, common_cycle, dissect
from ..effort import detached, ran_out, resource_of
from ..timeline import Timeline
from .final_state import FinalState
from .settlement import Settlement, kind_of

# Unless told, the search ends at this many generations for each cell of the pattern's length.
_HORIZON = 1 << 64

# The longest period sought in ash. Wider windows cost more, so each is tried once, from an age.
_WINDOW = 32
_WIDER_WINDOWS = ((1 << 16, 256), (1 << 20, 1024), (1 << 24, 4096), (1 << 48, 4096))

# Each of these is tried where it just fits before the last generation.
_LAST_WINDOWS = (256, _WINDOW, 4, 1)

# Before this age, the rounds of the period search cover all that a doubling could show it.
_YOUNG = 1 << 12

_LARGE_POPULATION, _VAST_POPULATION = 5000, 1_000_000
_HEAD_START = 4_000_000


def near_origin(pattern: Pattern, budget: Budget) -> Pattern:
    """The same shape where its tree is shallow, as a fate does not depend on the place."""
    x, y, width, height = box_of(pattern)
    if max(abs(x), abs(y)) > 4 * max(width, height) and not pattern.rule.meaning.grid:
        with contextlib.suppress(LimitError), budget.binding():
            return pattern.shift(-x, -y)
    return pattern


def is_finite(pattern: Pattern) -> bool:
    """Whether it is on a grid that has only so many cells."""
    return bool((grid := pattern.rule.meaning.grid) and grid.is_finite)


def settled_soon(pattern: Pattern, budget: Budget, to: int | None) -> Settlement | None:
    """The settlement of a small pattern that takes little work, which the kernel finds whole."""
    start, proof = pattern.generation, None
    last_age = (LIMIT if to is None else to) - start
    with contextlib.suppress(LimitError):
        proof = settled(tree_of(pattern), pattern.rule, last_age, _LARGE_POPULATION, budget)
    if not proof:
        return None
    settles_at, checked_to = start + proof.settling_age, start + proof.checked_age
    final = later_pattern(pattern, proof.tree, proof.age)
    if not final:
        return Settlement("dies", settles_at, settles_at, final)
    cycle = _whole_cycle(final, proof.bodies, Budget())
    if cycle and settles_at == start:
        checked_to = min(checked_to, start + cycle.period)
        return Settlement(kind_of(cycle), start, checked_to, pattern, cycle, proof.bodies)
    return Settlement("stabilises", settles_at, checked_to, final, cycle, proof.bodies)


def _whole_cycle(state: Pattern, bodies: list[Body], budget: Budget) -> Cycle | None:
    """Stationary bodies keep to their own ground, so their common period is already the least."""
    cycle = common_cycle(bodies)
    is_fleet = cycle and cycle.moves and (bodies[1:] or bodies[0].copies[1:])
    return least_cycle(tree_of(state), state.rule, cycle, budget) if cycle and is_fleet else cycle


class Settling:
    """The search for a settlement, and what it has seen on the way."""

    def __init__(self, pattern: Pattern, budget: Budget, to: int | None) -> None:
        self._start, self._budget, self._lengths = pattern, budget, [tree_of(pattern).diameter()]
        self._is_open_ended = to is None
        horizon = min(pattern.generation + _HORIZON * self._lengths[0], LIMIT)
        self._last = horizon if to is None else to
        start = Stop(pattern.generation, tree_of(pattern))
        self._periods = PeriodSearch(start, pattern.rule, budget, self._last)
        self._wider_windows = list(_WIDER_WINDOWS)
        self._leapt_to = self._next_encounter = pattern.generation
        # The fixed limit that keeps the ash from being proved.
        self._obstacle = None if pattern.rule.is_plain or is_finite(pattern) else NOT_PLAIN
        self._stopped_by: LimitError | None = None
        self.populations = [pattern.population]
        """At the start, and then at ages that double."""
        self.is_over = False

    @property
    def checked_to(self) -> int:
        return max(self._leapt_to, self._periods.reached)

    @property
    def note(self) -> str | None:
        """Why nothing was found. More time is advised only if no fixed limit stands in the way."""
        if self._stopped_by and self._obstacle:
            return f"{self._obstacle}, and {resource_of(self._stopped_by)} ran out in any case"
        return ran_out(self._stopped_by) if self._stopped_by else self._obstacle

    def stop(self, error: LimitError) -> None:
        self._stopped_by = self._stopped_by if self.is_over else detached(error)

    def search(self) -> Iterator[Settlement | None]:
        shares: dict[Search[Settlement], Share] = {
            self._tested(self._periods.rounds()): self._share_for_periods,
            self._doublings(): 1,
            self._tested(self._periods.baby_steps()): lambda: self._share_for_periods() / 4,
        }
        if self._start.population > _VAST_POPULATION:
            # Watching one end costs less than the first leap of the whole.
            rounds = next(iter(shares))
            yield Scheduler(self._budget, {rounds: 1}, self.stop).grant(_HEAD_START)
        yield from Scheduler(self._budget, shares, self.stop).turns()
        self.is_over = True

    def _share_for_periods(self) -> float:
        """What repeats has a bounded length, so a pattern that is far longer than ever waits. One
        that began long may be growing all the same, so the latest doublings count too."""
        *before, length = self._lengths
        if before[5:] and 2 * length > 3 * max(before):
            return 0
        return 0.1 if before[5:] and length > before[-1] > before[-2] > before[-3] else 1

    def _tested(self, guesses: Search[Guess]) -> Search[Settlement]:
        for guess in guesses:
            if not isinstance(guess, Guess):
                yield guess
            elif guess.generation + guess.period <= self._last:
                test = functools.partial(self._from_guess, guess)
                yield (yield from in_turns(test, self._budget))

    def _from_guess(self, guess: Guess, budget: Budget) -> Settlement | None:
        state = Timeline(self._start).after(guess.generation - self._start.generation, budget)
        if not (cycle := Claim(tree_of(state), state.rule, *guess).tested(budget)):
            return None
        return self._from_cycle(state, cycle, guess.generation + cycle.period)

    def _doublings(self) -> Search[Settlement]:
        start = state = self._start
        span = self._last - start.generation
        doublings = (1 << power for power in range(span.bit_length()))
        last_windows = {span - window: window for window in _LAST_WINDOWS if window <= span}
        if not start:
            yield self._from_cycle(start, Cycle(1, 0, 0), start.generation)
        for age, _ in itertools.groupby(heapq.merge(doublings, sorted({*last_windows, span}))):
            earlier, way = state, start.generation + age - state.generation
            state = yield from in_turns(functools.partial(advanced, state, way), self._budget)
            self._leapt_to = state.generation
            tree, rule = tree_of(state), state.rule
            for before, gap in ((start, age), (earlier, way)) if way else ():
                if cycle := as_cycle(tree_of(before), tree, gap, rule):
                    cycle = least_cycle(tree, rule, cycle, self._budget)
                    yield self._from_cycle(state, cycle, state.generation)
            if not state:
                yield self._from_cycle(state, Cycle(1, 0, 0), state.generation)
            if age >= _YOUNG and span - age >= age // 8:  # The search needs room to go on.
                self._periods.latest = Stop(state.generation, tree)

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
            if age.bit_count() == 1:
                self._lengths.append(tree_of(state).diameter())
            is_worthwhile = is_promising or population <= _LARGE_POPULATION
            is_due = window and is_worthwhile and state.generation >= self._next_encounter
            yield self._from_ash(state, window) if is_due and state.rule.is_plain else None
        if self._is_open_ended and not self._obstacle:
            self._obstacle = (
                "two parts may meet after the last generation examined; look further with --to"
                if self._next_encounter > self._last
                else f"a part with a period over {_WIDER_WINDOWS[-1][1]:,} is not sought"
            )

    def _from_cycle(self, state: Pattern, cycle: Cycle, checked_to: int) -> Settlement:
        return self._settlement(state, cycle, None, checked_to)

    def _from_ash(self, state: Pattern, window: int) -> Settlement | None:
        """If a wider window is due, it is tried too: alone, and then with as long a past."""
        age, left = state.generation - self._start.generation, self._last - state.generation
        try:
            ash = dissect(state, window, self._budget)
            if not ash and self._wider_windows and self._wider_windows[0][0] <= age:
                window = min(self._wider_windows.pop(0)[1], left)
                ash = dissect(state, window, self._budget)
                if not ash and 2 * window <= left:
                    ash = dissect(state, window, self._budget, past=window)
        except OutOfReach as limit:
            self._obstacle = str(limit)
            return None
        if not ash:
            return None
        state, self._obstacle = ash.pattern, None
        if (ahead := ash.next_encounter(state.generation, self._budget)) is not None:
            self._next_encounter = ahead
            return None
        cycle = _whole_cycle(state, ash.bodies, self._budget)
        return self._settlement(state, cycle, ash, state.generation + window)

    def _settlement(
        self, state: Pattern, cycle: Cycle | None, ash: Ash | None, checked_to: int
    ) -> Settlement:
        start, bodies = self._start, ash.bodies if ash else None
        if not start.population:
            return Settlement("dies", start.generation, start.generation, start)
        final = FinalState(state, cycle, ash, self._budget)
        if cycle and final.matches(start):
            return Settlement(kind_of(cycle), start.generation, checked_to, start, cycle, bodies)
        settles_at = stopped_by = None
        try:
            settles_at = final.first_generation(start)
        except LimitError as error:
            stopped_by = detached(error)
        if not state.population:
            return Settlement(
                "dies", settles_at, settles_at or checked_to, state, None, None, stopped_by
            )
        return Settlement("stabilises", settles_at, checked_to, state, cycle, bodies, stopped_by)
