"""Machines that stand side by side, and so look like one head from afar."""

from ...pattern import Pattern, advanced, box_of, tree_of
from ...support.budget import Budget
from ...tree.ash import MOST_MARKS
from ...tree.clusters import grid_labels, grouped

_TRIES_OF_A_PART, _MOST_TRIES = 8, 128
_FINEST_GRID = 2
_FIRST_AGE = 16


def independent_parts(pattern: Pattern, age: int, budget: Budget) -> list[Pattern]:
    """The pattern, divided at its gaps into parts that run alone just as they do together. That is
    tested at every power of four up to the age."""
    parts, undivided, tries_left = [], [pattern], _MOST_TRIES
    while undivided:
        part = undivided.pop()
        for first in _clusters(part, budget)[:tries_left]:
            tries_left -= 1
            if _run_apart(part, first, age, budget):
                undivided += reversed(_in_order(first, part - first))
                break
        else:
            parts.append(part)
    return parts


def _clusters(pattern: Pattern, budget: Budget) -> list[Pattern]:
    """Those that stand furthest from the rest come first."""
    if pattern.population > MOST_MARKS:
        return []
    cells, found = pattern.cells(), dict[Pattern, None]()
    near = cells - cells.min(axis=0)
    side = int(near.max()) // 2
    while side >= _FINEST_GRID and len(found) < _TRIES_OF_A_PART:
        budget.spend(len(cells))
        groups = grouped(cells, grid_labels(tree_of(pattern).store, near, side, budget))
        # Of two clusters, either will do.
        for group in sorted(groups, key=len, reverse=True)[: 1 if len(groups) == 2 else None]:
            if groups[1:] and len(found) < _TRIES_OF_A_PART:
                found[Pattern.from_cells(group, pattern.rule, engine=pattern.engine)] = None
        side = side * 2 // 3
    return [each.replace(generation=pattern.generation) for each in found]


def _in_order(one: Pattern, other: Pattern) -> list[Pattern]:
    """From left to right or from top to bottom, whichever way they are further apart."""
    a, b = box_of(one), box_of(other)
    gaps = [max(b[i] - a[i] - a[i + 2], a[i] - b[i] - b[i + 2]) for i in (0, 1)]
    return sorted([one, other], key=lambda each: box_of(each)[gaps[1] >= gaps[0]])


def _run_apart(whole: Pattern, first: Pattern, age: int, budget: Budget) -> bool:
    second, reached = whole - first, 0
    while reached < age:
        step = min(max(4 * reached, _FIRST_AGE), age) - reached
        whole, first, second = (advanced(each, step, budget) for each in (whole, first, second))
        if first | second != whole or first & second:
            return False
        reached += step
    return True
