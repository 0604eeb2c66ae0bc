"""The walk that paints: exact at every scale and offset, and without a new macrocell."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hashlife
from hashlife import Box, Pattern, render
from hashlife.pattern import tree_of
from hashlife.tree.painting import paint, shade

RANDOM = np.random.default_rng(5)

# Half of it repeats, so that blocks are both painted and copied.
CELLS = np.hstack(
    [np.tile(RANDOM.random((64, 32)) < 0.3, (32, 32)), RANDOM.random((2048, 1024)) < 0.1]
)
CORNER = (-1024, -1023)
FIELD = Pattern.from_array(CELLS, x=CORNER[0], y=CORNER[1])


def counts(pattern, box, level):
    grid = np.zeros((-(-box.height >> level), -(-box.width >> level)), np.float32)
    paint(tree_of(pattern), box, level, grid)
    return grid.astype(float) * 4.0**level


def counted_by_hand(cells, box, level):
    grid = np.zeros((-(-box.height >> level), -(-box.width >> level)))
    for x, y in cells:
        if 0 <= x - box.x < box.width and 0 <= y - box.y < box.height:
            grid[y - box.y >> level, x - box.x >> level] += 1
    return grid


@pytest.mark.parametrize("level", range(8))
@pytest.mark.parametrize("start", [(0, 0), (128, 256), (128, 1), (37, 91)])
def test_a_large_picture_counts_each_pixel(level, start):
    x, y = start
    side = 1 << level
    seen = CELLS[y : y + 1700, x : x + 1801]
    padded = np.pad(seen, ((0, -1700 % side), (0, -1801 % side)))
    expected = padded.reshape(len(padded) // side, side, -1, side).sum(axis=(1, 3))
    box = Box(CORNER[0] + x, CORNER[1] + y, 1801, 1700)
    assert (counts(FIELD, box, level) == expected).all()
    assert FIELD.populations([0], window=box) == [seen.sum()]


@st.composite
def scattered_views(draw):
    level = draw(st.integers(0, 12) | st.integers(13, 50))
    spread = draw(st.sampled_from([8, 20 << level]))
    origin = draw(st.sampled_from([0, 10**40, -(2**200)]))
    near = st.integers(origin - spread, origin + spread)
    corner = st.integers(origin - (20 << level), origin + spread)
    lengths = st.integers(1, 40 << level)
    cells = draw(st.sets(st.tuples(near, near), max_size=40))
    return cells, draw(st.builds(Box, corner, corner, lengths, lengths)), level


@given(scattered_views())
def test_any_window_at_any_scale(view):
    cells, box, level = view
    pattern = Pattern.from_cells(cells)
    expected = counted_by_hand(cells, box, level)
    assert counts(pattern, box, level) == pytest.approx(expected)
    assert tree_of(pattern).population_within(box) == expected.sum()


def test_a_count_beyond_64_bits_is_exact():
    filler = hashlife.load("spacefiller")[10**18]
    box = Box(1, 2, 10**17, 10**17 + 3)
    assert filler.populations([0], window=box) == [filler.crop(box).population]


def test_pictures_make_no_macrocells(tmp_path):
    engine = hashlife.Engine()
    pattern = FIELD.replace(engine=engine)
    nodes = engine.statistics.nodes
    for window in (None, (-1001, -777, 1999, 1500), (3, 5, 70, 20), (-(10**30), 7, 10**31, 10**31)):
        render.save_image(pattern, tmp_path / "a.png", window=window, size=(300, 200))
        render.draw(pattern, window=window, size=(80, 24))
        render.draw(pattern, window=window, size=(80, 24), plain=True)
    assert engine.statistics.nodes == nodes


def test_a_pattern_that_fills_its_store_can_be_drawn():
    pattern = FIELD.replace(engine=hashlife.Engine(memory="640K"))
    with pytest.raises(hashlife.MemoryLimitError):
        pattern.shift(3, 5)
    assert np.array(render.picture(pattern, window=(-999, -998, 1990, 1990))).any()


@pytest.mark.parametrize("size", [(1, 1), (3, 40), (29, 17)])
def test_lonely_pixels_spread_over_empty_ones(size):
    densities = np.float32(RANDOM.choice([0, 0.5, 1], size, p=[0.9, 0.05, 0.05]))
    plain = np.empty(size, np.uint8)
    thick = np.empty(size, np.uint8)
    table = bytes(0x3F00) + bytes([1] * 0x80) + bytes([2])
    shade(densities, table, 0, plain)
    shade(densities, table, 9, thick)
    assert (plain == 2 * densities).all()

    def around(grid, y, x, reach):
        return grid[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]

    lonely = np.zeros(size)
    for y, x in np.ndindex(size):
        if np.count_nonzero(around(plain, y, x, 5)) <= 9:
            lonely[y, x] = plain[y, x]
    for y, x in np.ndindex(size):
        assert thick[y, x] == (plain[y, x] or around(lonely, y, x, 1).max())
