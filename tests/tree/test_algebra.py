"""Geometry, sets, cells and the tree view, each against Python's sets."""

import copy
import operator
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hashlife
from hashlife import Engine, Pattern
from oracles import soup
from strategies import cell_sets, far, near

OTHER_ENGINE = Engine()
TRANSFORMS = {
    "identity": lambda x, y: (x, y),
    "rot90": lambda x, y: (y, -x),
    "rot180": lambda x, y: (-x, -y),
    "rot270": lambda x, y: (-y, x),
    "flip_x": lambda x, y: (-x, y),
    "flip_y": lambda x, y: (x, -y),
    "swap_xy": lambda x, y: (y, x),
    "swap_xy_flip": lambda x, y: (-y, -x),
}


def in_reading_order(cells):
    return sorted(cells, key=lambda cell: cell[::-1])


@given(cell_sets)
def test_cells_come_back_in_reading_order(cells):
    pattern = Pattern.from_cells([*cells, *cells])
    assert list(pattern) == list(map(tuple, pattern.cells().tolist())) == in_reading_order(cells)
    assert pattern.cells().shape == (len(cells), 2)
    assert (pattern.population, bool(pattern)) == (len(cells), bool(cells))
    assert Pattern.from_cells(pattern.cells()[::-1]) == pattern
    if cells:
        xs, ys = zip(*cells, strict=True)
        box = (min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
        assert pattern.bounding_box == box
    else:
        assert pattern.bounding_box is None


@given(cell_sets, far, far)
def test_shift(cells, dx, dy):
    pattern = Pattern.from_cells(cells)
    moved = pattern.shift(dx, dy)
    assert set(moved) == {(x + dx, y + dy) for x, y in cells}
    assert moved.shift(-dx, -dy) == pattern
    assert moved.digest == pattern.digest


@given(cell_sets, st.sampled_from(sorted(TRANSFORMS)))
def test_transform(cells, name):
    assert set(Pattern.from_cells(cells).transform(name)) == {TRANSFORMS[name](*c) for c in cells}


@given(cell_sets, near, near, st.integers(0, 80) | far.map(abs), st.integers(0, 80))
def test_crop_and_slices(cells, left, top, width, height):
    pattern = Pattern.from_cells(cells)
    inside = {(x, y) for x, y in cells if 0 <= x - left < width and 0 <= y - top < height}
    assert set(pattern.crop(left, top, width, height)) == inside
    assert set(pattern[left : left + width, top : top + height]) == inside
    assert set(pattern[left:, :top]) == {(x, y) for x, y in cells if x >= left and y < top}
    assert ((left, top) in pattern) == pattern[left, top] == ((left, top) in cells)
    assert all(cell in pattern for cell in list(cells)[:3])


@given(cell_sets, cell_sets, st.sampled_from([None, OTHER_ENGINE]))
def test_sets(a, b, engine):
    b = b | set(sorted(a)[::2])
    first = Pattern.from_cells(a)
    second = Pattern.from_cells(b, engine=engine)
    for operation in (operator.or_, operator.and_, operator.sub, operator.xor):
        assert set(operation(first, second)) == operation(a, b)
    for relation in (operator.le, operator.lt, operator.ge, operator.gt, operator.eq):
        assert relation(first, second) == relation(a, b)
        assert relation(first & second, second) == relation(a & b, b)


@given(cell_sets)
def test_equality_and_hash_ignore_engine_and_generation(cells):
    pattern = Pattern.from_cells(cells)
    twin = pattern.replace(engine=OTHER_ENGINE, generation=9, name="twin")
    assert (twin, hash(twin), twin.digest) == (pattern, hash(pattern), pattern.digest)
    assert pattern != pattern.replace(rule="HighLife")
    assert pattern != cells


def test_the_digest_is_fixed_and_tells_shapes_apart():
    glider = hashlife.load("glider")
    assert glider.digest == "233e798f2cc66db2579c0b5f80e621b7"
    assert len({glider[n].transform(name).digest for n in range(8) for name in TRANSFORMS}) == 16


def test_different_rules_do_not_combine():
    block = hashlife.load("block")
    with pytest.raises(hashlife.RuleError, match="B3/S23 and B36/S23"):
        block | block.replace(rule="HighLife")


@given(st.integers(0, 99), st.integers(1, 70), st.integers(1, 70), far, far)
def test_arrays(seed, width, height, x, y):
    grid = np.random.default_rng(seed).random((height, width)) < seed / 99
    pattern = Pattern.from_array(grid, x=x, y=y)
    assert set(pattern) == {(x + int(c), y + int(r)) for r, c in np.argwhere(grid)}
    assert np.array_equal(pattern.to_array((x, y, width, height)), grid)
    assert pattern.to_array().sum() == grid.sum()


@pytest.mark.parametrize("grid", [[1, 0], [[1], [1, 0]], [["o"]], [[float("nan")]]])
def test_a_grid_must_be_one(grid):
    with pytest.raises(hashlife.ArgumentError):
        Pattern.from_array(grid)


@pytest.mark.parametrize("cells", [[(0.5, 1)], [(1, 2, 3)], [4], np.ones((2, 2))])
def test_cells_must_be_pairs_of_integers(cells):
    with pytest.raises(hashlife.ArgumentError):
        Pattern.from_cells(cells)


def test_a_vast_pattern_is_not_listed_but_can_be_iterated():
    vast = hashlife.load("spacefiller")[10**18]
    for listing in (vast.cells, vast.to_array):
        with pytest.raises(hashlife.LimitError, match=r"would take about .* bytes.*\.mc"):
            listing()
    x, y = next(iter(vast))
    assert (x, y) in vast
    assert y == vast.bounding_box.y


def test_iteration_by_parts_keeps_reading_order():
    """There are too many cells to list at once, even in the long row alone."""
    long_row = {(x, 4) for x in range(100, 70_100)}
    cells = soup(1, 40, 9) | long_row | soup(2, 3, 50, y=2**80) | {(2**70, 4)}
    assert list(Pattern.from_cells(cells)) == in_reading_order(cells)
    assert next(iter(hashlife.load("gosper-gun")[2**2000]))[1] < 3


def test_algebra_on_a_vast_pattern():
    vast = hashlife.load("spacefiller")[10**18]
    moved = vast.shift(12345, -7)
    assert moved.digest == vast.digest != vast.transform("rot90").digest
    assert (vast | moved).population == vast.population + (moved - vast).population
    assert vast[:0, :].population + vast[0:, :].population == vast.population


def test_pickling_and_copying_keep_everything():
    pattern = hashlife.load("gosper-gun", rule="B38/S23")[10**30].replace(comments=["a", "", "b"])
    for twin in (pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern)):
        assert (twin, twin.generation) == (pattern, 10**30)
        assert (twin.name, twin.comments) == ("Gosper glider gun", ("a", "", "b"))


def test_patterns_do_not_change():
    with pytest.raises(AttributeError):
        hashlife.load("block").generation = 3


def test_the_tree_view_holds_the_cells():
    cells = soup(4, 50, x=-70, y=3)
    found = set()
    squares = [Pattern.from_cells(cells).tree]
    while squares:
        square = squares.pop()
        if square.level == 0:
            found.add((square.x, square.y))
        else:
            assert square.population == sum(child.population for child in square.children)
            squares += filter(None, square.children)
    assert found == cells


def test_the_tree_view_shares_equal_squares_even_through_a_collection():
    engine = Engine()
    engine.load("acorn")[500]
    block = engine.load("block").shift(2, 2)
    nw, ne, _, se = (block | block.shift(-16, -16)).tree.children
    engine.collect()
    assert (nw == se, hash(nw) == hash(se), nw == ne, nw.population) == (True, True, False, 4)


@given(st.integers(0, 999), st.integers(0, 2), st.booleans())
def test_find(seed, margin, any_orientation):
    cells = soup(seed, 40, density=0.08, x=-20)
    needle = {(0, 0), (1, 0)}
    shapes = [(needle, 2, 1)] + [({(0, 0), (0, 1)}, 1, 2)] * any_orientation
    expected = {
        (x, y)
        for x, y in cells
        for shape, width, height in shapes
        if all(
            ((x + dx, y + dy) in cells) == ((dx, dy) in shape)
            for dx in range(-margin, width + margin)
            for dy in range(-margin, height + margin)
        )
    }
    places = Pattern.from_cells(cells).find(
        Pattern.from_cells(needle).shift(7, -7), margin=margin, any_orientation=any_orientation
    )
    assert places == in_reading_order(expected)


def test_find_in_any_phase_and_orientation():
    ash = hashlife.load("r-pentomino")[10**30]
    glider = hashlife.load("glider")
    assert len(ash.find(glider, any_phase=True, any_orientation=True)) == 6
    assert len(ash.find(glider)) < 6
    with pytest.raises(hashlife.ArgumentError, match="does not repeat"):
        ash.find(hashlife.load("acorn"), any_phase=True)
    with pytest.raises(hashlife.LimitError, match="places"):
        hashlife.load("gosper-gun")[10**18].find(glider, any_phase=True, any_orientation=True)


def test_hashing_again_does_not_write_out_the_tree(monkeypatch):
    pattern = hashlife.load("acorn")[100]
    first = hash(pattern)
    monkeypatch.delattr("hashlife.tree.quadtree.Tree.write_node_lines")
    assert hash(pattern) == hash(pattern.replace(name="The same cells")) == first


def test_a_box_crops_and_in_explains_itself():
    gun = hashlife.load("gosper-gun")
    assert gun.crop(gun.bounding_box) == gun
    assert gun.crop((0, 0, 9, 9)) == gun.crop(0, 0, 9, 9) != gun
    assert Pattern().crop(Pattern().bounding_box) == Pattern()
    for misuse, advice in [
        (lambda: hashlife.load("glider") in gun, r"pattern\.find\(small\).*<="),
        (lambda: 5 in gun, "a pair"),
        (lambda: gun.crop(gun), "four numbers"),
        (lambda: gun.crop(1, 2), "four numbers"),
    ]:
        with pytest.raises(hashlife.ArgumentError, match=advice):
            misuse()
