"""The measurements that a growth law rests on: a pattern at ages 1, 2, 4, 8 and so on.

Those ages are the *rungs* of a ladder. Doubling the age is what Hashlife does fastest, so a ladder
sees furthest for a given amount of work. The *height* of an age is its logarithm to base 2, rounded
down, and the height of a ladder is that of its top rung. A ladder also keeps the measurements that
sampling.py takes between its rungs.
"""

import bisect
import collections
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from ...pattern import Pattern, advanced, tree_of
from ...support.budget import MILLION, Budget, meter

# A ladder of fewer doublings than this shows nothing of the long run.
LEAST_HEIGHT = 10

# The *horizon* is the age to which a ladder is climbed by default, and is at least 2^64. A law is
# fitted at about the square root of the horizon. By the age of that fit, a signal should have had
# time to cross the pattern 2^12 times, so a very wide pattern has a further horizon.
_HORIZON_LOG2 = 64
_CROSSINGS_LOG2 = 12

# From this height on, each rung is higher than the last by a sixteenth of the height, and not just
# by one. Otherwise the ladder of a very wide pattern would have thousands of rungs.
_SPARSE_HEIGHT = 128

# Fewer readings than this are too few to fit a law to.
_LEAST_READINGS = 24

# A ladder is *steep* if this many of its last rungs have cost most of its work, and that is more
# than this much.
_LAST_FEW_RUNGS = 4
_LEAST_STEEP_WORK = MILLION

# A ladder is *chaotic* only if its top rung has at least this many distinct squares.
_LEAST_CHAOTIC_SQUARES = 256


def population_of(pattern: Pattern) -> int:
    return pattern.population


def diameter_of(pattern: Pattern) -> int:
    return tree_of(pattern).diameter()


MEASURES = {"population": population_of, "diameter": diameter_of}
"""What a ladder may measure, by the names that `growth` takes."""


def horizon_log2(size: int) -> int:
    """For how many doublings of its age to follow a pattern that is this many cells wide."""
    return max(_HORIZON_LOG2, 2 * (size.bit_length() + _CROSSINGS_LOG2))


class Sample(NamedTuple):
    age: int
    value: int
    """The population, or whatever else the ladder measures."""


class Reading(NamedTuple):
    """The mean of the samples around an age, which smooths away the ups and downs of a period."""

    age: int
    mean: Fraction | int


class Ladder:
    """The samples of one pattern. They are only ever added to, and hold no conclusions."""

    def __init__(self, pattern: Pattern, measure: Callable[[Pattern], int] = population_of) -> None:
        self.pattern = pattern
        self.measure = measure
        self.rungs: list[Sample] = []
        self.samples: list[Sample] = []
        """The rungs and the samples between them, in order of age."""
        self.readings: list[Reading] = []
        """These are all between the rungs, and in order of age."""
        self.top = 0
        """The age of the highest rung."""
        self.states = {0: pattern}
        """The pattern at age 0 and at the age of each rung."""
        self.costs: collections.Counter[int] = collections.Counter()
        """The work of climbing on from each rung."""

    @property
    def height(self) -> int:
        """The number of doublings from age 1 to the top."""
        return max(self.top.bit_length() - 1, 0)

    @property
    def is_filled(self) -> bool:
        """Whether there are enough readings to go by, and they reach the ladder's top third."""
        if len(self.readings) < _LEAST_READINGS:
            return False
        return 3 * self.readings[-1].age.bit_length() > 2 * self.height

    @property
    def is_steep(self) -> bool:
        """Whether the last few doublings have cost most of the climb, so that few more can be had.

        A polynomial or self-similar history costs about the same at each doubling, once it has
        settled into its ways.
        """
        costs = list(self.costs.values())
        total = sum(costs)
        return total > _LEAST_STEEP_WORK and 2 * sum(costs[-_LAST_FEW_RUNGS:]) > total

    def is_chaotic(self) -> bool:
        """Whether the pattern's distinct squares have lately multiplied far faster than its age.

        Chaos that spreads has new squares all over its area. A self-similar history has a limited
        stock of each size, so their number rises no faster than the age does.
        """
        earlier = max(age for age in self.states if 4 * age <= self.top)
        squares = tree_of(self.states[self.top]).distinct_nodes()
        if squares < _LEAST_CHAOTIC_SQUARES:
            return False
        earlier_squares = tree_of(self.states[earlier]).distinct_nodes()
        return 2 * squares * earlier > 3 * earlier_squares * self.top

    def climb(self, last_age: int, budget: Budget) -> None:
        """Adds rungs up to the last age, or until no cell is left.

        If the budget stops it, another call goes on from where it stopped.
        """
        while self.top < last_age and self.states[self.top]:
            age = min(self._next_rung(), last_age)
            work_before = meter.work
            try:
                state = advanced(self.states[self.top], age - self.top, budget)
            finally:
                self.costs[self.top] += meter.work - work_before
            self.add_rung(Sample(age, self.measure(state)), state)

    def add_rung(self, sample: Sample, state: Pattern) -> None:
        self.rungs.append(sample)
        self.samples.append(sample)
        self.states[sample.age] = state
        self.top = sample.age

    def add_sample(self, sample: Sample) -> None:
        bisect.insort(self.samples, sample)

    def add_reading(self, reading: Reading) -> None:
        bisect.insort(self.readings, reading)

    def _next_rung(self) -> int:
        if self.top == 0:
            return 1
        doublings = 1 if self.height < _SPARSE_HEIGHT else self.height // 16
        return self.top << doublings
