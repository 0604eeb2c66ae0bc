"""Rectangles of cells."""

from collections.abc import Sequence
from typing import NamedTuple

from .support.arguments import as_tuple
from .support.quantities import bounded, whole
from .support.wording import to_digits


class Box(NamedTuple):
    """A rectangle whose top-left cell is (x, y). x grows rightwards and y downwards."""

    x: int
    y: int
    width: int
    height: int

    def shift(self, dx: int, dy: int) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def around(self, other: "Box") -> "Box":
        """The least rectangle that holds both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        right, bottom = (max(sum(self[axis::2]), sum(other[axis::2])) for axis in (0, 1))
        return Box(x, y, right - x, bottom - y)

    def __repr__(self) -> str:
        x, y, width, height = map(to_digits, self)
        return f"Box(x={x}, y={y}, width={width}, height={height})"


# Stands in for the bounding box of an empty pattern, which has none.
NOWHERE = Box(0, 0, 0, 0)


def as_box(window: Sequence[int]) -> Box:
    """A caller's (x, y, width, height), checked."""
    x, y, width, height = as_tuple(window, 4, "a window is four numbers: x, y, width and height")
    x, y = bounded(x, "x"), bounded(y, "y")
    return Box(x, y, whole(width, "the width", least=0), whole(height, "the height", least=0))


def sliced_box(columns: slice, rows: slice, reach: int) -> Box:
    """The rectangle of two slices of coordinates, whose open ends go as far as `reach`."""
    ends = (columns.start, -reach), (rows.start, -reach), (columns.stop, reach), (rows.stop, reach)
    x, y, right, bottom = (whole(far if end is None else end, "a coordinate") for end, far in ends)
    return Box(x, y, right - x, bottom - y)


def widened(box: Box, margin: int) -> Box:
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def within_square(box: Box, x: int, y: int, side: int) -> Box | None:
    """The part of the box that lies in a square, measured from the square's corner (x, y)."""
    left, right = max(box.x - x, 0), min(box.x + box.width - x, side)
    top, bottom = max(box.y - y, 0), min(box.y + box.height - y, side)
    return Box(left, top, right - left, bottom - top) if left < right and top < bottom else None


def furthest_coordinate(box: Box) -> int:
    """The greatest distance of any of its cells from either axis."""
    return max(-box.x, -box.y, box.x + box.width - 1, box.y + box.height - 1)
