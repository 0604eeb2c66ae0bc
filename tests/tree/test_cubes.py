"""Leaps on cubes, against the naive Life and plain Hashlife, on cases made to break them."""

import random
import threading

import pytest

from automata import generations_rule, map_rule, state_soup, stepped
from hashlife import Engine, Pattern, TimeLimitError
from helpers import from_states, records, states_of
from oracles import naive, naive_by_table, soup
from shapes import GLIDER, LWSS, TURNS, map_of, moved, random_rule


def on_cubes(cells, rule="B3/S23", **limits):
    return Pattern.from_cells(cells, rule, engine=Engine(method="cubes", **limits))


def plainly(pattern, generations):
    return pattern.replace(engine=Engine(method="hashlife"))[generations]


def solved(pattern):
    return pattern.engine._store.solved()


def test_every_number_of_generations(vector_path):
    cells = soup(1, 24, x=-9, y=-12)
    start = on_cubes(cells)
    for generations in range(70):
        assert set(start[generations]) == cells, generations
        cells = naive(cells)


def test_a_multiple_of_a_leaf_needs_no_square():
    start = on_cubes(soup(1, 24))
    later = start[16 * 37]
    assert solved(start).squares == 0
    assert start.engine.statistics.results == solved(start).cubes > 0
    assert later == plainly(start, 16 * 37)


@pytest.mark.parametrize("seed", range(12))
def test_random_counting_rules_against_the_naive_life(vector_path, seed):
    chance = random.Random(seed)
    rule = random_rule(chance)
    generations = chance.randint(16, 35)
    x, y = (chance.randint(-70, 70) for _ in "xy")
    cells = soup(seed, chance.randint(1, 20), x=x, y=y)
    assert set(on_cubes(cells, rule)[generations]) == naive(cells, generations, rule)


@pytest.mark.parametrize("density", [0.02, 0.3, 0.5, 0.97])
def test_random_tables_against_the_naive_life(vector_path, density):
    chance = random.Random(density)
    table = [state > 0 and chance.random() < density for state in range(512)]
    cells = soup(3, 12, x=-8, y=-8)
    assert set(on_cubes(cells, map_of(table))[32]) == naive_by_table(cells, 32, table)


@pytest.mark.parametrize("generations", [16, 17, 19])
def test_a_rule_in_which_empty_space_flashes(vector_path, generations):
    chance = random.Random(generations)
    table = [True, *(chance.random() < 0.4 for _ in range(510)), False]
    cells = soup(5, 6, x=-3, y=-3)
    start = on_cubes(cells, map_of(table))
    expected = stepped(dict.fromkeys(cells, 1), generations, map_rule(table))
    assert set(start[generations]) == set(expected)
    assert solved(start).cubes > 0
    assert start[1][200] == plainly(start, 201)


@pytest.mark.parametrize(("survival", "birth", "states"), [("345", "2", 4), ("23", "3", 256)])
def test_many_states_against_the_naive_automaton(survival, birth, states):
    cells = state_soup(states, states, 9, 9, x=-4, y=-7)
    start = from_states(cells, f"{survival}/{birth}/{states}", Engine(method="cubes"))
    assert states_of(start[14]) == stepped(cells, 14, generations_rule(survival, birth, states))
    assert solved(start).cubes > 0


@pytest.mark.parametrize(
    ("rule", "states"), [("WireWorld", 4), ("LifeHistory", 7), ("LifeSuper", 26), ("JvN29", 29)]
)
def test_rules_of_every_family_against_plain_hashlife(rule, states):
    start = from_states(state_soup(1, states, 40, 40, x=-13), rule, Engine(method="cubes"))
    assert start[333] == plainly(start, 333)


@pytest.mark.parametrize("rule", ["B12345678/S012345678", "B1/S", "B1c/S", "B1e/S"])
@pytest.mark.parametrize("corner", [(0, 0), (-1, 1), (15, 16), (-16, -15), (15, -15)])
def test_growth_at_the_speed_of_light_stays_within_the_cube(rule, corner):
    """In the sheared history it stands still on two sides, and goes twice as fast on the others."""
    start = on_cubes([corner], rule)
    for generations in (16, 32, 256):
        assert start[generations] == plainly(start, generations)


@pytest.mark.parametrize("turn", TURNS)
@pytest.mark.parametrize("ship", [GLIDER, LWSS])
def test_ships_cross_every_face_and_corner(turn, ship):
    cells = set().union(*(moved(ship, 41 * x, 41 * y) for x in range(16) for y in range(16)))
    start = on_cubes(cells).transform(turn)
    assert start[1024] == plainly(start, 1024)


def test_a_flat_cube_is_not_taken_for_one_of_another_height():
    start = on_cubes(soup(2, 20) | moved(GLIDER, 5000, 5000))
    for generations in (16, 64, 32, 4096, 16, 2048):
        assert start[generations] == plainly(start, generations)


def test_one_engine_serves_one_rule_after_another():
    engine = Engine(method="cubes")
    for rule in ("B3/S23", "B36/S23", "B3/S23"):
        start = Pattern.from_cells(soup(7, 30), rule, engine=engine)
        assert start[128] == plainly(start, 128)


@pytest.mark.parametrize("power", [40, 125, 126, 3000])
def test_leaps_on_each_side_of_the_deepest_cube(power):
    start = Engine(method="cubes").load("gosper-gun")
    assert start[2**power + 48] == plainly(start, 2**power + 48)


@pytest.mark.parametrize("memory", ["64K", "300K", "2M"])
def test_a_tiny_store_forgets_and_is_still_right(memory):
    start = Engine(method="cubes", memory=memory).load("acorn")
    assert start[4000] == plainly(start, 4000)
    assert solved(start).squares == 0
    start.engine._store.check()


def test_the_memo_is_counted_and_given_back():
    start = on_cubes(soup(3, 200), memory="8M")
    start[1024]
    engine = start.engine
    assert 3 << 20 < engine.statistics.memory_bytes < 8 << 20
    engine.collect()
    assert engine.statistics.memory_bytes < 1 << 20


def test_a_leap_that_is_stopped_again_and_again_gets_there():
    start = on_cubes(soup(4, 100), "B35/S236")
    stops = 0
    while True:
        try:
            later = start.advance(3000, time_limit=1e-6)
            break
        except TimeLimitError:
            stops += 1
    assert stops > 0
    assert later == plainly(start, 3000)


def test_threads_that_share_an_engine_take_turns():
    engine = Engine(method="cubes", memory="20M")
    rules = ["B3/S23", "B3/S23", "B36/S23"]
    starts = [Pattern.from_cells(soup(n, 250), rule, engine=engine) for n, rule in enumerate(rules)]
    results = {}
    threads = [
        threading.Thread(target=lambda start=start: results.update({start: start[1024]}))
        for start in starts
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [results[start] for start in starts] == [plainly(start, 1024) for start in starts]


def test_the_command_takes_the_method():
    (record,) = records("run", "gosper-gun", "--to", "1e9", "--method", "cubes")
    assert record["population"] == 166_666_713
