"""Leaps on a bounded grid, which are made a span of generations at a time.

A span on a torus is one leap on the plane, with copies of the torus laid around it (torus.py). Any
other grid is called *seamed*, and there the kernel takes a span one generation at a time, on flat
tiles (seamed.py). A pattern on a grid often soon repeats, and whole periods are then skipped.
"""

import itertools
import math

from ..boxes import NOWHERE
from ..rule import Rule
from ..rule.grids import TORUS, Grid
from ..support.budget import AllowanceSpent, Budget, meter
from .cycles import as_cycle
from .quadtree import Tree
from .seamed import step_watching
from .torus import advanced_on_torus, wrapped_round

# A span on a seamed grid is this long, which is worth the cost of turning a tree to tiles and back.
_SEAMED_SPAN = 240

# The first span on a torus is about its shorter side divided by this.
_SPANS_PER_SIDE = 4

# A *trial* is a span on a torus of twice the usual length. After one has failed to save work, at
# least this many spans go by before the next.
_SPANS_BETWEEN_TRIALS = 16

# Work is divided by a span's length, which must fit in a float. A longer span counts as this long.
_LONGEST_MEASURED_SPAN = 1 << 900


def leap_on_grid(
    tree: Tree, rule: Rule, generations: int, budget: Budget, *, lands_when_spent: bool
) -> tuple[Tree, int]:
    """A later tree, and how many generations later it is, in a rule that has a grid.

    Repeats are found here by Brent's method: each tree is compared with an earlier one, the
    *landmark*, which is replaced after 1, 2, 4, 8... spans. The search in periods.py cannot be
    used, as it makes leaps itself. Brent's method also costs less, as it only compares trees that
    are already made.

    Args:
        lands_when_spent: whether to return the generation reached so far when the budget's
            allowance is spent. If not, or if no span is complete, AllowanceSpent is raised.
    """
    grid = rule.meaning.grid
    assert grid
    spans = _TorusSpans(rule, grid) if grid.kind == TORUS else _SeamedSpans(rule)
    done = 0
    landmark, landmark_age = tree, 0
    for count in itertools.count(1):
        try:
            if done:
                budget.check()
            tree, span = spans.advance(tree, generations - done, budget)
        except AllowanceSpent:
            if lands_when_spent and done:
                break
            raise
        done += span

        tree, skipped = _skip_periods(landmark, tree, done - landmark_age, generations - done, rule)
        done += skipped
        if done == generations:
            break
        is_power_of_two = count.bit_count() == 1
        if is_power_of_two:
            landmark, landmark_age = tree, done
    return tree, done


def _skip_periods(earlier: Tree, tree: Tree, gap: int, most: int, rule: Rule) -> tuple[Tree, int]:
    """Skips whole periods, if the tree repeats the one that was `gap` generations earlier.

    Gives the tree after them, and the number of generations skipped, which is at most `most`.
    """
    grid = rule.meaning.grid
    assert grid
    # On a torus one place is like another, as on the plane, so the cells may have moved too.
    is_torus = grid.kind == TORUS
    cycle = as_cycle(earlier, tree, gap, rule.on_plane if is_torus else rule)
    if cycle is None:
        return tree, 0
    periods = most // cycle.period
    later = tree.shifted(periods * cycle.dx, periods * cycle.dy)
    if is_torus and cycle.moves:
        later = wrapped_round(later, grid)
    return later, periods * cycle.period


class _SeamedSpans:
    """The spans of one leap on a grid that is no torus. They are all of one length."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule

    def advance(self, tree: Tree, most: int, budget: Budget) -> tuple[Tree, int]:
        """The tree after the next span, and that span's length, which is at most `most`."""
        # This would stop early if a cell entered the watched rectangle, so none is watched.
        return step_watching(tree, self._rule, NOWHERE, min(_SEAMED_SPAN, most), budget)


class _TorusSpans:
    """The spans of one leap on a torus.

    A longer span lets the memo save more, but needs more copies of the torus around it. So a span
    of twice the length is tried now and then, and kept if it costs less for each generation.
    """

    def __init__(self, rule: Rule, grid: Grid) -> None:
        self._rule = rule
        self._grid = grid
        # A side of 0 is infinite. The length of a span is rounded up to a power of two.
        shortest_side = min(side for side in (grid.width, grid.height) if side)
        self._length = 1 << (shortest_side // _SPANS_PER_SIDE).bit_length()
        self._last_work_per_generation = math.inf
        self._count = 0
        self._trial_after = 1
        """Each span after this many is a trial. The first is not, as it sets the cost to beat."""

    def advance(self, tree: Tree, most: int, budget: Budget) -> tuple[Tree, int]:
        """The tree after the next span, and that span's length, which is at most `most`."""
        self._count += 1
        is_trial = self._count > self._trial_after
        span = min(2 * self._length if is_trial else self._length, most)

        work_before = meter.work
        later = advanced_on_torus(tree, self._rule, self._grid, span, budget)
        work_per_generation = (meter.work - work_before) / min(span, _LONGEST_MEASURED_SPAN)

        if is_trial:
            if work_per_generation < self._last_work_per_generation:
                self._length *= 2
            else:  # The longer the leap has lasted, the rarer its trials become.
                self._trial_after = self._count + max(_SPANS_BETWEEN_TRIALS, self._count // 2)
        self._last_work_per_generation = work_per_generation
        return later, span
