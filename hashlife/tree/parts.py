"""What a pattern may know of its own future, and how that lets generations be skipped.

A pattern may be proved to repeat as a whole, or to be made of periodic parts. Either way, whole
periods can be replaced by a shift, and only the generations that are left over must be run.
`Repeating` and `Parted` hold these two proofs, and have the same methods.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..rule import Rule
from ..support.budget import Budget
from .advancing import tree_after
from .cycles import Cycle
from .quadtree import Tree

# To run fewer generations than this is quicker than to move each part and join them up again.
_LEAST_ASSEMBLED = 256


class Part(NamedTuple):
    """Cells in place, which alone would repeat for ever."""

    tree: Tree
    cycle: Cycle

    def at(self, age: int, rule: Rule, budget: Budget) -> Tree:
        """Returns the cells so many generations later, or earlier if the age is negative."""
        laps, remainder = divmod(age, self.cycle.period)
        phase = tree_after(self.tree, rule, remainder, budget)
        return phase.shifted(laps * self.cycle.dx, laps * self.cycle.dy)


class Repeating(NamedTuple):
    """What is known of a pattern that repeats as a whole."""

    cycle: Cycle

    @property
    def longest_remainder(self) -> float:
        """The most generations that may have to be run, however far an advance goes."""
        return self.cycle.period

    def free_generations(self, most: int) -> int:
        """Returns how many of the next `most` generations can be skipped rather than run."""
        return most - most % self.cycle.period

    def skipped(self, now: Tree, generations: int, rule: Rule, budget: Budget) -> Tree:
        """Returns what the cells `now` become, after a number that `free_generations` gave."""
        return Part(now, self.cycle).at(generations, rule, budget)

    def after(self, generations: int) -> KnownFuture | None:
        """Returns what is still known of the pattern so many generations later."""
        return self


class Parted(NamedTuple):
    """What is known of a pattern that is the union of its parts, from now until `last_age`.

    An *age* is a number of generations since the parts were as their trees show them. The methods
    mean what those of `Repeating` do.
    """

    parts: tuple[Part, ...]
    last_age: int | None
    """The age at which two parts may first meet, or None if they never do."""
    age: int = 0
    """The pattern's present age."""

    @property
    def longest_remainder(self) -> float:
        if self.last_age is not None:
            return math.inf  # Nothing is known beyond the meeting.
        return max(part.cycle.period for part in self.parts)

    def free_generations(self, most: int) -> int:
        free = most
        if self.last_age is not None:
            free = min(free, self.last_age - self.age)
        return free if free >= _LEAST_ASSEMBLED else 0

    def skipped(self, now: Tree, generations: int, rule: Rule, budget: Budget) -> Tree:
        age = self.age + generations
        return type(now).union(now.store, (part.at(age, rule, budget) for part in self.parts))

    def after(self, generations: int) -> KnownFuture | None:
        age = self.age + generations
        if self.last_age is not None and age >= self.last_age:
            return None
        return self._replace(age=age)


KnownFuture = Repeating | Parted
