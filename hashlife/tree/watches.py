"""The two ways in which the search for a period watches a pattern: whole, or only at one end.

A watch begins at one generation, from which its *ages* are counted. Its `sightings` gives the
search the watched cells at each of some ages, and yields None wherever another search may have a
turn. Its `guess` says what period is to be guessed when the search has seen the same shape twice.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..boxes import NOWHERE, Box
from ..rule import Rule
from ..support.budget import Budget
from .advancing import tree_after
from .claims import refuted_by_samples
from .cycles import as_cycle
from .following import Sighting, follow_region, follow_whole
from .quadtree import Tree


class Moment(NamedTuple):
    """A generation of a pattern, with all its cells."""

    generation: int
    tree: Tree


class Guess(NamedTuple):
    """A period that the pattern seems to have, from some generation on."""

    generation: int
    period: int


class WholeWatch:
    """Watches all the cells of a pattern."""

    def __init__(self, start: Moment, rule: Rule, budget: Budget) -> None:
        self.start = start
        self.furthest = start
        """The furthest generation of which the watch knows all the cells."""
        self._rule = rule
        self._budget = budget

    def sightings(self, ages: Sequence[int]) -> Iterator[Sighting | None]:
        for sighting in follow_whole(self.start.tree, ages, self._rule, self._budget):
            if sighting:
                self.furthest = Moment(self.start.generation + sighting.age, sighting.cells)
            yield sighting

    def guess(self, seen_now: int, seen_before: int) -> Guess | None:
        """Returns the guess to make when the same shape is seen in these two generations."""
        return Guess(min(seen_now, seen_before), abs(seen_now - seen_before))


class End(NamedTuple):
    """The leftmost columns of a wide pattern, or the top rows of a tall one."""

    is_left: bool
    length: int
    """The number of those columns or rows."""

    def of(self, tree: Tree, margin: int = 0) -> Tree:
        """Returns the cells of this end of a tree, and of a margin beyond it."""
        x, y, width, height = tree.bounding_box() or NOWHERE
        if self.is_left:
            return tree.cropped(Box(x, y, self.length + margin, height))
        return tree.cropped(Box(x, y, width, self.length + margin))


class EndWatch:
    """Watches one end of a long pattern, which costs far less than advancing all of it.

    If the whole repeats, so does its end. The converse is false, so a period of the end is put to
    some cheap tests before it is guessed for the whole.

    Args:
        diameters: the diameter of the whole pattern (the longer side of its bounding box), by
            generation. It has only some generations, but the start is among them.
    """

    def __init__(
        self, start: Moment, end: End, diameters: Mapping[int, int], rule: Rule, budget: Budget
    ) -> None:
        self.start = start
        self.furthest = start
        """The furthest generation of which the watch knows all the cells. It never changes."""
        self._end = end
        self._diameters = diameters
        self._rule = rule
        self._budget = budget

    def sightings(self, ages: Sequence[int]) -> Iterator[Sighting | None]:
        def cut(tree: Tree, age: int, to_come: int) -> Tree:
            # The end is cut off with a margin, so that it can run alone for `to_come` generations.
            # Wrong cells spread from the cut, and the end may move towards them. The margin is
            # enough if the gap closes by at most a cell a generation. If it closes faster, the
            # worst that can follow is a wrong guess or a missed one.
            return self._end.of(tree, margin=to_come)

        return follow_region(self.start.tree, ages, cut, self._rule, self._budget)

    def guess(self, seen_now: int, seen_before: int) -> Guess | None:
        """Returns the guess to make when the end has the same shape in these two generations.

        The answer is None if the rest of the pattern refutes that guess.
        """
        period = abs(seen_now - seen_before)
        if period > self._end.length:  # A sample would need a margin longer than the end itself.
            is_refuted = self._has_grown(lag=seen_before - seen_now)
        else:
            is_refuted = self._is_refuted_by_samples(period)
        return None if is_refuted else Guess(self.start.generation, period)

    def _is_refuted_by_samples(self, period: int) -> bool:
        """Whether the end, or some other band of the pattern, lacks this period at the start."""
        whole = self.start.tree
        later = tree_after(self._end.of(whole, margin=period), self._rule, period, self._budget)
        cycle = as_cycle(self._end.of(whole), self._end.of(later), period, self._rule)
        return not cycle or refuted_by_samples(whole, self._rule, cycle, self._budget)

    def _has_grown(self, lag: int) -> bool:
        """Whether the known diameters rule out a repeat, which they can do without any running.

        The repeat in question is `lag` generations after the start, or before it if `lag` is
        negative. At the repeat, the pattern would have the same diameter as at the start. A
        diameter grows by at most two cells a generation. So the repeat is ruled out by a generation
        near it whose diameter differs from the start's by more than that allows.

        Only growth counts: a larger diameter after the start, or a smaller one before it. Shrinking
        tells nothing, as the death of one far spark can halve a diameter at once.
        """
        start = self.start.generation
        repeat = start + lag
        for generation, diameter in self._diameters.items():
            if lag > 0 and generation > start:
                growth = diameter - self._diameters[start]
            elif lag < 0 and generation < start:
                growth = self._diameters[start] - diameter
            else:
                continue
            if growth > 2 * abs(generation - repeat):
                return True
        return False


Watch = WholeWatch | EndWatch
