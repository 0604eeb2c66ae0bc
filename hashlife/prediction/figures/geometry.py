"""Exact geometry in the plane of velocities, where a corner is a point and a trail a segment."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple


class Velocity(NamedTuple):
    """Cells a generation."""

    x: Fraction
    y: Fraction

    def minus(self, other: Velocity) -> Velocity:
        return Velocity(self.x - other.x, self.y - other.y)

    def dot(self, other: Velocity) -> Fraction:
        return self.x * other.x + self.y * other.y

    def cross(self, other: Velocity) -> Fraction:
        return self.x * other.y - self.y * other.x

    @property
    def beat(self) -> int:
        """The least number of generations in which it goes a whole number of cells."""
        return math.lcm(self.x.denominator, self.y.denominator)

    def travel(self, generations: int) -> tuple[int, int]:
        """In whole cells, rounded down."""
        return self.x * generations // 1, self.y * generations // 1


class Trail(NamedTuple):
    start: Velocity
    end: Velocity

    @property
    def stretch(self) -> Velocity:
        """How fast it gets longer."""
        return self.end.minus(self.start)

    @property
    def axis(self) -> int:
        """0 if it is at least as long in x as in y, and otherwise 1."""
        return int(abs(self.stretch.x) < abs(self.stretch.y))

    def at(self, share: Fraction) -> Velocity:
        """The point that share of the way along."""
        x, y = self.stretch
        return Velocity(self.start.x + share * x, self.start.y + share * y)

    def share_of(self, point: Velocity) -> Fraction:
        """How far along its line the nearest point is."""
        return point.minus(self.start).dot(self.stretch) / self.stretch.dot(self.stretch)

    def side_of(self, point: Velocity) -> Fraction:
        """Zero on its line, and of one sign on each side."""
        return self.stretch.cross(point.minus(self.start))

    def passes_through(self, point: Velocity) -> bool:
        return point not in self and not self.side_of(point) and 0 < self.share_of(point) < 1

    def crossing(self, other: Trail) -> Velocity | None:
        """The point at which each passes through the other."""
        if not (turn := self.stretch.cross(other.stretch)):
            return None
        point = self.at(other.start.minus(self.start).cross(other.stretch) / turn)
        return point if self.passes_through(point) and other.passes_through(point) else None
