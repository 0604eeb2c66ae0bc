"""Shapes that come back. Only equal cells prove a cycle, and only `as_cycle` says that they do."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..boxes import NOWHERE
from ..rule import Rule, Trait
from .quadtree import Tree

if TYPE_CHECKING:
    from fractions import Fraction

CYCLES_NEED = Trait.MEMORYLESS
"""What must be true of a rule for one return of a shape to prove all the later ones."""


class Cycle(NamedTuple):
    """After `period` generations the same cells stand (dx, dy) further on."""

    period: int
    dx: int
    dy: int

    @property
    def moves(self) -> bool:
        return self.dx != 0 or self.dy != 0

    @property
    def velocity(self) -> tuple[Fraction, Fraction]:
        """Cells per generation, rightwards and downwards."""
        from fractions import Fraction  # It would add a twentieth to every command's start-up.

        return Fraction(self.dx, self.period), Fraction(self.dy, self.period)


def as_cycle(earlier: Tree, later: Tree, generations: int, rule: Rule) -> Cycle | None:
    """The cycle that takes `earlier` to `later`, or None if those two trees prove no cycle.

    `later` is what `earlier` becomes after `generations`. They prove a cycle if they have the same
    shape. But on a grid, a shape that has moved proves nothing, unless it moved along an infinite
    side.
    """
    if not rule.has(CYCLES_NEED):
        return None
    # Sizes and populations are compared first, as they rule out most pairs without making a tree.
    before = earlier.bounding_box() or NOWHERE
    after = later.bounding_box() or NOWHERE
    if before.width != after.width or before.height != after.height:
        return None
    if earlier.population() != later.population():
        return None
    dx = after.x - before.x
    dy = after.y - before.y
    if rule.is_unchanged_by_shift(dx, dy) and earlier.shifted(dx, dy) == later:
        return Cycle(generations, dx, dy)
    return None
