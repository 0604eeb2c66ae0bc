"""Converting between trees and lists or arrays of cells. Importing this imports numpy.

The kernel reads and writes cells as *runs*. A run is some live cells side by side in a row, and is
given as three numbers: the x and y of its first cell, and its length.
"""

import functools
import operator
import struct
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import Kernel
from ..boxes import NOWHERE, Box
from ..errors import ArgumentError
from ..support.arguments import as_iterable
from ..support.quantities import bounded, check_size
from . import rows
from .painting import paint
from .quadtree import Tree
from .states import MOST_STATES, bits_for, from_planes
from .store import Store

# A coordinate is *narrow* if it is nearer to zero than this, which leaves room for the kernel's
# arithmetic in 64 bits.
_NARROW = 1 << 60

# An array of up to this many entries is quicker to build cell by cell than from its runs.
_SMALL_AREA = 1024

# A vast pattern is listed in batches of about this many cells.
_CELLS_AT_ONCE = 1 << 16

# This advice ends the error for an array that would be larger than `max_size`.
_REMEDY = "crop it first, save it as macrocell (.mc), or raise max_size"


def from_cells(store: Store, cells: Iterable[Iterable[int]]) -> Tree:
    """The tree of a caller's (x, y) pairs, which may be in any order, and may be an N×2 array."""
    trees = (_from_batch(store, batch) for batch in _in_batches(cells))
    first = next(trees, None)
    return Tree.empty(store) if first is None else functools.reduce(operator.or_, trees, first)


def _in_batches(cells: Iterable[Iterable[int]]) -> Iterator[Any]:
    """Cuts the cells into batches that are quick to sort, as Ctrl-C cannot interrupt a sort."""
    if isinstance(cells, np.ndarray) and cells.ndim > 0:
        yield from np.array_split(cells, len(cells) // rows.RUNS_AT_ONCE + 1)
        return
    remaining = iter(as_iterable(cells, "the cells", "pairs (x, y)"))
    while batch := list(islice(remaining, rows.RUNS_AT_ONCE)):
        yield batch


def _from_batch(store: Store, cells: Any) -> Tree:
    pairs = _as_narrow_pairs(cells)
    if pairs is None:
        # This way is slower, but it takes any coordinates, and says what is wrong with a bad cell.
        return rows.build_unordered(store, map(_as_run, cells))
    return rows.build_of_pairs(store, pairs.astype(np.int64, copy=False).tobytes())


def _as_narrow_pairs(cells: Any) -> NDArray[Any] | None:
    """The cells as an N×2 array, or None if there are none or any is not two narrow integers."""
    try:
        pairs = _list_as_pairs(cells) if isinstance(cells, list) else np.asarray(cells)
    except (TypeError, ValueError, struct.error):
        return None
    has_integers = pairs.dtype.kind in "iu"
    if not has_integers or pairs.shape[1:] != (2,) or len(pairs) == 0:
        return None
    if int(pairs.min()) <= -_NARROW or int(pairs.max()) >= _NARROW:
        return None
    return pairs


def _list_as_pairs(cells: list[Any]) -> NDArray[np.int64]:
    """Does what `np.asarray` would for pairs of 64-bit integers, but sooner, or else raises."""
    if set(map(len, cells)) != {2}:
        raise ValueError("not pairs")
    numbers = struct.pack(f"{2 * len(cells)}q", *chain.from_iterable(cells))
    return np.frombuffer(numbers, dtype=np.int64).reshape(-1, 2)


def _as_run(cell: Iterable[int]) -> rows.CellRun:
    try:
        x, y = cell
    except (TypeError, ValueError):
        raise ArgumentError("each cell must be a pair (x, y); for a grid, use from_array") from None
    return bounded(x, "x"), bounded(y, "y"), 1


def from_array(store: Store, grid: ArrayLike, x: int, y: int, states: int) -> Tree:
    """The tree of a caller's array, for a rule with this number of states.

    The array holds the cells by [row, column], and its top-left cell is put at (x, y).
    """
    array = _as_array_of_numbers(grid)
    if states == 2:
        return _from_booleans(store, array != 0, x, y)
    if array.size > 0:
        is_in_range = array.min() >= 0 and array.max() < states
        if not (is_in_range and (array % 1 == 0).all()):
            raise ArgumentError(
                f"the grid's entries must be the rule's states, from 0 to {states - 1}"
            )
    array = array.astype(np.uint8)
    # There is one *plane* for each bit of a state. It is the tree of the cells that have that bit.
    planes = [_from_booleans(store, (array & (1 << bit)) != 0, x, y) for bit in bits_for(states)]
    return from_planes(planes)


def _as_array_of_numbers(grid: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(grid)
    except ValueError:
        raise ArgumentError("the rows of a grid must all have the same length") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise ArgumentError(
            f"a grid is a two-dimensional array of numbers or booleans, not a "
            f"{array.ndim}-dimensional one of {array.dtype}; for (x, y) pairs, use from_cells"
        )
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise ArgumentError("the grid holds NaN, which is neither live nor dead; use 0 and 1")
    return array


def _from_booleans(store: Store, array: NDArray[np.bool_], x: int, y: int) -> Tree:
    if array.size <= _SMALL_AREA and max(abs(x), abs(y)) < _NARROW - _SMALL_AREA:
        ys, xs = np.nonzero(array)
        pairs = np.empty((len(xs), 2), dtype=np.int64)
        pairs[:, 0] = xs
        pairs[:, 1] = ys
        if x or y:
            pairs += (x, y)
        return rows.build_of_pairs(store, pairs.tobytes())

    # Each row is given a dead cell at both ends. The places where its cells change are then the
    # start and the end of each run, by turns.
    ys, changes = np.nonzero(np.diff(array, axis=1, prepend=False, append=False))
    starts = changes[0::2]
    ends = changes[1::2]
    runs = np.stack([starts, ys[0::2], ends - starts], axis=1)
    return rows.build_narrow(store, runs.astype(np.int64, copy=False).ravel(), x, y)


def to_cells(tree: Tree, max_size: int | str | None) -> NDArray[Any]:
    """An N×2 array of (x, y) in reading order.

    It is of int64, or of Python's integers if the coordinates are too large for that.
    """
    population = tree.population()
    box = tree.bounding_box() or NOWHERE
    bits = max(abs(box.x) + box.width, abs(box.y) + box.height).bit_length()
    fits_int64 = bits < 63
    # One of Python's integers takes about 40 bytes with its pointer, and a byte for each 7 bits.
    bytes_per_number = 8 if fits_int64 else 40 + bits // 7
    check_size("the list of cells", 2 * population * bytes_per_number, max_size, _REMEDY)

    narrow = rows.narrowed(tree)  # This is None if the kernel cannot list all the cells at once.
    if fits_int64 and narrow:
        return _cells_from_kernel(tree.store, narrow, population)

    cells: list[tuple[int, int]] = []

    def add_run(x: int, y: int, length: int) -> None:
        cells.extend((x + offset, y) for offset in range(length))

    rows.scan(tree, add_run)
    return np.array(cells, dtype=np.int64 if fits_int64 else object)


def _cells_from_kernel(store: Store, square: rows.PlacedNode, population: int) -> NDArray[np.int64]:
    """Expands the runs that the kernel writes into cells, with no loop in Python."""
    cells = np.empty((population, 2), dtype=np.int64)
    filled = 0

    def add_runs(chunk: bytes) -> None:
        nonlocal filled
        xs, ys, lengths = np.frombuffer(chunk, dtype=np.int64).reshape(-1, 3).T
        # These runs fill `part`, and run i takes its entries from firsts[i] up to ends[i].
        ends = np.cumsum(lengths)
        firsts = ends - lengths
        part = cells[filled : filled + ends[-1]]
        # So entry n, if it is in run i, is the cell that is n - firsts[i] to the right of xs[i].
        part[:, 0] = np.repeat(square.x + xs - firsts, lengths) + np.arange(len(part))
        part[:, 1] = np.repeat(square.y + ys, lengths)
        filled += len(part)

    store.call(Kernel.write_runs, square.node, add_runs)
    return cells


def each_cell(tree: Tree) -> Iterator[tuple[int, int]]:
    """The cells in reading order. They are listed in batches, so the first come at once."""
    # A band is cut into columns only if it is a single row, so reading order is kept.
    for some_rows in _bands(tree, of_columns=False):
        for part in _bands(some_rows, of_columns=True):
            yield from map(tuple, to_cells(part, max_size=None).tolist())


def _bands(tree: Tree, *, of_columns: bool) -> Iterator[Tree]:
    """Cuts a tree into bands of rows from the top, or else into bands of columns from the left.

    Each band has few enough cells to list at once, or else is only one cell thick.
    """
    # The thickness is found by trial. It grows after a band that is small enough, and shrinks after
    # one that is not.
    thickness = 1
    while not tree.has_at_most(_CELLS_AT_ONCE):
        box = tree.bounding_box() or NOWHERE
        if of_columns:
            band = tree.cropped(box._replace(width=thickness))
        else:
            band = tree.cropped(box._replace(height=thickness))
        is_small = band.has_at_most(_CELLS_AT_ONCE)
        if is_small or thickness == 1:
            yield band
            tree -= band
        thickness = 2 * thickness if is_small else max(thickness // 4, 1)
    yield tree


def to_array(tree: Tree, box: Box, max_size: int | str | None) -> NDArray[np.uint8]:
    """The states of the cells in a rectangle, by [row, column]."""
    # A side of 0 counts as 1, so that the other side is still limited.
    check_size("the array", max(box.width, 1) * max(box.height, 1), max_size, _REMEDY)
    grid = np.zeros((box.height, box.width), dtype=np.uint8)
    # The array is painted as a picture with one cell to a pixel. A pixel gets the *weight* of its
    # cell's state, so each state is given its own number as its weight.
    weights = range(MOST_STATES) if tree.has_states else ()
    paint(tree, box, pixel_level=0, grid=grid, weights=weights)
    return grid
