"""Between trees and lists or arrays of cells. Importing this imports numpy."""

import contextlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import Kernel
from ..boxes import NOWHERE, Box
from ..errors import ArgumentError
from ..support.arguments import as_several
from ..support.quantities import bounded, check_size
from . import rows
from .painting import paint
from .quadtree import Tree
from .states import from_planes
from .store import Store

# Coordinates smaller than this leave room for the kernel's arithmetic in 64 bits.
_NARROW = 1 << 60
_CELLS_AT_ONCE = 1 << 16
_REMEDY = "crop it first, save it as macrocell (.mc), or raise max_size"


def from_cells(store: Store, cells: Iterable[Iterable[int]]) -> Tree:
    """Ctrl-C cannot interrupt a sort, so they are taken a part at a time."""
    parts: Iterable[Any]
    if isinstance(cells, np.ndarray) and cells.ndim:
        parts = np.array_split(cells, len(cells) // rows.RUNS_AT_ONCE + 1)
    else:
        remaining = iter(as_several(cells, "the cells", "pairs (x, y)"))
        parts = iter(lambda: list(islice(remaining, rows.RUNS_AT_ONCE)), [])
    return Tree.union(store, (_from_part(store, part) for part in parts))


def _from_part(store: Store, cells: Any) -> Tree:
    pairs: NDArray[Any] = np.empty(0)
    with contextlib.suppress(ValueError):
        pairs = np.asarray(cells)
    is_table = pairs.dtype.kind in "iu" and pairs.shape[1:] == (2,) and len(pairs)
    if not (is_table and -_NARROW < int(pairs.min()) <= int(pairs.max()) < _NARROW):
        return rows.build_unordered(store, map(_as_run, cells))
    pairs = pairs[np.lexsort(pairs.T)].astype(np.int64, copy=False)
    pairs = pairs[np.r_[True, (pairs[1:] != pairs[:-1]).any(axis=1)]]
    triples = np.ones((len(pairs), 3), dtype=np.int64)
    triples[:, :2] = pairs + np.array([_NARROW, _NARROW - 1])
    return rows.build_narrow(store, triples.ravel(), -_NARROW, 1 - _NARROW)


def _as_run(cell: Iterable[int]) -> rows.CellRun:
    try:
        x, y = cell
    except (TypeError, ValueError):
        raise ArgumentError("each cell must be a pair (x, y); for a grid, use from_array") from None
    return bounded(x, "x"), bounded(y, "y"), 1


def from_array(store: Store, grid: ArrayLike, x: int, y: int, states: int) -> Tree:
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
    if states == 2:
        return _from_booleans(store, array != 0, x, y)
    if array.size and not (0 <= array.min() <= array.max() < states and (array % 1 == 0).all()):
        raise ArgumentError(f"the grid's entries must be the rule's states, from 0 to {states - 1}")
    planes = (array.astype(np.uint8) >> bit & 1 > 0 for bit in range((states - 1).bit_length()))
    return from_planes([_from_booleans(store, plane, x, y) for plane in planes])


def _from_booleans(store: Store, array: NDArray[np.bool_], x: int, y: int) -> Tree:
    ys, edges = np.nonzero(np.diff(array, axis=1, prepend=False, append=False))
    triples = np.stack([edges[::2], ys[::2], edges[1::2] - edges[::2]], axis=1)
    return rows.build_narrow(store, triples.astype(np.int64, copy=False).ravel(), x, y)


def to_cells(tree: Tree, max_size: int | str | None) -> NDArray[Any]:
    population = tree.population()
    box = tree.bounding_box() or NOWHERE
    bits = max(abs(box.x) + box.width, abs(box.y) + box.height).bit_length()
    fits = bits < 63
    bytes_per_cell = 16 if fits else 2 * (40 + bits // 7)
    check_size("the list of cells", population * bytes_per_cell, max_size, _REMEDY)
    narrow = rows.narrowed(tree)
    if not (fits and narrow):
        wide: list[tuple[int, int]] = []
        rows.scan(tree, lambda x, y, length: wide.extend((x + i, y) for i in range(length)))
        return np.array(wide, dtype=np.int64 if fits else object)

    node, left, top = narrow
    cells = np.empty((population, 2), dtype=np.int64)
    filled = 0

    def expand(chunk: bytes) -> None:
        nonlocal filled
        x, y, lengths = np.frombuffer(chunk, dtype=np.int64).reshape(-1, 3).T
        ends = np.cumsum(lengths)
        part = cells[filled : filled + ends[-1]]
        part[:, 0] = np.repeat(left + x - (ends - lengths), lengths) + np.arange(len(part))
        part[:, 1] = np.repeat(top + y, lengths)
        filled += len(part)

    tree.store.call(Kernel.write_runs, node, expand)
    return cells


def each_cell(tree: Tree) -> Iterator[tuple[int, int]]:
    """In reading order, a manageable part at a time, so that a vast pattern yields at once."""
    for band in _bands(tree, across=False):
        for part in _bands(band, across=True):
            yield from map(tuple, to_cells(part, None).tolist())


def _bands(tree: Tree, across: bool) -> Iterator[Tree]:
    """From top to bottom, or from left to right. Each has few cells, or else is one cell thick."""
    thickness = 1
    while not tree.has_at_most(_CELLS_AT_ONCE) and (box := tree.bounding_box()):
        band = box._replace(width=thickness) if across else box._replace(height=thickness)
        part = tree.cropped(band)
        is_small = part.has_at_most(_CELLS_AT_ONCE)
        if is_small or thickness == 1:
            yield part
            tree -= part
        thickness = 2 * thickness if is_small else max(thickness // 4, 1)
    yield tree


def to_array(tree: Tree, box: Box, max_size: int | str | None) -> NDArray[np.uint8]:
    check_size("the array", max(box.width, 1) * max(box.height, 1), max_size, _REMEDY)
    grid = np.zeros((box.height, box.width), dtype=np.uint8)
    paint(tree, box, 0, grid, range(256) if tree.scale else ())
    return grid
