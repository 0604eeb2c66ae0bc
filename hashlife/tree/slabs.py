"""Cutting whole columns or whole rows out of a tree."""

import enum

from ..boxes import Box
from .quadtree import Tree


class Axis(enum.IntEnum):
    X = 0
    Y = 1

    @property
    def other(self) -> "Axis":
        return Axis.Y if self is Axis.X else Axis.X


def slab(tree: Tree, axis: int, start: int, length: int) -> Tree:
    """The cells whose coordinate on one axis is in a range: some whole columns, or whole rows."""
    far = tree.reach  # No cell is this far from either axis.
    if axis == Axis.X:
        return tree.cropped(Box(start, -far, length, 2 * far))
    return tree.cropped(Box(-far, start, 2 * far, length))
