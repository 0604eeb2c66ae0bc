"""Advancing a tree in any rule, on the plane or on a grid."""

from collections.abc import Iterator

from ..rule import Rule
from ..support.budget import Budget
from .plane import leap_on_plane
from .quadtree import Tree


def leap(
    tree: Tree, rule: Rule, generations: int, budget: Budget, *, lands_when_spent: bool
) -> tuple[Tree, int]:
    """A later tree, and how many generations later it is.

    That may be fewer than were asked for. A leap on tiles lands short when tiles no longer pay.

    Args:
        lands_when_spent: whether to return the generation reached so far when the budget's
            allowance is spent. Only a leap on tiles or on a grid may have reached one. In every
            other case, AllowanceSpent is raised.
    """
    if generations == 0 or not tree:
        return tree, generations
    if rule.meaning.grid:
        from .grids import leap_on_grid  # Few commands need it, and start-up is kept short.

        return leap_on_grid(tree, rule, generations, budget, lands_when_spent=lands_when_spent)
    return leap_on_plane(tree, rule, generations, budget, lands_when_spent=lands_when_spent)


def tree_after(tree: Tree, rule: Rule, generations: int, budget: Budget) -> Tree:
    """The tree so many generations later. If the budget stops this, the memo keeps its work."""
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
