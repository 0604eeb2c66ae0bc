"""How the viewer shows a pattern: hexagons, icons, themes, the screen's size, and pictures."""

import io
import itertools
import math
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import hashlife
from hashlife import Pattern
from helpers import from_states, states_of
from oracles import naive, soup
from visitor import HEIGHT, WIDTH, Visitor

HEXAGONAL = "B2/S34H"
HEXAGON_NEIGHBOURS = {(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)}
MIDDLE = WIDTH // 2, HEIGHT // 2
LIVE_COLOUR = (255, 236, 150)


def on_hexagons(pattern):
    """A visitor that has the hexagon (0, 0) in the middle of its screen, 16 pixels wide."""
    visitor = Visitor(pattern)
    visitor.do("view locate 0,0,1,1", "pointer none")
    return visitor


def hexagon(x, y):
    """The pixel at the middle of a hexagon."""
    return MIDDLE[0] + 16 * x - 8 * y, MIDDLE[1] + 14 * y


def is_lit(visitor, x, y):
    column, row = hexagon(x, y)
    return tuple(visitor.colours[row, column]) == LIVE_COLOUR


def test_hexagons_are_drawn_and_pointed_at_where_they_lie():
    cells = soup(3, 7, x=-3, y=-3)
    visitor = on_hexagons(Pattern.from_cells(cells, HEXAGONAL))
    for cell in itertools.product(range(-4, 5), repeat=2):
        assert visitor.cell_at(*hexagon(*cell)) == cell
        assert is_lit(visitor, *cell) == (cell in cells)
    # A hexagon has a point at its top, which reaches between the two above it.
    column, row = hexagon(0, 0)
    assert visitor.cell_at(column, row - 8) == (0, 0)
    assert visitor.cell_at(column + 7, row - 7) == (0, -1)


@pytest.mark.parametrize("end", [(7, -3), (-2, 9), (5, 5), (-8, -3), (4, -4)])
def test_a_line_of_hexagons_is_unbroken_and_thin(end):
    visitor = on_hexagons(Pattern().replace(rule=HEXAGONAL))
    visitor.do("pointer line")
    visitor.drag(hexagon(0, 0), hexagon(*end))
    cells = set(visitor.pattern)
    for x, y in cells:
        neighbours = sum((x + dx, y + dy) in cells for dx, dy in HEXAGON_NEIGHBOURS)
        assert neighbours == (1 if (x, y) in [(0, 0), end] else 2)
    assert {(0, 0), end} <= cells


def test_a_selection_of_hexagons_leans_with_them():
    visitor = on_hexagons(Pattern.rectangle(-5, -5, 11, 11, HEXAGONAL))
    visitor.do("pointer select")
    visitor.drag(hexagon(-2, -1), hexagon(1, 3))
    assert visitor.session.selection == (-2, -1, 4, 5)
    top_left, _, _, bottom_left = visitor.status["outline"]
    assert (bottom_left[0] - top_left[0], bottom_left[1] - top_left[1]) == (-5 * 8, 5 * 14)
    visitor.do("cells cut", "cells paste-copied", ["pointer", "at", *hexagon(12, 0)], "piece drop")
    assert visitor.session.selection == (10, -2, 4, 5)
    assert visitor.pattern.population == 121


def shape_on_screen(cells):
    """The places of some hexagons as complex numbers, measured from their centre of mass."""
    places = [complex(x - y / 2, y * math.sqrt(3) / 2) for x, y in cells]
    centre = sum(places) / len(places)
    return [place - centre for place in places]


@pytest.mark.parametrize(
    ("name", "times", "image"),
    [
        ("rot270", 6, lambda place: place * complex(0.5, math.sqrt(3) / 2)),
        ("rot90", 6, lambda place: place * complex(0.5, -math.sqrt(3) / 2)),
        ("flip_x", 2, lambda place: -place.conjugate()),
        ("flip_y", 2, lambda place: place.conjugate()),
    ],
)
def test_hexagons_are_turned_and_flipped_as_they_look(name, times, image):
    cells = soup(5, 5)
    start = Pattern.from_cells(cells, HEXAGONAL)
    visitor = Visitor(start)
    visitor.do("pointer all", f"piece {name}")
    seen = shape_on_screen(visitor.pattern)
    for place in shape_on_screen(cells):
        assert min(abs(image(place) - other) for other in seen) < 1e-9
    assert visitor.pattern[4].population == len(naive(cells, 4, HEXAGONAL))
    visitor.do(*[f"piece {name}"] * (times - 1))
    assert visitor.pattern == start


def test_hexagons_keep_their_states_when_they_are_turned():
    visitor = Visitor(from_states({(-1, 0): 1, (0, 0): 2, (1, 0): 3}, "/2/4H"))
    visitor.do("pointer all", "piece rot270")
    assert states_of(visitor.pattern) == {(-1, -1): 1, (0, 0): 2, (1, 1): 3}


def test_a_change_to_hexagons_keeps_the_same_cells_in_view():
    visitor = Visitor(hashlife.load("block").shift(10**20, -(10**20)))
    visitor.do(f"cells rule {HEXAGONAL}")
    x, y = visitor.cell_at(*MIDDLE)
    assert (x, y) in visitor.pattern


def test_a_fine_screen_gets_more_pixels_only_where_they_show():
    for rule, width in (("B3/S23", WIDTH), (HEXAGONAL, 2 * WIDTH)):
        visitor = Visitor(hashlife.load("block", rule=rule))
        visitor.is_screen_fine = True
        visitor.do()
        assert visitor.colours.shape[1] == width


def test_icons_are_drawn_in_the_picture_and_the_palette_until_they_are_turned_off():
    def colours_in_cell():
        column, row = visitor.pixel_of(0, 0)
        inside = visitor.colours[row - 6 : row + 6, column - 6 : column + 6]
        return len(np.unique(inside.reshape(-1, 3), axis=0))

    visitor = Visitor(from_states({(0, 0): 9}, "JvN29"))
    visitor.do("pointer draw")
    swatches = {button["swatch"] for button in visitor.status["lists"]["palette"]}
    assert colours_in_cell() > 1
    assert len(swatches) == 28
    assert all(swatch.startswith("url(data:image/png;") for swatch in swatches)
    visitor.do("setting icons")
    assert colours_in_cell() == 1


@pytest.mark.parametrize("rule", ["B3/S23", "WireWorld", "LifeHistory"])
def test_the_light_theme_is_light_and_a_wire_can_be_counted(rule):
    visitor = Visitor(Pattern.rectangle(0, 0, 9, 1, rule))
    visitor.do("setting light", "setting icons")
    column, row = visitor.pixel_of(0, 0)
    wire = visitor.colours[row, column : column + 8 * 16]
    assert tuple(visitor.colours[row + 32, column]) == (255, 255, 255)
    assert (wire != wire[0]).any(axis=1).sum() == 8
    visitor.do("setting lines")
    assert (visitor.colours[row, column : column + 8 * 16] == wire[0]).all()


def test_a_panel_never_hides_what_was_in_full_view():
    visitor = Visitor("gosper-gun")
    visitor.click((5, 5))  # The user is now at work, and the view is theirs.
    corner = visitor.pixel_of(0, 0)
    visitor.size = [WIDTH, HEIGHT - 50]
    visitor.do()
    assert visitor.pixel_of(0, 0) == corner
    visitor.size = [WIDTH - 300, HEIGHT - 50]
    visitor.do()
    assert visitor.cells_seen() == set(visitor.pattern)


def test_a_fitted_view_is_fitted_again_when_its_room_comes_back():
    visitor = Visitor("gosper-gun")
    before = visitor.colours
    for size, zoom in (([300, 100], 4), ([WIDTH, HEIGHT], 16)):
        visitor.size = size
        visitor.do()
        assert visitor.zoom == zoom
    assert (visitor.colours == before).all()


def test_what_is_shown_is_downloaded_as_a_picture():
    visitor = Visitor("glider")
    visitor.do("time trails", "setting light", "time go 8")
    visitor.do("file download png", "file download svg")
    png, svg = visitor.exports
    assert (png["name"], svg["name"]) == ("glider-8.png", "glider-8.svg")
    with Image.open(io.BytesIO(png["bytes"])) as image:
        assert (np.array(image.convert("RGB")) == visitor.colours).all()
    drawing = ElementTree.fromstring(svg["bytes"])
    assert (drawing.get("width"), drawing.get("height")) == (str(WIDTH), str(HEIGHT))
