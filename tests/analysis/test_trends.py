"""The tests of a trend, on ladders of made-up populations."""

import math
import random
from fractions import Fraction

import pytest

from hashlife import Pattern
from hashlife.prediction.laws import trends
from hashlife.prediction.laws.ladder import Ladder, Sample

DOUBLINGS = range(65)


def ladder_of(populations):
    """A ladder with these populations at ages 1, 2, 4 and so on."""
    ladder = Ladder(Pattern())
    ladder.rungs = [Sample(1 << k, population) for k, population in enumerate(populations)]
    ladder.top = ladder.rungs[-1].age
    return ladder


def test_slow_trends_are_told_apart():
    chance = random.Random(1)
    level = ladder_of(500 + chance.randrange(50) for _ in DOUBLINGS)
    logarithmic = ladder_of(10**9 + 10 * k + chance.randrange(50) for k in DOUBLINGS)
    log_squared = ladder_of(500 + k * k for k in DOUBLINGS)

    assert trends.is_level(level)
    assert not trends.logarithmic_slope(level)
    assert trends.trend_of(level).law == "unknown"

    assert not trends.is_level(logarithmic)
    assert trends.logarithmic_slope(logarithmic)
    assert trends.trend_of(logarithmic).law == "logarithmic"

    assert not trends.is_level(log_squared)
    assert not trends.logarithmic_slope(log_squared)
    assert trends.trend_of(log_squared).law == "irregular"


@pytest.mark.parametrize(
    ("population", "law", "exponent", "coefficient"),
    [
        (lambda t: 400 + 10 * math.log2(t), "logarithmic", None, 10),
        (lambda t: 50 + 2.3 * t**0.5, "power", 0.5, 2.3),
        (lambda t: 90 * t + t**1.5 / 70, "power", 1.5, 1 / 70),
        (lambda t: t * (3 + math.log2(t) / 9), "t_log_t", 1, 1 / 9),
        (lambda t: t + math.pi * 1e-7 * t * t, "quadratic", 2, math.pi * 1e-7),
    ],
)
def test_a_law_is_named_and_measured(population, law, exponent, coefficient):
    found = trends.trend_of(ladder_of(int(population(2**k)) for k in DOUBLINGS))
    assert (found.law, found.exponent) == (law, exponent)
    assert found.coefficient == pytest.approx(coefficient, rel=0.01)


def test_a_power_that_changes_late_is_irregular():
    def population(t):
        return t**1.5 if t < 2**58 else t**1.9 / 2**23.2

    found = trends.trend_of(ladder_of(int(population(2**k)) for k in DOUBLINGS))
    assert (found.law, found.coefficient) == ("irregular", None)


@pytest.mark.parametrize(
    "population_on_rung", [lambda k: 2**k // 6, lambda k: 400 + 10 * k, lambda k: k * 2**k]
)
def test_a_trend_that_has_stopped_is_none(population_on_rung):
    going_on = ladder_of(population_on_rung(k) for k in DOUBLINGS)
    stopped = ladder_of(population_on_rung(min(k, 61)) for k in DOUBLINGS)
    assert trends.trend_of(going_on).law != "unknown"
    assert trends.trend_of(stopped).law == "unknown"


def test_a_power_and_a_rate_are_measured():
    assert trends.exponent(ladder_of(int(7 * 2 ** (1.5 * k)) for k in DOUBLINGS)) == 1.5
    linear = ladder_of(2**k * 5 // 7 + k for k in DOUBLINGS)
    assert trends.limiting_rate(linear.rungs, height=64, degree=1) == Fraction(5, 7)
    t_log_t = ladder_of(1 + k * 2**k for k in DOUBLINGS)
    assert trends.limiting_rate(t_log_t.rungs, height=64, degree=1) is None


def test_a_ship_that_swells_within_its_period_does_not_keep_setting_records():
    # These are the populations of a c/2 ship of period 146,808.
    ship = [40] * 6 + [169, 264, 1027, 1292, 4183, 1309, 473, 266, 9703, 85, 739, 71, 1264, 5148]
    for top in (19, 20):
        assert trends.has_doubled(ladder_of(ship[:top]))
        assert not trends.keeps_setting_records(ladder_of(ship[:top]))


def test_a_sawtooth_keeps_setting_records():
    chance = random.Random(1)
    sawtooth = [40 + int(chance.random() * 2**k) for k in range(40)]
    assert trends.keeps_setting_records(ladder_of(sawtooth))
