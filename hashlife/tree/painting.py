"""How full each pixel of a picture is. It makes no macrocells, so a full store can still draw."""

from collections.abc import Sequence
from typing import Any

from .._core import LEAF_LEVEL, Kernel
from .._core import shade as shade
from ..boxes import Box
from .quadtree import Tree, corner_of


def paint(tree: Tree, box: Box, pixel_level: int, grid: Any, weights: Sequence[float] = ()) -> None:
    """Fills an array of zeros with the live share of each square of the box.

    The array is two-dimensional and contiguous, of float32 or (for single cells) uint8. Its
    pixels are 2^pixel_level cells wide, and start at the box's corner. It is quickest if that lies
    on the tree's own grid of such squares. Cells of many states count by their 256 `weights`, or
    else as half of a live cell.
    """
    level, scale, pixel_level = tree.root.level, tree.scale, pixel_level + tree.scale
    left, top = corner_of(tree.level)
    across = _stretch(box.x - left << scale, box.width << scale, level, pixel_level)
    down = _stretch(box.y - top << scale, box.height << scale, level, pixel_level)
    if across and down:
        tree.store.call(Kernel.paint, tree.root, pixel_level, across, down, grid, list(weights))


def _stretch(start: int, length: int, level: int, pixel_level: int) -> tuple[int, ...] | None:
    """The kernel's `Stretch` (walks/painting.hpp), or None if it misses the root."""
    first, last = max(start, 0), min(start + length, 1 << level) - 1
    if first > last:
        return None
    unit_level = min(max(pixel_level, LEAF_LEVEL), level)
    distance = (first >> unit_level << unit_level) - start
    cut = -distance & (1 << pixel_level) - 1
    if cut >> unit_level:  # The whole root lies within one pixel.
        cut = 0
    units = (last >> unit_level) - (first >> unit_level) + 1
    return first, last, units, cut, distance + cut >> pixel_level
