"""Sawtooths: a population that comes back to one minimum, at ever longer intervals."""

import functools
import itertools
from collections.abc import Generator
from fractions import Fraction
from typing import NamedTuple

from ...pattern import tree_of
from ...support.budget import Budget
from ...support.scheduler import in_turns
from ...tree.counting import populations_from
from ..timeline import Timeline
from .ladder import Ladder, Point

# Teeth are sought from this age on, with so many samples to a doubling.
_FIRST_LOG2, _SAMPLES = 16, 8

# Every generation is counted within so many of where a trough seems to be.
_REACH = 1 << 13

# Three troughs give the factor, which must then predict so many more.
_PREDICTED = 2
_MOST_TROUGHS = 8

_ODD_PARTS = 23


class Sawtooth(NamedTuple):
    minimum: int
    factor: Fraction
    """How much longer each tooth is than the last."""
    coefficient: float | None
    """The greatest population for its age that was seen, if the teeth grow in step with t."""


def find_sawtooth(ladder: Ladder, budget: Budget) -> Generator[None, None, Sawtooth | None]:
    timeline = Timeline(ladder.states[0])

    def sample(age: int) -> Generator[None, None, Point]:
        state = yield from in_turns(functools.partial(timeline.after, age), budget)
        yield None
        return Point(age, state.population)

    def least_near(age: int) -> Point:
        state = timeline.after(first := (age - _REACH) // 1024 * 1024, budget)
        counts = populations_from(tree_of(state), state.rule, 2 * _REACH + 1024, budget)
        return Point(first + counts.index(min(counts)), min(counts))

    def trough_between(low: int, high: int) -> Generator[None, None, Point]:
        while high - low > _REACH:
            step, points = 1 << (high - low).bit_length() - 4, []
            for age in range(low, high + 1, step):
                points.append((yield from sample(age)))
            middle = min(points, key=lambda point: point.population).generation
            low, high = middle - step, middle + step
        return least_near((low + high) // 2)

    troughs: list[Point] = []
    points: list[Point] = []
    peak = 0
    for power, part in itertools.product(range(_FIRST_LOG2, 1 << 10), range(_SAMPLES)):
        if (age := (_SAMPLES + part << power) // _SAMPLES) > ladder.top:
            return None
        points.append((yield from sample(age)))
        before, low, after = ([points[0]] * 2 + points)[-3:]
        peak = max(peak, before.population)
        if before.population > low.population <= after.population and 3 * low.population < 2 * peak:
            troughs.append((yield from trough_between(before.generation, after.generation)))
            peak = 0
            if len(troughs) > _MOST_TROUGHS:
                return None
            # A tooth may have a notch, so only the deepest troughs count.
            least = min(count for _, count in troughs)
            if len(deepest := [when for when, count in troughs if count == least]) >= 3:
                break

    first, second, third = deepest[-3:]
    factor = Fraction(third - second, second - first).limit_denominator(16)
    age, length = third, Fraction(third - second)
    for _ in range(_PREDICTED):
        length *= factor
        if factor <= 1 or age + length + 2 * _REACH > ladder.top:
            return None
        when, count = least_near(age + int(length))
        if count != least:
            return None
        age, length = when, Fraction(when - age)
        yield None
    # Round ages may all lie near troughs, so these samples are in the same odd places of two teeth.
    heights = []
    for start, end in ((first, second), (second, third)):
        ages = (start + (end - start) * part // _ODD_PARTS for part in range(1, _ODD_PARTS))
        ratios = []
        for age in ages:
            ratios.append((yield from sample(age)).population / age)
        heights.append(max(ratios))
    height = max([heights[1], *(count / when for when, count in points if when > second)])
    return Sawtooth(least, factor, height if abs(heights[1] / heights[0] - 1) < 0.1 else None)
