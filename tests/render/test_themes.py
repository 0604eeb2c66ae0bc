"""Colours and lines: those of the themes, and those that a user chooses."""

import numpy as np
import pytest
from PIL import Image

import hashlife
from hashlife import ArgumentError, Pattern, Rule, render
from hashlife.render import Canvas, Theme
from helpers import command

BLACK_ON_WHITE = (
    "@RULE Ink\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n"
    "@COLORS\n0 255 255 255\n1 0 0 0\n2 0 0 90\n"
)


def rgb(image):
    return np.array(image.convert("RGB")).astype(int)


@pytest.mark.parametrize(("base", "background"), [("dark", (13, 17, 28)), ("light", (255,) * 3)])
@pytest.mark.parametrize(
    "rule", ["Life", "LifeHistory", "LifeSuper", "WireWorld", "Nobili32", "/2/9", BLACK_ON_WHITE]
)
def test_every_state_shows_and_so_do_the_lines_across_it(rule, base, background):
    states = Rule(rule).states
    pattern = Pattern.from_array([range(states)], rule)
    canvas = Canvas((10 * states, 10), zoom=10)
    pixels = rgb(render.paint(pattern, canvas, theme=Theme(base, icons=False)))
    cells = pixels[5, 5::10]
    lines = pixels[0, 5::10]
    assert list(map(tuple, cells)) == list(Theme(base).colours_of(rule))
    assert tuple(cells[0]) == background
    assert len(set(map(tuple, cells))) == states
    assert abs(cells[1:] - background).max(axis=1).min() >= 40
    assert abs(lines - cells).max(axis=1).min() >= 20


def test_history_is_fainter_than_life_on_white():
    _, alive, history, *_ = Theme("light").colours_of("LifeHistory")
    assert sum(history) > 600 > 300 > sum(alive)


def test_zoomed_out_many_states_have_the_themes_background():
    stripes = Pattern.from_array([[2] * 16] * 16, "WireWorld")
    pixels = rgb(render.picture(stripes, window=(0, 0, 32, 16), size=(4, 2), theme="light"))
    assert pixels[0, [0, 3]].tolist() == [[0, 0, 0], [255, 255, 255]]


@pytest.mark.parametrize("scale", [2, 4, 8])
@pytest.mark.parametrize("origin", [(0, 1), (-3, 2)], ids=["aligned with the tree", "not aligned"])
def test_zoomed_out_a_pixel_has_the_mean_colour_of_its_cells(scale, origin):
    states = np.random.default_rng(1).integers(1, 4, (70 * scale, 70 * scale))
    states[::2, ::2] = 0  # Every pixel is equally dense, and so has its colour at full strength.
    x, y = origin
    pattern = Pattern.from_array(states, "WireWorld", x=x, y=y)
    image = render.paint(pattern, Canvas((70, 70), origin=origin, scale=scale))
    colours = np.array(Theme().colours_of("WireWorld"))
    colours[0] = 0
    sums = colours[states].reshape(70, scale, 70, scale, 3).sum(axis=(1, 3))
    means = sums / (0.75 * scale**2)
    assert abs(np.array(image.convert("RGB")) - means).max() < 16  # The palette is coarse.


def test_zoomed_out_live_cells_show_among_their_history():
    states = np.full((4, 4), 2)
    states[0, :3] = 1
    pattern = Pattern.from_array(states, "LifeHistory")
    [[(_, green, blue)]] = rgb(render.picture(pattern, window=(0, 0, 4, 4), size=(1, 1)))
    assert green > 3 * blue


@pytest.mark.parametrize("distance", [10**4, 10**60])
def test_a_lone_cell_of_many_states_is_bold_and_has_its_colour(distance):
    pattern = Pattern.from_cells([(0, 0), (distance, distance)], rule="LifeHistory")
    pixels = rgb(render.picture(pattern, size=(99, 99)))
    assert (pixels == (0, 255, 0)).all(axis=2).sum() == 2 * 9


def test_a_full_palette_keeps_its_states_apart():
    pattern = Pattern.from_array(np.arange(256).reshape(16, 16), "/2/256").shift(-8, -8)
    pattern = pattern.replace(rule="/2/256:T16,16")
    for zoom in (1, 8):
        canvas = Canvas((17 * zoom, 16 * zoom), origin=(-8, -8), zoom=zoom)
        cells = rgb(render.paint(pattern, canvas, theme="rule"))[
            zoom // 2 :: zoom, zoom // 2 :: zoom
        ]
        assert abs(cells[:, :16].reshape(-1, 3) - pattern.rule.colours).max() <= 1
        assert (cells[:, 16] != cells[0, 0]).any(axis=1).all()


def test_bold_lines_are_at_multiples_of_their_spacing():
    canvas = Canvas((100, 100), corner=(-3, 0), origin=(-7, 10**20 - 1), zoom=10)
    plain, bold = (rgb(render.paint(Pattern(), canvas, theme=Theme(bold_lines=n))) for n in (0, 5))
    differs = (plain != bold).any(axis=2)
    assert np.flatnonzero(differs.all(axis=0)).tolist() == [17, 67]
    assert np.flatnonzero(differs.all(axis=1)).tolist() == [10, 60]


@pytest.mark.parametrize("zoom", [1, 9])
def test_highlights_go_under_and_over_the_pattern(zoom):
    image = render.paint(
        Pattern.from_array([[1, 1, 0, 0, 0]]),
        Canvas((5 * zoom, zoom), zoom=zoom),
        theme=Theme(colours={"dead": "black", "alive": "white"}),
        under=(Pattern.from_array([[1, 0, 1, 0, 0]]), "blue"),
        over=(Pattern.from_array([[0, 1, 1, 1, 0]]), (255, 0, 0)),
    )
    row = rgb(image)[zoom // 2, zoom // 2 :: zoom] // 255
    assert row.tolist() == [[1, 1, 1], [1, 0, 0], [0, 0, 1], [0, 0, 0], [0, 0, 0]]


def test_live_cells_suit_a_chosen_background():
    assert Theme(colours={0: "ivory"}).colours_of("Life")[1] == Theme("light").colours_of("Life")[1]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--colour ff0000 --background white --no-grid", ["ff0000", "ffffff"]),
        ("--color 1=red --colour 0=#fff --grid-colour blue", ["0000ff", "ff0000", "ffffff"]),
        ("--rule WireWorld --theme rule --colour Head=lime --no-grid", ["00ff00", "303030"]),
    ],
)
def test_show_takes_colours(tmp_path, options, expected):
    command("show", "glider", *options.split(), "-o", tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        colours = image.convert("RGB").getcolors()
    assert sorted(bytes(colour).hex() for _, colour in colours) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colours": {2: "red"}}, "no state 2"),
        ({"colours": {"wire": "red"}}, "no state called 'wire'.*'dead' or 'alive'"),
        ({"colours": {1: "blurple"}}, "not a colour"),
        ({"colours": {1: "#ff000080"}}, "only red, green and blue"),
        ({"colours": ["red"]}, "a dict"),
        ({"grid_colour": (0, 0, 256)}, "0 to 255"),
        ({"cells": "round"}, "'squares' or 'hexagons'"),
        ({"base": "sepia"}, "'dark', 'light' or 'rule'"),
    ],
)
def test_a_wrong_theme_is_refused(options, message):
    with pytest.raises(ArgumentError, match=message):
        render.picture(hashlife.load("glider"), theme=Theme(**options))
