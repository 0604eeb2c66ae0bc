"""Which cells a picture or an animation shows, if the caller gives no rectangle as its window.

The *frames* of an animation are the pattern at each of the generations that it shows.
"""

import functools
from collections.abc import Sequence

from ..boxes import NOWHERE, Box
from ..pattern import Pattern

# To find the ships in a frame is slow. So only a sample of the frames is searched, and none is
# searched if any has too many cells.
_MOST_FRAMES_SEARCHED = 48
_MOST_CELLS_SEARCHED = 20_000

# The ships that commonly escape from a reaction have at most this many cells.
_LARGEST_SHIP = 24
# This is a multiple of each of their periods.
_COMMON_SHIP_PERIOD = 12

# A frame is searched a *component* at a time. Two cells are in the same component if one is within
# the 5 by 5 square about the other. This is that square, in RLE.
_NEARBY = "5o$5o$5o$5o$5o!"


def extent(pattern: Pattern) -> Box | None:
    """What a picture shows by default: the pattern's grid if it has one, or else its cells."""
    cells = pattern.bounding_box
    return pattern.rule.bounds(cells) or cells


def extent_without_ships(frames: Sequence[Pattern]) -> Box | None:
    """What an animation shows by default: all of its first frame, and later ones without ships.

    Small ships that escape would make the picture ever wider, and so are left out. If there is
    nothing but ships, they are shown.
    """
    extents = [extent(frame) for frame in frames]
    if _can_search_for_ships(frames) and (others := _boxes_of_all_but_ships(frames)):
        extents = [extents[0], *others]
    boxes = [box for box in extents if box]
    return functools.reduce(Box.around, boxes) if boxes else None


def _can_search_for_ships(frames: Sequence[Pattern]) -> bool:
    """Whether the frames can be divided into components, and are small enough for that."""
    if not frames[0].without_marks().rule.is_plain:
        return False
    return max(frame.population for frame in frames) <= _MOST_CELLS_SEARCHED


def _boxes_of_all_but_ships(frames: Sequence[Pattern]) -> list[Box | None]:
    """The bounding box of each component that is not a ship, in a sample of the frames."""
    spacing = len(frames) // _MOST_FRAMES_SEARCHED + 1
    boxes = []
    for frame in frames[::-spacing]:  # The sample begins at the last frame, which is often widest.
        for component in frame.components(_NEARBY):
            if not _is_ship(component):
                boxes.append(component.bounding_box)
    return boxes


def _is_ship(component: Pattern) -> bool:
    if component.population > _LARGEST_SHIP:
        return False
    later = component[_COMMON_SHIP_PERIOD]  # Indexing a pattern advances it.
    # Equality depends on place, and a digest does not. So this asks for the same shape elsewhere.
    return later != component and later.digest == component.digest


def followed(frames: Sequence[Pattern]) -> list[Pattern]:
    """The frames, shifted so that the front of the pattern stays in its place.

    The *front* is the edge of the bounding box that leads the way. It is taken to move at a steady
    speed, from its first place to its last.
    """
    first = frames[0].bounding_box or NOWHERE
    last = frames[-1].bounding_box or first
    dx = _front_travel(last.x - first.x, (last.x + last.width) - (first.x + first.width))
    dy = _front_travel(last.y - first.y, (last.y + last.height) - (first.y + first.height))
    intervals = max(len(frames) - 1, 1)
    return [
        frame.shift(-_divide_nearest(n * dx, intervals), -_divide_nearest(n * dy, intervals))
        for n, frame in enumerate(frames)
    ]


def _front_travel(low_travel: int, high_travel: int) -> int:
    """How far a pattern's front has moved along an axis, given how far its two edges have moved."""
    if low_travel * high_travel > 0:
        # Both edges went the same way, so the one that went further is the front.
        return max(low_travel, high_travel, key=abs)
    # If one edge stayed, as a puffer's tail does, the sum is the other edge's travel. If the
    # pattern spread equally both ways, the sum is zero.
    return low_travel + high_travel


def _divide_nearest(dividend: int, divisor: int) -> int:
    """The quotient, rounded to the nearest. It is exact for numbers too large for a float."""
    return (2 * dividend + divisor) // (2 * divisor)
