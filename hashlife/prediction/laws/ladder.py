"""The measurements that a growth law rests on: a pattern at ages 1, 2, 4, 8 and so on.

Those ages are the *rungs* of a ladder. Doubling the age is what Hashlife does fastest, so a ladder
sees furthest for a given amount of work. The *height* of an age is its logarithm to base 2, rounded
down, and the height of a ladder is that of its top rung. To *fill* a ladder is to take samples
between its rungs.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

from ...pattern import Pattern, advanced, tree_of
from ...support.budget import Budget
from ..timeline import Timeline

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

# No sample is taken between rungs that are younger than this.
_YOUNGEST_FILLED_RUNG = 64


def population_of(pattern: Pattern) -> int:
    return pattern.population


def diameter_of(pattern: Pattern) -> int:
    return tree_of(pattern).diameter()


def horizon_log2(size: int) -> int:
    """For how many doublings of its age to follow a pattern that is this many cells wide."""
    return max(_HORIZON_LOG2, 2 * (size.bit_length() + _CROSSINGS_LOG2))


class Sample(NamedTuple):
    age: int
    value: int
    """The population, or whatever else the ladder measures."""


class Ladder:
    """The samples of one pattern. They are only ever added to, and hold no conclusions.

    If its budget stops a method, calling that method again goes on from where it stopped.
    """

    def __init__(self, pattern: Pattern, measure: Callable[[Pattern], int] = population_of) -> None:
        self.pattern = pattern
        self.measure = measure
        self.rungs: list[Sample] = []
        self.top = 0
        """The age of the highest rung."""
        self.states = {0: pattern}
        """The pattern at age 0 and at the age of each rung."""
        self.peaks: dict[int, Sample] = {}
        """The samples that `sample_peak` has taken, by their heights."""
        # These are the samples that `fill` has taken, each under the age of the rung below it.
        self._between: dict[int, Sample] = {}

    @property
    def height(self) -> int:
        """The number of doublings from age 1 to the top."""
        return max(self.top.bit_length() - 1, 0)

    @property
    def samples(self) -> list[Sample]:
        """The rungs and the samples between them, in order of age."""
        return sorted([*self.rungs, *self._between.values()])

    @property
    def is_filled(self) -> bool:
        """Whether the samples between rungs reach the top quarter of the ladder's height."""
        oldest_filled_rung = max(self._between, default=0)
        # This is the logarithm of the oldest such sample's age, rounded up.
        height_reached = oldest_filled_rung.bit_length()
        return 4 * height_reached > 3 * self.height

    def climb(self, last_age: int, budget: Budget) -> None:
        """Adds rungs up to the last age, or until no cell is left."""
        while self.top < last_age and self.states[self.top]:
            age = min(self._next_rung(), last_age)
            state = advanced(self.states[self.top], age - self.top, budget)
            self.rungs.append(Sample(age, self.measure(state)))
            self.states[age] = state
            self.top = age

    def _next_rung(self) -> int:
        if self.top == 0:
            return 1
        doublings = 1 if self.height < _SPARSE_HEIGHT else self.height // 16
        return self.top << doublings

    def fill(self, budget: Budget) -> None:
        """Takes one sample after each rung of the upper half of the ladder, but for the last two.

        Samples at powers of two alone can mislead. A sawtooth whose teeth double in length would
        seem to grow steadily, and a ship of period 4 would be seen in only one of its phases.
        """
        for rung, _ in self.rungs:
            is_in_upper_half = rung * rung >= self.top  # Squaring an age doubles its height.
            is_wanted = is_in_upper_half and _YOUNGEST_FILLED_RUNG <= rung < self.top // 2
            if is_wanted and rung not in self._between:
                offset = _offset_after(rung)
                state = Timeline(self.states[rung]).after(offset, budget)
                self._between[rung] = Sample(rung + offset, self.measure(state))

    def sample_peak(self, height: int, budget: Budget) -> None:
        """Takes a sample one generation before age 2^height.

        A replicator is at its fullest there, and all but gone at the ages that are cheap to reach.
        """
        if height in self.peaks:
            return
        age = (1 << height) - 1
        below = max(rung for rung in self.states if rung <= age)
        state = Timeline(self.states[below]).after(age - below, budget)
        self.peaks[height] = Sample(age, self.measure(state))


def _offset_after(rung: int) -> int:
    """How many generations after a rung to take a sample. It is random, but fixed for each rung.

    The offset is a whole number of sixteenths of the rung's age, as that takes few leaps. After a
    rung of even height, it is one to three generations more, to show a ship in another phase.
    """
    chance = random.Random(rung)
    offset = chance.randrange(1, 16) * (rung // 16)
    if rung.bit_length() % 2 == 1:
        offset += chance.randrange(1, 4)
    return offset
