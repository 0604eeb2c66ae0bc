"""What a run may wait for: a population, or a live cell in a rectangle.

An event never moves the run. It proposes the next stop, which is as far as the run can go without
passing the first generation in which the event comes.

Each event also has a *horizon*: the generation at which a wait gives up, if the caller has set no
last generation.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..boxes import Box, as_box, widened
from ..errors import ArgumentError
from ..pattern import Pattern, tree_of
from ..prediction.laws.formula_search import FormulaSearch
from ..prediction.laws.ladder import horizon_log2
from ..prediction.polynomials import first_reaching
from ..prediction.results import Growth
from ..support.budget import MILLION, Budget, meter
from ..support.quantities import LIMIT, as_integer
from ..support.scheduler import SideSearch
from ..support.wording import to_digits
from ..tree.counting import stretches
from ..tree.periods import Repeat, proved_repeat
from ..tree.quadtree import Tree
from ..tree.watches import Moment
from .watching import RectangleWatch

# No formula is sought until counting the populations has cost this much work.
_QUIET_WORK = MILLION // 10

# A rectangle is watched for one span of generations at a time, and the span doubles while that is
# cheap. At each doubling, the search for a repeat gets at least this much work. Otherwise a cheap
# watch would reach the horizon before even a short period was found.
_WORK_PER_DOUBLING = 20_000


class Proposal(NamedTuple):
    """A later generation, before which the event does not come."""

    generation: int
    cells: Tree | None = None
    """The cells of that generation, if they were worked out on the way."""


class PopulationEvent:
    """The event that the population is at least a given number of cells.

    Every generation is counted in turn. Meanwhile a search tries to prove a *formula*, which gives
    the population of every generation from its `exact_from` on, and so gives the answer at once.
    """

    horizon = LIMIT
    """This is the last generation that any pattern may have."""

    def __init__(self, cells: int, start: Pattern) -> None:
        self.sought = cells
        # This yields the populations of one stretch after another, each with the cells that follow.
        self._counts: Iterator[tuple[list[int], Tree]] = iter(())
        self._counted_to: int | None = None  # The generation that `_counts` would count next.
        self._counting_work = 0
        self._formula_search = FormulaSearch(start)

    def __str__(self) -> str:
        """The event as a checkpoint records it."""
        return f"population {to_digits(self.sought)}"

    def has_come(self, pattern: Pattern) -> bool:
        return pattern.population >= self.sought

    def next_stop(self, latest: Pattern, most: int, budget: Budget) -> Proposal | None:
        """A stop within `most` generations of the latest, or None if the event never comes."""
        if not latest.population:
            return None
        now = latest.generation
        law = self._formula_search.law
        if law and law.exact_from is not None and law.exact_from <= now:
            first = self._first_by_formula(law, now)
            return None if first is None else Proposal(min(first, now + most))
        return self._stop_by_counting(latest, most, budget)

    def _stop_by_counting(self, latest: Pattern, most: int, budget: Budget) -> Proposal:
        """Counts one more stretch, and stops at the event or else just after the stretch."""
        now = latest.generation
        if now != self._counted_to:
            self._counts = stretches(tree_of(latest), latest.rule, budget)
        # `_counts` is about to move on. It can be used again only if the run is sent to the end of
        # this stretch, and only that case sets `_counted_to` again.
        self._counted_to = None
        work_before = meter.work
        populations, later_cells = next(self._counts)
        self._seek_formula(meter.work - work_before, budget)
        if max(populations) >= self.sought:
            age = next(age for age, count in enumerate(populations) if count >= self.sought)
            return Proposal(now + min(age, most))
        if len(populations) > most:
            return Proposal(now + most)
        self._counted_to = now + len(populations)
        return Proposal(self._counted_to, later_cells)

    def _seek_formula(self, counting_work: int, budget: Budget) -> None:
        """Gives the search for a formula as much work as the last stretch took to count.

        It gets none until the counting has become costly.
        """
        self._counting_work += counting_work
        if self._counting_work > _QUIET_WORK:
            self._formula_search.grant(counting_work, budget)

    def _first_by_formula(self, law: Growth, now: int) -> int | None:
        """The first generation from now on that has the population, or None if none ever does.

        The formula has a period, and a *lap* is that many generations. Generations that are whole
        laps apart follow one polynomial, so each generation of the first lap is solved separately.
        The polynomial's degree is at most two, so three populations determine it.
        """
        period = law.period or 1
        firsts = []
        for generation in range(now, now + period):
            populations = [law.population_at(generation + laps * period) for laps in range(3)]
            laps_needed = first_reaching(populations, self.sought)
            if laps_needed is not None:
                firsts.append(generation + laps_needed * period)
        return min(firsts, default=None)


class TouchEvent:
    """The event that a live cell is in a rectangle.

    A `RectangleWatch` finds how far the run can go. In a rule that is not plain, a repeat of the
    whole pattern is sought too. A repeat can prove that the event never comes, even on a grid where
    the watch is too slow to reach the horizon.
    """

    def __init__(self, box: Box, start: Pattern) -> None:
        self.sought = box
        self._box_on_grid = _part_on_grid(box, start)
        self._watch = RectangleWatch(self._box_on_grid)
        # The rectangle is known to be empty from the first of these generations until just before
        # the second.
        self._watched_from = start.generation
        self._watched_to = start.generation
        self._repeat_search: SideSearch[Repeat] = SideSearch()
        x, y, width, height = start.bounding_box or box
        # The horizon allows time for a signal to go from the pattern to the rectangle many times.
        distance = max(abs(x - box.x) + width, abs(y - box.y) + height)
        self.horizon = min(start.generation + (1 << horizon_log2(distance)), LIMIT)

    def __str__(self) -> str:
        """The event as a checkpoint records it."""
        return f"a cell in {','.join(map(to_digits, self.sought))}"

    def has_come(self, pattern: Pattern) -> bool:
        return tree_of(pattern).population_within(self.sought) > 0

    def next_stop(self, latest: Pattern, most: int, budget: Budget) -> Proposal | None:
        """A stop within `most` generations of the latest, or None if the event never comes."""
        if not latest.population:
            return None
        now = latest.generation
        if now != self._watched_to:  # The run has gone on unwatched.
            self._watched_from = now
            self._watched_to = now
        repeat = self._repeat_search.found
        if repeat and now >= self._last_chance(repeat):
            return None

        work_before = meter.work
        watched = self._watch.watch(latest, most, budget)
        work = meter.work - work_before
        if watched.has_doubled:
            work = max(work, _WORK_PER_DOUBLING)
        self._seek_repeat(latest, work, budget)
        self._watched_to = now + watched.generations
        return Proposal(self._watched_to, watched.cells)

    def _seek_repeat(self, latest: Pattern, work: int, budget: Budget) -> None:
        if latest.rule.is_plain:
            return
        start = Moment(latest.generation, tree_of(latest))
        self._repeat_search.grant(work, budget, lambda: proved_repeat(start, latest.rule, budget))

    def _last_chance(self, repeat: Repeat) -> int:
        """The generation by which the rectangle is touched, if it ever is."""
        period, dx, dy = repeat.cycle
        if not repeat.cycle.moves:
            # One whole period must have been watched since the pattern began to repeat.
            return max(repeat.generation, self._watched_from) + period
        box = self._box_on_grid
        # Nothing outruns light, so the cells stay within `reach` for the whole first period. Each
        # further period, or lap, moves that by (dx, dy). Once it has passed the rectangle on either
        # axis, no touch can come.
        reach = widened(repeat.tree.bounding_box() or box, period)
        laps = []
        if dx:
            laps.append(_laps_to_pass(reach.x, reach.width, dx, box.x, box.width))
        if dy:
            laps.append(_laps_to_pass(reach.y, reach.height, dy, box.y, box.height))
        return repeat.generation + min(laps) * period


def _laps_to_pass(start: int, length: int, step: int, other_start: int, other_length: int) -> int:
    """How many laps take an interval wholly past another, if it moves by `step` in each lap."""
    distance = other_start + other_length - start if step > 0 else start + length - other_start
    return max(distance // abs(step) + 1, 0)


def _part_on_grid(box: Box, pattern: Pattern) -> Box:
    """The part of a rectangle that is within the pattern's grid. On the plane, it is the whole."""
    filled = Tree.filled(tree_of(pattern).store, box)
    part = filled.cropped(pattern.rule.bounds(box) or box).bounding_box()
    if not part:
        raise ArgumentError(
            f"that rectangle is outside the grid of {pattern.rule}; give one within it"
        )
    return part


Event = PopulationEvent | TouchEvent


def event_for(
    population: int | None, touches: Sequence[int] | None, start: Pattern, earlier: Event | None
) -> Event:
    """The event that a caller names. If `earlier` is that event, it is reused with its progress."""
    if population is not None and touches is None:
        cells = as_integer(population, "the population", least=0)
        if earlier and earlier.sought == cells:
            return earlier
        return PopulationEvent(cells, start)
    if touches is not None and population is None:
        box = as_box(touches)
        if not (box.width and box.height):
            raise ArgumentError("an empty rectangle is never touched; give it a width and a height")
        if earlier and earlier.sought == box:
            return earlier
        return TouchEvent(box, start)
    raise ArgumentError("say what to wait for with either population= or touches=")
