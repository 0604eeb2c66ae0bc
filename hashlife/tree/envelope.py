"""Every cell that is alive at some time in a span of generations."""

from __future__ import annotations

from collections.abc import Generator

from .._core import Kernel, Node, SetOperation
from ..rule import Rule
from ..support.budget import Budget
from .cycles import single_steps
from .loan import Loan
from .quadtree import Tree, as_bits
from .spacetime import BASE_LEVEL, Recursion, joined, with_room

# The recursion does every step several times over, on squares that overlap, so a span that is no
# longer than this is simply run.
_LONGEST_RUN = 4096

# A square, and a number of generations.
_Question = tuple[Node, int]


def envelope(tree: Tree, rule: Rule, generations: int, budget: Budget) -> Tree:
    """The cells of this generation and of so many more."""
    if generations <= _LONGEST_RUN or not rule.is_plain:
        return _by_steps(tree, rule, generations, budget)
    root, envelopes = with_room(tree, generations), _Envelopes(tree.store, rule)
    with Loan(tree.store, "the envelope", remedy="ask for fewer generations") as loan:
        return Tree(tree.store, envelopes.answer((root, generations), root.level, budget, loan))


def _by_steps(tree: Tree, rule: Rule, generations: int, budget: Budget) -> Tree:
    union = landmark = tree
    for age, later in enumerate(single_steps(tree, rule, budget)):
        # Once a generation comes again in the same place, no later one has anything to add.
        if age and later == landmark:
            break
        union |= later
        if age == generations:
            break
        if age.bit_count() == 1:
            landmark = later
    return union


class _Envelopes(Recursion[_Question, Node]):
    def solve(self, question: _Question) -> Generator[_Question, None, Node]:
        """The envelope of a square's central half is the union of its eight smaller ones."""
        (square, generations), call = question, self.store.call
        union = call(Kernel.empty, square.level - 1)
        if not square:
            return union
        if square.level == BASE_LEVEL:
            swept = _by_steps(Tree(self.store, square), self.rule, generations, self.budget)
            return call(_centre, swept.root, union.level)
        for squares, span in self.rounds(square, generations):
            yield from ((each, span) for each in squares)
            whole = call(joined, [self.answers[each, span] for each in squares])
            union = call(Kernel.combined, union, whole, SetOperation.UNION, False)
        return union


def _centre(kernel: Kernel, square: Node, level: int) -> Node:
    """The square of this level that has the same centre."""
    square = kernel.padded(square, level)
    while square.level > level:
        offset = as_bits(1 << (square.level - 2))
        square = kernel.window(kernel.children(square), offset, offset)
    return square
