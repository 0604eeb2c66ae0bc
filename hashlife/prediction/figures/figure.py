"""What a pattern looks like at a great age: corners, the edges between them, and their period."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from ...boxes import Box, widened
from ...pattern import Pattern, box_of, tree_of
from ...support.arithmetic import least_period
from ...support.budget import Budget
from ...tree.grids import slab
from ...tree.quadtree import Tree
from ..timeline import Timeline
from .geometry import Trail, Velocity


class Ages:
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


class Figure(NamedTuple):
    """It only proposes. A wrong one can only make the proof fail."""

    ages: Ages
    age: int
    radius: int
    """Of a window that holds all that is at a corner, or some repeats of an edge."""
    period: int
    """Every corner comes back after so many generations."""
    corners: dict[Velocity, int]
    """With the period of each."""
    edges: list[Trail]
    """The trails, and the edges of filled areas. No two cross."""

    def window(self, velocity: Velocity) -> Box:
        return self.ages.window(velocity, self.age, self.radius)

    def changes(self, seen: Velocity, kept: Velocity, generations: int, budget: Budget) -> Tree:
        """The cells seen at one velocity that do not come back as they would at another."""
        box, (dx, dy) = self.window(seen), kept.travel(generations)
        cells, goal = self.ages.at(self.age, budget), box.shift(dx, dy)
        cone = cells.cropped(widened(goal, generations))
        later = cone.advanced(self.ages.pattern.rule, generations, budget)
        return later.cropped(goal).shifted(-dx, -dy) ^ cells.cropped(box)

    def least_period(
        self, heads: list[Velocity], recurs: Callable[[Velocity, int], bool] | None, budget: Budget
    ) -> int:
        """The least in which these heads move by whole cells, and pass a test. By default the test
        is that they come back exactly, with the ends of their trails."""
        least = math.lcm(*(head.beat for head in heads))

        def is_period(multiple: int) -> bool:
            period = multiple * least
            return all(
                recurs(head, period) if recurs else not self.changes(head, head, period, budget)
                for head in heads
            )

        return least * least_period(self.period // least, is_period, budget)
