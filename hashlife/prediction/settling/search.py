"""The search for a settlement: a proof that a pattern dies, repeats or becomes ash.

`settled_soon` leaves a small pattern wholly to the kernel. `Settling` takes any pattern, and shares
its work between two ways to a proof. One is the search for a period of the whole. The other leaps
to ages that double, and tries to take the pattern apart at each.

An *age* is a number of generations since the start. A pattern's *diameter* is the longer side of
its bounding box.

The search for a period looks for a shape that is seen twice, and is itself two searches. Its
*rounds* each take n steps of one generation and then n steps of n, for ever larger n. Its *baby
steps* go one generation at a time from each generation that the leaps *offer* it.
"""

import contextlib
import functools
import heapq
import itertools
from collections.abc import Iterator

from ...errors import LimitError, MemoryLimitError
from ...pattern import Pattern, advanced, box_of, later_pattern, tree_of
from ...rule import Trait
from ...support.budget import MILLION, Budget
from ...support.quantities import LIMIT
from ...support.scheduler import Scheduler, Search, Share, in_turns
from ...tree.ash import settled, short_cycle
from ...tree.ash_calls import ASH_NEEDS
from ...tree.claims import least_cycle
from ...tree.cycles import Cycle, as_cycle
from ...tree.periods import PeriodGuesser, Repeat, prove_guesses
from ...tree.quadtree import Tree
from ...tree.watches import Guess, Moment
from ..effort import detached, ran_out, resource_of
from ..timeline import Timeline
from .ash_search import FEW_CELLS, AshSearch
from .final_state import cycle_of_bodies, settlement_by_cycle
from .settlement import Settlement, kind_of

_NO_ASH_IN_RULE = (
    "in this rule only a period of the whole pattern is sought, and not ships that leave"
)

# If no last generation is given, the search ends at its *horizon*, which is this many generations
# for each cell of the pattern's diameter.
_HORIZON_PER_CELL = 1 << 64

# From this age on, the generations that the leaps reach are offered to the search for a period.
# That search soon covers the earlier ones by itself.
_LEAST_OFFERED_AGE = 1 << 12

# If a pattern has over this many cells, the search for a period first does some work alone.
# That search watches only one end of the pattern, which costs less than one leap of the whole.
_VAST_POPULATION = 1_000_000
_HEAD_START_WORK = 4 * MILLION

# Leaps gain little on a machine until it has been through a period, and flat tiles are then several
# times quicker. So at this age a large pattern that is not spreading gets one *flat run*, to see
# whether it comes back. A small pattern has had such a test in `settled_soon`.
_AGE_OF_FLAT_RUN = 128

# The run is wasted on a pattern that does not come back, so it is limited in its generations, and
# in those times its cells. It is not made if it could find only what the first rounds soon do.
_LONGEST_FLAT_RUN = 1024
_MOST_CELL_GENERATIONS_OF_FLAT_RUN = 25_000_000
_SHORTEST_FLAT_RUN = 256

# The trend of the diameter means little until it has been measured more than this many times.
_FEW_DIAMETERS = 6

# A pattern is *distant* if its corner is over this many diameters from the origin, along an axis.
_DISTANT_DIAMETERS = 4

_EMPTY_CYCLE = Cycle(period=1, dx=0, dy=0)


def near_origin(pattern: Pattern, budget: Budget) -> Pattern:
    """Moves a distant pattern to the origin, where its tree is shallow and its fate the same."""
    if not pattern.rule.has(Trait.SAME_EVERYWHERE):
        return pattern
    x, y, width, height = box_of(pattern)
    is_distant = max(abs(x), abs(y)) > _DISTANT_DIAMETERS * max(width, height)
    if is_distant:
        with contextlib.suppress(LimitError), budget.binding():
            return pattern.shift(-x, -y)
    return pattern


def is_finite(pattern: Pattern) -> bool:
    """Whether the pattern is on a grid that has only finitely many cells."""
    grid = pattern.rule.meaning.grid
    return grid is not None and grid.is_finite


def settled_soon(pattern: Pattern, budget: Budget, to: int | None) -> Settlement | None:
    """Returns the settlement of a small pattern, if the kernel finds it with little work."""
    start = pattern.generation
    last = LIMIT if to is None else to
    if pattern and pattern.population == 0:
        return None  # It has only a History rule's marks, and is dead already whatever those do.
    try:
        proof = settled(tree_of(pattern), pattern.rule, last - start, FEW_CELLS, budget)
    except LimitError:
        return None  # The general search will meet the same limit, and report it.
    if not proof:
        return None
    settles_at = start + proof.settling_age
    checked_to = start + proof.checked_age
    final = later_pattern(pattern, proof.tree, proof.age)  # This is some generation of the ash.
    if final.population == 0:
        return Settlement("dies", settles_at, settles_at, final)
    # The fate is proved by now, so this last small step is given no limit.
    cycle = cycle_of_bodies(final, proof.bodies, Budget())
    if cycle and settles_at == start:
        # The pattern repeats as a whole from the start, and one period is enough to prove that.
        checked_to = min(checked_to, start + cycle.period)
        return Settlement(kind_of(cycle), start, checked_to, pattern, cycle, proof.bodies)
    return Settlement("stabilises", settles_at, checked_to, final, cycle, proof.bodies)


class Settling:
    """The search for any pattern's settlement, and what it has seen on the way.

    Args:
        to: the last generation to examine. With None, the search ends at a far horizon.
    """

    def __init__(self, pattern: Pattern, budget: Budget, to: int | None) -> None:
        self.populations = [pattern.population]
        """The populations at the start, at ages that double, and at the end. The last is the
        greatest of a few, as a replicator may be at its emptiest in every power of two."""
        self.is_over = False
        """Whether the search has done all that it can."""
        self._start = pattern
        self._budget = budget
        diameter = tree_of(pattern).diameter()
        self._diameters = [diameter]  # At the start, and at ages that double.
        horizon = min(pattern.generation + _HORIZON_PER_CELL * diameter, LIMIT)
        self._last = horizon if to is None else to
        self._is_open_ended = to is None
        self._leapt_to = pattern.generation
        self._has_made_all_leaps = False
        self._peak_near_end = 0
        self._stopped_by: LimitError | None = None
        self._periods = PeriodGuesser(_moment_of(pattern), pattern.rule, budget, self._last)
        self._ash = AshSearch(pattern, self._last, budget)
        self._seeks_ash = pattern.rule.has(ASH_NEEDS)

    @property
    def checked_to(self) -> int:
        """The furthest generation that has been examined."""
        return max(self._leapt_to, self._periods.reached)

    @property
    def note(self) -> str | None:
        """Why nothing was found.

        An *obstacle* is a fixed limit of the search, which more time or memory would not overcome.
        So the note advises more of those only if there is no obstacle.
        """
        obstacle = self._obstacle()
        if not self._stopped_by:
            return obstacle
        if obstacle:
            return f"{obstacle}, and {resource_of(self._stopped_by)} ran out in any case"
        return ran_out(self._stopped_by)

    def stop(self, error: LimitError) -> None:
        """Records that time or memory ran out, unless the search was already over."""
        if not self.is_over:
            self._stopped_by = detached(error)

    def search(self) -> Iterator[Settlement | None]:
        """Yields None after each turn, and the settlement when it is proved."""
        rounds = self._settlements_from(self._periods.rounds())
        baby_steps = self._settlements_from(self._periods.baby_steps())
        if self._start.population > _VAST_POPULATION:
            # The rounds get a head start, and this yields their settlement if they find one.
            yield Scheduler(self._budget, {rounds: 1}, self.stop).grant(_HEAD_START_WORK)
        shares: dict[Search[Settlement | Moment], Share] = {
            rounds: self._share_for_rounds,
            self._doublings(): 1,
            baby_steps: lambda: self._share_for_rounds() / 4,
        }
        for found in Scheduler(self._budget, shares, self.stop).turns():
            if isinstance(found, Moment):
                self._periods.offer(found)
                yield None
            else:
                yield found
            if self._ash.rules_out_settling:
                self._leapt_to = self._last  # The bodies are known to stay apart until then.
                break
        self.is_over = True

    def _obstacle(self) -> str | None:
        """Returns a note of the fixed limit that stands in the way of a proof, if one does."""
        # No ship can leave a finite grid, so there every fate is a period of the whole.
        if not self._seeks_ash and not is_finite(self._start):
            return _NO_ASH_IN_RULE
        if self._ash.rules_out_settling or (self._is_open_ended and self._has_made_all_leaps):
            return self._ash.why_not_found()
        return self._ash.obstacle

    def _share_for_rounds(self) -> float:
        """Returns the share of the work that goes to the rounds of the search for a period.

        A pattern that repeats has a bounded diameter, so the share is less while it is spreading.
        """
        diameters = self._diameters
        if len(diameters) <= _FEW_DIAMETERS:
            return 1
        if 2 * diameters[-1] > 3 * max(diameters[:-1]):
            return 0  # The pattern is over 1.5 times as wide as it has ever been.
        # A pattern that began wide spreads by a smaller ratio, but does so at every doubling.
        if diameters[-4] < diameters[-3] < diameters[-2] < diameters[-1]:
            return 0.1
        return 1

    def _settlements_from(self, guesses: Search[Guess]) -> Search[Settlement]:
        """Turns each guess that proves true into a settlement."""
        start = self._start

        def tree_at(generation: int, budget: Budget) -> Tree:
            return tree_of(Timeline(start).after(generation - start.generation, budget))

        for found in prove_guesses(guesses, tree_at, start.rule, self._budget):
            if isinstance(found, Repeat):
                final = later_pattern(start, found.tree, found.generation - start.generation)
                checked_to = found.generation + found.cycle.period
                yield settlement_by_cycle(start, final, found.cycle, checked_to, self._budget)
            else:
                yield found

    def _doublings(self) -> Search[Settlement | Moment]:
        """Leaps to ages that double, and seeks a proof at each.

        Where it finds none, it yields the generation reached, as a `Moment` from which the search
        for a period may go on.
        """
        start = self._start
        if not start:
            yield settlement_by_cycle(start, start, _EMPTY_CYCLE, start.generation, self._budget)
        state = start
        for age in self._ages():
            previous = state
            leap = start.generation + age - previous.generation
            state = yield from in_turns(functools.partial(advanced, previous, leap), self._budget)
            self._leapt_to = state.generation
            if cycle := self._cycle_shown_by_leap(previous, state):
                yield settlement_by_cycle(start, state, cycle, state.generation, self._budget)

            earlier_populations = self.populations.copy()
            self._take_measures(state, age)
            if cycle := self._cycle_shown_by_flat_run(state, age):
                checked_to = state.generation + cycle.period
                yield settlement_by_cycle(start, state, cycle, checked_to, self._budget)

            settlement = self._ash.attempt(state, earlier_populations) if self._seeks_ash else None
            # The search for a period goes on from the furthest moment that it is offered, and may
            # not pass the last generation. So it is offered none that is very near the last.
            leaves_room_for_a_period = self._last - state.generation >= age // 8
            if settlement:
                yield settlement
            elif age >= _LEAST_OFFERED_AGE and leaves_room_for_a_period:
                yield _moment_of(state)
            else:
                yield None
        self._has_made_all_leaps = True

    def _ages(self) -> Iterator[int]:
        """Yields the ages to leap to, in rising order and each only once.

        They are the powers of two, the last age, and a few just before it at which the search for
        ash wants a try. They are made one at a time, as there may be 65,536 powers of two, and the
        largest take 8 KiB each.
        """
        last_age = self._last - self._start.generation
        powers_of_two = (1 << power for power in range(last_age.bit_length()))
        with_repeats = heapq.merge(powers_of_two, [*self._ash.last_ages, last_age])
        for age, _ in itertools.groupby(with_repeats):
            yield age

    def _cycle_shown_by_leap(self, previous: Pattern, state: Pattern) -> Cycle | None:
        """Returns the pattern's shortest cycle, if the leap from `previous` to `state` shows it.

        It does if `state` has the shape of `previous` or of the start, or is empty.

        This is separate from the search for a period, because the cells are already in hand.
        Comparing them is an exact proof that costs next to nothing.
        """
        if state.generation > previous.generation:  # The first age may be 0.
            tree = tree_of(state)
            for earlier in (self._start, previous):
                gap = state.generation - earlier.generation
                if cycle := as_cycle(tree_of(earlier), tree, gap, state.rule):
                    return least_cycle(tree, state.rule, cycle, self._budget)
        return None if state else _EMPTY_CYCLE

    def _cycle_shown_by_flat_run(self, state: Pattern, age: int) -> Cycle | None:
        """Returns the pattern's shortest cycle, if a flat run is due at this age and finds it."""
        is_spreading = self._share_for_rounds() < 1
        # In a rule of many states, a generation on flat tiles costs far more.
        if age != _AGE_OF_FLAT_RUN or is_spreading or state.rule.states > 2:
            return None
        population = state.population
        if population <= FEW_CELLS:
            return None
        affordable = _MOST_CELL_GENERATIONS_OF_FLAT_RUN // population
        longest = min(_LONGEST_FLAT_RUN, affordable, self._last - state.generation)
        if longest < _SHORTEST_FLAT_RUN:
            return None
        with contextlib.suppress(MemoryLimitError):  # The other searches may need less memory.
            return short_cycle(tree_of(state), state.rule, longest, 2 * population, self._budget)
        return None

    def _take_measures(self, state: Pattern, age: int) -> None:
        """Notes the population and diameter at each power of two, and the last population too."""
        is_doubling = age.bit_count() == 1
        if not is_doubling:  # The only other ages are at the end, or near it.
            self._peak_near_end = max(self._peak_near_end, state.population)
        if state.generation == self._last:
            self.populations.append(max(self._peak_near_end, state.population))
        elif is_doubling:
            self.populations.append(state.population)
        if is_doubling:
            self._diameters.append(tree_of(state).diameter())


def _moment_of(pattern: Pattern) -> Moment:
    return Moment(pattern.generation, tree_of(pattern))
