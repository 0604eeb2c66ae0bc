"""Counting a self-similar history by the digits of its steps.

The *counts* of a step say how many times each quartet occurs in it. The proof has found what every
quartet becomes when space and time are multiplied by the base, b: it is b steps of b×b quartets,
which are its *children*. So the counts of step bs + d follow from those of step s, and each digit
of a step's number, in base b, costs one such *descent*.
"""

from collections.abc import Container, Iterable, Sequence
from typing import TypeAlias

import numpy as np

from ...support.budget import Budget
from ...tree.mosaics import Quartet, Rows
from .panels import Panels

Counts: TypeAlias = dict[int, int]
"""How many times each quartet occurs, by its number. Those that do not occur are left out."""

# This many small additions in Python are about one unit of work, and so is one addition of numbers
# that have this many bits.
_ADDITIONS_PER_WORK = 3
_BITS_PER_WORK = 8000


def only(counts: Counts, quartets: Container[int]) -> Counts:
    """The counts of just these quartets."""
    return {quartet: count for quartet, count in counts.items() if quartet in quartets}


class Tallies:
    """The children of every quartet in a history that is proved to be self-similar.

    Args:
        first: the counts of step 0.
        children: for each quartet, rows of (digit, child, count) in the order of their digits.
    """

    def __init__(
        self,
        panels: Panels,
        base: int,
        quartets: Sequence[Quartet],
        first: Counts,
        children: Sequence[Rows],
    ) -> None:
        self.base = base
        self.step = panels.step
        """The number of generations in a step."""
        self.first = first
        self.children = children
        self._panels = panels
        self._quartets = quartets
        self._listed_children: dict[tuple[int, int], list[list[int]]] = {}  # By quartet and digit.
        self._populations: dict[tuple[int, int], int] = {}  # By quartet and generations.

    def population_at(self, age: int, budget: Budget) -> int:
        """The exact population, any number of generations after the pattern that was given."""
        step, generations = divmod(age, self.step)
        return self.population_of(self.counts_at(step, budget), generations, budget)

    def counts_at(self, step: int, budget: Budget) -> Counts:
        digits = []
        while step:
            step, digit = divmod(step, self.base)
            digits.append(digit)
        return self.descended_by(self.first, reversed(digits), budget)

    def descended_by(self, counts: Counts, digits: Iterable[int], budget: Budget) -> Counts:
        """The counts of the step that has these digits after those of the given one."""
        for digit in digits:
            counts = self.descended(counts, digit, budget)
        return counts

    def descended(self, counts: Counts, digit: int, budget: Budget) -> Counts:
        """The counts of step bs + digit, given those of step s."""
        below: Counts = {}
        additions = 0
        for quartet, count in counts.items():
            children = self._children_at(quartet, digit)
            additions += len(children)
            for child, copies in children:
                # A count may have thousands of digits, which even `0 + 1 * count` would copy twice.
                added = count if copies == 1 else count * copies
                if child in below:
                    below[child] += added
                else:
                    below[child] = added
        bits = max(counts.values(), default=0).bit_length()
        budget.spend(additions // _ADDITIONS_PER_WORK + additions * bits // _BITS_PER_WORK)
        return below

    def population_of(self, counts: Counts, generations: int, budget: Budget) -> int:
        """The population some generations into a step that has these counts."""
        return sum(
            count * self._population_of_one(quartet, generations, budget)
            for quartet, count in counts.items()
        )

    def populations_by_quartet(self, generations: int, budget: Budget) -> list[int]:
        """What each quartet adds to the population, some generations into its step."""
        numbers = range(len(self._quartets))
        return [self._population_of_one(quartet, generations, budget) for quartet in numbers]

    def _population_of_one(self, quartet: int, generations: int, budget: Budget) -> int:
        key = (quartet, generations)
        if key not in self._populations:
            panels = self._quartets[quartet]
            self._populations[key] = self._panels.population_of(panels, generations, budget)
        return self._populations[key]

    def _children_at(self, quartet: int, digit: int) -> list[list[int]]:
        """Pairs of a child and its count. Python loops over a list much faster than an array."""
        key = (quartet, digit)
        if key not in self._listed_children:
            rows = self.children[quartet]
            start, end = np.searchsorted(rows[:, 0], [digit, digit + 1])
            self._listed_children[key] = rows[start:end, 1:].tolist()
        return self._listed_children[key]
