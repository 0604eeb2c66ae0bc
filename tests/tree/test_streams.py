"""Streams in layers, against plain Hashlife and the naive Life, on cases made to break them."""

import functools
import itertools
import random

import pytest

import hashlife
from hashlife import Engine, Pattern
from oracles import naive, soup
from shapes import BLOCK, GLIDER, LWSS, TURNS, moved, stream, turned

SHIPS = {"glider": (GLIDER, (1, 1)), "lwss": (LWSS, (2, 0))}


def advanced(cells, generations, method, rule="B3/S23", **limits):
    return Pattern.from_cells(cells, rule, engine=Engine(method=method, **limits))[generations]


def opposed(ship, count, gap, seed=0, lead=0):
    """Two streams that begin to pass each other after some tens of generations."""
    cells, (dx, dy) = SHIPS[ship]
    ahead = stream(cells, (dx, dy), count, seed)
    back = turned(stream(naive(cells, lead % 4), (dx, dy), count, seed + 1))
    return ahead | moved(back, dx * (12 + lead // 4), dy * (12 + lead // 4) + gap)


@pytest.mark.parametrize("ship", SHIPS)
@pytest.mark.parametrize("turn", TURNS)
def test_lanes_at_every_distance_phase_and_offset(ship, turn):
    """The ships start far enough apart to be sorted before they meet."""
    layered = Engine(method="streams")
    plain = Engine(method="hashlife")
    chance = random.Random(turn)
    outcomes = set()
    for gap, lead in itertools.product(range(-10, 17), range(400, 408)):
        cells = moved(
            opposed(ship, 1, gap, lead=lead), chance.randrange(256), chance.randrange(256)
        )
        start = Pattern.from_cells(cells, engine=layered).transform(turn)
        generations = 512 + chance.choice([0, 0, 1, 2, 3, 77])
        later = start[generations]
        assert later == start.replace(engine=plain)[generations], (gap, lead)
        outcomes.add(later[4 - generations % 4].population == start.population)
    assert outcomes == {True, False}


@pytest.mark.parametrize("ship", SHIPS)
@pytest.mark.parametrize("gap", range(-9, 16, 2))
def test_close_streams_against_the_naive_life(ship, gap):
    cells = opposed(ship, 3, gap, seed=gap, lead=130)
    assert set(advanced(cells, 330, "streams")) == naive(cells, 330)


@pytest.mark.parametrize("ship", SHIPS)
@pytest.mark.parametrize("method", ["streams", "auto"])
@pytest.mark.parametrize("aside", [-4, 0, 3, 5, 7, 33])
def test_a_stray_block_by_a_lane(ship, method, aside):
    dx, dy = SHIPS[ship][1]
    # It stands behind the second stream, so the two have been passing for a while when it is met.
    cells = opposed(ship, 40, 30) | moved(BLOCK, dx * 1900, dy * 1900 + aside)
    assert advanced(cells, 9001, method) == advanced(cells, 9001, "hashlife")


def test_lanes_that_meet_only_beyond_what_a_flow_can_list():
    """Twenty lanes each way, of which just one pair collides."""
    cells = set()
    for lane in range(20):
        cells |= moved(opposed("glider", 2, 1 if lane == 13 else 20, lane, lead=900), 0, 40 * lane)
    later = advanced(cells, 2000, "streams")
    assert later == advanced(cells, 2000, "hashlife")
    assert later.population != len(cells)


@pytest.mark.parametrize("gap", [2**16 - 3, 2**16, 2**17 + 2])
def test_lanes_whose_numbers_wrap_round(gap):
    cells = opposed("lwss", 3, gap, lead=4000) | opposed("lwss", 1, 2, seed=5, lead=2**20)
    assert advanced(cells, 2**21, "streams") == advanced(cells, 2**21, "hashlife")


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B36/S23", "B3/S2-i34q", "B368/S238", "B2/S34H", "B2/S"]
)
@pytest.mark.parametrize("seed", range(3))
def test_ships_among_soups_in_any_rule(vector_path, rule, seed):
    cells = opposed("glider", 6, 9, seed) | moved(opposed("lwss", 6, 14, seed), 0, 99)
    cells |= soup(seed, 12, x=70, y=40)
    assert advanced(cells, 321, "streams", rule) == advanced(cells, 321, "hashlife", rule)


def test_rules_that_share_an_engine_do_not_share_flows():
    engine = Engine(method="streams")
    cells = opposed("glider", 8, 11, lead=300)
    for rule in ["B3/S23", "B3/S2", "B34/S23", "B3/S23"]:
        later = Pattern.from_cells(cells, rule, engine=engine)[700]
        assert later == advanced(cells, 700, "hashlife", rule), rule


@pytest.mark.parametrize("method", ["streams", "auto"])
@pytest.mark.parametrize("memory", ["150K", "400K", "2M"])
@pytest.mark.parametrize("threads", [1, 2])
def test_tiny_memory_limits(method, memory, threads):
    cells = opposed("glider", 150, 17)
    later = advanced(cells, 6000, method, memory=memory, threads=threads)
    assert later == advanced(cells, 6000, "hashlife")
    assert later.engine.statistics.collections > 0 or memory == "2M"
    later.engine._store.check()


@pytest.mark.parametrize("method", ["streams", "auto"])
def test_an_interrupted_leap_is_taken_up_again(method):
    cells = opposed("glider", 3000, 40)
    start = Pattern.from_cells(cells, engine=Engine(method=method))
    stops = 0
    while True:
        try:
            later = start.advance(2**20, time_limit=0)
            break
        except hashlife.TimeLimitError:
            stops += 1
    assert stops > 0
    assert set(later) == passed(cells, "glider", 3000, 2**20)


def passed(cells, ship, count, generations):
    """Where opposed streams stand that do not touch."""
    shape, (dx, dy) = SHIPS[ship]
    ahead = stream(shape, (dx, dy), count, 0)
    way = generations // 4
    return moved(ahead, dx * way, dy * way) | moved(cells - ahead, -dx * way, -dy * way)


@functools.cache
def long_stream(ship, count, seed):
    return Pattern.from_cells(stream(*SHIPS[ship], count, seed))


@pytest.mark.parametrize("ship", SHIPS)
@pytest.mark.parametrize(("turn", "gap"), list(zip(TURNS, [14, 40, 256, 1000], strict=True)))
def test_work_is_linear_in_the_length_of_streams_with_no_flag(ship, turn, gap):
    work = []
    dx, dy = SHIPS[ship][1]
    for count in (2000, 8000):
        engine = Engine(threads=1)
        ahead, back = (long_stream(ship, count, seed).replace(engine=engine) for seed in (0, 1))
        back = back.transform("rot180").shift(12 * dx, 12 * dy + gap)
        later = (ahead | back).transform(turn)[2**22]
        work.append(engine.statistics.results)
        passed = ahead.shift(dx << 20, dy << 20) | back.shift(-dx << 20, -dy << 20)
        assert later == passed.transform(turn)
    assert work[1] < 5 * work[0]
    assert work[1] < 200 * 8000


def test_layers_go_to_any_depth():
    cells = opposed("glider", 5, 20)
    assert set(advanced(cells, 4 * 10**400, "streams")) == passed(cells, "glider", 5, 4 * 10**400)


def test_an_unknown_method_is_refused():
    with pytest.raises(
        hashlife.ArgumentError, match="not a method; use auto, hashlife, streams, tiles or cubes"
    ):
        Engine(method="quick")
