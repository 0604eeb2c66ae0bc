"""A pattern of any size taken apart into periodic bodies, and the times at which those could touch.

The kernel finds the bodies, with wide gaps narrowed. Here they are put back in their true places.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ..pattern import Pattern, advanced, tree_of
from ..support.budget import CALL_WORK, Budget
from ..support.quantities import NO_SIZE_LIMIT
from ..tree.ash import BYTES_PER_DIVIDED_CELL, Body, Encounters, bodies_of, check_divisible
from ..tree.cycles import Cycle
from ..tree.loan import Loan
from ..tree.parts import Part, Parted

# An octagon is eight of Python's integers, and a share of the tree that holds it.
_BYTES_PER_OCTAGON = 500
_WORK_PER_TICK = 4

NOT_PLAIN = "in this rule only a period of the whole pattern is sought, and not ships that leave"


class Ash(NamedTuple):
    pattern: Pattern
    bodies: list[Body]
    parts: tuple[Part, ...]
    """The bodies of each cycle, in place."""
    encounters: Encounters

    def next_encounter(self, generation: int, budget: Budget) -> int | None:
        """The first generation from this one on, which may be past, in which two bodies may be in
        reach. If the pattern is the union of its parts in this one, it is until then too."""
        now = self.pattern.generation
        time = self.encounters.first(generation - now, lambda n: budget.spend(_WORK_PER_TICK * n))
        return None if time is None else now + time

    def parted(self, budget: Budget) -> Parted:
        last = self.next_encounter(now := self.pattern.generation, budget)
        return Parted(self.parts, None if last is None else last - now)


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


def dissect(pattern: Pattern, window: int, budget: Budget, past: int = 0) -> Ash | None:
    """The pattern as bodies whose periods are at most `window`, if that is all it holds.

    With a `past`, it is taken so many generations later. The ground that it covers meanwhile can
    only join bodies, and ties a dying spark to the ship that left it. Raises OutOfReach if there
    are too many cells.
    """
    check_divisible(tree := tree_of(pattern))
    # Beyond 64 bits, the arrays hold Python's integers.
    store, integer_bytes = tree.store, 200 + 2 * tree.root.level if tree.root.level > 61 else 0
    size_bytes = (BYTES_PER_DIVIDED_CELL + integer_bytes) * tree.population()
    with Loan(store, "taking the ash apart", size_bytes) as loan:
        budget.spend(tree.population() // 2 + 16 * CALL_WORK)
        bodies, labels = bodies_of(tree, pattern.rule, past, window, budget)
        if not bodies:
            return None

        import numpy as np  # Most tries fail, and a short run must not pay for this.

        from ..tree import arrays

        tree = tree_of(pattern := advanced(pattern, past, budget))
        cells = arrays.to_cells(tree, NO_SIZE_LIMIT)
        encounters, numbers = Encounters(), dict[Cycle, int]()
        number_of_first = np.empty(len(cells), dtype=np.intp)
        has_one_velocity = common_cycle(bodies)
        for _, cycle, extent, firsts in bodies:
            number_of_first[firsts] = numbers.setdefault(cycle, len(numbers))
            if not has_one_velocity:
                loan.add((_BYTES_PER_OCTAGON + 4 * integer_bytes) * len(firsts))
                budget.spend(8 * len(firsts))
                for x, y in cells[firsts].tolist():
                    encounters.add(cycle, extent, x, y)
        which = number_of_first[np.frombuffer(labels, np.int64)]
        parts = tuple(
            Part(arrays.from_cells(store, cells[which == n]) if len(numbers) > 1 else tree, cycle)
            for cycle, n in numbers.items()
        )
    return Ash(pattern, bodies, parts, encounters)
