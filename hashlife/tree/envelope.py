"""Every cell that is alive at some time in a span of generations."""

from ..rule import Rule
from ..support.budget import Budget
from .quadtree import Tree
from .states import in_rule, selected


def envelope(tree: Tree, rule: Rule, generations: int, budget: Budget) -> Tree:
    """The cells of this generation and of so many more: those that a History rule marks."""
    history = rule.with_history
    return selected(in_rule(tree, history).advanced(history, generations, budget), (1, 2))
