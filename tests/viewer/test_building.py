"""Floating pieces, the selection's tools, trails, states and rules in the viewer."""

import pytest

import hashlife
from hashlife import Box, Pattern
from helpers import CHAOS, states_of
from visitor import HEIGHT, WIDTH, Visitor

GLIDER = b"bo$2bo$3o!"
MARKED = b"x = 5, y = 3, rule = LifeHistory\nBA2.D$2BC$AEA!"
MIDDLE = WIDTH // 2, HEIGHT // 2

# A small pattern is shown with cells of this many pixels.
CELL_PIXELS = 16

PIECE_COLOUR = (255, 110, 190)


def right_of_middle(cells):
    return WIDTH // 2 + cells * CELL_PIXELS, HEIGHT // 2


@pytest.mark.parametrize("far", [0, 10**30])
def test_a_pasted_piece_follows_the_pointer_until_it_is_dropped(far):
    visitor = Visitor("block")
    block = hashlife.load("block")
    visitor.do(f"view locate {far + 100},0", "cells paste", content=GLIDER)
    visitor.do(["pointer", "at", *right_of_middle(2)], "piece down", "piece flip_x")
    placed = hashlife.loads("bo$o$3o!").shift(far + 101, 0)
    visitor.do("piece advance", "piece advance", "piece advance", "piece advance")
    assert visitor.pattern == block
    visitor.do("pointer release", ["pointer", "press", *right_of_middle(2), "plain"])
    assert visitor.pattern == block | placed[4]
    assert visitor.session.selection == placed[4].bounding_box
    visitor.do("time undo")
    assert visitor.pattern == block


def test_pasting_replaces_only_an_empty_pattern():
    visitor = Visitor("block")
    visitor.do("cells paste", "escape", content=MARKED)
    assert visitor.pattern == hashlife.load("block")
    visitor.do("tabs new", "cells paste", content=MARKED)
    assert visitor.edits == [visitor.pattern] == [hashlife.loads(MARKED)]


def test_a_selection_is_dragged_nudged_and_put_back():
    visitor = Visitor("eater")
    eater = hashlife.load("eater")
    visitor.do("pointer all")
    visitor.drag(MIDDLE, right_of_middle(1))
    assert (visitor.colours == PIECE_COLOUR).all(axis=2).sum() == 7 * (CELL_PIXELS - 1) ** 2
    visitor.do("escape")
    assert (visitor.pattern, visitor.session.selection) == (eater, eater.bounding_box)
    visitor.drag(MIDDLE, right_of_middle(1))
    visitor.do("piece up", "piece drop")
    assert visitor.pattern == eater.shift(1, -1)


def test_a_selection_is_turned_and_advanced_where_it_is():
    start = hashlife.load("lwss") | hashlife.load("blinker").shift(20, 0)
    visitor = Visitor(start)
    visitor.do("view locate 0,0,5,4", *["piece rot90"] * 4, "piece flip_y", "piece flip_y")
    assert visitor.pattern == start
    visitor.do(*["piece advance"] * 3)
    assert visitor.pattern == start[:9, :][3] | start[9:, :]
    assert visitor.pattern.generation == 0


def test_cutting_filling_and_clearing_outside():
    visitor = Visitor("gosper-gun")
    gun = hashlife.load("gosper-gun")
    visitor.do("view locate 0,0,4,9", "cells cut")
    cut = visitor.last_export()
    assert (cut, visitor.pattern) == (gun[:4, :], gun[4:, :])
    assert (cut.name, cut.comments) == (None, ())
    visitor.do(["view", "locate", "1,000, 0, 30, 30"], "cells fill")
    assert 300 < (visitor.pattern - gun).population < 600
    visitor.do("cells crop")
    assert visitor.pattern.bounding_box == Box(1000, 0, 30, 30)
    visitor.do("view locate 0,0,1e9,1e9", "cells fill", "view locate 1,000")
    too_many_cells, split_number = visitor.errors
    assert "select fewer" in too_many_cells
    assert "X,Y" in split_number


def test_identify_takes_a_selection_and_can_be_cancelled():
    visitor = Visitor("gosper-gun")
    visitor.do("view locate 0,0,4,9", "panel identify")
    assert visitor.status["tables"]["identity"]["name"] == "block"
    visitor = Visitor(CHAOS)
    visitor.send("panel identify")
    assert "identifying" in visitor.status["shown"]
    visitor.do("panel cancel")
    assert visitor.status["tables"]["identity"] == {}


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34V", "W30", "B36/S23:T12,12", "AntiLife"])
def test_trails_show_the_envelope_and_leave_the_pattern_unmarked(rule):
    start = hashlife.load("r-pentomino", rule=rule)
    visitor = Visitor(start)
    visitor.do("time trails", "view locate 0,0", "time by 3", "time step", "time step")
    assert (visitor.pattern, visitor.pattern.name) == (start[6], start.name)
    # What is outside a grid is lit too, so only the middle is compared.
    seen = {(x, y) for x, y in visitor.cells_seen() if abs(x) <= 5 and abs(y) <= 5}
    assert seen == set(start.envelope(6)[-5:6, -5:6])


def test_trails_in_a_rule_that_strobes():
    start = hashlife.load("r-pentomino", rule="B017/S1")
    visitor = Visitor(start)
    visitor.do("time trails", "view locate 0,0", "time by 3", "time step")
    assert visitor.pattern == start[3]
    assert set(visitor.cells_seen()) == {cell for age in range(4) for cell in start[age]}


def test_trails_do_not_hold_up_a_far_jump_in_a_rule_that_strobes():
    start = hashlife.load("block", rule="B026/S1:T20,20")
    visitor = Visitor(start)
    visitor.do("time trails", "time go 1e9")
    assert (visitor.pattern, visitor.pattern.generation) == (start[10**9], 10**9)


def test_a_lifehistory_piece_keeps_its_marks_in_a_life_pattern():
    visitor = Visitor("block")
    visitor.do("view locate 50,0", "cells paste", "piece drop", "pointer draw", content=MARKED)
    assert visitor.labels("palette")[:2] == ["alive", "history"]
    visitor.do("pointer state 4")
    visitor.click(right_of_middle(2))
    visitor.do("pointer all", "cells copy")
    copied = visitor.last_export()[40:, :].shift(-48, 1)
    assert states_of(copied) == states_of(hashlife.loads(MARKED)) | {(4, 1): 4}


def test_the_rule_and_step_can_be_changed():
    visitor = Visitor(Pattern.from_cells([(99, 0), (100, 0), (101, 0)]))
    visitor.do("cells rule Life:T8", "time by 35,329", "time step")
    assert (visitor.texts["rule"], visitor.texts["step"]) == ("B3/S23:T8,8", "35,329")
    box = visitor.pattern.bounding_box
    assert (box.width, box.height) == (1, 3)
    visitor.do("pointer all")
    assert visitor.session.selection == Box(-4, -4, 8, 8)
    visitor.do("cells rule B9", "time by 0")
    assert len(visitor.errors) == 2


def test_marks_do_not_put_out_live_cells():
    visitor = Visitor("block")
    visitor.do("cells paste", "piece drop", content=b"x=4,y=4,rule=LifeHistory\n4B$4B$4B$4B!")
    assert visitor.pattern.state_counts == {1: 4, 2: 12}


def test_a_grid_is_kept_by_a_paste_and_felt_by_a_selection():
    glider = hashlife.load("glider", rule="Life:T8")
    visitor = Visitor(glider[13])
    visitor.do("pointer all", "piece advance")
    assert visitor.pattern == glider[14]
    visitor.do("tabs new", "cells paste", "piece drop", content=MARKED)
    assert (visitor.pattern.rule, visitor.pattern.population) == ("LifeHistory:T8,8", 5)


def test_a_lifted_piece_is_put_back_before_anything_else_is_done_to_its_cells():
    visitor = Visitor("gosper-gun")
    gun = hashlife.load("gosper-gun")
    for event in ("time undo", "view locate 0,4,2,2", "cells copy"):
        visitor.do("view locate 0,4,2,2")
        visitor.drag(MIDDLE, right_of_middle(4))
        assert "piece" in visitor.status["shown"]
        visitor.do(event)
        assert "piece" not in visitor.status["shown"]
        assert visitor.pattern == gun
    assert visitor.last_export() == gun[:2, :]


@pytest.mark.parametrize(("shown_age", "pasted_age"), [(0, 0), (0, 1), (1, 0), (1, 1)])
@pytest.mark.parametrize("steps_while_floating", [0, 1])
def test_a_piece_is_dropped_in_the_phase_of_b0(shown_age, pasted_age, steps_while_floating):
    start = hashlife.loads("3o!", rule="B03/S23")
    visitor = Visitor(start[shown_age])
    visitor.do("view locate 100,0", "cells paste", content=start[pasted_age].dumps().encode())
    visitor.do(*["time next"] * steps_while_floating)
    visitor.do("piece drop")
    dropped = visitor.pattern[50:, :]
    if (shown_age + steps_while_floating) % 2 == pasted_age:
        assert dropped.digest == start[pasted_age].digest
        assert not visitor.notices
    else:
        assert dropped.digest == start[pasted_age + 1].digest
        assert len(visitor.notices) == 1
