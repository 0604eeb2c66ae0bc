"""Whether a whole pattern comes back. Digests and samples propose; equal cells decide."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ..boxes import Box
from ..pattern import Pattern
from .budget import Budget

_NOWHERE = Box(0, 0, 0, 0)
_SMALL_FACTOR = 1000
_FIRST_STRIDE = 16
_LAST_STRIDE = 1 << 16

# A sample is worth cutting from a pattern this many times longer than the generations to run.
_LENGTH_PER_GENERATION = 16
_SAMPLED_PERIODS = (64, 512)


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
        return Fraction(self.dx, self.period), Fraction(self.dy, self.period)


class Copies(NamedTuple):
    """A periodic shape, its least cycle, and how many of it there are."""

    pattern: Pattern
    cycle: Cycle
    number: int


def box_of(pattern: Pattern) -> Box:
    return pattern.bounding_box or _NOWHERE


def cycle_between(earlier: Pattern, later: Pattern) -> Cycle | None:
    """The cycle that two generations of a pattern prove, if they have the same shape."""
    before, after = box_of(earlier), box_of(later)
    if before[2:] != after[2:] or earlier.population != later.population:
        return None
    dx, dy = after.x - before.x, after.y - before.y
    if earlier.shift(dx, dy) != later:
        return None
    return Cycle(later.generation - earlier.generation, dx, dy)


def phases_of(pattern: Pattern, cycle: Cycle, budget: Budget) -> Iterator[Pattern]:
    for age in range(cycle.period):
        pattern = budget.advance(pattern, 1) if age else pattern
        yield pattern


def short_cycle(pattern: Pattern, longest: int, budget: Budget) -> Cycle | None:
    """The least cycle, by single steps."""
    later = pattern
    for _ in range(longest):
        later = budget.advance(later, 1)
        if cycle := cycle_between(pattern, later):
            return cycle
        if not later:
            break
    return None


def least_cycle(pattern: Pattern, cycle: Cycle, budget: Budget) -> Cycle:
    """Reduces a cycle that the pattern is known to have. The least period divides every other."""

    def divided(cycle: Cycle, factor: int) -> Cycle | None:
        if any(number % factor for number in cycle):
            return None
        shorter = Cycle(*(number // factor for number in cycle))
        return shorter if _has_cycle(pattern, shorter, budget) else None

    unfactored, prime = cycle.period, 1
    while unfactored > 1:
        budget.check()
        prime = unfactored if (prime + 1) ** 2 > unfactored else prime + 1
        if unfactored % prime == 0:
            while unfactored % prime == 0:
                unfactored //= prime
            while shorter := divided(cycle, prime):
                cycle = shorter
        # What is left may be too hard to factor, and is rarely part of the least period.
        if prime == _SMALL_FACTOR and (shorter := divided(cycle, unfactored)):
            return shorter
    return cycle


def _has_cycle(pattern: Pattern, cycle: Cycle, budget: Budget) -> bool:
    return not _refuted_by_samples(pattern, cycle, budget) and (
        cycle_between(pattern, budget.advance(pattern, cycle.period)) == cycle
    )


def _band(pattern: Pattern, box: Box, start: int, length: int) -> Pattern:
    """The cells in a stretch of the box's longer axis, however far they lie to either side."""
    if box.width > box.height:
        return pattern[box.x + start : box.x + start + length, :]
    return pattern[:, box.y + start : box.y + start + length]


def _refuted_by_samples(pattern: Pattern, cycle: Cycle, budget: Budget) -> bool:
    """Tries a cycle on bands of a long pattern, which is far cheaper than a leap of the whole.

    Nothing travels faster than a cell a generation, so a band runs true that far from its cuts.
    """
    box, reach = box_of(pattern), cycle.period
    length = max(box.width, box.height)
    if length < _LENGTH_PER_GENERATION * reach:
        return False
    for start in (0, length // 2, length - reach):
        sample = _band(pattern, box, start - 2 * reach, 5 * reach)
        later = budget.advance(sample, cycle.period).shift(-cycle.dx, -cycle.dy)
        if _band(later, box, start, reach) != _band(sample, box, start, reach):
            return True
    return False


def sampled_period(pattern: Pattern, budget: Budget) -> int | None:
    """A likely period of a long pattern, from watching one end of it."""
    box = box_of(pattern)

    def tip(sample: Pattern, length: int) -> Pattern:
        own = box_of(sample)
        return _band(sample, box._replace(x=own.x, y=own.y), 0, length)

    for longest in _SAMPLED_PERIODS:
        if max(box.width, box.height) < _LENGTH_PER_GENERATION * longest:
            break
        sample = _band(pattern, box, 0, 3 * longest)
        first = tip(sample, longest)
        for _ in range(longest):
            sample = budget.advance(sample, 1)
            cycle = cycle_between(first, tip(sample, longest))
            if cycle and not _refuted_by_samples(pattern, cycle, budget):
                return cycle.period
    return None


def search_cycle(
    pattern: Pattern, last: int, budget: Budget
) -> Iterator[tuple[Pattern, Cycle | None]]:
    """Yields each generation visited, up to `last`, with a cycle of it once there is one.

    A round takes n baby steps of 1 and n giant steps of n, which meet for any period up to n².
    The next round starts where it ended, so that a pattern which settles late is caught too.
    """
    seen = {pattern.digest: 0}
    state, stride = pattern, _FIRST_STRIDE
    while stride <= _LAST_STRIDE:
        for step in [1] * stride + [stride] * stride:
            if state.generation + step > last:
                return
            state = budget.advance(state, step)
            age = state.generation - pattern.generation
            first_age = seen.setdefault(state.digest, age)
            if first_age < age:
                yield state, cycle_between(budget.advance(pattern, first_age), state)
            else:
                yield state, None
        stride *= 2
