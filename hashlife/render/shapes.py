"""The ready-made sets of icons, which are drawn as polygons and so are sharp at any size.

A *shape* is some polygons in a square whose side is 1, with y growing downwards. A point is filled
if it lies in an odd number of them, so one polygon can cut a hole in another.
"""

import math

from ..rule.von_neumann import states as von_neumann
from ..rule.von_neumann.states import Direction

Polygon = list[tuple[float, float]]
Shape = list[Polygon]

_CIRCLE_SIDES = 48

_SQUARE: Polygon = [(0, 0), (1, 0), (1, 1), (0, 1)]
_LOWER_LEFT: Polygon = [(0, 0.06), (0.94, 1), (0, 1)]
_UPPER_RIGHT: Polygon = [(0.06, 0), (1, 0), (1, 0.94)]

# This is a hexagon as it looks on the square grid, with an edge towards each of the six neighbours.
_SLANTED_HEXAGON: Polygon = [(0, 0.25), (0.25, 0), (0.75, 0.25), (1, 0.75), (0.75, 1), (0.25, 0.75)]

# These are the upper halves of two signs that point east.
_HALF_ARROW: Polygon = [(0.08, 0.39), (0.48, 0.39), (0.48, 0.12), (0.94, 0.5)]
_HALF_CHEVRON: Polygon = [(0.32, 0.5), (0.06, 0.14), (0.28, 0.14), (0.54, 0.5)]
_CHEVRON_SPACING = 0.4


def shape_of(set_name: str, state: int) -> Shape:
    """A state's icon, in one of Golly's four named sets or in von Neumann's."""
    if set_name == "circles":
        return [_regular(_CIRCLE_SIDES, 0.47)]
    if set_name == "diamonds":
        return [_diamond(0.5)]
    if set_name == "hexagons":
        return [_SLANTED_HEXAGON]
    if set_name == "triangles":  # A cell stands for two triangles, which are the bits of its state.
        return [triangle for bit, triangle in ((1, _LOWER_LEFT), (2, _UPPER_RIGHT)) if state & bit]
    if state < von_neumann.ORDINARY:
        return _sensitised(state)
    if state < von_neumann.CONFLUENT_00:
        return _transmission(state)
    return _confluent(state)


def _sensitised(state: int) -> Shape:
    """A disc with the bits that the cell has read: a tall slot for 1, and a short one for 0."""
    [bits] = (bits for bits, each in von_neumann.SENSITISED.items() if each == state)
    shape = [_regular(_CIRCLE_SIDES, 0.47)]
    for place, bit in enumerate(bits):
        middle = 0.5 + 0.25 * (place - (len(bits) - 1) / 2)
        shape.append(_bar(0.15, 0.6 if bit == "1" else 0.16, middle))
    return shape


def _transmission(state: int) -> Shape:
    """An arrow for an ordinary cell, and two chevrons for a special one.

    In an excited cell the sign is cut out of a full square, so that pulses stand out along a wire.
    """
    direction = Direction((state - von_neumann.ORDINARY) % len(Direction))
    kind = state - direction
    if kind in (von_neumann.ORDINARY, von_neumann.EXCITED_ORDINARY):
        sign = [_with_lower_half(_HALF_ARROW)]
    else:
        chevron = _with_lower_half(_HALF_CHEVRON)
        sign = [chevron, [(x + _CHEVRON_SPACING, y) for x, y in chevron]]
    for _ in range(direction):
        sign = [[(y, 1 - x) for x, y in polygon] for polygon in sign]  # A quarter turn to the left.
    if kind in (von_neumann.EXCITED_ORDINARY, von_neumann.EXCITED_SPECIAL):
        return [_SQUARE, *sign]
    return sign


def _confluent(state: int) -> Shape:
    """A diamond, which fills as it takes in pulses. At a crossing, each pulse is a slot."""
    outer = _diamond(0.5)
    across = _bar(0.62, 0.16)
    down = _bar(0.16, 0.62)
    return {
        von_neumann.CONFLUENT_00: [outer, _diamond(0.32)],
        von_neumann.CONFLUENT_01: [outer, _diamond(0.36), _diamond(0.2)],
        von_neumann.CONFLUENT_10: [outer, _diamond(0.16)],
        von_neumann.CONFLUENT_11: [outer],
        von_neumann.CROSSING_HORIZONTAL: [outer, across],
        von_neumann.CROSSING_VERTICAL: [outer, down],
        # The two slots would fill their overlap again, so a third polygon cuts it out once more.
        von_neumann.CROSSING_BOTH: [outer, across, down, _bar(0.16, 0.16)],
    }[state]


def _with_lower_half(upper: Polygon) -> Polygon:
    return upper + [(x, 1 - y) for x, y in reversed(upper)]


def _bar(width: float, height: float, middle: float = 0.5) -> Polygon:
    """A rectangle whose centre is at (middle, 0.5)."""
    return [(middle + (x - 0.5) * width, 0.5 + (y - 0.5) * height) for x, y in _SQUARE]


def _diamond(radius: float) -> Polygon:
    return _regular(4, radius)


def _regular(sides: int, radius: float) -> Polygon:
    angles = [math.tau * corner / sides for corner in range(sides)]
    return [(0.5 + radius * math.cos(angle), 0.5 + radius * math.sin(angle)) for angle in angles]
