"""Pictures of patterns: in the terminal, as PNG and GIF, and in a notebook."""

import base64
import io
import os
import re
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import hashlife
import shapes
from hashlife import Box, Pattern, render
from hashlife.render.density import View
from helpers import CHAOS, COMMAND, command, on_terminal
from systems import needs_windows, started

BACKGROUND = (13, 17, 28)
LINES = (27, 34, 51)
BRIGHTEST = (255, 236, 150)

GLIDER = Pattern.from_cells(shapes.GLIDER)


def frames(file):
    """The red, green and blue of each frame in an image file, by [row, column]."""
    with Image.open(file) as image:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


def lit(pixels):
    """Whether each pixel shows a live cell."""
    return (pixels != BACKGROUND).any(axis=2) & (pixels != LINES).any(axis=2)


def without_colour(text):
    return re.sub("\x1b\\[[0-9;]*m", "", text)


@pytest.fixture
def picture(tmp_path):
    """A function that saves a pattern as a PNG, and reads its pixels back."""

    def pixels(pattern, **options):
        render.save_image(pattern, tmp_path / "picture.png", **options)
        return frames(tmp_path / "picture.png")[0]

    return pixels


coordinates = st.integers(-60, 60)
lengths = st.integers(1, 120)


@given(
    st.sets(st.tuples(coordinates, coordinates), max_size=200),
    st.builds(Box, coordinates, coordinates, lengths, lengths),
    st.integers(1, 40),
    st.integers(1, 40),
)
def test_densities_follow_the_cells_in_each_pixel(cells, box, columns, rows):
    view = View.fitting(box, columns, rows)
    assert view.columns <= columns
    assert view.rows <= rows
    counts = np.zeros((view.rows, view.columns))
    for x, y in cells:
        if 0 <= x - box.x < box.width and 0 <= y - box.y < box.height:
            counts[(y - box.y) // view.scale, (x - box.x) // view.scale] += 1
    densities = view.densities(Pattern.from_cells(cells))
    assert densities / (densities.max() or 1) == pytest.approx(counts / (counts.max() or 1))


def test_cells_are_crisp_squares(picture):
    pixels = picture(GLIDER, window=(0, 0, 3, 3), size=(30, 30))
    within_lines = np.pad(np.ones((9, 9)), ((1, 0), (1, 0)))
    assert (lit(pixels) == np.kron(GLIDER.to_array(), np.ones((10, 10)))).all()
    assert ((pixels == BRIGHTEST).all(axis=2) == np.kron(GLIDER.to_array(), within_lines)).all()


def test_a_window_shows_nothing_beyond_itself(picture):
    pixels = picture(GLIDER, window=(1, 0, 1, 3), size=(5, 3))
    assert np.argwhere(lit(pixels)).tolist() == [[0, 2], [2, 2]]
    assert lit(picture(GLIDER, window=(1, 0, 1, 10**30))).shape[1] == 1


@pytest.mark.parametrize("size", [None, (100, 70), (333, 257), (8, 8)])
@pytest.mark.parametrize("window", [None, (10**20 - 3, -9, 11, 7)])
def test_a_caption_leads_from_a_pixel_to_its_cell(tmp_path, window, size):
    x, y = 10**20 + 1, -5
    caption = render.save_image(
        Pattern.from_cells([(x, y)]), tmp_path / "a.png", window=window, size=size
    ).replace(",", "")
    _, scale, corner = caption.replace("1e20", str(10**20)).split("\n")
    left, top, *first_pixel = map(int, re.findall(r"-?\d+", corner))
    side = int(re.search(r"= (\d+)", scale)[1])
    [pixels] = frames(tmp_path / "a.png")
    row, column = np.argwhere(lit(pixels))[-1].tolist()
    if first_pixel:
        column -= first_pixel[0]
        row -= first_pixel[1]
    if "1 cell =" in scale:
        assert (column // side, row // side) == (x - left, y - top)
    else:
        assert (column, row) == ((x - left) // side, (y - top) // side)


def test_a_picture_in_memory_is_the_one_that_is_saved(picture):
    assert (np.array(render.picture(GLIDER).convert("RGB")) == picture(GLIDER)).all()


def test_an_animation_plays_in_a_notebook():
    animation = render.animate(GLIDER, to=3)
    encoded = re.search('data:image/gif;base64,([^"]*)', animation._repr_html_())[1]
    shown = base64.b64decode(encoded)
    assert len(frames(io.BytesIO(shown))) == 4
    assert "generations 0 to 3" in animation._repr_html_()


def test_results_are_tables_in_a_notebook():
    identity = hashlife.analysis.Identity("unknown", None, 5, name="<b>$x$")
    assert re.findall(">([^<]+)<", identity._repr_html_())[2:4] == ["name", "&lt;b&gt;$x$"]
    assert ">bounded<" in GLIDER.growth()._repr_html_()


def test_denser_is_brighter(picture):
    cells = np.zeros((4, 16))
    # The four pixels of a row will hold 0, 1, 8 and 16 cells.
    cells[0, 4] = 1
    cells[:2, 8:12] = 1
    cells[:, 12:] = 1
    grid = Pattern.from_array(np.tile(cells, (3, 1)))
    row = picture(grid, window=(0, 0, 16, 12), size=(4, 3))[0].astype(int)
    assert (tuple(row[0]), tuple(row[3])) == (BACKGROUND, BRIGHTEST)
    assert (np.diff(row.sum(axis=1)) > 0).all()


def test_spacefiller_is_a_solid_diamond(picture):
    filled = lit(picture(hashlife.load("spacefiller")[10**18], size=(200, 200)))
    rows, columns = np.nonzero(filled)
    radius = np.ptp(rows) / 2
    assert radius > 75
    y, x = np.indices(filled.shape)
    distances = abs(y - rows.mean()) + abs(x - columns.mean())
    assert filled[distances < radius - 3].all()
    assert not filled[distances > radius + 3].any()


def test_a_stream_too_thin_for_a_float_is_unbroken(picture):
    rows, columns = np.nonzero(lit(picture(hashlife.load("gosper-gun")[10**1000], size=(99, 99))))
    assert abs(rows - columns).max() <= 3
    assert len(set(rows)) == np.ptp(rows) + 1 > 75


def test_lone_gliders_are_bold(picture):
    is_lit = lit(picture(hashlife.load("r-pentomino")[10**18], size=(200, 200)))
    is_region_lit = is_lit.reshape(5, 40, 5, 40).any(axis=(1, 3))
    assert is_region_lit.astype(int).tolist() == [
        [1, 0, 0, 0, 1],
        [0, 0, 0, 0, 0],
        [0, 0, 1, 0, 0],
        [0, 0, 0, 0, 0],
        [0, 0, 0, 0, 1],
    ]
    assert is_lit.sum() >= 4 * 9


def test_an_empty_pattern_is_blank(picture, tmp_path):
    assert not lit(picture(Pattern())).any()
    assert not lit(picture(Pattern(), window=(0, 0, 10**20, 10**20))).any()
    render.save_animation(Pattern(), tmp_path / "a.gif", to=2)
    assert not lit(frames(tmp_path / "a.gif")[0]).any()
    assert render.draw(Pattern()) == "generation 0, population 0"


def test_a_notebook_shows_the_cells():
    pixels = frames(io.BytesIO(GLIDER._repr_png_()))[0]
    assert (pixels == BRIGHTEST).all(axis=2).sum() == 5 * 15 * 15


def test_frames_are_the_generations_asked_for(tmp_path):
    gun = hashlife.load("gosper-gun")
    window = (0, 0, 40, 20)
    options = ["--at", 7, "--to", 30, "--every", 10, "--window", "0,0,40,20", "--size", "40x20"]
    done = command("show", "gosper-gun", *options, "-o", tmp_path / "a.gif")
    assert done.stdout.startswith("generations 7 to 27 in 3 frames\n")
    for pixels, generation in zip(frames(tmp_path / "a.gif"), (7, 17, 27), strict=True):
        assert (lit(pixels) == gun[generation].to_array(window)).all()


def test_a_glider_crosses_a_steady_frame(tmp_path):
    render.save_animation(GLIDER, tmp_path / "a.gif", to=8, every=4)
    first, second, third = (np.argwhere(lit(pixels)) for pixels in frames(tmp_path / "a.gif"))
    assert (second == first + 16).all()
    assert (third == first + 32).all()


def test_a_block_keeps_its_shade_as_a_denser_pixel_dies(tmp_path):
    pattern = hashlife.load("block") | Pattern.from_array(np.ones((8, 8)), x=80)
    window = (0, 0, 160, 160)
    size = (20, 20)
    render.save_animation(pattern, tmp_path / "a.gif", to=1, window=window, size=size)
    first, second = frames(tmp_path / "a.gif")
    assert tuple(first[0, 10]) == BRIGHTEST
    assert tuple(second[0, 10]) != BRIGHTEST
    assert tuple(first[0, 0]) != BACKGROUND
    assert tuple(first[0, 0]) == tuple(second[0, 0])


@pytest.mark.parametrize(
    ("columns", "rows", "plain", "expected"),
    [
        (80, 3, True, [".O.", "..O", "OOO"]),
        (80, 2, True, [" @@", "@@@"]),
        (80, 3, False, ["· ██·", "· · ██", "██████"]),
        (80, 2, False, [" ▀▄", "▀▀▀"]),
        (80, 1, False, ["⠬⠆"]),
    ],
)
def test_text_takes_the_largest_marks_that_fit(columns, rows, plain, expected):
    *lines, state, place = render.draw(GLIDER, size=(columns, rows + 2), plain=plain).split("\n")
    assert lines == expected
    assert state == "generation 0, population 5"
    assert place.startswith("3 x 3 at (0, 0), ")


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(("columns", "lines"), [(80, 24), (20, 15), (200, 4), (33, 70)])
def test_text_fits_with_its_caption(columns, lines, plain):
    filler = hashlife.load("spacefiller")[10**18]
    for window in (None, (0, 0, 1, 10**9), (10**30, 0, 999, 999)):
        text = render.draw(filler, window=window, size=(columns, lines), plain=plain)
        if plain:
            assert text.isascii()
        shown = without_colour(text).split("\n")
        assert len(shown) <= lines
        assert max(map(len, shown)) <= columns


def test_a_terminal_is_filled_in_colour():
    text = on_terminal("stdout", "show", "spacefiller", "--at", "1e6", size=(16, 60)).stdout
    assert "\x1b[38;5;178m" in text
    assert "⣿⣿⣿" in text
    assert 12 <= len(text.splitlines()) <= 15
    assert max(map(len, without_colour(text).splitlines())) <= 60


@pytest.mark.parametrize(
    "variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}, {"PYTHONIOENCODING": "latin-1"}]
)
def test_a_simple_terminal_gets_ascii(variables):
    text = on_terminal("stdout", "show", "block", variables=variables).stdout
    assert text.splitlines()[:2] == ["OO", "OO"]


# Runs a command in this process's console, and prints its mode and what then stands on its screen.
IN_CONSOLE = """
import ctypes, msvcrt, os, subprocess, sys
kernel32, screen = ctypes.windll.kernel32, os.open("CONOUT$", os.O_RDWR)
handle, number = ctypes.c_void_p(msvcrt.get_osfhandle(screen)), ctypes.c_uint()
kernel32.SetConsoleMode(handle, 3)
subprocess.run(sys.argv[1:], stdout=screen, check=True)
kernel32.GetConsoleMode(handle, ctypes.byref(number))
print(number.value)
text = ctypes.create_unicode_buffer(9000)
kernel32.ReadConsoleOutputCharacterW(handle, text, 8999, 0, ctypes.byref(number))
print(text.value)
"""


@needs_windows
def test_a_windows_console_is_told_to_obey_colours_and_is_filled():
    show = *COMMAND, "show", "spacefiller", "--at", "1e6"
    environment = os.environ | {"TERM": "", "NO_COLOR": ""}
    with started(sys.executable, "-Xutf8", "-c", IN_CONSOLE, *show, env=environment) as process:
        mode, screen = process.communicate(timeout=60)[0].split("\n", 1)
    assert mode == "7"  # It was 3, and the added 4 makes the console obey escape codes.
    assert "⣿⣿⣿" in screen


def test_at_is_an_absolute_generation():
    text = GLIDER.replace(generation=100).dumps()
    assert command("show", "-", "--at", 104, input=text).stdout.splitlines() == [
        ".O.",
        "..O",
        "OOO",
        "generation 104, population 5",
        "3 x 3 at (1, 1), 1 character = 1 cell",
    ]
    assert "already past" in command("show", "-", "--at", 4, input=text, status=1).stderr


@pytest.mark.parametrize(
    ("options", "status", "remedy"),
    [
        ("-o a.jpg", 1, "end its name in .png"),
        ("-o missing/a.png", 1, "make its folder first"),
        ("-o a.png --size 1e6x5", 1, "choose a smaller size"),
        ("-o a.png --size 800", 2, "such as 800x600"),
        ("-o a.gif", 2, "--to N"),
        ("-o a.svg --colour 2=red", 1, "numbered from 0 to 1"),
        ("--to 2e18", 2, "-o FILE.gif"),
        ("--to 1e18 -o a.png", 1, "end its name in .gif"),
        ("--to 5 -o a.gif", 1, "give a later end"),
        ("--to 1e18+2000 -o a.gif", 1, "every 2 generations"),
        ("--to 1e18+99 -o a.gif --size 5000x5000", 1, "at most 20 "),
    ],
)
def test_refusals_come_before_the_work(tmp_path, options, status, remedy):
    # Under this rule the acorn boils for ever, so that no run could reach the generation.
    hopeless = ["acorn", "--rule", "B34/S234", "--memory", "64M", "--at", "1e18"]
    done = command("show", *hopeless, *options.split(), status=status, cwd=tmp_path)
    assert remedy in done.stderr
    assert not list(tmp_path.iterdir())


def test_an_animation_frames_the_action_and_not_the_escaping_ships():
    def width_shown(name, to, every):
        caption = render.animate(hashlife.load(name), to=to, every=every, size=(800, 800)).caption
        return 800 // int(re.search(r"1 cell = (\d+)", caption)[1])

    assert 109 <= width_shown("r-pentomino", 1103, 50) <= 160
    assert 50 <= width_shown("glider", 200, 20) <= 70


def test_an_animation_follows_counts_and_takes_a_speed_and_theme():
    options = {"to": 40, "every": 4, "follow": True, "fps": 4, "theme": "light"}
    ship = hashlife.load("lwss")
    # A GIF merges frames that are alike, so the 11 of a ship that is followed become one.
    with Image.open(io.BytesIO(render.animate(ship, **options).gif)) as gif:
        assert gif.n_frames == 1
        assert gif.info["duration"] == 11 * 250
        assert gif.convert("RGB").getpixel((5, 5)) == (255, 255, 255)
    counted = render.animate(ship, counter=True, **options)
    assert len(frames(io.BytesIO(counted.gif))) == 11


def test_show_keeps_to_its_time_limit(tmp_path):
    path = tmp_path / "chaos.rle"
    CHAOS.save(path)
    for options in (["--at", "1e9"], ["--to", "1e9", "--every", "1e8", "-o", tmp_path / "a.gif"]):
        command("show", path, "--time-limit", "0.1", *options, status=3)


@pytest.mark.parametrize(
    ("rule", "side", "scale"),
    [
        ("Life", 3, "1 cell = 32 x 32"),
        ("WireWorld", 950, "1 cell = 2 x 2"),
        ("Life", 2000, "1 pixel = 1 cell"),
        ("Life", 10**4, "1 pixel = 16 x 16"),
        ("JvN29", 100, "1 cell = 16 x 16"),
    ],
)
def test_a_picture_grows_if_that_lets_its_cells_be_read(tmp_path, rule, side, scale):
    pattern = Pattern.from_cells([(0, 0), (side // 9, side - 1)], rule=rule)
    assert scale in render.save_image(pattern, tmp_path / "a.png")


@pytest.mark.parametrize(("to", "scale"), [(1, "1 cell = 2 x 2 pixels"), (400, "1 pixel = 2 x 2")])
def test_an_animation_grows_to_be_read_unless_its_frames_are_many(to, scale):
    block = hashlife.load("block")
    assert scale in render.animate(block | block.shift(0, 700), to=to).caption
