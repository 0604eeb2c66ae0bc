"""The evidence for a growth law: a pattern at generations 1, 2, 4, 8, ... and at some between.

Generations are counted from the pattern given.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

from ...pattern import Pattern, advanced, tree_of
from ...support.budget import Budget
from ..timeline import Timeline

# Above this generation the rungs are further apart than doublings, or there would be thousands.
_DENSE_LOG2 = 128

# A ladder of fewer doublings than this shows nothing of the long run.
LEAST_HEIGHT = 10

MEASURES: dict[str, Callable[[Pattern], int]] = {
    "population": lambda pattern: pattern.population,
    "diameter": lambda pattern: tree_of(pattern).diameter(),
}


class Point(NamedTuple):
    generation: int
    population: int
    """Or whatever else is measured."""


class Ladder:
    """Doublings are what Hashlife does fastest, so they see furthest for given work.

    If the budget stops `climb` or `fill`, calling it again goes on from there.
    """

    def __init__(self, pattern: Pattern, of: str = "population") -> None:
        self.measure = MEASURES[of]
        self.states = {0: pattern}
        self.rungs: list[Point] = []
        self.top = 0
        self._between: dict[int, Point] = {}
        self.peaks: set[Point] = set()

    @property
    def height(self) -> int:
        """The number of doublings to the top."""
        return max(self.top.bit_length() - 1, 0)

    @property
    def points(self) -> list[Point]:
        """The rungs and the samples between them, in order."""
        return sorted([*self.rungs, *self._between.values()])

    @property
    def is_filled(self) -> bool:
        """Whether the samples between rungs reach the top quarter of the ladder."""
        return 4 * max(self._between, default=0).bit_length() > 3 * self.height

    def climb(self, last: int, budget: Budget) -> None:
        """Adds rungs up to generation `last`, or until all is dead."""
        while self.top < last and self.states[self.top]:
            doublings = 1 if self.height < _DENSE_LOG2 else self.height // 16
            generation = min(self.top << doublings or 1, last)
            state = advanced(self.states[self.top], generation - self.top, budget)
            self.rungs.append(Point(generation, self.measure(state)))
            self.states[generation], self.top = state, generation

    def fill(self, budget: Budget) -> None:
        """Samples once after each rung of the upper half.

        At powers of two alone, a sawtooth that doubles would pass for a straight line, and every
        ship would be seen in one phase. Every other sample is in a different phase from the rungs.
        """
        for rung, _ in self.rungs:
            if rung in self._between or not 64 <= rung < self.top // 2 or rung * rung < self.top:
                continue
            chance = random.Random(rung)
            step = chance.randrange(1, 16) * (rung // 16)
            step += rung.bit_length() % 2 * chance.randrange(1, 4)
            state = Timeline(self.states[rung]).after(step, budget)
            self._between[rung] = Point(rung + step, self.measure(state))

    def sample_peak(self, height: int, budget: Budget) -> None:
        """Samples just before a rung. A replicator is at its fullest there, and all but gone in the
        generations that are cheap to reach."""
        generation = (1 << height) - 1
        if all(peak.generation != generation for peak in self.peaks):
            base = max(rung for rung in self.states if rung <= generation)
            state = Timeline(self.states[base]).after(generation - base, budget)
            self.peaks.add(Point(generation, self.measure(state)))
