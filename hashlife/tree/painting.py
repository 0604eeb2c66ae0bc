"""How full each pixel of a picture is. This makes no macrocells, so a full store can still draw.

The kernel measures in *bits*. A cell of two states is one bit. A cell of many states is a block of
4×4 bits, half of which are set unless the cell is in state 0.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .._core import LEAF_LEVEL, Kernel
from .._core import shade as shade
from ..boxes import Box
from .quadtree import Tree, corner_of


class _ShownRange(NamedTuple):
    """The columns, or the rows, of a root that a picture shows.

    The kernel goes down the tree as far as *units*: squares that are as large as a pixel, but no
    smaller than a leaf and no larger than the root. Pixels need not line up with units. If they do
    not, the edge of a pixel *cuts* each unit, and the unit's cells are shared between the pixels on
    either side. The cut is in the same place in every unit.
    """

    first: int
    """The first bit that is shown, counted from the root's edge."""
    last: int
    units: int
    """How many units those bits lie in."""
    cut: int
    """How many bits lie between the start of a unit and the first pixel that begins in it."""
    pixel: int
    """The pixel that begins at the first unit's cut. It may be just outside the picture."""


def paint(tree: Tree, box: Box, pixel_level: int, grid: Any, weights: Sequence[float] = ()) -> None:
    """Fills an array of zeros with the share of each pixel's cells that are alive.

    Args:
        box: the cells to show. The pixels start at its corner, and painting is quickest if they
            line up with the tree's own squares.
        pixel_level: a pixel is 2^pixel_level cells wide.
        grid: the array to fill, which is contiguous and has two dimensions. It is of float32, or
            may be of uint8 if each pixel is a single cell.
        weights: what a cell of each of the 256 states counts for, which must be 0 for state 0.
            Without them, a cell of a rule with many states counts as half of a live one.
    """
    # A cell is 2^scale bits wide. The root's corner and the box are in cells, and all else in bits.
    scale = tree.scale
    root_level = tree.root.level
    pixel_level += scale
    left, top = corner_of(tree.level)
    across = _shown_range((box.x - left) << scale, box.width << scale, root_level, pixel_level)
    down = _shown_range((box.y - top) << scale, box.height << scale, root_level, pixel_level)
    if across and down:
        tree.store.call(Kernel.paint, tree.root, pixel_level, across, down, grid, list(weights))


def _shown_range(start: int, length: int, root_level: int, pixel_level: int) -> _ShownRange | None:
    """What a picture shows along one axis, or None if it misses the root.

    Args:
        start: the bit at which the picture begins, counted from the root's edge. It is negative if
            the picture begins before the root.
        length: how many bits the picture covers.
    """
    first = max(start, 0)
    last = min(start + length, 1 << root_level) - 1
    if first > last:
        return None

    unit_level = min(max(pixel_level, LEAF_LEVEL), root_level)
    first_unit = first >> unit_level
    last_unit = last >> unit_level
    # This is where the first unit begins, counted from the picture's edge.
    unit_start = (first_unit << unit_level) - start
    cut = (-unit_start) % (1 << pixel_level)  # This is the distance on to a pixel's edge.
    if cut >= (1 << unit_level):  # The unit is the whole root, and lies within one pixel.
        cut = 0
    pixel = (unit_start + cut) >> pixel_level
    return _ShownRange(first, last, last_unit - first_unit + 1, cut, pixel)
