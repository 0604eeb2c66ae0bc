"""The engine against independent judges and published values."""

import functools
import random

import pytest

import hashlife
from hashlife import Engine, Pattern
from oracles import cells_of, naive, naive_by_table, plain_hashlife, soup
from shapes import map_of, random_rule


def test_the_variable_chooses_the_path(vector_path):
    assert Engine().vector_path == vector_path


def test_every_step_count_of_life(vector_path):
    cells = soup(1, 24, x=-9, y=-30)
    start = Pattern.from_cells(cells, engine=Engine())
    for generations in range(140):
        later = start.advance(generations)
        assert set(later) == cells, generations
        assert (later.generation, later.population) == (generations, len(cells))
        cells = naive(cells)


@pytest.mark.parametrize("seed", range(24))
def test_random_rules_steps_threads_and_memory(vector_path, seed):
    chance = random.Random(seed)
    engine = Engine(memory=chance.choice(["200K", "1M", "1G"]), threads=chance.choice([1, 2, 5]))
    # Two rules take turns in one engine, which must never confuse their results.
    rules = [random_rule(chance), chance.choice(["B3/S23", random_rule(chance)])]
    cells = soup(seed, chance.randint(1, 30), x=chance.randint(-99, 99), y=chance.randint(-99, 99))
    pattern = Pattern.from_cells(cells, engine=engine)
    for rule in rules * 2:
        generations = chance.randint(1, 11)
        pattern = pattern.replace(rule=rule)[generations]
        cells = naive(cells, generations, rule)
        assert set(pattern) == cells, rule
    engine._store.check()


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S125", "B245/S3H", "B13/S02V"])
def test_chaos_by_the_recursion(vector_path, rule):
    later = Pattern.from_cells(soup(9, 128), rule, engine=Engine(method="hashlife"))[48]
    assert set(later) == naive_chaos(rule)


@functools.cache
def naive_chaos(rule):
    return naive(soup(9, 128), 48, rule)


def test_the_same_cells_under_rules_that_alternate():
    cells = soup(5, 20)
    engine = Engine()
    expected = {rule: naive(cells, 32, rule) for rule in ("B3/S23", "B36/S23", "B38/S23")}
    for rule in [*expected] * 3:
        assert set(Pattern.from_cells(cells, rule, engine=engine)[32]) == expected[rule]


@pytest.mark.parametrize("rule", ["B3/S23", "B017/S1", "345/2/4", "B3/S23History"])
@pytest.mark.parametrize("memory", ["1M", "1G"])
def test_a_short_stride_that_is_repeated_lands_where_the_tiles_do(rule, memory):
    cells = soup(3, 100)
    pattern = Pattern.from_cells(cells, rule, engine=Engine(memory=memory, method="hashlife"))
    flat = Pattern.from_cells(cells, rule, engine=Engine(method="tiles"))
    for stride in (2, 1, 6):
        for _ in range(60):
            pattern = pattern[stride]
        flat = flat[60 * stride]
        assert (pattern.digest, pattern.bounding_box) == (flat.digest, flat.bounding_box)
    pattern.engine._store.check()


@pytest.mark.parametrize("seed", [10, 16, 30])
def test_a_repeated_stride_goes_on_in_a_store_of_few_leaves_and_no_room(seed):
    chance = random.Random(seed)
    offsets = [(chance.randrange(16), chance.randrange(16)) for _ in range(20)]
    places = {
        (chance.randrange(500), chance.randrange(500)): chance.choice(offsets) for _ in range(400)
    }
    cells = [(32 * x + a + n, 32 * y + b) for (x, y), (a, b) in places.items() for n in range(3)]
    engine = Engine("128K", 1, method="hashlife")
    blinkers = Pattern.from_cells(cells, engine=engine)
    for _ in range(10):
        blinkers = blinkers.advance(1, time_limit=60)
    assert set(blinkers) == set(cells)
    assert engine.statistics.memory_bytes <= engine.memory


@pytest.mark.parametrize("seed", range(6))
def test_random_asymmetric_tables(vector_path, seed):
    chance = random.Random(seed)
    table = [state > 0 and chance.random() < 0.3 for state in range(512)]
    rule = map_of(table)
    cells = soup(seed, 12)
    generations = chance.randint(1, 30)
    later = Pattern.from_cells(cells, rule, engine=Engine()).advance(generations)
    assert set(later) == naive_by_table(cells, generations, table)


@pytest.mark.parametrize("generations", [1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 256])
@pytest.mark.parametrize("corner", [(-16, -15), (15, 16), (-32, 32)])
def test_growth_at_the_speed_of_light_is_not_clipped(generations, corner):
    x, y = corner
    square = Pattern.from_cells([corner], "B12345678/S012345678").advance(generations)
    side = 2 * generations + 1
    assert square.bounding_box == (x - generations, y - generations, side, side)
    assert square.population == side**2


@pytest.mark.parametrize(("seed", "generations"), [(3, 10**9 + 7), (8, 2**70 - 1), (11, 3**50)])
def test_far_generations_match_a_plain_hashlife(seed, generations):
    cells = soup(seed, 7) | {(21, 20), (22, 21), (20, 22), (21, 22), (22, 22)}
    square, corner = plain_hashlife(cells, generations)
    assert set(Pattern.from_cells(cells)[generations]) == cells_of(square, corner, corner)


def test_a_large_soup_is_the_same_on_any_threads_and_memory(vector_path):
    cells = soup(2, 160)
    expected = Pattern.from_cells(cells, engine=Engine(threads=1))[3001]
    for threads, memory in [(2, "1G"), (7, "1M"), (1, "500K")]:
        engine = Engine(memory, threads, method="hashlife")  # Tiles leave no garbage.
        assert Pattern.from_cells(cells, engine=engine)[3001] == expected
        assert (engine.statistics.collections > 0) == (memory != "1G")
        assert engine.statistics.memory_bytes <= engine.memory
        engine._store.check()


def test_the_gun_far_out():
    gun = hashlife.load("gosper-gun")
    assert gun.advance(10**9).population == 166_666_713
    assert gun.advance(10**1000).population == 10**1000 // 6 + 47


@pytest.mark.parametrize("t", [0, 1, 1002, 10**18, 2**200 + 3])
def test_the_spacefiller_follows_its_formula(t):
    expected = ((t + 17) ** 2 + [511, 608, 563, 580][t % 4]) // 4
    assert hashlife.load("spacefiller")[t].population == expected


def test_a_glider_reaches_the_last_generation():
    glider = hashlife.load("glider")
    limit = 2**65536
    last = glider.advance(limit)
    assert last == glider.shift(-limit // 4, -limit // 4)
    assert hashlife.loads(last.dumps("mc")).generation == limit
    assert len(repr(last)) < 150
    with pytest.raises(hashlife.LimitError, match=r"2\^65536"):
        last.advance(1)


def test_a_coordinate_may_reach_the_limit_but_not_pass_it():
    edge = Pattern.from_cells([(2**65536, -(2**65536))])
    assert edge.bounding_box == (2**65536, -(2**65536), 1, 1)
    for beyond in (lambda: edge.shift(1, 0), lambda: edge.replace(rule="B1/S").advance(1)):
        with pytest.raises(hashlife.LimitError, match=r"2\^65536"):
            beyond()


@pytest.mark.parametrize("generations", [-1, 1e9, "7", None])
def test_generations_are_whole_and_not_negative(generations):
    with pytest.raises(hashlife.ArgumentError):
        hashlife.load("glider").advance(generations)


def test_a_rule_keeps_its_memo_however_many_others_are_used():
    gun = Engine().load("gosper-gun")
    gun.advance(1234567)
    work = gun.engine.statistics.results
    for number in range(300):
        survival = "".join(str(count) for count in range(9) if number >> count & 1)
        Pattern.from_cells([(0, 0)], f"B4/S{survival}").advance(1)
    for spelling in ("Life", map_of(gun.rule.table)):
        gun.replace(rule=spelling).advance(1234567)
    assert gun.engine.statistics.results == work


def test_rules_that_differ_in_one_entry_never_share_a_result():
    # Each neighbourhood stands alone, so each entry of a table decides one cell.
    cells = [(4 * n + i % 3 - 1, i // 3 - 1) for n in range(512) for i in range(9) if n & 256 >> i]
    start = Pattern.from_cells(cells, engine=Engine(threads=1))
    for entry in [None, *range(1, 512)]:
        later = start.replace(rule=map_of([state == entry for state in range(512)]))[1]
        born = [x // 4 for x, y in later[:, 0:1] if x % 4 == 0]
        assert born == ([] if entry is None else [entry])
    start.engine._store.check()
