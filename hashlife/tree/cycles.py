"""Shapes that come back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, count, islice, takewhile
from typing import TYPE_CHECKING, NamedTuple

from ..boxes import NOWHERE
from ..rule import Rule
from ..support.budget import Budget
from .quadtree import Tree

if TYPE_CHECKING:
    from fractions import Fraction


class Cycle(NamedTuple):
    """After `period` generations the same cells stand (dx, dy) further on."""

    period: int
    dx: int
    dy: int

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)

    @property
    def velocity(self) -> tuple[Fraction, Fraction]:
        from fractions import Fraction  # It would add a twentieth to every command's start-up.

        return Fraction(self.dx, self.period), Fraction(self.dy, self.period)


def as_cycle(earlier: Tree, later: Tree, generations: int) -> Cycle | None:
    """The cycle that two trees so many generations apart prove, if they have the same shape."""
    x, y, *size = earlier.bounding_box() or NOWHERE
    later_x, later_y, *later_size = later.bounding_box() or NOWHERE
    if size != later_size or earlier.population() != later.population():
        return None
    dx, dy = later_x - x, later_y - y
    return Cycle(generations, dx, dy) if earlier.shifted(dx, dy) == later else None


def single_steps(tree: Tree, rule: Rule, budget: Budget) -> Iterator[Tree]:
    """The tree, and then each later generation of it."""
    while True:
        yield tree
        budget.check()
        tree = tree.advanced(rule, 1, budget)


def short_cycle(
    tree: Tree, rule: Rule, longest: int, budget: Budget, goes_on: Callable[[Tree], bool] = bool
) -> Cycle | None:
    """The least cycle, by single steps, for as long as `goes_on` accepts each generation."""
    for age, later in enumerate(islice(single_steps(tree, rule, budget), longest + 1)):
        if age and (cycle := as_cycle(tree, later, age)):
            return cycle
        if not goes_on(later):
            break
    return None


def eventual_cycle(
    tree: Tree, rule: Rule, longest: int, most_cells: int, budget: Budget
) -> tuple[int, Cycle] | None:
    """An age at which a small pattern repeats, and a cycle that it has then, maybe not the least.

    A round of n single steps and n leaps of n meets any period up to n². Each round goes on from
    the last, until one has covered `longest`, or the pattern has died or grown past `most_cells`.
    """
    seen: dict[tuple[int, int, int], list[tuple[int, Tree]]] = {}
    age, sides = 0, takewhile(lambda n: n * n < 4 * longest, (4 << power for power in count()))
    for step in chain([0], *([1] * n + [n] * n for n in sides)):
        budget.check()
        tree, age = tree.advanced(rule, step, budget), age + step
        if not (box := tree.bounding_box()) or tree.population() > most_cells:
            break
        alike = seen.setdefault((tree.population(), box.width, box.height), [])
        for earlier_age, earlier in alike:
            if cycle := as_cycle(earlier, tree, age - earlier_age):
                return earlier_age, cycle
        alike.append((age, tree))
    return None
