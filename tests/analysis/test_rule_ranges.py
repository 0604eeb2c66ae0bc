"""`rule_range()`, judged by flipping each transition in turn and running a naive automaton."""

import functools
import pickle
import random

import pytest

import hashlife
from automata import AROUND, grid_of, map_rule, state_soup, stepped
from hashlife import Engine, Pattern, Rule, load
from hashlife.rule.neighbourhoods import map_name
from helpers import command, from_states, records, states_of
from oracles import soup

HENSEL = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""]
LETTERS = {"": HENSEL, "H": ["", "", "omp", "omp", "omp", "", ""], "V": [""] * 5}
READING_ORDER = sorted(AROUND, key=lambda offset: offset[::-1])

GLIDER = {
    "isotropic": ["B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"],
    "totalistic": ["B3/S23", "B3678/S0235678"],
}


def pattern_in(source, rule):
    return hashlife.loads(source, rule=rule) if "!" in source else load(source, rule=rule)


@functools.cache
def transitions(suffix, isotropic):
    """Each transition but B0, as the set of the entries that it has in a table."""
    names = [
        f"{count}{letter}"
        for count, letters in enumerate(LETTERS[suffix])
        for letter in (letters if isotropic and letters else [""])
    ]
    rules = [f"B{name}/S{suffix}" for name in names[1:]] + [f"B/S{name}{suffix}" for name in names]
    return [{entry for entry, state in enumerate(Rule(rule).table) if state} for rule in rules]


def fate_of(table, states):
    """The naive rule of a table, which is a Generations rule if there are more than two states."""
    lives = map_rule(table)

    def fate(at):
        own = at(0, 0)
        if own <= 1 and lives(lambda dx, dy: int(at(dx, dy) == 1)):
            return 1
        return (own + 1) % states if own else 0

    return fate


def naive_history(pattern, generations):
    """For each generation, the background and the cells that differ from it."""
    rule = pattern.rule
    fate = fate_of(rule.table, rule.states)
    background = pattern.generation % 2 if rule.strobes else rule.table[0]
    cells = states_of(pattern)
    for _ in range(generations):
        yield background, cells
        cells = stepped(cells, 1, fate, rule.partition(":")[2], background)
        background = rule.table[511 * background]


def naive_entries(pattern, generations):
    """The entries of the table that the naive automaton looks up."""
    grid = pattern.rule.partition(":")[2]
    places, shown = grid_of(grid) if grid else (None, lambda x, y: (x, y))
    entries = set()
    for background, cells in naive_history(pattern, generations):
        for x, y in places or {(x + dx, y + dy) for x, y in cells for dx, dy in AROUND}:
            block = [cells.get(shown(x + dx, y + dy), 0) ^ background for dx, dy in READING_ORDER]
            if block[4] <= 1:
                entries.add(int("".join("1" if state == 1 else "0" for state in block), 2))
    return entries


def assert_range_is_naive(pattern, generations, suffix="", ends=None):
    """A transition is to be free just if the naive automaton never looks it up."""
    least, greatest = ends or pattern.rule_range(generations)
    table = pattern.rule.table
    used = naive_entries(pattern, generations) | ({0, 511} if table[0] else {0})
    for entries in transitions(suffix, True):
        entry = min(entries & used or entries)
        expected = (table[entry], table[entry]) if entry in used else (0, 1)
        assert (least.table[entry], greatest.table[entry]) == expected
    for end in (least, greatest):
        assert end.table[0] == table[0]
        assert (end.states, end.bounds()) == (pattern.rule.states, pattern.rule.bounds())


@pytest.mark.parametrize("isotropic", [True, False])
@pytest.mark.parametrize(
    ("source", "rule", "suffix", "generations"),
    [
        ("glider", "B3/S23", "", 4),
        ("obo2$b2o!", "B2/S34H", "H", 2),
        ("2o$bo!", "B13/S012V", "V", 2),
        ("x = 3, y = 3\n.2A$.2B$.2C!", "345/2/4", "", 2),
    ],
)
def test_a_rule_is_in_the_range_just_if_it_does_the_same(
    source, rule, suffix, generations, isotropic
):
    pattern = pattern_in(source, rule)
    least, greatest = pattern.rule_range(generations, isotropic=isotropic)

    def history(table):
        fate = fate_of(table, pattern.rule.states)
        cells = states_of(pattern)
        return [cells := stepped(cells, 1, fate) for _ in range(generations)]

    own = history(pattern.rule.table)
    assert history(least.table) == own == history(greatest.table)
    for entries in transitions(suffix, isotropic):
        flipped = [state ^ (entry in entries) for entry, state in enumerate(pattern.rule.table)]
        is_free = all(least.table[entry] < greatest.table[entry] for entry in entries)
        assert is_free == (history(flipped) == own)


@pytest.mark.parametrize(
    ("rule", "suffix"),
    [
        ("B3/S23", ""),
        ("B3/S2-i34q", ""),
        ("B2o3m/S2-p34H", "H"),
        ("B2/S013V", "V"),
        ("345/2/4", ""),
        ("23/3/256", ""),
        ("34/2o/3H", "H"),
        ("B0123478/S01234678", ""),  # Its background stays alive.
        ("B013/S12", ""),  # It strobes.
        ("B3/S23:T9+2,7", ""),
        ("B3/S23:P14,13", ""),
        ("B3/S23:K8*,9", ""),
        ("B2o/S2m34H:C7,8", "H"),
        ("345/2/4:S9", ""),
        ("B013/S12:P9,9", ""),
        ("B0123478/S01234678:T8,8", ""),
    ],
)
def test_small_soups_have_the_naive_range(rule, suffix):
    chance = random.Random(rule)
    for generations in (1, 2, 5, 11):
        cells = state_soup(chance.random(), Rule(rule).states, 4, 4, x=-2, y=-2)
        pattern = from_states(cells, rule)[chance.randrange(2)]
        assert_range_is_naive(pattern, generations, suffix)


@pytest.mark.parametrize(
    ("name", "generations"),
    [("diehard", 130), ("pi-heptomino", 180), ("copperhead", 10), ("gosper-gun", 70)],
)
def test_with_no_generations_the_range_is_for_all_time(name, generations):
    pattern = load(name)[3].shift(10**30, 5)
    ends = pattern.rule_range()
    assert_range_is_naive(pattern, generations, ends=ends)
    assert pattern.rule_range(10**40 + 5) == ends


def test_what_happens_late_is_seen_in_its_own_generation():
    glider = load("glider")  # It flies north-west, and meets the block in the end.
    for distance in (7, 10**20):
        pattern = glider + load("block").shift(-distance, -distance)
        apart = (glider + load("block").shift(0, 50)).rule_range(4)
        near = pattern[4 * (distance - 7)]
        for generations in range(12, 24):
            ends = pattern.rule_range(4 * (distance - 7) + generations)
            assert_range_is_naive(near, generations, ends=ends)
        assert pattern.rule_range() == near.rule_range(300) != apart


def test_the_gliders_ranges():
    glider = load("glider")
    assert list(glider.rule_range()) == GLIDER["isotropic"]
    assert list(glider.rule_range(isotropic=False)) == GLIDER["totalistic"]
    assert glider.rule_range(period=8) == glider.rule_range()
    assert glider.replace(rule="LifeHistory")[9].rule_range() == glider.rule_range()
    for grid in (":T20,20", ":T1000000,1000000", ":K30,30*", ":T0,12"):
        on_grid = glider.replace(rule="B3/S23" + grid)
        assert on_grid.rule_range(10**30) == tuple(end + grid for end in GLIDER["isotropic"])


def test_a_vast_pattern_is_quick():
    fleet = load("glider")
    for doubling in range(60):
        fleet += fleet.shift(16 << doubling, 0)
    assert list(fleet.rule_range(1000)) == GLIDER["isotropic"]


def test_where_nothing_happens_only_empty_space_is_fixed():
    everything = ("B/S", "B12345678/S012345678")
    assert Pattern().rule_range() == Pattern().rule_range(9) == everything
    assert load("glider").rule_range(0) == everything
    full = Pattern.rectangle(-2, -2, 4, 4, "B3/S238:T4,4")
    assert full.rule_range() == ("B/S8:T4,4", "B12345678/S012345678:T4,4")


def test_a_pattern_may_work_in_a_simpler_kind_of_rule_than_its_own():
    lopsided = bytearray(Rule().table)
    lopsided[0b111_101_110] = 1  # This is one orientation of B7c, which no glider meets.
    glider = load("glider", rule=map_name(lopsided))
    assert not glider.rule.is_isotropic
    assert list(glider.rule_range()) == GLIDER["isotropic"]
    assert list(load("glider", rule="B3/S235a").rule_range(isotropic=False)) == GLIDER["totalistic"]


def test_a_hexagonal_map_has_hexagonal_ends():
    pattern = load("obo2$b2o!", rule="B2/S34H")
    as_map = pattern.replace(rule=map_name(pattern.rule.table))
    assert as_map.rule_range() == pattern.rule_range()


@pytest.mark.parametrize(
    ("source", "rule", "options", "message"),
    [
        ("o!", "W30", {"generations": 3}, "no isotropic rule, as it needs B1c"),
        ("acorn", "B3/S2-i34q", {"generations": 50, "isotropic": False}, "no totalistic rule"),
        ("x = 3, y = 1\n3C!", "WireWorld", {}, "a table of 4 states"),
        ("x = 2, y = 1\nAF!", "LifeHistory", {}, "state 6"),
        ("glider", "Life", {"generations": -1}, "at least 0"),
        ("glider", "Life", {"generations": 4, "period": 4}, "not both"),
        ("acorn", "Life", {"time_limit": 0}, "give a number of generations"),
        ("2o!", "B2/S", {"generations": 10**9, "time_limit": 0}, "time ran out"),
        ("o!", "W90", {}, "grows with no such proof; give a number of generations"),
    ],
)
def test_refusals(source, rule, options, message):
    with pytest.raises(hashlife.HashlifeError, match=message):
        pattern_in(source, rule).rule_range(**options)


def test_a_memory_too_small_for_the_longest_leaps_gives_the_same_range():
    ship = hashlife.loads("bo$o$o$bo!", rule="B2/S")  # It flies west, at the speed of light.
    chance = random.Random(1)
    places = [(3000 + chance.randrange(40), 7 * lane) for lane in range(1, 6000)]
    fleet = ship.convolve(Pattern.from_cells(places, "B2/S"))
    pattern = fleet + ship + ship.transform("flip_x").shift(-3000, 1)  # These last two collide.
    cramped = pattern.replace(engine=Engine(memory="4M"))
    assert cramped.rule_range(1400) == ship.rule_range() != pattern.rule_range(1510)
    assert cramped.rule_range(1510) == pattern.rule_range(1510)
    assert cramped.engine.statistics.collections > 0


def test_chaos_is_not_followed_once_it_has_met_everything():
    chaos = Pattern.from_cells(soup(5, 64), "B34/S34")
    assert chaos.rule_range(10**30) == ("B34/S34", "B34/S34")


def test_identify_adds_the_ranges_when_asked():
    glider, gun, diehard = records("identify", "glider", "gosper-gun", "diehard", "--rule-range")
    assert glider["rule_range"] == GLIDER
    assert gun["rule_range"]["isotropic"] == list(load("gosper-gun").rule_range(100))
    assert diehard["rule_range"]["totalistic"] == list(load("diehard").rule_range(isotropic=False))
    [unasked] = records("identify", "glider")
    assert unasked["rule_range"] is None
    [unknown] = records("identify", "acorn", "--to", "100", "--rule-range")
    assert unknown["rule_range"] is None
    assert "needs a proof that the pattern settles" in unknown["note"]

    text = command("identify", "glider", "acorn", "--rule", "tlife", "--rule-range").stdout
    assert "totalistic rules  B3/S23 to B3678/S0235678" in text
    assert "totalistic rules  none" in text


def test_many_patterns_have_their_ranges_and_those_can_be_pickled():
    patterns = [load("glider")[age] for age in range(40)] + [pattern_in("3o!", "WireWorld")]
    *gliders, wire = hashlife.analysis.identify_many(patterns, rule_range=True)
    assert all(each.as_dict()["rule_range"] == GLIDER for each in gliders)
    assert pickle.loads(pickle.dumps(gliders[0].identity)) == gliders[0].identity
    assert "a table of 4 states" in wire.identity.note
