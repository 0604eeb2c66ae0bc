"""Clicking objects, nudging and rewinding them, paste modes, lines and random fills."""

import pytest

import hashlife
from hashlife import Box, Pattern
from helpers import from_states, states_of
from oracles import naive
from visitor import Visitor

GLIDER = hashlife.load("glider")
BLOCK = hashlife.load("block")


def click_cell(visitor, x, y):
    visitor.click(visitor.pixel_of(x, y))


@pytest.mark.parametrize("tool", ["move", "select"])
def test_a_click_selects_an_object_and_a_click_on_nothing_deselects(tool):
    pulsar = hashlife.load("pulsar")
    visitor = Visitor(pulsar | BLOCK.shift(20, 0))
    visitor.do(f"pointer {tool}")
    click_cell(visitor, *next(iter(pulsar)))
    assert visitor.session.selection == pulsar.bounding_box
    click_cell(visitor, 22, 1)  # This is just beside the block.
    assert visitor.texts["selection"] == "4 alive in 2 × 2 at x 20, y 0"
    click_cell(visitor, 20, 10)
    assert (visitor.session.selection, visitor.edits) == (None, [])


def test_an_unsteady_click_is_still_a_click():
    visitor = Visitor("glider")
    column, row = visitor.pixel_of(1, 0)
    visitor.drag((column, row), (column + 3, row - 3))
    assert visitor.session.selection == GLIDER.bounding_box
    assert visitor.pixel_of(1, 0) == (column, row)


def test_a_far_glider_is_clicked_from_far_away():
    visitor = Visitor(BLOCK | GLIDER.shift(10**20, 0))
    rows, columns = visitor.lit.nonzero()
    visitor.click((int(columns.max()) + 3, int(rows[0])))
    assert visitor.session.selection == Box(10**20, 0, 3, 3)


def test_a_click_takes_a_whole_wire_but_not_the_history_around_a_glider():
    wire = {(x, 0): 3 for x in range(2, 12)} | {(0, 0): 2, (1, 0): 1}
    visitor = Visitor(from_states(wire | {(0, 6): 3}, "WireWorld"))
    click_cell(visitor, 5, 0)
    visitor.do("cells copy")
    assert states_of(visitor.last_export()) == wire

    visitor = Visitor(GLIDER.replace(rule="LifeHistory")[20])
    click_cell(visitor, *next(iter(GLIDER[20])))
    assert visitor.session.selection == GLIDER[20].bounding_box


def test_a_click_on_a_crowd_takes_all_the_cells_that_are_linked():
    blocks = [(x, y) for x in range(90) for y in range(90) if x % 3 and y % 3]
    visitor = Visitor(Pattern.from_cells(blocks) | BLOCK.shift(95, 0))
    click_cell(visitor, 46, 46)
    assert visitor.session.selection == Box(1, 1, 89, 89)


def test_what_is_too_large_to_click_says_so():
    visitor = Visitor(Pattern.rectangle(0, 0, 5000, 1))
    visitor.do("view locate 2500,0,1,1", "pointer none")
    click_cell(visitor, 2500, 0)
    assert "drag over it" in visitor.errors.pop()


def test_a_nudged_object_passes_over_another_and_harms_neither():
    visitor = Visitor(GLIDER | BLOCK.shift(6, 0))
    click_cell(visitor, 1, 0)
    visitor.do(*["piece right"] * 12, "piece down")
    assert visitor.pattern == GLIDER.shift(12, 1) | BLOCK.shift(6, 0)
    assert visitor.session.selection == Box(12, 1, 3, 3)
    visitor.do("time undo")
    assert visitor.pattern == GLIDER.shift(12, 0) | BLOCK.shift(6, 0)
    assert visitor.session.selection is None


def test_a_clicked_object_leaves_a_stranger_in_its_rectangle_alone():
    diagonal = hashlife.loads("2o$obo$bobo$2bobo$3bobo$4bobo$5bobo$6bobo$7bobo$8b2o!")
    visitor = Visitor(diagonal | BLOCK.shift(8, 0))
    click_cell(visitor, 0, 0)
    visitor.do("cells cut")
    assert (visitor.last_export(), visitor.pattern) == (diagonal, BLOCK.shift(8, 0))


def test_the_selection_follows_its_cells_round_a_torus():
    visitor = Visitor(Pattern.from_cells([(2, 0), (3, 0), (2, 1), (3, 1)], "Life:T8"))
    click_cell(visitor, 2, 0)
    visitor.do(*["piece right"] * 3)
    assert visitor.session.selection == visitor.pattern.bounding_box == Box(-3, 0, 2, 2)


def test_a_rectangle_is_shrunk_and_nudged():
    visitor = Visitor(GLIDER | BLOCK.shift(20, 0))
    visitor.do("view locate -5,-5,15,15", "pointer shrink")
    assert visitor.session.selection == GLIDER.bounding_box
    visitor.do("piece left", "piece up")
    assert visitor.pattern == GLIDER.shift(-1, -1) | BLOCK.shift(20, 0)
    visitor.do("view locate 50,50,5,5", "pointer shrink")
    assert "no cells" in visitor.errors.pop()


@pytest.mark.parametrize("name", ["glider", "lwss", "pulsar"])
def test_a_rewound_object_comes_back_to_where_it_was(name):
    start = hashlife.load(name)
    visitor = Visitor(start | BLOCK.shift(0, 17))
    click_cell(visitor, *next(iter(start)))
    visitor.do(*["piece rewind"] * 7)
    rewound = visitor.pattern - BLOCK.shift(0, 17)
    assert naive(set(rewound), 7) == set(start)
    assert visitor.session.selection == rewound.bounding_box
    assert visitor.texts["selection"].endswith(", rewound by 7")
    assert visitor.pattern.generation == 0


def test_a_synthesis_is_rewound_while_it_floats():
    synthesis = GLIDER | GLIDER.transform("flip_y").shift(1, -6)
    visitor = Visitor(BLOCK.shift(500, 0))
    visitor.do("view locate 0,0", "cells paste", content=synthesis.dumps().encode())
    visitor.do(*["piece rewind"] * 9, "piece drop")
    dropped = visitor.pattern - BLOCK.shift(500, 0)
    assert Pattern.from_cells(naive(set(dropped), 9)).digest == synthesis.digest


def test_anything_goes_back_as_far_as_it_was_advanced_but_no_further():
    start = hashlife.load("r-pentomino")
    visitor = Visitor(start)
    visitor.do("pointer all", *["piece advance"] * 5, "piece right", *["piece rewind"] * 2)
    assert set(visitor.pattern) == naive(set(start.shift(1, 0)), 3)
    visitor.do(*["piece rewind"] * 4)
    assert visitor.pattern == start.shift(1, 0)
    [error] = visitor.errors
    assert "cannot be rewound" in error


def test_on_a_grid_a_selection_is_advanced_round_the_edge_and_rewound_away_from_it():
    start = hashlife.load("r-pentomino", rule="Life:T12")
    visitor = Visitor(start)
    visitor.do("pointer all", *["piece advance"] * 3, *["piece rewind"] * 3)
    assert (visitor.pattern, visitor.errors) == (start, [])
    visitor.do(*["piece advance"] * 30)
    assert set(visitor.pattern) == set(start[30])


def test_rewinding_leaves_marks_where_they_are():
    marked = from_states(dict.fromkeys(GLIDER, 1) | {(-3, -3): 4}, "LifeHistory")
    visitor = Visitor(marked)
    visitor.do("pointer all", *["piece rewind"] * 4)
    assert states_of(visitor.pattern) == dict.fromkeys(GLIDER.shift(1, 1), 1) | {(-3, -3): 4}


@pytest.mark.parametrize(("mode", "row"), [("or", "OOOOO"), ("xor", "O.OOO"), ("copy", "OO.OO")])
def test_each_paste_mode_is_shown_before_the_drop(mode, row):
    start = Pattern.from_cells([(0, 0), (1, 0), (2, 0), (4, 0)])
    visitor = Visitor(start)
    middle = visitor.pixel_of(2, 0)
    visitor.do("cells paste", f"setting paste {mode}", ["pointer", "at", *middle], content=b"obo!")
    floating = visitor.colours.sum(axis=2)[middle[1], middle[0] - 32 : middle[0] + 33 : 16]
    visitor.do("piece drop")
    assert set(visitor.pattern) == {(x, 0) for x, letter in enumerate(row) if letter == "O"}
    assert [shade > 100 for shade in floating] == [letter == "O" for letter in row]
    visitor.do("piece down")
    assert visitor.pattern == start | Pattern.from_cells([(1, 1), (3, 1)])


@pytest.mark.parametrize(("grid", "xs"), [("T8", {2, 3, -4}), ("P8", {2, 3})])
def test_a_piece_over_the_edge_is_shown_wrapped_round_a_torus_and_otherwise_cut(grid, xs):
    visitor = Visitor(Pattern().replace(rule=f"Life:{grid}"))
    pixels = {x: visitor.pixel_of(x, 0) for x in range(-4, 4)}
    visitor.do("cells paste", ["pointer", "at", *pixels[3]], content=b"3o!")
    lit = {x for x, (column, row) in pixels.items() if visitor.colours[row, column].sum() > 100}
    assert (lit, visitor.errors) == (xs, [])


def test_a_finger_carries_a_piece_without_dropping_it():
    visitor = Visitor("block")
    target = visitor.pixel_of(10, 5)
    visitor.do("cells catalogue glider")
    visitor.drag((50, 50), target, "touch")
    assert visitor.pattern == BLOCK
    visitor.do("piece drop")
    assert visitor.pattern == BLOCK | GLIDER.shift(9, 4)


def test_a_line_is_straight_however_the_pointer_wanders():
    start = from_states({(0, 0): 3}, "WireWorld")
    visitor = Visitor(start)
    first, astray, last = (visitor.pixel_of(*cell) for cell in [(0, 0), (3, -8), (6, 6)])
    visitor.do("pointer line", "pointer state 3", ["pointer", "press", *first, "plain"])
    visitor.do(["pointer", "at", *astray], ["pointer", "at", *last], "pointer release")
    assert states_of(visitor.pattern) == {(n, n): 3 for n in range(7)}
    assert visitor.edits == [visitor.pattern]
    visitor.do("time undo")
    assert visitor.pattern == start


def test_a_line_of_slope_one_half_has_even_steps():
    visitor = Visitor(Pattern())
    visitor.do("pointer line")
    visitor.drag(visitor.pixel_of(0, 0), visitor.pixel_of(8, 4))
    assert [y for _, y in sorted(visitor.pattern)] == [0, 1, 1, 2, 2, 3, 3, 4, 4]


def test_a_step_in_the_middle_of_a_line_ends_the_line():
    visitor = Visitor("glider")
    first, last = visitor.pixel_of(10, 0), visitor.pixel_of(15, 0)
    visitor.do("pointer line", ["pointer", "press", *first, "plain"], "time next")
    visitor.do(["pointer", "at", *last], "pointer release")
    assert (visitor.pattern, visitor.pattern.generation) == (GLIDER[1], 1)


@pytest.mark.parametrize(("percent", "least", "most"), [(10, 800, 1200), (100, 10_000, 10_000)])
def test_a_random_fill_has_the_chosen_density(percent, least, most):
    visitor = Visitor("block")
    visitor.do("view locate 0,0,100,100", f"setting density {percent}", "cells fill")
    assert least <= visitor.pattern.population <= most
