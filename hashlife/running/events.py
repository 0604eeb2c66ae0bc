"""What a run may wait for. Each says how far the run can go without passing its first coming."""

from collections.abc import Iterator, Sequence

from ..analysis.laws.evidence import Evidence
from ..analysis.laws.search import horizon_log2, proved_law
from ..analysis.polynomials import first_reaching
from ..analysis.results import Growth
from ..boxes import Box, as_box, widened
from ..errors import ArgumentError
from ..pattern import Pattern, later_pattern, tree_of
from ..support.budget import MILLION, Budget, meter
from ..support.quantities import LIMIT, whole
from ..support.scheduler import Scheduler
from ..support.wording import to_digits
from ..tree.counting import stretches
from ..tree.quadtree import Tree
from ..tree.states import live_cells
from ..tree.touch import TouchSearch

# Every generation's population is counted in turn. A scan that ends within this needs no formula.
_QUIET_WORK = MILLION // 10

# A span is doubled while it costs no more than this, or than this share of all the work so far.
_EASY_WORK, _SHARE_AT_RISK = MILLION // 2, 0.2
_FIRST_SPAN = 32

# The squares that a search for a touch remembers cannot be collected, so it starts afresh once it
# holds this many.
_MOST_REMEMBERED = 100_000


class PopulationEvent:
    """A population of at least so many cells."""

    horizon = LIMIT

    def __init__(self, cells: int, start: Pattern) -> None:
        self.sought, self._start = cells, start
        self._scanned_to: Pattern | None = None
        self._stretches: Iterator[tuple[list[int], Tree]] = iter(())
        self._may_seek = start.engine.method != "hashlife"
        self._scheduler: Scheduler[Growth] | None = None
        self._law: Growth | None = None
        self._work = 0

    def __str__(self) -> str:
        """As a checkpoint records it."""
        return f"population {to_digits(self.sought)}"

    def has_come(self, pattern: Pattern) -> bool:
        return pattern.population >= self.sought

    def next_stop(self, latest: Pattern, most: int, budget: Budget) -> Pattern | int | None:
        """A later pattern or generation, before which it does not come. None if it never does."""
        if not latest.population:
            return None
        law = self._law
        if law and law.exact_from is not None and law.exact_from <= latest.generation:
            return self._first_by_formula(law, latest.generation)
        if latest is not self._scanned_to:
            self._stretches = stretches(tree_of(latest), latest.rule, budget)
        self._scanned_to, work_before = None, meter.work
        populations, later = next(self._stretches)
        self._seek_law(meter.work - work_before, budget)
        if max(populations) >= self.sought:
            return latest.generation + next(
                age for age, count in enumerate(populations) if count >= self.sought
            )
        if len(populations) > most:
            return latest.generation + most
        self._scanned_to = later_pattern(latest, later, len(populations))
        return self._scanned_to

    def _seek_law(self, work: int, budget: Budget) -> None:
        """Once the scan has done the quiet work, a formula is sought with as much work again."""
        self._work += work
        if self._may_seek and not self._law and self._work > _QUIET_WORK:
            # An exception ends a generator, so after one the search is made afresh.
            scheduler, self._scheduler = self._scheduler, None
            scheduler = scheduler or Scheduler(
                budget, {proved_law(Evidence(self._start), budget): 1}
            )
            self._law, self._scheduler = scheduler.grant(work), scheduler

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
        self._search: TouchSearch | None = None
        self._landmark, self._steps = (start.generation, tree_of(start)), 0
        self._watched_to = start.generation
        x, y, width, height = start.bounding_box or box
        distance = max(abs(x - box.x) + width, abs(y - box.y) + height)
        self.horizon = min(start.generation + (1 << horizon_log2(distance)), LIMIT)
        """Where a run with no bound of its own gives up."""

    def __str__(self) -> str:
        """As a checkpoint records it."""
        return f"a cell in {','.join(map(to_digits, self.sought))}"

    def has_come(self, pattern: Pattern) -> bool:
        return tree_of(pattern).population_within(self.sought) > 0

    def next_stop(self, latest: Pattern, most: int, budget: Budget) -> int | None:
        """A later generation, before which it does not come. None if it never does."""
        if not latest.population:
            return None
        span, tree, age, work_before = min(self._span, most), tree_of(latest), None, meter.work
        # Nothing outruns light, though on a grid it may come round the other way.
        if not latest.rule.is_plain:
            if latest.generation != self._watched_to:
                # The run went on unwatched, so a return to the landmark would prove nothing.
                self._landmark, self._steps = (latest.generation, tree), 0
            if latest.generation > self._landmark[0] and tree == self._landmark[1]:
                return None
            self._steps += 1
            if self._steps.bit_count() == 1:
                self._landmark = latest.generation, tree
            live = live_cells(tree)
            while span > 1 and (
                latest.rule.meaning.grid or live.cropped(widened(self.sought, span))
            ):
                span //= 2
            self._span, self._watched_to = span, latest.generation + span
        elif tree.cropped(widened(self.sought, span)):
            if not self._search or self._search.entries > _MOST_REMEMBERED:
                self._search = TouchSearch(tree.store, latest.rule)
            age = self._search.first_age(tree, self.sought, span, budget)
        work = meter.work - work_before
        self._work += work
        if span == self._span and work <= max(_EASY_WORK, _SHARE_AT_RISK * self._work):
            self._span <<= 1 + max(span.bit_length() - 64, 0) // 4
        return latest.generation + (age or span)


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
    if not Tree.filled(tree_of(start).store, box).cropped(start.rule.bounds(box) or box):
        raise ArgumentError(
            f"that rectangle is outside the grid of {start.rule}; give one within it"
        )
    return earlier if earlier and earlier.sought == box else TouchEvent(box, start)
