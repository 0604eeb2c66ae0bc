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

    def __repr__(self) -> str:
        x, y, width, height = map(to_digits, self)
        return f"Box(x={x}, y={y}, width={width}, height={height})"


# Stands in for the bounding box of an empty pattern, which has none.
NOWHERE = Box(0, 0, 0, 0)


def as_box(window: Sequence[int]) -> Box:
    """A caller's (x, y, width, height), checked."""
    x, y, width, height = as_tuple(window, 4, "a window is four numbers: x, y, width and height")
    return Box(
        bounded(x, "x"),
        bounded(y, "y"),
        whole(width, "the width", least=0),
        whole(height, "the height", least=0),
    )


def sliced_box(columns: slice, rows: slice, reach: int) -> Box:
    """The rectangle of two slices of coordinates, whose open ends go as far as `reach`."""
    (x, width), (y, height) = _span(columns, reach), _span(rows, reach)
    return Box(x, y, width, height)


def _span(part: slice, reach: int) -> tuple[int, int]:
    start = -reach if part.start is None else whole(part.start, "a coordinate")
    stop = reach if part.stop is None else whole(part.stop, "a coordinate")
    return start, stop - start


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
