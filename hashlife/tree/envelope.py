"""Every cell that is alive at some time in a span of generations.

A square decides its central half for a quarter of its width in generations, so it also decides the
envelope of that half. That is the union of eight smaller envelopes: those of the four squares
around the quarters of the centre, now and after half of the time. As in a leap, equal squares are
worked out once, so a regular pattern costs in proportion to the logarithm of the span.
"""

from __future__ import annotations

from collections.abc import Generator, Sequence

from .._core import Kernel, Node, SetOperation
from ..rule import Rule
from ..support.budget import Budget
from .cycles import single_steps
from .loan import Loan
from .quadtree import Tree, as_bits, centre_after

# The recursion does every step several times over, on squares that overlap, so a span that is no
# longer than this is simply run.
_LONGEST_RUN = 4096

# The recursion runs a square of this level. Smaller ones recur more often, but cost more calls.
_BASE_LEVEL = 7

_BYTES_PER_ENTRY = 400

# A square, and a number of generations.
_Question = tuple[Node, int]


def envelope(tree: Tree, rule: Rule, generations: int, budget: Budget) -> Tree:
    """The cells of this generation and of so many more."""
    if generations <= _LONGEST_RUN:
        return _by_steps(tree, rule, generations, budget)
    # As for a leap, this leaves room for cells that spread at the speed of light.
    level = max(tree.root.level + 2, (generations - 1).bit_length() + 3)
    root = tree.store.call(Kernel.padded, tree.root, level)
    with Loan(tree.store, "the envelope", remedy="ask for fewer generations") as loan:
        return Tree(tree.store, _Recursion(tree, rule, budget, loan).answer((root, generations)))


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


class _Recursion:
    def __init__(self, tree: Tree, rule: Rule, budget: Budget, loan: Loan) -> None:
        self._store, self._rule, self._budget, self._loan = tree.store, rule, budget, loan
        self._envelopes: dict[_Question, Node] = {}
        self._results: dict[Node, Node] = {}

    def answer(self, question: _Question) -> Node:
        """The envelope of a square's central half. A tree may be far deeper than Python's stack,
        so each level is a generator that yields its smaller questions."""
        stack = [(question, self._solve(*question))]
        while stack:
            self._budget.check()
            asked, solving = stack[-1]
            try:
                smaller = next(solving)
            except StopIteration as solved:
                self._loan.add(_BYTES_PER_ENTRY + asked[1].bit_length() // 8)
                self._envelopes[asked] = solved.value
                stack.pop()
            else:
                if smaller not in self._envelopes:
                    stack.append((smaller, self._solve(*smaller)))
        return self._envelopes[question]

    def _solve(self, square: Node, generations: int) -> Generator[_Question, None, Node]:
        call, level = self._store.call, square.level
        if not square:
            return call(Kernel.empty, level - 1)
        if level == _BASE_LEVEL:
            # Run in empty space, a square goes wrong from its edges, but too slowly to matter.
            swept = _by_steps(Tree(self._store, square), self._rule, generations, self._budget)
            return call(_centre, swept.root, level - 1)

        half_time, quarters = 1 << (level - 3), call(Kernel.children, square)
        now = call(_windows, quarters, (1, 3))
        rounds = [[(each, min(generations, half_time)) for each in now]]
        if generations > half_time:
            nine = [self._result(each) for each in call(_windows, quarters, (0, 2, 4))]
            midway = (call(_joined, [*nine[i : i + 2], *nine[i + 3 : i + 5]]) for i in (0, 1, 3, 4))
            rounds.append([(each, generations - half_time) for each in midway])
        union = call(Kernel.empty, level - 1)
        for questions in rounds:
            yield from questions
            whole = call(_joined, [self._envelopes[question] for question in questions])
            union = call(Kernel.combined, union, whole, SetOperation.UNION)
        return union

    def _result(self, square: Node) -> Node:
        """Its central half, a whole stride later."""
        if square not in self._results:
            self._loan.add(_BYTES_PER_ENTRY)
            self._results[square] = centre_after(self._store, square, self._rule, self._budget)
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


def _joined(kernel: Kernel, quarters: Sequence[Node]) -> Node:
    """The square of these four."""
    level = quarters[0].level
    side, zero = as_bits(1 << level), as_bits(0)
    corners = (side, side), (zero, side), (side, zero), (zero, zero)
    four = [
        kernel.embedded(each, level + 1, *at) for each, at in zip(quarters, corners, strict=True)
    ]
    return kernel.window(four, side, side)


def _centre(kernel: Kernel, square: Node, level: int) -> Node:
    """The square of this level that has the same centre."""
    square = kernel.padded(square, level)
    while square.level > level:
        offset = as_bits(1 << (square.level - 2))
        square = kernel.window(kernel.children(square), offset, offset)
    return square
