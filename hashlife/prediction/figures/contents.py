"""The objects that a trail consists of.

A *trail* is a line of cells that grows steadily longer, such as the stream from a gun. It is one of
the lines of a *figure*, which describes a growing pattern at some great age. In each period of the
figure, the trail gains one more copy of the same piece, which is called a *repeat*.

To count the objects in a repeat, a few repeats are cut from the middle of the trail, without
cutting through any object. This *sample* is run alone until its ships have drawn apart, and is then
counted as ash.
"""

from collections import Counter
from fractions import Fraction

import numpy as np

from ...pattern import Pattern, advanced, pattern_of, tree_of
from ...rule import Rule
from ...support.budget import Budget, OutOfReach
from ...tree.ash import BYTES_PER_DIVIDED_CELL, ObjectKind, objects_in
from ...tree.clusters import acting_together, grid_labels, grouped
from ...tree.loan import Loan
from ...tree.points import Points, from_points, measured_from, to_points
from ...tree.quadtree import Tree
from ...tree.states import occupied_count
from ..ash import find_ash, windows
from .figure import Figure
from .geometry import Trail

# The sample is picked from a longer piece of the trail, as its objects may stick out at its ends.
# That piece has a margin of at most this many cells at each end.
_MARGIN = 1024

# So that no object is cut, nearby cells are put in *groups*, which the sample takes or leaves
# whole. Nearness is judged on a grid of squares, and these are the sides to try. A coarse grid
# comes first, so that a ship keeps its sparks. None stands for the last try, which groups only
# cells that act together. That separates the blinkers of a row.
_GRIDS = (16, 4, 1, None)

# The sample is run for this many generations per cell of its length, so that ships of different
# speeds draw apart.
_PARTING_LENGTHS = 64

# An object is not found if its period is longer than this.
_WIDEST_WINDOW = 1024

# A piece of a trail is not divided if it has more cells than this.
_MOST_CELLS = 200_000


def contents_of(figure: Figure, trail: Trail, budget: Budget) -> dict[ObjectKind, Fraction] | None:
    """Returns how many objects of each kind the trail gains in a generation.

    The answer is None if the trail is one connected wick, or too intricate to take apart.
    """
    ages = figure.ages  # This gives the pattern's cells at any age.
    age = figure.age
    period = figure.period
    # All lengths are in cells along `trail.axis`, the axis on which the trail is longer.
    repeat_length = abs(trail.lengthening.travel(period)[trail.axis])
    trail_length = repeat_length * age // period
    margin = min(_MARGIN, trail_length // 8)
    # The sample is about a quarter as long as the margin, but is at least one repeat.
    repeats = max(margin // 4 // repeat_length, 1)
    length = repeats * repeat_length
    middle = ages.middle_of(trail, age, figure.radius + margin, length + 2 * margin, budget)
    if not middle.has_at_most(_MOST_CELLS):
        return None
    midpoint = ages.place(trail.at(Fraction(1, 2)), age)
    sample_start = midpoint[trail.axis] - length // 2

    whole = ages.pattern
    for grid in _GRIDS:
        groups = _groups(middle, whole.rule, grid, budget)
        cells = _cells_of_repeats(groups, trail.axis, sample_start, length)
        if cells is None:
            continue
        sample = pattern_of(whole.engine, from_points(middle.store, cells, whole.rule), whole.rule)
        # Run alone for a period, the sample must make no cell that the whole pattern lacks by then.
        if tree_of(advanced(sample, period, budget)) - ages.at(age + period, budget):
            continue
        # The time is raised to the next power of two.
        parting_time = 1 << (_PARTING_LENGTHS * length).bit_length()
        if counts := _counted(advanced(sample, parting_time, budget), budget):
            return {kind: Fraction(count, repeats * period) for kind, count in counts.items()}
    return None


def _groups(tree: Tree, rule: Rule, grid: int | None, budget: Budget) -> list[Points]:
    """Divides a tree's cells into groups.

    Args:
        grid: the side of the squares by which cells are grouped. With None, only cells that act
            together are grouped.
    """
    store = tree.store
    count = occupied_count(tree)
    with Loan(store, "taking a trail apart", BYTES_PER_DIVIDED_CELL * count):
        budget.spend(2 * count)
        cells = to_points(tree)
        from_corner = measured_from(cells, cells.min(axis=0))
        if grid:
            labels = grid_labels(store, from_corner, grid, budget)
        else:
            labels = acting_together(store, rule, from_corner, budget)
        return grouped(cells, labels)


def _cells_of_repeats(groups: list[Points], axis: int, start: int, length: int) -> Points | None:
    """Returns the cells of the groups that begin in `range(start, start + length)` on an axis.

    The range is a whole number of repeats long. So if the groups repeat as the trail does, the
    chosen ones stick out of its far end by as many cells as earlier ones stick into its near end.
    They then have just as many cells as lie in the range. If they do not, the answer is None.
    """
    kept = [group for group in groups if 0 <= group[:, axis].min() - start < length]
    if not kept:
        return None
    cells = np.concatenate(kept)
    offsets = np.concatenate(groups)[:, axis] - start
    count_in_range = np.count_nonzero((offsets >= 0) & (offsets < length))
    return cells if len(cells) == count_in_range else None


def _counted(sample: Pattern, budget: Budget) -> Counter[ObjectKind] | None:
    """Counts the objects of a sample, if it is ash."""
    try:
        ash = find_ash(sample, windows(widest=_WIDEST_WINDOW, always_with_past=True), budget)
    except OutOfReach:
        return None
    if not ash:
        return None
    counts, _ = objects_in(ash.bodies, tree_of(sample).store, sample.rule, budget)
    return counts
