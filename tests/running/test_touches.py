"""Waiting for a touch on grids, with many states and under B0, by naive simulators."""

import random

import pytest

from automata import generations_rule, grid_of, map_rule, state_soup, stepped
from hashlife import Engine, Pattern, Rule, Run, load
from helpers import from_states, records

RULES = {
    "B3/S23": None,
    "B2/S": None,
    "B013/S23": None,
    "B0123478/S01234678": None,
    "345/2/4": generations_rule("345", "2", 4),
}


def wait(pattern, box, to=None):
    run = Run(pattern)
    run.advance_until(touches=box, to=to)
    assert run.latest == pattern[run.latest.generation - pattern.generation]
    return run.outcome, run.latest.generation


def is_touched(cells, box):
    left, top, width, height = box
    return any(0 <= x - left < width and 0 <= y - top < height for x, y in cells)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("grid", ["T17,14", "T15+4,16", "P16,15", "K16*,15", "C15,16", "S16", ""])
def test_the_first_touch_agrees_with_a_naive_simulator(grid, rule):
    chance = random.Random(grid + rule)
    last = 40 if grid else 14
    fate = RULES[rule]
    background = 0
    if not fate:
        table = Rule(rule).table
        fate = map_rule(table)
        background = table[0] & table[-1]
    phases = [state_soup(chance.random(), Rule(rule).states, 5, 5, 2, 2)]
    for _ in range(last):
        phases.append(stepped(phases[-1], 1, fate, grid, background))
        background = fate(lambda dx, dy, state=background: state)
    start = from_states(phases[0], f"{rule}:{grid}")
    places = grid_of(grid or "P16,16")[0]
    for _ in range(8):
        box = (*chance.choice(places), *chance.choices([1, 2, 40], k=2))
        now = chance.choice([0, 1])
        first = next((n for n in range(now, last + 1) if is_touched(phases[n], box)), None)
        outcome, generation = wait(start[now], box, last)
        assert (outcome == "came") == (first is not None)
        assert generation == (last if first is None else first)


@pytest.mark.parametrize("grid", ["T23,19", "T40+3,24", "K30*,22", "C31,24", "S33", "P40,40"])
def test_never_is_said_of_just_the_cells_that_are_never_alive(grid):
    glider = load("glider", rule=f"Life:{grid}")
    firsts = {}
    phase = glider
    seen = set()
    while (cells := frozenset(phase)) not in seen:
        seen.add(cells)
        for cell in cells:
            firsts.setdefault(cell, phase.generation)
        phase = phase[1]
    chance = random.Random(grid)
    for cell in chance.sample(grid_of(grid)[0], 6) + sorted(firsts, key=firsts.get)[-2:]:
        outcome, generation = wait(glider, (*cell, 1, 1))
        if cell in firsts:
            assert (outcome, generation) == ("came", firsts[cell])
        else:
            assert outcome == "never"


@pytest.mark.parametrize("grid", ["T0,20", "P0,20", "T20,0", "P20,0"])
def test_a_ship_on_an_endless_grid(grid):
    """It flies west or north at c/2, so a touch 2n cells further off is 4n generations later."""
    is_upright = grid.endswith(",0")
    far = 10**20

    def box(along, across):
        return (across, along, 1, 1) if is_upright else (along, across, 1, 1)

    plain = load("lwss").transform("swap_xy" if is_upright else "identity")
    ship = plain.replace(rule=f"Life:{grid}")
    near = next(n for n in range(99) if box(-20, 1)[:2] in plain[n])
    assert wait(ship, box(-20 - far, 1)) == ("came", near + 2 * far)
    assert wait(ship, box(-far, 9))[0] == "never"
    assert wait(ship, box(100, 1))[0] == "never"


def test_a_torus_is_watched_in_leaps():
    engine = Engine(threads=1)
    side = 1 << 30
    glider = engine.load("glider").replace(rule=f"Life:T{side}")
    near = next(n for n in range(99) if (-9, -9) in load("glider")[n])
    assert wait(glider, (side // 4 - 9, side // 4 - 9, 1, 1)) == ("came", near + 3 * side)
    assert engine.statistics.results < 10**6


def test_a_repeat_that_was_not_watched_proves_nothing():
    glider = load("glider", rule="Life:T400")
    run = Run(glider)
    box = (-100, -100, 1, 1)
    for lap in range(12):
        assert run.advance_until(touches=box, to=1600 * lap + 300) is None
        assert run.outcome == "not_yet"
        run.advance_to(1600 * lap + 500)


def test_marks_and_barriers_touch_nothing():
    marks = Pattern.from_array([[2, 0, 0, 6]], "LifeHistory", x=5, y=5)
    for grid in ("", ":T30", ":P30"):
        start = (marks | load("blinker", rule="LifeHistory")).replace(rule=f"LifeHistory{grid}")
        assert wait(start, (5, 5, 4, 1))[0] == "never"


@pytest.mark.parametrize("generation", [10**18, 10**18 + 123, 10**40 + 7])
def test_a_ship_goes_any_distance_along_a_strip(generation):
    [record] = records("run", "lwss", "--rule", "Life:P0,20", "--to", generation)
    ship = load("lwss", rule="Life:P0,20")
    on_plane = ship.replace(rule="Life")[generation]
    assert record["bounding_box"] == on_plane.bounding_box._asdict()
    assert set(ship[generation]) == set(on_plane)
