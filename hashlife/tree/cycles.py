"""Shapes that come back. Samples may refute a cycle; only equal cells prove one."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..boxes import NOWHERE, Box
from ..rule import Rule
from ..support.arithmetic import least_period
from ..support.budget import Budget
from .quadtree import Tree

if TYPE_CHECKING:
    from fractions import Fraction

# A sample is worth cutting from a pattern this many times longer than the generations to run.
LENGTH_PER_GENERATION = 16

# Even for a short period a band is wide, if the pattern's length allows, or it might miss all that
# moves.
_WIDE_BAND, _LENGTH_PER_BAND = 1024, 64

# A claim is taken to be at most so many true periods. A shorter divisor is not worth a stop.
_MOST_PERIODS, _SHORTEST_DIVISOR = 32, 4096


class Cycle(NamedTuple):
    """After `period` generations the same cells stand (dx, dy) further on."""

    period: int
    dx: int
    dy: int

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)

    @property
    def velocity(self) -> tuple[Fraction, Fraction]:
        from fractions import Fraction  # It would add a twentieth to every command's start-up.

        return Fraction(self.dx, self.period), Fraction(self.dy, self.period)


def as_cycle(earlier: Tree, later: Tree, generations: int, rule: Rule) -> Cycle | None:
    """The cycle that two trees so many generations apart prove, if they have the same shape. Across
    a grid, one place is not like another, so there they must not have moved."""
    x, y, *size = earlier.bounding_box() or NOWHERE
    later_x, later_y, *later_size = later.bounding_box() or NOWHERE
    if size != later_size or earlier.population() != later.population():
        return None
    dx, dy = later_x - x, later_y - y
    if (grid := rule.meaning.grid) and (dx * grid.width or dy * grid.height):
        return None
    return Cycle(generations, dx, dy) if earlier.shifted(dx, dy) == later else None


def single_steps(tree: Tree, rule: Rule, budget: Budget) -> Iterator[Tree]:
    """The tree, and then each later generation of it."""
    while True:
        yield tree
        budget.check()
        tree = tree.advanced(rule, 1, budget)


def least_cycle(
    tree: Tree, rule: Rule, cycle: Cycle, budget: Budget, refuted: Container[int] = ()
) -> Cycle:
    """Reduces a cycle that the tree is known to have. Some periods may be known to be false."""

    def scaled(period: int) -> Cycle:
        return Cycle(*(number * period // cycle.period for number in cycle))

    def is_period(period: int) -> bool:
        return (
            period not in refuted
            and all(number * period % cycle.period == 0 for number in cycle)
            and not refuted_by_samples(tree, rule, scaled(period), budget)
            and as_cycle(tree, tree.advanced(rule, period, budget), period, rule) == scaled(period)
        )

    return scaled(least_period(cycle.period, is_period, budget))


def refuted_by_samples(tree: Tree, rule: Rule, cycle: Cycle, budget: Budget) -> bool:
    """Tries a cycle on bands of a long pattern, which is far cheaper than a leap of the whole.

    Nothing travels faster than a cell a generation, so a band runs true that far from its cuts.
    """
    x, y, *sides = tree.bounding_box() or NOWHERE
    length, reach = max(sides), cycle.period
    if length < LENGTH_PER_GENERATION * reach or rule.meaning.grid:
        return False

    def band(cells: Tree, start: int, width: int) -> Tree:
        far = cells.reach
        if sides[0] > sides[1]:
            return cells.cropped(Box(x + start, -far, width, 2 * far))
        return cells.cropped(Box(-far, y + start, 2 * far, width))

    width = reach + max(reach, min(length // _LENGTH_PER_BAND, _WIDE_BAND))
    for start in (-reach, length // 2, length - width + reach):  # Past the ends, growth shows.
        sample = band(tree, start - 2 * reach, width + 4 * reach)
        later = sample.advanced(rule, reach, budget).shifted(-cycle.dx, -cycle.dy)
        if band(later, start, width) != band(sample, start, width):
            return True
    return False


class Claim:
    """That a tree has the same shape a period later. Only equal cells prove it.

    Whoever advances the tree stops at each of `stops`, and shows it to `judge`. The claim's largest
    divisors are among them, so that a multiple of the true period costs no more than that.
    """

    def __init__(self, tree: Tree, rule: Rule, generation: int, period: int) -> None:
        self.tree, self.rule, self.generation, self.period = tree, rule, generation, period
        most = max(min(_MOST_PERIODS, period // _SHORTEST_DIVISOR), 1)
        self.stops = [generation + period // n for n in range(most, 0, -1) if period % n == 0]
        self._refuted: set[int] = set()

    def judge(self, later: Tree, generation: int) -> Cycle | None:
        """The cycle that this generation proves, if any. With no stops left, the claim is false."""
        cycle = None
        if generation in self.stops:
            cycle = as_cycle(self.tree, later, age := generation - self.generation, self.rule)
            self._refuted |= set() if cycle else {age}
        self.stops = [stop for stop in self.stops if stop > generation]
        return cycle

    def tested(
        self, budget: Budget, advance_to: Callable[[int], Tree] | None = None
    ) -> Cycle | None:
        """The least cycle, if the claim is true."""
        later, reached, rule = self.tree, self.generation, self.rule
        for stop in self.stops:
            later = advance_to(stop) if advance_to else later.advanced(rule, stop - reached, budget)
            if cycle := self.judge(later, reached := stop):
                return least_cycle(self.tree, rule, cycle, budget, self._refuted)
        return None
