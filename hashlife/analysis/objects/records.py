"""The records that `objects()` and `matches()` return.

Old pickles must keep opening, so a new field goes at the end, and needs a default.
"""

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
    """One of the separate things in a pattern, such as a still life or a ship.

    If no period was found for it, every field is None except `pattern` and `note`.
    """

    pattern: Pattern
    """Its cells, in place."""
    apgcode: str | None = None
    """Its code. An object that is too large for a code has None."""
    name: str | None = None
    """Its usual name, if it is one of the common objects of Life."""
    period: int | None = None
    displacement: tuple[int, int] | None = None
    """How far it moves in a period."""
    note: str | None = None
    """Why something is missing from its description, such as the period or the code."""

    @property
    def speed(self) -> str | None:
        """The speed of a ship, such as `c/4 diagonal`. Anything else has None."""
        if not self.period or not self.displacement:
            return None
        cycle = Cycle(self.period, *self.displacement)
        return speed_text(cycle, self.pattern.rule) if cycle.moves else None

    @property
    def direction(self) -> str | None:
        """A ship's direction, such as `north` or `south-east`. North is up, where y is less."""
        dx, dy = self.displacement or (0, 0)
        words = []
        if dy:
            words.append("north" if dy < 0 else "south")
        if dx:
            words.append("west" if dx < 0 else "east")
        return "-".join(words) or None

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife objects --json` prints."""
        record: dict[str, object] = {
            "apgcode": self.apgcode,
            "name": self.name,
            "period": self.period,
            "displacement": list(self.displacement) if self.displacement else None,
            "speed": self.speed,
            "direction": self.direction,
            "population": self.pattern.population,
            "bounding_box": box_of(self.pattern)._asdict(),
        }
        if self.note:
            record["note"] = self.note
        return record

    def describe(self) -> dict[str, str]:
        """Labels and text for people. Every object has the same labels, so they make a table."""
        x, y, width, height = box_of(self.pattern)
        why_no_code = "too large for a code" if self.period else "no period found"
        return {
            "object": self.name or short_code(self.apgcode or why_no_code),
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
    """A place where the *needle*, which is the pattern that was sought, has been found.

    What stands there is `needle[phase].transform(transform)`, moved to (x, y). That is the needle
    advanced by `phase` generations, and then turned or reflected.
    """

    x: int
    y: int
    """The top-left cell of its bounding box is (x, y)."""
    transform: str | Orientation
    """How the needle is turned or reflected, as a name that `Pattern.transform` takes. Some turns
    of a hexagonal grid have no name, and are given as four numbers, as in `Rule.symmetries`."""
    phase: int
    """How many generations older than the needle it is."""
    pattern: Pattern
    """Its cells, in place."""
