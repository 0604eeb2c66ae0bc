"""What the layers above need of a pattern, and users do not.

These are functions because, as methods of `Pattern`, they would be public.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..boxes import NOWHERE, Box
from ..engine import Engine
from ..rule import Rule
from ..rule.resolving import NO_SCOPE, Scope
from ..support.budget import Budget
from ..support.quantities import bounded
from ..tree.advancing import tree_after
from ..tree.fitting import in_rule
from ..tree.quadtree import Tree
from .notes import Notes
from .value import Pattern

if TYPE_CHECKING:
    from ..tree.parts import KnownFuture


def pattern_of(
    engine: Engine,
    tree: Tree,
    rule: Rule,
    generation: int = 0,
    name: str | None = None,
    comments: tuple[str, ...] = (),
    *,
    scope: Scope = NO_SCOPE,
) -> Pattern:
    """Makes a pattern of a tree. A tree with states that the rule lacks is refused."""
    notes = Notes(name, comments)
    return Pattern._make(engine, in_rule(tree, rule), rule, generation, notes, scope)


def tree_of(pattern: Pattern) -> Tree:
    return pattern._tree


def box_of(pattern: Pattern) -> Box:
    """The pattern's bounding box, or one of no size if it is empty."""
    return pattern.bounding_box or NOWHERE


def scope_of(pattern: Pattern) -> Scope:
    """Where a rule's name is sought for this pattern."""
    return pattern._full_scope()


def known_future_of(pattern: Pattern) -> KnownFuture | None:
    """What has been proved of the pattern's future, if anything."""
    return pattern._known_future


def with_known_future(pattern: Pattern, known_future: KnownFuture) -> Pattern:
    """The same pattern, carrying what has been proved of its future."""
    return pattern._with_cells(tree_of(pattern), known_future=known_future)


def later_pattern(pattern: Pattern, tree: Tree, generations: int) -> Pattern:
    """The pattern some generations later, given the tree that it is known to have by then."""
    known = known_future_of(pattern)
    still_known = known.after(generations) if known else None
    return pattern._with_cells(tree, later_by=generations, known_future=still_known)


def advanced(pattern: Pattern, generations: int, budget: Budget) -> Pattern:
    """The pattern so many generations later. Unlike a run, this never skips what repeats."""
    budget.check()
    bounded(pattern.generation + generations, "the generation")  # This raises if it is too large.
    later = tree_after(tree_of(pattern), pattern.rule, generations, budget)
    return later_pattern(pattern, later, generations)
