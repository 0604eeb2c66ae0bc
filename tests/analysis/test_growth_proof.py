"""The proof of linear growth, and patterns and outlines that are built to break it."""

import random
import warnings
from fractions import Fraction

import pytest

import hashlife
from hashlife import Pattern, load
from hashlife.analysis.trails.geometry import Trail, Velocity
from hashlife.analysis.trails.outline import Sightings, find_outline
from hashlife.analysis.trails.proof import proved_from
from hashlife.support.budget import Budget
from helpers import AMPLE, golly_file, needs_golly
from shapes import BLINKER_PUFFER

STILL = Velocity(Fraction(0), Fraction(0))


def outline_of(pattern, period):
    return find_outline(Sightings(pattern), 1 << 20, period, Budget())


def proof_of(outline):
    return proved_from(outline, 1 << 22, Budget())


def test_an_outline_has_a_head_at_each_end_of_a_trail():
    outline = outline_of(load("gosper-gun"), 60)
    first_glider = Velocity(Fraction(1, 4), Fraction(1, 4))
    assert (outline.heads, outline.period) == ([STILL, first_glider], 60)
    assert [set(trail) for trail in outline.trails] == [{STILL, first_glider}]
    # By then the first glider is further from the gun than light goes in a period, five times over.
    assert proof_of(outline) * 2**0.5 / 4 > 5 * 60


@pytest.mark.parametrize(
    "forged",
    [
        lambda outline: outline._replace(period=20),
        lambda outline: outline._replace(period=30),
        lambda outline: outline._replace(trails=[]),
        lambda outline: outline._replace(heads=[*outline.heads[1:], Velocity(-1, 0)]),
        lambda outline: outline._replace(heads=[*outline.heads[:1], Velocity(-1, 0)]),
        lambda outline: outline._replace(heads=[*outline.heads, outline.heads[0]]),
        lambda outline: outline._replace(
            heads=[*outline.heads, outline.trails[0].at(Fraction(1, 3))]
        ),
        lambda outline: outline._replace(
            heads=[STILL, half := outline.trails[0].at(Fraction(1, 3))], trails=[Trail(STILL, half)]
        ),
    ],
)
def test_a_false_outline_proves_nothing(forged):
    assert proof_of(forged(outline_of(load("gosper-gun"), 60))) is None


@pytest.mark.parametrize("distance", [10**6, 10**40])
def test_an_outline_that_overlooks_something_proves_nothing(distance):
    outline = outline_of(load("gosper-gun"), 60)
    sightings = Sightings(load("gosper-gun") | load("eater").shift(36 + distance, 23 + distance))
    sightings.origin, sightings.size = outline.sightings.origin, outline.sightings.size
    assert proof_of(outline._replace(sightings=sightings)) is None


def test_trails_that_cross_need_a_head_there():
    outline = outline_of(load("gosper-gun"), 60)
    ends = [Velocity(Fraction(1, 4), Fraction(0)), Velocity(Fraction(0), Fraction(1, 4))]
    crossed = outline._replace(heads=outline.heads + ends, trails=[*outline.trails, Trail(*ends)])
    assert proof_of(crossed) is None


@pytest.mark.parametrize("to", [10**9, 10**30, 10**40])
def test_a_gun_with_an_eater_far_down_its_lane(to):
    pattern = load("gosper-gun") | load("eater").shift(36 + 10**40, 23 + 10**40)
    found = pattern.growth(to=to)
    assert (found.law, found.rate, found.certainty) == ("linear", Fraction(1, 6), "estimated")
    assert pattern[3 * 10**41].population == pattern[6 * 10**41].population


def test_streams_that_will_cross():
    gun = load("gosper-gun")
    pattern = gun | gun.transform("flip_x").shift(10**12, 0)
    found = pattern.growth(to=10**12)
    assert (found.law, found.rate, found.certainty) == ("linear", Fraction(1, 3), "estimated")
    assert found.population_at(10**13) != pattern[10**13].population
    assert pattern.identify(to=10**12).certainty == "estimated"


def test_a_fuse_that_gains_on_its_puffer():
    start = 8 * 10**8
    spark = Pattern.from_cells([(5, 8), (6, 8), (5, 9)])
    pattern = load(BLINKER_PUFFER)[start] | spark | load("gosper-gun").shift(500, 500)
    # The fuse burns at 2c/3, so it takes three times the puffer's start to catch up.
    early = pattern.growth(to=3 * start)
    assert (early.law, early.certainty) == ("linear", "estimated")
    assert early.population_at(10 * start) != pattern[9 * start].population
    late = pattern.growth(time_limit=AMPLE)
    assert (late.rate, late.certainty) == (Fraction(3, 8) + Fraction(1, 6), "proved")
    assert late.exact_from > 3.9 * start
    assert late.population_at(late.exact_from) == pattern[late.exact_from - start].population


@needs_golly
@pytest.mark.parametrize(
    ("name", "to"),
    [("sawtooth6b.rle", 2**48), ("fermat-primes.rle", 2**14), ("line-puffer-unstable.rle", 2**14)],
)
def test_what_only_looks_linear(short_search, name, to):
    with warnings.catch_warnings(action="ignore"):  # One file has a second pattern after the first.
        pattern = load(golly_file(name))
    assert pattern.growth(to=to).certainty != "proved"


@pytest.mark.parametrize("seed", range(6))
def test_whatever_is_proved_of_engines_thrown_together_is_true(short_search, seed):
    chance, pattern = random.Random(seed), Pattern()
    for source in chance.choices(["gosper-gun", "space-rake", BLINKER_PUFFER], k=2):
        turn = chance.choice(["identity", "rot90", "rot180", "rot270", "flip_x", "swap_xy"])
        part = load(source)[chance.randrange(60)].transform(turn)
        pattern |= part.shift(chance.randrange(-150, 150), chance.randrange(-150, 150))
    found = pattern.growth(to=2**32)
    assert found.certainty == "proved"
    for generation in (found.exact_from, chance.randrange(10**9, 10**15)):
        assert found.population_at(generation) == pattern[generation].population


def test_growth_at_the_speed_of_light():
    ladder = hashlife.loads("x = 1, y = 2, rule = B2a/S012345678\no$o!")
    found = ladder.growth(time_limit=AMPLE)
    assert (found.law, found.certainty) == ("linear", "proved")
    assert found.population_at(10**20 + 1) == ladder[10**20 + 1].population
