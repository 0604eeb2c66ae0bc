"""Bounded grids and B0, in which the plane is not empty and far parts may meet."""

import pickle

import pytest

import hashlife
from automata import generations_rule, grid_of, map_rule, state_soup, stepped
from hashlife import ArgumentError, Engine, FormatError, Pattern, Rule, RuleError, Run, render
from helpers import AMPLE, assert_as_in_golly, from_states, needs_golly, states_of

GRIDS = "T8,6 T7,9 T1,5 T2,2 T9+2,6 T8-3,7 T6,9+4 T7,8-1 P8,7 P1,6 K8*,7 K7*,6 K7,8* K6,7*"
GRIDS = [*GRIDS.split(), "K8*+1,7", "K7,6*+1", "C8,7", "C5,6", "S7", "S8"]
RULES = ["B3/S23", "B2-a3i/S12", "B2/S34H", "345/2/4", "B013/S23", "B0134/S0368"]


def soup_on(grid, rule, seed=1, engine=None):
    places = set(grid_of(grid)[0])
    left, top = min(places)
    right, bottom = max(places)
    cells = state_soup(seed, Rule(rule).states, right - left + 1, bottom - top + 1, left, top)
    cells[left, top] = 1
    return cells, from_states(cells, f"{rule}:{grid}", engine)


def judge_of(rule):
    """Also gives the state of empty space in generation 0."""
    if Rule(rule).states > 2:
        return generations_rule("345", "2", 4), 0
    table = Rule(rule).table
    return map_rule(table), table[0] & table[-1]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("grid", GRIDS)
def test_a_soup_on_a_grid_agrees_with_a_naive_simulator(grid, rule):
    cells, start = soup_on(grid, rule)
    fate, background = judge_of(rule)
    assert states_of(start[1]) == stepped(cells, 1, fate, grid, background)
    assert states_of(start[1][12]) == stepped(cells, 13, fate, grid, background)


@needs_golly
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "grid",
    ["T131,70", "T70+9,61", "T57,64-30", "P113,60", "K60*+1,57", "K59,112*", "C57,58", "S63"],
)
def test_golly_agrees_on_a_grid_of_many_tiles(grid, rule, tmp_path):
    _, start = soup_on(grid, rule, engine=Engine(threads=2))
    ours = tmp_path / "in.rle"
    start.save(ours)
    assert_as_in_golly(start[301], ours, tmp_path)


@needs_golly
@pytest.mark.parametrize("grid", ["T0,20", "T21,0", "P0,21", "P20,0"])
def test_golly_agrees_on_a_grid_that_is_infinite_one_way(grid, tmp_path):
    start = from_states(state_soup(5, 2, 20, 20, -10, -10), f"B34/S34:{grid}")
    ours = tmp_path / "in.rle"
    start.save(ours)
    assert_as_in_golly(start[500], ours, tmp_path)


@pytest.mark.parametrize("suffix", ["History", "Super"])
@pytest.mark.parametrize("rule", ["B017/S018", "B04/S024V", "B025/S136H"])
def test_marks_in_a_rule_with_b0_and_s8_follow_the_cells_that_are_held(rule, suffix):
    cells = state_soup(2, 2, 7, 7)
    fate, background = judge_of(rule)
    history = [stepped(cells, generation, fate, None, background) for generation in range(6)]
    expected = {place: 2 for each in history for place in each} | history[-1]
    later = from_states(cells, rule + suffix)[5]
    assert states_of(later) == expected
    assert later.without_marks() == from_states(cells, rule)[5]
    assert pickle.loads(pickle.dumps(later)) == later


@pytest.mark.parametrize("method", ["auto", "hashlife", "tiles"])
@pytest.mark.parametrize("rule", ["B03/S23", "B013/S0124V", "B02/S35H", "B017/S018", "B04/S024V"])
def test_b0_agrees_with_a_naive_simulator(rule, method):
    cells = state_soup(2, 2, 7, 7)
    fate, background = judge_of(rule)
    start = from_states(cells, rule, Engine(method=method))
    for first, second in ((0, 10), (0, 11), (1, 10), (3, 7)):
        expected = stepped(cells, first + second, fate, None, background)
        assert states_of(start[first][second]) == expected


def test_the_phase_of_a_rule_that_strobes_is_kept_or_else_refused():
    even = Pattern.from_cells([(0, 0)], "B03/S23")
    assert even.populations(range(4)) == [1, 9, 5, 13]
    odd = even[1]
    with pytest.warns(hashlife.HashlifeWarning, match="Golly cannot open macrocell"):
        copies = [hashlife.loads(odd.dumps(format)) for format in ("rle", "mc")]
    copies += pickle.loads(pickle.dumps(odd)), odd.replace(engine=Engine()), odd | odd
    copies += odd.replace(generation=7), odd.transform("rot180"), odd[-9:9, -9:9]
    assert [each[1] for each in copies] == [even[2]] * len(copies)
    assert odd != Pattern.from_cells(odd, "B03/S23")
    with pytest.raises(ArgumentError, match="odd"):
        odd.replace(rule="B03/S23:T30", generation=0)
    for job in (lambda: odd | even, lambda: odd.replace(generation=0), lambda: odd.dumps("cells")):
        with pytest.raises(ArgumentError, match="odd"):
            job()


def test_a_rule_that_strobes_has_even_periods_and_rewinds_in_phase():
    # Each generation is the last one inverted, so the cells that are held never change.
    inverting = Pattern.from_cells([(0, 0)], "B012345678/S")
    assert inverting.identify().period == 2
    assert inverting[4].rewind(1) == inverting[3] != inverting[4]
    assert inverting[10**20 + 1] == inverting[1]


def test_a_glider_on_a_torus_comes_back_and_does_not_escape():
    glider = hashlife.load("glider", rule="Life:T30,20")
    found = glider.identify(time_limit=AMPLE)
    assert (found.kind, found.period, found.certainty) == ("oscillator", 240, "proved")
    assert glider[10**18] == glider[10**18 % 240]
    assert glider.growth(time_limit=AMPLE).law == "bounded"
    with pytest.raises(RuleError, match="unbounded plane"):
        glider.census()


@pytest.mark.parametrize("grid", ["T900,900", "K900*,900", "P900,900", "S900"])
def test_a_glider_that_would_escape_on_the_plane_meets_something(grid):
    pair = hashlife.load("glider") | hashlife.load("block").shift(300, 300)
    slowly = start = pair.replace(rule=f"Life:{grid}")
    found = start.identify(time_limit=AMPLE)
    assert (found.settles_at or found.period) > 1700
    for _ in range(400):
        slowly = slowly[25]
    assert start[10_000] == slowly
    assert start.populations([10_000]) == [slowly.population]


def test_a_glider_on_a_tube_is_not_taken_to_escape():
    pair = hashlife.load("lwss") | hashlife.load("block").shift(300, 1)
    assert pair[10**6].population != pair.replace(rule="Life:T900,0")[10**6].population


@pytest.mark.parametrize("grid", ["T20,17", "K16*,15", "P20,20", "S16"])
def test_a_finite_grid_repeats_from_the_generation_that_is_given(grid):
    _, start = soup_on(grid, "B3/S23")
    seen = {}
    now = start
    while now not in seen:
        seen[now] = now.generation
        now = now[1]
    first = seen[now]
    period = now.generation - seen[now]
    found = start.identify(time_limit=AMPLE)
    assert (found.settles_at, found.period or 1, found.certainty) == (first, period, "proved")
    assert start[10**18] == start[first + (10**18 - first) % period]


def test_a_touch_may_come_round_the_torus():
    glider = hashlife.load("glider", rule="Life:T40,40")
    first = next(n for n in range(200) if glider[n][-8:-6, -8:-6])
    assert Run(glider).advance_until(touches=(-8, -8, 2, 2)).generation == first


def test_cells_outside_the_grid_wrap_or_are_refused():
    glider = hashlife.load("glider", rule="Life:T8,8")
    assert set(glider.shift(3, 8 * 10**20)) == {((x + 7) % 8 - 4, y) for x, y in glider}
    with pytest.raises(ArgumentError, match="5 cells lie outside the grid :P8,8"):
        glider.replace(rule="Life:P8,8").shift(0, 9)
    with pytest.raises(FormatError, match="2 cells lie outside the grid :T8,8"):
        hashlife.loads("x = 10, y = 1, rule = Life:T8,8\n10o!")


def test_pictures_fit_the_grid_and_show_its_edge():
    block = hashlife.load("block", rule="Life:T10,6")
    image = render.picture(block, window=(-6, -3, 12, 6), size=(12, 6))
    row = [image.getpixel((x, 0)) for x in range(12)]
    assert row[0] == row[11] != row[1] == row[10]
    assert render.picture(block).size == (32 * 14, 32 * 10)
    lines = render.draw(block, plain=True, size=(80, 20)).splitlines()
    assert lines[0] == lines[7] == "+----------+"


@pytest.mark.parametrize("grid", ["T2000000000", "T100003,100000", "T37+5,41", "T0,53"])
def test_a_ship_on_a_torus_is_where_it_would_be_on_the_plane(grid):
    for ship in map(hashlife.load, ("glider", "loafer")):
        rule = f"Life:{grid}"
        assert ship.replace(rule=rule)[10**18 + 1] == ship[10**18 + 1].replace(rule=rule)


def test_what_cannot_see_across_an_edge_is_refused():
    block = hashlife.load("block", rule="Life:T20")
    for job in (block.components, lambda: block.find(block)):
        with pytest.raises(RuleError, match="unbounded plane"):
            job()


@pytest.mark.parametrize("skipped", [30, 100, 150])
def test_a_touch_that_was_skipped_over_comes_round_again(skipped):
    run = Run(hashlife.load("glider", rule="Life:T40,40"))
    box = (-8, -8, 2, 2)
    first = run.advance_until(touches=box).generation
    run.advance_to(first + skipped)
    assert run.advance_until(touches=box).generation == first + 160
