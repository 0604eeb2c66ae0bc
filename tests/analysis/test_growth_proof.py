"""The proof of growth, and patterns and figures that are built to break it."""

import itertools
import random
import warnings
from collections import Counter
from fractions import Fraction

import pytest

import hashlife
from hashlife import Pattern, Run, load
from hashlife.prediction.figures.figure import Ages
from hashlife.prediction.figures.geometry import Trail, Velocity
from hashlife.prediction.figures.proof import proved_from
from hashlife.prediction.figures.search import find_figure
from hashlife.prediction.figures.triangles import triangles_of
from hashlife.prediction.laws.proving import Prover
from hashlife.support.budget import Budget
from hashlife.support.scheduler import finished
from helpers import AMPLE, golly_file, needs_golly
from shapes import BLINKER_PUFFER

STILL = Velocity(Fraction(0), Fraction(0))


def figure_of(name):
    return finished(find_figure(Ages(load(name)), 1 << 20, Budget()))


def proof_of(figure, triangles=None):
    """The age from which a figure is proved, with its own triangles or with forged ones."""
    if triangles is None:
        triangles = triangles_of(figure, Budget())
    return proved_from(figure.ages, figure.period, triangles, 1 << 24, Budget())


def test_a_figure_has_a_corner_at_each_end_of_a_trail():
    figure = figure_of("gosper-gun")
    first_glider = Velocity(Fraction(1, 4), Fraction(1, 4))
    assert (figure.corners, figure.period) == ({STILL: 30, first_glider: 4}, 60)
    assert [set(edge) for edge in figure.edges] == [{STILL, first_glider}]
    # Condition 3 bounds the stage, as the gun's altitude is at most the length of the trail.
    trail_length = 15 * 2**0.5
    least_stage = 16 + 18 * figure.period / trail_length
    assert proof_of(figure) >= least_stage * figure.period


@pytest.mark.parametrize("name", ["gosper-gun", "spacefiller"])
def test_a_forged_figure_proves_nothing(name):
    figure = figure_of(name)
    assert proof_of(figure)
    assert proof_of(figure._replace(period=figure.period // 2)) is None
    for corner in figure.corners:
        rest = {each: period for each, period in figure.corners.items() if each != corner}
        edges = [edge for edge in figure.edges if corner not in edge]
        moved = Velocity(corner.x + Fraction(1, figure.period), corner.y)
        assert proof_of(figure._replace(corners=rest, edges=edges)) is None
        assert proof_of(figure._replace(corners=rest | {moved: 1}, edges=edges)) is None


def test_triangles_that_do_not_cover_the_plane_once_prove_nothing():
    figure = figure_of("spacefiller")
    triangles = triangles_of(figure, Budget())
    for triangle in triangles:
        without_it = [each for each in triangles if each != triangle]
        assert proof_of(figure, without_it) is None
        assert proof_of(figure, [*triangles, triangle]) is None
    turned_over = [(c, b, a) for a, b, c in triangles]
    assert proof_of(figure, turned_over) is None
    assert proof_of(figure, []) is None


@pytest.mark.parametrize("name", ["gosper-gun", "spacefiller"])
@pytest.mark.parametrize("distance", [10**8, 10**30])
def test_a_figure_that_overlooks_something_proves_nothing(name, distance):
    ages = Ages(load(name) | load("block").shift(distance, distance))
    assert proof_of(figure_of(name)._replace(ages=ages)) is None


@pytest.mark.parametrize("other", ["block", "spacefiller"])
def test_a_spacefiller_that_will_meet_something(other):
    pattern = load("spacefiller") | load(other).shift(10**30, 0)
    found = pattern.growth(to=10**30)
    assert (found.law, found.certainty) == ("quadratic", "estimated")


@pytest.mark.parametrize(
    "name",
    [
        "spacefiller",
        pytest.param("breeder.lif", marks=needs_golly),
        pytest.param("p90-rake-factory.rle", marks=needs_golly),
    ],
)
def test_a_proved_quadratic_formula_is_true_and_is_solved(name):
    pattern = load(golly_file(name) if "." in name else name)
    chance = random.Random(name)
    found = pattern.growth(time_limit=AMPLE)
    assert (found.law, found.certainty) == ("quadratic", "proved")
    for generation in (found.exact_from, chance.randrange(10**9), chance.randrange(10**20)):
        assert found.population_at(generation) == pattern[generation].population
    assert pattern.populations([10**10000]) == [found.population_at(10**10000)]
    first = Run(pattern).advance_until(population=10**30).generation
    just_before = range(first - 3 * found.period, first)
    assert max(map(found.population_at, just_before)) < 10**30 <= found.population_at(first)


@needs_golly
def test_what_fills_an_area_is_named():
    found = load("spacefiller").identify(time_limit=AMPLE)
    assert (found.mechanism, found.period, found.speed) == ("spacefiller", 4, "c/2 orthogonal")
    found = load(golly_file("breeder.lif")).identify(time_limit=AMPLE)
    assert (found.mechanism, found.period, found.speed) == ("breeder", 64, "c/2 orthogonal")
    assert found.describe()["lays"] == "a gun of period 30 every 64 generations"


@pytest.mark.parametrize("to", [10**9, 10**30, 10**40])
def test_a_gun_with_an_eater_far_down_its_lane(to):
    pattern = load("gosper-gun") | load("eater").shift(36 + 10**40, 23 + 10**40)
    found = pattern.growth(to=to)
    assert (found.law, found.rate, found.certainty) == ("linear", Fraction(1, 6), "estimated")
    assert pattern[3 * 10**41].population == pattern[6 * 10**41].population


def test_edges_that_cross_need_a_corner_there():
    figure = figure_of("spacefiller")
    tips = [corner for corner in figure.corners if corner != STILL]
    diagonals = [
        Trail(one, other) for one, other in itertools.combinations(tips, 2) if one.dot(other) < 0
    ]
    assert diagonals[0].crossing(diagonals[1]) == STILL
    forged = figure._replace(corners=dict.fromkeys(tips, 4), edges=figure.edges + diagonals)
    assert proof_of(forged) is None


@needs_golly
def test_trails_that_cross_for_ever_are_proved():
    rake = load(golly_file("spider-rake.rle"))
    rake = rake.shift(-rake.bounding_box.x, -rake.bounding_box.y)
    pattern = rake | rake[7].transform("flip_y").shift(-937, 911)
    figure = finished(find_figure(Ages(pattern), 1 << 32, Budget()))
    edges_at_corner = Counter(corner for edge in figure.edges for corner in edge)
    assert 4 in edges_at_corner.values()
    found = pattern.growth(time_limit=AMPLE)
    assert found.certainty == "proved"
    assert found.population_at(10**10 + 17) == pattern[10**10 + 17].population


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
    [
        ("sawtooth6b.rle", 2**28),
        ("fermat-primes.rle", 2**14),
        ("line-puffer-unstable.rle", 2**14),
        ("switch-engine-ping-pong.rle", 2**24),
    ],
)
def test_what_only_looks_linear(name, to):
    with warnings.catch_warnings(action="ignore"):  # One file has a second pattern after the first.
        pattern = load(golly_file(name))
    prover = Prover(pattern, horizon=to, budget=Budget())
    for top in (to // 256, to // 16, to):
        *_, attempt = prover.attempt(top, fit=None)
        assert attempt.law is None


@pytest.mark.parametrize("seed", range(6))
def test_whatever_is_proved_of_engines_thrown_together_is_true(seed):
    chance = random.Random(seed)
    pattern = Pattern()
    for source in chance.choices(["gosper-gun", "space-rake", BLINKER_PUFFER], k=2):
        turn = chance.choice(["identity", "rot90", "rot180", "rot270", "flip_x", "swap_xy"])
        part = load(source)[chance.randrange(60)].transform(turn)
        pattern |= part.shift(chance.randrange(-150, 150), chance.randrange(-150, 150))
    found = pattern.growth(to=2**32)
    assert found.certainty == "proved"
    for generation in (found.exact_from, chance.randrange(10**9, 10**15)):
        assert found.population_at(generation) == pattern[generation].population


def test_growth_at_the_speed_of_light():
    wall = hashlife.loads("x = 1, y = 2, rule = B2a/S012345678\no$o!")
    found = wall.growth(time_limit=AMPLE)
    assert (found.law, found.certainty) == ("linear", "proved")
    assert found.population_at(10**20 + 1) == wall[10**20 + 1].population
