"""What can be said of a population that fits no exact law.

The evidence is a *ladder* of *samples*, each of which is an age t with the population at that age.
The samples at ages 1, 2, 4, 8 and so on are the ladder's *rungs*, and others may lie between them.
The *height* of an age is its log2, and the height of the ladder is that of its top age.

A half, third or quarter of the ladder is measured by height. So the upper half begins at the square
root of the top age. Most tests ask a trend to last throughout that half, as some patterns keep one
rate for twenty doublings and then change it.
"""

import itertools
import math
from fractions import Fraction
from statistics import fmean, linear_regression
from typing import NamedTuple

from ..results import LAW_OF_DEGREE, Law
from .ladder import LEAST_HEIGHT, Ladder, Sample, diameter_of
from .ratios import simple_fraction

# A power of t is believed only on a ladder this tall, and only if log2 of the population stays
# this close to a straight line.
_LEAST_POWER_HEIGHT = 20
_MOST_POWER_SCATTER = 0.5

# An exponent is rounded to a half, third or quarter that is this near. One that is too near a whole
# number is left to the tests for polynomials.
_NEAR_SIMPLE_EXPONENT = 0.025
_NEAR_WHOLE_EXPONENT = 0.1

# A population has no exponent if its log2 strays further than this from a straight line.
_MOST_EXPONENT_SCATTER = 1.0

# The population may differ from rate * t^degree by this fraction of it.
_RATE_TOLERANCE = Fraction(1, 100)

# Growth has stopped if it does not show in this many of the latest doublings.
_LATEST_DOUBLINGS = 2

# On a ladder this tall, a polynomial's lower terms no longer hide its trend.
_CLEAR_HEIGHT = 48

# Floats hold every whole number up to this one.
_MOST_EXACT_FLOAT = 1 << 52

_Points = list[tuple[float, float]]


class Trend(NamedTuple):
    """A law that the samples tend to. The fields mean what those of a `Growth` do."""

    law: Law
    rate: Fraction | None = None
    exponent: float | None = None
    coefficient: float | None = None


class Level(NamedTuple):
    """The range that a population has kept to since it stopped rising."""

    since_age: int
    least: int
    most: int


def trend_of(ladder: Ladder) -> Trend:
    """The first law whose test the ladder passes.

    Growth that has stopped is no evidence of a law. Nor is a level population evidence of a bound,
    as a large machine may be quiet for many times as long as a signal takes to cross it.
    """
    if ladder.height < LEAST_HEIGHT or has_stalled(ladder):
        return Trend("unknown")
    if slope := logarithmic_slope(ladder):
        return Trend("logarithmic", coefficient=slope)
    if is_level(ladder):
        return Trend("unknown")
    if polynomial := _polynomial_trend(ladder):
        return polynomial
    if not has_doubled(ladder):
        return Trend("unknown")
    if slope := logarithmic_slope(ladder, per_generation=True):
        return Trend("t_log_t", exponent=1, coefficient=slope)
    return _power_trend(ladder) or Trend("irregular", exponent=exponent(ladder))


def rules_out_polynomials(ladder: Ladder) -> bool:
    """Whether the trend is so plainly not a polynomial that no exact fit need be sought."""
    if ladder.height < _CLEAR_HEIGHT:
        return False
    if trend_of(ladder).law in ("logarithmic", "t_log_t", "power"):
        return True
    top_quarter = _above(ladder.samples, 3 * ladder.height // 4)
    scatter = _line_through(_logarithms(top_quarter)).scatter
    return scatter > _MOST_EXPONENT_SCATTER and not is_level(ladder)


# Whether the population is still rising.


def is_level(ladder: Ladder) -> bool:
    """Whether the population has stopped setting records, beyond its own fluctuation.

    The greatest sample in the upper half of the ladder is compared with the greatest in the quarter
    below. It may be higher by at most a quarter of the range of the upper half's samples.
    """
    upper_three_quarters = _above(ladder.samples, ladder.height // 4)
    late = _values(_above(upper_three_quarters, ladder.height // 2))
    early = _values(upper_three_quarters[: -len(late)])
    return 4 * (max(late) - max(early)) <= _spread(late)


def has_stalled(ladder: Ladder) -> bool:
    """Whether the latest doublings have changed the population far less than the average one did.

    If so, the population follows no law of growth. Even the slowest, which is the logarithmic one,
    gains the same in every doubling.
    """
    samples = ladder.samples
    # This is the gain over the whole ladder, so the average doubling gains `gain / ladder.height`.
    gain = max(_values(samples)) - samples[0].value
    if gain >= 2 * samples[-1].value:
        return False  # The population has fallen far from its peak, as that of a sawtooth does.

    latest = _values(_above(samples, ladder.height - _LATEST_DOUBLINGS))
    if 4 * _spread(latest) * ladder.height <= gain:
        return True  # The latest change is at most a quarter of the average doubling's gain.

    # The last doubling alone is enough to tell, if its change plus one cell is at most a thousandth
    # of the average. The last two samples are always included, so there is a change to measure.
    last = [sample for sample in samples[:-2] if 2 * sample.age >= ladder.top] + samples[-2:]
    return 1000 * (_spread(_values(last)) + 1) * ladder.height <= gain


def has_slowed(ladder: Ladder) -> bool:
    """Whether the top rung has under 1.5 times the most cells of any rung before the last two."""
    values = _values(ladder.rungs)
    return len(values) > 2 and 2 * values[-1] < 3 * max(values[:-2])


def has_doubled(ladder: Ladder) -> bool:
    """Whether some sample is at least twice the first."""
    values = _values(ladder.samples)
    return max(values) >= 2 * values[0]


def level_of(ladder: Ladder) -> Level | None:
    """The range that the population keeps to, if it has stopped rising."""
    if ladder.height < LEAST_HEIGHT:
        return None
    if is_level(ladder):
        height = ladder.height // 2
    elif has_stalled(ladder):
        height = ladder.height - _LATEST_DOUBLINGS
    else:
        return None
    values = _values(_above(ladder.samples, height))
    return Level(1 << height, min(values), max(values))


def record_heights(ladder: Ladder) -> list[int]:
    """The four heights that cut the upper half of the ladder into thirds."""
    return [ladder.height * sixths // 6 for sixths in (3, 4, 5, 6)]


def keeps_setting_records(ladder: Ladder) -> bool:
    """Whether the population keeps setting records throughout the upper half of the ladder.

    Each third of that half must set a record, and together they must double the earlier record.
    A later sample of an oscillator may chance on a fuller phase, so the greatest diameter must have
    doubled as well.
    """
    # The peaks are extra samples from just before powers of two, where a replicator is fullest.
    samples = [*ladder.samples, *ladder.peaks.values()]

    def record_by(age: int) -> int:
        return max(sample.value for sample in samples if sample.age <= age)

    ages = [1 << height for height in record_heights(ladder)[:-1]] + [ladder.top]
    records = [record_by(age) for age in ages]
    is_rising = all(earlier < later for earlier, later in itertools.pairwise(records))
    return is_rising and records[-1] >= 2 * records[0] and _has_doubled_in_diameter(ladder)


def _has_doubled_in_diameter(ladder: Ladder) -> bool:
    """Whether the pattern is twice as wide on some rung as on any of the ladder's lower half."""
    diameters = {age: diameter_of(state) for age, state in ladder.states.items()}
    lower_half = [diameter for age, diameter in diameters.items() if age**2 <= ladder.top]
    return max(diameters.values()) >= 2 * max(lower_half)


# The test of each law.


def logarithmic_slope(ladder: Ladder, *, per_generation: bool = False) -> float | None:
    """What each doubling of time adds to the population, if that is always about the same.

    Args:
        per_generation: test the population divided by the age, as for the law t log t.
    """
    samples = _above(ladder.samples, ladder.height // 4)
    values = [Fraction(value, age if per_generation else 1) for age, value in samples]
    # The values are measured from the least, so that floats need to hold only their differences.
    least = min(values)
    if max(values) - least > _MOST_EXACT_FLOAT:
        return None
    points = [
        (math.log2(sample.age), float(value - least))
        for sample, value in zip(samples, values, strict=True)
    ]
    slope, scatter = _line_through(points)
    is_rising = slope * _width(points) > 4 * scatter
    return slope if is_rising and _start_predicts_end(points) else None


def _polynomial_trend(ladder: Ladder) -> Trend | None:
    """A multiple of t or of t² that the population tends to, if there is one."""
    # The commonest ships have period 4, so these samples see them all in one phase.
    in_phase = [sample for sample in ladder.samples if sample.age % 4 == 0]
    for degree in (1, 2):
        if coefficient := _limiting_coefficient(in_phase, ladder.height, degree):
            rate = None
            # An exact rate must hold in the other phases too. Only samples between the rungs show
            # those phases, and a ladder is *filled* once it has such samples near its top.
            if ladder.is_filled:
                rate = limiting_rate(ladder.samples, ladder.height, degree)
            return Trend(LAW_OF_DEGREE[degree], rate, degree, float(rate or coefficient))
    return None


def _limiting_coefficient(samples: list[Sample], height: int, degree: int) -> Fraction | None:
    """The number to which population / t^degree tends in these samples, if it tends to one.

    It is measured from the middle of the ladder to the top, and must fit the samples between.
    """
    middle, *later = _above(samples, height // 2)
    coefficient = _gain_per_power(middle, later[-1], degree)
    # The first few doublings above the middle are skipped, as the gain there is still too small to
    # show through the fluctuation.
    for sample in _above(later, height // 2 + min(8, height // 4)):
        expected = coefficient * (sample.age**degree - middle.age**degree)
        if abs(sample.value - middle.value - expected) > _RATE_TOLERANCE * expected:
            return None
    return coefficient if coefficient > 0 else None


def limiting_rate(samples: list[Sample], height: int, degree: int) -> Fraction | None:
    """The limit of population / t^degree, if that is strikingly close to a simple fraction."""
    # Each estimate is tried for a simple fraction. The second cancels any constant term.
    earlier, last = samples[-2:]
    estimates = [Fraction(last.value, last.age**degree), _gain_per_power(earlier, last, degree)]
    rate = simple_fraction(estimates, most_denominator=1 << (height // 2))
    coefficient = _limiting_coefficient(samples, height, degree)
    if rate and coefficient and abs(rate / coefficient - 1) < _RATE_TOLERANCE:
        return rate
    return None


def _gain_per_power(earlier: Sample, later: Sample, degree: int) -> Fraction:
    """What the population gains between two samples, divided by what t^degree gains."""
    return Fraction(later.value - earlier.value, later.age**degree - earlier.age**degree)


def _power_trend(ladder: Ladder) -> Trend | None:
    """A power of t that is not whole, if the top third of the ladder follows one."""
    if ladder.height < _LEAST_POWER_HEIGHT:
        return None
    points = _logarithms(_above(ladder.samples, 2 * ladder.height // 3))
    slope, scatter = _line_through(points)
    if scatter > _MOST_POWER_SCATTER or not _start_predicts_end(points):
        return None
    simple = float(Fraction(slope).limit_denominator(4))
    power = simple if abs(simple - slope) < _NEAR_SIMPLE_EXPONENT else round(slope, 2)
    if power <= 0 or abs(power - round(power)) < _NEAR_WHOLE_EXPONENT:
        return None
    # In logarithms, population = coefficient * t^power is y = log2(coefficient) + power * x.
    coefficient_log2 = fmean(y - power * x for x, y in _later_half(points))
    return Trend("power", exponent=power, coefficient=2**coefficient_log2)


def exponent(ladder: Ladder) -> float | None:
    """The slope of log population against log t, if the samples lie near a rising line."""
    points = _logarithms(_above(ladder.samples, ladder.height // 2))
    scatter = _line_through(points).scatter
    # The slope is taken from the later points, where the starting population distorts it least.
    slope = _line_through(_later_half(points)).slope
    return round(slope, 2) if scatter <= _MOST_EXPONENT_SCATTER and slope > 0 else None


# Samples, and lines through them.


def _above(samples: list[Sample], height: int) -> list[Sample]:
    """The samples from age 2^height on."""
    least_age = 1 << height
    return [sample for sample in samples if sample.age >= least_age]


def _values(samples: list[Sample]) -> list[int]:
    return [sample.value for sample in samples]


def _spread(values: list[int]) -> int:
    return max(values) - min(values)


def _logarithms(samples: list[Sample]) -> _Points:
    return [(math.log2(age), math.log2(value)) for age, value in samples]


def _later_half(points: _Points) -> _Points:
    return points[len(points) // 2 :]


def _width(points: _Points) -> float:
    """The distance along x from the first point to the last."""
    return points[-1][0] - points[0][0]


class _Line(NamedTuple):
    slope: float
    scatter: float
    """The greatest vertical distance of any point from the line."""


def _line_through(points: _Points) -> _Line:
    slope, intercept = _least_squares(points)
    return _Line(slope, max(abs(y - slope * x - intercept) for x, y in points))


def _start_predicts_end(points: _Points) -> bool:
    """Whether a line through the first three quarters of the points is about as close to the rest.

    The rest may miss the line by 1.5 times the worst early miss, plus 2% of the line's whole rise.
    """
    first_x, _ = points[0]
    last_x, _ = points[-1]
    three_quarters_along = (first_x + 3 * last_x) / 4
    early = [(x, y) for x, y in points if x <= three_quarters_along]
    slope, intercept = _least_squares(early)
    errors = [abs(y - slope * x - intercept) for x, y in points]
    early_errors = errors[: len(early)]
    return max(errors) <= 1.5 * max(early_errors) + 0.02 * abs(slope) * _width(points)


def _least_squares(points: _Points) -> tuple[float, float]:
    """The slope and intercept of the line that fits the points best."""
    return linear_regression([x for x, _ in points], [y for _, y in points])
