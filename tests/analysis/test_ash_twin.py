"""The kernel's ash analysis, judged by its twin in plain Python, and by traps."""

import itertools
import random
from collections import Counter

import pytest

import hashlife
import twin
from hashlife import Engine, Pattern, Rule, load
from hashlife.engine import store_of
from hashlife.pattern import tree_of
from hashlife.prediction.ash import dissect
from hashlife.prediction.settling.final_state import settlement_by_ash
from hashlife.rule.orientations import ORIENTATIONS
from hashlife.support.budget import AllowanceSpent, Budget
from hashlife.tree.ash import settled
from hashlife.tree.clusters import acting_together, grouped, part_labels
from hashlife.tree.cycles import Cycle
from hashlife.tree.fitting import in_rule
from hashlife.tree.points import to_points
from helpers import from_states
from oracles import soup

FAR = 10**7 + 3
RULES = ["B3/S23", "B36/S125", "B3678/S34678", "B3/S2-i34q", "B2/S34H", "B3/S12V", "B2-a/S12"]
RULES += ["23/3/3", "345/3/6", "134/34/5H", "23/34/20"]


def lattice(unit, pitch, doublings):
    """Returns a square of copies, 2^doublings on a side."""
    for step in (pitch << n for n in range(doublings)):
        unit |= unit.shift(step, 0) | unit.shift(0, step) | unit.shift(step, step)
    return unit


@pytest.mark.parametrize("rule", RULES)
def test_small_soups_agree_with_the_twin(rule):
    engine = Engine(threads=1, method="hashlife")
    judged = 0
    for seed in range(12):
        pattern = Pattern.from_cells(soup(seed, 9, x=-4), rule, engine=engine)
        found = pattern.identify(to=350)
        if found.certainty == "proved":
            settles_at, census, predicted = twin.fate(
                twin.cells_of(pattern), pattern.rule, found.settles_at or 0
            )
            assert (found.settles_at or 0, pattern.census()) == (settles_at, census)
            assert sorted(twin.cells_of(pattern[FAR])) == predicted(FAR)
            judged += 1
    assert judged >= 6


def test_every_vector_path_agrees(vector_path):
    assert Engine(threads=1).load("rabbits").identify().settles_at == 17_331
    for rule in ("B3/S2-i34q", "23/3/3"):
        pattern = Engine(threads=1).load("3o$bo$2bo!", rule=rule)
        settles_at, _, _ = twin.fate(twin.cells_of(pattern), pattern.rule, 100)
        assert pattern.identify().settles_at == settles_at


@pytest.mark.parametrize("rule", [*RULES, "B1/S1", "B35/S0", "W30"])
def test_the_pieces_of_any_cells_are_the_twins(rule):
    rule = Rule(rule)
    engine = Engine(threads=1)
    for seed, density in enumerate((0.05, 0.15, 0.25, 0.35)):
        places = sorted(soup(seed, 30, density=density, x=-15))
        chance = random.Random(seed)
        states = {place: chance.choice([1, chance.randrange(1, rule.states)]) for place in places}
        pattern = from_states(states, rule, engine)
        cells = to_points(tree_of(pattern))
        labels = acting_together(store_of(engine), rule, cells, Budget())
        found = {frozenset(map(tuple, group.tolist())) for group in grouped(cells, labels)}
        assert found == twin.parts(twin.cells_of(pattern), None, twin.law_of(rule))


def test_the_parts_of_a_cycle_are_the_twins_wherever_the_tiles_meet():
    """Each body is slid along a diagonal, across a corner of the kernel's tiles of 28 by 28."""
    block = load("block")
    glider = load("glider")
    pentadecathlon = load("pentadecathlon")
    bodies = [
        (block | block.shift(3, 0) | block.shift(0, 3) | block.shift(3, 3), Cycle(1, 0, 0)),
        (pentadecathlon | load("blinker").shift(0, -9), Cycle(30, 0, 0)),
        (load("9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"), Cycle(30, 0, 0)),
        (glider | glider.shift(5, 0), Cycle(4, -1, -1)),
    ]
    for body, cycle in bodies:
        assert body[cycle.period] == body.shift(cycle.dx, cycle.dy)
        for distance in range(17, 32, 2):
            pattern = glider if cycle.moves else block
            pattern |= body.shift(distance, distance)
            cells = to_points(tree_of(pattern))
            labels = part_labels(tree_of(pattern).store, pattern.rule, cells, cycle, Budget())
            found = {frozenset(map(tuple, group.tolist())) for group in grouped(cells, labels)}
            assert found == twin.parts(twin.cells_of(pattern), cycle, twin.law_of(pattern.rule))


def test_a_large_machine_is_dated_and_counted():
    """It has too many cells for the kernel's own search, and a spark that dies at generation 2."""
    machine = lattice(load("pentadecathlon") | load("block").shift(0, 12), 25, 5)
    found = (machine | load("o$bo$2bo!").shift(-20, -20)).identify()
    assert (found.kind, found.settles_at, found.period) == ("stabilises", 2, 15)
    assert found.census == {"xp15_4r4z4r4": 1024, "xs4_33": 1024}


def test_codes_with_long_gaps_are_the_twins():
    for gap in (5, 6, 7, 8, 41, 42, 43, 44, 45, 83, 200):
        pair = load("block") | load("block").shift(gap, 1)
        spellings = [twin.encode(pair.transform(turn)) for turn in ORIENTATIONS]
        assert pair.apgcode == "xs8_" + min(spellings, key=lambda text: (len(text), text))


def scattered_objects(chance):
    """Returns sixty objects, some of them ships, that begin well apart."""
    places = chance.sample(list(itertools.product(range(0, 400, 40), repeat=2)), 60)
    weights = {"block": 10, "blinker": 10, "glider": 5, "lwss": 2, "loafer": 2}
    names = chance.choices(list(weights), list(weights.values()), k=60)
    objects = []
    for (x, y), name in zip(places, names, strict=True):
        turn = chance.choice(["identity", "rot90", "flip_x"])
        objects.append(load(name).transform(turn).shift(x + chance.randrange(9), y))
    return objects


def are_out_of_reach(objects, generation):
    reach = Pattern.rectangle(-2, -2, 5, 5)
    others = Pattern()
    for each in objects:
        if each[generation].convolve(reach) & others:
            return False
        others |= each[generation]
    return True


@pytest.mark.parametrize("corner", [0, 10**25])
def test_the_first_encounter_is_never_after_bodies_come_within_reach(corner):
    chance = random.Random(corner)
    for _ in range(6):
        objects = scattered_objects(chance)
        whole = sum(objects, Pattern())
        ash = dissect(whole.shift(corner, -corner), 28, Budget())
        first = ash.next_encounter(0, Budget())
        assert first > 0
        for generation in range(max(first - 4, 0), first):
            assert are_out_of_reach(objects, generation)
        assert whole[first] == sum((each[first] for each in objects), Pattern())


def assert_settles_as_plain_hashlife_does(pattern):
    """Checks the cells of the kernel's ash, and returns whether there was any."""
    pattern = pattern.replace(engine=Engine(threads=1, method="hashlife"))
    proof = settled(tree_of(pattern), pattern.rule, 20_000, 5000, Budget())
    if proof:
        assert in_rule(proof.tree, pattern.rule) == tree_of(pattern[proof.age])
        ash = dissect(pattern[proof.age], proof.checked_age - proof.age, Budget())
        expected = settlement_by_ash(pattern, ash, Budget()) if ash else None
        assert not expected or proof.settling_age == expected.settles_at
    return bool(proof)


@pytest.mark.parametrize(
    ("rule", "sources"),
    [
        ("B3/S23", ["glider", "glider", "lwss", "hwss", "block", "blinker", "3o$obo$obo!"]),
        ("345/3/6", ["xq2_wree_rv4_aa_0r4", "xq2_w3ee_3fc_2a8_03c", "xp8_067_69_41_21"]),
        ("345/2/4", ["xq1_11_66_22", "xq1_112_66c_224", "xs5_272"]),
    ],
)
def test_ships_that_were_set_aside_still_collide(rule, sources):
    chance = random.Random(rule)
    judged = 0
    for _ in range(25):
        # Everything would pass close to the origin at about the same time.
        pattern = Pattern().replace(rule=rule)
        generations = 12 * chance.randrange(10, 40)
        for source in chance.sample(sources, 2):
            part = load(source, rule=rule).transform(chance.choice(list(ORIENTATIONS)))
            x, y, _, _ = part[generations].bounding_box or (0, 0, 0, 0)
            pattern |= part.shift(chance.randrange(-4, 5) - x, chance.randrange(-4, 5) - y)
        judged += assert_settles_as_plain_hashlife_does(pattern)
    assert judged >= 8


@pytest.mark.parametrize("lead", range(100, 130, 3))
def test_a_ship_that_was_set_aside_is_caught_at_the_speed_of_light(lead):
    # State 1 is a ship that goes east at c/2, by way of state 2. State 3 chases it at the speed of
    # light, and is no ship, as it leaves a line of state 4. Both stop when they meet.
    lines = "1,0,0,0,0,2 2,0,0,0,0,0 0,0,0,0,2,1 0,0,0,0,3,3 3,0,0,0,0,4 3,0,0,0,4,4"
    settings = "n_states:5\nneighborhood:vonNeumann\nsymmetries:none"
    rule = Rule("\n".join(["@RULE Chase", "@TABLE", settings, *lines.split()]))
    assert assert_settles_as_plain_hashlife_does(from_states({(0, 0): 3, (lead, 0): 1}, rule))


def test_a_lattice_beside_oscillators_costs_only_what_changes():
    slow = load("pentadecathlon").shift(-15, 5) | load("figure-eight").shift(5, -10)
    census = (lattice(load("block"), 3, 7) | slow).census()
    assert census == {"xs4_33": 4**7, "xp15_4r4z4r4": 1, "xp8_gk2gb3z11": 1}


def test_gliders_between_blocks_are_not_compared_with_every_block():
    pattern = load("block") | load("glider").shift(100, 120)
    for n in range(13):
        pattern |= pattern.shift(40 << n, -40 << n)
    ash = dissect(pattern, 4, Budget())
    assert ash.next_encounter(0, Budget(allowance=400 * 2**13)) is None
    trap = pattern | load("block").shift(-(10**6) + 100, -(10**6) + 120)
    assert 3.9e6 < dissect(trap, 4, Budget()).next_encounter(0, Budget()) < 4e6


def test_the_analysis_heeds_an_allowance_a_deadline_and_the_memory_limit():
    chaos = Pattern.from_cells(soup(1, 200), engine=Engine("1G", threads=1))
    with pytest.raises(AllowanceSpent):
        dissect(chaos, 4096, Budget(allowance=30_000))
    with pytest.raises(hashlife.TimeLimitError):
        dissect(lattice(chaos.engine.load("pulsar"), 20, 5), 10**9, Budget(0.05))
    sparse = lattice(Engine("8M", threads=1).load("block"), 28, 8).shift(-1, -1)
    with pytest.raises(hashlife.MemoryLimitError):
        dissect(sparse, 4, Budget())


@pytest.mark.parametrize(
    ("source", "census"),
    [
        ("diehard", {}),
        (None, {}),
        ("glider", {"xq4_153": 1}),
        ("2ob2o$2ob2o!", {"xs4_33": 2}),
        ("3o$bo!", {"xp2_7": 4}),
    ],
)
def test_a_census_is_always_a_counter(source, census):
    pattern = load(source) if source else Pattern()
    found = pattern.census()
    assert (type(found), found) == (Counter, census)


def test_a_census_of_what_has_no_code_or_never_settles():
    barge = Pattern.from_cells([cell for n in range(1500) for cell in ((n + 1, n), (n, n + 1))])
    assert barge.census() == {"ov_s3000": 1}
    with pytest.raises(hashlife.ArgumentError, match=r"grows.*objects\(\)"):
        load("gosper-gun").census()
    with pytest.raises(hashlife.LimitError, match="time ran out"):
        load("acorn").census(time_limit=0)
