"""The first generation in which a rectangle holds a live cell.

A square decides its central half for a quarter of its width in generations. That block of space and
time is made of eight smaller ones: those of the four squares around the quarters of the centre, now
and after half of the time. As in a leap, equal squares are worked out once, so a regular pattern
costs in proportion to the logarithm of the span.
"""

from collections.abc import Generator, Iterator, Sequence
from itertools import islice

from .._core import Kernel, Node
from ..boxes import Box, widened, within_square
from ..rule import Rule
from ..support.budget import Budget
from .cycles import single_steps
from .loan import Loan
from .quadtree import Tree, centre_after, corner_of
from .states import kind_for
from .store import Store

# A square of 2^7 cells a side is simply run, without its surroundings. Errors spread in from its
# edges, but they cannot reach its central half within its span.
_BASE_LEVEL = 7

_BYTES_PER_ENTRY = 400

# A square, a number of generations, and the part of the rectangle that lies in the square's central
# half, from the corner of that. Squares that the rectangle misses are never asked about.
_Question = tuple[Node, int, Box]


class TouchSearch:
    """On the plane, in any rule. It keeps every answer from one search to the next."""

    def __init__(self, store: Store, rule: Rule) -> None:
        self._store, self._rule, self._budget = store, rule, Budget()
        self._kind = kind_for(rule)
        self._answers: dict[_Question, int | None] = {}
        self._results: dict[Node, Node] = {}

    @property
    def entries(self) -> int:
        return len(self._answers) + len(self._results)

    def first_age(self, tree: Tree, box: Box, generations: int, budget: Budget) -> int | None:
        """None if the rectangle stays empty for so many generations, the last included. In a rule
        that strobes, the tree must be of an even generation."""
        scale = self._kind.scale
        level = max(tree.level_with_room(generations << scale) - scale, _BASE_LEVEL)
        if not (part := within_square(box, *corner_of(level - 1), 1 << (level - 1))):
            return None
        whole = self._store.call(Kernel.padded, tree.root, level + scale), generations, part
        self._budget, lent, stack = budget, 0, [(whole, self._solve(*whole))]
        with Loan(self._store, "watching the rectangle") as loan:
            while stack:
                budget.check()
                loan.add((self.entries - lent) * (_BYTES_PER_ENTRY + level // 8))
                lent, (asked, solving) = self.entries, stack[-1]
                try:
                    if (smaller := next(solving)) not in self._answers:
                        stack.append((smaller, self._solve(*smaller)))
                except StopIteration as solved:
                    self._answers[asked] = solved.value
                    stack.pop()
        return self._answers[whole]

    def _solve(self, square: Node, span: int, box: Box) -> Generator[_Question, None, int | None]:
        """Yields each smaller question, as a tree may be far deeper than Python's stack."""
        level = self._level_of(square)
        tree, placed = self._kind(self._store, square), box.shift(*corner_of(level - 1))
        if not tree.population_within(widened(placed, span)):
            return None
        if level == _BASE_LEVEL:
            steps = enumerate(islice(single_steps(tree, self._rule, self._budget), span + 1))
            return next((age for age, later in steps if later.population_within(placed)), None)
        side, elapsed = 1 << (level - 2), 0
        parts = [within_square(box, x, y, side) for y in (0, side) for x in (0, side)]
        for squares, half in self._rounds(square, span):
            asked = [(each, half, part) for each, part in zip(squares, parts, strict=True) if part]
            yield from asked
            if ages := [age for each in asked if (age := self._answers[each]) is not None]:
                return elapsed + min(ages)
            elapsed += half
        return None

    def _rounds(self, square: Node, span: int) -> Iterator[tuple[list[Node], int]]:
        """For each half of the time that is needed, its four squares and their generations."""
        call, half = self._store.call, 1 << (self._level_of(square) - 3)
        quarters = call(Kernel.children, square)
        yield call(_windows, quarters, (1, 3)), min(span, half)
        if span > half:
            nine = [self._result(each) for each in call(_windows, quarters, (0, 2, 4))]
            blocks = (nine[i : i + 2] + nine[i + 3 : i + 5] for i in (0, 1, 3, 4))
            yield [call(Kernel.joined, block) for block in blocks], span - half

    def _level_of(self, square: Node) -> int:
        """The square is 2^level cells wide."""
        return square.level - self._kind.scale

    def _result(self, square: Node) -> Node:
        if square not in self._results:
            self._results[square] = centre_after(self._store, square, self._rule, self._budget)
        return self._results[square]


def _windows(kernel: Kernel, quarters: Sequence[Node], eighths: Sequence[int]) -> list[Node]:
    """Squares of half the width, in reading order, so many eighths of the whole from its corner."""
    level, squares = quarters[0].level, []
    for y in eighths:
        for x in eighths:
            # A window starts inside the first of its four squares.
            four = [quarters[2 * (y // 4) + x // 4 | other] for other in range(4)]
            squares.append(kernel.window(four, x % 4 << level - 2, y % 4 << level - 2))
    return squares
