"""What is said of objects. A field may be added at the end, if it has a default."""

import dataclasses
from fractions import Fraction

from ...pattern import Pattern
from ...rule.orientations import Orientation
from ...support.wording import brief, short_code, to_digits
from ...tree.cycles import Cycle
from .cycles import box_of
from .names import speed_text


class _Record:
    def __repr__(self) -> str:
        """Python's own would refuse a number of more than 4,300 digits."""
        shown = (
            f"{name}={to_digits(value) if isinstance(value, int) else repr(value)}"
            for name, value in vars(self).items()
        )
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclasses.dataclass(frozen=True, repr=False)
class PlacedObject(_Record):
    """One of the separate things in a pattern. If it is not periodic, all but `pattern` is None."""

    __module__ = "hashlife.analysis"

    pattern: Pattern
    """Its cells, in place."""
    apgcode: str | None = None
    """None also for an object that is too large to have one."""
    name: str | None = None
    """Only the common objects of Life have one."""
    period: int | None = None
    displacement: tuple[int, int] | None = None
    """How far it moves in a period."""

    @property
    def speed(self) -> str | None:
        """Of a ship, such as `c/4 diagonal`."""
        cycle = Cycle(self.period or 1, *self.displacement or (0, 0))
        return speed_text(cycle) if cycle.moves else None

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
        }

    def describe(self) -> dict[str, str]:
        """Labels and text for people. Every object has the same labels, so they make a table."""
        x, y, width, height = box_of(self.pattern)
        nameless = "too large for a code" if self.period else "not periodic"
        return {
            "object": self.name or short_code(self.apgcode or nameless),
            "x": to_digits(x),
            "y": to_digits(y),
            "size": f"{brief(width)} x {brief(height)}",
            "cells": brief(self.pattern.population),
            "period": brief(self.period) if self.period else "",
            "moves": f"{self.direction}, {self.speed}" if self.direction else "",
        }


@dataclasses.dataclass(frozen=True, repr=False)
class Match(_Record):
    """A place where a needle stands: `needle[phase].transform(transform)`, moved to (x, y)."""

    __module__ = "hashlife.analysis"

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


@dataclasses.dataclass(frozen=True, repr=False)
class CycleStatistics(_Record):
    """Measures of a still life, oscillator or spaceship, over one period."""

    __module__ = "hashlife.analysis"

    period: int
    mod: int
    """The first generation in which it has its shape again, if turned or mirrored."""
    heat: Fraction
    """The mean number of cells that are born or die in a generation."""
    volatility: Fraction | None
    """The rotor's share of the rotor and stator. All three are None for a ship."""
    rotor: int | None
    """The number of cells that are alive at some times and dead at others."""
    stator: int | None
    """The number of cells that are always alive."""
    min_population: int
    max_population: int

    def as_dict(self) -> dict[str, object]:
        """A record for JSON, in which a fraction is text, such as `"128/3"`."""
        return {
            name: str(value) if isinstance(value, Fraction) else value
            for name, value in vars(self).items()
        }

    def describe(self) -> dict[str, str]:
        """Labels and text for people."""
        return {
            name.replace("_", " "): _number_text(value)
            for name, value in vars(self).items()
            if value is not None
        }


def _number_text(number: int | Fraction) -> str:
    if number.denominator == 1:
        return brief(number.numerator)
    # A fraction may be too large for a float.
    about = f"{float(number):.4g}" if number < 1000 else brief(round(number)).lstrip("~")
    return f"{to_digits(number.numerator)}/{number.denominator} (about {about})"
