"""The kernel's ash analysis, on trees: cycles, codes, objects and the fate of small patterns.

A *body* is a periodic part of a pattern that nothing else comes near, and *ash* is a pattern of
nothing but bodies. A body may hold several *objects*, as a bi-block holds two blocks.

A *cycle* is a period with its displacement, and a pattern's *least* cycle is the one with the
shortest period. A pattern's *age* is the number of generations for which it has been run.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from .._core import FURTHEST_POINT, Kernel
from .._core import MOST_CODED_CELLS as MOST_CODED_CELLS
from .._core import MOST_MARKS as MOST_MARKS
from .._core import Encounters as Encounters
from ..rule import Rule
from ..support.budget import Budget, OutOfReach
from . import rows
from .ash_calls import ASH_NEEDS, call_in_rule
from .cycles import Cycle
from .endings import GREATEST_AGE
from .quadtree import Tree
from .states import from_few_cells, from_planes
from .store import Store

# The memory that dividing ash into bodies takes for each cell, besides what the kernel borrows.
BYTES_PER_DIVIDED_CELL = 200

# To divide ash into bodies, the kernel runs it and *marks* each cell that is alive at any time. It
# gives up once it has more than MOST_MARKS marks.
_TOO_LARGE = f"ash that covers more than {MOST_MARKS:,} cells is not taken apart"

# The analysis takes only coordinates below FURTHEST_POINT, which is a power of two. A node of this
# level is half that wide, which leaves its cells room to move.
_WIDEST_LEVEL = FURTHEST_POINT.bit_length() - 2

# The analysis runs a pattern on *small tiles* of 28×28 cells, and counts its work in steps of one
# such tile. It gives up settling a pattern after this many, which take about a fortieth of a
# second.
_MOST_SETTLING_STEPS = 1_000_000

Extent: TypeAlias = tuple[Sequence[int], Sequence[int]]
"""The least and the greatest x, y, x + y and x - y of a body's cells, measured from its first cell.

They bound an octagon, which holds every phase of the body if it is moved at the body's velocity.
"""


class Body(NamedTuple):
    """A periodic shape, its least cycle, and the places where a pattern has a copy of it."""

    cells: bytes
    """The x, y and state of each cell, as 64-bit integers, in reading order."""
    cycle: Cycle
    extent: Extent
    """`Encounters` uses this to find when bodies could meet.

    It may be left unmeasured if all the pattern's bodies have the same velocity.
    """
    copies: list[int]
    """For each copy, the index of its first cell among the pattern's cells in reading order."""

    def tree(self, store: Store) -> Tree:
        """Returns the tree of one copy of the shape. It has two states if no more are needed."""
        numbers = memoryview(self.cells).cast("q")
        return from_few_cells(store, [numbers[at : at + 3] for at in range(0, len(numbers), 3)])


class ObjectKind(NamedTuple):
    """Objects that have one shape and go one way."""

    code: str
    """An apgcode, or for an oversized object a label in Catagolue's manner, such as `ov_p30`."""
    cycle: Cycle


class Settled(NamedTuple):
    """The proof that a small pattern comes to be bodies that never meet."""

    settling_age: int
    """The first age from which the pattern is exactly those bodies."""
    age: int
    """The age at which `bodies` and `tree` were taken."""
    checked_age: int
    """The last age that the proof rests on."""
    bodies: list[Body]
    tree: Tree
    """It has two states if no more are needed."""


class PackedPoints(NamedTuple):
    """A tree's cells, packed in the same way as `Body.cells`, and measured from (left, top)."""

    cells: bytes
    left: int
    top: int


def short_cycle(
    tree: Tree, rule: Rule, longest: int, most_cells: int, budget: Budget
) -> Cycle | None:
    """Returns the least cycle of a small pattern that is periodic from the start.

    The answer is None unless the period is at most `longest`, and no phase has more than
    `most_cells` cells.
    """
    if not rule.has(ASH_NEEDS):
        return None
    points = points_of(tree, most_cells)
    if not points:
        return None
    cycle = call_in_rule(tree.store, rule, budget, Kernel.cycle, points.cells, longest, most_cells)
    return Cycle(*cycle) if cycle else None


def code_of(tree: Tree, rule: Rule, budget: Budget) -> str | None:
    """Returns the apgcode of a small still life, oscillator or spaceship, and otherwise None."""
    if not rule.has(ASH_NEEDS):
        return None
    points = points_of(tree, MOST_CODED_CELLS)
    if not points:
        return None
    code = call_in_rule(tree.store, rule, budget, Kernel.code, points.cells)
    # Every apgcode begins with x. The kernel may instead give a label such as `ov_p30`, or "".
    return code if code.startswith("x") else None


def spelling_of(tree: Tree, rule: Rule) -> str:
    """Spells this one phase of a pattern as an apgcode would, or returns "" if it is too large."""
    points = points_of(tree, MOST_CODED_CELLS)
    if not points:
        return ""
    return call_in_rule(tree.store, rule, Budget(), Kernel.spelling, points.cells)


def check_divisible(tree: Tree) -> None:
    """Raises OutOfReach if the tree has too many cells to be divided into bodies."""
    if not tree.has_at_most(MOST_MARKS):
        raise OutOfReach(_TOO_LARGE)


def bodies_of(
    tree: Tree, rule: Rule, past: int, window: int, budget: Budget
) -> tuple[list[Body], bytes]:
    """Runs a tree for `past` generations, and divides it into bodies of period at most `window`.

    Cells that come near each other in the first `past` generations also count as one body. That
    ties a dying spark to the ship that left it.

    Returns the bodies, or an empty list if the cells are not all in such bodies. With them comes a
    64-bit *label* for each cell in reading order, which is the index of the first cell of its body.

    Raises OutOfReach if the cells cover too large an area in those `past + window` generations.
    """
    if points := points_of(tree, MOST_MARKS):
        cells = points.cells
    else:
        # Only a very wide pattern needs numpy.
        from .clusters import packed_cells
        from .points import to_points

        # This narrows any gap that is too wide for cells to cross in these generations.
        cells = packed_cells(to_points(tree), past + window)
    found = call_in_rule(tree.store, rule, budget, Kernel.dissect, cells, past, window)
    if not found:
        raise OutOfReach(_TOO_LARGE)
    records, labels = found
    return _as_bodies(records), labels


def objects_in(
    bodies: Iterable[Body], store: Store, rule: Rule, budget: Budget
) -> tuple[Counter[ObjectKind], bool]:
    """Counts the objects in some bodies. A bi-block is two objects, but a beacon is one.

    With the counts comes whether every body was small enough to be taken apart.
    """
    counts: Counter[ObjectKind] = Counter()
    is_complete = True
    for body in bodies:
        objects, is_divided = call_in_rule(
            store, rule, budget, Kernel.objects, body.cells, body.cycle.period
        )
        if not is_divided:
            is_complete = False
        for code, cycle, count in sorted(objects):
            counts[ObjectKind(code, Cycle(*cycle))] += count * len(body.copies)
    return counts, is_complete


def settled(
    tree: Tree, rule: Rule, last_age: int, most_cells: int, budget: Budget
) -> Settled | None:
    """Runs a small pattern on flat tiles until it is proved to be ash that never meets.

    The answer is None if the pattern has more than `most_cells` cells, if there is no proof by
    `last_age`, or if the run takes too many steps.
    """
    if not rule.has(ASH_NEEDS):
        return None
    points = points_of(tree, most_cells)
    if not points:
        return None
    store = tree.store
    last_age = min(last_age, GREATEST_AGE)
    found = call_in_rule(
        store, rule, budget, Kernel.settle, points.cells, last_age, _MOST_SETTLING_STEPS
    )
    if not found:
        return None
    (settling_age, age, checked_age), records, planes = found
    # For each bit of a state, `planes` has the x, y and length of each run of cells with that bit.
    # The kernel has added FURTHEST_POINT to each x and y, so that none is negative.
    left = points.left - FURTHEST_POINT
    top = points.top - FURTHEST_POINT

    def plane_of(runs: bytes) -> Tree:
        if not runs:
            return Tree.empty(store)
        return rows.build_narrow(store, memoryview(runs).cast("q"), left, top)

    ash = from_planes([plane_of(runs) for runs in planes])
    return Settled(settling_age, age, checked_age, _as_bodies(records), ash)


def points_of(tree: Tree, most_cells: int) -> PackedPoints | None:
    """Packs a tree's cells for the analysis, or returns None if they are too many or too wide."""
    if not tree.has_at_most(most_cells):
        return None
    narrow = rows.narrowed(tree, _WIDEST_LEVEL)
    if not narrow:
        return None
    node, left, top = narrow
    return PackedPoints(tree.store.call(Kernel.points, node, tree.has_states), left, top)


def _as_bodies(records: Iterable[tuple[bytes, Sequence[int], Extent, list[int]]]) -> list[Body]:
    return [Body(cells, Cycle(*cycle), extent, copies) for cells, cycle, extent, copies in records]
