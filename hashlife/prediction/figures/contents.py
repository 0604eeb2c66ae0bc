"""The objects that a trail consists of."""

import contextlib
from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...pattern import Pattern, advanced, tree_of
from ...support.budget import Budget, OutOfReach
from ...tree import arrays
from ...tree.ash import BYTES_PER_DIVIDED_CELL, Kind, objects_in
from ...tree.clusters import acting_together, grid_labels, grouped
from ...tree.loan import Loan
from ..ash import dissect
from .figure import Figure
from .geometry import Trail

# An object may reach this far beyond the repeats that are cut out.
_MARGIN = 1024

# Cells are grouped on a coarse grid first, so that a ship keeps its sparks, and then on finer ones.
# In the end only those that act together are, which parts a row of blinkers.
_GRIDS = (16, 4, 1, None)
_WINDOWS = (32, 192, 1024)

# The repeats are run for this many times their length, so that different speeds draw apart.
_PARTING = 64

_MOST_CELLS = 200_000


def contents_of(figure: Figure, trail: Trail, budget: Budget) -> dict[Kind, Fraction] | None:
    """How many more of each the trail holds with every generation. None if it is one connected
    wick, or too intricate to take apart."""
    ages, age, radius, period, _, _ = figure
    repeat = abs(trail.stretch.travel(period)[trail.axis])
    margin = min(_MARGIN, repeat * age // period // 8)
    repeats = max(margin // 4 // repeat, 1)
    length = repeats * repeat
    stretch = ages.middle_of(trail, age, radius + margin, length + 2 * margin, budget)
    if not stretch.has_at_most(_MOST_CELLS):
        return None
    first = ages.place(trail.at(Fraction(1, 2)), age)[trail.axis] - length // 2

    whole, size_bytes = ages.pattern, BYTES_PER_DIVIDED_CELL * stretch.population()
    for grid in _GRIDS:
        with Loan(stretch.store, "taking a trail apart", size_bytes):
            budget.spend(2 * stretch.population())
            cells = arrays.to_cells(stretch, None)
            groups = _groups(whole, cells, grid, budget)
        kept = [group for group in groups if 0 <= group[:, trail.axis].min() - first < length]
        along = cells[:, trail.axis] - first
        # Whole groups that begin in the repeats have as many cells as lie in them.
        if not kept or sum(map(len, kept)) != ((along >= 0) & (along < length)).sum():
            continue
        sample = Pattern.from_cells(np.concatenate(kept), whole.rule, engine=whole.engine)
        if tree_of(advanced(sample, period, budget)) - ages.at(age + period, budget):
            continue
        parted = advanced(sample, 1 << (_PARTING * length).bit_length(), budget)
        if counts := _counted(parted, budget):
            return {kind: Fraction(count, repeats * period) for kind, count in counts.items()}
    return None


def _groups(
    whole: Pattern, cells: NDArray[Any], grid: int | None, budget: Budget
) -> list[NDArray[Any]]:
    """The cells, grouped as their squares of a grid are."""
    store, near = tree_of(whole).store, cells - cells.min(axis=0)
    if grid:
        return grouped(cells, grid_labels(store, near, grid, budget))
    return grouped(cells, acting_together(store, whole.rule, near, budget))


def _counted(sample: Pattern, budget: Budget) -> Counter[Kind] | None:
    with contextlib.suppress(OutOfReach):
        for window in _WINDOWS:
            if ash := dissect(sample, window, budget, past=window):
                return objects_in(ash.bodies, tree_of(sample).store, sample.rule, budget)[0]
    return None
