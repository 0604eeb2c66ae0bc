"""Cells of many states: Generations, History and Super, and all that is done with them."""

import pickle
import random
from collections import Counter

import pytest

import hashlife
from automata import generations_rule, state_soup, stepped
from hashlife import ArgumentError, Engine, Pattern, RuleError, Run, render
from helpers import (
    AMPLE,
    ROOT,
    assert_as_in_golly,
    command,
    from_states,
    needs_golly,
    records,
    states_of,
)

MARKS = ROOT / "tests" / "marks"
MARKED_GLIDER = "x = 5, y = 3, rule = LifeHistory\nBA2.D$2BC$AEA!"

# A ring of wire with one electron, which comes round every eight generations.
CLOCK = "x = 4, y = 4, rule = WireWorld\n.BA$C2.C$C2.C$.2C!"


def random_generations(seed):
    chance = random.Random(seed)
    suffix, most = chance.choice([("", 8), ("", 8), ("H", 6), ("V", 4)])
    survival, birth = (
        "".join(str(n) for n in range(least, most + 1) if chance.random() < 0.4) for least in (0, 1)
    )
    states = chance.choice([3, 4, 7, 16, 17, 40, 256])
    return f"{survival}/{birth}/{states}{suffix}", generations_rule(survival, birth, states, suffix)


@pytest.mark.parametrize("method", ["auto", "hashlife", "tiles"])
@pytest.mark.parametrize("seed", range(8))
def test_generations_agree_with_a_naive_simulator(seed, method, vector_path):
    rule, fate = random_generations(seed)
    cells = state_soup(seed, hashlife.Rule(rule).states, 9, 7, x=-20, y=5)
    start = from_states(cells, rule, Engine(threads=2, method=method))
    assert states_of(start[5 + seed]) == stepped(cells, 5 + seed, fate)


@needs_golly
@pytest.mark.parametrize("seed", range(12))
def test_golly_agrees_on_generations_though_memory_is_short(seed, tmp_path):
    rule = "2-a3/2ek3/5" if seed % 4 == 0 else random_generations(seed)[0]
    engine = Engine(threads=2, memory="4M", method=["auto", "hashlife", "tiles"][seed % 3])
    start = from_states(state_soup(seed, hashlife.Rule(rule).states, 40, 40), rule, engine)
    ours = tmp_path / ["in.rle", "in.mc"][seed % 2]
    start.save(ours)
    assert_as_in_golly(start[70 + seed], ours, tmp_path)


@pytest.mark.parametrize("method", ["hashlife", "tiles"])
@pytest.mark.parametrize("generations", [1, 50])
@pytest.mark.parametrize("name", ["history", "super", "super-highlife"])
def test_marks_are_as_in_golly_5(name, generations, method):
    later = Engine(method=method).load(MARKS / f"{name}.rle")[generations]
    theirs = hashlife.load(MARKS / f"{name}-at-{generations}.rle")
    assert later.to_array().tolist() == theirs.to_array().tolist()


def test_history_is_measured_by_its_live_cells_and_keeps_its_marks():
    marked = hashlife.loads(MARKED_GLIDER)
    glider = hashlife.loads("bo$2bo$3o!")
    assert (marked.population, marked.state_counts) == (5, {1: 3, 2: 3, 3: 1, 4: 1, 5: 1})
    assert marked.replace(rule="Life") == marked.without_marks() == glider
    assert marked.digest == glider.digest
    assert marked.identify().speed == glider.identify().speed
    assert [each.name for each in marked.objects()] == ["glider"]
    far = marked[10**15]
    assert set(far) == set(glider[10**15])
    assert far[4, 0] == 4
    assert far.state_counts[2] > 10**15 // 2
    assert marked.populations([10**15]) == [5]


def test_a_boundary_kills_and_so_is_not_dropped():
    doomed = hashlife.loads("x = 3, y = 2, rule = LifeHistory\n2AF$2A!")
    assert doomed.without_marks() is doomed
    assert doomed.populations([0, 1, 2]) == [doomed[n].population for n in (0, 1, 2)] == [4, 2, 0]
    assert doomed.identify().kind != "still life"
    with pytest.raises(RuleError, match="without cells in state 6"):
        doomed.envelope(1)


@pytest.mark.parametrize("states", [3, 24, 25, 26, 256])
@pytest.mark.parametrize("format", ["rle", "mc"])
def test_states_survive_a_file(states, format):
    cells = state_soup(states, states, 90, 9, x=-(10**8), y=3) | {(-(10**8), 2): states - 1}
    start = from_states(cells, f"23/3/{states}").replace(generation=7, name="Soup")
    for back in hashlife.loads(start.dumps(format)), pickle.loads(pickle.dumps(start)):
        assert (states_of(back), back, back.generation, back.name) == (cells, start, 7, "Soup")


def test_geometry_and_algebra_keep_states():
    cells = state_soup(1, 200, 23, 11, x=-9)
    others = state_soup(2, 200, 11, 23, y=-9)
    one, other = (from_states(each, "/2/200") for each in (cells, others))
    assert one.state_counts == Counter(cells.values())
    assert states_of(one.shift(3, -(10**20))) == {
        (x + 3, y - 10**20): state for (x, y), state in cells.items()
    }
    assert states_of(one.transform("rot90")) == {(y, -x): n for (x, y), n in cells.items()}
    assert states_of(one[-3:4, 2:]) == {
        (x, y): n for (x, y), n in cells.items() if -3 <= x < 4 and y >= 2
    }
    assert all(one[place] == state for place, state in list(cells.items())[:20])
    assert set(one.select([1, 7])) == {place for place, n in cells.items() if n in (1, 7)}
    same = dict(cells.items() & others.items())
    assert states_of(one | other) == cells | others
    assert states_of(one & other) == same
    assert states_of(one - other) == dict(cells.items() - same.items())
    assert states_of(one ^ other) == dict((cells | others).items() - same.items())
    assert one.replace(engine=Engine()) == one != one.select(range(1, 200)).replace(rule=one.rule)


def test_what_dies_or_repeats_is_identified():
    clock = hashlife.loads(CLOCK)
    found = clock.identify(time_limit=AMPLE)
    assert (found.kind, found.period, found.certainty) == ("oscillator", 8, "proved")
    assert clock[10**30 + 3] == clock[3] == clock.rewind(5)
    ship = hashlife.loads("x = 2, y = 2, rule = Brian's Brain\n2A$2B!")
    assert ship.identify().displacement == (0, -1)
    assert ship[10**30] == ship.shift(0, -(10**30))
    assert Pattern.from_cells([(0, 0)], "/2/9").identify().settles_at == 8


def test_a_wait_and_a_checkpoint_keep_states(tmp_path):
    ship = hashlife.loads("x = 2, y = 2, rule = /2/3\n2A$2B!")
    with Run(ship, checkpoint=tmp_path / "kept.mc") as run:
        assert run.advance_until(touches=(0, -500, 1, 1)) == ship[500]
    with Run(ship, checkpoint=tmp_path / "kept.mc") as run:
        assert run.latest.generation == 500


@pytest.mark.parametrize(
    "job",
    [
        lambda pattern: pattern.envelope(3),
        lambda pattern: pattern.replace(rule="Life"),
        lambda pattern: pattern.replace(rule="/2/3"),
        lambda pattern: pattern.dumps("cells"),
        lambda pattern: pattern.select(4),
        lambda pattern: Pattern.from_array([[4]], pattern.rule),
    ],
)
def test_what_knows_only_two_states_is_refused(job):
    with pytest.raises((RuleError, ArgumentError), match="state"):
        job(hashlife.loads(CLOCK))


def test_the_commands_take_states(tmp_path):
    path = tmp_path / "clock.rle"
    path.write_text(CLOCK)
    assert records("run", path, "--to", "1e18")[0]["state_counts"] == {"1": 1, "2": 1, "3": 6}
    assert "state_counts" not in records("run", "glider", "--to", 1)[0]
    assert command("show", path).stdout.startswith(".BA.\nC..C\n")
    assert records("identify", path)[0]["period"] == 8


def test_pictures_have_the_rules_colours_and_blend_them():
    clock = hashlife.loads(CLOCK)
    image = render.picture(clock, window=(0, 0, 4, 4), size=(4, 4), theme="rule").convert("RGB")
    assert [image.getpixel((x, 0)) for x in range(3)] == [(48,) * 3, (255,) * 3, (0, 128, 255)]
    stripes = Pattern.from_array([[1, 3] * 8] * 16, "WireWorld")
    blend = render.picture(stripes, window=(0, 0, 32, 16), size=(4, 2), theme="rule").convert("RGB")
    assert blend.getpixel((0, 0)) == pytest.approx((128, 128, 128), abs=2)
    assert blend.getpixel((3, 0)) == (48, 48, 48)
    assert "38;5;208" in render.draw(clock, size=(40, 20))


def test_mcell_is_read_with_its_board():
    text = "#MCell 4.20\n#GAME Generations\n#RULE 345/2/30\n#BOARD 10x8\n#wrap 1\n"
    pattern = hashlife.loads(text + "#D Two\n#L 2A$\n#l.aB")
    assert (pattern.rule, pattern.comments) == ("345/2/30:T10,8", ("Two",))
    assert states_of(pattern) == {(-1, -1): 1, (0, -1): 1, (0, 0): 26}


def test_live_cells_that_die_among_marks_are_dead():
    lone = hashlife.loads("x = 5, y = 1, rule = LifeHistory\nA3.F!")
    assert (lone.identify().kind, lone.growth().law) == ("dies", "bounded")
    assert Run(lone).population_at(10**50) == 0
    assert Run(lone).advance_until(population=100) is None
    assert Pattern.from_cells([], "/2/3").identify(to=4096).kind == "dies"


def test_a_wait_is_on_the_live_cells_and_keeps_the_marks():
    acorn = hashlife.load("acorn", rule="LifeHistory")
    run = Run(acorn)
    assert run.advance_until(population=1100) is None
    assert run.outcome == "never"
    first = Run(acorn.without_marks()).advance_until(population=1000).generation
    assert Run(acorn).advance_until(population=1000) == acorn[first]


@pytest.mark.parametrize("text", [CLOCK, "x = 2, y = 2, rule = Life:T20\n2o$2o!"])
def test_what_has_come_round_without_a_touch_never_touches(text):
    run = Run(hashlife.loads(text))
    assert run.advance_until(touches=(6, 6, 1, 1)) is None
    assert run.outcome == "never"


@pytest.mark.parametrize("rule", ["AntiLife", "B0123478/S01234678:T12,12", "B01234/S1234V"])
def test_the_envelope_follows_the_cells_that_are_held(rule):
    start = hashlife.load("r-pentomino", rule=rule)
    assert set(start.envelope(9)) == set().union(*(start[age] for age in range(10)))
