"""What can be said of a population that fits no exact law.

Each test looks at the upper half of the ladder, from the square root of its top generation: a
trend must last that long, as some patterns keep one rate for twenty doublings and then change it.
"""

import itertools
import math
from fractions import Fraction
from statistics import fmean, linear_regression
from typing import NamedTuple

from ..results import Law
from .fitting import LAW_OF_DEGREE, simple_fraction
from .ladder import LEAST_HEIGHT, MEASURES, Ladder, Point

# A power needs a ladder so tall, and may stray from its line by so many doublings.
_POWER_HEIGHT, _POWER_SCATTER = 20, 0.5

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
    coefficient: float | None = None


def trend_of(ladder: Ladder) -> Trend:
    """A level population is no evidence of a bound, as a large machine may be quiet for many times
    as long as a signal takes to cross it. Nor is growth that has stopped any evidence of a law."""
    if ladder.height < LEAST_HEIGHT or has_stalled(ladder):
        return Trend("unknown")
    if slope := logarithmic_slope(ladder):
        return Trend("logarithmic", coefficient=slope)
    if is_level(ladder):
        return Trend("unknown")
    in_phase = [point for point in ladder.points if point.generation % 4 == 0]
    for degree in (1, 2):
        if coefficient := limiting_coefficient(in_phase, ladder.height, degree):
            rate = limiting_rate(ladder.points, ladder.height, degree) if ladder.is_filled else None
            return Trend(LAW_OF_DEGREE[degree], rate, degree, float(rate or coefficient))
    if not has_doubled(ladder):
        return Trend("unknown")
    if slope := logarithmic_slope(ladder, per_generation=True):
        return Trend("t_log_t", exponent=1, coefficient=slope)
    return power_of(ladder) or Trend("irregular", exponent=exponent(ladder))


def logarithmic_slope(ladder: Ladder, *, per_generation: bool = False) -> float | None:
    """What each doubling of time adds to the population, or to that over the age, if it is always
    about the same."""
    points = _from(ladder.points, ladder.height // 4)
    values = [Fraction(count, when if per_generation else 1) for when, count in points]
    if (max(values) - (least := min(values))) > 1 << 52:
        return None
    pairs = [(math.log2(x), float(y - least)) for (x, _), y in zip(points, values, strict=True)]
    slope, scatter = _line(pairs)
    rises = slope * (pairs[-1][0] - pairs[0][0]) > 4 * scatter
    return slope if rises and _predicts(pairs) else None


def power_of(ladder: Ladder) -> Trend | None:
    """A power of t that is not whole. It is rounded to a simple fraction if it is close to one."""
    pairs = _logarithms(_from(ladder.points, 2 * ladder.height // 3))
    if ladder.height < _POWER_HEIGHT or not _predicts(pairs):
        return None
    slope, scatter = _line(pairs)
    simple = float(Fraction(slope).limit_denominator(4))
    power = simple if abs(simple - slope) < 0.025 else round(slope, 2)
    if scatter > _POWER_SCATTER or power <= 0 or abs(power - round(power)) < 0.1:
        return None
    late = pairs[len(pairs) // 2 :]
    return Trend("power", None, power, 2 ** fmean(y - power * x for x, y in late))


def _predicts(pairs: list[tuple[float, float]]) -> bool:
    """Whether a line that is fitted to the earlier points is about as close to the last quarter."""
    cut = (pairs[0][0] + 3 * pairs[-1][0]) / 4
    fitted = [pair for pair in pairs if pair[0] <= cut]
    slope, intercept = linear_regression(*zip(*fitted, strict=True))
    errors = [abs(y - slope * x - intercept) for x, y in pairs]
    allowed = 1.5 * max(errors[: len(fitted)]) + 0.02 * abs(slope) * (pairs[-1][0] - pairs[0][0])
    return max(errors) <= allowed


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
    last = [count for when, count in ladder.points[:-2] if 2 * when >= ladder.top]
    last += populations[-2:]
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
    them. A later sample of an oscillator may chance on a fuller phase, so its diameter must have
    doubled as well."""
    points = [*ladder.points, *ladder.peaks]
    records = [
        max(population for generation, population in points if generation <= last)
        for last in [*(1 << height for height in record_heights(ladder)[:-1]), ladder.top]
    ]
    is_rising = all(earlier < later for earlier, later in itertools.pairwise(records))
    if not (is_rising and records[-1] >= 2 * records[0]):
        return False
    widths = {age: MEASURES["diameter"](state) for age, state in ladder.states.items()}
    return max(widths.values()) >= 2 * max(n for age, n in widths.items() if age**2 <= ladder.top)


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
    is_other = trend_of(ladder).law in ("logarithmic", "t_log_t", "power")
    return is_other or (scatter > _POWER_TOLERANCE and not is_level(ladder))


def limiting_coefficient(points: list[Point], height: int, degree: int) -> Fraction | None:
    """The number to which population / t^degree tends at these points, if it does. It is taken
    from the last alone, and must fit the rest."""
    (base, at_base), *later = _from(points, height // 2)
    rate = Fraction(later[-1].population - at_base, later[-1].generation ** degree - base**degree)
    for generation, population in _from(later, height // 2 + min(8, height // 4)):
        expected = rate * (generation**degree - base**degree)
        if abs(population - at_base - expected) > _RATE_TOLERANCE * expected:
            return None
    return rate if rate > 0 else None


def limiting_rate(points: list[Point], height: int, degree: int) -> Fraction | None:
    """That number, if it is strikingly close to a simple fraction."""
    (earlier, fewer), (top, population) = points[-2:]
    estimates = (
        Fraction(population, top**degree),
        Fraction(population - fewer, top**degree - earlier**degree),
    )
    rate = simple_fraction(estimates, 1 << height // 2)
    coefficient = limiting_coefficient(points, height, degree)
    return rate if rate and coefficient and abs(rate / coefficient - 1) < _RATE_TOLERANCE else None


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


def _line(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    """The slope of the least-squares line, and the greatest distance from it."""
    slope, intercept = linear_regression([x for x, _ in pairs], [y for _, y in pairs])
    return slope, max(abs(y - slope * x - intercept) for x, y in pairs)
