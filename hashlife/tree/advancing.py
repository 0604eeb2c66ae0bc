"""Advancing a tree in any rule, on the plane or on a grid."""

from collections.abc import Iterator

from ..rule import Rule
from ..support.budget import Budget
from .plane import leap_on_plane
from .quadtree import Tree


def leap(
    tree: Tree,
    rule: Rule,
    generations: int,
    budget: Budget,
    *,
    lands_when_spent: bool,
    on_cubes: bool = False,
) -> tuple[Tree, int]:
    """Advances a tree by up to `generations`. Returns the later tree, and how far it has come.

    A leap *lands short* if it covers fewer generations than were asked for. A leap on tiles does so
    when tiles are no longer the faster way.

    Args:
        lands_when_spent: whether to land short when the budget's allowance of work is spent,
            instead of raising AllowanceSpent. Only a leap on tiles or on a grid can do that, as no
            other passes through generations on its way. Any other raises all the same.
        on_cubes: whether to use cubes, in place of the store's own method. A grid ignores this.
    """
    if generations == 0 or not tree:
        return tree, generations
    if rule.meaning.grid:
        from .grids import leap_on_grid  # Few commands need it, and start-up is kept short.

        return leap_on_grid(tree, rule, generations, budget, lands_when_spent=lands_when_spent)
    return leap_on_plane(
        tree, rule, generations, budget, lands_when_spent=lands_when_spent, on_cubes=on_cubes
    )


def tree_after(tree: Tree, rule: Rule, generations: int, budget: Budget) -> Tree:
    """The tree exactly so many generations later, however many leaps that takes.

    If the budget runs out, this raises, but the results found so far stay in the memo.
    """
    while True:
        tree, done = leap(tree, rule, generations, budget, lands_when_spent=False)
        generations -= done
        if generations == 0:
            return tree
        budget.check()


def single_steps(tree: Tree, rule: Rule, budget: Budget) -> Iterator[Tree]:
    """The tree, and then each later generation of it."""
    while True:
        yield tree
        budget.check()
        tree = tree_after(tree, rule, 1, budget)
