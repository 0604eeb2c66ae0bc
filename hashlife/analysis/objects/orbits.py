"""Running a group of cells alone, to see whether it is periodic, or nearly so.

A group may become periodic only after some generations. Its cycle can then be followed backwards,
to the phase that it would have now if it had always been periodic. That is the *present phase*.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...boxes import widened
from ...pattern import Pattern, advanced, box_of, pattern_of, tree_of
from ...support.budget import Budget
from ...tree.ash import short_cycle
from ...tree.clusters import grouped, part_labels
from ...tree.cycles import Cycle
from ...tree.points import from_points, to_points

Cells = NDArray[np.int64]
"""The (x, y, state) of each cell, in reading order."""

Indices = NDArray[np.signedinteger[Any]]

# A group is given up once its population passes `_MOST_GROWTH` times what it was at first, plus
# `_GROWTH_IN_CELLS`.
_MOST_GROWTH = 4
_GROWTH_IN_CELLS = 2000

# A group that is not periodic yet is run for this many generations, and then to ages that double.
_FIRST_LEAP = 16


class Orbit(NamedTuple):
    """The cycle that some cells fall into when they are alone, followed back to the present."""

    cells: Cells | None
    """The present phase, or None if that is just the given cells. The phase may have more cells
    than were given. For example, a ship that was given without its spark has the spark here."""
    objects: list[tuple[Indices, Cycle]]
    """Each object as the indices of its cells in that phase, with its least cycle."""
    is_divided: bool
    """This is False if the phase is too large to be divided, and so counts as one object."""


def orbit_of(
    shape: Cells, whole: Pattern, longest: int, furthest: int, budget: Budget
) -> Orbit | None:
    """Returns the orbit of some cells, or None unless they have one whose present phase holds them.

    Args:
        shape: the cells.
        whole: the pattern that the cells are from, which gives the rule and engine.
        longest: the longest period to seek.
        furthest: how far the present phase may reach beyond the given cells.
    """
    start = alone(shape, whole)
    most_cells = _MOST_GROWTH * len(shape) + _GROWTH_IN_CELLS

    def cycle_of(pattern: Pattern, longest: int) -> Cycle | None:
        return short_cycle(tree_of(pattern), pattern.rule, longest, most_cells, budget)

    later = start
    cycle = cycle_of(start, longest)
    if not cycle:
        # A ship may lack a spark now, and so be periodic only from a little later.
        while later.generation < longest and later.population <= most_cells:
            later = advanced(later, max(later.generation, _FIRST_LEAP), budget)
        cycle = cycle_of(later, longest) if later else None  # It is None if the cells have died.
    if not cycle:
        return None

    # The present is generation 0. From `later`, that is some whole periods back, which only shift
    # the cells, and then a remainder forwards. So `laps` is negative or zero.
    laps, remainder = divmod(-later.generation, cycle.period)
    phase = advanced(later, remainder, budget).shift(laps * cycle.dx, laps * cycle.dy)
    if not start <= phase:
        return None  # Some of the given cells are no part of the cycle.
    if phase != phase.crop(widened(box_of(start), furthest)):
        return None  # The phase reaches too far.
    other_cells = None if phase == start else to_points(tree_of(phase))
    cells = shape if other_cells is None else other_cells

    # The objects are the parts of the phase that run alone just as they do together. A part may
    # have a shorter period than the whole.
    indices = np.arange(len(cells))
    labels = part_labels(tree_of(phase).store, whole.rule, cells, cycle, budget)
    if labels is None:
        return Orbit(other_cells, [(indices, cycle)], is_divided=False)
    parts = grouped(indices, labels)
    if len(parts) == 1:
        return Orbit(other_cells, [(indices, cycle)], is_divided=True)
    objects = []
    for part in parts:
        own_cycle = cycle_of(alone(cells[part], whole), cycle.period)
        objects.append((part, own_cycle or cycle))
    return Orbit(other_cells, objects, is_divided=True)


def alone(cells: Cells, whole: Pattern) -> Pattern:
    """Returns the pattern of just these cells, in the rule and the engine of `whole`."""
    tree = from_points(tree_of(whole).store, cells, whole.rule)
    return pattern_of(whole.engine, tree, whole.rule)
