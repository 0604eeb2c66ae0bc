"""What is said of objects. A field may be added at the end, if it has a default."""

import dataclasses

from ...pattern import Pattern, box_of
from ...prediction.results import Result
from ...rule.orientations import Orientation
from ...support.pickles import public
from ...support.wording import brief, short_code, to_digits
from ...tree.cycles import Cycle
from .names import speed_text


@public
@dataclasses.dataclass(frozen=True, repr=False)
class PlacedObject(Result):
    """One of the separate things in a pattern. If no period was found, it has only `pattern` and
    `note`."""

    pattern: Pattern
    """Its cells, in place."""
    apgcode: str | None = None
    """None also for an object that is too large to have one."""
    name: str | None = None
    """Only the common objects of Life have one."""
    period: int | None = None
    displacement: tuple[int, int] | None = None
    """How far it moves in a period."""
    note: str | None = None
    """Any limit that its description has met."""

    @property
    def speed(self) -> str | None:
        """Of a ship, such as `c/4 diagonal`."""
        cycle = Cycle(self.period or 1, *self.displacement or (0, 0))
        return speed_text(cycle, self.pattern.rule) if cycle.moves else None

    @property
    def direction(self) -> str | None:
        """Of a ship, such as `north` or `south-east`. North is up, where y is less."""
        dx, dy = self.displacement or (0, 0)
        ways = {"north": dy < 0, "south": dy > 0, "west": dx < 0, "east": dx > 0}
        return "-".join(way for way, goes in ways.items() if goes) or None

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife objects --json` prints."""
        return {
            "apgcode": self.apgcode,
            "name": self.name,
            "period": self.period,
            "displacement": list(self.displacement) if self.displacement else None,
            "speed": self.speed,
            "direction": self.direction,
            "population": self.pattern.population,
            "bounding_box": box_of(self.pattern)._asdict(),
        } | ({"note": self.note} if self.note else {})

    def describe(self) -> dict[str, str]:
        """Labels and text for people. Every object has the same labels, so they make a table."""
        x, y, width, height = box_of(self.pattern)
        nameless = "too large for a code" if self.period else "no period found"
        return {
            "object": self.name or short_code(self.apgcode or nameless),
            "x": to_digits(x),
            "y": to_digits(y),
            "size": f"{brief(width)} x {brief(height)}",
            "cells": brief(self.pattern.population),
            "period": brief(self.period) if self.period else "",
            "moves": f"{self.direction}, {self.speed}" if self.direction else "",
        }


@public
@dataclasses.dataclass(frozen=True, repr=False)
class Match(Result):
    """A place where a needle stands: `needle[phase].transform(transform)`, moved to (x, y)."""

    x: int
    y: int
    """With x, the top-left cell of its bounding box."""
    transform: str | Orientation
    """A name for `Pattern.transform`. The turns of a hexagonal grid that have none are given as in
    `Rule.symmetries`."""
    phase: int
    """How many generations older than the needle it is."""
    pattern: Pattern
    """Its cells, in place."""
