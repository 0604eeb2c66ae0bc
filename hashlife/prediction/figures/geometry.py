"""Exact geometry in the plane of velocities.

Whatever leaves the origin at a steady velocity stays at one point of this plane. So a pattern that
grows evenly has the same shape here at every age, which is called its *figure*. A *corner* is a
point of the figure, such as a gun or the first glider of its stream. A *trail* is a segment between
two corners, such as that stream.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

# A trail is examined at these fractions of the way along it. Another trail might cross it by chance
# at a simple fraction, such as 1/2. Ratios of Fibonacci numbers keep well away from all of those.
SAMPLED_FRACTIONS = (Fraction(34, 89), Fraction(55, 89))


class Velocity(NamedTuple):
    """A velocity, in cells a generation."""

    x: Fraction
    y: Fraction

    def minus(self, other: Velocity) -> Velocity:
        return Velocity(self.x - other.x, self.y - other.y)

    def dot(self, other: Velocity) -> Fraction:
        return self.x * other.x + self.y * other.y

    def cross(self, other: Velocity) -> Fraction:
        return self.x * other.y - self.y * other.x

    @property
    def speed(self) -> Fraction:
        """The speed as a fraction of that of light, which is a cell a generation on each axis."""
        return max(abs(self.x), abs(self.y))

    @property
    def denominator(self) -> int:
        """The least number of generations in which it goes a whole number of cells on each axis."""
        return math.lcm(self.x.denominator, self.y.denominator)

    def travel(self, generations: int) -> tuple[int, int]:
        """How far it goes on each axis, rounded down to whole cells."""
        return math.floor(self.x * generations), math.floor(self.y * generations)


class Trail(NamedTuple):
    """A line of cells between two corners, such as the stream from a gun to its first glider."""

    start: Velocity
    end: Velocity

    @property
    def lengthening(self) -> Velocity:
        """The vector from the start to the end, which is how fast the trail gets longer."""
        return self.end.minus(self.start)

    @property
    def axis(self) -> int:
        """The axis on which the trail is longer: 0 for x, or 1 for y. A diagonal one has 0."""
        return 0 if abs(self.lengthening.x) >= abs(self.lengthening.y) else 1

    def at(self, fraction: Fraction) -> Velocity:
        """The point that is this fraction of the way from the start to the end."""
        x, y = self.lengthening
        return Velocity(self.start.x + fraction * x, self.start.y + fraction * y)

    def fraction_at(self, point: Velocity) -> Fraction:
        """The inverse of `at`. A point that is off the line counts as the nearest one on it."""
        along = self.lengthening
        return point.minus(self.start).dot(along) / along.dot(along)

    def side_of(self, point: Velocity) -> Fraction:
        """A number that is positive on one side of the trail's line, and negative on the other."""
        return self.lengthening.cross(point.minus(self.start))

    def is_in_line_with(self, point: Velocity) -> bool:
        return self.side_of(point) == 0

    def passes_through(self, point: Velocity) -> bool:
        """Whether a point is on the trail, and is not one of its ends."""
        return self.is_in_line_with(point) and 0 < self.fraction_at(point) < 1

    def crossing(self, other: Trail) -> Velocity | None:
        """The point at which each of two trails passes through the other, if there is one."""
        turn = self.lengthening.cross(other.lengthening)
        if turn == 0:  # The trails are parallel.
            return None
        # The two lines meet at this fraction of the way along this trail, perhaps beyond its ends.
        fraction = other.start.minus(self.start).cross(other.lengthening) / turn
        point = self.at(fraction)
        return point if self.passes_through(point) and other.passes_through(point) else None
