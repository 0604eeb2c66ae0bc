"""Flat tiles, against the naive Life and plain Hashlife, on cases made to break them."""

import itertools
import random

import pytest

import hashlife
from hashlife import Engine, Pattern, Run
from oracles import naive, naive_by_table, soup
from shapes import BLINKER, BLOCK, GLIDER, LWSS, TURNS, map_of, moved, random_rule

TILE = 56
PATCH = 224
EXPLODING = "B35/S236"


def on_tiles(cells, rule="B3/S23", **limits):
    return Pattern.from_cells(cells, rule, engine=Engine(method="tiles", **limits))


def plainly(pattern, generations):
    return pattern.replace(engine=Engine(method="hashlife"))[generations]


def test_every_step_count_and_none_by_the_recursion(vector_path):
    cells = soup(1, 24, x=-9, y=-12)
    start = on_tiles(cells)
    for generations in range(70):
        assert set(start[generations]) == cells, generations
        cells = naive(cells)
    assert start.engine.statistics.results == 0


@pytest.mark.parametrize("seed", range(16))
def test_random_counting_rules_against_the_naive_life(vector_path, seed):
    chance = random.Random(seed)
    rule = random_rule(chance)
    generations = chance.randint(1, 28)
    x, y = (chance.randint(-4, 4) * TILE - chance.randint(0, 20) for _ in "xy")
    cells = soup(seed, chance.randint(1, 24), x=x, y=y)
    assert set(on_tiles(cells, rule)[generations]) == naive(cells, generations, rule)


@pytest.mark.parametrize("density", [0.02, 0.3, 0.5, 0.97])
def test_random_tables_against_the_naive_life(vector_path, density):
    chance = random.Random(density)
    table = [state > 0 and chance.random() < density for state in range(512)]
    cells = soup(3, 16, x=-8, y=-8)
    assert set(on_tiles(cells, map_of(table))[21]) == naive_by_table(cells, 21, table)


@pytest.mark.parametrize("seed", range(12))
def test_random_rules_sizes_and_changes_of_method(seed):
    chance = random.Random(seed)
    rule = chance.choice([random_rule(chance), "B3/S23", "B3/S2-i34q", "B2-a/S12", "B3678/S34678"])
    start = Pattern.from_cells(soup(seed, chance.randint(8, 300), x=-99, y=-150), rule)
    pattern = start
    for method in chance.choices(["tiles", "tiles", "auto", "hashlife", "streams", "cubes"], k=5):
        engine = Engine(method=method, threads=chance.choice([1, 2]))
        pattern = pattern.replace(engine=engine)[chance.randint(1, 150)]
        engine._store.check()
    assert pattern == plainly(start, pattern.generation)


@pytest.mark.parametrize("rule", ["B12345678/S012345678", "B1/S", "B1c/S", "B1e/S"])
@pytest.mark.parametrize("corner", [(0, 1), (-1, 0), (3, 4), (4, 5), (-5, PATCH - 3), (TILE, 9)])
def test_growth_at_the_speed_of_light_reaches_every_new_patch(rule, corner):
    start = on_tiles([corner], rule)
    assert start[PATCH + 13] == plainly(start, PATCH + 13)


@pytest.mark.parametrize("turn", TURNS)
@pytest.mark.parametrize(("ship", "way"), [(GLIDER, (1, 1)), (LWSS, (1, 0))])
def test_a_ship_wakes_what_sleeps_on_any_border(turn, ship, way):
    """The target has slept for hundreds of generations, at or near the corner of four patches."""
    engine = Engine(method="tiles")
    plain = Engine(method="hashlife")
    for target, x, y in itertools.product([BLOCK, BLINKER], range(-9, 9), range(-9, 9, 2)):
        cells = moved(target | moved(ship, -100 * way[0], -100 * way[1]), x, y)
        start = Pattern.from_cells(cells, engine=engine).transform(turn)
        assert start[515] == start.replace(engine=plain)[515], (x, y)


@pytest.mark.parametrize("name", ["blinker", "pulsar", "pentadecathlon", "block"])
def test_an_oscillator_keeps_its_phase_whether_or_not_it_sleeps(name):
    start = Engine(method="tiles").load(name).shift(-5, -5)
    for generations in range(2000, 2017):
        assert start[generations] == plainly(start, generations)


@pytest.mark.parametrize("offset", range(-6, 7))
def test_what_dies_in_the_first_step_is_gone(offset):
    for generations in (1, 2, 5, 8, 9, 600):
        assert not on_tiles([(offset, offset + 1)])[generations]


def test_ships_come_through_patches_that_were_dropped():
    cells = set().union(*(moved(GLIDER, -700 * i, -700 * i + 3 * i) for i in range(4)))
    assert set(on_tiles(cells)[20_000]) == moved(cells, 5000, 5000)


def test_far_gliders_do_not_make_the_tiles_vast():
    far = 10**15
    cells = soup(4, 30) | moved(GLIDER, far, far) | moved(GLIDER, -far, far)
    start = on_tiles(cells, memory="1M")
    assert start[300] == plainly(start, 300)
    assert start.engine.statistics.results == 0


def test_what_tiles_cannot_hold_is_left_to_the_recursion():
    engine = Engine("1M", method="tiles")
    for start in (engine.load("acorn").shift(2**70, 0), engine.load("gosper-gun")[10**9]):
        assert start[99] == plainly(start, 99)


def test_tiles_that_outgrow_their_memory_hand_over_to_the_recursion():
    """Each cell sends out four more, a diagonal apart, so a few of them reach many patches."""
    cells = [(x * 1000, y * 1000) for x in range(20) for y in range(20)]
    start = on_tiles(cells, "B1c/S", memory="8M")
    assert start[1024] == plainly(start, 1024)
    assert start.engine.statistics.results > 0


@pytest.mark.parametrize("rule", [EXPLODING, "B2k3/S23"])
def test_chaos_goes_to_tiles_by_itself(rule):
    start = Pattern.from_cells(soup(1, 200), rule, engine=Engine())
    plain = start.replace(engine=Engine(method="hashlife"))
    assert start[3001] == plain[3001]
    assert start.engine.statistics.results < plain.engine.statistics.results / 3


@pytest.mark.parametrize("method", ["auto", "tiles"])
def test_a_soup_that_settles_returns_to_the_tree(method):
    start = Pattern.from_cells(soup(2, 300), engine=Engine(method=method))
    assert start.advance(10**18 + 3, time_limit=60) == plainly(start, 10**18 + 3)


def test_a_run_on_tiles_keeps_each_generation_that_it_reaches():
    """Its leaps overrun their allowances, and land short. They are judged by unbroken leaps."""
    start = on_tiles(soup(5, 40), "B2/S")
    seen = {}
    run = Run(start, progress=lambda run: seen.setdefault(run.latest.generation, run.latest))
    seen[3003] = run.advance_to(3003)
    assert len(seen) > 2
    expected = start
    for generation, pattern in seen.items():
        expected = expected[generation - expected.generation]
        assert pattern == expected


def test_a_time_limit_stops_tiles_and_loses_nothing():
    start = on_tiles(soup(1), "B2/S")
    with pytest.raises(hashlife.TimeLimitError):
        start.advance(2**20, time_limit=0.2)
    start.engine._store.check()
    assert set(start[9]) == naive(soup(1), 9, "B2/S")


@pytest.mark.parametrize("rule", ["B1357/S1357", "B1357/S02468", "B13/S13V"])
def test_a_parity_rule_is_not_taken_for_chaos(rule):
    """After a power of two, it has made a copy of the start for each cell that it counts."""
    start = Pattern.from_cells(soup(1, 400), rule, engine=Engine())
    copies = Pattern.from_cells([(0, 0)], rule)[1].population
    assert start.advance(2**30, time_limit=60).population == copies * start.population
