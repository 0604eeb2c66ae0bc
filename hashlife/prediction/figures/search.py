"""Finding a pattern's figure at one age.

Seen from afar, a growing pattern is a *figure* of corners and edges, which swells evenly with age.
A *corner* is a part that keeps a steady velocity and repeats, such as a gun or the first glider of
its stream. An *edge* is a trail between two corners, or a side of a filled area. A *place* in the
figure is given as the velocity that would carry a cell there from where the pattern began. The
figure's *radius* is how far to look around a place, in cells, to see the whole of a corner.

A corner *accounts for* the cells that move as it does, including those of the trails and areas that
meet at it. So the outermost cell that no known corner accounts for belongs to a new one. That
cell's place gives the corner's velocity, and a search around it gives the corner's period.
"""

import functools
import itertools
import math
from collections.abc import Generator, Hashable
from fractions import Fraction
from typing import NamedTuple

from ...boxes import widened
from ...support.budget import CALL_WORK, Budget
from ...support.scheduler import in_turns
from ...tree.periods import period_in_region
from ...tree.quadtree import Tree
from .figure import Ages, Figure
from .geometry import SAMPLED_FRACTIONS, Trail, Velocity

# No corner is searched for a longer period than this, and no formula is written out for one. A
# formula must count and keep up to three populations for every generation of its period.
LONGEST_GROWTH_PERIOD = 1 << 20

# The search gives up beyond this many corners. Every line between two corners is tested against all
# the other corners, so the work grows at least as their number cubed.
_MOST_CORNERS = 64

# The age must be at least this many times a figure's radius, and this many times a corner's period.
_LEAST_AGE_RATIO = 8

# A period is sought up to this many times its likely size.
_MOST_MULTIPLE = 128


def find_figure(
    ages: Ages, age: int, budget: Budget, period_hint: int | None = None
) -> Generator[None, None, Figure | None]:
    """A search that returns the pattern's figure at an age, or None if it shows none.

    Args:
        ages: gives the pattern at any age.
        period_hint: if given, no corner's period is sought that is far longer than this.
    """
    # The radius starts from the pattern's size at age 0. It grows with age, to take in ever larger
    # corners, but more slowly than the figure does, so that the corners draw apart.
    radius = ages.size + math.isqrt(age)
    if radius > age // _LEAST_AGE_RATIO:
        return None
    cells = yield from in_turns(functools.partial(ages.at, age), budget)
    blank = Figure(ages, age, radius, period=1, corners={}, edges=[])
    return (yield from _FigureSearch(blank, cells, period_hint, budget).search())


class _Misses(NamedTuple):
    """The cells that a corner does not account for."""

    lost: Tree
    """The cells that are gone a period later, as seen by someone who moves with the corner."""
    gained: Tree
    """The cells that were not there a period earlier, seen in the same way."""


class _FigureSearch:
    """Finds the corners and edges of a figure.

    Args:
        blank: the figure with its age and radius, but with no corners or edges yet.
        cells: the pattern at that age.
    """

    def __init__(self, blank: Figure, cells: Tree, period_hint: int | None, budget: Budget) -> None:
        self._blank = blank
        self._cells = cells
        self._period_hint = period_hint
        self._budget = budget
        # For each corner found so far, these have its period, and its lost and gained cells.
        self._periods: dict[Velocity, int] = {}
        self._unaccounted: dict[Velocity, Tree] = {}

    def search(self) -> Generator[None, None, Figure | None]:
        # A cell is accounted for once some corner says where it goes, and some corner says where it
        # came from. The two may differ, as they do where a trail is being made. `lost` has the
        # cells that still lack the first of those, and `gained` the cells that lack the second.
        lost = self._cells
        gained = self._cells
        while corner := self._outermost_velocity(lost | gained):
            misses = yield from self._add_corner(corner)
            if not misses:
                return None
            lost &= misses.lost
            gained &= misses.gained

        # No two edges of a figure may cross, so each crossing becomes a corner too.
        edges = self._edges()
        if crossings := _crossings(edges):
            for crossing in crossings:
                misses = yield from self._add_corner(crossing)
                if not misses:
                    return None
            edges = self._edges()

        period = math.lcm(*self._periods.values())
        # The radius is widened by as far as a cell can travel in a period.
        radius = self._blank.radius + period
        return self._blank._replace(
            radius=radius, period=period, corners=self._periods, edges=edges
        )

    def _outermost_velocity(self, cells: Tree) -> Velocity | None:
        """The simplest velocity that leads from the origin to near the top row's first cell.

        It is None if there are no cells.
        """
        box = cells.bounding_box()
        if not box:
            return None
        top_row = cells.cropped(box._replace(height=1)).bounding_box() or box
        origin_x, origin_y = self._blank.ages.origin
        age = self._blank.age
        # The cell may be off the corner's exact place by the radius, and by as far as it can travel
        # in a period. Dividing that distance by the age makes it a velocity.
        longest_period = max(self._periods.values(), default=0)
        tolerance = Fraction(self._blank.radius + longest_period, age)
        return Velocity(
            _simplest_near(Fraction(top_row.x - origin_x, age), tolerance),
            _simplest_near(Fraction(top_row.y - origin_y, age), tolerance),
        )

    def _add_corner(self, corner: Velocity) -> Generator[None, None, _Misses | None]:
        """Adds a corner and returns its misses. Returns None if it cannot be a new corner."""
        # A speed of 1 is that of light.
        if corner in self._periods or len(self._periods) == _MOST_CORNERS or corner.speed > 1:
            return None
        period = yield from period_at(self._blank, corner, corner, self._budget, self._period_hint)
        if not period:
            return None
        later = yield from self._cells_after(period)
        earlier = yield from self._cells_after(-period)
        dx, dy = corner.travel(period)
        lost = self._cells - later.shifted(-dx, -dy)
        gained = self._cells - earlier.shifted(dx, dy)
        self._periods[corner] = period
        self._unaccounted[corner] = lost | gained
        yield None
        return _Misses(lost, gained)

    def _cells_after(self, generations: int) -> Generator[None, None, Tree]:
        """A search that returns the cells at the figure's age plus `generations`, of any sign."""
        compute_cells = functools.partial(self._blank.ages.at, self._blank.age + generations)
        return in_turns(compute_cells, self._budget)

    def _edges(self) -> list[Trail]:
        """The lines between corners that have cells of their own, and pass no other corner."""
        corners = sorted(self._periods)
        edges = []
        for start, end in itertools.combinations(corners, 2):
            line = Trail(start, end)
            has_cells = all(self._has_own_cells(line, fraction) for fraction in SAMPLED_FRACTIONS)
            if has_cells and not any(line.passes_through(corner) for corner in corners):
                edges.append(line)
        return edges

    def _has_own_cells(self, line: Trail, fraction: Fraction) -> bool:
        """Whether a line has cells of its own, at this fraction of the way along it.

        Cells are the line's own unless some corner that is not in line with it accounts for them.
        """
        square = self._blank.square_at(line.at(fraction))
        cells = self._cells.cropped(square)
        for corner, unaccounted in self._unaccounted.items():
            if cells and not line.is_in_line_with(corner):
                cells &= unaccounted.cropped(square)
        self._budget.spend(8 * CALL_WORK)
        return bool(cells)


def _crossings(edges: list[Trail]) -> list[Velocity]:
    """The points at which two edges cross, in order."""
    points = {one.crossing(other) for one, other in itertools.combinations(edges, 2)}
    return sorted(point for point in points if point is not None)


def _simplest_near(number: Fraction, tolerance: Fraction) -> Fraction:
    """A fraction within the tolerance of a number, with about the least denominator possible."""
    most_denominator = 1
    while abs(number.limit_denominator(most_denominator) - number) > tolerance:
        most_denominator *= 2
    return number.limit_denominator(most_denominator)


def period_at(
    figure: Figure,
    place: Velocity,
    velocity: Velocity,
    budget: Budget,
    period_hint: int | None = None,
) -> Generator[None, None, int | None]:
    """A search that guesses the period of what is around a place, seen from a moving frame.

    It follows a square that starts at `place` and moves at `velocity`. It returns None if the cells
    in that square are not seen to repeat.
    """
    longest = _longest_period_to_seek(figure, velocity, period_hint)
    # The square must move by whole cells in a period, which is thus a multiple of the denominator.
    if velocity.denominator > longest:
        return None
    square = figure.square_at(place)

    def cut(tree: Tree, age: int, to_come: int) -> Tree:
        """Crops a tree to the square, with a margin that lasts for `to_come` more generations.

        Here and in `shape_of`, `age` is counted from the figure's age.
        """
        # In each generation the square may move a cell outwards, and the damage from the cut may
        # spread a cell inwards. So the margin is two cells for each generation to come.
        return tree.cropped(widened(square.shift(*velocity.travel(age)), 2 * to_come))

    def shape_of(cells: Tree, age: int) -> Hashable:
        """A key for the square's cells, which is the same at two ages if they have repeated."""
        # The cells are moved back only as far as the square has come, which is a cheap shift. The
        # remainder in the key lets two ages match only if the square has moved by whole cells
        # between them.
        dx, dy = velocity.travel(age)
        return age % velocity.denominator, cells.shifted(-dx, -dy).root

    cells = figure.ages.at(figure.age, budget)
    rule = figure.ages.pattern.rule
    return (yield from period_in_region(cells, cut, shape_of, longest, rule, budget))


def _longest_period_to_seek(figure: Figure, velocity: Velocity, period_hint: int | None) -> int:
    """Where the search for a period ends: at a multiple of its likely size, within the limits."""
    likely = math.isqrt(figure.age)
    if period_hint is not None:
        likely = min(likely, period_hint)
    # Velocities with denominators up to q are about 1/q² apart, so their places are age/q² cells
    # apart. If the radius is over an eighth of that, any place might seem to have such a velocity.
    # This velocity may then be mere chance, so it gets only a short search.
    if (velocity.denominator**2) * figure.radius > figure.age // 8:
        likely = min(likely, velocity.denominator)
    return min(_MOST_MULTIPLE * likely, figure.age // _LEAST_AGE_RATIO, LONGEST_GROWTH_PERIOD)
