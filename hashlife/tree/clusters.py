"""The kernel's ash analysis, on arrays of cells: the ways in which cells belong together.

Cells are N×2 arrays in reading order. A division of them is an array of *labels*, in which each
cell has the index of the first cell of its part.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import Kernel
from ..rule import Rule
from ..support.budget import Budget, check_deadline
from .ash import REACH, analysed, in_memo
from .cycles import Cycle
from .store import Store

# Coordinates below this go to the kernel as they are.
_NEAR = 1 << 28

Labels = NDArray[np.int64]

Halo = Sequence[tuple[int, int, int]]
"""Offsets, as rows: each is a y with its first and last x."""

_WITHIN_REACH = [(y, -REACH, REACH) for y in range(-REACH, 1)]


def cluster_labels(
    store: Store, cells: NDArray[Any], budget: Budget, halo: Halo = _WITHIN_REACH
) -> Labels:
    """Cells are linked if one is at an offset in the halo from the other."""
    widest = 1 + max((abs(number) for row in halo for number in row), default=0)
    return _labels(
        analysed(store, budget, Kernel.clusters, packed_cells(cells, widest=widest), halo)
    )


def grid_labels(store: Store, cells: NDArray[Any], side: int, budget: Budget) -> Labels:
    """Cells are linked if their squares of a grid are within reach. Labels may be any numbers."""
    x, y = closed_up(cells // side).T
    row = int(x.max()) + 1
    keys, which = np.unique(y * row + x, return_inverse=True)
    return cluster_labels(store, np.stack([keys % row, keys // row], axis=1), budget)[which]


def envelope_labels(
    store: Store, rule: Rule, cells: NDArray[Any], generations: int, budget: Budget
) -> tuple[Labels, int]:
    """Cells are linked by the ground that they cover in so many generations, as by steps within
    reach. It also gives the area of that ground."""
    packed = packed_cells(cells, generations)
    labels, area = in_memo(store, rule, budget, Kernel.envelope_clusters, packed, generations)
    return _labels(labels), area


def part_labels(
    store: Store, rule: Rule, cells: NDArray[Any], cycle: Cycle, budget: Budget
) -> Labels | None:
    """Parts that each run alone just as they do together, through a cycle that the cells have. None
    if too many cells change in it."""
    labels = in_memo(store, rule, budget, Kernel.parts, packed_cells(cells, cycle.period), cycle)
    return None if labels is None else _labels(labels)


def acting_together(store: Store, rule: Rule, cells: NDArray[Any], budget: Budget) -> Labels:
    """The same for any cells, and for the next generation only."""
    return _labels(
        in_memo(store, rule, budget, Kernel.parts, packed_cells(cells), (0, 0, 0)) or b""
    )


def packed_cells(cells: NDArray[Any], generations: int = 0, widest: int = 0) -> bytes:
    """For the kernel. A gap may be narrowed to `widest`, or else to what keeps its sides out of
    each other's reach for so many generations."""
    widest = widest or 2 * generations + REACH + 1
    is_near = cells.dtype != object and -_NEAR < cells.min() <= cells.max() < _NEAR
    return (cells if is_near else closed_up(cells, widest)).astype(np.int64, copy=False).tobytes()


def _labels(packed: bytes) -> Labels:
    return np.frombuffer(packed, dtype=np.int64)


def grouped(cells: NDArray[Any], labels: NDArray[Any]) -> list[NDArray[Any]]:
    order = np.argsort(labels, kind="stable")
    return np.split(cells[order], np.flatnonzero(np.diff(labels[order])) + 1)


def closed_up(cells: NDArray[Any], widest: int = REACH + 1) -> NDArray[np.int64]:
    """Small coordinates in the same order, with every wider gap on an axis narrowed to `widest`."""
    return np.stack([_narrowed(axis, widest) for axis in cells.T], axis=1)


def _narrowed(coordinates: NDArray[Any], widest: int) -> NDArray[np.int64]:
    check_deadline()
    distinct, which = np.unique(coordinates, return_inverse=True)
    before, after = distinct[:-1], distinct[1:]
    gaps = np.minimum(after, before + widest) - before
    return np.concatenate([[0], np.cumsum(gaps.astype(np.int64))])[which]


def components(count: int, links: NDArray[Any]) -> NDArray[np.intp]:
    """For each node, the lowest one that it is joined to by a 2×N array of links."""
    labels = np.arange(count)
    while links.size:
        check_deadline()
        np.minimum.at(labels, links.max(axis=0), links.min(axis=0))
        while ((above := labels[labels]) != labels).any():
            labels = above
        links = labels[links]
        links = links[:, links[0] != links[1]]
    return labels
