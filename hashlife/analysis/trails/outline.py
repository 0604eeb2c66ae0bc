"""Finding the heads and trails of a pattern. All of this only proposes; `proof` decides."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from ...boxes import Box, widened
from ...pattern import Pattern, tree_of
from ...support.arithmetic import least_period
from ...support.budget import CALL_WORK, Budget
from ...tree.quadtree import Tree
from ..objects.cycles import box_of
from ..timeline import Timeline
from .geometry import Trail, Velocity

_MOST_HEADS = 64

# At a small age, a head's place leaves its move in a period in doubt by up to this many cells.
_MOST_DOUBT = 2

# A trail is looked for at these shares of the way, where no other is likely to pass by chance.
_SAMPLED_SHARES = (Fraction(34, 89), Fraction(55, 89))

# A window is at most this part of the age, so that it takes in one head or trail.
_WINDOWS_PER_AGE = 1024


class Sightings:
    """A pattern at any age, and where in it to look for what has kept some velocity."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        box = box_of(pattern)
        self.origin = box.x + box.width // 2, box.y + box.height // 2
        self.size = max(box.width, box.height)
        self._timeline = Timeline(pattern)

    def at(self, age: int, budget: Budget) -> Tree:
        return tree_of(self._timeline.after(age, budget))

    def place(self, velocity: Velocity, age: int) -> tuple[int, int]:
        dx, dy = velocity.travel(age)
        return self.origin[0] + dx, self.origin[1] + dy

    def window(self, velocity: Velocity, age: int, radius: int) -> Box:
        return widened(Box(*self.place(velocity, age), 1, 1), radius)

    def middle_of(self, trail: Trail, age: int, radius: int, length: int, budget: Budget) -> Tree:
        """A stretch of a trail, so long on its axis, with all that is within a radius of it."""
        middle = trail.at(Fraction(1, 2))
        near = self.at(age, budget).cropped(self.window(middle, age, radius + length // 2))
        return slab(near, trail.axis, self.place(middle, age)[trail.axis] - length // 2, length)


def slab(cells: Tree, axis: int, start: int, length: int) -> Tree:
    """Those in some columns, if the axis is 0, or else in some rows."""
    sides = [-cells.reach, -cells.reach, 2 * cells.reach, 2 * cells.reach]
    sides[axis::2] = start, length
    return cells.cropped(Box(*sides))


class Outline(NamedTuple):
    """What a pattern looks like at a great age."""

    sightings: Sightings
    age: int
    radius: int
    """Of a window that holds a whole head, or some repeats of a trail."""
    period: int
    """Every head comes back after so many generations."""
    heads: list[Velocity]
    trails: list[Trail]

    def changes(self, seen: Velocity, kept: Velocity, generations: int, budget: Budget) -> Tree:
        """The cells seen at one velocity that do not come back as they would at another."""
        box, (dx, dy) = self.sightings.window(seen, self.age, self.radius), kept.travel(generations)
        cells, goal = self.sightings.at(self.age, budget), box._replace(x=box.x + dx, y=box.y + dy)
        cone = cells.cropped(widened(goal, generations))
        later = cone.advanced(self.sightings.pattern.rule, generations, budget)
        return later.cropped(goal).shifted(-dx, -dy) ^ cells.cropped(box)

    def least_period(
        self, heads: list[Velocity], recurs: Callable[[Velocity, int], bool] | None, budget: Budget
    ) -> int:
        """The least in which these heads move by whole cells, and pass a test. By default the test
        is that they come back exactly, with the ends of their trails."""
        least = math.lcm(*(speed.denominator for head in heads for speed in head))

        def is_period(multiple: int) -> bool:
            period = multiple * least
            return all(
                recurs(head, period) if recurs else not self.changes(head, head, period, budget)
                for head in heads
            )

        return least * least_period(self.period // least, is_period, budget)


def find_outline(sightings: Sightings, age: int, period: int, budget: Budget) -> Outline | None:
    """The outline, if every head recurs in this period. Crossings may need a multiple of it.

    A head's velocity is read from its place, so the age should exceed twice the period times the
    width of a head.
    """
    heads = _heads(sightings, age, period, budget)
    if not heads:
        return None
    radius = period + age // max(2 * period, _WINDOWS_PER_AGE)
    outline = Outline(sightings, age, radius, period, heads, [])
    trails = _trails(outline, budget)
    crossings = {one.crossing(other) for one, other in itertools.combinations(trails, 2)}
    outline = outline._replace(heads=sorted({*heads, *filter(None, crossings)}), trails=trails)
    if len(outline.heads) > _MOST_HEADS:
        return None
    if any(crossings):
        outline = outline._replace(trails=_trails(outline, budget))

    # A trail that runs past a head shows it the same phase only after a whole number of repeats.
    passings = (
        line.share_of(head).denominator
        for line in itertools.starmap(Trail, itertools.combinations(heads, 2))
        for head in outline.heads
        if line.passes_through(head) and any(head in trail for trail in outline.trails)
    )
    outline = outline._replace(period=period * math.lcm(*passings))
    if outline.period > age:
        return None
    return outline._replace(period=outline.least_period(outline.heads, None, budget))


def _heads(sightings: Sightings, age: int, period: int, budget: Budget) -> list[Velocity] | None:
    """Each head accounts for the cells that move as it does in the period, its trails among them.
    So the outermost cell that is not yet accounted for belongs to another."""
    earlier, later = sightings.at(age, budget), sightings.at(age + period, budget)
    doubt = range(-(most := min(2 * sightings.size * period // age, _MOST_DOUBT)), most + 1)
    lost, gained = earlier, later

    def accounts_for(near: Box, dx: int, dy: int) -> bool:
        budget.check()
        was, now = (each.cropped(widened(near, period)) for each in (earlier, later))
        return not (
            lost.cropped(near) - now.shifted(-dx, -dy) or gained.cropped(near) - was.shifted(dx, dy)
        )

    moves: list[tuple[int, int]] = []
    while box := (unexplained := lost | gained).bounding_box():
        corner = unexplained.cropped(box._replace(height=1)).bounding_box() or box
        dx, dy = (
            round(Fraction((place - origin) * period, age))
            for place, origin in zip(corner[:2], sightings.origin, strict=True)
        )
        near = widened(corner._replace(width=1, height=1), sightings.size + period)
        guesses = ((dx + i, dy + j) for i in doubt for j in doubt)
        move = next((guess for guess in guesses if accounts_for(near, *guess)), None)
        if not move or len(moves) == _MOST_HEADS or max(map(abs, move)) > period:
            return None
        moves.append(move)
        lost, gained = lost - later.shifted(-move[0], -move[1]), gained - earlier.shifted(*move)
    return [Velocity(Fraction(dx, period), Fraction(dy, period)) for dx, dy in moves]


def _trails(outline: Outline, budget: Budget) -> list[Trail]:
    sightings, age, radius, _, heads, _ = outline
    cells = sightings.at(age, budget)

    def is_there(trail: Trail) -> bool:
        budget.spend(8 * CALL_WORK)
        windows = (sightings.window(trail.at(share), age, radius) for share in _SAMPLED_SHARES)
        return all(map(cells.cropped, windows)) and not any(map(trail.passes_through, heads))

    return list(filter(is_there, itertools.starmap(Trail, itertools.combinations(heads, 2))))
