"""The proof that ash has settled, against traps and against plain simulation."""

import itertools

import pytest

from hashlife import Engine, Pattern, load, loads
from hashlife.formats.catalogue import common_names
from hashlife.pattern import tree_of
from hashlife.rule.orientations import ORIENTATIONS, turned
from hashlife.support.budget import Budget
from hashlife.tree.ash import settled
from oracles import naive, soup
from twin import encode

GLIDER = loads("3o$o$bo!")  # Flies north-west.
LWSS = loads("bo2bo$o$o3bo$4o!")  # Flies west at c/2.
TURTLE = load("xq3_3u0228mc53bgzof0882d6koq1").transform("flip_x")  # Flies west at c/3.
BLOCK = loads("2o$2o!")


def history(pattern, generations):
    states = [set(pattern)]
    for _ in range(generations):
        states.append(naive(states[-1], 1, str(pattern.rule)))
    return states


# All common ash repeats in this many generations. It then stays put, or moves as a glider or as a
# ship of speed c/2 does.
LAP = 12
MOVES_IN_A_LAP = [(0, 0), *itertools.product((-3, 3), repeat=2), (6, 0), (-6, 0), (0, 6), (0, -6)]


def plain_settling(pattern, late):
    """Finds with plain sets when a pattern settles, given a generation well after that."""
    states = history(pattern, late + 2 * LAP)

    def rewound(generation):
        """Returns the late ash, with each cell taken back by whole laps to this generation."""
        laps = (late - generation) // LAP
        start = generation + laps * LAP
        cells = set()
        for x, y in states[start]:
            dx, dy = next(
                (dx, dy)
                for dx, dy in MOVES_IN_A_LAP
                if (x + dx, y + dy) in states[start + LAP]
                and (x + 2 * dx, y + 2 * dy) in states[start + 2 * LAP]
            )
            cells.add((x - laps * dx, y - laps * dy))
        return cells

    for generation in reversed(range(late)):
        if rewound(generation) != states[generation]:
            return generation + 1
    return 0


@pytest.mark.parametrize("seed", range(12))
def test_soups_agree_with_plain_simulation(seed):
    pattern = Pattern.from_cells(soup(seed, 8))
    found = pattern.identify(to=10_000)
    assert found.certainty == "proved"
    assert found.settles_at == plain_settling(pattern, found.settles_at + 200)


@pytest.mark.parametrize("lane", [*range(-9, -1), *range(2, 10)])
def test_a_glider_on_each_lane_past_a_blinker(lane):
    pattern = GLIDER.shift(12 + lane, 12) | loads("3o!")
    found = pattern.identify(to=10_000)
    assert found.settles_at == plain_settling(pattern, found.settles_at + 200)


@pytest.mark.parametrize("distance", [10**3, 10**6, 10**30])
def test_a_glider_that_will_hit_a_distant_block(distance):
    near = (GLIDER.shift(10, 10) | BLOCK).identify()
    far = (GLIDER.shift(distance, distance) | BLOCK).identify()
    assert near.settles_at > 20
    assert (far.kind, far.census) == (near.kind, near.census)
    assert far.settles_at == near.settles_at + 4 * (distance - 10)


def test_a_collision_beyond_the_last_generation_leaves_it_unknown():
    assert (GLIDER.shift(10**6, 10**6) | BLOCK).identify(to=10**5).kind == "unknown"


def test_gliders_whose_lanes_cross():
    def crossing(distance, delay):
        other = GLIDER.transform("flip_x").shift(-distance - delay, distance + delay)
        return (GLIDER.shift(distance, distance) | other).identify()

    assert crossing(10**9, 0).settles_at == crossing(10, 0).settles_at + 4 * (10**9 - 10)
    missed = crossing(10**9, 12)
    assert (missed.kind, missed.settles_at, missed.census) == ("stabilises", 0, {"xq4_153": 2})


def test_a_ship_that_slowly_gains_on_another():
    near = (TURTLE | LWSS.shift(30, 3)).identify(to=10**8)
    far = (TURTLE | LWSS.shift(30 + 10**6, 3)).identify(to=10**8)
    assert near.settles_at > 60
    assert (far.settles_at, far.census) == (near.settles_at + 6 * 10**6, near.census)
    for harmless in (LWSS.shift(-30, 3), LWSS.shift(10**6, 20)):
        assert (TURTLE | harmless).identify().settles_at == 0


def test_ships_of_one_velocity_are_one_spaceship():
    found = (LWSS | load("xq4_27dee6").shift(0, 40)).identify()
    assert (found.kind, found.displacement) == ("spaceship", (-2, 0))
    assert found.census == {"xq4_6frc": 1, "xq4_27dee6": 1}


@pytest.mark.parametrize("laps", [0, 1, 7, 1000])
def test_a_passing_spark_delays_settling_though_it_harms_nothing(laps):
    ship = load("xq4_6frc").shift(0, -30 * laps)
    oscillator = load("xp15_4r4z4r4").advance(3)
    x, y, _, _ = oscillator.bounding_box
    oscillator = oscillator.shift(-9 - x, 24 - y)
    pattern = ship | oscillator
    spark = 62 + 60 * laps

    def is_undisturbed(generation):
        return pattern[generation] == ship[generation] | oscillator[generation]

    assert is_undisturbed(spark - 1)
    assert not is_undisturbed(spark)
    assert is_undisturbed(spark + 1)
    assert pattern.identify().settles_at == spark + 1


def test_oscillators_that_touch_only_in_a_late_relative_phase():
    slow = load("xp15_4r4z4r4")
    late_touches = 0
    for dx, dy in itertools.product(range(5, 10), range(-6, 10, 3)):
        fast = load("xp8_gk2gb3z11").shift(dx, dy)
        pattern = slow | fast
        if any(pattern[age] != slow[age] | fast[age] for age in range(33)):
            continue  # Even the narrowest window would see them touch.
        is_periodic = pattern[120] == pattern
        assert (pattern.identify(to=1000).kind == "oscillator") == is_periodic
        if not is_periodic:
            late_touches += 1
    assert late_touches


def test_the_period_of_a_collection_is_the_common_multiple():
    figure_eight = load("xp8_gk2gb3z11").shift(50, 0)
    found = (load("pulsar") | figure_eight | load("pentadecathlon").shift(0, 50)).identify()
    assert (found.kind, found.period, len(found.census)) == ("oscillator", 120, 3)


@pytest.mark.parametrize(
    ("rle", "census"),
    [
        ("2ob2o$2ob2o!", {"xs4_33": 2}),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", {"xp2_7": 4}),
        ("2o$obo$b2o$3b2o$3bobo$4b2o!", {"xs12_g8o653z11": 1}),
        ("2o$o$3bo$2b2o!", {"xp2_318c": 1}),
        ("2o$2o2$4o$o2bo!", {"xs10_32qr": 1}),  # The table needs its block.
    ],
)
def test_objects_are_split_only_where_each_part_stands_alone(rle, census):
    found = (loads(rle) | GLIDER.shift(-20, -20)).identify()
    assert (found.settles_at, found.census) == (0, census | {"xq4_153": 1})


@pytest.mark.parametrize("code", common_names())
def test_each_named_object_is_one_object_with_the_best_code(code):
    pattern = load(code)
    found = pattern.identify()
    assert (found.apgcode, found.census) == (code, None)
    spellings = [
        encode(turned(cell, orientation) for cell in cells)
        for cells in history(pattern, found.period)
        for orientation in ORIENTATIONS.values()
    ]
    assert code.split("_")[1] == min(spellings, key=lambda text: (len(text), text))


@pytest.mark.parametrize("rule", ["B36/S125", "B3/S0248", "B3/S12V", "B2/S34H", "B3-j/S234z"])
def test_the_census_of_other_rules_adds_up(rule):
    engine = Engine(threads=1)
    settled = 0
    for seed in range(6):
        pattern = Pattern.from_cells(soup(seed, 8), rule, engine=engine)
        found = pattern.identify(to=1000)
        if found.kind == "stabilises":
            settled += 1
            lap = range(found.period or 120)
            objects = {engine.load(code, rule=rule): n for code, n in found.census.items()}
            counted = sum(n * sum(each.populations(lap)) for each, n in objects.items())
            assert counted == sum(pattern.advance(found.settles_at).populations(lap))
    assert settled


@pytest.mark.parametrize("fuse_length", [1500, 1800])
def test_a_window_that_is_given_up_half_way_loses_no_count_of_generations(fuse_length):
    """While the fuse burns from both ends, the fleet sweeps more cells than a window may hold."""
    fleet = {(x - 5000, y + 14 * row) for row in range(600) for x, y in LWSS}
    fuse = {(n, n) for n in range(fuse_length)}
    pattern = Pattern.from_cells(fleet | fuse, engine=Engine())
    proof = settled(tree_of(pattern), pattern.rule, 10**6, most_cells=10**4, budget=Budget())
    assert proof.settling_age == fuse_length // 2
    assert proof.tree == tree_of(pattern[proof.age])
