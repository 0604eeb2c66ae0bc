"""The kernel's ash analysis, on trees: cycles, codes, objects and the fate of small patterns."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar, TypeVarTuple

from .._core import FURTHEST_POINT, MOST_CODED_CELLS, Kernel, ShapeMemo
from .._core import MOST_MARKS as MOST_MARKS
from .._core import Encounters as Encounters
from ..rule import Rule
from ..support.budget import Budget, OutOfReach
from ..support.quantities import NO_SIZE_LIMIT
from . import rows
from .cycles import Cycle
from .quadtree import Tree, compiled
from .store import Store

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")

# Cells further apart than this, in x or in y, are never in one neighbourhood.
REACH = 2

# The memory that dividing takes for each cell, beside what the kernel borrows for itself.
BYTES_PER_DIVIDED_CELL = 200

_TOO_LARGE = f"ash that covers more than {MOST_MARKS:,} cells is not taken apart"
_WIDEST_LEVEL = FURTHEST_POINT.bit_length() - 2
_MOST_MEMOS, _SOUPS_BYTES = 4, 1 << 30

# Of a small tile, in settling one pattern: a fortieth of a second.
_MOST_STEPS = 1_000_000

# A body with more births and deaths in its period, some five seconds' worth, counts as one object.
_MOST_CHANGES = 20_000_000


class Body(NamedTuple):
    """A periodic shape, its least cycle, and its copies."""

    cells: bytes
    """Pairs of 64-bit integers, in reading order."""
    cycle: Cycle
    extent: tuple[Sequence[int], Sequence[int]]
    """For `Encounters`, unless all bodies have one velocity."""
    copies: list[int]
    """Each as the index of its first cell."""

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


def analysed(
    store: Store,
    budget: Budget,
    method: Callable[[Kernel, float, *_Arguments], _Result],
    *arguments: *_Arguments,
) -> _Result:
    """Runs a part of the analysis, which stops when the budget's time or allowance is spent."""
    budget.check()
    with budget.binding() if budget.has_deadline else contextlib.nullcontext():
        return store.call(method, budget.work_left, *arguments)


def in_memo(
    store: Store,
    rule: Rule,
    budget: Budget,
    method: Callable[[Kernel, float, ShapeMemo, *_Arguments], _Result],
    *arguments: *_Arguments,
) -> _Result:
    """The same, with what the store has learnt of periodic shapes in a rule."""
    assert rule.is_plain
    if (memo := store.shape_memos.get(rule)) is None:
        if len(store.shape_memos) >= _MOST_MEMOS:
            store.shape_memos = {}
        memo = store.shape_memos[rule] = ShapeMemo(compiled(rule), rule.symmetries, _MOST_CHANGES)
    return analysed(store, budget, method, memo, *arguments)


def _small(tree: Tree, most_cells: int) -> tuple[bytes, int, int] | None:
    """Its cells for the analysis, and where they are measured from, unless it is too large."""
    if not (narrow := tree.has_at_most(most_cells) and rows.narrowed(tree, _WIDEST_LEVEL)):
        return None
    node, left, top = narrow
    return tree.store.call(Kernel.points, node), left, top


def short_cycle(
    tree: Tree, rule: Rule, longest: int, most_cells: int, budget: Budget
) -> Cycle | None:
    """The least cycle, if the pattern has it from the start, and it is no longer than `longest`,
    and no phase has more than so many cells."""
    if not (rule.is_plain and (small := _small(tree, most_cells))):
        return None
    cycle = in_memo(tree.store, rule, budget, Kernel.cycle, small[0], longest, most_cells)
    return Cycle(*cycle) if cycle else None


def code_of(tree: Tree, rule: Rule, budget: Budget) -> str | None:
    """The apgcode of a small still life, oscillator or spaceship."""
    small = rule.is_plain and _small(tree, MOST_CODED_CELLS)
    code = in_memo(tree.store, rule, budget, Kernel.code, small[0]) if small else ""
    return code if code.startswith("x") else None


def spelling_of(tree: Tree, rule: Rule) -> str:
    """As in an apgcode, but of this one phase. It is empty if the pattern is too large."""
    small = _small(tree, MOST_CODED_CELLS)
    return in_memo(tree.store, rule, Budget(), Kernel.spelling, small[0]) if small else ""


def check_divisible(tree: Tree) -> None:
    if not tree.has_at_most(MOST_MARKS):
        raise OutOfReach(_TOO_LARGE)


def bodies_of(
    tree: Tree, rule: Rule, past: int, window: int, budget: Budget
) -> tuple[list[Body], bytes]:
    """What the tree is after `past` generations, if that is only bodies whose periods are at most
    `window`, and for each cell the first of its body. Raises OutOfReach if too many cells are alive
    at some time in all that."""
    if small := _small(tree, MOST_MARKS):
        cells = small[0]
    else:
        from . import arrays, clusters

        cells = clusters.packed_cells(arrays.to_cells(tree, NO_SIZE_LIMIT), past + window)
    if not (found := in_memo(tree.store, rule, budget, Kernel.dissect, cells, past, window)):
        raise OutOfReach(_TOO_LARGE)
    return [Body(own, Cycle(*c), extent, firsts) for own, c, extent, firsts in found[0]], found[1]


def objects_in(
    bodies: Iterable[Body], store: Store, rule: Rule, budget: Budget
) -> tuple[Counter[Kind], bool]:
    """A bi-block is two objects, but a beacon is one. It also tells whether every body was small
    enough to be taken apart."""
    counts, is_complete = Counter[Kind](), True
    for cells, (period, _, _), _, copies in bodies:
        objects, is_divided = in_memo(store, rule, budget, Kernel.objects, cells, period)
        is_complete &= is_divided
        for code, cycle, count in sorted(objects):
            counts[Kind(code, Cycle(*cycle))] += count * len(copies)
    return counts, is_complete


def settled(
    tree: Tree, rule: Rule, last_age: int, most_cells: int, budget: Budget
) -> Settled | None:
    """Runs a small pattern on flat tiles, unless that takes long."""
    if not (rule.is_plain and (small := _small(tree, most_cells))):
        return None
    store, (cells, left, top), last_age = tree.store, small, min(last_age, 1 << 62)
    if not (found := in_memo(store, rule, budget, Kernel.settle, cells, last_age, _MOST_STEPS)):
        return None
    ages, copies, runs = found
    bodies = [Body(own, Cycle(*cycle), extent, firsts) for own, cycle, extent, firsts in copies]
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
    rule: Rule, digests: bytes, cells_of_bits: list[bytes], most_steps: int, long_age: int
) -> Haul:
    """Each 32 bytes give a soup. One that settles before `long_age` is not among the longest."""
    given = digests, cells_of_bits, most_steps, long_age
    return Haul(*in_memo(Store(_SOUPS_BYTES, 1), rule, Budget(), Kernel.soups, *given))
