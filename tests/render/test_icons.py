"""A rule file's icons, and those of von Neumann's rules."""

import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest

import hashlife
from hashlife import HashlifeWarning, Pattern, Rule, render
from hashlife.render import Theme
from helpers import ROOT

ANT = Path(__file__).with_name("Ant.rule")

CODE = """@RULE Test
@TABLE
n_states:4
neighborhood:vonNeumann
symmetries:none
1,0,0,0,0,2
@COLORS
0 0 0 0
1 200 0 0
2 0 200 0
3 0 0 200
"""


def xpm(side=7, colour="#FFFFFF"):
    """A set of two icons. The first fills its top row, and the second its left column."""
    rows = ["A" * side] + ["." * side] * (side - 1) + ["A".ljust(side, ".")] * side
    strings = [f"{side} {2 * side} 2 1", ". c #000000", f"A c {colour}", *rows]
    return "XPM\n" + "".join(f'"{string}"\n' for string in strings)


def cell(rule, state, zoom=8, **options):
    """The pixels of one cell, without the lines at its top and left."""
    pattern = Pattern.from_array([[state]], rule)
    theme = Theme("rule", **options)
    image = render.picture(pattern, window=(0, 0, 1, 1), size=(zoom, zoom), theme=theme)
    return np.array(image.convert("RGB"))[1:, 1:]


def with_icons(icons):
    return f"{CODE}@ICONS\n{icons}"


def test_grey_icons_take_the_colour_of_their_state_and_the_last_is_repeated():
    rule = with_icons(xpm(colour="#808080"))
    expected = np.zeros((3, 7, 7, 3))
    expected[0, 0, :] = (100, 0, 0)
    expected[1, :, 0] = (0, 100, 0)
    expected[2, :, 0] = (0, 0, 100)
    assert (np.array([cell(rule, state) for state in (1, 2, 3)]) == expected).all()


def test_each_size_has_its_own_set_and_coloured_icons_keep_their_colours():
    rule = with_icons(xpm(31, "#030000") + xpm(7, "#010000") + xpm(15, "#020000") + xpm(9))
    assert [cell(rule, 2, zoom)[0, 0].tolist() for zoom in (8, 16, 32, 63)] == [
        [1, 0, 0],
        [2, 0, 0],
        [3, 0, 0],
        [3, 0, 0],
    ]


def test_small_cells_are_plain_and_so_are_any_if_icons_are_turned_off():
    assert (cell(with_icons(xpm()), 1, zoom=7) == (200, 0, 0)).all()
    assert (cell(with_icons(xpm()), 1, icons=False) == (200, 0, 0)).all()


@pytest.mark.parametrize(
    "typed",
    [
        xpm().replace("\n", "\r\n"),
        xpm().replace('"\n', '",  /* "A" */\n\n# A remark\n'),
        xpm().replace("XPM", "/* XPM */\nstatic char *icons[] = {"),
        xpm().replace(".", " ").replace("#000000", "None"),
        xpm().replace("A", "AB").replace(".", "..").replace('2 1"', '2 2"'),
        xpm(colour="white"),
        xpm(colour="#FFFFFFFFFFFF"),
        "circles\n" + xpm() + '"A......"\n',
    ],
)
def test_icons_read_alike_however_they_were_saved(typed):
    assert (cell(with_icons(typed), 2) == cell(with_icons(xpm()), 2)).all()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("7 14 2 1", "7 14 2", "four numbers"),
        ("7 14 2 1", "7 13 2 1", "multiple"),
        ("7 14 2 1", "7 999999 2 1", "too few lines"),
        ("#FFFFFF", "<b>\x1b[0m", "should give a colour"),
        ("AAAAAAA", "AAAAAA", "7 pixels"),
        ("AAAAAAA", "AAAAAAZ", "no colour"),
    ],
)
def test_damaged_icons_are_only_a_warning_when_they_are_drawn(old, new, cause):
    rule = with_icons(xpm().replace(old, new))
    with warnings.catch_warnings(action="error"):
        assert Pattern.from_array([[1]], rule)[1].to_array().tolist() == [[2]]
    with pytest.warns(HashlifeWarning, match=cause) as caught:
        assert (cell(rule, 1) == (200, 0, 0)).all()
    assert str(caught[0].message).isprintable()


@pytest.mark.parametrize(
    ("name", "shares"),
    [
        ("circles", [0.7] * 3),
        ("diamonds", [0.5] * 3),
        ("hexagons", [0.56] * 3),
        ("triangles", [0.45, 0.45, 0.9]),
    ],
)
def test_the_named_sets_fill_their_share_of_a_cell(name, shares):
    filled = [cell(with_icons(name), state, 32).sum(axis=2).mean() / 200 for state in (1, 2, 3)]
    assert filled == pytest.approx(shares, abs=0.03)


def test_von_neumanns_states_differ_in_shape_and_wires_point_their_way():
    white = dict.fromkeys(range(1, 32), "white")
    icons = [cell("Hutton32", state, 16, colours=white)[..., 0] > 150 for state in range(32)]
    assert len({icon.tobytes() for icon in icons}) == 32
    east, north, west, south = icons[9:13]
    assert east[:, 8:].sum() > east[:, :7].sum()  # The head is heavier than the shaft.
    for turns, other in enumerate([north, west, south], start=1):
        assert (np.rot90(east, turns) != other).sum() <= 4


def test_icons_come_from_a_shared_file_or_from_a_file_of_looks_alone(tmp_path):
    (tmp_path / "Test-one.rule").write_text(CODE)
    (tmp_path / "Test-shared.rule").write_text("@RULE Test-shared\n@ICONS\n" + xpm())
    assert (cell(tmp_path / "Test-one.rule", 2) == cell(with_icons(xpm()), 2)).all()
    (tmp_path / "WireWorld.rule").write_text("@RULE WireWorld\n@ICONS\ncircles\n")
    assert Rule(tmp_path / "WireWorld.rule").has_icons
    assert not Rule("WireWorld").has_icons


def test_icons_are_no_part_of_a_rules_identity():
    plain = Pattern.from_array([[1, 3]], CODE)
    with_circles = Pattern.from_array([[1, 3]], with_icons("circles"))
    assert (plain, plain.rule, plain.digest) == (
        with_circles,
        with_circles.rule,
        with_circles.digest,
    )


def test_icons_are_saved_with_a_pattern():
    ant = Pattern.from_array([[2]], ANT)[100]
    copies = [
        pickle.loads(pickle.dumps(ant)),
        *(hashlife.loads(ant.dumps(format)) for format in ("rle", "mc")),
        *(hashlife.load(ROOT / "tests/saved/icons" / name) for name in ("ant.rle", "ant.mc")),
    ]
    for copy in copies:
        assert render.picture(copy) == render.picture(ant)
    assert render.picture(ant) != render.picture(ant, theme=Theme(icons=False))
