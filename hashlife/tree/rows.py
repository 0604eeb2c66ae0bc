"""Building a tree from runs of cells, and listing the runs of a tree, at any coordinates.

A *run* is some live cells that lie side by side in one row.

The kernel addresses runs with 64 bits, and a pattern that fits in those is called *narrow*. A wider
one is handled here, in square *sectors* that are each narrow. Sectors line up with the tree's own
squares, which meet at the top-left corner of the cell (0, 1). So the sector (column, row) starts at
x = column × side and y = row × side + 1.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from .._core import WIDEST_LEVEL, Kernel, Node
from ..errors import LimitError
from .quadtree import Tree, corner_of
from .store import Store

_SECTOR_LEVEL = WIDEST_LEVEL - 2
_SECTOR_SIDE = 1 << _SECTOR_LEVEL

# A run is cut at the edge of each sector, so without a limit one long run could take for ever. In
# building, this limits the cuts in all the runs. In scanning, it limits the sectors side by side.
_MOST_SECTORS_ACROSS = 1 << 12

# A tree is built in batches of about this many runs or sectors at most, to keep memory in bounds.
RUNS_AT_ONCE = 1 << 17
_SECTORS_AT_ONCE = 1 << 10

CellRun = tuple[int, int, int]
"""The x and y of a run's first cell, and the run's length."""

Visit = Callable[[int, int, int], None]
"""Is called with the x, y and length of each run."""

_Sectors: TypeAlias = "defaultdict[tuple[int, int], array[int]]"
"""By column and row, the runs of each sector as flat triples, measured from its corner."""


class PlacedNode(NamedTuple):
    """A node, and the place of its top-left cell."""

    node: Node
    x: int
    y: int


def build_narrow(store: Store, runs: Any, x: int, y: int) -> Tree:
    """The tree of a flat int64 buffer of runs in reading order, which are measured from (x, y)."""
    return Tree.placed(store, store.call(Kernel.read_runs, runs), x, y)


def build_of_pairs(store: Store, pairs: bytes) -> Tree:
    """The tree of cells in any order, which are packed as the x and y of each, in 64 bits.

    Each coordinate must be less than 2^60 from zero.
    """
    return Tree.placed(store, *store.call(Kernel.read_cells, pairs))


def build_small(store: Store, cells: Iterable[tuple[int, int]]) -> Tree:
    """The tree of cells in any order, whose coordinates are less than 2^60 from zero."""
    return build_of_pairs(store, array("q", chain.from_iterable(cells)).tobytes())


def build(store: Store, runs: Iterable[CellRun]) -> Tree:
    """The tree of runs that are in reading order, and do not overlap."""
    return Tree.union(store, (_assembled(store, sectors) for sectors in _by_sector(runs)))


def build_unordered(store: Store, runs: Iterable[CellRun]) -> Tree:
    """The tree of runs in any order, which may overlap."""
    return Tree.union(store, (build(store, _disjoint(batch)) for batch in _sorted_batches(runs)))


def _sorted_batches(runs: Iterable[CellRun]) -> Iterator[list[CellRun]]:
    by_y_then_x = itemgetter(1, 0)
    remaining = iter(runs)
    while batch := sorted(islice(remaining, RUNS_AT_ONCE), key=by_y_then_x):
        yield batch


def _disjoint(in_reading_order: list[CellRun]) -> Iterator[CellRun]:
    """The same cells, in runs that do not overlap. A run loses whatever earlier ones cover."""
    row = None
    covered_to = 0
    for x, y, length in in_reading_order:
        start = max(x, covered_to) if y == row else x
        end = x + length
        if start < end:
            yield start, y, end - start
            row = y
            covered_to = end


def _by_sector(runs: Iterable[CellRun]) -> Iterator[_Sectors]:
    """The runs, cut up and sorted into sectors, a batch at a time."""
    within_sector = _SECTOR_SIDE - 1
    remaining = iter(runs)
    crossings = 0
    while True:
        sectors: _Sectors = defaultdict(lambda: array("q"))
        for x, y, length in islice(remaining, RUNS_AT_ONCE):
            row = (y - 1) >> _SECTOR_LEVEL
            top = (y - 1) & within_sector
            column = x >> _SECTOR_LEVEL
            left = x & within_sector
            while left + length > _SECTOR_SIDE:
                # Column -1 ends at x = 0. Any number of short runs may cross that edge in an
                # ordinary pattern, so it does not count towards the limit.
                if column != -1:
                    crossings += 1
                if crossings > _MOST_SECTORS_ACROSS:
                    raise _too_wide()
                length_here = _SECTOR_SIDE - left
                sectors[column, row].extend((left, top, length_here))
                length -= length_here
                column += 1
                left = 0
            sectors[column, row].extend((left, top, length))
            if len(sectors) > _SECTORS_AT_ONCE:
                break
        if not sectors:
            return
        yield sectors


def _assembled(store: Store, sectors: _Sectors) -> Tree:
    """The tree of some sectors.

    Placing a sector takes a step for each level above it. So sectors that are far away together are
    joined near the origin, and the whole is then moved once.
    """
    first_column, first_row = _corner_of_common_square(sectors)
    trees = (
        build_narrow(
            store,
            runs,
            x=(column - first_column) * _SECTOR_SIDE,
            y=(row - first_row) * _SECTOR_SIDE + 1,
        )
        for (column, row), runs in sectors.items()
    )
    return Tree.union(store, trees).shifted(first_column * _SECTOR_SIDE, first_row * _SECTOR_SIDE)


def _corner_of_common_square(sectors: _Sectors) -> tuple[int, int]:
    """The first column and row of the smallest macrocell that would hold all these sectors.

    Its column is the high bits that all their columns share, and likewise its row. Sectors on both
    sides of an axis share no bits, as they differ even in sign. The answer is then (0, 0).
    """
    some_column, some_row = next(iter(sectors))
    differing_bits = 0
    for column, row in sectors:
        differing_bits |= (column ^ some_column) | (row ^ some_row)
    if differing_bits < 0:
        return 0, 0
    shared_bits = -1 << differing_bits.bit_length()
    return some_column & shared_bits, some_row & shared_bits


def narrowed(tree: Tree, level: int = WIDEST_LEVEL) -> PlacedNode | None:
    """The tree's cells in a node of no more than this level, or None if they are too far apart.

    If the root is too large only because the cells are far from the origin, the node is the root of
    a copy that has been moved there. The place that is returned is always that of the real cells.
    """
    dx = dy = 0
    if tree.root.level > level:
        box = tree.bounding_box()
        assert box, "the root of an empty tree is a leaf"
        # A box that is a quarter as wide as the node is sure to fit in it, once the box's corner is
        # at the origin. A cell is 2^scale of the node's bits wide.
        quarter_width = 1 << (level - 2 - tree.scale)
        if max(box.width, box.height) > quarter_width:
            return None
        dx, dy = box.x, box.y
    near = tree.shifted(-dx, -dy)
    left, top = corner_of(near.level)
    return PlacedNode(near.root, left + dx, top + dy)


def scan(tree: Tree, visit: Visit) -> None:
    """Visits each run of a tree, in reading order. One run may begin where the last one ended."""
    if narrow := narrowed(tree):
        _scan_node(tree.store, narrow, visit)
        return
    # A *band* is all the squares of one level that cover the same rows and are not empty, from left
    # to right. Each band is split into an upper and a lower one, until its squares are sectors. The
    # topmost band is always last on the stack, so the rows are visited in order.
    bands = [[PlacedNode(tree.root, *corner_of(tree.root.level))]]
    while bands:
        band = bands.pop()
        if band[0].node.level > _SECTOR_LEVEL:
            upper, lower = _halves(tree.store, band)
            bands += [half for half in (lower, upper) if half]
        else:
            _scan_band(tree.store, band, visit)


def _halves(store: Store, band: list[PlacedNode]) -> tuple[list[PlacedNode], list[PlacedNode]]:
    """The upper and lower halves of a band."""
    if len(band) > _MOST_SECTORS_ACROSS // 2:  # A half may have twice as many squares as the band.
        raise _too_wide()
    half = 1 << (band[0].node.level - 1)
    upper = []
    lower = []
    for node, x, y in band:
        nw, ne, sw, se = store.call(Kernel.children, node)
        upper += [PlacedNode(nw, x, y), PlacedNode(ne, x + half, y)]
        lower += [PlacedNode(sw, x, y + half), PlacedNode(se, x + half, y + half)]
    return [each for each in upper if each.node], [each for each in lower if each.node]


def _scan_band(store: Store, band: list[PlacedNode], visit: Visit) -> None:
    """Visits the runs of a band of sectors, with each row whole before the next begins."""
    runs: list[CellRun] = []
    for sector in band:
        _scan_node(store, sector, lambda x, y, length: runs.append((x, y, length)))
    # The sort is stable, so the runs of each row stay in order from left to right.
    for x, y, length in sorted(runs, key=itemgetter(1)):
        visit(x, y, length)


def _scan_node(store: Store, square: PlacedNode, visit: Visit) -> None:
    """Visits the runs of a narrow square. The kernel hands them over in chunks of flat triples."""
    node, left, top = square

    def visit_chunk(chunk: bytes) -> None:
        numbers = memoryview(chunk).cast("q")
        for x, y, length in zip(numbers[0::3], numbers[1::3], numbers[2::3], strict=True):
            visit(left + x, top + y, length)

    store.call(Kernel.write_runs, node, visit_chunk)


def _too_wide() -> LimitError:
    return LimitError(
        f"rows of cells fill more than {_MOST_SECTORS_ACROSS} stretches of 2^{_SECTOR_LEVEL} "
        "cells, which is beyond the limit for runs; use macrocell (.mc), or cut a part with "
        "--window"
    )
