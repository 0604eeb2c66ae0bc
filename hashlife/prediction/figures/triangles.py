"""Cutting a growing pattern's figure into triangles, for the proof of growth.

A *figure* has *corners*, which are parts that repeat and keep a steady velocity, such as a gun or
the first glider of its stream. Its *edges*, such as that stream, each join two corners.

A corner's *move* is how far it goes in the figure's period, so it is a pair of whole numbers. Here
each corner is drawn as a point at its move, inside a square that is called the *frame*. The frame
is then cut into triangles. They are only a proposal, which the proof checks for itself.
"""

import itertools
from collections import defaultdict

from ...support.budget import Budget
from .figure import Figure

Move = tuple[int, int]
Side = tuple[Move, Move]
Triangle = tuple[Move, Move, Move]


def turn(a: Move, b: Move, c: Move) -> int:
    """Twice the signed area of a triangle.

    It is positive if a, b and c go clockwise (with y downwards), and zero if they are in line.
    """
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def squared_length(a: Move, b: Move) -> int:
    return (b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2


def frame(period: int) -> list[Move]:
    """The moves of the frame's four corners, in the order of a positive turn.

    They go at twice the speed of light, so nothing in the pattern can reach them.
    """
    far = 2 * period
    return [(-far, -far), (far, -far), (far, far), (-far, far)]


def triangles_of(figure: Figure, budget: Budget) -> list[Triangle]:
    """Triangles that cover the frame, and have the figure's edges among their sides.

    Each has a positive turn, and begins with the corner that sorts first.
    """
    period = figure.period
    corners = [corner.travel(period) for corner in figure.corners] + frame(period)
    edges = [(edge.start.travel(period), edge.end.travel(period)) for edge in figure.edges]
    neighbours: defaultdict[Move, set[Move]] = defaultdict(set)
    for a, b in _all_sides(corners, edges, budget):
        neighbours[a].add(b)
        neighbours[b].add(a)

    # Three corners that are all joined to each other make a triangle, unless it has a corner inside
    # it. It is met in six orders, of which just one is kept.
    triangles = []
    for a in corners:
        for b in sorted(neighbours[a]):
            for c in sorted(neighbours[a] & neighbours[b]):
                is_in_order = a < min(b, c) and turn(a, b, c) > 0
                if is_in_order and not any(_is_inside(each, (a, b, c)) for each in corners):
                    triangles.append((a, b, c))
    return triangles


def _all_sides(corners: list[Move], edges: list[Side], budget: Budget) -> list[Side]:
    """The sides of all the triangles: the edges, and more lines between corners, shortest first.

    A line is left out if it crosses a side that is already chosen, or passes through a corner.
    """
    sides = list(edges)
    lines = sorted(itertools.combinations(corners, 2), key=lambda line: squared_length(*line))
    for line in lines:
        budget.spend(len(sides))
        if any(_cross(line, side) for side in sides):
            continue
        if not any(_is_between(corner, line) for corner in corners):
            sides.append(line)
    return sides


def _cross(one: Side, other: Side) -> bool:
    """Whether the ends of each segment are on opposite sides of the other."""
    a, b = one
    c, d = other
    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0


def _is_between(point: Move, side: Side) -> bool:
    """Whether a point is on a segment, and is not one of its ends."""
    a, b = side
    # Points that are in line sort in their order along that line.
    return turn(a, b, point) == 0 and min(a, b) < point < max(a, b)


def _is_inside(point: Move, triangle: Triangle) -> bool:
    """Whether a point is strictly inside a triangle that has a positive turn."""
    a, b, c = triangle
    return turn(a, b, point) > 0 and turn(b, c, point) > 0 and turn(c, a, point) > 0
