"""Cutting the square of all moves into triangles, along a figure's edges.

A *move* is how far a corner goes in one period, so it is a pair of whole numbers. The triangles
are only a proposal, which the proof checks for itself.
"""

import itertools
from collections import defaultdict

from ...support.budget import Budget
from .figure import Figure

Move = tuple[int, int]
Side = tuple[Move, Move]
Triangle = tuple[Move, Move, Move]


def turn(a: Move, b: Move, c: Move) -> int:
    """Twice the signed area of a triangle. It is zero if the three points are in line."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def squared_length(a: Move, b: Move) -> int:
    return (b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2


def frame(period: int) -> list[Move]:
    """The four outer corners, which nothing can reach, in the order of a positive turn."""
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

    triangles = []
    for a in corners:
        for b in sorted(neighbours[a]):
            for c in sorted(neighbours[a] & neighbours[b]):
                is_in_order = a < min(b, c) and turn(a, b, c) > 0
                if is_in_order and not any(_is_inside(each, (a, b, c)) for each in corners):
                    triangles.append((a, b, c))
    return triangles


def _all_sides(corners: list[Move], edges: list[Side], budget: Budget) -> list[Side]:
    """The edges, and then the shortest further lines that cross no side and pass no corner."""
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
