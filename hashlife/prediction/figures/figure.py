"""What a pattern looks like at a great age: corners, the edges between them, and their period.

A *corner* is a part that keeps a steady velocity and repeats, such as a gun or the first glider of
its stream. An *edge* is a trail between two corners, or a side of a filled area.

The figure swells evenly with age, so a place in it is given as a `Velocity`: the one that would
carry a cell there from where the pattern began. A `Trail` is the line between two such places.
"""

from fractions import Fraction
from typing import NamedTuple

from ...boxes import Box, widened
from ...pattern import Pattern, box_of, tree_of
from ...support.budget import Budget
from ...tree.advancing import tree_after
from ...tree.quadtree import Tree
from ...tree.slabs import slab
from ..timeline import Timeline
from .geometry import Trail, Velocity


class Ages:
    """A pattern at any age, and the places in it that each velocity has reached by then."""

    def __init__(self, pattern: Pattern) -> None:
        box = box_of(pattern)
        self.pattern = pattern
        self.origin = (box.x + box.width // 2, box.y + box.height // 2)
        """The middle of the pattern at age 0, from which everything is taken to set out."""
        self.size = max(box.width, box.height)
        """The longer side of the pattern's bounding box at age 0."""
        self._timeline = Timeline(pattern)

    def at(self, age: int, budget: Budget) -> Tree:
        return tree_of(self._timeline.after(age, budget))

    def place(self, velocity: Velocity, age: int) -> tuple[int, int]:
        """The cell that this velocity has reached from the origin."""
        x, y = self.origin
        dx, dy = velocity.travel(age)
        return x + dx, y + dy

    def square_at(self, velocity: Velocity, age: int, radius: int) -> Box:
        """The square around the cell that this velocity has reached."""
        x, y = self.place(velocity, age)
        return widened(Box(x, y, 1, 1), radius)

    def middle_of(self, trail: Trail, age: int, radius: int, length: int, budget: Budget) -> Tree:
        """The cells within a radius of the middle part of a trail.

        That part is `length` cells long, measured along x or y, whichever the trail is longer in.
        """
        middle = trail.at(Fraction(1, 2))
        near = self.at(age, budget).cropped(self.square_at(middle, age, radius + length // 2))
        start = self.place(middle, age)[trail.axis] - length // 2
        return slab(near, trail.axis, start, length)


class Figure(NamedTuple):
    """The figure that a pattern seems to have at one age.

    It is only a proposal. A wrong figure can make the proof fail, but cannot make it false.
    """

    ages: Ages
    age: int
    radius: int
    """How far to look around a place. A square of this radius should hold the whole of a corner,
    or several repeats of what lies along an edge."""
    period: int
    """Every corner comes back after this many generations."""
    corners: dict[Velocity, int]
    """The velocity of each corner, with its own period."""
    edges: list[Trail]
    """The trails, and the sides of filled areas. No two cross."""

    def square_at(self, place: Velocity) -> Box:
        """The square of the figure's radius around a point of the figure."""
        return self.ages.square_at(place, self.age, self.radius)

    def cells_at(self, place: Velocity, budget: Budget) -> Tree:
        """The cells in the square around a point of the figure."""
        return self.ages.at(self.age, budget).cropped(self.square_at(place))

    def changes(
        self, place: Velocity, velocity: Velocity, generations: int, budget: Budget
    ) -> Tree:
        """The cells around a place that differ some generations later, seen from a moving frame.

        The frame moves at `velocity`. So no cell differs if all that is there has that velocity,
        and repeats after `generations`.
        """
        dx, dy = velocity.travel(generations)
        square = self.square_at(place)
        later_square = square.shift(dx, dy)
        cells = self.ages.at(self.age, budget)
        # Only these cells can affect the later square, as nothing outruns a cell a generation.
        within_reach = cells.cropped(widened(later_square, generations))
        later = tree_after(within_reach, self.ages.pattern.rule, generations, budget)
        return later.cropped(later_square).shifted(-dx, -dy) ^ cells.cropped(square)
