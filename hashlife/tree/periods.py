"""The search for a period, by baby steps and giant steps. It only guesses; a `Claim` decides.

A round takes n steps of one generation and then n steps of n, and notes the shape after each:

    0 1 2 3 4 . . . 8 . . . 12 . . . 16 . . . 20        n = 4

Any number up to n² is the distance from some baby step to some giant step, so a period that long
shows as a shape that is seen twice. Each round doubles n.
"""

import functools
import math
from collections.abc import Generator, Hashable, Iterator
from typing import NamedTuple

from ..boxes import NOWHERE, Box
from ..rule import Rule
from ..support.budget import Budget
from ..support.scheduler import WAITING, Search, in_turns
from .cycles import LENGTH_PER_GENERATION, Claim, Cycle, as_cycle, refuted_by_samples
from .quadtree import Tree

LONGEST_PERIOD = 1 << 32

_FIRST_ROUND = 4
_BABY_STEPS, _MOST_STEPS = 64, 1 << 16

# Of a long pattern only one end is watched, at first this much of it.
_FIRST_LENGTH, _STEPS_PER_CUT = 1024, 32

# A pattern of so few cells is its own key, and takes several steps to a turn.
_FEW_CELLS, _STEPS_PER_TURN = 256, 8


class Stop(NamedTuple):
    generation: int
    tree: Tree


class Guess(NamedTuple):
    generation: int
    """From which the pattern seems to repeat."""
    period: int


class Repeat(NamedTuple):
    """A generation from which a pattern is proved to repeat, with its cells."""

    generation: int
    tree: Tree
    cycle: Cycle


def proved_repeat(start: Stop, rule: Rule, budget: Budget) -> Search[Repeat]:
    """Tests the guesses of a search that has the pattern to itself."""

    def tested(guess: Guess, budget: Budget) -> Repeat | None:
        tree = start.tree.advanced(rule, guess.generation - start.generation, budget)
        cycle = Claim(tree, rule, guess.generation, guess.period).tested(budget)
        return Repeat(guess.generation, tree, cycle) if cycle else None

    for guess in PeriodSearch(start, rule, budget).rounds():
        if guess:
            yield (yield from in_turns(functools.partial(tested, guess), budget))
        else:
            yield None


class PeriodSearch:
    """Two searches that share the shapes they have seen. Going on after a guess says it was false.

    Args:
        last: the last generation to visit.
    """

    def __init__(self, start: Stop, rule: Rule, budget: Budget, last: float = math.inf) -> None:
        self.latest = start
        """A caller that advances the pattern for its own ends keeps this up to date."""
        self.reached = start.generation
        self._rule, self._budget, self._last = rule, budget, last
        self._length, self._n = _FIRST_LENGTH, _FIRST_ROUND
        self._seen: dict[Hashable, int] = {}
        self._lengths: dict[int, int] = {}  # Of the whole pattern, at each start.
        _, _, width, height = start.tree.bounding_box() or NOWHERE
        self._watches_left = width > height

    def rounds(self, longest: int = LONGEST_PERIOD) -> Iterator[Guess | None]:
        """Each starts from the furthest generation known, so a late settling is caught too."""
        start: Stop | None = self.latest
        while start and (n := self._n) ** 2 < max(4 * longest, _FIRST_ROUND**2 + 1):
            self._n, start = 2 * n, max(start, self.latest, key=lambda stop: stop.generation)
            stride = self._stride(start, n)
            giant_steps = [stride] * min(n * n // stride, _MOST_STEPS)
            start = yield from self._steps(start, [1] * stride + giant_steps)

    def baby_steps(self) -> Search[Guess]:
        """From each new `latest`. They find a short period at once, and a long one when they meet
        the giant steps of a round, at the cost of the caller's leaps alone."""
        done = self.latest
        while True:
            while self.latest is done:
                yield WAITING
            done = noted = self.latest
            count = self._stride(done, max(self._n // 2, _BABY_STEPS))
            for guess in self._steps(done, [1] * count):
                yield guess
                # A stop alone costs little beside its leap, and may well meet another.
                if self.latest is not noted:
                    yield from self._steps(noted := self.latest, [])

    def _steps(self, start: Stop, steps: list[int]) -> Generator[Guess | None, None, Stop | None]:
        """Gives the generation to go on from, unless the search can go no further."""
        (generation, tree), length = start, self._length
        is_long, self._lengths[generation] = self._is_long(tree), tree.diameter()
        far, far_generation, end = tree, generation, generation + sum(steps)
        for count, step in enumerate([0, *steps]):
            if generation + step > self._last:
                return None
            if is_long and count % _STEPS_PER_CUT == 0:
                # A cut keeps what the end could hear from in the time to come. That is too little
                # if damage from it is faster than c/2, which would spoil only a guess.
                far = self._cut(far, far_generation, end - far_generation)
                far = yield from self._advanced(far, generation - far_generation)
                far_generation = generation
                to_come = sum(steps[max(count - 1, 0) : count + _STEPS_PER_CUT])
                tree = self._cut(far, generation, to_come)
            tree, generation = (yield from self._advanced(tree, step)), generation + step
            if length != self._length:
                return start  # The other search has begun afresh.
            watched = self._cut(tree, generation, 0) if is_long else tree
            self.reached = max(self.reached, start.generation if is_long else generation)
            is_small = watched.has_at_most(_FEW_CELLS)
            shape = self._key(watched, generation, is_small)
            first = self._seen.setdefault(shape, generation)
            if period := abs(generation - first):
                if not is_long:
                    yield Guess(min(first, generation), period)
                elif not self._is_refuted(start, first - generation, length):
                    yield Guess(start.generation, period)
                # An end may look alike at two times by chance. Only if it repeats from the start of
                # a round is more of the pattern watched.
                self._seen.pop(shape, None)
                if start.generation <= first < generation:
                    if steps[-1] > 1 and first <= start.generation + steps[-1]:
                        self._length, self._n, self._seen = 4 * length, _FIRST_ROUND, {}
                    break
            if not is_small or count % _STEPS_PER_TURN == _STEPS_PER_TURN - 1:
                yield None
        return start if is_long else Stop(generation, tree)

    def _cut(self, tree: Tree, generation: int, to_come: int) -> Tree:
        """As much as is needed to watch it for so many generations more."""
        return self._end(tree, self._length + to_come)

    def _key(self, tree: Tree, generation: int, is_small: bool) -> Hashable:
        x, y, _, _ = tree.bounding_box() or NOWHERE
        grid = self._rule.meaning.grid
        moved = tree.shifted(0 if grid and grid.width else -x, 0 if grid and grid.height else 1 - y)
        return moved.root if is_small else moved.fingerprint(), tree.is_odd

    def _stride(self, start: Stop, n: int) -> int:
        """Steps on one end are cheap. Short giant steps meet the baby steps of any stop."""
        return min(n, _BABY_STEPS) if self._is_long(start.tree) else n

    def _is_long(self, tree: Tree) -> bool:
        least = LENGTH_PER_GENERATION * self._length
        return tree.diameter() >= least and not self._rule.meaning.grid

    def _advanced(self, tree: Tree, generations: int) -> Generator[None, None, Tree]:
        self._budget.check()
        return in_turns(functools.partial(tree.advanced, self._rule, generations), self._budget)

    def _is_refuted(self, start: Stop, lag: int, length: int) -> bool:
        """Whether the end is as it is so many generations on, or back, but the rest is not."""
        whole, period, then = start.tree, abs(lag), start.generation + lag
        if period > length:
            # Between the two times it cannot have grown faster than light. It may shrink at once.
            now, way = self._lengths[start.generation], 1 if lag > 0 else -1
            others = (at for at in self._lengths if way * (at - start.generation) > 0)
            return any(way * (self._lengths[at] - now) > 2 * abs(at - then) for at in others)
        later = self._end(whole, length + period).advanced(self._rule, period, self._budget)
        cycle = as_cycle(self._end(whole, length), self._end(later, length), period, self._rule)
        return not cycle or refuted_by_samples(whole, self._rule, cycle, self._budget)

    def _end(self, tree: Tree, length: int) -> Tree:
        x, y, width, height = tree.bounding_box() or NOWHERE
        size = (length, height) if self._watches_left else (width, length)
        return tree.cropped(Box(x, y, *size))
