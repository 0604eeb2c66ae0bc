"""The grids that the kernel takes a generation at a time, on flat tiles: all but the torus."""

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
    """A later tree, and how many generations later it is.

    That is fewer than were asked for only if a cell has come into the watched rectangle.
    """
    grid = rule.meaning.grid
    assert grid
    if tree.root.level <= _HIGHEST_LEVEL:
        return _step_near_origin(tree, rule, grid, watched, generations, budget)

    # The cells have gone far along an infinite side, where one place is like another.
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
    with budget.binding():
        root, age = tree.store.call(
            Kernel.step_grid,
            tree.root,
            compiled_for_one_step(rule, from_odd=tree.is_odd),
            compiled_for_one_step(rule, from_odd=not tree.is_odd),
            _kernel_rectangle(grid.box(_FAR)),
            [_kernel_seam(seam) for seam in seams_of(grid)],
            _kernel_rectangle(_part_within_reach(watched)),
            generations,
        )
    later = tree.with_root(root)
    if rule.strobes and age % 2 == 1:
        later.is_odd = not tree.is_odd
    return later, age


def _part_within_reach(box: Box) -> Box:
    part = within_square(box, -_FAR, -_FAR, 2 * _FAR)
    return part.shift(-_FAR, -_FAR) if part else NOWHERE


def _kernel_rectangle(box: Box) -> tuple[int, int, int, int]:
    """The left and top of a rectangle, and the column and row just beyond it.

    The kernel counts from a root's centre, so its y is one less than a pattern's.
    """
    top = box.y - 1
    return box.x, top, box.x + box.width, top + box.height


def _kernel_seam(seam: Seam) -> tuple[int, ...]:
    """The seam's rectangle, and the a, b, u, c, d, v that take (x, y) to (ax+by+u, cx+dy+v)."""
    a, b, c, d = seam.orientation
    dx, dy = seam.move
    # The kernel's y is one less, both before the turn and after it.
    u = dx + b
    v = dy + d - 1
    return (*_kernel_rectangle(seam.cells), a, b, u, c, d, v)
