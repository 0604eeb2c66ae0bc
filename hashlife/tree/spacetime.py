"""Questions about all that happens in the centre of a square, over a span of generations.

A square decides its central half for a quarter of its width in generations. That block of space and
time is made of eight smaller ones: those of the four squares around the quarters of the centre, now
and after half of the time. As in a leap, equal squares are worked out once, so a regular pattern
costs in proportion to the logarithm of the span.
"""

from __future__ import annotations

import abc
from collections.abc import Generator, Iterator, Sequence
from typing import Generic, TypeVar

from .._core import Kernel, Node
from ..rule import Rule
from ..support.budget import Budget
from .loan import Loan
from .quadtree import Tree, as_bits, centre_after
from .store import Store

# A square of this level is simply run. Smaller ones recur more often, but cost more calls. It is
# run without its surroundings, so errors spread in from its edges, but they cannot reach its
# central half within its span.
BASE_LEVEL = 7

_BYTES_PER_ENTRY = 400

_Question = TypeVar("_Question")
_Answer = TypeVar("_Answer")


def with_room(tree: Tree, generations: int) -> Node:
    """A square whose centre holds the cells even if they spread at the speed of light."""
    level = max(tree.level_with_room(generations), BASE_LEVEL)
    return tree.store.call(Kernel.padded, tree.root, level)


class Recursion(abc.ABC, Generic[_Question, _Answer]):
    """Answers a question about a square from those about smaller ones, and keeps every answer."""

    def __init__(self, store: Store, rule: Rule) -> None:
        self.store, self.rule, self.budget = store, rule, Budget()
        self.answers: dict[_Question, _Answer] = {}
        self._results: dict[Node, Node] = {}

    @abc.abstractmethod
    def solve(self, question: _Question) -> Generator[_Question, None, _Answer]:
        """Yields each smaller question, whose answer is then in `answers`. A tree may be far deeper
        than Python's stack."""

    @property
    def entries(self) -> int:
        return len(self.answers) + len(self._results)

    def answer(self, question: _Question, level: int, budget: Budget, loan: Loan) -> _Answer:
        """The level is that of the question's square, and bounds the size of its numbers."""
        self.budget, lent = budget, 0
        stack = [(question, self.solve(question))]
        while stack:
            budget.check()
            loan.add((self.entries - lent) * (_BYTES_PER_ENTRY + level // 8))
            lent = self.entries
            asked, solving = stack[-1]
            try:
                smaller = next(solving)
            except StopIteration as solved:
                self.answers[asked] = solved.value
                stack.pop()
            else:
                if smaller not in self.answers:
                    stack.append((smaller, self.solve(smaller)))
        return self.answers[question]

    def rounds(self, square: Node, generations: int) -> Iterator[tuple[list[Node], int]]:
        """For each half of the time that is needed, its four squares and their generations."""
        call, half_time = self.store.call, 1 << (square.level - 3)
        quarters = call(Kernel.children, square)
        yield call(_windows, quarters, (1, 3)), min(generations, half_time)
        if generations > half_time:
            nine = [self._result(each) for each in call(_windows, quarters, (0, 2, 4))]
            midway = [call(joined, [*nine[i : i + 2], *nine[i + 3 : i + 5]]) for i in (0, 1, 3, 4)]
            yield midway, generations - half_time

    def _result(self, square: Node) -> Node:
        """Its central half, a whole stride later."""
        if square not in self._results:
            self._results[square] = centre_after(self.store, square, self.rule, self.budget)
        return self._results[square]


def _windows(kernel: Kernel, quarters: Sequence[Node], eighths: Sequence[int]) -> list[Node]:
    """Squares of half the width, in reading order, so many eighths of the whole from its corner."""
    level, squares = quarters[0].level, []
    for y in eighths:
        for x in eighths:
            # A window starts inside the first of its four squares.
            first = 2 * (y // 4) + x // 4
            four = [quarters[first | other] for other in range(4)]
            offsets = (as_bits(way % 4 << (level - 2)) for way in (x, y))
            squares.append(kernel.window(four, *offsets))
    return squares


def joined(kernel: Kernel, quarters: Sequence[Node]) -> Node:
    """The square of these four."""
    level = quarters[0].level
    side, zero = as_bits(1 << level), as_bits(0)
    corners = (side, side), (zero, side), (side, zero), (zero, zero)
    four = [
        kernel.embedded(each, level + 1, *at) for each, at in zip(quarters, corners, strict=True)
    ]
    return kernel.window(four, side, side)
