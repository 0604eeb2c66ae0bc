"""The kernel's ash analysis, on arrays of cells: the ways in which cells belong together.

Cells are N×3 arrays of (x, y, state), in reading order (see points.py). Where only their places
matter, the states may be left out. A division of cells is an array of *labels*, in which each cell
has the index of the first cell of its part.

The kernel takes only small coordinates. So cells that are far out are first *closed up*: on each
axis, every wide gap between one coordinate and the next is narrowed. The gaps stay wide enough that
the division is the same.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import Kernel
from ..rule import Rule
from ..support.budget import Budget, check_deadline
from .ash_calls import call_analysis, call_in_rule
from .cycles import Cycle
from .points import in_state_one
from .store import Store

# Two cells are *within reach* if they are at most this far apart in both x and y. Cells that are
# further apart are never in one neighbourhood.
REACH = 2

# Cells go to the kernel as they are if all their coordinates are nearer to 0 than this.
_NEAR = 1 << 28

# A cycle of period 0 asks the kernel about just the next generation, so the cells need not repeat.
_ONE_GENERATION = (0, 0, 0)

Labels = NDArray[np.int64]

Halo = Sequence[tuple[int, int, int]]
"""The offsets at which cells are linked. Each item is a row of them: (dy, first dx, last dx)."""

# A link goes both ways, so the rows below a cell can be left out.
_WITHIN_REACH = [(y, -REACH, REACH) for y in range(-REACH, 1)]


def cluster_labels(
    store: Store, cells: NDArray[Any], budget: Budget, halo: Halo = _WITHIN_REACH
) -> Labels:
    """Divides cells by linking any two of which one lies in the other's halo."""
    furthest_offset = max((abs(offset) for row in halo for offset in row), default=0)
    packed = _packed(in_state_one(cells), widest_gap=furthest_offset + 1)
    return _as_labels(call_analysis(store, budget, Kernel.clusters, packed, halo))


def grid_labels(store: Store, cells: NDArray[Any], side: int, budget: Budget) -> Labels:
    """Divides cells coarsely, by laying a grid of squares over them, each `side` cells wide.

    Each square that has any cells is treated as one cell, and linked to those within its reach.

    These labels only tell the parts apart. They are not the indices of cells.
    """
    x, y = closed_up(cells[:, :2] // side).T
    # The squares are numbered in reading order, so `unique` both sorts them and drops repeats.
    width = int(x.max()) + 1
    square_numbers, square_of_cell = np.unique(y * width + x, return_inverse=True)
    squares = np.stack([square_numbers % width, square_numbers // width], axis=1)
    return cluster_labels(store, squares, budget)[square_of_cell]


def envelope_labels(
    store: Store, rule: Rule, cells: NDArray[Any], generations: int, budget: Budget
) -> tuple[Labels, int]:
    """Divides cells by their envelope, which is all that is alive in the next so many generations.

    Cells of the envelope are linked if they are within reach. Returns the labels of the given
    cells, and the area of the envelope.
    """
    packed = packed_cells(cells, generations)
    labels, area = call_in_rule(store, rule, budget, Kernel.envelope_clusters, packed, generations)
    return _as_labels(labels), area


def part_labels(
    store: Store, rule: Rule, cells: NDArray[Any], cycle: Cycle, budget: Budget
) -> Labels | None:
    """Divides cells that have this cycle into parts that run alone just as they do together.

    Returns None if too many cells change during the cycle.
    """
    packed = packed_cells(cells, cycle.period)
    labels = call_in_rule(store, rule, budget, Kernel.parts, packed, cycle)
    return None if labels is None else _as_labels(labels)


def acting_together(store: Store, rule: Rule, cells: NDArray[Any], budget: Budget) -> Labels:
    """Divides any cells into parts that run alone as they do together, for one generation."""
    # Only cells that are within reach already can act together, so no gap needs room to spare.
    packed = packed_cells(cells, generations=0)
    labels = call_in_rule(store, rule, budget, Kernel.parts, packed, _ONE_GENERATION)
    return _as_labels(labels or b"")


def packed_cells(cells: NDArray[Any], generations: int) -> bytes:
    """Packs cells for the kernel to run for some generations.

    A wide gap may be narrowed. It stays wide enough that the cells on its two sides cannot come
    within reach in that time, even at the speed of light.
    """
    return _packed(cells, widest_gap=2 * generations + REACH + 1)


def _packed(cells: NDArray[Any], widest_gap: int) -> bytes:
    """The cells as 64-bit integers, closed up if they are too far out for the kernel."""
    # An array of objects holds Python's unbounded integers.
    is_near = cells.dtype != object and cells.min() > -_NEAR and cells.max() < _NEAR
    if not is_near:
        cells = closed_up(cells, widest_gap)
    return cells.astype(np.int64, copy=False).tobytes()


def _as_labels(packed: bytes) -> Labels:
    return np.frombuffer(packed, dtype=np.int64)


def grouped(items: NDArray[Any], labels: NDArray[Any]) -> list[NDArray[Any]]:
    """Splits an array into one for each label, in the order of the labels."""
    order = np.argsort(labels, kind="stable")
    group_starts = np.flatnonzero(np.diff(labels[order])) + 1
    return np.split(items[order], group_starts)


def closed_up(cells: NDArray[Any], widest_gap: int = REACH + 1) -> NDArray[np.int64]:
    """Gives cells small coordinates in the same order, by narrowing the gaps on each axis."""
    x, y, *states = cells.T
    columns = [_narrowed(x, widest_gap), _narrowed(y, widest_gap), *states]
    return np.stack(columns, axis=1).astype(np.int64, copy=False)


def _narrowed(coordinates: NDArray[Any], widest_gap: int) -> NDArray[np.int64]:
    """New coordinates for one axis. They start at 0, and no gap is over `widest_gap`."""
    check_deadline()
    distinct, index_in_distinct = np.unique(coordinates, return_inverse=True)
    before = distinct[:-1]
    after = distinct[1:]
    # The minimum is taken first, as the whole of a gap might not fit in 64 bits.
    gaps = np.minimum(after, before + widest_gap) - before
    narrowed = np.concatenate([[0], np.cumsum(gaps.astype(np.int64))])
    return narrowed[index_in_distinct]


def components(count: int, links: NDArray[Any]) -> NDArray[np.intp]:
    """Labels each node of a graph with the lowest node that it is connected to.

    Args:
        count: the number of nodes, which are numbered from 0.
        links: a 2×N array, in which each column is two nodes that are joined.
    """
    labels = np.arange(count)
    while links.size:
        check_deadline()
        # Point the higher end of each link at the lower, and then follow the pointers to their end.
        np.minimum.at(labels, links.max(axis=0), links.min(axis=0))
        followed = labels[labels]
        while (followed != labels).any():
            labels = followed
            followed = labels[labels]
        # What remains are the links between nodes that still have different labels.
        links = labels[links]
        links = links[:, links[0] != links[1]]
    return labels
