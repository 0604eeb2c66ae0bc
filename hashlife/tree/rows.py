"""Between trees and rows of cells, given as runs of live ones, at any coordinates.

The kernel addresses runs with 64 bits. A pattern wider than that is handled here, in square
sectors that are each small enough for the kernel.
"""

import functools
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import itemgetter, or_
from typing import Any, TypeAlias

from .._core import WIDEST_LEVEL, Kernel, Node
from ..errors import LimitError
from .quadtree import Tree, corner_of
from .store import Store

_SECTOR_LEVEL = WIDEST_LEVEL - 2
_SECTOR = 1 << _SECTOR_LEVEL
_MOST_SECTORS_ACROSS = 1 << 12
_SMALL = 1 << 31
_SMALL_CORNER = (_SMALL - 1 << 32) + _SMALL
RUNS_AT_ONCE = 1 << 17
_SECTORS_AT_ONCE = 1 << 10

CellRun = tuple[int, int, int]
"""x and y of the first cell, and length."""

_Sectors: TypeAlias = "defaultdict[tuple[int, int], array[int]]"


def build_narrow(store: Store, runs: Any, x: int, y: int) -> Tree:
    """From a flat int64 buffer of runs in reading order, measured from (x, y)."""
    return Tree.placed(store, store.call(Kernel.read_runs, runs), x, y)


def build_small(store: Store, cells: Iterable[tuple[int, int]]) -> Tree:
    """From different cells in any order, whose coordinates have fewer than 31 bits."""
    keys = sorted([(y << 32) + x + _SMALL_CORNER for x, y in cells])
    runs = array("q", [1]) * (3 * len(keys))
    runs[0::3] = array("q", [key & 0xFFFF_FFFF for key in keys])
    runs[1::3] = array("q", [key >> 32 for key in keys])
    return build_narrow(store, runs, -_SMALL, 1 - _SMALL)


def build(store: Store, runs: Iterable[CellRun]) -> Tree:
    """From runs in reading order that do not overlap."""
    return Tree.union(store, (_assembled(store, sectors) for sectors in _by_sector(runs)))


def _by_sector(runs: Iterable[CellRun]) -> Iterator[_Sectors]:
    """The runs, cut up and sorted into sectors, so many at a time."""
    remaining, crossings = iter(runs), 0
    while True:
        sectors: _Sectors = defaultdict(lambda: array("q"))
        for x, y, length in islice(remaining, RUNS_AT_ONCE):
            row, top = y - 1 >> _SECTOR_LEVEL, y - 1 & _SECTOR - 1
            column, left = x >> _SECTOR_LEVEL, x & _SECTOR - 1
            while left + length > _SECTOR:
                # A run may cross the axis however short it is.
                if column != -1 and (crossings := crossings + 1) > _MOST_SECTORS_ACROSS:
                    raise _too_wide()
                sectors[column, row].extend((left, top, _SECTOR - left))
                column, left, length = column + 1, 0, left + length - _SECTOR
            sectors[column, row].extend((left, top, length))
            if len(sectors) > _SECTORS_AT_ONCE:
                break
        if not sectors:
            return
        yield sectors


def _assembled(store: Store, sectors: _Sectors) -> Tree:
    """Placing a sector takes a step for each level above it. So sectors that are far away together
    are joined in the least square that holds them all, and that is moved once."""
    first_column, first_row = next(iter(sectors))
    differing = functools.reduce(or_, (x ^ first_column | y ^ first_row for x, y in sectors))
    shared = 0 if differing < 0 else -1 << differing.bit_length()
    left, top = first_column & shared, first_row & shared
    trees = (
        build_narrow(store, sector, (column - left) * _SECTOR, (row - top) * _SECTOR + 1)
        for (column, row), sector in sectors.items()
    )
    return Tree.union(store, trees).shifted(left << _SECTOR_LEVEL, top << _SECTOR_LEVEL)


def build_unordered(store: Store, runs: Iterable[CellRun]) -> Tree:
    """From runs in any order, which may overlap. They are sorted a part at a time."""
    remaining = iter(runs)
    parts = iter(lambda: sorted(islice(remaining, RUNS_AT_ONCE), key=itemgetter(1, 0)), [])
    return Tree.union(store, (build(store, _disjoint(part)) for part in parts))


def _disjoint(in_reading_order: list[CellRun]) -> Iterator[CellRun]:
    row, reached = None, 0
    for x, y, length in in_reading_order:
        start = max(x, reached) if y == row else x
        if start < x + length:
            yield start, y, x + length - start
            row, reached = y, x + length


def narrowed(tree: Tree, level: int = WIDEST_LEVEL) -> tuple[Node, int, int] | None:
    """Its cells in a node of up to this level, and the top-left cell of that. None if too wide."""
    x = y = 0
    if tree.root.level > level and (box := tree.bounding_box()):
        if max(box.width, box.height) > 1 << level - 2 - tree.scale:
            return None
        x, y = box.x, box.y
    near = tree.shifted(-x, -y)
    left, top = corner_of(near.level)
    return near.root, x + left, y + top


def scan(tree: Tree, visit: Callable[[int, int, int], None]) -> None:
    """Calls `visit(x, y, length)` for each run, in reading order. Runs may abut."""
    if narrow := narrowed(tree):
        _scan_node(tree.store, *narrow, visit)
        return
    x, y = corner_of(tree.root.level)
    bands = [(y, [(x, tree.root)])]
    while bands:
        y, band = bands.pop()
        if band[0][1].level > _SECTOR_LEVEL:
            bands += reversed(_halves(tree.store, y, band))
            continue
        runs: list[CellRun] = []
        for x, sector in band:
            _scan_node(tree.store, sector, x, y, lambda *run, found=runs: found.append(run))
        for run in sorted(runs, key=lambda run: run[1]):
            visit(*run)


_Band = tuple[int, list[tuple[int, Node]]]


def _halves(store: Store, y: int, band: list[tuple[int, Node]]) -> list[_Band]:
    """The upper and lower halves of a row of squares, where they are not empty."""
    if len(band) > _MOST_SECTORS_ACROSS // 2:
        raise _too_wide()
    half = 1 << (band[0][1].level - 1)
    halves: list[_Band] = [(y, []), (y + half, [])]
    for x, node in band:
        for i, child in enumerate(store.call(Kernel.children, node)):
            if child:
                halves[i // 2][1].append((x + i % 2 * half, child))
    return [(top, squares) for top, squares in halves if squares]


def _scan_node(
    store: Store, node: Node, left: int, top: int, visit: Callable[[int, int, int], None]
) -> None:
    def unpack(chunk: bytes) -> None:
        numbers = iter(memoryview(chunk).cast("q"))
        for x, y, length in zip(numbers, numbers, numbers, strict=True):
            visit(left + x, top + y, length)

    store.call(Kernel.write_runs, node, unpack)


def _too_wide() -> LimitError:
    return LimitError(
        f"rows of cells fill more than {_MOST_SECTORS_ACROSS} stretches of 2^{_SECTOR_LEVEL} "
        "cells, which is beyond the limit for runs; use macrocell (.mc), or cut a part with "
        "--window"
    )
