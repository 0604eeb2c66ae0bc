"""Telling apart machines, such as guns, that stand side by side but never affect each other.

Seen from afar, all that moves at one velocity is a single point, or *corner*, of a pattern's
figure. So such machines can have figures of their own only once the pattern has been divided.

A *cluster* is a group of cells that a gap divides from the rest. It is a guess at a machine.
"""

from ...boxes import Box
from ...pattern import Pattern, advanced, box_of, pattern_of, tree_of
from ...support.budget import Budget
from ...tree.ash import MOST_MARKS
from ...tree.clusters import grid_labels, grouped
from ...tree.points import from_points, to_points

# These limit how many clusters are tried as independent machines, for each part and in all.
_MOST_TRIES_OF_A_PART = 8
_MOST_TRIES = 128

# Clusters are found on ever finer grids, down to squares of this side.
_FINEST_GRID = 2

# Parts are compared with the whole at this age, and then each time that the age is quadrupled.
_FIRST_TESTED_AGE = 16


def independent_parts(pattern: Pattern, age: int, budget: Budget) -> list[Pattern]:
    """The pattern, divided at its gaps into parts that run alone just as they do together.

    That is tested at `age`, and at the powers of four from 16 up to it. The parts come in reading
    order.
    """
    parts = []
    undivided = [pattern]  # A stack, whose top is the next in reading order.
    tries_left = _MOST_TRIES
    while undivided:
        part = undivided.pop()
        for cluster in _clusters(part, budget)[:tries_left]:
            tries_left -= 1
            if _runs_apart(part, cluster, age, budget):
                undivided += reversed(_in_reading_order(cluster, part - cluster))
                break
        else:
            parts.append(part)
    return parts


def _clusters(pattern: Pattern, budget: Budget) -> list[Pattern]:
    """Some clusters of a pattern's cells. Those that stand furthest from the rest come first.

    A grid of squares is laid over the cells, and occupied squares that are near each other make a
    cluster. This is repeated with ever smaller squares, which show ever narrower gaps.
    """
    tree = tree_of(pattern)
    if not tree.has_at_most(MOST_MARKS):  # Not even ash is taken apart beyond this many cells.
        return []
    cells = to_points(tree)
    offsets = (cells - cells.min(axis=0))[:, :2]
    clusters: list[Pattern] = []
    side = int(offsets.max()) // 2
    while side >= _FINEST_GRID and len(clusters) < _MOST_TRIES_OF_A_PART:
        budget.spend(len(cells))
        # Each cell gets a label, which it shares with the others of its cluster.
        labels = grid_labels(tree.store, offsets, side, budget)
        groups = sorted(grouped(cells, labels), key=len, reverse=True)
        if len(groups) <= 2:
            # A lone group is the whole pattern, and so divides nothing. If there are two groups,
            # both divide the pattern in the same way, so only one need be tried.
            groups.pop()
        for group in groups:
            if len(clusters) == _MOST_TRIES_OF_A_PART:
                break
            own_cells = from_points(tree.store, group, pattern.rule)
            cluster = pattern_of(pattern.engine, own_cells, pattern.rule)
            if cluster not in clusters:
                clusters.append(cluster)
        side = (2 * side) // 3
    return [cluster.replace(generation=pattern.generation) for cluster in clusters]


def _in_reading_order(one: Pattern, other: Pattern) -> list[Pattern]:
    """Two parts from left to right or from top to bottom, whichever way they are further apart."""
    gap_in_x, gap_in_y = _gaps(box_of(one), box_of(other))
    if gap_in_x > gap_in_y:
        return sorted([one, other], key=lambda part: box_of(part).x)
    return sorted([one, other], key=lambda part: box_of(part).y)


def _gaps(a: Box, b: Box) -> tuple[int, int]:
    """The distance between two boxes on each axis. It is negative where they overlap."""
    return (
        max(b.x - (a.x + a.width), a.x - (b.x + b.width)),
        max(b.y - (a.y + a.height), a.y - (b.y + b.height)),
    )


def _runs_apart(whole: Pattern, part: Pattern, last_age: int, budget: Budget) -> bool:
    """Whether a part and the rest, each run alone, still add up to the whole at each tested age."""
    rest = whole - part
    age = 0
    while age < last_age:
        next_age = min(max(4 * age, _FIRST_TESTED_AGE), last_age)
        whole = advanced(whole, next_age - age, budget)
        part = advanced(part, next_age - age, budget)
        rest = advanced(rest, next_age - age, budget)
        if (part | rest) != whole or (part & rest):
            return False
        age = next_age
    return True
