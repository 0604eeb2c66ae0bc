"""The first generation in which a rectangle holds a live cell."""

from __future__ import annotations

from collections.abc import Generator
from itertools import islice

from .._core import Node
from ..boxes import Box, within_square
from ..support.budget import Budget
from .cycles import single_steps
from .loan import Loan
from .quadtree import Tree, corner_of
from .spacetime import BASE_LEVEL, Recursion, with_room

# A square, a number of generations, and the part of the rectangle that lies in the square's central
# half, from the corner of that. Squares that the rectangle misses are never asked about.
_Question = tuple[Node, int, Box]


class TouchSearch(Recursion[_Question, int | None]):
    def first_age(self, tree: Tree, box: Box, generations: int, budget: Budget) -> int | None:
        """None if the rectangle stays empty for so many generations, the last included."""
        root = with_room(tree, generations)
        if not (part := within_square(box, *corner_of(root.level - 1), 1 << (root.level - 1))):
            return None
        with Loan(self.store, "watching the rectangle") as loan:
            return self.answer((root, generations, part), root.level, budget, loan)

    def solve(self, question: _Question) -> Generator[_Question, None, int | None]:
        square, generations, box = question
        if not square:
            return None
        if square.level == BASE_LEVEL:
            left, top = corner_of(BASE_LEVEL - 1)
            box = box._replace(x=left + box.x, y=top + box.y)
            steps = islice(
                single_steps(Tree(self.store, square), self.rule, self.budget), generations + 1
            )
            return next((age for age, later in enumerate(steps) if later.cropped(box)), None)
        side, elapsed = 1 << (square.level - 2), 0
        parts = [within_square(box, x, y, side) for y in (0, side) for x in (0, side)]
        for squares, span in self.rounds(square, generations):
            asked = [(each, span, part) for each, part in zip(squares, parts, strict=True) if part]
            yield from asked
            if ages := [age for each in asked if (age := self.answers[each]) is not None]:
                return elapsed + min(ages)
            elapsed += span
        return None
