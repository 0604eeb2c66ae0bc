"""Ash and objects in rules of many states, judged by the twin, by lifelib and by traps."""

import random
from collections import Counter
from fractions import Fraction

import pytest

import hashlife
import twin
from automata import RINGS, state_soup, table_rule
from hashlife import Engine, FormatError, Pattern, Rule, RuleError, load, loads
from hashlife.analysis import SoupSearch
from hashlife.pattern import tree_of
from hashlife.prediction.ash import dissect
from hashlife.support.budget import Budget
from hashlife.tree.ash import settled
from hashlife.tree.fitting import in_rule
from helpers import AMPLE, GOLLY_RULES, from_states, records, states_of

STAR_WARS = "345/2/4"
FAR = 10**9 + 7


def typed(cells, rule=STAR_WARS, engine=None):
    return loads(f"x = 0, y = 0, rule = {rule}\n{cells}!", engine=engine)


SHIP = typed("ABC$ABC")  # It goes west at the speed of light.
CROSS = typed(".A$3A$.A")  # This is a still life.
SHIP_CODE = "xq1_11_66_22"
CROSS_CODE = "xs5_272"

# An electron goes round this loop of wire in eight generations.
CLOCK = typed(".BA$C2.C$C2.C$.2C", "WireWorld")


def table_of(lines, states, neighbourhood="vonNeumann", symmetry="none", name="Trap"):
    """The rule of these transitions, which have no variables, and the twin's law for it."""
    settings = f"n_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}"
    body = "\n".join(",".join(map(str, line)) for line in lines)
    rule = Rule(f"@RULE {name}\n@TABLE\n{settings}\n{body}\n")
    as_sets = [[*({state} for state in line[:-1]), line[-1]] for line in lines]
    fate = table_rule(as_sets, neighbourhood, symmetry)
    return rule, twin.Law(fate, RINGS[neighbourhood], rule.symmetries)


def plainly(pattern):
    """The same pattern, in an engine that takes no shortcuts."""
    return pattern.replace(engine=Engine(threads=1, method="hashlife"))


# Settling


@pytest.mark.parametrize("gap", [20, 10**6, 10**30])
def test_a_ship_that_leaves_a_still_life_stabilises(gap):
    found = (SHIP | CROSS.shift(gap, 0)).identify()
    assert (found.kind, found.certainty, found.settles_at) == ("stabilises", "proved", 0)
    assert found.census == {CROSS_CODE: 1, SHIP_CODE: 1}


@pytest.mark.parametrize("gap", [100, 10**6])
def test_a_ship_that_will_hit_a_far_still_life_has_not_settled(gap):
    near = (SHIP | CROSS.shift(-20, 0)).identify()
    pattern = SHIP | CROSS.shift(-gap, 0)
    assert pattern.identify(to=gap // 2).kind == "unknown"
    found = pattern.identify(to=2 * gap + 1000)
    assert (found.kind, found.census) == (near.kind, near.census)
    assert found.settles_at == near.settles_at + gap - 20


@pytest.mark.parametrize("offset", range(-6, 6))
def test_a_ship_that_grazes_a_still_life_agrees_with_the_twin(offset):
    pattern = plainly(SHIP | CROSS.shift(-70, offset))
    found = pattern.identify(to=400)
    if found.certainty != "proved":  # The collision explodes.
        assert pattern[400].population > 100
        return
    settles_at, census, predicted = twin.fate(
        twin.cells_of(pattern), pattern.rule, max(found.settles_at, 80)
    )
    assert (found.settles_at, pattern.census()) == (settles_at, census)
    assert sorted(twin.cells_of(pattern[FAR])) == predicted(FAR)


def test_cells_that_change_only_their_states_do_not_stand_still():
    # A lone cell counts up from 1, and then goes round the states from 100 to 199.
    lines = [(state, 0, 0, 0, 0, state + 1) for state in range(1, 199)] + [(199, 0, 0, 0, 0, 100)]
    rule, _ = table_of(lines, states=200)
    found = from_states({(0, 0): 1, (9, 0): 150}, rule).identify()
    assert (found.kind, found.settles_at, found.period) == ("stabilises", 99, 100)
    assert list(found.census.values()) == [2]


def test_shapes_that_differ_only_in_their_states_are_not_confused():
    # State 1 stays, 2 moves east, 3 moves south, and 4 dies.
    lines = [(2, 0, 0, 0, 0, 0), (0, 0, 0, 0, 2, 2), (3, 0, 0, 0, 0, 0), (0, 3, 0, 0, 0, 3)]
    rule, _ = table_of([*lines, (4, 0, 0, 0, 0, 0)], states=5)
    pattern = from_states({(0, 0): 1, (10, 0): 2, (0, 10): 3, (-10, 0): 4}, rule)
    found = pattern.identify()
    assert (found.kind, found.settles_at) == ("stabilises", 1)
    assert found.census == {"xs1_1": 1, "xq1_0_1": 1, "xq1_1_1": 1}
    assert [each.displacement for each in pattern.objects()] == [None, (0, 0), (1, 0), (0, 1)]
    assert states_of(pattern[50]) == {(0, 0): 1, (60, 0): 2, (0, 60): 3}
    far = pattern[10**40]
    assert (far[10**40 + 10, 0], far[0, 10**40 + 10], far.population) == (2, 3, 3)


def test_a_ship_that_changes_only_a_state_as_it_passes_delays_the_settling():
    # State 2 moves east. In passing just above a cell of state 1, it turns that into state 3.
    lines = [(2, 0, 0, 0, 0, 0), (2, 0, 0, 1, 0, 0), (0, 0, 0, 0, 2, 2), (0, 0, 0, 1, 2, 2)]
    rule, _ = table_of([*lines, (1, 2, 0, 0, 0, 3)], states=4)
    for distance in (30, 500, 10**12):
        ship = from_states({(0, 0): 2}, rule)
        found = (ship | from_states({(distance, 1): 1}, rule)).identify()
        assert (found.kind, found.settles_at) == ("stabilises", distance + 1)
        assert found.census == {"xq1_0_1": 1, "xs1_1_1": 1}


def random_table(chance, neighbourhood, symmetry):
    """A table in which crowded cells often change, and lone ones seldom do."""
    size = len(RINGS[neighbourhood])
    lines = []
    for _ in range(60):
        ring = [0] * size
        for place in chance.sample(range(size), chance.choice([1, 2, 2])):
            ring[place] = chance.randrange(1, 4)
        own = chance.choice([0, 1, 1, 2, 2, 3, 3])
        lines.append((own, *ring, chance.choice([0, 0, 1, 2, 3])))
    return table_of(lines, 4, neighbourhood, symmetry)


@pytest.mark.parametrize(
    ("neighbourhood", "symmetry", "count"),
    [
        ("vonNeumann", "none", 1),
        ("vonNeumann", "rotate4", 4),
        ("vonNeumann", "reflect_horizontal", 2),
        ("vonNeumann", "permute", 8),
        ("Moore", "rotate8", 4),
        ("Moore", "rotate4reflect", 8),
        ("hexagonal", "rotate3", 3),
        ("hexagonal", "rotate6reflect", 12),
        ("oneDimensional", "none", 2),
        ("oneDimensional", "reflect", 4),
    ],
)
def test_random_tables_agree_with_the_twin(neighbourhood, symmetry, count):
    judged = 0
    for seed in range(40):
        rule, law = random_table(random.Random(seed), neighbourhood, symmetry)
        cells = state_soup(seed, 4, 6, 6, x=-3, y=24)
        pattern = from_states(cells, rule, Engine(threads=1, method="hashlife"))
        start = twin.cells_of(pattern)
        assert len(rule.symmetries) == count
        for orientation in rule.symmetries:
            later = twin.step(start, law)
            assert twin.step(twin.turned(start, orientation), law) == twin.turned(
                later, orientation
            )
        if pattern[64].population > 40:
            continue
        found = pattern.identify(to=200)
        if found.certainty != "proved":
            continue
        settles_at, census, predicted = twin.fate(start, law, found.settles_at or 0)
        assert (found.settles_at or 0, pattern.census()) == (settles_at, census)
        assert sorted(twin.cells_of(pattern[FAR])) == predicted(FAR)
        judged += 1
        if judged == 2:
            return
    pytest.fail("too few soups settled")


@pytest.mark.parametrize("states", [3, 4, 5, 10, 18, 34, 66, 130, 256])
def test_every_number_of_dying_states_agrees_with_plain_hashlife(states, vector_path):
    rule = f"23/3/{states}"
    cells = state_soup(states, states, 12, 12, x=-6, y=20)
    pattern = from_states(cells, rule, Engine(threads=1, method="hashlife"))
    proof = settled(tree_of(pattern), pattern.rule, 1000, 1000, Budget())
    assert in_rule(proof.tree, pattern.rule) == tree_of(pattern[proof.age])
    assert pattern[proof.settling_age - 1] != pattern[proof.settling_age - 1 + 12]
    assert pattern[proof.settling_age] == pattern[proof.settling_age + 12]


def test_a_search_of_soups_counts_what_the_twin_does():
    found = SoupSearch("twin_", rule="23/3/3", threads=1).run(4)
    expected = Counter()
    for number in range(4):
        soup = hashlife.soup(f"twin_{number}", rule="23/3/3")
        expected += twin.fate(twin.cells_of(soup), soup.rule, soup.identify().settles_at)[1]
    assert found.census == expected


def test_parts_are_skipped_with_their_states():
    slow = typed(".A.C$3AB$.A.A").shift(10, 10)  # Its period is 12.
    pattern = SHIP | slow | CROSS.shift(-(10**6), 0)
    parted = dissect(pattern, 32, Budget()).parted(Budget())
    assert 10**6 - 10 < parted.last_age < 10**6
    now = tree_of(pattern)
    skipped = parted.skipped(now, 999_001, pattern.rule, Budget())
    assert skipped == tree_of(plainly(pattern)[999_001])


# Codes

# lifelib 2.5.6 gave these codes.
CODES = [
    ("345/2/4", "ABC$ABC", SHIP_CODE),
    ("345/2/4", ".A.C$3AB$.A.A", "xp12_05e4_6_2"),
    ("345/2/4", "CBA$.CBA$2.CBA$2.CBA$.CBA", "xq1_69g_06fpg_069g"),
    ("/2/3", "2B$2A", "xq1_03_3"),
    ("/2/3", "2A$2B$2.A$.AB$.B", "xq1_194_2i8"),
    ("345/3/6", ".3A$E2AB$.DC", "xp8_067_69_41_21"),
    ("345/3/6", "ED2.DE$CB2EBC$2A2C2A$.4A$.4A", "xq2_wjuuzw1_jvcz11_ii_0jcz01"),
]


@pytest.mark.parametrize(("rule", "cells", "code"), CODES)
def test_codes_are_catagolues_and_open_again(rule, cells, code):
    pattern = typed(cells, rule)
    assert {pattern[age].transform("rot90").apgcode for age in range(3)} == {code}
    assert load(code, rule=rule).octodigest in {pattern[age].octodigest for age in range(12)}


@pytest.mark.parametrize(("rule", "cells", "code"), CODES)
def test_lifelib_spells_the_best_phase_in_the_same_way(rule, cells, code):
    # lifelib reads and spells the states of a rule that it has not been compiled for.
    tree = pytest.importorskip("lifelib").load_rules("b3s23").lifetree(n_layers=8)
    survival, birth, states = rule.split("/")
    spellings = []
    for age in range(12):
        _, _, body = typed(cells, rule)[age].dumps().partition(f"rule = {rule}\n")
        header = f"x = 0, y = 0, rule = g{states}b{birth}s{survival}"
        spellings.append(tree.pattern(f"{header}\n{body}").wechsler)
    assert code.partition("_")[2] == min(spellings, key=lambda text: (len(text), text))


def test_a_table_spells_its_states_in_binary():
    assert typed("C", "WireWorld").apgcode == "xs1_1_1"
    assert CLOCK.apgcode == CLOCK.transform("flip_x")[3].apgcode
    assert load(CLOCK.apgcode, rule="WireWorld").state_counts == CLOCK.state_counts


@pytest.mark.parametrize(
    ("code", "rule", "message"),
    [
        (SHIP_CODE, None, "has states that B3/S23 lacks.*give --rule"),
        (SHIP_CODE, "/2/3", "has states that /2/3 lacks"),
        ("xq1_3_3", STAR_WARS, "has states that 345/2/4 lacks"),
        ("xq1_11__22", STAR_WARS, "stray underscore"),
        ("xs4_33_", None, "stray underscore"),
        ("xs3_1_1", "WireWorld", "has 1 cells"),
    ],
)
def test_a_code_that_does_not_fit_its_rule_is_refused(code, rule, message):
    with pytest.raises(FormatError, match=message):
        load(code, rule=rule)


def test_a_code_uses_only_the_symmetries_that_a_table_states():
    lines = [(2, 2, 2, 2, 2, 1)]  # This is the same in every orientation.
    engine = Engine(threads=1)
    codes = {}
    for symmetry in ("none", "rotate4"):
        rule, _ = table_of(lines, 3, symmetry=symmetry)
        domino = from_states({(0, 0): 1, (1, 0): 1}, rule, engine)
        codes[symmetry] = {domino.apgcode, domino.transform("rot90").apgcode}
    assert codes == {"none": {"xs2_11", "xs2_3"}, "rotate4": {"xs2_3"}}


def test_only_a_still_life_of_a_rule_built_on_two_states_keeps_its_name():
    assert load("block", rule="23/3/3").identify().name == "block"
    rule, _ = table_of([(2, 2, 2, 2, 2, 1)], 3)
    found = load("block").replace(rule=rule).identify()
    assert (found.apgcode, found.name) == ("xs4_33", None)


# Objects, components, matches and statistics


@pytest.mark.parametrize("corner", [0, -(10**25)])
def test_objects_and_components_keep_their_states(corner):
    dying = typed("B2.C").shift(0, 30)
    parts = [SHIP, CROSS.shift(10, 5), typed(".A.C$3AB$.A.A").shift(10**20, 15), dying]
    parts = [part.shift(corner, corner) for part in parts]
    whole = sum(parts, typed(""))
    found = whole.objects()
    assert [each.pattern for each in found[:3]] == parts[:3]
    assert [each.period for each in found] == [1, 1, 12, None, None]
    assert found[0].speed == "c orthogonal"
    assert whole.components()[:3] == parts[:3]
    assert len(whole.components()) == 5
    assert whole.components(halo=Pattern.rectangle(-3, 0, 7, 1, STAR_WARS))[-1] == parts[3]


def naive_places(haystack, needle, margin):
    width = max(x for x, _ in needle) + 1
    height = max(y for _, y in needle) + 1
    offsets = [
        (i, j) for i in range(-margin, width + margin) for j in range(-margin, height + margin)
    ]
    return [
        (x, y)
        for y in range(-2, 62)
        for x in range(-2, 62)
        if all(haystack.get((x + i, y + j)) == needle.get((i, j)) for i, j in offsets)
    ]


@pytest.mark.parametrize(
    ("needle", "margin"),
    [({(0, 0): 2}, 1), ({(0, 0): 1, (1, 0): 3}, 0), ({(1, 0): 1, (0, 1): 2}, 0)],
)
def test_a_match_has_the_needles_states_and_no_other_cell(needle, margin):
    cells = state_soup(3, 4, 60, 60)
    haystack = from_states(cells, STAR_WARS)
    matches = haystack.matches(from_states(needle, STAR_WARS), margin=margin)
    assert [(each.x, each.y) for each in matches] == naive_places(cells, needle, margin) != []
    for each in matches:
        assert states_of(each.pattern.shift(-each.x, -each.y)) == needle


def test_matches_in_any_phase_and_orientation_can_be_replaced():
    turned = CLOCK[3].transform("rot90").shift(20, 0)
    bare_wire = typed(".2C$C2.C$C2.C$.2C", "WireWorld").shift(40, 0)
    board = CLOCK | turned | bare_wire
    assert board.find(CLOCK) == [(0, 0)]
    matches = board.matches(CLOCK, any_phase=True, any_orientation=True)
    assert {each.pattern for each in matches} == {CLOCK, turned}
    assert board - matches[0].pattern - matches[1].pattern == bare_wire
    assert board.find(CLOCK, dead=Pattern.rectangle(0, 1, 10, 1, "WireWorld")) == [(0, 0)]
    assert board.find(CLOCK, dead=Pattern.rectangle(0, 1, 50, 1, "WireWorld")) == []


def test_statistics_count_every_change_of_state():
    found = (CLOCK | typed("3C", "WireWorld").shift(0, 9)).statistics()
    assert (found.period, found.heat, found.rotor, found.stator) == (8, 3, 8, 3)
    assert found.volatility == Fraction(8, 11)
    assert (found.mod, CLOCK.statistics().mod) == (8, 2)


def test_the_mod_of_a_hexagonal_table_respects_states():
    # Beside the hub, which is state 3, a spoke of state 1 moves on by a sixth of a turn.
    lines = [(1, 3, 0, 0, 0, 0, 0, 0), (0, 3, 1, 0, 0, 0, 0, 1)]
    rule, _ = table_of(lines, 4, "hexagonal", "rotate6")
    found = from_states({(0, 0): 3, (1, 0): 1}, rule).statistics()
    assert (found.period, found.mod, found.rotor, found.stator) == (6, 1, 6, 1)


def test_many_states_on_a_grid_are_refused_for_the_grid():
    with pytest.raises(RuleError, match="only a pattern on the unbounded plane has objects"):
        CLOCK.replace(rule="WireWorld:T20,20").objects()


def test_the_commands_give_codes(tmp_path):
    path = tmp_path / "ship.rle"
    (SHIP | CROSS.shift(9, 0)).save(path)
    assert [each["apgcode"] for each in records("objects", path)] == [SHIP_CODE, CROSS_CODE]
    [found] = records("identify", SHIP_CODE, "--rule", "Star Wars", "--statistics")
    assert (found["speed"], found["statistics"]["heat"]) == ("c orthogonal", "8")


# Barriers


def test_a_barrier_is_not_overlooked_by_a_ship_that_is_going_to_hit_it():
    glider = load("glider").replace(rule="LifeHistory")
    doomed = glider | typed("3F$3F$3F", "LifeHistory").shift(-100, -100)
    assert doomed.identify(to=300).kind == "unknown"
    found = doomed.identify()
    assert (found.kind, found.census) == ("dies", None)
    assert doomed[found.settles_at].population == 0
    assert doomed.census() == {}


def test_barriers_and_marks_are_cells_of_objects_but_marks_never_spoil_a_match():
    pattern = typed("2AB3.F$2A4.F5$3A", "LifeHistory")
    assert sum((each.pattern for each in pattern.objects()), typed("", "LifeHistory")) == pattern
    assert pattern[2].statistics().heat == 4
    assert (
        pattern.find(load("block")) == pattern.find(load("block", rule="LifeHistory")) == [(0, 0)]
    )
    assert pattern.find(typed("F$F", "LifeHistory")) == [(6, 0)]
    assert typed("F", "LifeHistory").identify().settles_at == 0


@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper"])
def test_marked_cells_settle_when_their_last_state_does(rule):
    for seed in range(4):
        cells = state_soup(seed, Rule(rule).states, 7, 7, x=24) | {(22, 0): 6}
        pattern = plainly(from_states(cells, rule))
        found = pattern.identify(to=500)
        if found.period:
            assert pattern[found.settles_at] == pattern[found.settles_at + found.period]
            assert pattern[found.settles_at - 1] != pattern[found.settles_at - 1 + found.period]


# Mechanisms


def test_a_gun_beside_a_puffer_is_explained():
    # The puffer moves east, through states 2, 3 and 4. Only state 3 leaves a cell behind it.
    lines = [(2, 0, 0, 0, 0, 0), (0, 0, 0, 0, 2, 3), (3, 0, 0, 0, 0, 1), (0, 0, 0, 0, 3, 4)]
    lines += [(4, 0, 0, 0, 1, 0), (0, 0, 0, 0, 4, 2)]
    # The gun counts through states 5 to 8. State 5 makes a ship of state 9, which moves south.
    lines += [(5, 0, 0, 0, 0, 6), (6, 0, 0, 9, 0, 7), (7, 0, 0, 0, 0, 8), (8, 0, 0, 0, 0, 5)]
    lines += [(0, 5, 0, 0, 0, 9), (0, 9, 0, 0, 0, 9), (9, 6, 0, 0, 0, 0), (9, 0, 0, 0, 0, 0)]
    rule, _ = table_of(lines, states=10)
    found = from_states({(0, 0): 5, (20, 0): 2}, rule).identify(time_limit=AMPLE)
    gun, puffer = found.engines
    assert (gun.mechanism, gun.period, gun.emits) == ("gun", 4, {"xq1_1_0_0_1": 1})
    assert (puffer.mechanism, puffer.period, puffer.speed) == ("puffer", 3, "c orthogonal")
    assert (puffer.leaves, puffer.emits) == ({"xs1_1": 1}, None)


@pytest.mark.skipif(not GOLLY_RULES.exists(), reason="Golly is not installed")
def test_langtons_ant_has_its_highways_speed():
    ant = typed("E", "Langtons-Ant")
    found = ant.identify(time_limit=AMPLE)
    assert (found.mechanism, found.period, found.speed) == ("puffer", 104, "c/52 diagonal")
    assert ant.rule.symmetries == ((1, 0, 0, 1),)
