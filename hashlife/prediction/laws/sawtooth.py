r"""Sawtooths: populations that come back to one minimum, at ever longer intervals.

                          /\
                /\       /  \           Three equal troughs give the factor by which
          /\   /  \     /    \          each tooth is longer than the last. The factor
    _/\__/  \_/    \___/      \_        must then predict the next troughs.

A *trough* is the bottom of a dip in the population, and a *tooth* lasts from one trough to the
next. An *age*, or t, is a number of generations since the pattern that was given. A `Sample` is an
age with the population at that age. Troughs are sought up to the top of the ladder, which is the
greatest age that the pattern has been advanced to.
"""

import functools
from collections.abc import Generator, Iterator
from fractions import Fraction
from typing import NamedTuple

from ...pattern import tree_of
from ...support.budget import Budget
from ...support.scheduler import in_turns
from ...tree.counting import populations_from
from ..timeline import Timeline
from .ladder import Ladder, Sample

# Troughs are sought between these ages, with this many samples in each doubling.
_FIRST_AGE_LOG2 = 16
_LAST_AGE_LOG2 = 1024
_SAMPLES_PER_DOUBLING = 8

# Where a trough seems to be, every generation within this reach is counted. The count starts at a
# multiple of the alignment, which takes fewer leaps to get to.
_REACH = 1 << 13
_ALIGNMENT = 1024

# The search ends if this many troughs do not include three equal ones that are the deepest.
_MOST_TROUGHS = 8

# The factor is rounded to a fraction with at most this denominator.
_MOST_FACTOR_DENOMINATOR = 16

# The factor must predict this many more troughs.
_PREDICTED_TROUGHS = 2

# A tooth is cut into this many pieces to measure its height. The number is a prime, since round
# ages may all lie near troughs.
_PIECES_OF_A_TOOTH = 23

# The height of a tooth is its greatest population / t. Teeth grow in step with t if the heights of
# two of them differ by less than this fraction.
_HEIGHT_TOLERANCE = 0.1


class Sawtooth(NamedTuple):
    minimum: int
    factor: Fraction
    """How many times as long each tooth is as the last."""
    coefficient: float | None
    """The greatest population / t that was seen, if the teeth grow in step with t."""


def find_sawtooth(ladder: Ladder, budget: Budget) -> Generator[None, None, Sawtooth | None]:
    """A search that returns the sawtooth that shows below the top of the ladder, if any does."""
    return _SawtoothSearch(ladder, budget).search()


class _SawtoothSearch:
    def __init__(self, ladder: Ladder, budget: Budget) -> None:
        self._ladder = ladder
        self._budget = budget
        self._timeline = Timeline(ladder.pattern)
        self._scanned: list[Sample] = []  # The samples that were taken in looking for troughs.

    def search(self) -> Generator[None, None, Sawtooth | None]:
        troughs = yield from self._three_equal_troughs()
        if not troughs:
            return None
        first, second, third = troughs
        factor = Fraction(third.age - second.age, second.age - first.age)
        factor = factor.limit_denominator(_MOST_FACTOR_DENOMINATOR)
        if factor <= 1:
            return None
        is_confirmed = yield from self._predicts_troughs(factor, second, third)
        if not is_confirmed:
            return None
        coefficient = yield from self._coefficient(first.age, second.age, third.age)
        return Sawtooth(third.value, factor, coefficient)

    def _three_equal_troughs(self) -> Generator[None, None, list[Sample] | None]:
        """Scans ever greater ages, until the deepest trough has been met three times."""
        troughs: list[Sample] = []
        peak = 0  # The greatest population since the last trough.
        for age in _ages_to_scan():
            if age > self._ladder.top:
                break
            sample = yield from self._sample(age)
            self._scanned.append(sample)
            if len(self._scanned) < 3:
                continue
            before, low, after = self._scanned[-3:]
            peak = max(peak, before.value)
            is_dip = before.value > low.value and low.value <= after.value
            is_deep = 3 * low.value < 2 * peak  # It is below two thirds of the peak.
            if not (is_dip and is_deep):
                continue
            trough = yield from self._trough_between(before.age, after.age)
            troughs.append(trough)
            peak = 0
            if len(troughs) > _MOST_TROUGHS:
                break
            # A tooth may have a shallower dip of its own, so only the deepest troughs count.
            minimum = min(each.value for each in troughs)
            deepest = [each for each in troughs if each.value == minimum]
            if len(deepest) == 3:
                return deepest
        return None

    def _trough_between(self, first_age: int, last_age: int) -> Generator[None, None, Sample]:
        """Finds the trough between two ages.

        The range is sampled and narrowed around its lowest sample, again and again, until it is
        short enough for every generation to be counted.
        """
        while last_age - first_age > _REACH:
            # This power of two cuts the range into between 8 and 16 steps.
            step = 1 << ((last_age - first_age).bit_length() - 4)
            samples = yield from self._samples(list(range(first_age, last_age + 1, step)))
            lowest = min(samples, key=lambda sample: sample.value)
            first_age = lowest.age - step
            last_age = lowest.age + step
        return self._lowest_near((first_age + last_age) // 2)

    def _predicts_troughs(
        self, factor: Fraction, earlier: Sample, trough: Sample
    ) -> Generator[None, None, bool]:
        """Whether the troughs after these two come where the factor says, and are as deep."""
        for _ in range(_PREDICTED_TROUGHS):
            expected_age = trough.age + factor * (trough.age - earlier.age)
            if expected_age + 2 * _REACH > self._ladder.top:
                return False  # There is no room to count around that age, so it cannot be checked.
            later = self._lowest_near(int(expected_age))
            if later.value != trough.value:
                return False
            earlier, trough = trough, later
            yield None
        return True

    def _coefficient(
        self, first: int, second: int, third: int
    ) -> Generator[None, None, float | None]:
        """The greatest population / t, if the two teeth between these ages agree on it."""
        earlier_height = yield from self._height_of_tooth(first, second)
        later_height = yield from self._height_of_tooth(second, third)
        if abs(later_height / earlier_height - 1) >= _HEIGHT_TOLERANCE:
            return None
        # The scan has sampled the later tooth too, and may have come nearer to its peak.
        scanned_heights = [value / age for age, value in self._scanned if age > second]
        return max([later_height, *scanned_heights])

    def _height_of_tooth(self, start: int, end: int) -> Generator[None, None, float]:
        """The greatest population / t at evenly spaced ages between two troughs."""
        cuts = range(1, _PIECES_OF_A_TOOTH)
        ages = [start + (end - start) * cut // _PIECES_OF_A_TOOTH for cut in cuts]
        samples = yield from self._samples(ages)
        return max(value / age for age, value in samples)

    def _samples(self, ages: list[int]) -> Generator[None, None, list[Sample]]:
        samples = []
        for age in ages:
            sample = yield from self._sample(age)
            samples.append(sample)
        return samples

    def _sample(self, age: int) -> Generator[None, None, Sample]:
        state = yield from in_turns(functools.partial(self._timeline.after, age), self._budget)
        yield None
        return Sample(age, state.population)

    def _lowest_near(self, age: int) -> Sample:
        """The first generation with the least population, of all those within reach of an age."""
        first_age = (age - _REACH) // _ALIGNMENT * _ALIGNMENT
        state = self._timeline.after(first_age, self._budget)
        counts = populations_from(tree_of(state), state.rule, 2 * _REACH + _ALIGNMENT, self._budget)
        least = min(counts)
        return Sample(first_age + counts.index(least), least)


def _ages_to_scan() -> Iterator[int]:
    """Ages that are evenly spaced within each doubling."""
    for age_log2 in range(_FIRST_AGE_LOG2, _LAST_AGE_LOG2):
        rung = 1 << age_log2
        for steps in range(_SAMPLES_PER_DOUBLING):
            yield rung + steps * rung // _SAMPLES_PER_DOUBLING
