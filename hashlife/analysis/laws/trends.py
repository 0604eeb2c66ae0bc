"""What can be said of a population that fits no exact law.

Each test looks at the upper half of the ladder, from the square root of its top generation: a
trend must last that long, as some patterns keep one rate for twenty doublings and then change it.
"""

from __future__ import annotations

import itertools
import math
from fractions import Fraction
from statistics import linear_regression
from typing import NamedTuple

from ..results import Law
from .fitting import LAW_OF_DEGREE, simple_fraction
from .ladder import LEAST_HEIGHT, Ladder, Point

# How far the slope against log t may differ between early and late, and still be one slope.
_SLOPE_TOLERANCE = 0.2

# How far the population may stray from rate * t^degree, as a share of it.
_RATE_TOLERANCE = Fraction(1, 100)

# How far it may stray from a power of t, in doublings.
_POWER_TOLERANCE = 1.0

_LATEST_DOUBLINGS = 2

# On a ladder this tall, a polynomial's lower terms no longer hide its trend.
_PLAIN_HEIGHT = 48


class Trend(NamedTuple):
    """The fields mean what those of a `Growth` do."""

    law: Law
    rate: Fraction | None = None
    exponent: float | None = None


def trend_of(ladder: Ladder) -> Trend:
    """A level population is no evidence of a bound, as a large machine may be quiet for many times
    as long as a signal takes to cross it. Nor is growth that has stopped any evidence of a law."""
    if ladder.height < LEAST_HEIGHT or has_stalled(ladder):
        return Trend("unknown")
    if is_logarithmic(ladder):
        return Trend("logarithmic")
    if is_level(ladder):
        return Trend("unknown")
    in_phase = [point for point in ladder.points if point.generation % 4 == 0]
    for degree in (1, 2):
        if limiting_rate(in_phase, ladder.height, degree):
            rate = limiting_rate(ladder.points, ladder.height, degree)
            return Trend(LAW_OF_DEGREE[degree], rate if ladder.is_filled else None, degree)
    if not has_doubled(ladder):
        return Trend("unknown")
    return Trend("irregular", exponent=exponent(ladder))


def is_logarithmic(ladder: Ladder) -> bool:
    """Whether each doubling of time adds about as many cells as every other."""
    points = _from(ladder.points, ladder.height // 4)
    least = min(population for _, population in points)
    if any((population - least).bit_length() > 52 for _, population in points):
        return False
    pairs = [(math.log2(generation), population - least) for generation, population in points]
    middle = (pairs[0][0] + pairs[-1][0]) / 2
    early, _ = _line([pair for pair in pairs if pair[0] <= middle])
    late, _ = _line([pair for pair in pairs if pair[0] >= middle])
    slope, scatter = _line(pairs)
    rise = slope * (pairs[-1][0] - pairs[0][0])
    return rise > 3 * scatter and abs(late - early) <= _SLOPE_TOLERANCE * slope


def is_level(ladder: Ladder) -> bool:
    """Whether the population has stopped setting records, beyond its own fluctuation."""
    points = _from(ladder.points, ladder.height // 4)
    late = [population for _, population in _from(points, ladder.height // 2)]
    early = [population for _, population in points[: -len(late)]]
    return 4 * (max(late) - max(early)) <= max(late) - min(late)


def has_stalled(ladder: Ladder) -> bool:
    """Whether the latest doublings have changed the population by far less than their share of
    all that it has gained. Logarithmic growth, the slowest with a name, gives them just that."""
    populations = [population for _, population in ladder.points]
    latest = [count for _, count in _from(ladder.points, ladder.height - _LATEST_DOUBLINGS)]
    gain = max(populations) - populations[0]
    # Where the gain is vast, the last doubling is enough to tell.
    last = [count for when, count in ladder.points[:-2] if 2 * when >= ladder.top] + populations[
        -2:
    ]
    spread = min(4 * (max(latest) - min(latest)), 1000 * (max(last) - min(last) + 1))
    return ladder.height * spread <= gain < 2 * populations[-1]


def level_range(ladder: Ladder) -> tuple[int, int, int] | None:
    """If the population has stopped rising: a generation, and the least and most from then on."""
    if ladder.height < LEAST_HEIGHT or not (is_level(ladder) or has_stalled(ladder)):
        return None
    height = ladder.height // 2 if is_level(ladder) else ladder.height - _LATEST_DOUBLINGS
    populations = [population for _, population in _from(ladder.points, height)]
    return 1 << height, min(populations), max(populations)


def record_heights(ladder: Ladder) -> list[int]:
    """The heights that cut the upper half of the ladder into thirds."""
    return [ladder.height * sixths // 6 for sixths in (3, 4, 5, 6)]


def keeps_setting_records(ladder: Ladder) -> bool:
    """Whether each third of the upper half beats all before it, and they double the record between
    them. A later sample of an oscillator may chance on a fuller phase, but seldom by that much."""
    points = [*ladder.points, *ladder.peaks]
    records = [
        max(population for generation, population in points if generation <= last)
        for last in [*(1 << height for height in record_heights(ladder)[:-1]), ladder.top]
    ]
    is_rising = all(earlier < later for earlier, later in itertools.pairwise(records))
    return is_rising and records[-1] >= 2 * records[0]


def has_doubled(ladder: Ladder) -> bool:
    populations = [population for _, population in ladder.points]
    return max(populations) >= 2 * populations[0]


def has_slowed(ladder: Ladder) -> bool:
    """Whether the last two doublings of time added less than half to the greatest population."""
    populations = [population for _, population in ladder.rungs]
    return len(populations) > 2 and 2 * populations[-1] < 3 * max(populations[:-2])


def rules_out_polynomials(ladder: Ladder) -> bool:
    """Whether the trend is so plainly something else that no period need be sought."""
    if ladder.height < _PLAIN_HEIGHT:
        return False
    _, scatter = _line(_logarithms(_from(ladder.points, 3 * ladder.height // 4)))
    return is_logarithmic(ladder) or (scatter > _POWER_TOLERANCE and not is_level(ladder))


def limiting_rate(points: list[Point], height: int, degree: int) -> Fraction | None:
    """The simple fraction to which population / t^degree tends at these points, if it does."""
    (base, at_base), *later = _from(points, height // 2)
    (earlier, fewer), (top, population) = later[-2:]
    estimates = (
        Fraction(population, top**degree),
        Fraction(population - fewer, top**degree - earlier**degree),
    )
    rate = simple_fraction(estimates, base)
    if rate is None or rate <= 0:
        return None
    for generation, population in _from(later, height // 2 + min(8, height // 4)):
        expected = rate * (generation**degree - base**degree)
        if abs(population - at_base - expected) > _RATE_TOLERANCE * expected:
            return None
    return rate


def exponent(ladder: Ladder) -> float | None:
    """The slope of log population against log t, if the points lie near a rising line."""
    pairs = _logarithms(_from(ladder.points, ladder.height // 2))
    _, scatter = _line(pairs)
    # The slope is taken from the later points, where the starting population distorts it least.
    slope, _ = _line(pairs[len(pairs) // 2 :])
    return round(slope, 2) if scatter <= _POWER_TOLERANCE and slope > 0 else None


def _from(points: list[Point], generation_log2: int) -> list[Point]:
    return [point for point in points if point.generation >> generation_log2]


def _logarithms(points: list[Point]) -> list[tuple[float, float]]:
    return [(math.log2(generation), math.log2(population)) for generation, population in points]


def _line(pairs: list[tuple[float, float]] | list[tuple[float, int]]) -> tuple[float, float]:
    """The slope of the least-squares line, and the greatest distance from it."""
    slope, intercept = linear_regression([x for x, _ in pairs], [y for _, y in pairs])
    return slope, max(abs(y - slope * x - intercept) for x, y in pairs)
