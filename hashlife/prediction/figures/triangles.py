"""Cutting the square of all moves into triangles, along a figure's edges."""

import itertools
from collections import defaultdict

from ...support.budget import Budget
from .figure import Figure

Move = tuple[int, int]
"""How far a corner goes in a period."""

Triangle = tuple[Move, Move, Move]


def turn(a: Move, b: Move, c: Move) -> int:
    """Twice the signed area of a triangle. It is zero if the three are in line."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def squared_length(a: Move, b: Move) -> int:
    return (b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2


def frame(period: int) -> list[Move]:
    """The four outer corners, which nothing can reach, in the order of a positive turn."""
    return [(2 * period * x, 2 * period * y) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def triangles_of(figure: Figure, budget: Budget) -> list[Triangle]:
    """After the figure's own edges, the shortest that cross none are taken."""
    period = figure.period
    moves = [corner.travel(period) for corner in figure.corners] + frame(period)
    taken = [(edge.start.travel(period), edge.end.travel(period)) for edge in figure.edges]
    for a, b in sorted(itertools.combinations(moves, 2), key=lambda ends: squared_length(*ends)):
        budget.spend(len(taken))
        if not any(_crosses(a, b, *other) for other in taken) and not any(
            not turn(a, b, c) and min(a, b) < c < max(a, b) for c in moves
        ):
            taken.append((a, b))
    joined: defaultdict[Move, set[Move]] = defaultdict(set)
    for a, b in taken:
        joined[a].add(b)
        joined[b].add(a)
    return [
        (a, b, c)
        for a in moves
        for b in sorted(joined[a])
        for c in sorted(joined[a] & joined[b])
        if a < min(b, c)
        and turn(a, b, c) > 0
        and not any(min(turn(a, b, x), turn(b, c, x), turn(c, a, x)) > 0 for x in moves)
    ]


def _crosses(a: Move, b: Move, c: Move, d: Move) -> bool:
    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
