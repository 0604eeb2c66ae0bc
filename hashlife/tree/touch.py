"""The first generation in which a rectangle holds a live cell.

A square that is 4n cells wide decides its central half for the next n generations. That block of
space and time divides into eight smaller ones: the four quarters of the central half, each in the
first and the second half of the time. Each of those is decided by a square of half the width.

As in a leap, equal squares are worked out once. So a regular pattern costs in proportion to the
logarithm of the *span*, which is the number of generations that are searched.
"""

from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from .._core import Kernel, Node
from ..boxes import Box, widened, within_square
from ..rule import Rule
from ..support.budget import Budget
from .advancing import single_steps
from .loan import Loan
from .plane import centre_after, level_with_room
from .quadtree import Tree, corner_of
from .states import tree_type
from .store import Store

# A square of 2^7 cells a side is simply run, without its surroundings. Errors spread in from its
# edges, but they cannot reach its central half, as no span is more than a quarter of the width.
_BASE_LEVEL = 7

# The memory that one remembered answer takes, beside the digits of its coordinates.
_BYTES_PER_ENTRY = 400

# Where squares of half the width start, in eighths of the whole. The first offsets give four that
# are centred on the quarters of the central half. The second give nine that cover the whole.
_AROUND_CENTRE = (1, 3)
_OVERLAPPING = (0, 2, 4)

# Nine squares in three rows make four blocks of 2×2. These are their indices, in reading order.
_BLOCKS_OF_NINE = ((0, 1, 3, 4), (1, 2, 4, 5), (3, 4, 6, 7), (4, 5, 7, 8))


class _Question(NamedTuple):
    """At what age, if any within the span, does this square first have a cell in the rectangle?"""

    square: Node
    span: int
    box: Box
    """The part of the rectangle in the square's central half, measured from that half's corner."""


_Solver = Generator[_Question, None, int | None]
"""The work on one question. It yields each smaller question that it needs, and is resumed once the
answer to that is in `TouchSearch._answers`. It returns its own answer."""


class TouchSearch:
    """Finds when a pattern first touches a rectangle, in any rule that has no bounded grid.

    It keeps every answer from one search to the next.
    """

    def __init__(self, store: Store, rule: Rule) -> None:
        self._store = store
        self._rule = rule
        self._tree_type = tree_type(rule)
        self._answers: dict[_Question, int | None] = {}
        self._results: dict[Node, Node] = {}

    @property
    def entries(self) -> int:
        """How many things it remembers. Each keeps its squares from being collected."""
        return len(self._answers) + len(self._results)

    def first_age(self, tree: Tree, box: Box, generations: int, budget: Budget) -> int | None:
        """The first age, up to and including `generations`, at which the rectangle has a cell.

        In a rule that strobes, empty space is alive in odd generations, so the tree must be of an
        even one.
        """
        # The tree is padded to a square 2^level cells wide, whose central half holds all the cells
        # for the whole span. The kernel's levels are higher by `tree.scale`: see `_level_of`.
        level = max(level_with_room(tree, generations) - tree.scale, _BASE_LEVEL)
        left, top = corner_of(level - 1)  # This is the corner of that central half.
        part = within_square(box, left, top, side=1 << (level - 1))
        if part is None:
            return None
        square = self._store.call(Kernel.padded, tree.root, level + tree.scale)
        whole = _Question(square, generations, part)
        coordinate_bytes = level // 8
        self._answer(whole, budget, bytes_per_entry=_BYTES_PER_ENTRY + coordinate_bytes)
        return self._answers[whole]

    def _answer(self, whole: _Question, budget: Budget, bytes_per_entry: int) -> None:
        """Puts the answer to a question in `_answers`, with those of all that it depends on.

        The solvers are kept on a list, as a tree may be too deep for recursion.
        """
        stack = [(whole, self._solve(whole, budget))]
        entries_borrowed_for = 0
        with Loan(self._store, "watching the rectangle") as loan:
            while stack:
                budget.check()
                loan.add((self.entries - entries_borrowed_for) * bytes_per_entry)
                entries_borrowed_for = self.entries
                question, solver = stack[-1]
                try:
                    smaller = next(solver)
                except StopIteration as solved:
                    self._answers[question] = solved.value
                    stack.pop()
                else:
                    if smaller not in self._answers:
                        stack.append((smaller, self._solve(smaller, budget)))

    def _solve(self, question: _Question, budget: Budget) -> _Solver:
        square, span, box = question
        level = self._level_of(square)
        # As a tree, the square is centred on the origin, so the box is moved to match.
        tree = self._tree_type(self._store, square)
        placed_box = box.shift(*corner_of(level - 1))
        is_within_reach_of_light = tree.population_within(widened(placed_box, span)) > 0
        if not is_within_reach_of_light:
            return None
        if level == _BASE_LEVEL:
            return self._first_age_by_stepping(tree, placed_box, span, budget)

        # The central half has four quarters. Each is the central half of one smaller square, which
        # is asked about the part of the box in that quarter, if there is any.
        side = 1 << (level - 2)
        parts = [within_square(box, x, y, side) for y in (0, side) for x in (0, side)]
        elapsed = 0
        for four_squares, their_span in self._halves_of_time(square, span, budget):
            questions = [
                _Question(smaller, their_span, part)
                for smaller, part in zip(four_squares, parts, strict=True)
                if part
            ]
            yield from questions
            answers = [self._answers[each] for each in questions]
            ages = [age for age in answers if age is not None]
            if ages:
                return elapsed + min(ages)
            elapsed += their_span
        return None

    def _first_age_by_stepping(self, tree: Tree, box: Box, span: int, budget: Budget) -> int | None:
        generations = islice(single_steps(tree, self._rule, budget), span + 1)
        for age, later in enumerate(generations):
            if later.population_within(box):
                return age
        return None

    def _halves_of_time(
        self, square: Node, span: int, budget: Budget
    ) -> Iterator[tuple[list[Node], int]]:
        """Yields the four smaller squares, with their span, for each half of the square's time.

        That time is the 2^(level-2) generations which the square decides. The second half is left
        out if the span ends within the first.
        """
        store = self._store
        half = 1 << (self._level_of(square) - 3)
        quarters = store.call(Kernel.children, square)
        yield store.call(_half_squares, quarters, _AROUND_CENTRE), min(span, half)
        if span > half:
            nine = store.call(_half_squares, quarters, _OVERLAPPING)
            later = [self._result(each, budget) for each in nine]
            blocks = [[later[place] for place in block] for block in _BLOCKS_OF_NINE]
            yield [store.call(Kernel.joined, block) for block in blocks], span - half

    def _level_of(self, square: Node) -> int:
        """The level for which the square is 2^level cells wide.

        A node's own level counts bits, and a cell of many states is 2^scale bits wide.
        """
        return square.level - self._tree_type.scale

    def _result(self, square: Node, budget: Budget) -> Node:
        """The central half of a square, a whole stride later."""
        if square not in self._results:
            self._results[square] = centre_after(self._store, square, self._rule, budget)
        return self._results[square]


def _half_squares(kernel: Kernel, quarters: Sequence[Node], eighths: Sequence[int]) -> list[Node]:
    """Cuts squares of half the width out of a square, which is given as its four quarters.

    Args:
        eighths: the offsets at which the cuts start, in eighths of the whole width, from 0 to 4.
            There is a square for each pair of them as x and y, in reading order.
    """
    nw, ne, sw, se = quarters
    eighth = 1 << (nw.level - 2)
    # The kernel cuts from a block of 2×2 squares, and the cut must start within the north-west one.
    # So there is a block for each quarter that a cut may start in, by [row][column]. A cut at 4
    # eighths starts on the very edge of an eastern or southern quarter, and takes nothing from the
    # next square in that direction. The repeated quarters therefore only fill the block.
    blocks = [
        [(nw, ne, sw, se), (ne, ne, se, se)],
        [(sw, se, sw, se), (se, se, se, se)],
    ]
    squares = []
    for down in eighths:
        for across in eighths:
            row, y = divmod(down, 4)
            column, x = divmod(across, 4)
            squares.append(kernel.cutout(blocks[row][column], x * eighth, y * eighth))
    return squares
