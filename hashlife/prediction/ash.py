"""A pattern of any size taken apart into periodic bodies, and the times at which those could touch.

The kernel finds the bodies by watching the pattern for a *window* of some generations. It may be
given a copy in which wide gaps are narrowed, so it tells where a body is only by the index of its
first cell, among all the cells in reading order. This file looks up the true places.

An *encounter* is a generation in which two bodies may be within reach, that is, near enough to
affect each other. docs/identify-proof.md has the argument.
"""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..pattern import Pattern, advanced, tree_of
from ..support.budget import CALL_WORK, Budget
from ..tree.ash import BYTES_PER_DIVIDED_CELL, Body, Encounters, bodies_of, check_divisible
from ..tree.cycles import Cycle
from ..tree.loan import Loan
from ..tree.parts import Part, Parted
from ..tree.quadtree import Tree
from ..tree.states import occupied_count

if TYPE_CHECKING:
    from ..tree.points import Points

# The *schedule* lists the windows that are tried, by their widths in generations. A window finds
# the periods up to its width, and costs in proportion to it. All searches in Python use this
# schedule. The kernel has its own for small patterns, so that a search of soups never has to
# return to Python.
NARROWEST_WINDOW = 32
_WIDTHS = (NARROWEST_WINDOW, 256, 1024, 4096, 16_384, 65_536)

# If a window of one of these widths fails, it is tried again with a past (see `Window`) that is as
# long as the window. That doubles its cost.
_WIDTHS_WITH_PAST = (256, 1024, 4096)

# Each call of `dissect` costs this much work in Python, however few the cells are.
_WORK_PER_TRY = 16 * CALL_WORK

# To find encounters, each body is enclosed in an octagon, which bounds x, y, x + y and x - y. Its
# memory is that of eight of Python's integers, and of its place in the search tree of octagons.
_BYTES_PER_OCTAGON = 500
_WORK_PER_OCTAGON = 8

# The search for an encounter counts its own small steps, and each is about this much work.
_WORK_PER_ENCOUNTER_STEP = 4

# Above this level, a tree's coordinates no longer fit in numpy's own integers.
_HIGHEST_INT64_LEVEL = 61


class Window(NamedTuple):
    """The generations for which a pattern is watched, to see whether it is ash."""

    width: int
    past: int = 0
    """For how many generations the pattern is run before it is watched. `dissect` says why."""

    @property
    def generations(self) -> int:
        return self.past + self.width


class Ash(NamedTuple):
    """A generation of a pattern that consists only of periodic bodies, which may yet meet."""

    pattern: Pattern
    window: int
    """The width of the window that showed this."""
    bodies: list[Body]
    parts: tuple[Part, ...]
    """The bodies in their places, with all those of one cycle as one part."""
    encounters: Encounters

    def next_encounter(self, generation: int, budget: Budget) -> int | None:
        """Returns the first generation from this one on in which two bodies may be within reach.

        The given generation may be before the ash's own. If the pattern is the union of its parts
        then, it stays so until the generation returned, or for ever if that is None.
        """

        def spend(steps: int) -> None:
            budget.spend(_WORK_PER_ENCOUNTER_STEP * steps)

        now = self.pattern.generation
        age = self.encounters.first(generation - now, spend)
        return None if age is None else now + age

    def parted(self, budget: Budget) -> Parted:
        """Returns what this ash proves of the pattern's future."""
        now = self.pattern.generation
        encounter = self.next_encounter(now, budget)
        return Parted(self.parts, last_age=None if encounter is None else encounter - now)


def windows(
    narrowest: int = _WIDTHS[0], widest: int = _WIDTHS[-1], *, always_with_past: bool = False
) -> Iterator[Window]:
    """Yields the windows of the schedule that have these widths, the cheapest first.

    Args:
        always_with_past: give every window a past. This is for a pattern that is likely to have
            ships with sparks, where a try without one would mostly be wasted.
    """
    for width in _WIDTHS:
        if narrowest <= width <= widest:
            if not always_with_past:
                yield Window(width)
            if always_with_past or width in _WIDTHS_WITH_PAST:
                yield Window(width, past=width)


def find_ash(pattern: Pattern, tries: Iterable[Window], budget: Budget) -> Ash | None:
    """Dissects a pattern in one window after another, until one shows it to be ash.

    Each window is asked for only when the one before has failed. Raises OutOfReach as `dissect`
    does.
    """
    for window in tries:
        if ash := dissect(pattern, window.width, budget, past=window.past):
            return ash
    return None


def dissect(pattern: Pattern, window: int, budget: Budget, past: int = 0) -> Ash | None:
    """Takes a pattern apart, if it holds nothing but bodies whose periods are at most `window`.

    With a `past`, the pattern is first run for that many generations, and the ground that it covers
    meanwhile also joins cells into bodies. That ties a dying spark to the ship that left it, where
    the spark by itself would not be periodic. The ash is then `past` generations after the pattern.

    Raises OutOfReach if there are too many cells.
    """
    tree = tree_of(pattern)
    check_divisible(tree)
    population = occupied_count(tree)
    coordinate_bytes = _bytes_of_long_coordinates(tree)
    size_bytes = (BYTES_PER_DIVIDED_CELL + coordinate_bytes) * population
    with Loan(tree.store, "taking the ash apart", size_bytes) as loan:
        budget.spend(population // 2 + _WORK_PER_TRY)  # Each cell costs half a unit of work.
        bodies, labels = bodies_of(tree, pattern.rule, past, window, budget)
        if not bodies:
            return None

        pattern = advanced(pattern, past, budget)
        encounters = Encounters()
        cycle = bodies[0].cycle
        if all(body.cycle == cycle for body in bodies):
            return Ash(pattern, window, bodies, (Part(tree_of(pattern), cycle),), encounters)

        # This needs numpy, and most tries have ended before now.
        from ..tree.points import to_points

        cells = to_points(tree_of(pattern))
        if not common_cycle(bodies):  # Bodies that all have one velocity never meet.
            # An octagon has as many integers as four cells do.
            octagon_bytes = _BYTES_PER_OCTAGON + 4 * coordinate_bytes
            for body in bodies:
                loan.add(octagon_bytes * len(body.copies))
                budget.spend(_WORK_PER_OCTAGON * len(body.copies))
                # `copies` has the index of the first cell of each copy of the body, and `extent`
                # is the octagon, measured from that cell.
                for x, y, _ in cells[body.copies].tolist():
                    encounters.add(body.cycle, body.extent, x, y)
        parts = _parts_by_cycle(pattern, cells, bodies, labels)
    return Ash(pattern, window, bodies, parts, encounters)


def _parts_by_cycle(
    pattern: Pattern, cells: "Points", bodies: list[Body], labels: bytes
) -> tuple[Part, ...]:
    """Divides a pattern into one part for each cycle that its bodies have.

    Args:
        cells: the (x, y, state) of each of its cells, in reading order.
        labels: a 64-bit integer for each of those cells, which is the index of the first cell of
            its body. A body's `copies` are such indices too.
    """
    import numpy as np

    from ..tree.points import from_points

    tree = tree_of(pattern)
    cycles = list(dict.fromkeys(body.cycle for body in bodies))
    part_of_cycle = {cycle: number for number, cycle in enumerate(cycles)}
    part_of_first_cell = np.empty(len(cells), dtype=np.intp)
    for body in bodies:
        part_of_first_cell[body.copies] = part_of_cycle[body.cycle]
    part_of_cell = part_of_first_cell[np.frombuffer(labels, np.int64)]
    return tuple(
        Part(from_points(tree.store, cells[part_of_cell == number], pattern.rule), cycle)
        for cycle, number in part_of_cycle.items()
    )


def common_cycle(bodies: Iterable[Body]) -> Cycle | None:
    """Returns a cycle that all the bodies have, or None if their velocities differ."""
    first, *others = {body.cycle for body in bodies}
    if not all(_have_one_velocity(first, other) for other in others):
        return None
    period = math.lcm(first.period, *(other.period for other in others))
    laps = period // first.period
    return Cycle(period, laps * first.dx, laps * first.dy)


def _have_one_velocity(one: Cycle, other: Cycle) -> bool:
    return (
        one.dx * other.period == other.dx * one.period
        and one.dy * other.period == other.dy * one.period
    )


def _bytes_of_long_coordinates(tree: Tree) -> int:
    """Returns the further memory for each cell, if the arrays must hold Python's own integers.

    The estimate allows for a few copies of both coordinates. Each has a fixed overhead, and about
    as many bits as the tree has levels.
    """
    level = tree.root.level
    return 200 + 2 * level if level > _HIGHEST_INT64_LEVEL else 0
