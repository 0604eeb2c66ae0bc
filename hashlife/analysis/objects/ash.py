"""A pattern of any size taken apart into periodic bodies, and the times at which those could touch.

The kernel finds the bodies, with wide gaps narrowed. Here they are put back in their true places.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...pattern import Pattern, advanced, tree_of
from ...support.budget import CALL_WORK, Budget
from ...tree import arrays
from ...tree.ash import Body
from ...tree.clusters import BYTES_PER_DIVIDED_CELL, MOST_MARKS, Encounters, TooManyMarks, bodies_of
from ...tree.cycles import Cycle
from ...tree.envelope import envelope
from ...tree.loan import Loan
from ...tree.parts import Part, Parted
from ...tree.quadtree import Tree
from ..effort import OutOfReach

# An octagon is eight of Python's integers, and a share of the tree that holds it.
_BYTES_PER_OCTAGON = 500
_WORK_PER_COMPARISON = 4

NOT_PLAIN = "in this rule only a period of the whole pattern is sought, and not ships that leave"
_TOO_LARGE = f"ash that covers more than {MOST_MARKS:,} cells is not taken apart"


class Ash(NamedTuple):
    generation: int
    bodies: list[Body]
    parts: tuple[Part, ...]
    """The bodies of each cycle, in place."""
    encounters: Encounters

    def next_encounter(self, generation: int, budget: Budget) -> int | None:
        """The first generation from this one on, which may be past, in which two bodies may be in
        reach. If the pattern is the union of its parts in this one, it is until then too."""
        time = self.encounters.first(
            generation - self.generation, lambda ticks: budget.spend(_WORK_PER_COMPARISON * ticks)
        )
        return None if time is None else self.generation + time

    def parted(self, budget: Budget) -> Parted:
        last = self.next_encounter(self.generation, budget)
        return Parted(self.parts, None if last is None else last - self.generation)


def common_cycle(bodies: Iterable[Body]) -> Cycle | None:
    """A cycle of them all, if they have one velocity."""
    (period, dx, dy), *others = {body.cycle for body in bodies}
    if any(
        dx * other.period != other.dx * period or dy * other.period != other.dy * period
        for other in others
    ):
        return None
    laps = math.lcm(period, *(other.period for other in others)) // period
    return Cycle(laps * period, laps * dx, laps * dy)


def dissect(pattern: Pattern, window: int, budget: Budget, past: Tree | None = None) -> Ash | None:
    """The pattern as bodies whose periods are at most `window`, if that is all it holds.

    The envelope of the `past` can only join bodies. It ties a dying spark to the ship that left it.
    Raises OutOfReach if there are too many cells.
    """
    tree, store = tree_of(pattern), tree_of(pattern).store
    marked = past or tree
    if not marked.has_at_most(MOST_MARKS):
        raise OutOfReach(_TOO_LARGE)
    if not tree:
        return None
    # Beyond 64 bits, the arrays hold Python's integers.
    integer_bytes = 200 + 2 * marked.root.level if marked.root.level > 61 else 0
    size_bytes = (BYTES_PER_DIVIDED_CELL + integer_bytes) * marked.population()
    with Loan(store, "taking the ash apart", size_bytes) as loan:
        budget.spend(marked.population() // 2 + 16 * CALL_WORK)
        cells = arrays.to_cells(tree, size_bytes)
        marks = arrays.to_cells(past, size_bytes) if past else cells[:0]
        try:
            found = bodies_of(store, pattern.rule, cells, marks, window, budget)
        except TooManyMarks:
            raise OutOfReach(_TOO_LARGE) from None
        if not found:
            return None

        encounters, numbers = Encounters(), dict[Cycle, int]()
        number_of_first = np.empty(len(cells), dtype=np.intp)
        has_one_velocity = common_cycle(found.shapes)
        for (_, cycle, count), extent, firsts in zip(*found[:3], strict=True):
            number_of_first[firsts] = numbers.setdefault(cycle, len(numbers))
            if not has_one_velocity:
                loan.add((_BYTES_PER_OCTAGON + 4 * integer_bytes) * count)
                budget.spend(8 * count)
                for x, y in cells[firsts].tolist():
                    encounters.add(cycle, extent, x, y)
        which = number_of_first[found.labels]
        parts = tuple(
            Part(arrays.from_cells(store, cells[which == n]) if len(numbers) > 1 else tree, cycle)
            for cycle, n in numbers.items()
        )
    return Ash(pattern.generation, found.shapes, parts, encounters)


def dissect_after_past(pattern: Pattern, window: int, budget: Budget) -> tuple[Ash | None, Pattern]:
    """Dissects the generation a window later, with that window as its past, and gives it too."""
    if not tree_of(pattern).has_at_most(MOST_MARKS):
        raise OutOfReach(_TOO_LARGE)
    later = advanced(pattern, window, budget)
    past = envelope(tree_of(pattern), pattern.rule, window, budget)
    return dissect(later, window, budget, past), later
