"""Following a pattern through a list of ages, either whole or only in one region.

`follow_whole` and `follow_region` are searches that a scheduler can run. They yield a `Sighting` at
each age, and None wherever another search may have a turn.

An *age* is a number of generations after the tree that is given. The ages must rise, starting
from 0, and a *step* is the advance from one of them to the next.
"""

import functools
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ..rule import Rule
from ..support.budget import Budget
from ..support.scheduler import in_turns
from .advancing import tree_after
from .quadtree import Tree

# A tree of up to this many cells is small. Its steps are so cheap that several make one turn.
_FEW_CELLS = 256
_SMALL_STEPS_PER_TURN = 8

# A region is cut out afresh after each *batch* of this many steps.
_STEPS_PER_CUT = 32

Cut: TypeAlias = Callable[[Tree, int, int], Tree]
"""`cut(tree, age, to_come)` crops the tree of that age to a region, with enough margin for the
region to be followed for `to_come` more generations."""


class Sighting(NamedTuple):
    """The cells that were seen at one age."""

    age: int
    cells: Tree
    is_small: bool
    """Whether there are at most `_FEW_CELLS` of them."""


def follow_whole(
    tree: Tree, ages: Sequence[int], rule: Rule, budget: Budget
) -> Iterator[Sighting | None]:
    """Yields all the cells at each age."""
    now = 0
    for index, age in enumerate(ages):
        tree = yield from _advanced(tree, age - now, rule, budget)
        now = age
        yield from _show(tree, age, index)


def follow_region(
    tree: Tree, ages: Sequence[int], cut: Cut, rule: Rule, budget: Budget
) -> Iterator[Sighting | None]:
    """Yields the cells of a region at each age, without advancing the rest of the pattern.

    The cells along a cut have lost neighbours, so they go wrong, and the error spreads inwards. The
    region therefore needs a margin that lasts as long as it is followed. A margin for the whole way
    would make every step costly, so there are two pieces. The *outer* one has a margin for the
    whole way, and makes one leap for each batch of steps. The *inner* one is cut from it with a
    margin for only that batch, and makes the steps.
    """
    outer = tree
    outer_age = 0
    now = 0
    last_index = len(ages) - 1
    for index, age in enumerate(ages):
        if index % _STEPS_PER_CUT == 0:
            outer = cut(outer, outer_age, ages[last_index] - outer_age)
            outer = yield from _advanced(outer, now - outer_age, rule, budget)
            outer_age = now
            end_of_batch = ages[min(index + _STEPS_PER_CUT, last_index)]
            inner = cut(outer, now, end_of_batch - now)
        inner = yield from _advanced(inner, age - now, rule, budget)
        now = age
        yield from _show(cut(inner, age, 0), age, index)


def _advanced(
    tree: Tree, generations: int, rule: Rule, budget: Budget
) -> Generator[None, None, Tree]:
    """A search that returns the later tree, and lets others have turns if that takes long."""
    budget.check()
    return in_turns(functools.partial(tree_after, tree, rule, generations), budget)


def _show(cells: Tree, age: int, index: int) -> Iterator[Sighting | None]:
    """Yields a sighting, and then ends the turn if enough has been done.

    `index` is the place of `age` in the list of ages.
    """
    is_small = cells.has_at_most(_FEW_CELLS)
    yield Sighting(age, cells, is_small)
    if not is_small or (index + 1) % _SMALL_STEPS_PER_TURN == 0:
        yield None
