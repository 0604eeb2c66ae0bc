"""Testing that a tree has some period, and finding the least one.

A *sample* is a band that is cut right across a long pattern, and run by itself. Its *width* is
measured along the pattern's length. Samples may refute a period cheaply, but only a comparison of
the whole pattern proves one.
"""

from collections.abc import Callable, Container

from ..boxes import NOWHERE
from ..rule import Rule, Trait
from ..support.arithmetic import least_period
from ..support.budget import Budget
from .advancing import tree_after
from .cycles import Cycle, as_cycle
from .quadtree import Tree

SAMPLES_NEED = Trait.NEAREST_NEIGHBOURS | Trait.SAME_EVERYWHERE
"""What must be true of a rule for a sample to evolve as it would in place, away from its edges."""

LENGTH_PER_GENERATION = 16
"""Samples are worth taking if a pattern is this many cells long for each generation of a period."""

# A sample is made this wide even for a short period, as a narrow one might miss all that moves.
_WIDE_SAMPLE = 1024

# But that widening stops at the pattern's length divided by this.
_LENGTH_PER_SAMPLE = 64

# A claimed period is often a multiple of the true one. So a test also stops at the period divided
# by 2, by 3, and so on up to this, wherever that is a whole number of generations.
_GREATEST_DIVISOR = 32

# A fraction of the period that is shorter than this is not worth a stop.
_SHORTEST_STOP = 4096


class Claim:
    """The claim that a tree has the same shape a period later.

    The claim is tested at *stops*, which are the generations at some fractions of the period, and
    then at its end. Whoever advances the tree passes it to `judge` at each stop. The method
    `tested` does all of that, for a caller that has no other use for those generations.

    Args:
        generation: the generation that the tree is of.
    """

    def __init__(self, tree: Tree, rule: Rule, generation: int, period: int) -> None:
        self.tree = tree
        self.rule = rule
        self.generation = generation
        self.period = period
        greatest = max(min(_GREATEST_DIVISOR, period // _SHORTEST_STOP), 1)
        ages = [period // divisor for divisor in range(greatest, 0, -1) if period % divisor == 0]
        self._stops = tuple(generation + age for age in ages)
        self._refuted_periods: set[int] = set()

    @property
    def stops(self) -> tuple[int, ...]:
        """The stops that are still to come. If all pass without a cycle, the claim is false."""
        return self._stops

    def pass_over(self, generation: int) -> None:
        """Gives up the stops before a generation, as when a run is resumed there.

        The last stop is kept, since only that can show the claim to be false.
        """
        *earlier, last = self._stops
        self._stops = (*(stop for stop in earlier if stop >= generation), last)

    def judge(self, later: Tree, generation: int) -> Cycle | None:
        """The cycle that the tree of a later generation proves, if any.

        The tree is examined only if its generation is a stop. Either way, the stops up to that
        generation are used up.
        """
        is_stop = generation in self._stops
        self._stops = tuple(stop for stop in self._stops if stop > generation)
        if not is_stop:
            return None
        age = generation - self.generation
        cycle = as_cycle(self.tree, later, age, self.rule)
        if cycle is None:
            self._refuted_periods.add(age)
        return cycle

    def tested(
        self, budget: Budget, advance_to: Callable[[int], Tree] | None = None
    ) -> Cycle | None:
        """The least cycle of the tree, if the claim is true.

        Args:
            advance_to: gives the tree of a later generation. Without it, this makes its own leaps.
        """
        later = self.tree
        reached = self.generation
        for stop in self._stops:
            if advance_to:
                later = advance_to(stop)
            else:
                later = tree_after(later, self.rule, stop - reached, budget)
            reached = stop
            if cycle := self.judge(later, stop):
                return least_cycle(self.tree, self.rule, cycle, budget, self._refuted_periods)
        return None


def least_cycle(
    tree: Tree, rule: Rule, cycle: Cycle, budget: Budget, refuted: Container[int] = ()
) -> Cycle:
    """The least cycle of a tree that is known to have this one.

    Args:
        refuted: periods that the tree is already known not to have.
    """

    def part_of_cycle(period: int) -> Cycle | None:
        """The only cycle of a shorter period that has the same speed, if there can be one."""
        dx, dx_remainder = divmod(cycle.dx * period, cycle.period)
        dy, dy_remainder = divmod(cycle.dy * period, cycle.period)
        return None if dx_remainder or dy_remainder else Cycle(period, dx, dy)

    def is_period(period: int) -> bool:
        shorter = part_of_cycle(period)
        if shorter is None or period in refuted:
            return False
        if refuted_by_samples(tree, rule, shorter, budget):
            return False
        return as_cycle(tree, tree_after(tree, rule, period, budget), period, rule) == shorter

    least = part_of_cycle(least_period(cycle.period, is_period, budget))
    assert least is not None
    return least


def refuted_by_samples(tree: Tree, rule: Rule, cycle: Cycle, budget: Budget) -> bool:
    """Tries a cycle on three bands across a long pattern, which is far cheaper than a whole leap.

    Nothing travels faster than a cell a generation. So a band evolves as it would in place if it is
    cut out with a margin of `2 * period` cells on each side. Light may cross half of that margin,
    and the cycle's displacement may take up the other half.
    """
    box = tree.bounding_box() or NOWHERE
    length = max(box.width, box.height)
    period = cycle.period
    if length < LENGTH_PER_GENERATION * period or not rule.has(SAMPLES_NEED):
        return False

    from .slabs import Axis, slab  # Few commands need it, and start-up is kept short.

    def band(cells: Tree, start: int, width: int) -> Tree:
        """The cells from some distance along the pattern's length, right across its breadth."""
        if box.width > box.height:
            return slab(cells, Axis.X, box.x + start, width)
        return slab(cells, Axis.Y, box.y + start, width)

    # The first and last bands reach `period` cells past the pattern's ends, where any growth would
    # show. The rest of their width is inside the pattern.
    width_inside = max(period, min(length // _LENGTH_PER_SAMPLE, _WIDE_SAMPLE))
    width = period + width_inside
    margin = 2 * period
    for start in (-period, length // 2, length - width + period):
        sample = band(tree, start - margin, width + 2 * margin)
        later = tree_after(sample, rule, period, budget).shifted(-cycle.dx, -cycle.dy)
        if band(later, start, width) != band(sample, start, width):
            return True
    return False
