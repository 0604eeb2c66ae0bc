"""What a run may wait for. Each says how far the run can go without passing its first coming."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..boxes import Box, as_box, widened
from ..errors import ArgumentError
from ..pattern import Pattern, tree_of
from ..prediction.laws.evidence import Evidence
from ..prediction.laws.search import horizon_log2, proved_law
from ..prediction.polynomials import first_reaching
from ..prediction.results import Growth
from ..support.budget import MILLION, Budget, meter
from ..support.quantities import LIMIT, whole
from ..support.scheduler import SideSearch
from ..support.wording import to_digits
from ..tree.counting import stretches
from ..tree.grids import step_watching, unrolled
from ..tree.periods import Repeat, Stop, proved_repeat
from ..tree.quadtree import Tree
from ..tree.touch import TouchSearch

# Every generation's population is counted in turn. A scan that ends within this needs no formula.
_QUIET_WORK = MILLION // 10

# A span is doubled while it costs no more than this, or than this share of all the work so far.
_EASY_WORK, _SHARE_AT_RISK = MILLION // 2, 0.2
_FIRST_SPAN = 32

# A grid that cannot leap is watched for so many generations at a time.
_FLAT_SPAN = 1024

# The search for a repeat earns at least this much each time that the span doubles. Otherwise a
# cheap watch would reach its horizon before even a short period was found.
_WORK_PER_DOUBLING = 20_000

# The squares that a search for a touch remembers cannot be collected, so it starts afresh once it
# holds this many.
_MOST_REMEMBERED = 100_000


class Proposal(NamedTuple):
    """A later generation, before which the event does not come."""

    generation: int
    cells: Tree | None = None
    """Those of that generation, if they were worked out on the way."""


class PopulationEvent:
    """A population of at least so many cells."""

    horizon = LIMIT

    def __init__(self, cells: int, start: Pattern) -> None:
        self.sought, self._start = cells, start
        self._scanned_to: int | None = None
        self._stretches: Iterator[tuple[list[int], Tree]] = iter(())
        self._may_seek = start.engine.method != "hashlife"
        self._law: SideSearch[Growth] = SideSearch()
        self._work = 0

    def __str__(self) -> str:
        """As a checkpoint records it."""
        return f"population {to_digits(self.sought)}"

    def has_come(self, pattern: Pattern) -> bool:
        return pattern.population >= self.sought

    def next_stop(self, latest: Pattern, most: int, budget: Budget) -> Proposal | None:
        """At most so many generations on. None if the event never comes."""
        if not latest.population:
            return None
        law, now = self._law.found, latest.generation
        if law and law.exact_from is not None and law.exact_from <= now:
            first = self._first_by_formula(law, now)
            return None if first is None else Proposal(min(first, now + most))
        if now != self._scanned_to:
            self._stretches = stretches(tree_of(latest), latest.rule, budget)
        self._scanned_to, work_before = None, meter.work
        populations, later = next(self._stretches)
        self._seek_law(meter.work - work_before, budget)
        if max(populations) >= self.sought:
            age = next(age for age, count in enumerate(populations) if count >= self.sought)
            return Proposal(now + min(age, most))
        if len(populations) > most:
            return Proposal(now + most)
        self._scanned_to = now + len(populations)
        return Proposal(self._scanned_to, later)

    def _seek_law(self, work: int, budget: Budget) -> None:
        """Once the scan has done the quiet work, a formula is sought with as much work again."""
        self._work += work
        if self._may_seek and self._work > _QUIET_WORK:
            self._law.grant(work, budget, lambda: proved_law(Evidence(self._start), budget))

    def _first_by_formula(self, law: Growth, now: int) -> int | None:
        """The population is a polynomial on each residue, and so each has its own first time."""
        period, firsts = law.period or 1, []
        for generation in range(now, now + period):
            three = [law.population_at(generation + laps * period) for laps in range(3)]
            if (laps := first_reaching(three, self.sought)) is not None:
                firsts.append(generation + laps * period)
        return min(firsts, default=None)


class TouchEvent:
    """A live cell in a rectangle."""

    def __init__(self, box: Box, start: Pattern) -> None:
        self.sought, self._span, self._work = box, _FIRST_SPAN, 0
        self._on_grid = _part_on_grid(box, start)
        self._search: TouchSearch | None = None
        # The rectangle is known to be empty in the generations of range(from, to).
        self._watched_from = self._watched_to = start.generation
        self._repeat: SideSearch[Repeat] = SideSearch()
        x, y, width, height = start.bounding_box or box
        distance = max(abs(x - box.x) + width, abs(y - box.y) + height)
        self.horizon = min(start.generation + (1 << horizon_log2(distance)), LIMIT)
        """Where a run with no bound of its own gives up."""

    def __str__(self) -> str:
        """As a checkpoint records it."""
        return f"a cell in {','.join(map(to_digits, self.sought))}"

    def has_come(self, pattern: Pattern) -> bool:
        return tree_of(pattern).population_within(self.sought) > 0

    def next_stop(self, latest: Pattern, most: int, budget: Budget) -> Proposal | None:
        """At most so many generations on. None if the event never comes."""
        if not latest.population:
            return None
        if latest.generation != self._watched_to:  # The run has gone on unwatched.
            self._watched_from = self._watched_to = latest.generation
        repeat = self._repeat.found
        if repeat and latest.generation >= self._last_chance(repeat):
            return None
        grid, work_before = latest.rule.meaning.grid, meter.work
        if grid and grid.kind != "T":
            stop = self._watch_flat(latest, most, budget)
            work = meter.work - work_before
        else:
            span = min(self._span, most)
            stop = self._watch_leaping(latest, span, budget)
            work = meter.work - work_before
            self._work += work
            if span == self._span and work <= max(_EASY_WORK, _SHARE_AT_RISK * self._work):
                self._double_span()
                work = max(work, _WORK_PER_DOUBLING)
        if not latest.rule.is_plain:
            start = Stop(latest.generation, tree_of(latest))
            self._repeat.grant(work, budget, lambda: proved_repeat(start, latest.rule, budget))
        self._watched_to = stop.generation
        return stop

    def _double_span(self) -> None:
        """A vast span is doubled many times at once."""
        self._span <<= 1 + max(self._span.bit_length() - 64, 0) // 4

    def _watch_leaping(self, latest: Pattern, span: int, budget: Budget) -> Proposal:
        """On the plane, or on a torus, which is a pattern that repeats across the plane."""
        tree, rule = tree_of(latest), latest.rule
        if tree.is_odd:
            return Proposal(latest.generation + 1)  # Squares have results only from even ones.
        if grid := rule.meaning.grid:
            tree = unrolled(tree, grid, span)
        age = None
        if tree.cropped(widened(self._on_grid, span)):  # Nothing outruns light.
            if not self._search or self._search.entries > _MOST_REMEMBERED:
                self._search = TouchSearch(tree.store, rule.on_plane)
            age = self._search.first_age(tree, self._on_grid, span, budget)
        return Proposal(latest.generation + (age or span))

    def _watch_flat(self, latest: Pattern, most: int, budget: Budget) -> Proposal:
        """On a grid that goes a generation at a time."""
        tree, grid = tree_of(latest), latest.rule.meaning.grid
        if grid and grid.kind == "P":  # On any other, light may come round the far way.
            span = max(self._span, _FLAT_SPAN)
            while span >= _FLAT_SPAN and tree.cropped(widened(self._on_grid, span)):
                span //= 2
            self._span = span
            if span >= _FLAT_SPAN:
                if span <= most:
                    self._double_span()
                return Proposal(latest.generation + min(span, most))
        later, age = step_watching(tree, latest.rule, self._on_grid, min(_FLAT_SPAN, most), budget)
        return Proposal(latest.generation + age, later)

    def _last_chance(self, repeat: Repeat) -> int:
        """If the rectangle is still untouched in this generation, it will never be touched."""
        generation, tree, (period, dx, dy) = repeat
        if not (dx or dy):
            return max(generation, self._watched_from) + period
        # All through a period the cells are within reach of where they began it.
        reach, box = widened(tree.bounding_box() or self._on_grid, period), self._on_grid
        laps = []
        if dx:
            laps.append(_laps_to_pass(reach.x, reach.width, dx, box.x, box.width))
        if dy:
            laps.append(_laps_to_pass(reach.y, reach.height, dy, box.y, box.height))
        return generation + min(laps) * period


def _laps_to_pass(start: int, length: int, step: int, other_start: int, other_length: int) -> int:
    """How many steps take one interval wholly beyond another."""
    if step > 0:
        return max((other_start + other_length - start) // step + 1, 0)
    return max((start + length - other_start) // -step + 1, 0)


def _part_on_grid(box: Box, pattern: Pattern) -> Box:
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
    """The event that a caller names. If it is the earlier one, what that has learnt is kept."""
    if population is not None and touches is None:
        cells = whole(population, "the population", least=0)
        return earlier if earlier and earlier.sought == cells else PopulationEvent(cells, start)
    if population is not None or touches is None:
        raise ArgumentError("say what to wait for with either population= or touches=")
    box = as_box(touches)
    if not (box.width and box.height):
        raise ArgumentError("an empty rectangle is never touched; give it a width and a height")
    return earlier if earlier and earlier.sought == box else TouchEvent(box, start)
