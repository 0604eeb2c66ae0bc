"""Endless series of steps that repeat some digits, and the populations that come back in them."""

import math
from typing import Literal, NamedTuple, TypeAlias

from ...support.budget import Budget
from .counts import Counts, Tallies, only

Digits: TypeAlias = tuple[int, ...]

# A step is *typical* of a series once its loops have made it this many times as late.
_TYPICAL_FACTOR = 64

# Counts are watched for a repeat through this many loops.
_MOST_LOOPS = 128


class Series(NamedTuple):
    """The steps whose digits are those of `start`, any number of `loop`s, and then `ending`."""

    start: int
    loop: Digits
    ending: Digits

    def typical_step(self, base: int) -> int:
        loops = math.ceil(math.log(_TYPICAL_FACTOR, base) / len(self.loop))
        return _with_digits(self.start, self.loop * loops + self.ending, base)

    def neighbour(self, change: Literal[-1, 1], base: int) -> "Series":
        """The series of the steps just before these, or just after them."""
        # Adding the change carries through any last digits that have this value.
        carrying = base - 1 if change == 1 else 0
        if any(digit != carrying for digit in self.ending):
            return self._replace(ending=_plus(self.ending, change, base))
        if any(digit != carrying for digit in self.loop):
            return self._replace(ending=_plus(self.loop + self.ending, change, base))
        loop = _plus(self.loop, change, base)
        return Series(self.start + change, loop, _plus(self.ending, change, base))


def _with_digits(step: int, digits: Digits, base: int) -> int:
    """The step whose number has these digits after those of the given one."""
    for digit in digits:
        step = step * base + digit
    return step


def _plus(digits: Digits, change: int, base: int) -> Digits:
    """Adds to some digits, and drops anything that is carried beyond the first."""
    number = _with_digits(0, digits, base) + change
    return tuple(number // base**place % base for place in reversed(range(len(digits))))


def returning_population(
    tallies: Tallies, series: Series, generations: int, budget: Budget
) -> int | None:
    """The least population that is proved to come back, so many generations into a series' steps.

    A replicator *collapses* all at once, in the middle of a step. The counts of such steps grow
    without bound, but most of their quartets are empty by the time of the trough. So only the
    quartets that *matter* are counted, which are those that lead to a live cell at that time.
    """

    def population_of(counts: Counts) -> int:
        at_end = tallies.descended_by(counts, series.ending, budget)
        return tallies.population_of(at_end, generations, budget)

    counts = tallies.counts_at(series.start, budget)
    parents = _parents_in_loops(tallies, counts, series.loop, budget)
    mattering = {quartet for quartet in parents if population_of({quartet: 1})}
    unvisited = list(mattering)
    while unvisited:
        more = parents[unvisited.pop()] - mattering
        mattering |= more
        unvisited += more

    seen: list[Counts] = []
    for _ in range(_MOST_LOOPS):
        counts = only(counts, mattering)
        if counts in seen:
            return min(map(population_of, seen[seen.index(counts) :]))
        seen.append(counts)
        counts = tallies.descended_by(counts, series.loop, budget)
    return None


def _parents_in_loops(
    tallies: Tallies, counts: Counts, loop: Digits, budget: Budget
) -> dict[int, set[int]]:
    """For each quartet that occurs after any number of loops, those that give it in one loop."""
    parents: dict[int, set[int]] = {quartet: set() for quartet in counts}
    unvisited = list(counts)
    while unvisited:
        quartet = unvisited.pop()
        for descendant in tallies.descended_by({quartet: 1}, loop, budget):
            if descendant not in parents:
                parents[descendant] = set()
                unvisited.append(descendant)
            parents[descendant].add(quartet)
    return parents
