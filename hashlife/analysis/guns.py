"""Simple guns: a part that stays where it is and repeats, and ships that leave it."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ..boxes import Box
from ..pattern import Pattern
from .budget import Budget
from .census import census
from .periods import box_of

_LEAST_MARGIN = 32
_MARGINS_TRIED = 64
_SHIP_WINDOW = 32
_LONGEST_PERIOD = 1 << 14

# The gun is watched when even slow ships have had time to cross its surroundings this often.
_CROSSINGS = 16
_CONFIRMING_PERIODS = 1 << 20


class Gun(NamedTuple):
    period: int
    emits: dict[str, int]
    """The ships added in each period, by apgcode."""


def find_gun(pattern: Pattern, last: int, budget: Budget) -> Gun | None:
    """The period and output of a pattern that grows only by sending out ships."""
    box = box_of(pattern)
    margin = max(_LEAST_MARGIN, box.width // 4, box.height // 4)
    home = _widened(box, margin + _MARGINS_TRIED)
    age = min(_CROSSINGS * max(home.width, home.height), (last - pattern.generation) // 2)
    before = after = budget.advance(pattern, 1 << age.bit_length() >> 1)
    core = before.crop(*home)
    if not core:
        return None
    for _ in range(min(_LONGEST_PERIOD, last - before.generation)):
        after = budget.advance(after, 1)
        if after.crop(*home) == core:
            break
    else:
        return None
    period = after.generation - before.generation

    # The gun is told from its ships along a border that cuts through none of them.
    for extra in range(_MARGINS_TRIED):
        inside = _widened(box, margin + extra)
        if core.crop(*_widened(inside, 1)) != core.crop(*inside):
            continue
        if (earlier := _objects(before - core.crop(*inside), budget)) is None:
            continue
        if (later := _objects(after - core.crop(*inside), budget)) is None:
            continue
        emits = later - earlier
        if earlier - later or not emits or not all(code.startswith("xq") for code in emits):
            return None
        periods = min(_CONFIRMING_PERIODS, (last - before.generation) // period)
        if budget.advance(before, periods * period).crop(*home) != core:
            return None
        return Gun(period, dict(emits.most_common()))
    return None


def _widened(box: Box, margin: int) -> Box:
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def _objects(pattern: Pattern, budget: Budget) -> Counter[str] | None:
    from .ash import dissect

    if not (ash := dissect(pattern, _SHIP_WINDOW, budget)):
        return None
    return Counter(census(ash.bodies, budget))
