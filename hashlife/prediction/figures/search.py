"""Finding a pattern's figure. Each corner's place gives its velocity, and its window its period."""

import functools
import itertools
import math
from collections.abc import Generator, Hashable
from fractions import Fraction

from ...boxes import Box, widened
from ...support.budget import CALL_WORK, Budget
from ...support.scheduler import in_turns
from ...tree.periods import PeriodSearch, Stop
from ...tree.quadtree import Tree
from .figure import Ages, Figure
from .geometry import Trail, Velocity

LONGEST_PERIOD = 1 << 20

_MOST_CORNERS = 64

# An edge is looked for at these shares of the way, where no other is likely to pass by chance.
_SAMPLED_SHARES = (Fraction(34, 89), Fraction(55, 89))

# A window or a period is at most this part of the age.
_PER_AGE = 8

# A period is sought up to so many times the root of the age, a hint, or a doubtful velocity's beat.
_MOST_MULTIPLE = 128


class _WindowSearch(PeriodSearch):
    """Watches a window that starts at one place in the figure, and moves at some velocity."""

    def __init__(self, figure: Figure, place: Velocity, velocity: Velocity, budget: Budget) -> None:
        self._start = figure.window(place)
        self._velocity = velocity
        cells = figure.ages.at(figure.age, budget)
        super().__init__(Stop(0, cells), figure.ages.pattern.rule, budget)

    def _window(self, generation: int) -> Box:
        return self._start.shift(*self._velocity.travel(generation))

    def _cut(self, tree: Tree, generation: int, to_come: int) -> Tree:
        return tree.cropped(widened(self._window(generation), 2 * to_come))

    def _key(self, tree: Tree, generation: int, is_small: bool) -> Hashable:
        # The tree is moved back only as far as the window has come, which is the cheaper shift.
        dx, dy = self._velocity.travel(generation)
        return generation % self._velocity.beat, tree.shifted(-dx, -dy).root

    def _stride(self, start: Stop, n: int) -> int:
        return n

    def _is_long(self, tree: Tree) -> bool:
        return True

    def _is_refuted(self, start: Stop, lag: int, length: int) -> bool:
        return False


def window_period(
    figure: Figure, place: Velocity, velocity: Velocity, budget: Budget, hint: float = math.inf
) -> Generator[None, None, int | None]:
    """The period of what is at a place in the figure, to someone who moves at this velocity."""
    likely = _MOST_MULTIPLE * int(min(math.isqrt(figure.age), hint))
    longest = min(LONGEST_PERIOD, figure.age // _PER_AGE, likely)
    if velocity.beat**2 * figure.radius > figure.age // 8:
        # Any place is about this near to so fine a fraction, which may well be wrong.
        longest = min(longest, _MOST_MULTIPLE * velocity.beat)
    if velocity.beat <= longest:
        for guess in _WindowSearch(figure, place, velocity, budget).rounds(longest):
            if guess:
                return guess.period
            yield None
    return None


def find_figure(
    ages: Ages, age: int, budget: Budget, hint: float = math.inf
) -> Generator[None, None, Figure | None]:
    """Each corner accounts for the cells that move as it does, its trails and areas among them. So
    the outermost cell that is not yet accounted for belongs to another."""
    figure = Figure(ages, age, ages.size + math.isqrt(age), 1, {}, [])
    if figure.radius > age // _PER_AGE:
        return None
    cells = yield from in_turns(functools.partial(ages.at, age), budget)
    # For each corner, the cells that it does not account for.
    strangers: dict[Velocity, Tree] = {}
    lost = gained = cells

    def add(corner: Velocity) -> Generator[None, None, tuple[Tree, Tree] | None]:
        if corner in strangers or len(strangers) == _MOST_CORNERS or max(map(abs, corner)) > 1:
            return None
        if not (period := (yield from window_period(figure, corner, corner, budget, hint))):
            return None
        dx, dy = corner.travel(period)
        later = yield from in_turns(functools.partial(ages.at, age + period), budget)
        earlier = yield from in_turns(functools.partial(ages.at, age - period), budget)
        misses = cells - later.shifted(-dx, -dy), cells - earlier.shifted(dx, dy)
        figure.corners[corner], strangers[corner] = period, misses[0] | misses[1]
        yield None
        return misses

    while box := (rest := lost | gained).bounding_box():
        top = rest.cropped(box._replace(height=1)).bounding_box() or box
        doubt = Fraction(figure.radius + max(figure.corners.values(), default=0), age)
        speeds = (Fraction(at - origin, age) for at, origin in zip(top, ages.origin, strict=False))
        if not (misses := (yield from add(Velocity(*(_simplest(each, doubt) for each in speeds))))):
            return None
        lost, gained = lost & misses[0], gained & misses[1]

    edges = _edges(figure, cells, strangers, budget)
    crossings = {one.crossing(other) for one, other in itertools.combinations(edges, 2)}
    for crossing in sorted(filter(None, crossings)):
        if not (yield from add(crossing)):
            return None
    edges = _edges(figure, cells, strangers, budget) if any(crossings) else edges
    period = math.lcm(*figure.corners.values())
    return figure._replace(period=period, edges=edges, radius=figure.radius + period)


def _simplest(number: Fraction, doubt: Fraction) -> Fraction:
    nearest = (number.limit_denominator(1 << bits) for bits in itertools.count())
    return next(each for each in nearest if abs(each - number) <= doubt)


def _edges(
    figure: Figure, cells: Tree, strangers: dict[Velocity, Tree], budget: Budget
) -> list[Trail]:
    """Along an edge there are cells that no corner off its line accounts for."""

    def is_there(edge: Trail, share: Fraction) -> bool:
        rest = cells.cropped(window := figure.window(edge.at(share)))
        for corner, unaccounted in strangers.items():
            if rest and edge.side_of(corner):
                rest &= unaccounted.cropped(window)
        budget.spend(8 * CALL_WORK)
        return bool(rest)

    return [
        edge
        for edge in itertools.starmap(Trail, itertools.combinations(sorted(strangers), 2))
        if all(is_there(edge, share) for share in _SAMPLED_SHARES)
        and not any(map(edge.passes_through, strangers))
    ]
