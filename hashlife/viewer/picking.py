"""Finding the object that the user has clicked.

A *shape* is the places of some cells, whatever their states, as a pattern of Life with no grid. A
*cluster* is a shape in which any cell can be reached from any other by steps of at most two cells.
"""

import contextlib

from .. import Box, LimitError, Pattern, Rule, RuleError
from .editing import matched_to, widened, without_cells

# A cluster is sought within each of these distances of the click in turn, until it is seen whole.
_RADII = (32, 256, 1024)
_MOST_CELLS_SEARCHED = 500_000
_LONGEST_STEP = 2

# An object may be several clusters, as a shuttle with its blocks is. So the cells that are up to
# this far from the cluster are also divided into objects. The page waits meanwhile, so that is
# tried only if they are few, and only for a short time.
_SURROUNDINGS = 32
_MOST_CELLS_DIVIDED = 3000
_SEARCH_SECONDS = 0.5


def object_in(pattern: Pattern, aim: Box) -> Pattern | None:
    """The cells of an object that has a cell in a rectangle, or None if that has no live cell."""
    cell = next(iter(_shape_of(pattern.crop(aim))), None)
    if cell is None:
        return None
    shape = _cluster_at(pattern, cell)
    # If the rule has no objects, or they take long to find, the cluster is the best guess.
    with contextlib.suppress(RuleError, LimitError):
        shape = _object_at(pattern, cell, shape)
    return pattern - without_cells(pattern, matched_to(shape, pattern))


def _shape_of(cells: Pattern) -> Pattern:
    live = cells.without_marks()
    return live.select(range(1, live.rule.states), Rule())


def _cluster_at(pattern: Pattern, cell: tuple[int, int]) -> Pattern:
    side = 2 * _LONGEST_STEP + 1
    steps = Pattern.rectangle(-_LONGEST_STEP, -_LONGEST_STEP, side, side)
    for radius in _RADII:
        window = widened(Box(*cell, 1, 1), radius)
        shape = _shape_of(pattern.crop(window))
        if shape.population > _MOST_CELLS_SEARCHED:
            break
        cluster = _part_with(cell, shape.components(steps))
        if cluster.crop(widened(window, -_LONGEST_STEP)) == cluster:
            return cluster
    raise LimitError("that is too large to select by a click; drag over it with Select")


def _object_at(pattern: Pattern, cell: tuple[int, int], cluster: Pattern) -> Pattern:
    """The shape of the object that has this cell, which may be more than its cluster, or less."""
    assert cluster.bounding_box
    nearby = pattern.crop(widened(cluster.bounding_box, _SURROUNDINGS))
    if nearby.population > _MOST_CELLS_DIVIDED:
        return cluster
    objects = nearby.replace(rule=pattern.rule.on_plane).objects(time_limit=_SEARCH_SECONDS)
    found = _part_with(cell, [_shape_of(each.pattern) for each in objects])
    # Each cell of a wire may count as a still life, but cells that touch are never parted.
    return found | _part_with(cell, cluster.components())


def _part_with(cell: tuple[int, int], parts: list[Pattern]) -> Pattern:
    return next(part for part in parts if cell in part)
