"""Rectangles of cells."""

from collections.abc import Sequence
from typing import NamedTuple

from .support.arguments import as_tuple
from .support.quantities import as_integer, bounded
from .support.wording import to_digits


class Box(NamedTuple):
    """A rectangle whose top-left cell is (x, y). x grows rightwards and y downwards."""

    x: int
    y: int
    width: int
    height: int

    def shift(self, dx: int, dy: int) -> "Box":
        """The same rectangle, moved right by dx and down by dy."""
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def around(self, other: "Box") -> "Box":
        """The smallest rectangle that holds both this one and the other."""
        left = min(self.x, other.x)
        top = min(self.y, other.y)
        right = max(self.x + self.width, other.x + other.width)
        bottom = max(self.y + self.height, other.y + other.height)
        return Box(left, top, right - left, bottom - top)

    def __repr__(self) -> str:
        # The usual repr would fail on an integer of several thousand digits.
        x, y, width, height = map(to_digits, self)
        return f"Box(x={x}, y={y}, width={width}, height={height})"


# This stands in for the bounding box of an empty pattern, which has none.
NOWHERE = Box(0, 0, 0, 0)


def as_box(numbers: Sequence[int]) -> Box:
    """Checks a caller's (x, y, width, height), and returns it as a Box."""
    x, y, width, height = as_tuple(numbers, 4, "a window is four numbers: x, y, width and height")
    return Box(
        bounded(x, "x"),
        bounded(y, "y"),
        as_integer(width, "the width", least=0),
        as_integer(height, "the height", least=0),
    )


def sliced_box(columns: slice, rows: slice, reach: int) -> Box:
    """The rectangle that `pattern[columns, rows]` means.

    A slice with no start begins at `-reach`, and one with no stop ends at `reach`. The caller
    chooses a reach that is beyond all the pattern's cells.
    """
    left = _slice_end(columns.start, if_open=-reach)
    top = _slice_end(rows.start, if_open=-reach)
    right = _slice_end(columns.stop, if_open=reach)
    bottom = _slice_end(rows.stop, if_open=reach)
    return Box(left, top, right - left, bottom - top)


def _slice_end(end: int | None, if_open: int) -> int:
    return if_open if end is None else as_integer(end, "a coordinate")


def widened(box: Box, margin: int) -> Box:
    """The box with a margin of this many cells added on all four sides."""
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def within_square(box: Box, x: int, y: int, side: int) -> Box | None:
    """The part of the box that lies in a square, or None if the two do not overlap.

    The square's top-left cell is (x, y), and the result is measured from that cell.
    """
    left = max(box.x - x, 0)
    top = max(box.y - y, 0)
    right = min(box.x + box.width - x, side)
    bottom = min(box.y + box.height - y, side)
    if left >= right or top >= bottom:
        return None
    return Box(left, top, right - left, bottom - top)


def furthest_coordinate(box: Box) -> int:
    """The greatest absolute value of x or y among the cells of the box."""
    return max(-box.x, -box.y, box.x + box.width - 1, box.y + box.height - 1)
