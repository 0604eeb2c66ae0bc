"""Watching a rectangle, to find how far a run can go before a live cell is in it.

The rectangle is *touched* in a generation that has a live cell in it. The watch covers one *span*
of generations at a time. On the plane or a torus it searches a whole span as a leap would, and the
span doubles while that stays cheap. On any other grid it steps through the generations instead.
"""

from typing import NamedTuple

from ..boxes import Box, widened
from ..pattern import Pattern, tree_of
from ..rule import Trait
from ..rule.grids import PLANE, TORUS
from ..support.budget import MILLION, Budget, meter
from ..tree.quadtree import Tree
from ..tree.seamed import step_watching
from ..tree.torus import unrolled
from ..tree.touch import TouchSearch

# A watch can pass over generations only in a rule with these traits. Otherwise it looks at each.
_WATCH_NEEDS = Trait.NEAREST_NEIGHBOURS | Trait.MEMORYLESS

_FIRST_SPAN = 32

# A span is cheap, and so is doubled, if it cost at most `_EASY_WORK`. It is also cheap if it cost
# at most `_FRACTION_AT_RISK` of what all the spans so far have cost together.
_EASY_WORK = MILLION // 2
_FRACTION_AT_RISK = 0.2

# A span of 2^64 generations or more is doubled several times at once, so that even a vast
# generation is reached soon. It gets one more doubling for every four bits that it has in excess.
_VAST_SPAN_BITS = 64
_EXCESS_BITS_PER_DOUBLING = 4

# A grid that cannot leap is stepped for this many generations at a time.
_STEPPED_SPAN = 1024

# The squares that a search for a touch remembers cannot be collected, so it starts afresh once it
# holds this many.
_MOST_REMEMBERED = 100_000


class Watched(NamedTuple):
    """How far one span of a watch has seen."""

    generations: int
    """How far the run may go on. Nothing touches the rectangle before this many have passed."""
    cells: Tree | None = None
    """The cells of that generation, if they were worked out on the way."""
    has_doubled: bool = False
    """Whether the span was watched by leaping, and was cheap enough for the next to be longer."""


class RectangleWatch:
    """Watches a rectangle, which must be within the pattern's grid if it has one."""

    def __init__(self, box: Box) -> None:
        self._box = box
        self._span = _FIRST_SPAN
        self._leaping_work = 0
        self._search: TouchSearch | None = None

    def watch(self, latest: Pattern, most: int, budget: Budget) -> Watched:
        """Watches for one span from the latest generation, but for at most `most` generations."""
        if not latest.rule.has(_WATCH_NEEDS):
            return Watched(1)
        grid = latest.rule.meaning.grid
        if not grid or grid.kind == TORUS:
            return self._watch_leaping(latest, most, budget)
        # The watch can pass over the time that the nearest cell needs to reach the rectangle. That
        # holds only on a `PLANE`, the one grid whose edges are not joined. On any other, a cell may
        # come sooner by crossing an edge.
        if grid.kind == PLANE:
            generations = self._span_out_of_reach(tree_of(latest), most)
            if generations:
                return Watched(generations)
        span = min(_STEPPED_SPAN, most)
        cells, age = step_watching(tree_of(latest), latest.rule, self._box, span, budget)
        return Watched(age, cells)

    def _watch_leaping(self, latest: Pattern, most: int, budget: Budget) -> Watched:
        """Watches on the plane, or on a torus, which is a pattern that repeats across the plane."""
        span = min(self._span, most)
        work_before = meter.work
        generations = self._generations_until_touch(latest, span, budget)
        work = meter.work - work_before
        self._leaping_work += work
        is_cheap = work <= max(_EASY_WORK, _FRACTION_AT_RISK * self._leaping_work)
        was_whole_span = span == self._span
        if was_whole_span and is_cheap:
            self._double_span()
            return Watched(generations, has_doubled=True)
        return Watched(generations)

    def _generations_until_touch(self, latest: Pattern, span: int, budget: Budget) -> int:
        """The age of the first touch within the span, or else an age before which there is none."""
        tree = tree_of(latest)
        if tree.is_odd:
            # This is an odd generation of a rule that strobes, whose background is alive in every
            # other generation. The search can start only from an even one.
            return 1
        if grid := latest.rule.meaning.grid:
            tree = unrolled(tree, grid, span)
        if not self._is_within_reach(tree, span):
            return span
        if not self._search or self._search.entries > _MOST_REMEMBERED:
            self._search = TouchSearch(tree.store, latest.rule.on_plane)
        return self._search.first_age(tree, self._box, span, budget) or span

    def _span_out_of_reach(self, tree: Tree, most: int) -> int | None:
        """A span in which no cell can reach the rectangle, found by halving the present span.

        It is None if even `_STEPPED_SPAN` is too long, as stepping then goes further.
        """
        span = max(self._span, _STEPPED_SPAN)
        while span >= _STEPPED_SPAN and self._is_within_reach(tree, span):
            span //= 2
        self._span = span
        if span < _STEPPED_SPAN:
            return None
        if span <= most:
            self._double_span()
        return min(span, most)

    def _is_within_reach(self, tree: Tree, generations: int) -> bool:
        """Whether some cell is near enough to reach the rectangle at the speed of light."""
        return bool(tree.cropped(widened(self._box, generations)))

    def _double_span(self) -> None:
        excess_bits = max(self._span.bit_length() - _VAST_SPAN_BITS, 0)
        self._span <<= 1 + excess_bits // _EXCESS_BITS_PER_DOUBLING
