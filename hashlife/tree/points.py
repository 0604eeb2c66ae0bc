"""Cells with their states, as the ash analysis takes them. Importing this imports numpy.

A *point* is a cell that is not empty, given as (x, y, state). In a rule of two states, its state is
always 1. Points are kept as an N×3 array, in reading order.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..rule import Rule
from ..support.quantities import NO_SIZE_LIMIT
from .arrays import from_cells, to_cells
from .fitting import in_rule
from .quadtree import Tree
from .states import MOST_STATES, bits_for, from_planes, planes_of
from .store import Store

Points: TypeAlias = NDArray[Any]
"""It is of int64, or of Python's integers if the coordinates are too large for that."""

# Multiplying a point by this leaves only its place. Adding or subtracting that keeps a state.
_PLACE = np.array([1, 1, 0])


def to_points(tree: Tree) -> Points:
    """Lists a tree's points, marks included. The caller must have borrowed the memory for them."""
    if not (tree and tree.has_states):
        return in_state_one(to_cells(tree, NO_SIZE_LIMIT))

    # A cell is listed once for each bit of its state, and the entries of each cell are then summed.
    planes = [to_cells(plane, NO_SIZE_LIMIT) for plane in planes_of(tree, MOST_STATES)]
    cells = np.concatenate(planes)
    bits = np.repeat(1 << np.arange(len(planes)), [len(plane) for plane in planes])
    _, columns = np.unique(cells[:, 0], return_inverse=True)
    _, rows = np.unique(cells[:, 1], return_inverse=True)
    in_reading_order = rows * len(cells) + columns
    _, firsts, cell_of_entry = np.unique(in_reading_order, return_index=True, return_inverse=True)
    states = np.bincount(cell_of_entry, weights=bits).astype(np.int64)
    return np.column_stack([cells[firsts], states])


def in_state_one(cells: NDArray[Any]) -> Points:
    """The points of an array that begins each row with an x and a y."""
    points = np.ones((len(cells), 3), dtype=cells.dtype)
    points[:, :2] = cells[:, :2]
    return points


def from_points(store: Store, points: Points, rule: Rule) -> Tree:
    """The tree of some points, which may be in any order, with the rule's kind of cells."""
    if rule.states == 2:
        return from_cells(store, points[:, :2])
    states = points[:, 2].astype(np.int64)
    planes = [
        from_cells(store, points[(states & (1 << bit)) != 0, :2])
        for bit in bits_for(states.max(initial=1).item() + 1)
    ]
    return in_rule(from_planes(planes), rule)


def measured_from(points: Points, origin: Points) -> Points:
    """The points, moved so that the place of the one point `origin` becomes (0, 0)."""
    return np.asarray(points - origin * _PLACE)


def placed_at(points: Points, origin: Points) -> Points:
    """Undoes `measured_from`."""
    return np.asarray(points + origin * _PLACE)
