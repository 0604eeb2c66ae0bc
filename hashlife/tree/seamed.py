"""Running any bounded grid but a torus. The kernel steps these a generation at a time, on tiles.

A *seam* is some cells along an edge, and the place outside the grid where they are seen from the
other side of a join. A grid's width or height is 0 if that side is infinite.
"""

import functools

from .._core import Kernel
from ..boxes import NOWHERE, Box, within_square
from ..errors import LimitError
from ..rule import Rule
from ..rule.grids import Grid
from ..rule.seams import Seam, seams_of
from ..support.budget import Budget
from .compiling import compiled_for_one_step
from .quadtree import Tree

# Tiles have coordinates of 64 bits, so a root may be of this level at most.
_HIGHEST_LEVEL = 58

# An infinite side of a grid is cut off this far from the origin, where no cell will ever get.
_FAR = 1 << (_HIGHEST_LEVEL + 1)


def step_watching(
    tree: Tree, rule: Rule, watched: Box, generations: int, budget: Budget
) -> tuple[Tree, int]:
    """Advances a tree on its rule's grid, and returns the later tree and the generations run.

    It stops short of `generations` only if a live cell has come into the `watched` rectangle.
    """
    grid = rule.meaning.grid
    assert grid
    if tree.root.level <= _HIGHEST_LEVEL:
        return _step_near_origin(tree, rule, grid, watched, generations, budget)

    # The cells have gone far along an infinite side, where one place is like another. So they are
    # moved to the origin, advanced there, and moved back.
    box = tree.bounding_box() or NOWHERE
    dx = box.x if grid.width == 0 else 0
    dy = box.y if grid.height == 0 else 0
    near = tree.shifted(-dx, -dy)
    if near.root.level > _HIGHEST_LEVEL:
        raise LimitError(
            f"on the grid {grid}, cells must be within 2^54 of one another; run them in parts"
        )
    later, age = _step_near_origin(near, rule, grid, watched.shift(-dx, -dy), generations, budget)
    return later.shifted(dx, dy), age


def _step_near_origin(
    tree: Tree, rule: Rule, grid: Grid, watched: Box, generations: int, budget: Budget
) -> tuple[Tree, int]:
    # The kernel runs two rules by turns. They differ only if the rule *strobes*, which is when its
    # empty space is alive in odd generations. The tree of such a generation holds the dead cells.
    with budget.binding():
        root, age = tree.store.call(
            Kernel.step_grid,
            tree.root,
            compiled_for_one_step(rule, from_odd=tree.is_odd),
            compiled_for_one_step(rule, from_odd=not tree.is_odd),
            _kernel_rectangle(grid.box(_FAR)),
            _kernel_seams(grid),
            _kernel_rectangle(_part_within_reach(watched)),
            generations,
        )
    later = tree.with_root(root)
    if rule.strobes and age % 2 == 1:
        later.is_odd = not tree.is_odd
    return later, age


def _part_within_reach(box: Box) -> Box:
    """The part of a rectangle that is within `_FAR` of the origin, and so fits in 64 bits."""
    part = within_square(box, -_FAR, -_FAR, 2 * _FAR)  # It is measured from the square's corner.
    return part.shift(-_FAR, -_FAR) if part else NOWHERE


def _kernel_rectangle(box: Box) -> tuple[int, int, int, int]:
    """The left and top of a rectangle, and the column and row just beyond it.

    The kernel counts from a root's centre, which is a pattern's (0, 1). So the kernel's y is one
    less than a pattern's.
    """
    top = box.y - 1
    return box.x, top, box.x + box.width, top + box.height


@functools.lru_cache(maxsize=16)
def _kernel_seams(grid: Grid) -> tuple[tuple[int, ...], ...]:
    return tuple(_kernel_seam(seam) for seam in seams_of(grid))


def _kernel_seam(seam: Seam) -> tuple[int, ...]:
    """The seam's rectangle, and the a, b, u, c, d, v that take (x, y) to (ax+by+u, cx+dy+v)."""
    # In a pattern's coordinates, the seam takes (x, y) to (ax+by+move_x, cx+dy+move_y).
    a, b, c, d = seam.orientation
    move_x, move_y = seam.move
    # The kernel's y is one less. So y+1 takes the place of y, and 1 comes off the new y.
    u = move_x + b
    v = move_y + d - 1
    return (*_kernel_rectangle(seam.cells), a, b, u, c, d, v)
