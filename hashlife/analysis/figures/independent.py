"""Machines that stand side by side, and so look like one head from afar."""

from __future__ import annotations

import numpy as np

from ...pattern import Pattern, advanced
from ...support.budget import Budget

_MOST_CELLS = 500_000
_LEAST_GAP = 4
_CUTS_OF_A_PART, _MOST_CUTS = 8, 128
_FIRST_AGE = 16


def independent_parts(pattern: Pattern, age: int, budget: Budget) -> list[Pattern]:
    """The pattern, cut along empty rows and columns into parts that run alone just as they do
    together. That is tested at every power of four up to the age."""
    parts, uncut, cuts_left = [], [pattern], _MOST_CUTS
    while uncut:
        part = uncut.pop()
        for first in _cuts(part, budget)[:cuts_left]:
            cuts_left -= 1
            if _run_apart(part, first, age, budget):
                uncut += [part - first, first]
                break
        else:
            parts.append(part)
    return parts


def _cuts(pattern: Pattern, budget: Budget) -> list[Pattern]:
    """What lies above, or to the left of, each of the widest gaps."""
    if pattern.population > _MOST_CELLS:
        return []
    budget.spend(2 * pattern.population)
    cells, gaps = pattern.cells(), []
    for axis in (0, 1):
        used = np.unique(cells[:, axis])
        widths = np.diff(used)
        gaps += [
            (int(widths[i]), axis, int(used[i + 1])) for i in np.flatnonzero(widths > _LEAST_GAP)
        ]
    widest = sorted(gaps, reverse=True)[:_CUTS_OF_A_PART]
    return [pattern[:, :end] if axis else pattern[:end, :] for _, axis, end in widest]


def _run_apart(whole: Pattern, first: Pattern, age: int, budget: Budget) -> bool:
    second, reached = whole - first, 0
    while reached < age:
        step = min(max(4 * reached, _FIRST_AGE), age) - reached
        whole, first, second = (advanced(each, step, budget) for each in (whole, first, second))
        if first | second != whole or first & second:
            return False
        reached += step
    return True
