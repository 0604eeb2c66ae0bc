"""The cycles of whole patterns."""

from __future__ import annotations

from ...boxes import NOWHERE, Box
from ...pattern import Pattern, tree_of
from ...support.budget import Budget
from ...tree import cycles
from ...tree.cycles import Cycle, as_cycle


def box_of(pattern: Pattern) -> Box:
    return pattern.bounding_box or NOWHERE


def cycle_between(earlier: Pattern, later: Pattern) -> Cycle | None:
    """The cycle that two generations of a pattern prove, if they have the same shape."""
    return as_cycle(
        tree_of(earlier), tree_of(later), later.generation - earlier.generation, later.rule
    )


def least_cycle(pattern: Pattern, cycle: Cycle, budget: Budget) -> Cycle:
    """Reduces a cycle that the pattern is known to have."""
    return cycles.least_cycle(tree_of(pattern), pattern.rule, cycle, budget)
