"""The cycles of whole patterns. Samples may refute one; only equal cells prove it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...boxes import NOWHERE, Box
from ...pattern import Pattern, advanced, tree_of
from ...support.arithmetic import least_period
from ...support.budget import Budget
from ...tree.cycles import Cycle, as_cycle

# A way to take a pattern some generations on.
Leap = Callable[[Pattern, int, Budget], Pattern]

# A sample is worth cutting from a pattern this many times longer than the generations to run.
LENGTH_PER_GENERATION = 16

# Even for a short period a band is wide, if the pattern's length allows, or it might miss all that
# moves.
_WIDE_BAND, _LENGTH_PER_BAND = 1024, 64


class Copies(NamedTuple):
    """A periodic shape, its least cycle, and how many of it there are."""

    pattern: Pattern
    cycle: Cycle
    number: int


def box_of(pattern: Pattern) -> Box:
    return pattern.bounding_box or NOWHERE


def cycle_between(earlier: Pattern, later: Pattern) -> Cycle | None:
    """The cycle that two generations of a pattern prove, if they have the same shape."""
    return as_cycle(tree_of(earlier), tree_of(later), later.generation - earlier.generation)


def phases_of(pattern: Pattern, cycle: Cycle, budget: Budget) -> Iterator[Pattern]:
    for age in range(cycle.period):
        pattern = advanced(pattern, 1, budget) if age else pattern
        yield pattern


def least_cycle(pattern: Pattern, cycle: Cycle, budget: Budget, leap: Leap = advanced) -> Cycle:
    """Reduces a cycle that the pattern is known to have."""

    def scaled(period: int) -> Cycle:
        return Cycle(*(number * period // cycle.period for number in cycle))

    def is_period(period: int) -> bool:
        return (
            all(number * period % cycle.period == 0 for number in cycle)
            and not refuted_by_samples(pattern, box, scaled(period), budget)
            and cycle_between(pattern, leap(pattern, period, budget)) == scaled(period)
        )

    box = box_of(pattern)
    return scaled(least_period(cycle.period, is_period, budget))


def band(pattern: Pattern, box: Box, start: int, length: int) -> Pattern:
    """The cells in a stretch of the box's longer axis, however far they lie to either side."""
    if box.width > box.height:
        return pattern[box.x + start : box.x + start + length, :]
    return pattern[:, box.y + start : box.y + start + length]


class End(NamedTuple):
    """The left end of patterns, or the top one."""

    is_left: bool

    @classmethod
    def of(cls, box: Box) -> End:
        """That of the longer axis."""
        return cls(box.width > box.height)

    def cut(self, pattern: Pattern, length: int) -> Pattern:
        x, y, _, _ = box_of(pattern)
        return pattern[: x + length, :] if self.is_left else pattern[:, : y + length]


def refuted_by_samples(pattern: Pattern, box: Box, cycle: Cycle, budget: Budget) -> bool:
    """Tries a cycle on bands of a long pattern, which is far cheaper than a leap of the whole.

    Nothing travels faster than a cell a generation, so a band runs true that far from its cuts.
    """
    reach = cycle.period
    length = max(box.width, box.height)
    if length < LENGTH_PER_GENERATION * reach:
        return False
    width = max(reach, min(length // _LENGTH_PER_BAND, _WIDE_BAND))
    for start in (0, length // 2, length - width):
        sample = band(pattern, box, start - 2 * reach, width + 4 * reach)
        later = advanced(sample, cycle.period, budget).shift(-cycle.dx, -cycle.dy)
        if band(later, box, start, width) != band(sample, box, start, width):
            return True
    return False
