"""Making a tree fit a rule: with that rule's kind of cells, in its phase, and on its grid.

There are three *kinds* of cells, and a class of tree for each: cells of two states, cells of many
states, and the cells of a History or Super rule, whose extra states are *marks*.

A rule *strobes* if its empty space is alive in odd generations. The tree of an odd generation then
holds the dead cells, and its *phase* is the flag `is_odd`, which says so.
"""

from ..boxes import NOWHERE
from ..errors import ArgumentError, RuleError
from ..rule import Rule
from ..rule.grids import TORUS, Grid
from ..support.wording import brief
from .quadtree import Tree
from .states import MOST_STATES, MarkedTree, StateTree, live_cells, painted, selected, tree_type


def fitted(tree: Tree, rule: Rule, generation: int) -> Tree:
    """The same cells, in the form that a pattern of this rule and generation must have.

    A tree that already has the rule's kind of cells is trusted to have only the rule's states, as
    it would take a walk to check that. Use `in_rule` first on a tree that cannot be trusted.
    """
    if type(tree) is not tree_type(rule):
        tree = in_rule(tree, rule)
    is_odd = rule.strobes and generation % 2 == 1
    if tree.is_odd != is_odd:
        tree = Tree(tree.store, tree.root, is_odd=is_odd)
    grid = rule.meaning.grid
    return _on_grid(tree, grid) if grid else tree


def in_rule(tree: Tree, rule: Rule) -> Tree:
    """The same states, in the rule's kind of cells.

    A rule of two states drops any marks. Any other state that the rule lacks is refused.
    """
    if rule.states == 2:
        if not tree.has_states:
            return tree
        if not isinstance(tree, MarkedTree):
            _check_states(tree, rule)
        return live_cells(tree)
    _check_states(tree, rule)
    states = tree if isinstance(tree, StateTree) else painted([tree])
    return tree_type(rule)(states.store, states.root)


def _check_states(tree: Tree, rule: Rule) -> None:
    if beyond := selected(tree, range(rule.states, MOST_STATES)):
        raise RuleError(
            f"{beyond.population():,} cells are in states that {rule} does not have, from "
            f"{rule.states} up; choose a rule with more states (or in Python, use select)"
        )


def outside(tree: Tree, grid: Grid) -> Tree:
    """The cells that are not on a grid."""
    return tree - tree.cropped(grid.box(tree.reach))


def outside_text(tree: Tree, grid: Grid) -> str:
    """The start of a message about the cells that are not on a grid. Marks count as cells."""
    count = selected(outside(tree, grid), range(1, MOST_STATES)).population()
    cells_lie = "cell lies" if count == 1 else "cells lie"
    return f"{brief(count)} {cells_lie} outside the grid {grid}"


def _on_grid(tree: Tree, grid: Grid) -> Tree:
    """The tree itself, if all its cells are on the grid.

    If some are outside, but the grid is a torus that is at least as large as the pattern, they are
    wrapped round it. In any other case, a cell outside the grid is an error.
    """
    if not outside(tree, grid):
        return tree
    box = tree.bounding_box() or NOWHERE
    # A side of length 0 is infinite.
    fits_across = grid.width == 0 or box.width <= grid.width
    fits_down = grid.height == 0 or box.height <= grid.height
    if grid.kind == TORUS and fits_across and fits_down:
        from .torus import wrapped_round  # Few commands need it, and start-up is kept short.

        return wrapped_round(tree, grid)
    raise ArgumentError(
        f"{outside_text(tree, grid)}; move or crop them first, or choose a larger grid"
    )
