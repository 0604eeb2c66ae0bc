"""Hexagonal rules are drawn on hexagons, and a canvas leads from pixels to cells and back."""

import io
import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from hashlife import ArgumentError, Box, Pattern, Rule, render
from hashlife.render import Canvas, Theme

SNOWFLAKE = Pattern.from_cells([(0, 0)], rule="B1/S0123456H")
NO_LINES = Theme(grid=False)


def table(states, neighbourhood, *lines):
    settings = f"n_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:permute\n"
    return f"@RULE Test\n@TABLE\n{settings}" + "\n".join(lines)


def tree_heeding(*depths):
    """A tree of three states, which gives 1 if the neighbours of these depths are in state 1."""
    nodes = ["1 0 0 0", "1 1 1 1"]
    for depth in range(2, 10):
        never, so_far = len(nodes) - 2, len(nodes) - 1
        otherwise = never if depth in depths else so_far
        nodes += [f"{depth} {never} {never} {never}", f"{depth} {otherwise} {so_far} {otherwise}"]
    settings = f"num_states=3\nnum_neighbors=8\nnum_nodes={len(nodes)}\n"
    return f"@RULE Test\n@TREE\n{settings}" + "\n".join(nodes)


@pytest.mark.parametrize(
    ("rule", "is_hexagonal"),
    [
        *[(rule, True) for rule in ("B2/S34H", "B2o/S2mH:T9,9", "345/2/4H", "B2/S34HHistory")],
        *[(rule, False) for rule in ("Life", "B1/S1V", "W60", "B/S", "WireWorld", "JvN29")],
        (table(2, "hexagonal", "0,1,1,0,0,0,0,1"), True),
        (table(3, "hexagonal", "0,1,1,0,0,0,0,2"), True),
        (table(3, "Moore", "0,1,1,0,0,0,0,0,0,2"), False),
        (tree_heeding(9, 6, 5), True),
        (tree_heeding(9, 8, 6), False),
        (tree_heeding(5, 4), False),
    ],
)
def test_a_rule_knows_whether_it_is_hexagonal(rule, is_hexagonal):
    assert Rule(rule).is_hexagonal == is_hexagonal


def is_in_hexagon(x, y, across, down):
    """Whether a point, in cells' widths, is in or on the hexagon of a cell."""
    right = abs(across - (x - y / 2 + 1 / 2))
    below = abs(down - (7 / 8 * y + 7 / 12))
    return right <= 1 / 2 + 1e-9 and below <= 7 / 12 * (1 - right) + 1e-9


offsets = st.tuples(st.integers(-40, 40), st.integers(-40, 40))
sizes = st.tuples(st.integers(1, 30), st.integers(1, 90))


@given(sizes, offsets, st.integers(2, 19), st.sampled_from([0, 10**30 + 1]), st.booleans())
def test_each_pixel_has_the_colour_of_the_cell_that_it_is_in(size, corner, zoom, far, hexagonal):
    canvas = Canvas(size, corner, (far, -far), zoom, hexagonal=hexagonal)
    box = canvas.visible_cells
    states = np.random.default_rng(0).integers(0, 9, (box.height, box.width))
    pattern = Pattern.from_array(states, "/2/9", x=box.x, y=box.y)
    pixels = np.array(render.paint(pattern, canvas, theme=NO_LINES).convert("RGB"))
    colours = NO_LINES.colours_of("/2/9")
    for column, row in zip(itertools.cycle(range(size[0])), range(size[1] - 1, -1, -3)):
        x, y = canvas.cell_at(column, row)
        assert tuple(pixels[row, column]) == colours[states[y - box.y, x - box.x]]
        left, top, width, height = canvas.pixels_over((x, y, 1, 1))
        assert left <= column < left + width
        assert top <= row < top + height
        across = (column + 0.5 - corner[0]) / zoom
        down = (row + 0.5 - corner[1]) / zoom
        if hexagonal:
            assert is_in_hexagon(x - far, y + far, across, down)
        else:
            assert (x - far, y + far) == (math.floor(across), math.floor(down))


@given(offsets, offsets, st.sampled_from([1, 2, 3, 2**70]))
def test_zoomed_out_a_cell_lights_the_pixel_where_it_truly_is(place, corner, scale):
    canvas = Canvas((220, 200), (110 + corner[0], 100 + corner[1]), scale=scale, hexagonal=True)
    x, y = place
    image = render.paint(Pattern.from_cells([(x * scale, y * scale)]), canvas)
    row, column = np.argwhere(np.array(image)).mean(axis=0)
    assert column == pytest.approx(canvas.corner[0] + x - y / 2, abs=1)
    assert row == pytest.approx(canvas.corner[1] + 7 / 8 * y, abs=1)


@pytest.mark.parametrize("generation", [15, 1023])
def test_a_snowflake_is_regular_and_fills_its_picture(generation):
    image = render.picture(SNOWFLAKE[generation], size=(300, 300), theme=NO_LINES)
    rows, columns = np.nonzero(np.array(image))
    assert np.ptp(rows) / np.ptp(columns) == pytest.approx(math.sqrt(3) / 2, abs=0.03)
    assert 230 < np.ptp(columns) < 299
    assert (columns.mean(), rows.mean()) == pytest.approx((149.5, 149.5), abs=2)


def test_animations_and_notebooks_have_hexagons_unless_squares_are_asked_for():
    gif = Image.open(io.BytesIO(render.animate(SNOWFLAKE, start=7, to=7).gif))
    assert gif.width > 1.05 * gif.height
    assert Image.open(io.BytesIO(SNOWFLAKE[7]._repr_png_())).width == gif.width
    width, height = render.picture(SNOWFLAKE[7], theme=Theme(cells="squares")).size
    assert width == height


def test_a_terminal_sets_each_row_half_a_cell_back():
    assert render.draw(SNOWFLAKE[1], size=(80, 9), plain=True).splitlines() == [
        " O O .",
        "O O O",
        " O O",
        "generation 1, population 7",
        "3 x 3 at (-1, -1), on hexagons, 2 characters = 1 cell",
    ]


@given(st.sets(offsets, min_size=1, max_size=4), st.integers(4, 40), st.integers(1, 12))
def test_no_hexagon_is_lost_off_the_edge_of_a_tight_picture(cells, columns, rows):
    pattern = Pattern.from_cells(cells, rule="B2/S34H")
    box = pattern.bounding_box
    for cell in cells:
        alone = Pattern.from_cells([cell], rule="B2/S34H")
        assert np.array(render.picture(alone, window=box, size=(columns, 3 + rows))).any()


def test_an_outline_is_a_parallelogram_through_the_cells_corners():
    assert Canvas((9, 9), zoom=8).outline((1, 0, 2, 2)) == [(8, 0), (24, 0), (24, 16), (8, 16)]
    canvas = Canvas((9, 9), zoom=48, hexagonal=True)
    assert canvas.outline((0, 0, 2, 2)) == [(12, 6), (108, 6), (60, 90), (-36, 90)]
    assert canvas.cells_under((24, 28, 1, 1)) == Box(0, 0, 1, 1)


@pytest.mark.parametrize(
    "wrong", [{"zoom": 2, "scale": 2}, {"scale": 1001}, {"zoom": 0}, {"corner": (0.5, 0)}]
)
def test_an_impossible_canvas_is_refused(wrong):
    with pytest.raises(ArgumentError):
        Canvas((9, 9), **wrong)
