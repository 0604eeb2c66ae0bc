"""A torus, as a pattern that repeats across the plane.

Copies of the torus are laid around it, out to the distance that light could cover in a leap. The
leap is then made on the plane, and the torus is cut out again. So a torus leaps like any pattern.

A *lap* along an axis is the move from one copy to the next. If one pair of the torus's edges is
joined with a shift, the copies are laid like bricks: each lap across those edges also moves a copy
along them.

The torus itself starts at -(side // 2) on each axis. A side of 0 is infinite, and has no laps.
"""

import functools

from ..boxes import NOWHERE, Box, widened
from ..rule import Rule
from ..rule.grids import Grid
from ..support.budget import Budget
from .plane import leap_on_plane
from .quadtree import Tree
from .slabs import Axis, slab


def advanced_on_torus(tree: Tree, rule: Rule, grid: Grid, generations: int, budget: Budget) -> Tree:
    """The tree so many generations later, by a leap on the plane."""
    with budget.binding():
        tree = unrolled(tree, grid, generations)
    while generations:  # A leap may land short.
        tree, done = leap_on_plane(tree, rule, generations, budget, lands_when_spent=False)
        generations -= done
        # Nothing that is further away than this can reach the torus in the time that is left.
        tree = tree.cropped(widened(grid.box(tree.reach), generations))
    return tree


def wrapped_round(tree: Tree, grid: Grid) -> Tree:
    """Cells from anywhere on the plane, each moved to the same cell of the torus itself."""
    for axis in _axes_in_order(grid):
        side = _side(grid, axis)
        if side == 0:
            continue
        edge = -(side // 2)
        first, last = _ends(tree.bounding_box() or NOWHERE, axis)
        # Copy n is n laps from the torus. These are the copies that the bounding box overlaps.
        laps = range((first - edge) // side, (last - edge) // side + 1)
        pieces = [_moved(slab(tree, axis, edge + n * side, side), grid, axis, -n) for n in laps]
        tree = functools.reduce(Tree.__or__, pieces)
    return tree


def unrolled(tree: Tree, grid: Grid, margin: int) -> Tree:
    """The torus with its copies on the plane, as far as a margin beyond its edges."""
    for axis in _axes_in_order(grid):
        if _side(grid, axis):
            tree = _unrolled_along(tree, grid, axis, margin)
    return tree


def _unrolled_along(tree: Tree, grid: Grid, axis: Axis, margin: int) -> Tree:
    """Lays copies along one axis. Each round triples them, so even a wide margin takes few."""
    side = _side(grid, axis)
    copies = 1
    while True:
        margin_so_far = side * (copies // 2)
        if margin_so_far >= margin:
            return tree
        # The copies so far are a row, with the torus in its middle. The end of that row is repeated
        # before it, and its beginning after it, but only as much of each as the margin needs.
        start = -(side // 2) - margin_so_far
        length = side * copies
        wanted = min(margin - margin_so_far, length)
        before = _moved(slab(tree, axis, start + length - wanted, wanted), grid, axis, -copies)
        after = _moved(slab(tree, axis, start, wanted), grid, axis, copies)
        added = before | after
        if _is_shifted_across(grid, axis):
            added = _without_overhang(added, grid, axis.other)
        tree |= added
        copies *= 3


def _without_overhang(tree: Tree, grid: Grid, axis: Axis) -> Tree:
    """Moves back by one lap any cells that a shift has pushed past the torus's far edge.

    The far edge is the right or the bottom one. `_moved` never shifts cells past the other.
    """
    side = _side(grid, axis)
    far_edge = side - side // 2
    overhang = slab(tree, axis, far_edge, side)
    return (tree - overhang) | _moved(overhang, grid, axis, -1)


def _moved(tree: Tree, grid: Grid, axis: Axis, laps: int) -> Tree:
    """The copy of some cells that is so many laps away along an axis.

    If those laps cross the shifted edges, each also moves the copy by minus the grid's shift on the
    other axis. That move is taken modulo the other side, so it is never negative, and is less than
    one lap.
    """
    along = laps * _side(grid, axis)
    aside = 0
    if _is_shifted_across(grid, axis):
        aside = (-laps * grid.shift) % _side(grid, axis.other)
    return tree.shifted(along, aside) if axis is Axis.X else tree.shifted(aside, along)


def _axes_in_order(grid: Grid) -> tuple[Axis, Axis]:
    """Both axes, in the order in which to wrap or unroll them.

    The first is the one whose laps cross any shifted edges, as those laps change the other
    coordinate too. A grid is *sideways* if its shifted edges are the left and the right.
    """
    return (Axis.X, Axis.Y) if grid.is_sideways else (Axis.Y, Axis.X)


def _is_shifted_across(grid: Grid, axis: Axis) -> bool:
    """Whether a lap along this axis crosses the edges that are joined with a shift."""
    return grid.shift != 0 and axis is _axes_in_order(grid)[0]


def _side(grid: Grid, axis: Axis) -> int:
    return grid.width if axis is Axis.X else grid.height


def _ends(box: Box, axis: Axis) -> tuple[int, int]:
    """The first and last coordinates of a rectangle on one axis."""
    if axis is Axis.X:
        return box.x, box.x + box.width - 1
    return box.y, box.y + box.height - 1
