"""The kernel's ash analysis, on trees: cycles, codes, objects and the fate of small patterns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar, TypeVarTuple

from .._core import FURTHEST_POINT, MOST_CODED_CELLS, Dissection, Kernel, Node, ShapeMemo
from .._core import MOST_MARKS as MOST_MARKS
from .._core import Encounters as Encounters
from ..rule import Rule
from ..support.budget import Budget, OutOfReach
from ..support.output_size import NO_SIZE_LIMIT
from . import rows
from .cycles import Cycle
from .quadtree import Tree, compiled, corner_of
from .store import Store

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")

# Cells further apart than this, in x or in y, are never in one neighbourhood.
REACH = 2

# The memory that dividing takes for each cell, beside what the kernel borrows for itself.
BYTES_PER_DIVIDED_CELL = 200

_TOO_LARGE = f"ash that covers more than {MOST_MARKS:,} cells is not taken apart"
_WIDEST_LEVEL = FURTHEST_POINT.bit_length() - 2
_MOST_MEMOS = 4

# A body with more births and deaths in its period, some five seconds' worth, counts as one object.
_MOST_CHANGES = 20_000_000


class Body(NamedTuple):
    """A periodic shape, its least cycle, and how many of it there are."""

    cells: bytes
    """Pairs of 64-bit integers, in reading order."""
    cycle: Cycle
    number: int

    def tree(self, store: Store) -> Tree:
        numbers = iter(memoryview(self.cells).cast("q"))
        return rows.build_small(store, zip(numbers, numbers, strict=True))


class Kind(NamedTuple):
    """Objects of one shape that go one way."""

    code: str
    """An apgcode, or for an oversized object a label in Catagolue's manner, such as `ov_p30`."""
    cycle: Cycle


class Settled(NamedTuple):
    """The proof that a small pattern comes to be bodies that never meet."""

    settling_age: int
    age: int
    """Of the bodies and the tree."""
    checked_age: int
    bodies: list[Body]
    tree: Tree


class Bodies(NamedTuple):
    """Cells taken apart into periodic bodies. A body goes by the index of its first cell."""

    shapes: list[Body]
    extents: list[tuple[Sequence[int], Sequence[int]]]
    """For `Encounters`, unless they all have one velocity."""
    firsts: list[list[int]]
    """For each shape, its copies."""
    labels: bytes
    """For each cell, its body."""


def analysed(
    store: Store,
    budget: Budget,
    method: Callable[[Kernel, float, *_Arguments], _Result],
    *arguments: *_Arguments,
) -> _Result:
    """Runs a part of the analysis, which stops when the budget's time or allowance is spent."""
    budget.check()
    if not budget.has_deadline:
        return store.call(method, budget.work_left, *arguments)
    with budget.binding():
        return store.call(method, budget.work_left, *arguments)


def memo_of(store: Store, rule: Rule) -> ShapeMemo:
    """What the store has learnt of periodic shapes in a rule."""
    assert rule.is_plain
    if (memo := store.shape_memos.get(rule)) is None:
        if len(store.shape_memos) >= _MOST_MEMOS:
            store.shape_memos = {}
        memo = store.shape_memos[rule] = ShapeMemo(compiled(rule), rule.symmetries, _MOST_CHANGES)
    return memo


def _small(tree: Tree, most_cells: int) -> tuple[Node, int, int] | None:
    """A node that the analysis can take, and its top-left cell, unless the tree is too large."""
    if not tree.has_at_most(most_cells):
        return None
    x = y = 0
    if tree.root.level > _WIDEST_LEVEL and (box := tree.bounding_box()):
        if max(box.width, box.height) >= 1 << _WIDEST_LEVEL - 1:
            return None
        x, y = box.x, box.y
    root = tree.shifted(-x, -y).root
    left, top = corner_of(root.level)
    return root, x + left, y + top


def short_cycle(
    tree: Tree, rule: Rule, longest: int, most_cells: int, budget: Budget
) -> Cycle | None:
    """The least cycle, if the pattern has it from the start, and it is no longer than `longest`,
    and no phase has more than so many cells."""
    if not (rule.is_plain and (small := _small(tree, most_cells))):
        return None
    memo = memo_of(tree.store, rule)
    cycle = analysed(tree.store, budget, Kernel.cycle, memo, small[0], longest, most_cells)
    return Cycle(*cycle) if cycle else None


def code_of(tree: Tree, rule: Rule, budget: Budget) -> str | None:
    """The apgcode of a small still life, oscillator or spaceship."""
    if not (rule.is_plain and (small := _small(tree, MOST_CODED_CELLS))):
        return None
    code = analysed(tree.store, budget, Kernel.code, memo_of(tree.store, rule), small[0])
    return code if code and code[0] == "x" else None


def spelling_of(tree: Tree, rule: Rule) -> str | None:
    """As in an apgcode, but of this one phase of any small pattern."""
    if not (small := _small(tree, MOST_CODED_CELLS)):
        return None
    memo = memo_of(tree.store, rule)
    return analysed(tree.store, Budget(), Kernel.spelling, memo, small[0]) or None


def check_divisible(tree: Tree) -> None:
    if not tree.has_at_most(MOST_MARKS):
        raise OutOfReach(_TOO_LARGE)


def bodies_of(tree: Tree, rule: Rule, past: int, window: int, budget: Budget) -> Bodies | None:
    """What the tree is after `past` generations, if that is only bodies whose periods are at most
    `window`. Raises OutOfReach if too many cells are alive at some time in all that."""
    store, memo = tree.store, memo_of(tree.store, rule)
    if small := _small(tree, MOST_MARKS):
        cells = store.call(Kernel.points, small[0])
    else:
        from . import arrays, clusters

        cells = clusters.packed_cells(arrays.to_cells(tree, NO_SIZE_LIMIT), past + window)
    found, copies, labels = analysed(store, budget, Kernel.dissect, memo, cells, past, window)
    if found == Dissection.TOO_LARGE:
        raise OutOfReach(_TOO_LARGE)
    shapes = [Body(own, Cycle(*cycle), len(firsts)) for own, cycle, _, firsts in copies]
    return (
        Bodies(shapes, [c[2] for c in copies], [c[3] for c in copies], labels) if shapes else None
    )


def objects_in(
    bodies: Iterable[Body], store: Store, rule: Rule, budget: Budget
) -> tuple[Counter[Kind], bool]:
    """A bi-block is two objects, but a beacon is one. It also tells whether every body was small
    enough to be taken apart."""
    given = [(cells, cycle.period, number) for cells, cycle, number in bodies]
    counts, is_complete = analysed(store, budget, Kernel.objects, memo_of(store, rule), given)
    return Counter({Kind(code, Cycle(*cycle)): n for (code, cycle), n in counts}), is_complete


def settled(
    tree: Tree, rule: Rule, last_age: int, most_cells: int, most_steps: int, budget: Budget
) -> Settled | None:
    """Runs a small pattern on flat tiles, for at most so many steps of a tile."""
    if not (rule.is_plain and (small := _small(tree, most_cells))):
        return None
    store, (node, left, top) = tree.store, small
    ages, copies, runs = analysed(
        store, budget, Kernel.settle, memo_of(store, rule), node, min(last_age, 1 << 62), most_steps
    )
    if not ages:
        return None
    bodies = [Body(cells, Cycle(*cycle), len(firsts)) for cells, cycle, _, firsts in copies]
    corner = left - FURTHEST_POINT, top - FURTHEST_POINT
    ash = rows.build_narrow(store, memoryview(runs).cast("q"), *corner) if runs else tree - tree
    return Settled(ages[0], ages[1], ages[2], bodies, ash)


class Haul(NamedTuple):
    """The census of some soups, which go by their numbers from 0."""

    census: dict[str, tuple[int, list[int]]]
    """For each code, its count and the first ten soups that had it."""
    longest: list[tuple[int, int]]
    """Up to ten soups, each with the age at which it settles."""
    unsettled: list[tuple[int, bool]]
    """Each with whether it grows."""


def haul_of(
    store: Store,
    rule: Rule,
    digests: bytes,
    cells_of_bits: list[bytes],
    most_steps: int,
    long_age: int,
    budget: Budget,
) -> Haul:
    """Each 32 bytes give a soup. One that settles before `long_age` is not among the longest."""
    memo = memo_of(store, rule)
    return Haul(
        *analysed(store, budget, Kernel.soups, memo, digests, cells_of_bits, most_steps, long_age)
    )
